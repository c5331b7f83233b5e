//! `perilune train`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::arguments::{Train, Training};
use super::{note, report, warn_of_misfits};
use crate::error::{Error, Result, refuse};
use crate::store;
use crate::store::run::{self, Run};
use crate::store::writer::{RunWriter, is_vacant};
use crate::train::config::RunConfig;
use crate::train::executor::Executor;
use crate::train::history::Row;
use crate::train::settings::{Limits, Request};

/// Scenarios with the settings asked for, or a run's own config with those laid over it.
pub fn config(
    sources: &[PathBuf],
    training: &Training,
    request: &Request,
) -> Result<(Arc<RunConfig>, Limits)> {
    let (limits, pilot) = (training.limits(), training.from.as_ref().map(store::pilot::load).transpose()?);
    if let Some(folder) = sources.iter().find(|source| run::is_run(source)) {
        if sources.len() > 1 || pilot.is_some() {
            refuse!(
                "{} is a run, which can only be repeated by itself: to go on from its pilot, give a scenario and `--from`",
                folder.display()
            );
        }
        let run = Run::open(folder)?;
        let was_usual = run.limits == Limits::usual(&run.config.settings, &run.config.scenario);
        return Ok((run.config.repeated(request)?, if was_usual { limits } else { limits.or(run.limits) }));
    }
    let sampler = store::scenario::load_mixed(sources)?;
    let Some(pilot) = pilot else { return Ok((RunConfig::new(&sampler.scenario, request)?, limits)) };
    warn_of_misfits(&pilot.design, &sampler);
    Ok((RunConfig::from_pilot(&sampler.scenario, request, &pilot)?, limits))
}

/// A run keeps its settings, so a flag that says otherwise is a mistake and not something to ignore.
pub fn check_same_settings(run: &Run, training: &Training) -> Result<()> {
    if let Some(name) = &training.from
        && Some(store::pilot::load(name)?.genes) != run.config.first_genes
    {
        refuse!(
            "--from {} cannot change {}, which did not begin with that pilot: leave it out, or start a new run",
            name.display(),
            run.folder.display()
        );
    }
    let own = run.config.settings;
    match own
        .listed()
        .into_iter()
        .zip(training.request().over(own).listed())
        .find(|(own, asked)| own != asked)
    {
        Some(((flag, own), (_, asked))) => refuse!(
            "--{flag} {asked} cannot change {}, which has {own}: leave it out, or start a new run",
            run.folder.display()
        ),
        None => Ok(()),
    }
}

fn open(arguments: &Train, executor: &Executor) -> Result<RunWriter> {
    let Train { scenarios, out, training, .. } = arguments;
    if !scenarios.is_empty() && (!arguments.resume || is_vacant(out)) {
        let (config, limits) = config(scenarios, training, &training.request())?;
        return RunWriter::start(out, config, limits, executor, arguments.force);
    }
    let run = Run::open(out)?;
    check_same_settings(&run, training)?;
    // The run holds its whole scenario, so it can go on after the file is gone.
    if let Some(given) = store::scenario::load_mixed(scenarios).ok() {
        let own = &run.config.scenario;
        if *own
            != (crate::scenario::Scenario { name: own.name.clone(), ..Arc::unwrap_or_clone(given.scenario) })
        {
            refuse!(
                "{} was trained on another scenario (`{}` as it was then): leave SCENARIO out to resume it",
                out.display(),
                own.name
            );
        }
    }
    RunWriter::resume(out, training.limits(), executor)
}

pub fn train(arguments: &Train) -> Result<()> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // A second Ctrl-C does not wait. That is safe too, but loses what came after the last checkpoint.
    let handler = || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    };
    ctrlc::set_handler(handler)
        .map_err(|error| Error::failure(format!("cannot listen for Ctrl-C: {error}")))?;
    let began = Instant::now();
    let mut writer = open(arguments, &Executor::new(arguments.training.threads.threads)?)?;
    let style = ProgressStyle::with_template("{bar:30.cyan} {percent:>3}% {eta:>4}  {msg}");
    let bar = ProgressBar::new(10_000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut tenths_told = 0;
    while !writer.is_finished() {
        let Row { generation, steps, best, landed, .. } = writer.step()?;
        let progress = writer.run.limits.progress(generation, steps);
        let message =
            format!("generation {generation}, best fitness {best:.3}, {:.1}% landed", 100.0 * landed);
        if bar.is_hidden() && (progress * 10.0) as u32 > tenths_told {
            tenths_told = (progress * 10.0) as u32;
            note(&format!("{:>3.0}%  {message}", 100.0 * progress));
        }
        bar.set_message(message);
        bar.set_position((progress * 10_000.0) as u64);
        if INTERRUPTED.load(Ordering::Relaxed) {
            break;
        }
    }
    writer.save()?;
    bar.finish_and_clear();
    let (seconds, folder) = (began.elapsed().as_secs_f64(), arguments.out.display());
    let Row { generation, steps, .. } = writer.trainer.progress.row;
    if !writer.is_finished() {
        note(&format!(
            "stopped and saved: `perilune train --out {folder} --resume` goes on from generation {generation}"
        ));
    } else if !arguments.no_pictures
        && let Err(error) = super::pictures::illustrate(&writer)
    {
        note(&format!("the run is saved, but without its pictures: {error}"));
    }
    let tally = writer.trainer.progress.champion.as_ref().map(|champion| champion.tally).unwrap_or_default();
    let json = json!({
        "generations": generation, "steps": steps, "seconds": seconds, "best_fitness": tally.fitness(),
        "validation_flights": tally.flights, "validation_landed": tally.succeeded, "finished": writer.is_finished(),
    });
    let text = format!(
        "{generation} generations, {steps} steps in {seconds:.1} s\n{}: fitness {:.3}, landed {} of {} validation flights",
        arguments.out.join(run::BEST).display(),
        tally.fitness(),
        tally.succeeded,
        tally.flights,
    );
    report(&arguments.json, json, &text)
}
