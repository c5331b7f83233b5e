//! What a finished flight is worth to evolution: the sum of a list of named parts.

use super::tolerances::Tolerances;
use crate::scenario::Weights;
use crate::sim::approach::Approach;
use crate::sim::outcome::{Cause, Ending, Outcome};
use crate::sim::scales::Scales;
use crate::sim::setup::FlightSetup;
use crate::sim::shape::LEG_M;

/// Which list of parts scores a flight, with the weights that those parts read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fitness {
    Textbook,
    /// For pilots that must land from any start: graded all the way, and a landing is worth a lot.
    Graded(Weights),
    /// The same for pilots that see, with distance and thrift measured along the route.
    Routed(Weights),
    /// For one flight, in m/s: near misses compete with landings, so the search can run along the limits.
    Plan {
        weights: Weights,
        time_scale_s: f64,
    },
}

/// What the parts are worked out from.
struct Scored<'a> {
    approach: &'a Approach,
    ending: &'a Ending,
    weights: Weights,
    /// A plan's own, or else the flight's.
    time_scale_s: f64,
}

/// A name and a value, which is None for a flight that the part does not apply to.
type Part = (&'static str, fn(&Scored) -> Option<f64>);

impl Fitness {
    pub fn total(&self, setup: &FlightSetup, ending: &Ending) -> f64 {
        self.parts(setup, ending).map(|(_, value)| value).sum()
    }

    /// `Some` where a flight that runs out of time is scored by these alone.
    pub fn tolerances(&self, setup: &FlightSetup) -> Option<Tolerances<f64>> {
        let approach = setup.plain_approach().filter(|_| matches!(self, Self::Graded(_)))?;
        (!approach.ground().has_overhangs()).then(|| Tolerances::of(approach))
    }

    /// The `total` of such a flight, but rounded differently, so it is for rewards and not for training.
    pub fn out_of_time(penalty_product: f64) -> f64 {
        graded::arrival(Outcome::Timeout) - libm::log(penalty_product)
    }

    /// A flight with nowhere to land has none.
    pub fn parts<'a>(
        &self,
        setup: &'a FlightSetup,
        ending: &'a Ending,
    ) -> impl Iterator<Item = (&'static str, f64)> + use<'a> {
        let (parts, weights, own_time_s) = match *self {
            Self::Textbook => (textbook::PARTS, Weights::default(), None),
            Self::Graded(weights) => (graded::PARTS, weights, None),
            Self::Routed(weights) => (routed::PARTS, weights, None),
            Self::Plan { weights, time_scale_s } => (plan::PARTS, weights, Some(time_scale_s)),
        };
        let flight = setup.approach().map(|approach| Scored {
            approach,
            ending,
            weights,
            time_scale_s: own_time_s.unwrap_or(approach.scales.time_s),
        });
        parts.iter().filter_map(move |(name, value)| Some((*name, value(flight.as_ref()?)?)))
    }
}

impl Scored<'_> {
    fn delta_v(&self) -> f64 {
        self.approach.scenario.craft.delta_v(self.ending.local.fuel_used)
    }

    /// The hull points that were lost, and three times those that the foe should have lost.
    fn battle_points(&self) -> Option<f64> {
        self.ending.damage.map(|damage| damage.taken + 3.0 * damage.foes_left)
    }
}

mod textbook {
    use super::*;

    pub const PARTS: &[Part] = &[
        ("safety", |flight| Some(0.4 * safety(flight))),
        ("fuel", |flight| Some(0.2 * fuel(flight))),
        ("speed", |flight| Some(0.2 * speed(flight.ending))),
        ("precision", |flight| Some(0.2 * precision(flight.ending))),
    ];

    /// 1 up to `full`, and 0 from `none` on.
    fn falling(value: f64, full: f64, none: f64) -> f64 {
        ((none - value) / (none - full)).clamp(0.0, 1.0)
    }

    fn safety(Scored { approach, ending, .. }: &Scored) -> f64 {
        match ending.outcome {
            Outcome::Timeout => {
                falling(ending.local.y - approach.ground().surface(ending.local.x), 0.0, 500.0)
            }
            outcome => outcome.is_safe().into(),
        }
    }

    fn fuel(Scored { approach, ending, .. }: &Scored) -> f64 {
        let share = match ending.outcome {
            Outcome::Landed | Outcome::OffPad => 1.0,
            Outcome::Crashed(_) | Outcome::Lost => 0.5,
            Outcome::Timeout => 0.7,
        };
        share * approach.scenario.craft.fuel_fraction(ending.local.fuel_used)
    }

    fn speed(ending: &Ending) -> f64 {
        if ending.outcome.touched_ground() { falling(ending.speed(), 2.0, 10.0) } else { 0.0 }
    }

    fn precision(ending: &Ending) -> f64 {
        if ending.outcome.is_safe() { falling(ending.distance, 10.0, 100.0) } else { 0.0 }
    }
}

mod graded {
    use super::*;

    /// A part that counts on a time-out must also be in `Fitness::out_of_time`.
    pub const PARTS: &[Part] = &[
        ("arrival", |flight| Some(arrival(flight.ending.outcome))),
        ("speed", |flight| Some(speed(flight))),
        ("tilt", |flight| Some(tilt(flight))),
        ("distance", |flight| Some(distance(flight))),
        ("fuel", |flight| {
            Some(reward(flight, flight.weights.fuel, flight.delta_v() / flight.approach.scales.delta_v))
        }),
        ("time", |flight| {
            Some(reward(flight, flight.weights.time, flight.ending.local.time_s() / flight.time_scale_s))
        }),
        ("precision", |flight| Some(precision(flight))),
        ("battle", |flight| Some(-0.3 * flight.battle_points()?)),
    ];

    fn penalty(excess: f64) -> f64 {
        -libm::log1p(excess)
    }

    /// Positive and only for a landing, so that no crash can be cheaper than flying on.
    pub fn reward(flight: &Scored, weight: f64, cost: f64) -> f64 {
        if flight.ending.outcome == Outcome::Landed { weight * 8.0 / (1.0 + cost * cost) } else { 0.0 }
    }

    pub fn arrival(outcome: Outcome) -> f64 {
        match outcome {
            Outcome::Landed => 2.0,
            Outcome::Timeout | Outcome::Lost | Outcome::Crashed(Cause::ShotDown) => -2.0,
            Outcome::OffPad | Outcome::Crashed(_) => 0.0,
        }
    }

    pub fn speed(Scored { approach, ending, .. }: &Scored) -> f64 {
        penalty(Tolerances::of(approach).speed_excess(&ending.local))
    }

    pub fn tilt(Scored { approach, ending, .. }: &Scored) -> f64 {
        penalty(Tolerances::of(approach).tilt_excess(&ending.local)) * 0.5
    }

    fn distance(Scored { approach, ending, .. }: &Scored) -> f64 {
        let miss_m = match ending.outcome {
            Outcome::Landed => ending.distance,
            _ if approach.ground().has_overhangs() => approach.way_to_target(ending.local.position()),
            _ => Tolerances::of(approach).goal_distance_m(&ending.local),
        };
        miss(approach, miss_m)
    }

    pub fn miss(approach: &Approach, miss_m: f64) -> f64 {
        penalty(Tolerances::of(approach).miss_excess(miss_m))
    }

    pub fn precision(flight: &Scored) -> f64 {
        let cost = (flight.ending.distance / (0.05 * flight.approach.target.width)).sqrt();
        reward(flight, flight.weights.precision * 0.5, cost)
    }
}

mod routed {
    use super::graded::{arrival, miss, precision, reward, speed, tilt};
    use super::*;

    pub const PARTS: &[Part] = &[
        ("arrival", |flight| Some(arrival(flight.ending.outcome))),
        ("speed", |flight| Some(speed(flight))),
        ("tilt", |flight| Some(tilt(flight))),
        ("distance", |flight| Some(distance(flight))),
        ("fuel", |flight| {
            Some(reward(flight, flight.weights.fuel, flight.delta_v() / scales(flight).delta_v))
        }),
        ("time", |flight| {
            Some(reward(flight, flight.weights.time, flight.ending.local.time_s() / scales(flight).time_s))
        }),
        ("precision", |flight| Some(precision(flight))),
        ("battle", |flight| Some(-0.3 * flight.battle_points()?)),
    ];

    fn scales(Scored { approach, .. }: &Scored) -> Scales {
        Scales::along(approach, approach.route_length(approach.start_position()))
    }

    fn distance(Scored { approach, ending, .. }: &Scored) -> f64 {
        let is_landed = ending.outcome == Outcome::Landed;
        let miss_m = if is_landed { ending.distance } else { approach.route_length(ending.local.position()) };
        miss(approach, miss_m)
    }
}

mod plan {
    use super::*;

    pub const PARTS: &[Part] = &[
        ("arrival", |flight| {
            Some(if flight.ending.outcome.touched_ground() { 0.0 } else { -20.0 * strictness(flight) })
        }),
        ("speed", |flight| Some(speed(flight))),
        ("tilt", |flight| Some(tilt(flight))),
        ("distance", |flight| Some(distance(flight))),
        ("fuel", |flight| Some(fuel(flight))),
        ("time", |flight| Some(time(flight))),
        ("precision", |flight| Some(precision(flight))),
        ("battle", |flight| Some(-(12.0 * strictness(flight)) * flight.battle_points()?)),
    ];

    /// Penalties must outweigh what breaking a limit saves, however the objective is weighted.
    fn strictness(flight: &Scored) -> f64 {
        (flight.weights.fuel + flight.weights.time).max(1.0)
    }

    fn excess(value: f64, limit: f64) -> f64 {
        (value.abs() - 0.98 * limit).max(0.0)
    }

    /// How far from the pad's centre the craft can stand.
    fn room_m(flight: &Scored) -> f64 {
        (flight.approach.target.width / 2.0 - LEG_M).max(0.0)
    }

    fn speed(flight: &Scored) -> f64 {
        let (limits, craft) = (&flight.approach.scenario.landing, &flight.ending.local);
        let too_fast = excess(flight.ending.speed(), limits.max_speed)
            .max(excess(craft.vy, limits.vertical_limit()) + excess(craft.vx, limits.horizontal_limit()));
        // Under fire a plan can spend all its segments on the way, and must be pressed to keep one for braking.
        let cost = if flight.ending.damage.is_some() { 6.0 } else { 3.0 };
        -cost * strictness(flight) * too_fast
    }

    fn tilt(flight: &Scored) -> f64 {
        -strictness(flight) * excess(flight.ending.tilt(), flight.approach.scenario.landing.max_tilt)
    }

    fn distance(flight: &Scored) -> f64 {
        let way_m = || flight.approach.way_to_target(flight.ending.local.position());
        let miss_m = match flight.ending.outcome {
            Outcome::Landed => 0.0,
            outcome if !outcome.touched_ground() => way_m(),
            _ => (way_m() - 0.9 * room_m(flight)).max(0.0),
        };
        -20.0 * strictness(flight) * miss_m / flight.time_scale_s
    }

    fn fuel(flight: &Scored) -> f64 {
        // With fuel nearly free, a plan under fire would learn to loiter out of sight.
        let least_weight = if flight.ending.damage.is_some() { 0.6 } else { 0.0 };
        -flight.weights.fuel.max(least_weight) * flight.delta_v()
    }

    fn time(Scored { approach, ending, weights, .. }: &Scored) -> f64 {
        -weights.time * approach.scenario.craft.first_acceleration() * ending.local.time_s()
    }

    fn precision(flight: &Scored) -> f64 {
        -flight.weights.precision * 20.0 * flight.ending.distance.min(room_m(flight))
            / room_m(flight).max(1.0)
    }
}
