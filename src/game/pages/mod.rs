//! The screens that are menus.

mod files;
pub mod free_flight;
pub mod gallery;
pub mod library;
pub mod more;
pub mod new_run;
mod scenario_picker;
pub mod settings;
pub mod worlds;
