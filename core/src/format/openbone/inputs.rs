//! Inputs, and the names under which the rig reads them.

use hashbrown::HashSet;

use super::{Loader, add, id_of, name_of};
use crate::Value;
use crate::format::node::Node;
use crate::model::machine::{Input, InputKind};
use crate::model::{InputId, InputName, Table};

#[derive(Default)]
pub(super) struct Inputs<'a> {
    /// Of all machines.
    ids: HashSet<&'a str>,
    /// Those that a slider or a sequence reads.
    driving: HashSet<InputName>,
}

fn read_kind(node: Node<'_>) -> InputKind {
    let kinds = [InputKind::Number, InputKind::Bool, InputKind::Text, InputKind::Trigger];
    node.choice_or_first("type", &kinds.map(|kind| (kind.name(), kind)))
}

impl<'a> Loader<'a> {
    /// Notes what texts, sliders and sequences get until a machine runs.
    pub(super) fn read_input_names(&mut self, root: Node<'a>) {
        let names = &mut self.model.input_names;
        for node in root.objects("stateMachines").flat_map(|machine| machine.objects("inputs")) {
            let (id, name) = (names.intern(id_of(node)), names.intern(name_of(node)));
            let default = node.value("default");
            names.default_numbers[id] = default.as_number().or(names.default_numbers[id]);
            if read_kind(node) != InputKind::Trigger
                && matches!(names.default_texts[name], Value::Undefined | Value::Null)
            {
                names.default_texts[name] = default;
            }
            self.inputs.ids.insert(id_of(node));
        }
    }

    /// The input, of any machine, that a slider or a sequence names.
    pub(super) fn driving_input(&mut self, node: Node<'a>) -> Option<InputName> {
        let id = node.word("input")?;
        if !self.inputs.ids.contains(id) {
            node.at("input").warn_unknown("input with the id");
        }
        let name = self.model.input_names.intern(id);
        self.inputs.driving.insert(name);
        Some(name)
    }

    pub(super) fn read_inputs(&self, machine: Node<'a>) -> Table<InputId, Input> {
        let mut inputs = Table::default();
        for node in machine.objects("inputs") {
            let kind = read_kind(node);
            let names = &self.model.input_names;
            // Of inputs that share an id or a name, templates show the first.
            let shown_as = [id_of(node), name_of(node)].into_iter().filter(|label| inputs.find(label).is_none());
            let input = Input {
                kind,
                default: read_default(node, kind),
                smoothing: read_smoothing(node, kind),
                mutes: node.field("mutes").filter(|_| kind == InputKind::Bool).map(|_| self.mute(node, "mutes")),
                shown_as: shown_as.filter_map(|label| names.find(label)).collect(),
                published_as: names.find(id_of(node)).filter(|name| self.inputs.driving.contains(name)),
            };
            add(&mut inputs, node, input);
        }
        inputs
    }
}

fn read_smoothing(node: Node<'_>, kind: InputKind) -> Option<f64> {
    let (seconds, place) = (node.number("smoothing").filter(|&seconds| seconds != 0.0)?, node.at("smoothing"));
    if kind != InputKind::Number {
        let message =
            format_args!("only a number can be smoothed, and this is a {}; remove this, or change `type`", kind.name());
        place.warn("wrong-input-type", message);
    } else if seconds < 0.0 {
        place.breach("out-of-range", format_args!("{seconds} is ignored; write a number of seconds above 0"));
    }
    (kind == InputKind::Number && seconds > 0.0).then_some(seconds)
}

/// A default of another type is kept as it is, as in the reference.
fn read_default(node: Node<'_>, kind: InputKind) -> Value {
    let default = node.value("default");
    let example = match (kind, &default) {
        (InputKind::Trigger, _) => return Value::Bool(false),
        (InputKind::Bool, Value::Bool(_))
        | (InputKind::Number, Value::Number(_))
        | (InputKind::Text, Value::Text(_)) => {
            return default;
        }
        (InputKind::Bool, _) => "false",
        (InputKind::Number, _) => "0",
        (InputKind::Text, _) => "\"\"",
    };
    let message = format_args!("until it is set, this input holds no {}; write \"default\": {example}", kind.name());
    node.at("default").warn("bad-default", message);
    default
}
