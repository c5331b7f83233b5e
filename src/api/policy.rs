//! Testing and flying a policy that the caller has, as a pilot is tested and flown.

use super::{Flight, Interface, Scenario};
use crate::environment::Rollouts;
use crate::error::{Error, Result};
use crate::train::evaluation::{Evaluation, Evaluator};

/// A test flies at most so many flights at once, since each may have a map of its own ground.
const BATCH: u64 = 500;

/// Anything that turns observations into actions, for many flights at once.
pub trait Policy {
    /// What it fails with. Perilune's own errors are turned into that too.
    type Error: From<Error>;

    /// It is called before each batch of flights begins.
    fn reset(&mut self) -> std::result::Result<(), Self::Error> {
        Ok(())
    }

    /// Gives an action for each observation. Both lie end to end, and a flight keeps its place, even once it is over.
    fn act(&mut self, observations: &[f32]) -> std::result::Result<Vec<f32>, Self::Error>;
}

fn fly<P: Policy>(rollouts: Result<Rollouts>, policy: &mut P) -> std::result::Result<Rollouts, P::Error> {
    let mut rollouts = rollouts?;
    policy.reset()?;
    while !rollouts.is_over() {
        rollouts.step(&policy.act(&rollouts.observations())?)?;
    }
    Ok(rollouts)
}

impl Scenario {
    /// Judges a policy on the flights of `evaluate`, up to 500 at a time.
    pub fn evaluate_policy<P: Policy>(
        &self,
        policy: &mut P,
        interface: &Interface,
        seed: u64,
        episodes: u64,
    ) -> std::result::Result<Evaluation, P::Error> {
        let (task, source) = interface.resolve(self)?;
        let mut evaluator = Evaluator::new(&self.sampler.scenario, episodes);
        for first in (0..episodes).step_by(BATCH as usize) {
            let batch = first..episodes.min(first.saturating_add(BATCH));
            fly(Rollouts::unseen(&task, &source, seed, batch), policy)?.add_to(&mut evaluator);
        }
        Ok(evaluator.finish())
    }

    /// Flies `count` pilots at once, all on the flight that `seed` draws. Each flight comes with its fitness.
    pub fn fly_many<P: Policy>(
        &self,
        policy: &mut P,
        interface: &Interface,
        seed: u64,
        count: usize,
    ) -> std::result::Result<Vec<(Flight, f64)>, P::Error> {
        let (task, source) = interface.resolve(self)?;
        let flown = fly(Rollouts::on_one_flight(&task, &source, seed, count), policy)?;
        Ok(flown.into_recordings().map(|(recording, fitness)| (Flight(recording), fitness)).collect())
    }
}
