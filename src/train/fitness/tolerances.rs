//! How far a craft is from a good landing, for the graded fitness and for the rewards that are made of it.

use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::sim::craft::tick::Craft;
use crate::sim::mission::outcome::ratio_to_limits;
use crate::sim::navigation::landing_frame::LandingFrame;

/// Within this share of a limit there is nothing more to gain, which leaves room for the objective.
const SLACK: f64 = 0.4;

lane_struct! {
    /// What a good landing keeps within, and where it is in the world.
    pub struct Tolerances {
        drift,
        sink,
        speed,
        tilt,
        half_pad_m,
        goal_x,
        goal_y,
    }
}

impl Tolerances<f64> {
    #[inline]
    pub fn of(frame: &LandingFrame) -> Self {
        let (limits, goal) = (&frame.scenario.landing, frame.goal());
        Self {
            drift: limits.horizontal_limit(),
            sink: limits.vertical_limit(),
            speed: limits.max_speed,
            tilt: limits.max_tilt.max(5.0),
            half_pad_m: (frame.target.width / 2.0).max(1.0),
            goal_x: goal.x,
            goal_y: goal.y,
        }
    }
}

#[inline(always)]
fn excess<R: Real>(ratio: R, slack: f64) -> R {
    ratio.plus(-slack).at_least(ratio.constant(0.0))
}

/// The graded fitness takes off `weight * ln(1 + excess)` for each of these. The weights are in halves.
const PENALTIES: [(&str, u8); 3] = [("speed", 2), ("tilt", 1), ("distance", 2)];

impl<R: Real> Tolerances<R> {
    /// One for each of the `PENALTIES`.
    #[inline(always)]
    fn excesses(&self, craft: &Craft<R>, miss_m: R) -> [R; PENALTIES.len()] {
        [
            excess(ratio_to_limits([craft.vx, craft.vy], [self.drift, self.sink], self.speed), SLACK),
            excess(craft.angle.abs() / self.tilt, SLACK),
            excess(miss_m / self.half_pad_m, SLACK * 0.6),
        ]
    }

    /// The distance to the goal in a straight line.
    #[inline(always)]
    pub fn goal_distance_m(&self, craft: &Craft<R>) -> R {
        let (x, y) = (craft.x - self.goal_x, craft.y - self.goal_y);
        (x * x + y * y).sqrt()
    }

    /// The sum of the `penalties` is minus half of this product's logarithm. Lanes can work it out, and leave one
    /// logarithm for each flight in place of one for each penalty.
    #[inline(always)]
    pub fn penalty_product(&self, craft: &Craft<R>) -> R {
        let mut product = craft.x.constant(1.0);
        for (excess, (_, halves)) in
            self.excesses(craft, self.goal_distance_m(craft)).into_iter().zip(PENALTIES)
        {
            for _ in 0..halves {
                product = product * excess.plus(1.0);
            }
        }
        product
    }
}

impl Tolerances<f64> {
    /// Each by name, for a craft that has missed its goal by some distance.
    pub fn penalties(&self, craft: &Craft<f64>, miss_m: f64) -> impl Iterator<Item = (&'static str, f64)> {
        let penalty = |(excess, (name, halves))| (name, -libm::log1p(excess) * (f64::from(halves) / 2.0));
        self.excesses(craft, miss_m).into_iter().zip(PENALTIES).map(penalty)
    }
}
