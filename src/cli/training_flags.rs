//! The flags that `train`, `watch` and `sweep` share. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::arguments::Threads;
use super::values::choice;
use crate::evolve::OptimizerKind;
use crate::evolve::breeding::Crossover;
use crate::evolve::selection::Selection;
use crate::pilot::policies::network::Wiring;
use crate::train::config::network_flags::{HiddenLayers, SenseList};
use crate::train::config::settings::{Genome, Limits, Objective, Preset, Request, Switch, TrainingFlags};
use crate::train::fitness::measures::MeasurePair;

#[derive(Args)]
#[command(next_help_heading = "Training", allow_negative_numbers = true)]
pub struct Training {
    /// Chooses the first genomes, the training flights and the showcase flight
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Our settings, or the usual teaching set-up
    #[arg(long, value_parser = choice::<Preset>())]
    preset: Option<Preset>,
    /// What evolves: a neural network, a timed plan for one flight, or the autopilot's settings [default: network, and plan in a battle with one start or for map-elites and nsga2]
    #[arg(long, value_parser = choice::<Genome>())]
    genome: Option<Genome>,
    /// A genetic algorithm, a natural evolution strategy or CMA-ES; map-elites and nsga2 keep many pilots [default: ga; es with the senses route, sight or rays, but not on a mission that has only one flight; cma for plans outside battles]
    #[arg(long, value_parser = choice::<OptimizerKind>())]
    optimizer: Option<OptimizerKind>,
    /// What map-elites keeps different pilots by: two of fuel, time, speed, offset, clearance, leftmost, rightmost and peak [default: leftmost,rightmost]
    #[arg(long, value_name = "MEASURE,MEASURE", alias = "behavior")]
    behaviour: Option<MeasurePair>,
    /// What nsga2 trades against each other, from the same measures [default: fuel,speed]
    #[arg(long, value_name = "MEASURE,MEASURE")]
    trade: Option<MeasurePair>,
    /// What to be good at, besides landing
    #[arg(long, value_parser = choice::<Objective>())]
    objective: Option<Objective>,
    /// Genomes in a generation
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// Flights for each genome in each generation
    #[arg(long, value_name = "N")]
    episodes: Option<usize>,
    /// End after this many generations in all
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// End with the generation that passes this many ticks flown in all
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Ticks of 0.02 s between a pilot's decisions
    #[arg(long, value_name = "TICKS")]
    decide_every: Option<u32>,
    /// The chance that a gene mutates
    #[arg(long, value_name = "R")]
    mutation_rate: Option<f64>,
    /// The size of a mutation, or the first step size of es and cma
    #[arg(long, value_name = "S")]
    mutation_strength: Option<f64>,
    /// Whether mutations get gentler as the generations go by [default: on, and off for plans and the textbook]
    #[arg(long, value_parser = choice::<Switch>())]
    mutation_decay: Option<Switch>,
    /// Whether up to half of the flights are chosen because the mean pilot fails them [default: on, and off for plans, the textbook, endless worlds and networks in battle]
    #[arg(long, value_parser = choice::<Switch>())]
    hard_flights: Option<Switch>,
    /// How parents are chosen [default: tournament]
    #[arg(long, value_parser = choice::<Selection>())]
    selection: Option<Selection>,
    /// How many of the best pass on unchanged
    #[arg(long, value_name = "N")]
    elites: Option<usize>,
    /// How many genomes compete to be each parent
    #[arg(long, value_name = "N")]
    tournament: Option<usize>,
    /// How two parents' genes are mixed
    #[arg(long, value_parser = choice::<Crossover>())]
    crossover: Option<Crossover>,
    /// What a network senses: one of the sets basic, route, sight, rays and textbook; any of approach, mission and combat; and single senses by name [default: what suits the scenario]
    #[arg(long, value_name = "SET_OR_NAME,...")]
    senses: Option<SenseList>,
    /// The neurons in each of a network's hidden layers [default: 8; 16 with route, sight or rays; 24 in endless worlds]
    #[arg(long, value_name = "N[,N...]")]
    hidden: Option<HiddenLayers>,
    /// Whether a network's neurons come in pairs that treat left and right alike [default: mirrored]
    #[arg(long, value_parser = choice::<Wiring>())]
    wiring: Option<Wiring>,
    /// Go on from this pilot, with its shape, in place of random genes
    #[arg(long, value_name = "PILOT")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
}

impl Training {
    pub fn request(&self) -> Request {
        let Self { seed, preset, genome, optimizer, objective, population, episodes, .. } = *self;
        let Self { decide_every, mutation_rate, mutation_strength, elites, tournament, crossover, .. } =
            *self;
        Request {
            seed,
            preset,
            genome,
            optimizer,
            objective,
            population,
            episodes,
            decide_every,
            mutation_rate,
            mutation_strength,
            elites,
            tournament,
            crossover,
            senses: self.senses,
            hidden: self.hidden,
            wiring: self.wiring,
            selection: self.selection,
            mutation_decay: self.mutation_decay,
            hard_flights: self.hard_flights,
            behaviour: self.behaviour,
            trade: self.trade,
        }
    }

    pub fn flags(&self) -> TrainingFlags {
        TrainingFlags { request: self.request(), limits: self.limits() }
    }

    pub fn limits(&self) -> Limits {
        Limits { generations: self.generations, steps: self.steps }
    }
}
