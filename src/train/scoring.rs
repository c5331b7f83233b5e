//! Any genomes on fresh training flights, for an optimiser that is not ours.

use super::config::RunConfig;
use super::execution::executor::{Batch, Executor, FlightStream, Pilots};
use super::fitness::measures::Measure;
use crate::error::Result;
use crate::evolve::Population;
use crate::math::random::{Purpose, Random};
use crate::sim::setup::sampler::FlightSampler;

/// Flights between two chances to stop: about a tenth of a second's worth on flat ground, and elsewhere.
const FLIGHTS_AT_ONCE: [usize; 2] = [16_384, 512];
const SETUPS_AT_ONCE: u64 = 256;

/// For each genome, the means over its flights.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// Higher is better.
    pub fitness: Vec<f64>,
    /// The fraction that landed, with every goal met.
    pub landed: Vec<f64>,
    /// A list for each measure that was asked for. It has NaN where a measure does not apply.
    pub measures: Vec<Vec<f64>>,
    /// The ticks that were flown in all.
    pub steps: u64,
}

/// Every genome flies the same flights, which `eval` never draws.
pub struct Scoring<'a> {
    pub config: &'a RunConfig,
    pub sampler: &'a FlightSampler,
    pub seed: u64,
    pub episodes: u64,
    pub measures: &'a [Measure],
}

impl Scoring<'_> {
    /// None if `carry_on` says to stop.
    pub fn run(
        &self,
        executor: &Executor,
        genomes: &Population,
        mut carry_on: impl FnMut() -> bool,
    ) -> Result<Option<Scores>> {
        let Self { config: RunConfig { spec, method, .. }, sampler, seed, episodes, measures } = *self;
        let (size, zeros) = (genomes.size(), vec![0.0; genomes.size()]);
        let mut scores = Scores {
            fitness: zeros.clone(),
            landed: zeros.clone(),
            measures: vec![zeros; measures.len()],
            steps: 0,
        };
        // Seeds that count up share all but one of their grounds with the last, as generations do.
        let grounds = method.flights.shared_grounds(0, Some(seed % (1 << 32)));
        let (random, mut first) = (&|index| Random::stream(seed, Purpose::Training, 0, index), 0);
        while first < episodes {
            let count = episodes.min(first + SETUPS_AT_ONCE);
            let setups = executor.draw_from(
                spec,
                FlightStream { sampler, grounds: grounds.as_ref(), count, random },
                first,
            )?;
            first += setups.len() as u64;
            let sample_every =
                setups.iter().filter_map(|setup| Measure::sampling(measures, spec, setup)).max();
            let at_once = FLIGHTS_AT_ONCE[usize::from(!sampler.scenario.is_plain())].div_ceil(setups.len());
            for start in (0..size).step_by(at_once) {
                if !carry_on() {
                    return Ok(None);
                }
                let pilots = Pilots { spec, population: &genomes.chosen(start..size.min(start + at_once)) };
                let flown = executor.fly(Batch { pilots, setups: &setups, sample_every }, |flight| {
                    let values: Vec<f64> =
                        measures.iter().map(|measure| measure.of(&flight).unwrap_or(f64::NAN)).collect();
                    (
                        method.fitness.total(flight.setup, flight.ending),
                        flight.ending.succeeded(),
                        flight.ending.steps(),
                        values,
                    )
                });
                for (index, (fitness, succeeded, steps, values)) in flown.into_iter().enumerate() {
                    let genome = start + index / setups.len();
                    scores.fitness[genome] += fitness;
                    scores.landed[genome] += f64::from(succeeded);
                    scores.steps += steps;
                    scores.measures.iter_mut().zip(values).for_each(|(sums, value)| sums[genome] += value);
                }
            }
        }
        let lists = [&mut scores.fitness, &mut scores.landed].into_iter().chain(&mut scores.measures);
        lists.flatten().for_each(|sum| *sum /= episodes as f64);
        Ok(Some(scores))
    }
}
