//! The solvers. Each sees exactly what those before it have left; no dependencies are analysed.

mod ik;
mod path;
mod path_table;
mod physics;
mod transform;

use glam::DVec2;

use crate::model::{BoneId, Constraint, LiveValues, Model, Solver};
use crate::skeleton::{Bones, Pose, Wardrobe};

/// What the solvers read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub model: &'a Model,
    pub wardrobe: &'a Wardrobe,
    pub pose: &'a Pose,
    /// The time since the last solve.
    pub seconds: f64,
}

/// One run of one constraint.
struct Run<'a> {
    scene: Scene<'a>,
    constraint: &'a Constraint,
    live: LiveValues,
    bones: &'a mut Bones,
}

impl Run<'_> {
    /// What a document's distances and accelerations are multiplied by, along x and y. The signs are kept.
    fn unit_factors(&self) -> DVec2 {
        DVec2::new(self.bones.root.x_axis.x, self.bones.root.y_axis.y) * (self.scene.model.reference_scale / 100.0)
    }

    fn length_of(&self, bone: BoneId) -> f64 {
        self.scene.model.bones[bone].length
    }

    /// Makes an edit of a bone's world transform last, and carries it down to its descendants.
    fn finish_world_edit(&mut self, bone: BoneId) {
        if self.constraint.absorbs {
            self.bones.absorb(bone);
        }
        self.bones.refresh_below(self.scene.model, bone);
    }
}

/// What the constraints remember from one solve to the next.
#[derive(Debug)]
pub(crate) struct Memories(Vec<Memory>);

#[derive(Debug)]
enum Memory {
    Nothing,
    Path(Box<path::Memory>),
    /// Empty until the first run, which finds the bone at rest.
    Physics(Box<Option<physics::Memory>>),
}

impl Memories {
    pub(crate) fn new(model: &Model) -> Self {
        let memory_of = |constraint: &Constraint| match constraint.solver {
            Some(Solver::Path(_)) => Memory::Path(Box::default()),
            Some(Solver::Physics(_)) => Memory::Physics(Box::default()),
            _ => Memory::Nothing,
        };
        Self(model.constraints.iter().map(memory_of).collect())
    }

    pub(crate) fn reset_physics(&mut self) {
        for memory in &mut self.0 {
            if let Memory::Physics(springs) = memory {
                **springs = None;
            }
        }
    }

    pub(crate) fn solve_constraints(&mut self, scene: Scene<'_>, bones: &mut Bones) {
        for &id in &scene.wardrobe.active_constraints {
            let constraint = &scene.model.constraints[id];
            let mut run = Run { scene, constraint, live: scene.pose.live[id], bones };
            match (&constraint.solver, &mut self.0[id]) {
                (Some(Solver::Ik(ik)), _) => run.solve_ik(ik),
                (Some(Solver::Transform(copy)), _) => run.solve_transform(copy),
                (Some(Solver::Path(follow)), Memory::Path(memory)) => run.solve_path(follow, memory),
                (Some(Solver::Physics(physics)), Memory::Physics(memory)) => run.solve_physics(physics, memory),
                _ => {}
            }
        }
    }
}
