//! Which flights a generation flies, and the tally of how each genome did on them.

use super::config::settings::Settings;
use super::execution::executor::{Batch, FinishedFlight, FlightStream};
use super::fitness::Fitness;
use super::fitness::measures::Measure;
use super::trainer::Trainer;
use crate::error::Result;
use crate::evolve::{Behaviour, OptimizerKind, Population};
use crate::math::random::{Purpose, Random};
use crate::sim::mission::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::{FlightSampler, SharedGrounds};

/// The search for hard flights has one for every so many that the generation flies, up to the most.
const FLIGHTS_PER_SEARCHED: usize = 6;
const MOST_SEARCHED: usize = 256;

/// Which flights the genomes of a generation are judged on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FlightPolicy {
    /// The one showcase flight, every generation.
    Showcase,
    /// Flights drawn afresh each generation, the same for every genome.
    Sampled(Sampling),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sampling {
    /// How often the search for hard flights is made, while it has found too few. With 0 there is none.
    pub search_rounds: u32,
    pub time_limit_s: Option<f64>,
    /// Flights share this many grounds, of which the oldest is replaced each generation. Validation has as
    /// many others. Without it, each flight has its own.
    pub shared_grounds: Option<u64>,
    /// This share of the training flights begins partway along the route. Validation flights never do.
    pub partway: f64,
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
    /// Empty unless the optimiser keeps an archive.
    pub behaviours: Vec<Behaviour>,
    /// Of the showcase only: each genome that succeeded, and its cost, the cheapest first.
    pub successes: Vec<(usize, f64)>,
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
        Self {
            tallies: vec![Tally::default(); genomes],
            behaviours: Vec::new(),
            successes: Vec::new(),
            steps: 0,
        }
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
    /// What training and validation draw from, given what the scenario does.
    pub(super) fn samplers(self, sampler: FlightSampler) -> [FlightSampler; 2] {
        let Self::Sampled(Sampling { time_limit_s, partway, .. }) = self else {
            return [sampler.clone(), sampler];
        };
        let limited = match time_limit_s {
            Some(longest_s) => sampler.with_time_limit(longest_s),
            None => sampler,
        };
        [limited.clone().with_partway_starts(partway), limited]
    }

    /// Those of a generation, or without one, those of validation.
    pub(super) fn shared_grounds(self, seed: u64, generation: Option<u64>) -> Option<SharedGrounds> {
        let Self::Sampled(Sampling { shared_grounds: Some(count), .. }) = self else { return None };
        let first = generation.map_or(0, |generation| count + generation);
        Some(SharedGrounds::Numbered { seed, numbers: first..first + count })
    }

    pub(super) fn fly_generation(self, trainer: &Trainer, generation: u64) -> Result<Results> {
        let Self::Sampled(Sampling { search_rounds, .. }) = self else { return Ok(fly_showcase(trainer)) };
        let Settings { seed, episodes, .. } = trainer.config.settings;
        let grounds = self.shared_grounds(seed, Some(generation));
        let (mut flights, steps) = find_hard_flights(trainer, generation, search_rounds, grounds.as_ref())?;
        flights.extend(0..(episodes - flights.len()) as u64);
        let random =
            &|index: u64| Random::stream(seed, Purpose::Training, generation, flights[index as usize]);
        let results = fly_sampled(
            trainer,
            trainer.population(),
            FlightStream {
                sampler: &trainer.phase.training,
                grounds: grounds.as_ref(),
                count: episodes as u64,
                random,
            },
        )?;
        Ok(Results { steps: results.steps + steps, ..results })
    }
}

fn result_of(trainer: &Trainer, FinishedFlight { setup, ending, .. }: FinishedFlight) -> FlightResult {
    let method = &trainer.config.method;
    let fitness = method.fitness.total(setup, ending) as f32;
    let foes_left = ending.damage.is_some_and(|damage| damage.foes_left > 0.0);
    let ending =
        if method.counts_stages { *ending } else { Ending { stages_left: foes_left.into(), ..*ending } };
    FlightResult { fitness, steps: ending.steps() as u32, succeeded: ending.succeeded() }
}

fn fly_showcase(trainer: &Trainer) -> Results {
    let settings = &trainer.config.settings;
    let measures = settings.measures();
    let scaled = |flight: &FinishedFlight, measure: Measure| match settings.optimizer {
        OptimizerKind::MapElites => measure.place_on_map(flight),
        _ => measure.cost(measure.of(flight).unwrap_or(0.0)),
    };
    let flown = trainer.fly_showcase(trainer.population(), measures.as_slice().as_flattened(), |flight| {
        let measures = measures.map(|pair| pair.map(|measure| scaled(&flight, measure)));
        let cost = flight.ending.succeeded().then(|| flight.ending.cost(&flight.setup.scenario));
        (result_of(trainer, flight), measures, cost)
    });
    let mut results = Results::empty(flown.len());
    for (genome, (result, measures, cost)) in flown.into_iter().enumerate() {
        results
            .behaviours
            .extend(measures.map(|measures| Behaviour { is_feasible: result.succeeded, measures }));
        results.successes.extend(cost.map(|cost| (genome, cost)));
        results.add(genome, result);
    }
    results.successes.sort_by(|a, b| a.1.total_cmp(&b.1));
    results
}

pub(super) fn fly_sampled(
    trainer: &Trainer,
    population: &Population,
    flights: FlightStream,
) -> Result<Results> {
    let mut results = Results::empty(population.size());
    trainer.executor.fly_stream(
        trainer.pilots(population),
        flights,
        |flight| result_of(trainer, flight),
        |genome, result| results.add(genome, result),
    )?;
    Ok(results)
}

/// The whole generation on each setup, and for each setup the share that succeeded.
pub(super) fn fly_setups(trainer: &Trainer, setups: &[FlightSetup]) -> (Results, Vec<f64>) {
    let (population, mut succeeded) = (trainer.population(), vec![0; setups.len()]);
    let batch = Batch { pilots: trainer.pilots(population), setups, sample_every: None };
    let mut results = Results::empty(population.size());
    for (flight, result) in
        trainer.executor.fly(batch, |flight| result_of(trainer, flight)).into_iter().enumerate()
    {
        succeeded[flight % setups.len()] += u32::from(result.succeeded);
        results.add(flight / setups.len(), result);
    }
    (results, succeeded.into_iter().map(|count| f64::from(count) / population.size() as f64).collect())
}

/// The numbers of some flights on which the mean genome fails, and the steps spent to find them.
///
/// A start that goes wrong once in a hundred would seldom come up among a few flights, and so would never
/// be bred out. Hard flights make up at most half of a generation's.
fn find_hard_flights(
    trainer: &Trainer,
    generation: u64,
    rounds: u32,
    grounds: Option<&SharedGrounds>,
) -> Result<(Vec<u64>, u64)> {
    let Settings { seed, population, episodes, .. } = trainer.config.settings;
    let (most, first) = (episodes / 2, episodes as u64);
    let count =
        if most == 0 { 0 } else { (population * episodes / FLIGHTS_PER_SEARCHED).min(MOST_SEARCHED) as u64 };
    let mean = Population::new(trainer.population().genome_length(), trainer.optimizer.centre());
    let counts_mission = matches!(
        trainer.config.method.fitness,
        Fitness::Mission(_) | Fitness::Search(_) | Fitness::Combat(_)
    );
    let (mut hard, mut steps, mut numbers) = (Vec::new(), 0, first..);
    for _ in 0..rounds {
        let first = numbers.start;
        let random = &|index: u64| Random::stream(seed, Purpose::Training, generation, first + index);
        trainer.executor.fly_stream(
            trainer.pilots(&mean),
            FlightStream { sampler: &trainer.phase.training, grounds, count, random },
            |FinishedFlight { ending, .. }| {
                let is_done =
                    if counts_mission { ending.succeeded() } else { ending.outcome == Outcome::Landed };
                (is_done, ending.steps())
            },
            |_, (is_done, flown)| {
                hard.extend(numbers.next().filter(|_| !is_done && hard.len() < most));
                steps += flown;
            },
        )?;
        if 2 * hard.len() >= most {
            break;
        }
    }
    Ok((hard, steps))
}
