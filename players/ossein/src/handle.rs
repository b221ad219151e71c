//! Names, and the handles that save looking them up.

use ossein_core::Quoted;
use ossein_core::model::{BoneId, Id, InputId, MachineId, Model, SlotId};

use crate::Error;
use crate::error::find;

/// An input of one state machine, looked up once. It serves every player of that machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputHandle {
    pub(crate) machine: MachineId,
    pub(crate) input: InputId,
}

/// A way to say which bone, slot or input is meant: its name or id as a string, or a handle that was looked up once.
///
/// A handle means nothing to another document: there it is an error, or finds some other object.
pub trait Find<Handle>: sealed::Find<Handle> {}

impl<Handle, T: sealed::Find<Handle>> Find<Handle> for T {}

pub(crate) mod sealed {
    use super::{Error, MachineId, Model};

    /// Public only so that it can be a supertrait. Nothing outside the crate can name it.
    #[allow(unreachable_pub)]
    pub trait Find<Handle> {
        fn find_in(self, model: &Model, machine: Option<MachineId>) -> Result<Handle, Error>;
    }
}

pub(crate) fn the_document() -> String {
    "the document".into()
}

macro_rules! find_in_table {
    ($handle:ty, $table:ident, $kind:literal) => {
        impl<S: AsRef<str> + ?Sized> sealed::Find<$handle> for &S {
            fn find_in(self, model: &Model, _: Option<MachineId>) -> Result<$handle, Error> {
                find(&model.$table, $kind, self.as_ref(), the_document)
            }
        }

        impl sealed::Find<$handle> for $handle {
            #[inline]
            fn find_in(self, model: &Model, _: Option<MachineId>) -> Result<Self, Error> {
                if self.to_index() < model.$table.len() { Ok(self) } else { Err(Error::ForeignHandle($kind)) }
            }
        }
    };
}

find_in_table!(BoneId, bones, "bone");
find_in_table!(SlotId, slots, "slot");

impl<S: AsRef<str> + ?Sized> sealed::Find<InputHandle> for &S {
    fn find_in(self, model: &Model, machine: Option<MachineId>) -> Result<InputHandle, Error> {
        let machine = machine.ok_or(Error::NoMachine)?;
        let within = || format!("machine {}", Quoted(model.machines.name(machine)));
        Ok(InputHandle { machine, input: find(&model.machines[machine].inputs, "input", self.as_ref(), within)? })
    }
}

impl sealed::Find<InputHandle> for InputHandle {
    #[inline]
    fn find_in(self, model: &Model, machine: Option<MachineId>) -> Result<Self, Error> {
        let machine = machine.ok_or(Error::NoMachine)?;
        let is_ours = self.machine == machine && self.input.to_index() < model.machines[machine].inputs.len();
        if is_ours { Ok(self) } else { Err(Error::ForeignHandle("input")) }
    }
}
