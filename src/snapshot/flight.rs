//! A moment of one flight, live or replayed.

use std::sync::Arc;

use super::scenery::Scenery;
use crate::math::geometry::{Point, mix};
use crate::math::vectors::bearing;
use crate::scenario::{Scenario, StageSpec};
use crate::sim::forecast::Forecast;
use crate::sim::globe::{Globe, Spot};
use crate::sim::gravity::{Body, nearest};
use crate::sim::horizon::Horizon;
use crate::sim::orbit::Orbit;
use crate::sim::outcome::{Cause, Ending, Touchdown};
use crate::sim::recording::{Frame, Log, Recording};
use crate::sim::setup::Land;
use crate::sim::shape::{FEET, HULL};
use crate::sim::story::{EventKind, Figure, Pose, Role, find_pose};
use crate::sim::system::goal_spot;
use crate::sim::tick::{Craft, TICK_S, TICKS_PER_SECOND};

/// A conic is the way that the craft will go only while one body does this share of the pulling.
const DOMINANCE: f64 = 0.9;
const LOW_DELTA_V: f64 = 150.0;

pub struct Moment<'a> {
    pub scenario: &'a Scenario,
    pub scenery: &'a Scenery,
    pub log: &'a Log,
    pub seed: u64,
    /// The flight's clock, which runs on after its end so that the dust can settle.
    pub time_s: f64,
    pub craft: Craft<f64>,
    /// Of the present leg.
    pub ending: Option<Ending>,
    pub forecast: Option<&'a Forecast>,
    pub figures: Vec<Figure>,
    pub bodies: Vec<Body>,
    /// The body that is nearest to the craft, and the craft's horizon there.
    pub anchor: Option<usize>,
    pub horizon: Horizon,
}

impl Recording {
    pub fn scenery(&self) -> Arc<Scenery> {
        let (start, end) = (self.log.frames[0].craft.position(), self.ending.craft.position());
        let goal = match &self.land {
            Land::Flat(ground) => ground.nearest_pad(end.x).map_or(end, |pad| pad.centre),
            Land::Round(_) => end,
        };
        Scenery::new(self.land.clone(), start, goal, &self.scenario)
    }

    pub fn moment<'a>(&'a self, scenery: &'a Scenery, time_s: f64) -> Moment<'a> {
        Moment::new((&self.scenario, self.seed), scenery, &self.log, time_s)
    }
}

impl<'a> Moment<'a> {
    pub fn new(
        (scenario, seed): (&'a Scenario, u64),
        scenery: &'a Scenery,
        log: &'a Log,
        time_s: f64,
    ) -> Self {
        let (craft, ticks) = (log.craft_at(time_s), time_s * TICKS_PER_SECOND + 1e-7);
        let specs = scenario
            .bodies
            .iter()
            .flatten()
            .zip(log.story.tracks.iter().filter(|track| track.role == Role::Body));
        let bodies: Vec<Body> = specs
            .map(|(spec, track)| {
                let Pose { at, velocity, .. } = track.pose_at(craft.ticks);
                Body { at, velocity, ..Body::of(spec) }
            })
            .collect();
        let anchor = nearest(&bodies, craft.position()).map(|(body, _)| body);
        Self {
            scenario,
            scenery,
            log,
            seed,
            time_s,
            craft,
            ending: log.story.ending_at(ticks),
            forecast: None,
            figures: log.story.figures_at(craft.ticks),
            horizon: anchor.map_or(Horizon::FLAT, |body| Horizon::over(&bodies[body], craft.position())),
            bodies,
            anchor,
        }
    }

    /// The frames so far.
    pub fn past(&self) -> &[Frame] {
        self.log.frames_until(self.time_s)
    }

    /// The craft's motion and heading relative to the ground below.
    pub fn level(&self) -> Craft<f64> {
        self.horizon.level(&self.craft)
    }

    pub fn globe(&self) -> Option<&Globe> {
        self.scenery.globes().get(self.anchor?)
    }

    /// Standing on a round world, from which it can go on.
    pub fn is_parked(&self) -> bool {
        self.anchor.is_some() && self.ending.is_some_and(|ending| ending.outcome.is_safe())
    }

    /// The craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.scenario.carrier().is_some() && self.since_drop_s().is_none()
    }

    pub fn since_drop_s(&self) -> Option<f64> {
        let dropped = self
            .log
            .story
            .events_until(self.craft.ticks)
            .iter()
            .find(|event| event.what == EventKind::Dropped);
        dropped.map(|event| self.time_s - event.ticks * TICK_S)
    }

    pub fn walker(&self) -> Option<Pose> {
        self.pose(Role::Walker, 0)
    }

    pub fn pose(&self, role: Role, index: usize) -> Option<Pose> {
        find_pose(&self.figures, role, index)
    }

    /// Where the player is.
    pub fn subject(&self) -> Point {
        self.walker().map_or(self.craft.position(), |walker| walker.at)
    }

    pub fn stages_done(&self) -> usize {
        self.log.story.stages_done(self.craft.ticks + 1e-7)
    }

    pub fn stage(&self) -> Option<&StageSpec> {
        self.scenario.stages.get(self.stages_done())
    }

    /// On a round world, the pad to make for.
    pub fn goal(&self) -> Option<Spot> {
        goal_spot(self.scenery.globes(), &self.bodies, self.stage(), self.craft.position())
    }

    pub fn place(&self, spot: &Spot) -> Point {
        self.bodies[spot.body].at + spot.offset()
    }

    pub fn gravity_at(&self, at: Point) -> Point {
        match self.scenario.is_round() {
            true => self.bodies.iter().map(|body| body.pull_on(at)).sum(),
            false => Point::NEG_Y * self.scenario.world.gravity,
        }
    }

    /// Round the nearest body, as if there were no other.
    pub fn orbit(&self) -> Option<Orbit> {
        let body = self.anchor.map(|body| &self.bodies[body]).filter(|body| body.mu > 0.0)?;
        Some(Orbit::new(body, self.craft.position(), self.craft.velocity()))
    }

    pub fn is_ruled_by_one_body(&self) -> bool {
        let pull = |body: &Body| body.pull_on(self.craft.position()).length();
        self.anchor.is_some_and(|body| {
            pull(&self.bodies[body]) >= DOMINANCE * self.bodies.iter().map(pull).sum::<f64>()
        })
    }

    pub fn is_rock(&self, at: Point) -> bool {
        match self.scenery.ground() {
            Some(ground) => ground.is_rock(at),
            None => self.globe().is_some_and(|globe| globe.is_rock(at - self.horizon.centre)),
        }
    }

    /// How far along a short way the ground is first met.
    pub fn first_hit(&self, from: Point, to: Point) -> Option<f64> {
        if let Some(ground) = self.scenery.ground() {
            return ground.first_hit(from, to);
        }
        let halve = |[air, rock]: [f64; 2], _| match f64::midpoint(air, rock) {
            middle if self.is_rock(mix(from, to, middle)) => [air, middle],
            middle => [middle, rock],
        };
        self.is_rock(to).then(|| (0..9).fold([0.0, 1.0], halve)[0])
    }

    /// From the lowest part of the craft to the ground straight under that part. Infinite in empty space.
    pub fn altitude(&self) -> f64 {
        let clearance = |part| {
            let at = self.craft.place(part);
            let Some(ground) = self.scenery.ground() else {
                return self.globe().map_or(f64::INFINITY, |globe| globe.height_of(at - self.horizon.centre));
            };
            // Looking from the craft's own level finds the ground even under a foot that has just touched it.
            let below = ground.below(at.with_y(at.y.max(self.craft.y)));
            at.y - below.map_or_else(|| ground.surface(at.x), |(_, height)| height)
        };
        FEET.into_iter().chain(HULL.corners()).map(clearance).fold(f64::INFINITY, f64::min).max(0.0)
    }

    /// The ends of the stretch of ground under the craft.
    pub fn ground_below(&self) -> Option<[Point; 2]> {
        let (at, centre) = (self.craft.position(), self.horizon.centre);
        match self.scenery.ground() {
            Some(ground) => ground.below(at).map(|(segment, _)| ground.segment(segment).into()),
            None => self.globe().map(|globe| globe.edge(bearing(at - centre)).map(|corner| centre + corner)),
        }
    }

    /// Why touching the ground below, just as the craft is now, would be a crash.
    pub fn fault(&self) -> Option<Cause> {
        let edge = self.ground_below().map_or(Point::X, |[a, b]| self.horizon.parts(b - a));
        let supposed = Touchdown::of(&self.level(), true, edge);
        self.ending.map_or_else(|| supposed.fault(&self.scenario.landing), |ending| ending.outcome.cause())
    }

    pub fn delta_v_left(&self) -> f64 {
        let spec = &self.scenario.craft;
        spec.delta_v(spec.fuel) - spec.delta_v(self.craft.fuel_used)
    }

    pub fn fuel_fraction(&self) -> f64 {
        self.scenario.craft.fuel_fraction(self.craft.fuel_used)
    }

    /// Under a fifth of the tank, and under `LOW_DELTA_V` on a round world, where most of a tank is meant to
    /// be gone by the landing. The `f32` tick may leave a crumb, so empty means under a millionth.
    pub fn fuel_warning(&self) -> Option<FuelWarning> {
        let has_plenty = self.scenario.is_round() && self.delta_v_left() > LOW_DELTA_V;
        match self.fuel_fraction() {
            ..1e-6 => Some(FuelWarning::Empty),
            ..0.2 if !has_plenty => Some(FuelWarning::Low),
            _ => None,
        }
    }

    pub fn since_end_s(&self) -> Option<f64> {
        self.ending.map(|ending| (self.time_s - ending.craft.time_s()).max(0.0))
    }

    /// Over the last tick.
    pub fn acceleration(&self) -> Point {
        (self.craft.velocity() - self.log.craft_at(self.time_s - TICK_S).velocity()) / TICK_S
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FuelWarning {
    Low,
    Empty,
}
