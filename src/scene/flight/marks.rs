//! The places on a trail that advice speaks of.

use super::backing;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::Theme;
use crate::sim::recording::FlightLog;
use crate::strokes::{Canvas, Pen, TextStyle};

const RING_PX: f64 = 6.0;
const LEADER_PX: f64 = 34.0;
const LINE_PX: f64 = 22.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub time_s: f64,
    pub words: &'static str,
    /// It shows what should have been done, and not what happened.
    pub is_remedy: bool,
}

/// The marks are in order of time. Their words keep inside `room`, one under another where they would meet.
pub fn draw(
    canvas: &mut Canvas,
    marks: &[Mark],
    log: &FlightLog,
    camera: &Camera,
    room: Rect,
    theme: &Theme,
) {
    let page = canvas.size();
    let mut above: Option<Point> = None;
    for mark in marks {
        let at = camera.on_page(log.craft_at(mark.time_s).position(), page);
        if !room.contains(at) {
            continue;
        }
        let color = if mark.is_remedy { theme.landed } else { theme.crashed };
        let side = if above.unwrap_or(at).x < room.centre().x { 1.0 } else { -1.0 };
        let mut end = at + point(side * LEADER_PX, -10.0);
        if let Some(above) = above.filter(|above| (above.y - end.y).abs() < LINE_PX) {
            end.y = above.y + LINE_PX;
        }
        let style = TextStyle::new(11.0, color);
        let style = if side < 0.0 { style.right() } else { style };
        backing::behind(canvas, backing::TIGHT, theme, |canvas| {
            canvas.text(end + point(side * 8.0, 0.0), mark.words, style);
        });
        canvas.circle(at, RING_PX, Pen::new(color, 1.8));
        canvas.line(at + (end - at).normalize() * RING_PX, end, Pen::new(color.faded(0.7), 1.0));
        above = Some(at.with_y(end.y));
    }
}
