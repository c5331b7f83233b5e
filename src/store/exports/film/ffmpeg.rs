//! Starting the user's `ffmpeg`, and asking what it can make.

use std::io;
use std::process::Command;

use super::{Encoding, FilmFormat};
use crate::error::{Error, Result, refuse};

const WITHOUT_IT: &str = "A GIF (--out film.gif) and a folder of PNGs (--out frames/) work without it";
/// ffmpeg pads each side of a frame by this many pixels, and needs eight bytes for each pixel to fit an `int`.
const PADDING: u64 = 128;
const MAX_PADDED_PIXELS: u64 = i32::MAX as u64 / 8;

pub(super) fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.arg("-hide_banner");
    // Ctrl-C is for this program to answer. ffmpeg ends when its pipe closes.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // Started by a game that has no console, ffmpeg would open one of its own.
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

pub(super) fn cannot_start(error: io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "is not installed, or not on the PATH".to_owned(),
        _ => format!("does not start ({error})"),
    };
    Error::failure(format!(
        "MP4 and WebM need ffmpeg, which {cause}: get it with `apt install ffmpeg`, `brew install ffmpeg` or \
         `winget install ffmpeg`. {WITHOUT_IT}"
    ))
}

/// The names of a format's video encoder and its audio encoder.
pub(super) fn encoders_for(format: FilmFormat) -> [&'static str; 2] {
    if format == FilmFormat::Mp4 { ["libx264", "aac"] } else { ["libvpx-vp9", "libopus"] }
}

/// The names of the encoders that ffmpeg was built with.
#[derive(Default)]
pub struct Encoders(pub Vec<String>);

impl Encoders {
    pub fn find() -> Result<Self> {
        let output = command().arg("-encoders").output().map_err(cannot_start)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().next().map_or(output.status.to_string(), str::to_owned);
            return Err(cannot_start(io::Error::other(cause)));
        }
        // A line has an encoder's flags, its name and a description.
        let listing = String::from_utf8_lossy(&output.stdout);
        Ok(Self(
            listing.lines().filter_map(|line| line.split_whitespace().nth(1)).map(str::to_owned).collect(),
        ))
    }

    /// The first that is missing, of those that an MP4 or a WebM needs.
    pub fn lacking(&self, format: FilmFormat, has_sound: bool) -> Option<&'static str> {
        let mut needed = encoders_for(format).into_iter().take(1 + usize::from(has_sound));
        needed.find(|name| !self.0.iter().any(|own| own == name))
    }

    /// Whether this MP4 or WebM can be made. This is to be asked before any long work.
    pub fn check(
        &self,
        Encoding { format, size: [width, height], .. }: Encoding,
        has_sound: bool,
    ) -> Result<()> {
        if (u64::from(width) + PADDING) * (u64::from(height) + PADDING) > MAX_PADDED_PIXELS {
            refuse!(
                "{width}x{height} is more than ffmpeg can hold, which is about 16000x16000: lower --size. {WITHOUT_IT}"
            );
        }
        let Some(encoder) = self.lacking(format, has_sound) else { return Ok(()) };
        let other = [(FilmFormat::Mp4, "mp4"), (FilmFormat::WebM, "webm")]
            .into_iter()
            .find(|&(format, _)| self.lacking(format, has_sound).is_none())
            .map_or(String::new(), |(_, extension)| {
                format!("use --out film.{extension}, which it can make, or ")
            });
        Err(Error::failure(format!(
            "this ffmpeg was built without the encoder {encoder}: {other}install a full build, such as RPM Fusion's \
             on Fedora. {WITHOUT_IT}"
        )))
    }
}
