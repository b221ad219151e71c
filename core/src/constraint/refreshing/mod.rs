//! Solving by placing every bone first. Each constraint then sees exactly what those before it have left.

mod ik;
mod path;
mod path_table;
mod physics;
mod stale;
mod transform;

pub(super) use path::Memory as PathMemory;
pub(super) use physics::Memory as PhysicsMemory;

use glam::DVec2;

use super::{Forces, Memory};
use crate::Skeleton;
use crate::model::{BoneId, Constraint, LiveValues, Model, Solver};
use crate::skeleton::{Placer, Pose, Wardrobe, Working};

/// What the solvers read.
#[derive(Clone, Copy)]
struct Scene<'a> {
    model: &'a Model,
    wardrobe: &'a Wardrobe,
    pose: &'a Pose,
    forces: &'a Forces,
    /// The time since the last solve.
    seconds: f64,
}

/// One solve, and the constraint that is being run.
struct Run<'a> {
    scene: Scene<'a>,
    constraint: &'a Constraint,
    live: LiveValues,
    bones: Placer<'a>,
    /// The bones below this one have yet to follow an edit.
    stale_below: Option<BoneId>,
}

impl Run<'_> {
    /// What a document's distances and accelerations are multiplied by, along x and y. The signs are kept.
    fn unit_factors(&self) -> DVec2 {
        self.bones.root_scale() * (self.scene.model.reference_scale / 100.0)
    }

    fn length_of(&self, bone: BoneId) -> f64 {
        self.scene.model.bones[bone].length
    }

    /// Makes an edit of a bone's world transform last, and carries it down to its descendants.
    fn finish_world_edit(&mut self, bone: BoneId) {
        if self.constraint.absorbs {
            self.bones.absorb(bone);
        }
        self.outdate_below(bone);
    }
}

impl Skeleton {
    #[inline(never)]
    pub(crate) fn solve_refreshing(&mut self, working: Working<'_>, seconds: f64) {
        let Self { model, wardrobe, pose, forces, bones, memories, .. } = self;
        let scene = Scene { model, wardrobe, pose, forces, seconds };
        let mut bones = Placer::exact(model, pose, bones, working);
        bones.place_active(&model.bones_depth_first);
        let Some(&first) = wardrobe.active_constraints.first() else { return };
        let (constraint, live) = (&model.constraints[first], pose.live[first]);
        let mut run = Run { scene, constraint, live, bones, stale_below: None };
        for &id in &wardrobe.active_constraints {
            let constraint = &model.constraints[id];
            (run.constraint, run.live) = (constraint, pose.live[id]);
            match (&constraint.solver, &mut memories.0[id]) {
                (Some(Solver::Ik(ik)), _) => run.solve_ik(ik),
                (Some(Solver::Transform(copy)), _) => run.solve_transform(copy),
                (Some(Solver::Path(follow)), Memory::Path(memory)) => run.solve_path(follow, memory),
                (Some(Solver::Physics(physics)), Memory::Physics(memory)) => run.solve_physics(physics, memory),
                _ => {}
            }
        }
        run.catch_up();
    }
}
