//! Runs on disk, and the settings that they are trained with.

use std::path::Path;

use super::{Look, Network, Picture, Scenario};
use crate::error::{Error, Result};
use crate::pictures::runs::{summary, swarm_picture};
use crate::run::swarms::{Generation, run_swarm};
use crate::run::writer::RunWriter;
use crate::store;
use crate::train::config::RunConfig;
use crate::train::config::settings::TrainingFlags;
use crate::train::execution::executor::Executor;

/// Flags of `perilune train`. Those that are not set have their defaults.
#[derive(Debug, Clone, Default)]
pub struct Settings(pub(super) TrainingFlags);

/// A run's folder, as `perilune train` writes it.
pub struct Run(store::run::Run);

impl Settings {
    /// Sets a flag, by its name and its value as the command line has them, such as `mutation-rate` and `0.2`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.0.set(name, value).map_err(|problem| Error::input(format!("`{name}` {problem}")))
    }
}

impl Run {
    /// Begins a run in a folder, and trains nothing yet. `replace` is as `--force`.
    pub fn create(
        folder: impl AsRef<Path>,
        scenario: &Scenario,
        settings: &Settings,
        replace: bool,
    ) -> Result<Self> {
        let TrainingFlags { request, limits } = settings.0.or(&scenario.training);
        let config = RunConfig::new(&scenario.sampler.scenario, &request)?;
        RunWriter::start(folder.as_ref(), config, limits, &Executor::new(None)?, replace)
            .map(|writer| Self(writer.run))
    }

    /// Opens one, finished or not.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        store::run::Run::open(folder.as_ref()).map(Self)
    }

    /// Trains until the run's limits, or until `carry_on` says no, which is asked before each generation. Either
    /// way the run is saved. It uses all cores unless `threads` is given.
    pub fn train(&mut self, threads: Option<usize>, mut carry_on: impl FnMut() -> bool) -> Result<()> {
        let mut writer = RunWriter::resume(&self.0.folder, Default::default(), &Executor::new(threads)?)?;
        while !writer.is_finished() && carry_on() {
            writer.step()?;
        }
        writer.save()
    }

    /// The value of each flag that it uses, by the flag's name.
    pub fn settings(&self) -> Vec<(String, String)> {
        self.0.config.settings.used()
    }

    /// The run's own copy of its scenario, as at its start.
    pub fn scenario(&self) -> Result<Scenario> {
        let sampler = crate::sim::setup::sampler::FlightSampler::new(self.0.config.scenario.clone())?;
        Ok(Scenario { sampler, training: TrainingFlags::default() })
    }

    /// What makes pilots of its genomes, even if those are plans or gains.
    pub fn network(&self) -> Network {
        Network(self.0.config.clone())
    }

    /// The genomes of a generation, or of the last, end to end.
    pub fn genomes(&self, generation: Option<u64>) -> Result<Vec<f32>> {
        Ok(self.0.seek(generation, &Executor::new(None)?)?.population().genes().to_vec())
    }

    /// Draws a generation, or the last, as `perilune shot` does.
    pub fn picture(&self, generation: Option<u64>, look: &Look) -> Result<Picture> {
        let (generation, history) =
            (generation.map_or(Generation::Last, Generation::Number), self.0.history()?);
        let swarm = run_swarm(&self.0, generation, history.rows(), &Executor::new(None)?, drop)?;
        Picture::of(look, |framing| swarm_picture(&swarm, &summary(&self.0, history.rows()), framing))
    }
}
