//! Opens what a command reads, and keeps its outputs from replacing any of it.

use std::path::{Path, PathBuf};

use super::warn;
use crate::error::{Result, refuse};
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::files;
use crate::store::exports::picture::check_extension;
use crate::store::formats::pilot::SavedPilot;
use crate::store::run;
use crate::store::run::folder;
use crate::train::config::settings::TrainingFlags;

/// A flag, and the path that it was given, if any.
pub type Output<'a> = (&'a str, Option<&'a PathBuf>);

/// The files that have been read.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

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
