//! MP4 and WebM, made by the user's `ffmpeg` from frames sent down a pipe.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use image::RgbImage;

use super::{Encoding, FilmFormat, ffmpeg, scratch_in};
use crate::error::Result;
use crate::store::disk::files;

pub const SAMPLE_RATE: u32 = 48_000;

/// ffmpeg works in a folder of its own, on these names, so it never sees one that it could take for an
/// option or a protocol.
const VIDEO: &str = "video";
const SOUND: &str = "sound";
const LOG: &str = "log";

/// Left alone, ffmpeg converts with the matrix of standard definition, and players then shift the colours.
/// The tags are set twice, since old versions read the options and new ones the frames.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,\
    format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
/// Adaptive quantisation mode 3 spends more on dark areas, which are most of a picture here.
const MP4: &str = "-preset fast -crf 17 -aq-mode 3 -movflags +faststart -f mp4";
const WEBM: &str = "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm";

/// It is stopped if it is dropped unfinished.
struct Ffmpeg(Child);

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _it_has_ended_already = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn command(Encoding { format, size: [width, height], fps }: Encoding, has_sound: bool) -> Command {
    let frames =
        format!("-f rawvideo -pixel_format rgb24 -video_size {width}x{height} -framerate {fps} -i pipe:0");
    let sound =
        if has_sound { format!("-f f32le -ar {SAMPLE_RATE} -ac 1 -i {SOUND}") } else { String::new() };
    let [video_encoder, audio_encoder] = ffmpeg::encoders_for(format);
    let encoders = format!("-c:v {video_encoder} -c:a {audio_encoder}");
    let options = if format == FilmFormat::Mp4 { MP4 } else { WEBM };
    let mut command = ffmpeg::command();
    let parts = ["-loglevel error", &frames, &sound, COLORS, &encoders, options, VIDEO];
    command.args(parts.into_iter().flat_map(str::split_whitespace));
    command
}

fn write_sound(path: &Path, mut samples: impl Iterator<Item = f32>) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    samples.try_for_each(|sample| out.write_all(&sample.to_le_bytes()))?;
    out.flush()
}

pub fn save(
    path: &Path,
    encoding: Encoding,
    frames: impl Iterator<Item = Result<RgbImage>>,
    sound: Option<impl Iterator<Item = f32>>,
) -> Result<()> {
    let failed = |error| files::cannot_write(path, error);
    let (scratch, _unfinished) = scratch_in(files::parent(path)).map_err(failed)?;
    let (mut command, inside) = (command(encoding, sound.is_some()), |name| scratch.path().join(name));
    sound.map(|samples| write_sound(&inside(SOUND), samples)).transpose().map_err(failed)?;
    let log = File::create(inside(LOG)).map_err(failed)?;
    command.current_dir(scratch.path()).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log);
    let mut ffmpeg = Ffmpeg(command.spawn().map_err(ffmpeg::cannot_start)?);

    let mut took_all = true;
    for frame in frames {
        let frame = frame?;
        took_all = ffmpeg.0.stdin.as_mut().is_some_and(|pipe| pipe.write_all(frame.as_raw()).is_ok());
        if !took_all {
            break;
        }
    }
    // Waiting closes the pipe first.
    let status = ffmpeg.0.wait().map_err(failed)?;
    let video = File::open(inside(VIDEO)).ok().filter(|_| took_all && status.success());
    let Some(mut video) = video else {
        let said = fs::read(inside(LOG)).unwrap_or_default();
        let said: Vec<_> =
            String::from_utf8_lossy(&said).lines().take(4).map(|line| format!("\n  {line}")).collect();
        return Err(files::cannot_write(
            path,
            format!("ffmpeg did not finish it ({status}){}", said.concat()),
        ));
    };
    files::save(path, |out| io::copy(&mut video, out).map(drop))
}
