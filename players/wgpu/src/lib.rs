//! Draws Ossein's batches with wgpu, inside a render pass of yours.
//!
//! ```no_run
//! use ossein::{Document, DrawBuffer, Fit, Placement, Player};
//! use ossein_wgpu::{Artwork, Files, Renderer, Target, wgpu};
//! # fn game(device: &wgpu::Device, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass<'_>)
//! # -> Result<(), Box<dyn std::error::Error>> {
//!
//! let target = Target::new(wgpu::TextureFormat::Bgra8Unorm).samples(4);
//! let mut renderer = Renderer::new(device, queue, target);
//!
//! let path = "examples/knight.obone";
//! let document = Document::open(path)?;
//! renderer.add(&Artwork::load(&document, &Files::beside(path)));
//! let knight = Player::new(&document)?;
//!
//! let mut buffer = DrawBuffer::new();
//! buffer.set_cut_to_masks(!target.has_stencil());
//!
//! // On every frame:
//! let view = document.artboard().fit([1280.0, 720.0], Fit::Contain);
//! buffer.clear();
//! knight.draw_into(&mut buffer, Placement::new(view.transform()));
//! renderer.prepare(&buffer, [1280, 720]);
//! renderer.render(pass);
//! # Ok(())
//! # }
//! ```
//!
//! This crate turns on none of wgpu's backends, so depend on `wgpu` yourself.

#![forbid(unsafe_code)]

mod pipelines;
mod projection;
mod renderer;
mod stream;
mod textures;

pub use ossein_assets::{Artwork, Files};
pub use pipelines::Target;
pub use renderer::{Renderer, Stats};
/// The version of wgpu that this crate's signatures speak of.
pub use wgpu;
