use std::path::{Path, PathBuf};
use std::sync::Arc;

use ossein_core::format::{self, Files};

use crate::{Document, Encoding, Limits, LoadError, Report};

/// Loads documents under other limits, with a chosen atlas, or with no file system.
///
/// A Spine export needs its atlas, and a document with a `rig` needs that export too. They are read from beside the
/// document, unless they have been handed over:
///
/// ```
/// # #[cfg(feature = "spine")] {
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"))?;
/// # use std::fs::read as fetch;
/// let (machine, rig, atlas) = (fetch("robot.obone")?, fetch("robot/robot.json")?, fetch("robot/robot.atlas")?);
/// let loader = ossein::Document::loader().file("robot/robot.json", &rig);
/// assert_eq!(loader.load(&machine).unwrap_err().missing_file(), Some("robot/robot.atlas"));
/// let document = loader.file("robot/robot.atlas", &atlas).load(&machine)?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader<'a> {
    limits: Limits,
    files: Files<'a>,
    wants_portable: bool,
}

impl<'a> Loader<'a> {
    /// Sets the limits, which then hold for the documents' players and assets too.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Chooses a Spine export's atlas: a path as you would open it, or the name of a [`file`](Self::file).
    ///
    /// Otherwise it is the `.atlas` beside the export whose name shares the longest start with the export's own, and
    /// one with straight alpha before one that ends in `-pma`.
    pub fn atlas(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.atlas = Some(path.into());
        self
    }

    /// Tells the file name, without folders, of the bytes that will be loaded. A Spine export then chooses among the
    /// atlases that were handed over as it would on disk, and if there is none, asks for the one of its own name.
    ///
    /// ```
    /// # #[cfg(feature = "spine")] {
    /// let export = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/robot/robot.json"))?;
    /// let error = ossein::Document::loader().name("robot.json").load(&export).unwrap_err();
    /// assert_eq!(error.missing_file(), Some("robot.atlas"));
    /// # }
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn name(mut self, file_name: &'a str) -> Self {
        self.files.name = file_name;
        self
    }

    /// Lets a rig and its atlas lie in this folder, or any below it. Otherwise they must be inside the document's own,
    /// also when links are followed.
    pub fn allow(mut self, folder: impl Into<PathBuf>) -> Self {
        self.files.other_folders.push(folder.into());
        self
    }

    /// Hands over a file, under its path relative to the document, with `/` between folders.
    pub fn file(mut self, name: impl Into<String>, bytes: &'a [u8]) -> Self {
        self.files.given.push((name.into(), bytes));
        self
    }

    /// Whether a [`check`](Self::check) also warns of each field that other OpenBone players would ignore.
    pub fn portable(self, wants_portable: bool) -> Self {
        Self { wants_portable, ..self }
    }

    /// Loads a file, as [`Document::open`] does.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Document, LoadError> {
        let path = path.as_ref();
        let beside_it = Loader { files: Files { document: Some(path), ..self.files.clone() }, ..self.clone() };
        beside_it.load(&format::read_file(path, &self.limits)?).map_err(|error| error.in_file(path))
    }

    /// Loads the bytes of a file. Nothing is read from disk.
    pub fn load(&self, bytes: &[u8]) -> Result<Document, LoadError> {
        Ok(Document { model: Arc::new(format::load(bytes, &self.files, &self.limits)?) })
    }

    /// Rewrites a document, as [`Document::convert`] does.
    pub fn convert(&self, bytes: &[u8], encoding: Encoding) -> Result<Vec<u8>, LoadError> {
        format::convert(bytes, encoding, &self.limits)
    }

    /// Checks a file, as [`Document::check`] does.
    #[must_use]
    pub fn check(&self, path: impl AsRef<Path>) -> Report {
        let path = path.as_ref();
        let beside_it = Loader { files: Files { document: Some(path), ..self.files.clone() }, ..self.clone() };
        format::read_file(path, &self.limits).map_or_else(Report::from, |bytes| beside_it.check_bytes(&bytes))
    }

    /// Checks the bytes of a file. Nothing is read from disk, so no asset counts as missing.
    #[must_use]
    pub fn check_bytes(&self, bytes: &[u8]) -> Report {
        format::check(bytes, &self.files, &self.limits, &|code| self.compile(code), self.wants_portable)
    }

    #[cfg(feature = "scripts")]
    fn compile(&self, code: &str) -> Result<(), String> {
        ossein_scripting::Sandbox::new(&self.limits).compile(code).map_err(|fault| match fault.line {
            Some(line) => format!("{}, in its line {line}", fault.message),
            None => fault.message,
        })
    }

    #[cfg(not(feature = "scripts"))]
    fn compile(&self, _: &str) -> Result<(), String> {
        Ok(())
    }
}
