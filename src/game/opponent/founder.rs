//! When random genes give way to the descendants of a trained pilot, and whose.

use std::sync::Arc;

use crate::choice::Choice;
use crate::error::Result;
use crate::pilot::Pilot;
use crate::scenario::Scenario;
use crate::sim::setup::FlightSetup;
use crate::store::formats::pilot::{self, BuiltinPilot};
use crate::store::scenario::builtin::MISSIONS;

/// These are tried in turn.
const IN_BATTLE: &[BuiltinPilot] = &[BuiltinPilot::Fighter, BuiltinPilot::Champion];

/// Counts of generations.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// After so many from random genes, a founder's descendants may take their place.
    pub random: u64,
    /// A demonstration has at least so many.
    pub shown: u64,
    pub last: u64,
}

impl Schedule {
    /// A battle's ticks are slow and a mission's flights are long, so they get fewer.
    pub fn of(scenario: &Scenario) -> Self {
        let [random, shown, last] = match (scenario.has_battle(), scenario.is_mission()) {
            (false, false) => [500, 60, 500],
            (false, true) => [100, 60, 200],
            (true, false) => [28, 42, 85],
            (true, true) => [6, 18, 42],
        };
        Self { random, shown, last }
    }
}

pub struct Founder {
    /// It follows "descend from".
    pub name: String,
    pub pilot: Pilot,
}

impl Founder {
    /// In a battle it is the first built-in pilot that wins the flight, or else any that was evolved for it.
    pub fn for_flight(setup: &Arc<FlightSetup>, seed: u64) -> Result<Self> {
        let builtin =
            |own: BuiltinPilot| own.load().map(|pilot| Self { name: format!("the {}", own.name()), pilot });
        if !setup.scenario.has_battle() {
            return builtin(BuiltinPilot::Champion);
        }
        for &candidate in IN_BATTLE {
            let founder = builtin(candidate)?;
            if founder.pilot.fly(setup, seed).is_won() {
                return Ok(founder);
            }
        }
        match MISSIONS.iter().find(|mission| mission.scenario.name == setup.scenario.name) {
            Some(mission) => Ok(Self {
                name: "the pilot that set the medals".to_owned(),
                pilot: pilot::parse(mission.pilot)?,
            }),
            None => builtin(IN_BATTLE[0]),
        }
    }
}
