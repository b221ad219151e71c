//! Keeping what a document says from acting on the terminal.

use std::io::{self, Write};

/// Passes text on with control characters, and those that reorder text, spelt out. Line ends and tabs stay.
///
/// The spelling is JSON's, so that JSON means the same after it.
pub(crate) struct Inert<W>(pub W);

fn acts(letter: char) -> bool {
    (letter.is_control() && !matches!(letter, '\n' | '\t'))
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for chunk in bytes.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some((at, letter)) = rest.char_indices().find(|&(_, letter)| acts(letter)) {
                write!(self.0, "{}\\u{:04x}", &rest[..at], u32::from(letter))?;
                rest = &rest[at + letter.len_utf8()..];
            }
            self.0.write_all(rest.as_bytes())?;
            self.0.write_all(chunk.invalid())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
