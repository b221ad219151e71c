//! Pointer listeners and their actions.

use std::sync::Arc;

use hashbrown::HashMap;

use super::machines::MachineInputs;
use super::{Loader, name_of};
use crate::Value;
use crate::format::node::Node;
use crate::model::machine::{Action, Area, Listener, ListenerEvent};
use crate::model::{EmitterId, Id, Table};

const ACTIONS: [&str; 10] = [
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
];

impl<'a> Loader<'a> {
    pub(super) fn read_listeners(&self, machine: Node<'a>, inputs: &MachineInputs) -> Vec<Listener> {
        use ListenerEvent::{Click, Down, Enter, Exit, Move, Up};
        let events = [Click, Down, Up, Move, Enter, Exit].map(|event| (event.name(), event));
        let (mut listeners, mut first_with_id) = (Vec::new(), HashMap::new());
        for node in machine.objects("listeners") {
            let Some(event) = node.choice("event", &events, Click) else { continue };
            let area = match node.word("slot") {
                Some(_) => node.reference("slot", "slot", &self.model.slots).map_or(Area::Nowhere, Area::Slot),
                None => Area::Everywhere,
            };
            let flags =
                node.text("id").map_or(listeners.len(), |id| *first_with_id.entry(id).or_insert(listeners.len()));
            let source = format!("listener:{}", name_of(node)).into();
            let actions = node.objects("actions").filter_map(|action| self.read_action(action, inputs, &source));
            listeners.push(Listener { area, event, flags, actions: actions.collect() });
        }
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

pub(super) fn read_assignment(node: Node<'_>, inputs: &MachineInputs) -> Option<Action> {
    Some(Action::Set(by_id_or_name(node, "input", inputs)?, node.value("value")))
}

/// `kind` is also the name of the field.
fn by_id_or_name<I: Id, T>(node: Node<'_>, kind: &str, table: &Table<I, T>) -> Option<I> {
    let reference = node.required(kind)?;
    let name = reference.as_text()?;
    let found = table.find(name);
    if found.is_none() {
        reference.report_unknown(kind, name, table.labels().iter().map(|label| &*label.id));
    }
    found
}
