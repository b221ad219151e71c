//! Amounts of geometry.

use std::ops::{Add, Sub};

use crate::model::Surface;

/// A number of vertices and a number of indices.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub vertices: usize,
    pub indices: usize,
}

impl Size {
    pub(super) const ZERO: Self = Self { vertices: 0, indices: 0 };

    /// How far the last SIMD block of an item may reach past its end.
    pub(super) const OVERHANG: Self = Self { vertices: 3, indices: 15 };

    #[inline]
    pub(super) const fn of_quads(count: usize) -> Self {
        Self { vertices: 4 * count, indices: 6 * count }
    }

    #[inline]
    pub(super) fn of(surface: &Surface) -> Self {
        Self { vertices: surface.uvs.len(), indices: surface.indices.len() }
    }

    /// A host may give the largest number there is for a limit.
    #[inline]
    pub(super) fn with_overhang(self) -> Self {
        let Self { vertices, indices } = Self::OVERHANG;
        Self { vertices: self.vertices.saturating_add(vertices), indices: self.indices.saturating_add(indices) }
    }

    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        Self { vertices: self.vertices.max(other.vertices), indices: self.indices.max(other.indices) }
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
