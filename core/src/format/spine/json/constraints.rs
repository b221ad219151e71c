//! Constraints, which is where 4.2 and 4.3 differ most.

use super::Reader;
use super::fields::every;
use crate::format::node::Node;
use crate::format::spine::checks;
use crate::format::spine::enumerations::{
    CONSTRAINT_TYPES, ConstraintType, POSITION_MODES, PROPERTIES, ROTATE_MODES, SCALE_Y_MODES, SPACING_MODES,
    ik_switches,
};
use crate::format::spine::export::{Constraint, ConstraintKind, Mapping, MappingOutput, SliderDriver};
use crate::model::{Channel, PathRotation, Spacing, Thickness};

impl<'a> Reader<'a> {
    pub(super) fn read_constraints(&mut self, root: Node<'a>) -> Option<Vec<Constraint<'a>>> {
        let typed: Vec<_> = if self.is_43() {
            root.list("constraints").filter_map(|node| Some((type_of(node)?, node))).collect()
        } else {
            let list = |of_type: ConstraintType| root.list(of_type.key()).map(move |node| (of_type, node));
            ConstraintType::OF_42.into_iter().flat_map(list).collect()
        };
        every(typed.into_iter().enumerate().map(|(index, (of_type, node))| self.read_constraint(index, of_type, node)))
    }

    fn read_constraint(&mut self, index: usize, of_type: ConstraintType, node: Node<'a>) -> Option<Constraint<'a>> {
        let name = node.name()?;
        self.constraints[of_type as usize].add(name, index);
        let kind = match of_type {
            ConstraintType::Ik => self.ik(node),
            ConstraintType::Transform => self.transform(node),
            ConstraintType::Path => self.path(node),
            ConstraintType::Physics => self.physics(node),
            ConstraintType::Slider => self.slider(node),
        }?;
        let order = if self.is_43() { index } else { node.unsigned("order", 0) };
        Some(Constraint { name, order, needs_skin: node.flag("skin"), kind })
    }

    fn constrained_bones(&self, node: Node<'a>) -> Option<Vec<usize>> {
        node.needed("bones")?;
        self.bones.in_list(node, "bones")
    }

    fn ik(&self, node: Node<'a>) -> Option<ConstraintKind> {
        let ([mix, softness], [bend, stretch, compress]) = (ik_channels(node), ik_switches_of(node));
        Some(ConstraintKind::Ik {
            bones: node.at("bones").check(checks::ik_bones(self.constrained_bones(node)?))?,
            target: self.bones.in_field(node, "target")?,
            live: [mix, softness, bend, stretch, compress],
            thickness: if !self.is_43() && node.flag("uniform") { Thickness::Uniform } else { self.thickness(node) },
        })
    }

    fn thickness(&self, node: Node<'a>) -> Thickness {
        if self.is_43() { node.one_of("scaleY", &SCALE_Y_MODES, Thickness::Kept) } else { Thickness::Kept }
    }

    fn transform(&self, node: Node<'a>) -> Option<ConstraintKind> {
        let mappings = if self.is_43() { mappings(node)? } else { Vec::new() };
        let mix = |channel, key, absent| {
            let is_driven = mappings.iter().flat_map(|mapping| &mapping.to).any(|output| output.channel == channel);
            if is_driven || !self.is_43() { node.float(key, absent) } else { 0.0 }
        };
        let (mix_x, mix_scale_x) = (mix(Channel::X, "mixX", 1.0), mix(Channel::ScaleX, "mixScaleX", 1.0));
        let mixes = [
            mix(Channel::Rotation, "mixRotate", 1.0),
            mix_x,
            mix(Channel::Y, "mixY", mix_x),
            mix_scale_x,
            mix(Channel::ScaleY, "mixScaleY", mix_scale_x),
            mix(Channel::ShearY, "mixShearY", 1.0),
        ];
        Some(ConstraintKind::Transform {
            bones: self.constrained_bones(node)?,
            source: self.bones.in_field(node, self.by_edition("target", "source"))?,
            local_source: node.flag(self.by_edition("local", "localSource")),
            local_target: node.flag(self.by_edition("local", "localTarget")),
            additive: node.flag(self.by_edition("relative", "additive")),
            clamp: self.is_43() && node.flag("clamp"),
            mappings,
            offsets: node.floats(["rotation", "x", "y", "scaleX", "scaleY", "shearY"], 0.0),
            mixes,
        })
    }

    fn path(&self, node: Node<'a>) -> Option<ConstraintKind> {
        let [mix_rotate, mix_x, mix_y] = path_mixes(node);
        Some(ConstraintKind::Path {
            bones: self.constrained_bones(node)?,
            slot: self.slots.in_field(node, self.by_edition("target", "slot"))?,
            position_is_fraction: node.one_of("positionMode", &POSITION_MODES, true),
            spacing: node.one_of("spacingMode", &SPACING_MODES, Spacing::Length),
            rotate: node.one_of("rotateMode", &ROTATE_MODES, PathRotation::Tangent),
            offset_degrees: node.float("rotation", 0.0),
            live: [node.float("position", 0.0), node.float("spacing", 0.0), mix_rotate, mix_x, mix_y],
        })
    }

    fn physics(&self, node: Node<'a>) -> Option<ConstraintKind> {
        const GLOBALS: [&str; 7] = [
            "mixGlobal",
            "inertiaGlobal",
            "strengthGlobal",
            "dampingGlobal",
            "massGlobal",
            "gravityGlobal",
            "windGlobal",
        ];
        let positive = |key, absent| node.at(key).check(checks::positive(key, node.float(key, absent)));
        Some(ConstraintKind::Physics {
            bone: self.bones.in_field(node, "bone")?,
            influences: node.floats(["x", "y", "rotate", "scaleX", "shearX"], 0.0),
            thickness: self.thickness(node),
            limit: node.float("limit", 5000.0),
            fps: positive("fps", 60.0)?,
            live: [
                node.float("mix", 1.0),
                node.float("inertia", self.by_edition(1.0, 0.5)),
                node.float("strength", 100.0),
                node.float("damping", self.by_edition(1.0, 0.85)),
                positive("mass", 1.0)?,
                node.float("gravity", 0.0),
                node.float("wind", 0.0),
            ],
            is_global: GLOBALS.map(|key| node.flag(key)),
        })
    }

    fn slider(&self, node: Node<'a>) -> Option<ConstraintKind> {
        let driver = if node.word("bone").is_some() { Some(self.slider_driver(node)?) } else { None };
        let time = if driver.is_some() { 0.0 } else { node.float("time", 0.0) };
        Some(ConstraintKind::Slider {
            animation: self.animations.in_field(node, "animation")?,
            looping: node.flag("loop"),
            additive: node.flag("additive"),
            live: [time, node.float("mix", 1.0)],
            driver,
        })
    }

    fn slider_driver(&self, node: Node<'a>) -> Option<SliderDriver> {
        Some(SliderDriver {
            bone: self.bones.in_field(node, "bone")?,
            channel: node.needed("property")?.as_one_of(&PROPERTIES)?,
            local: node.flag("local"),
            from: node.float("from", 0.0),
            to: node.float("to", 0.0),
            scale: node.float("scale", 1.0),
        })
    }
}

/// `None` may come with only a warning.
fn type_of(constraint: Node<'_>) -> Option<ConstraintType> {
    let field = constraint.needed("type")?;
    field.choose_or_skip(field.as_name()?, &CONSTRAINT_TYPES)
}

fn mappings(constraint: Node<'_>) -> Option<Vec<Mapping>> {
    let output = |(property, node): (&str, Node<'_>)| {
        let [max, scale] = node.floats(["max", "scale"], 1.0);
        Some(MappingOutput {
            channel: node.choose(property, &PROPERTIES)?,
            offset: node.float("offset", 0.0),
            max,
            scale,
        })
    };
    let mut mappings = every(constraint.map("properties").map(|(property, node)| {
        let from = node.choose(property, &PROPERTIES)?;
        Some(Mapping { from, offset: node.float("offset", 0.0), to: every(node.map("to").map(output))? })
    }))?;
    mappings.retain(|mapping| !mapping.to.is_empty());
    Some(mappings)
}

// These read a constraint and its keys alike.

pub(super) fn ik_channels(node: Node<'_>) -> [f64; 2] {
    [node.float("mix", 1.0), node.float("softness", 0.0)]
}

pub(super) fn ik_switches_of(node: Node<'_>) -> [f64; 3] {
    ik_switches(node.bool("bendPositive").unwrap_or(true), node.flag("compress"), node.flag("stretch"))
}

pub(super) fn path_mixes(node: Node<'_>) -> [f64; 3] {
    let [mix_rotate, mix_x] = node.floats(["mixRotate", "mixX"], 1.0);
    [mix_rotate, mix_x, node.float("mixY", mix_x)]
}
