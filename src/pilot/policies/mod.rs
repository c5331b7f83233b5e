//! The ways in which genes turn what is sensed into commands.

pub mod guidance;
pub mod layers;
pub mod network;
pub mod plan;
pub mod unrolled;
