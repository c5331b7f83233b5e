//! Standing on the ground, and lifting off again.

use crate::math::geometry::{Point, lerp};
use crate::math::real::normal_degrees;
use crate::math::vectors::bearing;
use crate::sim::craft::shape::LEG_M;
use crate::sim::craft::tick::Craft;

/// The share of the way onto both feet that a landed craft settles in a tick.
const SETTLING: f64 = 0.15;
/// A craft can lift off once it is this near its resting place.
const SETTLED_M: f64 = 0.01;
/// A craft stands this far above the ground, so that it can leave without touching it.
const GAP_M: f64 = 0.03;
/// A craft that has lifted off cannot turn until it is this far up, or a foot would drag.
const TURNING_ROOM_M: f64 = 0.7;

/// Where a craft stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stand {
    /// The body that it stands on. Flat ground counts as body 0, at rest at the origin.
    pub body: usize,
    /// The craft's position, from that body's centre.
    pub offset: Point,
    pub angle: f64,
    /// Touching down stops the engine, and it lights again only after the throttle has been shut.
    pub is_armed: bool,
}

/// How the ground under a stand lies and moves at one instant.
#[derive(Debug, Clone, Copy)]
pub struct Footing {
    pub centre: Point,
    pub velocity: Point,
    /// It points against gravity, and has any length.
    pub up: Point,
}

impl Stand {
    /// With its feet either side of `middle`, on ground that has this normal.
    pub fn on_feet(body: usize, middle: Point, normal: Point) -> Self {
        Self { body, offset: middle + normal * (LEG_M + GAP_M), angle: bearing(normal), is_armed: false }
    }

    /// Puts back a craft that has just flown a tick as if it were free. None if its engine has lifted it off.
    pub fn hold(&self, [was, craft]: [&Craft<f64>; 2], [before, now]: [Footing; 2]) -> Option<Craft<f64>> {
        let offset = was.position() - before.centre;
        let rises = craft.thrust > 0.0 && (craft.velocity() - now.velocity).dot(before.up) > 0.0;
        if rises && offset.distance(self.offset) < SETTLED_M {
            return None;
        }
        let angle = was.angle + normal_degrees(self.angle - was.angle) * SETTLING;
        Some(craft.moved(now.centre + lerp(offset, self.offset, SETTLING), now.velocity).turned_to(angle))
    }

    /// Whether a craft that left this stand is far enough from it to turn.
    pub fn is_cleared_by(&self, craft: &Craft<f64>, footing: Footing) -> bool {
        craft.position().distance(footing.centre + self.offset) > TURNING_ROOM_M
    }
}
