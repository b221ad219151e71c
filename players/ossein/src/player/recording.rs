//! A player's calls, written down as the lines of a scenario. `ossein-headless` reads them.

use std::fmt::{self, Display, Write};
use std::path::Path;

use ossein_core::built_with::TOOLS;
use ossein_core::model::{Id, Model, Table};

use crate::{Color, InputHandle, InputKind, PlayOptions, Player, Value};

/// The most frames that a scenario takes in one `step`.
const MAX_REPEATS: u32 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Recording {
    /// What follows the document on the `load` line.
    start: String,
    lines: String,
    /// The equal frames that come after the lines: their seconds, and how many.
    frames: (f64, u32),
}

impl Recording {
    pub(super) fn new(start: String) -> Self {
        Self { start, ..Self::default() }
    }

    #[cold]
    pub(super) fn add_frame(&mut self, seconds: f64) {
        let seconds = if seconds > 0.0 && seconds.is_finite() { seconds } else { 0.0 };
        if seconds != self.frames.0 || self.frames.1 == MAX_REPEATS {
            self.write_frames();
        }
        self.frames = (seconds, self.frames.1 + 1);
    }

    #[cold]
    fn add_line(&mut self, line: &str) {
        self.write_frames();
        self.lines.extend([line, "\n"]);
    }

    fn write_frames(&mut self) {
        // Writing to a string cannot fail.
        let _ = match std::mem::take(&mut self.frames) {
            (_, 0) => Ok(()),
            (seconds, 1) => writeln!(self.lines, "step {seconds}"),
            (seconds, count) => writeln!(self.lines, "step {seconds} times {count}"),
        };
    }
}

/// # Recording
impl Player {
    /// All that it has been told since it was built, as a scenario for `ossein test` that replays it exactly.
    ///
    /// `document` is the path from the scenario's folder to the document. The result is `None` unless the player was
    /// built to [record](crate::PlayerBuilder::record). Calls that failed are left out, since they changed nothing.
    /// The replay has the default [`Limits`](crate::Limits), without the scripts' clock.
    ///
    /// ```
    /// use ossein::{Document, Player};
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    ///
    /// let mut knight = Player::builder(&Document::open("examples/knight.obone")?).seed(7).record(true).build()?;
    /// knight.fire("attack")?;
    /// knight.advance(0.25);
    /// assert_eq!(knight.recording("knight.obone").unwrap(), "load knight.obone seed 7\nfire attack\nstep 0.25\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn recording(&self, document: impl AsRef<Path>) -> Option<String> {
        let mut recording = Recording::clone(self.recording.as_ref()?);
        recording.write_frames();
        let document = document.as_ref();
        let portable = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let atlas = self.document.atlas().map(|atlas| portable(&document.with_file_name("").join(atlas)));
        let atlas = atlas.map_or_else(String::new, |atlas| format!(" atlas {}", Word(&atlas)));
        Some(format!("load {}{atlas}{}\n{}", Word(&portable(document)), recording.start, recording.lines))
    }

    /// Notes a call that has changed the player: it wakes, and the call is written down if it records.
    #[inline]
    pub(super) fn record(&mut self, line: impl FnOnce(&Model) -> String) {
        self.wake();
        self.record_only(line);
    }

    /// The same, for a call that it can sleep through. Numbers are written so that they read back to the same bits.
    #[inline]
    pub(super) fn record_only(&mut self, line: impl FnOnce(&Model) -> String) {
        if TOOLS && let Some(recording) = &mut self.recording {
            recording.add_line(&line(&self.document.model));
        }
    }

    #[cold]
    pub(super) fn record_input(&mut self, handle: InputHandle) {
        let line = match self.written_input(handle) {
            (name, Some(value)) => format!("set {name} {value}"),
            (name, None) => format!("fire {name}"),
        };
        self.record_only(|_| line);
    }

    /// An input's name, and the value that it has now unless it is a trigger. That value is already of its type.
    pub(super) fn written_input(&self, handle: InputHandle) -> (Word<'_>, Option<String>) {
        let inputs = &self.document.model.machines[handle.machine].inputs;
        let value = self.input(handle).ok().filter(|_| inputs[handle.input].kind != InputKind::Trigger);
        let written = |value: &Value| match value {
            Value::Text(text) => Word(text).to_string(),
            // Unlike JavaScript's spelling, this keeps the sign of a zero.
            Value::Number(number) => number.to_string(),
            other => other.to_string(),
        };
        (name(inputs, handle.input), value.map(written))
    }
}

/// A name or a text, in quotes if it would not otherwise read back as one word.
pub(super) struct Word<'a>(pub &'a str);

impl Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |letter: char| letter.is_alphanumeric() || "_-./:".contains(letter);
        if !self.0.is_empty() && self.0.chars().all(is_plain) { f.write_str(self.0) } else { write!(f, "{:?}", self.0) }
    }
}

/// An object's name, or its id if the name would find another.
pub(super) fn name<I: Id, T>(table: &Table<I, T>, id: I) -> Word<'_> {
    let name = table.name(id);
    let finds_it = table.find(name).is_some_and(|found| found.to_index() == id.to_index());
    Word(if finds_it { name } else { &table.label(id).id })
}

pub(super) fn channels(Color { r, g, b, a }: Color) -> String {
    format!("{r} {g} {b} {a}")
}

/// An animation, and those of its options that are not the defaults.
pub(super) fn playing(animation: &str, options: PlayOptions) -> String {
    let mut words = vec![Word(animation).to_string()];
    words.extend((options.track_number() != 0).then(|| format!("track {}", options.track_number())));
    for ((what, number), (_, default)) in options.numbers().into_iter().zip(PlayOptions::new().numbers()) {
        // A fade of 0 is not the default fade.
        let is_given = number.to_bits() != default.to_bits() || (what == "fade" && options == options.fade(0.0));
        words.extend(is_given.then(|| format!("{what} {number}")));
    }
    let switches = [("once", options.looping(false)), ("additive", options.additive(true))];
    let switches = switches.into_iter().chain([("reverse", options.reverse(true))]);
    words.extend(switches.filter(|(_, switched)| *switched == options).map(|(word, _)| word.to_owned()));
    words.join(" ")
}
