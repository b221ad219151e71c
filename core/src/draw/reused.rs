//! A list that is refilled on every frame.

use std::ops::{Deref, DerefMut};

/// Unlike a `Vec`, it keeps its old items when it is cleared, so new ones can be written over them in whole SIMD blocks.
///
/// The last block may reach `OVERHANG` items past those that are wanted.
#[derive(Debug, Default)]
pub(super) struct Reused<T, const OVERHANG: usize = 0> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default, const OVERHANG: usize> Reused<T, OVERHANG> {
    /// Room for at least `count` items after the last. They are no part of the list until they are kept.
    #[inline(always)]
    pub(super) fn room(&mut self, count: usize) -> &mut [T] {
        if self.len + count + OVERHANG > self.items.len() {
            self.grow(count);
        }
        &mut self.items[self.len..]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.items.resize(self.len + count + OVERHANG, T::default());
    }

    #[inline(always)]
    pub(super) fn keep(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub(super) fn push(&mut self, item: T) {
        self.room(1)[0] = item;
        self.keep(1);
    }

    #[inline]
    pub(super) fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) {
        let count = items.len();
        self.room(count).iter_mut().zip(items).for_each(|(place, item)| *place = item);
        self.keep(count);
    }

    pub(super) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.items.reserve((self.len + more + OVERHANG).saturating_sub(self.items.len()));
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

impl<T, const OVERHANG: usize> Deref for Reused<T, OVERHANG> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const OVERHANG: usize> DerefMut for Reused<T, OVERHANG> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
