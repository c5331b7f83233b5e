//! One drawn flight, before its first tick.

use std::sync::Arc;

use super::approach::Approach;
use super::globe::Spot;
use super::ground::Pad;
use super::round_setup::RoundSetup;
use super::round_world::RoundWorld;
use super::tick::Craft;
use super::world::World;
use crate::math::geometry::Point;
use crate::scenario::{Draw, LandformKind, Scenario, Start, WorldKind};

/// A scenario with all of its chance settled: its numbers, the ground, the start and the gusts. It never changes, so any
/// number of `Episode`s and lanes can fly it.
#[derive(Debug, Clone)]
pub struct FlightSetup {
    pub scenario: Arc<Scenario>,
    pub traits: Traits,
    pub(super) kind: SetupKind,
}

/// What was drawn for a flight of a family, besides numbers.
#[derive(Debug, Clone, Default)]
pub struct Traits {
    pub landform: Option<LandformKind>,
    pub variations: Vec<String>,
    /// Its number among the flights of `eval`, if it is one of those and not its seed's showcase.
    pub episode: Option<u64>,
}

#[derive(Debug, Clone)]
pub(super) enum SetupKind {
    Flat(Arc<Approach>),
    Round(Box<RoundSetup>),
}

impl FlightSetup {
    pub fn flat(approach: Approach) -> Self {
        Self {
            scenario: approach.scenario.clone(),
            traits: Traits::default(),
            kind: SetupKind::Flat(Arc::new(approach)),
        }
    }

    pub fn round(scenario: Arc<Scenario>, world: RoundWorld, craft: Craft<f64>) -> Self {
        Self {
            kind: SetupKind::Round(Box::new(RoundSetup::new(&scenario, world, craft))),
            scenario,
            traits: Traits::default(),
        }
    }

    pub(super) fn with_traits(self, traits: Traits) -> Self {
        Self { traits, ..self }
    }

    /// A scenario that has this flight's ground and start whatever its seed. A round world is left as it is.
    pub fn fixed_scenario(&self) -> Scenario {
        let mut scenario = Scenario::clone(&self.scenario);
        let SetupKind::Flat(approach) = &self.kind else { return scenario };
        let (craft, ground) = (self.first_craft(), approach.ground());
        scenario.terrain.fix(ground.points().iter().map(|at| at.to_array()).collect());
        scenario.terrain.pads = Some(ground.pads().iter().map(Pad::spec).collect());
        if scenario.carrier().is_none() {
            let [x, y, vx, vy, angle] = [craft.x, craft.y, craft.vx, craft.vy, craft.angle]
                .map(|value| Draw::Fixed((value * 100.0).round() / 100.0));
            scenario.start = Start { x, y: Some(y), altitude: None, vx, vy, angle, room_to_stop: false };
        }
        scenario
    }

    /// As the flight begins.
    pub fn world(&self) -> World {
        match &self.kind {
            SetupKind::Flat(approach) => World::Flat(approach.world.clone()),
            SetupKind::Round(round) => World::Round(round.world.clone()),
        }
    }

    /// In the world's coordinates.
    pub fn first_craft(&self) -> Craft<f64> {
        match &self.kind {
            SetupKind::Flat(approach) => approach.in_world(&approach.start),
            SetupKind::Round(round) => round.craft,
        }
    }

    /// The flight as pilots and fitness see it. There is none in empty space.
    pub fn approach(&self) -> Option<&Arc<Approach>> {
        match &self.kind {
            SetupKind::Flat(approach) => Some(approach),
            SetupKind::Round(round) => round.target.as_ref().map(|target| &target.approach),
        }
    }

    /// The approach, if the flight is flown on it.
    pub fn flat_approach(&self) -> Option<&Arc<Approach>> {
        if let SetupKind::Flat(approach) = &self.kind { Some(approach) } else { None }
    }

    /// The approach, if flying it is the whole of the flight: the ground is flat, and only the craft moves.
    pub fn plain_approach(&self) -> Option<&Arc<Approach>> {
        self.approach().filter(|_| self.scenario.kind() == WorldKind::Flat)
    }

    /// Where pilots are bound on a round world.
    pub fn spot(&self) -> Option<Spot> {
        let SetupKind::Round(round) = &self.kind else { return None };
        round.target.as_ref().map(|target| target.spot)
    }

    /// Where the target is as the flight begins.
    pub fn target(&self) -> Point {
        self.target_in(&self.world())
    }

    /// Where the target is in this flight's world at some instant.
    pub fn target_in(&self, world: &World) -> Point {
        match &self.kind {
            SetupKind::Flat(approach) => approach.target.centre,
            SetupKind::Round(_) => {
                world.round().zip(self.spot()).map_or(Point::ZERO, |(world, spot)| world.place(&spot))
            }
        }
    }

    /// What ghosts are measured from, as the flight begins. It is at or near the target, and moves with it.
    pub fn anchor(&self) -> Point {
        match &self.kind {
            SetupKind::Flat(approach) => approach.origin,
            SetupKind::Round(round) => self.spot().map_or(Point::ZERO, |spot| round.world.place(&spot)),
        }
    }
}
