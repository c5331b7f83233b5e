//! Saves a film on a thread and a device of its own, while the game goes on.

use std::path::Path;

use super::job::Job;
use super::key::Key;
use super::mode::Context;
use crate::error::Result;
use crate::film;
use crate::film::{Film, Report};
use crate::math::geometry::{Point, Rect, point};
use crate::pictures::Framing;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::bar;
use crate::store::disk::{files, home};
use crate::store::exports::film::{Encoders, Encoding, FilmFormat};
use crate::strokes::Canvas;

pub const KEY: Key = Key::F9;

/// The part of the work that comes before the first frame.
pub type Prepare = Box<dyn FnOnce(Report) -> Result<Box<dyn Film>> + Send>;

/// Whether there was a film being made.
pub fn stop(context: &mut Context) -> bool {
    context.filming.take().inspect(|_| context.tell("The film is stopped, and nothing is saved.")).is_some()
}

/// Starts a film, or stops the one that is being made. Its file's name begins with `title`. Without a length,
/// it has its usual one.
pub fn toggle(
    context: &mut Context,
    title: String,
    framing: Framing,
    length_s: Option<f64>,
    prepare: Prepare,
) {
    if stop(context) {
        return;
    }
    let folder = context.home.screenshots.clone();
    let framing = Framing { size: context.pixels, ..framing };
    let job = context.filming.insert(Job::start(move |channel| {
        channel.send(save(&folder, &title, framing, length_s, prepare, &mut |share, _| {
            channel.set_progress(share)
        }))
    }));
    context.savers.extend(job.thread.take());
    context.tell(format!("Making a film. {} stops it.", context.input.key_name(KEY)));
}

/// With its extension, and the end of the message that says that it is saved.
fn best_format(encoders: &Encoders) -> (FilmFormat, &'static str, &'static str) {
    let can_make = |format| encoders.lacking(format, true).is_none();
    if can_make(FilmFormat::Mp4) {
        (FilmFormat::Mp4, "mp4", "")
    } else if can_make(FilmFormat::WebM) {
        (FilmFormat::WebM, "webm", "")
    } else {
        (FilmFormat::Gif, "gif", ". With a full ffmpeg installed it would be an MP4.")
    }
}

/// In the window's shape, and no larger than is usual for the format.
fn save(
    folder: &Path,
    title: &str,
    framing: Framing,
    length_s: Option<f64>,
    prepare: Prepare,
    report: Report,
) -> Result<String> {
    let (format, extension, remark) = best_format(&Encoders::find().unwrap_or_default());
    let (usual, window) = (Encoding::usual(format), glam::UVec2::from(framing.size).as_dvec2());
    let shrink = (glam::UVec2::from(usual.size).as_dvec2() / window).min_element().min(1.0);
    let encoding = usual.sized((window * shrink).round().as_uvec2().into());
    let film = prepare(report)?;
    let stem = home::stamped(title);
    let mut names = files::numbered(&stem).map(|name| folder.join(format!("{name}.{extension}")));
    let path = names
        .find(|path| !path.exists())
        .ok_or_else(|| files::cannot_write(folder, "every name is taken"))?;
    film::save(&*film, length_s.unwrap_or(film.usual_length()), framing, (&path, encoding), report)?;
    Ok(format!("Saved {}{remark}", path.display()))
}

/// The progress goes along the top edge of the page, which no screen uses.
pub fn draw(canvas: &mut Canvas, work: &[(&str, u32)], theme: &Theme) {
    const SIZE: Point = point(250.0, 18.0);
    for (index, &(name, percent)) in work.iter().enumerate() {
        let middle =
            point((canvas.size().x + SIZE.x * ((2 * index + 1) as f64 - work.len() as f64)) / 2.0, 9.0);
        canvas.fill(&Rect::centred(middle, SIZE).corners(), theme.space.faded(0.8));
        canvas.text(middle - point(115.0, 0.0), &format!("{name} {percent}%"), theme.label());
        let share = f64::from(percent) / 100.0;
        bar(canvas, middle + point(10.0, 0.0), middle + point(115.0, 0.0), share, theme.landed, theme);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_format_is_the_best_that_ffmpeg_can_make() {
        for (names, format) in [
            ("libx264 aac libvpx-vp9 libopus", FilmFormat::Mp4),
            ("libx264rgb libopenh264 aac libvpx-vp9 libopus", FilmFormat::WebM),
            ("aac libvpx-vp9", FilmFormat::Gif),
        ] {
            assert_eq!(best_format(&Encoders(names.split(' ').map(str::to_owned).collect())).0, format);
        }
    }
}
