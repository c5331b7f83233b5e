//! Reading, checking and atomic writing of every file.

pub mod archive;
mod blame;
pub mod builtin;
mod cells;
mod columns;
pub mod controls;
pub mod daily;
pub mod draft;
pub mod evaluation;
pub mod export;
pub mod files;
pub mod film;
mod findings;
pub mod flight;
mod format1;
mod ground;
mod held_out;
pub mod home;
pub mod keyframe;
pub mod kind;
mod layers;
mod lookup;
mod manifest;
mod mars_lander;
mod merge;
mod numbers;
pub mod persisted;
pub mod picture;
pub mod pilot;
mod profile;
pub mod record_key;
pub mod run;
pub mod run_folder;
pub mod scenario;
pub mod spreadsheet;
mod starts;
pub mod svg;
mod table;
mod training;
pub mod unfinished;
mod units;
pub mod writer;

#[cfg(test)]
mod fuzz_tests;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(test)]
mod profile_tests;
