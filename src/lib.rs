//! A lunar lander to fly, to evolve pilots for, and to photograph.
//!
//! The library is the small part of the program that is promised to stay: load a scenario, train a pilot,
//! fly it, and draw the result. [`Network`] and [`Environment`] are for bringing an algorithm of your own.
//!
//! ```
//! use perilune::{Evolution, Scenario};
//!
//! # fn main() -> Result<(), perilune::Error> {
//! let scenario = Scenario::load("scatter")?;
//! let mut evolution = Evolution::new(&scenario, 1)?;
//! let pilot = evolution.train(80)?;
//! assert!(scenario.evaluate(&pilot, 0, 200)?.landed > 180);
//!
//! let flight = scenario.fly(&pilot, 1)?;
//! println!("{} after {:.1} s", flight.outcome(), flight.seconds());
//!
//! let picture = evolution.picture(640, 360)?;
//! assert_eq!(picture.rgb().len(), 640 * 360 * 3);
//! # Ok(())
//! # }
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod app;
mod choice;
mod cli;
mod daily;
mod environment;
mod error;
mod evolve;
mod film;
mod game;
mod math;
mod pictures;
mod pilot;
mod render;
mod run;
mod scenario;
mod scene;
mod sim;
mod snapshot;
mod sound;
mod store;
mod strokes;
mod train;
mod words;

#[cfg(test)]
#[path = "../tests/common/references.rs"]
mod references;

pub use crate::api::{
    Environment, Evolution, Film, Flight, Interface, Layer, Look, Network, Picture, Pilot, Policy, Run,
    Scenario, Settings, State, Trial, VectorEnvironment,
};
pub use crate::cli::{run_arguments, run_command_line};
pub use crate::environment::{CraftState, FlightResult, Step};
pub use crate::error::Error;
#[cfg(fuzzing)]
pub use crate::store::fuzzing::fuzz_readers;
pub use crate::train::evaluation::Evaluation;
pub use crate::train::scoring::Scores;
