//! The conic that a coasting craft follows round one body. Angles are degrees along its way.

use std::f64::consts::TAU;

use super::gravity::Body;
use crate::math::geometry::Point;
use crate::math::vectors::{bearing, heading};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    pub body: Body,
    /// Relative to the body.
    pub offset: Point,
    pub velocity: Point,
    /// 1 clockwise, -1 the other way.
    pub sense: f64,
    /// The distance a quarter turn from the low point.
    parameter: f64,
    /// Points at the low point.
    eccentricity: Point,
}

impl Orbit {
    pub fn new(body: &Body, at: Point, velocity: Point) -> Self {
        let (offset, velocity) = (at - body.at, velocity - body.velocity);
        let (momentum, mu) = (velocity.perp_dot(offset), body.mu.max(1e-30));
        let eccentricity = velocity.perp() * momentum / mu - offset.normalize_or_zero();
        let (sense, parameter) = (momentum.signum(), momentum * momentum / mu);
        Self { body: *body, offset, velocity, sense, parameter, eccentricity }
    }

    /// The speed of a circular orbit at this distance.
    pub fn orbital_speed(&self) -> f64 {
        (-self.potential_energy()).sqrt()
    }

    pub fn escape_speed(&self) -> f64 {
        self.orbital_speed() * std::f64::consts::SQRT_2
    }

    /// Energies are in joules to a kilogram.
    pub fn kinetic_energy(&self) -> f64 {
        self.velocity.length_squared() / 2.0
    }

    pub fn potential_energy(&self) -> f64 {
        -self.body.mu / self.offset.length().max(1e-9)
    }

    pub fn energy(&self) -> f64 {
        self.kinetic_energy() + self.potential_energy()
    }

    /// Along the ground, whichever way it is going.
    pub fn ground_speed(&self) -> f64 {
        self.velocity.perp_dot(self.offset.normalize_or_zero()).abs()
    }

    /// The height of the low point above the body's mean surface.
    pub fn low(&self) -> f64 {
        self.parameter / (1.0 + self.eccentricity.length()) - self.body.radius
    }

    /// None if it never comes back.
    pub fn high(&self) -> Option<f64> {
        (self.energy() < 0.0).then(|| -self.body.mu / self.energy() - self.low() - 2.0 * self.body.radius)
    }

    /// How far it has to go, from 0 to 360, to be in a direction from the body.
    pub fn degrees_to(&self, direction: Point) -> f64 {
        (self.sense * (bearing(direction) - bearing(self.offset))).rem_euclid(360.0)
    }

    pub fn degrees_to_low(&self) -> f64 {
        self.degrees_to(self.eccentricity)
    }

    /// Relative to the body. None in a direction that an open orbit never reaches.
    pub fn place_after(&self, degrees: f64) -> Option<Point> {
        let direction = heading(bearing(self.offset) + self.sense * degrees);
        let nearness = 1.0 + self.eccentricity.dot(direction);
        (nearness > 1e-9).then(|| direction * self.parameter / nearness)
    }

    /// It solves Kepler's equation, and is None if the craft never gets that far round.
    pub fn seconds_to(&self, degrees: f64) -> Option<f64> {
        let (e, now) = (self.eccentricity.length(), 360.0 - self.degrees_to_low());
        let mean_anomaly = |true_anomaly: f64| {
            let half = ((1.0 - e) / (1.0 + e)).abs().sqrt() * libm::tan(true_anomaly.to_radians() / 2.0);
            if e < 1.0 {
                2.0 * libm::atan(half) - 2.0 * e * half / (1.0 + half * half)
            } else {
                2.0 * e * half / (1.0 - half * half) - 2.0 * libm::atanh(half)
            }
        };
        let swept = mean_anomaly(now + degrees) - mean_anomaly(now);
        let axis = (self.body.mu / (2.0 * self.energy())).abs();
        let seconds =
            if e < 1.0 { swept.rem_euclid(TAU) } else { swept } * (axis * axis * axis / self.body.mu).sqrt();
        (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
    }
}
