//! All that a renderer needs of one document.

use std::collections::HashMap;
use std::sync::Arc;

use ossein::Document;
use ossein::draw::{Font, Sampling, Texture, TextureId, TextureSource};

use crate::text::Face;
use crate::{AssetError, Files, Image, Warning, codecs};

const MAX_BYTES: usize = 512 << 20;

pub(crate) const NO_ROOM: &str =
    "the document's images and fonts would pass their limit; shrink them, or use `Artwork::load_within`";

/// A document's images and fonts, decoded. It is cheap to clone, and serves any number of players and renderers.
///
/// ```
/// use ossein_assets::{Artwork, Files};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let path = "examples/button.obone";
/// let artwork = Artwork::load(&ossein::Document::open(path)?, &Files::beside(path));
/// assert!(artwork.warnings().is_empty());
/// assert_eq!(artwork.textures()[0].image().size(), [96, 96]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Artwork(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    textures: Vec<DecodedTexture>,
    faces: Vec<Face>,
    warnings: Vec<Warning>,
}

/// A texture's pixels, and how to sample them.
#[derive(Clone, Debug)]
pub struct DecodedTexture {
    id: TextureId,
    sampling: Sampling,
    levels: Arc<[Image]>,
}

impl DecodedTexture {
    /// What batches call it.
    pub fn id(&self) -> TextureId {
        self.id
    }

    /// Its filters and wrapping.
    pub fn sampling(&self) -> Sampling {
        self.sampling
    }

    /// Its pixels at full size.
    pub fn image(&self) -> &Image {
        &self.levels[0]
    }

    /// The image, and then its mip levels if its sampling asks for them.
    pub fn levels(&self) -> &[Image] {
        &self.levels
    }
}

impl Artwork {
    /// Reads and decodes what a document draws with, up to 512 MiB in all. What cannot be used gives a
    /// [warning](Self::warnings): such an image is drawn as opaque white, and such a font gives way to the next.
    pub fn load(document: &Document, files: &Files) -> Self {
        Self::load_within(document, files, MAX_BYTES)
    }

    /// As [`load`](Self::load), with another limit on the bytes of all the decoded images and fonts together.
    pub fn load_within(document: &Document, files: &Files, max_bytes: usize) -> Self {
        let mut loader = Loader { files, room: max_bytes, contents: Contents::default() };
        // Many textures or faces may name one file, which is decoded, and warned of, once.
        let (mut images, mut fonts) = (HashMap::new(), HashMap::new());
        for texture in document.textures() {
            let levels = match &texture.source {
                TextureSource::Pixels(rgba) => {
                    Image::new(texture.size.map(|side| side as u32), rgba.as_chunks().0.into())
                        .map(|image| levels_of(image, texture))
                }
                TextureSource::File(source) => images
                    .entry((source, texture.premultiplied, texture.sampling.mipmap.is_some()))
                    .or_insert_with(|| loader.image(texture, source))
                    .clone(),
            };
            let decoded = levels.map(|levels| DecodedTexture { id: texture.id, sampling: texture.sampling, levels });
            loader.contents.textures.extend(decoded);
        }
        for font in document.fonts() {
            let file = fonts.entry(&font.source).or_insert_with(|| loader.font(font)).clone();
            loader.contents.faces.extend(file.map(|file| Face::of_document(font, file)));
        }
        Self(Arc::new(loader.contents))
    }

    /// One for each image or font that is left out.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// The document's textures, but for those that are left out.
    pub fn textures(&self) -> &[DecodedTexture] {
        &self.0.textures
    }

    pub(crate) fn faces(&self) -> &[Face] {
        &self.0.faces
    }
}

/// An artwork equals only its clones.
impl PartialEq for Artwork {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

struct Loader<'a> {
    files: &'a Files,
    /// The bytes that may still be taken.
    room: usize,
    contents: Contents,
}

impl Loader<'_> {
    fn image(&mut self, texture: &Texture, source: &str) -> Option<Arc<[Image]>> {
        let image = self.files.read_page(source, &texture.name).and_then(|file| codecs::decode_image(&file, self.room));
        let levels = levels_of(self.or_warn(image, "image", &texture.name, source)?, texture);
        self.room = self.room.saturating_sub(levels.iter().map(Image::bytes).sum());
        Some(levels)
    }

    fn font(&mut self, font: &Font) -> Option<harfrust::Font> {
        let parsed = self.files.read(&font.source).and_then(|file| {
            let room = self.room.checked_sub(file.len()).ok_or_else(|| AssetError::TooLarge(NO_ROOM.into()))?;
            crate::text::parse_font(file).inspect(|_| self.room = room)
        });
        self.or_warn(parsed, "font", &font.family, &font.source)
    }

    fn or_warn<T>(&mut self, result: Result<T, AssetError>, kind: &'static str, name: &str, source: &str) -> Option<T> {
        result.map_err(|error| self.contents.warnings.push(Warning::new(kind, name, source, error))).ok()
    }
}

fn levels_of(mut image: Image, texture: &Texture) -> Arc<[Image]> {
    if !texture.premultiplied {
        image.premultiply();
    }
    std::iter::successors(Some(image), |level| texture.sampling.mipmap.and_then(|_| level.halved())).collect()
}
