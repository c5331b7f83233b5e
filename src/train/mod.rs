//! Fitness, batches of flights and the threads that fly them. It saves nothing and waits for no frame.

pub mod batch;
pub mod champion;
pub mod evaluation;
pub mod fitness;
pub mod ghosts;
pub mod history;
mod lane_runner;
mod scalar_runner;
pub mod settings;
pub mod trainer;

#[cfg(test)]
mod tests;
