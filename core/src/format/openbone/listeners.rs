//! Pointer listeners and their actions.

use std::sync::Arc;

use hashbrown::HashMap;

use super::machines::MachineInputs;
use super::{Loader, id_of, name_of};
use crate::Value;
use crate::format::node::Node;
use crate::model::machine::{Action, Area, Follower, Listener, ListenerEvent, Listeners};
use crate::model::{EmitterId, Id, Label, Table};

const ACTIONS: [&str; 13] = [
    "setInput",
    "toggleInput",
    "fireTrigger",
    "reportEvent",
    "runScript",
    "playSound",
    "stopSound",
    "setMute",
    "setEmitter",
    "emitParticles",
    "moveBone",
    "mapPointer",
    "releaseBone",
];

impl<'a> Loader<'a> {
    pub(super) fn read_listeners(&self, machine: Node<'a>, inputs: &MachineInputs) -> Listeners {
        let events = ListenerEvent::ALL.map(|event| (event.name(), event));
        let (mut listeners, mut first_with_id) = (Listeners::default(), HashMap::new());
        for node in machine.objects("listeners") {
            let Some(event) = node.choice("event", &events, ListenerEvent::Click) else { continue };
            let area = match node.word("slot") {
                Some(_) => node.reference("slot", "slot", &self.model.slots).map_or(Area::Nowhere, Area::Slot),
                None => Area::Everywhere,
            };
            let (own, id) = (listeners.len(), node.text("id").filter(|_| !event.is_drag()));
            let flags = id.map_or(own, |id| *first_with_id.entry(id).or_insert(own));
            let source = format!("listener:{}", name_of(node)).into();
            let actions = node.objects("actions").filter_map(|entry| {
                let mut action = self.read_action(entry, inputs, &source)?;
                if let Action::Follow(follow) = &mut action
                    && entry.bool("keepOffset").unwrap_or(matches!(follow.follower, Follower::Bone(..)))
                    && event.is_drag()
                {
                    follow.grab = Some(listeners.grab_count);
                    listeners.grab_count += 1;
                }
                Some(action)
            });
            let actions = actions.collect();
            let slot_name = if let Area::Slot(slot) = area { Some(&**self.model.slots.name(slot)) } else { None };
            if !node.is_granted(self.expansion.spend(slot_name.map_or(0, str::len))) {
                break;
            }
            let is_opaque = node.flag("opaque") && slot_name.is_some();
            let spoken_label = node.word("label").or(node.word("name")).or(slot_name).unwrap_or(event.name()).into();
            let label = unique_label(node, event, &listeners);
            listeners.push(label, Listener { area, event, is_opaque, flags, spoken_label, actions });
        }
        listeners.derive_drags();
        listeners
    }

    /// `None` if it can have no effect.
    fn read_action(&self, node: Node<'a>, inputs: &MachineInputs, source: &Arc<str>) -> Option<Action> {
        Some(match node.required("type")?.as_choice(&ACTIONS.map(|name| (name, name)))? {
            "setInput" => read_assignment(node, inputs)?,
            "toggleInput" => {
                let input = by_id_or_name(node, "input", inputs)?;
                // The reference looks the old value up by id only, so by name it always finds none.
                node.reference("input", "input", inputs)
                    .map_or(Action::Set(input, true.into()), |old| Action::Toggle(input, old))
            }
            "fireTrigger" => Action::Fire(by_id_or_name(node, "input", inputs)?),
            "reportEvent" => Action::Report(node.required_reference("event", "event", &self.model.events)?),
            "runScript" => {
                let script = node.required_reference("script", "script", &self.model.scripts)?;
                Action::RunScript(script, node.required("fn").and_then(Node::as_text).unwrap_or_default().into())
            }
            "playSound" => Action::PlaySound(self.cue(node, "sound", source)?),
            "stopSound" => Action::StopSound(self.sound(node.required("sound")?)?, node.number("fade")),
            "setMute" => Action::SetMute(self.mute(node, "bus"), Value::as_bool(&node.value("muted"))),
            "setEmitter" => self.read_emitter_switch(node)?,
            "moveBone" => Action::Follow(self.read_bone_move(node)?.into()),
            "mapPointer" => Action::Follow(self.read_pointer_map(node, inputs)?.into()),
            "releaseBone" => Action::ReleaseBone(by_id_or_name(node, "bone", &self.model.bones)?),
            _ => Action::EmitParticles(self.named_emitter(node)?, node.number_or("count", 0.0)),
        })
    }

    pub(super) fn read_emitter_switch(&self, node: Node<'a>) -> Option<Action> {
        Some(Action::SetEmitter(self.named_emitter(node)?, node.flag("emitting")))
    }

    fn named_emitter(&self, node: Node<'a>) -> Option<EmitterId> {
        self.emitter(by_id_or_name(node, "slot", &self.model.slots)?, node.at("slot"))
    }
}

/// Hosts must be able to name every listener. One whose name and id are missing or taken is called `click-3`, say.
fn unique_label(node: Node<'_>, event: ListenerEvent, earlier: &Listeners) -> Label {
    let is_free = |name: &str| !name.is_empty() && earlier.find(name).is_none();
    let name = [name_of(node), id_of(node)].into_iter().find(|name| is_free(name)).map(String::from);
    let name = name.unwrap_or_else(|| {
        let mut name = format!("{}-{}", event.name(), earlier.len() + 1);
        while !is_free(&name) {
            name.push('+');
        }
        name
    });
    let id = Some(id_of(node)).filter(|id| is_free(id)).unwrap_or(&name);
    Label { id: id.into(), name: name.into() }
}

pub(super) fn read_assignment(node: Node<'_>, inputs: &MachineInputs) -> Option<Action> {
    Some(Action::Set(by_id_or_name(node, "input", inputs)?, node.value("value")))
}

/// `kind` is also the name of the field.
pub(super) fn by_id_or_name<I: Id, T>(node: Node<'_>, kind: &str, table: &Table<I, T>) -> Option<I> {
    let reference = node.required(kind)?;
    let name = reference.as_text()?;
    let found = table.find(name);
    if found.is_none() {
        reference.report_unknown(kind, name, table.labels().iter().map(|label| &*label.id));
    }
    found
}
