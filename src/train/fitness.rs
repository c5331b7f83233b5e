//! What a finished flight is worth to evolution, in named parts that add up to its fitness.

use crate::math::geometry::point;
use crate::pilot::view::Scales;
use crate::scenario::Weights;
use crate::sim::outcome::{Cause, Ending, Outcome, speed_ratio};
use crate::sim::setup::FlightSetup;
use crate::sim::shape::LEG_M;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fitness {
    Textbook,
    /// For pilots that must land from any start: graded all the way, and a landing is worth a lot.
    Graded(Weights),
    /// For one flight, in m/s: near misses compete with landings, so the search can run along the limits.
    Plan {
        weights: Weights,
        time_scale_s: f64,
    },
}

/// Unused places have an empty name.
pub type Parts = [(&'static str, f64); 8];
const UNUSED: (&str, f64) = ("", 0.0);

impl Fitness {
    pub fn total(&self, setup: &FlightSetup, ending: &Ending) -> f64 {
        self.parts(setup, ending).iter().map(|(_, value)| value).sum()
    }

    pub fn parts(&self, setup: &FlightSetup, ending: &Ending) -> Parts {
        match *self {
            Self::Textbook => textbook(setup, ending),
            Self::Graded(weights) => graded(setup, ending, weights),
            Self::Plan { weights, time_scale_s } => plan(setup, ending, weights, time_scale_s),
        }
    }
}

/// The cost of each hull point that was lost, and three times that for each that the foe should have lost.
fn battle(setup: &FlightSetup, ending: &Ending, per_point: f64) -> (&'static str, f64) {
    if setup.scenario.has_battle() {
        ("battle", -per_point * (ending.damage.damage + 3.0 * ending.damage.foes))
    } else {
        UNUSED
    }
}

fn textbook(setup: &FlightSetup, ending: &Ending) -> Parts {
    let Ending { outcome, local: craft, distance, .. } = ending;
    let falling = |value: f64, full: f64, none: f64| ((none - value) / (none - full)).clamp(0.0, 1.0);
    let (safety, fuel_share) = match outcome {
        Outcome::Landed | Outcome::OffPad => (1.0, 1.0),
        Outcome::Crashed(_) | Outcome::Lost => (0.0, 0.5),
        Outcome::Timeout => (falling(craft.y - setup.ground.surface(craft.x), 0.0, 500.0), 0.7),
    };
    let fuel = fuel_share * setup.scenario.craft.fuel_fraction(craft.fuel_used);
    let speed = if outcome.touched_ground() { falling(ending.speed(), 2.0, 10.0) } else { 0.0 };
    let precision = if outcome.is_safe() { falling(*distance, 10.0, 100.0) } else { 0.0 };
    [
        ("safety", 0.4 * safety),
        ("fuel", 0.2 * fuel),
        ("speed", 0.2 * speed),
        ("precision", 0.2 * precision),
        UNUSED,
        UNUSED,
        UNUSED,
        UNUSED,
    ]
}

fn graded(setup: &FlightSetup, ending: &Ending, weights: Weights) -> Parts {
    let (limits, craft) = (&setup.scenario.landing, &ending.local);
    let scales = Scales::of(setup, &setup.target);
    let landed = ending.outcome == Outcome::Landed;
    let miss_m = if landed {
        ending.distance
    } else if setup.ground.has_overhangs() {
        setup.way_to_target(craft.position())
    } else {
        craft.position().distance(setup.target.centre + point(0.0, LEG_M))
    };
    // Well inside a limit there is nothing more to gain, which leaves room for the objective.
    let penalty = |ratio: f64, slack: f64| -libm::log1p((ratio - slack).max(0.0));
    let slack = 0.4;
    let speed = penalty(speed_ratio(craft.velocity(), limits), slack);
    let tilt = penalty(ending.tilt() / limits.max_tilt.max(5.0), slack) * 0.5;
    let distance = penalty(miss_m / (setup.target.width / 2.0).max(1.0), slack * 0.6);
    let arrival = match ending.outcome {
        Outcome::Landed => 2.0,
        Outcome::Timeout | Outcome::Lost | Outcome::Crashed(Cause::ShotDown) => -2.0,
        Outcome::OffPad | Outcome::Crashed(_) => 0.0,
    };
    // Each reward is positive and only for a landing, so that no crash can be cheaper than flying on.
    let reward = |weight: f64, cost: f64| if landed { weight * 8.0 / (1.0 + cost * cost) } else { 0.0 };
    [
        ("arrival", arrival),
        ("speed", speed),
        ("tilt", tilt),
        ("distance", distance),
        ("fuel", reward(weights.fuel, setup.scenario.craft.delta_v(craft.fuel_used) / scales.delta_v)),
        ("time", reward(weights.time, craft.time_s() / scales.time_s)),
        (
            "precision",
            reward(weights.precision * 0.5, (ending.distance / (0.05 * setup.target.width)).sqrt()),
        ),
        battle(setup, ending, 0.3),
    ]
}

fn plan(setup: &FlightSetup, ending: &Ending, weights: Weights, time_scale_s: f64) -> Parts {
    let (scenario, craft) = (&setup.scenario, &ending.local);
    let limits = &scenario.landing;
    let room = (setup.target.width / 2.0 - LEG_M).max(0.0);
    let miss_m = match ending.outcome {
        Outcome::Landed => 0.0,
        outcome if !outcome.touched_ground() => setup.way_to_target(craft.position()),
        _ => (setup.way_to_target(craft.position()) - 0.9 * room).max(0.0),
    };
    let excess = |value: f64, limit: f64| (value.abs() - 0.98 * limit).max(0.0);
    let too_fast = excess(ending.speed(), limits.max_speed)
        .max(excess(craft.vy, limits.vertical_limit()) + excess(craft.vx, limits.horizontal_limit()));
    let push = scenario.craft.thrust / scenario.craft.full_mass();
    // Penalties must outweigh what breaking a limit saves, however the objective is weighted.
    let strictness = (weights.fuel + weights.time).max(1.0);
    // Under fire a plan can spend all its segments on the way, and must be pressed to keep one for braking.
    // With fuel nearly free, it would also learn to loiter out of sight.
    let (per_excess_speed, least_thrift) = if scenario.has_battle() { (6.0, 0.6) } else { (3.0, 0.0) };
    [
        ("arrival", if ending.outcome.touched_ground() { 0.0 } else { -20.0 * strictness }),
        ("speed", -per_excess_speed * strictness * too_fast),
        ("tilt", -strictness * excess(ending.tilt(), limits.max_tilt)),
        ("distance", -20.0 * strictness * miss_m / time_scale_s),
        ("fuel", -weights.fuel.max(least_thrift) * scenario.craft.delta_v(craft.fuel_used)),
        ("time", -weights.time * push * craft.time_s()),
        ("precision", -weights.precision * 20.0 * ending.distance.min(room) / room.max(1.0)),
        battle(setup, ending, 12.0 * strictness),
    ]
}
