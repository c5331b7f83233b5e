//! Coverage-guided fuzzing of every file reader. `scripts/fuzz` runs it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| perilune::fuzz_readers(bytes));
