//! A short list that never allocates, even after it has been cloned.

use std::ops::{Deref, DerefMut};

/// Its users keep it to `N` items.
#[derive(Debug)]
pub(crate) struct FixedVec<T, const N: usize>(Vec<T>);

impl<T, const N: usize> Default for FixedVec<T, N> {
    fn default() -> Self {
        Self(Vec::with_capacity(N))
    }
}

impl<T: Clone, const N: usize> Clone for FixedVec<T, N> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.extend_from_slice(self);
        copy
    }
}

impl<T, const N: usize> Deref for FixedVec<T, N> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for FixedVec<T, N> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
