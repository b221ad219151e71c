//! From batches to draw calls.

use std::collections::HashMap;
use std::ops::Range;

use ossein::DrawBuffer;
use ossein::draw::{Batch, BatchContent, Mask, Sampling, TextureId, Vertex};
use ossein_assets::{Artwork, Cutter, TextId, TextQuad, Typesetter};

use crate::Target;
use crate::pipelines::{MASK_BIT, Pipeline};
use crate::projection::Projection;
use crate::stream::Stream;
use crate::textures::Uploader;

/// Holds the textures and fonts of any number of documents, and draws their players' batches.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    target: Target,
    pipelines: HashMap<Pipeline, wgpu::RenderPipeline>,
    projection: Projection,
    vertices: Stream,
    indices: Stream,

    uploader: Uploader,
    white: wgpu::BindGroup,
    textures: HashMap<TextureId, wgpu::BindGroup>,
    texts: HashMap<TextId, wgpu::BindGroup>,
    typesetter: Typesetter,

    calls: Vec<Call>,
    /// The triangles of masks, texts and what has been cut. They follow the draw buffer's vertices on the GPU.
    own_vertices: Vec<Vertex>,
    first_own_vertex: usize,
    cutter: Cutter,
}

/// What a [`Renderer`] asks of the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// In the prepared frame: one for each batch, and two for each mask that is drawn into the stencil.
    pub draw_calls: usize,
    /// Since it was made. Only a frame that is larger than any before adds to it.
    pub buffers_created: u64,
    /// Since it was made. Only new artwork, and a text that has changed its look or its size, adds to it.
    pub textures_created: u64,
}

#[derive(Clone, Debug)]
struct Call {
    pipeline: Pipeline,
    stencil_reference: u32,
    texture: wgpu::BindGroup,
    geometry: Geometry,
}

#[derive(Clone, Debug)]
enum Geometry {
    Indexed { first_vertex: usize, indices: Range<u32> },
    Own(Range<u32>),
}

impl Renderer {
    /// Builds the pipelines for one kind of render pass.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Self {
        let (projection, mut uploader) = (Projection::new(device), Uploader::new(device, queue));
        let module = device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&projection.layout), Some(&uploader.layout)],
            ..Default::default()
        });
        let pipelines = Pipeline::all_for(target).map(|each| (each, each.create(device, target, &module, &layout)));
        Self {
            device: device.clone(),
            queue: queue.clone(),
            target,
            pipelines: pipelines.collect(),
            projection,
            vertices: Stream::new(device, wgpu::BufferUsages::VERTEX),
            indices: Stream::new(device, wgpu::BufferUsages::INDEX),
            white: uploader.white(),
            uploader,
            textures: HashMap::new(),
            texts: HashMap::new(),
            typesetter: Typesetter::new(),
            calls: Vec::new(),
            own_vertices: Vec::new(),
            first_own_vertex: 0,
            cutter: Cutter::default(),
        }
    }

    /// Uploads a document's images, and adds its fonts. A texture that has not been added is drawn as opaque white.
    pub fn add(&mut self, artwork: &Artwork) {
        // Textures that name one file share their pixels.
        let mut uploaded = HashMap::new();
        for texture in artwork.textures() {
            let (levels, sampling) = (texture.levels(), texture.sampling());
            self.textures.entry(texture.id()).or_insert_with(|| {
                uploaded
                    .entry((levels.as_ptr(), sampling))
                    .or_insert_with(|| self.uploader.upload(levels, sampling))
                    .clone()
            });
        }
        self.typesetter.add(artwork);
    }

    /// Frees a document's textures and fonts.
    pub fn remove(&mut self, artwork: &Artwork) {
        for texture in artwork.textures() {
            self.textures.remove(&texture.id());
        }
        self.typesetter.remove(artwork);
    }

    /// Uploads a frame, in place of the one before. Call it once for each submission to the queue.
    ///
    /// Vertices are in the pixels of a viewport of this size, with y down, as
    /// [`View::transform`](ossein::View::transform) places them. A frame too large for the device's buffers is skipped.
    pub fn prepare(&mut self, buffer: &DrawBuffer, viewport: [u32; 2]) {
        self.calls.clear();
        self.own_vertices.clear();
        self.first_own_vertex = buffer.vertices().len();

        // The mask in the stencil, and the call that takes it out again: a pass cannot clear its stencil half way.
        let mut drawn_mask: Option<(usize, Call)> = None;
        for batch in buffer.batches() {
            if let Some(mask) = batch.mask.filter(|_| self.target.has_stencil())
                && drawn_mask.as_ref().is_none_or(|(id, _)| *id != mask.id)
            {
                let set = self.stencil_call(mask);
                let erase = Call { stencil_reference: 0, ..set.clone() };
                self.calls.extend(drawn_mask.replace((mask.id, erase)).map(|(_, erase_previous)| erase_previous));
                self.calls.push(set);
            }
            let call = self.batch_call(batch);
            self.calls.extend(call);
        }
        self.calls.extend(drawn_mask.map(|(_, erase)| erase));
        self.typesetter.end_frame();
        self.texts.retain(|id, _| self.typesetter.keeps(*id));

        let (device, queue) = (&self.device, &self.queue);
        let vertices = [buffer.vertices(), &self.own_vertices].map(bytemuck::cast_slice);
        let fits = self.vertices.write(device, queue, &vertices)
            && self.indices.write(device, queue, &[bytemuck::cast_slice(buffer.indices())]);
        if !fits || viewport.contains(&0) {
            self.calls.clear();
        }
        self.projection.set(queue, viewport);
    }

    /// Draws the prepared frame. It sets the pipeline, bind groups 0 and 1, vertex buffer 0, the index buffer and the
    /// stencil reference, and keeps to the pass's viewport and scissor rectangle.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        // WebGL has no base vertex, so the buffer is bound from there.
        let vertices_from = |first: usize| self.vertices.buffer.slice((first * size_of::<Vertex>()) as u64..);
        pass.set_bind_group(0, &self.projection.bind_group, &[]);
        pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint16);
        for call in &self.calls {
            pass.set_pipeline(&self.pipelines[&call.pipeline]);
            pass.set_stencil_reference(call.stencil_reference);
            pass.set_bind_group(1, &call.texture, &[]);
            match &call.geometry {
                Geometry::Indexed { first_vertex, indices } => {
                    pass.set_vertex_buffer(0, vertices_from(*first_vertex));
                    pass.draw_indexed(indices.clone(), 0, 0..1);
                }
                Geometry::Own(vertices) => {
                    let first = self.first_own_vertex as u32;
                    pass.set_vertex_buffer(0, vertices_from(0));
                    pass.draw(first + vertices.start..first + vertices.end, 0..1);
                }
            }
        }
    }

    /// Counts of its work, for a profiler or a test.
    pub fn stats(&self) -> Stats {
        Stats {
            draw_calls: self.calls.len(),
            buffers_created: 1 + self.vertices.buffers_created + self.indices.buffers_created,
            textures_created: self.uploader.textures_created,
        }
    }

    fn stencil_call(&mut self, mask: Mask<'_>) -> Call {
        let corner =
            |&index: &u16| Vertex { position: mask.polygon[usize::from(index)], ..bytemuck::Zeroable::zeroed() };
        let geometry = self.add_own(|own, _| own.extend(mask.indices.iter().map(corner)));
        Call { pipeline: Pipeline::Stencil, stencil_reference: MASK_BIT, texture: self.white.clone(), geometry }
    }

    fn batch_call(&mut self, batch: Batch<'_>) -> Option<Call> {
        let mask_to_cut = batch.mask.filter(|_| !self.target.has_stencil());
        let (texture, geometry) = match batch.content {
            BatchContent::Triangles(triangles) => {
                let texture = triangles.texture.and_then(|id| self.textures.get(&id)).unwrap_or(&self.white).clone();
                let indices = triangles.first_index as u32..(triangles.first_index + triangles.indices.len()) as u32;
                let geometry = match mask_to_cut {
                    mask @ Some(_) => {
                        self.add_own(|own, cutter| cutter.cut(triangles.vertices, triangles.indices, mask, own))
                    }
                    None => Geometry::Indexed { first_vertex: triangles.first_vertex, indices },
                };
                (texture, geometry)
            }
            BatchContent::Text(text) => {
                let TextQuad { id, image, vertices, .. } = self.typesetter.set(&text, 1.0)?;
                let upload = || self.uploader.upload(std::slice::from_ref(image), Sampling::default());
                let texture = self.texts.entry(id).or_insert_with(upload).clone();
                let geometry = self.add_own(|own, cutter| cutter.cut(&vertices, &TextQuad::INDICES, mask_to_cut, own));
                (texture, geometry)
            }
        };
        let (pipeline, stencil_reference) = match batch.mask.filter(|_| self.target.has_stencil()) {
            Some(mask) => (Pipeline::Masked(batch.blend), if mask.inverse { 0 } else { MASK_BIT }),
            None => (Pipeline::Plain(batch.blend), 0),
        };
        Some(Call { pipeline, stencil_reference, texture, geometry })
    }

    fn add_own(&mut self, add: impl FnOnce(&mut Vec<Vertex>, &mut Cutter)) -> Geometry {
        let first = self.own_vertices.len() as u32;
        add(&mut self.own_vertices, &mut self.cutter);
        Geometry::Own(first..self.own_vertices.len() as u32)
    }
}
