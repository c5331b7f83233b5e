use std::path::Path;

use super::*;
use crate::game::Game;
use crate::game::tests::Player;
use crate::pilot::Pilot;
use crate::store::home::newest_first;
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
        setup.approach().unwrap().ground().bounds().max.y > 80.0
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
