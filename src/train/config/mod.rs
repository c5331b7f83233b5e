//! All that decides the course of a run.

pub mod defaults;
mod derived;
pub mod network_flags;
pub mod presets;
pub mod settings;

use std::sync::Arc;

use settings::{Settings, Switch};

use super::champion::ChampionPolicy;
use super::endless::Worlds;
use super::fitness::Fitness;
use super::flights::FlightPolicy;
use crate::error::Result;
use crate::evolve::SearchSettings;
use crate::evolve::breeding::{Breeding, Noise};
use crate::math::memo::Memo;
use crate::pilot::{PilotSpec, Policy};
use crate::scenario::{Scenario, ValidationError};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;

/// A run with every default resolved, so that it repeats whatever the defaults later become.
#[derive(Debug, Clone, PartialEq)]
pub struct RunConfig {
    pub scenario: Scenario,
    pub settings: Settings,
    pub spec: PilotSpec,
    pub method: Method,
    /// Of the pilot that it goes on from.
    pub first_genes: Option<Vec<f32>>,
    /// In order of generation.
    pub edits: Vec<Edit>,
}

/// What a run does that has no flag of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Method {
    pub flights: FlightPolicy,
    pub champion: ChampionPolicy,
    pub fitness: Fitness,
    /// Runs of format 1 count a landing with no foes left as a success, whatever other stages are undone.
    pub counts_stages: bool,
    /// In runs of format 1, CMA-ES keeps its step size through an edit.
    pub widens_cma: bool,
    pub settling: Option<u32>,
    pub noise: Noise,
    pub restart_after: Option<u32>,
}

/// From this generation on, the run has another scenario or showcase flight.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub generation: u64,
    pub scenario: Scenario,
    pub showcase_seed: u64,
}

/// Enough for all the worlds that a run keeps.
const DEVELOPED_WORLDS: usize = 160;
type DevelopedWorlds = Memo<u64, std::result::Result<FlightSampler, ValidationError>, DEVELOPED_WORLDS>;

/// The part of a run that has one scenario and one showcase.
#[derive(Debug, Clone)]
pub struct Phase {
    /// The generation at which it began, or 0: that of an edit, or of a new world on show.
    pub since: u64,
    /// The generation of the latest edit, or 0.
    pub edited: u64,
    pub scenario: Arc<Scenario>,
    pub(super) sampler: FlightSampler,
    /// The flights of these two may have a shorter time limit, and those of training may begin partway.
    pub(super) training: FlightSampler,
    pub(super) validation: FlightSampler,
    /// The one flight that every ghost flies.
    pub showcase: Arc<FlightSetup>,
    pub showcase_seed: u64,
    /// The samplers of the run's evolved worlds, by id.
    pub(super) developed: DevelopedWorlds,
}

impl RunConfig {
    /// Whether worlds evolve beside its pilots.
    pub fn is_endless(&self) -> bool {
        self.scenario.world.evolves && self.method.flights != FlightPolicy::Showcase
    }

    pub fn edit_at(&self, generation: u64) -> Option<&Edit> {
        self.edits.iter().rev().find(|edit| edit.generation <= generation)
    }

    pub(super) fn phase_at(&self, generation: u64) -> Result<Phase> {
        let (since, scenario, showcase_seed) = match self.edit_at(generation) {
            Some(edit) => (edit.generation, &edit.scenario, edit.showcase_seed),
            None => (0, &self.scenario, self.settings.seed),
        };
        let sampler = FlightSampler::new(scenario.clone())?;
        let showcase = Arc::new(sampler.showcase(showcase_seed)?);
        let [training, validation] = self.method.flights.samplers(sampler.clone());
        Ok(Phase {
            since,
            edited: since,
            developed: Memo::default(),
            scenario: sampler.scenario.clone(),
            training,
            validation,
            sampler,
            showcase,
            showcase_seed,
        })
    }

    /// The phase of a generation. In an endless run, its showcase is the world on show.
    pub fn phase_showing(&self, generation: u64, worlds: Option<&Worlds>) -> Result<Phase> {
        let mut phase = self.phase_at(generation)?;
        worlds.into_iter().try_for_each(|worlds| phase.show(worlds))?;
        Ok(phase)
    }

    pub fn search_settings(&self) -> SearchSettings {
        let Settings { population, elites, selection, tournament, crossover, mutation_rate, .. } =
            self.settings;
        let (noise, decays) = (self.method.noise, self.settings.mutation_decay == Switch::On);
        SearchSettings {
            genome_length: self.spec.gene_count(),
            population,
            first_genes: self.first_genes.clone(),
            new_genes: match (&self.spec.policy, &self.first_genes) {
                (Policy::Network(network), Some(genes)) => network.unused_weights(genes),
                _ => Vec::new(),
            },
            step: self.settings.mutation_strength,
            restart_after: self.method.restart_after,
            widens_cma: self.method.widens_cma,
            settling: self.method.settling,
            breeding: Breeding { elites, selection, tournament, crossover, mutation_rate, noise, decays },
        }
    }
}
