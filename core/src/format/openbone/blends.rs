//! The fields that mix: blends in two dimensions and direct ones, a layer's weight and mask, and a fade's shape.

use glam::DVec2;

use super::Loader;
use super::animations::read_curve;
use super::machines::MachineInputs;
use crate::Curve;
use crate::built_with::{BLENDING, TOOLS};
use crate::format::budget::triangulation_cost;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::geometry::Plane;
use crate::model::machine::{Amount, BoneMask, Compositing, DirectEntry, Interrupt, Layer, PlaneBlend, Plays};

/// Every entry of these blends may be looked at, or laid, in every frame.
const MAX_BLEND_ENTRIES: usize = 256;

/// As in CSS.
const NAMED_CURVES: [(&str, Curve); 6] = [
    ("linear", Curve::Linear),
    ("stepped", Curve::Stepped),
    ("ease", Curve::Bezier([0.25, 0.1, 0.25, 1.0])),
    ("easeIn", Curve::Bezier([0.42, 0.0, 1.0, 1.0])),
    ("easeOut", Curve::Bezier([0.0, 0.0, 0.58, 1.0])),
    ("easeInOut", Curve::Bezier([0.42, 0.0, 0.58, 1.0])),
];

impl<'a> Loader<'a> {
    pub(super) fn read_plane_blend(&self, state: Node<'a>, inputs: &MachineInputs) -> Plays {
        let inputs = ["blendInput", "blendInputY"].map(|key| state.reference(key, "input", inputs));
        let (mut points, mut animations) = (Vec::<DVec2>::new(), Vec::new());
        for entry in entries(state) {
            let point = entry.point("value", "valueY");
            let animation = entry.required_reference("animation", "animation", &self.model.animations);
            if points.contains(&point) {
                let DVec2 { x, y } = point;
                let advice = "give it another `value` or `valueY`";
                entry.warn(
                    "duplicate-point",
                    format_args!("an earlier entry is at ({x}, {y}) too, so this never plays; {advice}"),
                );
            } else {
                points.push(point);
                animations.push(animation);
            }
        }
        match points.is_empty() || !state.is_granted(self.triangulation.spend(triangulation_cost(points.len()))) {
            true => Plays::Nothing,
            false => Plays::Plane(Box::new(PlaneBlend { inputs, animations, plane: Plane::new(&points) })),
        }
    }

    pub(super) fn read_direct_blend(&self, state: Node<'a>, inputs: &MachineInputs) -> Plays {
        let read = |entry: Node<'a>| {
            let factors = [read_input(entry, "input", inputs), read_weight(entry, inputs)];
            Some(DirectEntry {
                animation: entry.required_reference("animation", "animation", &self.model.animations)?,
                factors,
            })
        };
        Plays::Direct(entries(state).filter_map(read).collect())
    }

    /// `None` if the layer uses nothing that the reference lacks in laying it.
    pub(super) fn read_compositing(
        &self,
        node: Node<'a>,
        layer: &Layer,
        inputs: &MachineInputs,
    ) -> Option<Compositing> {
        let (weight, is_additive) = (read_weight(node, inputs), node.flag("additive"));
        if let Amount::Fixed(weight) = weight
            && !(0.0..=1.0).contains(&weight)
        {
            let message = format_args!("{weight} counts as {}; write a number from 0 to 1", weight.clamp(0.0, 1.0));
            node.at("weight").breach("out-of-range", message);
        }
        let roots = (node.list("mask").len() > 0).then(|| node.references("mask", "bone", &self.model.bones));

        let mut transitions = layer.states.iter().flat_map(|state| &state.transitions).chain(&layer.from_any);
        let can_freeze = transitions.clone().any(|each| each.interrupt == Interrupt::Smooth);
        let is_needed = can_freeze
            || weight != Amount::Fixed(1.0)
            || is_additive
            || roots.is_some()
            || layer
                .states
                .iter()
                .any(|state| state.is_synced || matches!(state.plays, Plays::Plane(_) | Plays::Direct(_)))
            || transitions.any(|each| each.curve != Curve::Linear);
        if !BLENDING {
            if is_needed {
                node.error("feature-off", "this build of Ossein has only plain layers");
            }
            return None;
        }
        // A description of the layer spells their names out.
        if TOOLS {
            let spelt =
                roots.iter().flatten().map(|&bone| self.model.bones.name(bone).len()).fold(0, usize::saturating_add);
            node.at("mask").is_granted(self.expansion.spend(spelt));
        }
        let mask = roots.map(|roots| BoneMask::new(roots, &self.model));
        let widths = layer.states.iter().map(|state| match &state.plays {
            Plays::Direct(entries) => entries.len(),
            Plays::Plane(_) => 3,
            Plays::Blend { .. } => 2,
            _ => 1,
        });
        let widest_state = widths.fold(1, usize::max);
        is_needed.then_some(Compositing { weight, is_additive, mask, widest_state, can_freeze })
    }
}

fn entries(state: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let count = state.objects("blend").count();
    if count > MAX_BLEND_ENTRIES {
        let message =
            format_args!("has {count} entries, over {MAX_BLEND_ENTRIES}; share them out among states or layers");
        state.at("blend").error("bad-count", message);
    }
    state.objects("blend").take(MAX_BLEND_ENTRIES)
}

/// 1 without the field, and 0 if it names no input.
fn read_input(node: Node<'_>, key: &str, inputs: &MachineInputs) -> Amount {
    let named = |_| node.reference(key, "input", inputs).map_or(Amount::Fixed(0.0), Amount::Input);
    node.word(key).map_or(Amount::Fixed(1.0), named)
}

fn read_weight(node: Node<'_>, inputs: &MachineInputs) -> Amount {
    match node.field("weight").map(|field| field.json) {
        Some(Json::String(_)) => read_input(node, "weight", inputs),
        _ => Amount::Fixed(node.number_or("weight", 1.0)),
    }
}

pub(super) fn read_fade_curve(transition: Node<'_>) -> Curve {
    match transition.field("curve").map(|field| field.json) {
        Some(Json::Array(_)) => read_curve(transition),
        _ => transition.choice_or_first("curve", &NAMED_CURVES),
    }
}

pub(super) fn read_interrupt(transition: Node<'_>) -> Interrupt {
    let choices = [("jump", Interrupt::Jump), ("smooth", Interrupt::Smooth), ("wait", Interrupt::Wait)];
    transition.choice_or_first("interrupt", &choices)
}
