//! What can follow `expect` and `until`.

use std::fmt;

use crate::words::{Read, Words};

const FORMS: &[&str] = &[
    "state [LAYER] STATE",
    "input INPUT [OPERATOR] VALUE [within TOLERANCE]",
    "event EVENT [times N] [int N] [float N] [string TEXT]",
    "sound SOUND [times N]",
    "error [TEXT]",
    "text SLOT TEXT",
    "attachment SLOT [KEY]",
    "bone BONE X Y [within DISTANCE]",
    "animation ANIMATION [track N]",
    // These two are read before the others. They are here so that a typo can find them.
    "no EXPECTATION",
    "picture FILE",
];

const OPERATORS: &[&str] = &["==", "!=", "<", "<=", ">", ">="];

/// That of a transition's `==`.
const INPUT_TOLERANCE: f64 = 1e-9;

/// Enough for a position that was copied with two decimals.
const BONE_TOLERANCE: f64 = 0.01;

#[derive(Debug)]
pub(super) struct Expectation {
    pub subject: Subject,
    /// Whether it was written with `no`.
    pub is_negated: bool,
}

#[derive(Debug)]
pub(super) enum Subject {
    State { layer: Option<String>, state: String },
    Input { input: String, operator: &'static str, value: String, tolerance: f64 },
    Event { event: String, payload: Payload, times: Option<usize> },
    Sound { sound: String, times: Option<usize> },
    Error { containing: String },
    Text { slot: String, text: String },
    Attachment { slot: String, key: Option<String> },
    Bone { bone: String, position: [f64; 2], tolerance: f64 },
    Animation { animation: String, track: Option<usize> },
}

/// What an event must carry.
#[derive(Debug, Default)]
pub(super) struct Payload {
    pub int: Option<f64>,
    pub float: Option<f64>,
    pub string: Option<String>,
}

/// The words of an expectation, which end with the line or at one of the keywords that may follow it.
struct Clause<'a, 'b> {
    words: &'a mut Words<'b>,
    ends: &'a [&'static str],
}

impl Clause<'_, '_> {
    fn is_done(&self) -> bool {
        self.words.is_done() || self.words.clone().accept(self.ends).is_some()
    }

    fn optional_name(&mut self) -> Read<Option<String>> {
        (!self.is_done()).then(|| self.words.name()).transpose()
    }

    fn option(&mut self, options: &[&'static str]) -> Read<Option<&'static str>> {
        let what = "an option (a name with spaces needs quotes)";
        (!self.is_done()).then(|| self.words.keyword(what, &[options, self.ends].concat())).transpose()
    }

    fn tolerance(&mut self, default: f64) -> Read<f64> {
        let at_least_0 = |word: &str| word.parse().ok().filter(|number: &f64| *number >= 0.0 && number.is_finite());
        self.option(&["within"])?.map_or(Ok(default), |_| self.words.read("a number from 0 up", at_least_0))
    }

    /// At the end of a line, a text needs no quotes.
    fn text(&mut self) -> Read<String> {
        if self.ends.is_empty() { self.words.rest() } else { self.words.name() }
    }
}

impl Expectation {
    /// Reads up to the end of the line, or to one of the keywords in `ends`.
    pub(super) fn read(words: &mut Words<'_>, ends: &[&'static str]) -> Read<Self> {
        let is_negated = words.accept(&["no"]).is_some();
        let verb = words.verb("something to expect", FORMS)?;
        let mut clause = Clause { words, ends };
        let subject = match verb {
            "state" => match (clause.words.name()?, clause.optional_name()?) {
                (layer, Some(state)) => Subject::State { layer: Some(layer), state },
                (state, None) => Subject::State { layer: None, state },
            },
            "input" => Subject::Input {
                input: clause.words.name()?,
                operator: clause.words.accept(OPERATORS).or(clause.words.accept(&["="]).map(|_| "==")).unwrap_or("=="),
                value: clause.words.name()?,
                tolerance: clause.tolerance(INPUT_TOLERANCE)?,
            },
            "event" => {
                let (event, mut payload, mut times) = (clause.words.name()?, Payload::default(), None);
                while let Some(option) = clause.option(&["times", "int", "float", "string"])? {
                    match option {
                        "times" => times = Some(clause.words.whole()?),
                        "int" => payload.int = Some(clause.words.number()?),
                        "float" => payload.float = Some(clause.words.number()?),
                        _ => payload.string = Some(clause.words.name()?),
                    }
                }
                Subject::Event { event, payload, times }
            }
            "sound" => Subject::Sound {
                sound: clause.words.name()?,
                times: clause.option(&["times"])?.map(|_| clause.words.whole()).transpose()?,
            },
            "error" => Subject::Error { containing: if clause.is_done() { String::new() } else { clause.text()? } },
            "text" => Subject::Text { slot: clause.words.name()?, text: clause.text()? },
            "attachment" => Subject::Attachment { slot: clause.words.name()?, key: clause.optional_name()? },
            "bone" => Subject::Bone {
                bone: clause.words.name()?,
                position: clause.words.numbers()?,
                tolerance: clause.tolerance(BONE_TOLERANCE)?,
            },
            "animation" => Subject::Animation {
                animation: clause.words.name()?,
                track: clause.option(&["track"])?.map(|_| clause.words.whole()).transpose()?,
            },
            "no" => return Err(clause.words.typo("one `no` is enough")),
            _ => return Err(clause.words.typo("a picture goes only in `expect picture FILE`")),
        };
        Ok(Self { subject, is_negated })
    }
}

/// As it follows "expected".
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |times: &Option<usize>| times.map(|times| format!(" {}", counted(times))).unwrap_or_default();
        f.write_str(if self.is_negated { "no " } else { "" })?;
        match &self.subject {
            Subject::State { layer: Some(layer), state } => write!(f, "state {state:?} in the layer {layer:?}"),
            Subject::State { layer: None, state } => write!(f, "state {state:?}"),
            Subject::Input { input, operator, value, .. } => write!(f, "input {input} {operator} {value}"),
            Subject::Event { event, payload: Payload { int, float, string }, times } => {
                write!(f, "event {event:?}")?;
                int.iter().try_for_each(|int| write!(f, " with int {int}"))?;
                float.iter().try_for_each(|float| write!(f, " with float {float}"))?;
                string.iter().try_for_each(|string| write!(f, " with string {string:?}"))?;
                f.write_str(&count(times))
            }
            Subject::Sound { sound, times } => write!(f, "sound {sound:?}{}", count(times)),
            Subject::Error { containing } if containing.is_empty() => write!(f, "script error"),
            Subject::Error { containing } => write!(f, "script error with {containing:?}"),
            Subject::Text { slot, text } => write!(f, "text {text:?} in the slot {slot:?}"),
            Subject::Attachment { slot, key: Some(key) } => write!(f, "attachment {key:?} in the slot {slot:?}"),
            Subject::Attachment { slot, key: None } => write!(f, "attachment in the slot {slot:?}"),
            Subject::Bone { bone, position: [x, y], tolerance } => {
                write!(f, "bone {bone:?} within {tolerance} of ({x}, {y})")
            }
            Subject::Animation { animation, track: Some(track) } => {
                write!(f, "animation {animation:?} on track {track}")
            }
            Subject::Animation { animation, track: None } => write!(f, "animation {animation:?} on a track"),
        }
    }
}

pub(super) fn counted(times: usize) -> String {
    if times == 1 { "once".into() } else { format!("{times} times") }
}
