//! The models of what stands or moves in a world.

pub mod airship;
pub mod astronaut;
pub mod battle;
pub mod cargo;
pub mod effects;
pub mod globe;
pub mod lander;
pub mod mission;
pub mod orbit;
pub mod relics;
pub mod shots;
pub mod sky;
pub mod terrain;
