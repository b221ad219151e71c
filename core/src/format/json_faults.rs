//! What is wrong with JSON as people and other programs write it.

use std::borrow::Cow;

use crate::{Finding, Place};

/// Replaces each `\u` escape of half a surrogate pair with that of U+FFFD, which moves no column.
///
/// JavaScript writes one when a string has been cut in the middle of an emoji.
pub(super) fn mend_surrogates(mut text: Cow<'_, str>) -> Cow<'_, str> {
    let unit_at = |text: &str, at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut at = 0;
    while let Some(distance) = text[at..].find('\\') {
        at += distance;
        at += match (unit_at(&text, at), unit_at(&text, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                text.to_mut().replace_range(at..at + 6, "\\uFFFD");
                6
            }
            _ if text[at..].starts_with("\\\\") => 2,
            _ => 1,
        };
    }
    text
}

pub(super) fn unexplained() -> Finding {
    Finding::error("syntax", Place::File, "this is not valid JSON")
}

/// Why a text is not JSON: the complaint of `serde_json`, as its cause and what to do.
#[cold]
pub fn explain(text: &str) -> Finding {
    let text = mend_surrogates(text.into());
    let Err(error) = serde_json::from_str::<serde_json::Value>(&text) else {
        return unexplained();
    };
    let (line, column) = (error.line(), error.column());
    let complaint = error.to_string();
    let complaint = complaint.rsplit_once(" at line ").map_or(&*complaint, |(start, _)| start);
    let line_text = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line_text.split_at(line_text.floor_char_boundary(column.saturating_sub(1)));
    // The parser stops inside a word that starts as `null`, `true` or `false` does.
    let word =
        line_text[before.trim_end_matches(char::is_alphabetic).len()..].split(|c: char| !c.is_alphabetic()).next();

    let message = match (complaint, word.unwrap_or_default()) {
        _ if error.is_eof() => "the file ends in the middle of the document; it may have been cut short".into(),
        ("trailing comma", _) => "JSON allows no trailing comma; remove the one before this bracket".into(),
        ("number out of range", _) => "this number is too large for 64 bits; write a smaller one".into(),
        ("invalid escape", _) => "this backslash starts no escape; write \\\\ for one, or / in a path".into(),
        _ if complaint.starts_with("control character") => {
            "a string cannot hold a line break or a tab; close its quotes, or write \\n or \\t".into()
        }
        _ if rest.starts_with(['/', '#']) => "JSON has no comments; remove this one".into(),
        _ if rest.starts_with("```") => "this is a Markdown code fence; remove it, and any text around it".into(),
        _ if rest.starts_with(['\'', '‘', '’', '“', '”']) => {
            "JSON needs straight double quotes (\") here".into()
        }
        _ if let Some(unseen) = rest.chars().next().filter(|&first| is_invisible(first)) => {
            format!(
                "there is an invisible character here, U+{:04X}; remove it, or type a plain space",
                u32::from(unseen)
            )
        }
        ("key must be a string", _) => "a key needs double quotes around it".into(),
        ("trailing characters", _) => "more follows the end of the document; remove it, or check the brackets".into(),
        (_, word @ ("NaN" | "nan" | "Infinity" | "inf")) => format!("JSON has no {word}; write a finite number"),
        (_, word @ ("True" | "False" | "None" | "undefined")) => {
            format!("JSON has no {word}; write true, false or null")
        }
        _ => format!("this is not valid JSON: {complaint}"),
    };
    Finding::error("syntax", Place::Text { line, column }, message)
}

/// Those that come along when JSON is copied from a web page or a terminal.
fn is_invisible(character: char) -> bool {
    let is_blank = character.is_control()
        || character.is_whitespace()
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{FEFF}');
    is_blank && !character.is_ascii_whitespace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_halves_of_pairs_are_replaced() {
        for (text, mended) in [
            (r"\ud83d\ud83d\ude00\uDE00", r"\uFFFD\ud83d\ude00\uFFFD"),
            (r"\ud83d\n\ud83d\u0041", r"\uFFFD\n\uFFFD\u0041"),
            (r"\\ud83d \\\ud83d", r"\\ud83d \\\uFFFD"),
            (r"\é\u00éé\ud8\", r"\é\u00éé\ud8\"),
        ] {
            assert_eq!(mend_surrogates(text.into()), mended);
        }
    }
}
