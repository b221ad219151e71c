//! Attachments in world space: vertices, hit areas and bounding boxes.

mod bounds;
mod hit;
mod plane;
mod polygon;
mod posed;
mod skinning;
mod triangulation;

pub use bounds::{BoundingBox, BoundingBoxes, Rect};
pub use plane::Plane;
pub(crate) use polygon::{contains, edges, turn};
pub(crate) use posed::Posed;
pub(crate) use skinning::{BoneMatrix, Skinning};
pub(crate) use triangulation::{Triangulator, triangulate};
