//! Caches the result of checking each token, since pages repeat their uncommon words.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Violation;

/// Maps each token to its violations, whose spans are relative to the token.
pub(super) type TokenResults = FxHashMap<Box<str>, Vec<Violation>>;

/// Holds one shard per thread, which avoids lock contention.
pub(super) struct TokenCache(Vec<Mutex<TokenResults>>);

impl Default for TokenCache {
    fn default() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Mutex::default()).collect())
    }
}

impl TokenCache {
    pub(super) fn lock_thread_shard(&self) -> MutexGuard<'_, TokenResults> {
        let index = rayon::current_thread_index().unwrap_or(0) % self.0.len();
        self.0[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
