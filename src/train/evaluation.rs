//! How one pilot does on flights that training never draws.

use super::executor::{Executor, FlightStream, Pilots};
use crate::error::Result;
use crate::evolve::Population;
use crate::math::random::{Purpose, Random};
use crate::pilot::Pilot;
use crate::sim::outcome::Outcome;
use crate::sim::sampler::FlightSampler;

/// Counts of outcomes over many flights, and means over those that landed.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many flights were flown.
    pub episodes: u64,
    /// Safe on a pad.
    pub landed: u64,
    /// Safe elsewhere.
    pub off_pad: u64,
    /// Met the ground unsafely.
    pub crashed: u64,
    /// Ran out of time.
    pub timeout: u64,
    /// Left past the ceiling or an end.
    pub lost: u64,
    /// In kg.
    pub mean_fuel_used: Option<f64>,
    /// In seconds.
    pub mean_time: Option<f64>,
    /// In metres from the pad's centre.
    pub mean_distance: Option<f64>,
}

pub fn evaluate(
    executor: &Executor,
    sampler: &FlightSampler,
    pilot: &Pilot,
    seed: u64,
    episodes: u64,
) -> Result<Evaluation> {
    let mut tally = Evaluation { episodes, ..Evaluation::default() };
    let mut sums = [0.0; 3];
    let alone = Population::new(pilot.genes.len(), pilot.genes.clone());
    let random = &|index| Random::stream(seed, Purpose::Evaluation, 0, index);
    executor.fly_stream(
        Pilots { design: &pilot.design, population: &alone },
        FlightStream { sampler, count: episodes, random },
        |flight| *flight.ending,
        |_, ending| {
            *match ending.outcome {
                Outcome::Landed => &mut tally.landed,
                Outcome::OffPad => &mut tally.off_pad,
                Outcome::Crashed(_) => &mut tally.crashed,
                Outcome::Timeout => &mut tally.timeout,
                Outcome::Lost => &mut tally.lost,
            } += 1;
            if ending.outcome == Outcome::Landed {
                let measures = [ending.craft.fuel_used, ending.craft.time_s(), ending.distance];
                sums.iter_mut().zip(measures).for_each(|(sum, measure)| *sum += measure);
            }
        },
    )?;
    [tally.mean_fuel_used, tally.mean_time, tally.mean_distance] =
        sums.map(|sum| (tally.landed > 0).then(|| sum / tally.landed as f64));
    Ok(tally)
}
