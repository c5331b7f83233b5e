//! Experiments with the game's own tick, where there is no ground to get in the way.

use crate::error::Result;
use crate::math::geometry::{Point, point};
use crate::scenario::Scenario;
use crate::scene::ui::chart::Series;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::{Craft, FlatField, Physics, TICK_S, TICKS_PER_SECOND, tick};
use crate::store;
use crate::strokes::Color;

/// Charts take one tick in so many.
const TICKS_PER_POINT: usize = 5;

pub fn classic() -> Result<Scenario> {
    Ok((*store::scenario::builtin("classic")?.scenario).clone())
}

/// The craft begins at the origin.
pub fn launched(velocity: Point, degrees: f64) -> Craft<f64> {
    Craft { vx: velocity.x, vy: velocity.y, ..Craft::default() }.turned_to(degrees)
}

/// A craft at every tick, from its start on. Never empty.
pub struct Track(pub Vec<Craft<f64>>);

impl Track {
    /// `throttle` is asked with the number of each tick.
    pub fn fly(
        scenario: &Scenario,
        start: Craft<f64>,
        duration_s: f64,
        throttle: impl Fn(f64) -> f64,
    ) -> Self {
        let physics = Physics::new(scenario, 0.0);
        let world = FlatField { physics: &physics, gust_phase: 0.0 };
        let next = |craft: &Craft<f64>| {
            let commands = Commands { throttle: throttle(craft.ticks), ..Commands::default() };
            Some(tick(craft, &commands, &physics, &world))
        };
        let ticks = (duration_s * TICKS_PER_SECOND).round() as usize;
        Self(std::iter::successors(Some(start), next).take(ticks + 1).collect())
    }

    fn index(&self, time_s: f64) -> usize {
        ((time_s * TICKS_PER_SECOND).round() as usize).min(self.0.len() - 1)
    }

    /// The craft at the nearest tick.
    pub fn at(&self, time_s: f64) -> Craft<f64> {
        self.0[self.index(time_s)]
    }

    /// The mean over the tick that ends then, or over the first.
    pub fn acceleration(&self, time_s: f64) -> Point {
        let before_s = (self.at(time_s).time_s() - TICK_S).max(0.0);
        (self.at(before_s + TICK_S).velocity() - self.at(before_s).velocity()) / TICK_S
    }

    /// A measure against time.
    pub fn series(&self, name: &str, color: Color, measure: impl Fn(&Craft<f64>) -> f64) -> Series {
        let crafts = self.0.iter().step_by(TICKS_PER_POINT);
        Series::new(name, color, crafts.map(|craft| point(craft.time_s(), measure(craft))))
    }
}
