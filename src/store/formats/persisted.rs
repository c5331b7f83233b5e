//! The small files that the game keeps for a player. Whatever state one is in, the game starts and the
//! file is not lost: a damaged one is set aside, and one from a newer version is left as it is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::store::disk::files;

/// Format 2 only adds keys, which a reader of format 1 would drop when it saved.
const FORMAT: u32 = 2;
const BEST_GAMES: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub volume: f64,
    pub glow: f64,
    pub interface_scale: f64,
    pub reduced_motion: bool,
    pub fullscreen: bool,
    pub vsync: bool,
    /// `auto`, `high` or `low`.
    pub quality: String,
    pub theme: String,
    pub arrows: bool,
    pub rivals: bool,
    /// `quick` or `gradual`.
    pub throttle: String,
    /// Physical key names by action, for the actions that the player has changed.
    pub keys: BTreeMap<String, Vec<String>>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            volume: 0.7,
            glow: 1.0,
            interface_scale: 1.0,
            reduced_motion: false,
            fullscreen: true,
            vsync: true,
            quality: "auto".to_owned(),
            theme: "dark".to_owned(),
            arrows: false,
            rivals: true,
            throttle: "quick".to_owned(),
            keys: BTreeMap::new(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scores {
    /// Records are kept by mission, by daily flight, or by scenario and seed. An assisted landing leaves an
    /// empty one.
    pub records: BTreeMap<String, Record>,
    /// The most points of any arcade game, finished or not.
    pub arcade: f64,
    /// The best finished ones, best first.
    pub arcade_games: Vec<ArcadeGame>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ArcadeGame {
    pub points: f64,
    /// Format 1 kept neither of these two.
    pub landings: Option<u32>,
    pub date: String,
}

impl Scores {
    /// Returns its place in the table, from 0, if it has one.
    pub fn add_game(&mut self, game: ArcadeGame) -> Option<usize> {
        let place = self.arcade_games.partition_point(|other| other.points >= game.points);
        self.arcade_games.insert(place, game);
        self.arcade_games.truncate(BEST_GAMES);
        (place < BEST_GAMES).then_some(place)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub score: f64,
    /// 1 is bronze and 4 is platinum.
    pub medal: u8,
    /// The name of the best flight's file, in the folder of flights: the thriftiest, or in format 1 the highest
    /// scoring.
    pub flight: Option<String>,
    /// The most generations of evolution that a landing has beaten.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generations: Option<u64>,
    /// A daily flight was first landed after its day, and so is no part of a streak.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

pub struct Persisted<T> {
    content: T,
    /// `None` when the file must not be written.
    path: Option<PathBuf>,
    /// The last save failed, so the file is behind.
    unsaved: bool,
}

impl<T> std::ops::Deref for Persisted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl<T: Default + Serialize + DeserializeOwned> Persisted<T> {
    /// Also returns what the player should be told, if the file could not be used.
    pub fn open(path: PathBuf, kind: &str) -> (Self, Option<Error>) {
        let persisted = |content, path| Self { content, path, unsaved: false };
        let problem = match read(&path, kind) {
            Ok(content) => return (persisted(content, Some(path)), None),
            Err(_) if !path.exists() => return (persisted(T::default(), Some(path)), None),
            Err(problem) => problem,
        };
        let is_newer = read_format(&path).is_some_and(|format| format > FORMAT.into());
        match if is_newer { None } else { set_aside(&path) } {
            Some(aside) => {
                let told = format!("{problem}. It was set aside as {}", aside.display());
                (persisted(T::default(), Some(path)), Some(Error::input(told)))
            }
            None => (
                persisted(T::default(), None),
                Some(Error::input(format!("{problem}. It is left as it is, and changes will not be saved"))),
            ),
        }
    }

    /// Changes it and saves it. The file is read again first, in case another window has changed it too.
    pub fn change(&mut self, change: impl FnOnce(&mut T)) -> Result<()> {
        if let Some(fresh) =
            self.path.as_deref().filter(|_| !self.unsaved).and_then(|path| read(path, "").ok())
        {
            self.content = fresh;
        }
        change(&mut self.content);
        let saved = self.path.as_deref().map_or(Ok(()), |path| {
            files::save_json(path, &Stored { format: FORMAT, content: &self.content })
        });
        self.unsaved = saved.is_err();
        saved
    }
}

fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    let stored: Result<Stored<T>> =
        files::parse_json(&files::read_text(path)?, &format!("{kind} file"), FORMAT);
    stored.map(|stored| stored.content).map_err(|error| error.at(path.display()))
}

fn read_format(path: &Path) -> Option<u64> {
    serde_json::from_str::<serde_json::Value>(&files::read_text(path).ok()?).ok()?.get("format")?.as_u64()
}

fn set_aside(path: &Path) -> Option<PathBuf> {
    let names = files::numbered("damaged").map(|suffix| path.with_extension(format!("{suffix}.json")));
    names.take(10_000).find(|aside| !aside.exists()).filter(|aside| std::fs::rename(path, aside).is_ok())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_damaged_file_is_set_aside_each_time_and_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores.json");
        for (damage, aside) in [
            ("{\"format\": 1, \"arc", "scores.damaged.json"),
            ("{\"format\":1,\"arcade\":\"x\"}", "scores.damaged-2.json"),
        ] {
            fs::write(&path, damage).unwrap();
            let (mut scores, problem) = Persisted::<Scores>::open(path.clone(), "scores");
            let told = problem.unwrap().to_string();
            assert!(told.contains(aside) && told.contains("line 1 column"), "{told}");
            scores.change(|scores| scores.arcade = 5.0).unwrap();
            assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), damage);
        }
        assert_eq!(Persisted::<Scores>::open(path, "scores").0.arcade, 5.0);
    }

    #[test]
    fn the_files_of_format_1_open_whole() {
        let folder = tempfile::tempdir().unwrap();
        let copy = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).map(|()| folder.path().join(name)).unwrap()
        };
        let (settings, _) = Persisted::<Preferences>::open(
            copy("a", include_str!("../../../tests/formats/1/settings.json")),
            "",
        );
        let (scores, _) =
            Persisted::<Scores>::open(copy("b", include_str!("../../../tests/formats/1/scores.json")), "");
        let Preferences {
            volume,
            glow,
            interface_scale,
            reduced_motion,
            fullscreen,
            vsync,
            arrows,
            rivals,
            ..
        } = *settings;
        assert_eq!(
            ([volume, glow, interface_scale], [reduced_motion, fullscreen, vsync, arrows, rivals]),
            ([0.4, 1.5, 1.2], [true, false, false, true, false])
        );
        assert_eq!(
            (&*settings.theme, &settings.keys["thrust"][..]),
            ("paper", &["KeyJ", "ArrowUp"].map(String::from)[..])
        );
        let record = Record {
            score: 2750.5,
            medal: 2,
            flight: Some("flat.flight".to_owned()),
            generations: None,
            late: false,
        };
        assert_eq!((&scores.records["touchdown"], scores.arcade), (&record, 9100.0));
    }

    #[test]
    fn the_files_of_format_2_open_whole() {
        let stored = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/2").join(name);
        let settings: Preferences = read(&stored("settings.json"), "").unwrap();
        assert_eq!(settings.quality, "low");
        let Scores { records, arcade_games, .. } = read(&stored("scores.json"), "").unwrap();
        assert_eq!(
            (&*settings.throttle, records["touchdown"].medal, records["touchdown"].generations),
            ("gradual", 4, Some(37))
        );
        assert_eq!(
            arcade_games,
            [ArcadeGame { points: 9100.0, landings: Some(3), date: "2026-12-25".to_owned() }]
        );
    }

    #[test]
    fn a_newer_file_is_left_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        fs::write(&path, "{\"format\": 99}").unwrap();
        let (mut settings, problem) = Persisted::<Preferences>::open(path.clone(), "settings");
        settings.change(|settings| settings.volume = 0.1).unwrap();
        assert!(problem.unwrap().to_string().contains("update Perilune") && settings.volume == 0.1);
        assert_eq!(fs::read_to_string(path).unwrap(), "{\"format\": 99}");
    }

    #[test]
    fn two_windows_keep_each_others_records() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Persisted::<Scores>::open(folder.path().join("scores.json"), "scores").0;
        for (mut scores, name) in [(open(), "a"), (open(), "b")] {
            scores.change(|scores| drop(scores.records.insert(name.to_owned(), Record::default()))).unwrap();
        }
        assert_eq!(open().records.len(), 2);
    }
}
