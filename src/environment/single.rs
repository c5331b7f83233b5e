//! One environment, which keeps its flight to be drawn or saved.

use std::sync::Arc;

use super::source::Series;
use super::{FlightSource, FlightState, Step, Task};
use crate::error::{Error, Result, refuse};

pub struct SingleEnvironment {
    pub task: Arc<Task>,
    pub source: Arc<FlightSource>,
    series: Series,
    present: Option<FlightState>,
}

impl SingleEnvironment {
    pub fn new(task: Arc<Task>, source: Arc<FlightSource>) -> Self {
        Self { task, source, series: Series::default(), present: None }
    }

    /// A new source holds from this flight on, unless the flight cannot be drawn.
    pub fn reset(&mut self, seed: Option<u64>, source: Option<Arc<FlightSource>>) -> Result<()> {
        let source = source.unwrap_or_else(|| self.source.clone());
        let account = source.draw(self.series.next_seed(seed)?)?;
        (self.present, self.source) = (Some(FlightState::new(&self.task, account, true)), source);
        Ok(())
    }

    pub fn step(&mut self, action: &[f32]) -> Result<Step> {
        self.task.check_actions(action, 1)?;
        let Some(state) = &mut self.present else { refuse!("reset the environment before its first step") };
        Ok(state.step(action))
    }

    /// It always has a log.
    pub fn state(&self) -> Result<&FlightState> {
        self.present.as_ref().ok_or_else(|| Error::input("there is no flight until the environment is reset"))
    }

    /// Later flights are still those of the environment's own series.
    pub fn restore(&mut self, state: &FlightState) -> Result<()> {
        state.check_fits(&self.task, &self.source)?;
        self.present = Some(state.logged());
        Ok(())
    }
}
