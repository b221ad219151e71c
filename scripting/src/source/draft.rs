//! The tokens that have been read, and what is to be written around them.

use std::borrow::Cow;

use super::tokens::{Kind, Token, count_lines};

/// Only tokens are written out, with a space between them, so the engine sees no comment and cuts them as we did.
#[derive(Default)]
pub(super) struct Draft<'a> {
    tokens: Vec<Token<'a>>,
    additions: Vec<Addition>,
    is_at_statement: bool,
}

/// Of two additions at one place, the later goes on the outside.
struct Addition {
    token: usize,
    /// Negative before the token, and positive after it.
    rank: isize,
    text: Cow<'static, str>,
}

/// The index of the first of two additions.
pub(super) struct Wrapping(usize);

impl<'a> Draft<'a> {
    /// The index that the next token will have.
    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Notes that the next token starts a statement.
    pub(super) fn start_statement(&mut self) {
        self.is_at_statement = true;
    }

    /// A line break is put off to where it cannot end a statement, so the engine inserts no semicolon of its own.
    pub(super) fn push(&mut self, token: Token<'a>) {
        let is_open =
            |last: &Token<'_>| last.kind == Kind::Punctuator && !matches!(last.text, ")" | "]" | "}" | "++" | "--");
        let starts_line = std::mem::take(&mut self.is_at_statement) || self.tokens.last().is_some_and(is_open);
        self.tokens.push(Token { starts_line, ..token });
    }

    pub(super) fn token(&self, index: usize) -> Token<'a> {
        self.tokens[index]
    }

    pub(super) fn replace(&mut self, token: usize, text: &'static str) {
        self.tokens[token].text = text;
    }

    pub(super) fn before(&mut self, token: usize, text: impl Into<Cow<'static, str>>) {
        self.additions.push(Addition { token, rank: -1 - self.additions.len() as isize, text: text.into() });
    }

    pub(super) fn after(&mut self, token: usize, text: impl Into<Cow<'static, str>>) {
        self.additions.push(Addition { token, rank: 1 + self.additions.len() as isize, text: text.into() });
    }

    /// Encloses the tokens from `first` to the last that was read.
    pub(super) fn wrap(&mut self, first: usize, opening: impl Into<Cow<'static, str>>, closing: &'static str) {
        self.before(first, opening);
        self.after(self.len() - 1, closing);
    }

    pub(super) fn removable_wrap(&mut self, first: usize, opening: &'static str, closing: &'static str) -> Wrapping {
        self.wrap(first, opening, closing);
        Wrapping(self.additions.len() - 2)
    }

    pub(super) fn remove(&mut self, Wrapping(opening): Wrapping) {
        self.additions[opening..opening + 2].iter_mut().for_each(|addition| addition.text = "".into());
    }

    /// The code, with nearly every token on the line that it came from.
    pub(super) fn finish(mut self) -> String {
        self.additions.sort_unstable_by_key(|addition| (addition.token, addition.rank));
        let (mut additions, mut code, mut line) = (self.additions.iter().peekable(), String::new(), 1);
        for (index, token) in self.tokens.iter().enumerate() {
            if token.starts_line {
                code.extend((line..token.line).map(|_| '\n'));
                line = token.line;
            }
            line += count_lines(token.text);
            // These spaces are all outside templates, whose pieces take in their `${` and `}`.
            while let Some(addition) = additions.next_if(|addition| addition.token == index && addition.rank < 0) {
                code.extend([&addition.text, " "]);
            }
            code.extend([token.text, " "]);
            while let Some(addition) = additions.next_if(|addition| addition.token == index) {
                code.extend([&addition.text, " "]);
            }
        }
        code
    }
}
