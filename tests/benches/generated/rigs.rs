//! Rigs with many bones, constraints, keys or vertices.

use super::rig::{Format, Rig};

#[derive(Clone, Copy)]
enum Tree {
    /// Every bone is a child of the root.
    Flat,
    /// Each is a child of the one before.
    Chain,
}

/// Each bone is keyed, and shows an image.
fn with_bones(format: Format, count: usize, tree: Tree) -> (Rig, Vec<String>) {
    let mut rig = Rig::new(format);
    let bones = Vec::from_iter((0..count).map(|index| format!("bone{index}")));
    let mut parent = "root";
    for bone in &bones {
        rig.bone(bone, parent);
        rig.sway(bone, 3);
        rig.region(bone);
        if let Tree::Chain = tree {
            parent = bone;
        }
    }
    (rig, bones)
}

/// Each bone has one constraint, of each of these kinds in turn.
fn with_constraints(format: Format, count: usize, tree: Tree, kinds: &[fn(&mut Rig, &str)]) -> String {
    let (mut rig, bones) = with_bones(format, count, tree);
    bones.iter().zip(kinds.iter().cycle()).for_each(|(bone, constrain)| constrain(&mut rig, bone));
    rig.text()
}

fn written(format: Format, write: impl FnOnce(&mut Rig)) -> String {
    let mut rig = Rig::new(format);
    write(&mut rig);
    rig.text()
}

pub(crate) fn flat_bones(format: Format, count: usize) -> String {
    with_bones(format, count, Tree::Flat).0.text()
}

pub(crate) fn chained_bones(format: Format, count: usize) -> String {
    with_bones(format, count, Tree::Chain).0.text()
}

pub(crate) fn flat_constraints(format: Format, count: usize) -> String {
    with_constraints(format, count, Tree::Flat, &[Rig::ik, Rig::transform, Rig::physics])
}

pub(crate) fn chained_constraints(format: Format, count: usize) -> String {
    with_constraints(format, count, Tree::Chain, &[Rig::ik, Rig::transform, Rig::physics])
}

/// A rope.
pub(crate) fn chained_physics(format: Format, count: usize) -> String {
    with_constraints(format, count, Tree::Chain, &[Rig::physics])
}

/// A snake.
pub(crate) fn chain_on_a_path(format: Format, count: usize) -> String {
    let (mut rig, bones) = with_bones(format, count, Tree::Chain);
    rig.path(&bones);
    rig.text()
}

/// In one timeline.
pub(crate) fn keys(format: Format, count: usize) -> String {
    written(format, |rig| rig.sway("root", count))
}

pub(crate) fn event_keys(format: Format, count: usize) -> String {
    written(format, |rig| rig.event_keys(count))
}

/// Each keys a bone of its own.
pub(crate) fn animations(format: Format, count: usize) -> String {
    written(format, |rig| {
        for index in 1..=count {
            let bone = format!("bone{index}");
            rig.bone(&bone, "root");
            rig.begin_animation(index);
            rig.sway(&bone, 3);
        }
    })
}

pub(crate) fn vertices(format: Format, count: usize) -> String {
    written(format, |rig| rig.mesh(count))
}
