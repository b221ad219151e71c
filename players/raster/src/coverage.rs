//! Which samples of which pixels a triangle covers.

use std::ops::Range;

use glam::{DVec2, Vec4};

pub(crate) const SAMPLES: usize = 16;

/// A bit for each sample of a pixel.
pub(crate) type Coverage = u16;

pub(crate) const FULL: Coverage = Coverage::MAX;

/// At how many points of a pixel edges are tested. Textures are read once a pixel, at its centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Antialiasing {
    /// Only at the centre, for pixel art.
    Off,
    /// At the four points that GPUs use.
    Four,
    /// At sixteen points.
    #[default]
    Sixteen,
}

/// Where the samples lie in a pixel, from its top left corner.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    x: [Vec4; SAMPLES / 4],
    y: [Vec4; SAMPLES / 4],
}

impl Pattern {
    /// The standard positions of Vulkan and Direct3D. Fewer than sixteen are repeated.
    pub(crate) fn new(antialiasing: Antialiasing) -> Self {
        let (x, y): (&[u8], &[u8]) = match antialiasing {
            Antialiasing::Off => (&[8], &[8]),
            Antialiasing::Four => (&[6, 14, 2, 10], &[2, 6, 10, 14]),
            Antialiasing::Sixteen => (
                &[9, 7, 5, 12, 3, 10, 13, 11, 6, 8, 4, 2, 0, 15, 14, 1],
                &[9, 5, 10, 7, 6, 13, 11, 3, 14, 1, 2, 12, 8, 4, 15, 0],
            ),
        };
        // Those sixteen lie on the lines of a grid, and are moved to its cells' middles so that edges have no bias.
        let shift = if antialiasing == Antialiasing::Sixteen { 0.5 } else { 0.0 };
        let spread = |sixteenths: &[u8]| {
            let at = |sample: usize| (f32::from(sixteenths[sample % sixteenths.len()]) + shift) / 16.0;
            [0, 4, 8, 12].map(|first| Vec4::from_array([0, 1, 2, 3].map(|lane| at(first + lane))))
        };
        Self { x: spread(x), y: spread(y) }
    }
}

/// Always from top to bottom, so that both of its triangles work out the very same crossings.
struct Edge {
    top: DVec2,
    x_per_y: f64,
}

impl Edge {
    fn new(top: DVec2, bottom: DVec2) -> Self {
        Self { top, x_per_y: if bottom.y > top.y { (bottom.x - top.x) / (bottom.y - top.y) } else { 0.0 } }
    }

    /// Its x at these distances below the top of a row.
    #[inline(always)]
    fn crossings(&self, row: f64, below: Vec4) -> Vec4 {
        (self.top.x + (row - self.top.y) * self.x_per_y) as f32 + below * self.x_per_y as f32
    }
}

/// A triangle's part of one row of pixels.
pub(crate) struct Row {
    pub y: usize,
    /// The pixels that it may touch.
    pub touched: Range<usize>,
    /// Those of them that it covers wholly.
    pub solid: Range<usize>,
    /// For each sample, the pixels from `first` up to, but without, `end` have it covered.
    first: [Vec4; SAMPLES / 4],
    end: [Vec4; SAMPLES / 4],
}

impl Row {
    #[inline(always)]
    pub(crate) fn coverage(&self, x: usize) -> Coverage {
        let x = Vec4::splat(x as u32 as f32);
        let group = |index: usize| (self.first[index].cmple(x) & x.cmplt(self.end[index])).bitmask() << (4 * index);
        (group(0) | group(1) | group(2) | group(3)) as Coverage
    }
}

/// Visits a triangle's rows within a canvas. A sample on a top or left edge is covered, and one on the others is not.
#[inline(always)]
pub(crate) fn scan(corners: [[f32; 2]; 3], pattern: &Pattern, size: [usize; 2], mut visit: impl FnMut(&Row)) {
    if !corners.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
        return;
    }
    let mut corners = corners.map(snap);
    corners.sort_unstable_by(|one, other| one.y.total_cmp(&other.y));
    let [top, middle, bottom] = corners;
    let turn = (bottom - top).perp_dot(middle - top);
    if turn == 0.0 {
        return;
    }
    let (long, upper, lower) = (Edge::new(top, bottom), Edge::new(top, middle), Edge::new(middle, bottom));
    let (far_left, far_right) = (Vec4::NEG_INFINITY, Vec4::INFINITY);
    let pixel_from = |x: f32| round_up(x.clamp(0.0, size[0] as f32));

    for y in top.y as usize..(bottom.y as usize).saturating_add(1).min(size[1]) {
        let row = y as f64;
        let [starts, bends, ends] = corners.map(|corner| Vec4::splat((corner.y - row) as f32));
        let (mut first, mut end) = ([far_right; SAMPLES / 4], [far_left; SAMPLES / 4]);
        for (group, &below) in pattern.y.iter().enumerate() {
            let short = Vec4::select(below.cmplt(bends), upper.crossings(row, below), lower.crossings(row, below));
            let long = long.crossings(row, below);
            let (left, right) = if turn < 0.0 { (long, short) } else { (short, long) };
            let is_within = starts.cmple(below) & below.cmplt(ends);
            first[group] = Vec4::select(is_within, left - pattern.x[group], far_right);
            end[group] = Vec4::select(is_within, right - pattern.x[group], far_left);
        }
        let least = |[a, b, c, d]: [Vec4; 4]| pixel_from(a.min(b).min(c.min(d)).min_element());
        let most = |[a, b, c, d]: [Vec4; 4]| pixel_from(a.max(b).max(c.max(d)).max_element());
        let (touched, solid) = (least(first)..most(end), most(first)..least(end));
        if !touched.is_empty() {
            let solid = if solid.is_empty() { touched.end..touched.end } else { solid };
            visit(&Row { y, touched, solid, first, end });
        }
    }
}

/// To 1/256 of a pixel, as GPUs do. It also keeps slopes small enough for `f32`.
fn snap(corner: [f32; 2]) -> DVec2 {
    // A sum this large has no bits left for a finer fraction.
    const ROUNDER: f64 = 1.5 * (1u64 << 44) as f64;
    DVec2::from(corner.map(f64::from)) + ROUNDER - ROUNDER
}

/// `ceil` is a call into the C library on the baseline x86-64.
#[inline(always)]
fn round_up(not_negative: f32) -> usize {
    let whole = not_negative as u32;
    whole as usize + usize::from((whole as f32) < not_negative)
}
