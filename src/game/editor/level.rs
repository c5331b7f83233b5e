//! A level as it is being edited: a scenario, and its ground, pads and start as they are on show.
//!
//! A change touches only its own keys. So in the lab a moved pad keeps generated ground, and a moved start
//! keeps its spread.

use std::sync::Arc;

use crate::error::Error;
use crate::math::geometry::{Point, height_on_line};
use crate::scenario::{Draw, Look, PadSpec, Scenario, TurretSpec, WeaponSpec};
use crate::sim::flat::world::FlatWorld;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::sim::terrain::ground::{Ground, Pad};
use crate::sim::terrain::pads::{PadSite, with_pads};
use crate::sim::world::World;
use crate::snapshot::scenery::Scenery;

/// A spread of starts is kept this far from the ends, the ceiling and the highest ground.
const CLEARANCE_M: f64 = 10.0;
/// The ceiling is raised to stay this far over the start and the ground.
const HEADROOM_M: f64 = 150.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    pub scenario: Scenario,
    points: Vec<Point>,
    pads: Vec<Pad>,
    start: Point,
    velocity: Point,
}

/// Why a level cannot be flown, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub text: String,
    pub at: Point,
}

/// To a decimetre, which keeps a file readable.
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

impl Level {
    /// One flight of a scenario that may have many.
    pub fn of_flight(frame: &LandingFrame) -> Self {
        let (ground, craft) = (frame.ground(), frame.in_world(&frame.start));
        Self {
            scenario: Scenario::clone(&frame.scenario),
            points: ground.points().to_vec(),
            pads: ground.pads().to_vec(),
            start: craft.position(),
            velocity: craft.velocity(),
        }
    }

    /// Of a scenario whose ground is given point by point.
    pub fn of_fixed(scenario: Scenario) -> Self {
        let Scenario { terrain, start, .. } = &scenario;
        let pad = |spec: &PadSpec| Pad {
            centre: Point::new(spec.x.middle(), spec.y.unwrap_or(0.0)),
            width: spec.width.middle(),
            multiplier: spec.multiplier,
        };
        Self {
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

    pub fn pads(&self) -> &[Pad] {
        &self.pads
    }

    pub fn start(&self) -> Point {
        self.start
    }

    pub fn velocity(&self) -> Point {
        self.velocity
    }

    /// The place nearest to a point, straight above or below it, where something can stand.
    pub fn floor_near(&self, at: Point) -> Point {
        let floors = self
            .points
            .windows(2)
            .filter(|ends| ends[0].x <= at.x && at.x <= ends[1].x && ends[0].x < ends[1].x);
        let heights = floors.map(|ends| height_on_line(ends[0], ends[1], at.x));
        at.with_y(heights.min_by(|a, b| (a - at.y).abs().total_cmp(&(b - at.y).abs())).unwrap_or(at.y))
    }

    fn keep_headroom(&mut self) {
        let top = self.points.iter().map(|at| at.y).fold(self.start.y, f64::max);
        let ceiling = &mut self.scenario.world.ceiling;
        if *ceiling < top + CLEARANCE_M {
            *ceiling = (top + HEADROOM_M).round();
        }
    }

    pub fn move_start(&mut self, to: Point) {
        let (from, ends) = (
            std::mem::replace(&mut self.start, tidy(to)),
            crate::math::geometry::Rect::around(self.points.iter().copied()),
        );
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
        if was != self.points {
            self.pads = self
                .pads
                .iter()
                .map(|pad| Pad { centre: tidy(self.floor_near(pad.centre)), ..*pad })
                .collect();
        }
        self.keep_headroom();
        self.change_pads(|_| {});
    }

    pub fn change_pads(&mut self, change: impl FnOnce(&mut Vec<Pad>)) {
        change(&mut self.pads);
        self.pads
            .iter_mut()
            .for_each(|pad| (pad.centre, pad.width) = (tidy(pad.centre), (pad.width * 10.0).round() / 10.0));
        // On generated ground, each flight finds the pad's level for itself.
        let is_fixed = self.scenario.terrain.points.is_some();
        self.scenario.terrain.pads = Some(
            self.pads
                .iter()
                .map(|pad| PadSpec { y: is_fixed.then_some(pad.centre.y), ..pad.spec() })
                .collect(),
        );
        self.fix_landform();
    }

    pub fn turret_place(&self, turret: &TurretSpec) -> Point {
        self.floor_near(Point::new(turret.x, turret.y.unwrap_or(1e9)))
    }

    pub fn place_turret(&mut self, index: usize, at: Point) {
        let at = tidy(self.floor_near(at));
        self.scenario
            .turrets
            .get_mut(index)
            .into_iter()
            .for_each(|turret| (turret.x, turret.y) = (at.x, Some(at.y)));
    }

    /// Returns its index. It carries the level's first weapon, or else a cannon.
    pub fn add_turret(&mut self, at: Point) -> usize {
        let Scenario { weapons, turrets, .. } = &mut self.scenario;
        let cannon = WeaponSpec {
            name: "cannon".to_owned(),
            look: Look::Shell,
            speed: 130.0,
            lifetime: 6.0,
            damage: 1.0,
            reload: 1.2,
            ..WeaponSpec::default()
        };
        weapons.extend(weapons.is_empty().then_some(cannon));
        turrets.push(TurretSpec { weapon: weapons[0].name.clone(), range: 180.0, ..TurretSpec::default() });
        let index = turrets.len() - 1;
        self.place_turret(index, at);
        index
    }

    pub fn remove_turret(&mut self, index: usize) {
        let Scenario { weapons, turrets, airships, combat, .. } = &mut self.scenario;
        turrets.remove(index);
        if turrets.is_empty() && airships.is_empty() && combat.is_none() {
            weapons.clear();
        }
    }

    /// With its pads levelled, or None if they cannot be.
    fn levelled_ground(&self) -> Option<Ground> {
        let site = |pad: &Pad| PadSite {
            x: pad.centre.x,
            y: Some(pad.centre.y),
            width: pad.width,
            multiplier: pad.multiplier,
        };
        with_pads(self.points.clone(), &[], self.pads.iter().map(site).collect()).ok()
    }

    fn shown_ground(&self) -> Ground {
        self.levelled_ground().unwrap_or_else(|| Ground::new(self.points.clone(), self.pads.clone()))
    }

    /// It can be drawn even while it cannot be flown.
    pub fn scenery(&self) -> Arc<Scenery> {
        let ground = Arc::new(self.shown_ground());
        let goal = ground.nearest_pad(self.start.x).map_or(self.start, |pad| pad.centre);
        Scenery::new(
            World::Flat(FlatWorld { ground, gravity: self.scenario.world.gravity }),
            self.start,
            goal,
            &self.scenario,
        )
    }

    /// The flight that a seed gives.
    pub fn setup(&self, seed: u64) -> Result<Arc<FlightSetup>, Problem> {
        let problem = |text: &str, at: Point| Err(Problem { text: text.to_owned(), at });
        if let Some(at) = self.shown_ground().tangle() {
            return problem("The ground crosses itself here.", at);
        }
        if self.levelled_ground().is_none() {
            let room = |pad: &&Pad| {
                self.pads
                    .iter()
                    .filter(|other| other != pad)
                    .map(|other| other.centre.distance(pad.centre) - other.width)
                    .fold(f64::MAX, f64::min)
            };
            let is_alone_wrong =
                |pad: &&Pad| Self { pads: vec![**pad], ..self.clone() }.levelled_ground().is_none();
            return match self.pads.iter().take(50).find(is_alone_wrong) {
                Some(pad) => problem("This pad needs more ground under it.", pad.centre),
                None => problem(
                    "These pads overlap.",
                    self.pads
                        .iter()
                        .min_by(|a, b| room(a).total_cmp(&room(b)))
                        .map_or(self.start, |pad| pad.centre),
                ),
            };
        }
        let invalid =
            match FlightSampler::new(self.scenario.clone()).and_then(|sampler| sampler.showcase(seed)) {
                Ok(setup) => return Ok(Arc::new(setup)),
                Err(invalid) => invalid,
            };
        match &*invalid.key {
            "start.x" => problem("The start is past the end of the ground.", self.start),
            "start.y" if invalid.problem.contains("inside the rock") => {
                problem("The start is buried in the rock.", self.start)
            }
            _ => problem(&format!("{}.", Error::from(invalid)), self.start),
        }
    }
}
