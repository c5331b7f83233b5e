//! The craft's motion over flat ground, in `f32`.

use std::sync::Arc;

use super::approach::{Approach, ClearAir};
use super::commands::Commands;
use super::outcome::Ending;
use super::tick::{Craft, FlatField, Physics, TICK_S, tick};
use crate::math::geometry::point;
use crate::math::lanes::lane_struct;
use crate::math::real::Real;

/// Beyond this distance from the origin, `f32` would round a drift of 1 cm/s to nothing.
const FAR_M: f64 = 4096.0;

lane_struct! {
    /// What `f32` has rounded off the position of a far craft. Each tick adds it back (Kahan, 1965).
    pub struct Remainder {
        x,
        y,
    }
}

/// All that a tick changes, measured from the approach's origin.
#[derive(Debug, Clone, Copy, Default)]
pub struct FlatMotion<R = f32> {
    pub craft: Craft<R>,
    pub remainder: Remainder<R>,
}

impl<R: Real> FlatMotion<R> {
    /// The tick for flights that may go far. A flight that does not gets the same bits from `tick` alone.
    #[inline(always)]
    pub fn tick(&self, commands: &Commands<R>, field: &FlatField<R>) -> Self {
        let Self { craft, remainder } = self;
        let next = tick(craft, commands, field.physics, field);
        let (x, left_x) = compensated_sum(craft.x, (craft.vx + next.vx).times(TICK_S / 2.0) + remainder.x);
        let (y, left_y) = compensated_sum(craft.y, (craft.vy + next.vy).times(TICK_S / 2.0) + remainder.y);
        Self { craft: Craft { x, y, ..next }, remainder: Remainder { x: left_x, y: left_y } }
    }
}

/// The sum, and if the place is far, what was rounded off it.
#[inline(always)]
fn compensated_sum<R: Real>(place: R, step: R) -> (R, R) {
    let sum = place + step;
    (sum, R::select(place.abs().above(place.constant(FAR_M)), step - (sum - place), place.constant(0.0)))
}

/// The `Geometry` of flat ground.
#[derive(Debug, Clone)]
pub struct FlatFlight {
    pub approach: Arc<Approach>,
    pub physics: Physics<f32>,
    pub now: FlatMotion,
    /// While the craft stays in this box, its ticks need no contact test.
    pub clear_air: ClearAir<f32>,
    /// Whether it needs `FlatMotion::tick`, and not only the craft's.
    pub(super) is_extended: bool,
    /// The motion a tick ago, and the wind during that tick.
    before: FlatMotion,
    pub(super) last_wind: f32,
}

impl FlatFlight {
    pub fn new(approach: Arc<Approach>) -> Self {
        let ground = approach.ground().bounds();
        let world = ground.including(ground.max.with_y(approach.scenario.world.ceiling));
        let reach = (world.max - approach.origin).max(approach.origin - world.min);
        let now = FlatMotion { craft: approach.start, ..FlatMotion::default() };
        Self {
            physics: Physics::new(&approach.scenario, 0.0),
            clear_air: approach.clear_air(&approach.start),
            is_extended: reach.max_element() > FAR_M,
            now,
            before: now,
            last_wind: 0.0,
            approach,
        }
    }

    fn field(&self) -> FlatField<'_, f32> {
        FlatField { physics: &self.physics, gust_phase: self.approach.gust_phase }
    }

    pub fn wind(&self) -> f64 {
        self.field().wind(self.now.craft.ticks).into()
    }

    fn in_world(&self, FlatMotion { craft, remainder }: &FlatMotion) -> Craft<f64> {
        let craft = self.approach.in_world(craft);
        craft.moved(craft.position() + point(remainder.x.into(), remainder.y.into()), craft.velocity())
    }

    /// The craft in the world's coordinates.
    pub fn craft(&self) -> Craft<f64> {
        self.in_world(&self.now)
    }

    #[inline]
    pub(super) fn advance(&mut self, commands: &Commands) {
        let field = self.field();
        let wind = field.wind(self.now.craft.ticks);
        let next = match self.is_extended {
            true => self.now.tick(commands, &field),
            false => FlatMotion { craft: tick(&self.now.craft, commands, &self.physics, &field), ..self.now },
        };
        self.last_wind = wind;
        self.before = std::mem::replace(&mut self.now, next);
    }

    /// The ending, if the craft met the ground or left the world in the last tick.
    #[inline]
    pub(super) fn judge(&mut self) -> Option<Box<Ending>> {
        if self.clear_air.holds(&self.now.craft) { None } else { self.judge_contact() }
    }

    #[inline(never)]
    fn judge_contact(&mut self) -> Option<Box<Ending>> {
        let Approach { world, scenario, .. } = &*self.approach;
        if let Some(ending) = world.judge(scenario, &self.in_world(&self.before), &self.craft()) {
            return Some(Box::new(ending));
        }
        self.clear_air = self.approach.clear_air(&self.now.craft);
        None
    }
}
