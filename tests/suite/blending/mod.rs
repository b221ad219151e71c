//! Blending.
