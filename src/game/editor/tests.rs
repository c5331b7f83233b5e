use std::path::Path;

use super::*;
use crate::game::Game;
use crate::game::tests::Player;
use crate::pilot::Pilot;
use crate::store::disk::home::newest_first;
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
