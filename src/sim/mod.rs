//! The physics: ground, the one tick, contact, outcomes and score. No clocks, threads or drawing.

pub mod battle;
pub mod craft;
pub mod episode;
pub mod flat;
pub mod forecast;
pub mod geometry;
pub mod lanes;
pub mod mission;
pub mod navigation;
pub mod recording;
pub mod round;
pub mod setup;
pub mod terrain;
pub mod world;

#[cfg(test)]
mod tests;

/// Raised whenever a change makes the same commands, or the same training, give other flights.
pub const PHYSICS_REVISION: u32 = 1;
