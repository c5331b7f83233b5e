//! The defaults of a run, as a table, and the one place where a request is resolved against them.
//!
//! A run stores what comes of this, so a change here affects only new runs.

use std::sync::Arc;

use super::champion::ChampionPolicy;
use super::config::{Method, RunConfig};
use super::fitness::Fitness;
use super::flights::FlightPolicy;
use super::settings::{Genome, Limits, Objective, Preset, Request, Settings};
use crate::error::{Error, Result, refuse};
use crate::evolve::OptimizerKind;
use crate::evolve::genetic::{Crossover, Noise};
use crate::pilot::network::{Network, Wiring};
use crate::pilot::plan::Plan;
use crate::pilot::senses::Sense;
use crate::pilot::{Design, Policy};
use crate::scenario::{Handling, Scenario, Weights, WorldKind};
use crate::sim::commands::Channel;
use crate::sim::sampler::FlightSampler;

/// What the defaults of a run depend on.
#[derive(Clone, Copy)]
struct Case {
    preset: Preset,
    genome: Genome,
    optimizer: OptimizerKind,
    world: WorldKind,
}

#[derive(Clone, Copy)]
struct Defaults {
    objective: Option<Objective>,
    population: usize,
    episodes: usize,
    decide_every: u32,
    mutation_rate: f64,
    mutation_strength: f64,
    elites: usize,
    tournament: usize,
    crossover: Crossover,
    generations: u64,
    /// A plan's flight may be long, and then it gets fewer generations.
    steps_per_genome: Option<u64>,
    flights: FlightPolicy,
    validates_centre: bool,
    noise: Noise,
    restart_after: Option<u32>,
    plan_segments: usize,
}

const USUAL: Defaults = Defaults {
    objective: None,
    population: 256,
    episodes: 6,
    decide_every: 5,
    mutation_rate: 0.1,
    mutation_strength: 0.3,
    elites: 4,
    tournament: 8,
    crossover: Crossover::Uniform,
    generations: 200,
    steps_per_genome: None,
    flights: FlightPolicy::Sampled { hard_flights: true, time_limit_s: None },
    validates_centre: true,
    noise: Noise::Cooling,
    restart_after: None,
    plan_segments: 5,
};

type Rule = (fn(Case) -> bool, fn(Defaults) -> Defaults);

/// Each rule that applies is laid over `USUAL` and the rules before it.
const RULES: &[Rule] = &[
    (
        |case| case.optimizer != OptimizerKind::Ga && case.genome == Genome::Network,
        |base| Defaults { population: 128, episodes: 12, ..base },
    ),
    (
        |case| {
            case.preset == Preset::Default && case.genome == Genome::Gains && case.world == WorldKind::Flat
        },
        |base| Defaults { population: 48, episodes: 24, mutation_rate: 0.3, generations: 60, ..base },
    ),
    // One lane wide, a flight costs tens of times as much.
    (
        |case| case.world != WorldKind::Flat,
        |base| Defaults { population: 128, episodes: 2, generations: 40, ..base },
    ),
    (
        |case| case.preset == Preset::Textbook && case.genome != Genome::Plan,
        |base| Defaults {
            objective: Some(Objective::Textbook),
            population: 50,
            episodes: 10,
            decide_every: 1,
            mutation_strength: 0.2,
            elites: 5,
            tournament: 5,
            flights: FlightPolicy::Sampled { hard_flights: false, time_limit_s: Some(60.0) },
            validates_centre: false,
            ..base
        },
    ),
    (|case| case.optimizer != OptimizerKind::Ga, |base| Defaults { mutation_strength: 0.5, ..base }),
    // Only a plan's fitness is free of noise, so only there can a stall be told from bad luck.
    (
        |case| case.genome == Genome::Plan,
        |base| Defaults {
            population: 64,
            episodes: 1,
            decide_every: 2,
            mutation_rate: 0.3,
            mutation_strength: 0.5,
            tournament: 4,
            crossover: Crossover::Line,
            generations: 200,
            steps_per_genome: Some(15_000_000),
            flights: FlightPolicy::Showcase,
            noise: Noise::Mixed,
            restart_after: Some(30),
            ..base
        },
    ),
    (
        |case| case.genome == Genome::Plan && case.world == WorldKind::Flat,
        |base| Defaults { generations: 6_000, ..base },
    ),
    // A way round the guns has more turns in it.
    (
        |case| case.genome == Genome::Plan && case.world == WorldKind::Battle,
        |base| Defaults { population: 160, plan_segments: 6, ..base },
    ),
    (
        |case| case.preset == Preset::Textbook,
        |base| Defaults { generations: 100, noise: Noise::Bounded, ..base },
    ),
];

/// When choosing a champion, a failed flight counts this much worse than its fitness says.
const FAILURE_COST: f64 = 5.0;
/// The objective `land` cares a little for fuel.
const LANDING_WEIGHTS: Weights = Weights { fuel: 0.06, time: 0.0, precision: 0.0 };

impl Case {
    fn asked(request: &Request, scenario: &Scenario) -> Self {
        let (preset, world) = (request.preset.unwrap_or(Preset::Default), scenario.kind());
        // Blind spots are places, which a plan can learn and a network, sensing only its pad, hardly can.
        let wants_plan = world == WorldKind::Battle
            && preset == Preset::Default
            && request.episodes.is_none_or(|count| count == 1);
        let genome = request.genome.unwrap_or(if wants_plan { Genome::Plan } else { Genome::Network });
        // Being seen or not makes cliffs in fitness, which the GA crosses sooner than CMA-ES does.
        let is_smooth = genome == Genome::Plan && world != WorldKind::Battle;
        let optimizer =
            request.optimizer.unwrap_or(if is_smooth { OptimizerKind::Cma } else { OptimizerKind::Ga });
        Self { preset, genome, optimizer, world }
    }

    fn of(settings: &Settings, scenario: &Scenario) -> Self {
        Self::asked(&Request::from(*settings), scenario)
    }

    fn defaults(self) -> Defaults {
        RULES.iter().filter(|(applies, _)| applies(self)).fold(USUAL, |base, (_, change)| change(base))
    }

    fn settings(self, scenario: &Scenario, population: Option<usize>) -> Settings {
        let (Self { preset, genome, optimizer, .. }, usual) = (self, self.defaults());
        let Defaults {
            episodes, decide_every, mutation_rate, mutation_strength, tournament, crossover, ..
        } = usual;
        let own_objective = if scenario.objective.is_some() { Objective::Scenario } else { Objective::Land };
        Settings {
            seed: 0,
            preset,
            genome,
            optimizer,
            objective: usual.objective.unwrap_or(own_objective),
            population: usual.population,
            episodes,
            decide_every,
            mutation_rate,
            mutation_strength,
            elites: usual.elites.min(population.unwrap_or(usual.population) / 4),
            tournament,
            crossover,
        }
    }
}

impl Request {
    pub fn resolve(&self, scenario: &Scenario) -> Result<Settings> {
        let settings = self.over(Case::asked(self, scenario).settings(scenario, self.population));
        if settings.objective == Objective::Scenario && scenario.objective.is_none() {
            refuse!("--objective scenario needs an [objective] table in the scenario");
        }
        settings.check()?;
        Ok(settings)
    }
}

impl Limits {
    pub fn usual(settings: &Settings, scenario: &Scenario) -> Self {
        let Defaults { generations, steps_per_genome, .. } = Case::of(settings, scenario).defaults();
        Self {
            generations: Some(generations),
            steps: steps_per_genome.map(|steps| steps * settings.population as u64),
        }
    }
}

impl RunConfig {
    pub fn new(scenario: &Scenario, request: &Request) -> Result<Arc<Self>> {
        if scenario.bodies.as_ref().is_some_and(Vec::is_empty) {
            refuse!("{} has nothing to land on, so there is nothing to learn", scenario.name);
        }
        let settings = request.resolve(scenario)?;
        let defaults = Case::of(&settings, scenario).defaults();
        let design =
            Design { policy: policy(&settings, scenario, &defaults)?, decide_every: settings.decide_every };
        let failure_cost = if settings.objective == Objective::Textbook { 0.0 } else { FAILURE_COST };
        let method = Method {
            flights: defaults.flights,
            champion: match defaults.flights {
                FlightPolicy::Showcase => ChampionPolicy::BestOnShowcase,
                _ => ChampionPolicy::Validated { failure_cost, with_centre: defaults.validates_centre },
            },
            fitness: fitness(settings.objective, scenario, &design),
            noise: defaults.noise,
            restart_after: defaults.restart_after,
        };
        Ok(Arc::new(Self { scenario: scenario.clone(), settings, design, method, edits: Vec::new() }))
    }

    /// This run again, with its edits and with a request laid over it. What the run left to its defaults
    /// follows the request, as it would for a new run; what it chose for itself stays.
    pub fn repeated(&self, request: &Request) -> Result<Arc<Self>> {
        let (scenario, own) = (&self.scenario, &self.settings);
        let usual = Case::of(own, scenario).settings(scenario, Some(own.population));
        let genome = request.genome.unwrap_or(own.genome);
        let mut kept =
            Request { preset: Some(own.preset), genome: Some(genome), ..Request::between(&usual, own) };
        let unasked = Request { preset: kept.preset, genome: Some(own.genome), ..Request::default() };
        kept.optimizer = Some(own.optimizer).filter(|&own| own != Case::asked(&unasked, scenario).optimizer);
        kept.episodes.take_if(|_| genome == Genome::Plan);

        let mut config = Self {
            edits: self.edits.clone(),
            ..Arc::unwrap_or_clone(Self::new(scenario, &request.or(&kept))?)
        };
        // Today's defaults may differ from those that the run was made with. A plan is shaped for its seed's flight.
        let is_same_flight = genome != Genome::Plan || config.settings.seed == own.seed;
        if (config.settings.preset, genome) == (own.preset, own.genome) && is_same_flight {
            config.design.policy = self.design.policy.clone();
            if config.settings.objective == own.objective {
                config.method = self.method;
            }
        }
        Ok(Arc::new(config))
    }
}

fn policy(settings: &Settings, scenario: &Scenario, defaults: &Defaults) -> Result<Policy> {
    Ok(match settings.genome {
        Genome::Network => Policy::Network(network(settings.preset, scenario)?),
        Genome::Plan => {
            let showcase = FlightSampler::new(scenario.clone())?.showcase(settings.seed)?;
            let approach = showcase.approach().ok_or_else(|| Error::input("there is nothing to land on"))?;
            Policy::Plan(Plan::suited_to(approach, defaults.plan_segments))
        }
        Genome::Gains => Policy::Gains,
    })
}

fn network(preset: Preset, scenario: &Scenario) -> Result<Network> {
    use Sense::*;
    if preset == Preset::Textbook {
        let senses = vec![Y500, Vy20, Vx20, Sin, Cos, Fuel, Ray100, Normal100];
        return Network::new(senses, 12, vec![Channel::Throttle, Channel::Turn], Wiring::Plain)
            .map_err(Error::input);
    }
    let mut senses = match scenario.kind() {
        // From orbit, distance and speed each span four orders of magnitude, and only their balance matters.
        WorldKind::Round => {
            vec![LackAlong, Cos, ClimbFine, GroundNear, LackAcross, PadAcrossFine, DriftFine, Sin]
        }
        _ => vec![PadBelow, Climb, ClimbFine, GroundNear, PadAcross, PadAcrossFine, Drift, DriftFine, Sin],
    };
    let craft = &scenario.craft;
    senses.extend(craft.throttle_rate.map(|_| Valve));
    senses.extend((craft.handling == Handling::Thrusters).then_some(Spin));
    senses.extend((scenario.air.density > 0.0).then_some(Wind));
    senses.sort_by_key(|sense| sense.is_sided());
    Network::new(senses, 8, Channel::steering(craft.handling).to_vec(), Wiring::Mirrored)
        .map_err(Error::input)
}

pub fn fitness(objective: Objective, scenario: &Scenario, design: &Design) -> Fitness {
    let weights = match objective {
        Objective::Textbook => return Fitness::Textbook,
        Objective::Land => LANDING_WEIGHTS,
        Objective::Fuel => Weights { fuel: 1.0, ..Weights::default() },
        Objective::Time => Weights { time: 1.0, ..Weights::default() },
        Objective::Precision => Weights { precision: 1.0, ..LANDING_WEIGHTS },
        Objective::Scenario => scenario.objective.unwrap_or(LANDING_WEIGHTS),
    };
    match design.policy {
        Policy::Plan(Plan { time_scale_s, .. }) => Fitness::Plan { weights, time_scale_s },
        _ => Fitness::Graded(weights),
    }
}
