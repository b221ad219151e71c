//! Setting and testing inputs, and keeping those that are mute switches in step with the mixer.

use ossein_core::Value;
use ossein_core::model::machine::{Condition, InputKind, Mute, Test};
use ossein_core::model::{Id, InputId};

use crate::context::Context;

impl Context<'_> {
    /// Converts the value to the input's type. Returns false, and changes nothing, if that gives no finite number.
    pub(crate) fn set_input(&mut self, id: InputId, value: &Value) -> bool {
        let input = &self.definition.inputs[id];
        let value = match (input.kind, value) {
            (InputKind::Bool, Value::Text(text)) => Value::Bool(text == "true"),
            (InputKind::Bool, _) => Value::Bool(value.is_truthy()),
            (InputKind::Number, _) if value.to_number().is_finite() => Value::Number(value.to_number()),
            (InputKind::Number, _) => return false,
            (InputKind::Text, Value::Text(_)) => value.clone(),
            (InputKind::Text, _) => Value::Text(value.with_text(|text| self.shared.strings.share(text))),
            _ => {
                self.fire(id);
                return true;
            }
        };
        if value != self.shared.values[id] {
            if let Some(mute) = &input.mutes {
                self.send_mute(mute, value.is_truthy());
            }
            self.outlet.notices.input_changed(self.definition.inputs.name(id), value.clone());
            self.store(id, value);
        }
        true
    }

    pub(crate) fn store(&mut self, id: InputId, value: Value) {
        let input = &self.definition.inputs[id];
        if input.smoothing.is_none() || !self.shared.start_easing(id) {
            input.shown_as.iter().for_each(|&name| self.skeleton.publish_text(name, value.clone()));
        }
        self.shared.values[id] = value;
        self.shared.is_stirred = true;
    }

    pub(crate) fn fire(&mut self, id: InputId) {
        (self.shared.armed[id], self.shared.is_stirred) = (true, true);
        self.note_trigger(id);
        self.outlet.notices.input_fired(self.definition.inputs.name(id));
    }

    /// Sets a mute, or toggles it for `None`, through the input that owns it if there is one.
    pub(crate) fn request_mute(&mut self, mute: &Mute, muted: Option<bool>) {
        let muted = muted.unwrap_or_else(|| !self.is_muted(mute));
        let owner = self.definition.inputs.entries().find(|(_, input)| input.mutes.as_ref() == Some(mute));
        match owner {
            Some((id, _)) if self.shared.values[id] != Value::Bool(muted) => {
                _ = self.set_input(id, &Value::Bool(muted))
            }
            _ => self.send_mute(mute, muted),
        }
    }

    /// At the start, whichever of an input and its mute says "muted" wins.
    pub(crate) fn align_mutes(&mut self) {
        for (id, input) in self.definition.inputs.entries() {
            match &input.mutes {
                Some(mute) if self.shared.values[id] == Value::Bool(true) => self.send_mute(mute, true),
                Some(mute) if self.is_muted(mute) => self.store(id, Value::Bool(true)),
                _ => {}
            }
        }
    }

    fn is_muted(&self, mute: &Mute) -> bool {
        self.outlet.ledger.is_muted(&self.model.audio, mute.bus.as_deref())
    }

    fn send_mute(&mut self, mute: &Mute, muted: bool) {
        self.outlet.ledger.set_muted(mute.bus.as_ref(), muted, self.outlet.notices.audio());
    }
}

/// `values` and `armed` are by input.
#[inline]
pub(crate) fn holds(Condition { input, test }: &Condition, values: &[Value], armed: &[bool]) -> bool {
    let value = &values[input.to_index()];
    match (test, value) {
        (Test::Fired, _) => armed[input.to_index()],
        (Test::Equal(Value::Number(wanted)), Value::Number(number)) => (number - wanted).abs() < 1e-9,
        (Test::Equal(wanted), _) => value == wanted,
        (Test::Unequal(unwanted), _) => value != unwanted,
        (Test::Text { text, equal }, _) => value.with_text(|own| text == own) == *equal,
        (Test::Less(bound), _) => value.to_number() < *bound,
        (Test::AtMost(bound), _) => value.to_number() <= *bound,
        (Test::Greater(bound), _) => value.to_number() > *bound,
        (Test::AtLeast(bound), _) => value.to_number() >= *bound,
    }
}
