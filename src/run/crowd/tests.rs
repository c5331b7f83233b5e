use std::sync::Arc;

use super::*;
use crate::math::geometry::Point;
use crate::pilot::Pilot;
use crate::sim::craft::commands::Script;
use crate::store::scenario::{builtin, parse};

fn landing(sampler: &FlightSampler, seed: u64) -> Recording {
    Pilot::autopilot().fly(&Arc::new(sampler.showcase(seed).unwrap()), seed)
}

fn standings(flights: &[&Recording], rules: Rules) -> (Vec<Standing>, bool) {
    let folder = tempfile::tempdir().unwrap();
    let submit = |(index, recording): (usize, &&Recording)| {
        let file = folder.path().join(index.to_string());
        flight::save(&file, recording).unwrap();
        Submission { name: index.to_string(), file, is_optional: false }
    };
    let submissions: Vec<_> = flights.iter().enumerate().map(submit).collect();
    let crowd = Crowd::check(&submissions, rules, &Executor::new(Some(1)).unwrap(), drop).unwrap();
    (crowd.members.into_iter().map(|member| member.standing).collect(), crowd.has_one_start)
}

fn kinds(standings: &[Standing]) -> Vec<&str> {
    standings.iter().map(|standing| standing.problem().map_or("ranked", |(kind, _)| kind)).collect()
}

#[test]
fn only_real_flights_from_the_shared_start_are_ranked_and_equal_ones_tie() {
    let scatter = builtin("scatter").unwrap();
    let landed = landing(&scatter, 0);
    let crashed = Script::default().fly(&Arc::new(scatter.showcase(0).unwrap()), 0);
    let mut forged = landed.clone();
    forged.log.timeline.legs[0].0.craft.fuel_used = 1.0;
    let light = landing(&parse("scatter", "extends = 'scatter'\nworld.gravity = 1").unwrap(), 0);
    let flights = [&crashed, &forged, &landed, &light, &landing(&scatter, 1), &landed];
    let (standings, has_one_start) = standings(&flights, Rules::default());
    assert_eq!(kinds(&standings), ["ranked", "altered", "ranked", "other physics", "other seed", "ranked"]);
    assert_eq!([0, 2, 5].map(|index| standings[index].rank()), [Some(3), Some(1), Some(1)]);
    assert_eq!(standings[3], Standing::OtherPhysics("its world.gravity is 1, not 1.625".to_owned()));
    assert!(has_one_start);
}

#[test]
fn the_physics_are_those_given_or_else_of_most_flights_with_a_tie_going_to_the_built_in() {
    let scatter = builtin("scatter").unwrap();
    let usual = landing(&scatter, 0);
    let light = landing(&parse("scatter", "extends = 'scatter'\nworld.gravity = 1").unwrap(), 0);
    let given = Rules { scenario: Some(&scatter), seed: None };
    for (flights, rules, expected) in [
        (&[&light, &usual][..], Rules::default(), &["other physics", "ranked"][..]),
        (&[&light, &usual, &light], Rules::default(), &["ranked", "other physics", "ranked"]),
        (&[&light, &usual, &light], given, &["other physics", "ranked", "other physics"]),
    ] {
        assert_eq!(kinds(&standings(flights, rules).0), expected);
    }
}

#[test]
fn the_flights_of_a_family_are_ranked_together_unless_a_seed_is_set() {
    let wilds = builtin("wilds").unwrap();
    let coast = |seed| Script::default().fly(&Arc::new(wilds.showcase(seed).unwrap()), seed);
    let flights = [&coast(1), &coast(2), &coast(3)];
    let (all, has_one_start) = standings(&flights, Rules::default());
    assert_eq!((kinds(&all), has_one_start), (vec!["ranked"; 3], false));
    let (of_seed, _) = standings(&flights, Rules { scenario: None, seed: Some(2) });
    assert_eq!(kinds(&of_seed), ["other seed", "ranked", "other seed"]);
}

#[test]
fn a_thinned_ghost_is_the_one_that_coarser_sampling_gives() {
    let flight = landing(&builtin("scatter").unwrap(), 0);
    let summary = Summary::of(&flight, 1);
    let coarse = 4 * summary.ticks_per_sample;
    assert_eq!(summary.thinned_ghost(Point::ZERO, coarse), recorded_ghost(&flight, summary.origin, coarse));
}
