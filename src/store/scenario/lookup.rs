//! What the name of a scenario means: a file, a built-in, or a file in the player's `scenarios` folder.

use std::path::{Path, PathBuf};

use super::builtin;
use super::builtin::Builtin;
use crate::choice::Choice;
use crate::daily;
use crate::error::{Error, Result, nearest_name, refuse};
use crate::store::disk::home::Home;
use crate::store::disk::kind::Kind;
use crate::store::disk::listing;
use crate::store::formats::pilot::BuiltinPilot;
use crate::store::{run, scenario};

const EXTENSIONS: [&str; 4] = ["toml", "csv", "tsv", "txt"];

pub enum Found {
    Builtin { name: String, text: String },
    File(PathBuf),
}

/// A path is taken from `folder`. Without a folder, only built-ins are found.
pub fn find(name: &Path, folder: Option<&Path>) -> Result<Found> {
    let nearby = folder.map(|folder| folder.join(name));
    let found = nearby.clone().filter(|path| path.exists() && !path.is_dir());
    if let Some(path) = found.or_else(|| folder.and_then(|_| players_file(name))) {
        let label = path.display();
        return match Kind::of(&path) {
            Kind::Pilot => refuse!("{label}: is a pilot, not a scenario: give it as `--pilot`"),
            Kind::Flight => refuse!(
                "{label}: is not a scenario, but a flight, a picture or other JSON: `perilune replay` shows a flight"
            ),
            _ => Ok(Found::File(path)),
        };
    }
    let typed = name.to_string_lossy();
    if nearby.as_ref().is_some_and(|path| run::is_run(path)) && builtin_named(&typed).is_err() {
        refuse!("{typed}: is a run, not a scenario: give it as `--pilot`, or to `watch`");
    }
    if name.extension().is_some() || name.components().count() > 1 {
        // Notepad adds the extension, and Windows hides it.
        if nearby.is_some_and(|path| path.with_added_extension("txt").is_file()) {
            refuse!("{typed}: there is no such file, but there is {typed}.txt: rename it, or give that name");
        }
        refuse!("{typed}: there is no such file: check the path");
    }
    builtin_text(&typed).map(|(name, text)| Found::Builtin { name, text })
}

/// A built-in's own name, and its TOML.
pub fn builtin_text(name: &str) -> Result<(String, String)> {
    match daily::date_named(name).transpose()? {
        Some(date) => {
            Ok((daily::name(date), scenario::to_toml(&daily::scenario(&scenario::builtin("wilds")?, date)?)?))
        }
        None => builtin_named(name).map(|Builtin { name, text }| ((*name).to_owned(), (*text).to_owned())),
    }
}

fn builtin_named(name: &str) -> Result<&'static Builtin> {
    builtin::scenarios().find(|builtin| builtin.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        if BuiltinPilot::named(name).is_some() {
            return Error::input(format!("`{name}` is a pilot, not a scenario: give it as `--pilot {name}`"));
        }
        let own = listing::newest_first(&Home::find().scenarios());
        let own = own.iter().filter_map(|path| path.file_stem()?.to_str()).filter(|own| *own != name);
        let nearest = nearest_name(
            name,
            own.chain([daily::NAME]).chain(builtin::scenarios().map(|builtin| builtin.name as &str)),
        );
        let hint = nearest.map_or(".".to_owned(), |nearest| format!(": did you mean `{nearest}`?"));
        Error::input(format!(
            "`{name}` is neither a scenario file nor a built-in{hint} `perilune scenarios` lists them"
        ))
    })
}

/// A built-in's name is never one of the player's files, so that it means the same on every machine.
pub fn players_file(name: &Path) -> Option<PathBuf> {
    let is_builtin = builtin::scenarios().any(|builtin| name.as_os_str().eq_ignore_ascii_case(builtin.name))
        || name.to_str().and_then(daily::date_named).is_some();
    let path = Home::find().scenarios().join(name);
    let mut paths =
        [path.clone()].into_iter().chain(EXTENSIONS.map(|extension| path.with_added_extension(extension)));
    paths.find(|path| !is_builtin && name.components().count() == 1 && path.is_file())
}

/// `ridge.toml.txt` is a scenario that Notepad has saved.
pub fn is_profile(path: &Path) -> bool {
    let has =
        |path: &Path, known: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(known));
    let is_toml = has(path, "txt") && has(&path.with_extension(""), "toml");
    !is_toml && EXTENSIONS[1..].iter().any(|known| has(path, known))
}

/// Why a file that is not TOML is refused, if its extension shows that it was never meant to be.
pub fn wrong_kind(path: &Path) -> Option<Error> {
    let extension = path.extension()?.to_string_lossy().to_uppercase();
    (extension != "TOML").then(|| {
        Error::input(format!(
            "{extension} files are not read. A scenario is a .toml file, and ground is a .csv, .tsv or .txt table of distance and height, or of longitude, latitude and height"
        ))
    })
}

/// A path written on Windows works everywhere.
pub fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}
