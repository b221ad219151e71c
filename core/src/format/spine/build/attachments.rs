//! Attachments, and what they share: geometry, deforms and frame counters.

use std::sync::Arc;

use glam::DVec2;
use hashbrown::{HashMap, HashSet};

use super::Builder;
use crate::format::spine::export::{self, AttachmentIndex, AttachmentKind as Kind, Export, Keys, Mesh};
use crate::format::spine::links::geometry_of;
use crate::geometry::Skinning;
use crate::math::{Tint, direction};
use crate::model::{
    Attachment, AttachmentKind, Clip, Content, CounterId, DeformId, Edition, Handover, Id, Keeps, Sequence,
    SequenceMode, Slot, Surface, Vertices, Weights, corners,
};
use crate::skeleton::rescaled::radians;
use crate::{Finding, Transform};

#[derive(Default)]
pub(super) struct Shared {
    /// The outline and the bare surface of each mesh.
    meshes: HashMap<AttachmentIndex, (Vertices, Surface)>,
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
        Self { deformed: deformed.collect(), ..Self::default() }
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
    pub(super) fn attachment(&mut self, index: AttachmentIndex, shared: &mut Shared) -> Result<Attachment, Finding> {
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
                let frames = self.frames(source, image, |builder, region| builder.quad(region, place))?;
                let outline = Vertices::rigid(corners([DVec2::ZERO, DVec2::ONE]).map(place));
                (AttachmentKind::Region, outline, self.picture(source.slot, image, frames, shared))
            }
            Kind::Mesh { ref image, .. } | Kind::LinkedMesh { ref image, .. } => {
                let (geometry, Kind::Mesh { mesh, .. }) = geometry_of(index, &self.export.skins) else {
                    unreachable!("the readers resolve every link to a mesh")
                };
                let (outline, bare) = shared.meshes.entry(geometry).or_insert_with(|| bare_mesh(mesh)).clone();
                let bare = Surface { deforms, ..bare };
                let frames =
                    self.frames(source, image, |builder, region| builder.textured(&bare, region, &mesh.uvs))?;
                let content = self.picture(source.slot, image, frames, shared);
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
                let handover = if self.export.edition == Edition::V42 { Handover::Never } else { Handover::Early };
                let end = end.map(Id::from_index);
                let clip = Clip::new(&outline, Keeps { convex, inverse }, end, handover);
                (AttachmentKind::Clipping, outline, Content::Clipping(clip))
            }
        };
        let (slot, timeline_owner) = (Id::from_index(source.slot), (owner != index).then(|| self.attachment_id(owner)));
        let Slot { bone, blend, .. } = self.model.slots[slot];
        Ok(Attachment { name: source.name.into(), kind, slot, bone, blend, timeline_owner, outline, content })
    }

    fn picture(
        &mut self,
        slot: usize,
        image: &export::Image<'_>,
        mut frames: Vec<Surface>,
        shared: &mut Shared,
    ) -> Content {
        let Some(sequence) = image.sequence else {
            return Content::image(frames.pop().unwrap_or_default(), image.color);
        };
        Content::Sequence(Box::new(Sequence {
            frames: frames.into_iter().map(Some).collect(),
            tint: Tint::of_image(image.color),
            fps: 0.0,
            mode: SequenceMode::HoldLast,
            offset: 0.0,
            keyed_counter: *shared.counters.entry(slot).or_insert_with(|| self.model.add_sequence_counter()),
            input: None,
            resting_counter: Some(sequence.setup as f64),
        }))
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
