//! Changing a level with the mouse, in the editor and in the lab.

use super::level::Level;
use crate::choice::{Choice, choice};
use crate::game::shell::key::Key;
use crate::math::geometry::{Point, distance_to_segment, nearest_on_segment, point, simplified, smoothstep};
use crate::math::vectors::{bearing, heading};
use crate::scenario::PadSpec;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::Button;
use crate::sim::terrain::ground::Pad;
use crate::strokes::{Canvas, Pen};

/// In logical pixels: how near a handle a press must be, how near the ground a stroke must end to be joined
/// to it there, and how far along the ground a pull reaches.
const GRIP_PX: f64 = 13.0;
const JOIN_PX: f64 = 40.0;
const BRUSH_PX: f64 = 80.0;
/// The arrow from the start shows where the craft drifts in this long, and its handle keeps this far off.
const ARROW_S: f64 = 4.0;
const ARROW_GAP_PX: f64 = 30.0;
const PAD_WIDTHS_M: [f64; 2] = [5.0, 400.0];

choice!(Tool { Draw = "draw", Pull = "pull", Pad = "pad", Turret = "turret", Erase = "erase", });

impl Tool {
    pub fn of(key: Key) -> Option<Self> {
        Self::ALL.get(usize::from(key.digit()?).checked_sub(1)?).copied()
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Draw => {
                "Draw a line, and it becomes the ground. Double back for a cave. Rings can be dragged."
            }
            Self::Pull => "Take hold of the ground and pull it, sideways too.",
            Self::Pad => "Click to add a pad. Drag its middle to move it, and its end to size it.",
            Self::Turret => "Click to add a turret. Drag the ring in its cone to aim it and set its range.",
            Self::Erase => "Click a pad or a turret to remove it.",
        }
    }

    pub fn buttons(chosen: Self) -> impl Iterator<Item = (Button, Self)> {
        (1..).zip(Self::ALL).map(move |(digit, &tool)| {
            (Button::new(format!("{digit}"), tool.name()).lit(tool == chosen), tool)
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Handle {
    Start,
    Velocity,
    Pad(usize),
    PadEnd(usize),
    Turret(usize),
    TurretAim(usize),
}

fn handles(level: &Level, pixel_m: f64) -> Vec<(Handle, Point)> {
    let drift = level.velocity() * ARROW_S;
    let tip = level.start() + drift + drift.normalize_or(Point::X) * ARROW_GAP_PX * pixel_m;
    let mut handles = Vec::new();
    handles.extend(
        level
            .scenario
            .carrier()
            .is_none()
            .then_some([(Handle::Start, level.start()), (Handle::Velocity, tip)])
            .into_iter()
            .flatten(),
    );
    for (index, pad) in level.pads().iter().enumerate() {
        let end = pad.centre + point(pad.width / 2.0 + 1.5 * GRIP_PX * pixel_m, 0.0);
        handles.extend([(Handle::Pad(index), pad.centre), (Handle::PadEnd(index), end)]);
    }
    for (index, turret) in level.scenario.turrets.iter().enumerate() {
        let at = level.turret_place(turret);
        handles.extend([
            (Handle::Turret(index), at),
            (Handle::TurretAim(index), at + heading(turret.facing) * turret.range),
        ]);
    }
    handles
}

fn handle_at(level: &Level, at: Point, pixel_m: f64) -> Option<Handle> {
    let near =
        handles(level, pixel_m).into_iter().filter(|(_, place)| place.distance(at) < GRIP_PX * pixel_m);
    near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))).map(|(handle, _)| handle)
}

enum Grip {
    Handle(Handle),
    Stroke(Vec<Point>),
    /// The ground with more points round the place that is held, and the share of the pull that each takes.
    Ground(Vec<(Point, f64)>),
    Nothing,
}

/// From a press of the mouse to its release.
pub struct Drag {
    grip: Grip,
    from: Point,
    pixel_m: f64,
    /// As it was once the press had added or removed anything.
    before: Level,
    /// As it would be if the button were let go now, but for a stroke.
    pub level: Level,
}

impl Drag {
    /// `pixel_m` is the size of a logical pixel in the world. An error is for the player to read.
    pub fn begin(level: &Level, tool: Tool, at: Point, pixel_m: f64) -> Result<Self, &'static str> {
        let mut level = level.clone();
        let grip = match (tool, handle_at(&level, at, pixel_m)) {
            (Tool::Erase, Some(Handle::Pad(_) | Handle::PadEnd(_))) if level.pads().len() == 1 => {
                return Err("A level needs a pad.");
            }
            (Tool::Erase, Some(Handle::Pad(index) | Handle::PadEnd(index))) => {
                level.change_pads(|pads| _ = pads.remove(index));
                Grip::Nothing
            }
            (Tool::Erase, Some(Handle::Turret(index) | Handle::TurretAim(index))) => {
                level.remove_turret(index);
                Grip::Nothing
            }
            (Tool::Erase, _) => Grip::Nothing,
            (_, Some(handle)) => Grip::Handle(handle),
            (Tool::Draw, None) => Grip::Stroke(vec![at]),
            (Tool::Pull, None) => Grip::Ground(held_ground(level.points(), at, BRUSH_PX * pixel_m)),
            (Tool::Pad, None) => {
                let pad =
                    Pad { centre: level.floor_near(at), width: PadSpec::usual_width(), multiplier: 1.0 };
                level.change_pads(|pads| pads.push(pad));
                Grip::Handle(Handle::Pad(level.pads().len() - 1))
            }
            (Tool::Turret, None) => Grip::Handle(Handle::Turret(level.add_turret(at))),
        };
        Ok(Self { grip, from: at, pixel_m, before: level.clone(), level })
    }

    pub fn follow(&mut self, at: Point) {
        if at == self.from && self.level == self.before {
            return;
        }
        let (mut level, pixel_m) = (self.before.clone(), self.pixel_m);
        match &mut self.grip {
            Grip::Nothing => {}
            Grip::Stroke(stroke) => stroke.push(at),
            Grip::Ground(held) => {
                // The ends only rise and fall, so that the ground keeps its length.
                let is_end = |index: usize| index == 0 || index == held.len() - 1;
                let pull = |index: usize| (at - self.from) * point(f64::from(!is_end(index)), 1.0);
                level.set_points(
                    held.iter()
                        .enumerate()
                        .map(|(index, (place, share))| *place + pull(index) * *share)
                        .collect(),
                );
            }
            Grip::Handle(Handle::Start) => level.move_start(at),
            Grip::Handle(Handle::Velocity) => {
                let arrow = at - level.start();
                level.set_velocity(
                    arrow.normalize_or_zero() * (arrow.length() - ARROW_GAP_PX * pixel_m).max(0.0) / ARROW_S,
                );
            }
            &mut Grip::Handle(Handle::Pad(index)) => {
                let centre = level.floor_near(at.with_x(at.x.round()));
                level.change_pads(|pads| pads[index].centre = centre);
            }
            &mut Grip::Handle(Handle::PadEnd(index)) => level.change_pads(|pads| {
                pads[index].width = (pads[index].width + 2.0 * (at.x - self.from.x))
                    .round()
                    .clamp(PAD_WIDTHS_M[0], PAD_WIDTHS_M[1]);
            }),
            &mut Grip::Handle(Handle::Turret(index)) => level.place_turret(index, at),
            &mut Grip::Handle(Handle::TurretAim(index)) => {
                let aim = at - level.turret_place(&level.scenario.turrets[index]);
                let turret = &mut level.scenario.turrets[index];
                (turret.facing, turret.range) = (bearing(aim).round(), aim.length().round().max(20.0));
            }
        }
        self.level = level;
    }

    pub fn finish(mut self) -> Level {
        if let Grip::Stroke(stroke) = &self.grip
            && let Some(points) = redrawn(&self.level, stroke, self.pixel_m)
        {
            self.level.set_points(points);
        }
        self.level
    }

    /// In the world's coordinates.
    pub fn draw(&self, canvas: &mut Canvas, theme: &Theme) {
        if let Grip::Stroke(stroke) = &self.grip {
            canvas.path(stroke.iter().copied(), Pen::new(theme.hero, 1.8));
        }
    }

    /// The number that is being changed, if there is one.
    pub fn reading(&self) -> Option<String> {
        let (Grip::Handle(handle), level) = (&self.grip, &self.level) else { return None };
        match *handle {
            Handle::Start => Some(format!("{:.0} m up", level.start().y - level.floor_near(level.start()).y)),
            Handle::Velocity => Some(format!("{:.0} m/s", level.velocity().length())),
            Handle::PadEnd(index) => Some(format!("{:.0} m wide", level.pads()[index].width)),
            Handle::TurretAim(index) => Some(format!("sees {} m", level.scenario.turrets[index].range)),
            Handle::Pad(_) | Handle::Turret(_) => None,
        }
    }
}

/// In the world's coordinates: rings round what can be dragged, and what a press at the pointer would take.
pub fn draw_handles(canvas: &mut Canvas, level: &Level, tool: Tool, pointer: Option<Point>, theme: &Theme) {
    let pixel_m = 1.0 / canvas.magnification();
    let pointed = pointer.and_then(|at| handle_at(level, at, pixel_m));
    for (handle, at) in handles(level, pixel_m) {
        let lit = if tool == Tool::Erase { theme.crashed } else { theme.landed };
        let pen =
            if pointed == Some(handle) { Pen::new(lit, 2.0) } else { Pen::new(theme.hero.faded(0.7), 1.2) };
        let is_minor = matches!(handle, Handle::Velocity | Handle::PadEnd(_) | Handle::TurretAim(_));
        canvas.circle(at, if is_minor { 5.0 } else { GRIP_PX } * pixel_m, pen);
        if handle == Handle::Velocity && level.velocity() != Point::ZERO {
            let way = level.velocity().normalize() * pixel_m;
            canvas.arrow(level.start() + way * (GRIP_PX + 3.0), at - way * 7.0, Pen::new(theme.dim, 1.3));
        }
    }
    match (tool, pointer.filter(|_| pointed.is_none())) {
        (Tool::Pull, Some(at)) => {
            let held = held_ground(level.points(), at, BRUSH_PX * pixel_m)
                .into_iter()
                .filter(|(_, share)| *share > 0.0);
            canvas.path(held.map(|(at, _)| at), Pen::new(theme.landed.faded(0.7), 3.0));
        }
        (Tool::Pad | Tool::Turret, Some(at)) => {
            canvas.dashed(at, level.floor_near(at), 6.0, Pen::new(theme.dim, 1.0));
            canvas.dot(
                level.floor_near(at),
                Pen::new(if tool == Tool::Pad { theme.landed } else { theme.hostile }, 7.0),
            );
        }
        _ => {}
    }
}

/// The nearest segment to a point, and the nearest place on it.
fn nearest(points: &[Point], at: Point) -> (usize, Point) {
    let distance = |&index: &usize| distance_to_segment(at, points[index], points[index + 1]);
    let index = (0..points.len() - 1).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    (index, nearest_on_segment(at, points[index], points[index + 1]))
}

/// The pull fades with the distance along the ground, so a cave's roof can be moved without its floor.
fn held_ground(points: &[Point], at: Point, reach: f64) -> Vec<(Point, f64)> {
    const PIECES: f64 = 7.0;
    let (segment, place) = nearest(points, at);
    let grip = points[..=segment].windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>()
        + points[segment].distance(place);
    let share = |along: f64| smoothstep(1.0 - (along - grip).abs() / reach);
    let (mut held, mut along) = (vec![(points[0], share(0.0))], 0.0);
    for ends in points.windows(2) {
        let (length, step) = (ends[0].distance(ends[1]), reach / PIECES);
        let marks = (-PIECES as i32..=PIECES as i32).map(|piece| grip + f64::from(piece) * step - along);
        let between = marks.filter(|mark| (0.5 * step..length - 0.5 * step).contains(mark));
        held.extend(between.map(|mark| (ends[0].lerp(ends[1], mark / length), share(along + mark))));
        along += length;
        held.push((ends[1], share(along)));
    }
    held
}

/// The ground with the stretch between a stroke's ends replaced by the stroke. None for a mere click.
fn redrawn(level: &Level, stroke: &[Point], pixel_m: f64) -> Option<Vec<Point>> {
    let points = level.points();
    let inside: Vec<Point> =
        stroke.iter().copied().filter(|at| points[0].x < at.x && at.x < points[points.len() - 1].x).collect();
    let mut line = simplified(&inside, 1.2 * pixel_m);
    if line.iter().all(|at| at.distance(line[0]) < GRIP_PX * pixel_m) {
        return None;
    }
    // An end in the open is joined to the floor under it or over it.
    let join = |end: Point| {
        let near = nearest(points, end);
        let (segment, place) = if near.1.distance(end) < JOIN_PX * pixel_m {
            near
        } else {
            nearest(points, level.floor_near(end))
        };
        (segment, points[segment].distance(place), place)
    };
    let [mut first, mut last] = [line[0], line[line.len() - 1]].map(join);
    if (first.0, first.1) > (last.0, last.1) {
        line.reverse();
        std::mem::swap(&mut first, &mut last);
    }
    // An end that is all but on the ground is put on it, or the join would have a kink that could cross.
    let skipped = |end: Point, place: Point| usize::from(end.distance(place) < JOIN_PX / 2.0 * pixel_m);
    let middle = line
        .get(skipped(line[0], first.2)..line.len() - skipped(line[line.len() - 1], last.2))
        .unwrap_or_default();
    Some([&points[..=first.0], &[first.2], middle, &[last.2], &points[last.0 + 1..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{Purpose, Random};
    use crate::scene::camera::Camera;
    use crate::scene::world::terrain;
    use crate::store::scenario::{builtin, parse};

    fn flight_of(name: &str) -> Level {
        Level::of_flight(builtin(name).unwrap().showcase(4).unwrap().landing_frame().unwrap())
    }

    fn plain() -> Level {
        let text =
            "terrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 300 }] }\nstart = { y = 200, vx = 0 }";
        Level::of_fixed(parse("plain", text).unwrap().showcase(0).unwrap().fixed_scenario())
    }

    fn after(level: &Level, tool: Tool, path: &[(f64, f64)]) -> Level {
        let mut drag = Drag::begin(level, tool, path[0].into(), 1.0).unwrap();
        path.iter().for_each(|&at| drag.follow(at.into()));
        drag.finish()
    }

    #[test]
    fn a_moved_start_keeps_its_spread_and_a_moved_pad_keeps_generated_ground() {
        let level = flight_of("scatter");
        let level = after(&level, Tool::Draw, &[level.start().into(), (-450.0, 120.0)]);
        let level = after(&level, Tool::Draw, &[level.pads()[2].centre.into(), (400.0, 90.0)]);
        let (setup, [left, right]) = (level.setup(4).unwrap(), level.scenario.start.x.ends());
        assert!(
            setup.first_craft().position().abs_diff_eq(point(-450.0, 120.0), 1e-3)
                && left >= -490.001
                && right > left + 30.0
        );
        let pads = setup.landing_frame().unwrap().ground().pads().iter().map(|pad| pad.centre.x);
        assert!(pads.eq([-250.0, 0.0, 400.0]) && level.scenario.terrain.points.is_none());
    }

    #[test]
    fn a_cave_is_drawn_either_way_round_and_a_pad_goes_under_its_roof() {
        let mut path =
            [(-100.0, 3.0), (-100.0, -120.0), (150.0, -120.0), (150.0, -60.0), (-30.0, -60.0), (-30.0, -4.0)];
        for _ in 0..2 {
            let level = after(&after(&plain(), Tool::Draw, &path), Tool::Pad, &[(80.0, -100.0)]);
            let level = after(&level, Tool::Erase, &[(300.0, 0.0)]);
            let setup = level.setup(0).unwrap();
            assert!(
                setup
                    .landing_frame()
                    .is_some_and(|frame| frame.is_roofed() && frame.target.centre == point(80.0, -120.0))
            );
            assert!(Drag::begin(&level, Tool::Erase, point(80.0, -120.0), 1.0).is_err());
            path.reverse();
        }
    }

    #[test]
    fn handles_size_a_pad_aim_a_turret_and_set_the_drift_and_a_pull_makes_an_overhang() {
        let level = after(&plain(), Tool::Draw, &[(329.0, 0.0), (339.0, 0.0)]);
        let level = after(&level, Tool::Turret, &[(-300.0, 50.0)]);
        let level = after(&level, Tool::Turret, &[(-300.0, 180.0), (-200.0, 100.0)]);
        let level = after(&level, Tool::Draw, &[(30.0, 200.0), (-70.0, 200.0)]);
        let level = after(&level, Tool::Pull, &[(-100.0, 0.0), (0.0, 90.0)]);
        let setup = level.setup(0).unwrap();
        let (frame, turret) = (setup.landing_frame().unwrap(), &setup.scenario.turrets[0]);
        assert_eq!(
            [frame.target.width, turret.x, turret.facing, turret.range, setup.first_craft().vx],
            [40.0, -300.0, 45.0, 141.0, -10.0]
        );
        assert!(frame.ground().has_overhangs() && frame.ground().bounds().max.y == 90.0);
        assert!(after(&level, Tool::Erase, &[(-300.0, 0.0)]).setup(0).unwrap().plain_frame().is_some());
    }

    #[test]
    fn what_cannot_be_flown_is_placed() {
        for (tool, path, text, at) in [
            (
                Tool::Draw,
                &[(-200.0, 0.0), (0.0, 100.0), (-200.0, 100.0), (0.0, 0.0)][..],
                "crosses itself",
                (-100.0, 50.0),
            ),
            (Tool::Draw, &[(0.0, 200.0), (0.0, -30.0)], "buried", (0.0, -30.0)),
            (Tool::Pad, &[(200.0, 50.0), (498.0, 0.0)], "more ground", (498.0, 0.0)),
        ] {
            let problem = after(&plain(), tool, path).setup(0).unwrap_err();
            assert!(problem.text.contains(text) && problem.at.abs_diff_eq(at.into(), 0.1), "{problem:?}");
        }
    }

    #[test]
    fn any_scribbles_leave_a_level_that_can_be_drawn_and_checked() {
        let (theme, mut flyable) = (Theme::DARK, 0);
        for seed in 0..120 {
            let (random, mut level) = (
                &mut Random::stream(seed, Purpose::Decoration, 0, 0),
                flight_of(["wilds", "titan", "the-helm", "classic"][seed as usize % 4]),
            );
            for _ in 0..6 {
                let tool = Tool::ALL[random.index(4)];
                let path: Vec<_> = (0..=random.index(4))
                    .map(|_| (random.range(-700.0, 700.0), random.range(-150.0, 300.0)))
                    .collect();
                level = after(&level, tool, &path);
                let (scenery, mut canvas) = (level.scenery(), theme.canvas(point(960.0, 600.0)));
                terrain::draw_world(
                    &mut canvas,
                    &scenery,
                    &Camera::showing(scenery.extent, point(960.0, 600.0)),
                    &theme,
                    |_| {},
                );
                flyable += usize::from(level.setup(4).is_ok());
            }
        }
        assert!((100..700).contains(&flyable), "{flyable}");
    }
}
