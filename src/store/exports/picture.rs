//! PNG and JPEG files, and which format a picture's name asks for.

use std::io::{self, Write};
use std::path::Path;

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use png::text_metadata::ITXtChunk;

use crate::error::{Result, refuse};

pub const MAX_SIDE: u32 = 16_384;
/// Thin lines on black show every flaw, so it is high.
const JPEG_QUALITY: u8 = 93;

/// Extensions that promise a format: of pictures, documents, films and data. Any other is only part of a name.
const KNOWN_EXTENSIONS: &str = "\
    apng avif bmp dds exr gif hdr heic heif icns ico j2k jfif jp2 jpeg jpg jxl pam pbm pcx pgm png pnm ppm psd qoi tga \
    tif tiff webp xcf ai cgm doc docx dxf emf eps htm html odg odp odt pdf pgf ppt pptx ps svg svgz tex tikz wmf \
    3gp asf av1 avi flv h264 h265 hevc m2ts m4v mjpeg mkv mov mp4 mpeg mpg mts mxf ogg ogv swf ts vob webm wmv y4m \
    flac m4a mp3 wav 7z csv flight gz json md npy npz ods tar toml tsv txt xls xlsx xml yaml yml zip";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PictureFormat {
    Png,
    Jpeg,
    Svg,
}

impl PictureFormat {
    /// A name without a known extension is a PNG.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "png" => Ok(Self::Png),
            "jpg" | "jpeg" => Ok(Self::Jpeg),
            "svg" => Ok(Self::Svg),
            other if is_known(other) => {
                refuse!("{}: a picture cannot be written as .{other}: use .png, .jpg or .svg", path.display())
            }
            _ => Ok(Self::Png),
        }
    }
}

/// Refuses a name whose extension promises a format, unless it is one of those that `content` has.
pub fn check_extension(path: &Path, content: &str, own: &[&str]) -> Result<()> {
    let given = extension(path);
    if is_known(&given) && !own.contains(&given.as_str()) {
        refuse!("{}: {content} cannot be written as .{given}: use .{}", path.display(), own[0]);
    }
    Ok(())
}

pub(super) fn is_known(extension: &str) -> bool {
    KNOWN_EXTENSIONS.split(' ').any(|known| known == extension)
}

/// The extension of a name, if it has one that stands for no format.
pub fn unknown_extension(path: &Path) -> Option<String> {
    Some(extension(path)).filter(|extension| !extension.is_empty() && !is_known(extension))
}

/// The extension is in lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Keywords and their texts, such as the command that draws a picture again.
pub type Notes = Vec<(&'static str, String)>;

/// The note of a card that holds its flight.
pub const FLIGHT_KEYWORD: &str = "Perilune flight";

/// What a picture is of, as far as its notes tell. It begins the name of the picture's file.
pub fn title(notes: &Notes) -> Option<String> {
    let note = |wanted: &str| notes.iter().find(|(keyword, _)| *keyword == wanted).map(|(_, text)| text);
    let of_run = |scenario: &String| match note("Generation").map(String::as_str) {
        Some("all") => format!("{scenario:.20} long exposure"),
        Some("forebears") => format!("{scenario:.20} forebears"),
        Some(number) => format!("{scenario:.20} generation {number}"),
        None => scenario.clone(),
    };
    note("Title").cloned().or_else(|| note("Scenario").map(of_run))
}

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
    let (flights, short): (Vec<_>, Vec<_>) =
        signed(notes).partition(|(keyword, _)| *keyword == FLIGHT_KEYWORD);
    for (keyword, text) in short {
        // The plain chunk is the one that every viewer reads, but it cannot hold all of Unicode.
        match text.is_ascii() && !text.contains('\0') {
            true => encoder.add_text_chunk(keyword.to_owned(), text)?,
            false => encoder.add_itxt_chunk(keyword.to_owned(), text.replace('\0', "?"))?,
        }
    }
    let mut writer = encoder.write_header()?;
    for (keyword, text) in flights {
        let mut chunk = ITXtChunk::new(keyword, text);
        chunk.compressed = true;
        writer.write_text_chunk(&chunk)?;
    }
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
