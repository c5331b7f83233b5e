//! Which worlds a generation flies, and those that its champion is chosen on.

use std::sync::Arc;

use super::{KeptWorld, Worlds};
use crate::error::Result;
use crate::math::random::{Purpose, Random, weighted_index};
use crate::scenario::ValidationError;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::config::Phase;
use crate::train::flights::{Results, fly_setups};
use crate::train::trainer::Trainer;

/// A world that all or none of the pilots manage still has this weight, beside at most 0.25.
const LEAST_WEIGHT: f64 = 0.03;
/// The latest flight counts for this much of a world's `lately`.
const LATEST_SHARE: f64 = 0.3;

impl Phase {
    /// The flights of one of the run's worlds.
    pub fn sampler_of(&self, world: &KeptWorld) -> std::result::Result<FlightSampler, ValidationError> {
        self.developed.get(world.id, || world.genome.develop(&self.scenario, world.name()))
    }

    /// Makes the world on show the showcase.
    pub(in crate::train) fn show(&mut self, worlds: &Worlds) -> Result<()> {
        self.showcase = Arc::new(self.sampler_of(worlds.on_show())?.showcase(self.showcase_seed)?);
        self.since = self.edited.max(worlds.shown_since);
        Ok(())
    }
}

impl Worlds {
    /// The index of a kept world to fly again.
    fn replayed(&self, random: &mut Random) -> usize {
        let weights = self.kept.iter().map(|world| world.lately * (1.0 - world.lately) + LEAST_WEIGHT);
        weighted_index(weights, random.unit()).unwrap_or(0)
    }

    /// Flies the world on show, an untried one, kept ones, and the scenario's own so that those are not forgotten.
    pub(in crate::train) fn fly_generation(&mut self, trainer: &Trainer, generation: u64) -> Result<Results> {
        let (phase, config) = (&trainer.phase, &trainer.config);
        let (seed, episodes) = (config.settings.seed, config.settings.episodes);
        let random = &mut Random::stream(seed, Purpose::WorldBreeding, generation, 0);
        let stream = |index: usize| Random::stream(seed, Purpose::Training, generation, index as u64);

        let shown = self.kept.iter().position(|world| world.id == self.shown).unwrap_or(0);
        let (mut replayed, mut setups) = (vec![shown], vec![FlightSetup::clone(&phase.showcase)]);
        let plain = episodes / 3;
        for flight in 2 + plain..episodes {
            let index = self.replayed(random);
            // An edit of the scenario may have left an old world with no start.
            if let Ok(setup) =
                phase.sampler_of(&self.kept[index]).and_then(|own| own.draw(stream(flight), None))
            {
                replayed.push(index);
                setups.push(setup);
            }
        }
        let candidate = self.breed(random);
        let untried = candidate.genome.develop(&phase.scenario, String::new());
        let untried = untried.and_then(|sampler| sampler.showcase(phase.showcase_seed)).ok();
        let is_laid_out = untried.is_some();
        setups.extend(untried);
        let grounds = config.method.flights.shared_grounds(seed, Some(generation));
        for flight in 0..plain {
            setups.push(phase.training.draw(stream(flight), grounds.as_ref())?);
        }

        let (results, shares) = fly_setups(trainer, &setups);
        if generation == 1 {
            self.kept[0].landed = shares[0];
        }
        for (&index, share) in replayed.iter().zip(&shares) {
            let lately = &mut self.kept[index].lately;
            *lately += LATEST_SHARE * (share - *lately);
        }
        self.judge(candidate, if is_laid_out { shares[replayed.len()] } else { 0.0 }, generation);
        Ok(results)
    }

    /// A third of these flights are the scenario's own, and the rest are of the newest worlds.
    pub(in crate::train) fn validation(&self, phase: &Phase) -> FlightSampler {
        let newest = self.newest().iter().filter_map(|world| phase.sampler_of(world).ok());
        let mut members: Vec<(f64, FlightSampler)> = newest.map(|sampler| (2.0, sampler)).collect();
        members.push((members.len().max(1) as f64, phase.validation.clone()));
        phase.validation.clone().with_members(members)
    }
}
