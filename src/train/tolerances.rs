//! How far a craft is from a good landing, for the graded fitness and for the rewards that are made of it.

use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::sim::approach::Approach;
use crate::sim::outcome::ratio_to_limits;
use crate::sim::tick::Craft;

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
    pub fn of(approach: &Approach) -> Self {
        let (limits, goal) = (&approach.scenario.landing, approach.goal());
        Self {
            drift: limits.horizontal_limit(),
            sink: limits.vertical_limit(),
            speed: limits.max_speed,
            tilt: limits.max_tilt.max(5.0),
            half_pad_m: (approach.target.width / 2.0).max(1.0),
            goal_x: goal.x,
            goal_y: goal.y,
        }
    }
}

#[inline(always)]
fn excess<R: Real>(ratio: R, slack: f64) -> R {
    ratio.plus(-slack).at_least(ratio.constant(0.0))
}

impl<R: Real> Tolerances<R> {
    #[inline(always)]
    pub fn speed_excess(&self, craft: &Craft<R>) -> R {
        excess(ratio_to_limits([craft.vx, craft.vy], [self.drift, self.sink], self.speed), SLACK)
    }

    #[inline(always)]
    pub fn tilt_excess(&self, craft: &Craft<R>) -> R {
        excess(craft.angle.abs() / self.tilt, SLACK)
    }

    #[inline(always)]
    pub fn miss_excess(&self, miss_m: R) -> R {
        excess(miss_m / self.half_pad_m, SLACK * 0.6)
    }

    /// In a straight line.
    #[inline(always)]
    pub fn goal_distance_m(&self, craft: &Craft<R>) -> R {
        let (x, y) = (craft.x - self.goal_x, craft.y - self.goal_y);
        (x * x + y * y).sqrt()
    }

    /// Its logarithm is the graded penalties for speed, tilt and distance together. Lanes can work this out, and
    /// leave one logarithm for each flight in place of three.
    #[inline(always)]
    pub fn penalty_product(&self, craft: &Craft<R>) -> R {
        let miss = self.miss_excess(self.goal_distance_m(craft));
        self.speed_excess(craft).plus(1.0) * self.tilt_excess(craft).plus(1.0).sqrt() * miss.plus(1.0)
    }
}
