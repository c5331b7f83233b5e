//! A dark ground behind readouts, so that no line of the world runs through their figures.

use std::f64::consts::FRAC_PI_2;

use crate::math::geometry::{Point, Rect, smoothstep};
use crate::scene::ui::theme::Theme;
use crate::strokes::Canvas;

/// How many logical pixels a backing takes to fade out: round a column of readouts, and round a few words.
pub const WIDE: f64 = 46.0;
pub const TIGHT: f64 = 9.0;
const PADDING: f64 = 3.0;
const BANDS: u32 = 4;
const STEPS_PER_CORNER: u32 = 4;

/// Draws something on a backing of its own size.
pub fn behind(canvas: &mut Canvas, feather: f64, theme: &Theme, draw: impl Fn(&mut Canvas)) {
    if let Some(area) = area_of(canvas.size(), theme, &draw) {
        fill(canvas, area, feather, theme);
        draw(canvas);
    }
}

/// The part of the page that a drawing's lines take, if it has any.
pub fn area_of(page: Point, theme: &Theme, draw: impl FnOnce(&mut Canvas)) -> Option<Rect> {
    let mut trial = theme.canvas(page);
    draw(&mut trial);
    let lines = trial.finish().lines;
    let ends = lines.iter().flat_map(|line| [line.from, line.to]).map(|end| Point::from(end.map(f64::from)));
    (!lines.is_empty()).then(|| Rect::around(ends).grown(PADDING))
}

/// Covers an area, and fades out all round it with rounded corners.
pub fn fill(canvas: &mut Canvas, area: Rect, feather: f64, theme: &Theme) {
    let corners = [area.max, area.max.with_x(area.min.x), area.min, area.min.with_x(area.max.x)];
    let ring = |band: u32| -> Vec<_> {
        let share = f64::from(band) / f64::from(BANDS);
        let color = theme.space.faded(0.96 * (1.0 - smoothstep(share)));
        let arc = |(quarter, corner): (u32, Point)| {
            (0..=STEPS_PER_CORNER).map(move |step| {
                let angle = FRAC_PI_2 * (f64::from(quarter) + f64::from(step) / f64::from(STEPS_PER_CORNER));
                (corner + feather * share * Point::from_angle(angle), color)
            })
        };
        (0..).zip(corners).flat_map(arc).chain(arc((0, corners[0])).take(1)).collect()
    };
    canvas.shade(&corners.map(|corner| (corner, theme.space.faded(0.96))));
    (0..BANDS).for_each(|band| canvas.shade_between(&ring(band), &ring(band + 1)));
}
