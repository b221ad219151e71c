//! From a pose to triangles.

mod batch;
mod buffer;
mod convex;
mod cut;
mod images;
mod kept;
mod mask;
mod paint;
mod reach;
mod reused;
mod section;
mod size;
mod stroke;
mod surface;
mod view;

pub use batch::{Batch, BatchContent, DrawItem, TextBatch, TintRun, Triangles};
pub use buffer::{DrawBuffer, Vertex};
pub use mask::Mask;
pub use paint::Placement;
pub(crate) use reach::Reaches;
pub use section::Section;
pub(crate) use stroke::POINTS_PER_CORNER;
pub use view::{Artboard, Fit, View};
