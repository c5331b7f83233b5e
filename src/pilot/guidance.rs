//! The hand-written guidance law.
//!
//! On each axis it follows a braking curve, the speed from which it could just stop at its goal. The goal
//! is the hover height over the highest ground still to cross, and becomes the pad once the craft is
//! lined up on it.

use super::turn_toward;
use super::view::View;
use crate::math::real::Real;
use crate::sim::commands::Steering;
use crate::sim::shape::LEG_M;
use crate::sim::tick::{Field, TICK_S};

/// Gravity, and the engine's margin over it, count as at least these shares of the engine's acceleration.
const LEAST_GRAVITY: f64 = 0.1;
const LEAST_SPARE: f64 = 0.02;
/// The share of the spare thrust that braking is planned with: the least, and what full thrift adds.
const DARING: [f64; 2] = [0.35, 0.6];
/// The tangent of the greatest lean with no uprightness, and the share of the engine's limit that it may be.
const GREATEST_LEAN: f64 = 1.25;
const LEAN_MARGIN: f64 = 0.7;
/// Near the ground the lean's tangent is at most the first, plus the second for each metre of clearance.
const LOW_LEAN: [f64; 2] = [0.08, 0.06];
/// Even over a wide pad it waits until it is this near the centre, since that is where it steers.
const ROOM_M: [f64; 2] = [0.5, 10.0];
/// Drift counts as the distance that it covers in this long.
const DRIFT_S: f64 = 1.5;
/// It is lined up by `first - second * astray / room`.
const LINED_UP: [f64; 2] = [1.6, 1.5];
/// It crosses at full speed from this share of the hover height under the safe height.
const CROSSING_SLACK: f64 = 1.2;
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
const DEGREES_PER_RADIAN: f64 = 57.3;
/// Side thrusters fire fully when this many times the acceleration that is lacking reaches 1 m/s².
const SIDE_GAIN: f64 = 2.0;

/// A gene of -1 gives `low`, and one of 1 gives `high`.
pub struct Gain {
    pub name: &'static str,
    low: f64,
    high: f64,
    hand_tuned: f64,
}

pub const GAINS: [Gain; 6] = [
    Gain { name: "thrust_sensitivity", low: 0.3, high: 4.0, hand_tuned: 1.5 },
    Gain { name: "turn_sensitivity", low: 0.5, high: 8.0, hand_tuned: 4.0 },
    Gain { name: "hover_height", low: 5.0, high: 25.0, hand_tuned: 10.0 },
    Gain { name: "touchdown_speed", low: 0.5, high: 2.5, hand_tuned: 1.0 },
    Gain { name: "fuel_thrift", low: 0.0, high: 1.0, hand_tuned: 0.5 },
    Gain { name: "uprightness", low: 0.0, high: 1.0, hand_tuned: 0.5 },
];

impl Gain {
    #[inline(always)]
    pub fn value<R: Real>(&self, gene: R) -> R {
        gene.between(-1.0, 1.0).times((self.high - self.low) / 2.0).plus((self.high + self.low) / 2.0)
    }
}

pub fn hand_tuned_genes() -> Vec<f32> {
    GAINS
        .iter()
        .map(|gain| (2.0 * (gain.hand_tuned - gain.low) / (gain.high - gain.low) - 1.0) as f32)
        .collect()
}

/// The speed wanted with `gap` to go, and the acceleration that keeps to it at the present `speed`. Far out
/// it brakes steadily; close in it eases off with time constant `ease_s`.
#[inline(always)]
pub(super) fn braking_curve<R: Real>(gap: R, speed: R, braking: R, ease_s: f64) -> (R, R) {
    let knee = braking.times(ease_s);
    let root = ((braking * gap.abs()).times(2.0) + knee * knee).sqrt();
    ((root - knee).with_sign_of(gap), -(braking * speed / root))
}

#[inline(always)]
pub fn decide<R: Real>(genes: &[R], view: &View<R>, decide_every: u32) -> Steering<R> {
    let View { craft, constants, ground_below, physics } = view;
    let (zero, one) = (craft.x.constant(0.0), craft.x.constant(1.0));
    let (thrust_gain, turn_gain) = (GAINS[0].value(genes[0]), GAINS[1].value(genes[1]));
    let (hover_height, touchdown_speed) = (GAINS[2].value(genes[2]), GAINS[3].value(genes[3]));
    let (thrift, uprightness) = (GAINS[4].value(genes[4]), GAINS[5].value(genes[5]));

    let inverse_mass = one / physics.mass(craft);
    let push = (physics.thrust * inverse_mass).plus(1e-6);
    let (pull_x, pull_y) = view.field().acceleration(craft, inverse_mass);
    let gravity = physics.gravity.at_least(push.times(LEAST_GRAVITY));
    let spare = (push - gravity).at_least(push.times(LEAST_SPARE));
    let daring = thrift.times(DARING[1]).plus(DARING[0]);
    // The tangent of the greatest lean, which must leave the engine enough to hold the craft up.
    let lean = uprightness
        .times(-1.0)
        .plus(GREATEST_LEAN)
        .at_most((spare * (push + gravity)).sqrt().times(LEAN_MARGIN) / gravity);

    let across = constants.pad_x - craft.x;
    let room = constants.pad_half_width.plus(-LEG_M).between(ROOM_M[0], ROOM_M[1]);
    let astray = across.abs() + craft.vx.abs().times(DRIFT_S);
    let lined_up = (astray / room).times(-LINED_UP[1]).plus(LINED_UP[0]).between(0.0, 1.0);
    let safe_height = (ground_below.ridge.plus(LEG_M) + hover_height).at_least(constants.pad_y);
    let goal_height = safe_height + lined_up * (constants.pad_y - safe_height);

    let (curve_vy, lead_y) = braking_curve(goal_height - craft.y, craft.vy, spare * daring, EASE_DOWN_S);
    let wanted_vy = curve_vy.at_most((gravity * hover_height).sqrt().times(2.0)) - lined_up * touchdown_speed;
    let falling = craft.vy.below(zero) & goal_height.below(craft.y);
    let ay =
        (thrust_gain * (wanted_vy - craft.vy) + R::select(falling, lead_y, zero) - pull_y).at_least(zero);

    // Below the ridge it climbs first and crosses afterwards.
    let clear =
        ((craft.y - safe_height) / hover_height).plus(CROSSING_SLACK).between(0.0, 1.0).at_least(lined_up);
    let ease_s = if physics.thrusters.is_some() { EASE_ON_THRUSTERS_S } else { EASE_ACROSS_S };
    let (wanted_vx, lead_x) = braking_curve(
        across,
        craft.vx,
        (gravity * lean * daring).at_most(gravity.times(MOST_BRAKING_ACROSS)),
        ease_s,
    );
    let ax = (clear * wanted_vx - craft.vx).times(ACROSS_GAIN / ease_s) + clear * lead_x - pull_x;

    let up = ay.at_least(gravity.times(LEAST_LIFT)).at_most(push);
    let sideways = ax.within(up * lean.at_most(view.clearance().times(LOW_LEAN[1]).plus(LOW_LEAN[0])));
    let length = (sideways * sideways + up * up).sqrt();
    let off_sine = (sideways * craft.cos - up * craft.sin) / length;
    let facing_away = (sideways * craft.sin + up * craft.cos).below(zero);
    let error_degrees =
        R::select(facing_away, one.constant(90.0).with_sign_of(off_sine), off_sine.times(DEGREES_PER_RADIAN));
    let turn_gain = turn_gain.at_most(one.constant(1.0 / (TICK_S * f64::from(decide_every))));

    let to_hold_up = ay / craft.cos.at_least(one.constant(LEAST_COSINE));
    let along_engine = sideways * craft.sin + ay * craft.cos;
    let throttle =
        R::select(craft.cos.above(zero), to_hold_up.at_least(along_engine) / push, zero).between(0.0, 1.0);
    let hold = if physics.thrusters.is_some() { one } else { zero };
    let side = hold * (ax - throttle * push * craft.sin).times(SIDE_GAIN).between(-1.0, 1.0);
    Steering { throttle, turn: turn_toward(error_degrees, turn_gain, physics), side, hold }
}
