//! Lists of recorded flights, flown one after another as the generations of a run's film are.

use std::sync::Arc;

use super::Film;
use super::chapters::{Chapter, fade};
use super::generation::note_speed;
use super::run::{CAPTION_PX, caption};
use crate::error::{Result, refuse};
use crate::math::geometry::{Rect, point, smoothstep};
use crate::pictures;
use crate::pictures::Framing;
use crate::pictures::pilots::{moved_words, recorded_swarm};
use crate::pictures::runs::{draw_flights, figure_legend, swarm_camera};
use crate::scene::lab;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::MARGIN;
use crate::scene::world::terrain;
use crate::sim::recording::Recording;
use crate::snapshot::swarm::Swarm;
use crate::strokes::list::DisplayList;
use crate::words::counted;

const CHAPTER_S: f64 = 5.0;
/// The share of a chapter by which its flights are over.
const FLOWN_BY: f64 = 0.75;

pub struct SwarmsFilm(Vec<Part>);

struct Part {
    chapter: Chapter,
    scenario_name: String,
    line: String,
    /// It holds the flights of every part on this ground, so that the view stays still.
    extent: Rect,
}

impl SwarmsFilm {
    /// Each list has a caption. Its best flight is drawn in white.
    pub fn new(lists: &[(String, Vec<&Recording>)]) -> Result<Self> {
        let mut parts = Vec::new();
        for (caption, flights) in lists {
            let mut flights = flights.clone();
            let rank = |flight: &Recording| (flight.is_won(), flight.ending.outcome.rank());
            flights.sort_by(|a, b| rank(b).cmp(&rank(a)).then(b.score.total().total_cmp(&a.score.total())));
            let Some((swarm, are_moved)) = recorded_swarm(&flights) else {
                refuse!("there are no flights to film in `{caption}`")
            };
            parts.push(Part {
                scenario_name: flights[0].scenario.name.clone(),
                line: counted(flights.len(), "flight") + moved_words(are_moved),
                extent: swarm.extent(),
                chapter: Chapter { swarm: Arc::new(swarm), caption: caption.clone() },
            });
        }
        if parts.is_empty() {
            refuse!("there are no flights to film");
        }
        for place in 0..parts.len() {
            let own = &parts[place];
            let is_alike =
                |other: &&Part| other.swarm().scenery.world.outline().eq(own.swarm().scenery.world.outline());
            let extent =
                parts.iter().filter(is_alike).map(|other| other.extent).fold(own.extent, Rect::union);
            parts[place].extent = extent;
        }
        Ok(Self(parts))
    }
}

impl Part {
    fn swarm(&self) -> &Arc<Swarm> {
        &self.chapter.swarm
    }
}

impl Film for SwarmsFilm {
    fn usual_length(&self) -> f64 {
        CHAPTER_S * self.0.len() as f64
    }

    fn frame(&self, time_s: f64, length_s: f64, framing: &Framing) -> DisplayList {
        let (last, chapter_s) = (self.0.len() - 1, length_s / self.0.len() as f64);
        let place = ((time_s / chapter_s) as usize).min(last);
        let (part, progress) = (&self.0[place], time_s / chapter_s - place as f64);
        let (chapter, swarm) = (&part.chapter, part.swarm());
        let (mut canvas, theme) = framing.canvas();
        let page = canvas.size();
        let mut camera = swarm_camera(swarm, part.extent, page, framing);
        if framing.interface && framing.view.is_none() && !framing.figure {
            camera = camera.zoomed(1.0 - CAPTION_PX / page.y, point(page.x / 2.0, 0.0), page);
        }
        let flown_s = Some(chapter.flight_s() * progress / FLOWN_BY);
        let opacity = if place < last { fade(1.0 - progress) } else { 1.0 };
        let color_by = ColorBy::for_swarm(framing.color_by, swarm);
        terrain::draw_world(&mut canvas, &swarm.scenery, &camera, &theme, |canvas| {
            canvas.faded(opacity, |canvas| draw_flights(canvas, swarm, color_by, flown_s, &theme))
        });
        framing.draw_axes(&mut canvas, &camera);
        if framing.interface {
            let mut last_row = MARGIN + 54.0;
            if framing.figure {
                figure_legend(&mut canvas, swarm, color_by, &theme);
            } else {
                lab::corner_scrim(&mut canvas, point(210.0, 180.0), &theme);
                last_row = lab::legend_of(
                    &mut canvas,
                    last_row,
                    swarm,
                    swarm.tally(flown_s).counts,
                    color_by,
                    &theme,
                );
            }
            // A figure has no captions at its foot.
            let line =
                if framing.figure { &format!("{}: {}", chapter.caption, part.line) } else { &part.line };
            pictures::caption(&mut canvas, &part.scenario_name, line, &theme);
            note_speed(&mut canvas, last_row, chapter.flight_s() / (FLOWN_BY * chapter_s), framing);
        }
        let shown = [smoothstep(progress / 0.08), smoothstep((progress - 0.55) / 0.1)];
        caption(
            &mut canvas,
            [&chapter.caption, &chapter.result()],
            shown.map(|share| share * opacity),
            framing,
        );
        canvas.finish()
    }
}
