//! A small cache of what was used last. Its keys need no hash, since many hold floats or pointers.

#[derive(Debug)]
pub struct Lru<K, V> {
    /// The most recently used first.
    entries: Vec<(K, V)>,
    capacity: usize,
}

impl<K, V: Clone> Lru<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: Vec::new(), capacity }
    }

    pub fn get(&mut self, is_key: impl Fn(&K) -> bool) -> Option<V> {
        let index = self.entries.iter().position(|(key, _)| is_key(key))?;
        self.entries[..=index].rotate_right(1);
        Some(self.entries[0].1.clone())
    }

    /// Gives the value back.
    pub fn insert(&mut self, key: K, value: V) -> V {
        self.entries.insert(0, (key, value.clone()));
        self.entries.truncate(self.capacity);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::Lru;

    #[test]
    fn the_entry_that_was_used_longest_ago_is_dropped() {
        let mut cache = Lru::new(2);
        cache.insert('a', 1);
        cache.insert('b', 2);
        cache.get(|&key| key == 'a');
        cache.insert('c', 3);
        let found = ['a', 'b', 'c'].map(|wanted| cache.get(|&key| key == wanted));
        assert_eq!(found, [Some(1), None, Some(3)]);
    }
}
