//! Reading a line word by word, with faults that know their place in it.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

/// What is wrong with a line, and which of its bytes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Typo {
    pub span: Range<usize>,
    pub message: String,
}

pub(crate) type Read<T> = Result<T, Typo>;

#[derive(Clone)]
pub(crate) struct Words<'a> {
    line: &'a str,
    /// The word that was read last.
    span: Range<usize>,
    /// Whether a word that starts with `#` ends the line.
    has_comments: bool,
    /// How the line should look, once its first word has told.
    form: &'static str,
}

impl<'a> Words<'a> {
    pub(crate) fn new(line: &'a str, has_comments: bool) -> Self {
        Self { line, span: 0..0, has_comments, form: "" }
    }

    fn unread(&self) -> &'a str {
        let unread = self.line[self.span.end..].trim_start();
        if self.has_comments && unread.starts_with('#') { "" } else { unread }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.unread().is_empty()
    }

    /// Moves over the next bytes that are not white space.
    fn take(&mut self, bytes: usize) -> &'a str {
        let start = self.line.len() - self.unread().len();
        self.span = start..start + bytes;
        &self.line[self.span.clone()]
    }

    /// A fault in the word that was read last.
    pub(crate) fn typo(&self, message: impl Into<String>) -> Typo {
        Typo { span: self.span.clone(), message: message.into() }
    }

    fn not_a(&self, wanted: &str) -> Typo {
        self.typo(format!("`{}` is not {wanted}; write this step as `{}`", &self.line[self.span.clone()], self.form))
    }

    pub(crate) fn word(&mut self) -> Read<Cow<'a, str>> {
        let unread = self.unread();
        match unread.chars().next() {
            None => {
                let span = self.span.end..self.span.end;
                Err(Typo { span, message: format!("something is missing; write this step as `{}`", self.form) })
            }
            Some(quote @ ('"' | '\'')) => {
                let (text, bytes) = unquote(unread, quote).map_err(|problem| {
                    self.take(unread.trim_end().len());
                    self.typo(problem)
                })?;
                self.take(bytes);
                Ok(text.into())
            }
            Some(_) => Ok(self.take(unread.find(char::is_whitespace).unwrap_or(unread.len())).into()),
        }
    }

    pub(crate) fn name(&mut self) -> Read<String> {
        self.word().map(Cow::into_owned)
    }

    /// The rest of the line as one name or text, which then needs no quotes.
    pub(crate) fn rest(&mut self) -> Read<String> {
        let (unread, mut after_a_word) = (self.unread(), self.clone());
        match after_a_word.name() {
            Ok(word) if after_a_word.is_done() => {
                *self = after_a_word;
                return Ok(word);
            }
            // An apostrophe may begin a text, but a double quote is meant as one.
            Err(typo) if !unread.starts_with('\'') => return Err(typo),
            _ => {}
        }
        let mut hashes = unread.match_indices('#').map(|(at, _)| at);
        let comment = hashes.find(|&at| self.has_comments && unread[..at].ends_with(char::is_whitespace));
        Ok(self.take(unread[..comment.unwrap_or(unread.len())].trim_end().len()).into())
    }

    /// Reads the next word only if it is one of these.
    pub(crate) fn accept(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        let next = self.unread().split(char::is_whitespace).next()?;
        let keyword = keywords.iter().find(|keyword| **keyword == next)?;
        self.take(keyword.len());
        Some(keyword)
    }

    /// One of these words. `what` is a noun with its article.
    pub(crate) fn keyword(&mut self, what: &str, keywords: &[&'static str]) -> Read<&'static str> {
        let word = self.word()?;
        keywords.iter().copied().find(|keyword| *keyword == word).ok_or_else(|| {
            self.typo(match nearest(&word, keywords.iter().copied()) {
                Some(meant) => format!("`{word}` is not {what}; did you mean `{meant}`?"),
                None => format!("`{word}` is not {what}; write one of: {}", keywords.join(", ")),
            })
        })
    }

    /// The first word of one of these forms, which later faults then quote.
    pub(crate) fn verb(&mut self, what: &str, forms: &[&'static str]) -> Read<&'static str> {
        let verbs: Vec<_> = forms.iter().map(|form| form.split(' ').next().unwrap_or(form)).collect();
        let verb = self.keyword(what, &verbs)?;
        self.form = forms[verbs.iter().position(|each| *each == verb).unwrap_or(0)];
        Ok(verb)
    }

    pub(crate) fn with_form(&mut self, form: &'static str) -> &mut Self {
        self.form = form;
        self
    }

    /// What `read` makes of the next word.
    pub(crate) fn read<T>(&mut self, wanted: &str, read: impl FnOnce(&str) -> Option<T>) -> Read<T> {
        read(&self.word()?).ok_or_else(|| self.not_a(wanted))
    }

    pub(crate) fn whole<T: FromStr>(&mut self) -> Read<T> {
        self.read("a whole number from 0 up, or is too large", |word| word.parse().ok())
    }

    pub(crate) fn number(&mut self) -> Read<f64> {
        self.read("a number", finite_number)
    }

    pub(crate) fn numbers<const COUNT: usize>(&mut self) -> Read<[f64; COUNT]> {
        let mut numbers = [0.0; COUNT];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    /// `0.2`, `0.2s` or `200ms`, with or without a space before the unit.
    pub(crate) fn seconds(&mut self) -> Read<f64> {
        let (number, unit) = self.read("a time, such as 0.2, 0.2s or 200ms", |word| {
            let unit = ["ms", "s"].into_iter().find(|unit| word.ends_with(unit));
            Some((finite_number(&word[..word.len() - unit.map_or(0, str::len)])?, unit))
        })?;
        let start = self.span.start;
        let unit = unit.or_else(|| self.accept(&["ms", "s"]));
        self.span.start = start;
        Ok(if unit == Some("ms") { number / 1000.0 } else { number })
    }

    pub(crate) fn finish(&mut self) -> Read<()> {
        if self.is_done() {
            return Ok(());
        }
        self.word()?;
        Err(self.not_a("expected here"))
    }
}

/// The text inside the quotes that `text` starts with, and the bytes up to their end.
fn unquote(text: &str, quote: char) -> Result<(String, usize), &'static str> {
    const BAD_ESCAPE: &str = r#"a backslash in double quotes must begin \\, \", \n, \r, \t, \0 or \u{…}"#;
    let mut letters = text[1..].chars();
    let mut inside = String::new();
    loop {
        inside.push(match letters.next().ok_or("this quote is never closed")? {
            letter if letter == quote => return Ok((inside, text.len() - letters.as_str().len())),
            '\\' if quote == '"' => match letters.next().ok_or(BAD_ESCAPE)? {
                letter @ ('\\' | '"') => letter,
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let braces = letters.as_str().strip_prefix('{').and_then(|text| text.split_once('}'));
                    let (digits, after) = braces.ok_or(BAD_ESCAPE)?;
                    letters = after.chars();
                    u32::from_str_radix(digits, 16).ok().and_then(char::from_u32).ok_or(BAD_ESCAPE)?
                }
                _ => return Err(BAD_ESCAPE),
            },
            letter => letter,
        });
    }
}

pub(crate) fn finite_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The known word that is closest, unless more than about half of it would have to change.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let distances = known.into_iter().map(|each| (strsim::osa_distance(&word, &each.to_lowercase()), each));
    let close = distances.filter(|(distance, each)| *distance <= each.chars().count().div_ceil(2));
    close.min_by_key(|(distance, _)| *distance).map(|(_, each)| each)
}

/// Where a line has this name, after its first word.
pub(crate) fn span_of(line: &str, name: &str) -> Option<Range<usize>> {
    let mut words = Words::new(line, true);
    words.word().ok()?;
    let mut last = None;
    while !words.is_done() {
        let mut to_the_end = words.clone();
        if words.word().ok()? == name {
            last = Some(words.span.clone());
        } else if to_the_end.rest().is_ok_and(|rest| rest == name) {
            return Some(to_the_end.span);
        }
    }
    last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_name_may_have_spaces() {
        let rest = |line| Words::new(line, true).rest().unwrap();
        assert_eq!(rest(" start button \t# why"), "start button");
        assert_eq!(rest("it's {n}#1 now"), "it's {n}#1 now");
        assert_eq!(rest("'tis so"), "'tis so");
        assert_eq!(rest(r#""a # b" # c"#), "a # b");
        assert_eq!(rest(r#"'C:\new'"#), r"C:\new");
        assert_eq!(rest(r#""""#), "");
        assert_eq!(Words::new("fan #1", false).rest().unwrap(), "fan #1");
    }

    #[test]
    fn double_quotes_read_what_rust_writes() {
        let text = "\"'\\\n\r\t\0\u{1b}\u{301}é";
        assert_eq!(Words::new(&format!("{text:?}"), true).word().unwrap(), text);
        for line in [r#""open"#, r#""\q""#, r#""\u{d800}""#, r#""\"#] {
            assert_eq!(Words::new(line, true).word().unwrap_err().span, 0..line.len());
        }
    }

    #[test]
    fn times_take_units() {
        for line in ["0.2", "0.2s", "200ms", "200 ms", "0.2 s", "2e-1"] {
            let mut words = Words::new(line, true);
            assert_eq!((words.seconds(), words.is_done()), (Ok(0.2), true));
        }
        for line in ["0,2", "s", "infs", "nan", "2min"] {
            assert_eq!(Words::new(line, true).seconds().unwrap_err().span, 0..line.len());
        }
    }
}
