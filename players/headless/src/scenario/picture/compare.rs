//! Drawing a player, and holding that against a stored PNG.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::{fs, process, thread};

use ossein::{Artboard, DrawBuffer, Fit, Placement, Player};
use ossein_raster::{Artwork, Canvas, Files, Renderer};

use super::Picture;
use crate::scenario::Failure;
use crate::scenario::load::Origin;

/// Unless a size is asked for. Stored pictures live in a repository, so they are small.
const LONGEST_SIDE: f64 = 512.0;

/// What the largest canvas takes.
const MAX_DECODED_BYTES: usize = 8192 * 8192 * 4;

/// With straight alpha, as a file has it.
struct Pixels {
    size: [u32; 2],
    rgba: Vec<[u8; 4]>,
}

impl Picture {
    /// Returns the stored picture's path if it was written anew.
    pub(in crate::scenario) fn check(
        &self,
        player: &Player,
        origin: Option<&Origin>,
        folder: &Path,
        updates: bool,
    ) -> Result<Option<PathBuf>, Failure> {
        let path = folder.join(&self.file);
        let [actual_path, difference_path] = ["actual.png", "diff.png"].map(|end| path.with_extension(end));
        let drawn = self.draw(player, origin)?;
        let actual = decode(&drawn).map_err(|error| Failure::unusable(error.to_string()))?;
        // Those of an earlier failure would mislead. Most often there are none.
        let _ = (fs::remove_file(&actual_path), fs::remove_file(&difference_path));

        let (problem, difference) = match fs::read(&path).and_then(|bytes| decode(&bytes)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => ("no such file".into(), None),
            Err(error) => (format!("a file that cannot be read ({error})"), None),
            Ok(Pixels { size: [width, height], .. }) if [width, height] != actual.size => {
                (format!("{}x{} pixels drawn and {width}x{height} stored", actual.size[0], actual.size[1]), None)
            }
            Ok(stored) => match self.compare(&stored, &actual) {
                Some((problem, difference)) => (problem, Some(difference)),
                None => return Ok(None),
            },
        };
        if updates {
            return write(&path, &drawn).map(|()| Some(path));
        }
        let mut notes = vec![note("drawn", &actual_path, write(&actual_path, &drawn))];
        if let Some(difference) = difference {
            let written = encode(&difference).and_then(|bytes| write(&difference_path, &bytes));
            notes.push(note("differences, in red", &difference_path, written));
        }
        notes.push("if what was drawn is right, store it with `ossein test --update`".into());
        Err(Failure::failed(format!("expected the picture {}, found {problem}", path.display()))
            .with("pictures", notes))
    }

    /// The bytes of a PNG file.
    fn draw(&self, player: &Player, origin: Option<&Origin>) -> Result<Vec<u8>, Failure> {
        let beside = |origin: &Origin| origin.asset_folders.iter().fold(Files::beside(&origin.document), Files::allow);
        let artwork = Artwork::load(player.document(), &origin.map_or_else(Files::embedded, beside));
        // A picture with white in place of its images must not be stored as the right one.
        if let Some(warning) = artwork.warnings().first() {
            return Err(Failure::failed(format!("the picture cannot be drawn: {warning}")));
        }
        let artboard = player.document().artboard();
        let [width, height] = self.size_for(artboard)?;
        let mut canvas = Canvas::new(width, height).map_err(|error| Failure::unusable(error.to_string()))?;
        let (mut renderer, mut buffer, mut bytes) = (Renderer::new(), DrawBuffer::new(), Vec::new());
        let view = artboard.fit([width, height].map(f64::from), Fit::Contain);
        player.draw_into(&mut buffer, Placement::new(view.transform()));
        renderer.add(&artwork);
        canvas.clear(artboard.background);
        renderer.draw(&buffer, &mut canvas);
        canvas.write_png(&mut bytes).map_err(|error| Failure::unusable(error.to_string()))?;
        Ok(bytes)
    }

    fn size_for(&self, artboard: Artboard) -> Result<[u32; 2], Failure> {
        let [width, height] = artboard.size;
        if !(width > 0.0 && height > 0.0) {
            return Err(Failure::unusable("a picture shows the artboard; give the document a `width` and a `height`"));
        }
        let scaled = |scale: f64| artboard.size.map(|side| ((side * scale).round() as u32).max(1));
        Ok(match self.size {
            Some((width, Some(height))) => [width, height],
            Some((wanted, None)) => [wanted, scaled(f64::from(wanted) / width)[1]],
            None => scaled((LONGEST_SIDE / width.max(height)).min(1.0)),
        })
    }

    /// If they differ, how much, and a faint copy of the stored picture with the differences in red.
    fn compare(&self, stored: &Pixels, actual: &Pixels) -> Option<(String, Pixels)> {
        let gaps: Vec<_> = stored.rgba.iter().zip(&actual.rgba).map(|(&one, &other)| gap(one, other)).collect();
        let count = gaps.iter().filter(|gap| **gap > self.tolerance).count();
        let largest = gaps.iter().max().filter(|_| count > 0)?;
        let mark = |(pixel, gap): (&[u8; 4], &u8)| {
            let faint = 192 + weighted(*pixel)[1] / 4;
            if *gap > self.tolerance { [255, 0, 0, 255] } else { [faint, faint, faint, 255] }
        };
        let difference = Pixels { size: stored.size, rgba: stored.rgba.iter().zip(&gaps).map(mark).collect() };
        Some((format!("{count} of {} pixels different, by up to {largest} of 255", gaps.len()), difference))
    }
}

/// The largest difference in a channel. Colour counts only as far as it shows.
fn gap(one: [u8; 4], other: [u8; 4]) -> u8 {
    weighted(one).into_iter().zip(weighted(other)).map(|(one, other)| one.abs_diff(other)).fold(0, u8::max)
}

fn weighted([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    [red, green, blue, 255].map(|channel| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8)
}

/// Takes any kind of PNG, since an optimiser may have been over it.
fn decode(bytes: &[u8]) -> io::Result<Pixels> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let length = reader.output_buffer_size().filter(|length| *length <= MAX_DECODED_BYTES);
    let mut samples = vec![0; length.ok_or_else(|| io::Error::other("it is too large"))?];
    let frame = reader.next_frame(&mut samples)?;
    let rgba = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(|pixel| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
    });
    Ok(Pixels { size: [frame.width, frame.height], rgba: rgba.collect() })
}

fn encode(Pixels { size: [width, height], rgba }: &Pixels) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, *width, *height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut file| file.write_image_data(rgba.as_flattened()));
    written.map(|()| bytes).map_err(|error| Failure::unusable(error.to_string()))
}

/// Writes beside the file and renames, so that a failure keeps the old one, and other threads never see half of it.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let temporary = path.with_added_extension(format!("{}.{:?}.tmp", process::id(), thread::current().id()));
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&temporary, bytes));
    written.and_then(|()| fs::rename(&temporary, path)).map_err(|error| {
        let _ = fs::remove_file(&temporary);
        Failure::unusable(format!("{} cannot be written: {error}", path.display()))
    })
}

fn note(what: &str, path: &Path, written: Result<(), Failure>) -> String {
    format!("{what}: {}", written.map_or_else(|failure| failure.message().into(), |()| path.display().to_string()))
}
