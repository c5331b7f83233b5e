//! Ctrl-C, SIGTERM and SIGHUP. Each ends the program at once and leaves no temporary file, unless a command has
//! asked to be told.

use std::sync::{Mutex, PoisonError};

use crate::store::disk::unfinished;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static ON_NEXT: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

/// If a handler cannot be set, as inside a program with one of its own, the signal does what it did before.
pub fn listen() {
    let _ = ctrlc::set_handler(interrupt);
    #[cfg(unix)]
    listen_for_termination();
}

fn interrupt() {
    match ON_NEXT.lock().unwrap_or_else(PoisonError::into_inner).take() {
        Some(answer) => drop(std::thread::spawn(answer)),
        None => unfinished::remove_all_and_exit(INTERRUPTED),
    }
}

#[cfg(unix)]
fn listen_for_termination() {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    // `nohup` has SIGHUP ignored, which a handler would undo. So it gets one only where Linux shows that it is not.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let hangup = ignored.filter(|mask| mask & (1 << (SIGHUP - 1)) == 0).map(|_| SIGHUP);
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGTERM].into_iter().chain(hangup)) else {
        return;
    };
    // Only the first counts, since `timeout` and a closing terminal send theirs twice.
    std::thread::spawn(move || signals.forever().take(1).for_each(|_| interrupt()));
}

/// The handler runs for the next Ctrl-C only, and on a thread of its own.
pub fn on_next(answer: impl FnOnce() + Send + 'static) {
    *ON_NEXT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(answer));
}
