//! Whether an expectation holds, and if not, what is there instead.

use std::collections::BTreeMap;

use ossein::{Event, InputKind, LayerInfo, Notice, Player, Value};

use super::Failure;
use super::expectation::{Expectation, Payload, Subject, counted};
use super::heard::Heard;
use crate::describe::{self, name_or_id};
use crate::json;
use crate::step::typed_value;

const THE_DOCUMENT: &str = "the document";

/// What a player calls the state of a layer that has ended.
const EXIT: &str = "exit";

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub player: &'a Player,
    pub heard: &'a Heard,
}

impl<'a> Judge<'a> {
    /// Refuses names that nothing has. With `no`, a typo would otherwise pass for ever.
    pub(super) fn check_names(self, expectation: &Expectation) -> Result<(), Failure> {
        let document = self.player.document();
        match &expectation.subject {
            Subject::State { layer, state } => self.layers_with(layer.as_deref(), state).map(drop),
            Subject::Event { event, .. } => {
                let defined: Vec<_> = document.events().collect();
                let is_known = defined.iter().any(|each| is_named(each, event))
                    || self.heard.event_names.contains(event)
                    || self.player.scripts_mention(&format!("\"{event}\""))
                    || self.player.scripts_mention(&format!("'{event}'"))
                    || self.player.scripts_mention(&format!("`{event}`"));
                let names = defined.iter().map(|each| name_or_id(each.name(), each.id()));
                if is_known { Ok(()) } else { Err(Failure::unknown("event", event, THE_DOCUMENT, names)) }
            }
            Subject::Sound { sound, .. } => {
                let sounds = &document.audio().sounds;
                let labels = sounds.iter().map(|each| &**each).chain(self.heard.sounds());
                if labels.into_iter().any(|each| each.name == *sound || *each.id == **sound) {
                    return Ok(());
                }
                let names = sounds.iter().map(|each| name_or_id(&each.name, &each.id));
                Err(Failure::unknown("sound", sound, THE_DOCUMENT, names))
            }
            Subject::Attachment { slot, key: Some(key) } => {
                known("attachment", key, &format!("slot {slot:?}"), document.slot(slot)?.attachments())
            }
            Subject::Animation { animation, .. } => {
                known("animation", animation, THE_DOCUMENT, document.animations().map(|each| each.name).collect())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn holds(self, expectation: &Expectation) -> Result<bool, Failure> {
        let Self { player, heard } = self;
        let is_so = match &expectation.subject {
            Subject::State { layer, state } => {
                let mut layers = player.states().filter(|each| layer.as_ref().is_none_or(|layer| layer == each.layer));
                let left_by = |layer: &str| heard.entered.iter().any(|(each, to)| **each == *layer && **to == **state);
                layers.any(|each| each.state == Some(state) || (each.state == Some(EXIT) && left_by(each.layer)))
            }
            Subject::Input { input, operator, value, tolerance } => self.compare(input, operator, value, *tolerance)?,
            Subject::Event { event, payload, times } => {
                let count = heard.events().filter(|each| is_named(each, event) && carries(each, payload)).count();
                self.is_as_often(count, *times, expectation)?
            }
            Subject::Sound { sound, times } => {
                let count = heard.sounds().filter(|each| each.name == *sound || *each.id == **sound).count();
                self.is_as_often(count, *times, expectation)?
            }
            Subject::Error { containing } => heard.errors().any(|error| error.to_string().contains(containing)),
            Subject::Text { slot, text } => player.slot(slot)?.text().as_ref() == Some(text),
            Subject::Attachment { slot, key } => {
                self.shown_in(slot)?.is_some_and(|shown| key.as_ref().is_none_or(|key| key == shown))
            }
            Subject::Bone { bone, position, tolerance } => {
                distance(player.bone(bone)?.world().position(), *position) <= *tolerance
            }
            Subject::Animation { animation, track } => player
                .tracks()
                .any(|each| each.animation == Some(animation) && track.is_none_or(|track| track == each.number)),
        };
        Ok(is_so != expectation.is_negated)
    }

    /// The report of an expectation that does not hold. `when` follows what was expected.
    pub(super) fn report(self, expectation: &Expectation, when: &str) -> Result<Failure, Failure> {
        let found = self.found(&expectation.subject)?;
        let mut failure = Failure::failed(format!("expected {expectation}{when}, found {found}"));
        if let Subject::State { layer, state } = &expectation.subject {
            for (index, layer) in self.layers_with(layer.as_deref(), state)? {
                let reasons = self.player.explain(index);
                let none = reasons.is_empty().then(|| "no transition leads on from here".to_owned());
                failure = failure.with(format!("why {} did not move on", layer.name), reasons.into_iter().chain(none));
            }
        }
        Ok(failure)
    }

    fn found(self, subject: &Subject) -> Result<String, Failure> {
        let Self { player, heard } = self;
        Ok(match subject {
            Subject::State { layer, state } => {
                let layers = self.layers_with(layer.as_deref(), state)?;
                let active = layers.iter().filter_map(|(index, _)| player.states().nth(*index));
                listed(active.map(|each| format!("{} = {}", each.layer, each.state.unwrap_or("(not started)"))))
            }
            Subject::Input { input, .. } => json::value(player.input(input)?).to_string(),
            Subject::Event { .. } => tally(heard.events().map(describe::event)),
            Subject::Sound { .. } => tally(heard.sound_names().map(String::from)),
            Subject::Error { .. } => tally(heard.errors().map(ToString::to_string)),
            Subject::Text { slot, .. } => {
                player.slot(slot)?.text().map_or("no text there".into(), |text| describe::quoted(&text).to_string())
            }
            Subject::Attachment { slot, .. } => listed(self.shown_in(slot)?.map(|key| format!("{key:?}"))),
            Subject::Bone { bone, position, .. } => {
                let [x, y] = player.bone(bone)?.world().position();
                format!("it at ({x:.4}, {y:.4}), {:.4} away", distance([x, y], *position))
            }
            Subject::Animation { .. } => listed(
                player.tracks().filter_map(|each| Some(format!("{:?} on track {}", each.animation?, each.number))),
            ),
        })
    }

    /// The layers that could be in a state, with their places.
    fn layers_with(self, layer: Option<&str>, state: &str) -> Result<Vec<(usize, LayerInfo<'a>)>, Failure> {
        let machine = self.player.machine().ok_or(ossein::Error::NoMachine)?;
        if let Some(layer) = layer {
            self.player.state(layer)?;
        }
        let named = || machine.layers().enumerate().filter(|(_, each)| layer.is_none_or(|layer| layer == each.name));
        let layers: Vec<_> = named().filter(|(_, each)| state == EXIT || each.states.contains(&state)).collect();
        if layers.is_empty() {
            let within = layer.map_or(format!("machine {:?}", machine.name()), |layer| format!("layer {layer:?}"));
            return Err(Failure::unknown("state", state, &within, named().flat_map(|(_, each)| each.states)));
        }
        Ok(layers)
    }

    /// The key of what a slot shows. One that the skin has nothing for shows nothing.
    fn shown_in(self, slot: &str) -> Result<Option<&'a str>, Failure> {
        let slot = self.player.slot(slot)?;
        Ok(slot.attachment_id().and(slot.attachment()))
    }

    fn compare(self, input: &str, operator: &str, text: &str, tolerance: f64) -> Result<bool, Failure> {
        let handle = self.player.input_handle(input)?;
        let mut inputs = self.player.machine().into_iter().flat_map(|machine| machine.inputs());
        if inputs.any(|each| each.handle == handle && each.kind == InputKind::Trigger) {
            let message = format!("{input:?} is a trigger, which keeps no value; expect the state that it leads to");
            return Err(Failure::unusable(message).blaming(input));
        }
        let (found, wanted) = (self.player.input(handle)?, typed_value(self.player, input, text)?);
        let is_equal = match (found, &wanted) {
            (Value::Number(found), Value::Number(wanted)) => (found - wanted).abs() <= tolerance,
            _ => *found == wanted,
        };
        Ok(match (operator, wanted.as_number()) {
            ("==", _) => is_equal,
            ("!=", _) => !is_equal,
            ("<", Some(bound)) => found.to_number() < bound,
            ("<=", Some(bound)) => found.to_number() <= bound,
            (">", Some(bound)) => found.to_number() > bound,
            (_, Some(bound)) => found.to_number() >= bound,
            (_, None) => return Err(Failure::unusable(format!("`{operator}` needs a number input")).blaming(operator)),
        })
    }

    fn is_as_often(self, count: usize, times: Option<usize>, expectation: &Expectation) -> Result<bool, Failure> {
        let needs_all = times.is_some() || expectation.is_negated;
        if needs_all && self.heard.notices.iter().any(|notice| matches!(notice, Notice::Dropped(_))) {
            return Err(Failure::failed("this cannot be counted: one frame reported more than a player's queue holds"));
        }
        Ok(times.map_or(count > 0, |times| count == times))
    }
}

fn known(kind: &str, name: &str, within: &str, names: Vec<&str>) -> Result<(), Failure> {
    if names.contains(&name) { Ok(()) } else { Err(Failure::unknown(kind, name, within, names)) }
}

fn is_named(event: &Event, name: &str) -> bool {
    event.name() == name || event.id() == name
}

fn carries(event: &Event, Payload { int, float, string }: &Payload) -> bool {
    // A Spine export holds its numbers in 32 bits.
    let is_near = |found: f64, wanted: f64| (found - wanted).abs() <= wanted.abs() * f64::from(f32::EPSILON);
    int.is_none_or(|int| int == event.int())
        && float.is_none_or(|float| is_near(event.float(), float))
        && string.as_ref().is_none_or(|string| string == event.string())
}

fn distance(one: [f64; 2], other: [f64; 2]) -> f64 {
    let [x, y] = [one[0] - other[0], one[1] - other[1]];
    (x * x + y * y).sqrt()
}

fn listed(entries: impl IntoIterator<Item = String>) -> String {
    const MAX_LISTED: usize = 10;
    let entries: Vec<_> = entries.into_iter().collect();
    match entries.len() {
        0 => "none".into(),
        1..=MAX_LISTED => entries.join(", "),
        count => format!("{} and {} more", entries[..MAX_LISTED].join(", "), count - MAX_LISTED),
    }
}

fn tally(entries: impl Iterator<Item = String>) -> String {
    let mut counts = BTreeMap::new();
    entries.for_each(|entry| *counts.entry(entry).or_insert(0) += 1);
    listed(counts.into_iter().map(|(entry, count)| format!("{entry} {}", counted(count))))
}
