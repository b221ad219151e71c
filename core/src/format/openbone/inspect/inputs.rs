//! Inputs that nothing uses, or that are used as another type.

use hashbrown::HashSet;

use super::scripts::Mentions;
use crate::Value;
use crate::format::json::{Json, quoted};
use crate::format::node::Node;
use crate::model::machine::{InputKind, Machine};
use crate::model::{Content, InputId, InputName, Model};

/// What may read the inputs of any machine.
pub(super) struct Readers<'a> {
    texts: HashSet<InputName>,
    scripts: Mentions<'a>,
}

impl<'a> Readers<'a> {
    pub(super) fn of(model: &Model, scripts: &[Mentions<'a>]) -> Self {
        let mut texts = HashSet::new();
        for attachment in &model.attachments {
            if let Content::Text(text) = &attachment.content {
                texts.extend(text.template.names().filter_map(|(_, input)| input));
            }
        }
        Self { texts, scripts: scripts.iter().flatten().copied().collect() }
    }
}

pub(super) fn check(node: Node<'_>, machine: &Machine, readers: &Readers<'_>) {
    let none = vec![false; machine.inputs.len()];
    let mut uses = Uses { machine, is_used: none.clone(), is_followed: none };
    for layer in node.objects("layers") {
        uses.weight(layer);
        layer.objects("states").for_each(|state| uses.state(state));
        let conditions = layer.objects("transitions").flat_map(|transition| transition.objects("conditions"));
        conditions.for_each(|condition| uses.condition(condition));
    }
    node.objects("listeners").flat_map(|listener| listener.objects("actions")).for_each(|action| uses.action(action));
    for binding in node.objects("bindings") {
        uses.followed(binding, "input", "a binding follows a number or a bool");
        binding.needs_any(&["inMin", "inMax"], "the input's range is from 0 to 0, so this jumps between its ends");
    }

    for (node, (id, input)) in node.objects("inputs").zip(machine.inputs.entries()) {
        let label = machine.inputs.label(id);
        let is_drawn = uses.is_followed[id]
            || input.published_as.is_some()
            || input.shown_as.iter().any(|name| readers.texts.contains(name));
        let is_used = uses.is_used[id]
            || is_drawn
            || input.mutes.is_some()
            || [&label.id, &label.name].into_iter().any(|name| !name.is_empty() && readers.scripts.contains(&**name));
        if !is_used && !node.at("id").has_findings() {
            let message =
                format!("nothing refers to input {}, so setting it does nothing; use it, or remove it", node.title());
            node.warn("unused-input", message);
        } else if input.smoothing.is_some() && !is_drawn {
            let message = "only what is drawn follows a smoothed value, and no blend, weight, binding, slider, sequence or \
                           text reads this input; remove this";
            node.at("smoothing").warn("ignored", message);
        }
    }
}

struct Uses<'m> {
    machine: &'m Machine,
    /// One that is only written counts, since the host can read it.
    is_used: Vec<bool>,
    /// By a blend, a weight or a binding.
    is_followed: Vec<bool>,
}

impl Uses<'_> {
    fn note(&mut self, node: Node<'_>, key: &str) -> Option<(InputId, InputKind)> {
        let (inputs, name) = (&self.machine.inputs, node.word(key)?);
        let id = inputs.by_id(name).or_else(|| inputs.find(name))?;
        self.is_used[id] = true;
        Some((id, inputs[id].kind))
    }

    fn mismatch(&self, place: Node<'_>, id: InputId, result: &str) {
        let (name, kind) = (quoted(self.machine.inputs.name(id)), self.machine.inputs[id].kind.name());
        place.warn("wrong-input-type", format!("input {name} is a {kind}, and {result}"));
    }

    fn only(&mut self, node: Node<'_>, key: &str, kinds: &[InputKind], rule: &str) {
        if let Some((id, _)) = self.note(node, key).filter(|(_, kind)| !kinds.contains(kind)) {
            self.mismatch(node.at(key), id, &format!("{rule}; name another input, or change its `type`"));
        }
    }

    fn followed(&mut self, node: Node<'_>, key: &str, rule: &str) {
        self.only(node, key, &[InputKind::Number, InputKind::Bool], rule);
        self.note(node, key).into_iter().for_each(|(id, _)| self.is_followed[id] = true);
    }

    /// A `weight` may be a number too.
    fn weight(&mut self, node: Node<'_>) {
        if matches!(node.at("weight").json, Json::String(_)) {
            self.followed(node, "weight", "a weight follows a number or a bool");
        }
    }

    fn state(&mut self, state: Node<'_>) {
        state.objects("inputs").for_each(|entry| self.assignment(entry));
        let needed: &[&str] = match state.text("type") {
            Some("blend1d") => &["blendInput", "blend"],
            Some("blend2d") => &["blendInput", "blendInputY", "blend"],
            Some("direct") => &["blend"],
            _ => &[],
        };
        if !needed.is_empty() {
            state.needs_all(needed, "this state does not blend");
            if matches!(state.at("blend").json, Json::Array(entries) if entries.is_empty()) {
                state
                    .at("blend")
                    .warn("missing-field", "this blend is empty, so it plays nothing; list its animations");
            }
            // A field that its type ignores has its own finding, and the input needs no second one.
            ["blendInput", "blendInputY"]
                .into_iter()
                .for_each(|key| self.followed(state, key, "a blend follows a number"));
            for entry in state.objects("blend") {
                self.followed(entry, "input", "a weight follows a number or a bool");
                self.weight(entry);
            }
        } else if state.lacks("type") && state.lacks("animation") && !state.lacks("blend") {
            self.note(state, "blendInput");
            state.warn(
                "missing-field",
                "`blend` is ignored in a state of the default type; write \"type\": \"blend1d\"",
            );
        }
    }

    fn action(&mut self, action: Node<'_>) {
        match action.text("type") {
            Some("setInput") => self.assignment(action),
            Some("toggleInput") => self.only(action, "input", &[InputKind::Bool], "only a bool can be toggled"),
            Some("fireTrigger") => self.only(action, "input", &[InputKind::Trigger], "only a trigger can be fired"),
            Some("mapPointer") => self.only(action, "input", &[InputKind::Number], "the pointer maps to a number"),
            _ => _ = self.note(action, "input"),
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let Some((id, kind)) = self.note(node, "input").filter(|(_, kind)| *kind != InputKind::Trigger) else { return };
        node.needs_any(&["value"], "this gives the input no value");
        let value = node.value("value");
        if kind == InputKind::Number && !node.lacks("value") && !value.to_number().is_finite() {
            self.mismatch(
                node.at("value"),
                id,
                &format!("cannot be set to {}; write a number", node.at("value").json.describe()),
            );
        }
    }

    fn condition(&mut self, node: Node<'_>) {
        let Some((id, kind)) = self.note(node, "input") else { return };
        let (place, op) = (node.at("value"), node.text("op").unwrap_or("=="));
        let is_ordering = ["<", "<=", ">", ">="].contains(&op);
        let result = match (kind, node.value("value")) {
            (InputKind::Trigger, value) if op == "!=" || value == Value::Bool(false) => {
                "a condition on it holds when it is fired, whatever `op` and `value` say; remove them, or use a bool"
                    .into()
            }
            (InputKind::Trigger, _) | (_, Value::Undefined) => return,
            (InputKind::Bool | InputKind::Text, _) if is_ordering => {
                format!("{op} is for numbers; compare with == or !=")
            }
            (InputKind::Bool, Value::Bool(_))
            | (InputKind::Number, Value::Number(_))
            | (InputKind::Text, Value::Text(_)) => return,
            // These two convert the value.
            (InputKind::Number, value) if is_ordering && value.to_number().is_finite() => return,
            (InputKind::Text, _) if !matches!(place.json, Json::Null) => return,
            _ => {
                let outcome = if op == "!=" { "always" } else { "never" };
                format!("comparing it with {} {outcome} holds; write a {}", place.json.describe(), kind.name())
            }
        };
        self.mismatch(place, id, &result);
    }
}
