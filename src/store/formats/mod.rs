//! The files that Perilune writes and reads back. Each has stored types of its own.

pub mod card;
pub mod draft;
pub mod flight;
pub mod format1;
pub mod ground;
pub mod keyframe;
pub mod manifest;
pub mod persisted;
pub mod pilot;
pub mod scenario;
