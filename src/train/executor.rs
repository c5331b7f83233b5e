//! Every genome on every setup, shared out among threads. Results do not depend on who flew what.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::lane_runner::LaneRunner;
use super::scalar_runner;
use crate::error::{Error, Result};
use crate::evolve::Population;
use crate::math::random::Random;
use crate::math::simd::SimdLevel;
use crate::pilot::Design;
use crate::sim::outcome::Ending;
use crate::sim::sampler::{FlightSampler, SharedGrounds};
use crate::sim::setup::FlightSetup;
use crate::sim::tick::{Craft, Physics};

pub const MAX_THREADS: usize = 1024;
/// Flights are drawn for about this many points of ground at a time, which bounds memory.
const POINTS_AT_ONCE: usize = 400_000;
const MAPS_AT_ONCE: usize = 512;

/// The threads and the instruction set to fly with.
#[derive(Debug, Clone)]
pub struct Executor {
    pool: Arc<rayon::ThreadPool>,
    pub simd: SimdLevel,
    flights_begun: Arc<AtomicUsize>,
}

/// Genomes, and the design that makes pilots of them.
#[derive(Clone, Copy)]
pub struct Pilots<'a> {
    pub design: &'a Design,
    pub population: &'a Population,
}

/// The first `count` flights of an endless list, each drawn with its own random stream.
#[derive(Clone, Copy)]
pub struct FlightStream<'a> {
    pub sampler: &'a FlightSampler,
    pub grounds: Option<&'a SharedGrounds>,
    pub count: u64,
    pub random: &'a (dyn Fn(u64) -> Random + Sync),
}

/// Every pilot on every setup.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub pilots: Pilots<'a>,
    pub setups: &'a [FlightSetup],
    /// Keeps the craft's state at every so many decisions.
    pub sample_every: Option<u32>,
}

/// One finished flight of a batch.
pub struct FinishedFlight<'a> {
    pub setup: &'a FlightSetup,
    pub ending: &'a Ending,
    /// These are measured from the setup's anchor.
    pub samples: &'a [Craft<f32>],
    pub last: Craft<f32>,
}

/// Hands out each number up to the count of flights once. Flight `n` is genome `n / setups` on setup `n % setups`.
pub(super) struct Queue {
    next: AtomicUsize,
    total: usize,
    begun: Arc<AtomicUsize>,
}

impl Queue {
    /// Empty when all are taken.
    pub fn take(&self) -> Range<usize> {
        let count = (self.total / 1024).clamp(1, 8);
        let first = self.next.fetch_add(count, Ordering::Relaxed);
        let taken = first..(first + count).min(self.total);
        self.begun.fetch_add(taken.len(), Ordering::Relaxed);
        taken
    }
}

impl Executor {
    /// All cores unless told otherwise. `PERILUNE_SIMD` names an instruction set to use instead of the widest.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let simd = match std::env::var("PERILUNE_SIMD") {
            Ok(name) if !name.is_empty() => {
                SimdLevel::available().into_iter().find(|level| level.name == name).ok_or_else(|| {
                    let names: Vec<_> = SimdLevel::available().iter().map(|level| level.name).collect();
                    Error::input(format!(
                        "PERILUNE_SIMD is `{name}`, but this processor has only {}",
                        names.join(", ")
                    ))
                })?
            }
            _ => SimdLevel::widest(),
        };
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.clamp(1, MAX_THREADS)).build();
        let pool =
            pool.map_err(|error| Error::failure(format!("cannot start {threads} threads: {error}")))?;
        Ok(Self { pool: Arc::new(pool), simd, flights_begun: Arc::default() })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// By this executor and its clones, for showing progress from another thread.
    pub fn flights_begun(&self) -> usize {
        self.flights_begun.load(Ordering::Relaxed)
    }

    /// Other work, in order, on the same threads if there is enough of it to be worth waking them.
    fn each<T: Send>(&self, indices: Range<u64>, work: impl Fn(u64) -> T + Sync + Send) -> Vec<T> {
        if indices.end - indices.start < 64 {
            indices.map(work).collect()
        } else {
            self.pool.install(|| indices.into_par_iter().map(work).collect())
        }
    }

    /// What `summarise` makes of each flight, genome by genome and within that setup by setup.
    pub fn fly<T: Send>(&self, batch: Batch, summarise: impl Fn(FinishedFlight) -> T + Sync) -> Vec<T> {
        let total = batch.pilots.population.size() * batch.setups.len();
        let queue = Queue { next: AtomicUsize::new(0), total, begun: self.flights_begun.clone() };
        // Other flights need `f64`, or have more in them than the craft, and are flown one at a time.
        let approaches: Option<Vec<_>> =
            batch.setups.iter().map(|setup| setup.plain_approach().map(Arc::as_ref)).collect();
        let physics: Vec<_> = batch.setups.iter().map(|setup| Physics::new(&setup.scenario, 0.0)).collect();
        let shares = self.pool.broadcast(|_| {
            let mut share = Vec::new();
            let mut report = |flight: usize, flown: FinishedFlight| share.push((flight, summarise(flown)));
            match &approaches {
                _ if total == 0 => {}
                Some(approaches) => self.simd.run(LaneRunner {
                    batch,
                    approaches,
                    physics: &physics,
                    queue: &queue,
                    report: &mut report,
                }),
                None => scalar_runner::fly(batch, &queue, &mut report),
            }
            share
        });
        let mut results: Vec<Option<T>> = std::iter::repeat_with(|| None).take(total).collect();
        for (flight, result) in shares.into_iter().flatten() {
            results[flight] = Some(result);
        }
        results.into_iter().flatten().collect()
    }

    /// Like `fly`, for more flights than could be held at once. `collect` gets each genome's index and results,
    /// in the order of the stream.
    pub fn fly_stream<T: Send>(
        &self,
        pilots: Pilots,
        FlightStream { sampler, grounds, count, random }: FlightStream,
        summarise: impl Fn(FinishedFlight) -> T + Sync,
        mut collect: impl FnMut(usize, T),
    ) -> Result<()> {
        let scenario = &sampler.scenario;
        let points = scenario.members().map(|member| member.terrain.segments).fold(100, usize::max);
        let at_once = (POINTS_AT_ONCE / points)
            .clamp(1, if pilots.design.sight().route { MAPS_AT_ONCE } else { usize::MAX });
        for first in (0..count).step_by(at_once) {
            let drawn = self
                .each(first..count.min(first + at_once as u64), |index| sampler.draw(random(index), grounds));
            let setups =
                drawn.into_iter().collect::<std::result::Result<Vec<_>, _>>().map_err(|invalid| {
                    Error::from(invalid).at(format!("{}, on one of its grounds", scenario.name))
                })?;
            let results = self.fly(Batch { pilots, setups: &setups, sample_every: None }, &summarise);
            results
                .into_iter()
                .enumerate()
                .for_each(|(flight, result)| collect(flight / setups.len(), result));
        }
        Ok(())
    }
}
