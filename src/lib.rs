//! Perilune.
#![allow(dead_code)]
mod cli;
mod error;
mod evolve;
mod math;
mod pilot;
mod scenario;
mod sim;
mod store;
mod train;

pub use cli::run_command_line;
pub use error::Error;

pub(crate) fn knob(name: &'static str, default: f64) -> f64 {
    static K: std::sync::OnceLock<Vec<(String, f64)>> = std::sync::OnceLock::new();
    K.get_or_init(|| std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?))).collect()).iter().find(|(k, _)| k == name).map_or(default, |(_, v)| *v)
}
