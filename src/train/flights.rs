//! Which flights a generation flies, and the tally of how each genome did on them.

use std::sync::Arc;

use super::executor::{Batch, FinishedFlight, FlightStream};
use super::settings::Settings;
use super::trainer::Trainer;
use crate::error::Result;
use crate::evolve::Population;
use crate::math::random::{Purpose, Random};
use crate::sim::outcome::Outcome;
use crate::sim::sampler::FlightSampler;

/// The search for hard flights has one for every so many that the generation flies, up to the most.
const FLIGHTS_PER_SEARCHED: usize = 6;
const MOST_SEARCHED: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FlightPolicy {
    /// The one showcase flight, every generation.
    Showcase,
    /// Flights drawn afresh each generation, the same for every genome.
    Sampled { hard_flights: bool, time_limit_s: Option<f64> },
}

/// One pilot's results on some flights.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub flights: u64,
    pub succeeded: u64,
    pub total_fitness: f64,
}

impl Tally {
    pub fn fitness(&self) -> f64 {
        self.total_fitness / self.flights.max(1) as f64
    }

    /// Between tallies of the same flights. A failed flight counts `failure_cost` worse than its fitness says.
    pub fn beats(&self, other: &Self, failure_cost: f64) -> bool {
        let merit =
            |tally: &Self| tally.total_fitness - failure_cost * (tally.flights - tally.succeeded) as f64;
        merit(self) > merit(other)
    }
}

/// A tally for each genome, and the ticks that they took in all.
pub(super) struct Results {
    pub tallies: Vec<Tally>,
    pub steps: u64,
}

/// What is kept of one flight. It is small because a generation can have millions.
struct FlightResult {
    fitness: f32,
    steps: u32,
    succeeded: bool,
}

impl Results {
    fn empty(genomes: usize) -> Self {
        Self { tallies: vec![Tally::default(); genomes], steps: 0 }
    }

    fn add(&mut self, genome: usize, result: FlightResult) {
        let tally = &mut self.tallies[genome];
        tally.flights += 1;
        tally.succeeded += u64::from(result.succeeded);
        tally.total_fitness += f64::from(result.fitness);
        self.steps += u64::from(result.steps);
    }
}

impl FlightPolicy {
    /// What training draws from, given what the scenario does.
    pub(super) fn sampler(self, mut sampler: FlightSampler) -> FlightSampler {
        if let Self::Sampled { time_limit_s: Some(longest), .. } = self {
            let limit = &mut Arc::make_mut(&mut sampler.scenario).world.time_limit;
            *limit = limit.min(longest);
        }
        sampler
    }

    pub(super) fn fly_generation(self, trainer: &Trainer, generation: u64) -> Result<Results> {
        let Self::Sampled { hard_flights, .. } = self else { return Ok(fly_showcase(trainer)) };
        let Settings { seed, episodes, .. } = trainer.config.settings;
        let (mut flights, steps) =
            if hard_flights { find_hard_flights(trainer, generation)? } else { (Vec::new(), 0) };
        flights.extend(0..(episodes - flights.len()) as u64);
        let random =
            |index: u64| Random::stream(seed, Purpose::Training, generation, flights[index as usize]);
        let results = fly_sampled(trainer, trainer.population(), episodes as u64, &random)?;
        Ok(Results { steps: results.steps + steps, ..results })
    }
}

fn result_of(trainer: &Trainer, FinishedFlight { setup, ending, .. }: FinishedFlight) -> FlightResult {
    let fitness = trainer.config.method.fitness.total(setup, ending) as f32;
    FlightResult { fitness, steps: ending.steps() as u32, succeeded: ending.succeeded() }
}

fn fly_showcase(trainer: &Trainer) -> Results {
    let (pilots, setups) =
        (trainer.pilots(trainer.population()), std::slice::from_ref(&*trainer.phase.showcase));
    let flown = trainer
        .executor
        .fly(Batch { pilots, setups, sample_every: None }, |flight| result_of(trainer, flight));
    let mut results = Results::empty(flown.len());
    flown.into_iter().enumerate().for_each(|(genome, result)| results.add(genome, result));
    results
}

pub(super) fn fly_sampled(
    trainer: &Trainer,
    population: &Population,
    count: u64,
    random: &(dyn Fn(u64) -> Random + Sync),
) -> Result<Results> {
    let mut results = Results::empty(population.size());
    trainer.executor.fly_stream(
        trainer.pilots(population),
        FlightStream { sampler: &trainer.phase.training, count, random },
        |flight| result_of(trainer, flight),
        |genome, result| results.add(genome, result),
    )?;
    Ok(results)
}

/// The numbers of some flights on which the mean genome fails to land, and the steps spent to find them.
///
/// A start that goes wrong once in a hundred would seldom come up among a few flights, and so would never
/// be bred out. Hard flights make up at most half of a generation's.
fn find_hard_flights(trainer: &Trainer, generation: u64) -> Result<(Vec<u64>, u64)> {
    let Settings { seed, population, episodes, .. } = trainer.config.settings;
    let (most, first) = (episodes / 2, episodes as u64);
    let count =
        if most == 0 { 0 } else { (population * episodes / FLIGHTS_PER_SEARCHED).min(MOST_SEARCHED) as u64 };
    let mean = Population::new(trainer.population().genome_length(), trainer.optimizer.centre());
    let random = &|index: u64| Random::stream(seed, Purpose::Training, generation, first + index);
    let (mut hard, mut steps, mut numbers) = (Vec::new(), 0, first..);
    trainer.executor.fly_stream(
        trainer.pilots(&mean),
        FlightStream { sampler: &trainer.phase.training, count, random },
        |flight| (flight.ending.outcome, flight.ending.steps()),
        |_, (outcome, flown)| {
            hard.extend(numbers.next().filter(|_| outcome != Outcome::Landed && hard.len() < most));
            steps += flown;
        },
    )?;
    Ok((hard, steps))
}
