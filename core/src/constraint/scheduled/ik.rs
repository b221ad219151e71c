//! IK in the space of the chain's parent, so that a bend follows when the skeleton is mirrored.

use std::f64::consts::PI;

use glam::DVec2;

use super::Solve;
use crate::math::{quick_angle, quick_direction};
use crate::model::{BoneId, Edition, Ik, Inherit, LiveValues, Rescaled, Thickness};
use crate::skeleton::rescaled::{HALF_TURN, degrees, heading};
use crate::{LocalTransform, Transform};

#[derive(Clone, Copy)]
struct Goal {
    target_world: DVec2,
    mix: f64,
    softness: f64,
    /// 1 or −1.
    bend: f64,
    stretch: bool,
    compress: bool,
    thickness: Thickness,
}

impl Solve<'_> {
    pub(super) fn ik(&mut self, ik: &Ik, bones: &[BoneId], [mix, softness, bend, stretch, compress, ..]: LiveValues) {
        let goal = Goal {
            target_world: self.bones[ik.target].world.origin,
            mix,
            softness,
            bend: if bend > 0.0 { 1.0 } else { -1.0 },
            stretch: stretch > 0.0,
            compress: compress > 0.0,
            thickness: ik.thickness,
        };
        match *bones {
            _ if mix == 0.0 => {}
            [bone] => {
                let local = self.begin_local_edit(bone);
                self.end_local_edit(bone, self.aimed(bone, local, goal));
            }
            [upper, lower] if [upper, lower].iter().all(|&bone| self.bones[bone].inherit == Inherit::Normal) => {
                let locals = [upper, lower].map(|bone| self.begin_local_edit(bone));
                let [upper_local, lower_local] = self.bent([upper, lower], locals, goal);
                self.end_local_edit(upper, upper_local);
                self.end_local_edit(lower, lower_local);
            }
            _ => {}
        }
    }

    /// A world point in a frame's space, or its origin if the frame has no area.
    fn within(&self, frame: &Transform, point: DVec2) -> Option<DVec2> {
        let (offset, area) = (point - frame.origin, frame.determinant());
        (area.abs() > self.epsilon())
            .then(|| DVec2::new(offset.perp_dot(frame.y_axis), frame.x_axis.perp_dot(offset)) / area)
    }

    fn aimed(&self, bone: BoneId, mut local: LocalTransform, goal: Goal) -> LocalTransform {
        let (frame, scale, inherit) = (self.bones.frame(bone), self.bones.root_scale(), self.bones[bone].inherit);
        let reach_world = goal.target_world - self.bones[bone].world.origin;
        let reach_in =
            |frame| self.within(frame, goal.target_world).map_or(DVec2::ZERO, |target| target - local.position());
        let (reach, turn) = match inherit {
            Inherit::Rescaled(Rescaled::OnlyTranslation) => (reach_world * scale.signum(), 0.0),
            Inherit::Rescaled(Rescaled::NoRotationOrReflection) => {
                let along = frame.x_axis / scale;
                let height = frame.determinant().abs() / frame.x_axis.length_squared().max(self.epsilon());
                (reach_in(&Transform { y_axis: along.perp() * scale * height, ..*frame }), heading(along))
            }
            _ => (reach_in(frame), 0.0),
        };
        let flip = if local.scale_x < 0.0 { 180.0 } else { 0.0 };
        local.rotation += self.fold(turn - local.shear_x - local.rotation + heading(reach) + flip) * goal.mix;

        let is_unscaled = matches!(inherit, Inherit::Rescaled(Rescaled::NoScale | Rescaled::NoScaleOrReflection));
        let distance = if is_unscaled { reach_world } else { reach }.length();
        let length = self.length_of(bone) * local.scale_x;
        if length > self.epsilon() && ((goal.compress && distance < length) || (goal.stretch && distance > length)) {
            lengthen(&mut local, distance / length, goal);
        }
        local
    }

    fn bent(&self, bones: [BoneId; 2], [mut upper, mut lower]: [LocalTransform; 2], goal: Goal) -> [LocalTransform; 2] {
        let upper_scale = DVec2::new(upper.scale_x, upper.scale_y).abs();
        let hand = if (upper.scale_x < 0.0) != (upper.scale_y < 0.0) { -1.0 } else { 1.0 };
        let [upper_flip, lower_flip] = [upper, lower].map(|local| if local.scale_x < 0.0 { 180.0 } else { 0.0 });
        let is_even = (upper_scale.x - upper_scale.y).abs() <= self.epsilon();
        if !is_even || goal.stretch {
            lower.y = 0.0;
        }

        let from_upper = |point| self.within(self.bones.frame(bones[0]), point).unwrap_or_default() - upper.position();
        let upper_length = from_upper(self.bones[bones[0]].world.point(lower.position())).length();
        if upper_length < self.epsilon() {
            let goal = Goal { compress: false, thickness: Thickness::Kept, ..goal };
            return [self.aimed(bones[0], upper, goal), LocalTransform { rotation: 0.0, ..lower }];
        }
        let radii = upper_scale * (self.length_of(bones[1]) * lower.scale_x.abs());
        let softness = goal.softness * upper_scale.x * (lower.scale_x.abs() + 1.0) / 2.0;
        let reach = softened(from_upper(goal.target_world), upper_length + radii.x, softness);

        let chain = Chain { upper_length, radii, reach, bend: goal.bend };
        let (upper_angle, lower_angle) = if is_even {
            if goal.stretch && chain.joint_cosine() > 1.0 {
                lengthen(&mut upper, reach.length() / (upper_length + radii.x), goal);
            }
            chain.on_circle()
        } else {
            chain.on_ellipse(upper_scale).unwrap_or_else(|| chain.at_extreme())
        };

        let joint_angle = hand * quick_angle(lower.position());
        upper.rotation += self.fold(degrees(upper_angle - joint_angle) + upper_flip - upper.rotation) * goal.mix;
        let lower_rotation = (degrees(lower_angle + joint_angle) - lower.shear_x) * hand + lower_flip;
        lower.rotation += self.fold(lower_rotation - lower.rotation) * goal.mix;
        if self.edition == Edition::V42 {
            (upper.shear_x, upper.shear_y) = (0.0, 0.0);
        }
        [upper, lower]
    }
}

/// Within `softness` of full reach, the target is drawn in along a parabola.
fn softened(reach: DVec2, full_length: f64, softness: f64) -> DVec2 {
    let distance = reach.length();
    let excess = distance - full_length + softness;
    if softness == 0.0 || excess <= 0.0 {
        return reach;
    }
    let left = (excess / (2.0 * softness)).min(1.0) - 1.0;
    reach - reach * ((excess - softness * (1.0 - left * left)) / distance)
}

fn lengthen(local: &mut LocalTransform, ratio: f64, goal: Goal) {
    let factor = 1.0 + (ratio - 1.0) * goal.mix;
    local.scale_x *= factor;
    match goal.thickness {
        Thickness::Kept => {}
        Thickness::Uniform => local.scale_y *= factor,
        Thickness::Volume => local.scale_y /= if factor < 0.7 { 0.25 + 0.642857 * factor } else { factor },
    }
}

/// Seen along the upper bone, the tip moves on an ellipse around the joint. Each way of solving returns the two
/// bones' angles in radians.
struct Chain {
    upper_length: f64,
    /// Of that ellipse, along and across the upper bone.
    radii: DVec2,
    /// From the upper bone's origin to the target.
    reach: DVec2,
    bend: f64,
}

impl Chain {
    /// Beyond ±1 if the target cannot be reached.
    fn joint_cosine(&self) -> f64 {
        let (upper, lower) = (self.upper_length, self.radii.x);
        (self.reach.length_squared() - upper * upper - lower * lower) / (2.0 * upper * lower)
    }

    fn on_circle(&self) -> (f64, f64) {
        let (cosine, joint) = match self.joint_cosine() {
            ..-1.0 => (-1.0, PI * self.bend),
            cosine if cosine > 1.0 => (1.0, 0.0),
            cosine => (cosine, libm::acos(cosine) * self.bend),
        };
        let tip = DVec2::new(self.upper_length + self.radii.x * cosine, self.radii.x * quick_direction(joint).y);
        (quick_angle(DVec2::new(tip.dot(self.reach), tip.perp_dot(self.reach))), joint)
    }

    /// `None` if no point of the ellipse is as far away as the target.
    fn on_ellipse(&self, upper_scale: DVec2) -> Option<(f64, f64)> {
        let (DVec2 { x: along, y: across }, distance_squared) = (self.radii * self.radii, self.reach.length_squared());
        let linear = across * self.upper_length;
        let constant = linear * self.upper_length + along * distance_squared - along * across;
        let tip_x = constant / (linear + (linear * linear - (across - along) * constant).sqrt());
        let tip_y = (distance_squared - tip_x * tip_x).sqrt() * self.bend;
        let from_joint = DVec2::new(tip_x - self.upper_length, tip_y) / upper_scale;
        (!tip_y.is_nan()).then(|| (quick_angle(self.reach) - libm::atan2(tip_y, tip_x), quick_angle(from_joint)))
    }

    /// The nearest or the farthest point of the ellipse, whichever comes closer.
    fn at_extreme(&self) -> (f64, f64) {
        let center = DVec2::new(self.upper_length, 0.0);
        let (mut near, mut far) =
            ((HALF_TURN, center - DVec2::X * self.radii.x), (0.0, center + DVec2::X * self.radii.x));
        let cosine = -self.radii.x * self.upper_length / (self.radii.x * self.radii.x - self.radii.y * self.radii.y);
        if (-1.0..=1.0).contains(&cosine) {
            let angle = libm::acos(cosine);
            let side = (angle, center + quick_direction(angle) * self.radii);
            if side.1.length_squared() < near.1.length_squared() {
                near = side;
            }
            if side.1.length_squared() > far.1.length_squared() {
                far = side;
            }
        }
        let is_near = self.reach.length_squared() <= (near.1.length_squared() + far.1.length_squared()) / 2.0;
        let (angle, tip) = if is_near { near } else { far };
        (quick_angle(self.reach) - libm::atan2(tip.y * self.bend, tip.x), angle * self.bend)
    }
}
