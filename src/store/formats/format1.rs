//! What runs of format 1 left unsaid, and the layout of their checkpoints.
//!
//! This file is frozen. It repeats the defaults of that release on purpose, so that today's can change.

use serde::Deserialize;

use super::keyframe::{StoredChampion, StoredCheckpoint, StoredRow};
use super::manifest::{FitnessName, StoredMethod, StoredSampling, StoredValidation};
use super::pilot::StoredSpec;
use crate::error::{Result, refuse};
use crate::evolve::OptimizerState;
use crate::evolve::breeding::Noise;
use crate::pilot::policies::network::Wiring;
use crate::pilot::senses::Sense;
use crate::scenario::{Handling, Scenario, Weights};
use crate::sim::craft::commands::Channel;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::config::network_flags::{HiddenLayers, SenseList, SenseSet};
use crate::train::config::settings::{Genome, Objective, Preset, Settings, Switch};

pub(super) fn network_flags(preset: Preset) -> (SenseList, HiddenLayers, Wiring) {
    match preset {
        Preset::Textbook => (SenseList::of(SenseSet::Textbook), HiddenLayers::one(12), Wiring::Plain),
        Preset::Default => (SenseList::of(SenseSet::Basic), HiddenLayers::one(8), Wiring::Mirrored),
    }
}

/// Whether mutations decayed, which is also whether hard flights were sought.
pub(super) fn switches(preset: Preset, genome: Genome) -> Switch {
    (preset == Preset::Default && genome != Genome::Plan).into()
}

pub(super) fn spec(scenario: &Scenario, settings: &Settings) -> Result<StoredSpec> {
    let blank = StoredSpec::blank(settings.genome, settings.decide_every);
    Ok(match settings.genome {
        Genome::Gains => StoredSpec { shape: vec![6], ..blank },
        Genome::Plan => {
            let showcase = FlightSampler::new(scenario.clone())?.showcase(settings.seed)?;
            let Some(frame) = showcase.landing_frame() else {
                refuse!("its scenario has nothing to land on")
            };
            let pace =
                frame.world.gravity.max(0.1 * scenario.craft.thrust / scenario.craft.full_mass()).max(1e-3);
            let way_m = frame.way_to_target(frame.start_position()).max(10.0);
            StoredSpec {
                shape: vec![if scenario.has_battle() { 6 } else { 5 }],
                time_scale: Some(1.5 * (2.0 * way_m / pace).sqrt()),
                final_tilt: Some(0.95 * scenario.landing.max_tilt),
                ..blank
            }
        }
        Genome::Network => network(scenario, settings.preset, blank),
    })
}

fn network(scenario: &Scenario, preset: Preset, blank: StoredSpec) -> StoredSpec {
    use Sense::*;
    let mut commands = vec![Channel::Throttle, Channel::Turn];
    if preset == Preset::Textbook {
        let senses = vec![Y500, Vy20, Vx20, Sin, Cos, Fuel, Ray100, Normal100];
        return StoredSpec { senses, commands, shape: vec![8, 12, 2], wiring: Some(Wiring::Plain), ..blank };
    }
    let (mut senses, sided) = match scenario.is_round() {
        true => {
            (vec![LackAlong, Cos, ClimbFine, GroundNear], vec![LackAcross, PadAcrossFine, DriftFine, Sin])
        }
        _ => (
            vec![PadBelow, Climb, ClimbFine, GroundNear],
            vec![PadAcross, PadAcrossFine, Drift, DriftFine, Sin],
        ),
    };
    senses.extend(scenario.craft.throttle_rate.map(|_| Valve));
    senses.extend(sided);
    if scenario.craft.handling == Handling::Thrusters {
        senses.push(Spin);
        commands.extend([Channel::Side, Channel::Hold]);
    }
    senses.extend((scenario.air.density > 0.0).then_some(Wind));
    StoredSpec {
        shape: vec![senses.len(), 8, commands.len()],
        senses,
        commands,
        wiring: Some(Wiring::Mirrored),
        ..blank
    }
}

pub(super) fn method(scenario: &Scenario, settings: &Settings) -> StoredMethod {
    let (is_plan, is_textbook) = (settings.genome == Genome::Plan, settings.preset == Preset::Textbook);
    let land = Weights { fuel: 0.06, time: 0.0, precision: 0.0 };
    let weights = match settings.objective {
        Objective::Land | Objective::Textbook => land,
        Objective::Fuel => Weights { fuel: 1.0, time: 0.0, precision: 0.0 },
        Objective::Time => Weights { fuel: 0.0, time: 1.0, precision: 0.0 },
        Objective::Precision => Weights { precision: 1.0, ..land },
        Objective::Scenario => scenario.objective.unwrap_or(land),
    };
    let (fitness, failure_cost) = match settings.objective {
        Objective::Textbook => (FitnessName::Textbook, 0.0),
        _ if is_plan => (FitnessName::Plan, 5.0),
        _ => (FitnessName::Graded, 5.0),
    };
    StoredMethod {
        sampled_flights: (!is_plan).then_some(StoredSampling {
            search_rounds: (!is_textbook).into(),
            time_limit: is_textbook.then_some(60.0),
            shared_grounds: None,
            partway: 0.0,
        }),
        validation: (!is_plan).then_some(StoredValidation { failure_cost, with_centre: !is_textbook }),
        fitness,
        weights,
        counts_stages: false,
        widens_cma: false,
        settling: None,
        mutation: match (is_textbook, is_plan) {
            (true, _) => Noise::Bounded,
            (_, true) => Noise::Mixed,
            _ => Noise::Gaussian,
        },
        restart_after: is_plan.then_some(30),
    }
}

/// A checkpoint is in postcard, where only the order and the types of fields matter.
#[derive(Deserialize)]
pub(super) struct Checkpoint {
    _row: StoredRow,
    search: Search,
    fitness: Vec<f64>,
    champion: Option<StoredChampion>,
    next_contest: u64,
}

#[derive(Deserialize)]
enum Search {
    Genetic {
        /// Elites, tournament, crossover, mutation rate and strength, and noise, which the manifest has too.
        _breeding: (u64, u64, u32, f64, f64, u32),
        population: Population,
        stall: Option<Stall>,
        age: u32,
    },
    Snes {
        mean: Vec<f64>,
        steps: Vec<f64>,
        population: Population,
    },
    Cma(Box<Cma>),
}

#[derive(Deserialize)]
struct Cma {
    _first_step: f64,
    step: f64,
    mean: Vec<f64>,
    covariance: Vec<Vec<f64>>,
    factor: Vec<Vec<f64>>,
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
    stall: Option<Stall>,
    restarts: u32,
    record: Option<(f64, Vec<f32>)>,
    population: Population,
}

#[derive(Deserialize)]
struct Population {
    length: usize,
    genes: Vec<f32>,
}

#[derive(Deserialize)]
struct Stall {
    _patience: u32,
    best: f64,
    waited: u32,
}

impl From<Checkpoint> for StoredCheckpoint<'_> {
    fn from(Checkpoint { search, fitness, champion, next_contest, .. }: Checkpoint) -> Self {
        let state = OptimizerState::default();
        let (population, stall, state) = match search {
            Search::Genetic { population, stall, age, .. } => {
                (population, stall, state.with("age", [age.into()]))
            }
            Search::Snes { mean, steps, population } => {
                (population, None, state.with("mean", mean).with("steps", steps))
            }
            Search::Cma(cma) => {
                let state = state
                    .with("step", [cma.step])
                    .with("mean", cma.mean)
                    .with("covariance", cma.covariance.concat())
                    .with("factor", cma.factor.concat())
                    .with("step_path", cma.step_path)
                    .with("shape_path", cma.shape_path)
                    .with("restarts", [cma.restarts.into()])
                    .with("record_fitness", cma.record.iter().map(|(fitness, _)| *fitness))
                    .with(
                        "record_genes",
                        cma.record.iter().flat_map(|(_, genes)| genes).map(|&gene| gene.into()),
                    );
                (cma.population, cma.stall, state)
            }
        };
        let state = state
            .with("stall_best", stall.iter().map(|stall| stall.best))
            .with("stall_waited", stall.iter().map(|stall| stall.waited.into()));
        Self {
            genome_length: population.length,
            genes: population.genes.into(),
            fitness: fitness.into(),
            optimizer: state.0,
            champion,
            next_contest,
        }
    }
}
