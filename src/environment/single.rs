//! One environment, in any world, as an `Episode`.

use std::sync::Arc;

use super::{Group, Series, Step, Task, bounded};
use crate::error::{Result, refuse};
use crate::pilot::{Controller, Pilot};
use crate::sim::commands::{Commands, Steering};
use crate::sim::episode::Episode;
use crate::sim::outcome::Ending;
use crate::sim::recording::{Log, Recording};
use crate::sim::setup::FlightSetup;
use crate::train::fitness::Fitness;

/// A group of one. In a battle, the guns and the airship are worked as for any machine pilot.
pub(super) struct ScalarFlight {
    episode: Episode,
    controller: Controller,
    /// All that the controller last asked for, of which the steering is replaced.
    orders: Commands,
    log: Option<Log>,
    fitness: Fitness,
}

impl ScalarFlight {
    pub fn new(observer: &Arc<Pilot>, fitness: Fitness, setup: &Arc<FlightSetup>, keeps_log: bool) -> Self {
        let (episode, controller) = (Episode::new(setup.clone()), Controller::new(observer.clone(), setup));
        let mut flight = Self {
            log: keeps_log.then(|| Log::new(&episode)),
            episode,
            controller,
            orders: Commands::default(),
            fitness,
        };
        while flight.episode.is_slung() && flight.episode.ending.is_none() {
            let orders = flight.controller.decide_now(&flight.episode);
            flight.hold(orders);
        }
        flight
    }

    fn hold(&mut self, commands: Commands) {
        for _ in 0..self.controller.pilot.design.decide_every {
            match &mut self.log {
                _ if self.episode.ending.is_some() => return,
                Some(log) => _ = log.step(&mut self.episode, commands),
                None => _ = self.episode.step(commands),
            }
        }
    }
}

impl Group for ScalarFlight {
    fn begin(&mut self, _: usize, setup: &Arc<FlightSetup>) {
        *self = Self::new(&self.controller.pilot, self.fitness, setup, self.log.is_some());
    }

    fn fly(&mut self, steering: &[Option<Steering<f32>>]) {
        if let [Some(Steering { throttle, turn, side, hold })] = *steering {
            self.hold(Commands { throttle, turn, side, hold, ..self.orders });
        }
    }

    fn ending(&self, _: usize) -> Option<&Ending> {
        self.episode.ending.as_ref()
    }

    fn worth(&self, _: usize) -> f64 {
        let Self { episode, fitness, .. } = self;
        match (&episode.ending, fitness.tolerances(&episode.setup)) {
            (Some(ending), _) => fitness.total(&episode.setup, ending),
            // As on lanes, to the last bit.
            (None, Some(tolerances)) => {
                Fitness::out_of_time(tolerances.penalty_product(&episode.out_of_time().local))
            }
            (None, None) => fitness.total(&episode.setup, &episode.out_of_time()),
        }
    }

    fn observe(&mut self, row: &mut [f32], _: usize) {
        self.orders = self.controller.decide_now(&self.episode);
        row.iter_mut().zip(&self.controller.neurons).for_each(|(value, &sense)| *value = bounded(sense));
    }
}

/// It keeps its flight, to be drawn or saved.
pub struct SingleEnvironment {
    pub task: Task,
    pub observation: Vec<f32>,
    present: Option<(Series, ScalarFlight)>,
}

impl SingleEnvironment {
    pub fn new(task: Task) -> Self {
        Self { observation: vec![0.0; task.senses.len()], task, present: None }
    }

    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let mut series = Series::next(&self.task, seed, self.present.as_mut().map(|(series, _)| series))?;
        let mut flight = ScalarFlight::new(&self.task.observer, self.task.fitness, &series.setup, true);
        series.worth = flight.worth(0);
        flight.observe(&mut self.observation, self.task.senses.len());
        self.present = Some((series, flight));
        Ok(())
    }

    /// Once the flight is over, nothing more happens and there is no reward.
    pub fn step(&mut self, action: &[f32]) -> Result<Step> {
        self.task.check_actions(action, 1)?;
        let Some((series, flight)) = &mut self.present else {
            refuse!("reset the environment before its first step")
        };
        flight.fly(&[Some(self.task.steering(action, series))]);
        flight.observe(&mut self.observation, self.task.senses.len());
        Ok(series.settle(flight, 0))
    }

    /// The flight so far, with its seed.
    pub fn so_far(&self) -> Result<(&Episode, &Log, u64)> {
        match &self.present {
            Some((series, ScalarFlight { episode, log: Some(log), .. })) => Ok((episode, log, series.seed)),
            _ => refuse!("there is no flight until the environment is reset"),
        }
    }

    pub fn recording(&self) -> Result<Recording> {
        let (episode, log, seed) = self.so_far()?;
        Ok(Recording { assisted: true, ..log.clone().into_recording(episode.clone(), seed) })
    }
}
