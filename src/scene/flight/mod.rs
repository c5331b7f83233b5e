//! A flight in its world: the craft, where it has been and where it is going.

pub mod attempts;
pub mod backing;
pub mod clearance;
pub mod hud;
mod limits;
pub mod marks;
pub mod medal;
pub mod mission;
pub mod result;
pub mod verdict;
pub mod warnings;

use super::camera::Camera;
use super::ui::theme::Theme;
use super::world;
use super::world::{astronaut, battle, cargo, effects, lander, orbit, relics, terrain};
use crate::math::geometry::{Point, Rect, point};
use crate::math::vectors::{bearing, turned};
use crate::pilot::control::navigator::Direction;
use crate::sim::craft::tick::Craft;
use crate::sim::mission::outcome::Cause;
use crate::sim::recording::timeline::Role;
use crate::sim::recording::{FlightLog, Frame, Recording};
use crate::sim::round::gravity::nearest;
use crate::sim::world::World;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen, placed};

const RECENT_TICKS: f64 = 2_000.0;

/// Another flight on the same ground.
#[derive(Debug, Clone, Copy)]
pub struct Racer<'a> {
    pub log: &'a FlightLog,
    pub name: &'a str,
    pub color: Color,
}

/// What a player may switch on and off.
#[derive(Debug, Clone, Copy, Default)]
pub struct Aids<'a> {
    pub arrows: bool,
    pub shake: bool,
    pub rivals: &'a [Racer<'a>],
    /// Where the autopilot is bound.
    pub destination: Option<Point>,
    /// Which way the navigator says to point.
    pub direction: Option<&'a Direction>,
}

/// `backdrop` draws in the world's coordinates, behind the craft.
pub fn draw(
    canvas: &mut Canvas,
    moment: &Moment,
    camera: &Camera,
    aids: &Aids,
    theme: &Theme,
    backdrop: impl FnOnce(&mut Canvas),
) {
    let page = canvas.size();
    let shake = if aids.shake { effects::shake(moment) } else { Point::ZERO };
    let camera = camera.shifted(shake * page.y, page);
    terrain::draw_world_at(canvas, moment.scenery, &moment.world, &camera, theme, |canvas| {
        backdrop(canvas);
        limits(canvas, moment, theme);
        orbit::draw_path(canvas, moment, theme);
        if moment.scenery.air > 0.0 {
            effects::wind(canvas, moment, camera.bounds(page), theme);
        }
        // A mission crosses its own path, so only the latest of that is left.
        let lasts_ticks = if moment.scenario.is_mission() { RECENT_TICKS } else { f64::INFINITY };
        trail(canvas, moment, 0.36, lasts_ticks, theme);
        if moment.is_flying() {
            prediction(canvas, moment, theme);
        }
        if let Some(spot) = aids.destination {
            let corners = [(0.0, 8.0), (-6.0, 19.0), (6.0, 19.0)];
            standing_at(canvas, moment, spot, |canvas| canvas.outline(&corners, Pen::new(theme.hero, 1.3)));
        }
        relics::draw(canvas, moment, theme);
        aids.rivals.iter().for_each(|rival| {
            draw_ghost(canvas, &moment.world, rival.log, moment.time_s, rival.color.faded(0.5), theme)
        });
        battle::draw(canvas, moment, theme);
        world::mission::draw(canvas, moment, effects::shown(canvas, moment, &moment.craft).position(), theme);
        effects::exhaust_and_dust(canvas, moment, theme);
        match moment.ending.zip(moment.since_end_s()) {
            Some((ending, age_s)) if moment.is_wrecked() => {
                effects::wreck(canvas, moment, &ending, age_s, theme)
            }
            ending => {
                let stopped = Craft { thrust: 0.0, torque: 0.0, side_thrust: 0.0, ..moment.craft };
                let running = Craft { thrust: moment.apparent_thrust(), ..moment.craft };
                let craft = if ending.is_some() && !moment.is_parked() { &stopped } else { &running };
                let craft = effects::shown(canvas, moment, craft);
                let size = effects::craft_size(canvas, moment);
                battle::draw_rigging(canvas, moment, craft.position(), size, theme);
                lander::draw_sized(canvas, Some(&moment.world), &craft, size, theme.hero, theme);
            }
        }
        astronaut::draw_all(canvas, moment, theme);
        world::mission::label_pads(canvas, moment.scenery, &moment.entities, &hud::areas(page), theme);
    });
    if let Some(direction) = aids.direction {
        orbit::draw_marker(canvas, moment, &camera, direction, theme);
    }
    name_rivals(canvas, moment, aids.rivals, &camera, theme);
    if aids.arrows && moment.is_flying() {
        arrows(canvas, moment, &camera, theme);
    }
}

/// Draws a craft at a moment of its flight, any pod on its rope, and the way that it came, in the world's coordinates.
pub fn draw_ghost(
    canvas: &mut Canvas,
    world: &World,
    log: &FlightLog,
    time_s: f64,
    color: Color,
    theme: &Theme,
) {
    let (craft, frames) = (log.craft_at(time_s), log.frames_until(time_s));
    let path = frames.iter().step_by(frames.len() / 600 + 4).map(|frame| frame.craft.position());
    canvas.path(path.chain([craft.position()]), Pen::new(color.faded(0.9), 1.3));
    let thrust = if time_s < log.last.time_s() { craft.thrust } else { 0.0 };
    let pods = log.timeline.tracks.iter().filter(|track| track.role == Role::Pod);
    for pod in pods.map(|track| track.pose_at(craft.ticks)).filter(|pod| pod.loaded > 0.0) {
        let hook = lander::raised(&craft, lander::enlargement(canvas), Point::Y, 0.0).position();
        cargo::slung(
            canvas,
            [hook, pod.at],
            pod.loaded - pod.at.distance(craft.position()),
            None,
            color,
            theme,
        );
    }
    lander::draw(canvas, Some(world), &Craft { thrust, ..craft }, 1.0, color, theme);
}

/// Names stand to the left, one under another where they would meet, and clear of the instruments.
fn name_rivals(canvas: &mut Canvas, moment: &Moment, rivals: &[Racer], camera: &Camera, theme: &Theme) {
    const LINE: f64 = 16.0;
    let (page, reach) = (canvas.size(), lander::reach_px(camera.scale(canvas.size())));
    let own = camera.on_page(moment.craft.position(), page);
    let frame = Rect { min: point(370.0, 190.0), max: page - point(280.0, 150.0) };
    let mut taken = vec![Rect::new(own.x - reach, own.y - 46.0, 2.0 * reach + 100.0, 70.0)];
    // On a mission the craft's speed may stand to its left.
    taken.extend(moment.target().map(|_| Rect::new(own.x - reach - 100.0, own.y - 46.0, 100.0, 50.0)));
    for Racer { log, name, color } in rivals {
        let (at, style) = (
            camera.on_page(log.craft_at(moment.time_s).position(), page),
            theme.label().colored(color.faded(0.85)).right(),
        );
        let (name, wanted) = (name.to_uppercase(), at - point(reach + 8.0, 0.0));
        let mut end = wanted.clamp(frame.min, frame.max);
        let area = |end: Point| {
            Rect::new(end.x - style.width(&name), end.y - LINE / 2.0 + 0.5, style.width(&name), LINE - 1.0)
        };
        while taken.iter().any(|other| other.overlaps(area(end))) {
            end.y += LINE / 2.0;
        }
        taken.push(area(end));
        canvas.text(end, &name, style);
        if end.distance(wanted) > LINE {
            let (from, way) = (end + point(8.0, 0.0), (at - end).normalize_or_zero());
            canvas.arrow(from, from + way * 14.0, Pen::new(style.color, 1.1));
        }
    }
}

/// Draws in logical pixels, upright on the ground at a point of the world.
fn standing_at(canvas: &mut Canvas, moment: &Moment, at: Point, draw: impl FnOnce(&mut Canvas)) {
    let lean = nearest(moment.world.bodies(), at)
        .map_or(0.0, |(body, _)| bearing(at - moment.world.bodies()[body].at));
    canvas.with(placed(at, 1.0 / canvas.magnification(), lean), draw);
}

/// The ceiling and the ends show themselves as the craft comes near.
fn limits(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let (at, reach, horizon) = (moment.craft.position(), 220.0 / canvas.magnification(), moment.horizon);
    let ceiling = moment.scenario.world.ceiling;
    let walls = match (moment.scenery.ground().map(|ground| ground.bounds()), moment.globe()) {
        (Some(ends), _) => {
            vec![
                (at.with_x(ends.min.x), Point::Y),
                (at.with_x(ends.max.x), Point::Y),
                (at.with_y(ceiling), Point::X),
            ]
        }
        (_, Some(globe)) if reach < 0.2 * (globe.radius + ceiling) => {
            vec![(horizon.centre + horizon.up * (globe.radius + ceiling), horizon.up.perp())]
        }
        _ => Vec::new(),
    };
    for (nearest, along) in walls {
        let closeness = 1.0 - at.distance(nearest) / reach;
        if closeness > 0.0 {
            canvas.dashed(
                nearest - along * reach,
                nearest + along * reach,
                12.0,
                Pen::new(theme.astray.faded(closeness), 1.2),
            );
        }
    }
}

/// Warm where the engine burned. It fades out over `lasts_ticks`.
fn trail(canvas: &mut Canvas, moment: &Moment, brightness: f64, lasts_ticks: f64, theme: &Theme) {
    let pen = |thrust: f64| {
        Pen::new(
            theme
                .edge
                .toward(theme.flame.toward(theme.crashed, 0.6), thrust)
                .faded(brightness * (1.0 + 0.4 * thrust)),
            0.6 + 1.2 * brightness,
        )
    };
    let (frames, anchor) = (moment.past(), moment.anchor.map(|body| &moment.log.timeline.tracks[body]));
    // Seen from one of several bodies, an old path means little.
    let since = if anchor.is_some() && moment.world.bodies().len() > 1 {
        moment.craft.ticks - RECENT_TICKS
    } else {
        0.0
    };
    let left = |ticks: f64| 1.0 - ((moment.craft.ticks - ticks) / lasts_ticks).powi(2);
    let first = frames.partition_point(|frame| frame.craft.ticks < since);
    let stride =
        if moment.world.has_orbits() { frames.len() / 6_000 + 1 } else { 5 * (frames.len() / 20_000 + 1) };
    let mut points = frames[first..].iter().step_by(stride).map(|Frame { craft, .. }| {
        let carried = anchor.map_or(Point::ZERO, |body| moment.horizon.centre - body.pose_at(craft.ticks).at);
        (craft.position() + carried, pen(craft.thrust).faded(left(craft.ticks)))
    });
    let Some(mut from) = points.next() else { return };
    for to in points {
        if to.1.color.alpha > 0.0 {
            canvas.line(from.0, to.0, to.1);
        }
        from = to;
    }
    let end = moment.craft.position();
    canvas.line(from.0, end, from.1);
    if moment.is_wrecked() {
        canvas.line(end, moment.scenery.touch_point([from.0, end]), from.1);
    }
}

fn prediction(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let Some(forecast) = moment.forecast else { return };
    let pixel = 1.0 / canvas.magnification();
    let (mut last, centre) = (moment.craft.position(), moment.horizon.centre);
    let fading = 0.4 / forecast.path.len().max(50) as f64;
    for (index, at) in forecast.path.iter().map(|&at| centre + at).enumerate() {
        if at.distance(last) > 6.0 * pixel
            && at.distance(moment.craft.position()) > 2.2 * lander::enlargement(canvas)
        {
            canvas.dot(at, Pen::new(theme.text.faded(0.85 - fading * index as f64), 1.9));
            last = at;
        }
    }
    if let Some(impact) = forecast.impact.filter(|_| moment.altitude() > 3.0) {
        let Some((spot, on_pad)) = moment.world.ground_touched(centre + impact) else { return };
        let pen = Pen::new(if on_pad { theme.landed } else { theme.dim }, 1.3);
        standing_at(canvas, moment, spot, |canvas| canvas.path([(-5.0, 13.0), (0.0, 5.0), (5.0, 13.0)], pen));
    }
}

fn arrows(canvas: &mut Canvas, moment: &Moment, camera: &Camera, theme: &Theme) {
    let (craft, spec) = (&moment.craft, &moment.scenario.craft);
    let push = spec.thrust / moment.mass();
    let (from, gravity) =
        (camera.on_page(craft.position(), canvas.size()), moment.world.gravity_at(craft.position()));
    let pixels_per_acceleration = 120.0 / push.max(gravity.length()).max(1e-6);
    let velocity = craft.velocity() - moment.horizon.velocity;
    let speed = velocity.length();
    let arrows = [
        ("velocity", velocity * 26.0 / speed.max(1e-6).sqrt().max(speed / 7.0), theme.hero, 1.0),
        (
            "thrust",
            point(craft.sin, craft.cos) * craft.thrust * push * pixels_per_acceleration,
            theme.flame,
            1.0,
        ),
        ("gravity", gravity * pixels_per_acceleration, theme.dim, -1.0),
        ("net", moment.acceleration() * pixels_per_acceleration, theme.landed, 1.0),
    ];
    let mut taken: Vec<Point> = Vec::new();
    for (name, vector, color, side) in arrows.into_iter().filter(|arrow| arrow.1.length() > 6.0) {
        let tip = from + camera.on_page_along(vector);
        canvas.arrow(from, tip, Pen::new(color, 1.4));
        let mut at = tip + point(side * 14.0, 0.0);
        while side > 0.0
            && taken.iter().any(|other| (other.y - at.y).abs() < 14.0 && (other.x - at.x).abs() < 70.0)
        {
            at.y += 7.0;
        }
        taken.extend((side > 0.0).then_some(at));
        canvas.text(at, name, if side > 0.0 { theme.small() } else { theme.small().right() }.colored(color));
    }
}

/// An extent that holds a whole flight.
pub fn extent(recording: &Recording, scenery: &Scenery) -> Rect {
    let path =
        Rect::around(recording.log.frames.iter().map(|frame| turned(frame.craft.position(), -scenery.roll)));
    scenery.extent.union(path.grown(0.06 * path.size().max_element()))
}

/// The whole path, with the craft strobed along it at even times wherever it has room. Bodies are where
/// they were at its end.
pub fn draw_strobed(
    canvas: &mut Canvas,
    recording: &Recording,
    scenery: &Scenery,
    camera: &Camera,
    theme: &Theme,
) {
    let last = recording.moment(scenery, recording.duration_s());
    terrain::draw_world_at(canvas, scenery, &last.world, camera, theme, |canvas| {
        let (outcome, size) = (recording.ending.outcome, lander::enlargement(canvas));
        let draw = |canvas: &mut Canvas, moment: &Moment, craft: &Craft<f64>, color: Color| {
            let shown = effects::shown(canvas, moment, craft);
            world::mission::draw_load(
                canvas,
                moment,
                shown.position(),
                theme.flame.faded(f64::from(color.alpha)),
                theme,
            );
            lander::draw_sized(canvas, Some(&last.world), &shown, size, color, theme)
        };
        battle::draw_forces(canvas, scenery, &last.entities, theme);
        world::mission::draw_whole(canvas, &last, theme);
        // The path is left in the world's own frame, with no body to carry it along.
        let inertial = Moment { anchor: None, ..recording.moment(scenery, last.time_s) };
        trail(canvas, &inertial, 0.6, f64::INFINITY, theme);
        let mut later = vec![last.craft.position()];
        // A mission comes back along its own path, where the later flashes, with their loads, have the room.
        let avoided = if recording.scenario.is_mission() { usize::MAX } else { 1 };
        for flash in (0..60).rev() {
            let moment = recording.moment(scenery, recording.duration_s() * f64::from(flash) / 60.0);
            let (at, room) = (moment.craft.position(), (4.2 + 2.0 * moment.craft.thrust) * size);
            if later.iter().rev().take(avoided).all(|other| at.distance(*other) > room) {
                draw(canvas, &moment, &moment.craft, theme.hero.faded(0.5 + 0.4 * f64::from(flash) / 60.0));
                later.push(at);
            }
        }
        let color = if outcome.is_safe() || outcome.cause() == Some(Cause::PodBroken) {
            theme.hero
        } else {
            theme.outcome(outcome)
        };
        draw(canvas, &last, &Craft { thrust: 0.0, ..last.craft }, color);
        astronaut::draw_all(canvas, &last, theme);
        world::mission::label_pads(canvas, scenery, &scenery.layout.at_start, &[], theme);
    });
}
