//! The way to a pad among small bodies, where orbits are too slow to be worth waiting for: straight at it,
//! and round whatever is in the way.

use crate::math::geometry::{Point, distance_to_segment};
use crate::math::vectors::{heading, signed_degrees, turned};
use crate::sim::globe::Spot;
use crate::sim::gravity::nearest;
use crate::sim::round_flight::RoundFlight;

/// How far off a body's highest ground the way passes.
const BERTH_M: f64 = 14.0;
/// Within this many degrees of the pad, and this height, guidance lands by itself.
const OVERHEAD: f64 = 14.0;
const OVERHEAD_M: f64 = 60.0;
/// The share of the engine that it plans to brake with, which leaves time to turn round first.
const BRAKING: f64 = 0.12;

/// The acceleration wanted from the engine. None once the pad is below.
pub fn thrust_toward(round_flight: &RoundFlight, spot: &Spot) -> Option<Point> {
    let (at, home, up) =
        (round_flight.craft.position(), round_flight.bodies[spot.body], heading(spot.bearing));
    let (near, _) = nearest(&round_flight.bodies, at)?;
    let keep_off = |body: usize| round_flight.globes[body].top + BERTH_M;
    let is_low = at.distance(home.at) < keep_off(spot.body) + OVERHEAD_M;
    if near == spot.body && is_low && signed_degrees(up, at - home.at).abs() < OVERHEAD {
        return None;
    }
    let goal = home.at + up * (keep_off(spot.body) + 5.0);
    let blocks = |&body: &usize| {
        let centre = round_flight.bodies[body].at;
        (goal - at).dot(centre - at) > 0.0 && distance_to_segment(centre, at, goal) < keep_off(body)
    };
    let room = |body: usize| at.distance(round_flight.bodies[body].at) - keep_off(body);
    let blocker = (0..round_flight.bodies.len()).filter(blocks).min_by(|&a, &b| room(a).total_cmp(&room(b)));
    let mut way = (goal - at).normalize_or_zero();
    if let Some(body) = blocker {
        let inward = round_flight.bodies[body].at - at;
        let tangent = libm::asin((keep_off(body) / inward.length()).min(1.0)).to_degrees();
        way = turned(inward.normalize_or_zero(), tangent.copysign(signed_degrees(inward, way)));
    }
    let outward = (at - round_flight.bodies[near].at).normalize_or_zero();
    way = way.lerp(outward, (-room(near) / BERTH_M).clamp(0.0, 1.0)).normalize_or(outward);

    let braking = BRAKING * round_flight.push();
    let curve_m = at.distance(goal).min(room(near).max(0.0) + 0.5 * keep_off(near));
    let lacking = round_flight.bodies[near].velocity + way * (2.0 * braking * curve_m).sqrt()
        - round_flight.craft.velocity();
    Some((0.5 * lacking).clamp_length_max(4.0 * braking) - round_flight.pull_relative_to(near, at))
}
