//! Decides which flights of a crowd can be compared, and ranks those.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::hash::Hash;

use serde_json::Value;

use super::summary::{hash_of, physics_of};
use super::{Member, Rules, Standing, Summary};
use crate::error::Result;
use crate::run::verification::stream_of;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::train::execution::executor::Executor;

/// Takes the rank from flights with other physics or another start, and ranks the rest. Returns whether those all
/// had one start.
pub(super) fn rank(members: &mut [Member], rules: Rules, executor: &Executor) -> Result<bool> {
    exclude_other_physics(members, rules.scenario, executor)?;
    exclude_other_starts(members, rules.seed);
    let mut order: Vec<(usize, &Summary)> = candidates(members).collect();
    order.sort_by(|(_, a), (_, b)| compare(a, b));
    let has_one_start = order.iter().all(|(_, summary)| summary.start == order[0].1.start);
    let mut ranks = Vec::new();
    for equals in order.chunk_by(|(_, a), (_, b)| compare(a, b).is_eq()) {
        let rank = ranks.len() + 1;
        ranks.extend(equals.iter().map(|(index, _)| (*index, rank)));
    }
    for (index, rank) in ranks {
        members[index].standing = Standing::Ranked(rank);
    }
    Ok(has_one_start)
}

/// Successes come first, by their cost. Of the others, the better has done more stages, has ended more safely, or
/// was nearer to a pad, in that order.
fn compare(a: &Summary, b: &Summary) -> Ordering {
    let class = |Summary { ending, .. }: &Summary| {
        (!ending.succeeded(), ending.stages_left, Reverse(ending.outcome.rank()))
    };
    let amount =
        |summary: &Summary| if summary.ending.succeeded() { summary.cost } else { summary.ending.distance };
    class(a).cmp(&class(b)).then(amount(a).total_cmp(&amount(b)))
}

/// The flights that are still to be ranked, with their places in `members`.
fn candidates(members: &[Member]) -> impl Iterator<Item = (usize, &Summary)> {
    let ranked = members.iter().enumerate().filter(|(_, member)| member.standing.rank().is_some());
    ranked.filter_map(|(index, member)| Some((index, member.summary.as_ref()?)))
}

/// The commonest value and its count. Of equally common ones, it is the first.
fn commonest<T: Hash + Eq>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = HashMap::new();
    for (place, value) in values.enumerate() {
        counts.entry(value).or_insert((0, Reverse(place))).0 += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(value, (count, _))| (value, count))
}

/// A flight holds only the numbers that it drew, so the flights of a family differ in their physics. They belong
/// together if the scenario that was given, or else the built-in of their name, draws those numbers.
fn exclude_other_physics(
    members: &mut [Member],
    given: Option<&FlightSampler>,
    executor: &Executor,
) -> Result<()> {
    let flights: Vec<(usize, &Summary)> = candidates(members).collect();
    if given.is_none() && flights.iter().all(|(_, flight)| flight.physics == flights[0].1.physics) {
        return Ok(());
    }
    let name = commonest(flights.iter().map(|(_, flight)| &flight.scenario_name));
    let known = given.cloned().or_else(|| store::scenario::builtin(name?.0).ok());
    let known_physics = |flight: &Summary| {
        let setup = known.as_ref()?.draw(stream_of(flight.seed, flight.episode), None).ok()?;
        Some(physics_of(&setup.scenario))
    };
    let places = 0..flights.len() as u64;
    let is_known = executor.each(places.clone(), |place| {
        let (_, flight) = flights[place as usize];
        known_physics(flight).map(hash_of) == Some(flight.physics)
    });
    let unknown =
        || flights.iter().zip(&is_known).filter(|(_, is_known)| !**is_known).map(|(flight, _)| flight);
    // A class may have its own scenario under a built-in's name, and then that one has more flights.
    let known_count = flights.len() - unknown().count();
    let own = commonest(unknown().map(|(_, flight)| flight.physics))
        .filter(|(_, count)| given.is_none() && *count > known_count)
        .and_then(|(physics, _)| unknown().find(|(_, flight)| flight.physics == physics));
    let load = |index: usize| {
        store::formats::flight::load(&members[index].file).map(|flight| physics_of(&flight.scenario))
    };
    let own_physics = own.map(|(index, _)| load(*index)).transpose()?;
    let excluded = executor.each(places, |place| {
        let (index, flight) = flights[place as usize];
        if own.map_or(is_known[place as usize], |(_, own)| own.physics == flight.physics) {
            return None;
        }
        let expected = own_physics.clone().or_else(|| known_physics(flight));
        let reason =
            load(index).ok().zip(expected).and_then(|(found, expected)| difference("", &found, &expected));
        Some((index, reason.unwrap_or_else(|| "its scenario is another".to_owned())))
    });
    for (index, reason) in excluded.into_iter().flatten() {
        members[index].standing = Standing::OtherPhysics(reason);
    }
    Ok(())
}

/// Names the first key whose value differs, such as "its world.gravity is 1, not 1.62".
fn difference(key: &str, found: &Value, expected: &Value) -> Option<String> {
    match (found, expected) {
        _ if found == expected => None,
        (Value::Object(own), Value::Object(other)) => own.keys().chain(other.keys()).find_map(|name| {
            difference(format!("{key}.{name}").trim_start_matches('.'), &found[name], &expected[name])
        }),
        _ => Some(match found.as_f64().zip(expected.as_f64()) {
            Some((found, expected)) => format!("its {key} is {found}, not {expected}"),
            None => format!("its {key} differs"),
        }),
    }
}

/// Without a seed, a start that more than half of the flights share is taken as the one that was set.
fn exclude_other_starts(members: &mut [Member], seed: Option<u64>) {
    let count = candidates(members).count();
    let is_of_seed =
        |flight: &&Summary| seed.is_none_or(|seed| (flight.seed, flight.episode) == (seed, None));
    let flights = || candidates(members).map(|(_, flight)| flight).filter(is_of_seed);
    let start = commonest(flights().map(|flight| flight.start))
        .filter(|(_, shared)| seed.is_some() || 2 * shared > count)
        .map(|(start, _)| start);
    let set =
        flights().find(|flight| Some(flight.start) == start).map(|flight| (flight.seed, flight.episode));
    let Some(set) = set.or(seed.map(|seed| (seed, None))) else { return };
    let words = |(seed, episode)| crate::sim::recording::seed_words(seed, episode);
    let excluded: Vec<_> = candidates(members)
        .filter(|(_, flight)| Some(flight.start) != start)
        .map(|(index, flight)| {
            (
                index,
                format!(
                    "it has the ground and start of {}, not of {}",
                    words((flight.seed, flight.episode)),
                    words(set)
                ),
            )
        })
        .collect();
    for (index, reason) in excluded {
        members[index].standing = Standing::OtherSeed(reason);
    }
}
