//! The astronaut, on foot on a round body. All is measured from that body, at the soles of the boots.

use super::globe::Globe;
use crate::math::geometry::Point;
use crate::math::real::normal_degrees;
use crate::math::vectors::{bearing, signed_degrees};
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::{TICK_S, advance_point};

pub const WALK_SPEED: f64 = 3.5;
pub const JUMP_SPEED: f64 = 3.2;
pub const TOP_FALL_SPEED: f64 = 5.0;
/// The walker's acceleration in m/s², with boots on the ground and without.
const GRIP: f64 = 12.0;
const AIR_CONTROL: f64 = 1.5;
/// The shares of a lean that are put right, and of a turn about that is made, in a tick.
const RIGHTING: f64 = 0.25;
const ABOUT_TURN: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Walker {
    pub body: usize,
    pub offset: Point,
    pub velocity: Point,
    /// Which way the head points.
    pub angle: f64,
    /// It runs from -1, facing left, to 1.
    pub facing: f64,
    pub grounded: bool,
    /// Degrees clockwise round the body since stepping out.
    pub travelled: f64,
    /// The speed along the ground, to the right.
    pace: f64,
    /// A jump needs a fresh press.
    crouched: bool,
}

impl Walker {
    /// Leaning at `angle`, as the craft that was left does.
    pub fn standing(globe: &Globe, bearing: f64, angle: f64) -> Self {
        Self {
            body: globe.index,
            offset: globe.surface(bearing),
            velocity: Point::ZERO,
            angle,
            facing: 1.0,
            grounded: true,
            travelled: 0.0,
            pace: 0.0,
            crouched: true,
        }
    }

    /// `pull` is gravity less the body's own acceleration.
    pub fn step(&mut self, commands: &Commands, globe: &Globe, pull: Point) {
        let (from, up) = (self.offset, self.offset.normalize());
        let right = -up.perp();
        // On a pebble a full stride or leap would never come down.
        let limit = 0.55 * (-pull.dot(from)).max(0.01).sqrt();
        let wanted = f64::from(commands.walk) * WALK_SPEED.min(limit);
        let jumps = commands.jump > 0.5;
        if self.grounded && jumps && self.crouched {
            (self.velocity, self.grounded) = (right * self.pace + up * JUMP_SPEED.min(limit), false);
        }
        self.crouched = !jumps || (self.crouched && self.grounded);
        if self.grounded {
            self.pace += (wanted - self.pace).clamp(-GRIP * TICK_S, GRIP * TICK_S);
            let [a, b] = globe.edge(bearing(from));
            let stride = (b - a).normalize() * self.pace * TICK_S;
            if self.pace != 0.0 {
                self.offset = globe.surface(bearing(from + stride));
            }
            self.velocity = (self.offset - from) / TICK_S;
        } else {
            let lacking = if wanted == 0.0 { 0.0 } else { (wanted - self.velocity.dot(right)) / TICK_S };
            let mut acceleration = pull + right * lacking.clamp(-AIR_CONTROL, AIR_CONTROL);
            let too_fast = -TOP_FALL_SPEED - (self.velocity + acceleration * TICK_S).dot(up);
            acceleration += up * too_fast.max(0.0) / TICK_S;
            (self.offset, self.velocity) = advance_point(from, self.velocity, acceleration);
            self.pace = self.velocity.dot(right);
            if globe.is_rock(self.offset) {
                (self.offset, self.grounded) = (globe.surface(bearing(self.offset)), true);
            }
        }
        let gone = signed_degrees(from, self.offset);
        self.travelled += gone;
        let lean = normal_degrees(self.angle + gone - bearing(self.offset));
        self.angle = normal_degrees(bearing(self.offset) + lean * (1.0 - RIGHTING));
        let way = if self.pace.abs() > 0.05 { self.pace } else { self.facing };
        self.facing += (way.signum() - self.facing).clamp(-ABOUT_TURN, ABOUT_TURN);
    }
}
