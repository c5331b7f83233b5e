//! The commands that fly or describe flights without training or drawing.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::arguments::Fly;
use super::inputs::Inputs;
use super::{print, report_beside, warn, warn_of_incompatibilities, warn_of_unused};
use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::math::random::Random;
use crate::sim::craft::commands::Channel;
use crate::sim::recording::timeline::{Pose, Role};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::formats::pilot::{OwnFlight, SavedPilot};
use crate::train::evaluation::unseen_stream;
use crate::words::counted;

pub fn draw(sampler: &FlightSampler, stream: Random, source: &Path) -> Result<Arc<FlightSetup>> {
    sampler.draw(stream, None).map(Arc::new).map_err(|invalid| Error::from(invalid).at(source.display()))
}

/// Warns of the flags that were given to choose a flight, if there is only one to choose.
pub fn warn_if_fixed(sampler: &FlightSampler, stream: Random, flags: &[(&str, bool)]) {
    let is_fixed =
        || (0..4).all(|seed| sampler.draws_alike([stream.clone(), FlightSampler::showcase_stream(seed)]));
    for &(flag, is_given) in flags {
        warn_of_unused(&[(flag, is_given && is_fixed(), "on a scenario that leaves nothing to chance")]);
    }
}

/// Warns of what the pilot lacks for this scenario, and of a pilot whose one flight is in another.
pub fn warn_if_unsuited(saved: &SavedPilot, sampler: &FlightSampler) {
    warn_of_incompatibilities(&saved.pilot.spec, sampler);
    if let Some(OwnFlight { scenario, seed }) =
        saved.own_flight.as_ref().filter(|own| own.scenario != sampler.scenario.name)
    {
        warn(format_args!(
            "the pilot was evolved for one flight, that of {scenario} with seed {seed}, and not for {}",
            sampler.scenario.name
        ));
    }
}

pub fn fly(arguments: &Fly) -> Result<()> {
    let outputs = [("--telemetry", arguments.telemetry.as_ref()), ("--record", arguments.record.as_ref())];
    let mut inputs = Inputs::default();
    let sampler = inputs.scenario(&[&arguments.scenario])?;
    let saved = arguments.pilot.as_ref().map(|name| inputs.saved_pilot(name)).transpose()?;
    let own_seed = saved.as_ref().and_then(SavedPilot::own_seed).filter(|_| arguments.episode.is_none());
    let seed = arguments.seed.or(own_seed).unwrap_or(0);
    arguments.controls.iter().for_each(|path| inputs.add(path));
    inputs.check(&outputs)?;
    let stream = arguments
        .episode
        .map_or_else(|| FlightSampler::showcase_stream(seed), |episode| unseen_stream(seed, episode));
    let mut setup = draw(&sampler, stream.clone(), &arguments.scenario)?;
    Arc::make_mut(&mut setup).traits.episode = arguments.episode;
    let is_seeded = arguments.seed.is_some_and(|seed| seed != 0);
    warn_if_fixed(&sampler, stream, &[("--seed", is_seeded), ("--episode", arguments.episode.is_some())]);
    let script =
        arguments.controls.as_deref().map(store::imports::controls::load).transpose()?.unwrap_or_default();
    let used = Channel::used_in(&setup.scenario);
    store::imports::controls::warnings(&script, &used).into_iter().for_each(warn);
    saved.iter().for_each(|saved| warn_if_unsuited(saved, &sampler));
    let recording = match saved {
        Some(saved) => saved.pilot.fly(&setup, seed),
        None => script.fly(&setup, seed),
    };
    if script.0.first().is_some_and(|(tick, _)| f64::from(*tick) > recording.log.last.ticks) {
        warn("the controls have no effect, since the flight is over before their first row");
    }
    if let Some(path) = &arguments.telemetry {
        super::telemetry::save(path, &setup, &recording)?;
    }
    if let Some(path) = &arguments.record {
        store::formats::flight::save(path, &recording)?;
    }
    let (ending, score) = (recording.ending, recording.score.total());
    let (craft, cause) = (ending.craft, ending.outcome.cause().map(|cause| cause.name()));
    let mut json = json!({
        "outcome": ending.outcome.name(), "cause": cause, "struck": ending.struck, "time": craft.time_s(),
        "x": craft.x, "y": craft.y, "vx": craft.vx, "vy": craft.vy,
        "speed": ending.speed(), "tilt": ending.tilt(), "distance": ending.pad_distance(),
        "fuel_used": craft.fuel_used, "score": score, "succeeded": recording.is_won(),
    });
    json["legs"] = recording.log.timeline.legs.iter().map(|(ending, _)| ending.outcome.name()).collect();
    if recording.world.has_orbits() {
        let tracks = recording.log.timeline.tracks.iter().filter(|track| track.role == Role::Body);
        let bodies = tracks.map(|track| track.pose_at(craft.ticks));
        json["bodies"] = bodies.map(|Pose { at, velocity, .. }| json!({ "x": at.x, "y": at.y, "vx": velocity.x, "vy": velocity.y })).collect();
    }
    let (done, stages) = (recording.log.timeline.stages_done(f64::MAX), setup.scenario.stages.len());
    let mut progress = String::new();
    if stages > 0 {
        (json["stages"], json["stages_done"]) = (stages.into(), done.into());
        progress = format!("\n{done} of {} done", counted(stages, "stage"));
    }
    if let Some((spec, pod)) = recording.broken_pod() {
        progress += &format!(
            "\nthe pod met rock at {:.2} m/s, and its limit is {}",
            pod.velocity.length(),
            spec.max_speed
        );
    }
    let into = ending.struck.map_or(String::new(), |struck| format!(" into a {}", struck.name()));
    let verdict = cause
        .map_or(ending.outcome.name().to_owned(), |cause| format!("crashed{into} ({cause})"))
        .replace('_', " ");
    let from_pad = ending.pad_distance().filter(|_| ending.outcome.touched_ground());
    let text = format!(
        "{verdict} after {:.2} s at ({:.1}, {:.1}){}\nspeed {:.2} m/s, tilt {:.1}°, fuel used {:.1} kg, score {score:.0}{progress}",
        craft.time_s(),
        craft.x,
        craft.y,
        from_pad.map_or(String::new(), |metres| format!(", {metres:.1} m from a pad")),
        ending.speed(),
        ending.tilt(),
        craft.fuel_used,
    );
    report_beside(&outputs, &arguments.json, json, &text)
}

pub fn terrain(scenario: &Path, seed: u64) -> Result<()> {
    let sampler = Inputs::default().scenario(&[scenario])?;
    let world = draw(&sampler, FlightSampler::showcase_stream(seed), scenario)?.world();
    let is_fixed = || {
        (0..4).all(|other| {
            sampler.showcase(other).is_ok_and(|other| other.world().outline().eq(world.outline()))
        })
    };
    warn_of_unused(&[("--seed", seed != 0 && is_fixed(), "on ground that is fixed")]);
    print(|out| {
        writeln!(out, "x,y")?;
        world.outline().try_for_each(|at| writeln!(out, "{},{}", at.x, at.y))
    })
}

pub fn scenarios(name: Option<&str>) -> Result<()> {
    if let Some(name) = name {
        let (_, text) = store::scenario::builtin_text(name)?;
        return print(|out| out.write_all(text.as_bytes()));
    }
    let samplers = store::scenario::builtin::scenarios()
        .map(|builtin| store::scenario::builtin(builtin.name))
        .collect::<Result<Vec<_>>>()?;
    print(|out| {
        samplers.iter().try_for_each(|sampler| {
            writeln!(out, "{:<16} {}", sampler.scenario.name, sampler.scenario.description)
        })?;
        writeln!(
            out,
            "{:<16} Today's flight from wilds, by UTC; daily-YYYY-MM-DD is another day's",
            crate::daily::NAME
        )
    })
}
