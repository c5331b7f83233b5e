//! What an environment keeps of a flight besides its episode, and what it reports of it.

use std::sync::Arc;

use super::FlightSource;
use crate::scenario::Handling;
use crate::sim::craft::tick::Craft;
use crate::sim::mission::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;

/// What came of one action.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The change in the fitness that the flight would have if it ended now.
    pub reward: f64,
    /// It has landed, crashed or left the world.
    pub terminated: bool,
    /// It has run out of time.
    pub truncated: bool,
    /// `Some` once it is over.
    pub result: Option<FlightResult>,
}

/// How a flight in an environment ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FlightResult {
    /// `landed`, `off_pad`, `crashed`, `timeout` or `lost`.
    pub outcome: &'static str,
    /// It landed, with every goal of the scenario met.
    pub succeeded: bool,
    /// The flight's worth, by the fitness that training on this scenario has by default.
    pub fitness: f64,
    /// The fuel that was burnt, in kg.
    pub fuel_used: f64,
    /// The flight's length, in seconds.
    pub time: f64,
    /// A reset draws the same flight from it, and so does `perilune fly --seed` unless grounds are shared.
    pub seed: u64,
}

/// A craft as it truly is, whatever its sensors say.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CraftState {
    /// The seconds since the flight began.
    pub time: f64,
    /// Its x and y in the world, in metres.
    pub position: [f64; 2],
    /// Its velocity along those, in m/s.
    pub velocity: [f64; 2],
    /// The degrees clockwise from upright.
    pub angle: f64,
    /// The fuel that is left, in kg.
    pub fuel: f64,
}

impl CraftState {
    pub(crate) fn of(craft: &Craft<f64>, full_tank: f64) -> Self {
        Self {
            time: craft.time_s(),
            position: [craft.x, craft.y],
            velocity: [craft.vx, craft.vy],
            angle: craft.angle,
            fuel: (full_tank - craft.fuel_lacking()).max(0.0),
        }
    }
}

/// One flight's draw, actions and rewards.
#[derive(Clone)]
pub struct Account {
    pub source: Arc<FlightSource>,
    pub seed: u64,
    pub setup: Arc<FlightSetup>,
    /// The actions so far, end to end. Flights are deterministic, so these lead to the present again.
    pub(super) actions: Vec<f32>,
    /// A vector has taken this many more, and has yet to write them here.
    pub(super) unwritten: usize,
    /// It is kept here because thousands of setups do not stay in the cache.
    pub(super) has_thrusters: bool,
    /// The fitness that the rewards so far have brought it to.
    pub(super) worth: f64,
    pub(super) is_over: bool,
}

impl Account {
    pub(super) fn new(source: Arc<FlightSource>, seed: u64, setup: Arc<FlightSetup>) -> Self {
        let has_thrusters = setup.scenario.craft.handling == Handling::Thrusters;
        Self {
            source,
            seed,
            setup,
            actions: Vec::new(),
            unwritten: 0,
            has_thrusters,
            worth: 0.0,
            is_over: false,
        }
    }

    /// The rewards of a flight add up to its fitness less a constant, so no way of flying can farm them.
    pub(super) fn settle(&mut self, worth: f64, ending: Option<&Ending>) -> Step {
        let reward = worth - std::mem::replace(&mut self.worth, worth);
        self.is_over = ending.is_some();
        let result = ending.map(|ending| FlightResult {
            outcome: ending.outcome.name(),
            succeeded: ending.succeeded(),
            fitness: worth,
            fuel_used: ending.craft.fuel_used,
            time: ending.craft.time_s(),
            seed: self.seed,
        });
        let truncated = ending.is_some_and(|ending| ending.outcome == Outcome::Timeout);
        Step { reward, terminated: self.is_over && !truncated, truncated, result }
    }
}
