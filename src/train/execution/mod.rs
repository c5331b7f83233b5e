//! Flying a population: on threads, and within each on SIMD lanes.

pub mod executor;
pub mod runner;
