//! Telling the kinds of file apart, where any of several will do.

use std::path::Path;

use super::{controls, files, flight, run, scenario};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Run,
    Flight,
    Pilot,
    Controls,
    /// Also whatever is not recognised, since that may be the name of a built-in.
    Scenario,
}

impl Kind {
    pub fn of(path: &Path) -> Self {
        let head = files::decode(&files::head(path, 4096));
        let is_builtin = || super::builtin::scenarios().any(|builtin| path == Path::new(builtin.name));
        match head.trim_start().starts_with('{') {
            _ if run::is_run(path) || (path.is_dir() && !is_builtin()) => Self::Run,
            true if head.contains("\"genome\"")
                || head.contains("\"genes\"")
                || head.contains("\"decide_every\"") =>
            {
                Self::Pilot
            }
            true => Self::Flight,
            _ if path.extension().is_some_and(|extension| extension == flight::EXTENSION) => Self::Flight,
            _ if scenario::is_profile(path) && controls::is_controls(&head) => Self::Controls,
            _ => Self::Scenario,
        }
    }
}
