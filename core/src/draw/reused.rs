//! A list that is refilled on every frame.

use std::ops::{Deref, DerefMut};

/// Unlike a `Vec`, it keeps its old items when it is cleared, so new ones can be written over them in whole SIMD blocks.
#[derive(Debug, Default)]
pub(super) struct Reused<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Reused<T> {
    /// Room for `count` items after the last, in whole blocks. They are no part of the list until they are kept.
    #[inline(always)]
    pub(super) fn room<const N: usize>(&mut self, count: usize) -> &mut [[T; N]] {
        self.blocks_from(self.len, count)
    }

    #[inline(always)]
    pub(super) fn keep(&mut self, count: usize) {
        self.len += count;
    }

    /// Appends `count` items, for the caller to write. What the last block has beyond them is ignored.
    #[inline(always)]
    pub(super) fn append<const N: usize>(&mut self, count: usize) -> &mut [[T; N]] {
        self.len += count;
        self.blocks_from(self.len - count, count)
    }

    #[inline(always)]
    fn blocks_from<const N: usize>(&mut self, start: usize, count: usize) -> &mut [[T; N]] {
        let end = start + count.div_ceil(N) * N;
        if end > self.items.len() {
            self.grow(end);
        }
        self.items[start..end].as_chunks_mut().0
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.items.resize(len, T::default());
    }

    #[inline]
    pub(super) fn push(&mut self, item: T) {
        self.append::<1>(1)[0] = [item];
    }

    #[inline]
    pub(super) fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) {
        self.append::<1>(items.len()).iter_mut().zip(items).for_each(|(place, item)| *place = [item]);
    }

    pub(super) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        // With the widest block's overhang.
        self.items.reserve((self.len + more + 48).saturating_sub(self.items.len()));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T> Deref for Reused<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Reused<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
