//! One flight that is steered a step at a time. A copy of it is a saved state.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::account::Account;
use super::{CraftState, FlightSource, Sampling, Step, StoredTask, Task, bounded, clipped};
use crate::error::{Error, Result, refuse};
use crate::pilot::Pilot;
use crate::pilot::senses::observe;
use crate::pilot::senses::sensors::{SensorSpec, Sensors};
use crate::scenario::Scenario;
use crate::sim::PHYSICS_REVISION;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::tick::TICKS_PER_SECOND;
use crate::sim::episode::Episode;
use crate::sim::recording::{FlightLog, Recording};
use crate::sim::setup::sampler::FlightSampler;

#[derive(Clone)]
pub struct FlightState {
    pub task: Arc<Task>,
    pub account: Account,
    pub episode: Episode,
    /// Only a flight that may be drawn or saved has one.
    pub log: Option<FlightLog>,
    pub observation: Vec<f32>,
    sensors: Sensors<f32>,
    /// The flight at the earlier decisions that late senses still tell of, from the oldest on.
    pub(super) recent: VecDeque<Episode>,
}

/// What it takes to fly to a state again.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    version: String,
    scenario: Scenario,
    sampling: Sampling,
    task: StoredTask,
    seed: u64,
    actions: Vec<f32>,
    /// The bits of the place that the actions led to.
    position: [u64; 2],
}

fn version() -> String {
    format!("{} with physics revision {PHYSICS_REVISION}", env!("CARGO_PKG_VERSION"))
}

fn fly_a_tick(episode: &mut Episode, log: &mut Option<FlightLog>, commands: Commands) {
    match log {
        Some(log) => _ = log.step(episode, commands),
        None => _ = episode.step(commands),
    }
}

impl FlightState {
    /// Begins an account's flight, and takes the actions that it already has.
    pub(super) fn new(task: &Arc<Task>, mut account: Account, is_logged: bool) -> Self {
        let actions = std::mem::take(&mut account.actions);
        let mut episode = Episode::new(account.setup.clone());
        let mut log = is_logged.then(|| FlightLog::new(&episode));
        task.scripted.sail_to_drop(&mut episode, |episode, commands| fly_a_tick(episode, &mut log, commands));
        (account.worth, account.is_over) = (account.source.worth(&episode), false);
        let mut state = Self {
            task: task.clone(),
            account,
            episode,
            log,
            observation: vec![0.0; task.senses.len()],
            sensors: Sensors::new(SensorSpec::of(&task.senses), 0.0),
            recent: VecDeque::new(),
        };
        state.observe();
        actions.chunks(task.commands.len()).for_each(|action| _ = state.step(action));
        state
    }

    /// The same state, with the log that it may lack.
    pub(super) fn logged(&self) -> Self {
        if self.log.is_some() { self.clone() } else { Self::new(&self.task, self.account.clone(), true) }
    }

    /// The action must have been checked. Once the flight is over, nothing more happens and there is no reward.
    pub(super) fn step(&mut self, action: &[f32]) -> Step {
        if !self.account.is_over {
            self.account.actions.extend(clipped(action));
            self.remember();
        }
        let Self { task, account, episode, log, .. } = self;
        let own = task.commands_of(action, account.has_thrusters);
        let commands = task.scripted.complete(episode, episode.destination(), own);
        for _ in 0..task.decide_every() {
            if !episode.has_result(task.until) {
                fly_a_tick(episode, log, commands);
            }
        }
        let step = account.settle(account.source.worth(episode), task.result(episode).as_ref());
        self.observe();
        step
    }

    fn remember(&mut self) {
        let delay_ticks = self.account.setup.scenario.sensors.delay * TICKS_PER_SECOND;
        if delay_ticks > 0.0 {
            // The instant that is told of lies between two decisions.
            let kept = (delay_ticks / f64::from(self.task.decide_every())) as usize + 2;
            self.recent.push_back(self.episode.clone());
            self.recent.drain(..self.recent.len().saturating_sub(kept));
        }
    }

    fn observe(&mut self) {
        let Self { task, episode, sensors, observation, .. } = self;
        let Some(destination) = episode.destination() else { return };
        sensors.read(episode, destination, |view| observe(&task.senses, view, observation));
        observation.iter_mut().for_each(|sense| *sense = bounded(*sense));
    }

    pub fn craft(&self) -> CraftState {
        CraftState::of(&self.episode.craft(), self.account.setup.scenario.craft.fuel)
    }

    pub fn action_of(&self, pilot: &Arc<Pilot>) -> Vec<f32> {
        self.task.action_of(pilot, &self.episode).collect()
    }

    pub fn into_recording(self) -> Recording {
        let Some(log) = self.log else { return self.logged().into_recording() };
        Recording { assisted: true, ..log.into_recording(self.episode, self.account.seed) }
    }

    /// Refuses an environment in which the flight would not go on as it does here.
    pub(super) fn check_fits(&self, task: &Task, source: &FlightSource) -> Result<()> {
        let own = &self.account.source;
        if !Arc::ptr_eq(&own.scenario, &source.scenario) && own.scenario != source.scenario {
            let [theirs, ours] = [&own.scenario.name, &source.scenario.name];
            let other = if theirs == ours { "another scenario of that name" } else { ours };
            refuse!("this state is of the scenario {theirs}, and the environment has {other}");
        }
        let arguments = [
            ("senses", self.task.senses == task.senses),
            ("commands", self.task.commands == task.commands),
            ("decide_every", self.task.decide_every() == task.decide_every()),
            ("grounds", own.sampling.grounds == source.sampling.grounds),
            ("max_episode_steps", own.sampling.time_limit_s == source.sampling.time_limit_s),
        ];
        match arguments.iter().find(|(_, is_same)| !is_same) {
            Some((name, _)) => refuse!("this state is of an environment that differs in its `{name}`"),
            None => Ok(()),
        }
    }

    /// Text for `from_snapshot`, which then needs no file.
    pub fn snapshot(&self) -> String {
        let Account { source, seed, actions, .. } = &self.account;
        serde_json::json!(Snapshot {
            version: version(),
            scenario: Scenario::clone(&source.scenario),
            sampling: source.sampling,
            task: self.task.stored(),
            seed: *seed,
            actions: actions.clone(),
            position: self.craft().position.map(f64::to_bits),
        })
        .to_string()
    }

    pub fn from_snapshot(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: String,
        }
        let damaged =
            |problem: &dyn std::fmt::Display| Error::input(format!("this is not a state: {problem}"));
        let header: Header = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        if header.version != version() {
            refuse!("this state is from Perilune {}, and this is {}", header.version, version());
        }
        let Snapshot { scenario, sampling, task, seed, actions, position, .. } =
            serde_json::from_str(text).map_err(|error| damaged(&error))?;
        let task = task.task().ok_or_else(|| damaged(&"its senses or commands are not known"))?;
        task.check_actions(&actions, actions.len() / task.commands.len()).map_err(|error| damaged(&error))?;
        let mut account = FlightSource::new(&FlightSampler::new(scenario)?, sampling)?.draw(seed)?;
        account.actions = actions;
        let state = Self::new(&task, account, true);
        if state.craft().position.map(f64::to_bits) != position {
            refuse!("this state is damaged, or from another version of Perilune: its actions lead elsewhere");
        }
        Ok(state)
    }
}
