//! A thread-safe cache of values that are computed once per run.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// A map that computes the value of a key on first access and never evicts it.
pub struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// Returns the cached value for `key`, calling `load` on a cache miss.
    ///
    /// `load` runs without the lock held, because it may use other threads. If two threads load
    /// the same `key`, both receive the value that was inserted first.
    pub fn get_or_load(&self, key: K, load: impl FnOnce() -> V) -> V {
        if let Some(value) = self.lock_entries().get(&key) {
            return value.clone();
        }
        let value = load();
        self.lock_entries().entry(key).or_insert(value).clone()
    }

    fn lock_entries(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
