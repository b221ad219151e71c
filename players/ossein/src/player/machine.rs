//! Driving the state machine: inputs and states.

use ossein_core::built_with::{OPENBONE, TOOLS};
use ossein_core::model::machine::Layer;
use ossein_core::model::{Label, MachineId};
use ossein_core::{Quoted, SharedStr};
use ossein_state_machine::{ActiveState, Machine, Stage};

use super::recording::Word;
use crate::error::find;
use crate::handle::the_document;
use crate::{Error, Find, InputHandle, InputKind, MachineInfo, Player, Value};

/// Where one layer of the running state machine is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerState<'a> {
    /// The layer's name.
    pub layer: &'a str,
    /// The name of its current state: `exit` once it has reached any exit state, and `None` until it starts.
    pub state: Option<&'a str>,
    /// How many lengths of its animation the state has played, as `exitTime` counts them: past 1 it goes on rising. It
    /// is 1 for a state with nothing to play, and 0 until the layer starts.
    pub progress: f64,
    /// The name of the state that it is fading from, while it is.
    pub fading_from: Option<&'a str>,
    /// How much of that fade's time has passed, from 0 to 1, before any curve. Without a fade it is 1.
    pub fade: f64,
}

/// # The state machine
impl Player {
    /// Stops whatever is playing, and starts a state machine with the next frame. Naming the running one restarts it.
    ///
    /// The skin, overrides, mutes, physics and living particles stay as they are.
    pub fn use_machine(&mut self, name: &str) -> Result<(), Error> {
        self.start_machine(find(&self.document.model.machines, "state machine", name, the_document)?);
        self.record(|_| format!("machine {}", Word(name)));
        Ok(())
    }

    pub(super) fn start_machine(&mut self, id: MachineId) {
        if !OPENBONE {
            return;
        }
        self.halt();
        self.outlet.ledger.rewind();
        let model = &*self.document.model;
        let script_host = self.scripts.host(model, id, &mut self.outlet);
        let stage = Stage { model, skeleton: &mut self.skeleton, outlet: &mut self.outlet };
        let machine = self.machine.insert(Box::new(Machine::new(id, script_host, self.seed, stage)));
        if TOOLS && self.reached.is_some() {
            machine.attach_probe(model);
        }
    }

    /// The running state machine.
    pub fn machine(&self) -> Option<MachineInfo<'_>> {
        Some(MachineInfo { model: &self.document.model, id: self.machine.as_ref().filter(|_| OPENBONE)?.id() })
    }

    /// Looks an input up once, so that setting it on every frame costs no search.
    #[inline]
    pub fn input_handle(&self, input: impl Find<InputHandle>) -> Result<InputHandle, Error> {
        input.find_in(&self.document.model, self.machine.as_deref().filter(|_| OPENBONE).map(Machine::id))
    }

    /// An input's value. A trigger always reads as false.
    pub fn input(&self, input: impl Find<InputHandle>) -> Result<&Value, Error> {
        let handle = self.input_handle(input)?;
        Ok(self.machine.as_ref().ok_or(Error::NoMachine)?.input(handle.input))
    }

    /// Sets an input. Texts show the value at once, unless it has `smoothing`, and transitions see it in the next frame.
    ///
    /// The value is converted to the input's type as in JavaScript, except that a string is true only if it is
    /// `"true"`. It is an error if a number input would get NaN or an infinity. Setting a trigger fires it.
    pub fn set(&mut self, input: impl Find<InputHandle>, value: impl Into<Value>) -> Result<(), Error> {
        let (handle, value) = (self.input_handle(input)?, value.into());
        let (machine, stage) = self.staged_machine()?;
        if machine.set_input(handle.input, &value, stage) {
            // A game sets its inputs on every frame, and mostly to what they were.
            if machine.is_stirred() {
                self.wake();
            }
            if TOOLS && self.recording.is_some() {
                self.record_input(handle);
            }
            return Ok(());
        }
        let value = value.as_text().map_or_else(|| value.to_string(), |text| Quoted(text).to_string());
        Err(Error::BadValue { what: self.describe(handle), value, wanted: "a finite number" })
    }

    /// Fires a trigger. The first transition of the next frame that waits for it uses it up, or with `allLayers` the
    /// first of each layer; if none does, it expires.
    pub fn fire(&mut self, trigger: impl Find<InputHandle>) -> Result<(), Error> {
        let handle = self.input_handle(trigger)?;
        if self.document.model.machines[handle.machine].inputs[handle.input].kind != InputKind::Trigger {
            return Err(Error::BadValue { what: self.describe(handle), value: "fired".into(), wanted: "it a value" });
        }
        self.set(handle, true)
    }

    fn describe(&self, handle: InputHandle) -> String {
        let inputs = &self.document.model.machines[handle.machine].inputs;
        format!("the {} input {}", inputs[handle.input].kind.name(), Quoted(inputs.name(handle.input)))
    }

    /// Where each layer is, lowest first. Without a state machine there are none.
    pub fn states(&self) -> impl Iterator<Item = LayerState<'_>> {
        self.states_named_by(|layer| &layer.name, Label::display)
    }

    /// The same with names that are empty left so, as traces have them.
    #[doc(hidden)]
    pub fn written_states(&self) -> impl Iterator<Item = LayerState<'_>> {
        self.states_named_by(|layer| &layer.written_name, |label| &label.name)
    }

    fn states_named_by(
        &self,
        layer_name: fn(&Layer) -> &SharedStr,
        state_name: fn(&Label) -> &SharedStr,
    ) -> impl Iterator<Item = LayerState<'_>> {
        self.machine.iter().flat_map(move |machine| {
            let layers = &self.document.model.machines[machine.id()].layers;
            layers.iter().zip(machine.layer_statuses(&self.document.model)).map(move |(layer, status)| {
                let name = |state| state_name(layer.states.label(state)).as_str();
                let state = match status.active {
                    ActiveState::NotStarted => None,
                    ActiveState::In(state) => Some(name(state)),
                    ActiveState::Exited => Some("exit"),
                };
                LayerState {
                    layer: layer_name(layer),
                    state,
                    progress: status.progress,
                    fading_from: status.fading_from.map(name),
                    fade: status.fade,
                }
            })
        })
    }

    /// The [`LayerState::state`] of the layer with this name.
    pub fn state(&self, layer: &str) -> Result<Option<&str>, Error> {
        Ok(self.layer(layer)?.state)
    }

    /// Where the layer with this name is, and how far it has got.
    pub fn layer(&self, layer: &str) -> Result<LayerState<'_>, Error> {
        self.find_layer(layer).map(|(_, state)| state)
    }

    /// Starts the machine, which has had no frame yet, with each of these layers in a state of the host's choice.
    pub(super) fn start_layers_in(&mut self, choices: &[(String, String)]) -> Result<(), Error> {
        let layers = &self.document.model.machines[self.machine().ok_or(Error::NoMachine)?.id].layers;
        let find_state = |(layer, state): &(String, String)| {
            let (index, _) = self.find_layer(layer)?;
            Ok((index, find(&layers[index].states, "state", state, || format!("layer {}", Quoted(layer)))?))
        };
        let states = choices.iter().map(find_state).collect::<Result<Vec<_>, Error>>()?;
        self.staged_machine().map(|(machine, stage)| machine.start_in(&states, stage))
    }

    fn find_layer(&self, layer: &str) -> Result<(usize, LayerState<'_>), Error> {
        let machine = self.machine().ok_or(Error::NoMachine)?;
        let unknown = || {
            Error::unknown(
                "layer",
                layer,
                format!("machine {}", Quoted(machine.name())),
                self.states().map(|each| each.layer),
            )
        };
        self.states().enumerate().find(|(_, each)| each.layer == layer).ok_or_else(unknown)
    }
}
