//! Bones, slots and events.

use super::Reader;
use crate::format::json::quoted;
use crate::format::node::Node;
use crate::format::spine::enumerations::{BLEND_MODES, INHERIT_MODES};
use crate::format::spine::export::{Bone, Event, Inherit, Payload, Slot};
use crate::model::BlendMode;
use crate::{Color, LocalTransform};

impl<'a> Reader<'a> {
    pub(super) fn bone(&self, index: usize, node: Node<'a>) -> Option<Bone<'a>> {
        let name = node.name()?;
        let parent = self.bones.in_optional_field(node, "parent");
        if parent.is_some_and(|parent| parent >= index) {
            let message = format!("the parent of {} is not an earlier bone; list parents first", quoted(name));
            node.at("parent").error("bad-order", message);
            return None;
        }
        let [x, y, rotation, shear_x, shear_y] = node.floats(["x", "y", "rotation", "shearX", "shearY"], 0.0);
        let [scale_x, scale_y] = node.floats(["scaleX", "scaleY"], 1.0);
        Some(Bone {
            name,
            parent,
            length: node.float("length", 0.0),
            setup: LocalTransform { x, y, rotation, scale_x, scale_y, shear_x, shear_y },
            inherit: node.one_of("inherit", &INHERIT_MODES, Inherit::Normal),
            needs_skin: node.flag("skin"),
        })
    }

    pub(super) fn slot(&self, node: Node<'a>) -> Option<Slot<'a>> {
        Some(Slot {
            name: node.name()?,
            bone: self.bones.in_field(node, "bone")?,
            color: node.color("color").unwrap_or(Color::WHITE),
            dark: node.color("dark").map(|dark| Color { a: 1.0, ..dark }),
            attachment: node.word("attachment"),
            blend: node.one_of("blend", &BLEND_MODES, BlendMode::Normal),
        })
    }
}

pub(super) fn event<'a>(name: &'a str, node: Node<'a>) -> Option<Event<'a>> {
    let audio = node.word("audio");
    let defaults = Payload { int: 0.0, float: 0.0, string: "", volume: 1.0, balance: 0.0 };
    Some(Event { name: node.named(name)?, payload: payload(node, defaults, audio.is_some()), audio })
}

/// That of an event's definition, or of one of its keys.
pub(super) fn payload<'a>(node: Node<'a>, defaults: Payload<'a>, has_audio: bool) -> Payload<'a> {
    Payload {
        int: node.float("int", defaults.int),
        float: node.float("float", defaults.float),
        string: node.text("string").unwrap_or(defaults.string),
        volume: if has_audio { node.float("volume", defaults.volume) } else { 0.0 },
        balance: if has_audio { node.float("balance", defaults.balance) } else { 0.0 },
    }
}
