//! Films of flights, crowds and runs. A frame depends only on its time, so none is kept once it is written.

mod chapters;
mod crowd;
mod flight;
mod generation;
mod run;
mod swarms;

use std::path::Path;

pub use flight::FlightFilm;
pub use generation::GenerationFilm;
pub use run::RunFilm;
pub use swarms::SwarmsFilm;

use crate::error::Result;
use crate::pictures::Framing;
use crate::render::Renderer;
use crate::store::exports::film;
use crate::store::exports::film::Encoding;
use crate::strokes::list::DisplayList;

pub trait Film {
    /// The length is in seconds.
    fn usual_length(&self) -> f64;

    /// The frame at a time, when the film is made to last `length_s`.
    fn frame(&self, time_s: f64, length_s: f64, framing: &Framing) -> DisplayList;

    /// Mono samples at `film::SAMPLE_RATE`, without end.
    fn sound(&self, _length_s: f64) -> Option<Box<dyn Iterator<Item = f32> + '_>> {
        None
    }
}

/// Is told how much is done, from 0 to 1, and what is being done. An error from it stops the work.
pub type Report<'a> = &'a mut dyn FnMut(f64, String) -> Result<()>;

/// The frames have the encoding's size, whatever the framing's.
pub fn save(
    film: &dyn Film,
    length_s: f64,
    framing: Framing,
    (path, encoding): (&Path, Encoding),
    report: Report,
) -> Result<()> {
    let (fps, framing) = (f64::from(encoding.fps), Framing { size: encoding.size, ..framing });
    let (count, mut renderer) = (((length_s * fps).round() as u64).max(1), Renderer::offscreen()?);
    let frames = (0..count).map(|frame| {
        report(frame as f64 / count as f64, format!("frame {} of {count}", frame + 1))?;
        renderer.capture(&film.frame(frame as f64 / fps, length_s, &framing), framing.size)
    });
    let samples = (count as f64 / fps * f64::from(film::SAMPLE_RATE)) as usize;
    film::save(path, encoding, frames, film.sound(length_s).map(|sound| sound.take(samples)))
}
