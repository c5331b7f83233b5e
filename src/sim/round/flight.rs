//! The motion of a craft, its astronaut and round bodies, in `f64` and in one inertial frame.

use std::sync::Arc;

use super::globe::Spot;
use super::gravity;
use super::gravity::{Body, pull_through_tick};
use super::horizon::Horizon;
use super::walker::Walker;
use super::world::{RoundWorld, apparent_gravity};
use crate::math::geometry::{Point, distance_to_segment, point};
use crate::math::planar::Vector;
use crate::math::vectors::bearing;
use crate::scenario::Scenario;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::shape::{FEET, REACH_M};
use crate::sim::craft::tick::{Craft, Field, Physics, TICK_S, tick};
use crate::sim::mission::outcome::{Ending, Outcome};
use crate::sim::mission::stand::Stand;
use crate::sim::recording::timeline::{EntityState, EventKind, Pose, Role};

/// The astronaut can board from this near.
pub const LADDER_REACH_M: f64 = 4.0;
const STEP_OUT_M: f64 = 2.7;

/// The `Geometry` of round worlds.
#[derive(Debug, Clone)]
pub struct RoundFlight {
    pub scenario: Arc<Scenario>,
    pub physics: Physics<f64>,
    /// The setup's destination, which endings and ghosts are measured from.
    pub(super) first_spot: Option<Spot>,
    pub world: RoundWorld,
    pub craft: Craft<f64>,
    pub walker: Option<Walker>,
    /// Each body has at most one.
    pub flags: Vec<Spot>,
    /// The craft and the bodies a tick ago.
    was: Craft<f64>,
    before: Vec<Body>,
    /// Each body has a ball, a centre and a radius that move with it, in which the craft can touch nothing.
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
    commands: &Commands<V::Real>,
    physics: &Physics<V::Real>,
    resistance: &Resistance<V::Real>,
) -> Craft<V::Real> {
    let (at, velocity) = craft.motion::<V>();
    let pull = Pull(pull_through_tick(bodies, at, velocity) - velocity * resistance.damping);
    let next = tick(craft, commands, physics, &pull);
    let Some(cap) = resistance.speed_cap else { return next };
    let capped = next.motion::<V>().1.clamp_length_max(cap);
    next.moved(at + (velocity + capped).times(0.5).times(TICK_S), capped)
}

impl RoundFlight {
    pub fn new(
        scenario: Arc<Scenario>,
        world: RoundWorld,
        craft: Craft<f64>,
        first_spot: Option<Spot>,
    ) -> Self {
        Self {
            physics: Physics::new(&scenario, 0.0),
            scenario,
            first_spot,
            craft,
            walker: None,
            flags: Vec::new(),
            was: craft,
            before: world.bodies.clone(),
            clear: vec![(Point::ZERO, 0.0); world.bodies.len()],
            world,
        }
    }

    /// Keeps the flags of any body that is left. If the craft stood on a body whose ground is unchanged, it keeps
    /// the astronaut too, and returns the craft's place there.
    pub fn take_over(
        &mut self,
        earlier: &Self,
        stand: Option<Stand>,
        new_index: impl Fn(usize) -> Option<usize>,
    ) -> Option<Stand> {
        let globes = &self.world.globes;
        let moved = |flag: &Spot| Some(globes[new_index(flag.body)?].spot(flag.bearing, 0.0));
        self.flags = earlier.flags.iter().filter_map(moved).collect();
        let mut stand = stand?;
        let old_radius = earlier.world.globes[stand.body].radius;
        stand.body = new_index(stand.body).filter(|&body| globes[body].radius == old_radius)?;
        self.walker = earlier.walker;
        self.walker.iter_mut().for_each(|walker| walker.body = stand.body);
        Some(stand)
    }

    /// The horizon of the body nearest to the craft.
    pub fn horizon(&self) -> Horizon {
        self.world.horizon_at(self.craft.position())
    }

    /// The most acceleration that the engine gives just now.
    pub fn greatest_acceleration(&self) -> f64 {
        self.physics.engine.thrust / self.physics.mass(&self.craft)
    }

    /// Where the setup's target is by now.
    pub fn anchor(&self) -> Point {
        self.first_spot.map_or(Point::ZERO, |spot| self.world.place(&spot))
    }

    /// The craft and its physics as a pilot that is bound for a spot sees them.
    pub fn unrolled(&self, spot: &Spot) -> (Craft<f32>, Physics<f32>) {
        let craft = self.world.unrolled(&self.craft, spot);
        let mut physics = Physics::new(&self.scenario, 0f32);
        physics.gravity =
            apparent_gravity(&self.world.bodies, spot.body, self.craft.position(), craft.vx) as f32;
        (craft.map(|value| value as f32), physics)
    }

    /// Takes the present motion as that of a tick ago.
    pub(super) fn remember(&mut self) {
        self.was = self.craft;
        self.before.copy_from_slice(&self.world.bodies);
    }

    pub fn advance(&mut self, commands: &Commands) {
        let resistance = Resistance::of(&self.scenario);
        self.remember();
        self.craft =
            tick_among(&self.world.bodies, &self.was, &commands.map(f64::from), &self.physics, &resistance);
        gravity::advance(&mut self.world.bodies);
    }

    /// The astronaut's part of a tick in which the craft stood.
    pub fn go_on_foot(
        &mut self,
        stand: Stand,
        commands: &Commands,
        begins_using: bool,
    ) -> [Option<EventKind>; 2] {
        let acts = begins_using && self.walker.is_none_or(|walker| walker.grounded);
        [acts.then(|| self.act(stand)), self.walk(commands)]
    }

    /// What `use` does: step out, board beside the craft, or else plant the flag.
    fn act(&mut self, resting: Stand) -> EventKind {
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

    /// The ending, if the craft met a body or left the world in the last tick, and where it is to stand if that was safe.
    pub fn judge(&mut self) -> Option<Box<(Ending, Option<Stand>)>> {
        let contacts = (0..self.before.len()).filter_map(|body| Some((body, self.contact(body)?)));
        if let Some((body, ending)) = contacts.min_by(|a, b| a.1.craft.ticks.total_cmp(&b.1.craft.ticks)) {
            return Some(Box::new((*ending, ending.outcome.is_safe().then(|| self.park(body, &ending)))));
        }
        let is_lost = self.world.is_lost(self.craft.position(), self.scenario.world.ceiling);
        is_lost.then(|| Box::new((self.adrift(Outcome::Lost), None)))
    }

    /// Most ticks are far from the ground, and are passed without judging.
    fn contact(&mut self, index: usize) -> Option<Box<Ending>> {
        let was = &self.was;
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
        Some(Box::new(self.placed_in_frame(ending)))
    }

    /// An ending that touches nothing.
    pub fn adrift(&self, outcome: Outcome) -> Ending {
        self.placed_in_frame(self.world.ending_adrift(outcome, self.craft))
    }

    fn placed_in_frame(&self, ending: Ending) -> Ending {
        let unrolled = self.first_spot.map_or(ending.craft, |spot| self.world.unrolled(&ending.craft, &spot));
        Ending { local: ending.local.moved(unrolled.position(), ending.local.velocity()), ..ending }
    }

    /// Finds where the craft will stand on both feet, a hair above the ground so that it can leave again.
    fn park(&mut self, body: usize, ending: &Ending) -> Stand {
        let (globe, Body { at, velocity, .. }) = (&self.world.globes[body], self.world.bodies[body]);
        let since_s = (self.craft.ticks - ending.craft.ticks) * TICK_S;
        let touched = ending.craft.moved(ending.craft.position() + velocity * since_s, velocity);
        let [left, right] = FEET.map(|foot| globe.surface(bearing(touched.place(foot) - at)));
        let normal = (right - left).perp().normalize_or(touched.place(point(0.0, 1.0)) - touched.position());
        self.craft = touched.shut_down(self.craft.ticks);
        Stand::on_feet(body, left.midpoint(right), normal)
    }

    pub fn entities(&self, mut visit: impl FnMut(EntityState)) {
        let mut show = |role: Role, index: usize, body: usize, pose: Pose| {
            let Body { at, velocity, .. } = self.world.bodies[body];
            let pose = Pose {
                ticks: self.craft.ticks,
                at: at + pose.at,
                velocity: velocity + pose.velocity,
                ..pose
            };
            visit(EntityState { role, index, pose });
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
