//! The level editor's unsaved work. It may not be flyable yet, so it is kept apart from scenario files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::scenario::Scenario;
use crate::store::disk::home::Home;
use crate::store::disk::listing;
use crate::store::disk::{files, unfinished};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Draft {
    format: u32,
    /// The file that its level is saved in.
    pub file: Option<PathBuf>,
    /// The checksum of that file as the editor last showed it. Drafts of version 0.1.0 have none.
    pub file_checksum: Option<u32>,
    pub scenario: Scenario,
}

/// The checksum of the file as it is now. One that cannot be read counts as empty.
pub fn checksum(path: &Path) -> u32 {
    crc32fast::hash(&files::head(path, u64::MAX))
}

fn folder(home: &Home) -> PathBuf {
    home.data.join("drafts")
}

/// What a level's drafts are called, after the file or the built-in that it came from.
fn stem(source: Option<&Path>) -> String {
    source.map_or("new".to_owned(), |source| {
        let known_as = if source.extension().is_some() { files::resolved(source) } else { source.to_owned() };
        format!("{:08x}", crc32fast::hash(known_as.as_os_str().as_encoded_bytes()))
    })
}

/// JSON can hold only a path that is Unicode.
fn storable(file: Option<&Path>) -> Option<PathBuf> {
    file.map(files::resolved).filter(|file| file.to_str().is_some())
}

/// The drafts of every level, the newest first.
pub fn all(home: &Home) -> Vec<PathBuf> {
    listing::newest_first(&folder(home))
}

/// The newest draft of the level that is saved in `file`, or without one, of the level that came from `source`.
pub fn find(home: &Home, source: Option<&Path>, file: Option<&Path>) -> Option<PathBuf> {
    let stem = stem(source);
    let file = storable(file);
    all(home).into_iter().find(|path| match Draft::load(path) {
        Ok(draft) if file.is_some() => draft.file == file,
        _ => path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&stem)),
    })
}

impl Draft {
    pub fn new(scenario: Scenario, file: Option<&Path>, file_checksum: Option<u32>) -> Self {
        Self { format: FORMAT, file: storable(file), file_checksum, scenario }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let draft: Self = files::stream_json(path, "draft", FORMAT)?;
        let Scenario { terrain, bodies, .. } = &draft.scenario;
        let has_ground = terrain.points.as_ref().is_some_and(|points| {
            points.len() > 1 && points.iter().flatten().all(|value| value.abs() <= 1e8)
        });
        if !has_ground || terrain.pads.as_ref().is_none_or(Vec::is_empty) || bodies.is_some() {
            refuse!("{}: is not a valid draft: it has no ground, or no pad", path.display());
        }
        let is_outline = |island: &Vec<[f64; 2]>| {
            island.len() > 2 && island.iter().flatten().all(|value| value.abs() <= 1e8)
        };
        if !terrain.islands.iter().all(is_outline)
            || draft.scenario.stages.iter().any(|stage| stage.deliver == Some(0))
        {
            refuse!("{}: is not a valid draft: an island has no outline, or a stage no pod", path.display());
        }
        Ok(draft)
    }
}

/// The file that one level keeps its draft in, if any. Once another window has changed it, it is left to that one.
#[derive(Default)]
pub struct DraftFile(Option<(PathBuf, u32)>);

impl DraftFile {
    pub fn adopt(path: PathBuf) -> Self {
        let checksum = checksum(&path);
        Self(Some((path, checksum)))
    }

    fn own_path(&self) -> Option<&Path> {
        self.0.as_ref().filter(|(path, written)| checksum(path) == *written).map(|(path, _)| &**path)
    }

    pub fn save(&mut self, draft: &Draft, home: &Home, source: Option<&Path>) -> Result<()> {
        let write = |out: &mut dyn std::io::Write| Ok(serde_json::to_writer(out, draft)?);
        let path = match self.own_path() {
            Some(path) => files::save(path, write).map(|()| path.to_owned())?,
            None => files::save_new(&folder(home), &stem(source), "json", write)?,
        };
        *self = Self::adopt(path);
        Ok(())
    }

    pub fn remove(&mut self) -> Result<()> {
        if let Some(path) = self.own_path() {
            unfinished::remove(path).map_err(|error| files::cannot_write(path, error))?;
        }
        self.0 = None;
        Ok(())
    }
}
