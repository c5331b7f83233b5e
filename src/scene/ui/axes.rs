//! A figure's frame, with axes in metres, or a scale bar where the view is turned.

use super::chart::ticks;
use super::theme::{MARGIN, Theme};
use super::widgets::rounded;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::strokes::{Canvas, Pen, placed};

/// The part of the page that shows the world.
pub fn plot_area(page: Point, has_heading: bool) -> Rect {
    let top = if has_heading { MARGIN + 80.0 } else { MARGIN };
    Rect { min: point(MARGIN + 66.0, top), max: page - point(MARGIN, MARGIN + 40.0) }
}

/// Covers all that has been drawn outside `plot`.
pub fn draw(canvas: &mut Canvas, camera: &Camera, plot: Rect, theme: &Theme) {
    let (page, pen, style) = (canvas.size(), Pen::new(theme.edge, 1.0), theme.body());
    let (outer, inner) = (canvas.bounds().corners(), plot.corners());
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        canvas.fill(&[outer[this], outer[next], inner[next], inner[this]], theme.space);
    }
    canvas.outline(&inner, pen);
    let seen = Rect::around(inner.map(|corner| camera.in_world(corner, page)));
    let furthest = seen.min.abs().max(seen.max.abs()).max_element();
    let (unit_m, unit) = if furthest < 1e4 { (1.0, "m") } else { (1e3, "km") };
    if camera.roll != 0.0 {
        return scale_bar(canvas, camera.scale(page), plot, theme);
    }
    // The same step on both axes, since they have the same scale.
    let along = |axis: usize| {
        let (values, decimals) =
            ticks([seen.min[axis] / unit_m, seen.max[axis] / unit_m], plot.size()[axis] / 80.0);
        values.into_iter().map(move |value| {
            (camera.on_page(Point::splat(value * unit_m), page)[axis], rounded(value, decimals))
        })
    };
    for (x, label) in along(0) {
        canvas.line(point(x, plot.max.y), point(x, plot.max.y + 5.0), pen);
        canvas.text(point(x, plot.max.y + 18.0), &label, style.centred());
    }
    for (y, label) in along(1) {
        canvas.line(point(plot.min.x, y), point(plot.min.x - 5.0, y), pen);
        canvas.text(point(plot.min.x - 9.0, y), &label, style.right());
    }
    canvas.text(point(plot.centre().x, plot.max.y + 44.0), &format!("x ({unit})"), style.centred());
    canvas.with(placed(point(MARGIN - 6.0, plot.centre().y), 1.0, 90.0), |canvas| {
        canvas.text(Point::ZERO, &format!("y ({unit})"), style.centred());
    });
}

/// It goes under the plot, and has a round length.
fn scale_bar(canvas: &mut Canvas, pixels_per_metre: f64, plot: Rect, theme: &Theme) {
    let width_m = plot.size().x / pixels_per_metre;
    let (unit_m, unit) = if width_m < 1e4 { (1.0, "m") } else { (1e3, "km") };
    let (stops, decimals) = ticks([0.0, width_m / unit_m], 8.0);
    let Some(&length) = stops.get(1) else { return };
    let left = point(plot.min.x, plot.max.y + 26.0);
    let (right, cap) = (left + Point::X * length * unit_m * pixels_per_metre, point(0.0, 6.0));
    canvas.path([left - cap, left, right, right - cap], Pen::new(theme.edge, 1.5));
    canvas.text(right + point(10.0, -3.0), &format!("{} {unit}", rounded(length, decimals)), theme.body());
}
