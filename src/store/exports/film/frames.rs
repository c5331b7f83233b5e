//! A film as a folder of numbered PNGs.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use image::RgbImage;

use super::scratch_in;
use crate::error::{Result, refuse};
use crate::store::disk::{files, unfinished};
use crate::store::exports::picture::{Notes, write_png};

fn name(number: usize) -> String {
    format!("frame-{number:06}.png")
}

fn is_frame(file: &str) -> bool {
    let number = file.strip_prefix("frame-").and_then(|rest| rest.strip_suffix(".png")?.parse().ok());
    number.is_some_and(|number| name(number) == file)
}

/// The frames of an earlier film in the folder are replaced, and all else in it is left alone.
pub fn save(folder: &Path, frames: impl Iterator<Item = Result<RgbImage>>) -> Result<()> {
    // Without its last separator, so that a file of that name is found.
    let place = folder.components().as_path();
    if place.exists() && !place.is_dir() {
        refuse!("{}: is a file, and frames need a folder", place.display());
    }
    let failed = |error| files::cannot_write(folder, error);
    let (scratch, _unfinished) =
        scratch_in(if place.is_dir() { place } else { files::parent(place) }).map_err(failed)?;
    let mut count = 0;
    for frame in frames {
        count += 1;
        write(&scratch.path().join(name(count)), &frame?).map_err(failed)?;
    }
    unfinished::uninterrupted(|| move_in(scratch.path(), count, place)).map_err(failed)
}

fn write(path: &Path, frame: &RgbImage) -> io::Result<()> {
    // A file that appeared while Ctrl-C was emptying the folder would keep it from being removed.
    let mut out = BufWriter::new(unfinished::uninterrupted(|| File::create(path))?);
    write_png(&mut out, frame, &Notes::new())?;
    out.flush()
}

fn move_in(scratch: &Path, count: usize, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_str().is_some_and(is_frame) {
            files::inherit_permissions(&scratch.join(entry.file_name()), &entry.path());
            fs::remove_file(entry.path())?;
        }
    }
    (1..=count)
        .map(name)
        .try_for_each(|name| crate::store::disk::files::rename(&scratch.join(&name), &folder.join(&name)))
}
