//! The pilot that set a level's medals, which is kept to be the level's rival.
//!
//! Its file is named after a checksum of the flight and its medals. So it follows a level through drafts, undoing,
//! renaming and copying, and never passes to a level that has been changed.

use std::path::PathBuf;

use super::SEED;
use crate::error::Result;
use crate::game::shell::mode::Context;
use crate::pilot::Pilot;
use crate::scenario::Scenario;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::store::disk::files;
use crate::store::disk::home::Home;
use crate::store::formats::pilot;

fn path(setup: &FlightSetup, home: &Home) -> PathBuf {
    let Scenario { medals, world, air, craft, start, terrain, pods, turrets, stages, .. } =
        setup.fixed_scenario();
    let gates: Vec<_> = stages.iter().map(|stage| stage.gate).collect();
    let rock = (terrain.points, terrain.islands);
    let flight = (medals, world, air, craft, [start.x, start.vx, start.vy], rock, pods, turrets, gates);
    let checksum = crc32fast::hash(&serde_json::to_vec(&flight).unwrap_or_default());
    home.data.join("rivals").join(format!("{checksum:08x}.json"))
}

/// The setup has the medals that the pilot set.
pub fn keep(rival: &Pilot, setup: &FlightSetup, home: &Home) -> Result<()> {
    let text = pilot::to_json(rival, serde_json::Value::Null);
    files::save(&path(setup, home), |out| out.write_all(text.as_bytes()))
}

/// A file that cannot be read is reported, and the level is then flown without it.
pub fn find(sampler: &FlightSampler, context: &mut Context) -> Option<Pilot> {
    sampler.scenario.medals?;
    let path = path(&sampler.showcase(SEED).ok()?, &context.home);
    path.exists().then(|| context.report(pilot::load(&path)))?
}
