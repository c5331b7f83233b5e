//! The physics: ground, the one tick, contact, outcomes and score. No clocks, threads or drawing.

pub mod commands;
mod contact;
pub mod course;
pub mod episode;
pub mod forecast;
pub mod ground;
mod landscape;
pub mod outcome;
pub mod pads;
pub mod recording;
pub mod route;
pub mod shape;
pub mod site;
pub mod tick;

#[cfg(test)]
mod tests;

/// Raised whenever a change makes the same commands, or the same training, give other flights.
pub const PHYSICS_REVISION: u32 = 1;
