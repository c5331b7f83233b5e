//! Whether a stage of a mission is done.

use super::Mission;
use super::outcome::Outcome;
use crate::math::geometry::{Point, crossing};
use crate::scenario::{Scenario, StageSpec};
use crate::sim::craft::shape::UNDER;
use crate::sim::episode::Episode;
use crate::sim::flat::flight::FlatFlight;
use crate::sim::geometry::Geometry;
use crate::sim::round::flight::RoundFlight;
use crate::sim::round::orbit::Orbit;

/// The part of `is_done` that is quick, and that settles most ticks.
#[inline]
pub fn may_be_done(stage: &StageSpec, episode: &Episode) -> bool {
    let outcome = episode.ending.as_ref().map(|ending| ending.outcome);
    let has_ended_well =
        if stage.landed { outcome == Some(Outcome::Landed) } else { outcome.is_none_or(Outcome::is_safe) };
    has_ended_well
        && !episode.battle.as_ref().is_some_and(|battle| battle.has_foes(&episode.setup.scenario, stage))
}

/// Whether all that a stage asks for holds just now.
pub fn is_done(stage: &StageSpec, episode: &Episode) -> bool {
    if !may_be_done(stage, episode) {
        return false;
    }
    let craft = episode.craft();
    let is_slow = |velocity: Point| stage.slower.is_none_or(|limit| velocity.length() < limit);
    match &episode.geometry {
        Geometry::Flat(flight) => is_slow(craft.velocity()) && holds_on_flat_ground(stage, episode, flight),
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

fn holds_on_flat_ground(stage: &StageSpec, episode: &Episode, flight: &FlatFlight) -> bool {
    let (scenario, ground, craft) = (&episode.setup.scenario, flight.frame.ground(), episode.craft());
    let Mission { pods, stations, .. } = &episode.mission;
    let is_its_pad = |pad: Option<usize>| {
        pad.is_some() && stage.pad.as_ref().is_none_or(|name| scenario.pad_named(name) == pad)
    };
    let passes = |[a, b]: [[f64; 2]; 2]| {
        crossing(flight.in_world(&flight.before).position(), craft.position(), a.into(), b.into()).is_some()
    };
    let is_rescued =
        |name: &String| scenario.pad_named(name).is_some_and(|pad| stations.waiting_at(pad) == 0);
    // Standing still is no way to be slow, unless the stage is about what happens on the ground.
    let is_grounded = stage.landed || stage.rescue.is_some() || stage.deliver.is_some();
    (stage.slower.is_none() || is_grounded || !episode.mission.is_on_ground())
        && (!stage.landed || stage.pad.is_none() || is_its_pad(ground.pad_bearing(craft.place(UNDER))))
        && stage.within.is_none_or(|within| distance_to_pad(stage, flight, craft.position()) <= within)
        && stage.gate.is_none_or(passes)
        && stage.rescue.as_ref().is_none_or(is_rescued)
        && stage.pod().is_none_or(|pod| is_its_pad(pods.get(pod, flight).pad(ground)))
}

/// It is measured to the centre of the stage's pad, or of the nearest.
fn distance_to_pad(stage: &StageSpec, flight: &FlatFlight, at: Point) -> f64 {
    let pads = flight.frame.ground().pads();
    let own = stage.pad.as_ref().and_then(|name| flight.frame.scenario.pad_named(name));
    let candidates = own.map_or(pads, |index| &pads[index..=index]);
    candidates.iter().map(|pad| pad.centre.distance(at)).fold(f64::INFINITY, f64::min)
}

/// How far a craft in clear air can move without doing a stage, as long as it stays above the speed that comes second.
pub fn leeway(stage: &StageSpec, flight: &FlatFlight) -> (f64, Option<f64>) {
    let at = flight.craft().position();
    let to_near = stage.within.map_or(0.0, |within| distance_to_pad(stage, flight, at) - within);
    match stage.gate.map(|posts| posts.map(Point::from)) {
        // The whole line counts, since the way to a gate depends on the side that the craft is on.
        Some([a, b]) => ((b - a).normalize_or_zero().perp_dot(at - a).abs(), None),
        None if stage.landed => (f64::INFINITY, None),
        None if to_near > 0.0 => (to_near, None),
        None => (f64::INFINITY, stage.slower),
    }
}

/// How many stages a leg has left undone, given the number done before its last tick and after it.
///
/// On flat ground every leg answers for them all. On a round world a leg has those up to the next
/// landing, unless the astronaut has to step out first.
pub fn left_of_leg(scenario: &Scenario, [before, after]: [usize; 2]) -> usize {
    let ahead = scenario.stages.get(before..).unwrap_or_default();
    let end = ahead.iter().enumerate().find_map(|(place, stage)| match scenario.is_round() {
        true if stage.is_on_foot() => Some(place),
        true if stage.landed => Some(place + 1),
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
