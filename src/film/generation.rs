//! One generation of a run, flying as `shot --time` shows it.

use std::sync::Arc;

use super::Film;
use crate::math::geometry::point;
use crate::pictures::runs::{annotate, draw_flights, summary, swarm_camera};
use crate::pictures::{Framing, speed_words};
use crate::scene::lab::Marker;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::MARGIN;
use crate::scene::world::terrain;
use crate::snapshot::swarm::Swarm;
use crate::store::run::Run;
use crate::strokes::Canvas;
use crate::strokes::list::DisplayList;
use crate::train::history::Row;

pub struct GenerationFilm {
    pub run: Run,
    pub history: Vec<Row>,
    pub swarm: Arc<Swarm>,
}

impl Film for GenerationFilm {
    fn usual_length(&self) -> f64 {
        self.swarm.duration_s() + 2.0
    }

    fn frame(&self, time_s: f64, length_s: f64, framing: &Framing) -> DisplayList {
        let ((mut canvas, theme), swarm) = (framing.canvas(), &self.swarm);
        let speed = self.usual_length() / length_s;
        let (flown_s, color_by) = (Some(time_s * speed), ColorBy::for_swarm(framing.color_by, swarm));
        let camera = swarm_camera(swarm, swarm.extent(), canvas.size(), framing);
        terrain::draw_world(&mut canvas, &swarm.scenery, &camera, &theme, |canvas| {
            draw_flights(canvas, swarm, color_by, flown_s, &theme)
        });
        let charts = (&summary(&self.run, &self.history), Marker::of(swarm));
        let last_row = annotate(&mut canvas, swarm, swarm.tally(flown_s), charts, &camera, framing);
        note_speed(&mut canvas, last_row, speed, framing);
        canvas.finish()
    }
}

/// Under the heading, unless it is real time.
pub(super) fn note_speed(canvas: &mut Canvas, last_row: f64, speed: f64, framing: &Framing) {
    if framing.interface && speed != 1.0 {
        let y = if framing.figure { MARGIN + 62.0 } else { last_row + 28.0 };
        canvas.text(point(MARGIN, y), &speed_words(speed), framing.theme().small());
    }
}
