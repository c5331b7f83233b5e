//! Flying on as practice, and the swarm of a player's attempts.

use std::sync::Arc;

use super::Player;
use crate::game::Game;
use crate::game::flight::attempt::Attempt;
use crate::game::flight::free::FreeFlight;
use crate::game::flight::rules::FlightRules;
use crate::game::modes::arcade::Arcade;
use crate::game::modes::attempts::Attempts;
use crate::game::modes::campaign::CampaignMission;
use crate::game::modes::replay::Replay;
use crate::game::shell::mode::Context;
use crate::pilot::Pilot;
use crate::store::disk::home::Home;
use crate::store::disk::listing::newest_first;
use crate::store::formats::persisted::Scores;
use crate::store::scenario::{builtin, parse};

#[track_caller]
fn assert_says(player: &mut Player, words: &str) {
    let all = player.texts().join(" ");
    assert!(all.contains(words), "no `{words}` in: {all}");
    player.check_layout();
}

#[test]
fn a_resumed_flight_is_the_original_to_the_bit_in_every_kind_of_world() {
    for name in ["mars-gale", "first-lift", "the-battery", "tiny-moon"] {
        let setup = Arc::new(builtin(name).unwrap().showcase(0).unwrap());
        let flight = Pilot::autopilot().fly(&setup, 0);
        let middle = flight.log.frames[flight.log.frames.len() / 2].craft;
        assert_eq!(Attempt::resumed(setup.clone(), &flight.log, middle.time_s()).log.last, middle, "{name}");
        let last = Attempt::resumed(setup, &flight.log, f64::MAX);
        assert!(last.assisted && !last.episode.is_over(), "{name}");
    }
}

#[test]
fn practice_begins_before_the_last_chance_says_what_it_is_and_earns_nothing() {
    let mut player = Player::flying(CampaignMission::new(1).unwrap());
    player.press("KeyJ");
    player.until("crashed");
    player.wait(4.0);
    assert_says(&mut player, "burn from here");
    player.press("KeyY");
    player.wait(3.0);
    assert_eq!(player.game.title(), "Perilune - Practice: touchdown - ready");
    assert_says(&mut player, "PRACTICE");
    assert_says(&mut player, "BURN WITHIN 2.");
    player.press("KeyY");
    player.wait(0.1);
    let poised = player.texts();
    player.press("KeyP");
    player.until("landed");
    player.wait(2.0);
    assert_says(&mut player, "PRACTICE: LANDED");
    player.press("KeyI");
    assert!(player.texts().iter().all(|text| !text.contains("points") && !text.contains("Score")));
    player.press("KeyR");
    player.wait(0.1);
    assert_eq!(player.texts(), poised);
    player.press("Escape");
    player.choose("Leave practice");
    assert_eq!(player.game.title(), "Perilune - Touchdown - crashed");
    let context = &player.game.context;
    assert!(*context.scores == Scores::default() && newest_first(&context.home.flights()).len() == 1);
}

#[test]
fn taking_over_a_perfect_replay_at_its_last_moment_lands_but_earns_nothing() {
    let evolved = Arc::new(CampaignMission::new(1).unwrap().evolved);
    let ticks = evolved.log.last.ticks;
    let mut player = Player::new(|_| Some(Box::new(Replay::new(evolved, None))));
    (1..ticks as u32).for_each(|_| player.game.update(0.02));
    player.check_layout();
    player.press("KeyY KeyJ");
    player.until("landed");
    player.wait(2.0);
    assert_says(&mut player, "Practice earns no score");
    player.choose("Replay");
    player.press("End KeyK");
    assert_says(&mut player, "PRACTICE");
    assert!(player.game.context.photos.is_empty());
    assert!(player.texts().iter().all(|text| !text.contains("score")));
    assert!(*player.game.context.scores == Scores::default());

    player.press("KeyO KeyP Escape");
    player.game.context.photos.drain(..).for_each(|photo| drop((photo.description)().unwrap()));
    player.game.modes.last().unwrap().describe([16, 9], &player.game.context)().unwrap();
    assert!(newest_first(&player.game.context.home.flights()).iter().all(|path| path.is_dir()));
    player.press("KeyY");
    assert_eq!(player.game.title(), "Perilune - Practice: touchdown - ready");
}

#[test]
fn the_keys_that_the_pause_menu_shows_work_there_and_up_undoes_down_on_the_end_panel() {
    let mut player = Player::free("touchdown");
    player.wait(1.0);
    player.press("Escape KeyL");
    player.until("no attempts yet");
    player.press("Escape KeyY");
    assert_eq!(player.game.title(), "Perilune - Practice: touchdown - ready");
    player.press("KeyJ");
    player.until("crashed");
    player.wait(2.0);
    player.check_layout();
    player.press("ArrowDown ArrowUp Enter");
    assert_eq!(player.game.title(), "Perilune - Practice: touchdown - ready");
}

#[test]
fn a_followed_ghost_is_taken_over_where_it_is_and_its_trail_reaches_the_ground() {
    let mut player = Player::watching();
    player.until("generation 1");
    player.press("KeyB");
    player.wait(2.0);
    let trails = player.game.frame().trails.unwrap().source;
    let ground = builtin("scatter").unwrap();
    let run = crate::store::run::Run::open(&newest_first(&player.game.context.home.runs())[0]).unwrap();
    let world = ground.showcase(run.config.settings.seed).unwrap().world();
    let gaps = (0..trails.count()).map(|trail| {
        let mut points = Vec::new();
        trails.points(trail, 0..usize::MAX, &mut points);
        let end = points.pop().unwrap().at;
        world.flat_ground().unwrap().nearest(end).0.distance(end)
    });
    let (touching, hovering): (Vec<f64>, _) = gaps.filter(|&gap| gap < 2.0).partition(|&gap| gap < 0.01);
    assert!(touching.len() > 5 && hovering.is_empty(), "{touching:?} {hovering:?}");

    player.press("KeyY");
    player.wait(0.1);
    assert_says(&mut player, "PRACTICE FROM 2.0 s");
    player.press("Escape");
    player.choose("Leave practice");
    assert!(player.game.title().ends_with("following a ghost"));
}

#[test]
fn an_arcade_flight_cannot_be_rehearsed_until_it_is_over() {
    let mut player = Player::flying(Arcade::new(5));
    player.press("KeyJ");
    player.wait(1.0);
    player.press("KeyY");
    assert!(player.game.title().ends_with("level 1 - flying") && player.game.context.notice.is_some());
    player.until("crashed");
    player.press("KeyY");
    assert!(player.game.title().contains("Practice"));
}

#[test]
fn attempts_outlive_the_game_and_leave_out_other_ground() {
    let rules = |height: u32, seed: u64| {
        let text = format!(
            "start = {{ x = 0, y = 4, vx = 0 }}\nterrain = {{ points = [[-300, {height}], [-50, 0], [300, 0]], pads = [{{ x = 0 }}] }}"
        );
        FreeFlight::new(parse("hop", &text).unwrap(), seed, None)
    };
    let mut player = Player::flying(rules(0, 1));
    player.press("KeyL");
    player.until("no attempts yet");
    player.check_layout();
    player.press("Escape Escape");
    player.until("crashed");
    player.press("KeyR KeyP");
    player.until("landed");
    player.press("KeyR");
    player.until("crashed");

    for (height, title) in [(9, "no attempts yet"), (0, "3 attempts")] {
        let context = Context::new(Home::under(player.home.path()));
        let attempts = Attempts::open(&rules(height, 2).assignment().unwrap(), &context);
        player.game = Game::new(context, Some(Box::new(attempts)));
        player.until(title);
    }
    player.wait(1.0);
    assert_says(&mut player, "None has succeeded unassisted");
    player.press("ArrowLeft");
    assert_says(&mut player, "of fuel, assisted.");
    player.press("Enter");
    assert_eq!(player.game.title(), "Perilune - replay of hop - playing");
}
