//! The parts of a machine that a test can reach, and their names.

use ossein_core::Value;
use ossein_core::model::machine::{Area, Condition, Interrupt, Machine, Test, Transition};
use ossein_core::model::{Id, ListenerId, Model, StateId};

/// A state, a transition or a listener. Layers and listeners go by their place in the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Part {
    State {
        layer: usize,
        state: StateId,
    },
    /// One of a state's transitions, or without a state one of those from any state.
    Transition {
        layer: usize,
        from: Option<StateId>,
        index: usize,
    },
    /// A state's `onComplete`.
    OnComplete {
        layer: usize,
        from: StateId,
    },
    Listener(usize),
}

/// The kinds of part that a test can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartKind {
    /// A state.
    State,
    /// A transition, or a state's `onComplete`.
    Transition,
    /// A listener.
    Listener,
}

impl PartKind {
    /// `state`, `transition` or `listener`.
    pub fn name(self) -> &'static str {
        ["state", "transition", "listener"][self as usize]
    }
}

impl Part {
    /// All that a machine has.
    pub fn all(machine: &Machine) -> Vec<Self> {
        let mut parts = Vec::new();
        for (layer, definition) in machine.layers.iter().enumerate() {
            parts.extend(definition.states.ids().map(|state| Self::State { layer, state }));
            for (from, state) in definition.states.entries() {
                let own = |index| Self::Transition { layer, from: Some(from), index };
                parts.extend((0..state.transitions.len()).map(own));
                parts.extend(state.on_complete.map(|_| Self::OnComplete { layer, from }));
            }
            parts.extend((0..definition.from_any.len()).map(|index| Self::Transition { layer, from: None, index }));
        }
        parts.extend((0..machine.listeners.len()).map(Self::Listener));
        parts
    }

    /// What it counts as.
    pub fn kind(self) -> PartKind {
        match self {
            Self::State { .. } => PartKind::State,
            Self::Transition { .. } | Self::OnComplete { .. } => PartKind::Transition,
            Self::Listener(_) => PartKind::Listener,
        }
    }

    /// Such as `body: idle -> move (speed > 0.05)`.
    pub fn describe(self, model: &Model, machine: &Machine) -> String {
        match self {
            Self::State { layer, state } => {
                let layer = &machine.layers[layer];
                format!("{}: {}", layer.name, layer.states.name(state))
            }
            Self::Transition { layer, from, index } => {
                let layer = &machine.layers[layer];
                let transition = &from.map_or(&layer.from_any, |from| &layer.states[from].transitions)[index];
                let from = from.map_or(ANY_STATE, |from| layer.states.name(from));
                let to = layer.states.name(transition.to);
                format!("{}: {from} -> {to} ({})", layer.name, requirements(machine, transition))
            }
            Self::OnComplete { layer, from } => {
                let layer = &machine.layers[layer];
                let to = layer.states.name(layer.states[from].on_complete.unwrap_or(from));
                format!("{}: {} -> {to} (onComplete)", layer.name, layer.states.name(from))
            }
            Self::Listener(index) => {
                let listener = &machine.listeners[ListenerId::from_index(index)];
                let area = match listener.area {
                    Area::Slot(slot) => model.slots.name(slot),
                    Area::Everywhere => "anywhere",
                    Area::Nowhere => "a missing slot",
                };
                format!("{} {area} (number {})", listener.event.name(), index + 1)
            }
        }
    }
}

pub(super) const ANY_STATE: &str = "@any";

fn requirements(machine: &Machine, transition: &Transition) -> String {
    let exit_time = transition.least_progress.is_finite().then(|| format!("exit time {}", transition.least_progress));
    let conditions = transition.conditions.iter().map(|condition| written(machine, condition));
    let wait = (transition.interrupt == Interrupt::Wait).then(|| "after any fade".into());
    let odds = transition.odds.map(|odds| format!("weight {odds}"));
    conditions.chain(exit_time).chain(wait).chain(odds).collect::<Vec<_>>().join(", ")
}

/// Such as `speed > 0.05`. A trigger is only named.
pub(super) fn written(machine: &Machine, Condition { input, test }: &Condition) -> String {
    let name = machine.inputs.name(*input);
    let (operator, operand) = match test {
        Test::Fired => return name.to_string(),
        Test::Equal(value) => ("==", value.clone()),
        Test::Unequal(value) => ("!=", value.clone()),
        Test::Text { text, equal } => (if *equal { "==" } else { "!=" }, Value::Text(text.clone())),
        Test::Less(bound) => ("<", Value::Number(*bound)),
        Test::AtMost(bound) => ("<=", Value::Number(*bound)),
        Test::Greater(bound) => (">", Value::Number(*bound)),
        Test::AtLeast(bound) => (">=", Value::Number(*bound)),
    };
    format!("{name} {operator} {}", literal(&operand))
}

/// Quotes tell the string `"true"` from the boolean.
pub(super) fn literal(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), |text| format!("{text:?}"))
}
