//! Reads a JSON export. Whatever returns `None` here has reported an error, unless its comment says otherwise.

mod animations;
mod constraints;
mod fields;
mod keys;
mod rig;
mod skins;
#[cfg(test)]
mod tests;

use bumpalo::Bump;

use super::enumerations::ConstraintType;
use super::export::Export;
use super::links::Directory;
use crate::format::node::Node;
use crate::model::Edition;
use fields::{Names, every};

struct Reader<'a> {
    edition: Edition,
    bones: Names<'a>,
    slots: Names<'a>,
    /// By type, since two types may use one name.
    constraints: [Names<'a>; 5],
    skins: Names<'a>,
    events: Names<'a>,
    animations: Names<'a>,
}

/// The result is of no use if an error was reported.
pub(super) fn read<'a>(root: Node<'a>, edition: Edition, arena: &'a Bump) -> Option<Export<'a>> {
    let listed = |noun, key| Names::new(noun, root.list(key).map(|node| node.text("name").unwrap_or_default()));
    let mapped = |noun, key| Names::new(noun, root.map(key).map(|(name, _)| name));
    let mut reader = Reader {
        edition,
        bones: listed("bone", "bones"),
        slots: listed("slot", "slots"),
        constraints: ConstraintType::ALL.map(|of_type| Names::new(of_type.noun(), [])),
        skins: listed("skin", "skins"),
        events: mapped("event", "events"),
        animations: mapped("animation", "animations"),
    };

    // None of these needs another to be sound, so the faults of all are reported at once.
    let mut directory = Directory::new();
    let bones = every(root.list("bones").enumerate().map(|(index, node)| reader.bone(index, node)));
    let slots = every(root.list("slots").map(|node| reader.slot(node)));
    let constraints = reader.read_constraints(root);
    let skins = reader.skins(root, &mut directory);
    let events = every(root.map("events").map(|(name, node)| rig::event(name, node)));

    let (skins, events) = (skins?, events?);
    let targets = animations::Targets { names: &reader, directory: &directory, skins: &skins, events: &events, arena };
    let animations = every(root.map("animations").map(|(name, node)| targets.animation(name, node)))?;

    let header = root.section("skeleton");
    Some(Export {
        edition,
        bounds: header.floats(["x", "y", "width", "height"], 0.0),
        reference_scale: header.float("referenceScale", 100.0),
        bones: bones?,
        slots: slots?,
        constraints: constraints?,
        skins,
        events,
        animations,
    })
}

impl<'a> Reader<'a> {
    /// Whichever of the two is right for this file.
    fn by_edition<T>(&self, in_42: T, in_43: T) -> T {
        if self.is_43() { in_43 } else { in_42 }
    }

    fn is_43(&self) -> bool {
        self.edition == Edition::V43
    }

    fn constraints(&self, of_type: ConstraintType) -> &Names<'a> {
        &self.constraints[of_type as usize]
    }
}
