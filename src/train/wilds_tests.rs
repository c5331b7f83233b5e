//! Pilots that land anywhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::config::RunConfig;
use super::config::settings::{Genome, Request};
use super::evaluation::{UnseenFlights, evaluate, evaluate_each};
use super::tests::{executor, unseen};
use crate::pilot::Pilot;
use crate::pilot::policies::guidance::Law;
use crate::sim::craft::commands::Channel;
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

/// The share of some unseen flights that a pilot completes.
fn share(pilot: &Pilot, text: &str, episodes: u64) -> f64 {
    let sampler = &parse("test", text).unwrap();
    let result = evaluate(&executor(), UnseenFlights { sampler, seed: 0, episodes }, pilot).unwrap();
    result.succeeded as f64 / episodes as f64
}

#[test]
fn the_champion_completes_missions_and_extremes() {
    for (family, least) in [("freight", 0.97), ("supply", 0.93), ("errands", 0.95), ("extremes", 0.93)] {
        let share = share(&champion(), &format!("extends = '{family}'"), 400);
        assert!(share >= least, "{family}: {share}");
    }
}

#[test]
fn the_explorer_finds_its_way_with_no_map_and_with_faults_that_defeat_the_champion() {
    let explorer = BuiltinPilot::Explorer.load().unwrap();
    assert!(!explorer.spec.sight().route && share(&explorer, "extends = 'wilds'", 600) >= 0.96);
    let faulty = "extends = 'wilds'\nsensors = { delay = [0, 0.3], position = 1, velocity = 0.15, angle = 1, range = 0.02 }";
    let shares = [explorer, champion()].map(|pilot| share(&pilot, faulty, 400));
    assert!(shares[0] >= 0.92 && shares[1] < 0.85, "{shares:?}");
}

#[test]
fn the_fighter_works_its_own_guns_and_wins_where_the_autopilot_is_shot_down() {
    let fighter = BuiltinPilot::Fighter.load().unwrap();
    assert!(fighter.spec.channels().ends_with(&[Channel::Fire, Channel::Weapon]));
    let shares = [fighter, Pilot::autopilot()].map(|pilot| share(&pilot, "extends = 'gauntlet'", 200));
    assert!(shares[0] >= 0.8 && shares[1] < 0.3, "{shares:?}");
}

#[test]
fn the_default_senses_suit_the_flights_and_combat_needs_a_battle() {
    let senses = |text: &str, asked: Option<&str>| {
        let request = Request { senses: asked.map(|text| text.parse().unwrap()), ..Request::default() };
        let settings = request.resolve(&parse("test", text).unwrap().scenario);
        settings.map_or_else(|error| error.to_string(), |settings| settings.senses.to_string())
    };
    for (text, expected) in [
        ("extends = 'scatter'", "basic"),
        ("world.gravity = 0.2", "basic,approach"),
        ("start.vx = 40", "basic,approach"),
        ("extends = 'wilds'", "route"),
        ("extends = 'gauntlet'", "route,combat"),
    ] {
        assert_eq!(senses(text, None), expected, "{text}");
    }
    assert!(senses("extends = 'wilds'", Some("sight,combat")).contains("has no battle"));
    let gains = Request { genome: Some(Genome::Gains), senses: "sight".parse().ok(), ..Request::default() };
    assert!(
        gains
            .resolve(&builtin("wilds").unwrap().scenario)
            .unwrap_err()
            .to_string()
            .contains("follows the route")
    );
}

#[test]
fn a_pilot_with_no_map_trains_partway_along_the_route_but_is_validated_on_whole_flights() {
    let request = Request { senses: "sight".parse().ok(), ..Request::default() };
    let phase = RunConfig::new(&builtin("wilds").unwrap().scenario, &request).unwrap().phase_at(0).unwrap();
    let mut moved = 0;
    for seed in 0..40 {
        let [whole, validation, training] =
            [&phase.sampler, &phase.validation, &phase.training].map(|own| own.showcase(seed).unwrap());
        assert_eq!(validation.first_craft(), whole.first_craft());
        let frame = whole.landing_frame().unwrap();
        let [from, partway] = [&whole, &training].map(|setup| setup.first_craft().position());
        assert!(
            frame.route_length(partway) <= frame.route_length(from) + 1.0 && !frame.ground().is_rock(partway)
        );
        moved += usize::from(from != partway);
    }
    assert!((15..32).contains(&moved), "{moved}");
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
