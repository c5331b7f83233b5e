//! Walking to a place and stopping there.

use crate::math::real::normal_degrees;
use crate::math::vectors::bearing;
use crate::sim::round::walker::Walker;

const ARRIVED_M: f64 = 0.05;
/// The pace slackens over this distance.
const SLOWING_M: f64 = 1.2;

/// The `walk` command that takes the shorter way round to a bearing. None once there.
pub fn toward(walker: &Walker, goal: f64) -> Option<f32> {
    let left_m = normal_degrees(goal - bearing(walker.offset)).to_radians() * walker.offset.length();
    (left_m.abs() > ARRIVED_M).then(|| (left_m / SLOWING_M).clamp(-1.0, 1.0) as f32)
}
