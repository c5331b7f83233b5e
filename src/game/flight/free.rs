//! A flight for its own sake, on any scenario.

use std::sync::Arc;

use super::rivals::Rival;
use super::rules::{Assignment, FlightRules};
use crate::error::Result;
use crate::game::shell::mode::{Context, fresh_seed};
use crate::pilot::Pilot;
use crate::sim::recording::Recording;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::formats::pilot::BuiltinPilot;

/// A rival is flown in full before the start, which a very long flight would hold up.
const LONGEST_RIVALRY_S: f64 = 3_600.0;

pub struct FreeFlight {
    sampler: FlightSampler,
    seed: u64,
    pilot: Option<Pilot>,
    /// The pilot that set the medals. Without it, or where it fails, the rival is the champion.
    rival: Option<Pilot>,
    has_other_flights: bool,
}

impl FreeFlight {
    pub fn new(sampler: FlightSampler, seed: u64, pilot: Option<Pilot>) -> Self {
        let has_other_flights = sampler.has_other_flights();
        Self { sampler, seed, pilot, rival: None, has_other_flights }
    }

    pub fn against(self, rival: Option<Pilot>) -> Self {
        Self { rival, ..self }
    }
}

impl FlightRules for FreeFlight {
    fn assignment(&self) -> Result<Assignment> {
        let scenario = &self.sampler.scenario;
        let has_goals = scenario.has_battle() || !scenario.stages.is_empty();
        let has_rival =
            self.pilot.is_none() && !scenario.is_round() && scenario.world.time_limit <= LONGEST_RIVALRY_S;
        let setup = Arc::new(self.sampler.showcase(self.seed)?);
        let champion = has_rival.then(|| BuiltinPilot::Champion.load()).transpose()?;
        let raced = |name: &str, pilot: &Pilot| {
            Some(pilot.fly(&setup, self.seed))
                .filter(Recording::is_won)
                .map(|flight| Rival::new(name, flight))
        };
        let briefing = (has_goals || scenario.medals.is_some()) && self.pilot.is_none();
        let description = Some(format!("{}.", scenario.description)).filter(|text| text.len() > 1);
        let description = description.or_else(|| Some(scenario.stages.first()?.goal.clone()));
        let lines: Vec<String> = description
            .into_iter()
            .chain(scenario.medals.map(|medals| medals.in_words(scenario.judged_by)))
            .collect();
        Ok(Assignment {
            record: Some(store::scenario::record_key::of(scenario, self.seed)),
            briefing: briefing.then(|| lines.join("\n")),
            rival: champion.and_then(|champion| {
                self.rival
                    .as_ref()
                    .and_then(|own| raced("evolved pilot", own))
                    .or_else(|| raced("champion", &champion))
            }),
            pilot: self.pilot.clone(),
            ..Assignment::new(setup.clone(), self.seed, &scenario.name)
        })
    }

    fn onward(&self, _is_over: bool, _context: &Context) -> Option<&'static str> {
        self.has_other_flights.then_some("New ground")
    }

    fn advance(&mut self) -> Result<()> {
        self.seed = fresh_seed();
        Ok(())
    }
}
