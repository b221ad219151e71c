//! Finding attachments by skin, slot and key, as linked meshes and timelines do.

use hashbrown::HashMap;

use super::checks::Fault;
use super::export::{AttachmentIndex, AttachmentKind, Image, Skin};
use crate::format::json::quoted;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address<'a> {
    pub skin: usize,
    pub slot: usize,
    pub key: &'a str,
}

/// The attachments read so far. `P` is a place in the file.
pub(super) struct Directory<'a, P> {
    indices: HashMap<Address<'a>, AttachmentIndex>,
    /// A source may come later in the file, so these wait until all skins are read.
    links: Vec<Link<'a, P>>,
}

struct Link<'a, P> {
    mesh: AttachmentIndex,
    source: Address<'a>,
    place: P,
}

impl<'a, P> Directory<'a, P> {
    pub(super) fn new() -> Self {
        Self { indices: HashMap::new(), links: Vec::new() }
    }

    pub(super) fn reserve(&mut self, attachments: usize) {
        self.indices.reserve(attachments);
    }

    pub(super) fn add(&mut self, index: AttachmentIndex, slot: usize, key: &'a str) -> Result<(), Fault> {
        match self.indices.insert(Address { skin: index.skin, slot, key }, index) {
            Some(_) => Err(Fault::damage("duplicate", format!("a skin has {} twice in one slot", quoted(key)))),
            None => Ok(()),
        }
    }

    pub(super) fn find(&self, address: Address<'a>) -> Result<AttachmentIndex, Fault> {
        self.indices.get(&address).copied().ok_or_else(|| {
            let key = quoted(address.key);
            let message =
                format!("there is no attachment {key} in that skin and slot; add it, or correct the reference");
            Fault { code: "unknown-reference", message }
        })
    }

    /// A linked mesh that leads to itself until [`Self::resolve_links`] is called.
    pub(super) fn link(
        &mut self,
        mesh: AttachmentIndex,
        image: Image<'a>,
        source: Address<'a>,
        follows_timelines: bool,
        place: P,
    ) -> AttachmentKind<'a> {
        self.links.push(Link { mesh, source, place });
        AttachmentKind::LinkedMesh { image, source: mesh, geometry: mesh, follows_timelines }
    }

    /// Goes in file order, so a link to a linked mesh works only if that one came earlier.
    pub(super) fn resolve_links(&mut self, skins: &mut [Skin<'a>]) -> Result<(), (P, Fault)> {
        for link in std::mem::take(&mut self.links) {
            let found = self.find_source(link.source, skins).map_err(|fault| (link.place, fault))?;
            let mesh = &mut skins[link.mesh.skin].attachments[link.mesh.attachment];
            if let AttachmentKind::LinkedMesh { source, geometry, .. } = &mut mesh.kind {
                (*source, *geometry) = found;
            }
        }
        Ok(())
    }

    /// The source, and its geometry.
    fn find_source(
        &self,
        address: Address<'a>,
        skins: &[Skin<'a>],
    ) -> Result<(AttachmentIndex, AttachmentIndex), Fault> {
        let source = self.find(address)?;
        let (geometry, AttachmentKind::Mesh { .. }) = geometry_of(source, skins) else {
            let key = quoted(address.key);
            let message = format!("{key} is neither a mesh nor an earlier linked mesh; link to one that is");
            return Err(Fault { code: "wrong-kind", message });
        };
        Ok((source, geometry))
    }
}

/// The attachment that gives this one its shape: itself, unless it is a linked mesh.
pub(super) fn geometry_of<'s, 'a>(
    index: AttachmentIndex,
    skins: &'s [Skin<'a>],
) -> (AttachmentIndex, &'s AttachmentKind<'a>) {
    let kind_at = |index: AttachmentIndex| &skins[index.skin].attachments[index.attachment].kind;
    match kind_at(index) {
        &AttachmentKind::LinkedMesh { geometry, .. } => (geometry, kind_at(geometry)),
        kind => (index, kind),
    }
}
