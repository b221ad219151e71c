//! The steps that work a pointer.

use ossein::{Player, PointerEvent};

use crate::StepError;
use crate::interior::interior_point;
use crate::step::FORMS;
use crate::words::{Read, Words};

/// All but the last can follow `pointer ID`.
pub(crate) const VERBS: [&str; 9] = ["down", "up", "move", "hover", "click", "drag", "leave", "cancel", "pointer"];

/// What one pointer does within a frame.
pub(crate) struct Gesture {
    pointer: u64,
    motion: Motion,
}

enum Motion {
    One(PointerEvent),
    Hover(String),
    Click(String),
    Drag { from: Start, is_relative: bool, end: [f64; 2] },
}

enum Start {
    Point([f64; 2]),
    Slot(String),
}

impl Gesture {
    /// Reads the rest of a line that starts with one of the [`VERBS`].
    pub(crate) fn read(verb: &'static str, words: &mut Words<'_>) -> Read<Self> {
        let motion = match verb {
            "down" => Motion::One(PointerEvent::Down(words.numbers()?)),
            "up" => Motion::One(PointerEvent::Up(words.numbers()?)),
            "move" => Motion::One(PointerEvent::Move(words.numbers()?)),
            "leave" => Motion::One(PointerEvent::Leave),
            "cancel" => Motion::One(PointerEvent::Cancel),
            "hover" => Motion::Hover(words.rest()?),
            "click" => Motion::Click(words.rest()?),
            "drag" => read_drag(words)?,
            _ => {
                let pointer = words.whole()?;
                let is_motion =
                    |form: &&str| VERBS[..VERBS.len() - 1].contains(&form.split(' ').next().unwrap_or(form));
                let forms: Vec<_> = FORMS.iter().copied().filter(is_motion).collect();
                return Ok(Self { pointer, ..Self::read(words.verb("a step of a pointer", &forms)?, words)? });
            }
        };
        Ok(Self { pointer: 0, motion })
    }

    pub(crate) fn perform(&self, player: &mut Player) -> Result<(), StepError> {
        use PointerEvent::{Down, Move, Up};
        let events = match &self.motion {
            Motion::One(event) => vec![*event],
            Motion::Hover(slot) => vec![Move(point_in(player, slot)?)],
            Motion::Click(slot) => point_in(player, slot).map(|point| vec![Down(point), Up(point)])?,
            Motion::Drag { from, is_relative, end } => {
                let from = match from {
                    Start::Point(point) => *point,
                    Start::Slot(slot) => point_in(player, slot)?,
                };
                let to = if *is_relative { [from[0] + end[0], from[1] + end[1]] } else { *end };
                vec![Down(from), Move(to), Up(to)]
            }
        };
        events.into_iter().for_each(|event| _ = player.pointer(self.pointer, event));
        Ok(())
    }
}

/// `to` may be left out. A slot's name may be a number, so it is what follows that tells it from a point.
fn read_drag(words: &mut Words<'_>) -> Read<Motion> {
    let mut ahead = words.clone();
    let is_point = ahead.numbers::<2>().is_ok() && ahead.word().is_ok() && !ahead.is_done();
    let from = if is_point { Start::Point(words.numbers()?) } else { Start::Slot(words.name()?) };
    Ok(Motion::Drag { from, is_relative: words.accept(&["to", "by"]) == Some("by"), end: words.numbers()? })
}

fn point_in(player: &Player, slot: &str) -> Result<[f64; 2], StepError> {
    interior_point(&player.slot(slot)?.hit_area()).ok_or_else(|| StepError::NoHitArea(slot.into()))
}

#[cfg(test)]
mod tests {
    use ossein::Document;

    use super::*;
    use crate::Step;

    const DOCUMENT: &str = r#"{"format": "openbone", "skeleton": {
        "bones": [{"name": "root"}], "slots": [{"name": "7", "bone": "root", "attachment": "box"}],
        "skins": [{"name": "default", "attachments": {"7": {"box": {"type": "shape", "x": 5, "width": 4, "height": 4}}}}]
    }}"#;

    #[test]
    fn a_drag_starts_in_a_slot_or_at_a_point_and_ends_at_a_point_or_an_offset() {
        let document = Document::loader().load(DOCUMENT.as_bytes()).unwrap();
        for (line, calls) in [
            ("drag 7 to 1 2", "down 5 0, move 1 2, up 1 2"),
            ("drag 7 1 2", "down 5 0, move 1 2, up 1 2"),
            ("drag 7 by 1 2", "down 5 0, move 6 2, up 6 2"),
            ("drag 7 8 1 2", "down 7 8, move 1 2, up 1 2"),
            ("pointer 3 drag 7 8 by 1 2", "pointer 3 down 7 8, pointer 3 move 8 10, pointer 3 up 8 10"),
        ] {
            let mut player = Player::builder(&document).record(true).build().unwrap();
            line.parse::<Step>().unwrap().apply(&mut player).unwrap();
            assert_eq!(Vec::from_iter(player.recording("").unwrap().lines().skip(1)).join(", "), calls);
        }
    }

    #[test]
    fn only_a_pointer_s_own_steps_take_an_id() {
        for line in ["pointer 1 fire go", "pointer 1 pointer 2 leave"] {
            assert!(line.parse::<Step>().unwrap_err().to_string().contains("is not a step of a pointer"), "{line}");
        }
    }
}
