//! Sweeps the craft against the ground through one tick, so that no speed carries it through rock.

use super::ground::Ground;
use crate::math::geometry::{Point, Rect, lerp};
use crate::sim::craft::shape::{FEET, HULL, LEG_M, REACH_M};
use crate::sim::craft::tick::Craft;

/// A part that starts this little inside the ground is resting on it, not under it.
pub const SKIN_M: f64 = 1e-3;

#[derive(Debug, Clone, Copy)]
pub struct Contact {
    /// How far through the tick.
    pub fraction: f64,
    pub at: Point,
    pub segment: usize,
    pub by_foot: bool,
}

pub fn sweep(ground: &Ground, before: &Craft<f64>, after: &Craft<f64>) -> Option<Contact> {
    let mut first: Option<Contact> = None;
    let area = Rect::around([before.position(), after.position()]).grown(REACH_M);
    ground.segments_in(area, |segment, a, b| {
        let is_clear = |craft: &Craft<f64>| {
            let (outward, offset) = ((b - a).perp(), craft.position() - a);
            let (across, up) = (
                outward.x * craft.cos - outward.y * craft.sin,
                outward.x * craft.sin + outward.y * craft.cos,
            );
            outward.dot(offset) > 1.001 * LEG_M * (across.abs() + up.abs())
        };
        // Most near misses end here: the square around the whole craft stays on the air side of the line.
        if is_clear(before) && is_clear(after) {
            return;
        }
        let mut touch = |fraction: f64, at: Point, by_foot: bool| {
            let earlier = |other: Contact| {
                // On a corner two segments are met at once, and the craft stands on the gentler one.
                let tied = (fraction - other.fraction).abs() < 1e-9 && by_foot == other.by_foot;
                if tied {
                    ground.slope(segment) < ground.slope(other.segment)
                } else {
                    fraction < other.fraction
                }
            };
            if first.is_none_or(earlier) {
                first = Some(Contact { fraction, at, segment, by_foot });
            }
        };
        let parts =
            FEET.map(|foot| (foot, true)).into_iter().chain(HULL.corners().map(|corner| (corner, false)));
        for (part, is_foot) in parts {
            let (from, to) = (before.place(part), after.place(part));
            if let Some(fraction) = entry(from, to, a, b) {
                touch(fraction, lerp(from, to, fraction), is_foot);
            }
        }
        // A peak can reach the hull between its corners.
        if area.contains(b)
            && let Some((fraction, _)) = HULL.clip(before.locate(b), after.locate(b))
        {
            touch(fraction, b, false);
        }
    });
    first
}

/// When a moving point passes from the air into the rock through the segment `a`..`b`.
fn entry(from: Point, to: Point, a: Point, b: Point) -> Option<f64> {
    let edge = b - a;
    let (start, end) = (edge.perp_dot(from - a), edge.perp_dot(to - a));
    if end > 0.0 || end >= start || start < -SKIN_M * edge.length() {
        return None;
    }
    let fraction = (start / (start - end)).max(0.0);
    let along = (lerp(from, to, fraction) - a).dot(edge) / edge.length_squared();
    (-1e-9..=1.0 + 1e-9).contains(&along).then_some(fraction)
}

/// Whether any part of a craft at rest is inside the rock.
pub fn is_buried(ground: &Ground, craft: &Craft<f64>) -> bool {
    let sunk = |part: Point| {
        let at = craft.place(part);
        ground.is_rock(at) && at.distance(ground.nearest(at).0) > SKIN_M
    };
    let mut pierced = false;
    ground.segments_in(Rect::around([craft.position()]).grown(REACH_M), |_, a, b| {
        pierced |= HULL.grown(-SKIN_M).clip(craft.locate(a), craft.locate(b)).is_some();
    });
    pierced || FEET.into_iter().chain(HULL.corners()).any(sunk)
}

/// How far along its way a disc first touches rock that it is moving toward, and the way out of the rock there.
pub fn sweep_disc(ground: &Ground, [from, to]: [Point; 2], radius: f64) -> Option<(f64, Point)> {
    /// A disc that slides along rock may seem to close on it by this much.
    const GRAZE_M: f64 = 1e-9;
    let (travel, mut first) = (to - from, None::<(f64, Point)>);
    let mut touch = |fraction: f64, normal: Point| {
        if travel.dot(normal) < -GRAZE_M && fraction <= first.map_or(1.0, |(earlier, _)| earlier) {
            first = Some((fraction, normal));
        }
    };
    ground.segments_in(Rect::spanning(from, to).grown(radius + SKIN_M), |_, a, b| {
        let normal = (b - a).perp().normalize_or_zero();
        let height = (from - a).dot(normal);
        let fraction = ((height - radius) / -travel.dot(normal)).max(0.0);
        if height > 0.0
            && (0.0..=1.0).contains(&((from + travel * fraction - a).dot(b - a) / a.distance_squared(b)))
        {
            touch(fraction, normal);
        }
        for corner in [a, b] {
            let offset = from - corner;
            let (outside, closing) = (offset.length_squared() - radius * radius, -offset.dot(travel));
            let square = closing * closing - travel.length_squared() * outside;
            if closing > 0.0 && square >= 0.0 {
                let fraction = ((closing - square.sqrt()) / travel.length_squared()).max(0.0);
                touch(fraction, (offset + travel * fraction).normalize_or(normal));
            }
        }
    });
    first
}
