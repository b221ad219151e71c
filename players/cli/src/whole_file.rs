//! Output files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Writes beside the file and renames at the end, so that a failure cannot destroy what was there.
///
/// Its errors name the file. Dropping it unfinished leaves nothing behind.
pub(crate) struct WholeFile {
    path: PathBuf,
    // Closed before it is removed or renamed, as Windows prefers.
    writer: BufWriter<File>,
    temporary: Temporary,
}

struct Temporary(PathBuf);

impl Drop for Temporary {
    fn drop(&mut self) {
        // It is gone if it was renamed, and otherwise the first error is the one to report.
        let _ = fs::remove_file(&self.0);
    }
}

impl WholeFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        // Renaming would replace a device or a pipe, and would fail on a folder only after all the work.
        if path.exists() && !path.is_file() {
            return Err(naming(path, io::Error::other("it is not a plain file")));
        }
        let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
        let file = File::create_new(&temporary).map_err(|error| naming(path, error))?;
        Ok(Self { path: path.into(), writer: BufWriter::new(file), temporary: Temporary(temporary) })
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        drop(self.writer);
        fs::rename(&self.temporary.0, &self.path).map_err(|error| naming(&self.path, error))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| naming(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| naming(&self.path, error))
    }
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: cannot be written: {error}", path.display()))
}
