//! What a user does to a player, as a line of text.

use std::str::FromStr;

use ossein::{InputKind, Player, Value};

use crate::interior::interior_point;

const FORMS: [&str; 10] = [
    "set INPUT VALUE",
    "fire INPUT",
    "down X Y",
    "up X Y",
    "move X Y",
    "hover SLOT",
    "click SLOT",
    "leave",
    "skin NAME",
    "text SLOT TEXT",
];

/// Something that a user does. It is parsed from a line such as `set speed 0.8` or `click "start button"`.
///
/// A name with spaces goes in quotes, unless it is the last thing on the line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// `set INPUT VALUE`. The value is read by the input's type.
    Set(String, String),
    /// `fire INPUT`
    Fire(String),
    /// `down X Y`, in skeleton space.
    Down([f64; 2]),
    /// `up X Y`
    Up([f64; 2]),
    /// `move X Y`
    Move([f64; 2]),
    /// `hover SLOT`: a move to a point well inside the slot's hit area.
    Hover(String),
    /// `click SLOT`: a press and a release at such a point.
    Click(String),
    /// `leave`
    Leave,
    /// `skin NAME`
    Skin(String),
    /// `text SLOT TEXT`
    Text(String, String),
}

/// Why a step could not be read or carried out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// The first word is not that of any step.
    #[error("{0:?} is not a step; write one of: {forms}", forms = FORMS.join(", "))]
    Unknown(String),
    /// The rest of the line does not fit the step, whose form this is.
    #[error("write this step as `{0}`")]
    Malformed(&'static str),
    /// The value does not suit the input.
    #[error("the input {input:?} takes {wanted}, not {value:?}")]
    #[non_exhaustive]
    BadValue {
        /// The input.
        input: String,
        /// What was given.
        value: String,
        /// What it takes.
        wanted: &'static str,
    },
    /// The slot, which this names, has nothing that the pointer could hit.
    #[error("the slot {0:?} has no hit area at this moment; it needs a bounding box, or to show something")]
    NoHitArea(String),
    /// The player refused it.
    #[error(transparent)]
    Player(#[from] ossein::Error),
}

impl FromStr for Step {
    type Err = StepError;

    fn from_str(line: &str) -> Result<Self, StepError> {
        let (verb, rest) = first_word(line);
        let form = FORMS.into_iter().find(|form| first_word(form).0 == verb);
        let form = form.ok_or_else(|| StepError::Unknown(verb.into()))?;
        let name = || (!rest.is_empty()).then(|| unquoted(rest).to_owned());
        let name_and_text = || {
            let (name, text) = first_word(rest);
            (!text.is_empty()).then(|| (name.to_owned(), unquoted(text).to_owned()))
        };
        let point = || {
            let (x, y) = first_word(rest);
            Some([finite_number(x)?, finite_number(y)?])
        };
        let step = match verb {
            "set" => name_and_text().map(|(input, value)| Self::Set(input, value)),
            "fire" => name().map(Self::Fire),
            "down" => point().map(Self::Down),
            "up" => point().map(Self::Up),
            "move" => point().map(Self::Move),
            "hover" => name().map(Self::Hover),
            "click" => name().map(Self::Click),
            "skin" => name().map(Self::Skin),
            "text" => name_and_text().map(|(slot, text)| Self::Text(slot, text)),
            _ => rest.is_empty().then_some(Self::Leave),
        };
        step.ok_or(StepError::Malformed(form))
    }
}

impl Step {
    /// Does it to a player. The pose shows the result after the next frame.
    pub fn apply(&self, player: &mut Player) -> Result<(), StepError> {
        match self {
            Self::Set(input, text) => player.set(input, typed_value(player, input, text)?)?,
            Self::Fire(input) => player.fire(input)?,
            &Self::Down([x, y]) => player.pointer_down(x, y),
            &Self::Up([x, y]) => player.pointer_up(x, y),
            &Self::Move([x, y]) => player.pointer_move(x, y),
            Self::Hover(slot) | Self::Click(slot) => {
                let [x, y] =
                    interior_point(&player.slot(slot)?.hit_area()).ok_or_else(|| StepError::NoHitArea(slot.clone()))?;
                if matches!(self, Self::Hover(_)) {
                    player.pointer_move(x, y);
                } else {
                    player.pointer_down(x, y);
                    player.pointer_up(x, y);
                }
            }
            Self::Leave => player.pointer_leave(),
            Self::Skin(name) => player.set_skins_next_frame([name.as_str()])?,
            Self::Text(slot, text) => player.set_text(slot, Some(text))?,
        }
        Ok(())
    }
}

/// Stricter than the player's own conversion, under which a mistyped `ture` would be false.
fn typed_value(player: &Player, input: &str, text: &str) -> Result<Value, StepError> {
    let handle = player.input_handle(input)?;
    let kind =
        player.machine().and_then(|machine| machine.inputs().find(|each| each.handle == handle)).map(|each| each.kind);
    let (value, wanted) = match (kind, text) {
        (Some(InputKind::Number), _) => (finite_number(text).map(Value::from), "a number"),
        (Some(InputKind::Bool), "true" | "1") => return Ok(true.into()),
        (Some(InputKind::Bool), _) => (matches!(text, "false" | "0").then_some(false.into()), "true or false"),
        _ => return Ok(text.into()),
    };
    value.ok_or_else(|| StepError::BadValue { input: input.into(), value: text.into(), wanted })
}

fn finite_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The first word, which may be in quotes, and the rest of the line.
fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    let quoted = ['"', '\''].into_iter().find_map(|quote| line.strip_prefix(quote)?.split_once(quote));
    let (word, rest) = quoted.or_else(|| line.split_once(char::is_whitespace)).unwrap_or((line, ""));
    (word, rest.trim_start())
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_may_have_spaces() {
        assert_eq!("click start button".parse(), Ok(Step::Click("start button".into())));
        assert_eq!(" set 'top speed'  1 ".parse(), Ok(Step::Set("top speed".into(), "1".into())));
        assert_eq!("text label it's {n} now".parse(), Ok(Step::Text("label".into(), "it's {n} now".into())));
        assert_eq!(r#"text label """#.parse(), Ok(Step::Text("label".into(), String::new())));
    }

    #[test]
    fn a_malformed_step_is_shown_its_form() {
        for (line, form) in
            [("down 1", "down X Y"), ("up 1 2 3", "up X Y"), ("move nan 0", "move X Y"), ("leave now", "leave")]
        {
            assert_eq!(line.parse::<Step>(), Err(StepError::Malformed(form)));
        }
        assert_eq!("jump".parse::<Step>(), Err(StepError::Unknown("jump".into())));
    }
}
