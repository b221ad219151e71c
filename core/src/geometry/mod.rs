//! Attachments in world space: vertices, hit areas and bounding boxes.

mod bounds;
mod hit;
mod polygon;
mod posed;
mod skinning;

pub use bounds::{BoundingBox, BoundingBoxes, Rect};
pub(crate) use polygon::triangulate;
pub(crate) use posed::Posed;
pub(crate) use skinning::{BoneMatrix, Skinning};
