//! What a finished flight is worth to evolution: the sum of some named parts.

pub mod measures;
pub mod tolerances;

use tolerances::Tolerances;

use crate::math::geometry::Point;
use crate::scenario::Weights;
use crate::sim::craft::shape::LEG_M;
use crate::sim::mission::itinerary::Waypoint;
use crate::sim::mission::outcome::{Cause, Damage, Ending, Outcome};
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::navigation::scales::Scales;
use crate::sim::setup::FlightSetup;

/// Which parts score a flight, with the weights that those parts read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fitness {
    Textbook,
    /// For pilots that must land from any start: graded all the way, and a landing is worth a lot.
    Graded(Weights),
    /// The same for pilots that see, with distance and thrift measured along the route.
    Routed(Weights),
    /// The same for pilots with no map. How a flight ended counts only near the pad.
    Search(Weights),
    /// The same for a plain flight. On a mission it counts the waypoints passed, and the way to the next.
    Mission(Weights),
    /// The same in a battle, where a landing is worth more for each hit that was avoided.
    Combat(Weights),
    /// For one flight, in m/s: near misses compete with landings, so the search can run along the limits.
    Plan {
        weights: Weights,
        time_scale_s: f64,
    },
}

/// It is given the name and the value of each part in turn.
trait Parts: FnMut(&'static str, f64) {}
impl<F: FnMut(&'static str, f64)> Parts for F {}

impl Fitness {
    pub fn total(&self, setup: &FlightSetup, ending: &Ending) -> f64 {
        let mut total = -0.0;
        self.score(setup, ending, |_, value| total += value);
        total
    }

    /// A flight with nowhere to land has none.
    pub fn parts(&self, setup: &FlightSetup, ending: &Ending) -> Vec<(&'static str, f64)> {
        let mut parts = Vec::new();
        self.score(setup, ending, |name, value| parts.push((name, value)));
        parts
    }

    fn score(&self, setup: &FlightSetup, ending: &Ending, part: impl Parts) {
        let Some(frame) = setup.landing_frame() else { return };
        let at = ending.local.position();
        match *self {
            Self::Textbook => textbook(frame, ending, part),
            Self::Graded(weights) => {
                let way_m = || match frame.ground().has_overhangs() {
                    true => frame.way_to_target(at),
                    false => Tolerances::of(frame).goal_distance_m(&ending.local),
                };
                graded(frame, ending, weights, frame.scales, way_m, part);
            }
            Self::Routed(weights) => routed(frame, ending, weights, part),
            Self::Search(weights) => search(setup, frame, ending, weights, part),
            Self::Mission(weights) => mission(setup, frame, ending, weights, part),
            Self::Combat(weights) => combat(setup, frame, ending, weights, part),
            Self::Plan { weights, time_scale_s } => plan(frame, ending, weights, time_scale_s, part),
        }
    }

    /// `Some` where the only parts of a flight that runs out of time are its arrival and these penalties.
    pub fn tolerances(&self, setup: &FlightSetup) -> Option<Tolerances<f64>> {
        let frame = setup.plain_frame().filter(|_| matches!(self, Self::Graded(_)))?;
        (!frame.ground().has_overhangs()).then(|| Tolerances::of(frame))
    }

    /// The `total` of such a flight from its `penalty_product`. It is rounded differently, so it is for rewards and
    /// not for training.
    pub fn out_of_time(penalty_product: f64) -> f64 {
        arrival(Outcome::Timeout) - libm::log(penalty_product) / 2.0
    }
}

fn delta_v(frame: &LandingFrame, ending: &Ending) -> f64 {
    let (spec, craft) = (&frame.scenario.craft, &ending.local);
    // The rocket equation covers one tank, and fuel from a depot counts at the same mean rate.
    let tanks = if craft.refuelled > 0.0 { (craft.fuel_used / spec.fuel).max(1.0) } else { 1.0 };
    tanks * spec.delta_v(craft.fuel_used)
}

/// The hull points that were lost, and three times those that the foe should have lost.
fn battle_points(ending: &Ending) -> Option<f64> {
    ending.damage.map(|damage| damage.taken + 3.0 * damage.foes_left)
}

fn textbook(frame: &LandingFrame, ending: &Ending, mut part: impl Parts) {
    // This is 1 up to `full`, and 0 from `none` on.
    let falling = |value: f64, full: f64, none: f64| ((none - value) / (none - full)).clamp(0.0, 1.0);
    let Ending { outcome, local: craft, .. } = ending;
    let (safety, fuel_share) = match outcome {
        Outcome::Landed | Outcome::OffPad => (1.0, 1.0),
        Outcome::Crashed(_) | Outcome::Lost => (0.0, 0.5),
        Outcome::Timeout => (falling(craft.y - frame.ground().surface(craft.x), 0.0, 500.0), 0.7),
    };
    part("safety", 0.4 * safety);
    part("fuel", 0.2 * (fuel_share * frame.scenario.craft.fuel_fraction(craft.fuel_lacking())));
    part("speed", 0.2 * if outcome.touched_ground() { falling(ending.speed(), 2.0, 10.0) } else { 0.0 });
    part("precision", 0.2 * if outcome.is_safe() { falling(ending.distance, 10.0, 100.0) } else { 0.0 });
}

fn arrival(outcome: Outcome) -> f64 {
    match outcome {
        Outcome::Landed => 2.0,
        Outcome::Timeout | Outcome::Lost | Outcome::Crashed(Cause::ShotDown) => -2.0,
        Outcome::OffPad | Outcome::Crashed(_) => 0.0,
    }
}

/// `way_m` is how far a flight that did not land still had to go.
fn graded(
    frame: &LandingFrame,
    ending: &Ending,
    weights: Weights,
    scales: Scales,
    way_m: impl FnOnce() -> f64,
    mut part: impl Parts,
) {
    let is_landed = ending.outcome == Outcome::Landed;
    let miss_m = if is_landed { ending.distance } else { way_m() };
    part("arrival", arrival(ending.outcome));
    Tolerances::of(frame).penalties(&ending.local, miss_m).for_each(|(name, value)| part(name, value));

    // Rewards are positive and only for a landing, so that no crash can be cheaper than flying on.
    let reward = |weight: f64, cost: f64| weight * 8.0 / (1.0 + cost * cost);
    let rewards = is_landed.then(|| {
        [
            reward(weights.fuel, delta_v(frame, ending) / scales.delta_v),
            reward(weights.time, ending.local.time_s() / scales.time_s),
            reward(weights.precision * 0.5, (ending.distance / (0.05 * frame.target.width)).sqrt()),
        ]
    });
    for (name, value) in ["fuel", "time", "precision"].into_iter().zip(rewards.unwrap_or_default()) {
        part(name, value);
    }
    if let Some(points) = battle_points(ending) {
        part("battle", -0.3 * points);
    }
}

fn routed(frame: &LandingFrame, ending: &Ending, weights: Weights, part: impl Parts) {
    let scales = Scales::along(frame, frame.route_length(frame.start_position()));
    graded(frame, ending, weights, scales, || frame.route_length(ending.local.position()), part);
}

/// A soft landing on the roof of a cave must be worth no more than a crash in its shaft, or no pilot would ever look for
/// the way in. So with distance, the terms for how it came down fade into one fixed penalty.
fn search(
    setup: &FlightSetup,
    frame: &LandingFrame,
    ending: &Ending,
    weights: Weights,
    mut part: impl Parts,
) {
    /// At this distance along the route, they count for half.
    const NEAR_M: f64 = 40.0;
    const ASTRAY: f64 = 3.0;
    /// Without this, hovering would cost nothing but the run's steps.
    const OUT_OF_TIME: f64 = 0.5;
    if ending.outcome == Outcome::Landed || !setup.itinerary.0.is_empty() {
        return mission(setup, frame, ending, weights, part);
    }
    let way = frame.route_length(ending.local.position()) / NEAR_M;
    let nearness = 1.0 / (1.0 + way * way);
    routed(frame, ending, weights, |name, value| {
        part(name, value * if name == "distance" { 2.0 } else { nearness })
    });
    let astray = ASTRAY + if ending.outcome == Outcome::Timeout { OUT_OF_TIME } else { 0.0 };
    part("astray", -(1.0 - nearness) * astray);
}

/// Charging for hits would breed pilots that crash before they can be shot, so only a success pays for avoiding them.
fn combat(
    setup: &FlightSetup,
    frame: &LandingFrame,
    ending: &Ending,
    weights: Weights,
    mut part: impl Parts,
) {
    const UNHARMED: f64 = 10.0;
    const LEFT_PER_HIT: f64 = 0.8;
    const PER_FOE_POINT: f64 = 0.9;
    let is_shot_down = ending.outcome == Outcome::Crashed(Cause::ShotDown);
    mission(setup, frame, &Ending { damage: None, ..*ending }, weights, |name, value| {
        if !is_shot_down || matches!(name, "distance" | "mission") {
            part(name, value);
        }
    });
    // Only some of an endless run's worlds have a battle.
    let Some(Damage { taken, foes_left }) = ending.damage else { return };
    part("hull", if ending.succeeded() { UNHARMED * libm::pow(LEFT_PER_HIT, taken) } else { 0.0 });
    part("foes", -PER_FOE_POINT * foes_left);
}

fn mission(
    setup: &FlightSetup,
    frame: &LandingFrame,
    ending: &Ending,
    weights: Weights,
    mut part: impl Parts,
) {
    /// This is more than the penalty for any distance, so that no flight gains by stopping short of a waypoint.
    const PER_WAYPOINT: f64 = 6.0;
    let waypoints = &setup.itinerary.0;
    if waypoints.is_empty() {
        return routed(frame, ending, weights, part);
    }
    let way_m = |waypoint: &Waypoint, from: Point| frame.ground().route_length(from, waypoint.goal());
    part("mission", PER_WAYPOINT * ending.waypoints_passed as f64);
    if !ending.succeeded() {
        let next = &waypoints[ending.waypoints_passed.min(waypoints.len() - 1)].1;
        // To land and stay down, with stages left, is to give up.
        part("arrival", arrival(if ending.outcome.is_safe() { Outcome::OffPad } else { ending.outcome }));
        let tolerances = Tolerances { half_pad_m: (next.pad.width / 2.0).max(1.0), ..Tolerances::of(frame) };
        let penalties = tolerances.penalties(&ending.local, way_m(next, ending.local.position()));
        penalties.for_each(|(name, value)| part(name, value));
        return;
    }
    let mut scales = Scales::default();
    let mut from = frame.start_position();
    for (_, waypoint) in waypoints {
        let leg = Scales::along(frame, way_m(waypoint, from));
        (scales.delta_v, scales.time_s) = (scales.delta_v + leg.delta_v, scales.time_s + leg.time_s);
        from = waypoint.goal();
    }
    // A long mission has more ways to fail, so it cannot afford to care as much for thrift.
    let share = 1.0 / waypoints.len().min(3) as f64;
    let weights = Weights { fuel: weights.fuel * share, time: weights.time * share, ..weights };
    let aside_m = waypoints.last().map_or(0.0, |(_, last)| last.aside_m);
    let pad_x = frame.ground().nearest_pad(ending.local.x).map_or(0.0, |pad| pad.centre.x);
    let ending = Ending { distance: (ending.local.x - pad_x - aside_m).abs(), ..*ending };
    graded(frame, &ending, weights, scales, || 0.0, part);
}

fn plan(frame: &LandingFrame, ending: &Ending, weights: Weights, time_scale_s: f64, mut part: impl Parts) {
    let (limits, craft) = (&frame.scenario.landing, &ending.local);
    let is_under_fire = ending.damage.is_some();
    // Penalties must outweigh what breaking a limit saves, however the objective is weighted.
    let strictness = (weights.fuel + weights.time).max(1.0);
    let excess = |value: f64, limit: f64| (value.abs() - 0.98 * limit).max(0.0);
    // The craft can stand this far from the pad's centre.
    let room_m = (frame.target.width / 2.0 - LEG_M).max(0.0);

    let too_fast = excess(ending.speed(), limits.max_speed)
        .max(excess(craft.vy, limits.vertical_limit()) + excess(craft.vx, limits.horizontal_limit()));
    let miss_m = match ending.outcome {
        Outcome::Landed => 0.0,
        outcome if !outcome.touched_ground() => frame.way_to_target(craft.position()),
        _ => (frame.way_to_target(craft.position()) - 0.9 * room_m).max(0.0),
    };
    // Under fire a plan can spend all its segments on the way, and must be pressed to keep one for braking. With
    // fuel nearly free, it would learn to loiter out of sight.
    let (speed_cost, least_fuel_weight) = if is_under_fire { (6.0, 0.6) } else { (3.0, 0.0) };

    part("arrival", if ending.outcome.touched_ground() { 0.0 } else { -20.0 * strictness });
    part("speed", -speed_cost * strictness * too_fast);
    part("tilt", -strictness * excess(ending.tilt(), limits.max_tilt));
    part("distance", -20.0 * strictness * miss_m / time_scale_s);
    part("fuel", -weights.fuel.max(least_fuel_weight) * delta_v(frame, ending));
    part("time", -weights.time * frame.scenario.craft.first_acceleration() * craft.time_s());
    part("precision", -weights.precision * 20.0 * ending.distance.min(room_m) / room_m.max(1.0));
    if let Some(points) = battle_points(ending) {
        part("battle", -(12.0 * strictness) * points);
    }
}
