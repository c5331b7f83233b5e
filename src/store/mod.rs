//! Reading, checking and atomic writing of every file.

pub mod archive;
pub mod daily;
pub mod disk;
pub mod export;
pub mod exports;
pub mod formats;
mod held_out;
pub mod imports;
pub mod run;
pub mod run_folder;
pub mod scenario;
pub mod writer;

#[cfg(test)]
mod fuzz_tests;
#[cfg(fuzzing)]
pub mod fuzzing;
