//! Everything that can be seen or hit, as circles in a spatial index.

use crate::math::geometry::{Point, Rect};
use crate::math::tree::BoxTree;
use crate::math::vectors::within_cone;
use crate::scenario::Side;
use crate::sim::ground::Ground;
use crate::sim::tick::TICK_S;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TargetId {
    Craft,
    Airship(usize),
    Turret(usize),
}

/// As a tick ends. An airship is a row of these.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target {
    pub id: TargetId,
    pub side: Side,
    pub at: Point,
    pub velocity: Point,
    pub radius: f64,
    /// The one circle of its owner that watchers look for.
    pub is_centre: bool,
}

/// What a watcher can see, but for rock.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldOfView {
    pub from: Point,
    pub facing: Point,
    pub cone: f64,
    pub range: f64,
}

impl FieldOfView {
    pub fn sees(&self, at: Point, ground: &Ground) -> bool {
        within_cone(at - self.from, self.facing, self.cone, self.range)
            && ground.first_hit(self.from, at).is_none()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Targets {
    circles: Vec<Target>,
    tree: BoxTree,
}

impl Target {
    fn before(&self) -> Point {
        self.at - self.velocity * TICK_S
    }

    /// How far through the tick a point that moves from `from` to `to` first touches it, as it moves too.
    fn swept(&self, from: Point, to: Point) -> Option<f64> {
        let (start, travel) = (from - self.before(), (to - self.at) - (from - self.before()));
        let (outside, closing) = (start.length_squared() - self.radius * self.radius, -start.dot(travel));
        let fraction = (closing - (closing * closing - travel.length_squared() * outside).sqrt())
            / travel.length_squared();
        if outside <= 0.0 { Some(0.0) } else { (0.0..=1.0).contains(&fraction).then_some(fraction) }
    }
}

impl Targets {
    pub fn rebuild(&mut self, circles: impl Iterator<Item = Target>) {
        self.circles.clear();
        self.circles.extend(circles);
        // The ground runs from left to right, so that order makes neighbours in the list neighbours in space.
        self.circles.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        self.tree.rebuild(
            self.circles.iter().map(|circle| Rect::around([circle.before(), circle.at]).grown(circle.radius)),
        );
    }

    /// Visits those that may be in an area, and few others.
    pub fn near(&self, area: Rect, mut visit: impl FnMut(&Target)) {
        self.tree.search(
            &mut visit,
            |_, bounds| bounds.overlaps(area),
            |visit, run| self.circles[run].iter().for_each(visit),
        );
    }

    /// The nearest of the other side that is in sight.
    pub fn sighted(&self, field_of_view: &FieldOfView, side: Side, ground: &Ground) -> Option<TargetId> {
        let (mut nearest, mut found) = (f64::MAX, None);
        self.near(Rect::around([field_of_view.from]).grown(field_of_view.range), |target| {
            let distance = target.at.distance_squared(field_of_view.from);
            if target.is_centre
                && target.side != side
                && distance < nearest
                && field_of_view.sees(target.at, ground)
            {
                (nearest, found) = (distance, Some(target.id));
            }
        });
        found
    }

    /// The first of the other side that a shot meets in this tick, and how far through the tick.
    pub fn struck(&self, [from, to]: [Point; 2], side: Side) -> Option<(f64, TargetId)> {
        let mut first: Option<(f64, TargetId)> = None;
        self.near(Rect::around([from, to]), |target| {
            let fraction = (target.side != side).then(|| target.swept(from, to)).flatten();
            if let Some(fraction) =
                fraction.filter(|&fraction| first.is_none_or(|(earliest, _)| fraction < earliest))
            {
                first = Some((fraction, target.id));
            }
        });
        first
    }
}
