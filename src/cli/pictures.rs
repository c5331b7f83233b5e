//! The commands that draw without a window.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::arguments::{Clip, Look, Shot};
use super::{check_outputs, flights, print, printable, warn_of_misfits};
use crate::error::{Error, Result, refuse};
use crate::pictures::flights::{flight_notes, flight_picture, scenario_notes, setup_picture};
use crate::pictures::pilots::{pilot_picture, pilot_swarm};
use crate::pictures::runs::{fitness_chart, run_notes, summary, swarm_picture};
use crate::pictures::swarms::{Generation, flown_swarm, long_exposure, reach, run_swarm, stored_swarm};
use crate::pictures::{Framing, argument};
use crate::render::Renderer;
use crate::sim::commands::Script;
use crate::sim::sampler::FlightSampler;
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
    print(|out| if path.is_file() { writeln!(out, "{}", printable(&path.to_string_lossy())) } else { Ok(()) })
}

fn not_drawable(source: &Path, what: &str) -> Error {
    Error::input(format!(
        "{}: is not {what}: `perilune fly SCENARIO --record FLIGHT` makes a flight to draw",
        source.display()
    ))
}

pub fn shot(arguments: &Shot) -> Result<()> {
    check_outputs(&[("--out", Some(&arguments.out))], &[Some(&arguments.source), arguments.pilot.as_ref()])?;
    let (source, kind, framing) = (
        &arguments.source,
        Kind::of(&arguments.source),
        arguments.look.framing(arguments.size, arguments.time),
    );
    let misplaced = [
        ("--generation", "a run", arguments.generation.is_some() && kind != Kind::Run),
        ("--color-by", "a run", framing.color_by.is_some() && kind != Kind::Run && arguments.pilot.is_none()),
        ("--pilot", "a scenario", arguments.pilot.is_some() && kind != Kind::Scenario),
        ("--seed", "a scenario", arguments.seed.is_some() && kind != Kind::Scenario),
    ];
    if let Some((flag, owner, _)) = misplaced.into_iter().find(|(.., misplaced)| *misplaced) {
        refuse!("{flag} is for {owner}, and {} is not one", source.display());
    }
    let picture = match kind {
        Kind::Run => {
            let run = Run::open(source)?;
            let history = run.history()?;
            let swarm = run_swarm(
                &run,
                arguments.generation.unwrap_or(Generation::Last),
                history.rows(),
                &Executor::new(None)?,
            )?;
            (
                swarm_picture(&swarm, &summary(&run, history.rows()), &framing),
                run_notes(&run, &swarm, &framing),
            )
        }
        Kind::Flight => {
            let recording = store::flight::load(source)?;
            (
                flight_picture(&recording, &recording.scenery(), &framing),
                flight_notes(source, &recording, &framing),
            )
        }
        Kind::Scenario if let Some(pilot) = &arguments.pilot => pilot_shot(arguments, pilot, &framing)?,
        Kind::Scenario => {
            let seed = arguments.seed.unwrap_or(0);
            let sampler = store::scenario::load(source)?;
            let setup = flights::draw(&sampler, FlightSampler::showcase_stream(seed), source)?;
            let list = match framing.time_s.map(|_| Script::default().fly(&setup, seed)) {
                Some(coasting) => flight_picture(&coasting, &coasting.scenery(), &framing),
                None => setup_picture(&setup, seed, &framing),
            };
            (list, scenario_notes(source, &setup.scenario.name, seed, "", &framing))
        }
        Kind::Pilot | Kind::Controls => return Err(not_drawable(source, "a run, a flight or a scenario")),
    };
    save_png(&mut Renderer::offscreen()?, &arguments.out, &picture, framing.size)?;
    print_path(&arguments.out)
}

fn pilot_shot(arguments: &Shot, name: &Path, framing: &Framing) -> Result<(DisplayList, Notes)> {
    let (sampler, pilot) = (&store::scenario::load(&arguments.source)?, store::pilot::load(name)?);
    let (seed, episodes) = (arguments.seed.unwrap_or(0), arguments.episodes.unwrap_or(200));
    warn_of_misfits(&pilot.design, sampler);
    let swarm =
        Arc::new(pilot_swarm(&Executor::new(None)?, UnseenFlights { sampler, seed, episodes }, &pilot)?);
    let (scenario, short) = (&sampler.scenario.name, name.file_name().unwrap_or_default().to_string_lossy());
    let line = format!("{short}, from {episodes} starts on the ground of seed {seed}");
    let flags = format!(" --pilot {} --episodes {episodes}", argument(name));
    Ok((
        pilot_picture(&swarm, [scenario, &line], framing),
        scenario_notes(&arguments.source, scenario, seed, &flags, framing),
    ))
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
type Frames = Box<dyn Iterator<Item = Result<(DisplayList, u16)>>>;

fn run_frames(run: Run, framing: Framing) -> Result<Frames> {
    let (history, executor) = (run.history()?, Executor::new(None)?);
    let Some(last) = history.rows().last().map(|row| row.generation) else {
        refuse!("{}: has no generations yet", run.folder.display());
    };
    // Every one of the first, and then ever fewer.
    let spaced = move |index: u64| (last as f64).powf(index as f64 / CLIP_GENERATIONS as f64).round() as u64;
    let (generations, mut cursor) =
        ((1..=CLIP_GENERATIONS.min(last)).map(move |index| spaced(index).max(index)), None);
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
    Ok(Box::new((0..=count).map(move |frame| {
        let framing = Framing { time_s: Some(length_s * f64::from(frame) / f64::from(count)), ..framing };
        Ok((
            flight_picture(&recording, &scenery, &framing),
            if frame == count { 150 } else { (100.0 / CLIP_RATE) as u16 },
        ))
    })))
}

pub fn clip(arguments: &Clip) -> Result<()> {
    check_outputs(&[("--out", Some(&arguments.out))], &[Some(&arguments.source)])?;
    let (source, size, framing) =
        (&arguments.source, arguments.size, arguments.look.framing(arguments.size, None));
    let frames = match Kind::of(source) {
        Kind::Run => run_frames(Run::open(source)?, framing)?,
        Kind::Flight => flight_frames(source, framing)?,
        _ => return Err(not_drawable(source, "a run or a flight")),
    };
    let (mut renderer, mut failure) = (Renderer::offscreen()?, None);
    let saved = files::save(&arguments.out, |out| {
        let images =
            frames.map(|frame| frame.and_then(|(list, delay)| Ok((renderer.capture(&list, size)?, delay))));
        write_gif(
            out,
            images.map(|image| image.map_err(|error| io::Error::other(failure.insert(error).to_string()))),
        )
    });
    failure.map_or(saved, Err)?;
    print_path(&arguments.out)
}
