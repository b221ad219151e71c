use crate::Field;

/// Appends to a snapshot. Numbers are little-endian.
#[derive(Debug)]
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
}

impl Writer {
    /// Any value that knows its encoding.
    #[inline]
    pub fn put(&mut self, value: &impl Field) {
        value.write(self);
    }

    /// Bytes as they are.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// This many zeros, to fill in.
    #[inline]
    pub fn room(&mut self, count: usize) -> &mut [u8] {
        let start = self.bytes.len();
        self.bytes.resize(start + count, 0);
        &mut self.bytes[start..]
    }

    /// A count or an index, in LEB128.
    #[inline]
    pub fn whole(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// A length in bytes, and that much UTF-8.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.put(&text.len());
        self.raw(text.as_bytes());
    }

    /// Whether there is a value, and then what `write` makes of it.
    #[inline]
    pub fn optional<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.put(&value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// A count, and what `write` makes of each item.
    #[inline]
    pub fn list<I>(&mut self, items: I, mut write: impl FnMut(&mut Self, I::Item))
    where
        I: IntoIterator<IntoIter: ExactSizeIterator>,
    {
        let items = items.into_iter();
        self.put(&items.len());
        items.for_each(|item| write(self, item));
    }

    /// Some items of a list, by ascending index: each after the distance from the one before, and then a 0.
    #[inline]
    pub fn sparse<T>(&mut self, items: impl Iterator<Item = (usize, T)>, mut write: impl FnMut(&mut Self, T)) {
        let mut passed = 0;
        items.for_each(|(index, item)| {
            self.put(&(index + 1 - passed));
            passed = index + 1;
            write(self, item);
        });
        self.put(&0_usize);
    }
}
