//! Actions that follow the pointer in vain, or that chase themselves.

use hashbrown::{HashMap, HashSet};

use crate::BoneProperty;
use crate::format::json::quoted;
use crate::format::node::Node;
use crate::model::machine::{BindingOutput, ListenerEvent, Machine};
use crate::model::{BoneId, InputId, Model};

/// How far up from a bone the check looks for one that an input moves, which keeps it linear.
const MAX_ANCESTORS: usize = 64;

pub(super) fn check(node: Node<'_>, machine: &Machine, model: &Model) {
    let mut bound = Bound { machine, model, properties: HashMap::new(), bones: HashSet::new() };
    for binding in &machine.bindings {
        if let BindingOutput::Bone(bone, property, _) = binding.output {
            bound.properties.insert((bone, property as u8), binding.input);
            bound.bones.insert((bone, binding.input));
        }
    }
    for listener in node.objects("listeners") {
        let event =
            ListenerEvent::ALL.into_iter().find(|event| listener.text("event").unwrap_or("click") == event.name());
        for action in listener.objects("actions") {
            match action.text("type") {
                Some("moveBone") => bound.check_bone_move(action),
                Some("mapPointer") => bound.check_pointer_map(action),
                _ => continue,
            }
            if action.flag("keepOffset") && event.is_some_and(|event| !event.is_drag()) {
                let message =
                    "only a drag has a press to keep the offset of; write \"event\": \"drag\", or remove this";
                action.at("keepOffset").warn("ignored", message);
            }
        }
    }
}

/// The bones that a machine's bindings write to.
struct Bound<'m> {
    machine: &'m Machine,
    model: &'m Model,
    properties: HashMap<(BoneId, u8), InputId>,
    bones: HashSet<(BoneId, InputId)>,
}

impl Bound<'_> {
    fn check_bone_move(&self, action: Node<'_>) {
        warn_of_any(action, &["inMin", "inMax", "outMin", "outMax", "step"], "this is for `mapPointer`");
        let bone = action.word("bone").and_then(|name| self.model.bones.find(name));
        let axes = [(BoneProperty::X, "y", ["minX", "maxX"]), (BoneProperty::Y, "x", ["minY", "maxY"])];
        for (property, other_axis, limits) in axes {
            if action.text("axis") == Some(other_axis) {
                warn_of_any(action, &limits, &format!("the bone moves only along {other_axis}"));
            } else if let Some(&input) = bone.and_then(|bone| self.properties.get(&(bone, property as u8))) {
                let (input, axis) = (quoted(self.machine.inputs.name(input)), property.name());
                let message = format!(
                    "a binding writes this bone's {axis} from input {input}, over the pointer; \
                     use `mapPointer` on that input, or write \"axis\": \"{other_axis}\""
                );
                action.at("bone").warn("ignored", message);
            }
        }
    }

    fn check_pointer_map(&self, action: Node<'_>) {
        warn_of_any(action, &["minX", "maxX", "minY", "maxY"], "this is for `moveBone`");
        if action.number_or("outMin", 0.0) == action.number_or("outMax", 1.0) {
            let message = "the input gets one value wherever the pointer is; make `outMin` and `outMax` differ";
            action.at("outMax").warn("out-of-range", message);
        }
        let Some(input) = action.word("input").and_then(|name| self.machine.inputs.find(name)) else { return };
        let space = action.word("bone").and_then(|name| self.model.bones.find(name));
        let mut ancestors = std::iter::successors(space, |&bone| self.model.bones[bone].parent).take(MAX_ANCESTORS);
        if let Some(moved) = ancestors.find(|&bone| self.bones.contains(&(bone, input))) {
            let message = format!(
                "a binding moves bone {} with the input that is measured on it, so the value jitters; \
                 name a bone that stays still, such as its parent",
                quoted(self.model.bones.name(moved))
            );
            action.at("bone").warn("feedback", message);
        }
    }
}

fn warn_of_any(action: Node<'_>, keys: &[&str], reason: &str) {
    for key in keys.iter().filter(|key| !action.lacks(key)) {
        action.at(key).warn("ignored", format!("`{key}` is ignored, since {reason}; remove it"));
    }
}
