//! The public types. Each is opaque, so that what is behind it can change.

mod environment;
mod film;
mod network;
mod picture;
mod policy;
mod run;

use std::path::Path;
use std::sync::Arc;

pub use environment::{Environment, Interface, State, VectorEnvironment};
pub use film::Film;
pub use network::{Layer, Network, Trial};
pub use picture::{Look, Picture};
pub use policy::Policy;
pub use run::{Run, Settings};

use crate::choice::Choice;
use crate::environment::CraftState;
use crate::error::{Error, Result, refuse};
use crate::pictures;
use crate::pictures::pilots::{moved_words, pilot_picture, recorded_swarm};
use crate::run::memory::MemoryRun;
use crate::run::swarms::flown_swarm;
use crate::sim::recording::Recording;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::files;
use crate::store::exports::picture::check_extension;
use crate::store::formats::pilot::{OwnFlight, SavedPilot};
use crate::train::config::settings::{Request, TrainingFlags};
use crate::train::evaluation::{Evaluation, TestFlights, USUAL_EPISODES, UnseenFlights, evaluate};
use crate::train::execution::executor::Executor;
use crate::words::counted;

/// A world, a craft and a goal.
pub struct Scenario {
    sampler: FlightSampler,
    training: TrainingFlags,
}

/// Something that flies a craft.
pub struct Pilot(SavedPilot);

/// A finished flight.
pub struct Flight(Recording);

/// A run in memory, which takes the course that `perilune train` would.
pub struct Evolution(MemoryRun);

impl Scenario {
    /// Loads a built-in by name, a scenario file or an elevation profile.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        Self::load_with_warnings(name).map(|(scenario, _)| scenario)
    }

    /// `load`, with what the author of the file should know, such as keys that have no effect.
    pub fn load_with_warnings(name: impl AsRef<Path>) -> Result<(Self, Vec<String>)> {
        let store::scenario::Opened { sampler, training, warnings, .. } = store::scenario::open(&[name])?;
        Ok((Self { sampler, training }, warnings))
    }

    /// A scenario from the text of a file, with its warnings. It has this name, unless the text gives one.
    pub fn from_toml(name: &str, text: &str) -> Result<(Self, Vec<String>)> {
        let store::scenario::Opened { sampler, training, warnings, .. } =
            store::scenario::open_text(name, text)?;
        Ok((Self { sampler, training }, warnings))
    }

    /// The whole scenario, as text for `from_snapshot`, which then needs none of its files.
    pub fn snapshot(&self) -> String {
        serde_json::json!((&self.sampler.scenario, self.training)).to_string()
    }

    /// The scenario that gave this `snapshot`.
    pub fn from_snapshot(snapshot: &str) -> Result<Self> {
        let (scenario, training) = files::read_json(&mut snapshot.as_bytes())
            .map_err(|error| Error::input(format!("this is not a snapshot of a scenario: {error}")))?;
        Ok(Self { sampler: FlightSampler::new(scenario)?, training })
    }

    /// The name that its file gives, or else the file's own.
    pub fn name(&self) -> &str {
        &self.sampler.scenario.name
    }

    /// Flies the flight that `seed` draws, as `perilune fly` does. For a plan, give its `Pilot::own_seed`.
    pub fn fly(&self, pilot: &Pilot, seed: u64) -> Result<Flight> {
        Ok(Flight(pilot.0.pilot.fly(&Arc::new(self.sampler.showcase(seed)?), seed)))
    }

    /// Judges a pilot as `perilune eval` does by default: a plan, or a pilot of an archive, on the one flight
    /// that it was evolved for, and any other on 1,000 unseen flights.
    pub fn test(&self, pilot: &Pilot) -> Result<Evaluation> {
        match pilot.0.own_seed_on(&self.sampler.scenario) {
            Some(seed) => {
                evaluate(&Executor::new(Some(1))?, TestFlights::Showcase(&self.sampler, seed), &pilot.0.pilot)
            }
            None => self.evaluate(pilot, 0, USUAL_EPISODES),
        }
    }

    /// Flies flights that training never sees, as `perilune eval --seed` does. For a plan, use `test`.
    pub fn evaluate(&self, pilot: &Pilot, seed: u64, episodes: u64) -> Result<Evaluation> {
        evaluate(
            &Executor::new(None)?,
            UnseenFlights { sampler: &self.sampler, seed, episodes },
            &pilot.0.pilot,
        )
    }
}

impl Pilot {
    /// Loads a pilot file, a run's best pilot, `champion`, `explorer`, `fighter`, `specialist` or `autopilot`.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        store::formats::pilot::open(name).map(Self)
    }

    /// The seed of the one flight that a plan, or a pilot of an archive, was evolved for. Other pilots have none.
    pub fn own_seed(&self) -> Option<u64> {
        self.0.own_seed()
    }

    /// Its genome.
    pub fn genes(&self) -> &[f32] {
        &self.0.pilot.genes
    }

    /// The ticks of 0.02 s between its decisions.
    pub fn decide_every(&self) -> u32 {
        self.0.pilot.spec.decide_every
    }

    fn network(&self) -> Result<&crate::pilot::policies::network::Network> {
        match &self.0.pilot.spec.policy {
            crate::pilot::Policy::Network(network) => Ok(network),
            _ => refuse!(
                "this pilot is a plan or the autopilot, and only a network has weights and acts on an observation: any pilot can give an environment's `expert_action`"
            ),
        }
    }

    /// The names of a network's inputs, in order.
    pub fn senses(&self) -> Result<Vec<&'static str>> {
        Ok(self.network()?.senses().iter().map(|sense| sense.name()).collect())
    }

    /// The names of a network's outputs, in order.
    pub fn commands(&self) -> Result<Vec<&'static str>> {
        Ok(self.network()?.commands().iter().map(|channel| channel.name()).collect())
    }

    /// A network's action in an environment that has its senses and commands.
    pub fn act(&self, observation: &[f32]) -> Result<Vec<f32>> {
        let network = self.network()?;
        if observation.len() != network.senses().len() {
            refuse!(
                "this pilot has {}, but the observation has {}",
                counted(network.senses().len(), "sense"),
                observation.len()
            );
        }
        if observation.iter().any(|value| value.is_nan()) {
            refuse!("the observation has a NaN");
        }
        Ok(network.outputs(self.genes(), observation))
    }

    /// A network's layers as plain matrices, from the senses to the commands.
    pub fn layers(&self) -> Result<Vec<Layer>> {
        self.network().map(|network| Layer::all_of(network, self.genes()))
    }

    /// Writes a pilot file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        check_extension(path.as_ref(), "a pilot", &["json", "txt"])?;
        files::save(path.as_ref(), |out| out.write_all(self.0.to_json().as_bytes()))
    }
}

impl Flight {
    /// Loads a flight file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        store::formats::flight::load(path.as_ref()).map(Self)
    }

    /// Writes a flight file, for `perilune replay` and `shot`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        check_extension(path.as_ref(), "a flight", &["flight", "json", "txt"])?;
        store::formats::flight::save(path.as_ref(), &self.0)
    }

    /// Draws flights as ghosts over the ground of the first. If their grounds differ, each is moved so that its
    /// pad is the first one's, and the picture says so.
    pub fn ghosts(flights: &[&Self], look: &Look) -> Result<Picture> {
        let recordings: Vec<&Recording> = flights.iter().map(|flight| &flight.0).collect();
        let Some((swarm, are_moved)) = recorded_swarm(&recordings) else {
            refuse!("there are no flights to draw")
        };
        let line = counted(flights.len(), "flight") + moved_words(are_moved);
        Picture::of(look, |framing| {
            pilot_picture(&Arc::new(swarm), [&recordings[0].scenario.name, &line], false, framing)
        })
    }

    /// `landed`, `off_pad`, `crashed`, `timeout` or `lost`.
    pub fn outcome(&self) -> &'static str {
        self.0.ending.outcome.name()
    }

    /// How long it lasted.
    pub fn seconds(&self) -> f64 {
        self.0.duration_s()
    }

    /// The fuel that it burnt, in kg.
    pub fn fuel_used(&self) -> f64 {
        self.0.ending.craft.fuel_used
    }

    /// Its score.
    pub fn score(&self) -> f64 {
        self.0.score.total()
    }

    /// Whether it landed with every goal of the scenario met.
    pub fn succeeded(&self) -> bool {
        self.0.is_won()
    }

    /// The craft at each tick, and at the end. Ticks are left out of a long coast.
    pub fn trajectory(&self) -> Vec<CraftState> {
        let crafts = self.0.log.frames.iter().map(|frame| &frame.craft).chain([&self.0.log.last]);
        crafts.map(|craft| CraftState::of(craft, self.0.scenario.craft.fuel)).collect()
    }

    /// Draws the whole path. This needs a graphics adapter, but no display.
    pub fn picture(&self, width: u32, height: u32) -> Result<Picture> {
        self.picture_with(&Look::new(width, height))
    }

    /// `picture`, with the choices of `perilune shot`.
    pub fn picture_with(&self, look: &Look) -> Result<Picture> {
        Picture::of(look, |framing| pictures::flights::flight_picture(&self.0, &self.0.scenery(), framing))
    }
}

impl Evolution {
    /// Starts from random genomes, and flies the first generation. The settings are those of the scenario's
    /// `[training]`, but for its seed and its limits.
    pub fn new(scenario: &Scenario, seed: u64) -> Result<Self> {
        let request = Request { seed: Some(seed), ..scenario.training.request };
        let mut run = MemoryRun::new(&scenario.sampler.scenario, &request, Executor::new(None)?)?;
        run.train(1).map(|_| Self(run))
    }

    /// Trains until there have been `generations` in all, and returns the best pilot so far.
    pub fn train(&mut self, generations: u64) -> Result<Pilot> {
        let pilot = self.0.train(generations)?;
        Ok(Pilot(SavedPilot { pilot, own_flight: OwnFlight::of(&self.0.trainer.config, 0) }))
    }

    /// Draws the latest generation as ghosts. This needs a graphics adapter, but no display.
    pub fn picture(&self, width: u32, height: u32) -> Result<Picture> {
        let MemoryRun { trainer, history } = &self.0;
        let summary = pictures::runs::summary_of(&trainer.config, Default::default(), history.rows());
        Picture::of(&Look::new(width, height).with_charts(), |framing| {
            pictures::runs::swarm_picture(&Arc::new(flown_swarm(trainer)), &summary, framing)
        })
    }
}
