//! Pilots that land anywhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::config::RunConfig;
use super::config::settings::Request;
use super::evaluation::{UnseenFlights, evaluate_each};
use super::tests::{executor, unseen};
use crate::pilot::Pilot;
use crate::pilot::policies::guidance::Law;
use crate::sim::mission::outcome::Outcome;
use crate::store::formats::pilot::BuiltinPilot;
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::store::scenario::{builtin, parse};

fn champion() -> Pilot {
    BuiltinPilot::Champion.load().unwrap()
}

fn outcome(text: &str, pilot: &Pilot) -> Outcome {
    pilot.fly(&Arc::new(parse("test", text).unwrap().showcase(0).unwrap()), 0).ending.outcome
}

#[test]
fn the_champion_lands_every_kind_of_wild_ground_on_less_fuel_than_the_autopilot() {
    let flights = |pilot: &Pilot| {
        let (sampler, mut flights) = (&builtin("wilds").unwrap(), Vec::new());
        let landed =
            |setup: &crate::sim::setup::FlightSetup, ending: &crate::sim::mission::outcome::Ending, _| {
                let delta_v = setup.scenario.craft.delta_v(ending.craft.fuel_used);
                (format!("{:?}", setup.traits.landform), ending.succeeded().then_some(delta_v))
            };
        let unseen = UnseenFlights { sampler, seed: 0, episodes: 2_400 };
        evaluate_each(&executor(), unseen, pilot, landed, |flight| flights.push(flight)).unwrap();
        flights
    };
    let (evolved, written, mut kinds) = (flights(&champion()), flights(&Pilot::autopilot()), BTreeMap::new());
    for (kind, delta_v) in &evolved {
        let [landed, all] = kinds.entry(kind).or_insert([0, 0]);
        (*landed, *all) = (*landed + usize::from(delta_v.is_some()), *all + 1);
    }
    assert!(kinds.len() == 6 && kinds.values().all(|[landed, all]| 100 * landed >= 97 * all), "{kinds:?}");
    assert!(100 * kinds.values().map(|[landed, _]| landed).sum::<usize>() >= 99 * evolved.len(), "{kinds:?}");
    let both: Vec<_> = evolved.iter().zip(&written).filter_map(|(own, other)| own.1.zip(other.1)).collect();
    assert!(both.len() > 2_250 && both.iter().map(|(own, other)| other - own).sum::<f64>() > 0.0);
}

#[test]
fn the_champion_lands_scatter_thriftily_and_both_pilots_land_the_campaign() {
    let result = unseen(&builtin("scatter").unwrap(), &champion());
    assert!(result.landed >= 999 && result.mean_fuel_used < Some(320.0), "{result:?}");
    for mission in &MISSIONS[CHAPTERS[0].1.clone()] {
        let outcomes = [champion(), Pilot::autopilot()].map(|pilot| outcome(mission.scenario.text, &pilot));
        assert_eq!(outcomes, [Outcome::Landed; 2], "{}", mission.scenario.name);
    }
}

#[test]
fn the_champion_lands_on_ground_of_straight_lines_that_is_nothing_like_its_own() {
    for (ground, pad) in [
        (
            "[-700, 90], [-150, 90], [-150, -80], [90, -80], [90, -38], [-85, -38], [-85, 70], [700, 60]",
            "x = 60, y = -80",
        ),
        ("[-700, 0], [-260, 10], [-170, 260], [-60, 0], [60, 0], [150, 220], [260, 0], [700, 0]", "x = 0"),
        ("[-700, 0], [-30, 0], [-6, 170], [6, 170], [30, 0], [700, 0]", "x = 0, y = 170, width = 11"),
    ] {
        let text = format!("extends = 'scatter'\nterrain = {{ points = [{ground}], pads = [{{ {pad} }}] }}");
        let landed = unseen(&parse("angular", &text).unwrap(), &champion()).landed;
        assert!(landed >= 950, "{pad}: {landed}");
    }
}

#[test]
fn the_autopilot_copes_with_weak_gravity_none_and_a_slow_engine() {
    for text in [
        "world.gravity = 0.113",
        "world.gravity = 0\nstart.vx = 0",
        "world.gravity = 0",
        "craft.throttle_rate = 0.15",
    ] {
        assert_eq!(outcome(text, &Pilot::autopilot()), Outcome::Landed, "{text}");
        assert_ne!(outcome(text, &Pilot::hand_tuned(Law::OpenSky)), Outcome::Landed, "{text}");
    }
    let scatter = builtin("scatter").unwrap();
    assert_eq!(unseen(&scatter, &Pilot::autopilot()), unseen(&scatter, &Pilot::hand_tuned(Law::OpenSky)));
}

#[test]
fn only_a_pad_that_is_hidden_gets_senses_that_see() {
    let sees = |name| {
        RunConfig::new(&builtin(name).unwrap().scenario, &Request::default()).unwrap().spec.sight().route
    };
    assert_eq!(["scatter", "the-pass", "the-cave", "wilds"].map(sees), [false, false, true, true]);
}

#[test]
fn a_run_from_a_pilot_begins_with_it_and_refuses_another_shape() {
    let scenario = &builtin("scatter").unwrap().scenario;
    let config = RunConfig::from_pilot(scenario, &Request::default(), &champion()).unwrap();
    let mut trainer = super::trainer::Trainer::new(config, executor()).unwrap();
    assert!(trainer.step().unwrap().landed > 0.95 && trainer.best_pilot().unwrap().spec == champion().spec);
    let wider = Request { hidden: "40".parse().ok(), ..Request::default() };
    let error = RunConfig::from_pilot(scenario, &wider, &champion()).unwrap_err().to_string();
    assert!(error.contains("--hidden 40 is another shape"), "{error}");
}
