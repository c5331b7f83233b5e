//! After a failure the view draws back, until it holds the places that the advice speaks of.

use super::Flight;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::flight::result::Side;
use crate::scene::flight::{marks, result};
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::strokes::Canvas;

/// The wreck is seen from close by for this long.
const WRECK_S: f64 = 1.2;
const LAG_S: f64 = 0.45;
const LEAST_M: f64 = 30.0;

impl Flight {
    /// The part of the page that the end panel leaves free.
    fn room_beside_panel(&self, page: Point) -> Rect {
        let taken = result::WIDTH + MARGIN;
        let left = if self.panel_side() == Side::Left { taken } else { 0.0 };
        Rect::new(left, 0.0, page.x - taken, page.y).grown(-MARGIN)
    }

    /// The view for the next frame. It is for flat ground, where a flight keeps still on the page.
    pub(super) fn review_camera(&self, elapsed_s: f64, context: &Context) -> Option<Camera> {
        let debrief = self.debrief.as_ref().filter(|_| self.debrief_age_s() > Some(WRECK_S))?;
        let (flight, ground) = (&debrief.recording, self.scenery.ground()?);
        if flight.is_won() || !flight.ending.outcome.touched_ground() {
            return None;
        }
        let end = flight.ending.craft.position();
        let since_s = debrief.report.marks.iter().map(|mark| mark.time_s).fold(f64::MAX, f64::min);
        let trail = flight.log.frames[flight.log.frames_until(since_s).len() - 1..].iter();
        let pad = ground.nearest_pad(end.x).filter(|_| !flight.scenario.is_mission());
        let pad = pad.map(|pad| Rect::centred(pad.centre, point(pad.width, 0.0)).corners());
        let places = Rect::around(trail.map(|frame| frame.craft.position()).chain(pad.into_iter().flatten()));
        let places = places.including(end);
        let world = Rect::centred(places.centre(), places.size().max(point(LEAST_M, 0.0)));
        let page = context.page();
        let room = self.room_beside_panel(page);
        let area = Rect { min: room.min + point(30.0, 70.0), max: room.max - point(30.0, 110.0) };
        let share = if context.preferences.reduced_motion { 1.0 } else { 1.0 - (-elapsed_s / LAG_S).exp() };
        Some(self.chase.camera.toward(Camera::framing(world, area, page), share))
    }

    pub(super) fn draw_marks(&self, canvas: &mut Canvas, theme: &Theme) {
        let Some((debrief, age_s)) = self.debrief.as_ref().zip(self.debrief_age_s()) else { return };
        let room = self.room_beside_panel(canvas.size());
        canvas.faded((age_s - WRECK_S) / LAG_S, |canvas| {
            marks::draw(
                canvas,
                &debrief.report.marks,
                &debrief.recording.log,
                &self.chase.camera,
                room,
                theme,
            )
        });
    }
}
