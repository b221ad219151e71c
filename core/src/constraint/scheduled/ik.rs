//! IK in the space of the chain's parent, so that a bend follows when the skeleton is mirrored.

use std::f64::consts::PI;

use glam::DVec2;

use super::Solve;
use crate::Transform;
use crate::math::{quick_angle, quick_direction};
use crate::model::{BoneId, Edition, Ik, Inherit, LiveValues, Rescaled, Thickness};
use crate::skeleton::rescaled::{HALF_TURN, degrees, heading};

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
    #[inline(always)]
    pub(super) fn ik(&mut self, ik: &Ik, bones: &[BoneId], &[mix, softness, bend, stretch, compress, ..]: &LiveValues) {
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
            [bone] => {
                self.begin_local_edit(bone);
                self.aim(bone, &goal);
                self.end_local_edit(bone);
            }
            [upper, lower] if [upper, lower].iter().all(|&bone| self.bones[bone].inherit == Inherit::Normal) => {
                self.begin_local_edit(upper);
                self.begin_local_edit(lower);
                self.bend(upper, lower, &goal);
                self.end_local_edit(upper);
                self.end_local_edit(lower);
            }
            _ => {}
        }
    }

    /// Turns a bone by the goal's share of an angle, the short way round.
    #[inline]
    fn turn(&mut self, bone: BoneId, degrees: f64, goal: &Goal) {
        let turn = self.fold(degrees) * goal.mix;
        if turn.abs() < f64::MAX {
            self.bones.working_mut(bone).rotation += turn;
        }
    }

    fn lengthen(&mut self, bone: BoneId, ratio: f64, goal: &Goal) {
        let (mut local, factor) = (*self.bones.working(bone), 1.0 + (ratio - 1.0) * goal.mix);
        local.scale_x *= factor;
        match goal.thickness {
            Thickness::Kept => {}
            Thickness::Uniform => local.scale_y *= factor,
            Thickness::Volume => local.scale_y /= if factor < 0.7 { 0.25 + 0.642857 * factor } else { factor },
        }
        self.set_working(bone, local);
    }

    /// A world point in a frame's space, unless the frame has no area.
    #[inline]
    fn within(&self, frame: &Transform, point: DVec2) -> Option<DVec2> {
        let (offset, area) = (point - frame.origin, frame.determinant());
        (area.abs() > self.epsilon())
            .then(|| DVec2::new(offset.perp_dot(frame.y_axis), frame.x_axis.perp_dot(offset)) / area)
    }

    fn aim(&mut self, bone: BoneId, goal: &Goal) {
        let local = *self.bones.working(bone);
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
        self.turn(bone, turn - local.shear_x - local.rotation + heading(reach) + flip, goal);
        if !goal.compress && !goal.stretch {
            return;
        }

        let is_unscaled = matches!(inherit, Inherit::Rescaled(Rescaled::NoScale | Rescaled::NoScaleOrReflection));
        let distance = if is_unscaled { reach_world } else { reach }.length();
        let length = self.length_of(bone) * local.scale_x;
        if length > self.epsilon() && ((goal.compress && distance < length) || (goal.stretch && distance > length)) {
            self.lengthen(bone, distance / length, goal);
        }
    }

    #[inline(always)]
    fn bend(&mut self, upper_bone: BoneId, lower_bone: BoneId, goal: &Goal) {
        let (upper, mut lower) = (*self.bones.working(upper_bone), *self.bones.working(lower_bone));
        let upper_scale = DVec2::new(upper.scale_x, upper.scale_y).abs();
        let hand = if (upper.scale_x < 0.0) != (upper.scale_y < 0.0) { -1.0 } else { 1.0 };
        let flip = |scale_x: f64| if scale_x < 0.0 { 180.0 } else { 0.0 };
        let is_even = (upper_scale.x - upper_scale.y).abs() <= self.epsilon();
        if !is_even || goal.stretch {
            (lower.y, self.bones.working_mut(lower_bone).y) = (0.0, 0.0);
        }

        let from_upper =
            |point| self.within(self.bones.frame(upper_bone), point).unwrap_or_default() - upper.position();
        let upper_length = from_upper(self.bones[upper_bone].world.point(lower.position())).length();
        if upper_length < self.epsilon() {
            self.bones.working_mut(lower_bone).rotation = 0.0;
            return self.aim(upper_bone, &Goal { compress: false, thickness: Thickness::Kept, ..*goal });
        }
        let radii = upper_scale * (self.length_of(lower_bone) * lower.scale_x.abs());
        let softness = goal.softness * upper_scale.x * (lower.scale_x.abs() + 1.0) / 2.0;
        let reach = softened(from_upper(goal.target_world), upper_length + radii.x, softness);

        let chain = Chain { upper_length, radii, reach, bend: goal.bend };
        let (upper_angle, lower_angle) = if is_even {
            if goal.stretch && chain.joint_cosine() > 1.0 {
                self.lengthen(upper_bone, reach.length() / (upper_length + radii.x), goal);
            }
            chain.on_circle()
        } else {
            chain.on_ellipse(upper_scale).unwrap_or_else(|| chain.at_extreme())
        };

        let joint_angle = hand * quick_angle(lower.position());
        self.turn(upper_bone, degrees(upper_angle - joint_angle) + flip(upper.scale_x) - upper.rotation, goal);
        let lower_rotation = (degrees(lower_angle + joint_angle) - lower.shear_x) * hand + flip(lower.scale_x);
        self.turn(lower_bone, lower_rotation - lower.rotation, goal);
        if self.edition == Edition::V42 {
            let upper = self.bones.working_mut(upper_bone);
            (upper.shear_x, upper.shear_y) = (0.0, 0.0);
        }
    }
}

/// Within `softness` of full reach, the target is drawn in along a parabola.
fn softened(reach: DVec2, full_length: f64, softness: f64) -> DVec2 {
    if softness == 0.0 {
        return reach;
    }
    let distance = reach.length();
    let excess = distance - full_length + softness;
    if excess <= 0.0 {
        return reach;
    }
    let left = (excess / (2.0 * softness)).min(1.0) - 1.0;
    reach - reach * ((excess - softness * (1.0 - left * left)) / distance)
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
        let cosine = self.joint_cosine();
        let (joint, sine) = match cosine {
            ..-1.0 => (PI, libm::sin(PI)),
            _ if cosine > 1.0 => (0.0, 0.0),
            _ => {
                let sine = ((1.0 - cosine) * (1.0 + cosine)).sqrt();
                (quick_angle(DVec2::new(cosine, sine)), sine)
            }
        };
        let tip =
            DVec2::new(self.upper_length + self.radii.x * cosine.clamp(-1.0, 1.0), self.radii.x * sine * self.bend);
        (quick_angle(DVec2::new(tip.dot(self.reach), tip.perp_dot(self.reach))), joint * self.bend)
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
