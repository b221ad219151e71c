//! Canvases, one after another, as a GIF.

use std::{fmt, io};

use crate::Canvas;
use crate::palette::{Palette, Rgb};

/// Writes a looping GIF frame by frame. It holds only the latest, so its length does not add to memory.
///
/// Each frame has a palette of its own, and only the pixels that changed. A GIF has no partial transparency, so draw on
/// an opaque background: alpha is ignored.
pub struct Gif<W: io::Write> {
    encoder: gif::Encoder<W>,
    size: [u32; 2],
    /// Empty before the first frame.
    shown: Vec<[u8; 4]>,
    /// By how many hundredths of a second the frames so far were rounded down.
    owed_time: f64,
}

impl<W: io::Write> Gif<W> {
    /// Starts a file whose frames have the size of this canvas.
    pub fn new(writer: W, canvas: &Canvas) -> io::Result<Self> {
        let size = canvas.size();
        let mut encoder = gif::Encoder::new(writer, size[0] as u16, size[1] as u16, &[]).map_err(as_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(as_io)?;
        Ok(Self { encoder, size, shown: Vec::new(), owed_time: 0.0 })
    }

    /// Adds a frame that is shown for a time. A GIF counts hundredths of a second, and what is rounded off goes to the
    /// next frame. Browsers slow down frames that are shorter than 0.02 s, so none is.
    pub fn add(&mut self, canvas: &Canvas, seconds: f64) -> io::Result<()> {
        if canvas.size() != self.size {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "a GIF's frames must all have one size"));
        }
        let (pixels, width) = (canvas.pixels(), self.size[0] as usize);
        let news = |at: usize| -> Option<Rgb> {
            let [color @ .., _] = pixels[at];
            (self.shown.get(at) != Some(&pixels[at])).then_some(color)
        };
        let changed = (0..pixels.len()).filter(|&at| news(at).is_some()).map(|at| [at % width, at / width]);
        let bounds = changed
            .map(|[x, y]| [x, y, x, y])
            .reduce(|[left, top, right, _], [x, y, ..]| [left.min(x), top, right.max(x), y]);
        let [left, top, right, bottom] = bounds.unwrap_or_default();
        let patch = (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * width + x)).map(news);

        let palette = Palette::new(patch.clone().flatten(), u8::MAX);
        let unchanged = palette.colors.len() as u8;
        let hundredths = self.owed_time + (seconds * 100.0).max(0.0).min(u16::MAX.into());
        let frame = gif::Frame {
            delay: (hundredths.round() as u16).max(2),
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(unchanged),
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            palette: Some([palette.colors.as_flattened(), &[0; 3]].concat()),
            buffer: patch.map(|pixel| pixel.map_or(unchanged, |color| palette.index_of(color))).collect(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(as_io)?;
        self.owed_time = hundredths - hundredths.round();
        pixels.clone_into(&mut self.shown);
        Ok(())
    }

    /// Ends the file, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(as_io)
    }
}

fn as_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

impl<W: io::Write> fmt::Debug for Gif<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gif").field("size", &self.size).finish_non_exhaustive()
    }
}
