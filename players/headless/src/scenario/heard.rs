//! What a player has reported: lately, for expectations, and last, for a failure's report.

use std::collections::{HashMap, HashSet, VecDeque};

use ossein::audio::{AudioCommand, Sound};
use ossein::{Event, Lane, Notice, ScriptError, SharedStr};

use super::Failure;
use super::line::{Instruction, Line};
use crate::describe::{self, name_or_id};

const HISTORY_LENGTH: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Heard {
    /// Since the last expectations.
    pub notices: Vec<Notice>,
    /// The failures of scripts among them that no `expect error` has claimed, each with the line that was playing.
    pub unexpected: Vec<(ScriptError, Option<(usize, String)>)>,
    /// The names of all the events so far, which may include some that the document does not define.
    pub event_names: HashSet<String>,
    /// By layer: the state that it entered last. A player calls every exit state `exit`.
    pub entered: HashMap<SharedStr, SharedStr>,
    /// With their seconds.
    history: VecDeque<(f64, Happening)>,
}

#[derive(Debug)]
enum Happening {
    Step(String),
    Notice(Notice),
}

impl Heard {
    pub(super) fn add(&mut self, seconds: f64, notice: Notice, during: Option<&Line>) {
        match &notice {
            Notice::ScriptError(error) => {
                self.unexpected.push((error.clone(), during.map(|line| (line.number, line.text.clone()))));
            }
            Notice::Event(event) if !self.event_names.contains(event.name()) => {
                self.event_names.insert(event.name().into());
            }
            Notice::StateChanged { layer, to, .. } => _ = self.entered.insert(layer.clone(), to.clone()),
            _ => {}
        }
        if !matches!(notice, Notice::AnimationCompleted { on: Lane::Layer(_), .. }) {
            self.remember(seconds, Happening::Notice(notice.clone()));
        }
        self.notices.push(notice);
    }

    pub(super) fn add_step(&mut self, seconds: f64, line: &Line) {
        // The bytes of a snapshot would fill the screen.
        let text = if matches!(line.instruction, Instruction::Restore(_)) { "restore" } else { &line.text };
        self.remember(seconds, Happening::Step(text.replace('\t', " ")));
    }

    fn remember(&mut self, seconds: f64, happening: Happening) {
        if self.history.len() == HISTORY_LENGTH {
            self.history.pop_front();
        }
        self.history.push_back((seconds, happening));
    }

    pub(super) fn events(&self) -> impl Iterator<Item = &Event> {
        self.notices.iter().filter_map(|notice| if let Notice::Event(event) = notice { Some(event) } else { None })
    }

    pub(super) fn sounds(&self) -> impl Iterator<Item = &Sound> {
        self.notices.iter().filter_map(|notice| match notice {
            Notice::Audio(AudioCommand::Play(play)) => Some(&*play.sound),
            _ => None,
        })
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = &ScriptError> {
        self.notices
            .iter()
            .filter_map(|notice| if let Notice::ScriptError(error) = notice { Some(error) } else { None })
    }

    pub(super) fn sound_names(&self) -> impl Iterator<Item = &str> {
        self.sounds().map(|sound| name_or_id(&sound.name, &sound.id))
    }

    /// Fails for the first script error that nothing has claimed.
    pub(super) fn check_scripts(&mut self) -> Result<(), Failure> {
        let Some((error, line)) = self.unexpected.drain(..).next() else { return Ok(()) };
        let failure = Failure::failed(format!("unexpected error in {error}"));
        Err(line.into_iter().fold(failure, |failure, (number, text)| failure.at_text(number, &text)))
    }

    /// Laid out as `ossein play` prints it.
    pub(super) fn history(&self) -> impl Iterator<Item = String> {
        self.history.iter().filter_map(|(seconds, happening)| {
            let (kind, text) = match happening {
                Happening::Step(line) => (">", line.clone()),
                Happening::Notice(notice) => describe::notice(notice)?,
            };
            Some(format!("{seconds:7.3}  {kind:<5}  {text}"))
        })
    }
}
