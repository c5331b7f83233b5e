//! The instruments. They keep to the edges, and leave the middle of the page to the flight.

use super::clearance::Targets;
use super::limits::{safe_light, speed_at_hand};
use super::{backing, medal, mission, warnings};
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::control::navigator::Direction;
use crate::scenario::{Criterion, Handling, Medal};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::{bar, clock, entry, length, rounded};
use crate::scene::world::orbit;
use crate::sim::mission::outcome::Cause;
use crate::snapshot::flight::Moment;
use crate::snapshot::mission::PodFacts;
use crate::strokes::{Canvas, Color, Pen, TextStyle, placed};
use crate::words::grouped;

pub(super) const COLUMN: f64 = 200.0;
const ROW: f64 = 25.0;
/// On a round world the SAFE light shows only under this, or lower over a small body.
const LANDING_HEIGHT_M: f64 = 5_000.0;

/// What the HUD shows that is the player's and not the flight's.
#[derive(Debug, Clone, Default)]
pub struct Cockpit {
    /// The level that the throttle falls back to.
    pub held_throttle: f64,
    /// Such as who is flying, or how fast time runs.
    pub notes: Vec<String>,
    /// The leg has ended, but no result is on show.
    pub carries_on: bool,
    pub direction: Option<Direction>,
    /// Which way the route to a mission's target sets out, where rock stands between.
    pub way: Option<Point>,
    /// A briefing takes the foot of the page.
    pub is_briefing: bool,
    /// Every figure of an orbit, and not only those that the stage needs.
    pub all_readouts: bool,
    /// The best medal that can still be won, and the fuel or time that it allows.
    pub medal: Option<(Medal, f64)>,
    /// How much more fuel or time it has spent than each of some other flights had, with their labels.
    pub gaps: Vec<(&'static str, f64)>,
}

pub fn cause_words(cause: Cause) -> String {
    cause.name().replace('_', " ")
}

pub fn draw(canvas: &mut Canvas, moment: &Moment, cockpit: &Cockpit, camera: &Camera, theme: &Theme) {
    // The panel of results takes the right of the page once the flight is over.
    let flying = moment.is_flying();
    let has_orbits = moment.world.has_orbits();
    let targets = Targets::of(moment, camera, canvas.size());

    let is_under_way = moment.ending.is_none() || cockpit.carries_on;
    let left = |canvas: &mut Canvas| {
        let below = motion(canvas, moment, theme);
        mission::orbit_figures(canvas, moment, below, cockpit.all_readouts, theme);
        mission::armament(canvas, moment, below, theme);
    };
    let right = |canvas: &mut Canvas| supplies(canvas, moment, cockpit, theme);
    let columns: [&dyn Fn(&mut Canvas); 2] = [&left, &right];
    for column in &columns[..1 + usize::from(is_under_way)] {
        let area = backing::area_of(canvas.size(), theme, column);
        targets.draw_clear(
            canvas,
            area.as_slice(),
            |area| area,
            |canvas, area| backing::fill(canvas, area, backing::WIDE, theme),
        );
        column(canvas);
    }
    if is_under_way && !cockpit.is_briefing {
        mission::stage_card(canvas, moment, &targets, theme);
        mission::pad_pointer(canvas, moment, camera, theme);
        mission::target_arrow(canvas, moment, camera, cockpit.way, theme);
        orbit::draw_labels(canvas, moment, camera, cockpit.direction.as_ref(), theme);
    }
    if flying {
        if (!has_orbits && !moment.is_slung())
            || moment
                .globe()
                .is_some_and(|globe| moment.altitude() < LANDING_HEIGHT_M.min(60.0 + globe.radius / 3.0))
        {
            safe_light(canvas, moment, theme);
            if !cockpit.is_briefing {
                speed_at_hand(canvas, moment, camera, theme);
            }
        }
        warnings::draw(canvas, moment, cockpit, &targets, theme);
        if !moment.scenario.is_mission() {
            pad_pointers(canvas, moment, camera, theme);
        }
    }
}

/// The parts of the page that instruments may take. Words that belong to the world keep out of these.
pub fn areas(page: Point) -> [Rect; 4] {
    let width = MARGIN + COLUMN + 24.0;
    [
        Rect::new(0.0, 0.0, width, 400.0),
        Rect::new(page.x - width, 0.0, width, 320.0),
        Rect::new(0.0, 0.0, page.x, 190.0),
        Rect::new(0.0, page.y - 44.0, page.x, 44.0),
    ]
}

fn reading(
    canvas: &mut Canvas,
    top_left: Point,
    name: &str,
    value: &str,
    unit: &str,
    color: Color,
    theme: &Theme,
) {
    let right = top_left.x + COLUMN - 36.0;
    entry(
        canvas,
        [top_left.x, right],
        top_left.y,
        (name, theme.label()),
        (value, TextStyle::new(12.5, color)),
    );
    canvas.text(point(right + 7.0, top_left.y + 1.5), unit, theme.small());
}

/// Returns where a next row would be.
fn motion(canvas: &mut Canvas, moment: &Moment, theme: &Theme) -> f64 {
    let (craft, limits) = (&moment.level(), &moment.scenario.landing);
    let load = moment.hanging_load();
    let (altitude, unit) = length(load.map_or_else(|| moment.altitude(), |(_, pod)| moment.height_of(&pod)));
    let altitude =
        if altitude.len() > 4 { altitude.split('.').next().unwrap_or_default() } else { &altitude };
    canvas.text(
        point(MARGIN, MARGIN + 4.0),
        if load.is_some() { "POD'S ALTITUDE" } else { "ALTITUDE" },
        theme.label(),
    );
    let width = canvas.text(point(MARGIN - 2.0, MARGIN + 35.0), altitude, TextStyle::new(27.0, theme.text));
    canvas.text(point(MARGIN + width + 5.0, MARGIN + 43.0), unit, theme.body().colored(theme.dim));

    let judged = |value: f64, limit: f64| if value.abs() < limit { theme.landed } else { theme.text };
    let directed = |value: f64, decimals: usize, [less, more]: [&str; 2]| {
        let size = rounded(value.abs(), decimals);
        let arrow = if size.contains(|c: char| c > '0') { if value < 0.0 { less } else { more } } else { "" };
        format!("{arrow} {size}")
    };
    let speed = craft.velocity().length();
    let decimals = usize::from(speed < 1_000.0);
    let mut rows = vec![
        ("SPEED", rounded(speed, decimals), "m/s", judged(speed, limits.max_speed)),
        (
            "VERTICAL",
            directed(craft.vy, decimals, ["↓", "↑"]),
            "m/s",
            judged(craft.vy, limits.vertical_limit()),
        ),
        (
            "ACROSS",
            directed(craft.vx, decimals, ["←", "→"]),
            "m/s",
            judged(craft.vx, limits.horizontal_limit()),
        ),
        ("ANGLE", directed(craft.angle, 0, ["←", "→"]), "°", judged(craft.angle, limits.max_tilt)),
    ];
    if moment.scenario.craft.handling == Handling::Thrusters {
        rows.push(("SPIN", directed(craft.spin, 0, ["←", "→"]), "°/s", theme.text));
    }
    if let Some(forecast) = moment.forecast.filter(|_| moment.scenery.air > 0.0) {
        rows.push(("WIND", directed(forecast.wind, 1, ["←", "→"]), "m/s", theme.text));
    }
    if let Some((PodFacts { mass, .. }, _)) = moment.load() {
        rows.push((
            "POD",
            grouped(mass.round() as u64),
            "kg",
            if load.is_some() { theme.flame } else { theme.dim },
        ));
    }
    if let crew @ 1.. = moment.crew_aboard() {
        rows.push(("CREW ABOARD", crew.to_string(), "", theme.text));
    }
    let mut y = MARGIN + 76.0;
    for (name, value, unit, color) in rows {
        reading(canvas, point(MARGIN, y), name, &value, unit, color, theme);
        y += ROW;
    }
    canvas.with(placed(point(MARGIN + COLUMN - 30.0, MARGIN + 28.0), 1.0, 0.0), |canvas| {
        attitude(canvas, moment, theme)
    });
    y
}

/// A dial: the safe tilt as an arc, the heading as a needle, thrust along it and spin around it.
fn attitude(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    const RADIUS: f64 = 24.0;
    let craft = &moment.level();
    let bearing = |degrees: f64| (degrees - 90.0).to_radians();
    let (limit, heading) = (moment.scenario.landing.max_tilt, Point::from_angle(bearing(craft.angle)));
    canvas.circle(Point::ZERO, RADIUS, Pen::new(theme.faint, 1.0));
    canvas.arc(Point::ZERO, RADIUS, [bearing(-limit), bearing(limit)], Pen::new(theme.landed, 2.0));
    canvas.line(heading.perp() * 9.0, heading.perp() * -9.0, Pen::new(theme.text, 1.2));
    canvas.line(Point::ZERO, heading * (RADIUS + 4.0), Pen::new(theme.text, 1.2));
    if craft.thrust > 0.02 && moment.ending.is_none() {
        canvas.line(Point::ZERO, heading * -(RADIUS - 3.0) * craft.thrust, Pen::new(theme.flame, 3.0));
    }
    if craft.spin.abs() > 0.5 {
        canvas.arc(
            Point::ZERO,
            RADIUS + 4.0,
            [bearing(craft.angle), bearing(craft.angle + craft.spin.clamp(-300.0, 300.0))],
            Pen::new(theme.dim, 1.6),
        );
    }
}

fn supplies(canvas: &mut Canvas, moment: &Moment, cockpit: &Cockpit, theme: &Theme) {
    let (left, right) = (canvas.size().x - MARGIN - COLUMN, canvas.size().x - MARGIN);
    let (spec, craft) = (&moment.scenario.craft, &moment.craft);
    let fuel_color = match moment.fuel_warning() {
        _ if moment.is_refuelling() => theme.landed,
        Some(_) => theme.crashed,
        None => theme.text,
    };
    let thrust_left = moment.thrust_left().unwrap_or(1.0);
    let gauges = [
        (
            if moment.is_refuelling() { "REFUELLING" } else { "FUEL" },
            rounded((spec.fuel - craft.fuel_lacking()).max(0.0), 0),
            "kg",
            moment.fuel_fraction(),
            fuel_color,
        ),
        ("THROTTLE", rounded(100.0 * craft.valve, 0), "%", craft.valve * thrust_left, theme.flame),
    ];
    let mut y = MARGIN + 6.0;
    for (name, value, unit, fraction, color) in gauges {
        reading(
            canvas,
            point(left, y),
            name,
            &value,
            unit,
            if unit == "kg" { color } else { theme.text },
            theme,
        );
        bar(canvas, point(left, y + 17.0), point(right, y + 17.0), fraction, color, theme);
        y += 42.0;
    }
    if thrust_left < 1.0 {
        // The part of the bar that the engine can no longer reach is struck out.
        for x in (((COLUMN * thrust_left) as u32 + 4)..COLUMN as u32).step_by(7).map(f64::from) {
            let at = point(left + x, y - 25.0);
            canvas.line(at + point(-2.5, 4.0), at + point(2.5, -4.0), Pen::new(theme.crashed, 1.2));
        }
    }
    let judged_by = moment.scenario.judged_by;
    let allowance =
        cockpit.medal.map(|(medal, limit)| (medal, limit - judged_by.cost(craft.fuel_used, moment.time_s)));
    // The mark is where the fuel will stand when the medal's share is spent, if this tank holds that much.
    if let Some((medal, allowed_kg)) = allowance.filter(|_| judged_by == Criterion::Fuel)
        && craft.fuel_lacking() + allowed_kg <= spec.fuel
    {
        let at = point(right - COLUMN * (craft.fuel_lacking() + allowed_kg) / spec.fuel, MARGIN + 23.0);
        canvas.line(at - point(0.0, 6.0), at + point(0.0, 6.0), Pen::new(medal::color(medal, theme), 2.2));
    }
    if moment.scenario.is_mission() || thrust_left < 1.0 {
        let hover = moment.hover_throttle();
        // This mark moves as the rope takes the weight, and turns amber where the engine cannot hold it.
        let tip = point(left + COLUMN * (hover * thrust_left).min(1.0), y - 22.0);
        let color = if hover < 1.0 { theme.landed } else { theme.crashed };
        canvas.outline(&[tip, tip + point(4.0, 7.0), tip + point(-4.0, 7.0)], Pen::new(color, 1.2));
    }
    if cockpit.held_throttle > 0.0 {
        let x = left + COLUMN * cockpit.held_throttle * thrust_left;
        canvas.line(point(x, y - 30.0), point(x, y - 20.0), Pen::new(theme.hero, 1.5));
    }
    if let Some(direction) = cockpit.direction.filter(|direction| direction.wait_s == 0.0) {
        let tip = point(left + COLUMN * direction.throttle * thrust_left, y - 22.0);
        canvas.outline(&[tip, tip + point(4.0, 7.0), tip + point(-4.0, 7.0)], Pen::new(theme.flame, 1.2));
    }
    if let Some((medal, allowed)) = allowance {
        let name = medal.name().to_uppercase();
        reading(
            canvas,
            point(left, y),
            &name,
            &rounded(allowed, 0),
            judged_by.unit(),
            medal::color(medal, theme),
            theme,
        );
        medal::draw(canvas, point(left - 16.0, y), 8.0, medal, theme);
        y += ROW;
    }
    for &(label, gap) in &cockpit.gaps {
        let (sign, color) = if gap >= 0.5 { ("+", theme.crashed) } else { ("", theme.landed) };
        reading(
            canvas,
            point(left, y),
            label,
            &format!("{sign}{}", rounded(gap, 0)),
            judged_by.unit(),
            color,
            theme,
        );
        y += ROW;
    }
    if moment.world.has_orbits() && !moment.scenario.world.sandbox {
        reading(
            canvas,
            point(left, y),
            "DELTA-V",
            &rounded(moment.delta_v_left(), 0),
            "m/s",
            theme.text,
            theme,
        );
        y += ROW;
    }
    let time_left = (moment.scenario.world.time_limit - craft.time_s()).max(0.0);
    if !moment.scenario.world.sandbox {
        let style = TextStyle::new(12.5, if time_left < 15.0 { theme.astray } else { theme.text });
        // Hours need the room that a unit would take.
        let sides = [left, if moment.scenario.world.time_limit < 3_600.0 { right - 36.0 } else { right }];
        entry(canvas, sides, y, ("TIME LEFT", theme.label()), (&clock(time_left.ceil()), style));
        y += ROW;
    }
    let place = format!("{} · seed {}", moment.scenario.name, moment.seed);
    y = canvas.paragraph(
        point(left, y),
        COLUMN + 20.0,
        &theme.small().shortened(&place, 4.0 * COLUMN),
        theme.small(),
    ) - theme.small().line_height();
    for note in &cockpit.notes {
        y += 21.0;
        canvas.text(
            point(left, y),
            &theme.label().shortened(note, COLUMN + 20.0),
            theme.label().colored(theme.text),
        );
    }
}

/// The nearest pad out of view on each side gets a pointer at the edge of the page.
fn pad_pointers(canvas: &mut Canvas, moment: &Moment, camera: &Camera, theme: &Theme) {
    let Some(ground) = moment.scenery.ground() else { return };
    let (page, from) = (canvas.size(), moment.craft.position());
    let foot = if moment.stage().is_some() { 250.0 } else { 110.0 };
    let top = if moment.scenery.forces.is_some() { 375.0 } else { 280.0 };
    for (side, top, foot) in [(-1.0, top, 110.0), (1.0, 330.0, foot)] {
        let frame = Rect { min: point(MARGIN, top), max: page - point(MARGIN, foot) };
        let hidden = ground.pads().iter().filter(|pad| (pad.centre.x - from.x).signum() == side);
        let hidden = hidden
            .filter(|pad| !camera.view(page).overlaps(Rect::centred(pad.centre, point(pad.width, 0.0))));
        let Some(pad) = hidden.min_by(|a, b| from.distance(a.centre).total_cmp(&from.distance(b.centre)))
        else {
            continue;
        };
        let target = camera.on_page(pad.centre, page);
        // A little above the pad's own level, which is where the ground's line runs.
        let at = (target - point(0.0, 40.0)).clamp(frame.min, frame.max);
        let toward = (target - camera.on_page(from, page)).normalize_or_zero();
        pointer(canvas, at, toward, from.distance(pad.centre), pad.multiplier, theme);
    }
}

/// A chevron, with a pad's distance and multiplier behind it.
pub(super) fn pointer(
    canvas: &mut Canvas,
    at: Point,
    toward: Point,
    metres: f64,
    multiplier: f64,
    theme: &Theme,
) {
    let (tip, (value, unit)) = (toward * 7.0, length(metres.round()));
    let prize = if multiplier == 1.0 { String::new() } else { format!("  ×{multiplier}") };
    let (side, style) =
        if at.x < canvas.size().x / 2.0 { (1.0, theme.small()) } else { (-1.0, theme.small().right()) };
    let text = format!("pad {} {unit}{prize}", value.trim_end_matches(".0"));
    backing::behind(canvas, backing::TIGHT, theme, |canvas| {
        canvas.path(
            [at - tip + tip.perp(), at + tip * 0.4, at - tip - tip.perp()],
            Pen::new(theme.landed, 1.6),
        );
        canvas.text(at + point(side * 18.0, 0.0), &text, style.colored(theme.landed.faded(0.85)));
    });
}
