//! What every mode is built from: input, key bindings, menus, cameras and background jobs.

pub mod bindings;
pub mod cards;
pub mod chase;
pub mod filming;
pub mod input;
pub mod job;
pub mod key;
pub mod menu;
pub mod mode;
pub mod opening;
pub mod viewport;
