//! The physics: ground, the one tick, contact, outcomes and score. No clocks, threads or drawing.

pub mod approach;
pub mod battle;
pub mod commands;
mod contact;
pub mod episode;
pub mod flat_flight;
mod flat_lanes;
pub mod flat_world;
pub mod forecast;
pub mod geometry;
pub mod globe;
pub mod gravity;
pub mod ground;
pub mod horizon;
pub mod itinerary;
mod landform;
mod landscape;
pub mod lanes;
pub mod mission;
pub mod orbit;
pub mod outcome;
pub mod pads;
pub mod pods;
pub mod recording;
pub mod rope;
pub mod round_flight;
mod round_lanes;
mod round_setup;
pub mod round_world;
pub mod route;
pub mod route_map;
pub mod sampler;
pub mod scales;
pub mod setup;
pub mod shape;
pub mod stages;
pub mod stand;
pub mod stations;
mod stopping;
pub mod story;
mod surprises;
pub mod tick;
pub mod walker;
pub mod world;

#[cfg(test)]
mod family_tests;
#[cfg(test)]
pub mod mission_tests;
#[cfg(test)]
mod round_tests;
#[cfg(test)]
mod tests;

/// Raised whenever a change makes the same commands, or the same training, give other flights.
pub const PHYSICS_REVISION: u32 = 1;
