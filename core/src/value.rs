use std::fmt;

use crate::{SharedStr, decimal};

/// Any number of conditions may read one string as a number, on every frame.
const MAX_NUMBER_BYTES: usize = 128;

/// What an input holds. Conversions between the kinds follow JavaScript.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false. A trigger always reads as false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A string.
    Text(SharedStr),
    /// JSON's `null`.
    Null,
    /// No value: the document gives the input no `default`, and nothing has set it.
    #[default]
    Undefined,
}

impl Value {
    /// The boolean, if that is what this is.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The number, if that is what this is.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The string, if that is what this is.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The value as JavaScript's `Number(value)` gives it, which may be NaN. A string of over 128 bytes is no number.
    #[inline]
    pub fn to_number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Bool(flag) => f64::from(*flag),
            Self::Text(text) if text.len() <= MAX_NUMBER_BYTES => parse_number(text),
            Self::Null => 0.0,
            Self::Text(_) | Self::Undefined => f64::NAN,
        }
    }

    /// The value as JavaScript's `Boolean(value)` gives it.
    #[doc(hidden)]
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Bool(flag) => *flag,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
            Self::Null | Self::Undefined => false,
        }
    }

    /// Calls `read` with the value as JavaScript's `String(value)` gives it, without allocating.
    #[doc(hidden)]
    pub fn with_text<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        match self {
            Self::Bool(flag) => read(if *flag { "true" } else { "false" }),
            Self::Number(number) => read(decimal::Buffer::new().format(*number)),
            Self::Text(text) => read(text),
            Self::Null => read("null"),
            Self::Undefined => read("undefined"),
        }
    }
}

/// White space as JavaScript has it.
pub(crate) fn is_white_space(character: char) -> bool {
    (character.is_whitespace() && character != '\u{85}') || character == '\u{feff}'
}

/// A string as JavaScript's `Number(text)` reads it.
pub fn parse_number(text: &str) -> f64 {
    let text = text.trim_matches(is_white_space);
    let radix = match text.as_bytes() {
        [] => return 0.0,
        [b'0', b'x' | b'X', _, ..] => 16,
        [b'0', b'o' | b'O', _, ..] => 8,
        [b'0', b'b' | b'B', _, ..] => 2,
        _ => {
            // Rust also reads `inf`, `infinity` and `nan`, in any case.
            let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
            let is_other_word =
                unsigned.starts_with(|first: char| first.is_ascii_alphabetic()) && unsigned != "Infinity";
            return decimal::parse(text).filter(|_| !is_other_word).unwrap_or(f64::NAN);
        }
    };
    let add_digit = |total: f64, digit: char| Some(total * f64::from(radix) + f64::from(digit.to_digit(radix)?));
    text[2..].chars().try_fold(0.0, add_digit).unwrap_or(f64::NAN)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| f.pad(text))
    }
}

macro_rules! value_from {
    ($($variant:ident($source:ty)),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from!(Bool(bool), Number(f64), Number(f32), Number(i32), Number(u32), Text(&str), Text(String), Text(SharedStr));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_convert_as_in_javascript() {
        let numbers = [("", 0.0), (" 12\n", 12.0), ("+.5", 0.5), ("5.", 5.0), ("1e-3", 0.001), ("0X1f", 31.0)];
        for (text, number) in numbers.into_iter().chain([("0b11", 3.0), ("-Infinity", f64::NEG_INFINITY)]) {
            assert_eq!(parse_number(text), number, "{text:?}");
        }
        for text in ["inf", "infinity", "NaN", "12px", "0x", "-0x1", "0b2", ".", "1 2", "1_000", "--1"] {
            assert!(parse_number(text).is_nan(), "{text:?}");
        }
    }

    #[test]
    fn a_long_string_is_no_number() {
        let [longest, longer] = [128, 129].map(|bytes| Value::from(format!("{:0bytes$}", 7)).to_number());
        assert!(longest == 7.0 && longer.is_nan());
    }

    #[test]
    fn numbers_print_as_in_javascript() {
        let printed = [12.0, -0.0, 1e21, 1.5e-7, 0.1 + 0.2].map(|number| Value::from(number).to_string());
        assert_eq!(printed, ["12", "0", "1e+21", "1.5e-7", "0.30000000000000004"]);
    }
}
