//! What a craft with no map can measure of the ground: a fan of range finders, and whether its beacon is in sight.

use std::sync::{Arc, LazyLock};

use crate::math::geometry::{Point, point};
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::sim::craft::tick::Craft;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::terrain::rays::{Candidates, RAY_COUNT, RAY_RANGE_M, RayTile, Viewshed, ray_direction};

static DIRECTIONS: LazyLock<[Point; RAY_COUNT]> = LazyLock::new(|| {
    const HALF: usize = RAY_COUNT / 2;
    std::array::from_fn(|ray| if ray < HALF { ray_direction(ray) } else { -ray_direction(ray - HALF) })
});

/// The instruments of one flight. They keep the parts of the ground's indices that they last used.
#[derive(Debug, Clone, Default)]
pub struct RangeFinders {
    /// Where the craft is in the world.
    from: Point,
    tile: Option<Arc<RayTile>>,
    candidates: Candidates,
    viewshed: Option<Arc<Viewshed>>,
    blocker: Option<u32>,
}

impl RangeFinders {
    /// For when the ground or the target may be another.
    pub fn forget(&mut self) {
        (self.tile, self.viewshed, self.blocker) = (None, None, None);
    }

    /// Moves them to a place in the frame. Lanes all do this before any is read, so that their waits for memory overlap.
    #[inline(never)]
    pub fn move_to(&mut self, frame: &LandingFrame, x: f32, y: f32) {
        let from = frame.origin + point(x.into(), y.into());
        self.from = from;
        self.tile.take_if(|tile| !tile.area.contains(from));
        self.tile.get_or_insert_with(|| frame.ground().ray_tile(from)).gather(from, &mut self.candidates);
    }

    /// The ceiling and the ends of the ground count as rock.
    #[inline(never)]
    pub fn ranges(&self, frame: &LandingFrame) -> [f32; RAY_COUNT] {
        let (from, ends) = (self.from, frame.ground().bounds());
        let mut ranges = self.tile.as_ref().expect("they have been moved").ranges(from, &self.candidates);
        let [left, right, above] =
            [from.x - ends.min.x, ends.max.x - from.x, frame.scenario.world.ceiling - from.y];
        if (left <= RAY_RANGE_M) | (right <= RAY_RANGE_M) | (above <= RAY_RANGE_M) {
            for (range, direction) in ranges.iter_mut().zip(&*DIRECTIONS) {
                let to_end = if direction.x < 0.0 { left } else { right };
                *range = range.min((to_end / direction.x.abs()).min(above / direction.y.max(0.0)));
            }
        }
        ranges.map(|range| range as f32)
    }

    #[inline(never)]
    pub fn sees_beacon(&mut self, frame: &LandingFrame) -> bool {
        let viewshed = self.viewshed.get_or_insert_with(|| frame.ground().viewshed_from(frame.goal()));
        self.blocker = viewshed.blocker(self.from, self.blocker);
        self.blocker.is_none()
    }
}

lane_struct! {
    /// How near the craft is to being unable to stop short of the rock that its rays have found.
    pub struct Threat {
        greatest,
        /// The sum of each ray's threat times its direction.
        x,
        y,
    }
}

impl<R: Real> Threat<R> {
    /// A ray's threat is the way that the craft needs to stop along it, after a second, over its range.
    #[inline(always)]
    pub fn new(ranges: &[R; RAY_COUNT], craft: &Craft<R>, braking: R) -> Self {
        const MOST: f64 = 2.0;
        const SUM_SCALE: f64 = 0.4;
        let zero = braking.constant(0.0);
        let (per_braking, mut total) = (zero.constant(0.5) / braking, Self::filled(zero));
        for (&range, direction) in ranges.iter().zip(&*DIRECTIONS) {
            let closing = (craft.vx.times(direction.x) + craft.vy.times(direction.y)).at_least(zero);
            let threat = (closing + closing * closing * per_braking) / range.at_least(zero).plus(1.0);
            let is_hit = range.below(zero.constant(RAY_RANGE_M));
            let threat = R::select(is_hit, threat.at_most(zero.constant(MOST)), zero);
            total.greatest = total.greatest.at_least(threat);
            total.x = total.x + threat.times(SUM_SCALE * direction.x);
            total.y = total.y + threat.times(SUM_SCALE * direction.y);
        }
        total
    }
}
