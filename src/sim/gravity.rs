//! Newton's gravity, between bodies and on whatever flies among them.

use super::tick::TICK_S;
use crate::math::geometry::Point;
use crate::scenario::BodySpec;

pub const G: f64 = 6.674e-11;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    pub at: Point,
    pub velocity: Point,
    /// G times its mass.
    pub mu: f64,
    pub radius: f64,
}

impl Body {
    pub fn of(spec: &BodySpec) -> Self {
        let BodySpec { x, y, vx, vy, mass, radius, .. } = *spec;
        Self { at: [x, y].into(), velocity: [vx, vy].into(), mu: G * mass, radius }
    }

    /// The acceleration that it gives to anything at a point.
    pub fn pull_on(&self, at: Point) -> Point {
        // Valleys lie below `radius`, and the law must hold in them too.
        self.mu * inverse_square(self.at - at, self.radius / 2.0)
    }
}

/// Along `offset`, over its length squared. Within `core` it falls to nothing, as inside a solid ball, so
/// that bodies which pass through each other keep finite speeds.
fn inverse_square(offset: Point, core: f64) -> Point {
    let square = offset.length_squared().max(core * core);
    offset / (square * square.sqrt())
}

/// The pull to hold for the coming tick: that at where everything will be half a tick on.
pub fn pull_through_tick(bodies: &[Body], at: Point, velocity: Point) -> Point {
    bodies.iter().map(|body| body.pull_on(at + (velocity - body.velocity) * (TICK_S / 2.0))).sum()
}

/// Moves the bodies on by a tick under each other's pull. Half a drift, a kick and half a drift is the
/// craft's own rule, and each pair's kicks are equal and opposite.
pub fn advance(bodies: &mut [Body]) {
    let drift =
        |bodies: &mut [Body]| bodies.iter_mut().for_each(|body| body.at += body.velocity * (TICK_S / 2.0));
    drift(bodies);
    let mut rest = &mut *bodies;
    while let Some((one, others)) = rest.split_first_mut() {
        for other in others.iter_mut() {
            let kick = inverse_square(other.at - one.at, one.radius.max(other.radius)) * TICK_S;
            one.velocity += kick * other.mu;
            other.velocity -= kick * one.mu;
        }
        rest = others;
    }
    drift(bodies);
}

/// The body whose mean surface is nearest, and the height above that. Up is away from this one.
pub fn nearest(bodies: &[Body], at: Point) -> Option<(usize, f64)> {
    let heights = bodies.iter().map(|body| body.at.distance(at) - body.radius);
    heights.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
}
