//! What the photo mode photographs, and the film of it from a camera that stands still.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::film::{Film, FlightFilm};
use crate::game::flight::rivals::Rival;
use crate::math::geometry::{Point, Rect, point};
use crate::pictures::{Framing, caption};
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::flight::verdict::Verdict;
use crate::scene::flight::{Aids, result};
use crate::scene::lab;
use crate::scene::ui::theme::Theme;
use crate::sim::recording::Recording;
use crate::snapshot::scenery::Scenery;
use crate::store::exports::film::SAMPLE_RATE;
use crate::strokes::Canvas;
use crate::strokes::list::DisplayList;

/// The dust settles in this time, and a finished verdict is held for as long.
const AFTERMATH_S: f64 = 3.0;
const LONGEST_FILM_S: f64 = 60.0;
/// A film begins and ends this long outside the time that the craft is in view.
const LEAD_S: f64 = 1.0;
/// Sound is made from the start of a flight, so a film that begins later than this is silent.
const LATEST_SOUND_S: f64 = 600.0;

#[derive(Clone)]
pub struct Subject {
    pub recording: Arc<Recording>,
    pub file: Option<PathBuf>,
    pub scenery: Arc<Scenery>,
    /// How far a flight that is still going on has come. The rest of its recording has not been flown.
    pub flown_s: Option<f64>,
    pub rival: Option<Rival>,
    pub verdict: Option<Verdict>,
}

impl Subject {
    pub fn new(recording: Arc<Recording>, file: Option<PathBuf>) -> Self {
        Self { scenery: recording.scenery(), recording, file, flown_s: None, rival: None, verdict: None }
    }

    /// The last time that can be shown.
    pub fn length_s(&self) -> f64 {
        let aftermath_s = AFTERMATH_S + self.verdict.as_ref().map_or(0.0, Verdict::end_s);
        self.flown_s.unwrap_or(self.recording.duration_s() + aftermath_s)
    }

    /// Without a time, the whole path is strobed.
    pub fn draw(&self, canvas: &mut Canvas, time_s: Option<f64>, camera: &Camera, theme: &Theme) {
        let Self { recording, scenery, .. } = self;
        let Some(time_s) = time_s else {
            return flight::draw_strobed(canvas, recording, scenery, camera, theme);
        };
        let moment = recording.moment(scenery, time_s);
        flight::draw(canvas, &moment, camera, &Aids::default(), theme, |canvas| {
            if let Some(rival) = self.rival.as_ref().filter(|rival| rival.is_seen_at(time_s)) {
                flight::draw_ghost(
                    canvas,
                    &moment.world,
                    &rival.flight.log,
                    time_s,
                    theme.landed.faded(0.5),
                    theme,
                );
            }
            if let Some(verdict) = &self.verdict {
                verdict.draw(canvas, time_s - recording.duration_s(), theme);
            }
        });
    }

    pub fn draw_caption(&self, canvas: &mut Canvas, time_s: Option<f64>, theme: &Theme) {
        let recording = &self.recording;
        let state = match time_s.filter(|&time_s| self.flown_s.is_some() || !recording.has_ended_by(time_s)) {
            Some(time_s) => format!("at {time_s:.1} s"),
            None => result::explanation(recording),
        };
        let assisted = if recording.assisted { " · assisted" } else { "" };
        lab::corner_scrim(canvas, point(280.0, 40.0), theme);
        caption(
            canvas,
            &recording.scenario.name,
            &format!("{}{assisted} · {state}", recording.seed_words()),
            theme,
        );
    }

    pub fn picture(&self, time_s: Option<f64>, camera: &Camera, framing: &Framing) -> DisplayList {
        let (mut canvas, theme) = framing.canvas();
        self.draw(&mut canvas, time_s, camera, &theme);
        if framing.interface {
            self.draw_caption(&mut canvas, time_s, &theme);
        }
        canvas.finish()
    }

    /// After the landing it films any verdict. Otherwise it films the craft's pass through the view that is nearest
    /// to `time_s`.
    pub fn film(&self, time_s: f64, camera: Camera, page: Point) -> Result<ViewFilm> {
        let (end_s, length_s) = (self.recording.duration_s(), self.length_s());
        let span = match self.verdict.as_ref().filter(|_| time_s >= end_s) {
            Some(verdict) => [end_s + verdict.start_s() - LEAD_S / 2.0, length_s],
            None => self.pass(time_s, &camera, page)?,
        };
        let from_s = span[0].max((time_s + LONGEST_FILM_S / 2.0).min(span[1]) - LONGEST_FILM_S);
        let sound = (from_s < LATEST_SOUND_S.min(end_s)).then(|| FlightFilm::new(self.recording.clone()));
        let length_s = (span[1] - from_s).min(LONGEST_FILM_S);
        Ok(ViewFilm { subject: self.clone(), camera, from_s, length_s, sound })
    }

    fn pass(&self, time_s: f64, camera: &Camera, page: Point) -> Result<[f64; 2]> {
        const STEPS: u32 = 4_000;
        let (length_s, bounds) = (self.length_s(), Rect { min: Point::ZERO, max: page });
        if length_s == 0.0 {
            refuse!("Nothing has been flown yet, so there is nothing to film.");
        }
        let is_seen = |time_s: f64| {
            bounds.contains(camera.on_page(self.recording.log.craft_at(time_s).position(), page))
        };
        let times = (0..=STEPS).map(|step| length_s * f64::from(step) / f64::from(STEPS));
        let samples: Vec<(f64, bool)> = times.map(|time_s| (time_s, is_seen(time_s))).collect();
        let passes = samples.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        let distance = |[from, to]: &[f64; 2]| (time_s - time_s.clamp(*from, *to)).abs();
        match passes
            .map(|run| [run[0].0, run[run.len() - 1].0])
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            Some([from, to]) => Ok([(from - LEAD_S).max(0.0), (to + LEAD_S).min(length_s)]),
            None => refuse!("The craft never comes into this view, so there is nothing to film."),
        }
    }
}

/// A part of a flight, in real time.
pub struct ViewFilm {
    subject: Subject,
    camera: Camera,
    from_s: f64,
    length_s: f64,
    sound: Option<FlightFilm>,
}

impl Film for ViewFilm {
    fn usual_length(&self) -> f64 {
        self.length_s
    }

    fn frame(&self, time_s: f64, _length_s: f64, framing: &Framing) -> DisplayList {
        self.subject.picture(Some(self.from_s + time_s), &self.camera, framing)
    }

    fn sound(&self, _length_s: f64) -> Option<Box<dyn Iterator<Item = f32> + '_>> {
        let whole = self.sound.as_ref()?;
        Some(Box::new(
            whole.sound(whole.usual_length())?.skip((self.from_s * f64::from(SAMPLE_RATE)) as usize),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pilot::Pilot;
    use crate::store::scenario::builtin;

    #[test]
    fn a_film_lasts_while_the_craft_is_in_view_and_never_shows_what_has_not_been_flown() {
        let flight = Pilot::autopilot().fly(&Arc::new(builtin("touchdown").unwrap().showcase(0).unwrap()), 0);
        let (whole, page) = (Subject::new(Arc::new(flight), None), point(1280.0, 720.0));
        let camera =
            Camera { centre: whole.recording.log.craft_at(8.0).position(), height_m: 10.0, roll: 20.0 };
        let ViewFilm { from_s, length_s, .. } = whole.film(0.0, camera, page).unwrap();
        assert!(
            2.0 < from_s && from_s < 7.0 && (9.0..14.0).contains(&(from_s + length_s)),
            "{from_s} {length_s}"
        );

        let ViewFilm { from_s, length_s, .. } =
            Subject { flown_s: Some(8.0), ..whole.clone() }.film(8.0, camera, page).unwrap();
        assert!((from_s + length_s - 8.0).abs() < 1e-9);
        assert!(whole.film(0.0, Camera { centre: point(9e3, 0.0), ..camera }, page).is_err());
    }
}
