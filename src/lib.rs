//! Perilune.
mod app;
mod cli;
mod error;
mod evolve;
mod game;
mod math;
mod pilot;
mod render;
mod scenario;
mod scene;
mod sim;
mod snapshot;
mod store;
mod strokes;
mod train;

pub use cli::run_command_line;
pub use error::Error;
