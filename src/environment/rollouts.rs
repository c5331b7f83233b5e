//! Flights that a policy of the caller's flies to their ends, side by side.

use std::ops::Range;
use std::sync::Arc;

use super::account::Account;
use super::{FlightSource, FlightState, Task};
use crate::error::{Result, refuse};
use crate::sim::recording::Recording;
use crate::train::evaluation::{Evaluator, unseen_stream};

/// Each keeps every tick, which may come to megabytes.
const MOST_RECORDED: usize = 10_000;

pub struct Rollouts {
    task: Arc<Task>,
    flights: Vec<FlightState>,
}

impl Rollouts {
    /// So many pilots, all on the flight of a seed.
    pub fn on_one_flight(
        task: &Arc<Task>,
        source: &Arc<FlightSource>,
        seed: u64,
        count: usize,
    ) -> Result<Self> {
        if !(1..=MOST_RECORDED).contains(&count) {
            refuse!("`count` must be from 1 to {MOST_RECORDED}, not {count}");
        }
        Ok(Self {
            task: task.clone(),
            flights: vec![FlightState::new(task, source.draw(seed)?, true); count],
        })
    }

    /// Some of the flights of `eval`, by their numbers.
    pub fn unseen(
        task: &Arc<Task>,
        source: &Arc<FlightSource>,
        seed: u64,
        episodes: Range<u64>,
    ) -> Result<Self> {
        let begin = |episode| {
            let setup = source.sampler.draw(unseen_stream(seed, episode), None)?;
            Ok(FlightState::new(task, Account::new(source.clone(), seed, setup.into()), false))
        };
        Ok(Self { task: task.clone(), flights: episodes.map(begin).collect::<Result<_>>()? })
    }

    pub fn is_over(&self) -> bool {
        self.flights.iter().all(|flight| flight.account.is_over)
    }

    /// There is a row for each flight. One that is over keeps its last.
    pub fn observations(&self) -> Vec<f32> {
        self.flights.iter().flat_map(|flight| &flight.observation).copied().collect()
    }

    pub fn step(&mut self, actions: &[f32]) -> Result<()> {
        self.task.check_actions(actions, self.flights.len())?;
        for (flight, action) in self.flights.iter_mut().zip(actions.chunks(self.task.commands.len())) {
            if !flight.account.is_over {
                flight.step(action);
            }
        }
        Ok(())
    }

    pub fn add_to(&self, evaluator: &mut Evaluator) {
        self.flights.iter().for_each(|flight| evaluator.add(&flight.account.setup, &flight.episode.result()));
    }

    /// Each comes with its fitness.
    pub fn into_recordings(self) -> impl Iterator<Item = (Recording, f64)> {
        self.flights.into_iter().map(|flight| {
            let fitness = flight.account.worth;
            (flight.into_recording(), fitness)
        })
    }
}
