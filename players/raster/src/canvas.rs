//! The picture that is drawn on.

use std::{fmt, io};

use ossein::Color;
use ossein::draw::BlendMode;

use crate::blend::{Ink, Pixel, premultiplied};
use crate::coverage::{self, Antialiasing, Coverage, FULL, Pattern, Row, SAMPLES};

const MAX_SIDE: u32 = 8192;

/// A picture, with x to the right and y down from its top left corner.
#[derive(Clone)]
pub struct Canvas {
    size: [usize; 2],
    pattern: Pattern,
    pixels: Vec<Pixel>,
    /// For each pixel, its place in `splits`, or [`WHOLE`].
    split_of: Vec<u32>,
    /// Only pixels that an edge runs through have a colour for each sample.
    splits: Vec<[Pixel; SAMPLES]>,
    unused_splits: Vec<u32>,
}

const WHOLE: u32 = u32::MAX;

/// A canvas was asked for that has no pixels, or too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a picture cannot have {} × {} pixels; keep each side from 1 to {MAX_SIDE}", .0[0], .0[1])]
pub struct SizeError([u32; 2]);

impl Canvas {
    /// A transparent canvas. Each side may have from 1 to 8,192 pixels.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(SizeError([width, height]));
        }
        let size = [width as usize, height as usize];
        Ok(Self {
            size,
            pattern: Pattern::new(Antialiasing::default()),
            pixels: vec![[0; 4]; size[0] * size[1]],
            split_of: vec![WHOLE; size[0] * size[1]],
            splits: Vec::new(),
            unused_splits: Vec::new(),
        })
    }

    /// Chooses how finely edges are smoothed.
    #[must_use]
    pub fn with_antialiasing(self, antialiasing: Antialiasing) -> Self {
        Self { pattern: Pattern::new(antialiasing), ..self }
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size.map(|side| side as u32)
    }

    /// Fills it with a colour. `None` is transparent.
    pub fn clear(&mut self, color: Option<Color>) {
        self.pixels.fill(color.map_or([0; 4], |color| premultiplied(color.to_bytes())));
        self.split_of.fill(WHOLE);
        self.splits.clear();
        self.unused_splits.clear();
    }

    /// Rows of RGBA bytes, top first, multiplied by their alpha.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Writes it as a PNG file, which has straight alpha.
    pub fn write_png(&self, writer: impl io::Write) -> io::Result<()> {
        let straight = |&[red, green, blue, alpha]: &Pixel| {
            let divisor = u32::from(alpha.max(1));
            let divide = |channel| ((u32::from(channel) * 255 + divisor / 2) / divisor).min(255) as u8;
            [divide(red), divide(green), divide(blue), alpha]
        };
        let [width, height] = self.size();
        let mut encoder = png::Encoder::new(writer, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let mut file = encoder.write_header()?;
        file.write_image_data(self.pixels.iter().map(straight).collect::<Vec<_>>().as_flattened())?;
        Ok(file.finish()?)
    }

    /// Sets, in a stencil as large as the canvas, the samples that a triangle covers.
    pub(crate) fn mark(&self, corners: [[f32; 2]; 3], stencil: &mut [Coverage]) {
        coverage::scan(corners, &self.pattern, self.size, |row| {
            let line = &mut stencil[row.y * self.size[0]..];
            line[row.solid.clone()].fill(FULL);
            edge_pixels(row).for_each(|x| line[x] |= row.coverage(x));
        });
    }

    /// Blends a triangle where the stencil, if there is one, is set. `color_at` takes a pixel's column and row.
    ///
    /// [`resolve`](Self::resolve) must follow before the pixels are read.
    pub(crate) fn fill(
        &mut self,
        corners: [[f32; 2]; 3],
        mode: BlendMode,
        stencil: Option<&[Coverage]>,
        color_at: impl Fn(usize, usize) -> Pixel,
    ) {
        coverage::scan(corners, &self.pattern.clone(), self.size, |row| {
            let line = row.y * self.size[0];
            for x in row.touched.clone() {
                let covered = if row.solid.contains(&x) { FULL } else { row.coverage(x) };
                let covered = covered & stencil.map_or(FULL, |stencil| stencil[line + x]);
                if covered != 0 {
                    self.put(line + x, covered, Ink { color: color_at(x, row.y), mode });
                }
            }
        });
    }

    #[inline(always)]
    fn put(&mut self, pixel: usize, covered: Coverage, ink: Ink) {
        if ink.color == [0; 4] {
            return;
        }
        match self.split_of[pixel] {
            WHOLE if covered == FULL && ink.hides() => self.pixels[pixel] = ink.color,
            WHOLE if covered == FULL => [self.pixels[pixel]] = ink.onto([self.pixels[pixel]]),
            _ => self.put_samples(pixel, covered, ink),
        }
    }

    fn put_samples(&mut self, pixel: usize, covered: Coverage, ink: Ink) {
        if self.split_of[pixel] == WHOLE {
            self.split(pixel);
        } else if covered == FULL && ink.hides() {
            self.unused_splits.push(std::mem::replace(&mut self.split_of[pixel], WHOLE));
            self.pixels[pixel] = ink.color;
            return;
        }
        let samples = &mut self.splits[self.split_of[pixel] as usize];
        let blended = if ink.hides() { [ink.color; SAMPLES] } else { ink.onto(*samples) };
        for (index, (old, new)) in samples.iter_mut().zip(blended).enumerate() {
            let keep = if u32::from(covered) & 1 << index == 0 { u32::MAX } else { 0 };
            *old = (u32::from_ne_bytes(*old) & keep | u32::from_ne_bytes(new) & !keep).to_ne_bytes();
        }
    }

    fn split(&mut self, pixel: usize) {
        let samples = [self.pixels[pixel]; SAMPLES];
        self.split_of[pixel] = self.unused_splits.pop().unwrap_or(self.splits.len() as u32);
        match self.splits.get_mut(self.split_of[pixel] as usize) {
            Some(unused) => *unused = samples,
            None => self.splits.push(samples),
        }
    }

    /// Gives each pixel that an edge runs through the average of its samples.
    pub(crate) fn resolve(&mut self) {
        // Two channels at a time, each with room for its sum.
        const ALTERNATE_BYTES: u32 = 0x00ff_00ff;
        for (pixel, &split) in self.pixels.iter_mut().zip(&self.split_of).filter(|(_, split)| **split != WHOLE) {
            let samples = self.splits[split as usize].map(u32::from_ne_bytes);
            let average = |shift: u32| {
                let sum: u32 = samples.iter().map(|sample| sample >> shift & ALTERNATE_BYTES).sum();
                ((sum + 0x0008_0008) >> SAMPLES.ilog2() & ALTERNATE_BYTES) << shift
            };
            *pixel = (average(0) | average(8)).to_ne_bytes();
        }
    }
}

fn edge_pixels(row: &Row) -> impl Iterator<Item = usize> {
    (row.touched.start..row.solid.start).chain(row.solid.end..row.touched.end)
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("size", &self.size).finish_non_exhaustive()
    }
}
