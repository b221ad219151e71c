//! The memory that players draw into.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::stroke::Stroker;
use crate::geometry::BoneMatrix;
use crate::model::{AttachmentId, BlendMode, Keeps, SlotId, TextStyle, TextureId};
use crate::{Color, Transform};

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
pub struct DrawBuffer {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u16>,
    pub(super) items: Vec<ItemRecord>,
    /// Each reaches to the start of the next.
    pub(super) batches: Vec<BatchRecord>,
    pub(super) masks: Vec<MaskRecord>,
    pub(super) mask_corners: Vec<[f32; 2]>,
    pub(super) mask_indices: Vec<u16>,
    pub(super) texts: Vec<TextRecord>,
    pub(super) text_contents: String,
    pub(super) particle_colors: Vec<Color>,
    pub(super) matrices: Vec<BoneMatrix>,
    pub(super) stroker: Stroker,
    max_batch_vertices: usize,
    max_batch_indices: usize,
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

#[derive(Debug)]
pub(super) struct BatchRecord {
    pub material: Material,
    pub first_vertex: usize,
    pub first_index: usize,
    pub first_item: usize,
}

#[derive(Debug)]
pub(super) struct ItemRecord {
    pub slot: SlotId,
    pub attachment: AttachmentId,
    pub color: Color,
    pub dark: Option<Color>,
    /// Neither range includes a stroke, which follows.
    pub vertices: Range<usize>,
    pub indices: Range<usize>,
    pub first_particle_color: Option<u32>,
}

#[derive(Debug)]
pub(super) struct MaskRecord {
    pub keeps: Keeps,
    pub corners: Range<usize>,
    pub indices: Range<usize>,
}

#[derive(Debug)]
pub(super) struct TextRecord {
    pub content: Range<usize>,
    pub style: Arc<TextStyle>,
    pub transform: Transform,
}

impl DrawBuffer {
    /// An empty buffer whose batches have at most 16,384 vertices and 98,304 indices.
    pub fn new() -> Self {
        Self::with_batch_limits(16_384, 98_304)
    }

    /// An empty buffer with other limits on a batch. Indices have 16 bits, so more than 65,536 vertices count as that.
    ///
    /// An item is never split: one that is over a limit by itself makes an oversized batch.
    pub fn with_batch_limits(max_vertices: usize, max_indices: usize) -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            items: Vec::new(),
            batches: Vec::new(),
            masks: Vec::new(),
            mask_corners: Vec::new(),
            mask_indices: Vec::new(),
            texts: Vec::new(),
            text_contents: String::new(),
            particle_colors: Vec::new(),
            matrices: Vec::new(),
            stroker: Stroker::default(),
            max_batch_vertices: max_vertices.min(1 << 16),
            max_batch_indices: max_indices,
        }
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.items.clear();
        self.batches.clear();
        self.masks.clear();
        self.mask_corners.clear();
        self.mask_indices.clear();
        self.texts.clear();
        self.text_contents.clear();
        self.particle_colors.clear();
    }

    /// The vertices of all batches, for one upload.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The indices of all batches, for one upload. Those of each batch count from its own first vertex.
    pub fn indices(&self) -> &[u16] {
        &self.indices
    }

    /// Puts the item whose vertices were just written in the open batch or a new one, and returns what its indices
    /// must be raised by.
    #[inline]
    pub(super) fn join_batch(&mut self, material: Material, first_vertex: usize, index_count: usize) -> u16 {
        if let Some(open) = self.batches.last()
            && open.material == material
            && self.vertices.len() - open.first_vertex <= self.max_batch_vertices
            && self.indices.len() - open.first_index + index_count <= self.max_batch_indices
        {
            return (first_vertex - open.first_vertex) as u16;
        }
        let (first_index, first_item) = (self.indices.len(), self.items.len());
        self.batches.push(BatchRecord { material, first_vertex, first_index, first_item });
        0
    }
}

impl Default for DrawBuffer {
    fn default() -> Self {
        Self::new()
    }
}
