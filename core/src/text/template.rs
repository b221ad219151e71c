use std::ops::Range;

use super::number::{Pattern, write_plain};
use crate::Value;
use crate::model::{Id, InputName, InputNames};
use crate::value::is_white_space;

/// A text in which `{name}` and `{name:pattern}` stand for inputs, and `{{` and `}}` for braces.
#[derive(Debug)]
pub(crate) struct Template {
    source: String,
    pieces: Vec<Piece>,
}

/// A part of the source. It is copied as it stands unless it has an input with a value.
#[derive(Debug)]
struct Piece {
    source: Range<usize>,
    input: Option<InputName>,
    pattern: Option<Box<Pattern>>,
}

impl Template {
    /// Each byte of the source may be a piece.
    pub(crate) const BYTES_PER_SOURCE_BYTE: usize = size_of::<Piece>();

    pub(crate) fn parse(source: &str, names: &InputNames) -> Self {
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < source.len() {
            let rest = &source[start..];
            let mut piece = Piece { source: start..start + 1, input: None, pattern: None };
            if rest.starts_with("{{") || rest.starts_with("}}") {
                start += 1;
            } else if let Some((name, pattern, length)) = placeholder(rest) {
                piece.source.end = start + length;
                piece.input = names.find(name.trim_matches(is_white_space));
                piece.pattern = (!pattern.is_empty()).then(|| Box::new(Pattern::parse(pattern)));
            } else {
                piece.source.end = start + rest.find(['{', '}']).unwrap_or(rest.len()).max(1);
            }
            start += piece.source.len();
            pieces.push(piece);
        }
        Self { source: source.into(), pieces }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    /// The names in its placeholders, each with the input name that it stands for, if there is one.
    pub(crate) fn names(&self) -> impl Iterator<Item = (&str, Option<InputName>)> {
        self.pieces.iter().filter_map(|piece| {
            let (name, ..) = placeholder(&self.source[piece.source.clone()])?;
            Some((name.trim_matches(is_white_space), piece.input))
        })
    }

    /// Appends the text, or as much as fits in `most_bytes`, given the value of each input name.
    pub(crate) fn write(&self, values: &[Value], most_bytes: usize, out: &mut String) {
        let end = out.len().saturating_add(most_bytes);
        // One byte more than fits is enough to know, and a long value is not copied whole.
        let push = |text: &str, out: &mut String| {
            out.push_str(&text[..text.ceil_char_boundary(most_bytes.saturating_add(1).min(text.len()))])
        };
        for piece in &self.pieces {
            match (piece.input.map(|input| &values[input.to_index()]), &piece.pattern) {
                (None | Some(Value::Undefined | Value::Null), _) => push(&self.source[piece.source.clone()], out),
                (Some(&Value::Number(number)), Some(pattern)) => pattern.write(number, out),
                (Some(&Value::Number(number)), None) => write_plain(number, out),
                (Some(other), _) => other.with_text(|text| push(text, out)),
            }
            if out.len() > end {
                return out.truncate(out.floor_char_boundary(end));
            }
        }
    }
}

/// The name, the pattern and the length of the placeholder that `text` starts with.
fn placeholder(text: &str) -> Option<(&str, &str, usize)> {
    let rest = text.strip_prefix('{')?;
    let (inside, after) = rest.split_at(rest.find(['{', '}'])?);
    let (name, pattern) = inside.split_once(':').unwrap_or((inside, ""));
    (after.starts_with('}') && !name.is_empty()).then_some((name, pattern, inside.len() + 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_are_read_from_left_to_right() {
        let mut names = InputNames::default();
        for name in ["n", "word", "unset"] {
            names.intern(name);
        }
        let values = [Value::from(5), Value::from("{n}"), Value::Undefined];
        for (source, expected) in [
            ("{ n }", "5"),
            ("{{n}}", "{n}"),
            ("{{{n}}}", "{5}"),
            ("{a{n}", "{a5"),
            ("{} {n", "{} {n"),
            ("é{n:00}é}", "é05é}"),
            ("{n:}", "5"),
            ("{word:0.0}", "{n}"),
            ("{unset} {unknown:0}}", "{unset} {unknown:0}}"),
        ] {
            let mut text = String::new();
            Template::parse(source, &names).write(&values, 100, &mut text);
            assert_eq!(text, expected, "{source}");
        }
    }
}
