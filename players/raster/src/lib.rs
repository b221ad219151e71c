//! Draws Ossein's batches on the CPU, with no GPU, display or system library.
//!
//! ```
//! use ossein::{Document, DrawBuffer, Fit, Placement, Player};
//! use ossein_raster::{Artwork, Canvas, Files, Renderer};
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//!
//! let path = "examples/knight.obone";
//! let document = Document::open(path)?;
//! let mut renderer = Renderer::new();
//! renderer.add(&Artwork::load(&document, &Files::beside(path)));
//!
//! let view = document.artboard().fit([240.0, 200.0], Fit::Contain);
//! let mut buffer = DrawBuffer::new();
//! Player::new(&document)?.draw_into(&mut buffer, Placement::new(view.transform()));
//!
//! let mut canvas = Canvas::new(240, 200)?;
//! canvas.clear(document.artboard().background);
//! renderer.draw(&buffer, &mut canvas);
//! assert_eq!(canvas.pixels()[0], [0x34, 0x35, 0x6b, 0xff]);
//! canvas.write_png(std::io::sink())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It works as a GPU does with multisampling: each point of a pixel belongs to exactly one of two triangles that share
//! an edge, so a mesh has no seams, even where it is translucent. A vector rasteriser, which blends each triangle's
//! partial coverage on its own, would show them.

#![forbid(unsafe_code)]

mod animation;
mod blend;
mod canvas;
mod coverage;
mod overlay;
mod palette;
mod renderer;
mod shading;

pub use animation::Gif;
pub use canvas::{Canvas, SizeError};
pub use coverage::Antialiasing;
pub use ossein_assets::{Artwork, Files};
pub use renderer::Renderer;
