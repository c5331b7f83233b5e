//! The lander: its shape, its commands, and the one physics tick.

pub mod commands;
pub mod rope;
pub mod shape;
pub mod tick;
