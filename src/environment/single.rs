//! One environment, which keeps its flight to be drawn or saved.

use super::{Series, Step, Task, bounded};
use crate::error::{Result, refuse};
use crate::pilot::senses::observe;
use crate::pilot::senses::sensors::{SensorSpec, Sensors};
use crate::sim::episode::Episode;
use crate::sim::recording::{FlightLog, Recording};

pub struct SingleEnvironment {
    pub task: Task,
    pub observation: Vec<f32>,
    sensors: Sensors<f32>,
    present: Option<(Series, Episode, FlightLog)>,
}

impl SingleEnvironment {
    pub fn new(task: Task) -> Self {
        let sensors = Sensors::new(SensorSpec::of(&task.senses), 0.0);
        Self { observation: vec![0.0; task.senses.len()], task, sensors, present: None }
    }

    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let mut series = Series::next(&self.task, seed, self.present.as_mut().map(|(series, ..)| series))?;
        let mut episode = Episode::new(series.setup.clone());
        let mut log = FlightLog::new(&episode);
        self.task.scripted.sail_to_drop(&mut episode, |episode, commands| _ = log.step(episode, commands));
        series.worth = self.task.worth(&episode);
        self.sensors = Sensors::new(self.sensors.spec.clone(), 0.0);
        self.present = Some((series, episode, log));
        self.observe();
        Ok(())
    }

    /// Once the flight is over, nothing more happens and there is no reward.
    pub fn step(&mut self, action: &[f32]) -> Result<Step> {
        let task = &self.task;
        task.check_actions(action, 1)?;
        let Some((series, episode, log)) = &mut self.present else {
            refuse!("reset the environment before its first step")
        };
        let own = task.commands_of(action, series);
        let commands = task.scripted.complete(episode, episode.destination(), own);
        for _ in 0..task.decide_every() {
            if !episode.has_result(task.until) {
                log.step(episode, commands);
            }
        }
        let step = series.settle(task.worth(episode), task.result(episode).as_ref());
        self.observe();
        Ok(step)
    }

    fn observe(&mut self) {
        let Some((_, episode, _)) = &self.present else { return };
        let Some(destination) = episode.destination() else { return };
        self.sensors
            .read(episode, destination, |view| observe(&self.task.senses, view, &mut self.observation));
        self.observation.iter_mut().for_each(|sense| *sense = bounded(*sense));
    }

    /// The flight so far, with its seed.
    pub fn so_far(&self) -> Result<(&Episode, &FlightLog, u64)> {
        match &self.present {
            Some((series, episode, log)) => Ok((episode, log, series.seed)),
            None => refuse!("there is no flight until the environment is reset"),
        }
    }

    pub fn recording(&self) -> Result<Recording> {
        let (episode, log, seed) = self.so_far()?;
        Ok(Recording { assisted: true, ..log.clone().into_recording(episode.clone(), seed) })
    }
}
