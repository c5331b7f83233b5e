//! `perilune shot`, and the saving of every picture.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::{Look, Shot};
use super::inputs::{Inputs, names};
use super::progress::Progress;
use super::{crowd, flights, note, print, printable, warn, warn_of_incompatibilities, warn_of_unused};
use crate::error::{Error, Result, refuse};
use crate::pictures::flights::{flight_notes, flight_picture, scenario_notes, setup_picture};
use crate::pictures::pilots::{own_flight_picture, pilot_picture, pilot_swarm};
use crate::pictures::runs::{
    MOST_PANELS, fitness_chart, notes_of, run_notes, side_by_side, summary, swarm_picture,
};
use crate::pictures::worlds::{MOST_WORLDS, worlds_picture};
use crate::pictures::{Charts, Framing, argument};
use crate::pilot::PilotSpec;
use crate::render::Renderer;
use crate::run::swarms::{Generation, flown_swarm, last_generation, long_exposure, run_swarm};
use crate::run::worlds;
use crate::run::writer::RunWriter;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::senses::{map_words, with_map_words};
use crate::scene::ui::theme::ThemeName;
use crate::sim::recording::Recording;
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::swarm::Swarm;
use crate::store;
use crate::store::disk::files;
use crate::store::disk::kind::Kind;
use crate::store::exports::picture;
use crate::store::exports::picture::{Notes, PictureFormat, write_jpeg, write_png};
use crate::store::exports::svg::{PathCount, write_svg};
use crate::store::run;
use crate::store::run::Run;
use crate::strokes::list::DisplayList;
use crate::train::evaluation::UnseenFlights;
use crate::train::execution::executor::Executor;
use crate::words::{counted, grouped};

/// A moment's scenery depends on where its flight is going, so that is flown for this much longer.
const AHEAD_S: f64 = 120.0;

/// Panels from left to right, and what is noted in the file.
pub(super) type Picture = (Vec<DisplayList>, Notes);

impl Look {
    /// Warns if charts are asked for where there can be none.
    pub(super) fn framing(
        &self,
        size: [u32; 2],
        time_s: Option<f64>,
        usual: Charts,
        is_one_run: bool,
    ) -> Framing {
        let charts = self.charts.unwrap_or(usual);
        let has_room = charts != Charts::Beside || !(self.figure || self.no_ui);
        warn_of_unused(&[
            ("--charts", self.charts.is_some() && !is_one_run, "except on one run"),
            ("--charts beside", self.charts.is_some() && is_one_run && !has_room, "with --figure or --no-ui"),
        ]);
        Framing {
            size,
            time_s,
            view: self.view,
            roll: self.roll.unwrap_or(0.0),
            color_by: self.color_by,
            theme: self.theme.unwrap_or(if self.figure { ThemeName::Paper } else { ThemeName::Dark }),
            interface: !self.no_ui,
            charts: if is_one_run && has_room { charts } else { Charts::None },
            figure: self.figure,
        }
    }
}

/// Refuses a format that cannot be written. This is to be asked before the work.
pub(super) fn check_name(path: &Path) -> Result<()> {
    if let Some(extension) = picture::unknown_extension(path) {
        warn(format_args!("--out ends in .{extension}, but it will hold a PNG: use .png, .jpg or .svg"));
    }
    PictureFormat::of(path).map(drop)
}

/// Saves in the format that the name asks for. A renderer is made only if that needs one.
pub fn save_picture(
    renderer: &mut Option<Renderer>,
    path: &Path,
    (panels, notes): &Picture,
    size: [u32; 2],
) -> Result<()> {
    let format = PictureFormat::of(path)?;
    if format == PictureFormat::Svg {
        let PathCount { drawn, of } =
            files::save_with(path, |out| write_svg(out, panels, size, notes).map(Ok))?;
        if drawn < of {
            let [drawn, of] = [drawn, of].map(|count| grouped(count as u64));
            note(&format!("The SVG has {drawn} of the {of} paths, evenly chosen, to keep it small."));
        }
        return Ok(());
    }
    let made = renderer.take().map_or_else(Renderer::offscreen, Ok)?;
    let image = renderer.insert(made).capture_panels(panels, size)?;
    files::save(path, |out| {
        if format == PictureFormat::Jpeg {
            write_jpeg(out, &image, notes)
        } else {
            write_png(out, &image, notes)
        }
    })
}

pub(super) fn print_path(path: &Path) -> Result<()> {
    // A picture that goes down a pipe must not have its own name written after it.
    print(|out| {
        if (path.is_file() || path.is_dir()) && !files::is_stdout(path) {
            writeln!(out, "{}", printable(&path.to_string_lossy()))
        } else {
            Ok(())
        }
    })
}

pub(super) fn not_drawable(source: &Path, what: &str) -> Error {
    Error::input(format!(
        "{}: is not {what}: `perilune fly SCENARIO --record FLIGHT` makes a flight to draw",
        source.display()
    ))
}

/// What they all are, if they are not flights. Only runs can be several.
fn kind_of(sources: &[PathBuf]) -> Result<Kind> {
    let kind = Kind::of(&sources[0]);
    let fits = |source: &&PathBuf| Kind::of(source) == kind && kind == Kind::Run;
    if let Some(odd) = sources.iter().find(|source| !fits(source)).filter(|_| sources.len() > 1) {
        let problem =
            if odd.exists() { "does not go with the others" } else { "there is no such run or flight" };
        refuse!(
            "{}: {problem}: `shot` takes several runs, or several flights, or one scenario",
            odd.display()
        );
    }
    if sources.len() > MOST_PANELS {
        refuse!("{} runs are too many for one picture: give up to {MOST_PANELS}", sources.len());
    }
    Ok(kind)
}

pub fn shot(arguments: &Shot) -> Result<()> {
    let (sources, mut inputs) = (&arguments.sources[..], Inputs::default());
    let submissions = crowd::submissions(sources, &mut inputs)?;
    let (source, kind) = (&sources[0], if submissions.is_some() { Kind::Flight } else { kind_of(sources)? });
    let submissions = submissions.filter(|_| crowd::is_crowd(sources));
    let is_one_run = kind == Kind::Run && sources.len() == 1;
    let mut framing = arguments.look.framing(arguments.size, arguments.time, Charts::None, is_one_run);
    let sampler = (kind == Kind::Scenario).then(|| inputs.scenario(&[source])).transpose()?;
    let pilot =
        arguments.pilot.as_ref().map(|name| Ok::<_, Error>((name, inputs.saved_pilot(name)?))).transpose()?;
    let own_seed = pilot
        .as_ref()
        .and_then(|(_, saved)| saved.own_seed())
        .filter(|_| arguments.seed.or(arguments.episodes).is_none());
    sources.iter().filter(|source| source.is_file()).for_each(|source| inputs.add(source));
    inputs.check(&[("--out", Some(&arguments.out))])?;
    check_name(&arguments.out)?;
    let has_ghosts = kind == Kind::Run
        || submissions.is_some()
        || (sampler.is_some() && pilot.is_some() && own_seed.is_none());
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
        _ if arguments.worlds && !is_one_run => refuse!("--worlds draws those of one run: give its folder"),
        _ if arguments.worlds => worlds_shot(source, arguments.generation, &framing, &executor)?,
        (Kind::Run, ..) if framing.charts == Charts::Only => {
            chart_shot(source, arguments, &framing, &executor)?
        }
        (Kind::Run, ..) => runs_shot(sources, arguments.generation, &framing, &executor, &progress)?,
        (Kind::Flight, ..) if let Some(submissions) = &submissions => {
            let checked = crowd::check_aloud(submissions, &executor, &progress)?;
            crowd::picture(&checked, framing.command_of("shot", sources, ""), &framing)?
        }
        (Kind::Flight, ..) => flight_shot(source, &framing)?,
        (_, Some(sampler), Some((name, saved))) if let Some(seed) = own_seed => {
            flights::warn_if_unsuited(saved, sampler);
            let setup = flights::draw(sampler, FlightSampler::showcase_stream(seed), source)?;
            own_flight_picture(&saved.pilot.fly(&setup, seed), [source, name], &framing)
        }
        (_, Some(sampler), Some((name, store::formats::pilot::SavedPilot { pilot, .. }))) => {
            warn_of_incompatibilities(&pilot.spec, sampler);
            let flights = UnseenFlights {
                sampler,
                seed: arguments.seed.unwrap_or(0),
                episodes: arguments.episodes.unwrap_or(200),
            };
            pilot_shot(
                source,
                (name, &pilot.spec),
                &Arc::new(pilot_swarm(&executor, flights, pilot)?),
                flights,
                &framing,
            )
        }
        (_, Some(sampler), None) => {
            let seed = arguments.seed.unwrap_or(0);
            let setup = flights::draw(sampler, FlightSampler::showcase_stream(seed), source)?;
            let list =
                match framing.time_s.map(|time_s| Recording::coast(setup.clone(), seed, time_s + AHEAD_S)) {
                    Some(coasting) => flight_picture(&coasting, &coasting.scenery(), &framing),
                    None => setup_picture(&setup, seed, &framing),
                };
            (vec![list], scenario_notes(source, &setup.scenario.name, seed, "", &framing))
        }
        _ => return Err(not_drawable(source, "a run, a flight or a scenario")),
    };
    progress.set(1.0, "drawing".to_owned());
    save_picture(&mut None, &arguments.out, &picture, framing.size)?;
    drop(progress);
    print_path(&arguments.out)
}

pub(super) fn warn_of_unsuited_colors(color_by: Option<ColorBy>, swarm: &Swarm) {
    let is_unsuited = |own: ColorBy| color_by == Some(own) && !own.suits(swarm);
    warn_of_unused(&[
        (
            "--color-by founder",
            is_unsuited(ColorBy::Founder),
            "except on a `ga` run that has recorded its families",
        ),
        (
            "--color-by measures",
            is_unsuited(ColorBy::Measures),
            "except on the pilots that `map-elites` or `nsga2` keeps",
        ),
    ]);
}

fn chart_shot(
    folder: &Path,
    Shot { generation, time, look, .. }: &Shot,
    framing: &Framing,
    executor: &Executor,
) -> Result<Picture> {
    let run = Run::open(folder)?;
    let keeps_archive = run.config.settings.optimizer.keeps_archive() && run.can_be_flown();
    let given = [
        ("--generation", generation.is_some()),
        ("--time", time.is_some()),
        ("--view", look.view.is_some()),
        ("--color-by", look.color_by.is_some() && !keeps_archive),
        ("--no-ui", look.no_ui),
    ];
    warn_of_unused(&given.map(|(flag, is_given)| (flag, is_given, "with --charts only")));
    let history = run.history()?;
    last_generation(&run, history.rows())?;
    let kept = keeps_archive
        .then(|| run_swarm(&run, Generation::Last, history.rows(), executor, drop))
        .transpose()?;
    let notes = notes_of(&run, [("Command", framing.command_of("shot", &[folder], "--charts only"))]);
    Ok((vec![fitness_chart(&summary(&run, history.rows()), kept.as_deref(), framing)], notes))
}

fn worlds_shot(
    folder: &Path,
    generation: Option<Generation>,
    framing: &Framing,
    executor: &Executor,
) -> Result<Picture> {
    let run = Run::open(folder)?;
    let number = match generation {
        Some(Generation::Number(number)) => Some(number),
        None | Some(Generation::Last) => None,
        Some(_) => refuse!("with --worlds, --generation takes a number"),
    };
    let trainer = run.seek(number, executor)?;
    let worlds = worlds::swarms(&trainer, MOST_WORLDS).map_err(|error| error.at(folder.display()))?;
    let flags = format!("--worlds --generation {}", trainer.generation());
    let notes = notes_of(&run, [("Command", framing.command_of("shot", &[folder], &flags))]);
    Ok((vec![worlds_picture(&worlds, &summary(&run, &[]), framing)], notes))
}

fn runs_shot(
    folders: &[PathBuf],
    generation: Option<Generation>,
    framing: &Framing,
    executor: &Executor,
    progress: &Progress,
) -> Result<Picture> {
    if (framing.size[0] as usize) < folders.len() {
        refuse!("--size is too narrow for {} runs", folders.len());
    }
    let mut flown = Vec::new();
    for folder in folders {
        let run = Run::open(folder)?;
        let (history, done) = (run.history()?, flown.len() as f64);
        let told = |share| {
            progress.set((done + share) / folders.len() as f64, "flying its generations again".to_owned())
        };
        let swarm = run_swarm(&run, generation.unwrap_or(Generation::Last), history.rows(), executor, told)?;
        warn_of_unsuited_colors(framing.color_by, &swarm);
        flown.push((run, history, swarm));
    }
    if let [(run, history, swarm)] = &flown[..] {
        let list = swarm_picture(swarm, &summary(run, history.rows()), framing);
        return Ok((vec![list], run_notes(run, swarm, framing)));
    }
    let names = names(folders);
    let runs = names
        .iter()
        .zip(&flown)
        .map(|(name, (run, history, swarm))| (name.as_str(), swarm.clone(), summary(run, history.rows())));
    let flags =
        generation.and_then(Generation::word).map_or(String::new(), |word| format!("--generation {word}"));
    let notes = vec![("Command", framing.command_of("shot", folders, &flags))];
    Ok((side_by_side(&runs.collect::<Vec<_>>(), framing), notes))
}

fn flight_shot(file: &Path, framing: &Framing) -> Result<Picture> {
    let flight = store::formats::flight::load(file)?;
    Ok((vec![flight_picture(&flight, &flight.scenery(), framing)], flight_notes(file, &flight, framing)))
}

fn pilot_shot(
    source: &Path,
    (name, spec): (&Path, &PilotSpec),
    swarm: &Arc<Swarm>,
    flights: UnseenFlights,
    framing: &Framing,
) -> Picture {
    let UnseenFlights { sampler, seed, episodes } = flights;
    warn_of_unsuited_colors(framing.color_by, swarm);
    let ghosts = &swarm.ghosts.flights;
    if episodes > 1 && ghosts.iter().all(|ghost| ghost.path == ghosts[0].path) {
        warn(format_args!(
            "the {episodes} flights are all the same one: give the start of {} a range",
            sampler.scenario.name
        ));
    }
    let (scenario, short) = (&sampler.scenario.name, name.file_name().unwrap_or_default().to_string_lossy());
    let line = format!("{short}, from {} on the ground of seed {seed}", counted(episodes, "start"));
    let line = with_map_words(line, map_words(spec));
    let flags = format!(" --pilot {} --episodes {episodes}", argument(name));
    (
        vec![pilot_picture(swarm, [scenario, &line], false, framing)],
        scenario_notes(source, scenario, seed, &flags, framing),
    )
}

/// Leaves a long exposure, or the pilots that it keeps, and a chart of fitness in a run's folder.
pub fn illustrate(writer: &RunWriter) -> Result<()> {
    /// Enough to recompute the first generations of a usual run, without making `train` wait.
    const QUICK_STEPS: u64 = 60_000_000;
    let (mut renderer, run) = (Some(Renderer::offscreen()?), &writer.run);
    let framing = Framing { charts: Charts::None, ..Framing::default() };
    let (history, trainer) = (run.history()?, &writer.trainer);
    let (summary, keeps_archive) =
        (summary(run, history.rows()), run.config.settings.optimizer.keeps_archive());
    let swarm = if keeps_archive { None } else { long_exposure(run, trainer, QUICK_STEPS, |_| true)? };
    let swarm = Arc::new(swarm.unwrap_or_else(|| flown_swarm(trainer)));
    let notes = run_notes(run, &swarm, &framing);
    save_picture(
        &mut renderer,
        &run.folder.join(run::FITNESS_CHART),
        &(vec![fitness_chart(&summary, keeps_archive.then_some(&swarm), &framing)], notes[..3].to_vec()),
        framing.size,
    )?;
    save_picture(
        &mut renderer,
        &run.folder.join(run::GHOST_PICTURE),
        &(vec![swarm_picture(&swarm, &summary, &framing)], notes),
        framing.size,
    )
}
