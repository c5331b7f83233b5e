//! Bytes in and out: size limits, text encodings, format versions and atomic saves.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::unfinished;
use super::unfinished::Unfinished;
use crate::error::{Error, Result, refuse};

pub const MAX_TYPED_BYTES: u64 = 64 << 20;

pub fn cannot_read(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::input("there is no such file: check the path"),
        _ => Error::input(format!("cannot be read: {error}")),
    }
    .at(path.display())
}

pub fn cannot_write(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::failure(format!("cannot write {}: {error}", path.display()))
}

/// A file that a person may have typed or exported.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    let mut bytes = Vec::new();
    if file.metadata().map_or(0, |about| about.len()) < MAX_TYPED_BYTES {
        file.take(MAX_TYPED_BYTES).read_to_end(&mut bytes).map_err(|error| cannot_read(path, error))?;
        if (bytes.len() as u64) < MAX_TYPED_BYTES {
            return Ok(decode(&bytes));
        }
    }
    refuse!("{}: is 64 MiB or more, which is past the limit for this kind of file", path.display())
}

/// The first bytes of a file, to tell what it is. What is not a readable file has none.
pub fn head(path: &Path, bytes: u64) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        let _unreadable_is_empty = File::open(path).map(|file| file.take(bytes).read_to_end(&mut head));
    }
    head
}

/// Text is UTF-8, unless a byte-order mark says that it is UTF-16. Bytes that are neither become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    // Old DOS tools end a file with Ctrl-Z.
    encoding_rs::UTF_8
        .decode(bytes)
        .0
        .trim_end_matches('\u{1a}')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Whether decoded text was in some other encoding. UTF-16 without its mark is full of zeros.
pub fn is_garbled(text: &str) -> bool {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
}

pub fn check_format(found: i64, newest: u32, kind: &str) -> Result<()> {
    if found > newest.into() {
        refuse!(
            "this {kind} has format {found}, and this version reads up to {newest}: update Perilune to open it"
        );
    }
    if found < 1 {
        refuse!("{found} is not a {kind} format: the first is 1");
    }
    Ok(())
}

#[derive(Deserialize)]
struct Versioned {
    format: i64,
}

fn not_a(kind: &str, error: serde_json::Error) -> Error {
    Error::input(format!(
        "{} {kind}: {error}",
        if error.is_eof() { "is an incomplete" } else { "is not a valid" }
    ))
}

/// JSON is read through this one type of reader, since each other type would compile every format again.
pub fn read_json<T: DeserializeOwned>(source: &mut dyn Read) -> serde_json::Result<T> {
    serde_json::from_reader(BufReader::new(source))
}

/// Reads `format` first, so that a newer file is refused as newer and not as damaged.
pub fn parse_json<T: DeserializeOwned>(text: &str, kind: &str, newest: u32) -> Result<T> {
    let damaged = |error| match is_garbled(text) {
        true => Error::input(format!("{}. If it was edited, save it as UTF-8", not_a(kind, error))),
        false => not_a(kind, error),
    };
    let Versioned { format } = read_json(&mut text.as_bytes()).map_err(damaged)?;
    check_format(format, newest, kind)?;
    read_json(&mut text.as_bytes()).map_err(damaged)
}

/// Like `parse_json`, for a file of any size.
pub fn stream_json<T: DeserializeOwned>(path: &Path, kind: &str, newest: u32) -> Result<T> {
    let open = || File::open(path).map_err(|error| cannot_read(path, error));
    // The program writes plain UTF-8. A file that begins otherwise has been through an editor.
    if head(path, 2).iter().any(|byte| !(1..128).contains(byte)) {
        return parse_json(&read_text(path)?, kind, newest).map_err(|error| error.at(path.display()));
    }
    let damaged = |error| not_a(kind, error).at(path.display());
    let Versioned { format } = read_json(&mut open()?).map_err(damaged)?;
    check_format(format, newest, kind).map_err(|error| error.at(path.display()))?;
    read_json(&mut open()?).map_err(damaged)
}

pub fn save_json(path: &Path, value: &impl Serialize) -> Result<()> {
    save(path, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Whether an output's name stands for standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// The one name of the file that saving to a path would replace, with links and `..` followed.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = fs::canonicalize(".").unwrap_or_default();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
        resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
    }
    resolved
}

/// Replaces the file all at once, keeping its permissions, or leaves it as it was.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        if is_stdout(path) {
            return to_stdout(write);
        }
        // A pipe or a device must be written to, not replaced; a link is followed for the same reason.
        if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
            let mut out = BufWriter::new(File::options().write(true).open(path)?);
            return write(&mut out).and_then(|()| out.flush());
        }
        let target = link_target(path);
        let (file, _unfinished) = written(parent(&target), Some(&target), write)?;
        rename(&file.into_temp_path(), &target)
    };
    attempt().map_err(|error| cannot_write(path, error))
}

fn link_target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Writes the content of a file.
pub type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Replaces all of the files, or leaves them all as they were.
pub fn save_together(files: &[(&Path, Content)]) -> Result<()> {
    let mut temporaries = Vec::new();
    let mut moves_out = Vec::new();
    let mut moves_in = Vec::new();
    for &(path, write) in files {
        let target = link_target(path);
        let (file, unfinished) =
            written(parent(&target), Some(&target), write).map_err(|error| cannot_write(path, error))?;
        if target.exists() {
            moves_out.push((path, target.clone(), file.path().with_added_extension("old")));
        }
        moves_in.push((path, file.path().to_owned(), target));
        temporaries.push((file.into_temp_path(), unfinished));
    }
    // Every old file leaves before a new one comes, so that not even a kill can leave a mixture.
    let moves = [&moves_out[..], &moves_in[..]].concat();
    unfinished::uninterrupted(|| {
        rename_all(&moves)?;
        moves_out.iter().for_each(|(.., old)| drop(fs::remove_file(old)));
        Ok(())
    })
}

/// Takes the name to show in an error, the source and the target of each. If one fails, those before it are undone.
pub fn rename_all(moves: &[(impl AsRef<Path>, PathBuf, PathBuf)]) -> Result<()> {
    for (done, (shown, from, to)) in moves.iter().enumerate() {
        if let Err(error) = rename(from, to) {
            moves[..done].iter().rev().for_each(|(_, from, to)| drop(rename(to, from)));
            return Err(cannot_write(shown.as_ref(), error));
        }
    }
    Ok(())
}

/// Gives a new file the permissions and owners of the one that it will replace, as far as the file system and
/// the user's rights allow.
pub fn inherit_permissions(new: &Path, old: &Path) {
    let Ok(old) = fs::metadata(old) else { return };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        let _ = chown(new, None, Some(old.gid())).and_then(|()| chown(new, Some(old.uid()), None));
    }
    let _ = fs::set_permissions(new, old.permissions());
}

/// The rename replaces any file of that name.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows denies access, or reports a sharing violation, while an editor or a virus scanner has either open.
    let may_be_open = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32));
    retried(may_be_open, || fs::rename(from, to)).map_err(|error| match may_be_open(&error) {
        true => io::Error::new(error.kind(), format!("{error}: close any program that has it open")),
        false => error,
    })
}

/// The tries go on for about two seconds.
fn retried(may_pass: fn(&io::Error) -> bool, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for wait_ms in (0..8).map(|doublings| 8 << doublings) {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(std::time::Duration::from_millis(wait_ms)),
            result => return result,
        }
    }
    attempt()
}

/// Waits until a file is on the disk, where the file system can. SMB on macOS cannot.
pub fn sync(file: &File) -> io::Result<()> {
    // Linux's ENOTSUPP, and ENOTTY and ENOTSUP on macOS, have no kind.
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || (cfg!(target_os = "linux") && error.raw_os_error() == Some(524))
            || (cfg!(target_os = "macos") && matches!(error.raw_os_error(), Some(25 | 45)))
    };
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// A reader that has stopped reading, such as `head`, is no failure.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// `save`, for content whose making can fail too. The old file then stays, and that failure is returned.
pub fn save_with<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<Result<T>>) -> Result<T> {
    let mut made = None;
    let saved = save(path, |out| {
        made.insert(write(out)?).as_ref().map(drop).map_err(|_| io::ErrorKind::Other.into())
    });
    match (made, saved) {
        (Some(Err(error)), _) | (_, Err(error)) => Err(error),
        (made, Ok(())) => made.unwrap_or_else(|| Err(cannot_write(path, "nothing was written"))),
    }
}

/// Saves under `stem`, or `stem-2` and so on if that is taken. Never replaces a file.
pub fn save_new(
    folder: &Path,
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<PathBuf> {
    let (mut file, _unfinished) =
        written(folder, None, write).map_err(|error| cannot_write(folder, error))?;
    for name in numbered(stem) {
        let path = folder.join(format!("{name}.{extension}"));
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => file = failed.file,
            // That needs hard links or a special rename, which exFAT and some network drives lack.
            Err(failed) => {
                match File::create_new(&path).map(drop).and_then(|()| rename(failed.file.path(), &path)) {
                    Ok(()) => return Ok(path),
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => file = failed.file,
                    Err(error) => return Err(cannot_write(&path, error)),
                }
            }
        }
    }
    Err(cannot_write(folder, "every name is taken"))
}

/// `stem`, `stem-2`, `stem-3`… with nothing in them that could choose another folder.
pub fn numbered(stem: &str) -> impl Iterator<Item = String> {
    let plain: String =
        stem.chars().take(80).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    let plain =
        if plain.trim_matches('-').is_empty() { "untitled" } else { plain.trim_matches('-') }.to_owned();
    (1..=u32::MAX).map(move |copy| if copy == 1 { plain.clone() } else { format!("{plain}-{copy}") })
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn written(
    folder: &Path,
    replaced: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<(tempfile::NamedTempFile, Unfinished)> {
    fs::create_dir_all(folder)?;
    // Opened by hand, because a temporary file is otherwise private and the saved one should not be.
    let (file, unfinished) = Unfinished::make(
        || tempfile::Builder::new().prefix(unfinished::PREFIX).make_in(folder, |path| File::create_new(path)),
        |file| file.path(),
    )?;
    replaced.into_iter().for_each(|old| inherit_permissions(file.path(), old));
    let mut out = BufWriter::new(file.as_file());
    write(&mut out)?;
    sync(out.into_inner()?)?;
    Ok((file, unfinished))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_that_may_pass_is_retried() {
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        for (kind, works) in [(io::ErrorKind::PermissionDenied, true), (io::ErrorKind::StorageFull, false)] {
            let mut failures = [kind; 2].into_iter();
            assert_eq!(
                retried(is_busy, || failures.next().map_or(Ok(()), |kind| Err(kind.into()))).is_ok(),
                works
            );
        }
    }

    #[test]
    fn a_failed_save_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores");
        save(&path, |out| out.write_all(b"old")).unwrap();
        let error =
            save(&path, |out| out.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()))).unwrap_err();
        assert!(!error.is_bad_input() && error.to_string().contains("scores"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn new_files_never_replace_each_other_or_leave_their_folder() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [b"1", b"2"]
            .map(|text| save_new(folder.path(), "../../a b", "png", |out| out.write_all(text)).unwrap());
        assert_eq!(paths, ["a-b.png", "a-b-2.png"].map(|name| folder.path().join(name)));
        assert_eq!(fs::read(&paths[0]).unwrap(), b"1");
    }

    #[test]
    #[cfg(unix)]
    fn every_way_to_name_a_file_resolves_to_the_same() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir_all(at("a/b")).unwrap();
        fs::write(at("a/file"), "").unwrap();
        std::os::unix::fs::symlink("a/file", at("link")).unwrap();
        std::os::unix::fs::symlink("a/b", at("down")).unwrap();
        for name in ["link", "a/./file", "down/../file", "not/yet/../../link"] {
            assert_eq!(resolved(&at(name)), at("a/file").canonicalize().unwrap(), "{name}");
        }
    }

    #[test]
    fn text_is_utf_8_or_what_its_mark_says_and_no_encoding_is_guessed() {
        let marked = "\u{feff}Луна\r\n1";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little[..], &big, marked.as_bytes(), "Луна\r1".as_bytes()] {
            assert_eq!(decode(bytes), "Луна\n1");
        }
        assert_eq!(decode(b"\xea\xec 1"), "\u{fffd}\u{fffd} 1");
        let unmarked = parse_json::<serde_json::Value>(&decode(b"{\0}\0"), "pilot", 1);
        assert!(unmarked.unwrap_err().to_string().contains("save it as UTF-8"));
    }
}
