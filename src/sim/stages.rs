//! Whether a stage of a mission is done.

use super::approach::Approach;
use super::battle::Battle;
use super::episode::{Episode, State};
use super::gravity::Body;
use super::orbit::Orbit;
use super::outcome::Outcome;
use super::round_flight::RoundFlight;
use super::tick::Craft;
use crate::math::geometry::Point;
use crate::scenario::{Scenario, StageSpec, WorldKind};

pub(super) fn is_done(stage: &StageSpec, episode: &Episode) -> bool {
    let (outcome, craft) = (episode.ending.map(|ending| ending.outcome), episode.craft());
    match &episode.state {
        State::Flat(flight) => {
            is_done_on_flat_ground(stage, &flight.approach, flight.battle.as_deref(), &craft, outcome)
        }
        State::Round(flight) => {
            let (body, world) = (stage.body_index(), &flight.world);
            let Some(Body { at, velocity, .. }) = world.bodies.get(body) else {
                return holds(stage, outcome, craft.velocity(), std::iter::empty());
            };
            let pad_distances =
                world.globes[body].pads.iter().map(|pad| pad.offset().distance(craft.position() - *at));
            holds(stage, outcome, craft.velocity() - *velocity, pad_distances)
                && holds_on_a_round_world(stage, flight)
        }
    }
}

pub fn is_done_on_flat_ground(
    stage: &StageSpec,
    approach: &Approach,
    battle: Option<&Battle>,
    craft: &Craft<f64>,
    outcome: Option<Outcome>,
) -> bool {
    let pad_distances = approach.ground().pads().iter().map(|pad| pad.centre.distance(craft.position()));
    let has_foes = |battle: &Battle| battle.foes_left(&approach.scenario, std::slice::from_ref(stage)) > 0.0;
    !battle.is_some_and(has_foes) && holds(stage, outcome, craft.velocity(), pad_distances)
}

/// The conditions that every kind of world has.
fn holds(
    stage: &StageSpec,
    outcome: Option<Outcome>,
    velocity: Point,
    mut pad_distances: impl Iterator<Item = f64>,
) -> bool {
    outcome.is_none_or(Outcome::is_safe)
        && (!stage.landed || outcome == Some(Outcome::Landed))
        && stage.slower.is_none_or(|limit| velocity.length() < limit)
        && stage.within.is_none_or(|within| pad_distances.any(|distance| distance <= within))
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
