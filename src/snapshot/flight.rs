//! A moment of one flight, live or replayed.

use std::sync::Arc;

use super::scenery::Scenery;
use crate::scenario::Scenario;
use crate::sim::forecast::Forecast;
use crate::sim::outcome::{Cause, Ending, Touchdown};
use crate::sim::recording::{Frame, Recording};
use crate::sim::shape::{FEET, HULL};
use crate::sim::tick::{Craft, TICK_S};

pub struct Moment<'a> {
    pub scenario: &'a Scenario,
    pub scenery: &'a Scenery,
    pub seed: u64,
    /// The flight's clock, which runs on after its end so that the dust can settle.
    pub time_s: f64,
    pub craft: Craft<f64>,
    /// Every tick so far.
    pub past: &'a [Frame],
    pub ending: Option<Ending>,
    pub forecast: Option<&'a Forecast>,
}

impl Recording {
    pub fn scenery(&self) -> Arc<Scenery> {
        let (start, end) = (self.frames[0].craft.position(), self.ending.craft.position());
        let goal = self.ground.nearest_pad(end.x).map_or(end, |pad| pad.centre);
        Scenery::new(self.ground.clone(), start, goal, self.scenario.air.density > 0.0)
    }

    pub fn moment<'a>(&'a self, scenery: &'a Scenery, time_s: f64) -> Moment<'a> {
        let (craft, past, ending) = (
            self.craft_at(time_s),
            self.frames_until(time_s),
            (time_s >= self.duration_s()).then_some(self.ending),
        );
        Moment {
            scenario: &self.scenario,
            scenery,
            seed: self.seed,
            time_s,
            craft,
            past,
            ending,
            forecast: None,
        }
    }
}

impl Moment<'_> {
    /// From the lowest part of the craft to the ground straight under that part.
    pub fn altitude(&self) -> f64 {
        altitude(self.scenery, &self.craft)
    }

    /// Why touching the ground below, just as the craft is now, would be a crash.
    pub fn fault(&self) -> Option<Cause> {
        let ground = &self.scenery.ground;
        let slope = ground.below(self.craft.position()).map_or(0.0, |(segment, _)| ground.slope(segment));
        let supposed = Touchdown {
            velocity: self.craft.velocity(),
            tilt: self.craft.angle.abs(),
            foot_first: true,
            slope,
        };
        self.ending.map_or_else(|| supposed.fault(&self.scenario.landing), |ending| ending.outcome.cause())
    }

    pub fn fuel_fraction(&self) -> f64 {
        self.scenario.craft.fuel_fraction(self.craft.fuel_used)
    }

    /// Under a fifth of the tank. The `f32` tick may leave a crumb, so empty means under a millionth.
    pub fn fuel_warning(&self) -> Option<FuelWarning> {
        match self.fuel_fraction() {
            ..1e-6 => Some(FuelWarning::Empty),
            ..0.2 => Some(FuelWarning::Low),
            _ => None,
        }
    }

    pub fn since_end_s(&self) -> Option<f64> {
        self.ending.map(|ending| (self.time_s - ending.craft.time_s()).max(0.0))
    }

    /// Over the last tick.
    pub fn acceleration(&self) -> crate::math::geometry::Point {
        self.past.last_chunk().map_or_else(Default::default, |[before, after]| {
            (after.craft.velocity() - before.craft.velocity()) / TICK_S
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FuelWarning {
    Low,
    Empty,
}

pub fn altitude(scenery: &Scenery, craft: &Craft<f64>) -> f64 {
    let clearance = |part| {
        let at = craft.place(part);
        // Looking from the craft's own level finds the ground even under a foot that has just touched it.
        let ground = scenery
            .ground
            .below(at.with_y(at.y.max(craft.y)))
            .map_or_else(|| scenery.ground.surface(at.x), |(_, height)| height);
        at.y - ground
    };
    FEET.into_iter().chain(HULL.corners()).map(clearance).fold(f64::MAX, f64::min).max(0.0)
}
