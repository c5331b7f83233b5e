//! A bounded cache that threads share, of values that depend only on their keys.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// When it is full the oldest value goes. What it holds never affects a result, so copies start empty and
/// all compare equal.
#[derive(Debug)]
pub struct Memo<K, V, const CAPACITY: usize>(Mutex<VecDeque<(K, Arc<OnceLock<V>>)>>);

impl<K: PartialEq, V: Clone, const CAPACITY: usize> Memo<K, V, CAPACITY> {
    /// Only those who want the same value wait while it is made.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().find(|(own, _)| *own == key).map(|(_, value)| value.clone());
        let value = known.unwrap_or_else(|| {
            entries.truncate(CAPACITY - 1);
            entries.push_front((key, Arc::default()));
            entries[0].1.clone()
        });
        drop(entries);
        value.get_or_init(make).clone()
    }
}

impl<K, V, const CAPACITY: usize> Default for Memo<K, V, CAPACITY> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K, V, const CAPACITY: usize> Clone for Memo<K, V, CAPACITY> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<K, V, const CAPACITY: usize> PartialEq for Memo<K, V, CAPACITY> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_once_until_it_is_the_oldest_of_too_many() {
        let (memo, mut made) = (Memo::<u8, u8, 2>::default(), Vec::new());
        let got = [1, 2, 1, 3, 2, 1].map(|key| memo.get(key, || *made.push_mut(key) * 10));
        assert_eq!((got, made), ([10, 20, 10, 30, 20, 10], vec![1, 2, 3, 1]));
    }
}
