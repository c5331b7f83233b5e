//! The commands that draw without a window.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::arguments::{Clip, Look, Shot};
use super::inputs::Inputs;
use super::progress::Progress;
use super::{flights, print, printable, warn, warn_of_misfits, warn_of_unused};
use crate::error::{Error, Result, refuse};
use crate::pictures::flights::{flight_notes, flight_picture, scenario_notes, setup_picture};
use crate::pictures::pilots::{pilot_picture, pilot_swarm};
use crate::pictures::runs::{fitness_chart, run_notes, summary, swarm_picture};
use crate::pictures::swarms::{Generation, flown_swarm, long_exposure, reach, run_swarm, stored_swarm};
use crate::pictures::{Framing, argument};
use crate::render::Renderer;
use crate::sim::commands::Script;
use crate::sim::sampler::FlightSampler;
use crate::snapshot::swarm::Swarm;
use crate::store::kind::Kind;
use crate::store::picture::{Notes, write_gif, write_png};
use crate::store::run::{self, Run};
use crate::store::writer::RunWriter;
use crate::store::{self, files};
use crate::strokes::list::DisplayList;
use crate::train::evaluation::UnseenFlights;
use crate::train::executor::Executor;

const CLIP_GENERATIONS: u64 = 48;
/// A flight's clip has this many frames a second, and is sped up to last no longer than this.
const CLIP_RATE: f64 = 20.0;
const LONGEST_CLIP_S: f64 = 12.0;

impl Look {
    fn framing(&self, size: [u32; 2], time_s: Option<f64>) -> Framing {
        Framing {
            size,
            time_s,
            view: self.view,
            roll: self.roll.unwrap_or(0.0),
            color_by: self.color_by,
            theme: self.theme,
            interface: !self.no_ui,
        }
    }
}

pub fn save_png(
    renderer: &mut Renderer,
    path: &Path,
    (list, notes): &(DisplayList, Notes),
    size: [u32; 2],
) -> Result<()> {
    let image = renderer.capture(list, size)?;
    files::save(path, |out| write_png(out, &image, notes))
}

fn print_path(path: &Path) -> Result<()> {
    // A picture that goes down a pipe must not have its own name written after it.
    print(|out| {
        if path.is_file() && !files::is_stdout(path) {
            writeln!(out, "{}", printable(&path.to_string_lossy()))
        } else {
            Ok(())
        }
    })
}

fn not_drawable(source: &Path, what: &str) -> Error {
    Error::input(format!(
        "{}: is not {what}: `perilune fly SCENARIO --record FLIGHT` makes a flight to draw",
        source.display()
    ))
}

pub fn shot(arguments: &Shot) -> Result<()> {
    let (source, kind) = (&arguments.source, Kind::of(&arguments.source));
    let (mut inputs, mut framing) =
        (Inputs::default(), arguments.look.framing(arguments.size, arguments.time));
    let sampler = (kind == Kind::Scenario).then(|| inputs.scenario(&[source])).transpose()?;
    let pilot =
        arguments.pilot.as_ref().map(|name| Ok::<_, Error>((name, inputs.pilot(name)?))).transpose()?;
    if source.is_file() {
        inputs.add(source);
    }
    inputs.check(&[("--out", Some(&arguments.out))])?;
    let has_ghosts = kind == Kind::Run || (sampler.is_some() && pilot.is_some());
    warn_of_unused(&[
        ("--generation", arguments.generation.is_some() && kind != Kind::Run, "except on a run"),
        ("--color-by", framing.color_by.take_if(|_| !has_ghosts).is_some(), "on a picture without ghosts"),
        ("--pilot", pilot.is_some() && sampler.is_none(), "except on a scenario"),
        (
            "--episodes",
            arguments.episodes.is_some() && (sampler.is_none() || pilot.is_none()),
            "except on a scenario with --pilot",
        ),
        ("--seed", arguments.seed.is_some() && sampler.is_none(), "except on a scenario"),
    ]);
    let executor = Executor::new(None)?;
    let progress = Progress::new(&executor, "flying", None);
    let picture = match (kind, &sampler, &pilot) {
        (Kind::Run, ..) => {
            let run = Run::open(source)?;
            let (history, generation) = (run.history()?, arguments.generation.unwrap_or(Generation::Last));
            let told = |share| progress.set(share, "flying its generations again".to_owned());
            let swarm = run_swarm(&run, generation, history.rows(), &executor, told)?;
            (
                swarm_picture(&swarm, &summary(&run, history.rows()), &framing),
                run_notes(&run, &swarm, &framing),
            )
        }
        (Kind::Flight, ..) => {
            let recording = store::flight::load(source)?;
            (
                flight_picture(&recording, &recording.scenery(), &framing),
                flight_notes(source, &recording, &framing),
            )
        }
        (_, Some(sampler), Some((name, pilot))) => {
            warn_of_misfits(&pilot.design, sampler);
            let flights = UnseenFlights {
                sampler,
                seed: arguments.seed.unwrap_or(0),
                episodes: arguments.episodes.unwrap_or(200),
            };
            pilot_shot(source, name, &Arc::new(pilot_swarm(&executor, flights, pilot)?), flights, &framing)
        }
        (_, Some(sampler), None) => {
            let seed = arguments.seed.unwrap_or(0);
            let setup = flights::draw(sampler, FlightSampler::showcase_stream(seed), source)?;
            let list = match framing.time_s.map(|_| Script::default().fly(&setup, seed)) {
                Some(coasting) => flight_picture(&coasting, &coasting.scenery(), &framing),
                None => setup_picture(&setup, seed, &framing),
            };
            (list, scenario_notes(source, &setup.scenario.name, seed, "", &framing))
        }
        _ => return Err(not_drawable(source, "a run, a flight or a scenario")),
    };
    progress.set(1.0, "drawing".to_owned());
    save_png(&mut Renderer::offscreen()?, &arguments.out, &picture, framing.size)?;
    drop(progress);
    print_path(&arguments.out)
}

fn pilot_shot(
    source: &Path,
    name: &Path,
    swarm: &Arc<Swarm>,
    flights: UnseenFlights,
    framing: &Framing,
) -> (DisplayList, Notes) {
    let UnseenFlights { sampler, seed, episodes } = flights;
    let ghosts = &swarm.ghosts.flights;
    if episodes > 1 && ghosts.iter().all(|ghost| ghost.path == ghosts[0].path) {
        warn(format_args!(
            "the {episodes} flights are all the same one: give the start of {} a range",
            sampler.scenario.name
        ));
    }
    let (scenario, short) = (&sampler.scenario.name, name.file_name().unwrap_or_default().to_string_lossy());
    let line = format!("{short}, from {episodes} starts on the ground of seed {seed}");
    let flags = format!(" --pilot {} --episodes {episodes}", argument(name));
    (
        pilot_picture(swarm, [scenario, &line], framing),
        scenario_notes(source, scenario, seed, &flags, framing),
    )
}

/// Leaves a long exposure and a chart of fitness in a run's folder.
pub fn illustrate(writer: &RunWriter) -> Result<()> {
    /// Enough to recompute the first generations of a usual run, without making `train` wait.
    const QUICK_STEPS: u64 = 60_000_000;
    let (mut renderer, run, framing) = (Renderer::offscreen()?, &writer.run, Framing::default());
    let (history, trainer) = (run.history()?, &writer.trainer);
    let (summary, swarm) =
        (summary(run, history.rows()), long_exposure(run, trainer, QUICK_STEPS, |_| true)?);
    let swarm = Arc::new(swarm.unwrap_or_else(|| flown_swarm(trainer)));
    let notes = run_notes(run, &swarm, &framing);
    save_png(
        &mut renderer,
        &run.folder.join(run::FITNESS_CHART),
        &(fitness_chart(&summary, &framing), notes[..3].to_vec()),
        framing.size,
    )?;
    save_png(
        &mut renderer,
        &run.folder.join(run::GHOST_PICTURE),
        &(swarm_picture(&swarm, &summary, &framing), notes),
        framing.size,
    )
}

/// Each frame, with how long it shows in hundredths of a second.
type Frames = Box<dyn ExactSizeIterator<Item = Result<(DisplayList, u16)>>>;

fn run_frames(run: Run, framing: Framing, executor: Executor) -> Result<Frames> {
    let history = run.history()?;
    let Some(last) = history.rows().last().map(|row| row.generation) else {
        refuse!("{}: has no generations yet", run.folder.display());
    };
    // Every one of the first, and then ever fewer.
    let spaced = move |index: u64| (last as f64).powf(index as f64 / CLIP_GENERATIONS as f64).round() as u64;
    let (generations, mut cursor) = (
        (1..CLIP_GENERATIONS.min(last) as u32 + 1).map(u64::from).map(move |index| spaced(index).max(index)),
        None,
    );
    Ok(Box::new(generations.map(move |generation| {
        let swarm = if run.can_be_flown() {
            let trainer = reach(&run, generation, cursor.take(), &executor)?;
            flown_swarm(cursor.insert(trainer))
        } else {
            stored_swarm(&run, Some(generation))?
        };
        let list = swarm_picture(&Arc::new(swarm), &summary(&run, history.rows()), &framing);
        Ok((list, if generation == last { 200 } else { 10 + 70 / generation.min(70) as u16 }))
    })))
}

fn flight_frames(path: &Path, framing: Framing) -> Result<Frames> {
    let recording = store::flight::load(path)?;
    let (scenery, length_s) = (recording.scenery(), recording.duration_s() + 2.0);
    let count = (length_s.min(LONGEST_CLIP_S) * CLIP_RATE) as u32;
    Ok(Box::new((0..count + 1).map(move |frame| {
        let framing = Framing { time_s: Some(length_s * f64::from(frame) / f64::from(count)), ..framing };
        Ok((
            flight_picture(&recording, &scenery, &framing),
            if frame == count { 150 } else { (100.0 / CLIP_RATE) as u16 },
        ))
    })))
}

pub fn clip(arguments: &Clip) -> Result<()> {
    let (source, size, kind) = (&arguments.source, arguments.size, Kind::of(&arguments.source));
    let (mut inputs, framing, executor) =
        (Inputs::default(), arguments.look.framing(size, None), Executor::new(None)?);
    inputs.add(source);
    inputs.check(&[("--out", Some(&arguments.out))])?;
    warn_of_unused(&[(
        "--color-by",
        framing.color_by.is_some() && kind == Kind::Flight,
        "on a picture without ghosts",
    )]);
    let progress = Progress::new(&executor, "starting", None);
    let frames = match kind {
        Kind::Run => run_frames(Run::open(source)?, framing, executor)?,
        Kind::Flight => flight_frames(source, framing)?,
        _ => return Err(not_drawable(source, "a run or a flight")),
    };
    let (mut renderer, mut failure, count) = (Renderer::offscreen()?, None, frames.len());
    let saved = files::save(&arguments.out, |out| {
        let images = (1..).zip(frames).map(|(number, frame)| {
            progress.set(f64::from(number) / count as f64, format!("frame {number} of {count}"));
            frame.and_then(|(list, delay)| Ok((renderer.capture(&list, size)?, delay)))
        });
        write_gif(
            out,
            images.map(|image| image.map_err(|error| io::Error::other(failure.insert(error).to_string()))),
        )
    });
    drop(progress);
    failure.map_or(saved, Err)?;
    print_path(&arguments.out)
}
