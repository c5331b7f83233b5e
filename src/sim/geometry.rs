//! What the rules of flight ask of a world, whichever its shape: to move the craft, and to find what it touches.

use super::craft::commands::Commands;
use super::craft::tick::Craft;
use super::flat::flight::FlatFlight;
use super::mission::outcome::{Ending, Outcome};
use super::mission::stand::{Footing, Stand};
use super::round::flight::RoundFlight;
use super::setup::FlightSetup;
use super::world::World;
use crate::math::geometry::Point;

/// The craft and whatever else gravity moves.
#[derive(Debug, Clone)]
#[expect(
    clippy::large_enum_variant,
    reason = "training begins millions of flat flights, and a box would slow each"
)]
pub enum Geometry {
    Flat(FlatFlight),
    Round(Box<RoundFlight>),
}

impl Geometry {
    pub(super) fn new(setup: &FlightSetup) -> Self {
        if let Some(frame) = setup.flat_frame() {
            return Self::Flat(FlatFlight::new(frame.clone()));
        }
        let World::Round(world) = setup.world() else { unreachable!("flat ground always has an approach") };
        Self::Round(Box::new(RoundFlight::new(
            setup.scenario.clone(),
            world,
            setup.first_craft(),
            setup.spot(),
        )))
    }

    pub(super) fn world(&self) -> World {
        match self {
            Self::Flat(flight) => World::Flat(flight.frame.world.clone()),
            Self::Round(flight) => World::Round(flight.world.clone()),
        }
    }

    pub(super) fn ticks(&self) -> u32 {
        match self {
            Self::Flat(flight) => flight.now.craft.ticks as u32,
            Self::Round(flight) => flight.craft.ticks as u32,
        }
    }

    /// The craft after its last whole tick, in the world's coordinates.
    pub(super) fn craft(&self) -> Craft<f64> {
        match self {
            Self::Flat(flight) => flight.craft(),
            Self::Round(flight) => flight.craft,
        }
    }

    pub(super) fn set_craft(&mut self, craft: Craft<f64>) {
        match self {
            Self::Flat(flight) => flight.set_craft(craft),
            Self::Round(flight) => flight.craft = craft,
        }
    }

    pub(super) fn footing(&self, stand: &Stand) -> Footing {
        match self {
            Self::Flat(_) => Footing { centre: Point::ZERO, velocity: Point::ZERO, up: Point::Y },
            Self::Round(flight) => {
                let body = &flight.world.bodies[stand.body];
                Footing { centre: body.at, velocity: body.velocity, up: flight.craft.position() - body.at }
            }
        }
    }

    /// Moves everything by one tick, as if nothing were in the way.
    #[inline]
    pub(super) fn advance(&mut self, commands: &Commands) {
        match self {
            Self::Flat(flight) => flight.advance(commands),
            Self::Round(flight) => flight.advance(commands),
        }
    }

    /// The ending, if the craft met the ground or left the world in the last tick, and where it is to stand if it
    /// can go on. It is boxed so that other ticks have little to copy.
    #[inline]
    pub(super) fn judge(&mut self) -> Option<Box<(Ending, Option<Stand>)>> {
        match self {
            Self::Flat(flight) => flight.judge().map(|ending| Box::new((*ending, None))),
            Self::Round(flight) => flight.judge(),
        }
    }

    /// An ending that touches nothing.
    pub(super) fn adrift(&self, outcome: Outcome) -> Ending {
        match self {
            Self::Flat(flight) => flight.frame.world.ending(outcome, flight.craft()),
            Self::Round(flight) => flight.adrift(outcome),
        }
    }
}
