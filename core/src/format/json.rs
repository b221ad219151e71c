//! A JSON value that borrows its strings and keeps the order of its keys, which hit testing depends on.

use std::borrow::Cow;
use std::fmt::{self, Write};

use hashbrown::HashMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};

use crate::Finding;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Json<'a> {
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    /// No key occurs twice.
    Object(Vec<Member<'a>>),
}

pub(super) type Member<'a> = (Cow<'a, str>, Json<'a>);

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Finding> {
        serde_json::from_str(text).map_err(|error| super::json_faults::explain(&error, text))
    }

    /// An object in which a repeated key has its last value, at its first position.
    pub(super) fn object(members: Vec<Member<'a>>) -> Self {
        let repeats = |index: usize| members[..index].iter().any(|earlier| earlier.0 == members[index].0);
        if members.len() <= 32 && !(1..members.len()).any(repeats) {
            return Self::Object(members);
        }
        let (mut unique, mut positions) = (Vec::<Member<'a>>::new(), HashMap::new());
        for (key, value) in members {
            match *positions.entry(key.clone()).or_insert(unique.len()) {
                position if position < unique.len() => unique[position].1 = value,
                _ => unique.push((key, value)),
            }
        }
        Self::Object(unique)
    }

    /// What it is, for messages.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => format!("the number {}", ryu_js::Buffer::new().format(*number)),
            Self::String(text) => format!("the string {}", quoted(text)),
            Self::Array(_) => "a list".into(),
            Self::Object(_) => "an object".into(),
        }
    }

    /// Indented text, with each list of plain values on one line.
    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, 0);
        text + "\n"
    }

    fn write(&self, out: &mut String, depth: usize) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Self::Number(number) => out.push_str(ryu_js::Buffer::new().format(*number)),
            Self::String(text) => write_string(text, out),
            Self::Array(items) => {
                let is_plain = items.iter().all(|item| !matches!(item, Self::Array(_) | Self::Object(_)));
                write_list(out, ['[', ']'], items.iter().map(|item| (None, item)), (!is_plain).then_some(depth));
            }
            Self::Object(members) => {
                let entries = members.iter().map(|(key, value)| (Some(&**key), value));
                write_list(out, ['{', '}'], entries, (!members.is_empty()).then_some(depth));
            }
        }
    }
}

/// Without a depth, it all goes on one line.
fn write_list<'j, 'a: 'j>(
    out: &mut String,
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'j str>, &'j Json<'a>)>,
    depth: Option<usize>,
) {
    let new_line =
        |out: &mut String, depth: usize| out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    out.push(open);
    for (index, (key, value)) in entries.enumerate() {
        if index > 0 {
            out.push_str(if depth.is_some() { "," } else { ", " });
        }
        if let Some(depth) = depth {
            new_line(out, depth + 1);
        }
        if let Some(key) = key {
            write_string(key, out);
            out.push_str(": ");
        }
        value.write(out, depth.unwrap_or(0) + 1);
    }
    if let Some(depth) = depth {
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
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder)
    }
}

struct Builder;

impl<'a> de::Visitor<'a> for Builder {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Json<'a>, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose()).collect::<Result<_, _>>().map(Json::Array)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Json<'a>, A::Error> {
        let mut members = Vec::new();
        while let Some((Json::String(key), value)) = access.next_entry()? {
            members.push((key, value));
        }
        Ok(Json::object(members))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_key_has_its_last_value_at_its_first_position() {
        assert_eq!(Json::parse(r#"{"b": 1, "a": 2, "b": 3}"#), Json::parse(r#"{"b": 3, "a": 2}"#));
    }

    #[test]
    fn written_text_is_indented_and_reads_back() {
        let text = "{\n  \"a\\\"\": [1, 0.1, \"\\n\"],\n  \"b\": [\n    {},\n    []\n  ]\n}\n";
        assert_eq!(Json::parse(text).unwrap().to_text(), text);
    }
}
