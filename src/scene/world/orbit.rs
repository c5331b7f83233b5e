//! The orbit ahead of a craft, its high and low points, and the navigator's marks.

use crate::math::geometry::{Point, point};
use crate::pilot::control::navigator::Direction;
use crate::scene::camera::Camera;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::{clock, length};
use crate::sim::round::orbit::Orbit;
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, Color, Pen};

/// The marker is this many logical pixels from the craft.
const MARKER_RING: f64 = 44.0;

/// The orbit, where it is the way that the craft will go and more than a fall.
fn shown(moment: &Moment) -> Option<Orbit> {
    let is_more = |orbit: &Orbit| orbit.ground_speed() > 0.15 * orbit.orbital_speed();
    moment.orbit().filter(|orbit| moment.ending.is_none() && moment.is_ruled_by_one_body() && is_more(orbit))
}

/// Degrees along it and places, as far as the ground. Steps start tiny, so it leaves the craft at any zoom.
fn course(orbit: &Orbit, moment: &Moment) -> Vec<(f64, Point)> {
    let steps =
        std::iter::successors(Some(0.0), |degrees: &f64| Some(degrees + (1e-4 + 0.12 * degrees).min(1.0)));
    let places = steps.take_while(|degrees| *degrees < 361.0).map(|degrees| degrees.min(360.0));
    let mut is_flying = true;
    places
        .map_while(|degrees| Some((degrees, orbit.body.at + orbit.place_after(degrees)?)))
        .take_while(|(_, at)| std::mem::replace(&mut is_flying, !moment.world.is_rock(*at)))
        .collect()
}

/// It draws in the world's coordinates.
pub fn draw_path(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let Some(orbit) = shown(moment) else { return };
    for &[(_, from), (degrees, to)] in course(&orbit, moment).array_windows() {
        let to = if moment.world.is_rock(to) {
            from.lerp(to, moment.world.first_hit(from, to).unwrap_or(1.0))
        } else {
            to
        };
        canvas.line(
            from,
            to,
            Pen::new(theme.off_pad.toward(theme.text, 0.45).faded(0.8 - degrees / 900.0), 1.2),
        );
    }
}

/// Names what lies on the orbit, where there is room. `taken` is where other things are on the page.
pub fn draw_labels(
    canvas: &mut Canvas,
    moment: &Moment,
    camera: &Camera,
    direction: Option<&Direction>,
    theme: &Theme,
) {
    let (page, centre) = (canvas.size(), moment.horizon.centre);
    let has_room = |radius_m: f64| radius_m * camera.scale(page) > 110.0;
    let mut marks: Vec<(Point, String, Color)> = Vec::new();
    if let Some(direction) = direction.filter(|direction| direction.wait_s > 60.0) {
        marks.push((centre + direction.place, format!("burn in {}", clock(direction.wait_s)), theme.flame));
    }
    if let Some((_, pad)) = moment
        .goal()
        .filter(|(spot, _)| spot.width > 0.0 && spot.width * camera.scale(page) < 4.0 && has_room(spot.level))
    {
        marks.push((pad, "pad".to_owned(), theme.landed));
    }
    if let Some(orbit) = shown(moment).filter(|orbit| has_room(orbit.offset.length())) {
        let (to_low, reach) =
            (orbit.degrees_to_low(), course(&orbit, moment).last().map_or(0.0, |last| last.0));
        for (name, degrees, height) in
            [("low", to_low, Some(orbit.low())), ("high", (to_low + 180.0) % 360.0, orbit.high())]
        {
            if let Some((at, (value, unit))) =
                orbit.place_after(degrees).zip(height.map(length)).filter(|_| degrees < reach)
            {
                marks.push((centre + at, format!("{name} {value} {unit}"), theme.text));
            }
        }
    }
    let mut taken: Vec<Point> = Vec::new();
    let free = canvas.bounds().grown(-90.0);
    for (at, text, color) in marks {
        let (spot, inward) =
            (camera.on_page(at, page), camera.on_page_along(centre - at).normalize_or_zero());
        let style = theme.small().colored(color).centred();
        let mut label = spot + inward * point(style.width(&text) / 2.0 + 22.0, 26.0);
        canvas.outline(
            &[Point::X, Point::Y, -Point::X, -Point::Y].map(|corner| spot + corner * 3.5),
            Pen::new(color, 1.3),
        );
        while taken.iter().any(|other| (*other - label).abs().cmplt(point(110.0, 15.0)).all()) {
            label.y += 5f64.copysign(inward.y);
        }
        if free.contains(label) && (290.0..page.x - 290.0).contains(&label.x) && label.y < page.y - 130.0 {
            canvas.text(label, &text, style);
            taken.push(label);
        }
    }
}

/// A ring round the craft with its nose on it, and a marker where the nose should be.
pub fn draw_marker(
    canvas: &mut Canvas,
    moment: &Moment,
    camera: &Camera,
    direction: &Direction,
    theme: &Theme,
) {
    let (at, size) =
        (camera.on_page(moment.craft.position(), canvas.size()), 3.0 * camera.scale(canvas.size()));
    let [wanted, nose] =
        [direction.heading, point(moment.craft.sin, moment.craft.cos)].map(|way| camera.on_page_along(way));
    let (ring, color) =
        (MARKER_RING.max(size), if wanted.dot(nose) > 0.997 { theme.landed } else { theme.flame });
    canvas.circle(at, ring, Pen::new(theme.faint.faded(0.8), 1.0));
    canvas.line(at + nose * (ring - 9.0), at + nose * ring, Pen::new(theme.hero, 1.8));
    let corners = [(2.0, 0.0), (13.0, 6.0), (13.0, -6.0)];
    canvas.outline(
        &corners.map(|(out, across)| at + wanted * (ring + out) + wanted.perp() * across),
        Pen::new(color, 1.5),
    );
}
