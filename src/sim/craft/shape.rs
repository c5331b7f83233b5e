//! The craft as the ground meets it, in metres around its position.

use crate::math::geometry::{Point, Rect, point};

/// How far the feet are below, and to each side of, the craft's position.
pub const LEG_M: f64 = 1.5;
pub const FEET: [Point; 2] = [point(-LEG_M, -LEG_M), point(LEG_M, -LEG_M)];
/// The point between the feet.
pub const UNDER: Point = point(0.0, -LEG_M);
pub const HULL: Rect = Rect { min: point(-1.0, -0.5), max: point(1.0, 0.5) };
/// No part is further from the position than this, with a little room for rounding.
pub const REACH_M: f64 = 2.2;
