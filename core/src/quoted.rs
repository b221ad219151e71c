use std::fmt;

use crate::built_with::TOOLS;

/// A name or a text in a message, in quotes.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // To escape what cannot be seen takes tables of Unicode, which a web page does without.
        if TOOLS { write!(f, "{:?}", self.0) } else { write!(f, "\"{}\"", self.0) }
    }
}
