//! The motion of flights among round bodies, side by side on SIMD lanes of `f64`.

use super::flight::{Resistance, RoundFlight, tick_among};
use super::globe::Spot;
use super::gravity;
use super::gravity::Body;
use super::horizon::{Horizon, tilt};
use super::world::{apparent_gravity, unroll};
use crate::math::lanes::{Lanes, LanesOf, each_lane};
use crate::math::planar::{Points, Vector};
use crate::math::real::Real;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{Craft, Physics};
use crate::sim::lanes::Local;
use crate::sim::setup::FlightSetup;

/// What flights among round bodies must have in common to share lanes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoundLayout {
    bodies: usize,
    /// The body that pilots are bound for. There is none in empty space.
    pub target: Option<usize>,
    has_speed_cap: bool,
}

impl RoundLayout {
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
struct RoundMotion<D: LanesOf<f64>> {
    craft: Craft<D>,
    bodies: Vec<Body<Points<D>>>,
}

impl<D: LanesOf<f64>> RoundMotion<D> {
    fn store(&self, lane: usize, flight: &mut RoundFlight) {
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

pub struct RoundLanes<L: Lanes> {
    /// These two are boxed, so that they change places without being copied.
    now: Box<RoundMotion<L::Double>>,
    before: Box<RoundMotion<L::Double>>,
    physics: Physics<L::Double>,
    resistance: Resistance<L::Double>,
    last_tick: L::Double,
    /// One for each body.
    skies: Vec<OpenSky<L::Double>>,
    target: Option<usize>,
    spots: Vec<Option<Spot>>,
    spot_level: L::Double,
    /// The craft and its physics as pilots last saw them.
    local: (Craft<L>, Physics<L>),
    no_load: Load<L>,
}

impl<L: Lanes> RoundLanes<L> {
    pub fn new(layout: RoundLayout, narrow_zero: L) -> Self {
        let zero = narrow_zero.widened();
        let (origin, one) = (Points(zero, zero), zero.constant(1.0));
        let bodies = vec![Body { at: origin, velocity: origin, mu: zero, radius: one }; layout.bodies];
        let now = Box::new(RoundMotion { craft: Craft::filled(zero), bodies });
        let sky = OpenSky { centre: origin, radius_squared: zero, ceiling_squared: zero };
        Self {
            before: now.clone(),
            now,
            physics: Physics::vacant(zero),
            resistance: Resistance { damping: zero, speed_cap: layout.has_speed_cap.then_some(one) },
            last_tick: zero,
            skies: vec![sky; layout.bodies],
            target: layout.target,
            spots: vec![None; L::WIDTH],
            spot_level: one,
            local: (Craft::filled(narrow_zero), Physics::vacant(narrow_zero)),
            no_load: Load::filled(narrow_zero),
        }
    }

    pub fn begin(&mut self, lane: usize, flight: &RoundFlight, last_tick: u32) {
        let (scenario, resistance) = (&flight.scenario, Resistance::of(&flight.scenario));
        for (sky, body) in self.skies.iter_mut().zip(&flight.world.bodies) {
            let ceiling = (body.radius + scenario.world.ceiling).max(0.0);
            sky.ceiling_squared.set_lane(lane, ceiling * ceiling);
        }
        self.physics.set_lane(lane, &flight.physics);
        self.local.1.set_lane(lane, &Physics::new(scenario, 0f32));
        self.resistance.damping.set_lane(lane, resistance.damping);
        if let Some((lanes, own)) = self.resistance.speed_cap.as_mut().zip(resistance.speed_cap) {
            lanes.set_lane(lane, own);
        }
        self.last_tick.set_lane(lane, last_tick.into());
        self.spots[lane] = flight.first_spot;
        self.spot_level.set_lane(lane, flight.first_spot.map_or(1.0, |spot| spot.level));
    }

    /// Brings a lane to where its flight is.
    pub fn load(&mut self, lane: usize, flight: &RoundFlight) {
        self.now.craft.set_lane(lane, &flight.craft);
        for (lanes, own) in self.now.bodies.iter_mut().zip(&flight.world.bodies) {
            lanes.at.set_lane(lane, own.at);
            lanes.velocity.set_lane(lane, own.velocity);
            lanes.mu.set_lane(lane, own.mu);
            lanes.radius.set_lane(lane, own.radius);
        }
        self.trust(lane, flight);
    }

    /// Brings a flight to where its lane is.
    pub fn store(&self, lane: usize, flight: &mut RoundFlight) {
        self.now.store(lane, flight);
    }

    /// Gives a flight the motion of the last tick, as if it had flown that itself.
    pub fn hand_over(&self, lane: usize, flight: &mut RoundFlight) {
        self.before.store(lane, flight);
        flight.remember();
        self.now.store(lane, flight);
    }

    /// Takes the balls in which a lane's flight has found that it can touch nothing.
    pub fn trust(&mut self, lane: usize, flight: &RoundFlight) {
        for (sky, &(centre, radius)) in self.skies.iter_mut().zip(&flight.clear) {
            sky.centre.set_lane(lane, centre);
            sky.radius_squared.set_lane(lane, radius * radius);
        }
    }

    /// See `MotionLanes::fly`.
    #[inline(always)]
    pub fn fly(&mut self, commands: &Commands<L>, [lanes, watched]: [u32; 2], left: &mut u32) -> u32 {
        let commands = commands.map(
            #[inline(always)]
            |channel| channel.widened(),
        );
        let mut eventful = 0;
        while eventful == 0 && *left > 0 {
            eventful = lanes & (watched | self.step(&commands));
            *left -= 1;
        }
        eventful
    }

    /// One tick. Returns the lanes whose flight may have ended in it.
    #[inline(always)]
    fn step(&mut self, commands: &Commands<L::Double>) -> u32 {
        std::mem::swap(&mut self.now, &mut self.before);
        let (RoundMotion { craft, bodies }, before) = (&mut *self.now, &*self.before);
        *craft = tick_among(&before.bodies, &before.craft, commands, &self.physics, &self.resistance);
        for (body, before) in bodies.iter_mut().zip(&before.bodies) {
            (body.at, body.velocity, body.mu, body.radius) =
                (before.at, before.velocity, before.mu, before.radius);
        }
        gravity::advance(bodies);

        let mut clear = L::Double::bits(craft.ticks.below(self.last_tick));
        let mut under_ceiling = if bodies.is_empty() { u32::MAX } else { 0 };
        for (body, sky) in bodies.iter().zip(&self.skies) {
            let offset = Points(craft.x, craft.y) - body.at;
            clear &= L::Double::bits((offset - sky.centre).length_squared().below(sky.radius_squared));
            under_ceiling |= L::Double::bits(offset.length_squared().below(sky.ceiling_squared));
        }
        !(clear & under_ceiling)
    }

    /// `RoundFlight::unrolled`, for the lanes whose bits are set. Unless `with_angle` asks for it, the craft's
    /// `angle` is left as it is in the world.
    #[inline(never)]
    pub fn unrolled(&mut self, lanes: u32, with_angle: bool) -> Local<'_, L> {
        if let Some(body) = self.target {
            self.local.0.x.vectorized(
                #[inline(always)]
                || self.unroll(lanes, body, with_angle),
            );
        }
        Local { craft: &self.local.0, load: &self.no_load, physics: &self.local.1 }
    }

    #[inline(always)]
    fn unroll(&mut self, lanes: u32, body: usize, with_angle: bool) {
        let RoundMotion { craft, bodies } = &*self.now;
        let at = Points(craft.x, craft.y);
        let horizon = Horizon::over(&bodies[body], at);
        let (mut level, mut arc) = (horizon.level_vectors(craft), at.0);
        let gravity = apparent_gravity(bodies, body, at, level.vx);
        self.measure_arcs(lanes, &(at - horizon.centre), &mut arc);
        if with_angle {
            level.angle = measure_tilts(lanes, &horizon.up, level.angle);
        }
        self.local.0 = unroll(level, arc, self.spot_level).map(
            #[inline(always)]
            |value| L::narrowed(value),
        );
        self.local.1.gravity = L::narrowed(gravity);
    }

    #[inline(never)]
    fn measure_arcs(&self, lanes: u32, offsets: &Points<L::Double>, arcs: &mut L::Double) {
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
