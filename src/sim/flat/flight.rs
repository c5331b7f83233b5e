//! The craft's motion over flat ground, in `f32`.

use std::sync::Arc;

use crate::math::geometry::{Point, point};
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::rope::Load;
use crate::sim::craft::shape::{FEET, LEG_M, UNDER};
use crate::sim::craft::tick::{Craft, FlatField, Physics, TICK_S, tick};
use crate::sim::mission::outcome::Ending;
use crate::sim::mission::stand::Stand;
use crate::sim::navigation::landing_frame::{ClearAir, LandingFrame};
use crate::sim::terrain::contact::is_buried;

/// Beyond this distance from the origin, `f32` would round a drift of 1 cm/s to nothing.
const FAR_M: f64 = 4096.0;

lane_struct! {
    /// What `f32` has rounded off the position of a far craft. Each tick adds it back (Kahan, 1965).
    pub struct Remainder {
        x,
        y,
    }
}

lane_struct! {
    /// Nothing of a mission can happen while the craft stays within a circle and above a speed.
    pub struct Leeway {
        x,
        y,
        radius_squared,
        slowest_squared,
    }
}

impl Leeway {
    pub const UNLIMITED: Self = Self { x: 0.0, y: 0.0, radius_squared: f32::INFINITY, slowest_squared: -1.0 };
}

impl<R: Real> Leeway<R> {
    #[inline(always)]
    pub fn holds(&self, craft: &Craft<R>) -> R::Mask {
        let (x, y) = (craft.x - self.x, craft.y - self.y);
        let is_fast = (craft.vx * craft.vx + craft.vy * craft.vy).above(self.slowest_squared);
        (x * x + y * y).below(self.radius_squared) & is_fast
    }
}

/// All that a tick changes, measured from the landing frame's origin.
#[derive(Debug, Clone, Copy, Default)]
pub struct FlatMotion<R = f32> {
    pub craft: Craft<R>,
    pub remainder: Remainder<R>,
    pub load: Load<R>,
}

impl<R: Real> FlatMotion<R> {
    /// The tick for flights that may go far or carry a pod. Any other gets the same bits from `tick` alone.
    #[inline(always)]
    pub fn tick(&self, commands: &Commands<R>, field: &FlatField<R>) -> Self {
        let Self { craft, remainder, load } = self;
        let mut next = tick(craft, commands, field.physics, field);
        let step_x = (craft.vx + next.vx).times(TICK_S / 2.0) + remainder.x;
        let step_y = (craft.vy + next.vy).times(TICK_S / 2.0) + remainder.y;
        let (load, [pull_x, pull_y]) =
            load.swing(craft, &mut next, field.physics.mass(craft), field.physics.gravity);
        let (x, left_x) = compensated_sum(craft.x, step_x + pull_x);
        let (y, left_y) = compensated_sum(craft.y, step_y + pull_y);
        Self { craft: Craft { x, y, ..next }, remainder: Remainder { x: left_x, y: left_y }, load }
    }

    /// The load as a craft of its own, which is larger than it, for the sake of `ClearAir`.
    #[inline(always)]
    pub fn load_as_craft(&self) -> Craft<R> {
        let (x, y) = (self.craft.x + self.load.x, self.craft.y + self.load.y);
        Craft { x, y, cos: x.constant(1.0), ..Craft::filled(x.constant(0.0)) }
    }

    /// Whether there is no load, or it lies still, or it is in this box.
    #[inline(always)]
    pub fn is_load_clear(&self, air: &ClearAir<R>) -> R::Mask {
        let zero = self.load.x.constant(0.0);
        let falls = self.load.falls.above(zero);
        let is_still = !(self.load.vx.abs() + self.load.vy.abs()).above(zero);
        (falls & air.holds(&self.load_as_craft())) | (!falls & is_still)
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
    pub frame: Arc<LandingFrame>,
    pub physics: Physics<f32>,
    pub now: FlatMotion,
    /// While the craft stays in this box, its ticks need no contact test.
    pub clear_air: ClearAir<f32>,
    /// The same for its load.
    pub load_air: ClearAir<f32>,
    pub leeway: Leeway,
    /// Whether it needs `FlatMotion::tick`, and not only the craft's.
    pub is_extended: bool,
    /// The motion a tick ago, and the wind during that tick.
    pub before: FlatMotion,
    pub last_wind: f32,
}

impl FlatFlight {
    pub fn new(frame: Arc<LandingFrame>) -> Self {
        let ground = frame.ground().bounds();
        let world = ground.including(ground.max.with_y(frame.scenario.world.ceiling));
        let reach = (world.max - frame.origin).max(frame.origin - world.min);
        let now = FlatMotion { craft: frame.start, ..FlatMotion::default() };
        Self {
            physics: Physics::new(&frame.scenario, 0.0),
            clear_air: frame.clear_air(&frame.start),
            load_air: ClearAir::default(),
            leeway: Leeway::UNLIMITED,
            is_extended: reach.max_element() > FAR_M || frame.scenario.is_mission(),
            now,
            before: now,
            last_wind: 0.0,
            frame,
        }
    }

    fn field(&self) -> FlatField<'_, f32> {
        FlatField { physics: &self.physics, gust_phase: self.frame.gust_phase }
    }

    pub fn wind(&self) -> f64 {
        self.wind_at(self.now.craft.ticks)
    }

    pub fn wind_at(&self, ticks: f32) -> f64 {
        self.field().wind(ticks).into()
    }

    /// Shrinks `clear_air`, so that lanes hand the flight over before the craft is this far from where it is.
    pub fn confine(&mut self, distance_m: f64) {
        let (Craft { x, y, .. }, air) = (self.now.craft, &mut self.clear_air);
        let half = (distance_m * std::f64::consts::FRAC_1_SQRT_2) as f32;
        (air.left, air.right) = (air.left.max(x - half), air.right.min(x + half));
        (air.floor, air.roof) = (air.floor.max(y - half), air.roof.min(y + half));
    }

    pub fn in_world(&self, FlatMotion { craft, remainder, .. }: &FlatMotion) -> Craft<f64> {
        let craft = self.frame.in_world(craft);
        craft.moved(craft.position() + point(remainder.x.into(), remainder.y.into()), craft.velocity())
    }

    /// The craft in the world's coordinates.
    pub fn craft(&self) -> Craft<f64> {
        self.in_world(&self.now)
    }

    /// It leaves any load where it is.
    pub fn set_craft(&mut self, craft: Craft<f64>) {
        let load_at = self.load_place(&self.now);
        let exact = craft.position() - self.frame.origin;
        let [x, y] = exact
            .to_array()
            .map(|place| if place.abs() > FAR_M { (place - f64::from(place as f32)) as f32 } else { 0.0 });
        (self.now.craft, self.now.remainder) = (craft.seen_from(self.frame.origin), Remainder { x, y });
        if self.now.load.is_hooked() {
            self.place_load(load_at);
        }
    }

    /// Where the load is in the world, at this tick or the one before.
    pub fn load_place(&self, motion: &FlatMotion) -> Point {
        self.in_world(motion).position() + point(motion.load.x.into(), motion.load.y.into())
    }

    pub fn place_load(&mut self, at: Point) {
        [self.now.load.x, self.now.load.y] = (at - self.craft().position()).as_vec2().to_array();
    }

    /// Stops a craft that has touched down safely, and finds where it will stand on both feet.
    pub fn park(&mut self, ending: &Ending) -> Stand {
        let (ground, touched) = (self.frame.ground(), ending.craft);
        let under = |foot: Point| {
            let at = touched.place(foot);
            ground
                .below(at + Point::Y * LEG_M)
                .map(|(_, y)| at.with_y(y))
                .filter(|spot| at.y - spot.y < 2.0 * LEG_M)
        };
        let on_both = FEET.map(under);
        let settled = on_both[0].zip(on_both[1]).map(|(left, right)| {
            Stand::on_feet(0, left.midpoint(right), (right - left).perp().normalize_or(Point::Y))
        });
        let is_clear = |stand: &Stand| {
            !is_buried(ground, &touched.moved(stand.offset, Point::ZERO).turned_to(stand.angle))
        };
        // With a foot over an edge, or rock in the way, it stays as it touched.
        let as_touched = Stand::on_feet(0, touched.place(UNDER), point(touched.sin, touched.cos));
        let stand = settled.filter(is_clear).unwrap_or(as_touched);
        let ticks = self.now.craft.ticks.into();
        self.set_craft(touched.moved(touched.position(), Point::ZERO).shut_down(ticks));
        stand
    }

    #[inline]
    pub fn advance(&mut self, commands: &Commands) {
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
    pub fn judge(&mut self) -> Option<Box<Ending>> {
        if self.clear_air.holds(&self.now.craft) { None } else { self.judge_contact() }
    }

    #[inline(never)]
    fn judge_contact(&mut self) -> Option<Box<Ending>> {
        let LandingFrame { world, scenario, .. } = &*self.frame;
        if let Some(ending) = world.judge(scenario, &self.in_world(&self.before), &self.craft()) {
            return Some(Box::new(ending));
        }
        self.clear_air = self.frame.clear_air(&self.now.craft);
        None
    }
}
