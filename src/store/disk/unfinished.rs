//! The temporary files and folders of saves in progress, listed so that Ctrl-C can remove them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Their names begin with this, so that what a killed process left can be recognised.
pub const PREFIX: &str = ".saving-";

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a path on the list for as long as it lives, and then removes whatever is still there.
pub struct Unfinished(PathBuf);

impl Unfinished {
    /// Makes something and lists its path, with no moment between the two at which it could be missed.
    pub fn make<T>(make: impl FnOnce() -> io::Result<T>, path_of: fn(&T) -> &Path) -> io::Result<(T, Self)> {
        let mut paths = paths();
        let made = make()?;
        let path = path_of(&made).to_owned();
        paths.push(path.clone());
        Ok((made, Self(path)))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let mut paths = paths();
        let _ = remove(&self.0);
        paths.retain(|path| *path != self.0);
    }
}

/// Makes a change of several files that Ctrl-C must not cut in two. It may not save anything itself.
pub fn uninterrupted<T>(change: impl FnOnce() -> T) -> T {
    let _held = paths();
    change()
}

pub fn remove(path: &Path) -> io::Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Ends the process with every file either as it was or whole.
pub fn remove_all_and_exit(status: i32) -> ! {
    let paths = paths();
    // ffmpeg may make its file in a folder that is being emptied, which then takes a second try.
    paths.iter().for_each(|path| drop(remove(path).or_else(|_| remove(path))));
    std::process::exit(status)
}
