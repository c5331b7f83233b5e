//! Steering in usual gravity: the engine holds the craft up, and a lean moves it across.

use super::{Aim, Demand, Situation, braking_curve};
use crate::math::real::Real;
use crate::pilot::senses::view::View;

/// Gravity, and the engine's margin over it, count as at least these shares of the engine's acceleration.
const LEAST_GRAVITY: f64 = 0.1;
const LEAST_SPARE: f64 = 0.02;
/// The share of the spare thrust that braking is planned with: the least, and what full thrift adds.
const LEAST_BRAKING: f64 = 0.35;
const BRAKING_PER_THRIFT: f64 = 0.6;
/// The tangent of the greatest lean with no uprightness, and the share of the engine's limit that it may be.
const GREATEST_LEAN: f64 = 1.25;
const LEAN_MARGIN: f64 = 0.7;
/// How the braking curves ease off: down, across, and across with thrusters, which turn slowly.
const EASE_DOWN_S: f64 = 0.6;
const EASE_ACROSS_S: f64 = 2.0;
const EASE_ON_THRUSTERS_S: f64 = 3.5;
/// The gain on the speed across, times its easing time.
const ACROSS_GAIN: f64 = 1.6;
/// In gravities: the most braking across, and the least lift that a heading is worked out for.
const MOST_BRAKING_ACROSS: f64 = 0.6;
const LEAST_LIFT: f64 = 0.7;
/// Leaning past this cosine, it no longer adds throttle to hold itself up.
const LEAST_COSINE: f64 = 0.5;
/// With a lagging engine, it allows for half of the climb that it would gain while the valve came back to a
/// hover. It eases off for longer by a share of the lag, and its gain is at most the last over the lag.
const LAG_ALLOWANCE: f64 = 0.25;
const LAG_EASE: f64 = 0.5;
const LAG_GAIN: f64 = 4.0;

#[inline(always)]
pub(super) fn demand<R: Real>(
    View { craft, physics, .. }: &View<R>,
    now: &Situation<R>,
    aim: &Aim<R>,
) -> Demand<R> {
    let &Situation { push, pull_x, pull_y, lag_s, .. } = now;
    let (zero, one) = (push.constant(0.0), push.constant(1.0));
    let gravity = physics.gravity.at_least(push.times(LEAST_GRAVITY));
    let spare = (push - gravity).at_least(push.times(LEAST_SPARE));
    let braking_share = now.thrift.times(BRAKING_PER_THRIFT).plus(LEAST_BRAKING);
    // The tangent of the greatest lean, which must leave the engine enough to hold the craft up.
    let lean = now
        .uprightness
        .times(-1.0)
        .plus(GREATEST_LEAN)
        .at_most((spare * (push + gravity)).sqrt().times(LEAN_MARGIN) / gravity);

    let rising = craft.valve * push * craft.cos + pull_y;
    let climb = craft.vy + rising * rising.abs() / push * lag_s.times(LAG_ALLOWANCE);
    let thrust_gain = now.thrust_gain.at_most(one.constant(LAG_GAIN) / lag_s.plus(1e-3));
    let ease_down_s = lag_s.times(LAG_EASE).plus(EASE_DOWN_S);
    let (curve_vy, lead_y) = braking_curve(aim.rise, climb, spare * braking_share, ease_down_s);
    let wanted_vy =
        curve_vy.at_most((gravity * now.hover_height).sqrt().times(2.0)) - aim.lined_up * now.touchdown_speed;
    let falling = climb.below(zero) & aim.rise.below(zero);
    let ay = (thrust_gain * (wanted_vy - climb) + R::select(falling, lead_y, zero) - pull_y).at_least(zero);

    let has_thrusters = physics.has_thrusters().above(zero);
    let (ease_s, gain) = (
        R::select(has_thrusters, one.constant(EASE_ON_THRUSTERS_S), one.constant(EASE_ACROSS_S)),
        R::select(
            has_thrusters,
            one.constant(ACROSS_GAIN / EASE_ON_THRUSTERS_S),
            one.constant(ACROSS_GAIN / EASE_ACROSS_S),
        ),
    );
    let braking = (gravity * lean * braking_share).at_most(gravity.times(MOST_BRAKING_ACROSS));
    let (wanted_vx, lead_x) = braking_curve(aim.across, craft.vx, braking, ease_s);
    let across = (aim.clear * wanted_vx - craft.vx) * gain + aim.clear * lead_x - pull_x;

    let up = ay.at_least(gravity.times(LEAST_LIFT)).at_most(push);
    let sideways = across.within(up * lean.at_most(now.low_lean));
    let to_hold_up = ay / craft.cos.at_least(one.constant(LEAST_COSINE));
    let along_engine = sideways * craft.sin + ay * craft.cos;
    let throttle =
        R::select(craft.cos.above(zero), to_hold_up.at_least(along_engine) / push, zero).clamped(0.0, 1.0);
    Demand { sideways, up, throttle, across }
}
