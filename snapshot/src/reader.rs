use crate::{Field, Restored, SnapshotError};

/// Reads what a [`Writer`](crate::Writer) wrote, and trusts none of it.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    /// The error for what has just been read.
    #[cold]
    pub fn impossible(&self) -> SnapshotError {
        SnapshotError::Impossible { offset: self.length - self.rest.len() }
    }

    /// Refuses what has just been read, unless something holds that does in every player.
    #[inline]
    pub fn require(&self, holds: bool) -> Restored {
        if holds { Ok(()) } else { Err(self.impossible()) }
    }

    /// Refuses what has just been read, unless it was found.
    #[inline]
    pub fn found<T>(&self, found: Option<T>) -> Restored<T> {
        found.ok_or_else(|| self.impossible())
    }

    /// Refuses any bytes that are left over.
    pub fn finish(self) -> Restored {
        self.require(self.rest.is_empty())
    }

    /// Any value that knows its encoding.
    #[inline]
    pub fn get<T: Field>(&mut self) -> Restored<T> {
        T::read(self)
    }

    /// The same, if it passes a test.
    #[inline]
    pub fn get_if<T: Field>(&mut self, is_possible: impl FnOnce(&T) -> bool) -> Restored<T> {
        let value = self.get()?;
        self.require(is_possible(&value)).map(|()| value)
    }

    /// Bytes as they are.
    #[inline]
    pub fn raw(&mut self, count: usize) -> Restored<&'a [u8]> {
        let bytes;
        (bytes, self.rest) = self.found(self.rest.split_at_checked(count))?;
        Ok(bytes)
    }

    /// A fixed number of them.
    #[inline]
    pub fn array<const COUNT: usize>(&mut self) -> Restored<[u8; COUNT]> {
        let bytes;
        (bytes, self.rest) = self.found(self.rest.split_first_chunk())?;
        Ok(*bytes)
    }

    /// A number in LEB128.
    #[inline]
    pub fn whole(&mut self) -> Restored<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(self.impossible())
    }

    /// A running count, with room to go on counting.
    #[inline]
    pub fn tally(&mut self) -> Restored<u64> {
        let number = self.whole()?;
        self.require(number < 1 << 62).map(|()| number)
    }

    /// A position in a list of this length.
    #[inline]
    pub fn index(&mut self, length: usize) -> Restored<usize> {
        self.get_if(|&index| index < length)
    }

    /// The length of a list that follows, and may have this many items.
    #[inline]
    pub fn count(&mut self, most: usize) -> Restored<usize> {
        let most = most.min(self.rest.len());
        self.get_if(|&count| count <= most)
    }

    /// A number that is neither infinite nor NaN.
    #[inline]
    pub fn finite(&mut self) -> Restored<f64> {
        self.get_if(|number: &f64| number.is_finite())
    }

    /// Several of them.
    #[inline]
    pub fn finites<const COUNT: usize>(&mut self) -> Restored<[f64; COUNT]> {
        self.get_if(|numbers: &[f64; COUNT]| numbers.iter().all(|number| number.is_finite()))
    }

    /// One that is not negative either, as on a clock.
    #[inline]
    pub fn seconds(&mut self) -> Restored<f64> {
        self.get_if(|seconds| (0.0..f64::INFINITY).contains(seconds))
    }

    /// What [`Writer::text`](crate::Writer::text) wrote.
    pub fn text(&mut self) -> Restored<&'a str> {
        let length = self.get()?;
        let bytes = self.raw(length)?;
        self.found(str::from_utf8(bytes).ok())
    }

    /// What [`Writer::optional`](crate::Writer::optional) wrote.
    #[inline]
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Restored<T>) -> Restored<Option<T>> {
        if self.get()? { read(self).map(Some) } else { Ok(None) }
    }

    /// Refills a list with what [`Writer::list`](crate::Writer::list) wrote, which may be this many items.
    #[inline]
    pub fn list<T>(
        &mut self,
        list: &mut Vec<T>,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Restored<T>,
    ) -> Restored {
        list.clear();
        (0..self.count(most)?).try_for_each(|_| read(self).map(|item| list.push(item)))
    }

    /// Calls `read` with each index that [`Writer::sparse`](crate::Writer::sparse) wrote of a list of this length.
    #[inline]
    pub fn sparse(&mut self, length: usize, mut read: impl FnMut(&mut Self, usize) -> Restored) -> Restored {
        let mut passed = 0;
        while let distance @ 1.. = self.get_if(|&distance: &usize| distance <= length - passed)? {
            passed += distance;
            read(self, passed - 1)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Writer;

    fn written(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut out = Writer { bytes: Vec::new() };
        write(&mut out);
        out.bytes
    }

    #[test]
    fn whole_numbers_are_leb128() {
        let mut largest = [0xFF; 10];
        largest[9] = 1;
        for (number, bytes) in [(0, &[0][..]), (127, &[127]), (624_485, &[0xE5, 0x8E, 0x26]), (u64::MAX, &largest)] {
            assert_eq!(written(|out| out.whole(number)), bytes);
            assert_eq!(Reader::new(bytes).whole(), Ok(number));
        }
        assert_eq!(Reader::new(&[0x80; 11]).whole(), Err(SnapshotError::Impossible { offset: 10 }));
    }

    #[test]
    fn a_sparse_list_gives_distances_and_stays_within_its_length() {
        let bytes = written(|out| out.sparse([(0, 7_u8), (4, 9)].into_iter(), |out, item| out.put(&item)));
        assert_eq!(bytes, [1, 7, 4, 9, 0]);
        let read = |length| {
            let mut items = vec![0_u8; length];
            Reader::new(&bytes).sparse(length, |from, index| from.get().map(|item| items[index] = item)).map(|()| items)
        };
        assert_eq!(read(5), Ok(vec![7, 0, 0, 0, 9]));
        assert_eq!(read(4), Err(SnapshotError::Impossible { offset: 3 }));
    }
}
