//! What the screen says and shows of what pilots sense.

use super::Player;
use crate::game::lab::Lab;
use crate::store::disk::listing::newest_first;
use crate::store::run::Run;
use crate::store::scenario::parse;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Genome, Limits, Request};
use crate::train::execution::executor::Executor;
use crate::train::flights::FlightPolicy;

/// The lab, at the end of a run of one generation.
fn watching(text: &str, senses: &str) -> Player {
    let request = Request {
        genome: Some(Genome::Network),
        senses: Some(senses.parse().unwrap()),
        population: Some(8),
        episodes: Some(1),
        ..Request::default()
    };
    let config = RunConfig::new(&parse("test", text).unwrap().scenario, &request).unwrap();
    let limits = Limits { generations: Some(1), steps: None };
    let mut player = Player::new(|context| {
        Some(Box::new(Lab::start(config, limits, None, Executor::new(Some(1)).unwrap(), context).unwrap()))
    });
    player.until("generation 1 - finished");
    player
}

fn count(player: &mut Player, words: &str) -> usize {
    player.texts().iter().filter(|text| text.contains(words)).count()
}

/// Whether the words show at any time in the followed pilot's first minute.
fn shows(player: &mut Player, words: &str) -> bool {
    (0..120).any(|_| {
        player.wait(0.5);
        count(player, words) > 0
    })
}

#[test]
fn the_cave_has_no_map_and_its_settings_start_the_same_kind_of_run() {
    let mut player = Player::new(|_| None);
    player.choose("Watch evolution");
    player.press("Escape");
    player.choose("Watch the cave");
    player.until_text("given no map");
    player.check_layout();
    player.press("Tab");
    player.check_layout();
    player.choose("Start a new run");
    player.until_text("given no map");
    player.game.close();
    let runs = newest_first(&player.game.context.home.runs());
    let configs: Vec<_> = runs.iter().map(|run| Run::open(run).unwrap().config).collect();
    let caves = configs.iter().filter(|config| config.method.flights == FlightPolicy::Showcase).count();
    assert_eq!((caves, configs.iter().filter(|config| config.is_endless()).count()), (2, 1));
}

#[test]
fn a_followed_pilot_shows_whether_rock_hides_its_beacon() {
    let place = "start = { x = -60, y = 40, vx = 0, vy = 0 }\nterrain.pads = [{ x = 0, width = 20 }]";
    for (wall, words, other) in
        [(90, "hides the beacon", "beacon in sight"), (1, "beacon in sight", "hides the beacon")]
    {
        let ground = format!("terrain.points = [[-400, 0], [-45, 0], [-40, {wall}], [-35, 0], [400, 0]]");
        let mut player = watching(&format!("world.time_limit = 2\n{place}\n{ground}"), "sight");
        assert_eq!([count(&mut player, "given no map"), count(&mut player, "shot down")], [1, 0]);
        player.press("KeyB");
        assert!(shows(&mut player, words) && !shows(&mut player, other), "{words}");
        assert_eq!(count(&mut player, "given no map"), 2);
    }
}

#[test]
fn the_inspector_has_room_for_every_sense_and_command_of_a_battle() {
    let text = "extends = 'gauntlet'\ncraft.handling = 'thrusters'";
    for (senses, words) in
        [("sight,combat", "given no map"), ("route,sight,mission,combat", "given the route")]
    {
        let mut player = watching(text, senses);
        assert_eq!([count(&mut player, words), count(&mut player, "shot down")], [1, 1]);
        player.check_layout();
        player.press("KeyB");
        player.wait(3.0);
        player.check_layout();
        assert!(player.texts().iter().any(|text| text.contains(" OF ") && text.ends_with(" SENSES")));
        assert!(["throttle", "fire"].iter().all(|command| player.texts().contains(&command.to_string())));
        player.press("Escape Tab");
        player.check_layout();
    }
}

#[test]
fn only_a_pilot_that_senses_turrets_is_shown_to_see_them() {
    let text = "world.time_limit = 2
        start = { x = -30, y = 25, vx = 0, vy = 0 }
        terrain = { points = [[-400, 0], [400, 0]], pads = [{ x = 150 }] }
        weapon = [{ name = 'gun' }]
        turret = [{ x = -30, weapon = 'gun' }]";
    for (senses, sees) in [("sight,combat", true), ("sight", false)] {
        let mut player = watching(text, senses);
        player.press("KeyB");
        assert_eq!(shows(&mut player, "turret in sight"), sees, "{senses}");
    }
}

#[test]
fn a_machine_that_is_handed_the_craft_is_said_to_have_the_route() {
    let mut player = Player::free("first-landing");
    for (key, shown) in [("KeyJ", 0), ("Tab", 1), ("Tab", 0), ("KeyP", 1)] {
        player.press(key);
        player.wait(0.2);
        assert_eq!(count(&mut player, "GIVEN THE ROUTE"), shown, "{key}");
    }
}
