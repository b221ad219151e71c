//! From a source, as a document writes it, to bytes.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use ossein::draw::TextureSource;
use ossein::reading::{is_url, locate, mistaken_for, with_slashes};
use ossein::{Document, Limits};

use crate::AssetError;

/// Where a document's assets may come from. `data:` URIs always work, and no URL is ever fetched.
///
/// ```
/// use ossein_assets::{AssetError, Files};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let files = Files::beside("examples/knight.obone");
/// assert!(files.read("assets/star.png")?.starts_with(b"\x89PNG"));
/// assert_eq!(files.read("data:text/plain;base64,aGk=")?, b"hi");
/// assert!(matches!(files.read("../LICENSE"), Err(AssetError::Outside(_))));
/// assert!(files.allow(".").read("../LICENSE").is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Files {
    origin: Origin,
    other_folders: Vec<PathBuf>,
}

type HostLoader = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

#[derive(Clone)]
enum Origin {
    Nowhere,
    Folder(PathBuf),
    Host(Arc<HostLoader>),
}

impl Files {
    /// Reads paths relative to the document at this path. They must stay inside its folder, also when links are
    /// followed. The pages of its Spine atlas may instead be inside that atlas's folder.
    pub fn beside(document: impl AsRef<Path>) -> Self {
        Self::new(Origin::Folder(document.as_ref().parent().map(or_here).unwrap_or(Path::new(".")).into()))
    }

    /// Reads nothing but `data:` URIs.
    pub fn embedded() -> Self {
        Self::new(Origin::Nowhere)
    }

    /// Asks the host for every source that is not a `data:` URI. It gets them unchecked, URLs and `..` included.
    pub fn from_loader(loader: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self::new(Origin::Host(Arc::new(loader)))
    }

    /// All that a document's images, fonts and sounds would ask of [`from_loader`](Self::from_loader), once each.
    ///
    /// A host whose files arrive asynchronously fetches these first.
    ///
    /// ```
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    /// let button = ossein::Document::open("examples/button.obone")?;
    /// assert!(ossein_assets::Files::sources(&button).eq(["assets/click.wav", "assets/star.png"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sources(document: &Document) -> impl Iterator<Item = &str> {
        let images = document.textures().iter().filter_map(|texture| match &texture.source {
            TextureSource::File(source) => Some(&**source),
            TextureSource::Pixels(_) => None,
        });
        let fonts = document.fonts().iter().map(|font| &*font.source);
        let sounds = document.audio().assets.iter().map(|asset| &*asset.source);
        let external = images.chain(fonts).chain(sounds).filter(|source| !source.is_empty() && !is_data_uri(source));
        external.collect::<BTreeSet<_>>().into_iter()
    }

    fn new(origin: Origin) -> Self {
        Self { origin, other_folders: Vec::new() }
    }

    /// Also lets paths lead into this folder, or any below it. They are still relative to the document.
    pub fn allow(mut self, folder: impl AsRef<Path>) -> Self {
        self.other_folders.push(or_here(folder.as_ref()).into());
        self
    }

    /// The bytes of a source, unless they are over the default [`Limits::file_bytes`].
    pub fn read(&self, source: &str) -> Result<Vec<u8>, AssetError> {
        self.read_within(source, Limits::default().file_bytes)
    }

    fn read_within(&self, source: &str, most_bytes: usize) -> Result<Vec<u8>, AssetError> {
        let bytes = match &self.origin {
            _ if source.is_empty() => return Err(AssetError::NoSource),
            _ if is_data_uri(source) => Some(decode_data_uri(source)?),
            Origin::Host(loader) => Some(loader(source)?),
            _ if is_url(source) => return Err(AssetError::Url),
            Origin::Nowhere => return Err(AssetError::NotEmbedded),
            Origin::Folder(home) => match locate(home, &self.other_folders, source)? {
                Some(path) => read_file(&path, most_bytes)?,
                None => return Err(AssetError::Outside(home.canonicalize()?)),
            },
        };
        let too_large = || AssetError::too_large(format_args!("it has over {most_bytes} bytes"), "file_bytes");
        bytes.filter(|bytes| bytes.len() <= most_bytes).ok_or_else(too_large)
    }

    /// The same files, and those in the folder of a document's atlas. Loading has checked that it may be there.
    #[cfg(feature = "pictures")]
    pub(crate) fn with_folder_of(&self, atlas: Option<&str>) -> Self {
        let folder = atlas.and_then(|atlas| Some(self.path_of(atlas)?.parent()?.to_owned()));
        folder.iter().fold(self.clone(), Self::allow)
    }

    /// Where on disk a source would be, for a host that watches files. Whether it may be read is not checked.
    #[doc(hidden)]
    pub fn path_of(&self, source: &str) -> Option<PathBuf> {
        match &self.origin {
            Origin::Folder(folder) if !source.is_empty() && !is_url(source) => {
                Some(folder.join(&*with_slashes(source)))
            }
            _ => None,
        }
    }
}

/// How much could be read in the time that it takes to look up one byte of a path.
const LOOK_UP_BYTES_PER_BYTE: usize = 256;

/// Reads the assets of one document. It can name one large file in endless ways, so all that is read is counted.
pub(crate) struct Reading {
    file_bytes: usize,
    bytes_left: usize,
    limit: &'static str,
}

#[cfg_attr(not(any(feature = "pictures", feature = "sounds")), expect(dead_code))]
impl Reading {
    /// For assets that may take this many bytes once they are decoded, under the limit of this name.
    pub(crate) fn new(limits: &Limits, decoded_bytes: usize, limit: &'static str) -> Self {
        let bytes_left = limits.file_bytes.saturating_add(decoded_bytes.saturating_mul(2));
        Self { file_bytes: limits.file_bytes, bytes_left, limit }
    }

    pub(crate) fn read(&mut self, files: &Files, source: &str) -> Result<Vec<u8>, AssetError> {
        if self.bytes_left == 0 {
            return Err(AssetError::too_large("the files before it are all that the document may read", self.limit));
        }
        // Finding a file takes calls to the system for each part of its path, even if it is not there.
        if matches!(files.origin, Origin::Folder(_)) && !is_url(source) {
            self.spend(LOOK_UP_BYTES_PER_BYTE.saturating_mul(32 + source.len()));
        }
        let bytes = files.read_within(source, self.file_bytes)?;
        self.spend(bytes.len());
        match mistaken_for(&bytes).filter(|_| !bytes.starts_with(b"\x89PNG")) {
            Some(what) => Err(AssetError::Undecodable(format!("it is {what}"))),
            None => Ok(bytes),
        }
    }

    /// Counts work that may come to nothing.
    pub(crate) fn spend(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }
}

/// `None` if it says that it is too large. One byte more than the limit is read of one that grows meanwhile.
fn read_file(path: &Path, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let metadata = path.metadata()?;
    // A document must not make its host wait on a pipe or a device.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > most_bytes as u64 {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(path)?.take((most_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("Files");
        if let Origin::Folder(folder) = &self.origin {
            shown.field("folder", folder).field("other_folders", &self.other_folders);
        }
        shown.finish_non_exhaustive()
    }
}

/// The parent of a bare file name is the empty path, which cannot be opened.
fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

pub(crate) fn is_data_uri(source: &str) -> bool {
    source.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn decode_data_uri(source: &str) -> Result<Vec<u8>, AssetError> {
    let damaged = |what: &str| AssetError::Undecodable(format!("its `data:` URI has {what}; embed the file again"));
    let uri = data_url::DataUrl::process(source).map_err(|_| damaged("no comma"))?;
    Ok(uri.decode_to_vec().map_err(|_| damaged("bad base64"))?.0)
}
