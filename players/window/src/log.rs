//! The latest things that happened.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::Path;

use ossein::Notice;
use ossein::audio::AudioCommand;

use crate::Report;

const MOST_LINES: usize = 500;
const MOST_CHARACTERS: usize = 400;

pub(crate) struct Log<'a> {
    pub lines: VecDeque<Line>,
    report: &'a mut dyn FnMut(Report<'_>),
}

pub(crate) struct Line {
    pub text: String,
    pub is_fault: bool,
}

impl<'a> Log<'a> {
    pub(crate) fn new(report: &'a mut dyn FnMut(Report<'_>)) -> Self {
        Self { lines: VecDeque::new(), report }
    }

    pub(crate) fn warn(&mut self, warning: impl Display) {
        let text = warning.to_string();
        (self.report)(Report::Warning(&text));
        self.add(&text, true);
    }

    pub(crate) fn saved(&mut self, scenario: &Path) {
        (self.report)(Report::Saved(scenario));
        self.add(&format!("saved {}", scenario.display()), false);
    }

    /// Inputs are left out, since the panel shows them.
    pub(crate) fn notice(&mut self, seconds: f64, notice: &Notice) {
        (self.report)(Report::Notice(seconds, notice));
        let or_id = |name: &str, id: &str| if name.is_empty() { id.to_owned() } else { name.to_owned() };
        let text = match notice {
            Notice::StateChanged { layer, to, .. } => format!("state  {layer}: {to}"),
            Notice::Event(event) => format!("event  {} {}", or_id(event.name(), event.id()), event.string()),
            Notice::Audio(AudioCommand::Play(play)) => format!("sound  {}", or_id(&play.sound.name, &play.sound.id)),
            Notice::Log { script, message, .. } => format!("log  {script}: {message}"),
            Notice::ScriptError(error) => format!("error  {error}"),
            Notice::ScriptsUnavailable => {
                return self.warn("scripts are skipped: this build lacks the `scripts` feature");
            }
            _ => return,
        };
        self.add(&format!("{seconds:.2}  {text}"), matches!(notice, Notice::ScriptError(_)));
    }

    pub(crate) fn add(&mut self, text: &str, is_fault: bool) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(Line { text: text.chars().take(MOST_CHARACTERS).collect(), is_fault });
    }
}
