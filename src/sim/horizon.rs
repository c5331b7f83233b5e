//! Which way is up, and what counts as standing still.

use super::gravity::Body;
use super::tick::Craft;
use crate::math::geometry::{Point, point};
use crate::math::real::normal_degrees;
use crate::math::vectors::bearing;

/// A frame that moves with a body, has its origin at the centre and its y through some point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Horizon {
    pub centre: Point,
    pub velocity: Point,
    pub up: Point,
}

impl Horizon {
    /// The world's own frame.
    pub const FLAT: Self = Self { centre: Point::ZERO, velocity: Point::ZERO, up: Point::Y };

    pub fn over(body: &Body, at: Point) -> Self {
        Self {
            centre: body.at,
            velocity: body.velocity,
            up: (at - body.at).try_normalize().unwrap_or(Point::Y),
        }
    }

    /// A vector of the world as its parts across, to the right, and up.
    pub fn parts(&self, vector: Point) -> Point {
        point(vector.perp_dot(self.up), vector.dot(self.up))
    }

    /// The reverse of `parts`.
    pub fn whole(&self, parts: Point) -> Point {
        self.up * parts.y - self.up.perp() * parts.x
    }

    pub fn level(&self, craft: &Craft<f64>) -> Craft<f64> {
        let Point { x: sin, y: cos } = self.parts(point(craft.sin, craft.cos));
        let turned = Craft { sin, cos, angle: normal_degrees(craft.angle - bearing(self.up)), ..*craft };
        turned.moved(self.parts(craft.position() - self.centre), self.parts(craft.velocity() - self.velocity))
    }
}
