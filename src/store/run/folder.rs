//! Whose a folder is: whether a run may be written there, the lock on it, and the replacing of one run by another.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::{
    ARCHIVE, BEST, CHECKPOINT, FITNESS_CHART, GHOST_PICTURE, HELD_OUT, HISTORY, KEYFRAMES, MANIFEST,
};
use crate::error::{Result, refuse};
use crate::store::disk::files;
use crate::store::disk::files::cannot_write;
use crate::store::disk::{listing, unfinished};
use crate::store::formats::keyframe;
use crate::store::run;

const LOCK: &str = ".lock";
/// A run's files, but for its keyframes and its pictures, which can be made again.
const OWN_FILES: [&str; 6] = [MANIFEST, HISTORY, HELD_OUT, ARCHIVE, BEST, CHECKPOINT];
const PICTURES: [&str; 2] = [GHOST_PICTURE, FITNESS_CHART];

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    listing::all(folder)
        .map(|path| (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path))
}

/// Whether a folder holds nothing, or only what a start that was killed at once leaves behind.
pub fn is_vacant(folder: &Path) -> bool {
    folder.read_dir().is_ok()
        && entries(folder).all(|(name, _)| name == LOCK || name.starts_with(unfinished::PREFIX))
}

/// Other programs write a `manifest.json` too, so this looks inside. A damaged or newer run is still a run.
fn holds_our_run(folder: &Path) -> bool {
    let head = |name: &str| files::head(&folder.join(name), 512);
    let manifest = files::decode(&head(MANIFEST));
    ["\"format\"", "\"physics\"", "\"limits\""].iter().all(|key| manifest.contains(key))
        || head(CHECKPOINT).starts_with(keyframe::MAGIC)
}

/// The run that a file is a part of, not counting its pictures. `path` must be resolved.
pub fn owner_of(path: &Path) -> Option<&Path> {
    let (name, folder) = (path.file_name()?.to_str()?, path.parent()?);
    let run = match folder.ends_with(KEYFRAMES) && run::keyframe_number(name).is_some() {
        true => folder.parent()?,
        false => Some(folder).filter(|_| name == LOCK || OWN_FILES.contains(&name))?,
    };
    holds_our_run(run).then_some(run)
}

/// `replace` allows a folder that holds a run, or other files that the run would leave alone.
pub fn check_free(folder: &Path, replace: bool) -> Result<()> {
    let shown = folder.display();
    if folder.exists() && !folder.is_dir() {
        refuse!("{shown}: is a file, and --out needs a folder");
    }
    if !folder.exists() || is_vacant(folder) {
        return Ok(());
    }
    if holds_our_run(folder) {
        if replace {
            return Ok(());
        }
        refuse!(
            "{shown}: holds a run already: `train --resume` continues it, and `train --force` replaces it"
        );
    }
    match OWN_FILES.iter().chain(&PICTURES).chain(&[KEYFRAMES]).find(|name| folder.join(name).exists()) {
        Some(name) => {
            refuse!("{shown}: is not a run, and a run would replace its `{name}`: choose another --out")
        }
        None if replace => Ok(()),
        None => {
            refuse!("{shown}: is not empty: choose another --out, or let `train --force` write the run there")
        }
    }
}

/// The lock is held until the file is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let file = fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join(LOCK)))
        .map_err(|error| cannot_write(folder, error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => refuse!(
            "{}: another process is writing this run: wait for it, or choose another --out",
            folder.display()
        ),
        // Network drives that have no locks say so in many ways, and a run is better unguarded than refused.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

pub fn remove(path: &Path) -> Result<()> {
    unfinished::remove(path).map_err(|error| cannot_write(path, error))
}

/// Removes what killed saves left.
pub fn sweep(folder: &Path) -> Result<()> {
    let all = entries(folder).chain(entries(&folder.join(KEYFRAMES))).collect::<Vec<_>>();
    all.iter().filter(|(name, _)| name.starts_with(unfinished::PREFIX)).try_for_each(|(_, path)| remove(path))
}

/// Moves the run in `new` over the one in `folder`, and leaves other files there alone. A kill on the way
/// leaves a manifest, with nothing of the other run beside it. If an old file cannot be moved, as on Windows while a
/// spreadsheet has it open, the old run stays whole. Otherwise its files end in `new`, which the caller removes.
pub fn replace_with(folder: &Path, new: &Path) -> Result<()> {
    let keyframes = |run: &Path| {
        let folder = run.join(KEYFRAMES);
        let stored = entries(&folder).filter(|(name, _)| run::keyframe_number(name).is_some());
        stored.map(|(name, _)| Path::new(KEYFRAMES).join(name)).collect::<Vec<_>>()
    };
    let old = [CHECKPOINT.into()].into_iter().chain(keyframes(folder));
    let old = old.chain([BEST, ARCHIVE, HELD_OUT, HISTORY].iter().chain(&PICTURES).map(PathBuf::from));
    let old = old.map(|name| folder.join(name)).filter(|path| path.symlink_metadata().is_ok());
    let mut moves: Vec<_> =
        old.enumerate().map(|(index, path)| (path.clone(), path, new.join(format!("old-{index}")))).collect();
    let fresh =
        OWN_FILES.iter().map(PathBuf::from).filter(|name| new.join(name).exists()).chain(keyframes(new));
    // The manifest is first, and once it has replaced the old one there is no way back.
    let point_of_no_return = moves.len() + 1;
    for name in fresh {
        files::inherit_permissions(&new.join(&name), &folder.join(&name));
        moves.push((folder.join(&name), new.join(&name), folder.join(&name)));
    }
    fs::create_dir_all(folder.join(KEYFRAMES)).map_err(|error| cannot_write(folder, error))?;
    let (undoable, rest) = moves.split_at(point_of_no_return.min(moves.len()));
    unfinished::uninterrupted(|| files::rename_all(undoable).and_then(|()| files::rename_all(rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_cannot_be_replaced_stays_whole() {
        let [old, new] = ["old", "new"].map(|content| {
            let folder = tempfile::tempdir().unwrap();
            [BEST, HISTORY].iter().for_each(|name| fs::write(folder.path().join(name), content).unwrap());
            folder
        });
        let contents = || [BEST, HISTORY].map(|name| fs::read_to_string(old.path().join(name)).unwrap());
        fs::write(new.path().join(MANIFEST), "new").unwrap();
        // No file can take the place of a folder.
        fs::create_dir(old.path().join(MANIFEST)).unwrap();
        assert!(replace_with(old.path(), new.path()).is_err());
        assert_eq!(contents(), ["old"; 2]);

        fs::remove_dir(old.path().join(MANIFEST)).unwrap();
        replace_with(old.path(), new.path()).unwrap();
        assert_eq!(contents(), ["new"; 2]);
    }
}
