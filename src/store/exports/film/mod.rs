//! Film files. Each takes its frames one at a time, and replaces what was there only once it is whole.

mod ffmpeg;
mod frames;
mod gif;
mod video;

use std::io;
use std::path::Path;

pub use ffmpeg::Encoders;
use image::RgbImage;
use tempfile::TempDir;
pub use video::SAMPLE_RATE;

use super::picture;
use crate::error::{Result, refuse};
use crate::store::disk::files;
use crate::store::disk::unfinished;
use crate::store::disk::unfinished::Unfinished;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FilmFormat {
    Gif,
    Mp4,
    WebM,
    /// A folder of numbered PNGs.
    Frames,
}

impl FilmFormat {
    /// A file's name without a known extension is a GIF.
    pub fn of(path: &Path) -> Result<Self> {
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match picture::extension(path).as_str() {
            _ if ends_as_folder || (path.is_dir() && !files::is_stdout(path)) => Ok(Self::Frames),
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Mp4),
            "webm" => Ok(Self::WebM),
            other if picture::is_known(other) => refuse!(
                "{}: a film cannot be written as .{other}: use .mp4, .webm, .gif or FOLDER/",
                path.display()
            ),
            _ => Ok(Self::Gif),
        }
    }

    pub fn needs_ffmpeg(self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM)
    }
}

/// How a film is to be stored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Encoding {
    pub format: FilmFormat,
    pub size: [u32; 2],
    pub fps: u32,
}

impl Encoding {
    /// Browsers show a GIF's frame for a tenth of a second if it asks for less than a fiftieth.
    pub const FASTEST_GIF: u32 = 50;

    pub fn usual(format: FilmFormat) -> Self {
        let (size, fps) = if format == FilmFormat::Gif { ([960, 540], 20) } else { ([1920, 1080], 30) };
        Self { format, size, fps }
    }

    /// The film gets the nearest size that the format can hold: H.264 stores colour for pairs of pixels.
    pub fn sized(self, size: [u32; 2]) -> Self {
        let step = if self.format == FilmFormat::Mp4 { 2 } else { 1 };
        Self { size: size.map(|side| side.max(1).next_multiple_of(step)), ..self }
    }
}

/// `sound` is mono, at `SAMPLE_RATE`. Only MP4 and WebM keep it.
pub fn save(
    path: &Path,
    encoding: Encoding,
    frames: impl Iterator<Item = Result<RgbImage>>,
    sound: Option<impl Iterator<Item = f32>>,
) -> Result<()> {
    match encoding.format {
        FilmFormat::Gif => files::save_with(path, |out| gif::write(out, encoding, frames)),
        FilmFormat::Frames => frames::save(path, frames),
        FilmFormat::Mp4 | FilmFormat::WebM => video::save(path, encoding, frames, sound),
    }
}

/// A temporary folder inside another, which goes when it is dropped or on Ctrl-C.
fn scratch_in(folder: &Path) -> io::Result<(TempDir, Unfinished)> {
    std::fs::create_dir_all(folder)?;
    Unfinished::make(|| tempfile::Builder::new().prefix(unfinished::PREFIX).tempdir_in(folder), TempDir::path)
}
