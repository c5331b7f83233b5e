//! Films of flights that the caller has.

use std::path::Path;

use super::{Flight, Look};
use crate::error::{Error, Result, refuse};
use crate::film::{self, Film as _, SwarmsFilm};
use crate::store::exports::film::{Encoders, Encoding, FilmFormat};

const LONGEST_S: f64 = 86_400.0;
const MOST_FPS: u32 = 240;

/// Lists of flights, shown one after another as the generations of a run's film are.
pub struct Film(SwarmsFilm);

impl Film {
    /// Each list has a caption. Its best flight is drawn in white.
    pub fn new(lists: &[(String, Vec<&Flight>)]) -> Result<Self> {
        let recordings = lists
            .iter()
            .map(|(caption, flights)| (caption.clone(), flights.iter().map(|flight| &flight.0).collect()));
        SwarmsFilm::new(&recordings.collect::<Vec<_>>()).map(Self)
    }

    /// The width and the height that `perilune clip` gives a film of this name.
    pub fn usual_size(path: impl AsRef<Path>) -> Result<[u32; 2]> {
        FilmFormat::of(path.as_ref()).map(|format| Encoding::usual(format).size)
    }

    /// Writes a GIF, an MP4, a WebM or a folder of frames, as `perilune clip` does. Each list takes 5 s, unless the
    /// whole is to last `seconds`. `carry_on` is asked before each frame, and if it says no, nothing is written.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        look: &Look,
        seconds: Option<f64>,
        fps: Option<u32>,
        mut carry_on: impl FnMut() -> bool,
    ) -> Result<()> {
        let (path, framing) = (path.as_ref(), look.checked()?);
        let usual = Encoding::usual(FilmFormat::of(path)?);
        let encoding = Encoding { fps: fps.unwrap_or(usual.fps), ..usual.sized(framing.size) };
        let most_fps = if usual.format == FilmFormat::Gif { Encoding::FASTEST_GIF } else { MOST_FPS };
        if !(1..=most_fps).contains(&encoding.fps) {
            refuse!("`fps` must be from 1 to {most_fps} for this kind of film, not {}", encoding.fps);
        }
        let length_s = seconds.unwrap_or(self.0.usual_length());
        if !(length_s > 0.0 && length_s <= LONGEST_S) {
            refuse!("`seconds` must be above 0 and up to {LONGEST_S}, not {length_s}");
        }
        if usual.format.needs_ffmpeg() {
            Encoders::find()?.check(encoding, false)?;
        }
        let report =
            &mut |_, _| if carry_on() { Ok(()) } else { Err(Error::failure("the film was stopped")) };
        film::save(&self.0, length_s, *framing, (path, encoding), report)
    }
}
