//! Physics as up to four damped springs, each an offset from the pose that the bone would have without it.

use glam::DVec2;

use super::{Solve, angle_from, unit_along};
use crate::Transform;
use crate::math::quick_direction;
use crate::model::{BoneId, Edition, LiveValues, Springs, Thickness};
use crate::skeleton::rescaled::HALF_TURN;

/// A longer gap than this many steps is cut short. By then a damped spring is at rest anyway.
const MAX_STEPS: u32 = 4096;

#[derive(Debug, Default)]
pub(in crate::constraint) struct Memory {
    /// Along world x and y.
    position: [Spring; 2],
    /// In radians.
    swing: Spring,
    /// As a ratio.
    stretch: Spring,
    /// The bone's origin as it was last received, and as it was last shown.
    received_origin: DVec2,
    shown_origin: DVec2,
    /// From the bone's origin to its tip, as it was last shown.
    shown_span: DVec2,
    unsimulated_seconds: f64,
    last_clock_seconds: f64,
    has_run: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Spring {
    offset: f64,
    velocity: f64,
    /// How much the latest steps changed the offset, if it is shown between steps.
    change: f64,
}

/// The steps of one solve.
struct Steps {
    count: u32,
    seconds: f64,
    strength: f64,
    seconds_per_mass: f64,
    decay: f64,
    /// How far back from the latest step a spring is shown, in steps: before this solve, and after it.
    lag_before: f64,
    lag: f64,
    /// The farthest that the bone counts as having moved.
    most_motion: DVec2,
}

impl Spring {
    fn step(&mut self, force: f64, steps: &Steps) {
        self.velocity += (force - self.offset * steps.strength) * steps.seconds_per_mass;
        self.offset += self.velocity * steps.seconds;
        self.velocity *= steps.decay;
    }

    fn shown(self, lag: f64) -> f64 {
        self.offset - self.change * lag
    }
}

impl Steps {
    fn limited(&self, motion: DVec2) -> DVec2 {
        motion.min(self.most_motion).max(-self.most_motion)
    }
}

impl Memory {
    pub(in crate::constraint) fn reset(&mut self, clock_seconds: f64) {
        *self = Self { last_clock_seconds: clock_seconds, ..Self::default() };
    }

    pub(in crate::constraint) fn fall_behind(&mut self, motion_at: impl Fn(DVec2) -> DVec2) {
        let motion = motion_at(self.shown_origin);
        self.received_origin -= motion;
        self.shown_origin -= motion;
    }

    fn is_finite(&self) -> bool {
        let offsets = self.position[0].offset + self.position[1].offset + self.swing.offset + self.stretch.offset;
        offsets.is_finite() && (self.shown_origin + self.shown_span).is_finite()
    }
}

impl Solve<'_> {
    pub(super) fn swing(&mut self, springs: &Springs, bone: BoneId, live: LiveValues, memory: &mut Memory) {
        let [mix, inertia, .., gravity, wind] = live;
        if mix == 0.0 {
            return;
        }
        // One wild frame must not spoil all that follow.
        if !memory.is_finite() {
            memory.reset(self.clock_seconds);
        }
        let mut world = self.bones[bone].world;
        let steps = self.count_steps(springs, live, memory);
        if std::mem::replace(&mut memory.has_run, true) {
            let acceleration = self.forces.acceleration(wind, gravity);
            let pull = acceleration * self.model.reference_scale * self.bones.root_scale();
            let motion = steps.limited((memory.received_origin - world.origin) * inertia);
            memory.received_origin = world.origin;
            for axis in (0..2).filter(|&axis| springs.translate[axis] > 0.0) {
                let spring = &mut memory.position[axis];
                spring.offset += motion[axis];
                let before = spring.offset;
                (0..steps.count).for_each(|_| spring.step(pull[axis], &steps));
                spring.change = if steps.count > 0 { spring.offset - before } else { spring.change };
                world.origin[axis] += spring.shown(steps.lag) * mix * springs.translate[axis];
            }
            self.move_tip(springs, bone, &world, (mix, inertia, acceleration), &steps, memory);
        } else {
            memory.received_origin = world.origin;
        }
        memory.shown_origin = world.origin;
        show_tip(springs, mix, memory.swing.shown(steps.lag), memory.stretch.shown(steps.lag), &mut world);
        memory.shown_span = world.x_axis * self.length_of(bone);
        self.edit_world(bone, world);
    }

    #[inline]
    fn count_steps(
        &self,
        springs: &Springs,
        [_, _, strength, damping, mass, ..]: LiveValues,
        memory: &mut Memory,
    ) -> Steps {
        let seconds = springs.step_seconds;
        let elapsed =
            (self.clock_seconds - std::mem::replace(&mut memory.last_clock_seconds, self.clock_seconds)).max(0.0);
        let lag_at =
            |unsimulated: f64| if self.edition == Edition::V42 { 0.0 } else { (1.0 - unsimulated / seconds).max(0.0) };
        let lag_before = lag_at(memory.unsimulated_seconds);
        memory.unsimulated_seconds += elapsed;
        // By subtraction, as in the reference: a frame usually lasts one step, so the last bit decides.
        let mut count = 0;
        while memory.has_run && memory.unsimulated_seconds >= seconds {
            count += 1;
            memory.unsimulated_seconds = if count < MAX_STEPS { memory.unsimulated_seconds - seconds } else { 0.0 };
        }
        Steps {
            count,
            seconds,
            strength,
            seconds_per_mass: seconds / mass,
            decay: if count == 0 || 60.0 * seconds == 1.0 { damping } else { libm::pow(damping, 60.0 * seconds) },
            lag_before,
            lag: lag_at(memory.unsimulated_seconds),
            most_motion: self.bones.root_scale().abs() * (springs.speed_limit * elapsed),
        }
    }

    #[inline]
    fn move_tip(
        &self,
        springs: &Springs,
        bone: BoneId,
        world: &Transform,
        (mix, inertia, acceleration): (f64, f64, DVec2),
        steps: &Steps,
        memory: &mut Memory,
    ) {
        let (swings, stretches) = (springs.rotate > 0.0 || springs.shear > 0.0, springs.stretch > 0.0);
        if !swings && !stretches {
            return;
        }
        let Memory { swing, stretch, .. } = memory;
        let motion = steps.limited(memory.shown_origin - world.origin);
        let (gain, axis_length) = ((springs.rotate + springs.shear) * mix, world.x_axis.length());
        let resting = unit_along(world.x_axis, axis_length);
        let mut length = self.length_of(bone) * axis_length;
        if swings {
            let behind = angle_from(world.x_axis, motion + memory.shown_span) - swing.shown(steps.lag_before) * gain;
            swing.offset += within_half_turn(behind) * inertia;
        } else {
            length -= stretch.change * steps.lag_before;
        }
        // Only a stretch and a force depend on where the bone points.
        let pointing_at = |swung: f64| match swings && (stretches || acceleration != DVec2::ZERO) {
            true => quick_direction(swung * gain).rotate(resting),
            false => resting,
        };
        let mut pointing = pointing_at(swing.shown(steps.lag_before));
        if stretches && length > 0.0 {
            stretch.offset += motion.dot(pointing) * inertia / length;
        }

        let (swing_before, stretch_before) = (swing.offset, stretch.offset);
        let lever = self.length_of(bone) / self.model.reference_scale;
        for step in 1..steps.count + 1 {
            if stretches {
                stretch.step(acceleration.dot(pointing), steps);
            }
            if swings {
                swing.step(pointing.perp_dot(acceleration) * lever, steps);
                pointing = if step < steps.count { pointing_at(swing.offset) } else { pointing };
            }
            (swing.change, stretch.change) = (swing.offset - swing_before, stretch.offset - stretch_before);
        }
    }
}

#[inline]
fn within_half_turn(radians: f64) -> f64 {
    if radians.abs() < 3.0 { radians } else { radians - 2.0 * HALF_TURN * (radians / (2.0 * HALF_TURN) - 0.5).ceil() }
}

#[inline]
fn show_tip(springs: &Springs, mix: f64, swing: f64, stretch: f64, world: &mut Transform) {
    let (rotate, shear) = (springs.rotate.max(0.0), springs.shear.max(0.0));
    if shear > 0.0 {
        world.y_axis = quick_direction(mix * swing * rotate).rotate(world.y_axis);
        world.x_axis = quick_direction(mix * swing * (rotate + shear)).rotate(world.x_axis);
    } else if rotate > 0.0 {
        world.turn_by(quick_direction(mix * swing * rotate));
    }
    if springs.stretch > 0.0 {
        let factor = 1.0 + mix * springs.stretch * stretch;
        world.x_axis *= factor;
        world.y_axis *= match springs.thickness {
            Thickness::Kept => 1.0,
            Thickness::Uniform => factor,
            Thickness::Volume if factor.abs() < 0.7 => 4.0 - 3.67347 * factor.abs(),
            Thickness::Volume => 1.0 / factor.abs(),
        };
    }
}
