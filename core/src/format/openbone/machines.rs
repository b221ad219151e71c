//! State machines: layers, states, transitions and bindings.

use std::sync::Arc;

use super::blends::{read_fade_curve, read_interrupt};
use super::rig::bone_properties;
use super::{Loader, add, label_of, name_of};
use crate::Value;
use crate::built_with::BLENDING;
use crate::format::node::Node;
use crate::model::machine::{
    Action, Binding, BindingOutput, BlendEntry, Condition, Input, InputKind, Layer, Machine, Plays, State, Test,
    Transition,
};
use crate::model::{InputId, StateId, Table};

pub(super) type MachineInputs = Table<InputId, Input>;

impl<'a> Loader<'a> {
    pub(super) fn read_machines(&mut self, root: Node<'a>) {
        for node in root.objects("stateMachines") {
            let inputs = self.read_inputs(node);
            let machine = Machine {
                layers: node.objects("layers").map(|layer| self.read_layer(layer, &inputs)).collect(),
                listeners: self.read_listeners(node, &inputs),
                bindings: node.objects("bindings").filter_map(|binding| self.read_binding(binding, &inputs)).collect(),
                scripts: node.references("scripts", "script", &self.model.scripts),
                shares_triggers: node.choice_or_first("triggers", &[("firstLayer", false), ("allLayers", true)]),
                inputs,
            };
            add(&mut self.model.machines, node, machine);
        }
    }

    fn read_layer(&mut self, layer: Node<'a>, inputs: &MachineInputs) -> Layer {
        let mut states = Table::default();
        for node in layer.objects("states") {
            add(&mut states, node, self.read_state(node, inputs));
        }
        for (id, node) in states.ids().zip(layer.objects("states")) {
            states[id].on_complete = node.reference("onComplete", "state", &states);
        }
        let mut from_any = Vec::new();
        for node in layer.objects("transitions") {
            let transition = read_transition(node, &states, inputs);
            if node.text("from") == Some("@any") {
                from_any.extend(transition);
            } else if let (Some(from), Some(transition)) =
                (node.required_reference("from", "state", &states), transition)
            {
                if transition.to == from && transition.conditions.is_empty() && transition.odds.is_none() {
                    let message = "a transition to its own state is taken only on a condition or by `weight`; add one";
                    node.warn("never-taken", message);
                } else {
                    states[from].transitions.push(transition);
                }
            }
        }
        if layer.word("entry").is_none() && from_any.is_empty() && !states.is_empty() {
            layer.warn("missing-field", "this layer never starts; give it an `entry`");
        }
        let label = label_of(layer);
        let entry = layer.reference("entry", "state", &states);
        let plain = Layer {
            name: label.display().clone(),
            written_name: label.name,
            entry,
            states,
            from_any,
            compositing: None,
        };
        Layer { compositing: self.read_compositing(layer, &plain, inputs), ..plain }
    }

    fn read_state(&mut self, node: Node<'a>, inputs: &MachineInputs) -> State {
        let mut state = State {
            plays: self.read_plays(node, inputs),
            looping: node.flag("loop"),
            speed: node.number_or("speed", 1.0),
            scripts: node.references("scripts", "script", &self.model.scripts),
            ..State::default()
        };
        state.is_synced =
            node.flag("sync") && matches!(state.plays, Plays::Blend { .. } | Plays::Plane(_) | Plays::Direct(_));
        let source = format!("state:{}", name_of(node)).into();
        for entry in node.objects("sounds") {
            let actions = match entry.choice("on", &[("enter", true), ("exit", false)], true) {
                Some(true) => &mut state.on_enter,
                Some(false) => &mut state.on_exit,
                None => continue,
            };
            actions.extend(self.read_state_sound(entry, &source));
        }
        state.on_enter.extend(node.objects("emitters").filter_map(|entry| self.read_emitter_switch(entry)));
        state
            .on_enter
            .extend(node.objects("inputs").filter_map(|entry| super::listeners::read_assignment(entry, inputs)));
        state
    }

    fn read_plays(&self, state: Node<'a>, inputs: &MachineInputs) -> Plays {
        let animations = &self.model.animations;
        match state
            .choice_or_first("type", &["animation", "blend1d", "blend2d", "direct", "exit"].map(|name| (name, name)))
        {
            "exit" => Plays::Exit,
            "blend2d" | "direct" if !BLENDING => Plays::Direct(Default::default()),
            "blend2d" => self.read_plane_blend(state, inputs),
            "direct" => self.read_direct_blend(state, inputs),
            "blend1d" => {
                let entries = state.objects("blend").map(|entry| BlendEntry {
                    // Adding 0 makes −0 sort as 0 does.
                    value: entry.number_or("value", 0.0) + 0.0,
                    animation: entry.required_reference("animation", "animation", animations),
                });
                let mut entries: Vec<_> = entries.collect();
                entries.sort_by(|one, other| one.value.total_cmp(&other.value));
                let input = state.reference("blendInput", "input", inputs);
                if entries.is_empty() {
                    state.reference("animation", "animation", animations).map_or(Plays::Nothing, Plays::NothingFor)
                } else {
                    Plays::Blend { input, entries }
                }
            }
            _ => state.reference("animation", "animation", animations).map_or(Plays::Nothing, Plays::Animation),
        }
    }

    fn read_state_sound(&mut self, entry: Node<'a>, source: &Arc<str>) -> Option<Action> {
        let mut cue = self.cue(entry, "sound", source)?;
        if entry.choice_or_first("action", &[("play", false), ("stop", true)]) {
            return Some(Action::StopSound(cue.sound, None));
        }
        if entry.text("on") != Some("exit") {
            cue.tag = Some(self.state_sound_tag(entry.text("sound")?));
        }
        Some(Action::PlaySound(cue))
    }

    fn read_binding(&self, node: Node<'a>, inputs: &MachineInputs) -> Option<Binding> {
        let input = node.required_reference("input", "input", inputs)?;
        let number = |key| {
            let number = node.value(key).to_number();
            if !number.is_finite() {
                node.at(key).warn("missing-field", format_args!("this binding has no effect; give `{key}` a number"));
            }
            number.is_finite().then_some(number)
        };
        let numbers = || Some([number("outMin")?, number("outMax")?]);
        let output = match node.text("target") {
            Some("bone") => {
                let bone = node.required_reference("object", "bone", &self.model.bones)?;
                BindingOutput::Bone(bone, node.required("property")?.as_choice(&bone_properties())?, numbers()?)
            }
            Some("slot") => {
                let slot = node.required_reference("object", "slot", &self.model.slots)?;
                let color = |key| node.required(key)?.as_color();
                match node.required("property")?.as_choice(&[("alpha", false), ("color", true)])? {
                    true => BindingOutput::Color(slot, [color("outMin")?, color("outMax")?]),
                    false => BindingOutput::Alpha(slot, numbers()?),
                }
            }
            _ => {
                let (constraint, index) = self.live_value(node, "object")?;
                BindingOutput::Live(constraint, index, numbers()?)
            }
        };
        Some(Binding { input, range: node.numbers(["inMin", "inMax"]), output })
    }
}

/// `None` if it can never be taken.
pub(super) fn read_transition(
    node: Node<'_>,
    states: &Table<StateId, State>,
    inputs: &MachineInputs,
) -> Option<Transition> {
    let to = node.required_reference("to", "state", states);
    let conditions: Vec<_> = node.objects("conditions").map(|condition| read_condition(condition, inputs)).collect();
    let without_exit_time = if conditions.is_empty() { 1.0 } else { f64::NEG_INFINITY };
    let (curve, interrupt, odds) = (read_fade_curve(node), read_interrupt(node), node.number("weight"));
    if let Some(odds @ ..=0.0) = odds {
        node.warn(
            "never-taken",
            format_args!("a transition with a `weight` of {odds} is never chosen; write one above 0"),
        );
        return None;
    }
    Some(Transition {
        to: to?,
        conditions: conditions.into_iter().collect::<Option<_>>()?,
        least_progress: node.number_or("exitTime", without_exit_time),
        fade_seconds: node.number_or("duration", 0.0),
        curve,
        interrupt,
        odds,
    })
}

/// `None` if it can never hold.
pub(super) fn read_condition(node: Node<'_>, inputs: &MachineInputs) -> Option<Condition> {
    let input = node.required_reference("input", "input", inputs)?;
    let kind = inputs[input].kind;
    if kind == InputKind::Trigger {
        return Some(Condition { input, test: Test::Fired });
    }
    let value = node.value("value");
    if value == Value::Undefined {
        node.warn("missing-field", "this compares the input with nothing; add `value`");
    }
    let test = match node.choice("op", &["==", "!=", "<", "<=", ">", ">="].map(|op| (op, op)), "==")? {
        op @ ("==" | "!=") if kind == InputKind::Text => {
            Test::Text { text: value.to_string().into(), equal: op == "==" }
        }
        "==" => Test::Equal(value),
        "!=" => Test::Unequal(value),
        "<" => Test::Less(value.to_number()),
        "<=" => Test::AtMost(value.to_number()),
        ">" => Test::Greater(value.to_number()),
        _ => Test::AtLeast(value.to_number()),
    };
    Some(Condition { input, test })
}
