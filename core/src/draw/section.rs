//! Keeping players apart in one buffer.

use std::ops::Range;

use super::buffer::Material;
use super::size::Size;
use super::{Batch, DrawBuffer};
use crate::model::BlendMode;

/// A stretch of a [`DrawBuffer`] that has batches of its own. It holds until that buffer is cleared.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub(super) batches: Range<usize>,
    pub(super) start: Size,
    pub(super) first_item: usize,
}

/// Of an empty batch that ends a section. A text's batch takes nothing more, and no text has this number.
const DIVIDER: Material = Material { texture: None, blend: BlendMode::Normal, mask: None, text: Some(u32::MAX) };

impl DrawBuffer {
    /// Ends the last batch, and returns all that was drawn since the last such call, or since the buffer was cleared.
    ///
    /// It is for an engine that sorts players among other things. One buffer with a section for each is faster than a
    /// buffer for each.
    pub fn end_section(&mut self) -> Section {
        let batches = self.open_section.batches.start..self.batches.len();
        self.batches.add(DIVIDER, false, Size::ZERO, 0);
        let next = self.batches.len();
        let next = Section { batches: next..next, start: self.size(), first_item: self.items.len() };
        Section { batches, ..std::mem::replace(&mut self.open_section, next) }
    }

    /// The draw calls of one section, back to front.
    pub fn batches_in(&self, section: &Section) -> impl Iterator<Item = Batch<'_>> + use<'_> {
        self.batches_of(section.clone())
    }

    #[inline]
    pub(super) fn whole(&self) -> Section {
        Section { batches: 0..self.batches.len(), ..Section::default() }
    }
}
