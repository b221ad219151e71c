//! The memory that players draw into.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::cut::Cutter;
use super::mask::Masks;
use super::reused::Reused;
use super::section::Section;
use super::size::Size;
use super::stroke::Stroker;
use super::surface::Scratch;
use crate::math::Tint;
use crate::model::{AttachmentId, BlendMode, Id, SlotId, TextStyle, TextureId};
use crate::{Color, Transform, built_with};

/// One corner of a triangle: 24 bytes with no padding, in the order of the fields.
///
/// With T the premultiplied texel, the premultiplied result is `(color.rgb * T.rgb + dark.rgb * (T.a - T.rgb), T.a) *
/// color.a`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In skeleton space (y up), after the placement.
    pub position: [f32; 2],
    /// (0, 0) is the top left of the texture, and (1, 1) its bottom right.
    pub uv: [f32; 2],
    /// Straight RGBA in gamma space: what white in the texture turns into.
    pub color: [u8; 4],
    /// RGB and an unused byte: what black in the texture turns into. All zero without a two-colour tint.
    pub dark: [u8; 4],
}

/// Triangles and texts, back to front, grouped into batches.
///
/// The host owns it and uses it again on every frame, so it soon stops allocating. Any number of players can draw into
/// one, and neighbours with the same texture then share a batch.
#[derive(Debug)]
// Threads write to neighbours in a list of buffers, which must not share a cache line or a pair of them.
#[repr(align(128))]
pub struct DrawBuffer {
    pub(super) vertices: Reused<Vertex, { Size::OVERHANG.vertices }>,
    pub(super) indices: Reused<u16, { Size::OVERHANG.indices }>,
    pub(super) items: Reused<ItemRecord>,
    pub(super) batches: Batches,
    pub(super) open_section: Section,
    pub(super) masks: Masks,
    pub(super) texts: Vec<TextRecord>,
    /// By text. They outlast a clearing, since threads that renewed them on every frame would contend for their counts.
    pub(super) text_styles: Vec<Arc<TextStyle>>,
    pub(super) text_contents: String,
    pub(super) particle_colors: Vec<Color>,
    /// How many more particles the emitters of the player being drawn could have.
    pub(super) unborn_particles: usize,
    pub(super) scratch: Scratch,
    pub(super) stroker: Stroker,
    pub(super) cutter: Cutter,
    cuts_to_masks: bool,
    pub(super) batch_limits: Size,
}

/// What the items of one batch have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Material {
    pub texture: Option<TextureId>,
    pub blend: BlendMode,
    pub mask: Option<u32>,
    /// No two items have the same text record, so a text is always alone.
    pub text: Option<u32>,
}

/// Batches lie end to end in the buffer, and so do items in a batch, so their records need only say how long they are.
#[derive(Debug)]
pub(super) struct BatchRecord {
    pub material: Material,
    pub size: Size,
    pub item_count: usize,
}

#[derive(Debug, Default)]
pub(super) struct Batches(pub Vec<BatchRecord>);

impl Batches {
    /// Adds items to the open batch or to a new one. Returns how many vertices come before them there.
    #[inline(always)]
    pub(super) fn add(&mut self, material: Material, joins: bool, size: Size, item_count: usize) -> u16 {
        if joins && let Some(open) = self.0.last_mut() {
            open.item_count += item_count;
            let joined = open.size + size;
            return std::mem::replace(&mut open.size, joined).vertices as u16;
        }
        self.0.push(BatchRecord { material, size, item_count });
        0
    }
}

impl Deref for Batches {
    type Target = [BatchRecord];

    #[inline(always)]
    fn deref(&self) -> &[BatchRecord] {
        &self.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ItemRecord {
    pub tint: Tint,
    pub slot: SlotId,
    pub attachment: AttachmentId,
    /// Its vertices and indices, and then how many of each, at its end, are a stroke.
    counts: [u32; 4],
    pub first_particle_color: Option<u32>,
}

impl ItemRecord {
    #[inline(always)]
    pub(super) fn new(slot: SlotId, attachment: AttachmentId, tint: Tint, size: Size) -> Self {
        Self { tint, slot, attachment, counts: [0; 4], first_particle_color: None }.resized(size, Size::ZERO)
    }

    #[inline(always)]
    pub(super) fn resized(self, size: Size, stroke: Size) -> Self {
        Self {
            counts: [size.vertices as u32, size.indices as u32, stroke.vertices as u32, stroke.indices as u32],
            ..self
        }
    }

    #[inline]
    pub(super) fn size(&self) -> Size {
        Size { vertices: self.counts[0] as usize, indices: self.counts[1] as usize }
    }

    pub(super) fn stroke_size(&self) -> Size {
        Size { vertices: self.counts[2] as usize, indices: self.counts[3] as usize }
    }
}

impl Default for ItemRecord {
    fn default() -> Self {
        Self::new(Id::from_index(0), Id::from_index(0), Tint::zeroed(), Size::ZERO)
    }
}

#[derive(Debug)]
pub(super) struct TextRecord {
    pub content: Range<usize>,
    pub transform: Transform,
}

impl DrawBuffer {
    /// An empty buffer whose batches have at most 16,384 vertices and 98,304 indices.
    pub fn new() -> Self {
        Self::with_batch_limits(16_384, 98_304)
    }

    /// An empty buffer with other limits on a batch. Indices have 16 bits, so more than 65,536 vertices count as that.
    ///
    /// An item that is over a limit by itself makes an oversized batch. Only one that was
    /// [cut to a mask](Self::set_cut_to_masks) is ever split.
    pub fn with_batch_limits(max_vertices: usize, max_indices: usize) -> Self {
        Self {
            vertices: Reused::default(),
            indices: Reused::default(),
            items: Reused::default(),
            batches: Batches::default(),
            open_section: Section::default(),
            masks: Masks::default(),
            texts: Vec::new(),
            text_styles: Vec::new(),
            text_contents: String::new(),
            particle_colors: Vec::new(),
            unborn_particles: 0,
            scratch: Scratch::default(),
            stroker: Stroker::default(),
            cutter: Cutter::default(),
            cuts_to_masks: false,
            batch_limits: Size { vertices: max_vertices.min(1 << 16), indices: max_indices },
        }
    }

    /// Chooses whether what is drawn from now on is cut to its masks, for an engine with no stencil. It is off at
    /// first, and [`clear`](Self::clear) leaves it as it is.
    ///
    /// When it is on, batches of triangles hold only what their masks let through, and have no
    /// [`mask`](crate::Batch::mask). A text cannot be cut, so its batch keeps its mask.
    ///
    /// In [`items`](Self::items), a slot that is wholly hidden has no item, and one that cutting takes past the limits
    /// of a batch has one in each batch that it is split over.
    pub fn set_cut_to_masks(&mut self, cut: bool) {
        self.cuts_to_masks = cut;
    }

    #[inline(always)]
    pub(super) fn is_cutting(&self) -> bool {
        built_with::TOOLS && self.cuts_to_masks
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.vertices.truncate(0);
        self.indices.truncate(0);
        self.items.truncate(0);
        self.batches.0.clear();
        self.open_section = Section::default();
        self.masks.clear();
        self.texts.clear();
        self.text_contents.clear();
        self.particle_colors.clear();
        self.cutter.clear();
    }

    /// The vertices of all batches, for one upload.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The indices of all batches, for one upload. Those of each batch count from its own first vertex.
    pub fn indices(&self) -> &[u16] {
        &self.indices
    }

    #[inline]
    pub(super) fn size(&self) -> Size {
        Size { vertices: self.vertices.len(), indices: self.indices.len() }
    }

    /// Keeps what has been written to the room after the vertices and the indices.
    #[inline]
    pub(super) fn keep(&mut self, size: Size) {
        self.vertices.keep(size.vertices);
        self.indices.keep(size.indices);
    }

    /// Puts an item in the open batch or a new one, and returns what its indices must be raised by. The caller writes
    /// its vertices and indices.
    #[inline(always)]
    pub(super) fn push_item(&mut self, material: Material, item: ItemRecord) -> u16 {
        self.items.push(item);
        self.batches.add(material, self.size_to_join(material, item.size()).is_some(), item.size(), 1)
    }

    /// Makes room for a player's emitters to be full, so that a new peak in their count does not allocate.
    pub(super) fn reserve_for_particles(&mut self) {
        let unborn = std::mem::take(&mut self.unborn_particles);
        let size = Size::of_quads(unborn);
        self.vertices.reserve(size.vertices);
        self.indices.reserve(size.indices);
        self.particle_colors.reserve(unborn);
    }

    /// The size of the open batch, if this much more of this material can go in it.
    #[inline(always)]
    pub(super) fn size_to_join(&self, material: Material, more: Size) -> Option<Size> {
        let open = self.batches.last()?;
        (open.material == material && (open.size + more).fits_in(self.batch_limits)).then_some(open.size)
    }

    /// Takes the last item back, with its vertices and indices.
    pub(super) fn pop_item(&mut self) -> Option<ItemRecord> {
        let item = *self.items.last()?;
        self.items.truncate(self.items.len() - 1);
        let rest = self.size() - item.size();
        self.vertices.truncate(rest.vertices);
        self.indices.truncate(rest.indices);
        self.batches.0.pop_if(|open| {
            open.size = open.size - item.size();
            open.item_count -= 1;
            open.item_count == 0
        });
        Some(item)
    }
}

impl Default for DrawBuffer {
    fn default() -> Self {
        Self::new()
    }
}
