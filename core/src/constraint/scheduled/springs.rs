//! Physics as up to four damped springs, each an offset from the pose that the bone would have without it.

mod snapshot;

use std::ops::{Add, Mul, Sub};

use glam::DVec2;

use super::streamline::Swing;
use super::{Solve, angle_from, unit_along};
use crate::Transform;
use crate::constraint::{self, is_tame};
use crate::math::quick_direction;
use crate::model::{Edition, Id, LiveValues, Springs, Thickness};
use crate::skeleton::rescaled::HALF_TURN;

/// A longer gap than this many steps is cut short. By then a damped spring is at rest anyway.
const MAX_STEPS: u32 = 4096;

#[derive(Debug, Default)]
pub(in crate::constraint) struct Memory {
    /// Along world x and y.
    position: Spring<DVec2>,
    /// In radians.
    swing: Spring<f64>,
    /// As a ratio.
    stretch: Spring<f64>,
    /// The bone's origin as it was last received, and as it was last shown.
    received_origin: DVec2,
    shown_origin: DVec2,
    /// From the bone's origin to its tip, as it was last shown.
    shown_span: DVec2,
    unsimulated_seconds: f64,
    /// How far back from the latest step the springs were last shown, in steps.
    lag: f64,
    last_clock_seconds: f64,
    /// The last damping that was used, and what it comes to in one step.
    decay: Option<(f64, f64)>,
    has_run: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Spring<T> {
    offset: T,
    velocity: T,
    /// How much the latest steps changed the offset, if it is shown between steps.
    change: T,
}

/// The steps of one solve.
struct Steps {
    count: u32,
    seconds: f64,
    strength: f64,
    seconds_per_mass: f64,
    decay: f64,
    /// The memory's lag before this solve.
    earlier_lag: f64,
    /// The farthest that the bone counts as having moved.
    most_motion: DVec2,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Spring<T> {
    #[inline]
    fn step(&mut self, force: T, steps: &Steps) {
        let velocity = self.velocity + (force - self.offset * steps.strength) * steps.seconds_per_mass;
        (self.offset, self.velocity) = (self.offset + velocity * steps.seconds, velocity * steps.decay);
    }

    /// Makes all the steps under one force.
    #[inline]
    fn run(&mut self, force: T, steps: &Steps) {
        let before = self.offset;
        match steps.count {
            0 => return,
            1 => self.step(force, steps),
            count => (0..count).for_each(|_| self.step(force, steps)),
        }
        self.change = self.offset - before;
    }

    #[inline]
    fn shown(&self, lag: f64) -> T {
        self.offset - self.change * lag
    }
}

impl Steps {
    #[inline]
    fn limited(&self, motion: DVec2) -> DVec2 {
        motion.min(self.most_motion).max(-self.most_motion)
    }
}

impl Memory {
    pub(in crate::constraint) fn reset(&mut self, clock_seconds: f64) {
        *self = Self { last_clock_seconds: clock_seconds, ..Self::default() };
    }

    /// Whether it took part in the solve at this reading of the clock. With a mix of 0 it does not.
    pub(in crate::constraint) fn ran_at(&self, clock_seconds: f64) -> bool {
        self.has_run && self.last_clock_seconds == clock_seconds
    }

    /// It goes by the latest steps. Damping comes after each, so a spring can creep with no velocity left.
    pub(in crate::constraint) fn speed(&self, springs: &Springs) -> f64 {
        (self.position.change.length() + self.swing.change.abs() + self.stretch.change.abs()) / springs.step_seconds
    }

    pub(in crate::constraint) fn skip_to(&mut self, springs: &Springs, clock_seconds: f64) {
        let elapsed = clock_seconds - std::mem::replace(&mut self.last_clock_seconds, clock_seconds);
        let step_seconds = springs.step_seconds;
        self.unsimulated_seconds = (self.unsimulated_seconds + elapsed % step_seconds) % step_seconds;
    }

    pub(in crate::constraint) fn fall_behind(&mut self, motion_at: impl Fn(DVec2) -> DVec2) {
        let motion = motion_at(self.shown_origin);
        self.received_origin -= motion;
        self.shown_origin -= motion;
    }
}

impl Solve<'_> {
    #[inline(always)]
    pub(super) fn swing(&mut self, wave: &[Swing], memories: &mut [constraint::Memory]) {
        // A tip is slow to work out, so all of them are started before the first is shown.
        let mut waiting_tips = 0u32;
        for (place, swing) in wave.iter().enumerate() {
            let (live, mut world) = (&self.pose.live[swing.id], self.bones[swing.bone].world);
            if let constraint::Memory::Springs(memory) = &mut memories[swing.id.to_index()]
                && live[0] != 0.0
            {
                match self.simulate(swing, live, &mut world, memory) {
                    true => waiting_tips |= 1 << place,
                    false => self.show(swing, world, memory),
                }
            }
        }
        while let Some(swing) = wave.get(waiting_tips.trailing_zeros() as usize) {
            waiting_tips &= waiting_tips - 1;
            if let constraint::Memory::Springs(memory) = &mut memories[swing.id.to_index()] {
                let mut world = Transform { origin: memory.shown_origin, ..self.bones[swing.bone].world };
                show_tip(&swing.springs, self.pose.live[swing.id][0], memory, &mut world);
                self.show(swing, world, memory);
            }
        }
    }

    #[inline(always)]
    fn show(&mut self, swing: &Swing, world: Transform, memory: &mut Memory) {
        memory.shown_span = world.x_axis * swing.bone_length;
        // One wild frame must not spoil all that follow.
        let offsets = memory.position.offset.abs() + DVec2::new(memory.swing.offset, memory.stretch.offset).abs();
        self.follows_up = swing.follows_up;
        if !(self.edit_world(swing.bone, world) && is_tame(offsets)) {
            memory.reset(self.clock_seconds);
        }
    }

    /// Steps the springs and moves the bone's origin. Returns whether there is a tip to show.
    #[inline(always)]
    fn simulate(&self, swing: &Swing, live: &LiveValues, world: &mut Transform, memory: &mut Memory) -> bool {
        let (springs, [mix, inertia, .., gravity, wind]) = (&swing.springs, *live);
        let steps = self.count_steps(springs, live, memory);
        let received = std::mem::replace(&mut memory.received_origin, world.origin);
        let (has_run, acceleration) =
            (std::mem::replace(&mut memory.has_run, true), self.forces.acceleration(wind, gravity));
        if has_run && swing.moves_origin {
            memory.position.offset += steps.limited((received - world.origin) * inertia);
            memory.position.run(acceleration * self.model.reference_scale * self.bones.root_scale(), &steps);
            world.origin += memory.position.shown(memory.lag) * mix * springs.translate;
        }
        if has_run && swing.moves_tip {
            self.move_tip(springs, (world, swing.bone_length), (mix, inertia, acceleration), &steps, memory);
        }
        memory.shown_origin = world.origin;
        has_run && swing.moves_tip
    }

    #[inline(always)]
    fn count_steps(
        &self,
        springs: &Springs,
        &[_, _, strength, damping, mass, ..]: &LiveValues,
        memory: &mut Memory,
    ) -> Steps {
        let seconds = springs.step_seconds;
        let elapsed = self.clock_seconds - std::mem::replace(&mut memory.last_clock_seconds, self.clock_seconds);
        let mut unsimulated = memory.unsimulated_seconds + elapsed;
        // By subtraction, as in the reference: a frame usually lasts one step, so the last bit decides.
        let mut count = 0;
        while unsimulated >= seconds && memory.has_run {
            count += 1;
            unsimulated = if count < MAX_STEPS { unsimulated - seconds } else { 0.0 };
        }
        memory.unsimulated_seconds = unsimulated;
        let lag = if self.edition == Edition::V43 && unsimulated < seconds { 1.0 - unsimulated / seconds } else { 0.0 };
        Steps {
            count,
            seconds,
            strength,
            seconds_per_mass: seconds / mass,
            decay: match memory.decay {
                Some((known, decay)) if known == damping => decay,
                _ => memory.decay.insert((damping, libm::pow(damping, 60.0 * seconds))).1,
            },
            earlier_lag: std::mem::replace(&mut memory.lag, lag),
            most_motion: self.bones.root_scale().abs() * (springs.speed_limit * elapsed),
        }
    }

    #[inline(always)]
    fn move_tip(
        &self,
        springs: &Springs,
        (world, bone_length): (&Transform, f64),
        (mix, inertia, acceleration): (f64, f64, DVec2),
        steps: &Steps,
        memory: &mut Memory,
    ) {
        let (swings, stretches) = (springs.swings(), springs.stretch > 0.0);
        let Memory { swing, stretch, .. } = memory;
        let (motion, gain) =
            (steps.limited(memory.shown_origin - world.origin), (springs.rotate + springs.shear) * mix);
        if swings {
            let behind = angle_from(world.x_axis, motion + memory.shown_span) - swing.shown(steps.earlier_lag) * gain;
            swing.offset += within_half_turn(behind) * inertia;
        }
        // Only a stretch and a force depend on where the bone points.
        if !stretches && acceleration == DVec2::ZERO {
            return swing.run(0.0, steps);
        }

        let axis_length = world.x_axis.length();
        let resting = unit_along(world.x_axis, axis_length);
        let pointing_at = |swung: f64| if swings { quick_direction(swung * gain).rotate(resting) } else { resting };
        let mut pointing = pointing_at(swing.shown(steps.earlier_lag));
        let length = bone_length * axis_length - if swings { 0.0 } else { stretch.change * steps.earlier_lag };
        if stretches && length > 0.0 {
            stretch.offset += motion.dot(pointing) * inertia / length;
        }
        let (swing_before, stretch_before) = (swing.offset, stretch.offset);
        for steps_left in (0..steps.count).rev() {
            if stretches {
                stretch.step(acceleration.dot(pointing), steps);
            }
            if swings {
                swing.step(pointing.perp_dot(acceleration) * (bone_length / self.model.reference_scale), steps);
                pointing = if steps_left > 0 { pointing_at(swing.offset) } else { pointing };
            }
            (swing.change, stretch.change) = (swing.offset - swing_before, stretch.offset - stretch_before);
        }
    }
}

impl Springs {
    #[inline]
    pub(super) fn swings(&self) -> bool {
        self.rotate > 0.0 || self.shear > 0.0
    }
}

#[inline]
fn within_half_turn(radians: f64) -> f64 {
    if radians.abs() < 3.0 { radians } else { radians - 2.0 * HALF_TURN * (radians / (2.0 * HALF_TURN) - 0.5).ceil() }
}

#[inline(always)]
fn show_tip(springs: &Springs, mix: f64, memory: &Memory, world: &mut Transform) {
    let swing = mix * memory.swing.shown(memory.lag);
    if springs.shear > 0.0 {
        let rotate = springs.rotate.max(0.0);
        world.y_axis = quick_direction(swing * rotate).rotate(world.y_axis);
        world.x_axis = quick_direction(swing * (rotate + springs.shear)).rotate(world.x_axis);
    } else if springs.rotate > 0.0 {
        world.turn_by(quick_direction(swing * springs.rotate));
    }
    if springs.stretch > 0.0 {
        let factor = 1.0 + mix * springs.stretch * memory.stretch.shown(memory.lag);
        world.x_axis *= factor;
        world.y_axis *= match springs.thickness {
            Thickness::Kept => 1.0,
            Thickness::Uniform => factor,
            Thickness::Volume if factor.abs() < 0.7 => 4.0 - 3.67347 * factor.abs(),
            Thickness::Volume => 1.0 / factor.abs(),
        };
    }
}
