//! A run for every combination of some flags, and for each of several seeds.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::writer::RunWriter;
use crate::error::{Error, Result, refuse};
use crate::pilot::Pilot;
use crate::scenario::Scenario;
use crate::store::disk::files;
use crate::store::run;
use crate::store::run::Run;
use crate::store::run::folder::check_free;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Limits, TrainingFlags};
use crate::train::execution::executor::Executor;

pub const MAX_RUNS: usize = 10_000;
pub const RESULTS: &str = "results.csv";
pub const CHARTS: [&str; 2] = ["chart.svg", "chart.png"];
/// The most bytes in a folder's name. File systems allow a little more.
const LONGEST_NAME: usize = 200;

/// `FLAG=A,B,...`. In a value, `+` stands for a comma.
#[derive(Debug, Clone)]
pub struct Varied {
    pub flag: String,
    values: Vec<String>,
}

impl FromStr for Varied {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (flag, list) = text.split_once('=').ok_or("expected FLAG=A,B, such as mutation-rate=0.05,0.2")?;
        let (flag, mut values, mut seen) = (flag.trim().trim_start_matches('-'), Vec::new(), Vec::new());
        if flag == "seed" {
            return Err("seeds are varied by --seeds N".to_owned());
        }
        if list.split(',').count() > MAX_RUNS {
            return Err(format!("a sweep may have at most {MAX_RUNS} runs"));
        }
        for value in list.split(',').map(|value| value.replace(char::is_whitespace, "")) {
            if value.is_empty() {
                return Err(format!(
                    "the list for `{flag}` is empty, or has an empty value: write {flag}=A,B"
                ));
            }
            let flags = with_value(TrainingFlags::default(), flag, &value)?;
            if seen.contains(&flags) {
                return Err(format!("the list for `{flag}` has {value} twice"));
            }
            seen.push(flags);
            values.push(value);
        }
        Ok(Self { flag: flag.to_owned(), values })
    }
}

impl Varied {
    /// The flag's name, with dashes between its words.
    pub fn name(&self) -> String {
        self.flag.replace('_', "-")
    }
}

fn with_value(
    mut flags: TrainingFlags,
    flag: &str,
    value: &str,
) -> std::result::Result<TrainingFlags, String> {
    flags.set(flag, &value.replace('+', ",")).map(|()| flags).map_err(|problem| format!("`{flag}` {problem}"))
}

/// One run of a sweep.
pub struct Trial {
    pub folder: PathBuf,
    /// The value of each varied flag.
    pub values: Vec<String>,
    pub flags: TrainingFlags,
}

pub struct Sweep {
    pub scenario: Arc<Scenario>,
    /// The pilot that each run goes on from.
    pub first: Option<Pilot>,
    /// The seeds of one combination are together.
    pub trials: Vec<Trial>,
}

/// Seeds count up from that of `given`. What is `given` or varied is laid over what is `usual`.
pub fn trials(
    folder: &Path,
    [given, usual]: [&TrainingFlags; 2],
    varied: &[Varied],
    seeds: usize,
) -> Result<Vec<Trial>> {
    let runs = varied.iter().fold(seeds as f64, |runs, varied| runs * varied.values.len() as f64);
    if runs > MAX_RUNS as f64 {
        refuse!(
            "that would be {runs} runs, and a sweep may have {MAX_RUNS}: shorten a list, or lower --seeds"
        );
    }
    let mut combinations = vec![(Vec::new(), *given)];
    for (index, own) in varied.iter().enumerate() {
        if varied[..index].iter().any(|other| other.name() == own.name()) {
            refuse!("--vary has `{}` twice: put its values in one list", own.flag);
        }
        let pairs =
            combinations.iter().flat_map(|earlier| own.values.iter().map(move |value| (earlier, value)));
        let combined = |((values, flags), value): (&(Vec<String>, TrainingFlags), &String)| {
            let flags = with_value(*flags, &own.flag, value).map_err(Error::input)?;
            Ok(([values, std::slice::from_ref(value)].concat(), flags))
        };
        combinations = pairs.map(combined).collect::<Result<_>>()?;
    }
    let mut trials = Vec::new();
    for (values, flags) in combinations {
        let mut flags = flags.or(usual);
        let first_seed = flags.request.seed.unwrap_or(0);
        let setting: String =
            varied.iter().zip(&values).map(|(own, value)| format!("{}-{value}_", own.name())).collect();
        if setting.len() > LONGEST_NAME {
            refuse!("`{setting}` is too long to name a run's folder: vary fewer flags, or shorter values");
        }
        for seed in (0..seeds as u64).map(|offset| first_seed.wrapping_add(offset)) {
            flags.request.seed = Some(seed);
            trials.push(Trial {
                folder: folder.join(format!("{setting}seed-{seed}")),
                values: values.clone(),
                flags,
            });
        }
    }
    Ok(trials)
}

/// The runs in a folder, in the order of their names.
pub fn runs_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut runs: Vec<PathBuf> = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .filter(|path| run::is_run(path))
        .collect();
    runs.sort();
    runs
}

/// Refuses a folder in which a sweep would replace what no sweep wrote. Its table is known by its header, which
/// lacks the `rank` of `compare`'s, and a chart beside that by the command that is noted in it.
pub fn check_folder(folder: &Path) -> Result<()> {
    let head = |name: &str| String::from_utf8_lossy(&files::head(&folder.join(name), 8192)).into_owned();
    let has_our_table = head(RESULTS).split('\n').next().is_some_and(|header| {
        header.contains(",landed_low,landed_high,fuel_used,time,name") && !header.starts_with("rank,")
    });
    let is_ours = |name: &str| has_our_table && (name == RESULTS || head(name).contains("perilune compare "));
    let taken = [RESULTS].into_iter().chain(CHARTS).find(|name| folder.join(name).exists() && !is_ours(name));
    let problem = match taken {
        _ if folder.exists() && !folder.is_dir() => "is a file:".to_owned(),
        _ if run::is_run(folder) => "is a run:".to_owned(),
        Some(name) => format!("a sweep would replace its `{name}`: move that, or"),
        None => return Ok(()),
    };
    refuse!("{}: {problem} choose another --out", folder.display())
}

impl Sweep {
    pub fn config(&self, trial: &Trial) -> Result<(Arc<RunConfig>, Limits)> {
        let config = RunConfig::starting_from(&self.scenario, &trial.flags.request, self.first.as_ref());
        let config =
            config.map_err(|error| error.at(trial.folder.file_name().unwrap_or_default().display()))?;
        let limits = trial.flags.limits.or(Limits::usual(&config.settings, &self.scenario));
        Ok((config, limits))
    }

    /// Whether what is in a trial's folder, if anything, is the beginning of that very run.
    pub fn check_can_go_on(&self, trial: &Trial) -> Result<()> {
        if !run::is_run(&trial.folder) {
            return check_free(&trial.folder, false);
        }
        let (run, (config, limits)) = (Run::open(&trial.folder)?, self.config(trial)?);
        if !run.is_of(&config) || !run.limits.is_within(limits) {
            refuse!(
                "{}: was made with another scenario, other settings or a higher limit: repeat the first command, or choose another --out",
                trial.folder.display()
            );
        }
        Ok(())
    }

    /// Trains whatever is left, with as many runs at once as there are threads. `tell` gets how many runs' worth
    /// is done.
    pub fn train(&self, threads: usize, tell: impl Fn(f64) + Sync) -> Result<()> {
        let workers = threads.min(self.trials.len());
        let (next, has_failed, done) = (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(0.0));
        let advance = |share: f64| {
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += share;
            tell(*done);
            !has_failed.load(Ordering::Relaxed)
        };
        let work = |worker: usize| {
            let executor = Executor::new(Some((threads + worker) / workers))?;
            while let Some(trial) =
                self.trials.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| advance(0.0))
            {
                self.train_one(trial, &executor, advance)
                    .inspect_err(|_| has_failed.store(true, Ordering::Relaxed))?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let handles: Vec<_> = (0..workers).map(|worker| scope.spawn(move || work(worker))).collect();
            handles
                .into_iter()
                .try_for_each(|handle| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Begins a trial's run, or opens it to go on.
    pub fn open(&self, trial: &Trial, executor: &Executor) -> Result<RunWriter> {
        let (config, limits) = self.config(trial)?;
        match run::is_run(&trial.folder) {
            true => RunWriter::resume(&trial.folder, limits, executor),
            false => RunWriter::start(&trial.folder, config, limits, executor, false),
        }
    }

    /// `advance` is told each gain in progress, and says whether to go on.
    fn train_one(&self, trial: &Trial, executor: &Executor, advance: impl Fn(f64) -> bool) -> Result<()> {
        let (mut writer, mut told) = (self.open(trial, executor)?, 0.0);
        loop {
            let progress =
                writer.stop.progress(writer.trainer.generation(), writer.trainer.progress.row.steps);
            if !advance(progress - std::mem::replace(&mut told, progress)) || writer.is_finished() {
                return writer.save();
            }
            writer.step()?;
        }
    }
}
