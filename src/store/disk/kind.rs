//! Telling the kinds of file apart, where any of several will do.

use std::collections::HashMap;
use std::path::Path;

use serde::de::IgnoredAny;

use super::files;
use crate::error::Error;
use crate::store::formats::{card, flight};
use crate::store::imports::controls;
use crate::store::{run, scenario};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Run,
    /// Also any picture, which may be a card, and any other JSON that is not a pilot.
    Flight,
    Pilot,
    Controls,
    /// Also whatever is not recognised, since that may be the name of a built-in.
    Scenario,
}

impl Kind {
    pub fn of(path: &Path) -> Self {
        let head = files::decode(&files::head(path, 4096));
        let is_builtin =
            || crate::store::scenario::builtin::scenarios().any(|builtin| path == Path::new(builtin.name));
        match head.trim_start().starts_with('{') {
            _ if run::is_run(path) || (path.is_dir() && !is_builtin()) => Self::Run,
            _ if card::is_picture(path) => Self::Flight,
            // A run's manifest names a genome too.
            true if head.contains("\"limits\"") => Self::Flight,
            true if head.contains("\"genome\"")
                || head.contains("\"genes\"")
                || head.contains("\"decide_every\"") =>
            {
                Self::Pilot
            }
            true => Self::Flight,
            _ if is_named_flight(path) => Self::Flight,
            _ if scenario::is_profile(path) && controls::is_controls(&head) => Self::Controls,
            _ => Self::Scenario,
        }
    }
}

/// The keys at the top of a JSON file. None if it is not valid JSON.
fn json_keys(path: &Path) -> Option<Vec<String>> {
    let text = files::read_text(path).ok()?;
    serde_json::from_str::<IgnoredAny>(&text).ok()?;
    Some(serde_json::from_str::<HashMap<String, IgnoredAny>>(&text).unwrap_or_default().into_keys().collect())
}

/// The error for a file that could not be read as the pilot or the flight that was `wanted`. If it is something
/// else, this says what. If it is only damaged, the reader's own `error` stands.
pub fn explain(path: &Path, wanted: Kind, error: Error) -> Error {
    // A pipe cannot be read a second time.
    if !path.is_file() && !run::is_run(path) {
        return error;
    }
    if card::is_picture(path) {
        let problem = "is a picture, not a pilot: `perilune play` races the flight in a card";
        return if wanted == Kind::Flight { error } else { Error::input(problem).at(path.display()) };
    }
    let is_empty = path.metadata().is_ok_and(|about| about.len() == 0);
    let has_any = |keys: &[String], own: [&str; 2]| keys.iter().any(|key| own.contains(&key.as_str()));
    let found = match json_keys(path) {
        Some(keys) if has_any(&keys, ["genes", "genome"]) => Some(Kind::Pilot),
        Some(keys) if has_any(&keys, ["tracks", "assisted"]) => Some(Kind::Flight),
        Some(_) => None,
        None if is_empty => return error,
        None => Some(Kind::of(path)),
    };
    let problem = match (found, wanted) {
        _ if found == Some(wanted) => return error,
        // The head of a damaged file may not show which of the two it is.
        (Some(Kind::Flight), _) if json_keys(path).is_none() && !is_named_flight(path) => return error,
        (Some(Kind::Flight), _) => {
            "is a flight, not a pilot: `perilune replay` shows it, and `perilune play` races it"
        }
        (Some(Kind::Pilot), _) => {
            "is a pilot, not a flight: `perilune fly SCENARIO --pilot PILOT --record FLIGHT` makes a flight of it"
        }
        (Some(Kind::Run), Kind::Flight) => "is a run, not a flight: `perilune watch` shows it",
        (_, Kind::Pilot) => "is not a pilot, which is a JSON file such as a run's best.json",
        _ => "is not a flight, which is a file that `perilune fly --record` or the game has saved",
    };
    Error::input(problem).at(path.display())
}

pub fn is_named_flight(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == flight::EXTENSION)
}
