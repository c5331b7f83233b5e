//! The rings by which a level's things are dragged.

use super::outlines::Hold;
use super::{GRIP_PX, Tool};
use crate::game::editor::level::{Level, Thing};
use crate::math::geometry::{Point, point};
use crate::math::vectors::heading;
use crate::scene::ui::theme::Theme;
use crate::strokes::{Canvas, Pen};

/// The arrow from the start shows where the craft drifts in this long, and its handle keeps this far off.
pub const ARROW_S: f64 = 4.0;
pub const ARROW_GAP_PX: f64 = 30.0;
/// The ring of a start on a pad is this far over it, clear of the pad's own.
const STANDING_LIFT_PX: f64 = 34.0;
/// A pod's ring is this far over the ground, so that a pod on a pad can be told from the pad.
const POD_LIFT_PX: f64 = 6.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Handle {
    /// The large ring, which moves a thing.
    Whole(Thing),
    Velocity,
    PadEnd(usize),
    TurretAim(usize),
    /// The index of a gate's stage, and which of its two posts.
    Post(usize, usize),
}

impl Handle {
    pub fn thing(self) -> Thing {
        match self {
            Self::Whole(thing) => thing,
            Self::Velocity => Thing::Start,
            Self::PadEnd(index) => Thing::Pad(index),
            Self::TurretAim(index) => Thing::Turret(index),
            Self::Post(stage, _) => Thing::Gate(stage),
        }
    }
}

fn handles(level: &Level, pixel_m: f64) -> Vec<(Handle, Point)> {
    let up = Point::Y * pixel_m;
    let mut handles = Vec::new();
    if level.start_pad().is_some() {
        handles.push((Handle::Whole(Thing::Start), level.start() + up * STANDING_LIFT_PX));
    } else if level.scenario.carrier().is_none() {
        let drift = level.velocity() * ARROW_S;
        let tip = level.start() + drift + drift.normalize_or(Point::X) * ARROW_GAP_PX * pixel_m;
        handles.extend([(Handle::Whole(Thing::Start), level.start()), (Handle::Velocity, tip)]);
    }
    for (index, pad) in level.pads().iter().enumerate() {
        let end = pad.centre + point(pad.width / 2.0 + 1.5 * GRIP_PX * pixel_m, 0.0);
        handles.extend([(Handle::Whole(Thing::Pad(index)), pad.centre), (Handle::PadEnd(index), end)]);
    }
    for (index, turret) in level.scenario.turrets.iter().enumerate() {
        let at = level.turret_place(turret);
        handles.extend([
            (Handle::Whole(Thing::Turret(index)), at),
            (Handle::TurretAim(index), at + heading(turret.facing) * turret.range),
        ]);
    }
    for (index, &at) in level.pods().iter().enumerate() {
        handles.push((Handle::Whole(Thing::Pod(index)), at + up * POD_LIFT_PX));
    }
    for (stage, [a, b]) in level.gates() {
        let middle = (Handle::Whole(Thing::Gate(stage)), a.midpoint(b));
        handles.extend([middle, (Handle::Post(stage, 0), a), (Handle::Post(stage, 1), b)]);
    }
    // An island's ring is beside its leftmost corner, since the words under a pad take up its middle.
    for (index, corners) in level.islands().iter().enumerate() {
        handles.push((Handle::Whole(Thing::Island(index)), corners[0] - Point::X * 1.4 * GRIP_PX * pixel_m));
    }
    handles
}

/// What a press at a point would take. Some tools take any part of an island or a pad, and not only its ring.
pub fn handle_at(level: &Level, tool: Tool, at: Point, pixel_m: f64) -> Option<Handle> {
    let near =
        handles(level, pixel_m).into_iter().filter(|(_, place)| place.distance(at) < GRIP_PX * pixel_m);
    let ring = near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))).map(|(handle, _)| handle);
    let body = || match tool {
        Tool::Erase | Tool::Island => level.island_at(at).map(Thing::Island),
        Tool::Depot | Tool::Crew => pad_near(level, level.floor_near(at), pixel_m).map(Thing::Pad),
        _ => None,
    };
    ring.or_else(|| body().map(Handle::Whole))
}

/// The pad that a point is all but on.
pub fn pad_near(level: &Level, at: Point, pixel_m: f64) -> Option<usize> {
    level.pads().iter().position(|pad| {
        let offset = (at - pad.centre).abs();
        offset.x < (pad.width / 2.0).max(GRIP_PX * pixel_m) && offset.y < 1.5 * GRIP_PX * pixel_m
    })
}

/// What a press would do with the ring under it, if there is one.
pub fn ring_hint(level: &Level, tool: Tool, at: Point, pixel_m: f64) -> Option<&'static str> {
    let handle = handle_at(level, tool, at, pixel_m)?;
    let pad = if let Thing::Pad(index) = handle.thing() { Some(level.pad_spec(index)) } else { None };
    let has_crew = pad.as_ref().is_some_and(|pad| pad.crew.is_some());
    let has_fuel = pad.as_ref().is_some_and(|pad| pad.fuel.is_some());
    Some(match (tool, handle) {
        (Tool::Erase, _) if has_crew => "Click to remove the crew, and again for the rest.",
        (Tool::Erase, _) if has_fuel => "Click to remove the depot, and again for its pad.",
        (Tool::Erase, Handle::Whole(Thing::Island(_))) => {
            "Click to remove the island, and all that stands on it."
        }
        (Tool::Erase, _) => return None,
        (Tool::Crew, Handle::Whole(Thing::Pad(_))) if !has_crew => "Click to give this pad a crew.",
        (Tool::Depot, Handle::Whole(Thing::Pad(_))) if !has_fuel => "Click to make this pad a depot.",
        (_, Handle::Whole(Thing::Start)) => {
            "Drag the start. Drop it on a pad, and the flight begins standing there."
        }
        (_, Handle::Whole(Thing::Pad(_))) => "Drag the pad, or click it for its name, fuel and crew.",
        (_, Handle::Whole(Thing::Pod(_))) => {
            "Drag the pod, or click it for its mass and rope, and where it goes."
        }
        (_, Handle::Whole(Thing::Turret(_))) => "Drag the turret, or click it for its weapon.",
        (_, Handle::Whole(Thing::Gate(_))) => "Drag the gate, or click it for its place among the stages.",
        (_, Handle::Whole(Thing::Island(_))) => "Drag the island, with all that stands on it.",
        (_, Handle::Velocity) => "Drag to set the craft's speed at the start.",
        (_, Handle::PadEnd(_)) => "Drag to set the pad's width.",
        (_, Handle::TurretAim(_)) => "Drag to aim the turret and set its range.",
        (_, Handle::Post(..)) => "Drag to move this post of the gate.",
    })
}

/// Rings what can be dragged, and what a press at the pointer would take, in the world's coordinates.
pub fn draw_handles(canvas: &mut Canvas, level: &Level, tool: Tool, pointer: Option<Point>, theme: &Theme) {
    let pixel_m = 1.0 / canvas.magnification();
    let pointed = pointer.and_then(|at| handle_at(level, tool, at, pixel_m));
    for (handle, at) in handles(level, pixel_m) {
        let lit = if tool == Tool::Erase { theme.crashed } else { theme.landed };
        let pen =
            if pointed == Some(handle) { Pen::new(lit, 2.0) } else { Pen::new(theme.hero.faded(0.7), 1.2) };
        canvas.circle(at, if matches!(handle, Handle::Whole(_)) { GRIP_PX } else { 5.0 } * pixel_m, pen);
        if handle == Handle::Velocity && level.velocity() != Point::ZERO {
            let way = level.velocity().normalize() * pixel_m;
            canvas.arrow(level.start() + way * (GRIP_PX + 3.0), at - way * 7.0, Pen::new(theme.dim, 1.3));
        }
        if handle == Handle::Whole(Thing::Start) && level.start_pad().is_some() {
            canvas.arrow(at + Point::Y * 7.0 * pixel_m, at - Point::Y * 7.0 * pixel_m, pen);
        }
    }
    match (tool, pointer.filter(|_| pointed.is_none())) {
        (Tool::Pull, Some(at)) => {
            canvas.path(Hold::near(level, at, pixel_m).stretch(), Pen::new(theme.landed.faded(0.7), 3.0))
        }
        (Tool::Pad | Tool::Turret | Tool::Pod | Tool::Depot | Tool::Crew, Some(at)) => {
            canvas.dashed(at, level.floor_near(at), 6.0, Pen::new(theme.dim, 1.0));
            canvas.dot(
                level.floor_near(at),
                Pen::new(if tool == Tool::Turret { theme.hostile } else { theme.landed }, 7.0),
            );
        }
        _ => {}
    }
}
