//! Opens a file of any kind that Perilune knows, as when it is dropped on the window.

use std::path::Path;
use std::sync::Arc;

use super::mode::{Context, Mode, fresh_seed};
use crate::error::Result;
use crate::game::editor::rival;
use crate::game::flight::Flight;
use crate::game::flight::free::FreeFlight;
use crate::game::lab::Lab;
use crate::game::modes::challenge::Challenge;
use crate::game::modes::replay::Replay;
use crate::game::sandbox::Sandbox;
use crate::pilot::Pilot;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::kind::Kind;
use crate::store::run::Run;
use crate::train::execution::executor::Executor;

/// Pilots and controls bring no world with them, so they fly the one that `play` would. A plan flies its own.
pub fn open(path: &Path, context: &mut Context) -> Result<Box<dyn Mode>> {
    let usual = || store::scenario::builtin(store::scenario::builtin::FOR_PEOPLE);
    Ok(match Kind::of(path) {
        Kind::Run => Box::new(Lab::open(Run::open(path)?, Executor::new(None)?, context)?),
        Kind::Flight => {
            // What cannot be raced can still be watched.
            let replay = Replay::open(path)?;
            match context.report(Challenge::open(path)) {
                Some(challenge) => Box::new(Flight::new(challenge, context)?),
                None => Box::new(replay),
            }
        }
        Kind::Pilot => {
            let saved = store::formats::pilot::open(path)?;
            let own = saved.own_flight.as_ref().map(|own| store::scenario::open(&[&own.scenario]));
            let sampler = own.map_or_else(usual, |opened| {
                Ok(opened.map_err(|error| error.at("the scenario that this pilot was evolved for"))?.sampler)
            })?;
            fly(sampler, saved.own_seed().unwrap_or_else(fresh_seed), Some(saved.pilot), context)?
        }
        Kind::Controls => {
            let recording = store::imports::controls::load(path)?.fly(&Arc::new(usual()?.showcase(0)?), 0);
            Box::new(Replay::new(Arc::new(recording), None))
        }
        Kind::Scenario => {
            let opened = store::scenario::open(&[path])?;
            opened.warnings.into_iter().for_each(|warning| context.tell(warning));
            fly(opened.sampler, fresh_seed(), None, context)?
        }
    })
}

/// A free flight, or the sandbox if the scenario is one.
pub fn fly(
    sampler: FlightSampler,
    seed: u64,
    pilot: Option<Pilot>,
    context: &mut Context,
) -> Result<Box<dyn Mode>> {
    Ok(if sampler.scenario.world.sandbox && pilot.is_none() {
        Box::new(Sandbox::new(sampler, seed)?)
    } else {
        let rival = rival::find(&sampler, context);
        Box::new(Flight::new(FreeFlight::new(sampler, seed, pilot).against(rival), context)?)
    })
}
