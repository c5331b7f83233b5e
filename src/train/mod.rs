//! Fitness, batches of flights and the threads that fly them. It saves nothing and waits for no frame.

pub mod batch;
pub mod champion;
pub mod evaluation;
pub mod fitness;
mod fleet;
pub mod ghosts;
pub mod history;
pub mod settings;
mod solo;
pub mod trainer;

#[cfg(test)]
mod tests;
