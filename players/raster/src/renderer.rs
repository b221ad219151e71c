//! From batches to triangles on a canvas.

use std::collections::HashMap;

use ossein::DrawBuffer;
use ossein::draw::{BatchContent, BlendMode, Mask, Sampling, TextureId, Vertex};
use ossein_assets::{Artwork, DecodedTexture, TextQuad, Typesetter};

use crate::Canvas;
use crate::blend::premultiplied;
use crate::coverage::Coverage;
use crate::shading::{Shader, Texture};

/// Holds the textures and fonts of any number of documents, and draws their players' batches.
#[derive(Debug, Default)]
pub struct Renderer {
    textures: HashMap<TextureId, DecodedTexture>,
    typesetter: Typesetter,
    /// The samples that the current mask lets through.
    stencil: Vec<Coverage>,
}

impl Renderer {
    /// One with no textures, and only the default font.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a document's images and fonts available. A texture that has not been added is drawn as opaque white.
    pub fn add(&mut self, artwork: &Artwork) {
        self.textures.extend(artwork.textures().iter().map(|texture| (texture.id(), texture.clone())));
        self.typesetter.add(artwork);
    }

    /// Lets go of a document's images and fonts.
    pub fn remove(&mut self, artwork: &Artwork) {
        for texture in artwork.textures() {
            self.textures.remove(&texture.id());
        }
        self.typesetter.remove(artwork);
    }

    /// Draws over what the canvas has. Vertices are in its pixels, as
    /// [`View::transform`](ossein::View::transform) places them.
    pub fn draw(&mut self, buffer: &DrawBuffer, canvas: &mut Canvas) {
        let mut mask_in_stencil = None;
        for batch in buffer.batches() {
            if let Some(mask) = batch.mask.filter(|mask| mask_in_stencil != Some(mask.id)) {
                self.draw_mask(mask, canvas);
                mask_in_stencil = Some(mask.id);
            }
            let mut brush = Brush { canvas, blend: batch.blend, stencil: batch.mask.map(|_| &*self.stencil) };
            match batch.content {
                BatchContent::Triangles(triangles) => {
                    let decoded = triangles.texture.and_then(|id| self.textures.get(&id));
                    let texture = decoded.map(|found| Texture { levels: found.levels(), sampling: found.sampling() });
                    brush.draw(triangles.vertices, triangles.indices, texture);
                }
                BatchContent::Text(text) => {
                    if let Some(quad) = self.typesetter.set(&text, 1.0) {
                        let texture =
                            Texture { levels: std::slice::from_ref(quad.image), sampling: Sampling::default() };
                        brush.draw(&quad.vertices, &TextQuad::INDICES, Some(texture));
                    }
                }
            }
        }
        canvas.resolve();
        self.typesetter.end_frame();
    }

    fn draw_mask(&mut self, mask: Mask<'_>, canvas: &Canvas) {
        self.stencil.clear();
        self.stencil.resize(canvas.pixels().len(), 0);
        for triangle in mask.indices.as_chunks().0 {
            canvas.mark(triangle.map(|index| mask.polygon[usize::from(index)]), &mut self.stencil);
        }
        if mask.inverse {
            self.stencil.iter_mut().for_each(|samples| *samples = !*samples);
        }
    }
}

struct Brush<'a> {
    canvas: &'a mut Canvas,
    blend: BlendMode,
    stencil: Option<&'a [Coverage]>,
}

impl Brush<'_> {
    /// A draw buffer gives all three corners of a triangle the same colours.
    fn draw(&mut self, vertices: &[Vertex], indices: &[u16], texture: Option<Texture<'_>>) {
        for triangle in indices.as_chunks::<3>().0 {
            let vertices = triangle.map(|index| &vertices[usize::from(index)]);
            let corners = vertices.map(|vertex| vertex.position);
            match texture {
                _ if vertices[0].color[3] == 0 => {}
                Some(texture) => {
                    let shader = Shader::new(texture, vertices);
                    self.canvas.fill(corners, self.blend, self.stencil, |x, y| shader.color_at(x, y));
                }
                None => {
                    let color = premultiplied(vertices[0].color);
                    self.canvas.fill(corners, self.blend, self.stencil, |_, _| color);
                }
            }
        }
    }
}
