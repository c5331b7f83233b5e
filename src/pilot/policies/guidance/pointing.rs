//! Steering in weak gravity or none: the craft points along the acceleration that it lacks, even downward.
//!
//! What limits it is how long it takes to turn over, so its times are shares of that.

use super::{Aim, Demand, Situation, braking_curve};
use crate::math::real::Real;
use crate::pilot::senses::view::View;

/// The shares of the spare thrust that braking is planned with, down and across.
const BRAKING_DOWN: f64 = 0.35;
const BRAKING_ACROSS: f64 = 0.25;
/// How the braking curves ease off, down and across.
const EASE_DOWN: f64 = 0.6;
const EASE_ACROSS: f64 = 1.0;
/// The gains on speed: to slow a fall, to quicken one, and across.
const SLOWING_GAIN: f64 = 3.0;
const QUICKENING_GAIN: f64 = 1.0;
const ACROSS_GAIN: f64 = 1.5;
/// With nothing else to do it points up, as if it lacked this share of its engine's acceleration.
const UPWARD_BIAS: f64 = 0.01;
/// It stays upright within what it would sink at this speed while it turned over.
const UPRIGHT_SPEED: f64 = 2.0;

#[inline(always)]
pub(super) fn demand<R: Real>(view: &View<R>, now: &Situation<R>, aim: &Aim<R>) -> Demand<R> {
    let (View { craft, physics, .. }, &Situation { push, pull_x, pull_y, .. }) = (view, now);
    let (zero, spare) = (push.constant(0.0), (push - physics.gravity).at_least(push.constant(1e-6)));
    let turn_s =
        push.constant(180.0) / physics.engine.turn_rate.plus(1e-3) + now.lag_s + physics.has_thrusters();

    let (curve_vy, lead_y) =
        braking_curve(aim.rise, craft.vy, spare.times(BRAKING_DOWN), turn_s.times(EASE_DOWN));
    let lack_y = curve_vy - aim.lined_up * now.touchdown_speed - craft.vy;
    let gain_y = R::select(lack_y.above(zero), push.constant(SLOWING_GAIN), push.constant(QUICKENING_GAIN));
    let ay = lack_y * gain_y / turn_s + lead_y.at_least(zero) - pull_y;
    let (curve_vx, lead_x) =
        braking_curve(aim.across, craft.vx, spare.times(BRAKING_ACROSS), turn_s.times(EASE_ACROSS));
    let across = (aim.clear * curve_vx - craft.vx).times(ACROSS_GAIN) / turn_s + aim.clear * lead_x - pull_x;

    let is_low = view.clearance().below(turn_s.times(UPRIGHT_SPEED)) & aim.lined_up.above(zero);
    let up = R::select(is_low, ay.at_least(zero), ay) + push.times(UPWARD_BIAS);
    let sideways = R::select(is_low, across.within(up * now.low_lean), across);
    let throttle = ((across * craft.sin + ay * craft.cos) / push).clamped(0.0, 1.0);
    Demand { sideways, up, throttle, across }
}
