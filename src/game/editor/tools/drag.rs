//! What the mouse does to a level, from a press to its release.

use super::Tool;
use super::handles::{ARROW_GAP_PX, ARROW_S, Handle, handle_at, pad_near};
use super::outlines;
use super::outlines::Hold;
use crate::game::editor::level::{Edited, Level, Problem, Thing};
use crate::math::geometry::Point;
use crate::math::vectors::bearing;
use crate::scene::ui::theme::Theme;
use crate::strokes::{Canvas, Pen};

/// A press that strays no farther than this, in logical pixels, is a click.
const CLICK_PX: f64 = 3.0;
const PAD_WIDTHS_M: [f64; 2] = [5.0, 400.0];
const GATE_HEIGHT_M: f64 = 60.0;
/// The craft is about as wide.
const NARROWEST_GATE_M: f64 = 6.0;
const NEW_CREW: u32 = 3;

enum Grip {
    Handle(Handle),
    /// A gate, by its stage, whose first post is where the press was.
    NewGate(usize),
    Stroke(Vec<Point>),
    Rock(Hold),
    Nothing,
}

pub struct Drag {
    tool: Tool,
    grip: Grip,
    from: Point,
    pixel_m: f64,
    has_moved: bool,
    /// As it was before the press, and once that had added or removed anything.
    original: Level,
    pressed: Level,
    /// The level as it would be if the button were let go now, but for a stroke.
    pub level: Level,
}

/// A pad loses its crew first, then its depot, and only then is removed itself.
fn erase(level: &mut Level, thing: Thing) -> Edited {
    match thing {
        Thing::Pad(index) if level.pad_spec(index).crew.is_some() => {
            level.equip_pad(index, |pad| pad.crew = None)
        }
        Thing::Pad(index) if level.pad_spec(index).fuel.is_some() => {
            level.equip_pad(index, |pad| pad.fuel = None)
        }
        _ => level.erase(thing)?,
    }
    Ok(())
}

/// Gives a pad a crew, or a tankful of fuel, unless it has that already.
fn equip(level: &mut Level, tool: Tool, index: usize) -> Grip {
    let tank = level.scenario.craft.fuel;
    level.equip_pad(index, |pad| match tool {
        Tool::Crew => pad.crew = pad.crew.filter(|&crew| crew > 0).or(Some(NEW_CREW)),
        _ => pad.fuel = pad.fuel.or(Some(tank)),
    });
    Grip::Handle(Handle::Whole(Thing::Pad(index)))
}

impl Drag {
    /// `pixel_m` is the size of a logical pixel in the world.
    pub fn begin(original: &Level, tool: Tool, at: Point, pixel_m: f64) -> Result<Self, Problem> {
        let mut level = original.clone();
        let whole = |thing| Grip::Handle(Handle::Whole(thing));
        let grip = match (tool, handle_at(&level, tool, at, pixel_m)) {
            (Tool::Erase, Some(handle)) => {
                erase(&mut level, handle.thing()).map_err(|text| Problem::new(text, at))?;
                Grip::Nothing
            }
            (Tool::Erase, None) => Grip::Nothing,
            (Tool::Depot | Tool::Crew, Some(Handle::Whole(Thing::Pad(index)))) => {
                equip(&mut level, tool, index)
            }
            (_, Some(handle)) => Grip::Handle(handle),
            (Tool::Draw | Tool::Island, None) => Grip::Stroke(vec![at]),
            (Tool::Pull, None) => Grip::Rock(Hold::near(&level, at, pixel_m)),
            (Tool::Pad, None) => whole(Thing::Pad(level.add_pad(at))),
            (Tool::Turret, None) => whole(Thing::Turret(level.add_turret(at))),
            (Tool::Pod, None) => whole(Thing::Pod(level.add_pod(at))),
            (Tool::Depot | Tool::Crew, None) => {
                let index = level.add_site(at);
                equip(&mut level, tool, index)
            }
            (Tool::Gate, None) => {
                Grip::NewGate(level.add_gate([-0.5, 0.5].map(|side| at + Point::Y * side * GATE_HEIGHT_M)))
            }
        };
        let original = original.clone();
        Ok(Self { tool, grip, from: at, pixel_m, has_moved: false, original, pressed: level.clone(), level })
    }

    pub fn follow(&mut self, at: Point) {
        self.has_moved |= at.distance(self.from) > CLICK_PX * self.pixel_m;
        if !self.has_moved {
            return;
        }
        let mut level = self.pressed.clone();
        match &mut self.grip {
            Grip::Nothing => {}
            Grip::Stroke(stroke) => stroke.push(at),
            Grip::Rock(hold) => hold.pull(&mut level, at - self.from),
            &mut Grip::NewGate(stage) => place_post(&mut level, stage, [self.from; 2], 1, at),
            &mut Grip::Handle(handle) => self.drag_handle(&mut level, handle, at),
        }
        self.level = level;
    }

    fn drag_handle(&self, level: &mut Level, handle: Handle, at: Point) {
        let shift = at - self.from;
        let posts =
            |stage: usize| self.pressed.scenario.stages[stage].gate.unwrap_or_default().map(Point::from);
        match handle {
            Handle::Whole(Thing::Start) => match pad_near(level, at, self.pixel_m) {
                Some(pad) => level.start_on(Some(pad)),
                None => level.move_start(at),
            },
            Handle::Whole(Thing::Pad(index)) => {
                let centre = level.floor_near(at.with_x(at.x.round()));
                level.shape_pad(index, |pad| pad.centre = centre);
            }
            Handle::Whole(Thing::Pod(index)) => level.place_pod(index, at),
            Handle::Whole(Thing::Turret(index)) => level.place_turret(index, at),
            Handle::Whole(Thing::Gate(stage)) => {
                level.place_gate(stage, posts(stage).map(|post| post + shift))
            }
            Handle::Whole(Thing::Island(index)) => level.move_island(index, shift),
            Handle::Post(stage, post) => place_post(level, stage, posts(stage), post, at),
            Handle::Velocity => {
                let arrow = at - level.start();
                let length = (arrow.length() - ARROW_GAP_PX * self.pixel_m).max(0.0);
                level.set_velocity(arrow.normalize_or_zero() * length / ARROW_S);
            }
            Handle::PadEnd(index) => level.shape_pad(index, |pad| {
                pad.width = (pad.width + 2.0 * shift.x).round().clamp(PAD_WIDTHS_M[0], PAD_WIDTHS_M[1]);
            }),
            Handle::TurretAim(index) => {
                let aim = at - level.turret_place(&level.scenario.turrets[index]);
                let turret = &mut level.scenario.turrets[index];
                turret.facing = bearing(aim).round();
                turret.range = aim.length().round().max(20.0);
            }
        }
    }

    /// It is empty unless a line is being drawn.
    pub fn stroke(&self) -> &[Point] {
        if let Grip::Stroke(stroke) = &self.grip { stroke } else { &[] }
    }

    /// The thing whose ring was pressed and let go, with no change to the level.
    pub fn clicked(&self) -> Option<Thing> {
        let Grip::Handle(handle) = self.grip else { return None };
        (!self.has_moved && self.level == self.original).then(|| handle.thing())
    }

    /// The changed level, unless the change is a mistake. The ground may be given any shape, since it often takes
    /// more than one stroke to get right.
    pub fn finish(mut self, seed: u64) -> Result<Level, Problem> {
        match &self.grip {
            Grip::Stroke(stroke)
                if self.tool == Tool::Island || outlines::is_closed(&self.level, stroke, self.pixel_m) =>
            {
                let too_small = || Problem::new("Hold the button, and draw round the island.", self.from);
                self.level.add_island(outlines::outlined(stroke, self.pixel_m).ok_or_else(too_small)?);
            }
            Grip::Stroke(stroke) => {
                if let Some(points) = outlines::redrawn(&self.level, stroke, self.pixel_m) {
                    self.level.set_points(points);
                }
                return Ok(self.level);
            }
            Grip::Rock(hold) if hold.is_of_ground() => return Ok(self.level),
            _ => {}
        }
        self.original.allows(&self.level, seed).map(|()| self.level)
    }

    /// It draws in the world's coordinates.
    pub fn draw(&self, canvas: &mut Canvas, theme: &Theme) {
        let Grip::Stroke(stroke) = &self.grip else { return };
        canvas.path(stroke.iter().copied(), Pen::new(theme.hero, 1.8));
        if self.tool == Tool::Island || outlines::is_closed(&self.level, stroke, self.pixel_m) {
            canvas.dashed(stroke[stroke.len() - 1], stroke[0], 6.0, Pen::new(theme.landed, 1.8));
        }
    }

    /// What is being changed, if words help.
    pub fn reading(&self) -> Option<String> {
        let level = &self.level;
        match self.grip {
            Grip::Handle(Handle::Whole(Thing::Start)) => Some(match level.start_pad() {
                Some(pad) => format!("starts on {}", level.pad_name(pad)),
                None => format!("{:.0} m up", level.start().y - level.floor_near(level.start()).y),
            }),
            Grip::Handle(Handle::Velocity) => Some(format!("{:.0} m/s", level.velocity().length())),
            Grip::Handle(Handle::PadEnd(index)) => Some(format!("{:.0} m wide", level.pads()[index].width)),
            Grip::Handle(Handle::TurretAim(index)) => {
                Some(format!("sees {} m", level.scenario.turrets[index].range))
            }
            Grip::Handle(Handle::Post(stage, _)) | Grip::NewGate(stage) => {
                let [a, b] = level.scenario.stages[stage].gate?.map(Point::from);
                Some(format!("{:.0} m wide", a.distance(b)))
            }
            Grip::Stroke(ref stroke) if outlines::is_closed(level, stroke, self.pixel_m) => {
                Some("an island".to_owned())
            }
            _ => None,
        }
    }
}

/// Moves one of a gate's posts toward a point, but no nearer to the other than the craft needs.
fn place_post(level: &mut Level, stage: usize, mut posts: [Point; 2], post: usize, at: Point) {
    let other = posts[1 - post];
    posts[post] = other + (at - other).normalize_or(Point::Y) * at.distance(other).max(NARROWEST_GATE_M);
    level.place_gate(stage, posts);
}
