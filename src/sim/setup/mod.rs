//! One drawn flight, before its first tick.

pub mod lints;
pub mod sampler;
pub mod stopping;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::craft::tick::Craft;
use super::flat::world::FlatWorld;
use super::mission::itinerary::Itinerary;
use super::mission::pods::Pod;
use super::navigation::landing_frame::LandingFrame;
use super::round::globe::Spot;
use super::round::world::RoundWorld;
use super::world::World;
use crate::math::geometry::Point;
use crate::scenario::{Draw, LandformKind, Scenario, Start};

/// A scenario with all of its chance settled: its numbers, the ground, the start and the gusts. It never changes, so any
/// number of `Episode`s and lanes can fly it.
#[derive(Debug, Clone)]
pub struct FlightSetup {
    pub scenario: Arc<Scenario>,
    pub traits: Traits,
    /// The world and the craft as the flight begins.
    world: World,
    start: Craft<f64>,
    /// The first place that pilots make for. There is none in empty space.
    pub destination: Option<Destination>,
    /// The pods as the flight begins.
    pub pods: Vec<Pod>,
    pub itinerary: Itinerary,
}

/// What was drawn for a flight of a family, besides numbers.
#[derive(Debug, Clone, Default)]
pub struct Traits {
    pub landform: Option<LandformKind>,
    pub variations: Vec<String>,
    /// Its number among the flights of `eval`, if it is one of those and not its seed's showcase.
    pub episode: Option<u64>,
    /// Chooses the noise of its sensors.
    pub noise_seed: u32,
}

/// A place that a pilot makes for.
#[derive(Debug, Clone)]
pub struct Destination {
    pub frame: Arc<LandingFrame>,
    /// On a round world, the spot that the landing frame's ground is unrolled round.
    pub spot: Option<Spot>,
}

impl Destination {
    pub fn on_flat_ground(frame: LandingFrame) -> Self {
        Self { frame: Arc::new(frame), spot: None }
    }

    pub fn on_body(scenario: Arc<Scenario>, world: &RoundWorld, craft: &Craft<f64>, spot: Spot) -> Self {
        let gravity = world.bodies[spot.body].mu / (spot.level * spot.level);
        let unrolled = FlatWorld { ground: Arc::new(world.globes[spot.body].unrolled(&spot)), gravity };
        let frame = LandingFrame::from_orbit(scenario, unrolled, &world.unrolled(craft, &spot));
        Self { frame: Arc::new(frame), spot: Some(spot) }
    }

    /// Where it is in its flight's world at some instant.
    pub fn place_in(&self, world: &World) -> Point {
        world.round().zip(self.spot).map_or(self.frame.target.centre, |(world, spot)| world.place(&spot))
    }
}

impl FlightSetup {
    pub fn flat(mut frame: LandingFrame, pods: Vec<Pod>) -> Self {
        let mut itinerary = Itinerary::default();
        if frame.scenario.is_mission() {
            let start = frame.start_position();
            itinerary = Itinerary::new(&frame.scenario, frame.ground(), &pods, start, frame.target);
            frame = frame.on_to(itinerary.0[0].1, &frame.start);
        }
        Self {
            pods,
            itinerary,
            scenario: frame.scenario.clone(),
            traits: Traits::default(),
            world: World::Flat(frame.world.clone()),
            start: frame.in_world(&frame.start),
            destination: Some(Destination::on_flat_ground(frame)),
        }
    }

    /// Pilots are bound for the pad of the scenario's first stage.
    pub fn round(scenario: Arc<Scenario>, world: RoundWorld, start: Craft<f64>) -> Self {
        let spot = world.goal(scenario.stages.first(), start.position());
        let destination = spot.map(|spot| Destination::on_body(scenario.clone(), &world, &start, spot));
        Self {
            scenario,
            traits: Traits::default(),
            world: World::Round(world),
            start,
            destination,
            pods: Vec::new(),
            itinerary: Itinerary::default(),
        }
    }

    /// A copy for one thread's flights. Threads that shared one would contend for its reference counts.
    pub fn unshared(&self) -> Arc<Self> {
        let mut copy = self.clone();
        if let Some(Destination { frame, .. }) = &mut copy.destination {
            Arc::make_mut(frame);
        }
        Arc::new(copy)
    }

    pub(super) fn with_traits(self, traits: Traits) -> Self {
        Self { traits, ..self }
    }

    /// A scenario that has this flight's ground and start whatever its seed. A round world is left as it is.
    pub fn fixed_scenario(&self) -> Scenario {
        let mut scenario = Scenario::clone(&self.scenario);
        let Some(ground) = self.world.flat_ground() else { return scenario };
        let craft = self.start;
        scenario.terrain.fix(ground.points().iter().map(|at| at.to_array()).collect());
        let pads = ground
            .pads()
            .iter()
            .enumerate()
            .map(|(index, pad)| pad.spec(self.scenario.pad_specs().get(index)));
        scenario.terrain.pads = Some(pads.collect());
        scenario.terrain.islands =
            ground.islands().map(|island| island.iter().map(|at| at.to_array()).collect()).collect();
        scenario.pods = self.pods.iter().map(Pod::spec).collect();
        if scenario.carrier().is_none() && scenario.start.pad.is_none() {
            let [x, y, vx, vy, angle] = [craft.x, craft.y, craft.vx, craft.vy, craft.angle]
                .map(|value| Draw::Fixed((value * 100.0).round() / 100.0));
            scenario.start =
                Start { pad: None, x, y: Some(y), altitude: None, vx, vy, angle, room_to_stop: false };
        }
        scenario
    }

    /// The world as the flight begins.
    pub fn world(&self) -> World {
        self.world.clone()
    }

    /// The craft as the flight begins, in the world's coordinates.
    pub fn first_craft(&self) -> Craft<f64> {
        self.start
    }

    /// The flight as pilots and fitness see it. There is none in empty space.
    pub fn landing_frame(&self) -> Option<&Arc<LandingFrame>> {
        self.destination.as_ref().map(|destination| &destination.frame)
    }

    /// The landing frame, if the flight is flown on it.
    pub fn flat_frame(&self) -> Option<&Arc<LandingFrame>> {
        self.landing_frame().filter(|_| self.spot().is_none())
    }

    /// The landing frame, if flying it is the whole of the flight: the ground is flat, and only the craft moves.
    pub fn plain_frame(&self) -> Option<&Arc<LandingFrame>> {
        self.landing_frame().filter(|_| self.scenario.is_plain())
    }

    /// Where pilots are bound on a round world.
    pub fn spot(&self) -> Option<Spot> {
        self.destination.as_ref()?.spot
    }

    /// Where the destination is as the flight begins.
    pub fn target(&self) -> Point {
        self.target_in(&self.world)
    }

    /// Where the destination is in this flight's world at some instant.
    pub fn target_in(&self, world: &World) -> Point {
        self.destination.as_ref().map_or(Point::ZERO, |destination| destination.place_in(world))
    }

    /// What ghosts are measured from, as the flight begins. It is at or near the target, and moves with it.
    pub fn anchor(&self) -> Point {
        self.flat_frame().map_or_else(|| self.target(), |frame| frame.origin)
    }
}
