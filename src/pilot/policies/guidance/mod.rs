//! The hand-written guidance law.
//!
//! `aim` chooses a place to make for. On each axis the craft then follows a braking curve, the speed from
//! which it could just stop there: by `leaning` on its engine, or where gravity is too weak for that, by
//! `pointing` the engine whichever way it is needed.

mod aim;
mod leaning;
mod pointing;

use aim::Aim;

use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::pilot::senses::view::View;
use crate::pilot::turn_toward;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::{Field, TICK_S};

/// With a full tank, gravity under this share of the engine's acceleration is weak.
const WEAK_GRAVITY: f64 = 0.24;
/// Near the ground the lean's tangent is at most the first, plus the second for each metre of clearance.
const LEAN_AT_GROUND: f64 = 0.08;
const LEAN_PER_M: f64 = 0.06;
const DEGREES_PER_RADIAN: f64 = 57.3;
/// Side thrusters fire fully when this many times the acceleration that is lacking reaches 1 m/s².
const SIDE_GAIN: f64 = 2.0;
/// The craft moves toward its pod at this many times the pod's offset times the frequency of its swing.
const SWING_DAMPING: f64 = 1.2;

/// Stored pilots must fly as they always have, so what the law has learned since is a law of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Law {
    OpenSky,
    /// The same under open sky in usual gravity. It also follows the route under a roof, thrusts downward
    /// where gravity is too weak, and allows for a lagging engine.
    Routed,
    /// The same for a plain landing. It also hovers, passes gates, hauls pods and flies on after a stop.
    Mission,
}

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
        gene.clamped(-1.0, 1.0).times((self.high - self.low) / 2.0).plus((self.high + self.low) / 2.0)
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
pub fn braking_curve<R: Real>(gap: R, speed: R, braking: R, ease_s: R) -> (R, R) {
    let knee = braking * ease_s;
    let root = ((braking * gap.abs()).times(2.0) + knee * knee).sqrt();
    ((root - knee).with_sign_of(gap), -(braking * speed / root))
}

/// The gains by name, and what follows from the craft at this instant.
struct Situation<R> {
    thrust_gain: R,
    hover_height: R,
    touchdown_speed: R,
    thrift: R,
    uprightness: R,
    /// The acceleration of the engine at full throttle, and that of gravity and the air.
    push: R,
    pull_x: R,
    pull_y: R,
    /// From shut to open, if the law allows for it.
    lag_s: R,
    /// The tangent of the greatest lean that the ground below allows.
    low_lean: R,
}

lane_struct! {
    /// What a way of steering asks for.
    pub struct Demand {
        /// Along the heading.
        sideways,
        up,
        throttle,
        /// The acceleration across, which side thrusters help with.
        across,
    }
}

#[inline(always)]
pub fn decide<R: Real>(law: Law, genes: &[R], view: &View<R>, decide_every: u32) -> Commands<R> {
    let View { load, physics, constants, .. } = *view;
    let (zero, one) = (load.x.constant(0.0), load.x.constant(1.0));
    // A hover or a delivery is flown as the landing of a craft that is lower down.
    let mut craft = *view.craft;
    if law == Law::Mission {
        craft.x = craft.x - constants.aside;
        let frequency = (physics.gravity / load.rope.plus(1e-6)).sqrt();
        craft.vx = craft.vx - (frequency * load.x * load.falls).times(SWING_DAMPING);
        craft.y = craft.y - constants.hover_m - constants.delivering * load.rope;
    }
    let (craft, view) = (&craft, &View { craft: &craft, ..*view });
    let clearance = if law == Law::Mission { view.clearance().at_least(zero) } else { view.clearance() };
    let inverse_mass = one / (physics.mass(craft) + load.mass * load.falls);
    let (pull_x, pull_y) = view.field().acceleration(craft, inverse_mass);
    let mut gains = [zero; GAINS.len()];
    for index in 0..GAINS.len() {
        gains[index] = GAINS[index].value(genes[index]);
    }
    let [thrust_gain, turn_gain, hover_height, touchdown_speed, thrift, uprightness] = gains;
    let now = Situation {
        thrust_gain,
        hover_height,
        touchdown_speed,
        thrift,
        uprightness,
        push: (physics.engine.thrust * inverse_mass).plus(1e-6),
        pull_x,
        pull_y,
        lag_s: if law == Law::OpenSky { zero } else { physics.lag_s() },
        low_lean: clearance.times(LEAN_PER_M).plus(LEAN_AT_GROUND),
    };
    let aim = Aim::new(law, view, now.hover_height);
    let mut demand = leaning::demand(view, &now, &aim);
    if law != Law::OpenSky {
        let weight = physics.gravity * (physics.engine.dry_mass + physics.engine.fuel);
        // A rope cannot push, so a laden craft never thrusts downward.
        let is_weak = weight.below(physics.engine.thrust.times(WEAK_GRAVITY)) & !load.is_hooked();
        demand = pointing::demand(view, &now, &aim).zip(
            &demand,
            #[inline(always)]
            |weak, usual| R::select(is_weak, weak, usual),
        );
    }

    let Demand { sideways, up, throttle, across } = demand;
    let length = (sideways * sideways + up * up).sqrt().at_least(one.constant(1e-20));
    let off_sine = (sideways * craft.cos - up * craft.sin) / length;
    let facing_away = (sideways * craft.sin + up * craft.cos).below(zero);
    let error_degrees =
        R::select(facing_away, one.constant(90.0).with_sign_of(off_sine), off_sine.times(DEGREES_PER_RADIAN));
    let turn_gain = turn_gain.at_most(one.constant(1.0 / (TICK_S * f64::from(decide_every))));
    let hold = physics.has_thrusters();
    let side = hold * (across - throttle * now.push * craft.sin).times(SIDE_GAIN).clamped(-1.0, 1.0);
    Commands {
        throttle,
        turn: turn_toward(error_degrees, turn_gain, physics),
        side,
        hold,
        ..Commands::filled(zero)
    }
}
