//! Animations: which timelines they have, and what each is for.

use bumpalo::Bump;
use hashbrown::HashMap;

use super::constraints::{ik_channels, ik_switches_of, path_mixes};
use super::fields::every;
use super::keys::{self, KeyList};
use super::skins::Directory;
use super::{Reader, rig};
use crate::BoneProperty;
use crate::format::node::Node;
use crate::format::spine::checks;
use crate::format::spine::enumerations::{
    ATTACHMENT_TIMELINES, AttachmentTimeline, BONE_TIMELINES, BoneTimeline, ConstraintType, Enumeration, INHERIT_MODES,
    PATH_MIXES, PATH_TIMELINES, PHYSICS_MASS, PHYSICS_MIX, PHYSICS_TIMELINES, PhysicsTimeline, SLIDER_TIMELINES,
    SLOT_TIMELINES, SlotTimeline,
};
use crate::format::spine::export::{Animation, AttachmentIndex, Event, Inherit, Keys, Skin, Timeline};
use crate::format::spine::links::{Address, geometry_of};

/// What timelines can refer to.
pub(super) struct Targets<'r, 'a> {
    pub names: &'r Reader<'a>,
    pub directory: &'r Directory<'a>,
    pub skins: &'r [Skin<'a>],
    pub events: &'r [Event<'a>],
    pub arena: &'a Bump,
}

/// Those of one animation, in the order in which they are applied.
struct Timelines<'a> {
    all: Vec<Timeline<'a>>,
    arena: &'a Bump,
}

impl<'a> Timelines<'a> {
    /// Adds the timeline that a list of keys makes, unless the list is empty or has a fault.
    fn add(&mut self, list: Node<'a>, read: impl FnOnce(KeyList<'a>) -> Option<Keys<'a>>) {
        let timeline =
            KeyList::new(list, self.arena).and_then(|list| Some(Timeline { times: list.times()?, keys: read(list)? }));
        self.all.extend(timeline);
    }

    /// Adds those of a map from timeline names to lists of keys.
    fn add_named<T: Copy>(
        &mut self,
        map: Node<'a>,
        types: &Enumeration<T>,
        read: impl Fn(T, KeyList<'a>) -> Option<Keys<'a>>,
    ) {
        for (name, list) in map.as_map() {
            if let Some(of_type) = list.choose_or_skip(name, types) {
                self.add(list, |list| read(of_type, list));
            }
        }
    }
}

impl<'a> Targets<'_, 'a> {
    pub(super) fn animation(&self, name: &'a str, node: Node<'a>) -> Option<Animation<'a>> {
        let mut timelines = Timelines { all: Vec::new(), arena: self.arena };
        for (slot, map) in self.names.slots.in_keys(node.section("slots")) {
            timelines.add_named(map, &SLOT_TIMELINES, |of_type, list| slot_keys(slot, of_type, list));
        }
        for (bone, map) in self.names.bones.in_keys(node.section("bones")) {
            timelines.add_named(map, &BONE_TIMELINES, |of_type, list| bone_keys(bone, of_type, list));
        }
        self.add_constraint_timelines(node, &mut timelines);
        self.add_attachment_timelines(node, &mut timelines);
        if let Some(list) = node.given("drawOrder") {
            timelines.add(list, |list| self.draw_order_keys(list));
        }
        for folder in node.objects("drawOrderFolder").filter(|_| self.names.is_43()) {
            if let Some(list) = folder.given("keys") {
                timelines.add(list, |list| self.folder_keys(folder, list));
            }
        }
        if let Some(list) = node.given("events") {
            timelines.add(list, |list| self.event_keys(list));
        }
        Some(Animation { name: node.named(name)?, timelines: timelines.all })
    }

    fn add_constraint_timelines(&self, animation: Node<'a>, timelines: &mut Timelines<'a>) {
        let keyed = |of_type: ConstraintType| self.names.constraints(of_type).in_keys(animation.section(of_type.key()));
        let live = |constraint, first, curves| Some(Keys::Live { constraint: Some(constraint), first, curves });

        for (constraint, list) in keyed(ConstraintType::Ik) {
            timelines.add(list, |list| {
                let switches = list.keys().map(ik_switches_of).collect();
                Some(Keys::Ik { constraint, curves: list.curves(ik_channels)?, switches })
            });
        }
        for (constraint, list) in keyed(ConstraintType::Transform) {
            timelines.add(list, |list| live(constraint, 0, list.curves(|key| self.transform_mixes(key))?));
        }
        for (constraint, map) in keyed(ConstraintType::Path) {
            timelines.add_named(map, &PATH_TIMELINES, |first, list| {
                live(constraint, first, if first == PATH_MIXES { list.curves(path_mixes)? } else { list.values(0.0)? })
            });
        }
        for (name, map) in animation.map("physics") {
            let constraints = self.names.constraints(ConstraintType::Physics);
            // The empty name stands for all of them.
            let constraint = if name.is_empty() { None } else { constraints.find(name, map) };
            timelines.add_named(map, &PHYSICS_TIMELINES, |of_type, list| self.physics_keys(constraint, of_type, list));
        }
        for (constraint, map) in keyed(ConstraintType::Slider) {
            timelines.add_named(map, &SLIDER_TIMELINES, |first, list| live(constraint, first, list.values(1.0)?));
        }
    }

    fn transform_mixes(&self, key: Node<'a>) -> [f64; 6] {
        let [rotate, x, scale_x, shear_y] = key.floats(["mixRotate", "mixX", "mixScaleX", "mixShearY"], 1.0);
        [rotate, x, key.float("mixY", x), scale_x, key.float("mixScaleY", self.names.by_edition(scale_x, 1.0)), shear_y]
    }

    fn physics_keys(&self, constraint: Option<usize>, of_type: PhysicsTimeline, list: KeyList<'a>) -> Option<Keys<'a>> {
        let PhysicsTimeline::Live(first) = of_type else { return Some(Keys::PhysicsReset { constraint }) };
        let curves = list.values(if first == PHYSICS_MIX { self.names.by_edition(0.0, 1.0) } else { 0.0 })?;
        if first == PHYSICS_MASS {
            for (key, &mass) in list.keys().zip(curves.values) {
                key.at("value").check(checks::positive("mass", mass))?;
            }
        }
        Some(Keys::Live { constraint, first, curves })
    }

    fn add_attachment_timelines(&self, animation: Node<'a>, timelines: &mut Timelines<'a>) {
        for (skin, slots) in self.names.skins.in_keys(animation.section("attachments")) {
            for (slot, attachments) in self.names.slots.in_keys(slots) {
                for (key, map) in attachments.as_map() {
                    let Some(index) = map.check(self.directory.find(Address { skin, slot, key })) else { continue };
                    timelines.add_named(map, &ATTACHMENT_TIMELINES, |of_type, list| {
                        self.attachment_keys(index, of_type, list)
                    });
                }
            }
        }
    }

    fn attachment_keys(
        &self,
        attachment: AttachmentIndex,
        of_type: AttachmentTimeline,
        list: KeyList<'a>,
    ) -> Option<Keys<'a>> {
        let (_, geometry) = geometry_of(attachment, self.skins);
        Some(match of_type {
            AttachmentTimeline::Deform => {
                let length = list.node.check(checks::deform_length(geometry))?;
                let runs = every(list.keys().map(|key| keys::deform_run(key, length, self.arena)))?;
                Keys::Deform { attachment, runs, curves: list.curves_without_values(1)? }
            }
            AttachmentTimeline::Sequence => {
                list.node.check(checks::sequence_target(geometry))?;
                Keys::Sequence { attachment, keys: list.sequence_keys() }
            }
        })
    }

    fn draw_order_keys(&self, list: KeyList<'a>) -> Option<Keys<'a>> {
        let slots = &self.names.slots;
        let keys = list.draw_orders(slots.count(), |entry| slots.in_field(entry, "slot"))?;
        Some(Keys::DrawOrder { folder: None, keys })
    }

    fn folder_keys(&self, folder: Node<'a>, list: KeyList<'a>) -> Option<Keys<'a>> {
        let slots = self.names.slots.in_list(folder, "slots")?;
        folder.at("slots").check(checks::folder(&slots))?;
        let positions: HashMap<usize, usize> = slots.iter().copied().zip(0..).collect();
        let keys = list.draw_orders(slots.len(), |entry| {
            let position = positions.get(&self.names.slots.in_field(entry, "slot")?).copied();
            if position.is_none() {
                entry.at("slot").error("unknown-reference", "this slot is not in the folder; add it to `slots`");
            }
            position
        })?;
        Some(Keys::DrawOrder { folder: Some(slots), keys })
    }

    fn event_keys(&self, list: KeyList<'a>) -> Option<Keys<'a>> {
        let events = list.keys().map(|key| {
            let index = self.names.events.in_field(key, "name")?;
            let event = &self.events[index];
            Some((index, rig::payload(key, event.payload, event.audio.is_some())))
        });
        every(events).map(Keys::Events)
    }
}

fn slot_keys(slot: usize, of_type: SlotTimeline, list: KeyList<'_>) -> Option<Keys<'_>> {
    Some(match of_type {
        SlotTimeline::Attachment => Keys::Attachment { slot, keys: list.keys().map(|key| key.word("name")).collect() },
        SlotTimeline::Color(parts) => parts.keys(slot, if parts.rgb { list.colors(parts)? } else { list.values(0.0)? }),
    })
}

fn bone_keys(bone: usize, of_type: BoneTimeline, list: KeyList<'_>) -> Option<Keys<'_>> {
    let BoneTimeline::Properties(properties) = of_type else {
        let modes = list.keys().map(|key| key.one_of("inherit", &INHERIT_MODES, Inherit::Normal));
        return Some(Keys::Inherit { bone, modes: modes.collect() });
    };
    let absent = if matches!(properties, [BoneProperty::ScaleX | BoneProperty::ScaleY, ..]) { 1.0 } else { 0.0 };
    let curves = match properties {
        [_] => list.values(absent)?,
        _ => list.curves(|key| key.floats(["x", "y"], absent))?,
    };
    Some(Keys::Bone { bone, properties, curves })
}
