//! Which way is up, and what counts as standing still.

use super::gravity::Body;
use crate::math::geometry::Point;
use crate::math::planar::Vector;
use crate::math::real::normal_degrees;
use crate::math::vectors::bearing;
use crate::sim::craft::tick::Craft;

/// A frame that moves with a body, has its origin at the centre and its y through some point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Horizon<V = Point> {
    pub centre: V,
    pub velocity: V,
    pub up: V,
}

impl<V: Vector> Horizon<V> {
    #[inline(always)]
    pub fn over(body: &Body<V>, at: V) -> Self {
        Self { centre: body.at, velocity: body.velocity, up: (at - body.at).normalize_or(Point::Y) }
    }

    /// A vector of the world as its parts across, to the right, and up.
    #[inline(always)]
    pub fn parts(&self, vector: V) -> V {
        V::new(vector.perp_dot(self.up), vector.dot(self.up))
    }

    /// `level`, but for the `angle`, which needs an arc tangent and so cannot be found on lanes.
    #[inline(always)]
    pub fn level_vectors(&self, craft: &Craft<V::Real>) -> Craft<V::Real> {
        let (nose, (at, velocity)) = (self.parts(V::new(craft.sin, craft.cos)), craft.motion::<V>());
        Craft { sin: nose.x(), cos: nose.y(), ..*craft }
            .moved(self.parts(at - self.centre), self.parts(velocity - self.velocity))
    }
}

impl Horizon {
    /// The world's own frame.
    pub const FLAT: Self = Self { centre: Point::ZERO, velocity: Point::ZERO, up: Point::Y };

    /// The reverse of `parts`.
    pub fn whole(&self, parts: Point) -> Point {
        self.up * parts.y - self.up.perp() * parts.x
    }

    pub fn level(&self, craft: &Craft<f64>) -> Craft<f64> {
        Craft { angle: tilt(craft.angle, self.up), ..self.level_vectors(craft) }
    }
}

/// An angle of the world, measured from local up.
pub fn tilt(angle: f64, up: Point) -> f64 {
    normal_degrees(angle - bearing(up))
}
