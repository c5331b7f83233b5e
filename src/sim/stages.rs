//! Whether a stage of a mission is done.

use super::episode::Episode;
use super::geometry::Geometry;
use super::orbit::Orbit;
use super::outcome::Outcome;
use super::round_flight::RoundFlight;
use crate::math::geometry::Point;
use crate::scenario::{Scenario, StageSpec, WorldKind};

/// Whether all that a stage asks for holds just now.
#[inline]
pub(super) fn is_done(stage: &StageSpec, episode: &Episode) -> bool {
    let outcome = episode.ending.as_ref().map(|ending| ending.outcome);
    let has_ended_well =
        if stage.landed { outcome == Some(Outcome::Landed) } else { outcome.is_none_or(Outcome::is_safe) };
    has_ended_well && holds(stage, episode)
}

#[inline(never)]
fn holds(stage: &StageSpec, episode: &Episode) -> bool {
    let scenario = &episode.setup.scenario;
    let asked = std::slice::from_ref(stage);
    if episode.battle.as_ref().is_some_and(|battle| battle.foes_left(scenario, asked) > 0.0) {
        return false;
    }
    let craft = episode.craft();
    let is_slow = |velocity: Point| stage.slower.is_none_or(|limit| velocity.length() < limit);
    match &episode.geometry {
        Geometry::Flat(flight) => {
            let pads = flight.approach.ground().pads();
            let is_near = |within| pads.iter().any(|pad| pad.centre.distance(craft.position()) <= within);
            is_slow(craft.velocity()) && stage.within.is_none_or(is_near)
        }
        Geometry::Round(flight) => {
            let index = stage.body_index();
            let Some(body) = flight.world.bodies.get(index) else {
                return is_slow(craft.velocity()) && stage.within.is_none();
            };
            let pads = &flight.world.globes[index].pads;
            let is_near =
                |within| pads.iter().any(|pad| pad.offset().distance(craft.position() - body.at) <= within);
            is_slow(craft.velocity() - body.velocity)
                && stage.within.is_none_or(is_near)
                && (!stage.landed || episode.mission.stand.is_some_and(|stand| stand.body == index))
                && holds_on_a_round_world(stage, flight)
        }
    }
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
        && (!stage.flag || flight.flags.iter().any(|flag| flag.body == body))
        && (!stage.aboard || flight.walker.is_none())
        && stage.walk.is_none_or(|degrees| walked >= degrees)
}
