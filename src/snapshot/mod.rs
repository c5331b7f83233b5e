//! One frame's plain data, handed from the simulation to whatever draws it. Big parts are shared.

pub mod archive;
pub mod families;
pub mod flight;
pub mod mission;
pub mod scenery;
pub mod selection;
pub mod swarm;
