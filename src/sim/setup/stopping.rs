//! Whether a start leaves room to stop, by a cautious estimate of a turn and a burn.

use crate::math::geometry::Point;
use crate::scenario::{Handling, Scenario};
use crate::sim::craft::tick::Craft;
use crate::sim::terrain::ground::Ground;

const CLEARANCE_M: f64 = 12.0;
/// It brakes with this share of the thrust that its weight leaves over.
const BRAKING_SHARE: f64 = 0.7;
/// Before it brakes, it waits this long and turns this many degrees more than to upright.
const REACTION_S: f64 = 0.5;
const LEAN_DEGREES: f64 = 45.0;
/// The coast and the burn are each tested at this many places.
const SAMPLES: u32 = 3;

pub fn has_room_to_stop(scenario: &Scenario, ground: &Ground, start: &Craft<f64>) -> bool {
    let Scenario { world, craft, thrusters, .. } = scenario;
    let spin_up_s = if craft.handling == Handling::Thrusters {
        craft.turn_rate / thrusters.spin_acceleration
    } else {
        0.0
    };
    let lag_s = craft.throttle_rate.map_or(0.0, |rate| 0.5 / rate);
    let coast_s = REACTION_S + (start.angle.abs() + LEAN_DEGREES) / craft.turn_rate + spin_up_s + lag_s;
    let (gravity, coasted) = (world.gravity, |time_s: f64| {
        start.position() + (start.velocity() + Point::NEG_Y * world.gravity * time_s / 2.0) * time_s
    });
    let velocity = start.velocity() + Point::NEG_Y * gravity * coast_s;
    let (push, way) =
        (gravity + BRAKING_SHARE * (craft.first_acceleration() - gravity), velocity.normalize_or_zero());
    // With its thrust aimed so that, with gravity, it slows straight along its way.
    let braking = gravity * way.y + (push * push - gravity * gravity * way.x * way.x).sqrt();
    let burn = way * velocity.length_squared() / (2.0 * braking);

    let shares = || (1..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES));
    let path = shares()
        .map(|share| coasted(coast_s * share))
        .chain(shares().map(|share| coasted(coast_s) + burn * share));
    let mut room = ground.bounds();
    room.max.y = world.ceiling;
    let is_clear =
        |at: Point| room.grown(-CLEARANCE_M).contains(at) && ground.nearest(at).0.distance(at) > CLEARANCE_M;
    let mut from = start.position();
    push > gravity && is_clear(from) && { path }
        .all(|to| is_clear(to) && ground.first_hit(std::mem::replace(&mut from, to), to).is_none())
}
