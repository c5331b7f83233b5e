//! Shares short work between the caller's thread and a pool of others.

use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result, refuse};
use crate::train::execution::executor::MAX_THREADS;

/// With more, the threads would finish closer together, but would meet more often at the queue.
const BATCHES_PER_THREAD: usize = 32;

/// A step takes a few milliseconds, so a caller that slept while a pool worked would lose much of the gain to
/// waking the pool and being woken by it.
pub(super) struct Threads(Option<rayon::ThreadPool>);

impl Threads {
    pub fn new(count: usize) -> Result<Self> {
        if !(1..=MAX_THREADS).contains(&count) {
            refuse!("`threads` must be from 1 to {MAX_THREADS}, not {count}");
        }
        let pool =
            (count > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(count - 1).build()).transpose();
        pool.map(Self).map_err(|error| Error::failure(format!("cannot start {count} threads: {error}")))
    }

    /// The results are in the order of the items.
    pub fn map<T: Send, U: Send>(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) -> U + Sync,
    ) -> Vec<U> {
        let Some(pool) = &self.0 else { return items.map(work).collect() };
        let mut slots: Vec<(Option<T>, Option<U>)> = items.map(|item| (Some(item), None)).collect();
        let threads = slots.len().clamp(1, pool.current_num_threads() + 1);
        let batch_size = (slots.len() / (threads * BATCHES_PER_THREAD)).max(1);
        let queue = Mutex::new(slots.chunks_mut(batch_size));
        let next_batch = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            for (item, result) in std::iter::from_fn(next_batch).flatten() {
                *result = item.take().map(&work);
            }
        };
        pool.in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| drain()));
            drain();
        });
        slots.into_iter().filter_map(|(_, result)| result).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn every_item_is_worked_once_and_keeps_its_place() {
        for count in [1, 2, 5] {
            let threads = Threads::new(count).unwrap();
            for items in [0, 1, 3, 1_001] {
                assert!(
                    threads.map(0..items, |item| 2 * item).into_iter().eq((0..items).map(|item| 2 * item))
                );
            }
        }
    }

    #[test]
    fn the_caller_works_beside_the_pool() {
        let (arrived, began) = (AtomicUsize::new(0), Instant::now());
        let workers = Threads::new(3).unwrap().map(0..3, |_| {
            arrived.fetch_add(1, Ordering::SeqCst);
            // The deadline only ends a test that would hang.
            while arrived.load(Ordering::SeqCst) < 3 {
                assert!(began.elapsed() < Duration::from_secs(60), "three threads never worked at once");
                std::thread::yield_now();
            }
            std::thread::current().id()
        });
        assert!(workers.contains(&std::thread::current().id()));
    }
}
