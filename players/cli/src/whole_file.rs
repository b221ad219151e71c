//! Output files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// Writes beside the file and renames at the end, so that a failure cannot destroy what was there.
///
/// Its errors name the file. Until it is finished its bytes are in a file with no name, so that even a process that is
/// killed leaves nothing behind.
pub(crate) struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
}

impl WholeFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        // Renaming would replace a device or a pipe, and would fail on a folder only after all the work.
        if path.exists() && !path.is_file() {
            return Err(naming(path, io::Error::other("it is not a plain file")));
        }
        let name = temporary_name(path, "part");
        let nameless = File::create_new(&name).and_then(|file| fs::remove_file(&name).map(|()| file));
        Ok(Self { path: path.into(), writer: BufWriter::new(nameless.map_err(|error| naming(path, error))?) })
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        let (nameless, name) = (self.writer.get_mut(), temporary_name(&self.path, "tmp"));
        let mut named = File::create_new(&name).map_err(|error| naming(&self.path, error))?;
        let copied = nameless.rewind().and_then(|()| io::copy(nameless, &mut named));
        // Closed before it is removed or renamed, as Windows prefers.
        drop(named);
        copied.and_then(|_| fs::rename(&name, &self.path)).map_err(|error| {
            // The first error is the one to report.
            let _ = fs::remove_file(&name);
            naming(&self.path, error)
        })
    }
}

fn temporary_name(path: &Path, extension: &str) -> PathBuf {
    path.with_added_extension(format!("{}.{extension}", std::process::id()))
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
