//! Cards: PNG pictures that hold a whole flight file, in a compressed text chunk.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::ImageFormat;
use png::text_metadata::{ITXtChunk, ZTXtChunk};

use super::flight;
use crate::error::{Error, Result, refuse};
use crate::sim::recording::Recording;
use crate::store::disk::files;
use crate::store::exports::picture::{FLIGHT_KEYWORD, extension};

/// The limit for the file, and for its flight once that is unpacked.
const MAX_BYTES: usize = 32 << 20;

/// A card is a PNG, but may have become one of the others on its way.
fn picture_format(path: &Path) -> Option<ImageFormat> {
    use ImageFormat::{Avif, Gif, Jpeg, Png, Tiff, WebP};
    let format = image::guess_format(&files::head(path, 16)).ok();
    format.filter(|format| matches!(format, Png | Jpeg | Gif | WebP | Tiff | Avif))
}

/// Whether it is a picture, and so can only be meant as a card. One whose head is damaged is known by its name.
pub fn is_picture(path: &Path) -> bool {
    picture_format(path).is_some()
        || (extension(path) == "png" && path.is_file() && files::head(path, 1) != b"{")
}

/// The note that makes a PNG a card.
pub fn note(recording: &Recording) -> Result<(&'static str, String)> {
    let mut bytes = Vec::new();
    flight::write(&mut bytes, recording).map_err(|error| Error::failure(error.to_string()))?;
    if bytes.len() > MAX_BYTES {
        refuse!("This flight is too long for a card, which holds 32 MiB. Send its flight file instead.");
    }
    Ok((FLIGHT_KEYWORD, String::from_utf8_lossy(&bytes).into_owned()))
}

/// Whether it is a sound picture with no flight inside.
pub fn is_plain_picture(path: &Path) -> bool {
    is_picture(path) && matches!(find_flight(path), Ok(None))
}

/// The text of the flight file inside. The picture itself is never decoded.
pub fn flight_text(path: &Path) -> Result<String> {
    let lost = || {
        Error::input(
            "is a picture with no flight inside. If it was a card, an image editor or a chat app has removed its \
             flight: ask for the original PNG, sent as a file",
        )
    };
    find_flight(path)?.ok_or_else(|| lost().at(path.display()))
}

fn find_flight(path: &Path) -> Result<Option<String>> {
    let file = File::open(path).map_err(|error| files::cannot_read(path, error))?;
    let text = match file.metadata().map_or(0, |about| about.len()) {
        _ if picture_format(path).is_some_and(|format| format != ImageFormat::Png) => Ok(None),
        length if length > MAX_BYTES as u64 => Err(too_large()),
        _ => unpack(file),
    };
    text.map_err(|error| error.at(path.display()))
}

fn too_large() -> Error {
    Error::input("is too large to be a card: a card, and the flight in it, may have up to 32 MiB")
}

fn damaged(error: png::DecodingError) -> Error {
    // The crate keeps the kinds of its errors private.
    match error {
        png::DecodingError::LimitsExceeded => too_large(),
        _ if error.to_string().starts_with("Out of decompression space") => too_large(),
        png::DecodingError::IoError(_) => Error::input("is a card that has been cut short: ask for it again"),
        _ => Error::input("is a damaged card: ask for it again, sent as a file"),
    }
}

/// A tool that keeps a picture's notes may move them to its end, or into another kind of text chunk.
fn unpack(file: File) -> Result<Option<String>> {
    let mut options = png::DecodeOptions::default();
    options.set_skip_ancillary_crc_failures(false);
    options.set_ignore_iccp_chunk(true);
    let decoder = png::Decoder::new_with_options(BufReader::new(file), options);
    let mut reader = decoder.read_info().map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    let info = reader.info();
    let unicode =
        |mut chunk: ITXtChunk| chunk.decompress_text_with_limit(MAX_BYTES).and_then(|()| chunk.get_text());
    let latin =
        |mut chunk: ZTXtChunk| chunk.decompress_text_with_limit(MAX_BYTES).and_then(|()| chunk.get_text());
    let is_ours = |keyword: &String| keyword == FLIGHT_KEYWORD;
    let text = (info.utf8_text.iter().find(|chunk| is_ours(&chunk.keyword)).cloned().map(unicode))
        .or_else(|| {
            info.compressed_latin1_text.iter().find(|chunk| is_ours(&chunk.keyword)).cloned().map(latin)
        })
        .or_else(|| {
            let plain = info.uncompressed_latin1_text.iter().find(|chunk| is_ours(&chunk.keyword));
            plain.map(|chunk| Ok(chunk.text.clone()))
        });
    text.transpose().map_err(damaged)
}

#[cfg(test)]
pub mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::pilot::Pilot;
    use crate::store::disk::kind::Kind;
    use crate::store::exports::picture::{Notes, write_jpeg, write_png};
    use crate::store::scenario::parse;

    fn png(notes: &Notes) -> Vec<u8> {
        let mut bytes = Vec::new();
        write_png(&mut bytes, &image::RgbImage::new(4, 4), notes).unwrap();
        bytes
    }

    /// A tiny card with any text in place of its flight.
    pub fn card_of(text: &str) -> Vec<u8> {
        png(&vec![(FLIGHT_KEYWORD, text.to_owned())])
    }

    fn load(bytes: &[u8]) -> Result<Recording> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sent.png");
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Kind::of(&path), Kind::Flight);
        flight::load(&path)
    }

    fn flown() -> Recording {
        let setup = parse("Луна", "extends = 'touchdown'").unwrap().showcase(0).unwrap();
        Pilot::autopilot().fly(&Arc::new(setup), 0)
    }

    #[test]
    fn a_card_gives_back_its_flight() {
        let (_, text) = note(&flown()).unwrap();
        assert_eq!(note(&load(&card_of(&text)).unwrap()).unwrap().1, text);
    }

    #[test]
    fn a_card_whose_flight_was_moved_to_a_latin_chunk_at_its_end_still_opens() {
        let stored = |name: &str| flight::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap();
        assert!(stored("tests/cards/round.png") == stored("tests/formats/1/round.flight"));
    }

    #[test]
    fn a_card_that_is_damaged_huge_or_without_its_flight_says_so() {
        let (_, text) = note(&flown()).unwrap();
        let (good, mut jpeg) = (card_of(&text), Vec::new());
        write_jpeg(&mut jpeg, &image::RgbImage::new(4, 4), &Notes::new()).unwrap();
        let mut flipped = good.clone();
        flipped[good.len() / 2] ^= 1;
        for (bytes, said) in [
            (png(&Notes::new()), "no flight inside"),
            (jpeg, "no flight inside"),
            (flipped, "is a damaged card"),
            (good[..good.len() / 2].to_vec(), "cut short"),
            (Vec::new(), "cut short"),
            (b"not a picture at all".to_vec(), "is a damaged card"),
            (card_of(&text[..text.len() / 2]), "is an incomplete flight"),
            (card_of(&text.replacen("\"format\":1", "\"format\":99", 1)), "update Perilune"),
            (card_of(&" ".repeat(MAX_BYTES + 1)), "too large"),
            ([good, vec![0; MAX_BYTES]].concat(), "too large"),
        ] {
            let error = load(&bytes).unwrap_err();
            let message = error.to_string();
            assert!(
                error.is_bad_input() && message.contains("sent.png") && message.contains(said),
                "{message}"
            );
        }
    }
}
