//! Opens what a command reads, and keeps its outputs from replacing any of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::warn;
use crate::error::{Result, refuse};
use crate::run::sweep::runs_in;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::kind::{Kind, is_named_flight};
use crate::store::disk::{files, listing};
use crate::store::exports::picture::check_extension;
use crate::store::formats::card;
use crate::store::formats::pilot::SavedPilot;
use crate::store::run;
use crate::store::run::folder;
use crate::train::config::settings::TrainingFlags;

/// A flag, and the path that it was given, if any.
pub type Output<'a> = (&'a str, Option<&'a PathBuf>);

/// The files that have been read.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

/// The flights or the pilots in a folder, by name. A run has none, and nor has a folder of runs.
pub fn files_in(folder: &Path, kind: Kind) -> Vec<PathBuf> {
    if Kind::of(folder) != Kind::Run || run::is_run(folder) || !runs_in(folder).is_empty() {
        return Vec::new();
    }
    let mut files = visible_files(folder);
    files.retain(|path| Kind::of(path) == kind && !is_other_json(path) && !card::is_plain_picture(path));
    files
}

/// They are in order of name.
pub fn visible_files(folder: &Path) -> Vec<PathBuf> {
    listing::by_name(folder).into_iter().filter(|path| path.is_file()).collect()
}

/// `Kind` takes any JSON that is not a pilot for a flight, such as the results of `compare --json`.
fn is_other_json(path: &Path) -> bool {
    let head = files::decode(&files::head(path, 4096));
    let is_flight_head = head.contains("\"format\"") && head.contains("\"assisted\"");
    Kind::of(path) == Kind::Flight
        && head.trim_start().starts_with('{')
        && !is_named_flight(path)
        && !is_flight_head
}

/// What a result calls each: the last part of its path, or all of it if that does not tell them apart.
pub fn names(sources: &[PathBuf]) -> Vec<String> {
    let short = |path: &PathBuf| {
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    sources.iter().for_each(|path| *uses.entry(short(path)).or_default() += 1);
    let name = |path: &PathBuf| match uses[&short(path)] {
        1 => short(path),
        _ => path.to_string_lossy().into_owned(),
    };
    sources.iter().map(name).collect()
}

impl Inputs {
    pub fn add(&mut self, path: &Path) {
        self.0.push(files::resolved(path));
    }

    /// An even mix of several, or the one alone.
    pub fn scenario(&mut self, names: &[impl AsRef<Path>]) -> Result<FlightSampler> {
        self.exercise(names).map(|(sampler, _)| sampler)
    }

    /// `scenario`, with the flags of its `[training]`.
    pub fn exercise(&mut self, names: &[impl AsRef<Path>]) -> Result<(FlightSampler, TrainingFlags)> {
        let opened = store::scenario::open(names)?;
        opened.warnings.iter().for_each(warn);
        opened.files.iter().for_each(|path| self.add(path));
        Ok((opened.sampler, opened.training))
    }

    pub fn saved_pilot(&mut self, name: &Path) -> Result<SavedPilot> {
        [name, &name.join(run::BEST)]
            .into_iter()
            .filter(|path| path.is_file())
            .for_each(|path| self.add(path));
        store::formats::pilot::open(name)
    }

    /// Refuses an output that would replace an input, a part of a run, or another output, and a data file whose
    /// name promises another format.
    pub fn check(mut self, outputs: &[Output]) -> Result<()> {
        for (flag, given) in outputs.iter().filter_map(|(flag, path)| Some((flag, (*path)?))) {
            let path = if files::is_stdout(given) { given.clone() } else { files::resolved(given) };
            let is_device = !files::is_stdout(given) && given.metadata().is_ok_and(|about| !about.is_file());
            if self.0.contains(&path) && files::is_stdout(given) {
                refuse!("{flag} would overwrite stdout, which another output has taken: give it a file");
            }
            if self.0.contains(&path) && !is_device {
                refuse!(
                    "{flag} would overwrite {}, which this command also uses: choose another name",
                    path.display()
                );
            }
            if let Some(run) = folder::owner_of(&path) {
                refuse!(
                    "{flag} would overwrite {}, which is a part of the run {}: choose another name",
                    given.display(),
                    run.display()
                );
            }
            match *flag {
                "--csv" | "--telemetry" => check_extension(given, "a table", &["csv", "txt"])?,
                "--record" => check_extension(given, "a flight", &["flight", "json", "txt"])?,
                _ => {}
            }
            self.0.push(path);
        }
        Ok(())
    }
}
