//! Notes on what a machine did and did not do, for tests. A machine without a probe takes none.

mod explain;
mod parts;

pub use parts::{Part, PartKind};

use std::collections::HashSet;

use ossein_core::Value;
use ossein_core::model::machine::{self, Listener, Transition};
use ossein_core::model::{Id, InputId, StateId};

use crate::ActiveState;
use crate::context::Context;
use crate::layer::Layer;

/// What one run of a machine has reached, and what its layers last saw.
#[derive(Debug)]
pub struct Probe {
    reached: HashSet<Part>,
    /// By layer: the last frame's.
    attempts: Vec<Attempt>,
    /// By input: the last frame in which it was fired.
    firings: Vec<Option<Firing>>,
    has_seen_a_frame: bool,
}

/// What a layer's transitions were tested against, once it had taken all that it would in a frame.
#[derive(Clone, Debug, Default)]
struct Attempt {
    state: Option<StateId>,
    has_exited: bool,
    progress: f64,
    is_fading: bool,
    values: Vec<Value>,
    armed: Vec<bool>,
}

#[derive(Clone, Debug, Default)]
struct Firing {
    seconds: f64,
    /// Each layer that took a transition on it, and the state that it went to.
    used_by: Vec<(usize, StateId)>,
    /// By layer.
    attempts: Vec<Attempt>,
}

impl Probe {
    pub(crate) fn new(machine: &machine::Machine) -> Self {
        Self {
            reached: HashSet::new(),
            attempts: vec![Attempt::default(); machine.layers.len()],
            firings: vec![None; machine.inputs.len()],
            has_seen_a_frame: false,
        }
    }

    /// The states that were entered, the transitions that were taken and the listeners that fired.
    pub fn reached(&self) -> impl Iterator<Item = Part> {
        self.reached.iter().copied()
    }

    fn end_frame(&mut self, seconds: f64) {
        for firing in self.firings.iter_mut().flatten().filter(|firing| firing.is_waiting()) {
            (firing.seconds, firing.attempts) = (seconds, self.attempts.clone());
        }
        self.has_seen_a_frame = true;
    }
}

impl Firing {
    /// Whether its frame has yet to finish with the transitions.
    fn is_waiting(&self) -> bool {
        self.attempts.is_empty()
    }
}

/// Each of these does nothing, at the cost of one test, unless there is a probe.
impl Context<'_> {
    #[inline]
    fn with_probe(&mut self, note: impl FnOnce(&mut Probe, &Self)) {
        #[cold]
        fn lend<'a>(context: &mut Context<'a>, note: impl FnOnce(&mut Probe, &Context<'a>)) {
            let mut probe = context.shared.probe.take();
            probe.iter_mut().zip([note]).for_each(|(probe, note)| note(probe, context));
            context.shared.probe = probe;
        }
        if ossein_core::built_with::TOOLS && self.shared.probe.is_some() {
            lend(self, note);
        }
    }

    #[inline]
    pub(crate) fn note_settled(&mut self, definition: &machine::Layer, layer: &Layer) {
        self.with_probe(|probe, context| {
            let Some(index) = context.definition.layers.element_offset(definition) else { return };
            let attempt = &mut probe.attempts[index];
            (attempt.state, attempt.progress) = layer.position(definition, context.model, context.shared);
            attempt.is_fading = layer.outgoing.is_some();
            attempt.has_exited = layer.active_state() == ActiveState::Exited;
            attempt.values.clone_from(&context.shared.values);
            attempt.armed.clone_from(&context.shared.armed);
            if index + 1 == probe.attempts.len() {
                probe.end_frame(context.shared.elapsed_seconds);
            }
        });
    }

    #[inline]
    pub(crate) fn note_trigger(&mut self, input: InputId) {
        self.with_probe(|probe, _| probe.firings[input.to_index()] = Some(Firing::default()));
    }

    #[inline]
    pub(crate) fn note_entered(&mut self, layer: &machine::Layer, state: StateId) {
        self.with_probe(|probe, context| {
            let layer = context.definition.layers.element_offset(layer);
            probe.reached.extend(layer.map(|layer| Part::State { layer, state }));
        });
    }

    #[inline]
    pub(crate) fn note_taken(&mut self, definition: &machine::Layer, from: Option<StateId>, transition: &Transition) {
        self.with_probe(|probe, context| {
            let Some(layer) = context.definition.layers.element_offset(definition) else { return };
            let own = from.and_then(|from| definition.states[from].transitions.element_offset(transition));
            let (from, index) = own.map_or((None, definition.from_any.element_offset(transition)), |_| (from, own));
            probe.reached.extend(index.map(|index| Part::Transition { layer, from, index }));
            for condition in &transition.conditions {
                if let Some(firing) = &mut probe.firings[condition.input.to_index()]
                    && firing.is_waiting()
                {
                    firing.used_by.push((layer, transition.to));
                }
            }
        });
    }

    #[inline]
    pub(crate) fn note_completed(&mut self, layer: &machine::Layer, from: Option<StateId>) {
        self.with_probe(|probe, context| {
            let place = context.definition.layers.element_offset(layer).zip(from);
            probe.reached.extend(place.map(|(layer, from)| Part::OnComplete { layer, from }));
        });
    }

    #[inline]
    pub(crate) fn note_listener(&mut self, listener: &Listener) {
        self.with_probe(|probe, context| {
            probe.reached.extend(context.definition.listeners.element_offset(listener).map(Part::Listener));
        });
    }
}
