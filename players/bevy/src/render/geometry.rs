//! From the players' batches to two buffers on the GPU, and the calls that draw them.

use std::ops::Range;

use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{BindGroup, Buffer, BufferDescriptor, BufferSize, BufferUsages};
use ossein::draw::{BatchContent, BlendMode, Vertex};
use ossein_assets::{Cutter, TextQuad};

use super::artwork::{GpuArtwork, Uploader};
use super::pipeline::WorldVertex;
use super::{Figure, Look, Scene};

#[derive(Resource, Default)]
pub(super) struct Geometry {
    pub vertices: Option<Buffer>,
    pub indices: Option<Buffer>,
    /// Their ranges of indices lie end to end.
    calls: Vec<Call>,
    /// Where each figure's calls start, and then where the last one's end.
    first_calls: Vec<usize>,
    /// The triangles of texts, with each vertex used once.
    text_vertices: Vec<Vertex>,
    cutter: Cutter,
    /// All that the buffers were made from. While that stays the same, so do they.
    made_from: Vec<Look>,
}

pub(super) struct Call {
    pub blend: BlendMode,
    pub texture: BindGroup,
    pub indices: Range<u32>,
    figure: usize,
    source: Source,
}

enum Source {
    /// Parts of the figure's draw buffer.
    Batch { vertices: Range<usize>, indices: Range<usize> },
    /// A part of `text_vertices`.
    Text(Range<usize>),
}

pub(super) fn upload(
    mut scene: ResMut<Scene>,
    mut geometry: ResMut<Geometry>,
    mut artworks: ResMut<RenderAssets<GpuArtwork>>,
    uploader: Uploader,
) {
    let looks = scene.0.iter().map(|figure| &figure.look);
    if !looks.clone().eq(&geometry.made_from) {
        let is_complete = geometry.plan(&scene.0, &mut artworks, &uploader);
        artworks.iter_mut().for_each(|(_, artwork)| artwork.forget_old_texts());
        if geometry.write(&scene.0, &uploader).is_none() {
            geometry.first_calls.clear();
        }
        geometry.made_from.clear();
        geometry.made_from.extend(looks.filter(|_| is_complete));
    }
    scene.0.iter_mut().for_each(|figure| figure.drawing = None);
}

impl Geometry {
    /// Those that draw a run of figures.
    pub(super) fn calls(&self, figures: Range<usize>) -> Option<&[Call]> {
        self.calls.get(*self.first_calls.get(figures.start)?..*self.first_calls.get(figures.end)?)
    }

    /// Lists the calls and sets the texts. False if an asset is not on the GPU yet.
    fn plan(&mut self, figures: &[Figure], artworks: &mut RenderAssets<GpuArtwork>, uploader: &Uploader<'_>) -> bool {
        self.calls.clear();
        self.first_calls.clear();
        self.text_vertices.clear();
        let mut is_complete = true;
        for (index, figure) in figures.iter().enumerate() {
            self.first_calls.push(self.calls.len());
            let (Some((buffer, section)), Some(artwork)) = (&figure.drawing, artworks.get_mut(figure.asset)) else {
                is_complete = false;
                continue;
            };
            for batch in buffer.batches_in(section) {
                let (texture, count, source) = match batch.content {
                    BatchContent::Triangles(triangles) => {
                        let vertices = triangles.first_vertex..triangles.first_vertex + triangles.vertices.len();
                        let indices = triangles.first_index..triangles.first_index + triangles.indices.len();
                        (artwork.texture(triangles.texture), indices.len(), Source::Batch { vertices, indices })
                    }
                    BatchContent::Text(text) => {
                        let scale = figure.look.pixels_per_unit.into();
                        let Some((texture, quad)) = artwork.text(&text, scale, uploader) else { continue };
                        let (first, out) = (self.text_vertices.len(), &mut self.text_vertices);
                        self.cutter.cut(&quad, &TextQuad::INDICES, batch.mask, out);
                        (texture, out.len() - first, Source::Text(first..out.len()))
                    }
                };
                let start = self.calls.last().map_or(0, |call| call.indices.end);
                let indices = start..start.saturating_add(count as u32);
                self.calls.push(Call { blend: batch.blend, texture: texture.clone(), indices, figure: index, source });
            }
        }
        self.first_calls.push(self.calls.len());
        is_complete
    }

    /// Writes straight into the memory that the GPU copies from. `None` if there is nothing, or too much for the device.
    fn write(&mut self, figures: &[Figure], uploader: &Uploader<'_>) -> Option<()> {
        let vertex_count = self.calls.iter().map(|call| call.source.vertices().len()).sum::<usize>();
        let index_count = self.calls.last()?.indices.end;
        let [vertex_bytes, index_bytes] =
            [vertex_count as u64 * size_of::<WorldVertex>() as u64, u64::from(index_count) * 4].map(BufferSize::new);
        let (vertex_bytes, index_bytes) = (vertex_bytes?, index_bytes?);
        let vertices = make_room(&mut self.vertices, vertex_bytes, BufferUsages::VERTEX, uploader)?;
        let indices = make_room(&mut self.indices, index_bytes, BufferUsages::INDEX, uploader)?;
        let mut vertices = uploader.queue.write_buffer_with(vertices, 0, vertex_bytes)?;
        let mut indices = uploader.queue.write_buffer_with(indices, 0, index_bytes)?;
        let mut vertices = vertices.slice(..).into_chunks::<{ size_of::<WorldVertex>() }>().0;
        let mut indices = indices.slice(..).into_chunks::<4>().0;

        let mut base = 0;
        for call in &self.calls {
            let Figure { look: Look { placement, .. }, drawing, .. } = &figures[call.figure];
            let (buffer, _) = drawing.as_ref()?;
            let out = indices.split_off(..call.indices.len())?;
            let own = match &call.source {
                Source::Batch { vertices, indices } => {
                    let indices = buffer.indices()[indices.clone()].iter();
                    out.write_iter(indices.map(|&index| (base + u32::from(index)).to_ne_bytes()));
                    &buffer.vertices()[vertices.clone()]
                }
                Source::Text(vertices) => {
                    out.write_iter((base..base + vertices.len() as u32).map(u32::to_ne_bytes));
                    &self.text_vertices[vertices.clone()]
                }
            };
            vertices.split_off(..own.len())?.write_iter(own.iter().map(
                |&Vertex { position: [x, y], uv, color, dark }| {
                    let position = placement.matrix3.x_axis * x + placement.matrix3.y_axis * y + placement.translation;
                    bytemuck::cast(WorldVertex { position: position.into(), uv, color, dark })
                },
            ));
            base += own.len() as u32;
        }
        Some(())
    }
}

impl Source {
    fn vertices(&self) -> &Range<usize> {
        let (Self::Batch { vertices, .. } | Self::Text(vertices)) = self;
        vertices
    }
}

fn make_room<'a>(
    buffer: &'a mut Option<Buffer>,
    bytes: BufferSize,
    usage: BufferUsages,
    uploader: &Uploader<'_>,
) -> Option<&'a Buffer> {
    if buffer.as_ref().is_none_or(|buffer| buffer.size() < bytes.get()) {
        let limit = uploader.device.limits().max_buffer_size;
        if bytes.get() > limit {
            error_once!(
                "the visible players need a buffer of {bytes} bytes, and the GPU's limit is {limit}; show fewer"
            );
            return None;
        }
        let (size, usage) = (bytes.get().next_power_of_two().min(limit), usage | BufferUsages::COPY_DST);
        let description = BufferDescriptor { label: Some("ossein"), size, usage, mapped_at_creation: false };
        *buffer = Some(uploader.device.create_buffer(&description));
    }
    buffer.as_ref()
}
