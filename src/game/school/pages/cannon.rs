//! A ball fired level from a mountain, and moved by the game's gravity and integrator.

use crate::math::geometry::{Point, point};
use crate::sim::craft::tick::{TICK_S, advance};
use crate::sim::round::gravity::{Body, pull_through_tick};
use crate::sim::round::orbit::Orbit;

/// Far taller than any real one, so that it can be seen.
const MOUNTAIN_M: f64 = 250e3;
const TICKS_PER_SAMPLE: u32 = 500;
const SAMPLE_S: f64 = TICKS_PER_SAMPLE as f64 * TICK_S;
/// A ball is followed no further than this many radii.
const REACH: f64 = 5.0;

#[derive(Debug, Clone, Copy)]
pub struct Ball {
    pub at: Point,
    pub velocity: Point,
}

pub enum Fate {
    Falls,
    Orbits,
    Escapes,
}

pub struct Cannon {
    /// It lies at the origin.
    pub moon: Body,
    /// The last shot, which is up to a million ticks and so is kept. Never empty.
    flight: Vec<Ball>,
}

impl Cannon {
    pub fn on(moon: Body) -> Self {
        let mut cannon = Self { moon, flight: Vec::new() };
        cannon.fire(0.0);
        cannon
    }

    pub fn muzzle(&self) -> Point {
        point(0.0, self.moon.radius + MOUNTAIN_M)
    }

    pub fn aimed(&self, speed: f64) -> Orbit {
        Orbit::new(&self.moon, self.muzzle(), point(speed, 0.0))
    }

    fn is_in_range(&self, at: Point) -> bool {
        (1.0..REACH).contains(&(at.length() / self.moon.radius))
    }

    /// The path that theory foretells, as far as the ground.
    pub fn conic(&self, speed: f64) -> impl Iterator<Item = Point> {
        let (orbit, radius) = (self.aimed(speed), self.moon.radius);
        (0..=360).map_while(move |degrees| {
            orbit.place_after(degrees.into()).filter(|at| at.length() >= 0.99 * radius)
        })
    }

    /// Flies until the ball is down, far away or round again.
    pub fn fire(&mut self, speed: f64) {
        if self.flight.first().is_some_and(|ball| ball.velocity.x == speed) {
            return;
        }
        let mut ball = Ball { at: self.muzzle(), velocity: point(speed, 0.0) };
        self.flight = vec![ball];
        for tick in 1.. {
            let pull = pull_through_tick(&[self.moon], ball.at, ball.velocity);
            let (x, vx) = advance(ball.at.x, ball.velocity.x, pull.x);
            let (y, vy) = advance(ball.at.y, ball.velocity.y, pull.y);
            let is_over = (ball.at.x < 0.0 && x >= 0.0) || !self.is_in_range(point(x, y));
            ball = Ball { at: point(x, y), velocity: point(vx, vy) };
            self.flight.extend((tick % TICKS_PER_SAMPLE == 0 || is_over).then_some(ball));
            if is_over {
                break;
            }
        }
    }

    pub fn fate(&self) -> Fate {
        let orbit = self.aimed(self.flight[0].velocity.x);
        match orbit.high() {
            None => Fate::Escapes,
            Some(_) if orbit.low() < 0.0 => Fate::Falls,
            Some(_) => Fate::Orbits,
        }
    }

    pub fn duration_s(&self) -> f64 {
        (self.flight.len() - 1) as f64 * SAMPLE_S
    }

    /// There is always at least the start.
    pub fn flown_by(&self, time_s: f64) -> &[Ball] {
        &self.flight[..=((time_s / SAMPLE_S).round() as usize).min(self.flight.len() - 1)]
    }
}
