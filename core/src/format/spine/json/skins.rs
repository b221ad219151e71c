//! Skins and their attachments.

use glam::DVec2;

use super::Reader;
use super::fields::every;
use crate::Color;
use crate::format::node::Node;
use crate::format::spine::checks::{self, Fault, MAX_CLIPPING_VERTICES, MAX_VERTICES};
use crate::format::spine::enumerations::{ATTACHMENT_TYPES, AttachmentType, ConstraintType};
use crate::format::spine::export::{Attachment, AttachmentIndex, AttachmentKind, Image, Mesh, Skin, Vertices};
use crate::format::spine::links::{self, Address};
use crate::model::{BoneId, Id, Influence};

pub(super) type Directory<'a> = links::Directory<'a, Node<'a>>;

/// An attachment that is yet to be read.
#[derive(Clone, Copy)]
struct Entry<'a> {
    slot: usize,
    key: &'a str,
    of_type: AttachmentType,
    node: Node<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn skins(&self, root: Node<'a>, directory: &mut Directory<'a>) -> Option<Vec<Skin<'a>>> {
        let mut skins = every(root.list("skins").enumerate().map(|(index, node)| self.skin(index, node, directory)))?;
        match directory.resolve_links(&mut skins) {
            Ok(()) => Some(skins),
            Err((node, fault)) => node.check(Err(fault)),
        }
    }

    fn skin(&self, skin: usize, node: Node<'a>, directory: &mut Directory<'a>) -> Option<Skin<'a>> {
        let constraints = ConstraintType::ALL.map(|of_type| self.constraints(of_type).in_list(node, of_type.key()));
        let attachments = self.entries(node).enumerate();
        let attachments = attachments
            .map(|(attachment, entry)| self.attachment(AttachmentIndex { skin, attachment }, entry, directory));
        Some(Skin {
            name: node.name()?,
            bones: self.bones.in_list(node, "bones")?,
            constraints: every(constraints.into_iter())?.concat(),
            attachments: every(attachments)?,
        })
    }

    /// Those of a skin's attachments whose slot and type are known.
    fn entries(&self, skin: Node<'a>) -> impl Iterator<Item = Entry<'a>> {
        self.slots.in_keys(skin.section("attachments")).flat_map(|(slot, attachments)| {
            attachments.as_map().filter_map(move |(key, node)| {
                let of_type =
                    node.at("type").choose_or_skip(node.text("type").unwrap_or("region"), &ATTACHMENT_TYPES)?;
                Some(Entry { slot, key, of_type, node })
            })
        })
    }

    fn attachment(
        &self,
        index: AttachmentIndex,
        entry: Entry<'a>,
        directory: &mut Directory<'a>,
    ) -> Option<Attachment<'a>> {
        let Entry { slot, key, of_type, node } = entry;
        node.check(directory.add(index, slot, node.named(key)?))?;
        let name = node.word("name").unwrap_or(key);
        let source_field = self.by_edition("parent", "source");
        let kind = match of_type {
            AttachmentType::Region => AttachmentKind::Region {
                image: image(node, name)?,
                position: node.float_pair(["x", "y"], 0.0),
                rotation: node.float("rotation", 0.0),
                scale: node.float_pair(["scaleX", "scaleY"], 1.0),
                size: DVec2::new(node.needed("width")?.as_float()?, node.needed("height")?.as_float()?),
            },
            // It is the source that makes a mesh linked, whichever of the two types it claims.
            AttachmentType::Mesh | AttachmentType::LinkedMesh => match node.word(source_field) {
                Some(source_key) => {
                    let source = self.link_source(node, slot, source_key)?;
                    let follows_timelines = node.bool("timelines").unwrap_or(true);
                    directory.link(index, image(node, name)?, source, follows_timelines, node.at(source_field))
                }
                None => AttachmentKind::Mesh { image: image(node, name)?, mesh: self.mesh(node)? },
            },
            AttachmentType::BoundingBox => {
                AttachmentKind::BoundingBox(self.vertices(node, vertex_count(node, MAX_VERTICES)?)?)
            }
            AttachmentType::Path => self.path_attachment(node)?,
            AttachmentType::Point => AttachmentKind::Point {
                position: node.float_pair(["x", "y"], 0.0),
                rotation: node.float("rotation", 0.0),
            },
            AttachmentType::Clipping => AttachmentKind::Clipping {
                vertices: self.vertices(node, vertex_count(node, MAX_CLIPPING_VERTICES)?)?,
                end: self.slots.in_optional_field(node, "end"),
                convex: self.is_43() && node.flag("convex"),
                inverse: self.is_43() && node.flag("inverse"),
            },
        };
        Some(Attachment { slot, key, name, kind })
    }

    fn link_source(&self, node: Node<'a>, own_slot: usize, key: &'a str) -> Option<Address<'a>> {
        let skin = self.skins.find(node.word("skin").unwrap_or("default"), node.at("skin"))?;
        let names_a_slot = self.is_43() && node.word("slot").is_some();
        Some(Address { skin, slot: if names_a_slot { self.slots.in_field(node, "slot")? } else { own_slot }, key })
    }

    fn mesh(&self, node: Node<'a>) -> Option<Mesh> {
        let uvs = points(node.needed("uvs")?)?;
        let count = node.at("uvs").check(checks::vertex_count(uvs.len(), MAX_VERTICES))?;
        let corners = node.needed("triangles")?.entries();
        let triangles = every(corners.map(|corner| corner.check(checks::corner(corner.as_unsigned()?, count))))?;
        node.check(checks::mesh(self.vertices(node, count)?, uvs, triangles, node.unsigned("hull", 0)))
    }

    fn path_attachment(&self, node: Node<'a>) -> Option<AttachmentKind<'a>> {
        let count = vertex_count(node, MAX_VERTICES)?;
        let knots = node.at("vertexCount").check(checks::knot_count(count))?;
        let lengths = node.needed("lengths")?.as_floats()?;
        if lengths.len() != knots {
            return miscounted(node.at("lengths"), format!("a path of {knots} knots has {} lengths", lengths.len()));
        }
        Some(AttachmentKind::Path {
            vertices: self.vertices(node, count)?,
            closed: node.flag("closed"),
            constant_speed: node.bool("constantSpeed").unwrap_or(true),
            lengths,
        })
    }

    /// Only the length of the list tells whether they are weighted.
    fn vertices(&self, attachment: Node<'a>, count: usize) -> Option<Vertices> {
        let list = attachment.needed("vertices")?;
        let mut numbers = list.entries();
        if numbers.len() == 2 * count {
            return points(list).map(Vertices::Rigid);
        }
        let mismatch = || miscounted(list, format!("these numbers do not make {count} vertices"));
        let mut influence_counts = Vec::with_capacity(count.min(numbers.len()));
        let mut influences = Vec::with_capacity(numbers.len().saturating_sub(count) / 4);
        while let Some(first) = numbers.next() {
            let Some(influence_count) = first.as_unsigned().filter(|&claimed| claimed <= numbers.len() / 4) else {
                return mismatch();
            };
            influence_counts.push(influence_count as u32);
            for _ in 0..influence_count {
                influences.push(self.influence([
                    numbers.next()?,
                    numbers.next()?,
                    numbers.next()?,
                    numbers.next()?,
                ])?);
            }
        }
        if influence_counts.len() == count {
            Some(Vertices::Weighted(influence_counts, influences))
        } else {
            mismatch()
        }
    }

    fn influence(&self, [bone, x, y, weight]: [Node<'a>; 4]) -> Option<Influence> {
        let (index, bones) = (bone.as_unsigned()?, self.bones.count());
        if index >= bones {
            return bone
                .check(Err(Fault::damage("bad-index", format!("a vertex uses bone {index}, but there are {bones}"))));
        }
        let point = DVec2::new(x.as_float()?, y.as_float()?);
        Some(Influence { bone: BoneId::from_index(index), point, weight: weight.as_float()? })
    }
}

fn image<'a>(node: Node<'a>, name: &'a str) -> Option<Image<'a>> {
    let sequence = match node.object("sequence") {
        Some(sequence) => {
            let fields = [("count", 0), ("start", 1), ("digits", 0), ("setup", 0)];
            Some(sequence.check(checks::sequence(fields.map(|(key, absent)| sequence.unsigned(key, absent))))?)
        }
        None => None,
    };
    Some(Image {
        path: node.word("path").unwrap_or(name),
        color: node.color("color").unwrap_or(Color::WHITE),
        sequence,
    })
}

fn vertex_count(attachment: Node<'_>, most: usize) -> Option<usize> {
    let field = attachment.needed("vertexCount")?;
    field.check(checks::vertex_count(field.as_unsigned()?, most))
}

fn points(list: Node<'_>) -> Option<Vec<DVec2>> {
    match list.as_floats()?.as_chunks() {
        (pairs, []) => Some(pairs.iter().map(|&pair| pair.into()).collect()),
        _ => miscounted(list, "the last point has an x but no y"),
    }
}

fn miscounted<T>(list: Node<'_>, what: impl AsRef<str>) -> Option<T> {
    list.check(Err(Fault::damage("bad-count", what)))
}
