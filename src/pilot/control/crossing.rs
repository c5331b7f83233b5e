//! The way to a pad among small bodies, where orbits are too slow to be worth waiting for: straight at it,
//! and round whatever is in the way.

use crate::math::geometry::{Point, distance_to_segment};
use crate::math::vectors::{heading, signed_degrees, turned};
use crate::sim::round::flight::RoundFlight;
use crate::sim::round::globe::Spot;
use crate::sim::round::gravity::nearest;

/// How far off a body's highest ground the way passes.
const CLEARANCE_M: f64 = 14.0;
/// Within this many degrees of the pad, and this height, guidance lands by itself.
const OVERHEAD: f64 = 14.0;
const OVERHEAD_M: f64 = 60.0;
/// The share of the engine that it plans to brake with, which leaves time to turn round first.
const BRAKING: f64 = 0.12;
/// It makes for a point this far outside the clearance over the pad.
const GOAL_HEIGHT_M: f64 = 5.0;
/// It goes no faster than it can stop within its room plus this share of a body's size, to get round it.
const CORNERING: f64 = 0.5;
/// The share of the velocity it lacks that it gains a second, and the most that this may be of `BRAKING`.
const VELOCITY_GAIN: f64 = 0.5;
const HARDEST: f64 = 4.0;

/// The acceleration wanted from the engine. None once the pad is below.
pub fn thrust_toward(flight: &RoundFlight, spot: &Spot) -> Option<Point> {
    let (at, home, up) = (flight.craft.position(), flight.world.bodies[spot.body], heading(spot.bearing));
    let (near, _) = nearest(&flight.world.bodies, at)?;
    let keep_off = |body: usize| flight.world.globes[body].top + CLEARANCE_M;
    let is_low = at.distance(home.at) < keep_off(spot.body) + OVERHEAD_M;
    if near == spot.body && is_low && signed_degrees(up, at - home.at).abs() < OVERHEAD {
        return None;
    }
    let goal = home.at + up * (keep_off(spot.body) + GOAL_HEIGHT_M);
    let blocks = |&body: &usize| {
        let centre = flight.world.bodies[body].at;
        (goal - at).dot(centre - at) > 0.0 && distance_to_segment(centre, at, goal) < keep_off(body)
    };
    let room = |body: usize| at.distance(flight.world.bodies[body].at) - keep_off(body);
    let blocker = (0..flight.world.bodies.len()).filter(blocks).min_by(|&a, &b| room(a).total_cmp(&room(b)));
    let mut way = (goal - at).normalize_or_zero();
    if let Some(body) = blocker {
        let inward = flight.world.bodies[body].at - at;
        let tangent = libm::asin((keep_off(body) / inward.length()).min(1.0)).to_degrees();
        way = turned(inward.normalize_or_zero(), tangent.copysign(signed_degrees(inward, way)));
    }
    let outward = (at - flight.world.bodies[near].at).normalize_or_zero();
    way = way.lerp(outward, (-room(near) / CLEARANCE_M).clamp(0.0, 1.0)).normalize_or(outward);

    let braking = BRAKING * flight.greatest_acceleration();
    let curve_m = at.distance(goal).min(room(near).max(0.0) + CORNERING * keep_off(near));
    let lacking =
        flight.world.bodies[near].velocity + way * (2.0 * braking * curve_m).sqrt() - flight.craft.velocity();
    Some(
        (VELOCITY_GAIN * lacking).clamp_length_max(HARDEST * braking)
            - flight.world.pull_relative_to(near, at),
    )
}
