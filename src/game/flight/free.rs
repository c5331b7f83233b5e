//! A flight for its own sake, on any scenario.

use super::rules::{Assignment, FlightRules};
use crate::error::Result;
use crate::game::mode::{Context, fresh_seed};
use crate::pilot::Pilot;
use crate::scenario::WorldKind;
use crate::sim::sampler::FlightSampler;
use crate::store::{self, pilot::BuiltinPilot};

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
        let has_goals = scenario.kind() == WorldKind::Battle || !scenario.stages.is_empty();
        let has_rival = self.pilot.is_none() && scenario.kind() != WorldKind::Round;
        Ok(Assignment {
            record: Some(store::record_key::of(scenario, self.seed)),
            briefing: (has_goals && self.pilot.is_none()).then(|| format!("{}.", scenario.description)),
            rival: has_rival.then(|| BuiltinPilot::Champion.load()).transpose()?,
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
