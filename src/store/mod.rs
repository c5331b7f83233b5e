//! Reading, checking and atomic writing of every file.

pub mod disk;
pub mod exports;
pub mod formats;
pub mod imports;
pub mod run;
pub mod scenario;

#[cfg(test)]
mod fuzz_tests;
#[cfg(fuzzing)]
pub mod fuzzing;
