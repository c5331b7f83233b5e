//! A pod on a rope that can go slack but cannot stretch.
//!
//! It is the RATTLE scheme (Andersen, 1983), which keeps the energy of a swing. The rope pulls equally on both of
//! its ends, so it never changes their total momentum.

use super::tick::{Craft, TICK_S, TICKS_PER_SECOND};
use crate::math::lanes::lane_struct;
use crate::math::real::Real;

lane_struct! {
    /// The pod that is hooked on. With none, all of these are zero.
    pub struct Load {
        /// Its place is measured from the craft, but its velocity is not.
        x,
        y,
        vx,
        vy,
        mass,
        rope,
        /// 1 while it falls freely, and 0 while the ground holds it up.
        falls,
    }
}

impl<R: Real> Load<R> {
    #[inline(always)]
    pub fn is_hooked(&self) -> R::Mask {
        self.mass.above(self.mass.constant(0.0))
    }

    /// The load after a tick in which a craft of this mass went from `craft` to `next` as if it had none. It
    /// changes the velocity of `next`, and also returns how far the rope has moved the craft.
    #[inline(always)]
    pub fn swing(&self, craft: &Craft<R>, next: &mut Craft<R>, craft_mass: R, gravity: R) -> (Self, [R; 2]) {
        let zero = gravity.constant(0.0);
        let share = self.mass / (self.mass + craft_mass);
        let pod_share = share.plus(-1.0);
        let (mut vx, mut vy) = (self.vx, self.vy - (gravity * self.falls).times(TICK_S));
        let free_x = self.x + ((self.vx + vx) - (craft.vx + next.vx)).times(TICK_S / 2.0);
        let free_y = self.y + ((self.vy + vy) - (craft.vy + next.vy)).times(TICK_S / 2.0);

        // The rope pulls along its old line by just enough to bring its ends within its length.
        let length_squared = self.rope * self.rope;
        let excess = (free_x * free_x + free_y * free_y - length_squared).at_least(zero);
        let along = self.x * free_x + self.y * free_y;
        let root = (along * along - (self.x * self.x + self.y * self.y) * excess).at_least(zero).sqrt();
        let pull = excess / (along + root).at_least(length_squared.times(0.01).plus(1e-6));
        let (pull_x, pull_y) = (pull * self.x, pull * self.y);
        let (x, y) = (free_x - pull_x, free_y - pull_y);
        let (mut kick_x, mut kick_y) = (pull_x.times(TICKS_PER_SECOND), pull_y.times(TICKS_PER_SECOND));

        // Then a taut rope takes off the speed at which they are still parting.
        let parting = (vx - next.vx - kick_x) * x + (vy - next.vy - kick_y) * y;
        let tug = R::select(excess.above(zero), parting.at_least(zero) / length_squared.plus(1e-6), zero);
        (kick_x, kick_y) = (kick_x + tug * x, kick_y + tug * y);
        (next.vx, next.vy) = (next.vx + share * kick_x, next.vy + share * kick_y);
        (vx, vy) = (vx + pod_share * kick_x, vy + pod_share * kick_y);

        let is_hooked = self.is_hooked();
        let swung = Self { x, y, vx, vy, ..*self }.map(
            #[inline(always)]
            |value| R::select(is_hooked, value, zero),
        );
        (swung, [share * pull_x, share * pull_y])
    }
}
