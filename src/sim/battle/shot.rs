//! The one model of launcher and projectile, and the aim that it needs.

use super::targets::TargetId;
use crate::math::geometry::Point;
use crate::math::vectors::{heading, reflected, signed_degrees, turned};
use crate::scenario::{Scenario, Side, WeaponSpec};
use crate::sim::craft::tick::{TICK_S, TICKS_PER_SECOND, advance_point};
use crate::sim::terrain::ground::Ground;

/// The share of its speed that a shot keeps in a ricochet.
pub const REBOUND: f64 = 0.75;

/// The air and gravity during a tick.
#[derive(Debug, Clone, Copy)]
pub struct Weather {
    pub gravity: f64,
    pub density: f64,
    pub wind: Point,
}

impl Weather {
    /// Gravity and drag. `drag` is area times coefficient over mass.
    pub fn on(&self, velocity: Point, drag: f64, weight: f64) -> Point {
        let through = velocity - self.wind;
        // However thick the air, one tick of drag can only stop a thing, never throw it back.
        Point::NEG_Y * self.gravity * weight
            - through * (self.density * drag / 2.0 * through.length()).min(TICKS_PER_SECOND)
    }
}

/// A place and a velocity.
pub type Motion = (Point, Point);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Launcher {
    pub weapon: usize,
    /// About how far its shots get.
    pub reach_m: f64,
    /// Until it has reloaded.
    pub wait_s: f64,
    /// Shots of the present salvo that are still to go, and the time until the next.
    pending: u32,
    next_s: f64,
}

impl Launcher {
    pub fn new(weapon: usize, scenario: &Scenario) -> Self {
        let reach_m = scenario.weapons[weapon].reach(scenario.air.density);
        Self { weapon, reach_m, wait_s: 0.0, pending: 0, next_s: 0.0 }
    }

    pub fn is_ready(&self) -> bool {
        self.wait_s <= 1e-9 && self.pending == 0
    }

    /// One tick. `launch` gets each shot that leaves in it, as degrees off the barrel.
    #[inline(always)]
    pub fn step(&mut self, spec: &WeaponSpec, trigger: bool, mut launch: impl FnMut(f64)) {
        if trigger && self.is_ready() {
            (self.wait_s, self.pending, self.next_s) = (spec.reload, spec.count, 0.0);
        }
        while self.pending > 0 && self.next_s <= 1e-9 {
            self.pending -= 1;
            self.next_s += spec.interval;
            launch(
                spec.spread * (f64::from(spec.count - 1) / 2.0 - f64::from(self.pending))
                    / f64::from(spec.count.max(2) - 1),
            );
        }
        (self.wait_s, self.next_s) = ((self.wait_s - TICK_S).max(0.0), self.next_s - TICK_S);
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// No two of a flight have the same.
    pub serial: usize,
    pub weapon: usize,
    pub side: Side,
    pub at: Point,
    pub velocity: Point,
    pub age_s: f64,
    /// What it homes on.
    pub tracked: Option<TargetId>,
}

impl Shot {
    /// One tick of flight, with no thought of what is in the way.
    #[inline(always)]
    pub fn fly(&mut self, spec: &WeaponSpec, weather: &Weather, quarry: Option<Motion>) {
        if let Some((at, velocity)) = quarry {
            let ahead_s = (at.distance(self.at) / self.velocity.length().max(1.0)).min(3.0);
            let most = spec.homing * TICK_S;
            self.velocity = turned(
                self.velocity,
                signed_degrees(self.velocity, at + velocity * ahead_s - self.at).clamp(-most, most),
            );
        }
        let mut acceleration = weather.on(self.velocity, spec.drag, spec.weight);
        if spec.acceleration != 0.0 {
            acceleration += self.velocity.normalize_or_zero() * spec.acceleration;
        }
        (self.at, self.velocity) = advance_point(self.at, self.velocity, acceleration);
        self.age_s += TICK_S;
    }

    /// Bounces off a segment of ground that it met at `spot`, if the angle is shallow enough.
    pub fn ricochets(&mut self, spec: &WeaponSpec, ground: &Ground, segment: usize, spot: Point) -> bool {
        let normal = ground.edge(segment).perp().normalize_or_zero();
        let is_shallow = -self.velocity.normalize_or_zero().dot(normal) < heading(spec.ricochet).x;
        if is_shallow {
            (self.at, self.velocity) = (spot + normal * 1e-3, reflected(self.velocity, normal) * REBOUND);
        }
        is_shallow
    }
}

/// The way to point a weapon so that its shot meets a target that holds its course, allowing for the fall,
/// the drag and the wind. None if the shot would not last that long.
pub fn lead(
    spec: &WeaponSpec,
    weather: &Weather,
    (from, own): Motion,
    (at, velocity): Motion,
) -> Option<Point> {
    let mut aim = at - from;
    if spec.homing > 0.0 || spec.acceleration > 0.0 {
        return Some(aim + velocity * (aim.length() / (spec.speed + spec.acceleration)).min(3.0));
    }
    let slowing = (weather.density * spec.drag / 2.0).max(1e-6);
    for _ in 0..5 {
        // Under drag alone, a shot covers ln(1 + k v t) / k.
        let (in_vacuum_s, rate) = (aim.length() / spec.speed, slowing * spec.speed);
        let flight_s = libm::expm1(rate * in_vacuum_s) / rate;
        if flight_s > spec.lifetime {
            return None;
        }
        let fall = weather.gravity
            * spec.weight
            * (flight_s * flight_s / 4.0 + (flight_s - in_vacuum_s) / (2.0 * rate));
        aim = at + velocity * flight_s + Point::Y * fall
            - from
            - own * in_vacuum_s
            - weather.wind * (flight_s - in_vacuum_s);
    }
    Some(aim)
}
