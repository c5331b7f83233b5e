//! PNG and JPEG files, and which format a picture's name asks for.

use std::io::{self, Write};
use std::path::Path;

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;

pub const MAX_SIDE: u32 = 16_384;
/// Thin lines on black show every flaw, so it is high.
const JPEG_QUALITY: u8 = 93;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PictureFormat {
    Png,
    Jpeg,
    Svg,
}

impl PictureFormat {
    /// None for an extension that is not known. A name without one is a PNG.
    pub fn of(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "png" | "" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Keywords and their texts, such as the command that draws a picture again.
pub type Notes = Vec<(&'static str, String)>;

fn signed(notes: &Notes) -> impl Iterator<Item = (&'static str, String)> {
    notes.iter().cloned().chain([("Software", format!("Perilune {}", env!("CARGO_PKG_VERSION")))])
}

/// A line for each note, for a format that has one place for them all.
pub(super) fn notes_text(notes: &Notes) -> String {
    signed(notes).map(|(keyword, text)| format!("{keyword}: {text}\n")).collect()
}

pub fn write_png(out: &mut dyn Write, image: &RgbImage, notes: &Notes) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    for (keyword, text) in signed(notes) {
        // The plain chunk is the one that every viewer reads, but it cannot hold all of Unicode.
        match text.is_ascii() && !text.contains('\0') {
            true => encoder.add_text_chunk(keyword.to_owned(), text)?,
            false => encoder.add_itxt_chunk(keyword.to_owned(), text.replace('\0', "?"))?,
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_raw())?;
    Ok(writer.finish()?)
}

/// The notes go into a comment.
pub fn write_jpeg(out: &mut dyn Write, image: &RgbImage, notes: &Notes) -> io::Result<()> {
    const COMMENT: [u8; 2] = [0xff, 0xfe];
    let (mut jpeg, text) = (Vec::new(), notes_text(notes));
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(image).map_err(io::Error::other)?;
    // The JFIF segment has to stay first. Its length follows two markers, and counts itself.
    let (head, rest) = jpeg.split_at(4 + usize::from(u16::from_be_bytes([jpeg[4], jpeg[5]])));
    let text = &text[..text.floor_char_boundary(usize::from(u16::MAX) - 2)];
    let length = (text.len() as u16 + 2).to_be_bytes();
    [head, &COMMENT, &length, text.as_bytes(), rest].into_iter().try_for_each(|part| out.write_all(part))
}
