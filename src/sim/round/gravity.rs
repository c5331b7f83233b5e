//! Newton's gravity, between bodies and on whatever flies among them.

use crate::math::geometry::Point;
use crate::math::planar::Vector;
use crate::math::real::Real;
use crate::scenario::BodySpec;
use crate::sim::craft::tick::TICK_S;

pub const G: f64 = 6.674e-11;

/// One body, or one on each lane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body<V: Vector = Point> {
    pub at: V,
    pub velocity: V,
    /// G times its mass.
    pub mu: V::Real,
    pub radius: V::Real,
}

impl Body {
    pub fn of(spec: &BodySpec) -> Self {
        let BodySpec { x, y, vx, vy, mass, radius, .. } = *spec;
        Self { at: [x, y].into(), velocity: [vx, vy].into(), mu: G * mass, radius }
    }
}

impl<V: Vector> Body<V> {
    /// The acceleration that it gives to anything at a point.
    #[inline(always)]
    pub fn pull_on(&self, at: V) -> V {
        // Valleys lie below `radius`, and the law must hold in them too.
        inverse_square(self.at - at, self.radius.times(0.5)) * self.mu
    }
}

/// Along `offset`, over its length squared. Within `core` it falls to nothing, as inside a solid ball, so
/// that bodies which pass through each other keep finite speeds.
#[inline(always)]
fn inverse_square<V: Vector>(offset: V, core: V::Real) -> V {
    let square = offset.length_squared().at_least(core * core);
    offset / (square * square.sqrt())
}

/// The pull to hold for the coming tick: that at where everything will be half a tick on.
#[inline(always)]
pub fn pull_through_tick<V: Vector>(bodies: &[Body<V>], at: V, velocity: V) -> V {
    let mut pull = at.constant(Point::ZERO);
    for body in bodies {
        pull = pull + body.pull_on(at + (velocity - body.velocity).times(TICK_S / 2.0));
    }
    pull
}

/// What gravity does to something at a point, relative to one of the bodies.
#[inline(always)]
pub fn pull_relative_to<V: Vector>(bodies: &[Body<V>], own: usize, at: V) -> V {
    let mut pull = at.constant(Point::ZERO);
    for (index, body) in bodies.iter().enumerate() {
        let felt = body.pull_on(at);
        pull = pull + if index == own { felt } else { felt - body.pull_on(bodies[own].at) };
    }
    pull
}

/// Moves the bodies on by a tick under each other's pull. Half a drift, a kick and half a drift is the
/// craft's own rule, and each pair's kicks are equal and opposite.
#[inline(always)]
pub fn advance<V: Vector>(bodies: &mut [Body<V>]) {
    drift(bodies);
    let mut rest = &mut *bodies;
    while let Some((one, others)) = rest.split_first_mut() {
        for other in others.iter_mut() {
            let kick = inverse_square(other.at - one.at, one.radius.at_least(other.radius)).times(TICK_S);
            one.velocity = one.velocity + kick * other.mu;
            other.velocity = other.velocity - kick * one.mu;
        }
        rest = others;
    }
    drift(bodies);
}

#[inline(always)]
fn drift<V: Vector>(bodies: &mut [Body<V>]) {
    for body in bodies {
        body.at = body.at + body.velocity.times(TICK_S / 2.0);
    }
}

/// The body whose mean surface is nearest, and the height above that. Up is away from this one.
pub fn nearest(bodies: &[Body], at: Point) -> Option<(usize, f64)> {
    let heights = bodies.iter().map(|body| body.at.distance(at) - body.radius);
    heights.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
}
