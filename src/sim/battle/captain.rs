//! What a computer does with an airship's three switches.

use super::airship::{Airship, Switches};
use crate::math::geometry::Point;
use crate::math::vectors::{signed_degrees, turned};
use crate::scenario::AirshipSpec;
use crate::sim::navigation::landing_frame::LandingFrame;

/// It keeps its bow this many lengths from rock, the ends and the ceiling.
const SEA_ROOM: f64 = 2.0;

/// Idle without a target. With one, it closes to its stand-off distance and circles there.
pub fn orders(ship: &Airship, spec: &AirshipSpec, target: Option<Point>, frame: &LandingFrame) -> Switches {
    let Some(to_target) = target.map(|target| target - ship.at) else { return Switches::default() };
    // Straight at it from twice the distance, across at the distance, and away when much nearer.
    let abeam = (90.0 * (2.0 - to_target.length() / spec.stand_off)).clamp(0.0, 135.0);
    steer(ship, spec, turned(to_target, -abeam.copysign(signed_degrees(ship.bow, to_target))), frame)
}

/// Ahead, and round by the shorter side to a course, or to the nearest one that is clear.
pub fn steer(ship: &Airship, spec: &AirshipSpec, course: Point, frame: &LandingFrame) -> Switches {
    let ends = frame.ground().bounds();
    let is_clear = |way: Point| {
        let ahead = ship.at + way.normalize_or_zero() * SEA_ROOM * spec.length;
        let keel = Point::NEG_Y * (spec.radius() + 8.0);
        (ends.min.x..ends.max.x).contains(&ahead.x)
            && ahead.y < frame.scenario.world.ceiling
            && frame.ground().first_hit(ship.at + keel, ahead + keel).is_none()
    };
    let error = match is_clear(ship.bow) {
        true if is_clear(course) => signed_degrees(ship.bow, course),
        // Turning on toward a course that is blocked would only bring the bow onto the rock.
        true => Some(signed_degrees(ship.bow, course).clamp(-15.0, 15.0))
            .filter(|&nudge| is_clear(turned(ship.bow, nudge)))
            .unwrap_or(0.0),
        false => {
            let swerves = (1..=6).flat_map(|step| {
                [-30.0, 30.0].map(|degrees: f64| degrees * ship.bow.x.signum() * f64::from(step))
            });
            { swerves }
                .find(|&swerve| is_clear(turned(ship.bow, swerve)))
                .unwrap_or(-90.0 * ship.bow.x.signum())
        }
    };
    Switches { ahead: true, left: error < -spec.dead_band, right: error > spec.dead_band }
}
