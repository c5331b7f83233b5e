//! Whether a stage of a mission is done.

use super::episode::Episode;
use super::orbit::Orbit;
use super::outcome::Outcome;
use super::round_flight::RoundFlight;
use crate::scenario::{Scenario, StageSpec, WorldKind};

pub(super) fn is_done(stage: &StageSpec, episode: &Episode) -> bool {
    let outcome = episode.ending.map(|ending| ending.outcome);
    let has_failed = outcome.is_some_and(|outcome| !outcome.is_safe());
    let has_foes = || {
        let stages = std::slice::from_ref(stage);
        episode.battle().is_some_and(|battle| battle.foes_left(&episode.setup.scenario, stages) > 0.0)
    };
    if has_failed || (stage.landed && outcome != Some(Outcome::Landed)) || has_foes() {
        return false;
    }
    let (craft, body) = (episode.craft(), stage.body_index());
    let flight = episode.round_flight().filter(|flight| body < flight.world.bodies.len());
    let is_near = |within: f64| match flight {
        Some(RoundFlight { world, .. }) => {
            let offset = craft.position() - world.bodies[body].at;
            world.globes[body].pads.iter().any(|pad| pad.offset().distance(offset) <= within)
        }
        None => episode.setup.approach().is_some_and(|approach| {
            approach.ground().pads().iter().any(|pad| pad.centre.distance(craft.position()) <= within)
        }),
    };
    let ground_velocity = flight.map(|flight| flight.world.bodies[body].velocity).unwrap_or_default();
    stage.within.is_none_or(is_near)
        && stage.slower.is_none_or(|limit| (craft.velocity() - ground_velocity).length() < limit)
        && flight.is_none_or(|flight| holds_on_a_round_world(stage, flight))
}

/// How many stages a leg has left undone, given the number done before its last tick and after it.
///
/// A flight on flat ground has one leg for them all. On a round world a leg has those up to the next
/// landing, unless the astronaut has to step out first.
pub fn left_of_leg(scenario: &Scenario, [before, after]: [usize; 2]) -> usize {
    let ahead = scenario.stages.get(before..).unwrap_or_default();
    let end = ahead.iter().enumerate().find_map(|(place, stage)| match scenario.kind() {
        WorldKind::Round if stage.is_on_foot() => Some(place),
        WorldKind::Round if stage.landed => Some(place + 1),
        _ => None,
    });
    (before + end.unwrap_or(ahead.len())).saturating_sub(after)
}

fn holds_on_a_round_world(stage: &StageSpec, flight: &RoundFlight) -> bool {
    let (body, craft) = (stage.body_index(), &flight.craft);
    let is_in_orbit = || {
        let orbit = Orbit::new(&flight.world.bodies[body], craft.position(), craft.velocity());
        let fits = |range: Option<[f64; 2]>, height: f64| {
            range.is_none_or(|[least, most]| (least..=most).contains(&height))
        };
        craft.thrust == 0.0
            && fits(stage.low, orbit.low())
            && orbit.high().is_some_and(|high| fits(stage.high, high))
    };
    let walked =
        flight.walker.filter(|walker| walker.body == body).map_or(0.0, |walker| walker.travelled.abs());
    (!stage.is_orbital() || is_in_orbit())
        && (!stage.landed || flight.parked.is_some_and(|resting| resting.body == body))
        && (!stage.flag || flight.flags.iter().any(|flag| flag.body == body))
        && (!stage.aboard || flight.walker.is_none())
        && stage.walk.is_none_or(|degrees| walked >= degrees)
}
