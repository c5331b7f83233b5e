//! Snapshots to strokes: the camera, the models, the instruments and the charts. It never steps the
//! simulation, and knows nothing of wgpu.

mod airship;
pub mod archive;
mod astronaut;
pub mod axes;
pub mod battle;
pub mod camera;
pub mod chart;
mod effects;
pub mod flight;
pub mod ghosts;
mod globe;
pub mod hud;
pub mod inspector;
pub mod lab;
pub mod lander;
pub mod medal;
pub mod menu;
mod mission;
mod network;
mod orbit;
pub mod relics;
pub mod result;
pub mod senses;
mod shots;
mod sky;
pub mod terrain;
pub mod theme;
pub mod widgets;
