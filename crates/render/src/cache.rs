//! What has been uploaded for each shared value, for as long as that value lives.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Keyed by identity. Each entry's `Weak` keeps the address from being used again.
pub(crate) struct Cache<K, V>(HashMap<usize, (Weak<K>, Arc<V>)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K, V> Cache<K, V> {
    pub fn get(&mut self, key: &Arc<K>, make: impl FnOnce() -> V) -> Arc<V> {
        let entry = self.0.entry(Arc::as_ptr(key).addr());
        entry.or_insert_with(|| (Arc::downgrade(key), Arc::new(make()))).1.clone()
    }

    pub fn evict_dead(&mut self) {
        self.0.retain(|_, (key, _)| key.strong_count() > 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_once_and_freed_after_its_key() {
        let mut cache = Cache::default();
        let key = Arc::new(0);
        let equal_key = Arc::new(0);
        let value = Arc::downgrade(&cache.get(&key, || "first"));
        cache.evict_dead();
        assert_eq!(*cache.get(&key, || "second"), "first");
        assert_eq!(*cache.get(&equal_key, || "third"), "third");
        drop(key);
        cache.evict_dead();
        assert!(value.upgrade().is_none());
    }
}
