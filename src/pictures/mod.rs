//! Whole pictures of runs, flights and scenarios as display lists, with the notes that go into their files.
//! The game, the commands and the library all take them from here.

pub mod card;
pub mod clean;
pub mod comparison;
pub mod crowd;
pub mod flights;
mod framing;
pub mod overlay;
pub mod pilots;
pub mod runs;
pub mod worlds;

pub use framing::{Charts, Framing, argument, caption, speed_words};
