//! From a source, as a document writes it, to bytes.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use ossein::draw::TextureSource;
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
    max_file_bytes: usize,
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
    /// followed. The pages of a Spine atlas may instead be inside that atlas's folder.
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
        Self { origin, other_folders: Vec::new(), max_file_bytes: Limits::default().file_bytes }
    }

    /// Also lets paths lead into this folder, or any below it. They are still relative to the document.
    pub fn allow(mut self, folder: impl AsRef<Path>) -> Self {
        self.other_folders.push(or_here(folder.as_ref()).into());
        self
    }

    /// Sets the size of the largest file that is read. It starts at 256 MiB.
    pub fn max_file_bytes(self, max_file_bytes: usize) -> Self {
        Self { max_file_bytes, ..self }
    }

    /// The bytes of a source.
    pub fn read(&self, source: &str) -> Result<Vec<u8>, AssetError> {
        let bytes = match &self.origin {
            _ if source.is_empty() => return Err(AssetError::NoSource),
            _ if is_data_uri(source) => decode_data_uri(source)?,
            Origin::Host(loader) => loader(source)?,
            _ if is_url(source) => return Err(AssetError::Url),
            Origin::Nowhere => return Err(AssetError::NotEmbedded),
            Origin::Folder(folder) => self.read_file(&self.resolve(folder, source)?)?,
        };
        if bytes.len() > self.max_file_bytes {
            let limit = self.max_file_bytes;
            return Err(AssetError::TooLarge(format!("it has over {limit} bytes; raise `Files::max_file_bytes`")));
        }
        Ok(bytes)
    }

    /// As [`read`](Self::read), but a rig's page may lie outside the document's folder, if it is with its atlas.
    ///
    /// A page's source is its atlas's folder and then its name. Any image can claim that, so the atlas must be there
    /// and list it.
    #[cfg(feature = "pictures")]
    pub(crate) fn read_page(&self, source: &str, name: &str) -> Result<Vec<u8>, AssetError> {
        let result = self.read(source);
        let (Err(AssetError::Outside(_)), Origin::Folder(home), Some(folder)) =
            (&result, &self.origin, source.strip_suffix(name))
        else {
            return result;
        };
        let folder = home.join(folder);
        let lists_it = |atlas: Vec<u8>| {
            String::from_utf8_lossy(&atlas).lines().any(|line| line.trim_start_matches('\u{feff}').trim() == name)
        };
        let neighbours = folder.read_dir().into_iter().flatten().flatten();
        let mut atlases = neighbours.filter(|entry| entry.file_name().to_string_lossy().contains(".atlas"));
        match atlases.any(|atlas| self.read_file(&atlas.path()).is_ok_and(lists_it)) {
            true => self.clone().allow(folder).read(source),
            false => result,
        }
    }

    /// Where on disk a source would be, for a host that watches files. Whether it may be read is not checked.
    pub fn path_of(&self, source: &str) -> Option<PathBuf> {
        match &self.origin {
            Origin::Folder(folder) if !source.is_empty() && !is_url(source) => Some(folder.join(source)),
            _ => None,
        }
    }

    fn resolve(&self, folder: &Path, source: &str) -> Result<PathBuf, AssetError> {
        // On Windows, merely looking at such a path contacts another machine.
        if source.replace('\\', "/").starts_with("//") {
            return Err(AssetError::Url);
        }
        let (home, path) = (folder.canonicalize()?, folder.join(source).canonicalize()?);
        let mut others = self.other_folders.iter().filter_map(|other| other.canonicalize().ok());
        match path.starts_with(&home) || others.any(|other| path.starts_with(other)) {
            true => Ok(path),
            false => Err(AssetError::Outside(home)),
        }
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A document must not make its host wait on a pipe or a device.
        if !path.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut bytes = Vec::new();
        // One byte more than the limit is enough to know.
        fs::File::open(path)?.take((self.max_file_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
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

/// One letter before the colon is a drive, not a scheme.
fn is_url(source: &str) -> bool {
    let in_scheme = |character: char| character.is_ascii_alphanumeric() || "+-.".contains(character);
    source.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && scheme.chars().all(in_scheme))
}

fn decode_data_uri(source: &str) -> Result<Vec<u8>, AssetError> {
    let damaged = |what: &str| AssetError::Undecodable(format!("its `data:` URI has {what}; embed the file again"));
    let uri = data_url::DataUrl::process(source).map_err(|_| damaged("no comma"))?;
    Ok(uri.decode_to_vec().map_err(|_| damaged("bad base64"))?.0)
}
