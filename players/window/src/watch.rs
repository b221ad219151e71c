//! Noticing that a document's files have changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ossein::Document;
use ossein::draw::TextureSource;
use ossein_assets::Files;

use crate::Options;

/// A file's time and length, or `None` while it is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// It polls, which works the same on every system, and with editors that replace a file rather than write to it.
pub(crate) struct Watcher {
    files: Vec<(PathBuf, Stamp)>,
    is_changing: bool,
}

impl Watcher {
    pub(crate) fn new(options: &Options, document: &Document, files: &Files) -> Self {
        let images = document.textures().iter().filter_map(|texture| match &texture.source {
            TextureSource::File(source) => Some(source),
            TextureSource::Pixels(_) => None,
        });
        let mut paths: Vec<_> = Files::sources(document).filter_map(|source| files.path_of(source)).collect();

        // On its own, a document with a rig names the export that it lacks.
        let alone = std::fs::read(&options.path).ok().and_then(|bytes| Document::from_bytes(&bytes).err());
        paths.extend(alone.and_then(|error| files.path_of(error.missing_file()?)));
        let mut image_folders: Vec<_> =
            images.filter_map(|source| Some(files.path_of(source)?.parent()?.to_owned())).collect();
        image_folders.dedup();
        paths.extend(image_folders.iter().flat_map(|folder| atlases_in(folder)));
        paths.extend(options.atlas.iter().chain([&options.path]).cloned());

        Self { files: paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect(), is_changing: false }
    }

    /// Whether files changed before the last call, and none since. A file that is being written is so left in peace.
    pub(crate) fn has_settled_on_a_change(&mut self) -> bool {
        let was_changing = std::mem::take(&mut self.is_changing);
        for (path, known) in &mut self.files {
            let now = stamp(path);
            self.is_changing |= std::mem::replace(known, now) != now;
        }
        was_changing && !self.is_changing
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

fn atlases_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().contains(".atlas")).map(|entry| entry.path())
}
