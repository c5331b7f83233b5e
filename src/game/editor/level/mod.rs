//! A level as it is being edited: a scenario, and its rock, pads, pods and start as they are on show.
//!
//! A change touches only its own keys. So in the lab a moved pad keeps generated ground, and a moved start
//! keeps its spread.

mod forces;
mod islands;
mod pads;
mod pods;
mod problems;
mod stages;

use std::sync::Arc;

pub use problems::Problem;
pub use stages::NewStage;

use crate::math::geometry::{Point, Rect, height_on_line};
use crate::scenario::{Draw, PadSpec, PodSpec, Scenario};
use crate::sim::craft::shape::LEG_M;
use crate::sim::flat::world::FlatWorld;
use crate::sim::mission::pods::Pod;
use crate::sim::setup::FlightSetup;
use crate::sim::terrain::ground::{Ground, Pad, clockwise};
use crate::sim::terrain::pads::{PadSite, with_pads};
use crate::sim::world::World;
use crate::snapshot::scenery::Scenery;

/// A spread of starts is kept this far from the ends, the ceiling and the highest ground.
const CLEARANCE_M: f64 = 10.0;
/// The ceiling is raised to stay this far over the start, the rock and the gates.
const HEADROOM_M: f64 = 150.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    pub scenario: Scenario,
    points: Vec<Point>,
    /// They are in the scenario's order, and each runs clockwise.
    islands: Vec<Vec<Point>>,
    pads: Vec<Pad>,
    /// The place on the ground where each pod rests.
    pods: Vec<Point>,
    /// Where the flight starts, unless it starts on a pad.
    start: Point,
    velocity: Point,
}

/// Something in a level that can be taken hold of, by its index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Thing {
    Start,
    Pad(usize),
    Pod(usize),
    Turret(usize),
    /// A gate is a stage, and has that stage's index.
    Gate(usize),
    Island(usize),
}

/// An error is for the player to read.
pub type Edited = Result<(), &'static str>;

/// Rounds to a decimetre, which keeps a file readable.
fn tidy(at: Point) -> Point {
    (at * 10.0).round() / 10.0
}

/// A spread of starts, moved so that the draw which gave `from` gives `to`, and narrowed to stay in bounds.
fn moved(draw: Draw, from: f64, to: f64, [least, most]: [f64; 2]) -> Draw {
    let [low, high] = draw.ends();
    let share = (from - low) / (high - low);
    let width = (high - low).min((to - least) / share).min((most - to) / (1.0 - share));
    if width > 0.0 && (0.0..=1.0).contains(&share) {
        Draw::Uniform([to - share * width, to + (1.0 - share) * width])
    } else {
        Draw::Fixed(to)
    }
}

/// The heights at `x` of an outline's upward faces.
fn floors(outline: &[Point], x: f64) -> impl Iterator<Item = f64> {
    let faces = outline.array_windows().filter(move |[a, b]| a.x <= x && x <= b.x && a.x < b.x);
    faces.map(move |&[a, b]| height_on_line(a, b, x))
}

fn nearest_height(at: Point, heights: impl Iterator<Item = f64>) -> Point {
    at.with_y(heights.min_by(|a, b| (a - at.y).abs().total_cmp(&(b - at.y).abs())).unwrap_or(at.y))
}

impl Level {
    /// One flight of a scenario that may have many. There is none on a round world.
    pub fn of_flight(setup: &FlightSetup) -> Option<Self> {
        let ground = setup.flat_frame()?.ground();
        let craft = setup.first_craft();
        Some(Self {
            points: ground.points().to_vec(),
            pads: ground.pads().to_vec(),
            pods: setup.pods.iter().map(Pod::bottom).collect(),
            start: craft.position(),
            velocity: craft.velocity(),
            ..Self::of_fixed(Scenario::clone(&setup.scenario))
        })
    }

    /// The scenario's ground has to be given point by point.
    pub fn of_fixed(scenario: Scenario) -> Self {
        let Scenario { terrain, start, .. } = &scenario;
        let pad = |spec: &PadSpec| Pad {
            centre: Point::new(spec.x.middle(), spec.y.unwrap_or(0.0)),
            width: spec.width.middle(),
            multiplier: spec.multiplier,
        };
        let pod = |spec: &PodSpec| Point::new(spec.x.middle(), spec.y.unwrap_or(0.0));
        let island = |corners: &Vec<[f64; 2]>| clockwise(corners.iter().copied().map(Point::from).collect());
        Self {
            islands: terrain.islands.iter().map(island).collect(),
            pods: scenario.pods.iter().map(pod).collect(),
            points: terrain.points.iter().flat_map(|points| points.iter()).map(|&at| at.into()).collect(),
            pads: terrain.pads.iter().flatten().map(pad).collect(),
            start: Point::new(start.x.middle(), start.y.or(start.altitude).map_or(0.0, Draw::middle)),
            velocity: Point::new(start.vx.middle(), start.vy.middle()),
            scenario,
        }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn start(&self) -> Point {
        self.start_pad().map_or(self.start, |pad| self.pads[pad].centre + Point::Y * LEG_M)
    }

    pub fn velocity(&self) -> Point {
        if self.start_pad().is_some() { Point::ZERO } else { self.velocity }
    }

    pub fn start_angle(&self) -> f64 {
        if self.start_pad().is_some() { 0.0 } else { self.scenario.start.angle.middle() }
    }

    pub fn place(&self, thing: Thing) -> Point {
        match thing {
            Thing::Start => self.start(),
            Thing::Pad(index) => self.pads[index].centre,
            Thing::Pod(index) => self.pods[index],
            Thing::Turret(index) => self.turret_place(&self.scenario.turrets[index]),
            Thing::Gate(stage) => {
                Rect::around(self.scenario.stages[stage].gate.unwrap_or_default().map(Point::from)).centre()
            }
            Thing::Island(index) => Rect::around(self.islands[index].iter().copied()).centre(),
        }
    }

    /// The box round its ground, its islands, its gates and its start.
    pub fn bounds(&self) -> Rect {
        let rock = self.points.iter().chain(self.islands.iter().flatten()).copied();
        Rect::around(rock.chain(self.gates().flat_map(|(_, posts)| posts)).chain([self.start()]))
    }

    /// The place nearest to a point, straight above or below it, where something can stand.
    pub fn floor_near(&self, at: Point) -> Point {
        let outlines = std::iter::once(&self.points).chain(&self.islands);
        nearest_height(at, outlines.flat_map(|outline| floors(outline, at.x)))
    }

    /// `floor_near`, as if there were no islands.
    pub fn ground_near(&self, at: Point) -> Point {
        nearest_height(at, floors(&self.points, at.x))
    }

    fn keep_headroom(&mut self) {
        let top = self.bounds().max.y;
        let ceiling = &mut self.scenario.world.ceiling;
        if *ceiling < top + CLEARANCE_M {
            *ceiling = (top + HEADROOM_M).round();
        }
    }

    /// Puts the start in the air.
    pub fn move_start(&mut self, to: Point) {
        let from = std::mem::replace(&mut self.start, tidy(to));
        let ends = Rect::around(self.points.iter().copied());
        if self.scenario.start.pad.take().is_some() {
            self.velocity = Point::ZERO;
            let start = &mut self.scenario.start;
            [start.vx, start.vy, start.angle] = [Draw::Fixed(0.0); 3];
        }
        self.keep_headroom();
        let (to, start) = (self.start, &mut self.scenario.start);
        start.room_to_stop = false;
        start.x = moved(start.x, from.x, to.x, [ends.min.x + CLEARANCE_M, ends.max.x - CLEARANCE_M]);
        let heights = [ends.max.y + CLEARANCE_M, self.scenario.world.ceiling - CLEARANCE_M];
        (start.y, start.altitude) =
            (Some(start.y.map_or(Draw::Fixed(to.y), |y| moved(y, from.y, to.y, heights))), None);
        self.fix_landform();
    }

    pub fn set_velocity(&mut self, to: Point) {
        let (change, start) =
            (to.round() - std::mem::replace(&mut self.velocity, to.round()), &mut self.scenario.start);
        let shifted =
            |draw: Draw, by: f64, to: f64| if draw.is_range() { draw.shifted(by) } else { Draw::Fixed(to) };
        (start.vx, start.vy) =
            (shifted(start.vx, change.x, self.velocity.x), shifted(start.vy, change.y, self.velocity.y));
        start.room_to_stop = false;
        self.fix_landform();
    }

    /// Wild country is made round its pad, so to be edited it has to stay as it is seen.
    fn fix_landform(&mut self) {
        if !self.scenario.terrain.landforms.is_empty() {
            self.set_points(self.points.clone());
        }
    }

    pub fn set_points(&mut self, points: Vec<Point>) {
        let was = std::mem::replace(&mut self.points, points.into_iter().map(tidy).collect());
        self.points.dedup();
        self.scenario.terrain.fix(self.points.iter().map(|at| at.to_array()).collect());
        self.settle(was != self.points);
    }

    /// Follows a change of the rock. If it `has_moved`, what stood on it is stood on it again.
    fn settle(&mut self, has_moved: bool) {
        if has_moved {
            let seated = |pad: &Pad| Pad { centre: tidy(self.floor_near(pad.centre)), ..*pad };
            self.pads = self.pads.iter().map(seated).collect();
        }
        self.keep_headroom();
        self.write_pads();
    }

    /// Takes a thing away, with the stages that were about it.
    pub fn erase(&mut self, thing: Thing) -> Edited {
        self.change_mission(|level| {
            match thing {
                Thing::Start => return Err("A level needs a start."),
                Thing::Pad(index) => level.remove_pad(index)?,
                Thing::Pod(index) => level.remove_pod(index),
                Thing::Turret(index) => level.remove_turret(index),
                Thing::Gate(stage) => {
                    level.drop_conditions(|index, spec| _ = spec.gate.take_if(|_| index == stage))
                }
                Thing::Island(index) => level.remove_island(index)?,
            }
            Ok(())
        })
    }

    /// The ground with its pads levelled, or None if they cannot be.
    fn levelled_ground(&self) -> Option<Ground> {
        let site = |pad: &Pad| PadSite {
            x: pad.centre.x,
            y: Some(pad.centre.y),
            width: pad.width,
            multiplier: pad.multiplier,
        };
        with_pads(self.points.clone(), &self.scenario.terrain.islands, self.pads.iter().map(site).collect())
            .ok()
    }

    fn shown_ground(&self) -> Ground {
        let rough = || Ground::with_islands(self.points.clone(), self.islands.clone(), self.pads.clone());
        self.levelled_ground().unwrap_or_else(rough)
    }

    /// It can be drawn even while it cannot be flown.
    pub fn scenery(&self) -> Arc<Scenery> {
        let ground = Arc::new(self.shown_ground());
        let goal = ground.nearest_pad(self.start().x).map_or(self.start(), |pad| pad.centre);
        Scenery::new(
            World::Flat(FlatWorld { ground, gravity: self.scenario.world.gravity }),
            self.start(),
            goal,
            &self.scenario,
        )
    }
}
