//! The sizes that are typical of a flight. Senses and fitness are measured in them.

use super::landing_frame::LandingFrame;

const SHORTEST_M: f64 = 50.0;
/// From orbit, the scales are those of a landing from at most this height, with the braking added.
const FINAL_DESCENT_M: f64 = 500.0;
/// Gravity, and the engine's margin over it, count as at least this share of the engine's acceleration.
const LEAST_SHARE: f64 = 0.1;

#[derive(Debug, Clone, Copy, Default)]
pub struct Scales {
    pub length_m: f64,
    /// The speed that the engine can take off within `length_m`.
    pub speed: f64,
    /// Roughly the least that a landing costs.
    pub delta_v: f64,
    pub time_s: f64,
}

impl Scales {
    pub(super) fn of_descent(frame: &LandingFrame) -> Self {
        let (centre, start) = (frame.target.centre, &frame.scenario.start);
        let offset = (frame.start_position() - centre).abs();
        let highest_start = start.y.map_or(offset.y, |y| y.ends()[1] - centre.y);
        Self::new(frame, highest_start.max(offset.y).max(offset.x / 2.0).max(SHORTEST_M), 0.0)
    }

    /// The scales of a way of some length.
    pub fn along(frame: &LandingFrame, way_m: f64) -> Self {
        Self::new(frame, way_m.max(SHORTEST_M), 0.0)
    }

    pub fn from_orbit(frame: &LandingFrame) -> Self {
        let height = (frame.start_position().y - frame.target.centre.y).abs();
        Self::new(frame, height.clamp(SHORTEST_M, FINAL_DESCENT_M), frame.start.vx.abs().into())
    }

    fn new(LandingFrame { scenario, world, .. }: &LandingFrame, length_m: f64, orbital_speed: f64) -> Self {
        let push = scenario.craft.first_acceleration().max(1e-3);
        let braking = (push - world.gravity).max(LEAST_SHARE * push);
        let gravity = world.gravity.max(LEAST_SHARE * push);
        let time_s = (2.0 * length_m * (1.0 / gravity + 1.0 / braking)).sqrt();
        Self {
            length_m,
            speed: (braking * length_m).sqrt(),
            delta_v: gravity * time_s + orbital_speed,
            time_s: time_s + orbital_speed / push,
        }
    }
}
