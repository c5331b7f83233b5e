//! A run's story: a few generations flown one after another, and then the long exposure building up.

use std::sync::Arc;

use super::chapters;
use super::chapters::{Chapter, fade};
use super::generation::note_speed;
use super::{Film, Report};
use crate::error::Result;
use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::pictures::Framing;
use crate::pictures::runs::{annotate, draw_flights, summary, swarm_camera};
use crate::run::swarms::{THOROUGH_STEPS, last_generation, long_exposure, reach};
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::{Marker, SIDEBAR};
use crate::scene::ui::theme::MARGIN;
use crate::scene::ui::widgets::scrim;
use crate::scene::world::terrain;
use crate::snapshot::swarm::Swarm;
use crate::store::run::Run;
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, TextStyle};
use crate::train::execution::executor::Executor;
use crate::train::history::Row;
use crate::words::{counted, grouped};

/// How long each part usually lasts, in seconds.
const OPENING_S: f64 = 5.0;
const MIDDLE_S: f64 = 4.0;
const CLOSING_S: f64 = 7.0;
const EXPOSURE_S: f64 = 6.0;
/// The share of a chapter by which its flights are over.
const FLOWN_BY: f64 = 0.78;
/// When the exposure follows a close view of a landing, the flights are over sooner, and the camera draws back over
/// these shares while they are still lit. The exposure's first flights are far from the pad.
const FLOWN_BEFORE_DRAWING_BACK: f64 = 0.62;
const DRAWING_BACK: [f64; 2] = [0.72, 0.96];
/// The share of its time by which the exposure is whole.
const EXPOSED_BY: f64 = 0.66;
/// A close view is this share of the height of the wide one.
const CLOSE: f64 = 0.3;
/// The foot of the page is kept for captions.
pub(super) const CAPTION_PX: f64 = 60.0;

pub struct RunFilm {
    run: Run,
    history: Vec<Row>,
    chapters: Vec<Chapter>,
    exposure: Option<Arc<Swarm>>,
}

impl RunFilm {
    pub fn new(run: Run, history: Vec<Row>, executor: &Executor, report: Report) -> Result<Self> {
        let end = last_generation(&run, &history)?;
        if !run.can_be_flown() {
            return Ok(Self { chapters: chapters::stored(&run, end)?, exposure: None, run, history });
        }
        let last = reach(&run, end, run.latest(executor).ok(), executor)?;
        let (chapters, mut reported) = (chapters::flown(&run, &last, report)?, Ok(()));
        // The pilots that it keeps are a finer end than its failed children would be.
        if run.config.settings.optimizer.keeps_archive() {
            return Ok(Self { run, history, chapters, exposure: None });
        }
        let exposure = long_exposure(&run, &last, THOROUGH_STEPS, |share| {
            reported = report(0.0, format!("flying the long exposure: {:.0}%", 100.0 * share));
            reported.is_ok()
        })?;
        let exposure = exposure.filter(Swarm::is_exposure).map(Arc::new);
        reported.map(|()| Self { run, history, chapters, exposure })
    }

    /// Its last part alone.
    pub fn of_exposure(run: Run, history: Vec<Row>, exposure: Arc<Swarm>) -> Self {
        Self { run, history, chapters: Vec::new(), exposure: Some(exposure) }
    }

    /// The chapters' usual lengths, and then the exposure's.
    fn lengths(&self) -> Vec<f64> {
        let length = |place| match place {
            _ if place + 1 == self.chapters.len() => CLOSING_S,
            0 => OPENING_S,
            _ => MIDDLE_S,
        };
        (0..self.chapters.len()).map(length).chain(self.exposure.as_ref().map(|_| EXPOSURE_S)).collect()
    }

    /// Whether the camera goes down with a chapter's champion.
    fn closes_in(&self, part: usize) -> bool {
        part + 1 == self.chapters.len() && self.chapters[part].swarm.champion.outcome.is_safe()
    }

    /// Whether a chapter is on other ground than the one before. The film then cuts to it, through darkness.
    fn has_new_ground(&self, part: usize) -> bool {
        let ground = |part: usize| self.chapters[part].swarm.scenery.world.outline();
        (1..self.chapters.len()).contains(&part) && !ground(part - 1).eq(ground(part))
    }

    /// The share of a chapter by which its flights are over.
    fn flown_by(&self, part: usize) -> f64 {
        if self.closes_in(part) && self.exposure.is_some() { FLOWN_BEFORE_DRAWING_BACK } else { FLOWN_BY }
    }

    /// It opens on the start and draws back, frames each generation in turn, goes down with the last
    /// champion, and draws back again before the exposure.
    fn camera(&self, part: usize, progress: f64, framing: &Framing) -> Camera {
        let (page, ease) = (framing.page(), |from: f64, to: f64| smoothstep((progress - from) / (to - from)));
        let chapter = self.chapters.get(part);
        let Some(swarm) = chapter.map(|chapter| &chapter.swarm).or(self.exposure.as_ref()) else {
            return self.camera(part.saturating_sub(1), 1.0, framing);
        };
        let mut wide = swarm_camera(swarm, swarm.extent(), page, framing);
        if framing.view.is_some() || framing.figure {
            return wide;
        }
        if framing.interface {
            wide = wide.zoomed(1.0 - CAPTION_PX / page.y, point(page.x / 2.0, 0.0), page);
        }
        let on_champion = |chapter: &Chapter, height: f64| {
            let at =
                swarm.pose(&swarm.champion, chapter.flight_s() * progress / self.flown_by(part)).position();
            let middle = wide.on_page(swarm.extent().centre(), page).x.clamp(0.42 * page.x, 0.5 * page.x);
            Camera { height_m: CLOSE * wide.height_m, ..wide }.holding(
                at,
                point(middle, height * page.y),
                page,
            )
        };
        let opening = match (part.checked_sub(1), chapter) {
            _ if self.has_new_ground(part) => wide,
            (Some(before), _) => self.camera(before, 1.0, framing),
            (None, Some(chapter)) => on_champion(chapter, 0.36),
            (None, None) => wide,
        };
        let camera = opening.toward(wide, ease(0.0, if part == 0 || chapter.is_none() { 0.5 } else { 0.3 }));
        let Some(chapter) = chapter.filter(|_| self.closes_in(part)) else { return camera };
        let drawn_back = if self.exposure.is_some() { ease(DRAWING_BACK[0], DRAWING_BACK[1]) } else { 0.0 };
        camera.toward(on_champion(chapter, 0.66), ease(0.22, self.flown_by(part)) - drawn_back)
    }

    fn draw_chapter(
        &self,
        canvas: &mut Canvas,
        part: usize,
        [progress, length_s]: [f64; 2],
        camera: &Camera,
        framing: &Framing,
    ) {
        let (chapter, theme) = (&self.chapters[part], framing.theme());
        let (swarm, generation) = (&chapter.swarm, chapter.swarm.row.generation as f64);
        let flown_s = Some(chapter.flight_s() * progress / self.flown_by(part));
        let is_followed = part + 1 < self.lengths().len();
        let opacity = if is_followed { fade(1.0 - progress) } else { 1.0 };
        let color_by = ColorBy::for_swarm(framing.color_by, swarm);
        terrain::draw_world(canvas, &swarm.scenery, camera, &theme, |canvas| {
            canvas.faded(opacity, |canvas| draw_flights(canvas, swarm, color_by, flown_s, &theme))
        });
        let faded_in = if self.has_new_ground(part) { fade(progress) } else { 1.0 };
        let darkness = 1.0 - faded_in * if self.has_new_ground(part + 1) { opacity } else { 1.0 };
        if darkness > 0.0 {
            canvas.fill(&canvas.bounds().corners(), theme.space.faded(darkness));
        }
        let before = self.chapters[part.saturating_sub(1)].swarm.row.generation as f64;
        let grown = Some(lerp(before, generation, smoothstep(progress / 0.3)));
        let charts = (&summary(&self.run, &self.history), Marker { cursor: grown, until: grown });
        let last_row = annotate(canvas, swarm, swarm.tally(flown_s), charts, camera, framing);
        note_speed(canvas, last_row, chapter.flight_s() / (self.flown_by(part) * length_s), framing);
        let shown =
            [smoothstep(progress / 0.08), smoothstep((progress - 0.55) / 0.1)].map(|share| share * opacity);
        caption(canvas, [&chapter.caption, &chapter.result()], shown, framing);
    }

    fn draw_exposure(
        &self,
        canvas: &mut Canvas,
        swarm: &Arc<Swarm>,
        progress: f64,
        camera: &Camera,
        framing: &Framing,
    ) {
        let (theme, all) = (framing.theme(), swarm.ghosts.flights.len());
        let shown = (all as f64 * (progress / EXPOSED_BY).min(1.0).powf(1.5)).ceil() as usize;
        terrain::draw_world(canvas, &swarm.scenery, camera, &theme, |canvas| {
            ghosts::draw_first(canvas, swarm, ColorBy::for_swarm(framing.color_by, swarm), shown, &theme);
            canvas.faded(smoothstep((progress - EXPOSED_BY) / 0.08), |canvas| {
                ghosts::draw_hero(canvas, swarm, &swarm.champion, None, &theme)
            });
        });
        let tally = swarm.tally_of_first(shown);
        let marker = Marker { cursor: (shown < all).then_some(tally.generation as f64), until: None };
        annotate(canvas, swarm, tally, (&summary(&self.run, &self.history), marker), camera, framing);
        let is_whole_run = swarm.first_generation <= 1;
        let first = match is_whole_run {
            true => "the first generation".to_owned(),
            false => format!("generation {}", grouped(swarm.first_generation)),
        };
        let flights = format!("{}, from {first} to the last", counted(all, "flight"));
        let shown = [smoothstep(progress / 0.08), smoothstep((progress - EXPOSED_BY) / 0.08)];
        let title = if swarm.are_forebears {
            "The champion's forebears"
        } else if is_whole_run {
            "The whole run in one long exposure"
        } else {
            "This world in one long exposure"
        };
        caption(canvas, [title, &flights], shown, framing);
    }
}

impl Film for RunFilm {
    fn usual_length(&self) -> f64 {
        self.lengths().iter().sum()
    }

    fn frame(&self, time_s: f64, length_s: f64, framing: &Framing) -> DisplayList {
        let (lengths, stretch) = (self.lengths(), length_s / self.usual_length());
        let (mut part, mut into_s) = (0, time_s / stretch);
        while part + 1 < lengths.len() && into_s >= lengths[part] {
            (part, into_s) = (part + 1, into_s - lengths[part]);
        }
        let progress = (into_s / lengths[part]).min(1.0);
        let ((mut canvas, _), camera) = (framing.canvas(), self.camera(part, progress, framing));
        match self.exposure.as_ref().filter(|_| part == self.chapters.len()) {
            Some(exposure) => self.draw_exposure(&mut canvas, exposure, progress, &camera, framing),
            None => {
                self.draw_chapter(&mut canvas, part, [progress, lengths[part] * stretch], &camera, framing)
            }
        }
        canvas.finish()
    }
}

/// A large line and a small one at the foot of the page, each with its opacity.
pub(super) fn caption(canvas: &mut Canvas, lines: [&str; 2], opacities: [f64; 2], framing: &Framing) {
    if !framing.interface || framing.figure {
        return;
    }
    let (page, theme) = (canvas.size(), framing.theme());
    let width = page.x - if framing.has_sidebar() { SIDEBAR + MARGIN - 10.0 } else { 0.0 };
    scrim(canvas, Rect::new(0.0, page.y - CAPTION_PX, width, CAPTION_PX), point(0.0, -50.0), 0.7, &theme);
    let rows = [(TextStyle::new(17.0, theme.text), 58.0), (TextStyle::new(12.0, theme.dim), 26.0)];
    for ((words, opacity), (style, rise)) in lines.into_iter().zip(opacities).zip(rows) {
        let at = Point::new(page.x / 2.0, page.y - rise);
        canvas.faded(opacity, |canvas| _ = canvas.text(at, words, style.centred()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pictures::pilots::recorded_swarm;
    use crate::pilot::Pilot;
    use crate::store::scenario::builtin;
    use crate::train::config::RunConfig;

    /// A film whose chapters are each the autopilot's flight of a scenario. The last is its exposure too.
    fn film_of(scenarios: &[&str]) -> RunFilm {
        let chapter = |name: &&str| {
            let flight = Pilot::autopilot().fly(&Arc::new(builtin(name).unwrap().showcase(0).unwrap()), 0);
            Chapter { swarm: Arc::new(recorded_swarm(&[&flight]).unwrap().0), caption: String::new() }
        };
        let chapters: Vec<Chapter> = scenarios.iter().map(chapter).collect();
        let config = RunConfig::new(&builtin("scatter").unwrap().scenario, &Default::default()).unwrap();
        let run = Run { folder: Default::default(), config, limits: Default::default(), physics: 0 };
        let exposure = chapters.last().map(|chapter| chapter.swarm.clone());
        RunFilm { run, history: Vec::new(), chapters, exposure }
    }

    #[test]
    fn a_new_world_and_the_exposure_both_begin_with_their_start_in_view() {
        let (film, framing) = (film_of(&["touchdown", "the-cave"]), Framing::default());
        let start = film.chapters[1].swarm.scenery.start;
        let sees_start =
            |part, progress| film.camera(part, progress, &framing).view(framing.page()).contains(start);
        assert!(sees_start(1, 0.0) && sees_start(2, 0.0));
        assert!(!sees_start(1, film.flown_by(1)), "the landing is seen from close by");
    }
}
