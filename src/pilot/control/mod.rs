//! Putting a policy at the controls of flights, with scripts for what it leaves alone.

pub mod controller;
pub mod crossing;
pub mod lanes;
pub mod navigator;
pub mod scripted;
pub mod walking;
