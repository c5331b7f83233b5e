//! Reading, checking and atomic writing of every file.

mod blame;
pub mod builtin;
pub mod controls;
pub mod evaluation;
pub mod files;
pub mod flight;
mod format1;
mod ground;
pub mod home;
pub mod keyframe;
pub mod kind;
mod manifest;
mod merge;
mod numbers;
pub mod persisted;
pub mod picture;
pub mod pilot;
mod profile;
pub mod record_key;
pub mod run;
pub mod scenario;
mod table;
pub mod writer;

#[cfg(test)]
mod fuzz_tests;
