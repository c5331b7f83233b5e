//! Where a player's things are kept: the platform's usual folders, or all under `PERILUNE_HOME`.

use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::files;
use crate::error::Result;

const STAMP: &str = "%Y%m%d-%H%M%S";

#[derive(Debug, Clone)]
pub struct Home {
    pub config: PathBuf,
    pub data: PathBuf,
    pub screenshots: PathBuf,
}

impl Home {
    pub fn find() -> Self {
        if let Some(root) = std::env::var_os("PERILUNE_HOME").filter(|root| !root.is_empty()) {
            return Self::under(Path::new(&root));
        }
        let Some(folders) = directories::ProjectDirs::from("", "", "Perilune") else {
            return Self::under(Path::new("perilune-data"));
        };
        let pictures =
            directories::UserDirs::new().and_then(|user| Some(user.picture_dir()?.join("Perilune")));
        let screenshots = pictures.unwrap_or_else(|| folders.data_dir().join("screenshots"));
        Self { config: folders.config_dir().to_owned(), data: folders.data_dir().to_owned(), screenshots }
    }

    pub fn under(root: &Path) -> Self {
        Self { config: root.to_owned(), data: root.to_owned(), screenshots: root.join("screenshots") }
    }

    pub fn runs(&self) -> PathBuf {
        self.data.join("runs")
    }

    pub fn flights(&self) -> PathBuf {
        self.data.join("flights")
    }

    /// Flights that are kept only so that a picture can be drawn again. They are none of the player's attempts.
    pub fn photographed_flights(&self) -> PathBuf {
        self.flights().join("photographed")
    }

    pub fn scenarios(&self) -> PathBuf {
        self.data.join("scenarios")
    }

    pub fn pilots(&self) -> PathBuf {
        self.data.join("pilots")
    }

    /// Makes an empty folder for a new run, which no other process can have been given.
    pub fn new_run_folder(&self, name: &str) -> Result<PathBuf> {
        let runs = self.runs();
        std::fs::create_dir_all(&runs).map_err(|error| files::cannot_write(&runs, error))?;
        for folder in files::numbered(name).map(|name| runs.join(name)) {
            match std::fs::create_dir(&folder) {
                Ok(()) => return Ok(folder),
                Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(files::cannot_write(&folder, error)),
            }
        }
        Err(files::cannot_write(&runs, "every name is taken"))
    }
}

/// A file name that begins with `name` and sorts by the time, in UTC, that it was made.
pub fn stamped(name: &str) -> String {
    format!("{name:.40}-{}", jiff::Timestamp::now().strftime(STAMP))
}

/// The name in a stamped file name, and its time in a zone. Any other name has no time.
pub fn unstamped(stem: &str, zone: TimeZone) -> (&str, String) {
    let stamp_at = |at: usize| {
        let stamp =
            stem.get(at..)?.strip_prefix('-')?.get(..15).filter(|stamp| stamp.as_bytes()[8] == b'-')?;
        let time = TimeZone::UTC.to_timestamp(DateTime::strptime(STAMP, stamp).ok()?).ok()?;
        Some((&stem[..at], time.to_zoned_datetime(zone.clone()).strftime("%-d %b %H:%M").to_string()))
    };
    (0..stem.len()).rev().find_map(stamp_at).unwrap_or((stem, String::new()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_reads_back_as_a_local_time() {
        let west = || TimeZone::fixed(jiff::tz::offset(-8));
        assert_eq!(unstamped("the-cave-20261225-061500-2", west()), ("the-cave", "24 Dec 22:15".to_owned()));
        assert_eq!(unstamped(&stamped("kr\u{e4}ter"), west()).0, "kr\u{e4}ter");
        assert_eq!(unstamped("mine", west()), ("mine", String::new()));
    }
}
