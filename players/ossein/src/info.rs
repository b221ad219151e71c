//! What a document offers to a host.

use ossein_core::model::machine::Area;
use ossein_core::model::{Id, InputId, MachineId, Model};

use crate::{InputHandle, InputKind, SlotId, Value};

/// An animation of a document.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its length in seconds.
    pub duration: f64,
}

/// A state machine of a document.
#[derive(Clone, Copy)]
pub struct MachineInfo<'a> {
    pub(crate) model: &'a Model,
    pub(crate) id: MachineId,
}

/// An input of a state machine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InputInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type.
    pub kind: InputKind,
    /// Its first value.
    pub default: &'a Value,
    /// What sets it without a look-up.
    pub handle: InputHandle,
}

/// A layer of a state machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// The names of its states.
    pub states: Vec<&'a str>,
    /// The name of the state that it starts in.
    pub entry: Option<&'a str>,
}

/// A pointer listener of a state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListenerInfo<'a> {
    /// A name that finds it: its own, else its id, else one such as `click-3`.
    pub name: &'a str,
    /// `click`, `down`, `up`, `move`, `enter`, `exit`, `dragStart`, `drag` or `dragEnd`.
    pub event: &'static str,
    /// The name of the slot that it watches, or `None` if it listens everywhere.
    pub slot: Option<&'a str>,
    /// Whether it hides the listeners beneath its slot.
    pub is_opaque: bool,
}

impl<'a> MachineInfo<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        self.model.machines.name(self.id)
    }

    /// Its inputs.
    pub fn inputs(self) -> impl ExactSizeIterator<Item = InputInfo<'a>> {
        self.model.machines[self.id].inputs.ids().map(move |id| self.input_info(id))
    }

    /// The input that a handle stands for, unless that is another machine's.
    pub fn input(self, handle: InputHandle) -> Option<InputInfo<'a>> {
        let is_ours = handle.machine == self.id && handle.input.to_index() < self.model.machines[self.id].inputs.len();
        is_ours.then(|| self.input_info(handle.input))
    }

    fn input_info(self, id: InputId) -> InputInfo<'a> {
        let inputs = &self.model.machines[self.id].inputs;
        let handle = InputHandle { machine: self.id, input: id };
        InputInfo { name: inputs.name(id), kind: inputs[id].kind, default: &inputs[id].default, handle }
    }

    /// Its layers, lowest first.
    pub fn layers(self) -> impl ExactSizeIterator<Item = LayerInfo<'a>> {
        self.model.machines[self.id].layers.iter().map(|layer| LayerInfo {
            name: &layer.name,
            states: layer.states.labels().iter().map(|label| label.display().as_str()).collect(),
            entry: layer.entry.map(|entry| layer.states.name(entry).as_str()),
        })
    }

    /// Its listeners, but for those whose slot does not exist.
    pub fn listeners(self) -> impl Iterator<Item = ListenerInfo<'a>> {
        let listeners = &self.model.machines[self.id].listeners;
        listeners.entries().filter_map(|(id, listener)| {
            let slot = match listener.area {
                Area::Slot(slot) => Some(self.model.slots.name(slot).as_str()),
                Area::Everywhere => None,
                Area::Nowhere => return None,
            };
            Some(ListenerInfo {
                name: listeners.name(id),
                event: listener.event.name(),
                slot,
                is_opaque: listener.is_opaque,
            })
        })
    }
}

/// A slot of a document.
#[derive(Clone, Copy)]
pub struct SlotInfo<'a> {
    pub(crate) model: &'a Model,
    pub(crate) id: SlotId,
}

impl<'a> SlotInfo<'a> {
    /// What finds it without a look-up.
    pub fn id(self) -> SlotId {
        self.id
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.model.slots.name(self.id)
    }

    /// Its name even if that is empty, as traces have it.
    #[doc(hidden)]
    pub fn written_name(self) -> &'a str {
        &self.model.slots.label(self.id).name
    }

    /// The name of its bone.
    pub fn bone(self) -> &'a str {
        self.model.bones.name(self.model.slots[self.id].bone)
    }

    /// The keys that it can be set to show, in any skin.
    pub fn attachments(self) -> Vec<&'a str> {
        let mut keys: Vec<_> = self.model.slots[self.id].keys.values().copied().collect();
        keys.sort();
        keys.into_iter().map(|key| self.model.key_name(key).as_str()).collect()
    }
}

/// Shows only the name, not the whole document behind it.
macro_rules! debug_as_name {
    ($($view:ident),*) => {$(
        impl std::fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($view)).field(&self.name()).finish()
            }
        }
    )*};
}

pub(crate) use debug_as_name;

debug_as_name!(MachineInfo, SlotInfo);
