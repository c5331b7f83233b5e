//! `fly --telemetry`: a row for each tick of a flight.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::sim::craft::commands::Channel;
use crate::sim::craft::tick::Craft;
use crate::sim::episode::Episode;
use crate::sim::mission::pods::Pod;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::store::disk::files;
use crate::store::imports::controls::TELEMETRY_COLUMNS;

/// A recording may skip ticks, so the flight is flown again for its rows.
pub fn save(path: &Path, setup: &Arc<FlightSetup>, recording: &Recording) -> Result<()> {
    let (channels, script, tank) =
        (Channel::used_in(&setup.scenario), recording.script(), setup.scenario.craft.fuel);
    files::save(path, |out| {
        let names: Vec<_> = channels.iter().map(|channel| channel.name()).collect();
        let pod_columns = if setup.pods.is_empty() { "" } else { ",pod_x,pod_y,pod_vx,pod_vy,hooked" };
        writeln!(out, "{},{}{pod_columns}", TELEMETRY_COLUMNS.join(","), names.join(","))?;
        let mut shown = 0;
        let mut episode = Episode::new(setup.clone());
        for tick in 0..(recording.log.last.ticks.ceil() as u32).max(1) {
            let (craft @ Craft { x, y, vx, vy, angle, .. }, commands) = (episode.craft(), script.at(tick));
            write!(
                out,
                "{},{x},{y},{vx},{vy},{angle},{}",
                craft.time_s(),
                (tank - craft.fuel_lacking()).max(0.0)
            )?;
            channels.iter().try_for_each(|&channel| write!(out, ",{}", commands.channel(channel)))?;
            let mission = &episode.mission;
            shown = mission.wanted_pod(&setup.scenario).or(mission.pods.hooked).unwrap_or(shown);
            if let Some(Pod { at, velocity, .. }) = episode.pod(shown) {
                let hooked = u8::from(mission.pods.hooked == Some(shown));
                write!(out, ",{},{},{},{},{hooked}", at.x, at.y, velocity.x, velocity.y)?;
            }
            writeln!(out)?;
            episode.step(commands);
        }
        Ok(())
    })
}
