//! Every medal of the first campaign can be won from a keyboard, and every mission of the second finished.
//!
//! The simulated player sees the flight a quarter of a second late, and changes keys ten times a second at
//! most. Like a person, it has practised for the medals: its genes are in `tests/keyboard`, and
//! `PERILUNE_UPDATE_REFERENCES=1` evolves those again for any mission that it no longer wins.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::Player;
use crate::choice::Choice;
use crate::game::flight::controls::{Controls, Hands, ThrottleResponse};
use crate::game::modes::campaign;
use crate::game::modes::campaign::CampaignMission;
use crate::game::shell::bindings::Action;
use crate::math::random::{Purpose, Random};
use crate::pilot::{Controller, Pilot};
use crate::scenario::Medal;
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::craft::tick::{Craft, FlatField, TICK_S, tick};
use crate::sim::episode::{Episode, Until};
use crate::sim::geometry::Geometry;
use crate::sim::mission::outcome::Ending;
use crate::sim::setup::FlightSetup;
use crate::store::formats::pilot;
use crate::store::formats::pilot::BuiltinPilot;
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::train::config::RunConfig;
use crate::train::config::settings::{Objective, Request};

/// 260 ms, the first whole tick past 250.
const LATE_TICKS: usize = 13;
const TICKS_PER_CHANGE: u32 = 5;

/// It decides from what it has seen, but allows for how its latest keys will have turned the craft. Of the
/// craft's place and speed, and of all else, it knows nothing newer.
fn decide(pilot: &Arc<Pilot>, seen: &mut Episode, unseen: &VecDeque<Commands>) -> Commands {
    let Geometry::Flat(flight) = &mut seen.geometry else { unreachable!("missions are on flat ground") };
    let (was, field) = (flight.now.craft, FlatField { physics: &flight.physics, gust_phase: 0.0 });
    let turned = unseen.iter().fold(was, |craft, keys| tick(&craft, keys, &flight.physics, &field));
    flight.now.craft =
        Craft { angle: turned.angle, sin: turned.sin, cos: turned.cos, spin: turned.spin, ..was };
    let wanted = Controller::new(pilot.clone(), &seen.setup).commands(seen);
    if let Geometry::Flat(flight) = &mut seen.geometry {
        flight.now.craft = was;
    }
    wanted
}

/// Flies with keys alone, and tells `press` which are down in each tick.
fn fly(
    setup: &Arc<FlightSetup>,
    mut pilot: Pilot,
    late_ticks: usize,
    mut press: impl FnMut(&[Action]),
) -> Ending {
    pilot.spec.decide_every = TICKS_PER_CHANGE;
    let (mut real, mut seen, mut unseen) =
        (Episode::new(setup.clone()), Episode::new(setup.clone()), VecDeque::<Commands>::new());
    let (pilot, mut controls, channels) =
        (Arc::new(pilot), Controls::default(), Channel::used_in(&setup.scenario));
    let (mut held, mut owed_turn, mut last) = (Vec::new(), 0.0f32, Commands::default());
    loop {
        if real.ticks().is_multiple_of(TICKS_PER_CHANGE) {
            let wanted = decide(&pilot, &mut seen, &unseen);
            owed_turn += wanted.turn.clamp(-1.0, 1.0);
            let turn = owed_turn.round().clamp(-1.0, 1.0);
            owed_turn -= turn;
            let keys = [
                (
                    Action::Thrust,
                    wanted.throttle > 0.97 || f64::from(wanted.throttle) > controls.throttle + 0.03,
                ),
                (Action::TurnLeft, turn < 0.0),
                (Action::TurnRight, turn > 0.0),
                (Action::SideLeft, wanted.side < -0.5),
                (Action::SideRight, wanted.side > 0.5),
                (Action::Fire, wanted.fire > 0.5),
                (Action::Use, wanted.r#use > 0.5),
                (Action::Weapon, wanted.weapon != last.weapon && !held.contains(&Action::Weapon)),
            ];
            held = keys.into_iter().filter(|(_, is_down)| *is_down).map(|(action, _)| action).collect();
        }
        press(&held);
        let hands = Hands {
            is_held: |action| held.contains(&action),
            stick: 0.0,
            trigger: 0.0,
            response: ThrottleResponse::Quick,
        };
        let was_slung = real.is_slung();
        let was_flying = real.ending.is_none();
        last = controls.tick(&real, &hands).only(&channels);
        real.step(last);
        if real.has_result(Until::LastStage) {
            return real.result();
        }
        // The game does the same at a drop and at a touchdown.
        if (was_slung && !real.is_slung()) || (was_flying && real.ending.is_some()) {
            controls.shut_throttle();
        }
        unseen.push_back(last);
        // No gene steers an airship, so practice has no use for slower reactions there.
        if unseen.len() > if real.is_slung() { LATE_TICKS } else { late_ticks } {
            seen.step(unseen.pop_front().unwrap());
        }
    }
}

/// From the champion, or from the mission's plan where that has to find the turrets' blind spots. It has to win
/// with slower reactions too, so that it cannot just repeat one lucky flight.
fn practise(index: usize, mission: &CampaignMission, mutation_strength: f64) -> Option<Pilot> {
    let setup = &mission.setup;
    let champion = BuiltinPilot::Champion.load().unwrap();
    let is_outgunned = setup.scenario.has_battle() && !champion.fly(setup, 0).is_won();
    let first = if is_outgunned { pilot::parse(MISSIONS[index].pilot).unwrap() } else { champion };
    let request = Request {
        population: Some(48),
        objective: Some(Objective::Fuel),
        mutation_strength: Some(mutation_strength),
        ..Request::default()
    };
    let config = RunConfig::from_pilot(&setup.scenario, &request, &first).unwrap();
    let random = &mut Random::stream(0, Purpose::Breeding, 0, 0);
    let mut search = config.settings.optimizer.start(&config.search_settings(), random);
    for _ in 0..1_500 {
        let pilots: Vec<_> =
            search.ask().genomes().map(|genes| Pilot { genes: genes.to_vec(), ..first.clone() }).collect();
        let endings: Vec<_> = pilots
            .par_iter()
            .map(|pilot| [0, 2].map(|more| fly(setup, pilot.clone(), LATE_TICKS + more, |_| {})))
            .collect();
        let wins = |ending: &Ending| ending.succeeded() && ending.craft.fuel_used <= mission.medals.platinum;
        if let Some(winner) = endings.iter().position(|endings| endings.iter().all(wins)) {
            return Some(pilots[winner].clone());
        }
        let fitness = |endings: &[Ending; 2]| {
            endings.iter().map(|ending| config.method.fitness.total(setup, ending)).sum()
        };
        search.tell((&endings.iter().map(fitness).collect::<Vec<_>>()).into(), random);
    }
    None
}

/// Flies a mission in the game itself, by its key events.
fn medal_won(index: usize, pilot: Pilot) -> Option<Medal> {
    let mission = CampaignMission::new(index).unwrap();
    let setup = mission.setup.clone();
    let mut player = Player::flying(mission);
    // As one who has had the first flight's lessons.
    let scores = &mut player.game.context.scores;
    scores.change(|scores| scores.records.entry("first-flight".to_owned()).or_default().medal = 1).unwrap();
    player.press("KeyJ");
    let mut down = Vec::new();
    fly(&setup, pilot, LATE_TICKS, |held| {
        for &action in Action::ALL.iter().filter(|action| held.contains(action) != down.contains(*action)) {
            player.set(action.keys(&player.game.context.preferences)[0].name(), held.contains(&action));
        }
        down = held.to_vec();
        player.game.update(TICK_S);
    });
    campaign::medal(index, &player.game.context.scores)
}

#[test]
fn a_player_who_reacts_250_ms_late_finishes_the_long_haul_without_practice() {
    for index in CHAPTERS[2].1.clone() {
        assert!(medal_won(index, Pilot::autopilot()).is_some(), "{}", campaign::title(index));
    }
}

#[test]
fn a_player_who_reacts_250_ms_late_wins_platinum() {
    for index in 0..CHAPTERS[1].1.end {
        let mission = CampaignMission::new(index).unwrap();
        let path = PathBuf::from(format!(
            "{}/tests/keyboard/{}.json",
            env!("CARGO_MANIFEST_DIR"),
            mission.setup.scenario.name
        ));
        let wins = |pilot: Pilot| medal_won(index, pilot) == Some(Medal::Platinum);
        if std::env::var_os("PERILUNE_UPDATE_REFERENCES").is_some() && !pilot::load(&path).is_ok_and(&wins) {
            let pilot = [0.12, 0.3].into_iter().find_map(|strength| practise(index, &mission, strength));
            let text = pilot::to_json(&pilot.expect("the mission is too hard"), serde_json::Value::Null);
            let json: serde_json::Value = serde_json::from_str(&text).unwrap();
            std::fs::write(&path, json.to_string() + "\n").unwrap();
        }
        assert!(wins(pilot::load(&path).unwrap()), "{}", path.display());
    }
}
