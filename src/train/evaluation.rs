//! How one pilot does on flights that training never draws.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::config::presets;
use super::execution::executor::{Executor, FinishedFlight, FlightStream, Pilots};
use super::fitness::Fitness;
use crate::choice::Choice;
use crate::error::Result;
use crate::evolve::Population;
use crate::math::random::{Purpose, Random};
use crate::pilot::Pilot;
use crate::scenario::Scenario;
use crate::sim::mission::outcome::{Cause, Ending, Obstacle, Outcome};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;

pub const USUAL_EPISODES: u64 = 1_000;
/// So many flights are remembered. After that, one that is not among them counts as distinct.
const MOST_REMEMBERED: usize = 1 << 20;

/// Counts of outcomes over many flights, and means over those that landed.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many flights were flown.
    pub episodes: u64,
    /// How many of them differed in ground, craft or start.
    pub distinct_flights: u64,
    /// Safe on a pad.
    pub landed: u64,
    /// Landed, with every goal of the scenario met.
    pub succeeded: u64,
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
    /// Over all the flights, by the fitness that training on this scenario has by default.
    pub mean_fitness: f64,
    #[serde(serialize_with = "by_name")]
    pub(crate) causes: [(&'static str, u64); Cause::ALL.len()],
    #[serde(serialize_with = "by_name")]
    pub(crate) struck: [(&'static str, u64); Obstacle::ALL.len()],
}

fn by_name<S: serde::Serializer>(counts: &[(&str, u64)], out: S) -> std::result::Result<S::Ok, S::Error> {
    out.collect_map(counts.iter().copied())
}

/// Which flights to evaluate on: the first `episodes` of those that a seed names.
#[derive(Clone, Copy)]
pub struct UnseenFlights<'a> {
    pub sampler: &'a FlightSampler,
    pub seed: u64,
    pub episodes: u64,
}

pub fn unseen_stream(seed: u64, episode: u64) -> Random {
    Random::stream(seed, Purpose::Evaluation, 0, episode)
}

/// What a pilot is judged on.
#[derive(Clone, Copy)]
pub enum TestFlights<'a> {
    Unseen(UnseenFlights<'a>),
    /// The one flight that `fly` gives for this seed.
    Showcase(&'a FlightSampler, u64),
}

impl<'a> From<UnseenFlights<'a>> for TestFlights<'a> {
    fn from(flights: UnseenFlights<'a>) -> Self {
        Self::Unseen(flights)
    }
}

pub fn evaluate<'a>(
    executor: &Executor,
    flights: impl Into<TestFlights<'a>>,
    pilot: &Pilot,
) -> Result<Evaluation> {
    evaluate_each(executor, flights, pilot, |_, _, _| (), drop)
}

/// `describe` is shown each flight with its fitness, and `collect` gets what it made of them, in order.
pub fn evaluate_each<'a, T: Send>(
    executor: &Executor,
    flights: impl Into<TestFlights<'a>>,
    pilot: &Pilot,
    describe: impl Fn(&FlightSetup, &Ending, f64) -> T + Sync,
    mut collect: impl FnMut(T),
) -> Result<Evaluation> {
    let flights = flights.into();
    let (sampler, episodes) = match flights {
        TestFlights::Unseen(unseen) => (unseen.sampler, unseen.episodes),
        TestFlights::Showcase(sampler, _) => (sampler, 1),
    };
    let random = &|episode| match flights {
        TestFlights::Unseen(unseen) => unseen_stream(unseen.seed, episode),
        TestFlights::Showcase(_, seed) => FlightSampler::showcase_stream(seed),
    };
    let mut evaluator = Evaluator::new(&sampler.scenario, episodes);
    let fitness = evaluator.fitness;
    executor.fly_stream(
        Pilots { spec: &pilot.spec, population: &Population::of_one(&pilot.genes) },
        FlightStream { sampler, grounds: None, count: episodes, random },
        |FinishedFlight { setup, ending, .. }| {
            let fitness = fitness.total(setup, ending);
            (*ending, fitness, fingerprint(setup), describe(setup, ending, fitness))
        },
        |_, (ending, fitness, fingerprint, description)| {
            evaluator.add_scored(&ending, fitness, fingerprint);
            collect(description);
        },
    )?;
    Ok(evaluator.finish())
}

/// Adds flights up to an `Evaluation`, whoever flew them.
pub struct Evaluator {
    total: Evaluation,
    fitness: Fitness,
    seen: HashSet<u64>,
    /// The fuel, the time and the distance of the landings.
    sums: [f64; 3],
}

impl Evaluator {
    pub fn new(scenario: &Scenario, episodes: u64) -> Self {
        let causes = Cause::ALL.map(|cause| (cause.name(), 0));
        let struck = std::array::from_fn(|index| (Obstacle::ALL[index].name(), 0));
        Self {
            total: Evaluation { episodes, causes, struck, ..Evaluation::default() },
            fitness: presets::usual_fitness(scenario),
            seen: HashSet::new(),
            sums: [0.0; 3],
        }
    }

    pub fn add(&mut self, setup: &FlightSetup, ending: &Ending) {
        self.add_scored(ending, self.fitness.total(setup, ending), fingerprint(setup));
    }

    fn add_scored(&mut self, ending: &Ending, fitness: f64, fingerprint: u64) {
        let Self { total, seen, sums, .. } = self;
        total.count(ending);
        total.mean_fitness += fitness / total.episodes as f64;
        let is_new = if seen.len() < MOST_REMEMBERED {
            seen.insert(fingerprint)
        } else {
            !seen.contains(&fingerprint)
        };
        total.distinct_flights += u64::from(is_new);
        if ending.outcome == Outcome::Landed {
            let measures = [ending.craft.fuel_used, ending.craft.time_s(), ending.distance];
            sums.iter_mut().zip(measures).for_each(|(sum, measure)| *sum += measure);
        }
    }

    pub fn finish(self) -> Evaluation {
        let Self { mut total, sums, .. } = self;
        [total.mean_fuel_used, total.mean_time, total.mean_distance] =
            sums.map(|sum| (total.landed > 0).then(|| sum / total.landed as f64));
        total
    }
}

impl Evaluation {
    fn count(&mut self, ending: &Ending) {
        *match ending.outcome {
            Outcome::Landed => &mut self.landed,
            Outcome::OffPad => &mut self.off_pad,
            Outcome::Crashed(_) => &mut self.crashed,
            Outcome::Timeout => &mut self.timeout,
            Outcome::Lost => &mut self.lost,
        } += 1;
        self.succeeded += u64::from(ending.succeeded());
        let names = [ending.outcome.cause().map(Cause::name), ending.struck.map(Choice::name)];
        for (name, count) in self.causes.iter_mut().chain(&mut self.struck) {
            *count += u64::from(names.contains(&Some(name)));
        }
    }
}

/// The same for two setups that give the same flight. Chance moves all of a ground, so a sample of it will do.
fn fingerprint(setup: &FlightSetup) -> u64 {
    let (world, start, mut hasher) = (setup.world(), setup.first_craft(), DefaultHasher::new());
    let Scenario { name, world: spec, air, craft, thrusters, sensors, failure, turrets, .. } =
        &*setup.scenario;
    let gusts = setup
        .landing_frame()
        .filter(|_| air.density > 0.0 && air.gusts > 0.0)
        .map(|frame| frame.gust_phase.to_bits());
    (name, gusts, sensors.has_noise().then_some(setup.traits.noise_seed)).hash(&mut hasher);
    postcard::to_allocvec(&(spec, air, craft, thrusters, sensors, failure, turrets)).ok().hash(&mut hasher);
    [start.x, start.y, start.vx, start.vy, start.angle].map(f64::to_bits).hash(&mut hasher);
    setup.pods.iter().for_each(|pod| [pod.at.x, pod.mass, pod.rope].map(f64::to_bits).hash(&mut hasher));
    world.globes().iter().filter(|globe| globe.relief > 0.0).for_each(|globe| globe.seed.hash(&mut hasher));
    if let Some(ground) = world.flat_ground() {
        let points = ground.points().iter().step_by(ground.points().len() / 32 + 1).copied();
        let pads = ground.pads().iter().map(|pad| pad.centre + pad.width);
        points.chain(pads).for_each(|at| at.to_array().map(f64::to_bits).hash(&mut hasher));
    }
    hasher.finish()
}
