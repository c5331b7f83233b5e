//! Every genome on every setup, shared out among threads. Results do not depend on who flew what.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::runner::Runner;
use crate::error::{Error, Result};
use crate::evolve::Population;
use crate::math::random::Random;
use crate::math::simd::SimdLevel;
use crate::pilot::PilotSpec;
use crate::sim::craft::tick::Craft;
use crate::sim::lanes::Layout;
use crate::sim::mission::outcome::Ending;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::{FlightSampler, SharedGrounds};
use crate::train::ghosts::PodSample;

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
    pub spec: &'a PilotSpec,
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
    /// From the first hook on, one for each sample and one for the end.
    pub pod: &'a [PodSample],
}

/// One flight of a batch, still to be flown.
pub(super) struct Ticket {
    pub genome: usize,
    /// The place of its setup in the batch.
    pub setup: usize,
    /// Its place among the results.
    pub flight: usize,
}

/// The setups of a batch whose flights can share lanes.
struct Group {
    layout: Layout,
    setups: Vec<usize>,
}

/// One thread's end of the queue of a group's flights. Between them, the threads get each flight once.
pub(super) struct Tickets<'a> {
    batch: Batch<'a>,
    group: &'a Group,
    executor: &'a Executor,
    /// The first number that no thread has taken.
    untaken: &'a AtomicUsize,
    taken: Range<usize>,
}

impl Batch<'_> {
    fn groups(&self) -> Vec<Group> {
        let mut groups = Vec::<Group>::new();
        for (index, layout) in self.setups.iter().map(Layout::of).enumerate() {
            match groups.iter_mut().find(|group| group.layout == layout) {
                Some(group) => group.setups.push(index),
                None => groups.push(Group { layout, setups: vec![index] }),
            }
        }
        groups
    }
}

impl Tickets<'_> {
    fn total(&self) -> usize {
        self.batch.pilots.population.size() * self.group.setups.len()
    }

    /// A thread that holds more flights than this at once leaves another short.
    pub fn fair_share(&self) -> usize {
        self.total().div_ceil(self.executor.threads())
    }
}

impl Iterator for Tickets<'_> {
    type Item = Ticket;

    fn next(&mut self) -> Option<Ticket> {
        let (total, genomes) = (self.total(), self.batch.pilots.population.size());
        if self.taken.is_empty() {
            let count = (total / 1024).clamp(1, 8);
            let first = self.untaken.fetch_add(count, Ordering::Relaxed);
            self.taken = first..(first + count).min(total);
            self.executor.flights_begun.fetch_add(self.taken.len(), Ordering::Relaxed);
        }
        // Setup by setup, so that neighbouring lanes read the same ground and need the same physics.
        let (start, genome) = self.taken.next().map(|number| (number / genomes, number % genomes))?;
        let setup = self.group.setups[start];
        Some(Ticket { genome, setup, flight: genome * self.batch.setups.len() + setup })
    }
}

impl Executor {
    /// All cores unless told otherwise.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let simd = SimdLevel::chosen()?;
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
    pub fn each<T: Send>(&self, indices: Range<u64>, work: impl Fn(u64) -> T + Sync + Send) -> Vec<T> {
        if indices.end - indices.start < 64 {
            indices.map(work).collect()
        } else {
            self.pool.install(|| indices.into_par_iter().map(work).collect())
        }
    }

    /// What `summarise` makes of each flight, genome by genome and within that setup by setup.
    pub fn fly<T: Send>(&self, batch: Batch, summarise: impl Fn(FinishedFlight) -> T + Sync) -> Vec<T> {
        let total = batch.pilots.population.size() * batch.setups.len();
        let mut results: Vec<Option<T>> = std::iter::repeat_with(|| None).take(total).collect();
        for group in batch.groups() {
            let untaken = AtomicUsize::new(0);
            let shares = self.pool.broadcast(|_| {
                let mut share = Vec::new();
                let report =
                    &mut |flight: usize, flown: FinishedFlight| share.push((flight, summarise(flown)));
                let tickets =
                    Tickets { batch, group: &group, executor: self, untaken: &untaken, taken: 0..0 };
                self.simd.run(Runner { batch, layout: group.layout, tickets, report, start: None });
                share
            });
            shares.into_iter().flatten().for_each(|(flight, result)| results[flight] = Some(result));
        }
        results.into_iter().flatten().collect()
    }

    /// As many of a stream's flights as may be held at once.
    pub fn draw_from(
        &self,
        spec: &PilotSpec,
        FlightStream { sampler, grounds, count, random }: FlightStream,
        first: u64,
    ) -> Result<Vec<FlightSetup>> {
        let scenario = &sampler.scenario;
        let points = scenario.members().map(|member| member.terrain.segments).fold(100, usize::max);
        let stages =
            scenario.members().filter(|member| member.is_mission()).map(|member| member.stages.len() + 1);
        let maps = stages.fold(1, usize::max);
        let at_once = (POINTS_AT_ONCE / points)
            .clamp(1, if spec.sight().route || maps > 1 { MAPS_AT_ONCE / maps } else { usize::MAX });
        let drawn =
            self.each(first..count.min(first + at_once as u64), |index| sampler.draw(random(index), grounds));
        let setups = drawn.into_iter().collect::<std::result::Result<_, _>>();
        setups.map_err(|invalid| Error::from(invalid).at(format!("{}, on one of its grounds", scenario.name)))
    }

    /// Like `fly`, for more flights than could be held at once. `collect` gets each genome's index and results,
    /// in the order of the stream.
    pub fn fly_stream<T: Send>(
        &self,
        pilots: Pilots,
        stream: FlightStream,
        summarise: impl Fn(FinishedFlight) -> T + Sync,
        mut collect: impl FnMut(usize, T),
    ) -> Result<()> {
        let mut first = 0;
        while first < stream.count {
            let setups = self.draw_from(pilots.spec, stream, first)?;
            first += setups.len() as u64;
            let results = self.fly(Batch { pilots, setups: &setups, sample_every: None }, &summarise);
            results
                .into_iter()
                .enumerate()
                .for_each(|(flight, result)| collect(flight / setups.len(), result));
        }
        Ok(())
    }
}
