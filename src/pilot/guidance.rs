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
use crate::sim::tick::{Field, FlatField, TICK_S};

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
    let (pull_x, pull_y) =
        FlatField { physics, gust_phase: constants.gust_phase }.acceleration(craft, inverse_mass);
    let gravity = physics.gravity.at_least(push.times(0.1));
    let spare = (push - gravity).at_least(push.times(0.02));
    let daring = thrift.times(0.6).plus(0.35);
    // The tangent of the greatest lean, which must leave the engine enough to hold the craft up.
    let lean =
        uprightness.times(-1.0).plus(1.25).at_most((spare * (push + gravity)).sqrt().times(0.7) / gravity);

    let across = constants.pad_x - craft.x;
    // Even over a wide pad it waits until it is near the centre, since that is where it steers.
    let room = constants.pad_half_width.plus(-LEG_M).between(0.5, 10.0);
    let astray = across.abs() + craft.vx.abs().times(1.5);
    let lined_up = (astray / room).times(-1.5).plus(1.6).between(0.0, 1.0);
    let safe_height = (ground_below.ridge.plus(LEG_M) + hover_height).at_least(constants.pad_y);
    let goal_height = safe_height + lined_up * (constants.pad_y - safe_height);

    let (curve_vy, lead_y) = braking_curve(goal_height - craft.y, craft.vy, spare * daring, 0.6);
    let wanted_vy = curve_vy.at_most((gravity * hover_height).sqrt().times(2.0)) - lined_up * touchdown_speed;
    let falling = craft.vy.below(zero) & goal_height.below(craft.y);
    let ay =
        (thrust_gain * (wanted_vy - craft.vy) + R::select(falling, lead_y, zero) - pull_y).at_least(zero);

    // Below the ridge it climbs first and crosses afterwards.
    let clear = ((craft.y - safe_height) / hover_height).plus(1.2).between(0.0, 1.0).at_least(lined_up);
    let ease_s = if physics.thrusters.is_some() { 3.5 } else { 2.0 };
    let (wanted_vx, lead_x) =
        braking_curve(across, craft.vx, (gravity * lean * daring).at_most(gravity.times(0.6)), ease_s);
    let ax = (clear * wanted_vx - craft.vx).times(1.6 / ease_s) + clear * lead_x - pull_x;

    let up = ay.at_least(gravity.times(0.7)).at_most(push);
    let sideways = ax.within(up * lean.at_most(view.clearance().times(0.06).plus(0.08)));
    let length = (sideways * sideways + up * up).sqrt();
    let off_sine = (sideways * craft.cos - up * craft.sin) / length;
    let facing_away = (sideways * craft.sin + up * craft.cos).below(zero);
    let error_degrees =
        R::select(facing_away, one.constant(90.0).with_sign_of(off_sine), off_sine.times(57.3));
    let turn_gain = turn_gain.at_most(one.constant(1.0 / (TICK_S * f64::from(decide_every))));

    let to_hold_up = ay / craft.cos.at_least(one.constant(0.5));
    let along_engine = sideways * craft.sin + ay * craft.cos;
    let throttle =
        R::select(craft.cos.above(zero), to_hold_up.at_least(along_engine) / push, zero).between(0.0, 1.0);
    let hold = if physics.thrusters.is_some() { one } else { zero };
    let side = hold * (ax - throttle * push * craft.sin).times(2.0).between(-1.0, 1.0);
    Steering { throttle, turn: turn_toward(error_degrees, turn_gain, physics), side, hold }
}
