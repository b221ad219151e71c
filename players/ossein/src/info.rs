//! What a document offers to a host.

use ossein_core::model::machine::{Amount, Area};
use ossein_core::model::{Id, InputId, MachineId, Model};

use crate::{AttachmentKind, InputHandle, InputKind, ListenerEvent, SlotId, Value};

/// An animation of a document.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its length in seconds.
    pub duration: f64,
}

/// An attachment of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttachmentInfo<'a> {
    /// Its name, which may differ from the key that a skin has it under.
    pub name: &'a str,
    /// What it is.
    pub kind: AttachmentKind,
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
    /// The time constant, in seconds, with which what is drawn follows it.
    pub smoothing: Option<f64>,
    /// What sets it without a look-up.
    pub handle: InputHandle,
}

/// A layer of a state machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// The names of its states.
    pub states: Vec<&'a str>,
    /// The name of the state that it starts in.
    pub entry: Option<&'a str>,
    /// How strongly it is laid.
    pub weight: LayerWeight<'a>,
    /// Whether it is added to the layers under it.
    pub is_additive: bool,
    /// The names of the bones that it is limited to, with their descendants, if it has a mask.
    pub mask: Option<Vec<&'a str>>,
}

/// How strongly a layer is laid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LayerWeight<'a> {
    /// By this number.
    Fixed(f64),
    /// By the input of this name.
    Input(&'a str),
}

/// Its name, and how it is laid unless that is plainly: `arms (additive, weight by aim, only torso)`.
impl std::fmt::Display for LayerInfo<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let weight = match self.weight {
            LayerWeight::Fixed(1.0) => None,
            LayerWeight::Fixed(weight) => Some(format!("weight {}", Value::from(weight))),
            LayerWeight::Input(input) => Some(format!("weight by {input}")),
        };
        let mask = self.mask.as_ref().map(|bones| format!("only {}", bones.join(" and ")));
        let details = Vec::from_iter(self.is_additive.then(|| "additive".into()).into_iter().chain(weight).chain(mask));
        if details.is_empty() { f.write_str(self.name) } else { write!(f, "{} ({})", self.name, details.join(", ")) }
    }
}

/// A pointer listener of a state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListenerInfo<'a> {
    /// A name that finds it: its own, else its id, else one such as `click-3`.
    pub name: &'a str,
    /// What it waits for.
    pub event: ListenerEvent,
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
        InputInfo {
            name: inputs.name(id),
            kind: inputs[id].kind,
            default: &inputs[id].default,
            smoothing: inputs[id].smoothing,
            handle,
        }
    }

    /// Whether a trigger can move every layer, and not only the first that takes it.
    #[doc(hidden)]
    pub fn shares_triggers(self) -> bool {
        self.model.machines[self.id].shares_triggers
    }

    /// Its layers, lowest first.
    pub fn layers(self) -> impl ExactSizeIterator<Item = LayerInfo<'a>> {
        let (bones, machine) = (&self.model.bones, &self.model.machines[self.id]);
        machine.layers.iter().map(|layer| LayerInfo {
            name: &layer.name,
            states: layer.states.labels().iter().map(|label| label.display().as_str()).collect(),
            entry: layer.entry.map(|entry| layer.states.name(entry).as_str()),
            weight: match layer.compositing.as_ref().map_or(Amount::Fixed(1.0), |how| how.weight) {
                Amount::Fixed(weight) => LayerWeight::Fixed(weight),
                Amount::Input(input) => LayerWeight::Input(machine.inputs.name(input)),
            },
            is_additive: layer.compositing.as_ref().is_some_and(|how| how.is_additive),
            mask: (layer.compositing.as_ref().and_then(|how| how.mask.as_ref()))
                .map(|mask| mask.roots.iter().map(|&bone| bones.name(bone).as_str()).collect()),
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
            Some(ListenerInfo { name: listeners.name(id), event: listener.event, slot, is_opaque: listener.is_opaque })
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
