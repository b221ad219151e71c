//! Amounts of geometry.

use std::ops::{Add, Sub};

use crate::model::Surface;

/// A number of vertices and a number of indices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub vertices: usize,
    pub indices: usize,
}

impl Size {
    pub(super) const ZERO: Self = Self { vertices: 0, indices: 0 };

    #[inline]
    pub(super) const fn of_quads(count: usize) -> Self {
        Self { vertices: 4 * count, indices: 6 * count }
    }

    #[inline]
    pub(super) fn of(surface: &Surface) -> Self {
        Self { vertices: surface.uvs.len(), indices: surface.indices.len() }
    }

    /// How many more quads fit in this limit.
    #[inline]
    pub(super) fn quads_beyond(self, taken: Self) -> usize {
        (self.vertices.saturating_sub(taken.vertices) / 4).min(self.indices.saturating_sub(taken.indices) / 6)
    }

    #[inline]
    pub(super) fn fits_in(self, limits: Self) -> bool {
        self.vertices <= limits.vertices && self.indices <= limits.indices
    }
}

impl Add for Size {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { vertices: self.vertices + other.vertices, indices: self.indices + other.indices }
    }
}

impl Sub for Size {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { vertices: self.vertices - other.vertices, indices: self.indices - other.indices }
    }
}
