//! Shows on stderr that long work is going on: a bar on a terminal, and elsewhere a line now and then.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::note;
use crate::train::execution::executor::Executor;
use crate::words::counted;

/// Work that is done sooner shows nothing, and a step that takes longer shows its flights.
const PATIENCE: Duration = Duration::from_secs(1);
const LINE_EVERY: Duration = Duration::from_secs(5);
const REDRAW_EVERY: Duration = Duration::from_millis(200);
const BAR_STEPS: f64 = 10_000.0;

/// It is drawn by a thread of its own, so it moves even while one step takes minutes.
pub struct Progress {
    updates: Option<Sender<(f64, String)>>,
    drawer: Option<JoinHandle<()>>,
}

struct Display {
    executor: Executor,
    /// The flights of the whole job, where those are known.
    flights: Option<u64>,
    bar: ProgressBar,
    share: f64,
    message: String,
    /// When the message was set, and the executor's count of flights then.
    since: (Instant, usize),
    next_line: Instant,
}

impl Progress {
    /// If the job is a known number of `flights`, it needs no calls of `set`.
    pub fn new(executor: &Executor, message: &str, flights: Option<u64>) -> Self {
        let style = ProgressStyle::with_template("{bar:30.cyan} {percent:>3}% {eta:>4}  {msg}");
        let mut display = Display {
            bar: ProgressBar::new(BAR_STEPS as u64)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            since: (Instant::now(), executor.flights_begun()),
            executor: executor.clone(),
            flights,
            share: 0.0,
            message: message.to_owned(),
            next_line: Instant::now() + PATIENCE,
        };
        let ((updates, received), began) = (channel(), Instant::now());
        let drawer = std::thread::spawn(move || {
            loop {
                match received.recv_timeout(REDRAW_EVERY) {
                    Ok((share, message)) => display.set(share, message),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return display.bar.finish_and_clear(),
                }
                if began.elapsed() >= PATIENCE / 4 {
                    display.draw();
                }
            }
        });
        Self { updates: Some(updates), drawer: Some(drawer) }
    }

    /// `share` is from 0 to 1.
    pub fn set(&self, share: f64, message: String) {
        let _drawer_has_gone = self.updates.as_ref().map(|updates| updates.send((share, message)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.updates = None;
        let _drawer_has_gone = self.drawer.take().map(JoinHandle::join);
    }
}

impl Display {
    fn set(&mut self, share: f64, message: String) {
        (self.share, self.message) = (share, message);
        self.since = (Instant::now(), self.executor.flights_begun());
    }

    fn draw(&mut self) {
        let flown = (self.executor.flights_begun() - self.since.1) as u64;
        let share = self.flights.map_or(self.share, |flights| flown as f64 / flights as f64).min(1.0);
        let text = match self.since.0.elapsed() >= PATIENCE && flown > 0 {
            true => format!("{}; {} flown", self.message, counted(flown, "flight")),
            false => self.message.clone(),
        };
        if self.bar.is_hidden() && Instant::now() >= self.next_line {
            self.next_line = Instant::now() + LINE_EVERY;
            note(&format!("{:>3.0}%  {text}", 100.0 * share));
        }
        self.bar.set_message(text);
        self.bar.set_position((share * BAR_STEPS) as u64);
    }
}
