//! From the text of a scenario to its instructions.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Failure;
use super::expectation::Expectation;
use super::load::Load;
use super::picture::Picture;
use crate::step::{self, MAX_REPEATS, Step};
use crate::words::{Read, Words};

const OWN_FORMS: [&str; 7] = [
    "load DOC [OPTION]...",
    "wait SECONDS",
    "step SECONDS [times N]",
    "expect EXPECTATION",
    "until EXPECTATION [for SECONDS]",
    "save",
    "restore [BASE64]",
];

static FORMS: LazyLock<Vec<&str>> = LazyLock::new(|| [&OWN_FORMS, step::FORMS].concat());

/// Keeps a slip of the finger from hanging a run.
const MAX_WAIT_SECONDS: f64 = 3600.0;

const DEFAULT_UNTIL_SECONDS: f64 = 10.0;

#[derive(Debug)]
pub(super) struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    pub instruction: Instruction,
}

#[derive(Debug)]
pub(super) enum Instruction {
    Load(Box<Load>),
    Do(Step),
    Wait {
        seconds: f64,
    },
    Frames {
        seconds: f64,
        count: u32,
    },
    Expect(Expectation),
    ExpectPicture(Picture),
    Until {
        expectation: Expectation,
        limit_seconds: f64,
    },
    Save,
    /// Without bytes, to the last `Save`.
    Restore(Option<Vec<u8>>),
}

pub(super) fn read_all(text: &str) -> Result<Vec<Line>, Failure> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
    // A lone CR ends a line too: behind a comment, it would hide the rest of the file.
    let lines = text.split(['\n', '\r']).map(str::trim).zip(1..);
    let read_line = |(text, number): (&str, usize)| match read(&mut Words::new(text, true)) {
        Ok(instruction) => Ok(Line { number, text: text.into(), instruction }),
        Err(typo) => Err(Failure::typo(typo, number, text)),
    };
    lines.filter(|(text, _)| !Words::new(text, true).is_done()).map(read_line).collect()
}

fn read(words: &mut Words<'_>) -> Read<Instruction> {
    let instruction = match words.verb("a step", &FORMS)? {
        "load" => Instruction::Load(Box::new(Load::read(words)?)),
        "wait" => Instruction::Wait { seconds: duration(words)? },
        "step" => {
            let seconds = words.seconds()?;
            if seconds < 0.0 {
                return Err(words.typo("time cannot go back; give 0 or more"));
            }
            let count = if has_option(words, "times")? { words.whole()? } else { 1 };
            if count > MAX_REPEATS {
                return Err(words.typo(format!("one line plays at most {MAX_REPEATS} frames")));
            }
            Instruction::Frames { seconds, count }
        }
        "expect" if words.accept(&["picture"]).is_some() => Instruction::ExpectPicture(Picture::read(words)?),
        "expect" => Instruction::Expect(Expectation::read(words, &[])?),
        "until" => Instruction::Until {
            expectation: Expectation::read(words, &["for"])?,
            limit_seconds: if has_option(words, "for")? { duration(words)? } else { DEFAULT_UNTIL_SECONDS },
        },
        "save" => Instruction::Save,
        "restore" if words.is_done() => Instruction::Restore(None),
        "restore" => Instruction::Restore(Some(words.read("base64", |word| BASE64_STANDARD.decode(word).ok())?)),
        verb => Instruction::Do(Step::read(verb, words)?),
    };
    words.finish().map(|()| instruction)
}

fn has_option(words: &mut Words<'_>, option: &'static str) -> Read<bool> {
    if words.is_done() { Ok(false) } else { words.keyword("an option", &[option]).map(|_| true) }
}

fn duration(words: &mut Words<'_>) -> Read<f64> {
    let seconds = words.seconds()?;
    match (0.0..=MAX_WAIT_SECONDS).contains(&seconds) {
        true => Ok(seconds),
        false => Err(words.typo(format!("give a time from 0 to {MAX_WAIT_SECONDS} seconds"))),
    }
}
