//! From a pose to triangles.

mod batch;
mod buffer;
mod paint;
mod stroke;
mod view;

pub use batch::{Batch, BatchContent, DrawItem, Mask, TextBatch, TintRun, Triangles};
pub use buffer::{DrawBuffer, Vertex};
pub use paint::Placement;
pub(crate) use stroke::POINTS_PER_CORNER;
pub use view::{Artboard, Fit, View};
