//! An engine that fails, as the player meets it.

use super::Player;
use crate::game::flight::free::FreeFlight;
use crate::sound::Cue;
use crate::store::scenario::{parse, to_toml};

const FAULTS: &str = "extends = 'touchdown'
failure = { time = 2, thrust = 0.6, duration = 3 }
sensors = { delay = 0.2, position = 1 }";

/// Lets time pass. Returns the warning about the engine, if there is one, and the engine's cues since the last call.
fn engine_after(player: &mut Player, seconds: f64) -> (Option<String>, Vec<Cue>) {
    player.wait(seconds);
    player.check_layout();
    let mut cues = std::mem::take(&mut player.game.context.cues);
    cues.retain(|cue| matches!(cue, Cue::EngineFailed | Cue::EngineRecovered));
    (player.texts().into_iter().find(|text| text.starts_with("ENGINE")), cues)
}

fn sputters(player: &mut Player) -> bool {
    let levels = [(); 40].map(|()| {
        player.wait(0.02);
        player.game.sound().engine
    });
    levels.iter().any(|&level| level < 0.1) && levels.iter().any(|&level| level > 0.4)
}

fn meet_the_failure(player: &mut Player) {
    player.wait(1.0);
    assert!(!sputters(player));
    assert_eq!(engine_after(player, 0.1), (None, vec![]));
    assert_eq!(
        engine_after(player, 0.2),
        (Some("ENGINE FAILING: 60% LEFT".to_owned()), vec![Cue::EngineFailed])
    );
    assert!(sputters(player));
    assert_eq!(engine_after(player, 2.2), (Some("ENGINE RECOVERED".to_owned()), vec![Cue::EngineRecovered]));
    assert_eq!(engine_after(player, 4.0), (None, vec![]));
}

#[test]
fn a_failure_is_seen_and_heard_in_the_flight_and_in_its_replay_and_its_file_keeps_it() {
    let sampler = parse("faulty", FAULTS).unwrap();
    let scenario = sampler.scenario.clone();
    let mut player = Player::flying(FreeFlight::new(sampler, 1, None));
    player.set("Space", true);
    meet_the_failure(&mut player);
    player.set("Space", false);
    player.until("crashed");
    player.wait(2.0);
    player.check_layout();
    let stored = player.last_flight().scenario;
    assert_eq!((stored.failure, stored.sensors), (scenario.failure, scenario.sensors));
    player.choose("Replay");
    meet_the_failure(&mut player);
}

#[test]
fn a_failure_that_is_due_after_the_crash_is_not_heard() {
    let sampler = parse("late", "extends = 'touchdown'\nfailure = { time = 40, thrust = 0 }").unwrap();
    let mut player = Player::flying(FreeFlight::new(sampler, 1, None));
    player.until("crashed");
    assert_eq!(engine_after(&mut player, 45.0), (None, vec![]));
}

#[test]
fn printed_scenarios_keep_their_faults_and_the_ranges_of_their_turrets() {
    for text in [FAULTS, "extends = 'unknown'", "extends = 'gauntlet'"] {
        let scenario = parse("test", text).unwrap().scenario;
        assert_eq!(parse("test", &to_toml(&scenario).unwrap()).unwrap().scenario, scenario, "{text}");
    }
}
