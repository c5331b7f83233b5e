//! A flight for its own sake, on any scenario.

use super::rules::{Assignment, FlightRules};
use crate::error::Result;
use crate::game::mode::{Context, fresh_seed};
use crate::pilot::Pilot;
use crate::sim::sampler::FlightSampler;
use crate::store;

pub struct FreeFlight {
    sampler: FlightSampler,
    seed: u64,
    pilot: Option<Pilot>,
}

impl FreeFlight {
    pub fn new(sampler: FlightSampler, seed: u64, pilot: Option<Pilot>) -> Self {
        Self { sampler, seed, pilot }
    }
}

impl FlightRules for FreeFlight {
    fn assignment(&self) -> Result<Assignment> {
        let scenario = &self.sampler.scenario;
        // The checksum keeps a record from passing to a scenario that has been edited under the same name.
        let checksum = crc32fast::hash(&serde_json::to_vec(scenario).unwrap_or_default());
        Ok(Assignment {
            record: Some(format!("{} seed {} ({checksum:08x})", scenario.name, self.seed)),
            briefing: ((scenario.has_battle() || !scenario.stages.is_empty()) && self.pilot.is_none())
                .then(|| format!("{}.", scenario.description)),
            rival: (self.pilot.is_none() && !scenario.is_round()).then(store::pilot::champion).transpose()?,
            pilot: self.pilot.clone(),
            ..Assignment::new(self.sampler.showcase(self.seed)?, self.seed, &scenario.name)
        })
    }

    fn onward(&self, _is_over: bool, _context: &Context) -> Option<&'static str> {
        Some("New ground")
    }

    fn advance(&mut self) -> Result<()> {
        self.seed = fresh_seed();
        Ok(())
    }
}
