//! Attachments, and those of them that are made of vertices.

use std::fmt;
use std::sync::Arc;

use super::Loader;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::geometry::Skinning;
use crate::model::{
    Attachment, AttachmentKind, Clip, Content, DeformId, Handover, Influence, Keeps, Padded, Slot, SlotId, Surface,
    Vertices, Weights,
};
use crate::{Color, Transform};

/// Indices have 16 bits.
const MAX_MESH_VERTICES: usize = 1 << 16;

/// Its position, its uv and the indices of a triangle.
const BYTES_PER_POINT: usize = 30;

/// An attachment's `rotation`, `x` and `y`.
pub(super) fn read_placement(node: Node<'_>) -> Transform {
    Transform { origin: node.point("x", "y"), ..Transform::from_degrees(node.number_or("rotation", 0.0)) }
}

pub(super) fn read_tint(node: Node<'_>) -> Color {
    node.color("color").unwrap_or(Color::WHITE)
}

impl<'a> Loader<'a> {
    pub(super) fn read_attachment(&mut self, slot: SlotId, key: &'a str, node: Node<'a>) -> Option<Attachment> {
        let kind = node.required("type")?.as_choice(&AttachmentKind::ALL.map(|kind| (kind.name(), kind)))?;
        let name = node.text("name").unwrap_or(key);
        // An ellipse takes a few bytes to write, and a region copies its image's polygon.
        let copied_points = match kind {
            AttachmentKind::Shape => 36,
            AttachmentKind::Region => self.polygon_size(node),
            _ => 0,
        };
        let bytes = size_of::<Attachment>() + copied_points * BYTES_PER_POINT + self.model.slots.name(slot).len();
        node.is_granted(self.expansion.spend(bytes)).then_some(())?;
        let (outline, content) = match kind {
            AttachmentKind::Region => self.read_region(node),
            AttachmentKind::Sequence => self.read_sequence(slot, name, node),
            AttachmentKind::Text => self.read_text(node),
            AttachmentKind::Shape => self.read_shape(node),
            AttachmentKind::Mesh => self.read_mesh(slot, name, node)?,
            AttachmentKind::Particles => (Vertices::default(), self.read_particles(slot, node)),
            AttachmentKind::Point => (Vertices::default(), Content::Point(read_placement(node))),
            AttachmentKind::BoundingBox => (self.read_vertices(slot, name, node)?, Content::BoundingBox),
            AttachmentKind::Path => self.read_path(slot, name, node)?,
            AttachmentKind::Clipping => self.read_clipping(node),
        };
        let Slot { bone, blend, .. } = self.model.slots[slot];
        Some(Attachment { name: name.into(), kind, slot, bone, blend, timeline_owner: None, outline, content })
    }

    fn read_mesh(&mut self, slot: SlotId, name: &'a str, node: Node<'a>) -> Option<(Vertices, Content)> {
        let mut vertices = self.read_vertices(slot, name, node)?;
        let count = vertices.points.len();
        if let Some(linked) = node.object("linked").filter(|linked| linked.flag("deform")) {
            vertices.deforms =
                [Some(self.deform(slot, linked.text("mesh").unwrap_or_default(), count)), vertices.deforms[0]];
        }
        if count > MAX_MESH_VERTICES {
            node.at("vertices")
                .error("bad-count", format_args!("has {count} points, over {MAX_MESH_VERTICES}; split the mesh"));
        }
        let uvs = node.pairs("uvs");
        if uvs.len() != count {
            node.at("uvs")
                .error("bad-count", format_args!("has {} uvs for {count} vertices; write one for each", uvs.len()));
        }

        let image = self.image(node);
        let outline = vertices.leading(node.number("hull").map_or(count, |hull| hull as usize));
        let surface = Surface {
            skinning: vertices.weights.map(|weights| Arc::new(Skinning::new(&weights))),
            points: vertices.points,
            deforms: vertices.deforms,
            uvs: uvs
                .into_iter()
                .map(|uv| image.map_or(uv.as_vec2().to_array(), |image| image.texture_uv(uv)))
                .collect(),
            indices: read_triangles(node, count),
            texture: image.map(|image| self.texture_of(&image)),
        };
        Some((outline, Content::image(surface, read_tint(node))))
    }

    fn read_path(&mut self, slot: SlotId, name: &'a str, node: Node<'a>) -> Option<(Vertices, Content)> {
        let vertices = self.read_vertices(slot, name, node)?;
        let count = vertices.points.len();
        if count < 6 || count % 3 != 0 {
            let message = format_args!("has {count} points; a path needs two or more knots, of three points each");
            node.at("vertices").breach("bad-count", message);
        }
        Some((vertices, Content::Path { closed: node.flag("closed"), fixed_lengths: None }))
    }

    fn read_clipping(&self, node: Node<'a>) -> (Vertices, Content) {
        let corners = self.read_filled_outline(node, "vertices");
        if corners.len() < 3 {
            node.at("vertices").breach("bad-count", "this masks nothing; give it three or more points");
        }
        let end = node.reference("end", "slot", &self.model.slots);
        let outline = Vertices::rigid(corners);
        let clip = Clip::new(&outline, Keeps::default(), end, Handover::Late);
        (outline, Content::Clipping(clip))
    }

    fn read_vertices(&mut self, slot: SlotId, name: &'a str, node: Node<'a>) -> Option<Vertices> {
        let points = node.pairs("vertices");
        let influence = |node: Node<'_>| Influence {
            bone: node.reference("bone", "bone", &self.model.bones).unwrap_or(self.model.slots[slot].bone),
            point: node.point("x", "y"),
            weight: node.number_or("weight", 0.0),
        };
        let lists = node.list("weights").map(|vertex| vertex.entries().filter_map(Node::as_object));
        let counts: Vec<_> = lists.clone().map(|list| list.count() as u32).collect();
        if !counts.is_empty() && counts.len() != points.len() {
            let message =
                format_args!("has {} entries for {} vertices; write one for each", counts.len(), points.len());
            node.at("weights").error("bad-count", message);
            return None;
        }
        let weights = (!counts.is_empty())
            .then(|| Arc::new(Weights::new(&counts, lists.flatten().map(influence).collect(), false)));
        Some(Vertices {
            deforms: [Some(self.deform(slot, name, points.len())), None],
            points: points[..].into(),
            weights,
        })
    }

    /// The deform of this name on this slot, which is made if it is new.
    fn deform(&mut self, slot: SlotId, name: &'a str, vertex_count: usize) -> DeformId {
        let (deform, size) = self.deforms.entry((slot, name)).or_insert_with(|| (self.model.add_deform(), 0));
        *size = (*size).max(2 * vertex_count);
        *deform
    }
}

fn read_triangles(mesh: Node<'_>, vertex_count: usize) -> Padded<u16, 16> {
    let entries = mesh.list("triangles");
    if !entries.len().is_multiple_of(3) {
        mesh.at("triangles")
            .error("bad-count", format_args!("has {} indices; write three for each triangle", entries.len()));
    }
    let index = |entry: Node<'_>| match entry.as_number() {
        Some(index) if index.fract() == 0.0 && (0.0..vertex_count as f64).contains(&index) => index as u16,
        _ => {
            let found = fmt::from_fn(|f| f.write_str(&entry.json.describe()));
            let reason = match entry.json {
                Json::Number(_) => format_args!("the mesh has {vertex_count}, counted from 0"),
                _ => format_args!("write a number here"),
            };
            entry.error("bad-index", format_args!("{found} is not a vertex: {reason}"));
            0
        }
    };
    entries.map(index).collect()
}
