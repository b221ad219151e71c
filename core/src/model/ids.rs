//! Typed indices, so that a bone cannot be passed as a slot.

use std::ops::{Index, IndexMut};

/// A position in one of a document's lists.
pub trait Id: Copy {
    /// The id of the item at this position.
    fn from_index(index: usize) -> Self;
    /// The position.
    fn to_index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(u32);

        impl Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn to_index(self) -> usize {
                self.0 as usize
            }
        }

        impl<T> Index<$name> for Vec<T> {
            type Output = T;

            #[inline]
            fn index(&self, id: $name) -> &T {
                &self[id.to_index()]
            }
        }

        impl<T> IndexMut<$name> for Vec<T> {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.to_index()]
            }
        }
    )*};
}

ids! {
    /// A bone of one document.
    pub BoneId;
    /// A slot of one document.
    pub SlotId;
    /// An attachment of one document, in whichever skin.
    pub AttachmentId;
    /// A skin.
    pub SkinId;
    /// An animation.
    pub AnimationId;
    /// An event's definition.
    pub EventId;
    /// A script.
    pub ScriptId;
    /// A state machine.
    pub MachineId;
    /// An input of one state machine.
    pub InputId;
    /// A listener of one state machine.
    pub ListenerId;
    /// A state of one layer.
    pub StateId;
    /// A constraint of any kind.
    pub ConstraintId;
    /// A slot together with a key that it can be set to show. The skin decides which attachment that is.
    pub KeyId;
    /// A slot that can show particles.
    pub EmitterId;
    /// A string by which texts, sliders and sequences ask for an input, in whichever machine is running.
    pub InputName;
    /// A slot together with an attachment name that deform timelines can key.
    pub(crate) DeformId;
    /// A slot together with an attachment name that sequence timelines can key.
    pub(crate) CounterId;
    /// What a timeline keys. Timelines of different animations share it if they key the same thing.
    pub(crate) ChannelId;
}
