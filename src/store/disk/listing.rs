//! What a folder holds. A folder that cannot be read holds nothing.

use std::path::{Path, PathBuf};

/// The paths come in no particular order.
pub fn all(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The paths that are not hidden, in order of name.
pub fn by_name(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = all(folder).filter(|path| !is_hidden(path)).collect();
    paths.sort();
    paths
}

/// The paths that are not hidden, with the most recently changed first.
pub fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths = by_name(folder);
    paths.sort_by_cached_key(|path| path.symlink_metadata().and_then(|about| about.modified()).ok());
    paths.reverse();
    paths
}
