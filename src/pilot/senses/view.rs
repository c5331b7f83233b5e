//! All that a pilot may know of its flight, measured from the landing frame's origin.

use super::combat::CombatReading;
use super::surroundings::Surroundings;
use crate::math::geometry::{height_on_line, point};
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::sim::craft::rope::Load;
use crate::sim::craft::shape::{LEG_M, REACH_M};
use crate::sim::craft::tick::{Craft, FlatField, Physics};
use crate::sim::mission::itinerary::Task;
use crate::sim::navigation::landing_frame::LandingFrame;

/// One instant of a flight, on one lane or on many.
pub struct View<'a, R> {
    pub craft: &'a Craft<R>,
    pub load: &'a Load<R>,
    pub combat: &'a CombatReading<R>,
    /// A pilot knows how it has set its own controls, however late its other senses are.
    pub valve_now: &'a R,
    pub spin_now: &'a R,
    pub constants: &'a FlightConstants<R>,
    pub ground_below: &'a GroundBelow<R>,
    pub surroundings: &'a Surroundings<R>,
    pub physics: &'a Physics<R>,
    /// The tick at which the craft began to fly by itself.
    pub free_since: &'a R,
}

impl<R: Real> View<'_, R> {
    #[inline(always)]
    pub fn field(&self) -> FlatField<'_, R> {
        FlatField { physics: self.physics, gust_phase: self.constants.gust_phase }
    }

    /// The mass of the craft with its load.
    #[inline(always)]
    pub fn mass(&self) -> R {
        self.physics.mass(self.craft) + self.load.mass
    }

    /// From the craft's position straight down to the ground; huge where there is none.
    #[inline(always)]
    pub fn clearance(&self) -> R {
        self.ground_below.clearance(self.craft)
    }
}

lane_struct! {
    /// What stays the same on the way to one destination. Fields named `per_` are reciprocals.
    pub struct FlightConstants {
        /// Where the craft's position is when it stands on the middle of the target.
        pad_x,
        pad_y,
        pad_half_width,
        per_length,
        per_speed,
        per_pad,
        per_safe_sink,
        per_safe_drift,
        origin_y,
        /// The steady braking that would take it from its start to a stop over the target.
        braking,
        gust_phase,
        ceiling,
        left_end,
        right_end,
        /// 1 if the target or the start has rock over it, and otherwise 0.
        roofed,
        /// How far to the right of `pad_x` it is to arrive.
        aside,
        /// Each is 1 if that is the task at the target, and otherwise 0.
        fetching,
        delivering,
        passing,
        /// The height to hover at, or 0 if that is not the task.
        hover_m,
    }
}

impl FlightConstants<f32> {
    pub fn new(frame: &LandingFrame) -> Self {
        let LandingFrame { scenario, target, scales, .. } = frame;
        let (limits, run_m) = (&scenario.landing, (frame.start_position().x - target.centre.x).abs());
        let (push, speed) = (scenario.craft.first_acceleration().max(1e-3), f64::from(frame.start.vx));
        let constants = FlightConstants {
            pad_x: target.centre.x - frame.origin.x,
            pad_y: target.centre.y + LEG_M - frame.origin.y,
            pad_half_width: target.width / 2.0,
            per_length: 1.0 / scales.length_m,
            per_speed: 1.0 / scales.speed,
            // The fine senses are for the last metres, however wide or narrow the pad is.
            per_pad: 1.0 / target.width.clamp(scales.length_m / 50.0, (scales.length_m / 20.0).max(20.0)),
            per_safe_sink: 1.0 / limits.vertical_limit(),
            per_safe_drift: 1.0 / limits.horizontal_limit(),
            origin_y: frame.origin.y,
            braking: (speed * speed / (2.0 * run_m.max(1.0))).clamp(0.3 * push, 0.9 * push),
            gust_phase: frame.gust_phase.into(),
            ceiling: scenario.world.ceiling - frame.origin.y,
            left_end: frame.ground().bounds().min.x - frame.origin.x,
            right_end: frame.ground().bounds().max.x - frame.origin.x,
            roofed: frame.is_roofed().into(),
            aside: frame.aside_m,
            fetching: (frame.task == Task::Fetch).into(),
            delivering: (frame.task == Task::Deliver).into(),
            passing: matches!(frame.task, Task::Pass(_)).into(),
            hover_m: if let Task::Hover(height) = frame.task { height } else { 0.0 },
        };
        constants.map(|value| value as f32)
    }
}

lane_struct! {
    /// The ground straight below, as a line. It stays the answer while x is between `from` and `to`.
    pub struct GroundBelow {
        from,
        to,
        /// At `from`.
        height,
        slope,
        normal_up,
        /// The highest ground on the way to the target, for pilots that ask.
        ridge,
    }
}

impl<R: Real> GroundBelow<R> {
    #[inline(always)]
    pub fn clearance(&self, craft: &Craft<R>) -> R {
        craft.y - (self.height + self.slope * (craft.x - self.from))
    }
}

impl GroundBelow<f32> {
    pub const NOTHING: Self =
        Self { from: 0.0, to: 0.0, height: -1e12, slope: 0.0, normal_up: 1.0, ridge: 0.0 };

    /// It has a `ridge` only if it is told the x at which that ends.
    pub fn find(frame: &LandingFrame, x: f32, y: f32, ridge_until: Option<f32>) -> Self {
        let (ground, origin) = (frame.ground(), frame.origin);
        let at = origin + point(x.into(), y.into());
        let (Some([from, to]), Some((segment, _))) = (ground.column(at.x), ground.below(at)) else {
            return Self::NOTHING;
        };
        let (a, b) = ground.segment(segment);
        let ridge = ridge_until.map_or(origin.y, |pad_x| {
            let pad_x = origin.x + f64::from(pad_x);
            ground.highest_between(from.min(pad_x) - REACH_M, to.max(pad_x) + REACH_M)
        });
        Self {
            // Rounded inward, so that the range never claims a neighbour's ground.
            from: ((from - origin.x) as f32).next_up(),
            to: ((to - origin.x) as f32).next_down(),
            height: (height_on_line(a, b, from) - origin.y) as f32,
            slope: ((b.y - a.y) / (b.x - a.x)).clamp(-1e9, 1e9) as f32,
            normal_up: ((b.x - a.x) / a.distance(b)) as f32,
            ridge: (ridge - origin.y) as f32,
        }
    }
}
