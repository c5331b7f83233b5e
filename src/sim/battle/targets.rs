//! Everything that can be seen or hit, as circles in spatial indices.

use super::airship::row_of_circles;
use crate::math::geometry::{Point, Rect};
use crate::math::real::Real;
use crate::math::tree::BoxTree;
use crate::math::vectors::{heading, within_cone};
use crate::scenario::Side;
use crate::sim::craft::tick::TICK_S;
use crate::sim::terrain::ground::Ground;

/// The order breaks ties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetId {
    Turret(usize),
    Airship(usize),
    Craft,
}

/// Some value, and what breaks its ties.
pub type Rank = (f64, f64, TargetId);

/// As a tick ends: a circle, or for an airship a row of them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target {
    pub id: TargetId,
    /// Its middle, which is what watchers look for.
    pub at: Point,
    pub velocity: Point,
    pub radius: f64,
    /// From the middle to the last circle of a row.
    pub half_row: Option<Point>,
}

/// What a watcher can see, but for rock.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldOfView {
    pub from: Point,
    /// Degrees clockwise from straight up, in ±180.
    pub facing: f64,
    pub cone: f64,
    pub range: f64,
}

impl FieldOfView {
    #[inline(never)]
    pub fn sees(&self, at: Point, ground: &Ground) -> bool {
        self.covers(at - self.from) && ground.first_hit(self.from, at).is_none()
    }

    fn covers(&self, offset: Point) -> bool {
        /// Far more than the error of `sin_cos_degrees`.
        const DOUBT: f64 = 1e-5;
        let distance = offset.length();
        if distance > self.range || self.cone >= 180.0 {
            return distance <= self.range;
        }
        // The quick sine and cosine settle all but the very edge of the cone.
        let inside =
            offset.dot(self.facing.sin_cos_degrees().into()) - distance * self.cone.sin_cos_degrees().1;
        if inside.abs() > DOUBT * distance {
            return inside > 0.0;
        }
        within_cone(offset, heading(self.facing), self.cone, self.range)
    }
}

impl Target {
    fn before(&self) -> Point {
        self.at - self.velocity * TICK_S
    }

    /// Of all that it has covered in the tick.
    #[inline(always)]
    fn bounds(&self) -> Rect {
        let Rect { min, max } = Rect::spanning(self.before(), self.at).grown(self.radius);
        // A millimetre is more than a row's circles can be rounded by.
        let reach = self.half_row.map_or(Point::ZERO, |half| half.abs() + 1e-3);
        Rect { min: min - reach, max: max + reach }
    }

    /// Visits those of its circles that have been in an area during the tick.
    #[inline]
    fn circles_in(&self, area: Rect, visit: &mut impl FnMut(&Self)) {
        match self.half_row {
            _ if !self.bounds().overlaps(area) => {}
            None => visit(self),
            Some(half) => {
                let circles = row_of_circles(self.at, half).map(|at| Self { at, half_row: None, ..*self });
                circles.iter().filter(|circle| circle.bounds().overlaps(area)).for_each(visit);
            }
        }
    }

    /// The least of these is the least value. A tie goes to the leftmost, whatever the order of the search.
    pub fn rank(&self, value: f64) -> Rank {
        (value, self.at.x, self.id)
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

/// So many targets are sooner looked through than indexed.
const FEW: usize = 4;

/// Targets of one kind and side.
#[derive(Debug, Clone)]
pub struct TargetIndex {
    targets: Vec<Target>,
    bounds: Rect,
    /// It is built only for more than a `FEW`.
    tree: BoxTree,
}

impl Default for TargetIndex {
    fn default() -> Self {
        Self { targets: Vec::new(), bounds: Rect::EMPTY, tree: BoxTree::default() }
    }
}

impl TargetIndex {
    #[inline(always)]
    pub fn rebuild(&mut self, targets: impl Iterator<Item = Target>) {
        self.targets.clear();
        let mut bounds = Rect::EMPTY;
        for target in targets {
            bounds = bounds.union(target.bounds());
            self.targets.push(target);
        }
        self.bounds = bounds;
        if self.targets.len() > FEW {
            self.build_tree();
        }
    }

    #[inline(never)]
    fn build_tree(&mut self) {
        // The ground runs from left to right, so that order makes neighbours in the list neighbours in space.
        self.targets.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        self.tree.rebuild(self.targets.iter().map(Target::bounds));
    }

    /// Visits the circles that have been in an area during the tick, and few others.
    #[inline(always)]
    pub fn near(&self, area: Rect, visit: &mut impl FnMut(&Target)) {
        if self.bounds.overlaps(area) {
            self.search(area, visit);
        }
    }

    #[inline(never)]
    fn search(&self, area: Rect, visit: &mut impl FnMut(&Target)) {
        if self.targets.len() <= FEW {
            return self.targets.iter().for_each(|target| target.circles_in(area, visit));
        }
        self.tree.search(
            visit,
            |_, bounds| bounds.overlaps(area),
            |visit, run| self.targets[run].iter().for_each(|target| target.circles_in(area, visit)),
        );
    }

    /// Visits at least the targets within a distance of a point. `visit` may shorten that distance, which is squared.
    #[inline(always)]
    fn search_outward(&self, from: Point, limit: &mut f64, visit: &mut impl FnMut(&Target, &mut f64)) {
        if self.targets.len() <= FEW {
            return self.targets.iter().for_each(|target| visit(target, limit));
        }
        self.tree.search_outward(from, limit, |run, limit| {
            self.targets[run].iter().for_each(|target| visit(target, limit))
        });
    }
}

/// Kept apart by side, so that no one searches among friends, and by kind, so that what stands still is
/// not indexed again at every tick.
#[derive(Debug, Clone, Default)]
pub struct Targets {
    /// None while it is slung.
    pub craft: Option<Target>,
    pub own_airships: TargetIndex,
    pub hostile_airships: TargetIndex,
    /// Those on the ground, which are all hostile.
    pub turrets: TargetIndex,
}

impl Targets {
    #[inline(always)]
    fn foes_near(&self, side: Side, area: Rect, mut visit: impl FnMut(&Target)) {
        if side == Side::Own {
            self.turrets.near(area, &mut visit);
            self.hostile_airships.near(area, &mut visit);
        } else {
            self.own_airships.near(area, &mut visit);
            self.craft.iter().filter(|craft| craft.bounds().overlaps(area)).for_each(visit);
        }
    }

    /// The nearest of the other side that is in sight.
    pub fn sighted(&self, field_of_view: &FieldOfView, side: Side, ground: &Ground) -> Option<TargetId> {
        let (FieldOfView { from, range, .. }, mut nearest) = (*field_of_view, None);
        // `sees` has the last word on the range, so this leaves room for rounding.
        let mut limit = 1.001 * range * range;
        let mut consider = |target: &Target, limit: &mut f64| {
            let rank = target.rank(target.at.distance_squared(from));
            if rank.0 <= *limit
                && nearest.is_none_or(|nearest| rank < nearest)
                && field_of_view.sees(target.at, ground)
            {
                (nearest, *limit) = (Some(rank), rank.0);
            }
        };
        if side == Side::Own {
            self.turrets.search_outward(from, &mut limit, &mut consider);
            self.hostile_airships.search_outward(from, &mut limit, &mut consider);
        } else {
            self.craft.iter().for_each(|craft| consider(craft, &mut limit));
            self.own_airships.search_outward(from, &mut limit, &mut consider);
        }
        nearest.map(|(.., id)| id)
    }

    /// The first of the other side that a shot meets in this tick, and how far through the tick.
    #[inline(always)]
    pub fn struck(&self, [from, to]: [Point; 2], side: Side) -> Option<(f64, TargetId)> {
        let mut first = None;
        self.foes_near(side, Rect::spanning(from, to), |target| {
            let rank = target.swept(from, to).map(|fraction| target.rank(fraction));
            first = rank.filter(|&rank| first.is_none_or(|first| rank < first)).or(first);
        });
        first.map(|(fraction, _, id)| (fraction, id))
    }
}
