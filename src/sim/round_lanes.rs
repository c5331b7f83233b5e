//! Flights among round bodies side by side, for as long as they are in open sky.
//!
//! Each lane stands for an `Episode`. The lanes fly the ticks in which it can meet nothing, and hand any other
//! tick to the episode itself.

use super::commands::Steering;
use super::episode::{Episode, State};
use super::globe::Spot;
use super::gravity::{self, Body};
use super::horizon::{Horizon, tilt};
use super::round_flight::{Resistance, RoundFlight, tick_among};
use super::round_world::{apparent_gravity, unroll};
use super::setup::FlightSetup;
use super::tick::{Craft, Physics, last_tick};
use crate::math::lanes::{LanesOf, each_lane};
use crate::math::planar::{Points, Vector};

/// What flights must have in common to share lanes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layout {
    bodies: usize,
    /// The body that pilots are bound for. There is none in empty space.
    pub target: Option<usize>,
    has_speed_cap: bool,
}

impl Layout {
    /// None on flat ground.
    pub fn of(setup: &FlightSetup) -> Option<Self> {
        Some(Self {
            bodies: setup.scenario.bodies.as_ref()?.len(),
            target: setup.spot().map(|spot| spot.body),
            has_speed_cap: setup.scenario.world.speed_cap.is_some(),
        })
    }
}

/// All that moves, at one instant.
#[derive(Clone)]
pub struct Motions<D: LanesOf<f64>> {
    pub craft: Craft<D>,
    bodies: Vec<Body<Points<D>>>,
}

impl<D: LanesOf<f64>> Motions<D> {
    /// Brings an episode to where its lane is.
    pub fn copy_to(&self, lane: usize, episode: &mut Episode) {
        let State::Round(flight) = &mut episode.state else { return };
        flight.craft = self.craft.lane(lane);
        for (own, lanes) in flight.world.bodies.iter_mut().zip(&self.bodies) {
            (own.at, own.velocity) = (lanes.at.lane(lane), lanes.velocity.lane(lane));
        }
    }
}

/// Where a craft is safe from one body: a ball that moves with it, and the distance at which it is lost.
#[derive(Clone, Copy)]
struct OpenSky<D> {
    centre: Points<D>,
    radius_squared: D,
    ceiling_squared: D,
}

pub struct RoundLanes<D: LanesOf<f64>> {
    /// Boxed, so that they change places without being copied.
    pub now: Box<Motions<D>>,
    /// A tick ago.
    pub before: Box<Motions<D>>,
    pub physics: Physics<D>,
    resistance: Resistance<D>,
    last_tick: D,
    /// One for each body.
    skies: Vec<OpenSky<D>>,
    spots: Vec<Option<Spot>>,
    spot_level: D,
}

impl<D: LanesOf<f64>> RoundLanes<D> {
    pub fn new(layout: Layout, zero: D) -> Self {
        let (origin, one) = (Points(zero, zero), zero.constant(1.0));
        let bodies = vec![Body { at: origin, velocity: origin, mu: zero, radius: one }; layout.bodies];
        let now = Box::new(Motions { craft: Craft::filled(zero), bodies });
        Self {
            before: now.clone(),
            now,
            physics: Physics::of_lanes(std::iter::empty(), zero),
            resistance: Resistance { damping: zero, speed_cap: layout.has_speed_cap.then_some(one) },
            last_tick: zero,
            skies: vec![
                OpenSky { centre: origin, radius_squared: zero, ceiling_squared: zero };
                layout.bodies
            ],
            spots: vec![None; D::WIDTH],
            spot_level: one,
        }
    }

    /// Gives a lane a new flight, but for its `physics`.
    pub fn begin(&mut self, lane: usize, flight: &RoundFlight, spot: Option<Spot>) {
        let (scenario, resistance) = (&flight.scenario, Resistance::of(&flight.scenario));
        self.now.craft.set_lane(lane, &flight.craft);
        for ((lanes, sky), own) in self.now.bodies.iter_mut().zip(&mut self.skies).zip(&flight.world.bodies) {
            lanes.at.set_lane(lane, own.at);
            lanes.velocity.set_lane(lane, own.velocity);
            lanes.mu.set_lane(lane, own.mu);
            lanes.radius.set_lane(lane, own.radius);
            let ceiling = (own.radius + scenario.world.ceiling).max(0.0);
            sky.ceiling_squared.set_lane(lane, ceiling * ceiling);
        }
        self.resistance.damping.set_lane(lane, resistance.damping);
        if let Some((lanes, own)) = self.resistance.speed_cap.as_mut().zip(resistance.speed_cap) {
            lanes.set_lane(lane, own);
        }
        self.last_tick.set_lane(lane, last_tick(scenario).into());
        self.spots[lane] = spot;
        self.spot_level.set_lane(lane, spot.map_or(1.0, |spot| spot.level));
        self.trust(lane, flight);
    }

    /// Takes the balls in which a lane's flight has found that it can touch nothing.
    pub fn trust(&mut self, lane: usize, flight: &RoundFlight) {
        for (sky, &(centre, radius)) in self.skies.iter_mut().zip(&flight.clear) {
            sky.centre.set_lane(lane, centre);
            sky.radius_squared.set_lane(lane, radius * radius);
        }
    }

    /// One tick. Returns the lanes whose flight may have ended in it.
    #[inline(always)]
    pub fn step(&mut self, steering: &Steering<D>) -> u32 {
        std::mem::swap(&mut self.now, &mut self.before);
        let (Motions { craft, bodies }, before) = (&mut *self.now, &*self.before);
        *craft = tick_among(&before.bodies, &before.craft, steering, &self.physics, &self.resistance);
        for (body, before) in bodies.iter_mut().zip(&before.bodies) {
            (body.at, body.velocity, body.mu, body.radius) =
                (before.at, before.velocity, before.mu, before.radius);
        }
        gravity::advance(bodies);

        let mut clear = D::bits(craft.ticks.below(self.last_tick));
        let mut under_ceiling = if bodies.is_empty() { u32::MAX } else { 0 };
        for (body, sky) in bodies.iter().zip(&self.skies) {
            let offset = Points(craft.x, craft.y) - body.at;
            clear &= D::bits((offset - sky.centre).length_squared().below(sky.radius_squared));
            under_ceiling |= D::bits(offset.length_squared().below(sky.ceiling_squared));
        }
        !(clear & under_ceiling)
    }

    /// `RoundWorld::unrolled` and `apparent_gravity`, for the lanes whose bits are set. Unless `with_angle`
    /// asks for it, the craft's `angle` is left as it is in the world.
    #[inline(always)]
    pub fn unrolled(&self, lanes: u32, body: usize, with_angle: bool) -> (Craft<D>, D) {
        let Motions { craft, bodies } = &*self.now;
        let at = Points(craft.x, craft.y);
        let horizon = Horizon::over(&bodies[body], at);
        let (mut level, mut arc) = (horizon.level_vectors(craft), at.0);
        let gravity = apparent_gravity(bodies, body, at, level.vx);
        self.measure_arcs(lanes, &(at - horizon.centre), &mut arc);
        if with_angle {
            level.angle = measure_tilts(lanes, &horizon.up, level.angle);
        }
        (unroll(level, arc, self.spot_level), gravity)
    }

    #[inline(never)]
    fn measure_arcs(&self, lanes: u32, offsets: &Points<D>, arcs: &mut D) {
        for lane in each_lane(lanes) {
            arcs.set_lane(
                lane,
                self.spots[lane].as_ref().map_or(0.0, |spot| spot.arc_to(offsets.lane(lane))),
            );
        }
    }
}

#[inline(never)]
fn measure_tilts<D: LanesOf<f64>>(lanes: u32, ups: &Points<D>, mut angles: D) -> D {
    each_lane(lanes).for_each(|lane| angles.set_lane(lane, tilt(angles.lane(lane), ups.lane(lane))));
    angles
}
