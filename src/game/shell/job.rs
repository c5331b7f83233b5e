//! Work on a thread of its own, which the window never waits for.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::error::{Error, Result};

/// The window's end of a background job. Dropping it cancels the job.
pub struct Job<Update, Request = ()> {
    channel: Arc<Channel<Update, Request>>,
    /// The work has ended, and its last update has been read.
    pub is_over: bool,
    /// Whoever must wait for the work to end takes this.
    pub thread: Option<JoinHandle<()>>,
}

/// The working thread's end. Once the job is cancelled its methods fail, so `?` ends the work.
pub struct Channel<Update, Request = ()> {
    state: Mutex<State<Update, Request>>,
    changed: Condvar,
}

pub struct State<Update, Request> {
    pub requests: VecDeque<Request>,
    /// The updates that the window has yet to read.
    pub unread: VecDeque<Result<Update>>,
    /// The share of the work that is done, from 0 to 1.
    pub progress: f64,
    /// The work has ended, or the job was cancelled.
    is_closed: bool,
}

impl<Update: Send + 'static, Request: Send + 'static> Job<Update, Request> {
    /// An error or a panic of the work is its last update.
    pub fn start(work: impl FnOnce(&Channel<Update, Request>) -> Result<()> + Send + 'static) -> Self {
        let state = State { requests: [].into(), unread: [].into(), progress: 0.0, is_closed: false };
        let channel = Arc::new(Channel { state: Mutex::new(state), changed: Condvar::new() });
        let own = channel.clone();
        let thread = std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&own)))
                .unwrap_or_else(|_| Err(Error::failure("The work in the background could not be finished.")));
            let mut state = own.lock();
            state.unread.extend(outcome.err().map(Err));
            state.is_closed = true;
        });
        Self { channel, is_over: false, thread: Some(thread) }
    }

    pub fn request(&self, request: Request) {
        self.channel.lock().requests.push_back(request);
        self.channel.changed.notify_one();
    }

    pub fn progress(&self) -> f64 {
        self.channel.lock().progress
    }

    /// The oldest unread update, if there is one.
    pub fn poll(&mut self) -> Option<Result<Update>> {
        let mut state = self.channel.lock();
        let update = state.unread.pop_front().inspect(|_| self.channel.changed.notify_one());
        self.is_over = state.is_closed && state.unread.is_empty();
        update
    }
}

impl<Update, Request> Drop for Job<Update, Request> {
    fn drop(&mut self) {
        self.channel.lock().is_closed = true;
        self.channel.changed.notify_one();
    }
}

impl<Update, Request> Channel<Update, Request> {
    pub fn lock(&self) -> MutexGuard<'_, State<Update, Request>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the state `is_ready`, or the time is up. It fails if the job is cancelled first.
    pub fn wait(
        &self,
        longest: Duration,
        is_ready: impl Fn(&State<Update, Request>) -> bool,
    ) -> Result<MutexGuard<'_, State<Update, Request>>> {
        let waited = self
            .changed
            .wait_timeout_while(self.lock(), longest, |state| !state.is_closed && !is_ready(state));
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if state.is_closed && !is_ready(&state) { Err(Error::failure("cancelled")) } else { Ok(state) }
    }

    pub fn send(&self, update: Result<Update>) -> Result<()> {
        self.wait(Duration::ZERO, |_| false).map(|mut state| state.unread.push_back(update))
    }

    pub fn set_progress(&self, share: f64) -> Result<()> {
        self.wait(Duration::ZERO, |_| false).map(|mut state| state.progress = share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_job_serves_its_last_requests_and_ends() {
        let (tell, served) = std::sync::mpsc::channel();
        let job = Job::<(), u8>::start(move |channel| {
            loop {
                let mut state = channel.wait(Duration::MAX, |state| !state.requests.is_empty())?;
                tell.send(state.requests.pop_front()).unwrap();
            }
        });
        (1..3).for_each(|request| job.request(request));
        drop(job);
        assert!(served.iter().eq([Some(1), Some(2)]));
    }

    #[test]
    fn a_panic_is_the_last_update() {
        let mut job = Job::<u8>::start(|channel| channel.send(Ok(7)).map(|()| panic!()));
        job.thread.take().unwrap().join().unwrap();
        assert_eq!(
            [(); 2].map(|()| (job.poll().unwrap().ok(), job.is_over)),
            [(Some(7), false), (None, true)]
        );
    }
}
