//! Secondary motion: a bone's root and tip are points in world space, each tied by a spring to where it belongs.

mod snapshot;

use glam::DVec2;

use super::Run;
use crate::constraint::is_tame;
use crate::math::{angle_of, saturate, wrap_degrees};
use crate::model::{BoneId, Physics};

/// Steps beyond these in one solve are never made up for.
const MAX_STEPS: f64 = 8.0;

#[derive(Debug)]
pub(in crate::constraint) struct Memory {
    root: Point,
    tip: Point,
    elapsed_seconds: f64,
    steps_made: f64,
}

impl Memory {
    pub(in crate::constraint) fn speed(&self) -> f64 {
        self.root.velocity.length() + self.tip.velocity.length()
    }

    /// Takes in a frame's time, and returns the number of steps to make.
    #[inline]
    pub(in crate::constraint) fn count_steps(&mut self, physics: &Physics, seconds: f64) -> u32 {
        self.elapsed_seconds += seconds;
        // The margin absorbs the drift of a running sum of frame times.
        let steps_due = (self.elapsed_seconds / physics.step_seconds + 1e-6).floor();
        (steps_due - std::mem::replace(&mut self.steps_made, steps_due)).min(MAX_STEPS) as u32
    }

    pub(in crate::constraint) fn fall_behind(&mut self, motion_at: impl Fn(DVec2) -> DVec2) {
        for point in [&mut self.root, &mut self.tip] {
            let motion = motion_at(point.goal);
            (point.position, point.previous) = (point.position - motion, point.previous - motion);
            point.goal -= motion;
        }
    }
}

#[derive(Debug)]
struct Point {
    position: DVec2,
    previous: DVec2,
    velocity: DVec2,
    goal: DVec2,
}

impl Point {
    fn resting_at(goal: DVec2) -> Self {
        Self { position: goal, previous: goal, velocity: DVec2::ZERO, goal }
    }

    /// Moves the goal, and takes the point along by the share that inertia does not hold back.
    fn carry(&mut self, goal: DVec2, inertia: f64) {
        let shift = (goal - self.goal) * (1.0 - saturate(inertia));
        self.position += shift;
        self.previous += shift;
        self.goal = goal;
    }

    fn step(&mut self, stiffness: f64, acceleration: DVec2, decay: f64, seconds: f64) {
        self.previous = self.position;
        self.velocity = (self.velocity + ((self.goal - self.position) * stiffness + acceleration) * seconds) * decay;
        self.position += self.velocity * seconds;
    }

    fn shown(&self, fraction_of_step: f64) -> DVec2 {
        self.previous + (self.position - self.previous) * fraction_of_step
    }
}

impl Run<'_> {
    pub(super) fn solve_physics(&mut self, physics: &Physics, memory: &mut Option<Memory>) {
        let Some(&bone) = self.constraint.bones.first() else { return };
        self.reach(bone);
        let length = self.length_of(bone);
        let lever = if length > 1e-6 { length } else { 1.0 };
        let world = &self.bones[bone].world;
        let (root, tip) = (world.origin, world.point(DVec2::new(lever, 0.0)));

        let memory = memory.get_or_insert_with(|| Memory {
            root: Point::resting_at(root),
            tip: Point::resting_at(tip),
            elapsed_seconds: 0.0,
            steps_made: 0.0,
        });
        self.simulate(physics, memory, root, tip);
        self.apply(physics, memory, bone, lever);
    }

    fn simulate(&self, physics: &Physics, memory: &mut Memory, root: DVec2, tip: DVec2) {
        let [_, inertia, strength, damping, mass, gravity, wind] = self.live;
        memory.root.carry(root, inertia);
        memory.tip.carry(tip, inertia);
        // One wild frame must not spoil all that follow.
        if !is_tame((memory.root.position - root).abs() + (memory.tip.position - tip).abs()) {
            (memory.root, memory.tip) = (Point::resting_at(root), Point::resting_at(tip));
        }

        let (steps, step_seconds) = (memory.count_steps(physics, self.scene.seconds), physics.step_seconds);
        if steps == 0 {
            return;
        }
        let stiffness = (strength.max(0.0) / mass.max(1e-6)).min(1.0 / (step_seconds * step_seconds));
        let decay = libm::exp(-damping.max(0.0) * step_seconds);
        let acceleration = self.scene.forces.acceleration(wind, gravity) * self.unit_factors();
        for _ in 0..steps {
            memory.root.step(stiffness, acceleration, decay, step_seconds);
            memory.tip.step(stiffness, acceleration, decay, step_seconds);
        }
    }

    fn apply(&mut self, physics: &Physics, memory: &Memory, bone: BoneId, lever: f64) {
        let mix = saturate(self.live[0]);
        if mix == 0.0 {
            return;
        }
        let has_length = self.length_of(bone) > 1e-6;
        let fraction = saturate(memory.elapsed_seconds / physics.step_seconds - memory.steps_made);
        let world = &mut self.bones[bone].world;
        world.origin += (memory.root.shown(fraction) - world.origin) * physics.translate * mix;

        let (resting, swung) = (memory.tip.goal - memory.root.goal, memory.tip.shown(fraction) - world.origin);
        if (physics.rotate > 0.0 || physics.stretch > 0.0) && swung.length() > 1e-9 {
            world.turn(wrap_degrees((angle_of(swung) - angle_of(resting)).to_degrees()) * physics.rotate * mix);
            if physics.stretch > 0.0 && has_length {
                let resting_length = if resting.length() == 0.0 { lever } else { resting.length() };
                let factor = 1.0 + (swung.length() / resting_length - 1.0) * physics.stretch * mix;
                world.x_axis *= factor;
                if physics.keeps_volume && factor > 1e-6 {
                    world.y_axis /= factor;
                }
            }
        }
        self.finish_world_edit(bone);
    }
}
