//! The way from anywhere round a large body to just short of a pad: into a circular orbit, down to a low
//! point before the pad, and braking from there. It keeps no state, so it can also direct a person.

use crate::math::geometry::{Point, point};
use crate::math::vectors::heading;
use crate::sim::craft::tick::Craft;
use crate::sim::round::flight::RoundFlight;
use crate::sim::round::globe::Spot;
use crate::sim::round::horizon::Horizon;
use crate::sim::round::orbit::Orbit;

/// The low point's height above the pad, as a share of the body's radius: 15 km on the Moon.
const LOW_POINT: f64 = 0.0086;
/// An orbit whose high and low points differ by more than this share of the radius is first made round.
const ROUND_ENOUGH: f64 = 0.15;
/// Braking is planned at this share of the engine, which leaves the rest to hold the craft up.
const BRAKING: f64 = 0.78;
/// Braking ends this far short of the pad and above it, with this velocity. Guidance lands from there.
const GATE: Point = point(170.0, 230.0);
const GATE_VELOCITY: Point = point(13.0, -13.0);
/// The share of what is left that a burn gains each second, gentle enough at the end for a person's keys.
const TAPER: f64 = 0.3;
/// A burn ends when it has this little left to gain, in m/s.
const CLOSE_ENOUGH: f64 = 0.3;
/// Orbits matter once reaching one takes the engine longer than this.
const ORBIT_WORTH_S: f64 = 30.0;
/// In low points: an orbit that dips under the first will hit the ground, and a craft under the second is low.
const COMMITTED_HEIGHT: f64 = 0.2;
const LOW_HEIGHT: f64 = 3.0;
/// In orbital speeds: braking begins only under the first, and under the second only the landing is left.
const FASTEST_BRAKING: f64 = 1.2;
const LANDING_SPEED: f64 = 0.6;
/// The square of the speed at the low point, over that of a circular orbit there.
const LOW_POINT_EXCESS: f64 = 1.03;
/// Braking that has begun goes on this far outside its planned arc, and up to this near the gate.
const ARC_MARGIN: f64 = 1.1;
const GATE_MARGIN: f64 = 1.05;
/// In shares of the engine: the braking that is worth beginning, and what may go to holding its height.
const LEAST_BRAKING: f64 = 0.2;
const MOST_BRAKING: f64 = 1.1;
const LEAST_LIFT: f64 = -0.6;
const MOST_LIFT: f64 = 0.85;
/// The lowering burn may begin with this many degrees round to go (so, just passed), and goes on down to the other.
const LOWERING_FROM: f64 = 352.0;
const LOWERING_UNTIL: f64 = 2.0;
/// The curve in height is planned over at least this long, or it would grow wild near the gate.
const SHORTEST_CURVE_S: f64 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Burn {
    Capture,
    Lowering,
    Braking,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Direction {
    pub burn: Burn,
    /// Until it begins. Zero while it lasts.
    pub wait_s: f64,
    /// Where it begins, from the body's centre.
    pub place: Point,
    /// Where to point the craft.
    pub heading: Point,
    pub throttle: f64,
}

/// Where a few seconds of engine make an orbit, the pad can simply be flown to.
pub fn is_needed(flight: &RoundFlight, spot: &Spot) -> bool {
    (flight.world.bodies[spot.body].mu / spot.level).sqrt() > ORBIT_WORTH_S * flight.greatest_acceleration()
}

/// None once there is only the landing left.
pub fn direct(flight: &RoundFlight, spot: &Spot) -> Option<Direction> {
    let (craft, body, push) =
        (&flight.craft, &flight.world.bodies[spot.body], flight.greatest_acceleration().max(1e-6));
    let (orbit, horizon) =
        (Orbit::new(body, craft.position(), craft.velocity()), Horizon::over(body, craft.position()));
    if !is_needed(flight, spot) {
        return None;
    }
    let (unrolled, is_burning) = (flight.world.unrolled(craft, spot), craft.valve > 0.0);
    let now = |burn, acceleration: Point| {
        let (heading, throttle) =
            (acceleration.normalize_or(horizon.up), (acceleration.length() / push).min(1.0));
        Some(Direction { burn, wait_s: 0.0, place: orbit.offset, heading, throttle })
    };
    let later = |burn, degrees: f64, early_s: f64| {
        let wait_s = (orbit.seconds_to(degrees)? - early_s).max(0.01);
        let place = orbit.place_after(degrees * wait_s / (wait_s + early_s))?;
        Some(Direction { burn, wait_s, place, heading: -orbit.velocity.normalize_or_zero(), throttle: 0.0 })
    };
    let to_gain = |speed: f64| horizon.whole(point(orbit.sense * speed, 0.0)) - orbit.velocity;

    let (low_point, pad_height) = (LOW_POINT * body.radius, spot.level - body.radius);
    let to_pad = orbit.degrees_to(heading(spot.bearing));
    let braking = (unrolled.vx * unrolled.vx - GATE_VELOCITY.x * GATE_VELOCITY.x)
        / (2.0 * (to_pad.to_radians() * spot.level - GATE.x));
    let is_committed = orbit.low() < pad_height + COMMITTED_HEIGHT * low_point;
    // The speed at the low point as it will be: one that followed the burns would move their places.
    let low_speed_squared = LOW_POINT_EXCESS * body.mu / (spot.level + low_point);
    let braking_degrees = (low_speed_squared / (2.0 * BRAKING * push) / spot.level).to_degrees();
    let is_due =
        to_pad < braking_degrees * if is_burning { ARC_MARGIN } else { 1.0 } && braking < MOST_BRAKING * push;
    let is_low =
        unrolled.y < LOW_HEIGHT * low_point && orbit.ground_speed() < FASTEST_BRAKING * orbit.orbital_speed();
    if is_low
        && (is_due || is_committed)
        && braking > LEAST_BRAKING * push
        && unrolled.x.abs() > GATE_MARGIN * GATE.x
    {
        let parts = brake(&unrolled, braking, orbit.sense) + point(0.0, weight(&orbit));
        // Holding its height comes first; a little too much speed only overshoots.
        let up = parts.y.clamp(LEAST_LIFT * push, MOST_LIFT * push);
        let room = (push * push - up * up).sqrt();
        return now(Burn::Braking, horizon.whole(point(parts.x.clamp(-room, room), up)));
    }
    if is_low && orbit.ground_speed() < LANDING_SPEED * orbit.orbital_speed() {
        return None;
    }

    let to_braking = (to_pad - braking_degrees).rem_euclid(360.0);
    let to_lowering = (to_braking + 180.0).rem_euclid(360.0);
    let (here, there) = (orbit.offset.length(), spot.level + low_point);
    let lowering = to_gain((2.0 * body.mu * there / (here * (here + there))).sqrt());
    let spread = orbit.high().map_or(f64::MAX, |high| high - orbit.low()) / body.radius;
    let is_low_enough = !is_committed
        && spread < 1.0
        && orbit.place_after(to_braking).is_some_and(|place| place.length() < there + low_point);
    let has_excess = orbit.velocity.length() > orbit.orbital_speed() + CLOSE_ENOUGH;
    // Lowering a high orbit makes it far from round, which must not be taken for a reason to round it.
    let is_lowering = match is_burning {
        true => {
            !(LOWERING_UNTIL..=LOWERING_FROM).contains(&to_lowering)
                && !is_committed
                && (spread < ROUND_ENOUGH || !has_excess)
        }
        false => to_lowering > LOWERING_FROM && !is_committed && spread < ROUND_ENOUGH && !is_low_enough,
    };
    if is_lowering && lowering.length() > CLOSE_ENOUGH {
        return now(Burn::Lowering, TAPER * lowering);
    }
    if is_low_enough {
        return later(Burn::Braking, to_braking, 0.0);
    }
    if spread < ROUND_ENOUGH && !is_committed && !(is_burning && has_excess) {
        return later(Burn::Lowering, to_lowering, 0.0);
    }
    let rounding = to_gain(orbit.orbital_speed());
    let (to_low, half_burn_s) = (orbit.degrees_to_low(), rounding.length() / push / 2.0);
    let can_wait =
        !is_burning && !is_committed && orbit.seconds_to(to_low).is_some_and(|wait_s| wait_s > half_burn_s);
    if can_wait { later(Burn::Capture, to_low, half_burn_s) } else { now(Burn::Capture, TAPER * rounding) }
}

/// Gravity, less what going round the body takes off it.
fn weight(orbit: &Orbit) -> f64 {
    (-orbit.potential_energy() - orbit.ground_speed() * orbit.ground_speed()) / orbit.offset.length()
}

/// Steady braking along the ground, and the gentlest curve in height that meets the gate at the same time.
fn brake(unrolled: &Craft<f64>, braking: f64, sense: f64) -> Point {
    let time_s = ((unrolled.vx.abs() - GATE_VELOCITY.x) / braking).max(SHORTEST_CURVE_S);
    let climb = 6.0 * (GATE.y - unrolled.y) / (time_s * time_s)
        - (4.0 * unrolled.vy + 2.0 * GATE_VELOCITY.y) / time_s;
    point(-sense * braking, climb)
}
