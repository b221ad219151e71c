//! Turning one or two bones to reach a target.
//!
//! Corrections are found in world space and added to local rotations in one pass, so under uneven scale or shear the
//! tip misses the target, as it does in the editor.

use glam::DVec2;

use super::Run;
use crate::Transform;
use crate::math::{angle_of, or_one, wrap_degrees};
use crate::model::{BoneId, Ik, Thickness};

/// A chain stops this short of being straight or folded, so that the side of its bend stays defined.
const SLACK: f64 = 1e-4;

impl Run<'_> {
    pub(super) fn solve_ik(&mut self, ik: &Ik) {
        self.catch_up_for(ik.target);
        let target = self.bones[ik.target].world.origin;
        match *self.constraint.bones {
            _ if self.live[0] <= 0.0 => {}
            [] => {}
            [bone] => self.aim(ik, bone, target),
            [upper, lower, ..] => self.bend(ik, upper, lower, target),
        }
    }

    fn aim(&mut self, ik: &Ik, bone: BoneId, target: DVec2) {
        let [mix, _, _, stretch, compress, ..] = self.live;
        self.reach(bone);
        let reach_world = target - self.bones[bone].world.origin;
        let reach_local = self.bones.frame(bone).inverse().vector(reach_world);
        let working = self.bones.working_mut(bone);
        working.rotation += wrap_degrees(angle_of(reach_local).to_degrees() - working.shear_x - working.rotation) * mix;
        self.bones.place(bone);

        let length_world = self.length_of(bone) * self.bones[bone].world.x_axis.length();
        let ratio = reach_world.length() / length_world;
        if length_world > 1e-6 && ((ratio > 1.0 && stretch > 0.0) || (ratio < 1.0 && compress > 0.0)) {
            let factor = 1.0 + (ratio - 1.0) * mix;
            let is_collapsed = ik.thickness == Thickness::Volume && factor <= 1e-6;
            lengthen(&mut self.bones[bone].world, factor, if is_collapsed { Thickness::Kept } else { ik.thickness });
            self.bones.absorb(bone);
        }
        self.outdate_below(bone);
    }

    /// An unreachable target gives a nearly straight chain, and one on the first joint gives a chain along +x.
    fn bend(&mut self, ik: &Ik, upper: BoneId, lower: BoneId, target: DVec2) {
        let model = self.scene.model;
        let [mix, softness, bend, stretch, ..] = self.live;
        let is_direct_child = model.bones[lower].parent == Some(upper);
        if is_direct_child {
            self.reach(lower);
        } else {
            self.catch_up();
        }
        let base = self.bones[upper].world.origin;
        let upper_span = self.bones[lower].world.origin - base;
        let upper_length = upper_span.length();
        let lower_length = self.length_of(lower) * self.bones[lower].world.x_axis.length();
        let full_length = upper_length + lower_length;

        let distance = (target - base).length();
        let softened = soften(distance, full_length, softness * self.unit_factors().x.abs());
        let reach = softened.max((upper_length - lower_length).abs() + SLACK).min(full_length - SLACK);
        let towards = if distance > 1e-9 { (target - base) / distance } else { DVec2::X };

        let cosine = (upper_length * upper_length + reach * reach - lower_length * lower_length)
            / or_one(2.0 * upper_length * reach);
        let opening = libm::acos(cosine.clamp(-1.0, 1.0));
        let joint_angle = if bend > 0.0 { angle_of(towards) - opening } else { angle_of(towards) + opening };
        let upper_turn =
            wrap_degrees((joint_angle - angle_of(upper_span)).to_degrees()) * self.bones.frame(upper).handedness();

        // The lower bone's turn is measured with the upper one's applied in full, whatever the mix.
        let (upper_rotation, lower_rotation) = (self.bones.working(upper).rotation, self.bones.working(lower).rotation);
        self.bones.working_mut(upper).rotation = upper_rotation + upper_turn;
        self.bones.place(upper);
        if is_direct_child {
            self.bones.place(lower);
        } else {
            self.bones.refresh_below(model, upper);
        }
        let lower_world = &self.bones[lower].world;
        let lower_aim = angle_of(base + towards * reach - lower_world.origin).to_degrees();
        let lower_turn = wrap_degrees(lower_aim - lower_world.rotation()) * self.bones[upper].world.handedness();

        self.bones.working_mut(upper).rotation = upper_rotation + upper_turn * mix;
        self.bones.working_mut(lower).rotation = lower_rotation + lower_turn * mix;
        self.bones.place(upper);
        self.bones.place(lower);
        if stretch > 0.0 && distance > reach + 1e-9 {
            self.stretch_chain(upper, lower, 1.0 + (distance / reach - 1.0) * mix, ik.thickness);
        }

        if is_direct_child {
            self.place_around(upper, lower, false);
            self.outdate_below(lower);
        } else {
            self.bones.refresh_below(model, lower);
            self.bones.refresh_below(model, upper);
        }
    }

    fn stretch_chain(&mut self, upper: BoneId, lower: BoneId, factor: f64, thickness: Thickness) {
        lengthen(&mut self.bones[upper].world, factor, thickness);
        lengthen(&mut self.bones[lower].world, factor, thickness);
        self.bones[lower].world.origin = self.bones[upper].world.point(self.bones.working(lower).position());
        self.bones.absorb(upper);
        self.bones.absorb(lower);
    }
}

/// Within `softness` of full reach, the distance approaches it exponentially in place of arriving.
fn soften(distance: f64, full_length: f64, softness: f64) -> f64 {
    let softness = softness.min(full_length);
    let onset = full_length - softness;
    if softness > 1e-6 && distance > onset {
        onset + softness * (1.0 - libm::exp(-(distance - onset) / softness))
    } else {
        distance
    }
}

fn lengthen(world: &mut Transform, factor: f64, thickness: Thickness) {
    world.x_axis *= factor;
    world.y_axis *= match thickness {
        Thickness::Kept => 1.0,
        Thickness::Uniform => factor,
        Thickness::Volume => 1.0 / factor,
    };
}
