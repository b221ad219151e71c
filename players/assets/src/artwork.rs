//! All that a renderer needs of one document.

use std::collections::HashMap;
use std::sync::Arc;

use ossein::draw::{Font, Sampling, Texture, TextureId, TextureSource};
use ossein::{Document, Limits};

use crate::files::Reading;
use crate::text::Face;
use crate::{AssetError, AssetKind, Files, Image, Warning, codecs};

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
    /// Reads and decodes what a document draws with, within its [`Limits`]. What cannot be used gives a
    /// [warning](Self::warnings): such an image is drawn as opaque white, and such a font gives way to the next.
    pub fn load(document: &Document, files: &Files) -> Self {
        let (limits, rig_files) = (document.limits(), &files.with_folder_of(document.atlas()));
        let reading = Reading::new(limits, limits.picture_bytes, "picture_bytes");
        let mut loader =
            Loader { files, rig_files, limits, reading, room: limits.picture_bytes, contents: Contents::default() };
        // Many textures or faces may name one file, which is decoded, and warned of, once.
        let (mut images, mut fonts) = (HashMap::new(), HashMap::new());
        for texture in document.textures() {
            let levels = match &texture.source {
                TextureSource::Pixels(rgba) => {
                    Image::new(texture.size.map(|side| side as u32), rgba.as_chunks().0.into())
                        .map(|image| levels_of(image, texture))
                }
                TextureSource::File(source) => images
                    .entry((source, texture.is_of_rig, texture.premultiplied, texture.sampling.mipmap.is_some()))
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
    rig_files: &'a Files,
    limits: &'a Limits,
    reading: Reading,
    /// The bytes that may still be taken.
    room: usize,
    contents: Contents,
}

impl Loader<'_> {
    fn image(&mut self, texture: &Texture, source: &str) -> Option<Arc<[Image]>> {
        let file = self.reading.read(if texture.is_of_rig { self.rig_files } else { self.files }, source);
        let image = file.and_then(|file| codecs::decode_image(&file, |size| self.admit(size)));
        let levels = levels_of(self.or_warn(image, AssetKind::Image, &texture.name, source)?, texture);
        self.room = self.room.saturating_sub(levels.iter().map(Image::bytes).sum());
        Some(levels)
    }

    fn font(&mut self, font: &Font) -> Option<harfrust::Font> {
        let parsed = self.reading.read(self.files, &font.source).and_then(|file| {
            let room = self.room.checked_sub(file.len()).ok_or_else(|| self.no_room("with this font"))?;
            crate::text::parse_font(file).inspect(|_| self.room = room)
        });
        self.or_warn(parsed, AssetKind::Font, &font.family, &font.source)
    }

    fn admit(&mut self, [width, height]: [u32; 2]) -> Result<(), AssetError> {
        let (bytes, side) =
            ((width as usize).saturating_mul(height as usize).saturating_mul(4), self.limits.image_side);
        if width.max(height) > side {
            let excess = format_args!("it has {width} × {height} pixels, over {side} along a side");
            return Err(AssetError::too_large(excess, "image_side"));
        }
        if bytes > self.room {
            return Err(self.no_room(&format!("with its {width} × {height} pixels")));
        }
        self.reading.spend(bytes);
        Ok(())
    }

    fn no_room(&self, with_what: &str) -> AssetError {
        let most = self.limits.picture_bytes;
        let excess = format_args!("{with_what}, the document's images and fonts would take over {most} bytes");
        AssetError::too_large(excess, "picture_bytes")
    }

    fn or_warn<T>(&mut self, result: Result<T, AssetError>, kind: AssetKind, name: &str, source: &str) -> Option<T> {
        result.map_err(|error| self.contents.warnings.push(Warning::new(kind, name, source, error))).ok()
    }
}

fn levels_of(mut image: Image, texture: &Texture) -> Arc<[Image]> {
    if !texture.premultiplied {
        image.premultiply();
    }
    std::iter::successors(Some(image), |level| texture.sampling.mipmap.and_then(|_| level.halved())).collect()
}
