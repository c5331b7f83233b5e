//! A mission's things in their world: gates, depots, shelters, crew, pods and the names of pads.

use std::f64::consts::{PI, TAU};

use glam::DAffine2;

use super::{astronaut, battle, cargo};
use crate::math::geometry::{Point, Rect, lerp, point};
use crate::math::vectors::bearing;
use crate::scene::ui::theme::Theme;
use crate::sim::craft::tick::TICK_S;
use crate::sim::mission::pods::HOOKING_SPEED;
use crate::sim::recording::timeline::{EntityState, EventKind, Role, find_pose};
use crate::sim::terrain::ground::Pad;
use crate::snapshot::flight::Moment;
use crate::snapshot::mission::Layout;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen, TextStyle, placed};
use crate::words::grouped;

/// Far out, buildings are drawn larger than life, at this many logical pixels to a metre.
const LEAST_SCALE: f64 = 3.4;
/// A ring spreads for this long from where a pod is hooked, a stage is done and the like.
const RIPPLE_S: f64 = 0.6;

/// These all draw in the world's coordinates. This one draws everything but the craft as the flight begins.
pub fn draw_at_start(canvas: &mut Canvas, scenery: &Scenery, theme: &Theme) {
    battle::draw_at_start(canvas, scenery, theme);
    draw_things(canvas, scenery, &scenery.layout.at_start, None, theme);
}

/// All but the pod that is on the rope. Without a number of stages done, no gate is the next.
pub fn draw_things(
    canvas: &mut Canvas,
    scenery: &Scenery,
    entities: &[EntityState],
    stages_done: Option<usize>,
    theme: &Theme,
) {
    let Some(ground) = scenery.ground() else { return };
    let layout = &scenery.layout;
    gates(canvas, layout, stages_done, theme);
    for &EntityState { role, index, pose } in entities {
        match (role, ground.pads().get(index)) {
            (Role::Depot, Some(pad)) => {
                let full = find_pose(&layout.at_start, role, index).map_or(0.0, |start| start.loaded);
                depot(canvas, pad, pose.loaded / full.max(1e-9), theme);
            }
            (Role::Shelter, Some(_)) => shelter(canvas, pose.at, pose.loaded > 0.0, theme),
            (Role::Crew, _) => astronaut::draw_crew(canvas, &pose, theme),
            (Role::Pod, _) if pose.health > 0.0 && pose.loaded == 0.0 => {
                let is_delivered = layout.is_delivered(index, stages_done.unwrap_or(0));
                cargo::pod(
                    canvas,
                    pose.at,
                    0.0,
                    if is_delivered { theme.landed } else { theme.flame },
                    theme,
                );
            }
            _ => {}
        }
    }
}

/// A moment of a flight whose craft is drawn at `hook`.
pub fn draw(canvas: &mut Canvas, moment: &Moment, hook: Point, theme: &Theme) {
    let Some(ground) = moment.scenery.ground() else { return };
    reach(canvas, moment, theme);
    draw_things(canvas, moment.scenery, &moment.entities, Some(moment.stages_done()), theme);
    if let Some((_, pod)) = moment.load().filter(|(_, pod)| pod.health > 0.0) {
        if moment.is_wrecked() {
            cargo::pod(canvas, pod.at, 0.0, theme.flame, theme);
        } else {
            draw_load(canvas, moment, hook, theme.flame, theme);
        }
    }
    let events = moment.log.timeline.events_until(moment.craft.ticks + 1e-7);
    for (event, age_s) in events.iter().rev().map(|event| (event, moment.time_s - event.ticks * TICK_S)) {
        match event.what {
            EventKind::PodBroken => cargo::broken_pod(canvas, event.at, age_s, ground, theme),
            _ if age_s > RIPPLE_S && moment.ending.is_none() => break,
            EventKind::Hooked => ripple(canvas, cargo::centre(canvas, event.at), age_s, theme.flame),
            EventKind::StageDone if moment.scenario.is_mission() => {
                ripple(canvas, event.at, age_s, theme.landed)
            }
            _ => {}
        }
    }
}

/// For a picture of a whole flight: the way that each pod went, and where it was left.
pub fn draw_whole(canvas: &mut Canvas, last: &Moment, theme: &Theme) {
    let Some(ground) = last.scenery.ground() else { return };
    for track in last.log.timeline.tracks.iter().filter(|track| track.role == Role::Pod) {
        let end = track.poses[track.poses.len() - 1];
        let ticks = (0..=(end.ticks as u64)).step_by(end.ticks as usize / 4_000 + 5);
        if track.poses.iter().any(|pose| pose.loaded > 0.0) {
            canvas
                .path(ticks.map(|tick| track.pose_at(tick as f64).at), Pen::new(theme.flame.faded(0.4), 0.9));
            cargo::pod(canvas, track.poses[0].at, 0.0, theme.flame.faded(0.6), theme);
        }
        if end.health == 0.0 {
            cargo::broken_pod(canvas, end.at, 0.25, ground, theme);
        } else if end.loaded == 0.0 && last.scenery.layout.is_delivered(track.index, last.stages_done()) {
            cargo::pod(canvas, end.at, 0.0, theme.landed, theme);
        } else if end.loaded == 0.0 {
            cargo::pod(canvas, end.at, 0.0, theme.flame, theme);
        }
    }
    let others: Vec<EntityState> =
        last.scenery.layout.at_start.iter().copied().filter(|entity| entity.role != Role::Pod).collect();
    draw_things(canvas, last.scenery, &others, None, theme);
}

/// The pod that is hooked on, if any, with its rope.
pub fn draw_load(canvas: &mut Canvas, moment: &Moment, hook: Point, color: Color, theme: &Theme) {
    let load = moment.load().filter(|(_, pod)| pod.health > 0.0);
    let (Some((facts, pod)), Some(ground)) = (load, moment.scenery.ground()) else { return };
    let slack_m = facts.rope - pod.at.distance(moment.craft.position());
    cargo::slung(canvas, [hook, pod.at], slack_m, Some(ground), color, theme);
}

fn ripple(canvas: &mut Canvas, at: Point, age_s: f64, color: Color) {
    let spread = age_s / RIPPLE_S;
    if (0.0..1.0).contains(&spread) {
        let radius = lerp(12.0, 64.0, spread.sqrt()) / canvas.magnification();
        canvas.circle(at, radius, Pen::spark(color.faded(1.1 * (1.0 - spread)), 1.5));
    }
}

/// Where the craft has to be to hook the wanted pod. It lights up while the craft is slow enough.
fn reach(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    const DASHES: u32 = 36;
    let wanted = moment.wanted_pod().filter(|(_, pod)| pod.loaded == 0.0 && pod.health > 0.0);
    let Some((facts, pod)) = wanted else { return };
    let is_slow = moment.craft.velocity().distance(pod.velocity) < HOOKING_SPEED;
    let pen = Pen::new(if is_slow { theme.landed.faded(0.85) } else { theme.flame.faded(0.55) }, 1.1);
    for dash in 0..DASHES {
        let [from, to] = [0.0, 0.5].map(|part| {
            let turns = (f64::from(dash) + part + 0.4 * moment.time_s) / f64::from(DASHES);
            pod.at + Point::from_angle(TAU * turns) * facts.rope
        });
        if moment.world.first_hit(pod.at, from.midpoint(to)).is_none() {
            canvas.line(from, to, pen);
        }
    }
}

/// A course may pass one gate several times, and the gate is then drawn for its next turn.
fn gates(canvas: &mut Canvas, layout: &Layout, stages_done: Option<usize>, theme: &Theme) {
    let done = stages_done.unwrap_or(0);
    let all = layout.stages.iter().enumerate().filter_map(|(stage, spec)| Some((stage, spec.gate?)));
    let (passed, ahead): (Vec<_>, Vec<_>) = all.partition(|(stage, _)| *stage < done);
    let mut drawn = Vec::new();
    for (stage, posts) in ahead.into_iter().chain(passed) {
        if drawn.contains(&posts) {
            continue;
        }
        drawn.push(posts);
        let is_next = stages_done == Some(stage);
        let color = match stages_done {
            _ if is_next => theme.landed.faded(1.2),
            None => theme.landed.faded(0.8),
            Some(done) if stage < done => theme.faint,
            Some(_) => theme.dim,
        };
        gate(canvas, posts.map(Point::from), color, is_next);
    }
}

fn gate(canvas: &mut Canvas, [a, b]: [Point; 2], color: Color, is_next: bool) {
    let pixel = 1.0 / canvas.magnification();
    if is_next {
        for side in [-1.0, 1.0] {
            let aside = (b - a).perp().normalize_or_zero() * side * 18.0 * pixel;
            let [lit, clear] = [0.03, 0.0].map(|cover| color.faded(cover));
            canvas.shade(&[(a, lit), (b, lit), (b + aside, clear), (a + aside, clear)]);
        }
    }
    canvas.dashed(a, b, 10.0, Pen::new(color.faded(0.75), if is_next { 1.5 } else { 1.0 }));
    let size = (0.25 * a.distance(b)).min((7.0 * pixel).max(1.0));
    for (post, other) in [(a, b), (b, a)] {
        canvas.with(placed(post, size, bearing(other - post)), |canvas| {
            let pen = Pen::new(color, if is_next { 1.8 } else { 1.3 });
            canvas.outline(&[(0.0, 0.0), (0.8, -1.2), (0.0, -1.7), (-0.8, -1.2)], pen);
            canvas.dot(Point::ZERO, Pen::new(color, 4.0));
        });
    }
}

/// Draws in metres from a point of the ground. Buildings are dim, since they cannot be hit.
fn building(canvas: &mut Canvas, at: Point, draw: impl FnOnce(&mut Canvas)) {
    canvas.with(placed(at, (LEAST_SCALE / canvas.magnification()).max(1.0), 0.0), draw);
}

/// A round tank on legs, at the left end of its pad, filled to its `share`.
fn depot(canvas: &mut Canvas, pad: &Pad, share: f64, theme: &Theme) {
    const RADIUS: f64 = 1.6;
    let centre = point(0.0, 2.5);
    building(canvas, pad.centre - Point::X * (pad.width / 2.0 - 1.8).max(0.0), |canvas| {
        let pen = Pen::new(theme.dim, 1.2);
        for side in [-1.0, 1.0] {
            canvas.path([(1.5 * side, 0.0), (1.1 * side, 1.4), (-1.5 * side, 0.0)], pen.faded(0.8));
        }
        canvas.disc(centre, RADIUS, theme.space);
        if share > 1e-6 {
            let level = (2.0 * share.min(1.0) - 1.0).asin();
            let fuel = canvas.arc_points(centre, 0.82 * RADIUS, [-PI - level, level]);
            canvas.fill(&fuel, theme.space.toward(theme.flame, 0.4));
            canvas.outline(&fuel, Pen::new(theme.flame.faded(0.9), 1.0));
        }
        canvas.circle(centre, RADIUS, pen);
        canvas.path([(-0.4, 4.05), (-0.4, 4.45), (0.4, 4.45), (0.4, 4.05)], pen);
    });
}

/// A dome, whose door and beacon are lit while anyone is in.
fn shelter(canvas: &mut Canvas, door: Point, is_lit: bool, theme: &Theme) {
    building(canvas, door, |canvas| {
        let pen = Pen::new(theme.dim, 1.2);
        let light = if is_lit { theme.flame } else { theme.faint };
        let dome = canvas.arc_points(point(0.0, 0.1), 2.5, [0.0, PI]);
        canvas.fill(&dome, theme.space);
        canvas.outline(&dome, pen);
        let doorway = [(-0.55, 0.1), (0.55, 0.1), (0.55, 1.3), (0.0, 1.7), (-0.55, 1.3)];
        canvas.fill(&doorway, theme.space.toward(light, 0.3));
        canvas.outline(&doorway, Pen::new(light, 1.0));
        canvas.line(point(1.2, 2.3), point(1.2, 4.2), pen);
        canvas.dot(point(1.2, 4.2), Pen::new(light.faded(1.2), 3.4));
    });
}

/// Under each pad: its name and multiplier, and what it has to give. A line is left out if it would
/// cover another, or one of the areas of the page that are `reserved`.
pub fn label_pads(
    canvas: &mut Canvas,
    scenery: &Scenery,
    entities: &[EntityState],
    reserved: &[Rect],
    theme: &Theme,
) {
    let pixel = 1.0 / canvas.magnification();
    let mut taken = reserved.to_vec();
    for (index, pad) in scenery.ground().iter().flat_map(|ground| ground.pads()).enumerate() {
        let style = TextStyle::new(10.0, theme.landed).centred();
        let name = scenery.layout.pad_name(index).map(|name| style.shortened(&name.to_uppercase(), 140.0));
        let prize = (pad.multiplier != 1.0).then(|| format!("×{}", pad.multiplier));
        let title = name.into_iter().chain(prize).collect::<Vec<_>>().join("  ");
        let stock = |role| find_pose(entities, role, index).map(|pose| pose.loaded.round() as u64);
        let fuel = stock(Role::Depot).map(|kg| format!("{} kg of fuel", grouped(kg)));
        let crew = stock(Role::Shelter).filter(|count| *count > 0).map(|count| format!("{count} waiting"));
        let lines = [(title, style)]
            .into_iter()
            .chain(fuel.into_iter().chain(crew).map(|line| (line, theme.small().centred())));
        let top = canvas.to_canvas(pad.centre);
        for (row, (line, style)) in lines.filter(|(line, _)| !line.is_empty()).enumerate() {
            let below = point(0.0, 20.0 + 17.0 * row as f64);
            let area = Rect::centred(top + below, point(style.width(&line) + 6.0, 14.0));
            if !area.corners().iter().all(|corner| canvas.bounds().grown(-16.0).contains(*corner))
                || taken.iter().any(|other| other.overlaps(area))
            {
                break;
            }
            taken.push(area);
            let upright = DAffine2::from_scale_angle_translation(point(pixel, -pixel), 0.0, pad.centre);
            canvas.with(upright, |canvas| _ = canvas.text(below, &line, style));
        }
    }
}
