//! The folder that the exhibit keeps its run in. Each of its runs replaces the one before.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::folder;
use crate::error::Result;
use crate::store::disk::files;
use crate::store::disk::files::cannot_write;
use crate::store::disk::home::Home;

/// Only a folder that has this file is the exhibit's to replace.
const MARKER: &str = "exhibit.txt";
const MARKER_TEXT: &str = "Perilune's exhibit replaces the run in this folder whenever it starts another.\n\
                           To keep the run, delete this file.\n";

/// The first folder that an exhibit made and that none is using, or else a new one.
pub fn claim(home: &Home) -> Result<PathBuf> {
    fs::create_dir_all(&home.data).map_err(|error| cannot_write(&home.data, error))?;
    for path in files::numbered("exhibit").map(|name| home.data.join(name)) {
        match fs::create_dir(&path) {
            Ok(()) => {
                let marked = files::save(&path.join(MARKER), |out| out.write_all(MARKER_TEXT.as_bytes()));
                // On a full disk, every try would otherwise leave another empty folder.
                return marked.inspect_err(|_| drop(fs::remove_dir(&path))).map(|()| path);
            }
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(cannot_write(&path, error)),
            Err(_) if path.join(MARKER).is_file() && folder::lock(&path).is_ok() => return Ok(path),
            Err(_) => {}
        }
    }
    Err(cannot_write(&home.data, "every name is taken"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_neither_a_users_folder_nor_one_that_is_in_use() {
        let root = tempfile::tempdir().unwrap();
        let home = Home::under(root.path());
        fs::create_dir(root.path().join("exhibit")).unwrap();
        let first = claim(&home).unwrap();
        assert_eq!([&first, &claim(&home).unwrap()], [&root.path().join("exhibit-2"); 2]);
        let _in_use = folder::lock(&first).unwrap();
        assert_eq!(claim(&home).unwrap(), root.path().join("exhibit-3"));
    }
}
