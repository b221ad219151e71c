//! A JSON value that borrows its strings and keeps the order of its keys, which hit testing depends on.

use std::fmt::Write;

use bumpalo::Bump;
use hashbrown::HashMap;

use super::{budget, json_faults, json_parser};
use crate::{Finding, Limits, Quoted, built_with, decimal};

/// Its lists lie in an arena, so a tree is made with few allocations and dropped all at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Json<'a> {
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    String(&'a str),
    Array(&'a [Json<'a>]),
    /// No key occurs twice.
    Object(&'a [Member<'a>]),
}

pub(super) type Member<'a> = (&'a str, Json<'a>);

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str, arena: &'a Bump) -> Result<Self, Finding> {
        Self::parse_within(text, &Limits::default(), arena)
    }

    pub(super) fn parse_within(text: &'a str, limits: &Limits, arena: &'a Bump) -> Result<Self, Finding> {
        if !budget::is_short(text, limits) {
            budget::count_json(text, limits)?;
        }
        let parsed = json_parser::parse(text, limits.nesting, arena);
        let explain = || if built_with::TOOLS { json_faults::explain(text) } else { json_faults::unexplained() };
        parsed.ok_or_else(|| budget::count_json(text, limits).err().unwrap_or_else(explain))
    }

    /// What it is, for messages.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => format!("the number {}", decimal::Buffer::new().format(*number)),
            Self::String(text) => format!("the string {}", quoted(text)),
            Self::Array(_) => "a list".into(),
            Self::Object(_) => "an object".into(),
        }
    }

    /// Indented text, with each list of plain values on one line.
    pub(super) fn to_text(self) -> String {
        let mut text = String::new();
        self.write(&mut text, 0);
        text + "\n"
    }

    fn write(&self, out: &mut String, depth: usize) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Self::Number(number) => out.push_str(decimal::Buffer::new().format(*number)),
            Self::String(text) => write_string(text, out),
            Self::Array(items) => {
                let is_plain = items.iter().all(|item| !matches!(item, Self::Array(_) | Self::Object(_)));
                write_list(out, ['[', ']'], items.iter().map(|item| (None, item)), depth, !is_plain);
            }
            Self::Object(members) => {
                let entries = members.iter().map(|(key, value)| (Some(*key), value));
                write_list(out, ['{', '}'], entries, depth, !members.is_empty());
            }
        }
    }
}

/// What is not spread, or lies too deep, goes on one line.
fn write_list<'j, 'a: 'j>(
    out: &mut String,
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'j str>, &'j Json<'a>)>,
    depth: usize,
    is_spread: bool,
) {
    /// Indenting would otherwise make a file a hundred times as large.
    const MAX_SPREAD_DEPTH: usize = 16;
    let is_spread = is_spread && depth < MAX_SPREAD_DEPTH;
    let new_line =
        |out: &mut String, depth: usize| out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    out.push(open);
    for (index, (key, value)) in entries.enumerate() {
        if index > 0 {
            out.push_str(if is_spread { "," } else { ", " });
        }
        if is_spread {
            new_line(out, depth + 1);
        }
        if let Some(key) = key {
            write_string(key, out);
            out.push_str(": ");
        }
        value.write(out, depth + 1);
    }
    if is_spread {
        new_line(out, depth);
    }
    out.push(close);
}

fn write_string(text: &str, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = write!(out, "{}", serde_json::Value::from(text));
}

/// A string from a file, in quotes and cut to a length that suits a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", Quoted(&text[..end])),
        None => Quoted(text).to_string(),
    }
}

/// Makes a tree from the leaves up.
pub(super) struct TreeBuilder<'a> {
    pub arena: &'a Bump,
    /// Of the lists that are still open, outermost first.
    pub items: Vec<Json<'a>>,
    /// The same for objects.
    pub members: Vec<Member<'a>>,
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new(arena: &'a Bump) -> Self {
        Self { arena, items: Vec::with_capacity(256), members: Vec::with_capacity(64) }
    }

    /// Closes the list whose first item has this index.
    #[inline]
    pub(super) fn array_from(&mut self, first: usize) -> Json<'a> {
        let items = self.arena.alloc_slice_copy(&self.items[first..]);
        self.items.truncate(first);
        Json::Array(items)
    }

    /// Closes an object. A repeated key has its last value, at its first position.
    #[inline]
    pub(super) fn object_from(&mut self, first: usize) -> Json<'a> {
        let members = self.arena.alloc_slice_copy(&self.members[first..]);
        self.members.truncate(first);
        let repeats = |index: usize| members[..index].iter().any(|earlier| is_same_key(earlier.0, members[index].0));
        let is_known_unique = members.len() <= 16 && !(1..members.len()).any(repeats);
        Json::Object(if is_known_unique { members } else { merge_repeats(members) })
    }
}

fn merge_repeats<'m, 'a>(members: &'m mut [Member<'a>]) -> &'m [Member<'a>] {
    let mut positions = HashMap::with_capacity(members.len());
    for index in 0..members.len() {
        let next_free = positions.len();
        members[*positions.entry(members[index].0).or_insert(next_free)] = members[index];
    }
    &members[..positions.len()]
}

/// Keys of one length mostly differ in their last byte, which is far quicker to compare than the whole.
#[inline]
pub(super) fn is_same_key(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.as_bytes().last() == other.as_bytes().last() && one == other
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_key_has_its_last_value_at_its_first_position() {
        let members = [("b", 4.0), ("a", 2.0), ("c", 5.0)].map(|(key, number)| (key, Json::Number(number)));
        let text = r#"{"b": 1, "a": 2, "b": 3, "b": 4, "c": 5}"#;
        assert_eq!(Json::parse(text, &Bump::new()), Ok(Json::Object(&members)));
    }

    #[test]
    fn written_text_is_indented_and_reads_back() {
        let text = "{\n  \"a\\\"\": [1, 0.1, \"\\n\"],\n  \"b\": [\n    {},\n    []\n  ]\n}\n";
        assert_eq!(Json::parse(text, &Bump::new()).unwrap().to_text(), text);
    }
}
