//! Finding a player's flights of one scenario and seed among all that were saved.

use std::path::{Path, PathBuf};

use super::{files, home, listing};
use crate::store::formats::flight::EXTENSION;

/// The length of the time in a stamped name.
const STAMP_BYTES: usize = 15;

/// The files that the game named after this scenario and that begin with any given seed, the oldest first. Only
/// their first bytes are read, so whoever loads one must still check that it is the same flight.
pub fn find(folder: &Path, name: &str, seed: Option<u64>) -> Vec<PathBuf> {
    let stem = files::numbered(&home::stamped(name)).next().unwrap_or_default();
    let prefix = &stem[..stem.len().saturating_sub(STAMP_BYTES)];
    let order = |path: &Path| {
        let stem = path.file_stem().filter(|_| path.extension() == Some(EXTENSION.as_ref()))?.to_str()?;
        let (stamp, copy) = stem.strip_prefix(prefix)?.split_at_checked(STAMP_BYTES)?;
        let copy = if copy.is_empty() { 1 } else { copy.strip_prefix('-')?.parse::<u32>().ok()? };
        Some((stamp.replace('-', "").parse::<u64>().ok()?, copy))
    };
    let has_seed = |path: &Path| {
        seed.is_none_or(|seed| files::decode(&files::head(path, 64)).contains(&format!("\"seed\":{seed},")))
    };
    let paths = listing::all(folder);
    let mut found: Vec<_> =
        paths.filter_map(|path| Some((order(&path)?, path))).filter(|(_, path)| has_seed(path)).collect();
    found.sort();
    found.into_iter().map(|(_, path)| path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flights_of_the_name_and_seed_are_found_in_the_order_that_they_were_flown() {
        let folder = tempfile::tempdir().unwrap();
        let own = [
            "my-hill-20261224-235959",
            "my-hill-20261225-061500",
            "my-hill-20261225-061500-2",
            "my-hill-20261225-061500-10",
        ];
        let others = [("my-hill-20261225-070000", 70), ("my-hill-top-20261225-061500", 7), ("my-hill", 7)];
        let path = |stem: &str| folder.path().join(format!("{stem}.flight"));
        for (stem, seed) in own.into_iter().rev().map(|stem| (stem, 7)).chain(others) {
            std::fs::write(path(stem), format!("{{\"format\":1,\"seed\":{seed},")).unwrap();
        }
        assert_eq!(find(folder.path(), "my hill", Some(7)), own.map(path));
        assert_eq!(find(folder.path(), "my hill", None).len(), own.len() + 1);
    }
}
