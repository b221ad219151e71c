//! What a renderer has to load: textures and fonts.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU32, Ordering};

use ossein_particles::{DOT_SIZE, dot_alpha};

/// A texture of one document. Those of different documents never compare equal, so one cache can serve them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// The document's number above the index, so that drawing compares two in one step.
pub struct TextureId(NonZeroU64);

impl TextureId {
    /// The first texture of a new document.
    pub(crate) fn first_of_new_document() -> Self {
        static DOCUMENTS: AtomicU32 = AtomicU32::new(0);
        Self(NonZeroU64::MIN.saturating_add(u64::from(DOCUMENTS.fetch_add(1, Ordering::Relaxed)) << 32))
    }

    pub(crate) fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// Comparing the options themselves takes several steps.
    #[inline(always)]
    pub(crate) fn are_same(one: Option<Self>, other: Option<Self>) -> bool {
        one.map_or(0, |id| id.0.get()) == other.map_or(0, |id| id.0.get())
    }

    /// Its position in its document's list of textures.
    pub fn index(self) -> usize {
        (self.0.get() - 1) as u32 as usize
    }
}

/// An atlas page, a loose image or the built-in particle dot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// What batches call it.
    pub id: TextureId,
    /// The id of the image or page in the document.
    pub name: String,
    /// Where its pixels come from.
    pub source: TextureSource,
    /// Its width and height in pixels, as the document gives them.
    pub size: [f64; 2],
    /// Whether the pixels are already multiplied by their alpha. If not, multiply them on upload.
    pub premultiplied: bool,
    /// How to sample it.
    pub sampling: Sampling,
    /// Whether it is a page of the document's Spine atlas.
    #[doc(hidden)]
    pub is_of_rig: bool,
}

/// Where a texture's pixels come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextureSource {
    /// An image file: a `data:` URI, a path relative to the document, or a URL.
    File(String),
    /// Rows of RGBA bytes, top first.
    Pixels(Vec<u8>),
}

impl Texture {
    pub(crate) fn particle_dot(id: TextureId) -> Self {
        let (mut pixels, last) = (vec![0; (4 * DOT_SIZE * DOT_SIZE) as usize], DOT_SIZE - 1);
        // Its four quarters mirror each other.
        for index in 0..DOT_SIZE * DOT_SIZE / 4 {
            let (column, row) = (index % (DOT_SIZE / 2), index / (DOT_SIZE / 2));
            let alpha = dot_alpha(column, row);
            for (column, row) in
                [(column, row), (last - column, row), (column, last - row), (last - column, last - row)]
            {
                pixels.as_chunks_mut().0[(row * DOT_SIZE + column) as usize] = [alpha; 4];
            }
        }
        Self {
            id,
            name: "@openbone/particle-dot".into(),
            source: TextureSource::Pixels(pixels),
            size: [f64::from(DOT_SIZE); 2],
            premultiplied: true,
            is_of_rig: false,
            sampling: Sampling::default(),
        }
    }
}

/// How to sample a texture. The default is linear and clamped, with no mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampling {
    /// When it is shrunk.
    pub min: Filter,
    /// When it is enlarged.
    pub mag: Filter,
    /// Between mip levels, which the renderer builds; `None` for no mipmaps.
    pub mipmap: Option<Filter>,
    /// Beyond its left and right edges.
    pub wrap_u: Wrap,
    /// Beyond its top and bottom edges.
    pub wrap_v: Wrap,
}

/// How texels are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest one is taken.
    Nearest,
    /// The neighbours are mixed.
    #[default]
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The edge's texels.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// Its mirror image.
    MirroredRepeat,
}

/// A font file that a document brings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Font {
    /// The name by which texts ask for it.
    pub family: String,
    /// A `data:` URI, a path relative to the document, or a URL.
    pub source: String,
    /// Its weight, from 100 to 900.
    pub weight: f64,
    /// Whether it is an italic face.
    pub italic: bool,
}
