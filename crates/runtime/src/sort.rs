//! A stable sort whose code is linked once. Each use of the standard one adds 8 kB to the WebAssembly.

use alloc::vec::Vec;
use core::cmp::Ordering;

pub(crate) trait Sort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut order = order(self.len(), &|a, b| compare(&self[a], &self[b]));
        // Each cycle of the permutation is followed once.
        for start in 0..order.len() {
            let mut place = start;
            loop {
                let source = core::mem::replace(&mut order[place], place);
                if source == start || source == place {
                    break;
                }
                self.swap(place, source);
                place = source;
            }
        }
    }
}
