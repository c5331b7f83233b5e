//! Flights that someone else's algorithm steers, a decision at a time: observations out, actions in, and a reward.

mod account;
mod lanes;
mod rollouts;
mod single;
mod source;
mod state;
mod threads;
mod vector;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use account::{Account, CraftState, FlightResult, Step};
pub use rollouts::Rollouts;
use serde::{Deserialize, Serialize};
pub use single::SingleEnvironment;
pub use source::{FlightSource, Sampling, seed_in_series};
pub use state::FlightState;
pub use vector::Environments;

use crate::choice::Choice;
use crate::error::{Result, refuse};
use crate::pilot::control::scripted::Scripted;
use crate::pilot::policies::network;
use crate::pilot::senses::Sense;
use crate::pilot::senses::sensors::SensorSpec;
use crate::pilot::{Controller, Pilot};
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::episode::{Episode, Until};
use crate::sim::mission::outcome::Ending;
use crate::words::counted;

/// No observation is larger. Usual flights keep well within it, so pilots see the same here as anywhere.
pub const OBSERVATION_LIMIT: f32 = 20.0;

/// What is observed and commanded. An environment keeps it when its scenario changes.
#[derive(Debug, Clone)]
pub struct Task {
    pub senses: Vec<Sense>,
    pub commands: Vec<Channel>,
    scripted: Scripted,
    until: Until,
}

/// A task by the names of its parts, as a snapshot has it.
#[derive(Serialize, Deserialize)]
struct StoredTask {
    senses: Vec<String>,
    commands: Vec<Channel>,
    decide_every: u32,
}

impl Task {
    pub fn new(senses: Vec<Sense>, commands: Vec<Channel>, decide_every: u32) -> Arc<Self> {
        let scripted = Scripted::besides(&commands, decide_every, false);
        Arc::new(Self { until: SensorSpec::of(&senses).until(), senses, commands, scripted })
    }

    pub fn decide_every(&self) -> u32 {
        self.scripted.decide_every
    }

    /// None while the flight goes on.
    fn result(&self, episode: &Episode) -> Option<Ending> {
        episode.has_result(self.until).then(|| episode.result())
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
    #[inline]
    fn commands_of(&self, action: &[f32], has_thrusters: bool) -> Commands {
        let hold = has_thrusters.into();
        network::commands_from(clipped(action), &self.commands, Commands { hold, ..Commands::default() })
    }

    /// The action that a pilot would take now. It reads its own senses, and none of them is late.
    fn action_of(&self, pilot: &Arc<Pilot>, episode: &Episode) -> impl Iterator<Item = f32> {
        let commands = Controller::new(pilot.clone(), &episode.setup).commands(episode).clamped();
        let weapons = episode.battle.as_ref().map_or(1, |battle| battle.craft_gun().launchers.len().max(1));
        self.commands.iter().map(move |&channel| match (channel, commands.channel(channel)) {
            (Channel::Weapon, place) => (2.0 * place + 1.0) / weapons as f32 - 1.0,
            (_, value) if channel.is_sided() => value,
            (_, value) => 2.0 * value - 1.0,
        })
    }

    fn stored(&self) -> StoredTask {
        StoredTask {
            senses: self.senses.iter().map(|sense| sense.name().to_owned()).collect(),
            commands: self.commands.clone(),
            decide_every: self.decide_every(),
        }
    }
}

impl StoredTask {
    fn task(self) -> Option<Arc<Task>> {
        let senses = self.senses.iter().map(|name| Sense::named(name)).collect::<Option<_>>()?;
        (self.decide_every > 0 && !self.commands.is_empty())
            .then(|| Task::new(senses, self.commands, self.decide_every))
    }
}

fn clipped(action: &[f32]) -> impl Iterator<Item = f32> {
    action.iter().map(|value| value.clamp(-1.0, 1.0))
}

fn bounded(sense: f32) -> f32 {
    sense.clamp(-OBSERVATION_LIMIT, OBSERVATION_LIMIT)
}
