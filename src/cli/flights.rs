//! The commands that fly or describe flights without training or drawing.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::arguments::Fly;
use super::{check_outputs, print, report, warn, warn_of_misfits};
use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::math::random::Random;
use crate::sim::sampler::FlightSampler;
use crate::sim::setup::FlightSetup;
use crate::sim::story::{Pose, Role};
use crate::store;
use crate::train::evaluation::unseen_stream;

pub fn draw(sampler: &FlightSampler, stream: Random, source: &Path) -> Result<Arc<FlightSetup>> {
    sampler.draw(stream, None).map(Arc::new).map_err(|invalid| Error::from(invalid).at(source.display()))
}

pub fn fly(arguments: &Fly) -> Result<()> {
    let outputs = [("--telemetry", arguments.telemetry.as_ref()), ("--record", arguments.record.as_ref())];
    check_outputs(
        &outputs,
        &[Some(&arguments.scenario), arguments.pilot.as_ref(), arguments.controls.as_ref()],
    )?;
    let seed = arguments.seed.seed;
    let sampler = store::scenario::load(&arguments.scenario)?;
    let stream = arguments
        .episode
        .map_or_else(|| FlightSampler::showcase_stream(seed), |episode| unseen_stream(seed, episode));
    let setup = draw(&sampler, stream, &arguments.scenario)?;
    let script = arguments.controls.as_deref().map(store::controls::load).transpose()?.unwrap_or_default();
    for (column, meant) in arguments.controls.iter().flat_map(|path| store::controls::near_misses(path)) {
        warn(format_args!("the column `{column}` is ignored: did you mean `{meant}`?"));
    }
    let pilot = arguments.pilot.as_ref().map(store::pilot::load).transpose()?;
    pilot.iter().for_each(|pilot| warn_of_misfits(&pilot.design, &sampler));
    let recording = match pilot {
        Some(pilot) => pilot.fly(&setup, seed),
        None => script.fly(&setup, seed),
    };
    if let Some(path) = &arguments.telemetry {
        store::controls::save_telemetry(path, &setup, &recording)?;
    }
    if let Some(path) = &arguments.record {
        store::flight::save(path, &recording)?;
    }
    let (ending, score) = (recording.ending, recording.score.total());
    let (craft, cause) = (ending.craft, ending.outcome.cause().map(|cause| cause.name()));
    let mut json = json!({
        "outcome": ending.outcome.name(), "cause": cause, "struck": ending.struck, "time": craft.time_s(),
        "x": craft.x, "y": craft.y, "vx": craft.vx, "vy": craft.vy,
        "speed": ending.speed(), "tilt": ending.tilt(), "distance": ending.pad_distance(),
        "fuel_used": craft.fuel_used, "score": score,
    });
    if recording.world.has_orbits() {
        let tracks = recording.log.story.tracks.iter().filter(|track| track.role == Role::Body);
        let bodies = tracks.map(|track| track.pose_at(craft.ticks));
        json["bodies"] = bodies.map(|Pose { at, velocity, .. }| json!({ "x": at.x, "y": at.y, "vx": velocity.x, "vy": velocity.y })).collect();
        json["legs"] = recording.log.story.legs.iter().map(|(ending, _)| ending.outcome.name()).collect();
    }
    let (done, stages) = (recording.log.story.stages_done(f64::MAX), setup.scenario.stages.len());
    let mut progress = String::new();
    if stages > 0 {
        (json["stages"], json["stages_done"]) = (stages.into(), done.into());
        progress = format!("\n{done} of {stages} stages done");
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
    report(&arguments.json, json, &text)
}

pub fn terrain(scenario: &Path, seed: u64) -> Result<()> {
    let world =
        draw(&store::scenario::load(scenario)?, FlightSampler::showcase_stream(seed), scenario)?.world();
    print(|out| {
        writeln!(out, "x,y")?;
        world.outline().try_for_each(|at| writeln!(out, "{},{}", at.x, at.y))
    })
}

pub fn scenarios(name: Option<&str>) -> Result<()> {
    if let Some(name) = name {
        let builtin = store::scenario::builtin_named(name)?;
        return print(|out| out.write_all(builtin.text.as_bytes()));
    }
    let samplers = store::builtin::scenarios()
        .map(|builtin| store::scenario::builtin(builtin.name))
        .collect::<Result<Vec<_>>>()?;
    print(|out| {
        samplers.iter().try_for_each(|sampler| {
            writeln!(out, "{:<16} {}", sampler.scenario.name, sampler.scenario.description)
        })
    })
}
