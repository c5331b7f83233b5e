//! `manifest.json`: all that decides the course of a run, in types that only this file's format shapes.
//!
//! A new key must be optional, and its absence must mean what runs did before it existed.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::pilot::StoredDesign;
use super::{files, format1};
use crate::choice::choice;
use crate::error::{Result, refuse};
use crate::evolve::OptimizerKind;
use crate::evolve::genetic::{Crossover, Noise};
use crate::pilot::Policy;
use crate::scenario::{Scenario, Weights};
use crate::train::champion::ChampionPolicy;
use crate::train::config::{Edit, Method, RunConfig};
use crate::train::fitness::Fitness;
use crate::train::flights::FlightPolicy;
use crate::train::settings::{Genome, Limits, Objective, Preset, Settings};

const FORMAT: u32 = 2;

pub(super) struct Manifest {
    pub physics: u32,
    pub limits: Limits,
    pub config: RunConfig,
}

#[derive(Serialize, Deserialize)]
struct ManifestFile {
    format: u32,
    physics: u32,
    limits: StoredLimits,
    scenario: Scenario,
    settings: StoredSettings,
    /// Format 1 has neither of these two.
    design: Option<StoredDesign>,
    method: Option<StoredMethod>,
    edits: Vec<StoredEdit>,
}

#[derive(Serialize, Deserialize)]
struct StoredLimits {
    generations: Option<u64>,
    steps: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct StoredEdit {
    generation: u64,
    scenario: Scenario,
    showcase_seed: u64,
}

/// Pilot files hold these too, to say how they were trained.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSettings {
    seed: u64,
    preset: Preset,
    genome: Genome,
    optimizer: OptimizerKind,
    objective: Objective,
    population: usize,
    episodes: usize,
    decide_every: u32,
    mutation_rate: f64,
    mutation_strength: f64,
    elites: usize,
    tournament: usize,
    crossover: Crossover,
}

/// Copies the named fields from one struct into another.
macro_rules! convert {
    ($from:expr => $to:ident) => {
        convert!($from => $to: seed preset genome optimizer objective population episodes decide_every
            mutation_rate mutation_strength elites tournament crossover)
    };
    ($from:expr => $to:ident: $($field:ident)*) => { $to { $($field: $from.$field.clone(),)* } };
}

impl StoredSettings {
    pub fn of(settings: &Settings) -> Self {
        convert!(settings => Self)
    }
}

choice!(FitnessName { Textbook = "textbook", Graded = "graded", Plan = "plan", });

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMethod {
    /// Without them, every generation flies the showcase.
    pub sampled_flights: Option<StoredSampling>,
    /// Without it, the champion is the best on the showcase.
    pub validation: Option<StoredValidation>,
    pub fitness: FitnessName,
    pub weights: Weights,
    pub mutation: Noise,
    pub restart_after: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSampling {
    pub hard_flights: bool,
    pub time_limit: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredValidation {
    pub failure_cost: f64,
    pub with_centre: bool,
}

impl StoredMethod {
    fn of(method: &Method) -> Self {
        let (fitness, weights) = match method.fitness {
            Fitness::Textbook => (FitnessName::Textbook, Weights::default()),
            Fitness::Graded(weights) => (FitnessName::Graded, weights),
            Fitness::Plan { weights, .. } => (FitnessName::Plan, weights),
        };
        Self {
            sampled_flights: match method.flights {
                FlightPolicy::Showcase => None,
                FlightPolicy::Sampled { hard_flights, time_limit_s } => {
                    Some(StoredSampling { hard_flights, time_limit: time_limit_s })
                }
            },
            validation: match method.champion {
                ChampionPolicy::BestOnShowcase => None,
                ChampionPolicy::Validated { failure_cost, with_centre } => {
                    Some(StoredValidation { failure_cost, with_centre })
                }
            },
            fitness,
            weights,
            mutation: method.noise,
            restart_after: method.restart_after,
        }
    }

    fn restore(self, policy: &Policy) -> Result<Method> {
        let Self { weights, mutation: noise, restart_after, .. } = self;
        let fitness = match (self.fitness, policy) {
            (FitnessName::Textbook, _) => Fitness::Textbook,
            (FitnessName::Graded, _) => Fitness::Graded(weights),
            (FitnessName::Plan, Policy::Plan(plan)) => {
                Fitness::Plan { weights, time_scale_s: plan.time_scale_s }
            }
            (FitnessName::Plan, _) => refuse!("the fitness `plan` is only for plans"),
        };
        weights.check()?;
        let flights = self.sampled_flights.map_or(FlightPolicy::Showcase, |stored| FlightPolicy::Sampled {
            hard_flights: stored.hard_flights,
            time_limit_s: stored.time_limit,
        });
        let champion = self.validation.map_or(ChampionPolicy::BestOnShowcase, |stored| {
            ChampionPolicy::Validated { failure_cost: stored.failure_cost, with_centre: stored.with_centre }
        });
        Ok(Method { flights, champion, fitness, noise, restart_after })
    }
}

pub(super) fn load(path: &Path) -> Result<Manifest> {
    restore(files::stream_json(path, "run", FORMAT)?).map_err(|error| error.at(path.display()))
}

fn restore(file: ManifestFile) -> Result<Manifest> {
    let ManifestFile { physics, limits, scenario, .. } = file;
    let settings = convert!(file.settings => Settings);
    file.edits.iter().map(|edit| &edit.scenario).chain([&scenario]).try_for_each(Scenario::check)?;
    settings.check()?;
    let (design, method) = match (file.design, file.method) {
        _ if file.format == 1 => {
            (format1::design(&scenario, &settings)?, format1::method(&scenario, &settings))
        }
        (Some(design), Some(method)) => (design, method),
        _ => refuse!("is damaged: it needs both `design` and `method`"),
    };
    let design = design.restore()?;
    let method = method.restore(&design.policy)?;
    let edit =
        |StoredEdit { generation, scenario, showcase_seed }| Edit { generation, scenario, showcase_seed };
    let config =
        RunConfig { scenario, settings, design, method, edits: file.edits.into_iter().map(edit).collect() };
    Ok(Manifest { physics, limits: convert!(limits => Limits: generations steps), config })
}

pub(super) fn save(path: &Path, physics: u32, limits: Limits, config: &RunConfig) -> Result<()> {
    let file = ManifestFile {
        format: FORMAT,
        physics,
        limits: convert!(limits => StoredLimits: generations steps),
        scenario: config.scenario.clone(),
        settings: StoredSettings::of(&config.settings),
        design: Some(StoredDesign::of(&config.design)),
        method: Some(StoredMethod::of(&config.method)),
        edits: config
            .edits
            .iter()
            .map(|edit| convert!(edit => StoredEdit: generation scenario showcase_seed))
            .collect(),
    };
    files::save_json(path, &file)
}
