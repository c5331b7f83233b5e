//! A flight among round bodies, in `f64` and in one inertial frame. It goes on after a safe landing.

use std::sync::Arc;

use super::commands::{Commands, Steering};
use super::globe::Spot;
use super::gravity::{self, Body, pull_through_tick};
use super::horizon::Horizon;
use super::outcome::{Ending, Outcome};
use super::round_setup::RoundSetup;
use super::round_world::RoundWorld;
use super::shape::{FEET, LEG_M, REACH_M};
use super::story::{Event, EventKind, Figure, Pose, Role};
use super::tick::{Craft, Field, Physics, TICK_S, tick};
use super::walker::Walker;
use crate::math::geometry::{Point, distance_to_segment, mix, point};
use crate::math::planar::Vector;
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

/// The part of an `Episode` that only a round world has.
#[derive(Debug, Clone)]
pub struct RoundFlight {
    pub scenario: Arc<Scenario>,
    pub physics: Physics<f64>,
    target: Option<Spot>,
    pub world: RoundWorld,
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
    pub(super) clear: Vec<(Point, f64)>,
}

/// What a round world does to a craft besides pulling it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Resistance<R> {
    pub damping: R,
    pub speed_cap: Option<R>,
}

impl Resistance<f64> {
    pub fn of(Scenario { world, .. }: &Scenario) -> Self {
        Self { damping: world.damping.unwrap_or(0.0), speed_cap: world.speed_cap }
    }
}

struct Pull<V>(V);

impl<V: Vector> Field<V::Real> for Pull<V> {
    #[inline(always)]
    fn acceleration(&self, _: &Craft<V::Real>, _: V::Real) -> (V::Real, V::Real) {
        (self.0.x(), self.0.y())
    }
}

/// The tick, for a craft among bodies that have yet to move.
#[inline(always)]
pub(super) fn tick_among<V: Vector>(
    bodies: &[Body<V>],
    craft: &Craft<V::Real>,
    steering: &Steering<V::Real>,
    physics: &Physics<V::Real>,
    resistance: &Resistance<V::Real>,
) -> Craft<V::Real> {
    let (at, velocity) = craft.motion::<V>();
    let pull = Pull(pull_through_tick(bodies, at, velocity) - velocity * resistance.damping);
    let next = tick(craft, steering, physics, &pull);
    let Some(cap) = resistance.speed_cap else { return next };
    let capped = next.motion::<V>().1.clamp_length_max(cap);
    next.moved(at + (velocity + capped).times(0.5).times(TICK_S), capped)
}

impl RoundFlight {
    pub fn new(scenario: Arc<Scenario>, setup: &RoundSetup) -> Self {
        Self {
            physics: Physics::new(&scenario, 0.0),
            scenario,
            target: setup.target.as_ref().map(|target| target.spot),
            world: setup.world.clone(),
            craft: setup.craft,
            parked: None,
            walker: None,
            flags: Vec::new(),
            just_left: None,
            using: false,
            before: setup.world.bodies.clone(),
            clear: vec![(Point::ZERO, 0.0); setup.world.bodies.len()],
        }
    }

    /// Flags stay on any body that is left. The craft and the astronaut stay on one whose ground is unchanged.
    pub(super) fn take_over(
        &mut self,
        earlier: &Self,
        is_same_craft: bool,
        new_index: impl Fn(usize) -> Option<usize>,
    ) {
        let globes = &self.world.globes;
        let moved = |flag: &Spot| Some(globes[new_index(flag.body)?].spot(flag.bearing, 0.0));
        self.flags = earlier.flags.iter().filter_map(moved).collect();
        let unchanged =
            |old: usize| new_index(old).filter(|&new| globes[new].radius == earlier.world.globes[old].radius);
        let Some(resting) = earlier.parked.filter(|_| is_same_craft) else { return };
        let Some(body) = unchanged(resting.body) else { return };
        self.parked = Some(RestingPlace { body, ..resting });
        self.walker = earlier.walker;
        self.walker.iter_mut().for_each(|walker| walker.body = body);
        self.using = earlier.using;
    }

    /// Of the body nearest to the craft.
    pub fn horizon(&self) -> Horizon {
        self.world.horizon_at(self.craft.position())
    }

    /// The most acceleration that the engine gives just now.
    pub fn greatest_acceleration(&self) -> f64 {
        self.physics.engine.thrust / self.physics.mass(&self.craft)
    }

    /// Where the setup's target is by now.
    pub fn anchor(&self) -> Point {
        self.target.map_or(Point::ZERO, |spot| self.world.place(&spot))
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
            was.position().distance(self.world.bodies[resting.body].at + resting.offset) > TURNING_ROOM_M
        });
        if self.just_left.is_some() {
            steering.turn = 0.0;
        }
        let resistance = Resistance::of(&self.scenario);
        self.craft = tick_among(&self.world.bodies, &was, &steering, &self.physics, &resistance);
        self.before.copy_from_slice(&self.world.bodies);
        gravity::advance(&mut self.world.bodies);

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

    /// Keeps the craft on its resting place, unless the engine has just lifted it off.
    fn stand(&mut self, resting: RestingPlace, was: &Craft<f64>) -> Option<EventKind> {
        let (body, offset) = (self.world.bodies[resting.body], was.position() - self.before[resting.body].at);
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
        let globe = &self.world.globes[resting.body];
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
        let halfway = self.world.bodies[walker.body].at + walker.offset + walker.velocity * (TICK_S / 2.0);
        let was_grounded = walker.grounded;
        walker.step(
            commands,
            &self.world.globes[walker.body],
            self.world.pull_relative_to(walker.body, halfway),
        );
        self.walker = Some(walker);
        (walker.grounded && !was_grounded).then_some(EventKind::Footfall)
    }

    fn judge(&mut self, was: &Craft<f64>) -> Option<Box<Ending>> {
        let contacts = (0..self.before.len()).filter_map(|body| Some((body, self.contact(body, was)?)));
        if let Some((body, ending)) = contacts.min_by(|a, b| a.1.craft.ticks.total_cmp(&b.1.craft.ticks)) {
            if ending.outcome.is_safe() {
                self.park(body, &ending);
            }
            return Some(ending);
        }
        let is_lost = self.world.is_lost(self.craft.position(), self.scenario.world.ceiling);
        is_lost.then(|| Box::new(self.adrift(Outcome::Lost)))
    }

    /// Most ticks are far from the ground, and are passed without judging.
    fn contact(&mut self, index: usize, was: &Craft<f64>) -> Option<Box<Ending>> {
        let (globe, before, after) =
            (&self.world.globes[index], &self.before[index], &self.world.bodies[index]);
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
        let ending = self.world.judge_contact((index, before), [was, &self.craft], &self.scenario.landing)?;
        Some(Box::new(self.placed_on_approach(ending)))
    }

    /// An ending that touches nothing.
    pub fn adrift(&self, outcome: Outcome) -> Ending {
        self.placed_on_approach(self.world.ending_adrift(outcome, self.craft))
    }

    fn placed_on_approach(&self, ending: Ending) -> Ending {
        let unrolled = self.target.map_or(ending.craft, |spot| self.world.unrolled(&ending.craft, &spot));
        Ending { local: ending.local.moved(unrolled.position(), ending.local.velocity()), ..ending }
    }

    /// Finds where the craft will stand on both feet, a hair above the ground so that it can leave again.
    fn park(&mut self, body: usize, ending: &Ending) {
        let (globe, Body { at, velocity, .. }) = (&self.world.globes[body], self.world.bodies[body]);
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
            let Body { at, velocity, .. } = self.world.bodies[body];
            let pose = Pose {
                ticks: self.craft.ticks,
                at: at + pose.at,
                velocity: velocity + pose.velocity,
                ..pose
            };
            visit(Figure { role, index, pose });
        };
        (0..self.world.bodies.len()).for_each(|body| show(Role::Body, body, body, Pose::default()));
        if let Some(Walker { body, offset: at, velocity, angle, facing, grounded, .. }) = self.walker {
            let pose = Pose { at, velocity, angle, footing: grounded.into(), facing, ..Pose::default() };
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
