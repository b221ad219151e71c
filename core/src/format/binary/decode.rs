use std::fmt::Display;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bumpalo::Bump;

use super::{SIGNATURE, VERSION, tag, widen};
use crate::built_with::EXPLANATIONS;
use crate::format::budget::Allowance;
use crate::format::json::{Json, TreeBuilder};
use crate::{Finding, Limits, Place};

/// Decodes a file that starts with the signature. A string counts as an expansion at each use.
pub(in crate::format) fn decode<'a>(bytes: &'a [u8], limits: &Limits, arena: &'a Bump) -> Result<Json<'a>, Finding> {
    let mut decoder = Decoder {
        bytes,
        offset: SIGNATURE.len(),
        strings: Vec::new(),
        nesting: Allowance::of_nesting(limits),
        values: Allowance::of_values(limits),
        objects: Allowance::of_objects(limits),
        text_bytes: Allowance::of_expansion(limits),
        tree: TreeBuilder::new(arena),
    };
    let [version] = decoder.array()?;
    if version > VERSION {
        let message = format!("this is version {version} of the binary encoding, and only {VERSION} is supported");
        return Err(Finding::error("unsupported-version", Place::Byte(SIGNATURE.len()), message));
    }
    for _ in 0..decoder.value_count()? {
        let text = decoder.counted_bytes()?;
        let text = str::from_utf8(text).map_err(|_| corrupt(decoder.offset - text.len(), "a string is not UTF-8"))?;
        decoder.strings.push(text);
    }
    decoder.value(0)
}

#[inline]
fn corrupt(offset: usize, what: impl Display) -> Finding {
    if !EXPLANATIONS {
        return Finding::unexplained();
    }
    Finding::error(
        "corrupt",
        Place::Byte(offset),
        format!("{what}; the file is corrupt or cut short, so export it again"),
    )
}

struct Decoder<'a> {
    bytes: &'a [u8],
    offset: usize,
    strings: Vec<&'a str>,
    nesting: Allowance,
    values: Allowance,
    objects: Allowance,
    text_bytes: Allowance,
    tree: TreeBuilder<'a>,
}

impl<'a> Decoder<'a> {
    /// It recurses, so all else is left to other functions, which keeps its frames small.
    fn value(&mut self, depth: usize) -> Result<Json<'a>, Finding> {
        match self.bytes.get(self.offset) {
            Some(&tag::ARRAY) => {
                let first = self.tree.items.len();
                for _ in 0..self.open(depth)? {
                    let item = self.value(depth + 1)?;
                    self.tree.items.push(item);
                }
                Ok(self.tree.array_from(first))
            }
            Some(&tag::OBJECT) => {
                let first = self.tree.members.len();
                for _ in 0..self.open(depth)? {
                    let member = (self.string()?, self.value(depth + 1)?);
                    self.tree.members.push(member);
                }
                Ok(self.tree.object_from(first))
            }
            _ => self.plain_value(),
        }
    }

    /// Passes the tag of a list or an object, and gives its number of entries.
    fn open(&mut self, depth: usize) -> Result<usize, Finding> {
        self.nesting.check(depth + 1).map_err(|refusal| Finding { place: Place::Byte(self.offset), ..refusal })?;
        self.objects.spend_at(self.offset, (self.bytes[self.offset] == tag::OBJECT).into())?;
        self.offset += 1;
        self.value_count()
    }

    #[inline]
    fn plain_value(&mut self) -> Result<Json<'a>, Finding> {
        let start = self.offset;
        let number = |number: f64| if number.is_finite() { Json::Number(number) } else { Json::Null };
        Ok(match self.array::<1>()?[0] {
            tag::NULL => Json::Null,
            tag::FALSE => Json::Bool(false),
            tag::TRUE => Json::Bool(true),
            tag::WHOLE => Json::Number(self.varint()? as f64),
            tag::NEGATIVE_WHOLE => Json::Number(-(self.varint()? as f64 + 1.0)),
            tag::SINGLE => number(widen(f32::from_le_bytes(self.array()?))),
            tag::DOUBLE => number(f64::from_le_bytes(self.array()?)),
            tag::STRING => Json::String(self.string()?),
            tag::DATA_URI => {
                let mut uri = format!("data:{};base64,", self.string()?);
                BASE64_STANDARD.encode_string(self.counted_bytes()?, &mut uri);
                Json::String(self.tree.arena.alloc_str(&uri))
            }
            other => return Err(corrupt(start, format_args!("{other} is not the tag of any value"))),
        })
    }

    fn string(&mut self) -> Result<&'a str, Finding> {
        let (start, index) = (self.offset, self.varint()?);
        let Some(&text) = usize::try_from(index).ok().and_then(|index| self.strings.get(index)) else {
            return Err(corrupt(
                start,
                format_args!("string {index} is asked for, but there are {}", self.strings.len()),
            ));
        };
        self.text_bytes.spend_at(start, text.len()).map(|()| text)
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8], Finding> {
        let length = self.count()?;
        self.offset += length;
        Ok(&self.bytes[self.offset - length..self.offset])
    }

    fn value_count(&mut self) -> Result<usize, Finding> {
        let (start, count) = (self.offset, self.count()?);
        self.values.spend_at(start, count).map(|()| count)
    }

    /// A number of things to come, each of which takes at least a byte.
    fn count(&mut self) -> Result<usize, Finding> {
        let (start, count) = (self.offset, self.varint()?);
        let left = self.bytes.len() - self.offset;
        let fitting = usize::try_from(count).ok().filter(|&count| count <= left);
        fitting.ok_or_else(|| {
            corrupt(start, format_args!("a count of {count} is more than the {left} bytes that are left"))
        })
    }

    fn varint(&mut self) -> Result<u64, Finding> {
        let (start, mut number) = (self.offset, 0);
        for group in 0..9 {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7F) << (7 * group);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(corrupt(start, "a number is longer than 9 bytes"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Finding> {
        let bytes =
            self.bytes[self.offset..].first_chunk().ok_or_else(|| corrupt(self.offset, "the data ends early"))?;
        self.offset += N;
        Ok(*bytes)
    }
}
