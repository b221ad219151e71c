//! Cutting items to their mask, for engines with no stencil.
//!
//! An item is first painted whole. If the mask's outline runs through it, it is taken back and what is left of its
//! triangles is written in its place.

use glam::{DVec2, Vec2};

use super::buffer::{ItemRecord, Material};
use super::kept::{Bounds, Edge, KeptArea, Share, clear_for};
use super::size::Size;
use super::{DrawBuffer, Mask, Vertex};
use crate::geometry::turn;

/// How many vertices cutting is expected to make of one, and for each corner of the mask. The true bound is the product
/// of the triangles and the corners, which is too much to set aside.
const EXPECTED_GROWTH: usize = 4;

/// Room is not set aside beyond this many vertices, however many might come.
const MAX_RESERVED_VERTICES: usize = 1 << 18;

/// What a vertex that a cut makes counts for, against `Limits::frame_work`.
const WORK_PER_VERTEX: usize = 16;

/// How many times a corner can be tested against an edge for one step of that work.
const TESTS_PER_STEP: usize = 2;

/// Cuts triangles to a mask, in memory that it keeps.
#[derive(Debug, Default)]
pub(super) struct Cutter {
    kept: KeptArea,
    mask_corner_count: usize,
    /// The item's own vertices, and then those that cuts have made.
    vertices: Vec<Vertex>,
    /// What is left of the item, counting into `vertices`.
    triangles: Vec<[u32; 3]>,
    /// What is left of one triangle within one piece, and the same before the latest cut.
    polygon: Vec<Corner>,
    uncut_polygon: Vec<Corner>,
    /// For each of `vertices`, where in the buffer it was last written.
    places: Vec<Option<usize>>,
    /// How many more vertices and items the buffer's present content could come to in another pose.
    spare_vertices: usize,
    spare_items: usize,
    /// For the player that is being drawn. Beyond it, what is masked is left out.
    pub work_left: usize,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    position: DVec2,
    uv: DVec2,
    /// The item's vertex that it is, unless a cut made it.
    original: Option<u32>,
}

impl Cutter {
    pub(super) fn clear(&mut self) {
        (self.spare_vertices, self.spare_items) = (0, 0);
    }

    pub(super) fn set_mask(&mut self, mask: Mask<'_>) {
        self.kept.set(mask);
        self.mask_corner_count = mask.polygon.len();
        clear_for(&mut self.polygon, 3 + mask.polygon.len());
        clear_for(&mut self.uncut_polygon, 3 + mask.polygon.len());
    }

    /// Notes that a masked slot could have this many more vertices than it has now.
    pub(super) fn expect_more(&mut self, vertex_count: usize) {
        self.spare_vertices += EXPECTED_GROWTH * vertex_count;
    }

    /// Returns whether there is the work left to go round the mask once.
    fn pay_for_outline(&mut self) -> bool {
        self.work_left.checked_sub(self.mask_corner_count).map(|left| self.work_left = left).is_some()
    }

    /// Adds what is left of each triangle to `triangles`. The indices count from `base`.
    fn cut_triangles(&mut self, indices: &[u16], base: usize) {
        for triangle in indices.as_chunks::<3>().0 {
            let triangle = triangle.map(|index| u32::from(index) - base as u32);
            if !self.pay_for_outline() {
                return;
            }
            match self.kept.share_of(triangle.map(|index| position_of(&self.vertices[index as usize]))) {
                Share::Nothing => {}
                Share::Part => {
                    let before = self.vertices.len();
                    let tests = self.cut_triangle(triangle);
                    let work = tests / TESTS_PER_STEP + WORK_PER_VERTEX * (self.vertices.len() - before);
                    self.work_left = self.work_left.saturating_sub(work);
                }
                Share::All => self.triangles.push(triangle),
            }
        }
    }

    /// Returns the number of tests, which is up to the square of the mask's corners.
    fn cut_triangle(&mut self, triangle: [u32; 3]) -> usize {
        let Self { kept, vertices, triangles, polygon, uncut_polygon, .. } = self;
        let corners = triangle.map(|index| {
            let vertex = &vertices[index as usize];
            Corner { position: position_of(vertex), uv: Vec2::from(vertex.uv).as_dvec2(), original: Some(index) }
        });
        // Colours differ between particles, and between a fill and its stroke, but never across one triangle.
        let Vertex { color, dark, .. } = vertices[triangle[0] as usize];

        let mut tests = 0;
        for limits in kept.pieces_near(Bounds::around(corners.map(|corner| corner.position))) {
            polygon.clear();
            polygon.extend(corners);
            for &limit @ [from, to] in limits {
                tests += polygon.len();
                if polygon.iter().any(|corner| turn([from, to, corner.position]) < 0.0) {
                    std::mem::swap(polygon, uncut_polygon);
                    keep_left_of(limit, uncut_polygon, polygon);
                }
            }
            if polygon.len() < 3 {
                continue;
            }
            let mut indices = polygon.iter().map(|corner| {
                corner.original.unwrap_or_else(|| {
                    let [position, uv] = [corner.position, corner.uv].map(|pair| pair.as_vec2().to_array());
                    vertices.push(Vertex { position, uv, color, dark });
                    vertices.len() as u32 - 1
                })
            });
            if let (Some(hub), Some(mut previous)) = (indices.next(), indices.next()) {
                triangles.extend(indices.map(|next| [hub, std::mem::replace(&mut previous, next), next]));
            }
        }
        tests
    }
}

/// One step of Sutherland and Hodgman's clipping. The winding stays as it is.
fn keep_left_of([from, to]: Edge, polygon: &[Corner], kept: &mut Vec<Corner>) {
    kept.clear();
    let with_depth = |&corner: &Corner| (corner, turn([from, to, corner.position]));
    let Some(mut previous) = polygon.last().map(with_depth) else { return };
    for next @ (corner, depth) in polygon.iter().map(with_depth) {
        // Always from the inside out, so that two triangles cut the side that they share at the very same point.
        let ((inner, inner_depth), (outer, outer_depth)) =
            if depth > 0.0 { (next, previous) } else { (previous, next) };
        if inner_depth > 0.0 && outer_depth < 0.0 {
            let share = inner_depth / (inner_depth - outer_depth);
            let between = |inner: DVec2, outer: DVec2| inner + (outer - inner) * share;
            let (position, uv) = (between(inner.position, outer.position), between(inner.uv, outer.uv));
            kept.push(Corner { position, uv, original: None });
        }
        if depth >= 0.0 {
            kept.push(corner);
        }
        previous = next;
    }
}

fn position_of(vertex: &Vertex) -> DVec2 {
    Vec2::from(vertex.position).as_dvec2()
}

impl DrawBuffer {
    /// Cuts the item that was just painted to the cutter's mask, unless it is a text.
    #[inline(never)]
    pub(super) fn cut_last_item(&mut self) {
        let (Some(item), Some(batch)) = (self.items.last(), self.batches.last()) else { return };
        let (start, material, cutter) = (self.size() - item.size(), batch.material, &mut self.cutter);
        if material.text.is_some() {
            return;
        }
        let vertices = &self.vertices[start.vertices..];
        let expected_end = start.vertices + EXPECTED_GROWTH * (vertices.len() + cutter.mask_corner_count);

        let bounds = Bounds::around(vertices.iter().map(position_of));
        match if cutter.pay_for_outline() { cutter.kept.focus_on(bounds) } else { Share::Nothing } {
            Share::All => {}
            Share::Nothing => _ = self.pop_item(),
            Share::Part => {
                cutter.vertices.clear();
                cutter.vertices.extend_from_slice(vertices);
                cutter.triangles.clear();
                let base = (batch.size - item.size()).vertices;
                let (fill, stroke) = self.indices[start.indices..].split_at((item.size() - item.stroke_size()).indices);
                cutter.cut_triangles(fill, base);
                let fill_count = cutter.triangles.len();
                cutter.cut_triangles(stroke, base);
                if let Some(item) = self.pop_item() {
                    self.write_cut_item(&item, material, fill_count);
                }
            }
        }
        self.cutter.spare_vertices += expected_end.saturating_sub(self.vertices.len());
        self.cutter.spare_items += usize::from(self.vertices.len() == start.vertices);
    }

    /// Writes the cutter's triangles as few items as the limits allow. Those after the first `fill_count` are a stroke.
    fn write_cut_item(&mut self, item: &ItemRecord, material: Material, fill_count: usize) {
        self.cutter.places.clear();
        self.cutter.places.resize(self.cutter.vertices.len(), None);
        let mut next = 0;
        while next < self.cutter.triangles.len() {
            let start = self.size();
            self.write_cut_triangles(start, &mut next, fill_count);
            let fill_end = self.size();
            if next >= fill_count {
                self.write_cut_triangles(start, &mut next, self.cutter.triangles.len());
            }
            let (size, stroke_size) = (self.size() - start, self.size() - fill_end);
            let base = self.push_item(
                material,
                ItemRecord::new(item.slot, item.attachment, item.tint, size).resized(size, stroke_size),
            );
            self.indices[start.indices..].iter_mut().for_each(|index| *index += base);
        }
    }

    /// Adds the cutter's triangles from `next` up to `end` to the item that begins at `start`, until it is full.
    fn write_cut_triangles(&mut self, start: Size, next: &mut usize, end: usize) {
        while *next < end {
            let (size, triangle) = (self.size() - start, self.cutter.triangles[*next].map(|index| index as usize));
            let Cutter { vertices, places, .. } = &mut self.cutter;
            // A vertex that went to an earlier item has to be written again.
            for index in triangle {
                places[index].take_if(|place| *place < start.vertices);
            }
            let more = Size { vertices: triangle.iter().filter(|&&index| places[index].is_none()).count(), indices: 3 };
            // An item gets one triangle, however low the limits are.
            if size.indices > 0 && !(size + more).fits_in(self.batch_limits) {
                return;
            }
            for index in triangle {
                let place = places[index].get_or_insert_with(|| {
                    self.vertices.push(vertices[index]);
                    self.vertices.len() - 1
                });
                self.indices.push((*place - start.vertices) as u16);
            }
            *next += 1;
        }
    }

    /// Makes room now for what cutting may need in other poses, so that a mask that first touches something late in an
    /// animation does not allocate.
    pub(super) fn reserve_for_cuts(&mut self) {
        let Cutter { vertices, triangles, places, spare_vertices, spare_items, .. } = &mut self.cutter;
        if *spare_vertices == 0 {
            return;
        }
        let room = (self.vertices.len() + *spare_vertices).min(MAX_RESERVED_VERTICES);
        self.vertices.reserve(room.saturating_sub(self.vertices.len()));
        self.items.reserve(*spare_items);
        self.batches.0.reserve(self.items.capacity().saturating_sub(self.batches.len()));
        // Triangles that do not overlap are fewer than twice their vertices.
        self.indices.reserve((6 * room).saturating_sub(self.indices.len()));
        let item_room = room.min(1 << 16);
        clear_for(vertices, item_room);
        clear_for(places, item_room);
        clear_for(triangles, 2 * item_room);
    }
}

#[cfg(test)]
mod tests;
