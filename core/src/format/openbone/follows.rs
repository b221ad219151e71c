//! The actions that follow the pointer.

use super::Loader;
use super::listeners::by_id_or_name;
use super::machines::MachineInputs;
use crate::format::node::Node;
use crate::model::machine::{Axis, Follow, Follower, PointerMap};

impl<'a> Loader<'a> {
    pub(super) fn read_bone_move(&self, node: Node<'a>) -> Option<Follow> {
        let bone = by_id_or_name(node, "bone", &self.model.bones)?;
        let moves = node.choice("axis", &[("x", [true, false]), ("y", [false, true])], [true; 2])?;
        let limits = |min_key, max_key| {
            let [min, max] = [node.number_or(min_key, f64::MIN), node.number_or(max_key, f64::MAX)];
            if min > max {
                node.at(min_key).breach("out-of-range", format_args!("this is above `{max_key}`; swap the two"));
            }
            [min.min(max), min.max(max)]
        };
        let limits = [moves[0].then(|| limits("minX", "maxX")), moves[1].then(|| limits("minY", "maxY"))];
        Some(Follow { space: self.model.bones[bone].parent, grab: None, follower: Follower::Bone(bone, limits) })
    }

    pub(super) fn read_pointer_map(&self, node: Node<'a>, inputs: &MachineInputs) -> Option<Follow> {
        let input = by_id_or_name(node, "input", inputs)?;
        let space = match node.word("bone") {
            Some(_) => Some(by_id_or_name(node, "bone", &self.model.bones)?),
            None => None,
        };
        let axis = node.choice("axis", &[("x", Axis::X), ("y", Axis::Y), ("angle", Axis::Angle)], Axis::X)?;
        let from = [node.required("inMin")?.as_number()?, node.required("inMax")?.as_number()?];
        if from[0] == from[1] {
            node.at("inMax")
                .breach("out-of-range", "this has no effect with no way to travel; make it differ from `inMin`");
            return None;
        }
        let step = node.number("step");
        if let Some(step @ ..=0.0) = step {
            node.at("step").breach("out-of-range", format_args!("{step} cannot be used; write a number above 0"));
        }
        let to = [node.number_or("outMin", 0.0), node.number_or("outMax", 1.0)];
        let map = PointerMap { input, axis, from, to, step: step.filter(|&step| step > 0.0) };
        Some(Follow { space, grab: None, follower: Follower::Input(map) })
    }
}
