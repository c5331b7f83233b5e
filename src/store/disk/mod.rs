//! Finding, reading and atomically replacing files, whatever is in them.

pub mod attempts;
pub mod files;
pub mod home;
pub mod kind;
pub mod listing;
pub mod unfinished;
