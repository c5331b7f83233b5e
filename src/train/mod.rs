//! Evolving pilots. It saves nothing and waits for no frame.
//!
//! `presets` turns a request into a `RunConfig`. Each generation, the `Trainer` has its `FlightPolicy` choose
//! flights, the `Executor` flies them on the lanes of each thread, `Fitness` scores each ending, and its
//! `ChampionPolicy` keeps the best pilot.

pub mod champion;
pub mod config;
pub mod endless;
pub mod evaluation;
pub mod execution;
pub mod fitness;
pub mod flights;
pub mod ghosts;
pub mod held_out;
pub mod history;
pub mod inspection;
pub mod scoring;
pub mod trainer;

#[cfg(test)]
mod tests;
#[cfg(test)]
mod wilds_tests;
