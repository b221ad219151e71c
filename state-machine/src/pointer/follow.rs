//! Making bones and inputs follow the pointer.

use ossein_core::model::machine::{Axis, Follow, Follower, PointerMap};
use ossein_core::{BoneProperty, Transform, Value};

use crate::context::Context;

impl Context<'_> {
    /// Notes how far the follower is from a press, if the action keeps that gap.
    pub(super) fn grab(&self, follow: &Follow, press: [f64; 2], grabs: &mut [[f64; 2]]) {
        let Some(grab) = follow.grab else { return };
        let gap = self.skeleton.to_bone_space(follow.space, press).map(|point| match &follow.follower {
            Follower::Bone(bone, _) => {
                let local = self.skeleton.bone_local(*bone);
                [local[BoneProperty::X] - point[0], local[BoneProperty::Y] - point[1]]
            }
            Follower::Input(map) => {
                let value = self.shared.values[map.input].to_number();
                [rescale(value, map.to, map.from) - measure(map.axis, point), 0.0]
            }
        });
        grabs[grab] = gap.filter(|gap| gap.iter().all(|number| number.is_finite())).unwrap_or_default();
    }

    /// Does nothing while the action's space is squashed flat.
    pub(super) fn follow(&mut self, follow: &Follow, place: [f64; 2], grabs: &[[f64; 2]]) {
        let Some(point) = self.skeleton.to_bone_space(follow.space, place) else { return };
        let gap = follow.grab.map_or([0.0; 2], |grab| grabs[grab]);
        match &follow.follower {
            Follower::Bone(bone, limits) => {
                for (axis, property) in [BoneProperty::X, BoneProperty::Y].into_iter().enumerate() {
                    if let Some([min, max]) = limits[axis] {
                        let value = (point[axis] + gap[axis]).clamp(f64::MIN, f64::MAX);
                        self.shared.overrides.set_bone(*bone, property, value.max(min).min(max));
                    }
                }
            }
            Follower::Input(map) => {
                let value = value_at(map, measure(map.axis, point) + gap[0]);
                self.set_input(map.input, &Value::Number(value));
            }
        }
    }
}

fn measure(axis: Axis, [x, y]: [f64; 2]) -> f64 {
    match axis {
        Axis::X => x,
        Axis::Y => y,
        Axis::Angle => Transform::from_array([x, -y, y, x, 0.0, 0.0]).rotation(),
    }
}

/// Clamped, and exact at both ends.
fn rescale(number: f64, from: [f64; 2], to: [f64; 2]) -> f64 {
    match (number - from[0]) / (from[1] - from[0]) {
        ..=0.0 => to[0],
        1.0.. => to[1],
        _ => to[0] + (number - from[0]) * (to[1] - to[0]) / (from[1] - from[0]),
    }
}

fn value_at(map: &PointerMap, mut measured: f64) -> f64 {
    if map.axis == Axis::Angle {
        // The seam lies opposite the middle of the arc, so that an angle beyond it goes to the nearer end.
        measured -= 360.0 * ((measured - map.from[0].midpoint(map.from[1])) / 360.0).round();
    }
    let (value, [min, max]) = (rescale(measured, map.from, map.to), map.range());
    let Some(step) = map.step.filter(|_| value < max) else { return value };
    let (steps, per_unit) = (((value - min) / step).round(), 1.0 / step);
    // Three tenths are 0.3 as a quotient, and 0.30000000000000004 as a product.
    let snapped = if per_unit.fract() == 0.0 { (min * per_unit + steps) / per_unit } else { min + steps * step };
    snapped.max(min).min(max)
}
