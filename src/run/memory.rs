//! A run that is saved nowhere. It takes the same course as one on disk.

use crate::error::{Error, Result};
use crate::pilot::Pilot;
use crate::scenario::Scenario;
use crate::train::config::RunConfig;
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;
use crate::train::history::History;
use crate::train::trainer::Trainer;

pub struct MemoryRun {
    pub trainer: Trainer,
    pub history: History,
}

impl MemoryRun {
    pub fn new(scenario: &Scenario, request: &Request, executor: Executor) -> Result<Self> {
        let trainer = Trainer::new(RunConfig::new(scenario, request)?, executor)?;
        Ok(Self { trainer, history: History::default() })
    }

    /// Trains until there have been `generations` in all, and returns the pilot that a run ending there saves.
    pub fn train(&mut self, generations: u64) -> Result<Pilot> {
        while self.trainer.generation() < generations {
            self.history.push(self.trainer.step()?);
        }
        self.trainer.hold_last_contest()?;
        self.trainer.best_pilot().ok_or_else(|| Error::failure("no generation has flown yet"))
    }
}
