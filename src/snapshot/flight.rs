//! A moment of one flight, live or replayed.

use std::sync::Arc;

use super::mission::PodFacts;
use super::scenery::Scenery;
use crate::math::geometry::Point;
use crate::math::random::{Purpose, Random};
use crate::scenario::{Scenario, StageSpec};
use crate::sim::craft::tick::{Craft, TICK_S, TICKS_PER_SECOND, failing_ticks, thrust_left};
use crate::sim::forecast::Forecast;
use crate::sim::mission::outcome::{Cause, Ending, Touchdown};
use crate::sim::recording::timeline::{EntityState, Event, EventKind, Pose, Role, find_pose};
use crate::sim::recording::{FlightLog, Frame, Recording};
use crate::sim::round::globe::{Globe, Spot};
use crate::sim::round::gravity::{Body, nearest};
use crate::sim::round::horizon::Horizon;
use crate::sim::round::orbit::Orbit;
use crate::sim::world::World;

/// A conic is the way that the craft will go only while one body does this share of the pulling.
const DOMINANCE: f64 = 0.9;
const LOW_DELTA_V: f64 = 150.0;
/// A failing engine coughs or catches anew after this many ticks.
const SPUTTER_TICKS: f64 = 4.0;

/// All that is needed to draw one instant. A live flight and a replay both make it from their log.
pub struct Moment<'a> {
    pub scenario: &'a Scenario,
    pub scenery: &'a Scenery,
    pub log: &'a FlightLog,
    pub seed: u64,
    /// The flight's clock, which runs on after its end so that the dust can settle.
    pub time_s: f64,
    pub craft: Craft<f64>,
    /// How the present leg ended, if it has.
    pub ending: Option<Ending>,
    pub forecast: Option<&'a Forecast>,
    pub entities: Vec<EntityState>,
    pub world: World,
    /// The body that is nearest to the craft, and the craft's horizon there.
    pub anchor: Option<usize>,
    pub horizon: Horizon,
}

impl Recording {
    pub fn scenery(&self) -> Arc<Scenery> {
        let (start, end) = (self.log.frames[0].craft.position(), self.ending.craft.position());
        let pad = self.world.flat_ground().and_then(|ground| ground.nearest_pad(end.x));
        let pods = PodFacts::of_pods(&self.pods);
        Scenery::with_pods(
            self.world.clone(),
            [start, pad.map_or(end, |pad| pad.centre)],
            &self.scenario,
            pods,
        )
    }

    pub fn moment<'a>(&'a self, scenery: &'a Scenery, time_s: f64) -> Moment<'a> {
        Moment::new(&self.scenario, self.seed, scenery, &self.log, time_s)
    }
}

impl<'a> Moment<'a> {
    pub fn new(
        scenario: &'a Scenario,
        seed: u64,
        scenery: &'a Scenery,
        log: &'a FlightLog,
        time_s: f64,
    ) -> Self {
        let (craft, ticks) = (log.craft_at(time_s), time_s * TICKS_PER_SECOND + 1e-7);
        let bodies = log.timeline.tracks.iter().filter(|track| track.role == Role::Body);
        let poses = bodies.map(|track| track.pose_at(craft.ticks));
        let world = scenery.world.with_bodies_at(poses.map(|pose| (pose.at, pose.velocity)));
        Self {
            scenario,
            scenery,
            log,
            seed,
            time_s,
            craft,
            ending: log.timeline.ending_at(ticks),
            forecast: None,
            entities: log.timeline.entities_at(craft.ticks),
            horizon: world.horizon_at(craft.position()),
            anchor: nearest(world.bodies(), craft.position()).map(|(body, _)| body),
            world,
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
        self.world.globes().get(self.anchor?)
    }

    /// Standing on the ground, from which it can go on.
    pub fn is_parked(&self) -> bool {
        let has_lifted_off = || self.latest(EventKind::LiftOff).is_some();
        match self.ending {
            Some(ending) => ending.outcome.is_safe() && (self.anchor.is_some() || self.stage().is_some()),
            None => self.scenario.start.pad.is_some() && !has_lifted_off(),
        }
    }

    /// Whether it is in the air, with its leg under way.
    pub fn is_flying(&self) -> bool {
        self.ending.is_none() && !self.is_parked()
    }

    /// A broken pod ends a flight too, but leaves the craft whole.
    pub fn is_wrecked(&self) -> bool {
        self.ending.and_then(|ending| ending.outcome.cause()).is_some_and(|cause| cause != Cause::PodBroken)
    }

    /// The last event of a kind so far.
    pub fn latest(&self, what: EventKind) -> Option<&'a Event> {
        self.log.timeline.events_until(self.craft.ticks + 1e-7).iter().rfind(|event| event.what == what)
    }

    /// The craft hangs under an airship.
    pub fn is_slung(&self) -> bool {
        self.scenario.carrier().is_some() && self.since_drop_s().is_none()
    }

    pub fn since_drop_s(&self) -> Option<f64> {
        self.latest(EventKind::Dropped).map(|event| self.time_s - event.ticks * TICK_S)
    }

    pub fn walker(&self) -> Option<Pose> {
        self.pose(Role::Walker, 0)
    }

    pub fn pose(&self, role: Role, index: usize) -> Option<Pose> {
        find_pose(&self.entities, role, index)
    }

    /// Where the player is.
    pub fn subject(&self) -> Point {
        self.walker().map_or(self.craft.position(), |walker| walker.at)
    }

    pub fn stages_done(&self) -> usize {
        self.log.timeline.stages_done(self.craft.ticks + 1e-7)
    }

    pub fn stage(&self) -> Option<&'a StageSpec> {
        self.scenario.stages.get(self.stages_done())
    }

    /// On a round world, the pad to make for and where it is.
    pub fn goal(&self) -> Option<(Spot, Point)> {
        let world = self.world.round()?;
        world.goal(self.stage(), self.craft.position()).map(|spot| (spot, world.place(&spot)))
    }

    /// The orbit round the nearest body, as if there were no other.
    pub fn orbit(&self) -> Option<Orbit> {
        let body = self.anchor.map(|body| &self.world.bodies()[body]).filter(|body| body.mu > 0.0)?;
        Some(Orbit::new(body, self.craft.position(), self.craft.velocity()))
    }

    pub fn is_ruled_by_one_body(&self) -> bool {
        let pull = |body: &Body| body.pull_on(self.craft.position()).length();
        self.anchor.is_some_and(|body| {
            pull(&self.world.bodies()[body]) >= DOMINANCE * self.world.bodies().iter().map(pull).sum::<f64>()
        })
    }

    pub fn altitude(&self) -> f64 {
        self.world.altitude(&self.craft)
    }

    /// Why touching the ground below, just as the craft is now, would be a crash.
    pub fn fault(&self) -> Option<Cause> {
        let edge = self
            .world
            .segment_below(self.craft.position())
            .map_or(Point::X, |[a, b]| self.horizon.parts(b - a));
        let supposed = Touchdown::of(&self.level(), true, edge);
        self.ending.map_or_else(|| supposed.fault(&self.scenario.landing), |ending| ending.outcome.cause())
    }

    pub fn delta_v_left(&self) -> f64 {
        let spec = &self.scenario.craft;
        spec.delta_v(spec.fuel) - spec.delta_v(self.craft.fuel_lacking())
    }

    pub fn fuel_fraction(&self) -> f64 {
        self.scenario.craft.fuel_fraction(self.craft.fuel_lacking())
    }

    /// Under a fifth of the tank, and under `LOW_DELTA_V` on a round world, where most of a tank is meant to
    /// be gone by the landing. The `f32` tick may leave a crumb, so empty means under a millionth.
    pub fn fuel_warning(&self) -> Option<FuelWarning> {
        let has_plenty = self.world.has_orbits() && self.delta_v_left() > LOW_DELTA_V;
        match self.fuel_fraction() {
            ..1e-6 => Some(FuelWarning::Empty),
            ..0.2 if !has_plenty => Some(FuelWarning::Low),
            _ => None,
        }
    }

    /// The share of its thrust that the engine has, while it is failing.
    pub fn thrust_left(&self) -> Option<f64> {
        thrust_left(self.scenario, self.craft.ticks)
    }

    /// How long ago the engine last failed or recovered.
    pub fn since_engine_change_s(&self) -> Option<f64> {
        engine_changes(self.scenario)
            .rfind(|&ticks| ticks < self.craft.ticks)
            .map(|ticks| self.time_s - ticks * TICK_S)
    }

    /// The thrust as it is seen and heard. That of a failing engine is steady, but seems to sputter.
    pub fn apparent_thrust(&self) -> f64 {
        let mut random =
            Random::stream(0, Purpose::Decoration, 99, (self.craft.ticks / SPUTTER_TICKS) as u64);
        match self.thrust_left() {
            Some(_) if random.unit() < 0.35 => 0.05 * self.craft.thrust,
            Some(_) => (self.craft.thrust * random.range(0.8, 1.5)).min(1.0),
            None => self.craft.thrust,
        }
    }

    pub fn since_end_s(&self) -> Option<f64> {
        self.ending.map(|ending| (self.time_s - ending.craft.time_s()).max(0.0))
    }

    /// The mean over the last tick.
    pub fn acceleration(&self) -> Point {
        (self.craft.velocity() - self.log.craft_at(self.time_s - TICK_S).velocity()) / TICK_S
    }
}

/// The ticks after which the engine fails and recovers. The second may be infinite.
pub fn engine_changes(scenario: &Scenario) -> impl DoubleEndedIterator<Item = f64> {
    let ticks = scenario.failure.as_ref().map(failing_ticks);
    ticks.filter(|&[_, until]| thrust_left(scenario, until).is_some()).into_iter().flatten()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FuelWarning {
    Low,
    Empty,
}
