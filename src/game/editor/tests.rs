use std::path::Path;

use super::*;
use crate::game::Game;
use crate::game::shell::opening;
use crate::game::tests::Player;
use crate::pilot::Pilot;
use crate::sim::mission::tests::TOUR;
use crate::store::disk::listing::newest_first;
use crate::store::scenario::load;

fn editing(name: Option<&Path>) -> Player {
    Player::new(|context| {
        Some(Box::new(Editor::open(name.map(|name| Source::read(name).unwrap()), context).unwrap()))
    })
}

/// On a page of 1280 by 720, where a new level's ground is about 460 down.
const HILL: [Point; 3] = [point(520.0, 460.0), point(600.0, 330.0), point(680.0, 460.0)];
const KNOT: [Point; 4] = [point(120.0, 460.0), point(300.0, 350.0), point(120.0, 350.0), point(300.0, 460.0)];

#[test]
fn a_level_is_drawn_named_given_medals_saved_and_opened_as_a_plain_scenario() {
    let mut player = editing(None);
    player.drag(&HILL);
    player.press("Tab ArrowDown Enter");
    for typed in "Cone".chars() {
        player.game.context.input.typed = Some(typed);
        player.press("KeyC");
    }
    player.press("Enter ArrowDown ArrowRight ArrowDown ArrowRight");
    player.check_layout();
    player.press("Escape KeyE");
    player.until("lands it");
    player.check_layout();
    player.press("Enter KeyS");
    player.check_layout();
    assert_eq!(player.game.title(), "Perilune - editor - Cone - saved");

    let path = player.game.context.home.scenarios().join("cone.toml");
    let opened = crate::store::scenario::open(&[&path]).unwrap();
    let (scenario, setup) = (&opened.sampler.scenario, Arc::new(opened.sampler.showcase(9).unwrap()));
    assert_eq!((scenario.world.gravity, scenario.air.wind, &opened.warnings[..]), (2.0, 5.0, &[][..]));
    assert!(
        setup.landing_frame().unwrap().ground().bounds().max.y > 80.0
            && Pilot::autopilot().fly(&setup, 9).is_won()
    );
    assert!(scenario.medals.is_some_and(|medals| medals.platinum < medals.gold));
    check_rival(&player, &path);

    player.press("Digit3");
    player.drag(&[point(1000.0, 400.0)]);
    player.press("KeyS");
    let saved = load(&path).unwrap().scenario;
    assert!(saved.medals.is_none() && saved.terrain.pads.as_ref().unwrap().len() == 2);
    assert_eq!(newest_first(&player.game.context.home.scenarios()), [path]);
}

#[test]
fn crossed_ground_is_not_saved_or_flown_but_survives_a_crash_and_can_be_undone() {
    let mut player = editing(None);
    player.drag(&HILL);
    player.drag(&KNOT);
    player.press("KeyS Enter");
    assert!(
        player.game.title().ends_with("cannot be flown")
            && player.texts().iter().any(|text| text.contains("crosses itself"))
    );
    assert!(newest_first(&player.game.context.home.scenarios()).is_empty());
    player.press("KeyZ KeyZ");
    assert!(player.game.title().ends_with("saved"));
    player.press("KeyY KeyY");

    // Another process finds only what is on disk.
    let mut context = Context::new(player.game.context.home.clone());
    let editor = Editor::open(None, &mut context).unwrap();
    assert!(editor.setup.is_err() && editor.level.points().iter().any(|at| at.y > 80.0));
    player.game = Game::new(context, Some(Box::new(editor)));
    player.press("KeyZ");
    assert!(player.game.title().ends_with("saved"));
}

#[test]
fn a_handwritten_file_is_kept_when_the_editor_saves_over_it() {
    let (folder, text) = (tempfile::tempdir().unwrap(), "# mine\nextends = 'crosswise'");
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, text).unwrap();
    let mut player = editing(Some(&path));
    player.press("Tab ArrowDown ArrowDown ArrowLeft Tab KeyS Tab ArrowDown ArrowDown ArrowLeft Tab KeyS");
    assert_eq!(load(&path).unwrap().scenario.world.gravity, 1.0);
    assert_eq!(std::fs::read_to_string(folder.path().join("mine-original.toml")).unwrap(), text);
    assert_eq!(newest_first(folder.path()).len(), 2);
    assert!(Source::read(Path::new("orbit")).is_err_and(|error| error.to_string().contains("sandbox")));
}

const MORE_GRAVITY: &str = "Tab ArrowDown ArrowDown ArrowRight Tab";
const LESS_GRAVITY: &str = "Tab ArrowDown ArrowDown ArrowLeft Tab";
const NEW_LEVEL: &str = "Tab ArrowUp ArrowUp ArrowUp ArrowUp Enter";
const YOUR_LEVELS: &str = "Tab ArrowUp ArrowUp ArrowUp Enter";
const MOON: f64 = 1.625;

/// Another process, which has only the disk in common with the player's.
fn another_window(player: &Player, name: Option<&Path>) -> Player {
    Player::new(|context| {
        context.home = player.game.context.home.clone();
        Some(Box::new(Editor::open(name.map(|name| Source::read(name).unwrap()), context).unwrap()))
    })
}

/// After `perilune edit ridge.toml` and S.
fn editing_ridge() -> (Player, PathBuf) {
    let mut player = editing(None);
    let ridge = player.home.path().join("ridge.toml");
    player.game = another_window(&player, Some(&ridge)).game;
    player.press("KeyS");
    (player, ridge)
}

fn name_and_gravity(path: &Path) -> (String, f64) {
    let scenario = load(path).unwrap().scenario;
    (scenario.name.clone(), scenario.world.gravity)
}

#[test]
fn a_new_level_leaves_the_file_and_the_draft_of_the_one_before() {
    let (mut player, ridge) = editing_ridge();
    player.press(NEW_LEVEL);
    assert_eq!(player.game.title(), "Perilune - editor - My level - saved");
    assert_eq!(another_window(&player, Some(&ridge)).game.title(), "Perilune - editor - ridge - saved");

    player.press(&format!("KeyZ {MORE_GRAVITY} {NEW_LEVEL} {LESS_GRAVITY}"));
    another_window(&player, Some(&ridge)).press("KeyS");
    assert_eq!(name_and_gravity(&ridge), ("ridge".to_owned(), 2.0));
    assert_eq!(another_window(&player, None).game.title(), "Perilune - editor - My level - changed");
}

#[test]
fn undo_and_redo_bring_a_level_back_with_its_own_file() {
    let (mut player, ridge) = editing_ridge();
    let new = player.game.context.home.scenarios().join("my-level.toml");
    player.press(&format!("{NEW_LEVEL} {MORE_GRAVITY} KeyS KeyZ KeyZ KeyS"));
    assert_eq!(name_and_gravity(&ridge), ("ridge".to_owned(), MOON));
    assert_eq!(name_and_gravity(&new), ("My level".to_owned(), 2.0));
    assert!(another_window(&player, Some(&new)).game.title().ends_with("saved"));
    player.press("KeyY KeyS");
    assert_eq!(name_and_gravity(&new), ("My level".to_owned(), MOON));
    assert_eq!(name_and_gravity(&ridge).0, "ridge");
}

#[test]
fn a_file_that_another_window_has_saved_is_not_replaced_even_from_a_draft() {
    for reopens in [false, true] {
        let (mut first, ridge) = editing_ridge();
        let mut second = another_window(&first, Some(&ridge));
        first.press(LESS_GRAVITY);
        second.press(&format!("{MORE_GRAVITY} KeyS"));
        if reopens {
            first.game = another_window(&first, Some(&ridge)).game;
        }
        first.press("KeyS KeyS");
        assert_eq!(name_and_gravity(&ridge).1, 2.0);
        assert!(name_and_gravity(&ridge.with_file_name("ridge-2.toml")).1 < MOON);
        assert!(!ridge.with_file_name("ridge-3.toml").exists());
    }
}

#[test]
fn every_level_that_was_never_saved_can_be_opened_again() {
    let mut player = editing(None);
    player.press(&format!("{MORE_GRAVITY} {NEW_LEVEL} {LESS_GRAVITY}"));
    for _ in 0..2 {
        let mut later = another_window(&player, Some(Path::new("classic")));
        later.press(YOUR_LEVELS);
        later.check_layout();
        later.press("Enter KeyS");
    }
    let saved = newest_first(&player.game.context.home.scenarios());
    let gravities: Vec<f64> = saved.iter().map(|path| name_and_gravity(path).1).collect();
    assert!(gravities.contains(&2.0) && gravities.iter().any(|&gravity| gravity < MOON), "{gravities:?}");
    assert!(draft::all(&player.game.context.home).is_empty());
}

#[test]
fn a_draft_of_the_first_release_opens_and_costs_no_file() {
    let stored = include_str!("../../../tests/formats/2/draft.json");
    let (player, ridge) = editing_ridge();
    let before = std::fs::read(&ridge).unwrap();
    let drafts = player.home.path().join("drafts");
    std::fs::create_dir_all(&drafts).unwrap();

    std::fs::write(drafts.join("new.json"), stored).unwrap();
    another_window(&player, None).press("KeyS");
    assert_eq!(name_and_gravity(&player.game.context.home.scenarios().join("my-level.toml")).1, 2.0);

    // That release kept a new level's draft under the name of the level that was open before it.
    let checksum = crc32fast::hash(ridge.canonicalize().unwrap().as_os_str().as_encoded_bytes());
    let ridges_draft = drafts.join(format!("{checksum:08x}.json"));
    std::fs::write(&ridges_draft, stored).unwrap();
    assert_eq!(another_window(&player, Some(&ridge)).game.title(), "Perilune - editor - ridge - saved");

    let mut with_file: serde_json::Value = serde_json::from_str(stored).unwrap();
    with_file["file"] = ridge.canonicalize().unwrap().to_str().into();
    std::fs::write(&ridges_draft, with_file.to_string()).unwrap();
    another_window(&player, Some(&ridge)).press("KeyS");
    assert_eq!(name_and_gravity(&ridge).1, 2.0);
    assert!(std::fs::read(ridge.with_file_name("ridge-original.toml")).unwrap() == before);
}

/// The pilot that set a saved level's medals is raced by `play`, and from an editor that opens the level afresh.
#[track_caller]
fn check_rival(player: &Player, path: &Path) {
    let sampler = load(path).unwrap();
    let mut editor = another_window(player, Some(path));
    let pilot = rival::find(&sampler, &mut editor.game.context).unwrap();
    let flight = pilot.fly(&Arc::new(sampler.showcase(SEED).unwrap()), SEED);
    assert_eq!(sampler.scenario.medals, Some(Medals::allowing(flight.cost(), &sampler.scenario)));
    editor.press("Enter");
    let play = Player::new(|context| {
        context.home = player.game.context.home.clone();
        Some(opening::fly(sampler, 77, None, context).unwrap())
    });
    for mut window in [editor, play] {
        window.press("Space");
        window.wait(1.0);
        assert!(window.texts().iter().any(|text| text.contains("EVOLVED PILOT")), "{:?}", window.texts());
    }
}

#[test]
fn a_missions_rival_is_found_again_once_it_is_saved_and_is_lost_when_it_changes() {
    let player = editing(None);
    let home = &player.game.context.home;
    let mut level = Level::of_fixed(Source::blank().unwrap().scenario);
    level.add_island(vec![point(300.0, 150.0), point(420.0, 163.0), point(360.0, 90.0)]);
    level.add_pad(point(360.0, 170.0));
    level.add_pod(point(43.0, 20.0));
    level.scenario.craft.fuel = 2_500.0;
    let flight = Pilot::autopilot().fly(&level.setup(SEED).unwrap(), SEED);
    level.scenario.medals = Some(Medals::allowing(flight.cost(), &level.scenario));
    rival::keep(&Pilot::autopilot(), &level.setup(SEED).unwrap(), home).unwrap();

    let path = player.home.path().join("haul.toml");
    let save =
        |level: &Level| std::fs::write(&path, crate::store::scenario::to_toml(&level.scenario).unwrap());
    level.rename_pad(0, "farm").unwrap();
    save(&level).unwrap();
    check_rival(&player, &path);
    level.place_pod(0, point(60.0, 20.0));
    save(&level).unwrap();
    assert!(rival::find(&load(&path).unwrap(), &mut Context::new(home.clone())).is_none());
}

#[test]
fn a_mission_that_is_opened_changed_and_saved_keeps_its_keys() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tour.toml");
    let faults = "[sensors]\ndelay = 0.2\nposition = 1\n[failure]\ntime = 5\nthrust = 0.9\nduration = 3";
    std::fs::write(&path, format!("{TOUR}\n{faults}\n[training]\npopulation = 77")).unwrap();
    let before = load(&path).unwrap().showcase(0).unwrap().fixed_scenario();
    let mut player = editing(Some(&path));
    player.check_layout();
    player.drag(&[point(80.0, 440.0), point(120.0, 380.0), point(160.0, 440.0)]);
    player.press("KeyS");
    let opened = crate::store::scenario::open(&[&path]).unwrap();
    let mut after = opened.sampler.showcase(0).unwrap().fixed_scenario();
    assert_ne!(
        std::mem::replace(&mut after.terrain.points, before.terrain.points.clone()),
        before.terrain.points
    );
    assert!(after.failure.is_some() && after.sensors.has_noise());
    assert_eq!((after, opened.training.request.population, opened.warnings), (before, Some(77), Vec::new()));
}

#[test]
fn a_mission_is_built_ordered_and_tuned_with_the_mouse_and_all_of_it_is_undone() {
    let mut player = editing(None);
    let island = [point(700.0, 300.0), point(820.0, 300.0), point(760.0, 360.0), point(702.0, 304.0)];
    player.drag(&island);
    for (tool, x, y) in
        [("pod", 250.0, 440.0), ("depot", 560.0, 440.0), ("crew", 760.0, 270.0), ("gate", 560.0, 250.0)]
    {
        player.choose(tool);
        player.drag(&[point(x, y)]);
        player.check_layout();
    }
    let row = |player: &mut Player, name: &str| {
        player.game.compose(false).labels.iter().find(|(_, label)| label == name).expect(name).0.centre()
    };
    let rows = ["Gate 1", "Pod 1 to base"].map(|name| row(&mut player, name));
    player.drag(&rows);
    player.choose("Refuel at depot");
    player.check_layout();
    player.press("ArrowDown ArrowRight Escape KeyT");
    player.check_layout();
    player.press("Escape Tab");
    player.check_layout();
    player.press(&format!("{}Enter ArrowDown Enter", "ArrowUp ".repeat(8)));
    player.check_layout();
    player.press("Tab");
    player.wait(2.0);
    player.drag(&[point(760.0, 300.0)]);
    player.check_layout();
    player.press("ArrowDown ArrowDown ArrowDown ArrowRight ArrowDown ArrowDown Enter Escape KeyS");

    let saved = load(player.game.context.home.scenarios().join("my-level.toml")).unwrap().scenario;
    let names: Vec<&str> = saved.stages.iter().map(|stage| &*stage.name).collect();
    assert_eq!(names, ["Gate 1", "Pod 1 to base", "Rescue at camp", "Refuel at depot", "Land at base"]);
    assert_eq!((saved.pad_specs()[2].crew, saved.start.pad.as_deref()), (Some(4), Some("camp")));
    assert_eq!(saved.combat.as_ref().unwrap().weapons, ["cannon"]);
    player.press(&format!("{}KeyS", "KeyZ ".repeat(10)));
    let undone = load(player.game.context.home.scenarios().join("my-level.toml")).unwrap().scenario;
    assert_eq!(*undone, Source::blank().unwrap().scenario);
}

#[test]
fn a_refused_change_is_explained_and_changes_nothing() {
    let mut player = editing(None);
    player.drag(&[point(900.0, 380.0), point(960.0, 520.0), point(840.0, 520.0), point(898.0, 384.0)]);
    assert!(player.texts().iter().any(|text| text.contains("may not cross the ground")));
    assert!(player.game.title().ends_with("saved"));
    player.check_layout();

    player.press("Digit6");
    player.drag(&[point(250.0, 440.0)]);
    player.press(&format!("Tab ArrowDown ArrowDown {}Tab KeyS", "ArrowRight ".repeat(6)));
    let path = player.game.context.home.scenarios().join("my-level.toml");
    assert_eq!(name_and_gravity(&path).1, 2.5);
}
