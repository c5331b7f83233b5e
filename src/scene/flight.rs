//! A flight in its world: the craft, where it has been and where it is going.

use super::camera::Camera;
use super::theme::Theme;
use super::{effects, lander, terrain};
use crate::math::geometry::{Point, Rect, point};
use crate::sim::recording::{Frame, Recording};
use crate::sim::tick::Craft;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen};

/// What a player may switch on and off.
#[derive(Debug, Clone, Copy, Default)]
pub struct Aids<'a> {
    pub arrows: bool,
    pub shake: bool,
    /// Other flights on the same ground, with their names.
    pub rivals: &'a [(Craft<f64>, &'a str, Color)],
    /// Where the autopilot is bound.
    pub destination: Option<Point>,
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
    let camera = Camera { centre: camera.centre + shake * camera.height_m, ..*camera };
    terrain::draw_world(canvas, moment.scenery, &camera, theme, |canvas| {
        backdrop(canvas);
        limits(canvas, moment, theme);
        if moment.scenery.has_air {
            effects::wind(canvas, moment, camera.view(page), theme);
        }
        trail(canvas, moment.past, moment.craft.position(), 0.36, theme);
        if moment.ending.is_none() {
            prediction(canvas, moment, theme);
        }
        if let Some(spot) = aids.destination {
            let pixel = 1.0 / canvas.magnification();
            canvas.outline(
                &[(0.0, 8.0), (-6.0, 19.0), (6.0, 19.0)].map(|corner| spot + Point::from(corner) * pixel),
                Pen::new(theme.hero, 1.3),
            );
        }
        aids.rivals.iter().for_each(|(craft, _, color)| lander::draw(canvas, craft, color.faded(0.5), theme));
        effects::exhaust_and_dust(canvas, moment, theme);
        match moment.ending.zip(moment.since_end_s()) {
            Some((ending, age_s)) if ending.outcome.cause().is_some() => {
                effects::wreck(canvas, moment, &ending, age_s, theme)
            }
            Some(_) => lander::draw(
                canvas,
                &Craft { thrust: 0.0, torque: 0.0, shove: 0.0, ..moment.craft },
                theme.hero,
                theme,
            ),
            None => lander::draw(canvas, &moment.craft, theme.hero, theme),
        }
    });
    // A rival's name shows only while it is clear of the player, the other names and the instruments.
    let mut taken = vec![camera.on_page(moment.craft.position(), page)];
    for (craft, name, color) in aids.rivals {
        let at = camera.on_page(craft.position(), page);
        if Rect::centred(page / 2.0, page - point(520.0, 240.0)).contains(at)
            && taken.iter().all(|other| other.distance(at) > 70.0)
        {
            canvas.text(
                at - point(0.0, 24.0 + 1.5 * camera.scale(page).max(6.0)),
                name,
                theme.label().colored(color.faded(0.75)).centred(),
            );
            taken.push(at);
        }
    }
    if aids.arrows && moment.ending.is_none() {
        arrows(canvas, moment, camera.on_page(moment.craft.position(), page), theme);
    }
}

/// The ceiling and the ends show themselves as the craft comes near.
fn limits(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let (ends, at, reach) =
        (moment.scenery.ground.bounds(), moment.craft.position(), 220.0 / canvas.magnification());
    let walls = [
        (at.with_x(ends.min.x), Point::Y),
        (at.with_x(ends.max.x), Point::Y),
        (at.with_y(moment.scenario.world.ceiling), Point::X),
    ];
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

/// Warm where the engine burned.
fn trail(canvas: &mut Canvas, frames: &[Frame], now: Point, brightness: f64, theme: &Theme) {
    let pen = |thrust: f64| {
        Pen::new(
            theme
                .edge
                .toward(theme.flame.toward(theme.crashed, 0.6), thrust)
                .faded(brightness * (1.0 + 0.4 * thrust)),
            0.6 + 1.2 * brightness,
        )
    };
    let mut points = frames
        .iter()
        .step_by(5 * (frames.len() / 20_000 + 1))
        .map(|frame| (frame.craft.position(), frame.craft.thrust));
    let Some(mut from) = points.next() else { return };
    for to in points {
        canvas.line(from.0, to.0, pen(to.1));
        from = to;
    }
    canvas.line(from.0, now, pen(from.1));
}

fn prediction(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let Some(forecast) = moment.forecast else { return };
    let pixel = 1.0 / canvas.magnification();
    let mut last = moment.craft.position();
    for (index, &at) in forecast.path.iter().enumerate() {
        if at.distance(last) > 6.0 * pixel
            && at.distance(moment.craft.position()) > 2.2 * lander::enlargement(canvas)
        {
            canvas.dot(at, Pen::new(theme.text.faded(0.85 - 0.008 * index as f64), 1.9));
            last = at;
        }
    }
    if let Some(impact) = forecast.impact.filter(|_| moment.altitude() > 3.0) {
        let spot = moment.scenery.ground.nearest(impact).0;
        let on_pad =
            moment.scenery.ground.pads().iter().any(|pad| pad.spans(spot.x) && pad.centre.y == spot.y);
        let pen = Pen::new(if on_pad { theme.landed } else { theme.dim }, 1.3);
        canvas.path(
            [(-5.0, 13.0), (0.0, 5.0), (5.0, 13.0)].map(|corner| spot + Point::from(corner) * pixel),
            pen,
        );
    }
}

fn arrows(canvas: &mut Canvas, moment: &Moment, from: Point, theme: &Theme) {
    let (craft, spec) = (&moment.craft, &moment.scenario.craft);
    let push = spec.thrust / (spec.full_mass() - craft.fuel_used);
    let pixels_per_acceleration = 120.0 / push.max(moment.scenario.world.gravity).max(1e-6);
    let speed = craft.velocity().length();
    let arrows = [
        ("velocity", craft.velocity() * 26.0 / speed.max(1e-6).sqrt().max(speed / 7.0), theme.hero, 1.0),
        (
            "thrust",
            point(craft.sin, craft.cos) * craft.thrust * push * pixels_per_acceleration,
            theme.flame,
            1.0,
        ),
        ("gravity", point(0.0, -moment.scenario.world.gravity) * pixels_per_acceleration, theme.dim, -1.0),
        ("net", moment.acceleration() * pixels_per_acceleration, theme.landed, 1.0),
    ];
    let mut taken: Vec<Point> = Vec::new();
    for (name, vector, color, side) in arrows.into_iter().filter(|arrow| arrow.1.length() > 6.0) {
        let tip = from + vector * point(1.0, -1.0);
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

/// A view that holds a whole flight.
pub fn extent(recording: &Recording, scenery: &Scenery) -> Rect {
    let path = Rect::around(recording.frames.iter().map(|frame| frame.craft.position()));
    scenery.stage.union(path.grown(0.06 * path.size().max_element()))
}

/// The whole path, with the craft strobed along it at even times wherever it has room.
pub fn draw_strobed(
    canvas: &mut Canvas,
    recording: &Recording,
    scenery: &Scenery,
    camera: &Camera,
    theme: &Theme,
) {
    terrain::draw_world(canvas, scenery, camera, theme, |canvas| {
        let (end, size) = (recording.ending, lander::enlargement(canvas));
        trail(canvas, &recording.frames, end.craft.position(), 0.6, theme);
        let mut later = end.craft.position();
        for flash in (0..60).rev() {
            let craft = recording.craft_at(recording.duration_s() * f64::from(flash) / 60.0);
            if craft.position().distance(later) > (4.2 + 2.0 * craft.thrust) * size {
                lander::draw(canvas, &craft, theme.hero.faded(0.5 + 0.4 * f64::from(flash) / 60.0), theme);
                later = craft.position();
            }
        }
        let color = if end.outcome.is_safe() { theme.hero } else { theme.outcome(end.outcome) };
        lander::draw(canvas, &Craft { thrust: 0.0, ..end.craft }, color, theme);
    });
}
