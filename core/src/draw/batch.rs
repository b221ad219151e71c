//! Reading a [`DrawBuffer`]: as batches for a renderer, or item by item.

use std::ops::Range;

use super::buffer::{BatchRecord, ItemRecord, Material};
use super::size::Size;
use super::{DrawBuffer, Mask, Section, Vertex};
use crate::model::{AttachmentId, BlendMode, SlotId, TextStyle, TextureId};
use crate::{Color, Transform};

/// One draw call. Either winding can occur, so faces must not be culled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// How it is blended.
    pub blend: BlendMode,
    /// If there is one, it hides a part of what is drawn.
    pub mask: Option<Mask<'a>>,
    /// What is drawn.
    pub content: BatchContent<'a>,
}

/// What a batch draws.
#[derive(Clone, Debug)]
pub enum BatchContent<'a> {
    /// Images, shapes with their strokes, and particles.
    Triangles(Triangles<'a>),
    /// A text, for the renderer to lay out.
    Text(TextBatch<'a>),
}

/// Indexed triangles with one texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Triangles<'a> {
    /// What to sample. `None` stands for opaque white.
    pub texture: Option<TextureId>,
    /// The vertices.
    pub vertices: &'a [Vertex],
    /// Three for each triangle, counting into [`vertices`](Self::vertices).
    pub indices: &'a [u16],
    /// Where [`vertices`](Self::vertices) starts in [`DrawBuffer::vertices`].
    pub first_vertex: usize,
    /// Where [`indices`](Self::indices) starts in [`DrawBuffer::indices`].
    pub first_index: usize,
    items: &'a [ItemRecord],
}

/// A part of a batch that an engine with no second vertex colour can draw in one call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TintRun {
    /// Its part of [`Triangles::indices`].
    pub indices: Range<usize>,
    /// The colour and the dark colour of all its vertices, or `None` if their own colours are all it needs.
    pub tint: Option<(Color, Color)>,
}

impl Triangles<'_> {
    /// The batch, cut wherever its two-colour tint changes. Without such a tint it is one run.
    pub fn tint_runs(&self) -> impl Iterator<Item = TintRun> {
        let runs = self.items.chunk_by(|one, next| two_color_tint(one) == two_color_tint(next));
        runs.scan(0, |end, run| {
            let start = *end;
            *end += run.iter().map(|item| item.size().indices).sum::<usize>();
            Some(TintRun { indices: start..*end, tint: two_color_tint(&run[0]) })
        })
    }
}

fn two_color_tint(item: &ItemRecord) -> Option<(Color, Color)> {
    let dark = item.tint.dark().filter(|dark| dark.r > 0.0 || dark.g > 0.0 || dark.b > 0.0)?;
    Some((item.tint.color, dark))
}

/// A text in its box.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextBatch<'a> {
    /// What it says, with its template filled in. Only line feeds break lines.
    pub content: &'a str,
    /// How it is set.
    pub style: &'a TextStyle,
    /// From the box, which is centred on the origin with y up, to the space of the vertices.
    pub transform: Transform,
    /// Multiplies both the fill and the outline.
    pub tint: Color,
}

/// What one slot drew.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawItem<'a> {
    /// The slot, in the document of the player that drew it.
    pub slot: SlotId,
    /// What the slot showed.
    pub attachment: AttachmentId,
    /// How it is blended.
    pub blend: BlendMode,
    /// What it samples.
    pub texture: Option<TextureId>,
    /// What hides a part of it, unless it is already cut to that.
    pub mask: Option<Mask<'a>>,
    /// Its colour, before that is limited and rounded for the vertices, as traces have it.
    #[doc(hidden)]
    pub color: Color,
    /// Its dark colour, likewise.
    #[doc(hidden)]
    pub dark: Option<Color>,
    /// Its vertices, without those of a stroke. Those of a text are its box.
    pub vertices: &'a [Vertex],
    /// For particles, the colour of each quad, which replaces the item's. Particles that a mask has cut into are no
    /// longer quads, and have their colours only in their vertices.
    #[doc(hidden)]
    pub particle_colors: Option<&'a [Color]>,
    /// For a text, what it says.
    pub text: Option<&'a str>,
    batch_indices: &'a [u16],
    first_vertex_in_batch: u16,
}

impl DrawItem<'_> {
    /// Three for each triangle, counting into [`vertices`](Self::vertices).
    pub fn indices(&self) -> impl ExactSizeIterator<Item = u16> {
        self.batch_indices.iter().map(|index| index - self.first_vertex_in_batch)
    }
}

impl DrawBuffer {
    /// The draw calls, back to front.
    #[inline]
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.batches_of(self.whole())
    }

    #[inline]
    pub(super) fn batches_of(&self, section: Section) -> impl Iterator<Item = Batch<'_>> {
        self.batch_parts(section).filter(|(_, triangles)| !triangles.indices.is_empty()).map(
            // Inlined, a batch is made where the host reads it and is not copied there.
            #[inline(always)]
            |(material, triangles)| {
                let content = match material.text {
                    Some(text) => BatchContent::Text(self.text_batch(text as usize, triangles.items[0].tint.color)),
                    None => BatchContent::Triangles(triangles),
                };
                Batch { blend: material.blend, mask: material.mask.map(|id| self.masks.get(id)), content }
            },
        )
    }

    #[inline(never)]
    fn text_batch(&self, index: usize, tint: Color) -> TextBatch<'_> {
        let (text, style) = (&self.texts[index], &self.text_styles[index]);
        TextBatch { content: &self.text_contents[text.content.clone()], style, transform: text.transform, tint }
    }

    /// The draw list: one item for each slot that drew, back to front.
    pub fn items(&self) -> impl Iterator<Item = DrawItem<'_>> {
        self.batch_parts(self.whole()).flat_map(move |(material, Triangles { vertices, indices, items, .. })| {
            items.iter().scan(Size::ZERO, move |end, item| {
                let (start, size) = (*end, item.size() - item.stroke_size());
                *end = start + item.size();
                Some(DrawItem {
                    slot: item.slot,
                    attachment: item.attachment,
                    blend: material.blend,
                    texture: material.texture,
                    mask: material.mask.map(|id| self.masks.get(id)),
                    color: item.tint.color,
                    dark: item.tint.dark(),
                    vertices: &vertices[start.vertices..][..size.vertices],
                    particle_colors: item
                        .first_particle_color
                        .map(|first| &self.particle_colors[first as usize..][..size.vertices / 4]),
                    text: material.text.map(|text| &self.text_contents[self.texts[text as usize].content.clone()]),
                    batch_indices: &indices[start.indices..][..size.indices],
                    first_vertex_in_batch: start.vertices as u16,
                })
            })
        })
    }

    /// Each batch's part of the buffer. That of a text is its box. A section of other content may not fit.
    #[inline]
    fn batch_parts(&self, section: Section) -> impl Iterator<Item = (&Material, Triangles<'_>)> {
        let mut vertices = self.vertices.get(section.start.vertices..).unwrap_or_default();
        let mut indices = self.indices.get(section.start.indices..).unwrap_or_default();
        let mut items = self.items.get(section.first_item..).unwrap_or_default();
        let batches = self.batches.get(section.batches).unwrap_or_default();
        batches.iter().map_while(move |BatchRecord { material, size, item_count }| {
            let triangles = Triangles {
                texture: material.texture,
                first_vertex: self.vertices.len() - vertices.len(),
                first_index: self.indices.len() - indices.len(),
                vertices: vertices.split_off(..size.vertices)?,
                indices: indices.split_off(..size.indices)?,
                items: items.split_off(..*item_count)?,
            };
            Some((material, triangles))
        })
    }
}
