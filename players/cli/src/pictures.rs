//! `ossein play --png` and `--gif`

use std::path::PathBuf;

use anyhow::Context;
use ossein::{Artboard, Color, Document, DrawBuffer, Fit, Placement, Player, Rect, Transform};
use ossein_raster::{Artwork, Canvas, Files, Gif, Renderer};

use crate::tell;
use crate::whole_file::WholeFile;

/// A GIF has no partial transparency, so it is drawn over this. Both light and dark art show on it.
const BACKDROP: Color = Color::new(0.31, 0.33, 0.36, 1.0);

/// Browsers slow down a GIF that is any faster.
const MAX_GIF_FPS: f64 = 50.0;

/// Unless a size is asked for.
const LONGEST_SIDE: f64 = 1024.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
#[command(group = clap::ArgGroup::new("picture").multiple(true))]
#[group(skip)]
pub(crate) struct Options {
    /// Write the last frame to a PNG file
    #[arg(long, value_name = "FILE", group = "picture")]
    png: Option<PathBuf>,
    /// Write the run to a looping GIF file
    #[arg(long, value_name = "FILE", group = "picture")]
    gif: Option<PathBuf>,
    /// The size in pixels, or only the width [default: the frame's, up to 1024]
    #[arg(long, value_name = "WxH", value_parser = size, requires = "picture")]
    size: Option<(u32, Option<u32>)>,
    /// Fit the document's artboard into the picture, or all that the run draws [default: the artboard, if any]
    #[arg(long, value_name = "WHAT", requires = "picture")]
    frame: Option<Framing>,
    /// Such as '#203040', or '#00000000' for none [default: the document's]
    #[arg(long, value_name = "COLOR", value_parser = color, requires = "picture")]
    background: Option<Color>,
    /// Draw bones and hit areas over the picture
    #[arg(long, requires = "picture")]
    overlay: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Framing {
    Artboard,
    Motion,
}

fn size(text: &str) -> anyhow::Result<(u32, Option<u32>)> {
    let parsed = match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => width.parse().ok().zip(height.parse().ok().map(Some)),
        None => text.parse().ok().zip(Some(None)),
    };
    parsed.context("write a width and a height in pixels, as in 640x480, or only a width")
}

fn color(text: &str) -> anyhow::Result<Color> {
    Color::from_hex(text).context("write a colour as '#rrggbb' or '#rrggbbaa'")
}

impl Options {
    pub(crate) fn writes_a_file(&self) -> bool {
        self.png.is_some() || self.gif.is_some()
    }

    /// Whether the run has to be played once beforehand, to see how far it reaches.
    pub(crate) fn frames_the_motion(&self, artboard: Artboard) -> bool {
        self.writes_a_file() && self.frame.map_or(!has_area(artboard), |frame| frame == Framing::Motion)
    }

    fn size(&self, artboard: Artboard) -> [u32; 2] {
        let [width, height] = if has_area(artboard) { artboard.size } else { [512.0; 2] };
        let scaled = |scale: f64| [width, height].map(|side| ((side * scale).round() as u32).max(1));
        match self.size {
            Some((width, Some(height))) => [width, height],
            Some((wanted, None)) => [wanted, scaled(f64::from(wanted) / width)[1]],
            None => scaled((LONGEST_SIDE / width.max(height)).min(1.0)),
        }
    }
}

fn has_area(artboard: Artboard) -> bool {
    artboard.size.iter().all(|side| *side > 0.0)
}

/// The rectangle around all that a player draws, over many frames.
#[derive(Default)]
pub(crate) struct Reach {
    buffer: DrawBuffer,
    extent: Option<Rect>,
}

impl Reach {
    pub(crate) fn include(&mut self, player: &Player) {
        self.buffer.clear();
        self.buffer.set_cut_to_masks(true);
        player.draw_into(&mut self.buffer, Placement::IDENTITY);
        let points = self.buffer.vertices().iter().map(|vertex| vertex.position.map(f64::from));
        let drawn = Rect::around(points.filter(|point| point.iter().all(|coordinate| coordinate.is_finite())));
        self.extent = self.extent.into_iter().chain(drawn).reduce(Rect::union);
    }

    /// The artboard, moved to lie around it with a small margin.
    pub(crate) fn frame(&self, mut artboard: Artboard) -> Artboard {
        if let Some(Rect { min, max }) = self.extent {
            let margin = (max[0] - min[0]).max(max[1] - min[1]) / 50.0;
            artboard.size = [0, 1].map(|axis| max[axis] - min[axis] + 2.0 * margin);
            artboard.origin = [margin - min[0], margin + max[1]];
        }
        artboard
    }
}

/// Draws a player into files as it plays.
pub(crate) struct Pictures {
    camera: Camera,
    background: Option<Color>,
    png: Option<WholeFile>,
    gif: Option<Gif<WholeFile>>,
    fps: f64,
    frames: u64,
}

struct Camera {
    renderer: Renderer,
    buffer: DrawBuffer,
    canvas: Canvas,
    to_pixels: Transform,
    has_overlay: bool,
}

impl Camera {
    fn shoot(&mut self, player: &Player, background: Option<Color>) -> &Canvas {
        self.buffer.clear();
        player.draw_into(&mut self.buffer, Placement::new(self.to_pixels));
        self.canvas.clear(background);
        self.renderer.draw(&self.buffer, &mut self.canvas);
        if self.has_overlay {
            self.canvas.draw_overlay(player, self.to_pixels);
        }
        &self.canvas
    }
}

impl Pictures {
    /// Starts the files for a run of this many frames, at this rate.
    pub(crate) fn create(
        options: &Options,
        (frames, fps): (u64, f64),
        artboard: Artboard,
        document: &Document,
        files: &Files,
    ) -> anyhow::Result<Self> {
        let [width, height] = options.size(artboard);
        let canvas = Canvas::new(width, height).context("--size")?;
        let png = options.png.as_deref().map(WholeFile::create).transpose()?;
        let gif = options.gif.as_deref().map(|path| Gif::new(WholeFile::create(path)?, &canvas)).transpose()?;

        let artwork = Artwork::load(document, files);
        artwork.warnings().iter().for_each(|warning| tell("warning", warning));
        let mut renderer = Renderer::new();
        renderer.add(&artwork);
        let to_pixels = artboard.fit([width, height].map(f64::from), Fit::Contain).transform();
        let camera = Camera { renderer, buffer: DrawBuffer::new(), canvas, to_pixels, has_overlay: options.overlay };
        Ok(Self { camera, background: options.background.or(artboard.background), png, gif, fps, frames })
    }

    /// Takes the player as it is after this many frames. A GIF leaves out the end, which a loop has as its start.
    pub(crate) fn see(&mut self, frame: u64, player: &Player) -> std::io::Result<()> {
        let stride = (self.fps / MAX_GIF_FPS).ceil() as u64;
        let frames_left = self.frames.max(1) - frame;
        let Some(gif) = self.gif.as_mut().filter(|_| frame.is_multiple_of(stride) && frames_left > 0) else {
            return Ok(());
        };
        let opaque = self.background.map_or(BACKDROP, |color| BACKDROP.mix(Color { a: 1.0, ..color }, color.a.into()));
        gif.add(self.camera.shoot(player, Some(opaque)), stride.min(frames_left) as f64 / self.fps)
    }

    pub(crate) fn finish(mut self, player: &Player) -> std::io::Result<()> {
        if let Some(mut file) = self.png {
            self.camera.shoot(player, self.background).write_png(&mut file)?;
            file.finish()?;
        }
        self.gif.map_or(Ok(()), |gif| gif.finish()?.finish())
    }
}
