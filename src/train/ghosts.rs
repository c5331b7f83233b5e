//! A generation's genomes flown on the showcase, with their paths kept for drawing.

use super::execution::executor::{Batch, Executor, FinishedFlight, Pilots};
use super::fitness::Fitness;
use super::trainer::Trainer;
use crate::evolve::{Population, ranking};
use crate::sim::craft::tick::{Craft, last_tick};
use crate::sim::mission::outcome::Outcome;
use crate::sim::setup::FlightSetup;

pub const MAX_GHOSTS: usize = 100_000;
/// Paths are sampled more thinly as they get more, so that a full set of time-outs stays within this.
const MAX_SAMPLES: u64 = 30_000_000;
const FINEST_TICKS: u64 = 5;
/// However few the ghosts, a long flight gets no more samples than this.
const LONGEST_PATH: u64 = 2_000;

/// A moment of a ghost's flight, measured from the showcase's anchor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    pub x: f32,
    pub y: f32,
    pub angle: i16,
    /// From 0 to 255.
    pub thrust: u8,
}

impl Sample {
    pub fn of(craft: &Craft<f32>, shift: glam::Vec2) -> Self {
        Self {
            x: craft.x + shift.x,
            y: craft.y + shift.y,
            angle: craft.angle.round() as i16,
            thrust: (craft.thrust * 255.0).round() as u8,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ghost {
    /// Evenly spaced in time, but for the last, which is where the flight ended.
    pub path: Box<[Sample]>,
    pub outcome: Outcome,
    pub duration_s: f32,
    /// Of this flight alone.
    pub fitness: f32,
    pub generation: u64,
    /// Of its family, where that is known.
    pub founder: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ghosts {
    pub ticks_per_sample: u32,
    pub flights: Vec<Ghost>,
}

impl Ghosts {
    /// For so many flights, of up to so many ticks.
    pub fn ticks_per_sample(longest: u32, in_all: usize) -> u32 {
        let ticks = u64::from(longest) * (in_all as u64).max(MAX_SAMPLES / LONGEST_PATH);
        ticks.div_ceil(MAX_SAMPLES).max(FINEST_TICKS) as u32
    }

    /// Every pilot on every setup, measured from the first one's anchor. `in_all` is how many ghosts will be
    /// held at once, which sets how finely each is sampled.
    pub fn fly(
        executor: &Executor,
        pilots: Pilots,
        setups: &[FlightSetup],
        fitness: Fitness,
        in_all: usize,
    ) -> Self {
        let longest = setups.iter().map(|setup| last_tick(&setup.scenario)).max().unwrap_or(0);
        let decisions = Self::ticks_per_sample(longest, in_all).div_ceil(pilots.spec.decide_every);
        let ghost = |FinishedFlight { setup, ending, samples, last }: FinishedFlight| {
            let shift = (setup.anchor() - setups[0].anchor()).as_vec2();
            Ghost {
                path: samples.iter().chain([&last]).map(|craft| Sample::of(craft, shift)).collect(),
                outcome: ending.outcome,
                duration_s: ending.craft.time_s() as f32,
                fitness: fitness.total(setup, ending) as f32,
                generation: 0,
                founder: None,
            }
        };
        let flights = executor.fly(Batch { pilots, setups, sample_every: Some(decisions) }, ghost);
        Self { ticks_per_sample: decisions * pilots.spec.decide_every, flights }
    }
}

/// How a generation does on the showcase.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Survey {
    /// Each genome that succeeds, with its cost, from the cheapest on.
    pub successes: Vec<(usize, f64)>,
    pub safe: usize,
    pub landed: usize,
    pub flights: usize,
}

impl Trainer {
    /// The index of the genome with the best training fitness.
    pub fn leader(&self) -> usize {
        ranking(&self.progress.fitness).first().copied().unwrap_or(0)
    }

    /// Which genomes stand for the generation when only `most` can be shown: evenly spread, and the leader.
    pub fn sample_indices(&self, most: usize) -> Vec<usize> {
        let (size, leader) = (self.population().size(), self.leader());
        let mut indices: Vec<usize> =
            (0..size.min(most)).map(|place| place * size / size.min(most)).collect();
        if let Err(place) = indices.binary_search(&leader) {
            indices[place.saturating_sub(1)] = leader;
        }
        indices
    }

    /// `in_all` is as for `Ghosts::fly`.
    pub fn ghosts(&self, population: &Population, in_all: usize) -> Ghosts {
        let setups = std::slice::from_ref(&*self.phase.showcase);
        let mut ghosts =
            Ghosts::fly(&self.executor, self.pilots(population), setups, self.config.method.fitness, in_all);
        ghosts.flights.iter_mut().for_each(|ghost| ghost.generation = self.generation());
        ghosts
    }

    /// An even sample of the generation, with its genomes.
    pub fn sampled_ghosts(&self, most: usize, in_all: usize) -> (Ghosts, Population) {
        let indices = self.sample_indices(most);
        let genomes = self.population().chosen(indices.iter().copied());
        let (mut ghosts, lineage) = (self.ghosts(&genomes, in_all), self.optimizer.lineage());
        for (ghost, index) in ghosts.flights.iter_mut().zip(indices) {
            ghost.founder = lineage.map(|lineage| lineage.founders[index]);
        }
        (ghosts, genomes)
    }

    pub fn survey(&self) -> Survey {
        let results = self.fly_showcase(self.population(), &[], |flight| {
            (
                flight.ending.outcome,
                flight.ending.succeeded().then(|| flight.ending.cost(&flight.setup.scenario)),
            )
        });
        let mut survey = Survey { flights: results.len(), ..Survey::default() };
        for (genome, (outcome, cost)) in results.into_iter().enumerate() {
            survey.safe += usize::from(outcome.is_safe());
            survey.landed += usize::from(outcome == Outcome::Landed);
            survey.successes.extend(cost.map(|cost| (genome, cost)));
        }
        survey.successes.sort_by(|a, b| a.1.total_cmp(&b.1));
        survey
    }
}
