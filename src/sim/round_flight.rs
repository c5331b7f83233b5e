//! A flight among round bodies, in `f64` and in one inertial frame. It goes on after a safe landing.

use std::sync::Arc;

use super::commands::{Commands, Steering};
use super::contact::sweep;
use super::globe::{Globe, Spot};
use super::gravity::{self, Body, nearest, pull_through_tick};
use super::horizon::Horizon;
use super::outcome::{Ending, NO_PAD_M, Outcome, Touchdown};
use super::shape::{FEET, LEG_M, REACH_M};
use super::story::{Event, EventKind, Figure, Pose, Role};
use super::system::{System, unrolled};
use super::tick::{Craft, Field, Physics, TICK_S, tick};
use super::walker::Walker;
use crate::math::geometry::{Point, distance_to_segment, mix, point};
use crate::math::real::normal_degrees;
use crate::math::vectors::bearing;
use crate::scenario::Scenario;

/// The astronaut can board from this near.
pub const LADDER_REACH_M: f64 = 4.0;
const STEP_OUT_M: f64 = 2.7;
/// The share of the way onto both feet that a landed craft settles in a tick.
const SETTLING: f64 = 0.15;
/// A craft that has lifted off cannot turn until it is this far up, or a foot would drag.
const TURNING_ROOM_M: f64 = 0.7;

/// Where a craft stands, from a body's centre.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RestingPlace {
    pub body: usize,
    offset: Point,
    angle: f64,
    /// Touching down stops the engine, and it lights again only after the throttle has been shut.
    armed: bool,
}

#[derive(Debug, Clone)]
pub struct RoundFlight {
    scenario: Arc<Scenario>,
    physics: Physics<f64>,
    target: Option<Spot>,
    pub globes: Arc<[Globe]>,
    pub bodies: Vec<Body>,
    pub craft: Craft<f64>,
    pub parked: Option<RestingPlace>,
    pub walker: Option<Walker>,
    /// At most one on each body.
    pub flags: Vec<Spot>,
    just_left: Option<RestingPlace>,
    using: bool,
    /// The bodies a tick ago.
    before: Vec<Body>,
    /// For each body, the centre and radius of a ball, moving with it, in which the craft can touch nothing.
    clear: Vec<(Point, f64)>,
}

struct Pull(Point);

impl Field<f64> for Pull {
    fn acceleration(&self, _: &Craft<f64>, _: f64) -> (f64, f64) {
        self.0.into()
    }
}

impl RoundFlight {
    pub fn new(scenario: Arc<Scenario>, system: &System) -> Self {
        Self {
            physics: Physics::new(&scenario, 0.0),
            scenario,
            target: system.target,
            globes: system.globes.clone(),
            bodies: system.bodies.clone(),
            craft: system.craft,
            parked: None,
            walker: None,
            flags: Vec::new(),
            just_left: None,
            using: false,
            before: system.bodies.clone(),
            clear: vec![(Point::ZERO, 0.0); system.bodies.len()],
        }
    }

    /// Of the body nearest to the craft.
    pub fn horizon(&self) -> Horizon {
        let at = self.craft.position();
        nearest(&self.bodies, at).map_or(Horizon::FLAT, |(body, _)| Horizon::over(&self.bodies[body], at))
    }

    /// The most acceleration that the engine gives just now.
    pub fn push(&self) -> f64 {
        self.physics.thrust / self.physics.mass(&self.craft)
    }

    /// Where the site's target is by now.
    pub fn anchor(&self) -> Point {
        self.target.map_or(Point::ZERO, |spot| self.bodies[spot.body].at + spot.offset())
    }

    /// What gravity does to the craft relative to one body.
    pub fn pull_relative_to(&self, body: usize, at: Point) -> Point {
        let felt = |(index, other): (usize, &Body)| {
            other.pull_on(at) - if index == body { Point::ZERO } else { other.pull_on(self.bodies[body].at) }
        };
        self.bodies.iter().enumerate().map(felt).sum()
    }

    /// One tick. Returns the ending of a leg if one ended in it, boxed so that other ticks have little to copy.
    pub fn step(&mut self, commands: &Commands, events: &mut Vec<Event>) -> Option<Box<Ending>> {
        let (was, mut steering) = (self.craft, commands.steering().map(f64::from));
        if let Some(resting) = &mut self.parked {
            resting.armed |= steering.throttle == 0.0;
            let throttle = if resting.armed && self.walker.is_none() { steering.throttle } else { 0.0 };
            steering = Steering { throttle, ..Steering::default() };
        }
        self.just_left.take_if(|resting| {
            was.position().distance(self.bodies[resting.body].at + resting.offset) > TURNING_ROOM_M
        });
        if self.just_left.is_some() {
            steering.turn = 0.0;
        }
        let world = &self.scenario.world;
        let drag = was.velocity() * world.damping.unwrap_or(0.0);
        let pull = Pull(pull_through_tick(&self.bodies, was.position(), was.velocity()) - drag);
        self.craft = tick(&was, &steering, &self.physics, &pull);
        if let Some(cap) = world.speed_cap {
            let velocity = self.craft.velocity().clamp_length_max(cap);
            self.craft =
                self.craft.moved(was.position() + was.velocity().midpoint(velocity) * TICK_S, velocity);
        }
        self.before.copy_from_slice(&self.bodies);
        gravity::advance(&mut self.bodies);

        let uses = commands.r#use > 0.5;
        let begins_using = !std::mem::replace(&mut self.using, uses) && uses;
        match self.parked {
            Some(resting) => {
                let happened = [
                    self.stand(resting, &was),
                    (begins_using && self.walker.is_none_or(|walker| walker.grounded))
                        .then(|| self.act(resting)),
                    self.walk(commands),
                ];
                let (ticks, at) = (self.craft.ticks, self.craft.position());
                events.extend(happened.into_iter().flatten().map(|what| Event::new(what, ticks, at)));
                None
            }
            None => self.judge(&was),
        }
    }

    /// Keeps the craft on its berth, unless the engine has just lifted it off.
    fn stand(&mut self, resting: RestingPlace, was: &Craft<f64>) -> Option<EventKind> {
        let (body, offset) = (self.bodies[resting.body], was.position() - self.before[resting.body].at);
        let rises = self.craft.thrust > 0.0 && (self.craft.velocity() - body.velocity).dot(offset) > 0.0;
        if rises && offset.distance(resting.offset) < 0.01 {
            self.just_left = self.parked.take();
            return Some(EventKind::LiftOff);
        }
        let angle = was.angle + normal_degrees(resting.angle - was.angle) * SETTLING;
        self.craft =
            self.craft.moved(body.at + mix(offset, resting.offset, SETTLING), body.velocity).turned_to(angle);
        None
    }

    /// What `use` does: step out, board beside the craft, or else plant the flag.
    fn act(&mut self, resting: RestingPlace) -> EventKind {
        let globe = &self.globes[resting.body];
        let beside = |offset: Point, metres: f64| bearing(offset) + (metres / offset.length()).to_degrees();
        match self.walker {
            None => {
                self.walker =
                    Some(Walker::standing(globe, beside(resting.offset, STEP_OUT_M), resting.angle));
                EventKind::SteppedOut
            }
            Some(walker) if walker.offset.distance(resting.offset) < LADDER_REACH_M => {
                self.walker = None;
                EventKind::Boarded
            }
            Some(walker) => {
                self.flags.retain(|flag| flag.body != resting.body);
                self.flags.push(globe.spot(beside(walker.offset, 0.7 * walker.facing), 0.0));
                EventKind::Flag
            }
        }
    }

    fn walk(&mut self, commands: &Commands) -> Option<EventKind> {
        let mut walker = self.walker?;
        let halfway = self.bodies[walker.body].at + walker.offset + walker.velocity * (TICK_S / 2.0);
        let was_grounded = walker.grounded;
        walker.step(commands, &self.globes[walker.body], self.pull_relative_to(walker.body, halfway));
        self.walker = Some(walker);
        (walker.grounded && !was_grounded).then_some(EventKind::Footfall)
    }

    fn judge(&mut self, was: &Craft<f64>) -> Option<Box<Ending>> {
        let contacts = (0..self.bodies.len()).filter_map(|body| self.contact(body, was));
        if let Some((body, ending)) = contacts.min_by(|a, b| a.1.craft.ticks.total_cmp(&b.1.craft.ticks)) {
            if ending.outcome.is_safe() {
                self.park(body, &ending);
            }
            return Some(ending);
        }
        let ceiling = self.scenario.world.ceiling;
        let is_under = |body: &Body| {
            let reach = (body.radius + ceiling).max(0.0);
            body.at.distance_squared(self.craft.position()) <= reach * reach
        };
        (!self.bodies.is_empty() && !self.bodies.iter().any(is_under))
            .then(|| Box::new(self.adrift(Outcome::Lost)))
    }

    fn contact(&mut self, index: usize, was: &Craft<f64>) -> Option<(usize, Box<Ending>)> {
        let (globe, [before, after]) = (&self.globes[index], [self.before[index], self.bodies[index]]);
        let ([from, to], (centre, radius)) =
            ([was.position() - before.at, self.craft.position() - after.at], self.clear[index]);
        if from.distance_squared(centre).max(to.distance_squared(centre)) < radius * radius {
            return None;
        }
        let room = (globe.clearance(to) - REACH_M).max(0.0);
        self.clear[index] = (to, room);
        if from.distance(to) < room || distance_to_segment(Point::ZERO, from, to) > globe.top + REACH_M {
            return None;
        }
        let frame = Horizon::over(&after, self.craft.position());
        let ground = globe.patch([from, to].map(bearing), REACH_M, |corner| frame.parts(corner));
        let contact =
            sweep(&ground, &Horizon { centre: before.at, ..frame }.level(was), &frame.level(&self.craft))?;

        let (at, velocity) = (
            mix(before.at, after.at, contact.fraction),
            mix(before.velocity, after.velocity, contact.fraction),
        );
        let (body, craft) = (Body { at, velocity, ..after }, was.toward(&self.craft, contact.fraction));
        let (horizon, (a, b)) = (Horizon::over(&body, craft.position()), ground.segment(contact.segment));
        let (level, edge) = (horizon.level(&craft), horizon.parts(frame.whole(b - a)));
        let fault = Touchdown::of(&level, contact.by_foot, edge).fault(&self.scenario.landing);
        let pad = globe.pads.iter().find(|pad| FEET.iter().all(|&foot| pad.spans(craft.place(foot) - at)));
        let (outcome, multiplier) = match (fault, pad) {
            (Some(cause), _) => (Outcome::Crashed(cause), 1.0),
            (None, Some(pad)) => (Outcome::Landed, pad.multiplier),
            (None, None) => (Outcome::OffPad, 1.0),
        };
        Some((
            index,
            Box::new(Ending { multiplier, ..self.ending(outcome, craft, level, Some((index, at))) }),
        ))
    }

    /// An ending that touches nothing, whose speed is therefore that in the inertial frame.
    pub fn adrift(&self, outcome: Outcome) -> Ending {
        let level = Horizon { velocity: Point::ZERO, ..self.horizon() }.level(&self.craft);
        let over = nearest(&self.bodies, self.craft.position()).map(|(body, _)| (body, self.bodies[body].at));
        self.ending(outcome, self.craft, level, over)
    }

    fn ending(
        &self,
        outcome: Outcome,
        craft: Craft<f64>,
        level: Craft<f64>,
        over: Option<(usize, Point)>,
    ) -> Ending {
        let distance = over.and_then(|(body, centre)| {
            let offset = craft.position() - centre;
            Some(self.globes[body].nearest_pad(offset)?.arc_to(offset).abs())
        });
        let on_chart = self.target.map_or(craft, |spot| unrolled(&craft, &self.bodies[spot.body], &spot));
        let local = level.moved(on_chart.position(), level.velocity());
        Ending {
            outcome,
            craft,
            local,
            distance: distance.unwrap_or(NO_PAD_M),
            multiplier: 1.0,
            damage: Default::default(),
        }
    }

    /// Finds where the craft will stand on both feet, a hair above the ground so that it can leave again.
    fn park(&mut self, body: usize, ending: &Ending) {
        let (globe, Body { at, velocity, .. }) = (&self.globes[body], self.bodies[body]);
        let since_s = (self.craft.ticks - ending.craft.ticks) * TICK_S;
        let touched = ending.craft.moved(ending.craft.position() + velocity * since_s, velocity);
        let [left, right] = FEET.map(|foot| globe.surface(bearing(touched.place(foot) - at)));
        let normal = (right - left).perp().normalize_or(touched.place(point(0.0, 1.0)) - touched.position());
        let offset = left.midpoint(right) + normal * (LEG_M + 0.03);
        self.parked = Some(RestingPlace { body, offset, angle: bearing(normal), armed: false });
        let ticks = self.craft.ticks;
        self.craft = Craft { ticks, valve: 0.0, thrust: 0.0, torque: 0.0, shove: 0.0, spin: 0.0, ..touched };
    }

    pub fn figures(&self, mut visit: impl FnMut(Figure)) {
        let mut show = |role: Role, index: usize, body: usize, pose: Pose| {
            let Body { at, velocity, .. } = self.bodies[body];
            let pose = Pose {
                ticks: self.craft.ticks,
                at: at + pose.at,
                velocity: velocity + pose.velocity,
                ..pose
            };
            visit(Figure { role, index, pose });
        };
        (0..self.bodies.len()).for_each(|body| show(Role::Body, body, body, Pose::default()));
        if let Some(Walker { body, offset: at, velocity, angle, facing, grounded, .. }) = self.walker {
            let pose = Pose { at, velocity, angle, condition: grounded.into(), action: facing, ticks: 0.0 };
            show(Role::Walker, 0, body, pose);
        }
        for flag in &self.flags {
            show(
                Role::Flag,
                flag.body,
                flag.body,
                Pose { at: flag.offset(), angle: flag.bearing, ..Pose::default() },
            );
        }
    }
}
