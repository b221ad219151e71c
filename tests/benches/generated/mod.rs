//! Documents of any size. Each function returns the text of one, whose animations last a second.

pub(crate) mod machines;
pub(crate) mod particles;
mod rig;
pub(crate) mod rigs;

pub(crate) use rig::Format;
