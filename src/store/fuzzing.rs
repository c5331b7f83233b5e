//! The entry for `scripts/fuzz`. It is built only by cargo-fuzz.

use super::formats::persisted::{Persisted, Preferences, Scores};
use super::formats::{flight, keyframe, manifest, pilot};
use super::imports::controls;
use super::scenario;
use crate::error::Result;

/// The first byte chooses a reader, and the rest are its file. A reader may refuse that, but not panic.
pub fn fuzz_readers(bytes: &[u8]) {
    let Some((&reader, content)) = bytes.split_first() else { return };
    let Ok(folder) = tempfile::tempdir() else { return };
    let file = |name: &str, content: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, content).expect("the temporary folder can be written");
        path
    };
    let read: Result<()> = match reader {
        b's' => scenario::open(&[file("a.toml", content)]).map(drop),
        b'p' => scenario::open(&[file("a.csv", content)]).map(drop),
        b'c' => controls::load(&file("a.csv", content)).map(drop),
        b'g' => pilot::load(file("a.json", content)).map(drop),
        b'f' => flight::load(&file("a.flight", content)).map(drop),
        b'i' => flight::load(&file("a.png", content)).map(drop),
        b'm' => manifest::load(&file("a.json", content)).map(drop),
        b'o' => Persisted::<Preferences>::open(file("a.json", content), "settings").1.map_or(Ok(()), Err),
        b'r' => Persisted::<Scores>::open(file("a.json", content), "scores").1.map_or(Ok(()), Err),
        b'k' => {
            // A checksum that fits lets the damage through to the reader behind it.
            let body = &content[..content.len().saturating_sub(4)];
            let path = file("a.bin", &[body, &crc32fast::hash(body).to_le_bytes()].concat());
            keyframe::Keyframe::load(&path).and_then(|keyframe| keyframe.checkpoint()).map(drop)
        }
        _ => Ok(()),
    };
    assert!(read.is_ok() || read.is_err_and(|error| error.is_bad_input()));
}
