//! Flights that someone else's algorithm steers, a decision at a time: observations out, actions in, and a reward.

mod lanes;
mod single;
mod vector;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use single::SingleEnvironment;
pub use vector::Environments;

use crate::error::{Result, refuse};
use crate::math::random::{Purpose, Random};
use crate::pilot::control::scripted::Scripted;
use crate::pilot::policies::network;
use crate::pilot::senses::Sense;
use crate::pilot::senses::sensors::SensorSpec;
use crate::scenario::Handling;
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::episode::{Episode, Until};
use crate::sim::mission::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::config::presets;
use crate::train::fitness::Fitness;
use crate::words::counted;

/// No observation is larger. Usual flights keep well within it, so pilots see the same here as anywhere.
pub const OBSERVATION_LIMIT: f32 = 20.0;

/// What is observed, commanded and rewarded.
pub struct Task {
    pub sampler: FlightSampler,
    pub senses: Vec<Sense>,
    pub commands: Vec<Channel>,
    scripted: Scripted,
    until: Until,
    fitness: Fitness,
}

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
    /// `perilune fly --seed` draws the same flight from it.
    pub seed: u64,
}

impl Task {
    pub fn new(
        sampler: FlightSampler,
        senses: Vec<Sense>,
        commands: Vec<Channel>,
        decide_every: u32,
    ) -> Result<Self> {
        presets::check_can_learn(&sampler.scenario)?;
        let scripted = Scripted::besides(&commands, decide_every, false);
        let until = SensorSpec::of(&senses).until();
        Ok(Self {
            until,
            fitness: presets::usual_fitness(&sampler.scenario),
            sampler,
            senses,
            commands,
            scripted,
        })
    }

    pub fn decide_every(&self) -> u32 {
        self.scripted.decide_every
    }

    /// None while the flight goes on.
    fn result(&self, episode: &Episode) -> Option<Ending> {
        episode.has_result(self.until).then(|| episode.result())
    }

    /// A flight's fitness, or if it has not ended, what that would be if its time ran out now.
    fn worth(&self, episode: &Episode) -> f64 {
        match (&episode.ending, self.fitness.tolerances(&episode.setup)) {
            (Some(ending), _) => self.fitness.total(&episode.setup, ending),
            // This gives the bits that lanes do.
            (None, Some(tolerances)) => Fitness::out_of_time(tolerances.penalty_product(&episode.craft())),
            (None, None) => self.fitness.total(&episode.setup, &episode.out_of_time()),
        }
    }

    fn check_actions(&self, actions: &[f32], count: usize) -> Result<()> {
        let each = self.commands.len();
        if actions.len() != count * each {
            refuse!(
                "an action has {}, which makes {} in all, and not {}",
                counted(each, "number"),
                count * each,
                actions.len()
            );
        }
        match actions.iter().position(|value| value.is_nan()) {
            Some(place) => refuse!("the `{}` of an action is NaN", self.commands[place % each].name()),
            None => Ok(()),
        }
    }

    /// Unless the action works the stability hold, that is on, so that `turn` is a rate for every craft.
    fn commands_of(&self, action: &[f32], series: &Series) -> Commands {
        let hold = series.has_thrusters.into();
        let outputs = action.iter().map(|value| value.clamp(-1.0, 1.0));
        network::commands_from(outputs, &self.commands, Commands { hold, ..Commands::default() })
    }
}

fn bounded(sense: f32) -> f32 {
    sense.clamp(-OBSERVATION_LIMIT, OBSERVATION_LIMIT)
}

/// The seed of a flight in the series that `first` begins, counting from 0.
pub fn seed_in_series(first: u64, index: u64) -> u64 {
    // Seeds stay exact as floating-point numbers.
    if index == 0 { first } else { Random::stream(first, Purpose::Environment, index, 0).bits() >> 11 }
}

/// One environment's series of flights, and the account of the present one.
struct Series {
    first_seed: u64,
    /// Flights before the present one.
    flown: u64,
    seed: u64,
    setup: Arc<FlightSetup>,
    /// Kept here because thousands of setups do not stay in the cache.
    has_thrusters: bool,
    /// The fitness that the rewards so far have brought it to.
    worth: f64,
    is_over: bool,
}

impl Series {
    fn at(task: &Task, first_seed: u64, flown: u64) -> Result<Self> {
        let seed = seed_in_series(first_seed, flown);
        let setup = Arc::new(task.sampler.showcase(seed)?);
        let has_thrusters = setup.scenario.craft.handling == Handling::Thrusters;
        Ok(Self { first_seed, flown, seed, setup, has_thrusters, worth: 0.0, is_over: false })
    }

    /// The flight of a seed, or else the one after `earlier`.
    fn next(task: &Task, seed: Option<u64>, earlier: Option<&mut Self>) -> Result<Self> {
        match (seed, earlier) {
            (Some(seed), _) => Self::at(task, seed, 0),
            (None, Some(earlier)) => {
                // A flight that cannot be drawn is passed over by the next attempt.
                earlier.flown += 1;
                Self::at(task, earlier.first_seed, earlier.flown)
            }
            (None, None) => refuse!("the first reset needs a seed"),
        }
    }

    /// The rewards of a flight add up to its fitness less a constant, so no way of flying can farm them.
    fn settle(&mut self, worth: f64, ending: Option<&Ending>) -> Step {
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
