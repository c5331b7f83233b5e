//! `manifest.json`: all that decides the course of a run. It is written with every setting.
//!
//! A new key must be optional, and its absence must mean what runs did before it existed.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::format1;
use super::pilot;
use super::pilot::StoredSpec;
use super::scenario::StoredScenario;
use crate::choice::choice;
use crate::error::{Result, refuse};
use crate::evolve::OptimizerKind;
use crate::evolve::breeding::{Crossover, Noise};
use crate::evolve::selection::Selection;
use crate::pilot::Policy;
use crate::pilot::policies::network::Wiring;
use crate::scenario::{Scenario, Weights};
use crate::sim::craft::tick::TICK_S;
use crate::store::disk::files;
use crate::train::champion::ChampionPolicy;
use crate::train::config::network_flags::{HiddenLayers, SenseList};
use crate::train::config::presets;
use crate::train::config::settings::{Genome, Limits, Objective, Preset, Settings, Switch};
use crate::train::config::{Edit, Method, RunConfig};
use crate::train::fitness::Fitness;
use crate::train::fitness::measures::MeasurePair;
use crate::train::flights::{FlightPolicy, Sampling};

const FORMAT: u32 = 2;

pub struct Manifest {
    pub physics: u32,
    pub limits: Limits,
    pub config: RunConfig,
}

#[derive(Serialize, Deserialize)]
struct ManifestFile {
    format: u32,
    physics: u32,
    limits: StoredLimits,
    scenario: StoredScenario,
    settings: StoredSettings,
    /// Format 1 has neither of these two.
    #[serde(rename = "design")]
    spec: Option<StoredSpec>,
    method: Option<StoredMethod>,
    first_genes: Option<Vec<f32>>,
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
    scenario: StoredScenario,
    showcase_seed: u64,
}

/// Pilot files hold these too, to say how they were trained.
#[derive(Serialize, Deserialize)]
pub struct StoredSettings {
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
    /// Format 1 had none of the rest, and a pilot file has only those that `abridged` keeps.
    #[serde(skip_serializing_if = "Option::is_none")]
    senses: Option<SenseList>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<HiddenLayers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wiring: Option<Wiring>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selection: Option<Selection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mutation_decay: Option<Switch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hard_flights: Option<Switch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    behaviour: Option<MeasurePair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trade: Option<MeasurePair>,
}

/// Copies the named fields from one struct into another, with any others that are given.
macro_rules! convert {
    ($from:expr => $to:ident with $($given:ident)*) => {
        convert!($from => $to: seed preset genome optimizer objective population episodes decide_every
            mutation_rate mutation_strength elites tournament crossover; $($given)*)
    };
    ($from:expr => $to:ident: $($field:ident)* $(; $($given:ident)*)?) => {
        $to { $($field: $from.$field.clone(),)* $($($given,)*)? }
    };
}

impl StoredSettings {
    fn of(settings: &Settings) -> Self {
        let (senses, hidden, wiring) = (Some(settings.senses), Some(settings.hidden), Some(settings.wiring));
        let [mutation_decay, hard_flights] = [settings.mutation_decay, settings.hard_flights].map(Some);
        let [behaviour, trade] = [settings.behaviour, settings.trade].map(Some);
        let selection = Some(settings.selection);
        convert!(settings => Self with senses hidden wiring selection mutation_decay hard_flights behaviour trade)
    }

    /// Leaves out the settings that are as format 1 had them, and those that the optimiser has no use for.
    pub fn abridged(settings: &Settings) -> Self {
        let (senses, hidden, wiring) = format1::network_flags(settings.preset);
        let senses = Some(settings.senses).filter(|own| *own != senses);
        let hidden = Some(settings.hidden).filter(|own| *own != hidden);
        let wiring = Some(settings.wiring).filter(|own| *own != wiring);
        let selection = Some(settings.selection).filter(|own| *own != Selection::Tournament);
        let [mutation_decay, hard_flights] = [settings.mutation_decay, settings.hard_flights]
            .map(|own| Some(own).filter(|own| *own != format1::switches(settings.preset, settings.genome)));
        let behaviour = (settings.optimizer == OptimizerKind::MapElites).then_some(settings.behaviour);
        let trade = (settings.optimizer == OptimizerKind::Nsga2).then_some(settings.trade);
        convert!(settings => Self with senses hidden wiring selection mutation_decay hard_flights behaviour trade)
    }

    pub fn restore(&self) -> Settings {
        let (senses, hidden, wiring) = format1::network_flags(self.preset);
        let (senses, hidden, wiring) =
            (self.senses.unwrap_or(senses), self.hidden.unwrap_or(hidden), self.wiring.unwrap_or(wiring));
        let selection = self.selection.unwrap_or(Selection::Tournament);
        let [mutation_decay, hard_flights] = [self.mutation_decay, self.hard_flights]
            .map(|own| own.unwrap_or(format1::switches(self.preset, self.genome)));
        let (behaviour, trade) =
            (self.behaviour.unwrap_or(MeasurePair::SIDES), self.trade.unwrap_or(MeasurePair::FUEL_AND_SPEED));
        convert!(self => Settings with senses hidden wiring selection mutation_decay hard_flights behaviour trade)
    }
}

choice!(FitnessName { Textbook = "textbook", Graded = "graded", Routed = "routed", Plan = "plan", Mission = "mission", Search = "search", Combat = "combat", });

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMethod {
    /// Without them, every generation flies the showcase.
    pub sampled_flights: Option<StoredSampling>,
    /// Without it, the champion is the best on the showcase.
    pub validation: Option<StoredValidation>,
    pub fitness: FitnessName,
    pub weights: Weights,
    pub counts_stages: bool,
    #[serde(default)]
    pub widens_cma: bool,
    pub settling: Option<u32>,
    pub mutation: Noise,
    pub restart_after: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSampling {
    pub search_rounds: u32,
    pub time_limit: Option<f64>,
    pub shared_grounds: Option<u64>,
    #[serde(default)]
    pub partway: f64,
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
            Fitness::Routed(weights) => (FitnessName::Routed, weights),
            Fitness::Mission(weights) => (FitnessName::Mission, weights),
            Fitness::Search(weights) => (FitnessName::Search, weights),
            Fitness::Combat(weights) => (FitnessName::Combat, weights),
            Fitness::Plan { weights, .. } => (FitnessName::Plan, weights),
        };
        Self {
            sampled_flights: match method.flights {
                FlightPolicy::Showcase => None,
                FlightPolicy::Sampled(Sampling { search_rounds, time_limit_s, shared_grounds, partway }) => {
                    Some(StoredSampling { search_rounds, time_limit: time_limit_s, shared_grounds, partway })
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
            counts_stages: method.counts_stages,
            widens_cma: method.widens_cma,
            settling: method.settling,
            mutation: method.noise,
            restart_after: method.restart_after,
        }
    }

    fn restore(self, policy: &Policy) -> Result<Method> {
        let Self { weights, counts_stages, widens_cma, settling, mutation: noise, restart_after, .. } = self;
        let fitness = match (self.fitness, policy) {
            (FitnessName::Textbook, _) => Fitness::Textbook,
            (FitnessName::Graded, _) => Fitness::Graded(weights),
            (FitnessName::Routed, _) => Fitness::Routed(weights),
            (FitnessName::Mission, _) => Fitness::Mission(weights),
            (FitnessName::Search, _) => Fitness::Search(weights),
            (FitnessName::Combat, _) => Fitness::Combat(weights),
            (FitnessName::Plan, Policy::Plan(plan)) => {
                Fitness::Plan { weights, time_scale_s: plan.time_scale_s }
            }
            (FitnessName::Plan, _) => refuse!("the fitness `plan` is only for plans"),
        };
        weights.check()?;
        if self
            .sampled_flights
            .as_ref()
            .and_then(|stored| stored.time_limit)
            .is_some_and(|limit| limit < TICK_S)
        {
            refuse!("`method.sampled_flights.time_limit` must be at least {TICK_S}");
        }
        let flights = self.sampled_flights.map_or(FlightPolicy::Showcase, |stored| {
            FlightPolicy::Sampled(Sampling {
                search_rounds: stored.search_rounds.min(100),
                time_limit_s: stored.time_limit,
                partway: stored.partway,
                shared_grounds: stored.shared_grounds.map(|count| count.clamp(1, 1 << 32)),
            })
        });
        let champion = self.validation.map_or(ChampionPolicy::BestOnShowcase, |stored| {
            ChampionPolicy::Validated { failure_cost: stored.failure_cost, with_centre: stored.with_centre }
        });
        Ok(Method { flights, champion, fitness, counts_stages, widens_cma, settling, noise, restart_after })
    }
}

pub fn load(path: &Path) -> Result<Manifest> {
    restore(files::stream_json(path, "run", FORMAT)?).map_err(|error| error.at(path.display()))
}

fn restore(file: ManifestFile) -> Result<Manifest> {
    let ManifestFile { physics, limits, scenario: StoredScenario(scenario), .. } = file;
    let settings = file.settings.restore();
    file.edits.iter().map(|edit| &edit.scenario.0).chain([&scenario]).try_for_each(Scenario::check)?;
    settings.check()?;
    let (spec, method) = match (file.spec, file.method) {
        _ if file.format == 1 => {
            (format1::spec(&scenario, &settings)?, format1::method(&scenario, &settings))
        }
        (Some(spec), Some(method)) => (spec, method),
        _ => refuse!("is damaged: it needs both `design` and `method`"),
    };
    if (spec.genome, spec.decide_every) != (settings.genome, settings.decide_every) {
        refuse!("its `design` and its `settings` differ in `genome` or `decide_every`");
    }
    presets::check_can_learn(&scenario)?;
    let spec = spec.restore()?;
    let method = method.restore(&spec.policy)?;
    if settings.optimizer.keeps_archive() && method.flights != FlightPolicy::Showcase {
        refuse!("its optimiser keeps an archive, so it cannot have `method.sampled_flights`");
    }
    file.first_genes.as_deref().map_or(Ok(()), |genes| pilot::check_genes(&spec, genes))?;
    let edit = |StoredEdit { generation, scenario, showcase_seed }| Edit {
        generation,
        scenario: scenario.0,
        showcase_seed,
    };
    let config = RunConfig {
        scenario,
        settings,
        spec,
        method,
        first_genes: file.first_genes,
        edits: file.edits.into_iter().map(edit).collect(),
    };
    Ok(Manifest { physics, limits: convert!(limits => Limits: generations steps), config })
}

pub fn save(path: &Path, physics: u32, limits: Limits, config: &RunConfig) -> Result<()> {
    let edit = |Edit { generation, scenario, showcase_seed }| StoredEdit {
        generation,
        scenario: StoredScenario(scenario),
        showcase_seed,
    };
    let file = ManifestFile {
        format: FORMAT,
        physics,
        limits: convert!(limits => StoredLimits: generations steps),
        scenario: StoredScenario(config.scenario.clone()),
        settings: StoredSettings::of(&config.settings),
        spec: Some(StoredSpec::of(&config.spec)),
        method: Some(StoredMethod::of(&config.method)),
        first_genes: config.first_genes.clone(),
        edits: config.edits.iter().cloned().map(edit).collect(),
    };
    files::save_json(path, &file)
}
