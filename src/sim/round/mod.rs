//! Motion and contact among round bodies, in `f64`, for one flight and on lanes.

pub mod flight;
pub mod globe;
pub mod gravity;
pub mod horizon;
pub mod lanes;
pub mod orbit;
pub mod start;
pub mod walker;
pub mod world;

#[cfg(test)]
mod tests;
