//! Numbers that are the same on every machine: lanes, trigonometry, random streams, plane geometry.

pub mod geometry;
pub mod lanes;
pub mod memo;
pub mod planar;
pub mod random;
pub mod real;
pub mod simd;
pub mod tree;
pub mod vectors;
