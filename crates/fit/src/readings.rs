//! Keeps what was read of a prop's shape.

use std::sync::{Mutex, PoisonError};

use gripwright_model::Lru;

/// How many keys, such as sizes of hand, a prop's readings are kept for.
const CAPACITY: usize = 8;

#[derive(Debug)]
pub(crate) struct Readings<K, V>(Mutex<Lru<K, V>>);

impl<K, V: Clone> Default for Readings<K, V> {
    fn default() -> Self {
        Self(Mutex::new(Lru::new(CAPACITY)))
    }
}

impl<K: PartialEq, V: Clone> Readings<K, V> {
    pub fn get_or_read(&self, key: K, read: impl FnOnce() -> V) -> V {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(|other| *other == key).unwrap_or_else(|| known.insert(key, read()))
    }
}
