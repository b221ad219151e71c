//! Constraints and sliders.

use hashbrown::HashSet;

use super::rig::bone_properties;
use super::{Loader, add, id_of};
use crate::format::node::Node;
use crate::model::{
    BoneId, Channel, Constraint, ConstraintId, Driver, Id, Ik, LiveValues, Mapping, PathFollow, PathRotation, Physics,
    Precedence, Slider, Solver, Spacing, Table, Thickness, TransformCopy,
};
use crate::{BoneProperty, Transform};

pub(super) const LISTS: [&str; 4] = ["ik", "transform", "path", "physics"];

impl<'a> Loader<'a> {
    pub(super) fn read_constraints(&mut self, skeleton: Node<'a>) {
        type Reader<'a> = fn(&Loader<'a>, Node<'a>) -> (Constraint, LiveValues);
        let readers: [Reader<'a>; 4] =
            [Self::read_ik, Self::read_transform, Self::read_path_constraint, Self::read_physics];
        self.model.reference_scale = skeleton.number_or("referenceScale", 100.0);
        self.model.constraints = Table::new(Precedence::IdsFirst);
        let mut ranked = Vec::new();
        for (key, read) in LISTS.into_iter().zip(readers) {
            for node in skeleton.objects(key) {
                let (constraint, live) = read(self, node);
                let id: ConstraintId = add(&mut self.model.constraints, node, constraint);
                self.model.setup.live.push(live);
                // Adding 0 makes −0 rank as 0 does.
                ranked.push((node.number_or("order", id.to_index() as f64) + 0.0, id));
            }
        }
        ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.model.solve_order = ranked.into_iter().map(|(_, id)| id).collect();
    }

    fn read_ik(&self, node: Node<'a>) -> (Constraint, LiveValues) {
        let target = node.required_reference("target", "bone", &self.model.bones);
        let thickness = match (node.flag("uniform"), node.flag("volume")) {
            (true, _) => Thickness::Uniform,
            (false, true) => Thickness::Volume,
            (false, false) => Thickness::Kept,
        };
        let solver = target.map(|target| Solver::Ik(Ik { target, thickness }));
        let bend = if node.flag("bendPositive") { 1.0 } else { -1.0 };
        let [softness, stretch, compress] =
            [node.number_or("softness", 0.0), node.flag("stretch").into(), node.flag("compress").into()];
        (
            constraint(solver, self.moved_bones(node), target, Ik::LIVE),
            [read_mix(node), softness, bend, stretch, compress, 0.0, 0.0],
        )
    }

    fn read_transform(&self, node: Node<'a>) -> (Constraint, LiveValues) {
        let target = node.required_reference("target", "bone", &self.model.bones);
        let writes_local = node.flag("local");
        let mappings: Box<[_]> = node.objects("map").filter_map(read_mapping).collect();
        let copy = target.map(|target| TransformCopy {
            target,
            reads_local: node.bool("localSource").filter(|_| !mappings.is_empty()).unwrap_or(writes_local),
            writes_local,
            relative: node.flag("relative"),
            offsets: node.numbers([
                "offsetRotation",
                "offsetX",
                "offsetY",
                "offsetScaleX",
                "offsetScaleY",
                "offsetShear",
            ]),
            mappings,
            target_setup: Transform::IDENTITY,
        });
        let solver = copy.map(|copy| Solver::Transform(Box::new(copy)));
        let mut live = read_live(node, TransformCopy::LIVE);
        live[0] = 1.0; // The overall `mix` is animated, but not stored.
        (constraint(solver, self.moved_bones(node), target, TransformCopy::LIVE), live)
    }

    fn read_path_constraint(&self, node: Node<'a>) -> (Constraint, LiveValues) {
        use PathRotation::{Chain, ChainScale, Tangent};
        use Spacing::{Fixed, Length, Percent, Proportional};
        let slot = node.required_reference("target", "slot", &self.model.slots);
        let spacings = [("length", Length), ("fixed", Fixed), ("percent", Percent), ("proportional", Proportional)];
        let rotations = [("tangent", Tangent), ("chain", Chain), ("chainScale", ChainScale)];
        let follow = slot.map(|slot| PathFollow {
            slot,
            position_is_fraction: node.choice("positionMode", &[("percent", true), ("fixed", false)], true)
                == Some(true),
            spacing: node.choice_or_first("spacingMode", &spacings),
            rotate: node.choice("rotateMode", &rotations, Tangent).unwrap_or(Chain),
            constant_speed: node.bool("constantSpeed").unwrap_or(true),
            offset_degrees: node.number_or("offsetRotation", 0.0),
        });
        let source = slot.map(|slot| self.model.slots[slot].bone);
        let constraint = constraint(follow.map(Solver::Path), self.moved_bones(node), source, PathFollow::LIVE);
        (constraint, read_live(node, PathFollow::LIVE))
    }

    fn read_physics(&self, node: Node<'a>) -> (Constraint, LiveValues) {
        let bone = node.required_reference("bone", "bone", &self.model.bones);
        let physics = Physics {
            translate: node.point("x", "y"),
            rotate: node.number_or("rotate", 0.0),
            stretch: node.number_or("scaleX", 0.0),
            keeps_volume: node.flag("volume"),
            step_seconds: 1.0 / node.number("fps").filter(|&fps| fps != 0.0).unwrap_or(60.0).max(1.0),
        };
        let mut live = read_live(node, Physics::LIVE);
        live[0] = read_mix(node);
        (constraint(Some(Solver::Physics(physics)), bone.into_iter().collect(), None, Physics::LIVE), live)
    }

    fn moved_bones(&self, node: Node<'a>) -> Vec<BoneId> {
        node.references("bones", "bone", &self.model.bones)
    }

    /// The live value of a constraint that a node's `property` names.
    pub(super) fn live_value(&self, node: Node<'a>, id_key: &str) -> Option<(ConstraintId, u8)> {
        let id = node.required_reference(id_key, "constraint", &self.model.constraints)?;
        let choices: Vec<_> = self.model.constraints[id].live_names.iter().copied().zip(0..).collect();
        Some((id, node.required("property")?.as_choice(&choices)?))
    }

    pub(super) fn read_sliders(&mut self, skeleton: Node<'a>) {
        self.model.sliders = skeleton.objects("sliders").filter_map(|node| self.read_slider(node)).collect();
    }

    fn read_slider(&mut self, node: Node<'a>) -> Option<Slider> {
        let animation = node.required_reference("animation", "animation", &self.model.animations)?;
        let driver = if node.word("bone").is_some() {
            let property = node.choice("property", &bone_properties(), BoneProperty::Rotation);
            Driver::Bone(node.reference("bone", "bone", &self.model.bones)?, property?)
        } else {
            node.required("input")?;
            Driver::Input(self.driving_input(node)?)
        };
        Some(Slider {
            animation,
            driver,
            range: node.numbers(["from", "to"]),
            times: [node.number_or("timeFrom", 0.0), node.number_or("timeTo", self.model.animations[animation].length)],
            looping: node.flag("loop"),
            mix: read_mix(node),
            additive: node.flag("additive"),
        })
    }
}

fn constraint(
    solver: Option<Solver>,
    bones: Vec<BoneId>,
    source: Option<BoneId>,
    live_names: &'static [&'static str],
) -> Constraint {
    let needs = bones.iter().copied().chain(source).collect();
    Constraint { solver, bones: bones.into(), needs, live_names, needs_skin: false, absorbs: true }
}

fn read_live(node: Node<'_>, names: &[&str]) -> LiveValues {
    std::array::from_fn(|index| names.get(index).map_or(0.0, |name| node.number_or(name, 0.0)))
}

/// The format's default is 0, which is rarely what somebody who left it out meant.
fn read_mix(node: Node<'_>) -> f64 {
    node.number("mix").unwrap_or_else(|| {
        node.warn("missing-field", "`mix` is 0 when it is left out, which turns this off; write \"mix\": 1");
        0.0
    })
}

/// Warns of each transform or path constraint whose mixes are all left out, and neither keyed nor bound.
pub(super) fn warn_of_missing_mixes(root: Node<'_>) {
    for (list, mixes) in [("transform", &TransformCopy::LIVE[1..]), ("path", &PathFollow::LIVE[2..])] {
        let mut driven = None;
        for node in root.section("skeleton").objects(list) {
            if mixes.iter().all(|key| node.field(key).is_none())
                && !driven.get_or_insert_with(|| driven_ids(root, mixes)).contains(id_of(node))
            {
                let mixes = mixes.join("`, `");
                let message =
                    format_args!("a mix is 0 when it is left out, which turns this off; set any of `{mixes}`");
                node.warn("missing-field", message);
            }
        }
    }
}

/// The objects of which a timeline or a binding writes one of these properties.
fn driven_ids<'a>(root: Node<'a>, properties: &[&str]) -> HashSet<&'a str> {
    let mut ids = HashSet::new();
    for (owners, list, id_key) in [("animations", "timelines", "id"), ("stateMachines", "bindings", "object")] {
        let nodes = root.objects(owners).flat_map(|owner| owner.objects(list));
        let writing = nodes.filter(|node| node.text("property").is_some_and(|name| properties.contains(&name)));
        ids.extend(writing.filter_map(|node| node.text(id_key)));
    }
    ids
}

fn read_mapping(node: Node<'_>) -> Option<Mapping> {
    let channels = Channel::ALL.map(|channel| (channel.property().name(), channel));
    Some(Mapping {
        from: node.choice("from", &channels, Channel::Rotation)?,
        to: node.choice("to", &channels, Channel::Rotation)?,
        scale: node.number_or("scale", 1.0),
        offset: node.number_or("offset", 0.0),
        min: node.number_or("min", f64::NEG_INFINITY),
        max: node.number_or("max", f64::INFINITY),
    })
}
