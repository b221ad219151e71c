//! What timelines write to, and the values of their keys.

use super::Loader;
use super::rig::{INHERIT_MODES, bone_properties};
use crate::Color;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::model::{EmitterId, Inherit, Keys, NumberTarget, SlotId};

impl<'a> Loader<'a> {
    /// `None` if the timeline can have no effect.
    pub(super) fn read_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        type Reader<'a> = fn(&mut Loader<'a>, Node<'a>) -> Option<Keys>;
        let targets: [(&str, Reader<'a>); 10] = [
            ("bone", Self::read_bone_keys),
            ("slot", Self::read_slot_keys),
            ("ik", Self::read_constraint_keys),
            ("transform", Self::read_constraint_keys),
            ("path", Self::read_constraint_keys),
            ("physics", Self::read_constraint_keys),
            ("deform", Self::read_deform_keys),
            ("sequence", Self::read_sequence_keys),
            ("particles", Self::read_emitter_keys),
            ("drawOrder", Self::read_draw_order_keys),
        ];
        timeline.required("target")?.as_choice(&targets)?(self, timeline)
    }

    fn read_bone_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let bone = timeline.required_reference("id", "bone", &self.model.bones)?;
        if timeline.text("property") == Some("inherit") {
            self.model.bones[bone].parent?; // A bone without a parent is always normal.
            return Some(Keys::Inherit(
                bone,
                values(timeline, |value| value.as_choice(INHERIT_MODES), Inherit::Normal),
            ));
        }
        let property = timeline.required("property")?.as_choice(&bone_properties())?;
        Some(Keys::Bone { bone, property, adds: true, values: numbers(timeline) })
    }

    fn read_slot_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let slot = self.timeline_slot(timeline)?;
        let colors = |fallback| values(timeline, Node::as_color, fallback);
        let properties = ["attachment", "color", "dark"].map(|name| (name, name));
        Some(match timeline.choice_or_first("property", &properties) {
            "color" => Keys::Color(slot, colors(Color::WHITE)),
            "dark" => Keys::Dark(slot, colors(Color::BLACK)),
            _ => {
                let key = |value: Node<'a>| {
                    let name = value.as_text()?;
                    if !name.is_empty() && !self.model.slots[slot].keys.contains_key(name) {
                        value.warn_unknown("attachment, in any skin, under the key");
                    }
                    Some(self.model.intern_key(slot, name))
                };
                Keys::Attachment(slot, optional_values(timeline, key).collect())
            }
        })
    }

    fn read_constraint_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let (constraint, index) = self.live_value(timeline, "id")?;
        let target = match timeline.text("property") {
            Some("bend" | "stretch" | "compress") => NumberTarget::LiveSwitch(constraint, index),
            _ => NumberTarget::Live(constraint, index),
        };
        Some(Keys::Number(target, numbers(timeline)))
    }

    fn read_deform_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let (slot, name) = (self.timeline_slot(timeline)?, timeline.required("attachment")?);
        let Some(&(deform, size)) = self.deforms.get(&(slot, name.as_text()?)) else {
            name.warn_unknown("mesh, path or bounding box on this slot named");
            return None;
        };
        let run = |value: Node<'a>| {
            Some(self.model.add_run(0, value.entries().take(size).map(|entry| entry.as_number().unwrap_or(0.0) as f32)))
        };
        Some(Keys::Deform(deform, optional_values(timeline, run).map(Option::unwrap_or_default).collect()))
    }

    fn read_sequence_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let (slot, name) = (self.timeline_slot(timeline)?, timeline.required("attachment")?);
        let Some(&counter) = self.counters.get(&(slot, name.as_text()?)) else {
            name.warn_unknown("sequence on this slot named");
            return None;
        };
        Some(Keys::Number(NumberTarget::SequenceCounter(counter), numbers(timeline)))
    }

    fn read_emitter_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let emitter = self.emitter(self.timeline_slot(timeline)?, timeline.at("id"))?;
        let is_on = |value: Node<'a>| (*value.json != Json::Null).then(|| value.as_value().is_truthy());
        Some(match timeline.choice_or_first("property", &[("rate", false), ("emitting", true)]) {
            true => Keys::Emitting(emitter, optional_values(timeline, is_on).collect()),
            false => Keys::Number(NumberTarget::EmitterRate(emitter), numbers(timeline)),
        })
    }

    /// The listed slots refill their own setup positions, lowest first.
    fn read_draw_order_keys(&mut self, timeline: Node<'a>) -> Option<Keys> {
        let orders = timeline.objects("keys").map(|key| {
            let listed = key.references("value", "slot", &self.model.slots);
            let mut positions = listed.clone();
            positions.sort();
            positions.dedup();
            positions.into_iter().zip(listed).filter(|(position, slot)| position != slot).collect()
        });
        Some(Keys::DrawOrder(orders.collect()))
    }

    fn timeline_slot(&self, timeline: Node<'a>) -> Option<SlotId> {
        timeline.required_reference("id", "slot", &self.model.slots)
    }

    pub(super) fn emitter(&self, slot: SlotId, reference: Node<'a>) -> Option<EmitterId> {
        let emitter = self.model.slots[slot].emitter;
        if emitter.is_none() {
            reference.warn_unknown("particle emitter on the slot");
        }
        emitter
    }
}

fn optional_values<'a, T>(
    timeline: Node<'a>,
    mut read: impl FnMut(Node<'a>) -> Option<T>,
) -> impl Iterator<Item = Option<T>> {
    timeline.objects("keys").map(move |key| read(key.field("value")?))
}

fn values<'a, T: Copy>(timeline: Node<'a>, read: impl Fn(Node<'a>) -> Option<T>, fallback: T) -> Box<[T]> {
    let value_of = |key: Node<'a>| {
        if key.field("value").is_none_or(|value| *value.json == Json::Null) {
            key.warn("missing-field", "this key has no `value`; add one");
        }
        key.field("value").and_then(&read).unwrap_or(fallback)
    };
    timeline.objects("keys").map(value_of).collect()
}

fn numbers(timeline: Node<'_>) -> Box<[f64]> {
    values(
        timeline,
        |value| if let Json::Bool(flag) = value.json { Some(f64::from(*flag)) } else { value.as_number() },
        0.0,
    )
}
