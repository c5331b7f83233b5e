//! Ctrl-C. It ends the program at once and leaves no temporary file, unless a command has asked to be told.

use std::sync::{Mutex, PoisonError};

use crate::store::unfinished;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static ON_NEXT: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

/// If the handler cannot be set, as inside a program with one of its own, Ctrl-C does what it did before.
pub fn listen() {
    let _ = ctrlc::set_handler(|| match ON_NEXT.lock().unwrap_or_else(PoisonError::into_inner).take() {
        Some(answer) => drop(std::thread::spawn(answer)),
        None => unfinished::remove_all_and_exit(INTERRUPTED),
    });
}

/// For the next Ctrl-C only, and on a thread of its own.
pub fn on_next(answer: impl FnOnce() + Send + 'static) {
    *ON_NEXT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(answer));
}
