//! The instruments of a mission: the orbit's figures, the stage and its goal, and pointers to the target.

use super::clearance::Targets;
use super::hud;
use super::hud::COLUMN;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::{bar, entry, length, panel, rounded};
use crate::scene::world::lander;
use crate::sim::recording::timeline::Role;
use crate::snapshot::flight::Moment;
use crate::snapshot::mission::Errand;
use crate::strokes::{Canvas, Pen, TextStyle};

const ROW: f64 = 18.0;
const GOAL_WIDTH: f64 = 206.0;

/// Down the left of the page, from `top`: the high and low points if the stage is about them, or `all`.
pub fn orbit_figures(canvas: &mut Canvas, moment: &Moment, top: f64, all: bool, theme: &Theme) {
    let Some(orbit) = moment.orbit().filter(|_| moment.ending.is_none()) else { return };
    let (stage, mass) = (moment.stage(), moment.scenario.craft.full_mass() - moment.craft.fuel_used);
    let height = |name, metres: Option<f64>, range: Option<[f64; 2]>, none: &str| {
        let fits = metres.zip(range).is_some_and(|(metres, [least, most])| (least..=most).contains(&metres));
        let (value, unit) = metres.map_or((none.to_owned(), ""), length);
        (name, value, unit, if fits { theme.landed } else { theme.text })
    };
    let speed = |name, speed: f64| (name, rounded(speed, usize::from(speed < 100.0)), "m/s", theme.text);
    // One unit for all three, so that they can be seen to add up.
    let largest = mass * orbit.kinetic_energy().max(-orbit.potential_energy());
    let units = [(1e12, "TJ"), (1e9, "GJ"), (1e6, "MJ"), (1e3, "kJ")];
    let (size, unit) = units.into_iter().find(|(size, _)| largest >= *size).unwrap_or((1.0, "J"));
    let energy = |name, per_kg: f64| {
        (name, rounded(mass * per_kg / size, if largest < 100.0 * size { 2 } else { 0 }), unit, theme.text)
    };
    let groups: [&[_]; 3] = [
        &[
            height("high point", orbit.high(), stage.and_then(|stage| stage.high), "escapes"),
            height(
                "low point",
                Some(orbit.low()).filter(|low| *low > 0.0),
                stage.and_then(|stage| stage.low),
                "hits",
            ),
        ],
        &[speed("orbital speed", orbit.orbital_speed()), speed("escape speed", orbit.escape_speed())],
        &[
            energy("kinetic", orbit.kinetic_energy()),
            energy("potential", orbit.potential_energy()),
            energy("total energy", orbit.energy()),
        ],
    ];
    let groups =
        if all { &groups[..] } else { &groups[..usize::from(stage.is_none_or(|stage| stage.is_orbital()))] };
    if groups.is_empty() {
        return;
    }
    canvas.line(
        point(MARGIN, top - 8.0),
        point(MARGIN + COLUMN - 8.0, top - 8.0),
        Pen::new(theme.faint, 1.0),
    );
    let (mut y, right) = (top + 10.0, MARGIN + COLUMN - 36.0);
    for group in groups {
        for (name, value, unit, color) in *group {
            entry(canvas, [MARGIN, right], y, (name, theme.small()), (value, TextStyle::new(10.0, *color)));
            canvas.text(point(right + 7.0, y), unit, theme.small());
            y += ROW;
        }
        y += 7.0;
    }
}

/// Draws the hull, and each weapon with its reloading, down the left of the page from `top`.
pub fn armament(canvas: &mut Canvas, moment: &Moment, top: f64, theme: &Theme) {
    let Some((forces, craft)) =
        moment.scenery.forces.as_ref().and_then(|forces| Some((forces, forces.mounts.last()?)))
    else {
        return;
    };
    let pose = |role: Role, index: usize| moment.pose(role, index).unwrap_or_default();
    let (name, share, full) = match moment.scenario.carrier().filter(|_| moment.is_slung()) {
        Some(ship) => ("AIRSHIP", pose(Role::Airship, ship).health, forces.airships[ship].hull),
        None => {
            ("HULL", pose(Role::ArmedCraft, forces.mounts.len() - 1).health, moment.scenario.craft_hull())
        }
    };
    let (right, color) = (MARGIN + COLUMN - 8.0, if share <= 0.4 { theme.hostile } else { theme.text });
    let points = format!("{} / {full}", (share * full * 10.0).round() / 10.0);
    entry(canvas, [MARGIN, right], top + 6.0, (name, theme.label()), (&points, TextStyle::new(12.5, color)));
    bar(canvas, point(MARGIN, top + 23.0), point(right, top + 23.0), share, color, theme);
    let chosen = moment
        .past()
        .last()
        .map_or(0, |frame| frame.commands.weapon.round() as usize)
        .min(craft.weapons.len().max(1) - 1);
    for (row, (place, &weapon)) in
        craft.weapons.iter().enumerate().skip(chosen.saturating_sub(2)).take(3).enumerate()
    {
        let (y, loaded) = (top + 44.0 + 19.0 * row as f64, pose(Role::Launcher, place).loaded);
        let style = theme.small().colored(if place == chosen { theme.hero } else { theme.dim });
        canvas.text(point(MARGIN + 14.0, y), &style.shortened(&forces.weapons[weapon].name, 95.0), style);
        if place == chosen {
            canvas.path(
                [(0.0, -4.0), (6.0, 0.0), (0.0, 4.0)].map(|corner| point(MARGIN, y) + Point::from(corner)),
                Pen::new(theme.hero, 1.4),
            );
        }
        bar(
            canvas,
            point(MARGIN + 118.0, y),
            point(right, y),
            loaded,
            if loaded >= 1.0 { theme.landed } else { theme.dim },
            theme,
        );
    }
}

/// At the foot of the right-hand column, or of the left if a target is there.
pub fn stage_card(canvas: &mut Canvas, moment: &Moment, targets: &Targets, theme: &Theme) {
    let Some([name, goal]) = moment.scenario.stage_words(moment.stages_done()) else { return };
    let (page, style) = (canvas.size(), goal_style(theme));
    let goal: Vec<String> = style.wrapped(&goal, GOAL_WIDTH).into_iter().take(6).collect();
    let top = page.y
        - 142.0
        - style.line_height() * goal.len() as f64
        - if moment.target().is_some() { 22.0 } else { 0.0 };
    let areas = [page.x - MARGIN - COLUMN - 14.0, 12.0]
        .map(|left| Rect { min: point(left, top), max: point(left + MARGIN + COLUMN + 2.0, page.y - 86.0) });
    let words = [name.as_str(), &goal.join("\n")];
    targets.draw_clear(
        canvas,
        &areas,
        |area| area,
        |canvas, area| draw_card(canvas, moment, area, words, theme),
    );
}

fn goal_style(theme: &Theme) -> TextStyle {
    TextStyle::new(9.0, theme.text)
}

fn draw_card(canvas: &mut Canvas, moment: &Moment, area: Rect, [name, goal]: [&str; 2], theme: &Theme) {
    let (corner, count) = (area.min + 14.0, moment.scenario.stages.len());
    panel(canvas, area, theme);
    for index in 0..count {
        let along = |part: f64| corner + point(COLUMN * (index as f64 + part) / count as f64, 0.0);
        let color = match index.cmp(&moment.stages_done()) {
            std::cmp::Ordering::Less => theme.landed,
            std::cmp::Ordering::Equal => theme.hero,
            std::cmp::Ordering::Greater => theme.faint,
        };
        canvas.line(along(0.0), along(0.82), Pen::new(color, 2.4));
    }
    let (name, title) = (
        format!("{}  {}", moment.stages_done() + 1, name.to_uppercase()),
        TextStyle::new(9.5, theme.hero).spaced(0.06),
    );
    let title = TextStyle { size: title.size * (GOAL_WIDTH / title.width(&name)).clamp(0.75, 1.0), ..title };
    canvas.text(corner + point(0.0, 20.0), &title.shortened(&name, GOAL_WIDTH + 6.0), title);
    let y = canvas.paragraph(corner + point(0.0, 42.0), canvas.size().x, goal, goal_style(theme));
    if let Some(target) = moment.target() {
        let (value, unit) = length(target.at.distance(moment.craft.position()).round());
        let way = format!("{} {unit}", value.trim_end_matches(".0"));
        let name = (&*target.name.to_uppercase(), theme.label().colored(theme.landed));
        entry(
            canvas,
            [corner.x, corner.x + COLUMN],
            y + 4.0,
            name,
            (&way, TextStyle::new(11.0, theme.landed)),
        );
    }
}

/// An arrow beside the craft leads to a mission's target, by `way` if there is one. A mark stands over the target.
pub fn target_arrow(
    canvas: &mut Canvas,
    moment: &Moment,
    camera: &Camera,
    way: Option<Point>,
    theme: &Theme,
) {
    let Some(target) = moment.target().filter(|_| moment.ending.is_none() || moment.is_parked()) else {
        return;
    };
    let page = canvas.size();
    let [from, to] = [moment.craft.position(), target.at].map(|at| camera.on_page(at, page));
    let radius = lander::reach_px(camera.scale(page)) + 40.0;
    let toward = way.map_or(to - from, |way| camera.on_page_along(way)).normalize_or_zero();
    let chevron = |canvas: &mut Canvas, tip: Point, toward: Point| {
        let back = tip - toward * 8.0;
        canvas
            .path([back + toward.perp() * 7.0, tip, back - toward.perp() * 7.0], Pen::new(theme.landed, 1.8));
    };
    // Both fade as the craft arrives, when they would only be in the way.
    let gap = moment
        .load()
        .map_or(from, |(_, pod)| camera.on_page(pod.at, page))
        .distance(to)
        .min(from.distance(to));
    let is_there = moment.pad_underfoot().is_some() && target.at.distance(moment.craft.position()) < 40.0;
    canvas.faded(if is_there { 0.0 } else { (gap - radius - 70.0) / 60.0 }, |canvas| {
        chevron(canvas, from + toward * radius, toward);
        canvas.faded(0.6, |canvas| chevron(canvas, from + toward * (radius - 7.0), toward));
        if target.errand != Errand::Pass {
            chevron(canvas, to - point(0.0, 26.0 + 3.0 * (4.0 * moment.time_s).sin()), Point::Y);
        }
    });
}

/// It shows while the pad is out of view on a round world.
pub fn pad_pointer(canvas: &mut Canvas, moment: &Moment, camera: &Camera, theme: &Theme) {
    let Some((spot, pad)) = moment.goal().filter(|(spot, _)| spot.width > 0.0) else { return };
    let (page, from) = (canvas.size(), moment.subject());
    let (target, toward) = (camera.on_page(pad, page), camera.on_page_along(pad - from).normalize_or_zero());
    let frame = Rect { min: point(280.0, 190.0), max: page - point(280.0, 150.0) };
    let start = camera.on_page(from, page).clamp(frame.min, frame.max);
    if canvas.bounds().contains(target) || moment.walker().is_some() {
        return;
    }
    let reach =
        frame.clip(start, start + toward * page.length()).map_or(0.0, |(_, leave)| leave * page.length());
    let at: Point = start + toward * reach;
    if at.distance(camera.on_page(from, page)) > 70.0 {
        hud::pointer(canvas, at, toward, from.distance(pad), spot.multiplier, theme);
    }
}
