//! Texts, as textured quads that any renderer can draw.

mod faces;
mod ink;
mod layout;

use std::collections::HashMap;
use std::f64::consts::SQRT_2;
use std::hash::BuildHasher;

pub use faces::DEFAULT_FONT;
pub(crate) use faces::{Face, parse_font};
use ossein::draw::{TextAlign, TextBatch, TextStyle, Vertex};
use ossein::{Color, Rect};

use crate::{Artwork, Image};

/// A script can make a string of megabytes, which would take minutes to set.
const MAX_CONTENT_BYTES: usize = 16 << 10;

const FRAMES_KEPT: u64 = 60;

/// Beyond this many bytes of pictures, only those of the latest frame are kept.
const BYTES_KEPT: usize = 16 << 20;

/// Beyond this many bytes of pictures in one frame, no more are painted. Each text could otherwise take 16 MiB.
const MAX_BYTES_IN_USE: usize = 256 << 20;

/// Shapes and paints texts, and keeps each picture for as long as it is in use.
///
/// Only documents' fonts and the default font are used, so a text looks the same on every machine.
#[derive(Debug, Default)]
pub struct Typesetter {
    artworks: Vec<Artwork>,
    /// By a hash of what was asked for, so that a look-up need not copy it.
    kept: HashMap<u64, Kept>,
    frame: u64,
    pictures_made: u64,
    /// Of the pictures that are kept, or more.
    bytes: usize,
}

#[derive(Debug)]
struct Kept {
    content: String,
    style: TextStyle,
    density: f32,
    picture: Option<(Image, Rect)>,
    serial: u64,
    last_frame: u64,
}

/// Tells one picture of a [`Typesetter`] from all its others, so that a GPU renderer uploads each once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextId {
    key: u64,
    serial: u64,
}

/// A text that is ready to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextQuad<'a> {
    /// It stays the same while the image does.
    pub id: TextId,
    /// The untinted glyphs and their outline, to be sampled with a linear filter and clamped edges.
    pub image: &'a Image,
    /// The corners, in the space of the other batches' vertices, with the tint as their colour.
    pub vertices: [Vertex; 4],
}

impl TextQuad<'_> {
    /// The two triangles of a quad.
    pub const INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];
}

impl Typesetter {
    /// One that has only the default font.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a document's fonts. Families are shared by name, and of two equal faces the earlier is used.
    pub fn add(&mut self, artwork: &Artwork) {
        if !artwork.faces().is_empty() && !self.artworks.contains(artwork) {
            self.artworks.push(artwork.clone());
            self.kept.clear();
        }
    }

    /// Takes a document's fonts away again.
    pub fn remove(&mut self, artwork: &Artwork) {
        if self.artworks.contains(artwork) {
            self.artworks.retain(|other| other != artwork);
            self.kept.clear();
        }
    }

    /// Sets a text, or its first 16 KiB, for a target with this many pixels to each unit of the vertices. `None` if
    /// nothing would show. A text that was set lately at about this size allocates nothing.
    pub fn set(&mut self, text: &TextBatch<'_>, pixels_per_unit: f64) -> Option<TextQuad<'_>> {
        let (content, style) = (&text.content[..text.content.floor_char_boundary(MAX_CONTENT_BYTES)], text.style);
        let [a, b, c, d, ..] = text.transform.to_array();
        let density = density_for((a * d - b * c).abs().sqrt() * pixels_per_unit).filter(|_| style.size > 0.0)?;

        let wanted = Look::new(content, style, density);
        let key = self.kept.hasher().hash_one(&wanted);
        if self.kept.get(&key).is_none_or(|kept| Look::new(&kept.content, &kept.style, kept.density) != wanted) {
            if self.bytes > MAX_BYTES_IN_USE {
                return None;
            }
            let fonts = faces::choose(self.artworks.iter().flat_map(Artwork::faces), style);
            let picture = layout::outlines(content, style, &fonts).and_then(|path| ink::paint(path, style, density));
            let (content, style, serial) = (content.into(), style.clone(), self.pictures_made);
            self.pictures_made += 1;
            self.bytes += picture.as_ref().map_or(0, |picture| picture.0.bytes());
            self.kept.insert(key, Kept { content, style, density, picture, serial, last_frame: 0 });
        }

        let kept = self.kept.get_mut(&key)?;
        kept.last_frame = self.frame;
        let (image, Rect { min, max }) = kept.picture.as_ref()?;
        let vertices = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv: [f32; 2]| {
            let [x, y_down] = [0, 1].map(|axis| if uv[axis] == 0.0 { min[axis] } else { max[axis] });
            let position = text.transform.transform_point([x, -y_down]).map(|coordinate| coordinate as f32);
            Vertex { position, uv, color: text.tint.to_bytes(), dark: [0; 4] }
        });
        Some(TextQuad { id: TextId { key, serial: kept.serial }, image, vertices })
    }

    /// Call this once a frame. It frees pictures that have not been used for 60 frames, or sooner if they are large.
    pub fn end_frame(&mut self) {
        let patience = if self.bytes > BYTES_KEPT { 0 } else { FRAMES_KEPT };
        self.kept.retain(|_, kept| self.frame - kept.last_frame <= patience);
        self.bytes = self.kept.values().filter_map(|kept| Some(kept.picture.as_ref()?.0.bytes())).sum();
        self.frame += 1;
    }

    /// Whether a picture is still kept. If not, its id is never given again.
    pub fn keeps(&self, id: TextId) -> bool {
        self.kept.get(&id.key).is_some_and(|kept| kept.serial == id.serial)
    }
}

/// All that a picture depends on.
#[derive(PartialEq, Eq, Hash)]
struct Look<'a> {
    content: &'a str,
    font: &'a str,
    align: TextAlign,
    numbers: [u64; 5],
    colors: [Option<[u8; 4]>; 2],
}

impl<'a> Look<'a> {
    fn new(content: &'a str, style: &'a TextStyle, density: f32) -> Self {
        let numbers = [style.size, style.weight, style.width, style.outline_width, density.into()].map(f64::to_bits);
        let colors = [Some(style.fill), style.outline].map(|color| color.map(Color::to_bytes));
        Self { content, font: &style.font, align: style.align, numbers, colors }
    }
}

/// The power of √2 that gives a pixel from 1.4 to 2 texels. A linear filter then acts much as a box filter, and a text
/// that grows is painted again only now and then.
fn density_for(pixels_per_unit: f64) -> Option<f32> {
    let most = 2.0 * pixels_per_unit * (1.0 + 1e-6);
    let power_of_two = f64::from_bits(most.to_bits() & f64::INFINITY.to_bits());
    let density = if power_of_two * SQRT_2 <= most { power_of_two * SQRT_2 } else { power_of_two } as f32;
    (density.is_normal() && most > 0.0).then_some(density)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn density_moves_in_steps_of_root_two() {
        let root_two = SQRT_2 as f32;
        assert_eq!([0.5, 0.99, 1.0, 1.4, 1.5].map(density_for), [1.0, root_two, 2.0, 2.0, 2.0 * root_two].map(Some));
        assert_eq!([0.0, -1.0, f64::NAN, f64::INFINITY, 1e300].map(density_for), [None; 5]);
    }
}
