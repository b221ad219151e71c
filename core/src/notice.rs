mod restore;

use std::collections::VecDeque;
use std::fmt;

use ossein_audio::{AudioCommand, Cue, Ledger, Owner, Play};

use crate::built_with::TOOLS;
use crate::{Limits, Quoted, SharedStr, Value};

/// Something that happened in a player. It owns its data, so the host can act on the player while holding it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// An animation, a listener or a script raised an event.
    Event(Event),
    /// Something for the mixer to do.
    Audio(AudioCommand),
    /// A layer of the state machine entered a state.
    #[non_exhaustive]
    StateChanged {
        /// The layer's name.
        layer: SharedStr,
        /// The name of the state that it left, if it was in one.
        from: Option<SharedStr>,
        /// The name of the state that it entered.
        to: SharedStr,
    },
    /// An input took another value, or was fired.
    #[non_exhaustive]
    InputChanged {
        /// The input's name.
        name: SharedStr,
        /// Its new value: `true` for a trigger.
        value: Value,
        /// Whether it was fired, as a trigger is, and so keeps no value.
        fired: bool,
    },
    /// An animation took over a track.
    #[non_exhaustive]
    AnimationStarted {
        /// The animation's name.
        animation: SharedStr,
        /// The track's number.
        track: usize,
    },
    /// An animation reached its end, or the end of a cycle. It is given once a frame, however many cycles passed.
    #[non_exhaustive]
    AnimationCompleted {
        /// The animation's name.
        animation: SharedStr,
        /// What is playing it.
        on: Lane,
    },
    /// A script called `ob.log` or `console.log`.
    #[non_exhaustive]
    Log {
        /// The script's name.
        script: SharedStr,
        /// The arguments, joined by spaces.
        message: SharedStr,
    },
    /// A script failed to load, threw, or ran past a limit. The frame went on.
    ScriptError(ScriptError),
    /// The state machine has scripts, but Ossein was built without its `scripts` feature. Given once.
    ScriptsUnavailable,
    /// This many notices were dropped, because more arose than [`Limits::queued_notices`] lets wait.
    ///
    /// State changes, mutes, stops, fades and the starts of loops are dropped only when nothing else waits.
    Dropped(u64),
}

impl Notice {
    /// Whether a host that missed it would stay wrong, with a loop that never stops for instance.
    fn is_lasting(&self) -> bool {
        match self {
            Self::Audio(AudioCommand::Play(play)) => play.looping,
            Self::ScriptError(error) => error.is_suspended,
            other => matches!(other, Self::Audio(_) | Self::StateChanged { .. } | Self::ScriptsUnavailable),
        }
    }
}

/// What plays an animation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lane {
    /// The track with this number.
    Track(usize),
    /// The state machine's layer with this name.
    Layer(SharedStr),
}

/// A named moment with a payload.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    #[doc(hidden)]
    pub record: EventRecord,
}

/// The parts of an [`Event`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EventRecord {
    /// See [`Event::name`].
    pub name: SharedStr,
    /// See [`Event::id`].
    pub id: SharedStr,
    /// See [`Event::time`].
    pub time: f64,
    /// See [`Event::int`].
    pub int: f64,
    /// See [`Event::float`].
    pub float: f64,
    /// See [`Event::string`].
    pub string: SharedStr,
    /// See [`Event::animation`].
    pub animation: Option<SharedStr>,
    /// For an event of an animation, its definition's sound reference as written. Scripts see it.
    pub audio: Option<SharedStr>,
    /// For an event of an animation, its definition's volume. Scripts see it.
    pub volume: Option<f64>,
}

impl Event {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.record.name
    }

    /// The id of its definition, or its name if the document does not define it.
    pub fn id(&self) -> &str {
        &self.record.id
    }

    /// Seconds: its key's time in the animation, or else the state machine's running time.
    pub fn time(&self) -> f64 {
        self.record.time
    }

    /// The first number of the payload. It is meant to be whole, but nothing rounds it.
    pub fn int(&self) -> f64 {
        self.record.int
    }

    /// The second number of the payload.
    pub fn float(&self) -> f64 {
        self.record.float
    }

    /// The text of the payload.
    pub fn string(&self) -> &str {
        &self.record.string
    }

    /// The name of the animation that has its key, unless a listener or a script raised it.
    pub fn animation(&self) -> Option<&str> {
        self.record.animation.as_deref()
    }
}

/// A failure in a script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScriptError {
    /// The script's name.
    pub script: SharedStr,
    /// The hook or function that was called, or `None` if the script was loading.
    pub hook: Option<SharedStr>,
    /// The line of the script's code, from 1, if the engine knows it.
    pub line: Option<u32>,
    /// What went wrong, such as `TypeError: not a function`.
    pub message: String,
    /// Whether the script is suspended from now on, for going past its limits. That is told once.
    pub is_suspended: bool,
}

impl ScriptError {
    #[doc(hidden)]
    pub fn new(script: SharedStr, hook: Option<SharedStr>, line: Option<u32>, message: String) -> Self {
        Self { script, hook, line, message, is_suspended: false }
    }

    /// The hook, the line and the message, as in `onUpdate, line 3: TypeError: not a function`.
    pub fn detail(&self) -> String {
        let hook = self.hook.as_deref().unwrap_or("loading");
        match self.line {
            Some(line) => format!("{hook}, line {line}: {}", self.message),
            None => format!("{hook}: {}", self.message),
        }
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "script {}, {}", Quoted(&self.script), self.detail())
    }
}

impl std::error::Error for ScriptError {}

/// Where everything leaves a player: the queue of notices, and the ledger that audio commands pass through.
#[derive(Debug)]
pub struct Outlet {
    /// The voices and mutes.
    pub ledger: Ledger,
    /// What waits for the host.
    pub notices: NoticeQueue,
}

impl Outlet {
    /// An outlet with nothing playing and nothing to tell.
    pub fn new(limits: &Limits) -> Self {
        let capacity = limits.queued_notices.max(1);
        let notices = NoticeQueue {
            waiting: VecDeque::new(),
            lasting_at_front: 0,
            capacity,
            dropped: 0,
            undone: Vec::new(),
            is_silent: false,
        };
        Self { ledger: Ledger::default(), notices }
    }

    /// Starts a sound.
    pub fn play(&mut self, cue: &Cue, owner: Option<Owner>) {
        // A one-shot stops only another to make room, and a flood of those stops must not crowd out a loop's.
        self.ledger.start(cue, owner, |command| self.notices.enqueue(Notice::Audio(command), cue.looping));
    }

    /// Starts or ends a stretch in which the host hears only of what outlasts it.
    pub fn silence(&mut self, is_silent: bool) {
        self.notices.is_silent = is_silent;
    }

    /// Stops an owner's looping sounds.
    pub fn release(&mut self, owner: Owner, fade_seconds: f64) {
        self.ledger.release(owner, fade_seconds, self.notices.audio());
    }
}

/// Notices in the order in which they arose, up to a limit.
#[derive(Debug)]
pub struct NoticeQueue {
    /// Each with whether it is [lasting](Notice::is_lasting).
    waiting: VecDeque<(Notice, bool)>,
    /// At least this many of the oldest are lasting, so the search for one to drop starts behind them.
    lasting_at_front: usize,
    capacity: usize,
    dropped: u64,
    /// The voices that restores have stopped since the host last took a notice.
    undone: Vec<Play>,
    /// While a player catches up in silence, what is over by the end is left out.
    is_silent: bool,
}

impl NoticeQueue {
    /// Takes the oldest notice. A count of those dropped before it comes first.
    #[inline]
    pub fn pop(&mut self) -> Option<Notice> {
        match std::mem::take(&mut self.dropped) {
            0 => {
                self.lasting_at_front = self.lasting_at_front.saturating_sub(1);
                let (notice, _) = self.waiting.pop_front()?;
                self.undone.clear();
                Some(notice)
            }
            count => Some(Notice::Dropped(count)),
        }
    }

    /// Adds a notice. A full queue drops its oldest passing one, and a lasting one only for another.
    pub fn push(&mut self, notice: Notice) {
        let is_lasting = notice.is_lasting();
        self.enqueue(notice, is_lasting);
    }

    fn enqueue(&mut self, notice: Notice, is_lasting: bool) {
        if (TOOLS && !self.undone.is_empty() && self.cancels_out(&notice)) || (self.is_silent && self.silences(&notice))
        {
            return;
        }
        if self.waiting.len() == self.capacity {
            self.count_dropped();
            self.lasting_at_front += self.waiting.range(self.lasting_at_front..).take_while(|entry| entry.1).count();
            if self.waiting.remove(self.lasting_at_front).is_none() {
                if !is_lasting {
                    return;
                }
                self.waiting.pop_front();
                self.lasting_at_front -= 1;
            }
        }
        self.waiting.push_back((notice, is_lasting));
    }

    /// A stop is left out along with its voice's start, if that is still waiting.
    #[cold]
    fn silences(&mut self, notice: &Notice) -> bool {
        match notice {
            Notice::Event(_) | Notice::AnimationStarted { .. } | Notice::AnimationCompleted { .. } => true,
            Notice::Audio(AudioCommand::Play(play)) => !play.looping,
            Notice::Audio(AudioCommand::Stop { voice, .. }) => {
                let starts_it =
                    |notice: &Notice| matches!(notice, Notice::Audio(AudioCommand::Play(play)) if play.voice == *voice);
                self.lasting_at_front = 0;
                let start = self.waiting.iter().rposition(|(notice, _)| starts_it(notice));
                start.and_then(|start| self.waiting.remove(start)).is_some()
            }
            _ => false,
        }
    }

    /// About how many keys a loop may fire in one step. Each can give two notices, and other layers need room too.
    pub(crate) fn keys_per_step(&self) -> usize {
        (self.capacity / 4).min(4096)
    }

    /// Takes the audio commands, oldest first, and leaves the other notices in their order.
    pub fn take_audio(&mut self, mut take: impl FnMut(AudioCommand)) {
        self.lasting_at_front = 0;
        self.undone.clear();
        self.waiting.retain(|(notice, _)| {
            let Notice::Audio(command) = notice else { return true };
            take(command.clone());
            false
        });
    }

    /// Notes that a notice was lost.
    pub fn count_dropped(&mut self) {
        self.dropped += 1;
    }

    /// What a [`Ledger`] sends its commands to.
    pub fn audio(&mut self) -> impl FnMut(AudioCommand) {
        |command| self.push(Notice::Audio(command))
    }

    /// Adds [`Notice::StateChanged`].
    pub fn state_changed(&mut self, layer: &SharedStr, from: Option<&SharedStr>, to: &SharedStr) {
        self.push(Notice::StateChanged { layer: layer.clone(), from: from.cloned(), to: to.clone() });
    }

    /// Adds [`Notice::InputChanged`].
    pub fn input_changed(&mut self, name: &SharedStr, value: Value) {
        self.push(Notice::InputChanged { name: name.clone(), value, fired: false });
    }

    /// Adds [`Notice::InputChanged`] for a trigger.
    pub fn input_fired(&mut self, name: &SharedStr) {
        self.push(Notice::InputChanged { name: name.clone(), value: Value::Bool(true), fired: true });
    }

    /// Adds [`Notice::AnimationCompleted`].
    pub fn animation_completed(&mut self, animation: &SharedStr, on: Lane) {
        self.push(Notice::AnimationCompleted { animation: animation.clone(), on });
    }

    /// Adds [`Notice::Log`].
    pub fn log(&mut self, script: &SharedStr, message: SharedStr) {
        self.push(Notice::Log { script: script.clone(), message });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Capitals are state changes and small letters are logs. A digit in the result counts those dropped.
    fn left_of(letters: &str) -> String {
        let mut queue = Outlet::new(&Limits { queued_notices: 3, ..Limits::default() }).notices;
        for letter in letters.chars() {
            let name = SharedStr::from(letter.to_string());
            if letter.is_uppercase() { queue.state_changed(&name, None, &name) } else { queue.log(&name, "".into()) }
        }
        let letter_of = |notice| match notice {
            Notice::StateChanged { to: name, .. } | Notice::Log { script: name, .. } => name.to_string(),
            Notice::Dropped(count) => count.to_string(),
            other => panic!("{other:?}"),
        };
        std::iter::from_fn(|| queue.pop()).map(letter_of).collect()
    }

    #[test]
    fn a_full_queue_drops_passing_notices_first_and_keeps_its_order() {
        assert_eq!(
            ["abcde", "AbCde", "aBcDE", "ABCd", "ABCdEF"].map(left_of),
            ["2cde", "2ACe", "2BDE", "1ABC", "3CEF"]
        );
    }
}
