//! Tables and other files that people bring: elevation profiles and control scripts.

pub mod cells;
pub mod columns;
pub mod controls;
pub mod mars_lander;
pub mod numbers;
pub mod profile;
pub mod table;
pub mod units;

#[cfg(test)]
mod profile_tests;
