use std::ops::Deref;
use std::sync::Arc;

/// A shared list that can be read `N` items at a time, with no shorter block at its end. It dereferences to a slice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Padded<T, const N: usize> {
    items: Arc<[T]>,
    len: usize,
}

impl<T, const N: usize> Padded<T, N> {
    /// The last is filled up with defaults.
    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[[T; N]] {
        self.items.as_chunks().0
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }
}

impl<T: Copy + Default, const N: usize> Padded<T, N> {
    /// Unlike collecting, this allocates only once.
    #[inline]
    pub(crate) fn new(values: impl ExactSizeIterator<Item = T>) -> Self {
        let len = values.len();
        let mut items: Arc<[T]> = std::iter::repeat_n(T::default(), len.next_multiple_of(N)).collect();
        Arc::make_mut(&mut items).iter_mut().zip(values).for_each(|(item, value)| *item = value);
        Self { items, len }
    }
}

impl<T: Copy + Default, const N: usize> From<&[T]> for Padded<T, N> {
    fn from(items: &[T]) -> Self {
        Self::new(items.iter().copied())
    }
}

impl<T: Copy + Default, const N: usize> FromIterator<T> for Padded<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items)[..].into()
    }
}

impl<T, const N: usize> Deref for Padded<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
