//! Runs, in memory or on disk: training one, seeking a generation, flying its ghosts, and sweeping and comparing many.

pub mod analysis;
mod archive;
pub mod crowd;
mod ending;
pub mod export;
pub mod forebears;
pub mod memory;
pub mod milestones;
mod seek;
pub mod selection;
pub mod swarms;
pub mod sweep;
pub mod verification;
pub mod worlds;
pub mod writer;
