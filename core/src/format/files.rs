//! The files that a document needs in order to load: a rig, an atlas, the size of a page.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::budget::Allowance;
use super::folders::{is_url, locate};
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
    /// Those that paths may lead into, besides the document's own and that of a chosen atlas.
    pub other_folders: Vec<PathBuf>,
}

impl<'a> Files<'a> {
    pub(super) fn read(&self, name: &str, limits: &Limits) -> Result<Cow<'a, [u8]>, LoadError> {
        self.read_with(name, |path| read_file(path, limits))
    }

    /// At least this many bytes of a file, if it has them. Any number of pages may name one large image.
    pub(super) fn read_start(&self, name: &str, count: u64) -> Result<Cow<'a, [u8]>, LoadError> {
        self.read_with(name, |path| {
            let mut bytes = Vec::new();
            File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes)).map_err(unreadable)?;
            Ok(bytes)
        })
    }

    fn read_with(
        &self,
        name: &str,
        read: impl Fn(&Path) -> Result<Vec<u8>, LoadError>,
    ) -> Result<Cow<'a, [u8]>, LoadError> {
        if let Some(&(_, bytes)) = self.given.iter().rfind(|(given, _)| given == name) {
            return Ok(bytes.into());
        }
        let path = self.path_of(name);
        let advice = match self.on_disk() {
            Some(_) if self.is_out_of_bounds(name) => {
                let advice = "move it there, or allow its folder (`--assets DIR`, `Loader::allow`)";
                let message = format!("needs {}, which lies outside the document's folder; {advice}", quoted(name));
                return Err(Finding::error("bad-path", Place::File, message).into());
            }
            // A document must not make its host wait on a pipe or a device.
            Some(_) if path.is_file() => return read(&path).map(Cow::from),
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

    fn is_out_of_bounds(&self, name: &str) -> bool {
        let chosen_folder = self.atlas.as_deref().and_then(Path::parent).map(PathBuf::from);
        let others = Vec::from_iter(self.other_folders.iter().cloned().chain(chosen_folder));
        // The folder counts too, because the pages of an atlas may be anywhere in its folder.
        let is_outside = |name| matches!(locate(self.folder(), &others, name), Ok(None));
        let is_trusted = self.chosen_atlas().is_some_and(|chosen| chosen == name);
        !is_trusted && (is_url(name) || is_outside(name) || is_outside(folder_of(name)))
    }

    /// Whether a `src` is known to lead to nothing that may be read. Without a disk, or for a URL, it is not known.
    pub(super) fn lacks_asset(&self, source: &str) -> bool {
        let is_on_disk =
            self.on_disk().is_some() && !is_url(source) && self.given.iter().all(|(given, _)| given != source);
        let is_missing = || !self.path_of(&super::with_slashes(source)).is_file();
        is_on_disk && (is_missing() || self.is_out_of_bounds(source))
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

/// A name without this ending, in upper or lower case.
pub(super) fn strip_ending<'n>(name: &'n str, ending: &str) -> Option<&'n str> {
    let (start, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(start)
}

/// With its closing slash, or empty.
pub(super) fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The name of the file that the file `name` calls `relative`.
pub(super) fn beside(name: &str, relative: &str) -> String {
    [folder_of(name), &super::with_slashes(relative)].concat()
}

/// Reads a whole file, unless it is over the limit.
pub fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, LoadError> {
    let read = || {
        // A project has no signature to know it by.
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spine")) {
            let message = "is a Spine project, which only the editor reads; export it as JSON or binary";
            return Err(Finding::error("not-a-document", Place::File, message));
        }
        let file = File::open(path).map_err(unreadable)?;
        let length = file.metadata().map_or(0, |metadata| metadata.len().try_into().unwrap_or(usize::MAX));
        Allowance::of_file_bytes(limits).check(length)?;
        // A pipe has no length, and then one byte more than the limit is enough to know.
        let mut bytes = Vec::with_capacity(length);
        file.take((limits.file_bytes as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
        check_size(&bytes, limits).map(|()| bytes)
    };
    read().map_err(|finding| LoadError::from(finding).in_file(path))
}

fn unreadable(error: io::Error) -> Finding {
    Finding::error("unreadable", Place::File, format!("cannot be read: {error}"))
}

pub(super) fn check_size(bytes: &[u8], limits: &Limits) -> Result<(), Finding> {
    Allowance::of_file_bytes(limits).check(bytes.len())
}
