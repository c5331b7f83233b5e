//! How one pilot does on flights that training never draws.

use super::batch::{Batch, Executor};
use crate::error::{Error, Result};
use crate::evolve::Population;
use crate::math::random::{Purpose, Random};
use crate::pilot::{Design, Pilot};
use crate::sim::outcome::{Ending, Outcome};
use crate::sim::sampler::FlightSampler;
use crate::sim::setup::FlightSetup;

/// Sites are drawn for about this many points of ground at a time, which bounds memory.
const POINTS_AT_ONCE: usize = 400_000;

/// Flies every genome on the first `count` flights of a stream, and hands over each genome's results in order.
pub(super) fn fly_stream<T: Send>(
    executor: &Executor,
    (design, population): (&Design, &Population),
    (sampler, count): (&FlightSampler, u64),
    stream: impl Fn(u64) -> Random + Sync,
    summarise: impl Fn(&FlightSetup, &Ending) -> T + Sync,
    mut collect: impl FnMut(usize, T),
) -> Result<()> {
    let at_once = (POINTS_AT_ONCE / sampler.scenario.terrain.segments.max(100)).max(1);
    for first in (0..count).step_by(at_once) {
        let indices = first..count.min(first + at_once as u64);
        let setups = executor
            .each(indices, |index| sampler.draw(stream(index)))
            .into_iter()
            .collect::<std::result::Result<Vec<_>, _>>()
            .map_err(|invalid| {
                Error::from(invalid).at(format!("{}, on one of its grounds", sampler.scenario.name))
            })?;
        let batch = Batch { design, population, setups: &setups, sample_every: None };
        for (flight, result) in
            executor.fly(batch, |flown| summarise(flown.setup, flown.ending)).into_iter().enumerate()
        {
            collect(flight / setups.len(), result);
        }
    }
    Ok(())
}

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
    let stream = |index| Random::stream(seed, Purpose::Evaluation, 0, index);
    fly_stream(
        executor,
        (&pilot.design, &alone),
        (sampler, episodes),
        stream,
        |_, ending| *ending,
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
