//! Numbers, strings and lists.

use std::fmt::Display;

use bumpalo::collections::Vec as ArenaVec;
use glam::DVec2;

use super::{Read, Reader};
use crate::format::spine::checks::Fault;
use crate::format::spine::enumerations::Enumeration;
use crate::{Color, Finding, Place};

#[cold]
pub(super) fn corrupt(offset: usize, what: impl Display) -> Box<Finding> {
    let message = format!("{what}; the file is corrupt or cut short, so export it again");
    Finding::error("corrupt", Place::Byte(offset), message).into()
}

/// Gives a check's fault the offset of what was checked.
#[inline(always)]
pub(super) fn at<T>(offset: usize, checked: Result<T, Fault>) -> Read<T> {
    checked.map_err(|fault| Finding::error(fault.code, Place::Byte(offset), fault.message).into())
}

pub(super) fn choose<T: Copy>(offset: usize, number: usize, choices: &Enumeration<T>) -> Read<T> {
    choices.by_number(number).ok_or_else(|| corrupt(offset, format_args!("there is no {} {number}", choices.noun)))
}

#[derive(Clone, Copy)]
pub(super) struct Flags {
    byte: u8,
    offset: usize,
}

impl Flags {
    pub(super) fn has(self, bit: u8) -> bool {
        self.byte >> bit & 1 == 1
    }

    /// The number in `width` bits from `lowest` up.
    pub(super) fn number(self, lowest: u8, width: u8) -> usize {
        usize::from(self.byte >> lowest) & ((1 << width) - 1)
    }

    pub(super) fn choice<T: Copy>(self, lowest: u8, width: u8, choices: &Enumeration<T>) -> Read<T> {
        choose(self.offset, self.number(lowest, width), choices)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub(super) fn take(&mut self, count: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| corrupt(self.offset(), "the data ends early"))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        let (bytes, rest) =
            self.rest.split_first_chunk().ok_or_else(|| corrupt(self.offset(), "the data ends early"))?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub(super) fn skip_nonessential(&mut self, count: usize) -> Read<()> {
        self.take(if self.has_nonessential { count } else { 0 }).map(drop)
    }

    pub(super) fn byte(&mut self) -> Read<u8> {
        self.array().map(|[byte]| byte)
    }

    pub(super) fn bool(&mut self) -> Read<bool> {
        Ok(self.byte()? != 0)
    }

    pub(super) fn flags(&mut self) -> Read<Flags> {
        Ok(Flags { offset: self.offset(), byte: self.byte()? })
    }

    pub(super) fn choice<T: Copy>(&mut self, choices: &Enumeration<T>) -> Read<T> {
        choose(self.offset(), self.byte()?.into(), choices)
    }

    /// A byte as a number from 0 to 1.
    pub(super) fn color_channel(&mut self) -> Read<f64> {
        Ok(f64::from(self.byte()?) / 255.0)
    }

    pub(super) fn color(&mut self) -> Read<Color> {
        self.several(Self::color_channel).map(Color::from_f64)
    }

    #[inline(always)]
    fn singles<const N: usize>(&mut self) -> Read<[f32; N]> {
        let Some(words) = self.rest.as_chunks().0.first_chunk() else { return Err(self.first_bad_number()) };
        let numbers = words.map(f32::from_be_bytes);
        self.pass(&numbers)?;
        Ok(numbers)
    }

    /// Numbers that stay in 32 bits.
    pub(super) fn single_run(&mut self, count: usize) -> Read<&'a [f32]> {
        let words = self.rest.as_chunks().0.get(..count).ok_or_else(|| self.first_bad_number())?;
        let numbers = self.arena.alloc_slice_fill_iter(words.iter().copied().map(f32::from_be_bytes));
        self.pass(numbers)?;
        Ok(numbers)
    }

    /// Goes past the numbers that start here, if they are all finite.
    #[inline(always)]
    fn pass(&mut self, numbers: &[f32]) -> Read<()> {
        if !numbers.iter().fold(true, |all, number| all & number.is_finite()) {
            return Err(self.first_bad_number());
        }
        self.rest = &self.rest[size_of_val(numbers)..];
        Ok(())
    }

    /// Among numbers that start here, one is not finite or is cut off.
    #[cold]
    fn first_bad_number(&self) -> Box<Finding> {
        let (words, _) = self.rest.as_chunks();
        match words.iter().position(|&word| !f32::from_be_bytes(word).is_finite()) {
            Some(index) => corrupt(self.offset() + 4 * index, "a number is not finite"),
            None => corrupt(self.offset() + 4 * words.len(), "the data ends early"),
        }
    }

    #[inline(always)]
    pub(super) fn float(&mut self) -> Read<f64> {
        self.floats().map(|[number]| number)
    }

    #[inline(always)]
    pub(super) fn floats<const N: usize>(&mut self) -> Read<[f64; N]> {
        self.singles().map(|numbers| numbers.map(f64::from))
    }

    #[inline(always)]
    pub(super) fn point(&mut self) -> Read<DVec2> {
        self.floats().map(DVec2::from_array)
    }

    pub(super) fn points(&mut self, count: usize) -> Read<Vec<DVec2>> {
        let pairs = self.single_run(count.saturating_mul(2))?.as_chunks().0;
        Ok(pairs.iter().map(|&[x, y]| DVec2::new(x.into(), y.into())).collect())
    }

    pub(super) fn float_if(&mut self, is_stored: bool, absent: f64) -> Read<f64> {
        if is_stored { self.float() } else { Ok(absent) }
    }

    /// Numbers that are 0 unless their flags, from `first_bit` up, say that they are stored.
    pub(super) fn flagged_floats<const N: usize>(&mut self, flags: Flags, first_bit: u8) -> Read<[f64; N]> {
        let mut numbers = [0.0; N];
        for (number, bit) in numbers.iter_mut().zip(first_bit..) {
            *number = self.float_if(flags.has(bit), 0.0)?;
        }
        Ok(numbers)
    }

    /// One flag says that it is not 0, and the next that it is not 1 either.
    pub(super) fn mix(&mut self, flags: Flags, first_bit: u8) -> Read<f64> {
        if flags.has(first_bit) { self.float_if(flags.has(first_bit + 1), 1.0) } else { Ok(0.0) }
    }

    #[inline(always)]
    pub(super) fn varint(&mut self) -> Read<i32> {
        let [only @ ..0x80, rest @ ..] = self.rest else { return self.long_varint() };
        self.rest = rest;
        Ok((*only).into())
    }

    fn long_varint(&mut self) -> Read<i32> {
        let (start, mut number) = (self.offset(), 0);
        for group in 0..5 {
            let byte = self.byte()?;
            number |= i32::from(byte & 0x7F) << (7 * group);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(corrupt(start, "a number is longer than 5 bytes"))
    }

    pub(super) fn zigzag(&mut self) -> Read<i32> {
        let coded = self.varint()?;
        Ok((coded.cast_unsigned() >> 1).cast_signed() ^ -(coded & 1))
    }

    #[inline(always)]
    pub(super) fn unsigned(&mut self) -> Read<usize> {
        let (start, number) = (self.offset(), self.varint()?);
        usize::try_from(number).map_err(|_| corrupt(start, format_args!("a count or an index is {number}")))
    }

    /// An index of one of `count` things.
    #[inline(always)]
    pub(super) fn index(&mut self, noun: &str, count: usize) -> Read<usize> {
        match (self.offset(), self.unsigned()?) {
            (_, index) if index < count => Ok(index),
            (start, index) => Err(corrupt(start, format_args!("{noun} {index} is asked for, but there are {count}"))),
        }
    }

    /// A number of objects to come.
    #[inline(always)]
    pub(super) fn count(&mut self) -> Read<usize> {
        let (start, count) = (self.offset(), self.any_count()?);
        Ok(self.objects.spend_at(start, count).map(|()| count)?)
    }

    /// A number of vertices, weights or offsets to come.
    #[inline(always)]
    pub(super) fn value_count(&mut self) -> Read<usize> {
        let (start, count) = (self.offset(), self.any_count()?);
        Ok(self.values.spend_at(start, count).map(|()| count)?)
    }

    /// Each thing takes at least a byte.
    #[inline(always)]
    fn any_count(&mut self) -> Read<usize> {
        match (self.offset(), self.unsigned()?, self.rest.len()) {
            (_, count, left) if count <= left => Ok(count),
            (start, count, left) => {
                Err(corrupt(start, format_args!("a count of {count} is more than the {left} bytes that are left")))
            }
        }
    }

    pub(super) fn string(&mut self) -> Read<Option<&'a str>> {
        let start = self.offset();
        let Some(length) = self.unsigned()?.checked_sub(1) else { return Ok(None) };
        str::from_utf8(self.take(length)?).map(Some).map_err(|_| corrupt(start, "a string is not UTF-8"))
    }

    pub(super) fn name(&mut self) -> Read<&'a str> {
        let (start, name) = (self.offset(), self.string()?);
        name.filter(|name| !name.is_empty()).ok_or_else(|| corrupt(start, "a name is missing"))
    }

    /// A string of the table, unless it is null or empty.
    pub(super) fn optional_shared_name(&mut self) -> Read<Option<&'a str>> {
        let start = self.offset();
        let Some(index) = self.unsigned()?.checked_sub(1) else { return Ok(None) };
        match self.strings.get(index) {
            Some(&name) => {
                self.expansion.spend_at(start, name.len())?;
                Ok(Some(name).filter(|name| !name.is_empty()))
            }
            None => {
                Err(corrupt(start, format_args!("string {index} is asked for, but there are {}", self.strings.len())))
            }
        }
    }

    pub(super) fn shared_name(&mut self) -> Read<&'a str> {
        let start = self.offset();
        self.optional_shared_name()?.ok_or_else(|| corrupt(start, "a name is missing"))
    }

    /// Room for `count` items, but never more memory than there are bytes left, since the count may be a lie.
    pub(super) fn room_for<T>(&self, count: usize) -> Vec<T> {
        Vec::with_capacity(self.believable::<T>(count))
    }

    /// The same, in the arena.
    #[inline(always)]
    pub(super) fn arena_room_for<T>(&self, count: usize) -> ArenaVec<'a, T> {
        ArenaVec::with_capacity_in(self.believable::<T>(count), self.arena)
    }

    fn believable<T>(&self, count: usize) -> usize {
        count.min(self.rest.len() / size_of::<T>().max(1))
    }

    pub(super) fn several<T: Copy + Default, const N: usize>(
        &mut self,
        mut read_item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<[T; N]> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = read_item(self)?;
        }
        Ok(items)
    }

    pub(super) fn repeat<T>(&mut self, count: usize, mut read_item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = self.room_for(count);
        for _ in 0..count {
            items.push(read_item(self)?);
        }
        Ok(items)
    }

    /// A count, and that many items.
    pub(super) fn list<T>(&mut self, read_item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let count = self.count()?;
        self.repeat(count, read_item)
    }

    /// A list whose items are not collected.
    pub(super) fn each<T>(&mut self, mut read_item: impl FnMut(&mut Self) -> Read<T>) -> Read<()> {
        (0..self.count()?).try_for_each(|_| read_item(self).map(drop))
    }
}
