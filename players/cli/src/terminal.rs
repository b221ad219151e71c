//! Keeping what a document says from acting on the terminal.

/// One line, with control characters and those that reorder text spelt out.
pub(crate) fn inert(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        match letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => shown.extend(letter.escape_default()),
            false => shown.push(letter),
        }
    }
    shown
}
