//! The level editor's unsaved work. It may not be flyable yet, so it is kept apart from scenario files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files;
use super::home::Home;
use crate::error::{Result, refuse};
use crate::scenario::Scenario;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct DraftFile {
    format: u32,
    /// Where it was last saved.
    file: Option<PathBuf>,
    scenario: Scenario,
}

/// There is a draft for each file or built-in that has been opened, and one for a new level.
pub fn path(home: &Home, source: Option<&Path>) -> PathBuf {
    let name = source.map_or("new".to_owned(), |source| {
        let known_as = if source.extension().is_some() { files::resolved(source) } else { source.to_owned() };
        format!("{:08x}", crc32fast::hash(known_as.as_os_str().as_encoded_bytes()))
    });
    home.data.join("drafts").join(name + ".json")
}

pub fn save(path: &Path, scenario: &Scenario, file: Option<&Path>) -> Result<()> {
    let draft = DraftFile {
        format: FORMAT,
        file: file.filter(|file| file.to_str().is_some()).map(files::resolved),
        scenario: scenario.clone(),
    };
    files::save(path, |out| Ok(serde_json::to_writer(out, &draft)?))
}

/// With the file that it was last saved in.
pub fn load(path: &Path) -> Result<(Scenario, Option<PathBuf>)> {
    let DraftFile { scenario, file, .. } = files::stream_json(path, "draft", FORMAT)?;
    let terrain = &scenario.terrain;
    let has_ground = terrain
        .points
        .as_ref()
        .is_some_and(|points| points.len() > 1 && points.iter().flatten().all(|value| value.abs() <= 1e8));
    if !has_ground || terrain.pads.as_ref().is_none_or(Vec::is_empty) || scenario.bodies.is_some() {
        refuse!("{}: is not a valid draft: it has no ground, or no pad", path.display());
    }
    Ok((scenario, file))
}
