//! What the terminal shows while `ossein play` makes files.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A run that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// A bar on standard error, if that is a terminal. Dropping it clears it.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new(frames: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(frames), ProgressDrawTarget::hidden());
        Self(bar.with_style(style.expect("the template is sound")).with_finish(ProgressFinish::AndClear))
    }

    pub(crate) fn reach(&self, frame: u64) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE && io::IsTerminal::is_terminal(&io::stderr()) {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.set_position(frame);
    }

    pub(crate) fn clear(&self) {
        self.0.finish_and_clear();
    }
}

/// Standard output. While a file is being made, whole lines go out around the bar, and a reader such as `head` that has
/// seen enough must not end the run.
pub(crate) struct Printout<'a, W> {
    out: W,
    progress: Option<&'a Progress>,
    line: Vec<u8>,
}

impl<'a, W> Printout<'a, W> {
    pub(crate) fn new(out: W, progress: Option<&'a Progress>) -> Self {
        Self { out, progress, line: Vec::new() }
    }
}

impl<W: Write> Write for Printout<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.progress.is_none() {
            return self.out.write(bytes);
        }
        self.line.extend_from_slice(bytes);
        if bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(Progress(bar)) = self.progress else { return self.out.flush() };
        let result = bar.suspend(|| self.out.write_all(&self.line).and_then(|()| self.out.flush()));
        self.line.clear();
        result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}
