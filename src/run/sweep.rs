//! A run for every combination of some flags and keys of its scenario, and for each of several seeds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use toml::Value;

use super::writer::RunWriter;
use crate::error::{Error, Result, refuse};
use crate::pilot::Pilot;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::{files, listing};
use crate::store::run;
use crate::store::run::Run;
use crate::store::run::folder::check_free;
use crate::store::scenario::Opened;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Limits, TrainingFlags};
use crate::train::execution::executor::Executor;

pub const MAX_RUNS: usize = 10_000;
pub const RESULTS: &str = "results.csv";
pub const CHARTS: [&str; 2] = ["chart.svg", "chart.png"];
/// The most bytes in a folder's name. File systems allow a little more.
const LONGEST_NAME: usize = 200;

/// `FLAG=A,B,...`, or the same for a scenario's key, such as `world.gravity`. In a value, `+` stands for a comma.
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
            let meaning = match is_key(flag) {
                true => (TrainingFlags::default(), Some(key_value(flag, &value)?)),
                false => (with_value(TrainingFlags::default(), flag, &value)?, None),
            };
            if seen.contains(&meaning) {
                return Err(format!("the list for `{flag}` has {value} twice"));
            }
            seen.push(meaning);
            values.push(value);
        }
        Ok(Self { flag: flag.to_owned(), values })
    }
}

impl Varied {
    /// A flag's name has dashes between its words, and a key's has underscores.
    pub fn name(&self) -> String {
        if is_key(&self.flag) { self.flag.replace('-', "_") } else { self.flag.replace('_', "-") }
    }
}

fn is_key(name: &str) -> bool {
    name.contains('.')
}

/// The value as a scenario file would have it. Several make a list, such as a range.
fn key_value(key: &str, text: &str) -> std::result::Result<Value, String> {
    let is_word =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if !key.split('.').all(is_word) {
        return Err(format!("`{key}` is not a scenario's key, such as world.gravity"));
    } else if let Some(flag) = key.strip_prefix("training.") {
        return Err(format!("`{key}` is a flag: write {flag}=A,B"));
    } else if text.contains(['/', '\\']) {
        return Err(format!("`{text}` cannot name a run's folder, since it has a slash"));
    }
    let single = |word: &str| match (word.parse::<f64>(), word.parse()) {
        (Ok(number), _) if number.fract() == 0.0 && number.abs() < 1e15 => Value::Integer(number as i64),
        (Ok(number), _) => Value::Float(number),
        (_, Ok(switch)) => Value::Boolean(switch),
        _ => Value::from(word),
    };
    let is_list = text.contains('+') && text.parse::<f64>().is_err();
    Ok(if is_list { Value::Array(text.split('+').map(single).collect()) } else { single(text) })
}

/// Opens a scenario with some of its keys changed, as a file that extends it would change them.
pub fn open_variant(source: &Path, name: &str, keys: &[(String, String)]) -> Result<Opened> {
    let mut text = format!("extends = {}\n", Value::from(&*source.to_string_lossy()));
    let mut name = name.to_owned();
    for (key, value) in keys {
        text += &format!("{key} = {}\n", key_value(key, value).map_err(Error::input)?);
        name += &format!(", {key}={value}");
    }
    store::scenario::open_text(&name, &text)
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
    /// The scenario's keys that are varied, each with its value.
    pub keys: Vec<(String, String)>,
}

pub struct Sweep {
    /// The scenario for each trial's `keys`.
    pub samplers: HashMap<Vec<(String, String)>, FlightSampler>,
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
            let flags = if is_key(&own.flag) { Ok(*flags) } else { with_value(*flags, &own.flag, value) };
            let flags = flags.map_err(Error::input)?;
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
        let named = varied.iter().map(Varied::name).zip(values.iter().cloned());
        let keys: Vec<_> = named.filter(|(name, _)| is_key(name)).collect();
        for seed in (0..seeds as u64).map(|offset| first_seed.wrapping_add(offset)) {
            flags.request.seed = Some(seed);
            trials.push(Trial {
                folder: folder.join(format!("{setting}seed-{seed}")),
                values: values.clone(),
                flags,
                keys: keys.clone(),
            });
        }
    }
    Ok(trials)
}

/// The runs in a folder, in the order of their names.
pub fn runs_in(folder: &Path) -> Vec<PathBuf> {
    listing::by_name(folder).into_iter().filter(|path| run::is_run(path)).collect()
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
        let scenario = &self.samplers[&trial.keys].scenario;
        let config = RunConfig::starting_from(scenario, &trial.flags.request, self.first.as_ref());
        let config =
            config.map_err(|error| error.at(trial.folder.file_name().unwrap_or_default().display()))?;
        let limits = trial.flags.limits.or(Limits::usual(&config.settings, scenario));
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
