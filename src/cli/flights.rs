//! The commands that fly or describe flights without training or drawing.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::arguments::{Eval, Fly};
use super::{check_outputs, note, print, report};
use crate::error::{Error, Result};
use crate::sim::setup::FlightSetup;
use crate::sim::story::{Pose, Role};
use crate::store;
use crate::train::evaluation::{Evaluation, evaluate};
use crate::train::executor::Executor;

pub fn showcase(scenario: &Path, seed: u64) -> Result<Arc<FlightSetup>> {
    let setup = store::scenario::load(scenario)?.showcase(seed);
    setup.map(Arc::new).map_err(|invalid| Error::from(invalid).at(scenario.display()))
}

pub fn fly(arguments: &Fly) -> Result<()> {
    let outputs = [("--telemetry", arguments.telemetry.as_ref()), ("--record", arguments.record.as_ref())];
    check_outputs(
        &outputs,
        &[Some(&arguments.scenario), arguments.pilot.as_ref(), arguments.controls.as_ref()],
    )?;
    let seed = arguments.seed.seed;
    let setup = showcase(&arguments.scenario, seed)?;
    let script = arguments.controls.as_deref().map(store::controls::load).transpose()?.unwrap_or_default();
    for (column, meant) in arguments.controls.iter().flat_map(|path| store::controls::near_misses(path)) {
        note(&format!("warning: the column `{column}` is ignored: did you mean `{meant}`?"));
    }
    let pilot = arguments.pilot.as_ref().map(store::pilot::load).transpose()?;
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
        "outcome": ending.outcome.name(), "cause": cause, "time": craft.time_s(),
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
    let verdict = cause
        .map_or(ending.outcome.name().to_owned(), |cause| format!("crashed ({cause})"))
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

pub fn eval(arguments: &Eval) -> Result<()> {
    let (sampler, pilot) =
        (store::scenario::load(&arguments.scenario)?, store::pilot::load(&arguments.pilot)?);
    let unseen = &arguments.unseen;
    let result = evaluate(
        &Executor::new(unseen.threads.threads)?,
        &sampler,
        &pilot,
        unseen.seed.seed,
        unseen.episodes,
    )?;
    let Evaluation { episodes, landed, off_pad, crashed, timeout, lost, .. } = result;
    let percent = 100.0 * landed as f64 / episodes as f64;
    let mut text = format!(
        "landed {landed} of {episodes} ({percent:.2}%); off pad {off_pad}, crashed {crashed}, timeout {timeout}, lost {lost}"
    );
    if let (Some(fuel), Some(time), Some(distance)) =
        (result.mean_fuel_used, result.mean_time, result.mean_distance)
    {
        text += &format!(
            "\na landing took {fuel:.1} kg and {time:.1} s on average, and was {distance:.2} m from the pad's centre"
        );
    }
    report(&arguments.json, json!(result), &text)
}

pub fn terrain(scenario: &Path, seed: u64) -> Result<()> {
    let world = showcase(scenario, seed)?.world();
    print(|out| {
        writeln!(out, "x,y")?;
        world.outline().try_for_each(|at| writeln!(out, "{},{}", at.x, at.y))
    })
}

pub fn scenarios() -> Result<()> {
    let courses = store::builtin::scenarios()
        .map(|builtin| store::scenario::builtin(builtin.name))
        .collect::<Result<Vec<_>>>()?;
    print(|out| {
        courses.iter().try_for_each(|sampler| {
            writeln!(out, "{:<16} {}", sampler.scenario.name, sampler.scenario.description)
        })
    })
}
