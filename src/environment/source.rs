//! Where an environment's flights come from, and in what order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::account::Account;
use crate::error::{Result, refuse};
use crate::math::random::{Purpose, Random};
use crate::scenario::Scenario;
use crate::sim::episode::Episode;
use crate::sim::setup::sampler::{FlightSampler, SharedGrounds};
use crate::train::config::presets;
use crate::train::fitness::Fitness;

/// A sampler keeps more than this many, so none has to be mapped twice.
const MOST_GROUNDS: u64 = 512;
/// It names the list of grounds that environments share. Their flights depend on it, so it never changes.
const GROUNDS_SEED: u64 = 0x6772_6f75_6e64;

/// How an environment's flights differ from those of `fly`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    /// The flights share this many grounds, none of which `eval` draws. Without it, each has its own.
    pub grounds: Option<u64>,
    pub time_limit_s: Option<f64>,
}

/// A scenario's flights by seed, and the fitness that their rewards are made of.
pub struct FlightSource {
    /// It is as it was given, whatever the time limit.
    pub scenario: Arc<Scenario>,
    pub sampling: Sampling,
    pub(super) fitness: Fitness,
    pub(super) sampler: FlightSampler,
    /// Whether all of its flights can share lanes.
    pub(super) has_one_layout: bool,
}

impl FlightSource {
    pub fn new(sampler: &FlightSampler, sampling: Sampling) -> Result<Arc<Self>> {
        let scenario = sampler.scenario.clone();
        presets::check_can_learn(&scenario)?;
        if let Some(count) = sampling.grounds.filter(|count| !(1..=MOST_GROUNDS).contains(count)) {
            refuse!("`grounds` must be from 1 to {MOST_GROUNDS}, not {count}");
        }
        let is_slung = |own: &Scenario| own.combat.as_ref().is_some_and(|combat| combat.helm.is_some());
        if sampling.time_limit_s.is_some() && scenario.members().any(is_slung) {
            refuse!(
                "this scenario's clock runs while the craft is slung under an airship, so it cannot limit the steps: give make_vec vectorization_mode='sync', or count them yourself"
            );
        }
        let is_flat = scenario.members().all(|member| member.bodies.is_none());
        let has_one_body = scenario.bodies.as_ref().is_some_and(|bodies| bodies.len() == 1);
        Ok(Arc::new(Self {
            has_one_layout: is_flat
                || (has_one_body && scenario.mix.is_empty() && scenario.sometimes.is_empty()),
            fitness: presets::usual_fitness(&scenario),
            sampler: sampling.time_limit_s.into_iter().fold(sampler.clone(), FlightSampler::with_time_limit),
            scenario,
            sampling,
        }))
    }

    /// The flight of a seed, before its first step.
    pub(super) fn draw(self: &Arc<Self>, seed: u64) -> Result<Account> {
        let grounds = |count| SharedGrounds::Numbered { seed: GROUNDS_SEED, numbers: 0..count };
        let shared = self.sampling.grounds.map(grounds);
        let setup = self.sampler.draw(FlightSampler::showcase_stream(seed), shared.as_ref())?;
        Ok(Account::new(self.clone(), seed, setup.into()))
    }

    /// A flight's fitness, or if it has not ended, what that would be if its time ran out now.
    pub(super) fn worth(&self, episode: &Episode) -> f64 {
        match (&episode.ending, self.fitness.tolerances(&episode.setup)) {
            (Some(ending), _) => self.fitness.total(&episode.setup, ending),
            // This gives the bits that lanes do.
            (None, Some(tolerances)) => Fitness::out_of_time(tolerances.penalty_product(&episode.craft())),
            (None, None) => self.fitness.total(&episode.setup, &episode.out_of_time()),
        }
    }
}

/// The seed of a flight in the series that `first` begins, counting from 0.
pub fn seed_in_series(first: u64, index: u64) -> u64 {
    // Seeds stay exact as floating-point numbers.
    if index == 0 { first } else { Random::stream(first, Purpose::Environment, index, 0).bits() >> 11 }
}

/// The seeds of one environment's flights.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Series {
    first_seed: Option<u64>,
    /// The flights before the latest.
    flown: u64,
}

impl Series {
    /// A given seed begins a new series. A flight that cannot be drawn is passed over by the next attempt.
    pub fn next_seed(&mut self, given: Option<u64>) -> Result<u64> {
        let Some(first_seed) = given.or(self.first_seed) else { refuse!("the first reset needs a seed") };
        let flown = if given.is_some() { 0 } else { self.flown + 1 };
        *self = Self { first_seed: Some(first_seed), flown };
        Ok(seed_in_series(first_seed, flown))
    }
}
