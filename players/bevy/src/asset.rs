//! A document with its images, fonts and sounds, and how Bevy loads one.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use ossein::{Document, Limits};
use ossein_assets::{Artwork, Files};
use serde::{Deserialize, Serialize};

/// A document with its images, fonts and sounds, decoded once for all its players.
///
/// The asset server loads it from an `.obone`, an `.obonb` or a Spine export, and again whenever that or a file that it
/// uses changes.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct OsseinAsset {
    document: Document,
    pub(crate) artwork: Artwork,
    #[cfg(feature = "mixer")]
    pub(crate) sounds: ossein::audio::Sounds,
    warnings: Vec<String>,
}

impl OsseinAsset {
    /// Decodes what a document uses, for one that does not come through the asset server.
    pub fn new(document: Document, files: &Files) -> Self {
        let artwork = Artwork::load(&document, files);
        let warnings = document.warnings().iter().map(ToString::to_string);
        let warnings = warnings.chain(artwork.warnings().iter().map(ToString::to_string));
        #[cfg(feature = "mixer")]
        let (sounds, unheard) = ossein_assets::load_sounds(&document, files);
        #[cfg(feature = "mixer")]
        let warnings = warnings.chain(unheard.iter().map(ToString::to_string));
        Self {
            warnings: warnings.collect(),
            document,
            artwork,
            #[cfg(feature = "mixer")]
            sounds,
        }
    }

    /// The document.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The faults that did not stop it from loading, such as a missing image. The asset server logs them.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }
}

/// How the asset server loads an [`OsseinAsset`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OsseinSettings {
    /// A Spine export's atlas, as a path from the document's folder. Without it, one is looked for beside the export.
    pub atlas: Option<String>,
}

#[derive(TypePath)]
pub(crate) struct OsseinLoader {
    pub limits: Limits,
    pub server: AssetServer,
}

impl AssetLoader for OsseinLoader {
    type Asset = OsseinAsset;
    type Settings = OsseinSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &OsseinSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<OsseinAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let document = self.load_document(&bytes, settings, context).await?;

        // A document can name one large file in any number of ways.
        let mut room = self.limits.picture_bytes.saturating_add(self.limits.sound_bytes);
        let mut fetched = HashMap::new();
        for source in Files::sources(&document) {
            let file = match room {
                0 => Err("the document's files are too large together; raise `Limits::picture_bytes`".into()),
                _ => read_beside(context, source).await,
            };
            room = room.saturating_sub(file.as_ref().map_or(0, Vec::len));
            fetched.insert(source.to_owned(), file);
        }
        let files = Files::from_loader(move |source| match fetched.get(source) {
            Some(result) => result.clone().map_err(io::Error::other),
            None => Err(io::ErrorKind::NotFound.into()),
        });
        let asset = OsseinAsset::new(document, &files);
        asset.warnings().for_each(|warning| warn!("{}: {warning}", context.path()));
        Ok(asset)
    }

    /// `.json` is left to other loaders. A Spine export with that ending loads all the same, by its handle's type.
    fn extensions(&self) -> &[&str] {
        &["obone", "obonb", "skel"]
    }
}

impl OsseinLoader {
    /// Tries again with each file that turns out to be needed: a rig, an atlas, a page to measure.
    async fn load_document(
        &self,
        bytes: &[u8],
        settings: &OsseinSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Document> {
        let name = context.path().path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut fetched = HashMap::<String, Vec<u8>>::new();
        loop {
            let mut loader = Document::loader().limits(self.limits.clone()).name(&name);
            loader = settings.atlas.iter().fold(loader, |loader, atlas| loader.atlas(atlas));
            loader = fetched.iter().fold(loader, |loader, (name, bytes)| loader.file(name, bytes));
            let error = match loader.load(bytes) {
                Ok(document) => return Ok(document),
                Err(error) => error,
            };
            let Some(missing) = error.missing_file().filter(|missing| !fetched.contains_key(*missing)) else {
                return Err(error.into());
            };
            let count = fetched.len();
            let reason = match read_beside(context, missing).await {
                Ok(bytes) => {
                    fetched.insert(missing.into(), bytes);
                    continue;
                }
                Err(reason) => reason,
            };
            // An export that has no atlas of its own name chooses among those beside it.
            if error.findings().iter().any(|finding| finding.code == "missing-atlas") {
                for atlas in self.atlases_beside(context.path(), missing).await.unwrap_or_default() {
                    fetched.extend(read_beside(context, &atlas).await.map(|bytes| (atlas, bytes)));
                }
            }
            if fetched.len() == count {
                return Err(format!("it needs {missing:?}: {reason}").into());
            }
        }
    }

    /// `None` where folders cannot be listed, as on the web.
    async fn atlases_beside(&self, document: &AssetPath<'_>, file: &str) -> Option<Vec<String>> {
        let source = self.server.get_source(document.source()).ok()?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().ok()?,
        };
        let path = resolve(document, file).ok()?;
        let listing: Vec<_> = reader.read_directory(path.path().parent()?).await.ok()?.collect().await;
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        let names = listing.iter().filter_map(|path| path.file_name()?.to_str());
        Some(names.filter(|name| name.contains(".atlas")).map(|name| [folder, name].concat()).collect())
    }
}

/// Reads a file that the document names, and makes it a dependency of the asset.
async fn read_beside(context: &mut LoadContext<'_>, source: &str) -> Result<Vec<u8>, String> {
    let path = resolve(context.path(), source)?;
    context.read_asset_bytes(path).await.map_err(|error| error.to_string())
}

/// A source is only ever a path, so a document cannot name another asset source, a label or a URL.
fn resolve(document: &AssetPath<'_>, source: &str) -> Result<AssetPath<'static>, String> {
    let source = ossein::reading::with_slashes(source);
    let path = document.resolve_embed(&AssetPath::from_path(Path::new(&*source)));
    match path.is_unapproved() {
        true => Err("it lies outside the asset folder; move it there".into()),
        false => Ok(path),
    }
}
