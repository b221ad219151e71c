//! Parses sound JSON. It only notices a fault: what is wrong, and where, is worked out in [`super::json_faults`].

use bumpalo::Bump;

use super::json::{Json, TreeBuilder};
use crate::decimal;

/// A byte times this is a word of eight of it.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Any whole number of this many digits is an exact `f64`, and so is each of the powers.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; EXACT_DIGITS] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

pub(super) fn parse<'a>(text: &'a str, nesting: usize, arena: &'a Bump) -> Option<Json<'a>> {
    let mut cursor = Cursor { text, offset: 0 };
    let json = cursor.value(&mut TreeBuilder::new(arena), nesting)?;
    cursor.skip_space();
    (cursor.offset == text.len()).then_some(json)
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Cursor<'a> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn value(&mut self, tree: &mut TreeBuilder<'a>, levels_left: usize) -> Option<Json<'a>> {
        let json;
        (json, self.offset) = match self.skip_space() {
            b'-' | b'0'..=b'9' => return self.number().map(Json::Number),
            b'"' => return self.string(tree.arena).map(Json::String),
            b'[' if levels_left > 0 => self.array(tree, levels_left - 1)?,
            b'{' if levels_left > 0 => self.object(tree, levels_left - 1)?,
            _ => self.keyword()?,
        };
        Some(json)
    }

    /// This and the next two work on a copy, which can stay in registers, and give the offset that it reached.
    fn array(mut self, tree: &mut TreeBuilder<'a>, levels_left: usize) -> Option<(Json<'a>, usize)> {
        let first = tree.items.len();
        let mut has_more = self.open(b']');
        while has_more {
            let item = self.value(tree, levels_left)?;
            tree.items.push(item);
            has_more = self.go_on(b']')?;
        }
        Some((tree.array_from(first), self.offset))
    }

    fn object(mut self, tree: &mut TreeBuilder<'a>, levels_left: usize) -> Option<(Json<'a>, usize)> {
        let first = tree.members.len();
        let mut has_more = self.open(b'}');
        while has_more {
            (self.skip_space() == b'"').then_some(())?;
            let key = self.string(tree.arena)?;
            (self.skip_space() == b':').then(|| self.offset += 1)?;
            let value = self.value(tree, levels_left)?;
            tree.members.push((key, value));
            has_more = self.go_on(b'}')?;
        }
        Some((tree.object_from(first), self.offset))
    }

    fn keyword(self) -> Option<(Json<'a>, usize)> {
        let keywords = [("true", Json::Bool(true)), ("false", Json::Bool(false)), ("null", Json::Null)];
        let (word, json) = keywords.into_iter().find(|(word, _)| self.text[self.offset..].starts_with(word))?;
        Some((json, self.offset + word.len()))
    }

    /// Passes an opening bracket, and says whether an entry follows.
    #[inline(always)]
    fn open(&mut self, closing: u8) -> bool {
        self.offset += 1;
        self.skip_space();
        !self.accept(closing)
    }

    /// Passes what follows an entry, and says whether it was a comma.
    #[inline(always)]
    fn go_on(&mut self, closing: u8) -> Option<bool> {
        let next = self.skip_space();
        self.offset += 1;
        if next == b',' { Some(true) } else { (next == closing).then_some(false) }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn string(&mut self, arena: &'a Bump) -> Option<&'a str> {
        let quote = self.offset;
        self.offset += 1;
        self.skip_plain_text();
        if self.accept(b'"') {
            return self.text.get(quote + 1..self.offset - 1);
        }
        while self.accept(b'\\') {
            self.offset += 1;
            self.skip_plain_text();
        }
        self.accept(b'"').then_some(())?;
        unescape(self.text.get(quote..self.offset)?, arena)
    }

    /// Goes to the next quote, backslash or control character.
    #[inline(always)]
    fn skip_plain_text(&mut self) {
        loop {
            let word = self.next_eight();
            // The top bit is set in the first byte that is less than `limit`, and in none before it.
            let below = |word: u64, limit: u64| word.wrapping_sub(limit * EACH_BYTE) & !word & (0x80 * EACH_BYTE);
            let equal = |byte: u8| below(word ^ (u64::from(byte) * EACH_BYTE), 1);
            let stops = equal(b'"') | equal(b'\\') | below(word, 0x20);
            if stops != 0 {
                return self.offset += stops.trailing_zeros() as usize / 8;
            }
            self.offset += 8;
        }
    }

    /// Correctly rounded, or `None` if it is not finite.
    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        let (start, is_negative, mut significand) = (self.offset, self.accept(b'-'), 0);
        let whole_digits = if self.accept(b'0') { 1 } else { self.digits(&mut significand)? };
        let decimals = if self.accept(b'.') { self.digits(&mut significand)? } else { 0 };
        if self.accept(b'e') || self.accept(b'E') {
            let _has_sign = self.accept(b'-') || self.accept(b'+');
            self.digits(&mut 0)?;
        } else if whole_digits + decimals <= EXACT_DIGITS {
            // Both are exact, so this rounds only once.
            let size = significand as f64 / POWERS_OF_TEN[decimals];
            return Some(if is_negative { -size } else { size });
        }
        decimal::parse(&self.text[start..self.offset]).filter(|number| number.is_finite())
    }

    /// Appends one digit or more to a number, and says how many.
    #[inline(always)]
    fn digits(&mut self, number: &mut i64) -> Option<usize> {
        let start = self.offset;
        while let digit @ 0..10 = self.peek().wrapping_sub(b'0') {
            *number = number.wrapping_mul(10).wrapping_add(digit.into());
            self.offset += 1;
        }
        Some(self.offset - start).filter(|&count| count > 0)
    }

    /// Gives the byte that it stops at.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn skip_space(&mut self) -> u8 {
        loop {
            match self.peek() {
                next @ b'!'.. => return next,
                b' ' | b'\t' | b'\r' => self.offset += 1,
                b'\n' => {
                    self.offset += 1;
                    self.skip_indent();
                }
                next => return next,
            }
        }
    }

    #[inline(always)]
    fn skip_indent(&mut self) {
        let indent = u64::from(if self.peek() == b'\t' { b'\t' } else { b' ' }) * EACH_BYTE;
        while self.next_eight() == indent {
            self.offset += 8;
        }
        self.offset += (self.next_eight() ^ indent).trailing_zeros() as usize / 8;
    }

    #[inline(always)]
    fn accept(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == byte;
        if is_next {
            self.offset += 1;
        }
        is_next
    }

    /// Beyond the end there are zeros, which JSON allows nowhere.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.offset).copied().unwrap_or(0)
    }

    /// The next byte is the lowest.
    #[inline(always)]
    fn next_eight(&self) -> u64 {
        let rest = self.text.as_bytes().get(self.offset..).unwrap_or_default();
        rest.first_chunk().map_or_else(|| short_word(rest), |&bytes| u64::from_le_bytes(bytes))
    }
}

#[cold]
fn short_word(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
fn unescape<'a>(quoted: &str, arena: &'a Bump) -> Option<&'a str> {
    // Two escapes can make up one character, and half of such a pair becomes U+FFFD.
    let mut units = Vec::with_capacity(quoted.len());
    let mut rest = quoted.get(1..quoted.len() - 1)?.encode_utf16();
    while let Some(unit) = rest.next() {
        units.push(match unit == u16::from(b'\\') {
            true => escaped(&mut rest)?,
            false => unit,
        });
    }
    Some(arena.alloc_str(&String::from_utf16_lossy(&units)))
}

/// Reads what follows a backslash.
fn escaped(rest: &mut impl Iterator<Item = u16>) -> Option<u16> {
    let mut next = || char::from_u32(rest.next()?.into());
    Some(match next()? {
        itself @ ('"' | '\\' | '/') => itself as u16,
        'b' => 0x8,
        't' => 0x9,
        'n' => 0xA,
        'f' => 0xC,
        'r' => 0xD,
        'u' => (0..4).try_fold(0, |unit, _| Some(unit << 4 | next()?.to_digit(16)? as u16))?,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use ossein_particles::Mulberry32;
    use serde_json::Value;

    use super::*;
    use crate::format::json_faults::mend_surrogates;

    /// That of `serde_json`.
    const MAX_DEPTH: usize = 127;

    fn is_same(json: &Json<'_>, value: &Value) -> bool {
        match (*json, value) {
            (Json::Null, Value::Null) => true,
            (Json::Bool(flag), Value::Bool(other)) => flag == *other,
            (Json::Number(number), _) => value.as_f64().map(f64::to_bits) == Some(number.to_bits()),
            (Json::String(text), Value::String(other)) => text == other,
            (Json::Array(items), Value::Array(others)) => {
                items.len() == others.len() && items.iter().zip(others).all(|(item, other)| is_same(item, other))
            }
            (Json::Object(members), Value::Object(others)) => {
                members.len() == others.len() && members.iter().all(|(key, member)| is_same(member, &others[*key]))
            }
            _ => false,
        }
    }

    #[track_caller]
    fn assert_agrees_with_serde_json(text: &str) {
        match (parse(text, MAX_DEPTH, &Bump::new()), serde_json::from_str(&mend_surrogates(text.into()))) {
            (Some(json), Ok(value)) => assert!(is_same(&json, &value), "{text:?} gives {json:?}"),
            (json, value) => assert_eq!(json.is_some(), value.is_ok(), "{text:?}"),
        }
    }

    #[test]
    fn every_cut_and_every_change_of_one_character_is_read_as_serde_json_reads_it() {
        let text = "{\"a\": [0, -0, 10.25, -1e+2, 3E-1, true, false, null],\r\n\t\t\t\t\t\t\t\t\t\"b\": {\"\": [], \"c\": {}},\
            \n          \"a key of some length\": \"é\\n\\\"\\\\\\u00e9\\ud83d\\ude00/\", \"d\": 1}\n";
        assert!(parse(text, MAX_DEPTH, &Bump::new()).is_some());
        for (offset, old) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + old.len_utf8()..]);
            assert_agrees_with_serde_json(before);
            assert_agrees_with_serde_json(&format!("{before}{after}"));
            for new in ('\0'..='\x7F').chain(['¢', '\u{A0}', '\u{710}']) {
                assert_agrees_with_serde_json(&format!("{before}{new}{after}"));
                assert_agrees_with_serde_json(&format!("{before}{new}{old}{after}"));
            }
        }
    }

    #[test]
    fn numbers_of_every_length_have_the_bits_that_serde_json_gives_them() {
        let mut random = Mulberry32::new(1);
        for length in (2..26).cycle().take(20_000) {
            let mut digits: String = (0..length).map(|_| char::from(b'0' + (random.unit() * 10.0) as u8)).collect();
            assert_agrees_with_serde_json(&digits);
            digits.insert(1 + (random.unit() * f64::from(length - 1)) as usize, '.');
            assert_agrees_with_serde_json(&format!("-{digits}"));
            assert_agrees_with_serde_json(&format!("{digits}e{}", (random.unit() * 700.0) as i32 - 350));
        }
    }

    #[test]
    fn nesting_ends_where_it_does_for_serde_json() {
        for depth in [MAX_DEPTH, MAX_DEPTH + 1, 100_000] {
            assert_agrees_with_serde_json(&("[".repeat(depth) + &"]".repeat(depth)));
            assert_agrees_with_serde_json(&("{\"\":".repeat(depth) + "0" + &"}".repeat(depth)));
        }
    }
}
