//! Attachments, and what they share: geometry, deforms and frame counters.

use std::sync::Arc;

use glam::DVec2;
use hashbrown::{HashMap, HashSet};

use super::Builder;
use crate::format::budget::triangulation_cost;
use crate::format::spine::atlas::Region;
use crate::format::spine::export::{self, AttachmentIndex, AttachmentKind as Kind, Export, Keys, Mesh};
use crate::format::spine::links::geometry_of;
use crate::geometry::Skinning;
use crate::math::{Tint, direction};
use crate::model::{
    Attachment, AttachmentKind, Clip, Content, CounterId, DeformId, Edition, Handover, Id, Keeps, KeyId, Sequence,
    SequenceMode, Slot, Surface, Vertices, Weights, corners,
};
use crate::skeleton::rescaled::radians;
use crate::{Finding, Transform};

#[derive(Default)]
pub(super) struct Shared {
    /// The outline and the bare surface of each mesh that others link to, once they are made.
    meshes: HashMap<AttachmentIndex, Option<(Vertices, Surface)>>,
    /// The attachments that deform timelines name.
    deformed: HashSet<AttachmentIndex>,
    /// By slot and timeline owner.
    deforms: HashMap<(usize, AttachmentIndex), DeformId>,
    /// By slot.
    counters: HashMap<usize, CounterId>,
}

impl Shared {
    pub(super) fn new(export: &Export<'_>) -> Self {
        let timelines = export.animations.iter().flat_map(|animation| &animation.timelines);
        let deformed = timelines.filter_map(|timeline| match timeline.keys {
            Keys::Deform { attachment, .. } => Some(attachment),
            _ => None,
        });
        let attachments = export.skins.iter().flat_map(|skin| &skin.attachments);
        let meshes = attachments.filter_map(|attachment| match attachment.kind {
            Kind::LinkedMesh { geometry, .. } => Some((geometry, None)),
            _ => None,
        });
        Self { meshes: meshes.collect(), deformed: deformed.collect(), ..Self::default() }
    }
}

/// The slots in which the timelines of each followed mesh act.
pub(super) fn audiences(export: &Export<'_>) -> HashMap<AttachmentIndex, Vec<usize>> {
    let (mut audiences, mut seen) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
    for attachment in export.skins.iter().flat_map(|skin| &skin.attachments) {
        if let Kind::LinkedMesh { source, follows_timelines: true, .. } = attachment.kind {
            let slots = [export.attachment(source).slot, attachment.slot];
            audiences.entry(source).or_default().extend(slots.into_iter().filter(|&slot| seen.insert((source, slot))));
        }
    }
    audiences
}

impl Builder<'_> {
    pub(super) fn attachment(
        &mut self,
        index: AttachmentIndex,
        key: KeyId,
        shared: &mut Shared,
    ) -> Result<Attachment, Finding> {
        let source = self.export.attachment(index);
        let owner = match source.kind {
            Kind::LinkedMesh { source, follows_timelines: true, .. } => source,
            _ => index,
        };
        let is_deformed = shared.deformed.contains(&owner);
        let deform =
            is_deformed.then(|| *shared.deforms.entry((source.slot, owner)).or_insert_with(|| self.model.add_deform()));
        let deforms = [deform, None];
        let deformable = |vertices: &export::Vertices| Vertices { deforms, ..convert(vertices) };
        let (kind, outline, content) = match source.kind {
            Kind::Region { ref image, position, rotation, scale, size } => {
                let placement = placement(position, rotation);
                let place = |uv: DVec2| placement.point(DVec2::new(uv.x - 0.5, 0.5 - uv.y) * size * scale);
                let content = match image.sequence {
                    None => self.quad(source, image, place)?,
                    Some(_) => {
                        self.picture(source, image, shared, |builder, region| builder.rectangle(region, place))?
                    }
                };
                let outline = Vertices::rigid(corners([DVec2::ZERO, DVec2::ONE]).map(place));
                (AttachmentKind::Region, outline, content)
            }
            Kind::Mesh { ref image, .. } | Kind::LinkedMesh { ref image, .. } => {
                let (geometry, Kind::Mesh { mesh, .. }) = geometry_of(index, &self.export.skins) else {
                    unreachable!("the readers resolve every link to a mesh")
                };
                let (outline, bare) = match shared.meshes.get_mut(&geometry) {
                    Some(linked) => linked.get_or_insert_with(|| bare_mesh(mesh)).clone(),
                    None => bare_mesh(mesh),
                };
                let bare = Surface { deforms, ..bare };
                let content =
                    self.picture(source, image, shared, |builder, region| builder.textured(&bare, region, &mesh.uvs))?;
                (AttachmentKind::Mesh, Vertices { deforms, ..outline }, content)
            }
            Kind::BoundingBox(ref vertices) => {
                (AttachmentKind::BoundingBox, deformable(vertices), Content::BoundingBox)
            }
            Kind::Path { ref vertices, closed, constant_speed, ref lengths } => {
                let fixed_lengths = (!constant_speed).then(|| lengths[..].into());
                (AttachmentKind::Path, deformable(vertices), Content::Path { closed, fixed_lengths })
            }
            Kind::Point { position, rotation } => {
                (AttachmentKind::Point, Vertices::default(), Content::Point(placement(position, rotation)))
            }
            Kind::Clipping { ref vertices, end, convex, inverse } => {
                let outline = deformable(vertices);
                self.triangulation.spend(triangulation_cost(outline.points.len()))?;
                let handover = if self.export.edition == Edition::V42 { Handover::Never } else { Handover::Early };
                let end = end.map(Id::from_index);
                let clip = Clip::new(&outline, Keeps { convex, inverse }, end, handover);
                (AttachmentKind::Clipping, outline, Content::Clipping(clip))
            }
        };
        let (slot, timeline_owner) = (Id::from_index(source.slot), (owner != index).then(|| self.attachment_id(owner)));
        let Slot { bone, blend, .. } = self.model.slots[slot];
        let name = self.model.key_name(key).shared_or_new(source.name);
        Ok(Attachment { name, kind, slot, bone, blend, timeline_owner, outline, content })
    }

    /// `make` gives the surface of each frame.
    fn picture(
        &mut self,
        source: &export::Attachment<'_>,
        image: &export::Image<'_>,
        shared: &mut Shared,
        make: impl Fn(&mut Self, Region) -> Surface,
    ) -> Result<Content, Finding> {
        let Some(sequence) = image.sequence else {
            return Ok(Content::image(self.frame(source, image.path, &make)?.unwrap_or_default(), image.color));
        };
        let mut frames = Vec::new();
        for frame in 0..sequence.count {
            let name = format!("{}{:02$}", image.path, sequence.start + frame, sequence.digits);
            self.spend::<u8>(name.len())?;
            let Some(surface) = self.frame(source, &name, &make)? else { break };
            frames.push(surface);
        }
        Ok(Content::Sequence(Box::new(Sequence {
            frames: frames.into_iter().map(Some).collect(),
            tint: Tint::of_image(image.color),
            fps: 0.0,
            mode: SequenceMode::HoldLast,
            offset: 0.0,
            keyed_counter: *shared.counters.entry(source.slot).or_insert_with(|| self.model.add_sequence_counter()),
            input: None,
            resting_counter: Some(sequence.setup as f64),
        })))
    }
}

fn placement(origin: DVec2, degrees: f64) -> Transform {
    let x_axis = direction(radians(degrees));
    Transform { x_axis, y_axis: x_axis.perp(), origin }
}

fn convert(vertices: &export::Vertices) -> Vertices {
    match vertices {
        export::Vertices::Rigid(points) => Vertices::rigid(points.iter().copied()),
        export::Vertices::Weighted(counts, influences) => Vertices {
            weights: Some(Arc::new(Weights::new(counts, influences[..].into(), true))),
            ..Vertices::rigid(counts.iter().map(|_| DVec2::ZERO))
        },
    }
}

/// A mesh's outline, and its surface without an image.
fn bare_mesh(mesh: &Mesh) -> (Vertices, Surface) {
    let vertices = convert(&mesh.vertices);
    let surface = Surface {
        points: vertices.points.clone(),
        skinning: vertices.weights.as_deref().map(|weights| Arc::new(Skinning::new(weights))),
        indices: mesh.triangles[..].into(),
        ..Surface::default()
    };
    (if mesh.hull == 0 { vertices } else { vertices.leading(mesh.hull) }, surface)
}
