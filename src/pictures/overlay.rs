//! Several flights over one ground, each in a colour of its own and with its name.

use super::flights::wide_area;
use super::{Framing, caption};
use crate::math::geometry::{Point, Rect, point};
use crate::run::crowd::Standing;
use crate::scene::camera::Camera;
use crate::scene::flight::result;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::world::{mission, terrain};
use crate::scene::{flight, lab};
use crate::sim::recording::Recording;
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, Color, Pen};

/// There are colours for seven. Beyond that only the names tell them apart.
pub const MOST_FLIGHTS: usize = 12;
const ROW: f64 = 19.0;
/// Places along a path that are tried for its name.
const STOPS: u32 = 60;

pub struct NamedFlight {
    pub name: String,
    pub standing: Standing,
    pub recording: Recording,
}

/// The ground is that of the first. `line` goes under the heading. With a time, each flight is shown as far as it had come.
pub fn overlay_picture(flights: &[NamedFlight], line: &str, framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), first) = (framing.canvas(), &flights[0].recording);
    let (page, scenery) = (canvas.size(), first.scenery());
    let extent =
        flights.iter().map(|each| flight::extent(&each.recording, &scenery)).fold(Rect::EMPTY, Rect::union);
    let camera = framing.camera_on(&scenery, extent, wide_area(page), page);
    let colors: Vec<Color> = theme.series().into_iter().cycle().take(flights.len()).collect();
    let time_s = framing.time_s.unwrap_or(f64::MAX);
    let world = first.moment(&scenery, time_s.min(first.duration_s())).world;
    terrain::draw_world_at(&mut canvas, &scenery, &world, &camera, &theme, |canvas| {
        mission::draw_things(canvas, &scenery, &scenery.layout.at_start, None, &theme);
        mission::label_pads(canvas, &scenery, &scenery.layout.at_start, &[], &theme);
        for (NamedFlight { recording, .. }, &color) in flights.iter().zip(&colors) {
            flight::draw_ghost(
                canvas,
                &world,
                &recording.log,
                time_s.min(recording.duration_s()),
                color,
                &theme,
            );
        }
    });
    framing.draw_axes(&mut canvas, &camera);
    if framing.interface {
        let corner =
            if framing.figure { point(MARGIN + 80.0, MARGIN + 100.0) } else { point(MARGIN, MARGIN + 76.0) };
        let taken = legend(&mut canvas, corner, flights, &colors, &theme);
        let at = framing.time_s.map_or(String::new(), |time_s| format!(", at {time_s} s"));
        caption(&mut canvas, &first.scenario.name, &format!("{line}{at}"), &theme);
        let paths: Vec<Vec<Point>> =
            flights.iter().map(|each| stops(&each.recording, time_s, &camera, page)).collect();
        name_paths(&mut canvas, flights, &paths, &colors, taken, &theme);
    }
    canvas.finish()
}

/// Lists the flights from the best down. Returns the area that it takes.
fn legend(
    canvas: &mut Canvas,
    corner: Point,
    flights: &[NamedFlight],
    colors: &[Color],
    theme: &Theme,
) -> Rect {
    let small = theme.small();
    let mut rows: Vec<(&NamedFlight, Color)> = flights.iter().zip(colors.iter().copied()).collect();
    rows.sort_by_key(|(flight, _)| flight.standing.rank().unwrap_or(usize::MAX));
    let name = |flight: &NamedFlight| small.shortened(&flight.name, 150.0);
    let widest = |text: &dyn Fn(&NamedFlight) -> String| {
        flights.iter().map(|flight| small.width(&text(flight))).fold(0.0, f64::max)
    };
    let column = 62.0 + widest(&name);
    let area = Rect::new(
        corner.x,
        corner.y - ROW / 2.0,
        column + widest(&result_words) + 10.0,
        ROW * rows.len() as f64,
    );
    if !theme.plain {
        lab::corner_scrim(canvas, area.max - 30.0, theme);
    }
    for (row, (flight, color)) in rows.into_iter().enumerate() {
        let at = corner + point(0.0, ROW * row as f64);
        canvas.text(at, &flight.standing.rank().map_or("-".to_owned(), |rank| rank.to_string()), small);
        canvas.line(at + point(22.0, 0.0), at + point(36.0, 0.0), Pen::new(color, 2.2));
        canvas.text(at + point(46.0, 0.0), &name(flight), small.colored(theme.text));
        canvas.text(at + point(column, 0.0), &result_words(flight), small);
    }
    area.including(Point::ZERO)
}

/// What an altered file claims is left out.
fn result_words(NamedFlight { standing, recording, .. }: &NamedFlight) -> String {
    let outcome = result::headline(&recording.ending).to_lowercase();
    let figures =
        format!("{outcome} · {:.1} s · {:.0} kg", recording.duration_s(), recording.ending.craft.fuel_used);
    match standing.problem() {
        Some(_) if matches!(standing, Standing::Altered(_)) => "altered, or from another version".to_owned(),
        Some((kind, _)) => format!("{figures} · {kind}"),
        None if recording.assisted => format!("{figures} · assisted"),
        None => figures,
    }
}

/// Points of a flight on the page, evenly spaced in time.
fn stops(recording: &Recording, time_s: f64, camera: &Camera, page: Point) -> Vec<Point> {
    let step_s = time_s.min(recording.duration_s()) / f64::from(STOPS);
    (0..=STOPS)
        .map(|stop| camera.on_page(recording.log.craft_at(step_s * f64::from(stop)).position(), page))
        .collect()
}

/// Each name goes beside its path, where that is furthest from all the others.
fn name_paths(
    canvas: &mut Canvas,
    flights: &[NamedFlight],
    paths: &[Vec<Point>],
    colors: &[Color],
    legend: Rect,
    theme: &Theme,
) {
    let (mut taken, page) = (vec![legend], canvas.bounds().grown(-MARGIN));
    for (own, (flight, &color)) in flights.iter().zip(colors).enumerate() {
        let (style, name) = (theme.body().colored(color), theme.body().shortened(&flight.name, 180.0));
        let size = point(style.width(&name), 18.0);
        let clearance = |area: Rect, path: &[Point]| {
            path.iter().map(|&at| at.distance(at.clamp(area.min, area.max))).fold(f64::MAX, f64::min)
        };
        let room = |area: &Rect| {
            let others = paths.iter().enumerate().filter(|(other, _)| *other != own);
            let apart = others.map(|(_, path)| clearance(*area, path)).fold(f64::MAX, f64::min);
            apart.min(60.0) + 4.0 * clearance(*area, &paths[own]).min(8.0)
        };
        let middle = &paths[own][STOPS as usize / 6..STOPS as usize * 5 / 6];
        let beside = middle.iter().flat_map(|&at| {
            [-1.0, 1.0].map(|side| Rect::centred(at + Point::X * side * (size.x / 2.0 + 14.0), size))
        });
        let is_free = |area: &Rect| {
            page.contains(area.min)
                && page.contains(area.max)
                && !taken.iter().any(|other| other.overlaps(*area))
        };
        if let Some(area) = beside.filter(is_free).max_by(|a, b| room(a).total_cmp(&room(b))) {
            canvas.text(area.centre(), &name, style.centred());
            taken.push(area);
        }
    }
}
