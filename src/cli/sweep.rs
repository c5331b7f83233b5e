//! `perilune sweep`.

use std::collections::HashMap;
use std::path::Path;

use super::arguments::SweepArguments;
use super::compare;
use super::compare::ChartChoices;
use super::inputs::Inputs;
use super::progress::Progress;
use super::{note, report, warn, warn_of_incompatibilities};
use crate::error::{Result, refuse};
use crate::run::analysis;
use crate::run::analysis::{Entrant, table};
use crate::run::sweep;
use crate::run::sweep::{CHARTS, RESULTS, Sweep, Trial, Varied};
use crate::sim::setup::sampler::FlightSampler;
use crate::store::disk::files;
use crate::store::run;
use crate::store::run::Run;
use crate::train::config::settings::TrainingFlags;
use crate::train::evaluation::{USUAL_EPISODES, UnseenFlights};
use crate::train::execution::executor::Executor;
use crate::words::counted;

pub fn sweep(arguments: &SweepArguments) -> Result<()> {
    let SweepArguments { out, vary, seeds, training, .. } = arguments;
    if files::is_stdout(out) {
        refuse!("a sweep cannot go to stdout: give --out a folder");
    }
    let (given, mut inputs) = (training.flags(), Inputs::default());
    let (sampler, mut usual) = inputs.exercise(&[&arguments.scenario])?;
    let saved = training.from.as_ref().map(|name| inputs.saved_pilot(name)).transpose()?;
    let own_seed = saved.as_ref().and_then(|saved| saved.own_seed_on(&sampler.scenario));
    usual.request.seed = usual.request.seed.or(own_seed);
    let first = saved.map(|saved| saved.pilot);
    first.iter().for_each(|pilot| warn_of_incompatibilities(&pilot.spec, &sampler));
    let trials = sweep::trials(out, [&given, &usual], vary, *seeds)?;
    let sweep = Sweep { samplers: samplers(&trials, &arguments.scenario, &sampler)?, first, trials };
    check_settings(&sweep, arguments, &given)?;
    sweep::check_folder(out)?;
    sweep.trials.iter().try_for_each(|trial| sweep.check_can_go_on(trial))?;
    let strangers = sweep::runs_in(out)
        .len()
        .saturating_sub(sweep.trials.iter().filter(|trial| run::is_run(&trial.folder)).count());
    if strangers > 0 {
        warn(format_args!(
            "{} has {} of another sweep: nothing is removed, but {RESULTS} and the chart will show only this one",
            out.display(),
            counted(strangers, "run")
        ));
    }

    let (executor, runs) = (Executor::new(training.threads.threads)?, sweep.trials.len());
    if arguments.prepare {
        let mut left = Vec::new();
        for trial in &sweep.trials {
            left.extend(
                (!sweep.open(trial, &executor)?.is_finished()).then(|| trial.folder.to_string_lossy()),
            );
        }
        return report(&arguments.json, serde_json::json!({ "unfinished": left }), &left.join("\n"));
    }
    let progress = Progress::new(&executor, "starting", None);
    sweep.train(executor.threads(), |done| {
        progress.set(done / runs as f64, format!("run {} of {runs}", runs.min(done as usize + 1)))
    })?;
    drop(progress);

    let flights = UnseenFlights { sampler: &sampler, seed: 0, episodes: USUAL_EPISODES };
    let mut entries = Vec::new();
    for alike in sweep.trials.chunk_by(|a, b| a.keys == b.keys) {
        let entrants = alike.iter().map(|trial| Run::open(&trial.folder).map(Entrant::Run));
        let own = UnseenFlights { sampler: &sweep.samplers[&alike[0].keys], ..flights };
        let flown = compare::fly(entrants.collect::<Result<_>>()?, &executor, own, false)?;
        entries.extend(flown.into_iter().map(|entry| entry.on_variant(&alike[0].keys)));
    }
    let (columns, values) =
        (vary.iter().map(|varied| &*varied.flag), sweep.trials.iter().map(|trial| trial.values.clone()));
    // A file may have come while the runs were being trained.
    sweep::check_folder(out)?;
    table::save(&out.join(RESULTS), &columns.collect::<Vec<_>>(), values.zip(&entries))?;

    let (groups, mut written) = (analysis::groups(&entries), vec![out.join(RESULTS)]);
    let (chart, size) =
        ChartChoices::default().picture(&groups, std::slice::from_ref(out), flights, &executor)?;
    for path in CHARTS.map(|name| out.join(name)) {
        match super::pictures::save_picture(&mut None, &path, &chart, size) {
            Ok(()) => written.push(path),
            Err(error) => {
                // An earlier sweep's chart would be taken for that of the new results.
                let _there_was_none = std::fs::remove_file(&path);
                note(&format!("the sweep is saved, but without {}: {error}", path.display()));
            }
        }
    }
    let (json, mut text) = compare::results(&groups, flights);
    if let Some((_, table)) = text.split_once('\n').filter(|_| !sweep.trials[0].keys.is_empty()) {
        let name = &sampler.scenario.name;
        text = format!("Each pilot was tested on the variant of {name} that it was trained on.\n{table}");
    }
    let written: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
    report(&arguments.json, json, &format!("{text}\n\n{}", written.join("\n")))
}

/// The scenario of each combination of keys. A mistake in any is refused before a run begins.
fn samplers(
    trials: &[Trial],
    source: &Path,
    usual: &FlightSampler,
) -> Result<HashMap<Vec<(String, String)>, FlightSampler>> {
    let mut samplers = HashMap::from([(Vec::new(), usual.clone())]);
    for Trial { keys, .. } in trials {
        if !samplers.contains_key(keys) {
            let opened = sweep::open_variant(source, &usual.scenario.name, keys)?;
            // The warnings about the files that it extends have been given.
            let own = |warning: &&String| warning.starts_with(&opened.sampler.scenario.name);
            opened.warnings.iter().filter(own).for_each(warn);
            samplers.insert(keys.clone(), opened.sampler);
        }
    }
    Ok(samplers)
}

/// Refuses a combination that cannot be trained, and warns of a flag that matters to none.
fn check_settings(sweep: &Sweep, arguments: &SweepArguments, given: &TrainingFlags) -> Result<()> {
    let mut unused: Option<Vec<_>> = None;
    for trial in sweep.trials.iter().step_by(arguments.seeds) {
        let own = sweep.config(trial)?.0.settings.unused_on(&sweep.samplers[&trial.keys].scenario);
        unused.get_or_insert_with(|| own.clone()).retain(|flag| own.contains(flag));
    }
    for (flag, need) in unused.into_iter().flatten().filter(|(flag, _)| sweep.trials[0].flags.has(flag)) {
        warn(format_args!("--{flag} has no effect without {need}"));
    }
    for flag in arguments.vary.iter().map(Varied::name).filter(|flag| given.has(flag)) {
        warn(format_args!("--{flag} has no effect, since --vary gives it its values"));
    }
    Ok(())
}
