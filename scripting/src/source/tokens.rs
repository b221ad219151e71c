//! Cuts JavaScript into tokens.

use super::{Refused, Result};

/// Longer ones first.
const PUNCTUATORS: [&str; 33] = [
    ">>>=", "...", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "??=", "=>", "==", "!=", "<=", ">=", "&&",
    "||", "??", "?.", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "**",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, a keyword or a `#private` name.
    Word,
    Number,
    String,
    Pattern,
    /// A piece of a template that ends in `${`.
    TemplateHead,
    /// A piece that ends the template.
    TemplateTail,
    Punctuator,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
    pub starts_line: bool,
}

impl Token<'_> {
    /// So short that a product of them cannot grow faster than its tokens pay for.
    pub(super) fn is_small_integer(self) -> bool {
        self.kind == Kind::Number && self.text.len() <= 4 && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Has no token in hand but the current one, since only the grammar can tell what a `/` or a `}` begins.
pub(super) struct Tokens<'a> {
    code: &'a str,
    /// Where the current token starts.
    start: usize,
    pub current: Token<'a>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(code: &'a str) -> Result<Self> {
        let first_line = if code.starts_with("#!") { code.find(is_line_break).unwrap_or(code.len()) } else { 0 };
        let current = Token { kind: Kind::End, text: &code[..first_line], line: 1, starts_line: true };
        let mut tokens = Self { code, start: 0, current };
        tokens.advance().map(|()| tokens)
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        let end = self.start + self.current.text.len();
        self.current.line += count_lines(self.current.text);
        self.start = end + self.gap(&self.code[end..])?;
        let lines = count_lines(&self.code[end..self.start]);
        (self.current.line, self.current.starts_line) = (self.current.line + lines, lines > 0);

        let rest = &self.code[self.start..];
        let (kind, len) = match rest.as_bytes() {
            [] => (Kind::End, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, self.number(rest)?),
            [quote @ (b'"' | b'\''), ..] => (Kind::String, self.string(rest, *quote)?),
            [b'`', ..] => return self.read_as_template(),
            [b'#', ..] => (Kind::Word, 1 + word(&rest[1..])),
            [b'\\', ..] => return Err(self.refuse("a name cannot have an escape in a script")),
            _ if rest.starts_with("<!--") || rest.starts_with("-->") && (lines > 0 || end == 0) => {
                return Err(self.refuse("an HTML comment is not available in a script"));
            }
            [b'?', b'.', b'0'..=b'9', ..] => (Kind::Punctuator, 1),
            _ if word(rest) > 0 => (Kind::Word, word(rest)),
            [first, ..] => {
                let long = PUNCTUATORS.iter().find(|each| each.as_bytes()[0] == *first && rest.starts_with(**each));
                (Kind::Punctuator, long.map_or(rest.ceil_char_boundary(1), |long| long.len()))
            }
        };
        self.settle(kind, len);
        Ok(())
    }

    /// Reads the current `/` or `/=` again, as the start of a regular expression.
    pub(super) fn read_as_pattern(&mut self) -> Result<()> {
        let rest = &self.code[self.start..];
        let (mut characters, mut is_in_class) = (rest.char_indices().skip(1), false);
        while let Some((index, character)) = characters.next().filter(|&(_, character)| !is_line_break(character)) {
            match character {
                '\\' => _ = characters.next(),
                '[' | ']' => is_in_class = character == '[',
                '/' if !is_in_class => {
                    self.settle(Kind::Pattern, index + 1 + word(&rest[index + 1..]));
                    return Ok(());
                }
                _ => {}
            }
        }
        Err(self.refuse("a regular expression is not closed"))
    }

    /// Reads from the current `` ` `` or `}` to the end of that piece of a template.
    pub(super) fn read_as_template(&mut self) -> Result<()> {
        let (rest, mut index) = (&self.code.as_bytes()[self.start..], 1);
        let (kind, len) = loop {
            match rest.get(index..).unwrap_or_default() {
                [] => return Err(self.refuse("a template is not closed")),
                [b'`', ..] => break (Kind::TemplateTail, index + 1),
                [b'$', b'{', ..] => break (Kind::TemplateHead, index + 2),
                [b'\\', ..] => index += 2,
                _ => index += 1,
            }
        };
        self.settle(kind, len);
        Ok(())
    }

    pub(super) fn refuse(&self, message: impl Into<String>) -> Refused {
        Refused { message: message.into(), line: self.current.line }
    }

    fn settle(&mut self, kind: Kind, len: usize) {
        (self.current.kind, self.current.text) = (kind, &self.code[self.start..self.start + len]);
    }

    /// The length of the spaces and comments that `text` starts with.
    fn gap(&self, text: &str) -> Result<usize> {
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches(is_space);
            if rest.starts_with("//") {
                rest = rest.trim_start_matches(|character| !is_line_break(character));
            } else if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/").ok_or_else(|| self.refuse("a comment is not closed"))?.1;
            } else {
                return Ok(text.len() - rest.len());
            }
        }
    }

    fn number(&self, text: &str) -> Result<usize> {
        fn past_digits(text: &str) -> &str {
            text.trim_start_matches(|character: char| character.is_ascii_digit() || character == '_')
        }
        let mut rest = past_digits(text);
        // An old-style octal number has no fraction, so `00.name` is a property.
        let whole = &text[..text.len() - rest.len()];
        if whole.len() < 2 || !whole.starts_with('0') || whole.contains(['8', '9']) {
            rest = rest.strip_prefix('.').map_or(rest, past_digits);
        }
        if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
            rest = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        }
        // The rest of an exponent or of a hexadecimal number, or else a mistake that the engine will report.
        let len = text.len() - rest.len() + word(rest);
        if text[..len].contains('n') { Err(self.refuse("BigInt is not available in a script")) } else { Ok(len) }
    }

    fn string(&self, text: &str, quote: u8) -> Result<usize> {
        let mut index = 1;
        loop {
            match text.as_bytes().get(index..).unwrap_or_default() {
                [] | [b'\n' | b'\r', ..] => return Err(self.refuse("a string is not closed")),
                [b'\\', b'\r', b'\n', ..] => index += 3,
                [b'\\', ..] => index += 2,
                [byte, ..] if *byte == quote => return Ok(index + 1),
                _ => index += 1,
            }
        }
    }
}

/// The length of the name that `text` starts with. The engine refuses the characters that a name cannot have.
fn word(text: &str) -> usize {
    let ends_word = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '$' => false,
        _ => character.is_ascii() || is_space(character),
    };
    text.find(ends_word).unwrap_or(text.len())
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{180e}')
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

pub(super) fn count_lines(text: &str) -> u32 {
    let breaks = text.match_indices(is_line_break);
    breaks.filter(|&(index, _)| !text[index..].starts_with("\r\n")).count() as u32
}
