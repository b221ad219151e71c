//! The files that a document needs in order to load: a rig, an atlas, the size of a page.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::json::quoted;
use crate::{Finding, Limits, LoadError, Place, built_with};

/// Where a document is, and what lies beside it. Files go by their paths relative to the document, with `/`.
#[derive(Clone, Debug, Default)]
pub struct Files<'a> {
    /// The document's own file. Without it, nothing is read from disk.
    pub document: Option<&'a Path>,
    /// The file name of a document that is not read from disk.
    pub name: &'a str,
    /// The atlas that the host has chosen, as the host would open it.
    pub atlas: Option<PathBuf>,
    /// These come before any on disk.
    pub given: Vec<(String, &'a [u8])>,
}

impl<'a> Files<'a> {
    pub(super) fn read(&self, name: &str, limits: &Limits) -> Result<Cow<'a, [u8]>, LoadError> {
        if let Some(&(_, bytes)) = self.given.iter().rfind(|(given, _)| given == name) {
            return Ok(bytes.into());
        }
        let path = self.path_of(name);
        let advice = match self.on_disk() {
            // A document must not make its host wait on a pipe or a device.
            Some(_) if path.is_file() => return read_file(&path, limits).map(Cow::from),
            Some(_) => format!("there is no file {}", path.display()),
            None => "hand it over with `Loader::file`".into(),
        };
        let finding = Finding::error("missing-file", Place::File, format!("needs {}; {advice}", quoted(name)));
        Err(LoadError::from(finding).for_lack_of(name))
    }

    /// What to call a file in a message.
    pub(super) fn path_of(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Whether a file is known not to be there. Without a disk, the host may still fetch it.
    pub(super) fn lacks(&self, name: &str) -> bool {
        self.on_disk().is_some() && self.given.iter().all(|(given, _)| given != name) && !self.path_of(name).is_file()
    }

    /// Whether a `src` is a path to nothing. A URI is for the host to open, and so is a path to another machine.
    pub(super) fn lacks_asset(&self, source: &str) -> bool {
        // One letter before the colon is a drive.
        let is_uri = source.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1);
        let is_remote = matches!(source.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..]);
        !is_uri && !is_remote && self.lacks(source)
    }

    /// The files in the same folder as this one, in order of name.
    pub(super) fn neighbours(&self, name: &str) -> Vec<String> {
        let folder = folder_of(name);
        let listing = self.on_disk().and_then(|_| self.path_of(folder).join(".").read_dir().ok());
        let on_disk = listing.into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let given = self.given.iter().map(|(given, _)| given.clone()).filter(|given| folder_of(given) == folder);
        let mut names: Vec<_> = on_disk.map(|file| beside(name, &file)).chain(given).collect();
        names.sort();
        names.dedup();
        names
    }

    pub(super) fn document_name(&self) -> Cow<'a, str> {
        self.on_disk().and_then(Path::file_name).map_or(self.name.into(), |name| name.to_string_lossy())
    }

    pub(super) fn chosen_atlas(&self) -> Option<String> {
        let atlas = self.atlas.as_deref()?;
        if !built_with::TOOLS {
            return atlas.to_str().map(String::from);
        }
        let name = match atlas.strip_prefix(self.folder()) {
            Ok(relative) => relative.into(),
            Err(_) => std::path::absolute(atlas).unwrap_or_else(|_| atlas.into()),
        };
        Some(name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    #[inline(always)]
    fn on_disk(&self) -> Option<&'a Path> {
        if built_with::TOOLS { self.document } else { None }
    }

    fn folder(&self) -> &Path {
        self.on_disk().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// With its closing slash, or empty.
pub(super) fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The name of the file that the file `name` calls `relative`.
pub(super) fn beside(name: &str, relative: &str) -> String {
    [folder_of(name), relative].concat()
}

/// Reads a whole file, unless it is over the limit.
pub fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, LoadError> {
    let read = || -> io::Result<_> {
        let mut bytes = Vec::new();
        // One byte more than the limit is enough to know.
        std::fs::File::open(path)?.take((limits.file_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let unreadable = |error| Finding::error("unreadable", Place::File, format!("cannot be read: {error}"));
    let bytes = read().map_err(unreadable).and_then(|bytes| check_size(&bytes, limits).map(|()| bytes));
    bytes.map_err(|finding| LoadError::from(finding).in_file(path))
}

pub(super) fn check_size(bytes: &[u8], limits: &Limits) -> Result<(), Finding> {
    if bytes.len() > limits.file_bytes {
        let message = format!("is larger than {} bytes; to load it, raise `Limits::file_bytes`", limits.file_bytes);
        return Err(Finding::error("too-large", Place::File, message));
    }
    Ok(())
}
