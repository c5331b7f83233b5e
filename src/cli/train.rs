//! `perilune train`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;

use super::arguments::{Json, Train};
use super::inputs::Inputs;
use super::progress::Progress;
use super::training_flags::Training;
use super::{interrupt, note, report, warn, warn_of_incompatibilities};
use crate::error::{Result, refuse};
use crate::run::writer::RunWriter;
use crate::scenario::Scenario;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::{files, unfinished};
use crate::store::formats::pilot::OwnFlight;
use crate::store::run;
use crate::store::run::Run;
use crate::store::run::folder::is_vacant;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Limits, Request, TrainingFlags};
use crate::train::endless::Worlds;
use crate::train::execution::executor::Executor;
use crate::train::flights::Tally;
use crate::train::history::Row;
use crate::words::{counted, shell_word};

/// After Ctrl-C, a generation gets this long to finish. Then the run stays at its last checkpoint.
const GRACE: Duration = Duration::from_secs(1);
/// A run has succeeded if its pilot does on at least this percentage of its validation flights.
const SUCCESS_PERCENT: u64 = 90;
/// An endless run keeps only worlds on which many pilots fail, so it never nears 100.
const ENDLESS_SUCCESS_PERCENT: u64 = 50;

/// Scenarios with the settings asked for, or a run's own config with those laid over it. `usual_seed` is for
/// when neither gives one.
pub fn config(
    sources: &[PathBuf],
    training: &Training,
    usual_seed: impl FnOnce(&FlightSampler) -> u64,
) -> Result<(Arc<RunConfig>, Limits)> {
    let mut flags = training.flags();
    let saved = training.from.as_ref().map(store::formats::pilot::open).transpose()?;
    let pilot = saved.as_ref().map(|saved| &saved.pilot);
    let config = match (sources.iter().find(|source| run::is_run(source)), pilot) {
        (Some(folder), None) if sources.len() == 1 => {
            let run = Run::open(folder)?;
            if run.limits != Limits::usual(&run.config.settings, &run.config.scenario) {
                flags.limits = flags.limits.or(run.limits);
            }
            run.config.repeated(&flags.request)?
        }
        (Some(folder), _) => refuse!(
            "{} is a run, which can only be repeated by itself: to go on from its pilot, give a scenario and `--from`",
            folder.display()
        ),
        (None, pilot) => {
            let (sampler, own) = Inputs::default().exercise(sources)?;
            flags = flags.or(&own);
            let own_seed = saved.as_ref().and_then(|saved| saved.own_seed_on(&sampler.scenario));
            flags.request.seed.get_or_insert_with(|| own_seed.unwrap_or_else(|| usual_seed(&sampler)));
            let config = RunConfig::starting_from(&sampler.scenario, &flags.request, pilot)?;
            if pilot.is_some() {
                warn_of_incompatibilities(&config.spec, &sampler);
            }
            config
        }
    };
    let TrainingFlags { request, limits } = flags;
    warn_of_unused_settings(&config, &request);
    if request.episodes.is_some_and(|count| count > 1) {
        super::flights::warn_if_fixed(
            &FlightSampler::new(config.scenario.clone())?,
            FlightSampler::showcase_stream(9),
            &[("--episodes", true)],
        );
    }
    Ok((config, limits))
}

pub fn warn_of_unused_settings(config: &RunConfig, request: &Request) {
    for (flag, need) in
        config.settings.unused_on(&config.scenario).into_iter().filter(|(flag, _)| request.has(flag))
    {
        warn(format_args!("--{flag} has no effect without {need}"));
    }
}

/// A run keeps its settings, so a flag that says otherwise is a mistake and not something to ignore.
pub fn check_same_settings(run: &Run, training: &Training) -> Result<()> {
    // The run may have given its pilot more senses, whose weights are zero.
    let learned = |genes: &[f32]| genes.iter().copied().filter(|&gene| gene != 0.0).collect::<Vec<_>>();
    if let Some(name) = &training.from
        && Some(learned(&store::formats::pilot::load(name)?.genes))
            != run.config.first_genes.as_deref().map(learned)
    {
        refuse!(
            "--from {} cannot change {}, which did not begin with that pilot: leave it out, or start a new run",
            name.display(),
            run.folder.display()
        );
    }
    let (own, unused) = (run.config.settings, run.config.settings.unused_on(&run.config.scenario));
    warn_of_unused_settings(&run.config, &training.request());
    match own
        .listed()
        .into_iter()
        .zip(training.request().over(own).listed())
        .find(|(setting, asked)| setting != asked && unused.iter().all(|(flag, _)| *flag != setting.0))
    {
        Some(((flag, own), (_, asked))) => refuse!(
            "--{flag} {asked} cannot change {}, which has {own}: leave it out, or start a new run",
            run.folder.display()
        ),
        None => Ok(()),
    }
}

/// The run holds its whole scenario, so it can go on after the file is gone or spoilt.
fn check_same_scenario(run: &Run, names: &[PathBuf]) -> Result<()> {
    let (own, folder) = (&run.config.scenario, run.folder.display());
    let given = match names {
        [] => return Ok(()),
        [other] if run::is_run(other) => Run::open(other).map(|other| other.config.scenario.clone()),
        _ => store::scenario::open(names).map(|opened| Arc::unwrap_or_clone(opened.sampler.scenario)),
    };
    match given.map(|given| Scenario { name: own.name.clone(), ..given }) {
        Ok(given) if given == *own => {}
        Ok(_) => refuse!(
            "{folder} was trained on another scenario (`{}` as it was then): leave SCENARIO out to resume it",
            own.name
        ),
        Err(error) => warn(format_args!(
            "{folder} goes on with its own copy of `{}`, since the scenario given cannot be read: {error}",
            own.name
        )),
    }
    Ok(())
}

pub fn warn_if_past(run: &Run, limits: Limits, Row { generation, steps, .. }: Row) {
    let flags = [("--generations", limits.generations, generation), ("--steps", limits.steps, steps)];
    for (flag, limit, done) in flags.into_iter().filter_map(|(flag, limit, done)| Some((flag, limit?, done)))
    {
        if limit < done {
            warn(format_args!(
                "{flag} {limit} is a total, and {} has {done} already, so nothing is trained",
                run.folder.display()
            ));
        }
    }
}

fn open(arguments: &Train, executor: &Executor) -> Result<RunWriter> {
    let Train { scenarios, out, training, .. } = arguments;
    if files::is_stdout(out) {
        warn("a run cannot go to stdout, so --out names a folder called `-`");
    }
    if !scenarios.is_empty() && (!arguments.resume || is_vacant(out)) {
        let (config, limits) = config(scenarios, training, |_| 0)?;
        // A repeat of a run that has no limits would never end.
        let limits = match &scenarios[..] {
            [folder] if limits == Limits::NONE && run::is_run(folder) => Run::open(folder)?.length()?,
            _ => limits,
        };
        return RunWriter::start(out, config, limits, executor, arguments.force);
    }
    let run = Run::open(out)?;
    check_same_settings(&run, training)?;
    check_same_scenario(&run, scenarios)?;
    run.skipped_keyframes()
        .iter()
        .for_each(|error| warn(format_args!("{error}, so the run goes on from further back")));
    let writer = RunWriter::resume(out, training.limits(), executor)?;
    warn_if_past(&run, training.limits(), writer.trainer.progress.row);
    if writer.stop == Limits::NONE {
        note("this run has no limit, so it goes on until Ctrl-C: --generations or --steps gives it an end");
    }
    Ok(writer)
}

/// How the run stands on disk. Whichever thread takes it tells the user, so that is done once.
struct Standing {
    folder: PathBuf,
    format: Json,
    began: Instant,
    /// Nothing is saved until the folder is this run's.
    saved: Option<(Row, Tally)>,
    is_finished: bool,
    /// How many pilots its archive keeps, and how many of those land.
    kept: Option<[usize; 2]>,
    /// Only a run that trains on one flight has this.
    own_flight: Option<OwnFlight>,
    /// How many worlds an endless run has evolved.
    worlds: Option<u64>,
}

struct Shared {
    is_interrupted: AtomicBool,
    standing: Mutex<Option<Standing>>,
}

impl Shared {
    fn standing(&self) -> MutexGuard<'_, Option<Standing>> {
        self.standing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(&self) {
        self.is_interrupted.store(true, Ordering::Relaxed);
        note("stopping");
        std::thread::sleep(GRACE);
        let mut standing = self.standing();
        if let Some(standing) = standing.take() {
            unfinished::remove_all_and_exit(standing.tell().map_or(1, |()| 0));
        }
    }
}

impl Standing {
    fn follow(&mut self, writer: &RunWriter) {
        (self.saved, self.is_finished) =
            (Some(writer.saved), writer.is_finished() && writer.saved.0 == writer.trainer.progress.row);
        self.own_flight = OwnFlight::of(&writer.run.config, writer.saved.0.generation);
        if writer.saved.0 == writer.trainer.progress.row {
            self.worlds = writer.trainer.worlds.as_ref().map(Worlds::count);
        }
    }

    /// What to try after a run that has ended without succeeding.
    fn advice(&self, generation: u64) -> String {
        let folder = shell_word(&self.folder);
        let other_kind = match self.own_flight {
            Some(_) => "a larger `--population`",
            None => {
                "`--from autopilot`, which starts from the hand-written pilot, or `--from` another built-in one"
            }
        };
        format!(
            "This run did not succeed. To train it further: `perilune train --out {folder} --resume --generations {}`\n\
             Or start again with another `--seed`, or with {other_kind}. `perilune eval SCENARIO --pilot {folder}` shows how it fails.",
            generation.saturating_mul(2)
        )
    }

    fn tell(&self) -> Result<()> {
        let (folder, seconds) = (shell_word(&self.folder), self.began.elapsed().as_secs_f64());
        let (Row { generation, steps, frontier, .. }, tally) = self.saved.unwrap_or_default();
        match self.saved {
            None => note(&format!("stopped before the first generation, so {folder} is as it was")),
            Some(_) if self.is_finished => {}
            Some(_) if generation == 0 => note(&format!(
                "stopped before the first generation: `--resume` starts {folder} again, and `--force` replaces it"
            )),
            Some(_) => note(&format!(
                "stopped and saved: `perilune train --out {folder} --resume` goes on from generation {generation}"
            )),
        }
        let least_percent = if self.worlds.is_some() { ENDLESS_SUCCESS_PERCENT } else { SUCCESS_PERCENT };
        let has_succeeded = tally.succeeded > 0 && 100 * tally.succeeded >= least_percent * tally.flights;
        let mut json = json!({
            "generations": generation, "steps": steps, "seconds": seconds, "best_fitness": tally.fitness(),
            "validation_flights": tally.flights, "validation_landed": tally.succeeded, "finished": self.is_finished,
            "succeeded": has_succeeded,
        });
        let mut text = format!("{}, {steps} steps in {seconds:.1} s", counted(generation, "generation"));
        if generation > 0 {
            let best = self.folder.join(run::BEST);
            let result = match &self.own_flight {
                Some(OwnFlight { seed, .. }) => {
                    let verb = if has_succeeded { "lands" } else { "fails" };
                    format!("{verb} on the one flight that it was evolved for, that of seed {seed}")
                }
                None => {
                    format!("landed {} of {}", tally.succeeded, counted(tally.flights, "validation flight"))
                }
            };
            text += &format!("\n{}: fitness {:.3}, {result}", best.display(), tally.fitness());
        }
        if let Some([kept, landed]) = self.kept {
            (json["kept"], json["kept_landed"]) = (kept.into(), landed.into());
            let archive = self.folder.join(run::ARCHIVE);
            text += &format!(
                "\n{}: {}, of which {landed} {}. `{folder}#0` is the first",
                archive.display(),
                counted(kept, "pilot"),
                if landed == 1 { "lands" } else { "land" }
            );
        }
        if let Some(worlds) = self.worlds {
            (json["worlds"], json["frontier"]) = (worlds.into(), frontier.into());
            text += &format!(
                "\nworlds evolved: {worlds}, the newest of difficulty {frontier:.1}. `perilune shot {folder} --worlds --out worlds.png` draws them"
            );
        }
        if self.is_finished && !has_succeeded {
            text += &format!("\n{}", self.advice(generation));
        }
        report(&self.format, json, &text)
    }
}

pub fn train(arguments: &Train) -> Result<()> {
    let standing = Standing {
        folder: arguments.out.clone(),
        format: arguments.json,
        began: Instant::now(),
        saved: None,
        is_finished: false,
        kept: None,
        own_flight: None,
        worlds: None,
    };
    let shared =
        Arc::new(Shared { is_interrupted: AtomicBool::new(false), standing: Mutex::new(Some(standing)) });
    let stopper = shared.clone();
    interrupt::on_next(move || stopper.stop());

    let executor = Executor::new(arguments.training.threads.threads)?;
    let progress = Progress::new(&executor, "starting", None);
    let mut writer = open(arguments, &executor)?;
    while !writer.is_finished() && !shared.is_interrupted.load(Ordering::Relaxed) {
        if let Some(standing) = &mut *shared.standing() {
            standing.follow(&writer);
        }
        let Row { generation, steps, best, landed, .. } = writer.step()?;
        let message =
            format!("generation {generation}, best fitness {best:.3}, {:.1}% landed", 100.0 * landed);
        progress.set(writer.stop.progress(generation, steps), message);
    }
    // The last save is not cut short, except by a second Ctrl-C.
    if let Some(standing) = &mut *shared.standing() {
        writer.save()?;
        standing.follow(&writer);
        standing.kept =
            writer.trainer.archive().map(|archive| [archive.kept, archive.feasible().min(archive.kept)]);
    }
    if writer.is_finished() && !arguments.no_pictures {
        progress.set(1.0, "drawing its pictures".to_owned());
        if let Err(error) = super::pictures::illustrate(&writer) {
            note(&format!("the run is saved, but without its pictures: {error}"));
        }
        writer.check_is_still_there()?;
    }
    drop(progress);
    let standing = shared.standing().take();
    standing.map_or(Ok(()), |standing| standing.tell())
}
