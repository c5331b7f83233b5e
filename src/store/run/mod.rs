//! A run's folder, as anyone may read it, even while it is being written.

pub mod archive;
pub mod exhibit;
pub mod folder;
mod held_out;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::formats::keyframe::{Keyframe, KeyframePreview};
use super::formats::manifest;
use super::formats::manifest::{Manifest, StoredSettings};
use crate::error::{Error, Result, refuse};
use crate::sim::PHYSICS_REVISION;
use crate::train::config::RunConfig;
use crate::train::config::settings::Limits;
use crate::train::history::{History, Row};

pub const BEST: &str = "best.json";
pub const GHOST_PICTURE: &str = "ghosts.png";
pub const FITNESS_CHART: &str = "fitness.png";
pub const MANIFEST: &str = "manifest.json";
pub const HISTORY: &str = "history.csv";
pub const HELD_OUT: &str = "held_out.csv";
pub const ARCHIVE: &str = "archive.csv";
pub const CHECKPOINT: &str = "checkpoint.bin";
pub const KEYFRAMES: &str = "keyframes";

/// A run on disk. A `RunWriter` is what adds to it.
#[derive(Debug, Clone)]
pub struct Run {
    pub folder: PathBuf,
    pub config: Arc<RunConfig>,
    pub limits: Limits,
    pub physics: u32,
}

pub fn is_run(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// The generation of the keyframe that a file is named for.
pub fn keyframe_number(name: &str) -> Option<u64> {
    name.strip_suffix(".bin")?.parse().ok()
}

impl Run {
    pub fn open(folder: &Path) -> Result<Self> {
        if !is_run(folder) {
            refuse!(
                "{}: there is no run here: `perilune train SCENARIO --out FOLDER` makes one",
                folder.display()
            );
        }
        let Manifest { physics, limits, config } = manifest::load(&folder.join(MANIFEST))?;
        Ok(Self { folder: folder.to_owned(), config: Arc::new(config), limits, physics })
    }

    pub fn save_manifest(&self) -> Result<()> {
        manifest::save(&self.folder.join(MANIFEST), self.physics, self.limits, &self.config)
    }

    /// Whether that config would make this very run.
    pub fn is_of(&self, config: &RunConfig) -> bool {
        // A setting that the optimiser has no use for makes no difference.
        let used = |config: &RunConfig| StoredSettings::abridged(&config.settings).restore();
        used(&self.config) == used(config)
            && *self.config == RunConfig { settings: self.config.settings, ..config.clone() }
    }

    /// A run from another physics revision can only show what it stored.
    pub fn can_be_flown(&self) -> bool {
        self.physics == PHYSICS_REVISION
    }

    pub fn has_generations(&self) -> bool {
        self.folder.join(CHECKPOINT).exists() || !self.keyframes().is_empty()
    }

    pub fn history(&self) -> Result<History> {
        self.history_until(u64::MAX)
    }

    pub fn history_until(&self, generation: u64) -> Result<History> {
        let (path, mut history) = (self.folder.join(HISTORY), History::default());
        let Ok(mut reader) = csv::Reader::from_path(&path) else { return Ok(history) };
        let mut rows = reader.deserialize::<Row>().peekable();
        while let Some(row) = rows.next() {
            match row {
                Ok(row) if row.generation > generation => break,
                Ok(row) => history.push(row),
                // The last row may be half written.
                Err(_) if rows.peek().is_none() => {}
                Err(error) => refuse!("{}: is damaged: {error}", path.display()),
            }
        }
        Ok(history)
    }

    pub fn keyframe_path(&self, generation: u64) -> PathBuf {
        self.folder.join(KEYFRAMES).join(format!("{generation:08}.bin"))
    }

    /// The generations that have a keyframe, in order.
    pub fn keyframes(&self) -> Vec<u64> {
        let entries = std::fs::read_dir(self.folder.join(KEYFRAMES)).into_iter().flatten().flatten();
        let mut generations: Vec<u64> =
            entries.filter_map(|entry| keyframe_number(entry.file_name().to_str()?)).collect();
        generations.sort_unstable();
        generations
    }

    /// The checkpoint, or without one the latest keyframe that can be read, if any.
    pub fn checkpoint(&self) -> Result<Option<Keyframe>> {
        let path = self.folder.join(CHECKPOINT);
        let advised =
            |error| Error::input(format!("{error}; delete it, and the run goes on from its latest keyframe"));
        if path.exists() {
            return Keyframe::load(&path).map(Some).map_err(advised);
        }
        Ok(self.latest_keyframes().find_map(Result::ok))
    }

    fn latest_keyframes(&self) -> impl Iterator<Item = Result<Keyframe>> {
        self.keyframes().into_iter().rev().map(|generation| Keyframe::load(&self.keyframe_path(generation)))
    }

    /// What is wrong with each keyframe that has to be passed over, in a run that has lost its checkpoint.
    pub fn skipped_keyframes(&self) -> Vec<Error> {
        match self.folder.join(CHECKPOINT).exists() {
            true => Vec::new(),
            false => self.latest_keyframes().map_while(Result::err).collect(),
        }
    }

    /// The stored sample of the latest keyframe up to `generation`, or of the checkpoint.
    pub fn preview(&self, generation: Option<u64>) -> Result<KeyframePreview> {
        let latest = self
            .checkpoint()?
            .ok_or_else(|| Error::input(format!("{}: has no generations yet", self.folder.display())))?
            .preview(&self.config.scenario)?;
        let earlier = generation.filter(|&wanted| wanted < latest.row.generation);
        let mut stored = self
            .keyframes()
            .into_iter()
            .rev()
            .filter(|&stored| earlier.is_some_and(|wanted| stored <= wanted));
        let found = stored.find_map(|stored| Keyframe::load(&self.keyframe_path(stored)).ok());
        found.map_or(Ok(latest), |keyframe| keyframe.preview(&self.config.scenario))
    }
}
