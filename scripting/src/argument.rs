//! What a script passes to `ob`.

use ossein_core::parse_number;
use ossein_state_machine::Argument;
use rquickjs::{IntoAtom, Result, Value};

use crate::engine::Text;
use crate::json;

/// An [`Argument`] that keeps its text alive. Using one runs no script code, so it is safe while the world is held.
pub(crate) enum Passed<'js> {
    Absent,
    Null,
    Bool(bool),
    Number(f64),
    Text(Text<'js>),
    Composite(Text<'js>),
}

impl<'js> Passed<'js> {
    /// How the property `key` arrives.
    #[inline]
    pub(crate) fn new(key: impl IntoAtom<'js>, value: &Value<'js>) -> Result<Self> {
        match Self::simple(value)? {
            Some(simple) => Ok(simple),
            None => Self::copied(&json::round_trip(key, value)?),
        }
    }

    /// How a value arrives, if that is known without sending it.
    #[inline]
    fn simple(value: &Value<'js>) -> Result<Option<Self>> {
        Ok(if let Some(number) = value.as_number() {
            Some(json::finite(number).map_or(Self::Null, Self::Number))
        } else if let Some(string) = value.as_string() {
            Some(Self::Text(json::text(string)?))
        } else if value.is_null() {
            Some(Self::Null)
        } else if value.is_undefined() {
            Some(Self::Absent)
        } else {
            value.as_bool().map(Self::Bool)
        })
    }

    #[cold]
    fn copied(copy: &Value<'js>) -> Result<Self> {
        Self::simple(copy)?.map_or_else(|| json::to_text(copy).map(Self::Composite), Ok)
    }

    pub(crate) fn as_argument(&self) -> Argument<'_> {
        match self {
            Self::Absent => Argument::Absent,
            Self::Null => Argument::Null,
            Self::Bool(flag) => Argument::Bool(*flag),
            Self::Number(number) => Argument::Number(*number),
            Self::Text(text) => Argument::Text(text),
            Self::Composite(text) => Argument::Composite(text),
        }
    }

    /// Only a string names anything.
    pub(crate) fn as_name(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The value, unless it is null.
    pub(crate) fn not_null(self) -> Option<Self> {
        (!matches!(self, Self::Null)).then_some(self)
    }

    /// The value as `Number(value)` gives it.
    pub(crate) fn to_number(&self) -> f64 {
        match self {
            Self::Absent => f64::NAN,
            Self::Null => 0.0,
            Self::Bool(flag) => f64::from(*flag),
            Self::Number(number) => *number,
            Self::Text(text) | Self::Composite(text) => parse_number(text),
        }
    }

    /// Calls `read` with the value as `String(value)` gives it.
    pub(crate) fn with_text<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        match self {
            Self::Absent => read("undefined"),
            Self::Null => read("null"),
            Self::Bool(flag) => ossein_core::Value::Bool(*flag).with_text(read),
            Self::Number(number) => ossein_core::Value::Number(*number).with_text(read),
            Self::Text(text) | Self::Composite(text) => read(text),
        }
    }
}
