//! Every genome on every site, shared out among threads. Results do not depend on who flew what.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::lane_runner::LaneRunner;
use super::scalar_runner;
use crate::error::{Error, Result};
use crate::evolve::Population;
use crate::math::simd::SimdLevel;
use crate::pilot::Design;
use crate::scenario::Scenario;
use crate::sim::outcome::Ending;
use crate::sim::setup::FlightSetup;
use crate::sim::tick::Craft;

pub const MAX_THREADS: usize = 1024;

/// Other worlds need `f64`, or have more in them than the craft, and are flown one flight at a time.
pub fn fits_lanes(scenario: &Scenario) -> bool {
    !scenario.is_round() && !scenario.has_battle()
}

/// The threads and the instruction set to fly with.
#[derive(Debug, Clone)]
pub struct Executor {
    pool: Arc<rayon::ThreadPool>,
    pub simd: SimdLevel,
}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub design: &'a Design,
    pub population: &'a Population,
    /// All from one scenario.
    pub setups: &'a [FlightSetup],
    /// Keeps the craft's state at every so many decisions.
    pub sample_every: Option<u32>,
}

/// One finished flight of a batch.
pub struct FinishedFlight<'a> {
    pub setup: &'a FlightSetup,
    pub ending: &'a Ending,
    /// These are measured from the site's anchor.
    pub samples: &'a [Craft<f32>],
    pub last: Craft<f32>,
}

/// Hands out flight numbers: flight `n` is genome `n / setups` on site `n % setups`.
pub(super) struct Queue {
    next: AtomicUsize,
    total: usize,
}

impl Queue {
    /// Empty when all are taken.
    pub fn take(&self) -> Range<usize> {
        let count = (self.total / 1024).clamp(1, 8);
        let first = self.next.fetch_add(count, Ordering::Relaxed);
        first..(first + count).min(self.total)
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
        Ok(Self { pool: Arc::new(pool), simd })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Other work, in order, on the same threads if there is enough of it to be worth waking them.
    pub fn each<T: Send>(&self, indices: Range<u64>, work: impl Fn(u64) -> T + Sync + Send) -> Vec<T> {
        if indices.end - indices.start < 64 {
            indices.map(work).collect()
        } else {
            self.pool.install(|| indices.into_par_iter().map(work).collect())
        }
    }

    /// What `summarise` makes of each flight, genome by genome and within that site by site.
    pub fn fly<T: Send>(&self, batch: Batch, summarise: impl Fn(FinishedFlight) -> T + Sync) -> Vec<T> {
        let total = batch.population.size() * batch.setups.len();
        let queue = Queue { next: AtomicUsize::new(0), total };
        let shares = self.pool.broadcast(|_| {
            let mut share = Vec::new();
            let mut report = |flight: usize, flown: FinishedFlight| share.push((flight, summarise(flown)));
            match batch.setups.first() {
                Some(setup) if !fits_lanes(&setup.scenario) => scalar_runner::fly(batch, &queue, &mut report),
                Some(_) if total > 0 => {
                    self.simd.run(LaneRunner { batch, queue: &queue, report: &mut report })
                }
                _ => {}
            }
            share
        });
        let mut results: Vec<Option<T>> = std::iter::repeat_with(|| None).take(total).collect();
        for (flight, result) in shares.into_iter().flatten() {
            results[flight] = Some(result);
        }
        results.into_iter().flatten().collect()
    }
}
