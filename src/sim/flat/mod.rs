//! Motion and contact over flat ground, in `f32`, for one flight and on lanes.

pub mod flight;
pub mod lanes;
pub mod world;
