//! Solving by a schedule, in which bones and constraints take turns.
//!
//! A step that would make a bone infinite or NaN, as under a parent of no size, is left out.

mod edits;
mod ik;
mod path;
mod recover;
mod schedule;
mod scrubber;
mod springs;
mod transform;

pub(super) use path::Memory as PathMemory;
pub(crate) use schedule::{Task, schedule};
pub(super) use springs::Memory as SpringsMemory;

use super::{Forces, Memory};
use crate::Skeleton;
use crate::model::{BoneId, Edition, Model, Solver};
use crate::skeleton::rescaled::HALF_TURN;
use crate::skeleton::{Bones, Pose, Standing, Wardrobe};

/// One solve.
struct Solve<'a> {
    model: &'a Model,
    wardrobe: &'a Wardrobe,
    pose: &'a mut Pose,
    bones: &'a mut Bones,
    edition: Edition,
    forces: Forces,
    clock_seconds: f64,
}

impl Skeleton {
    pub(crate) fn solve_scheduled(&mut self, edition: Edition) {
        let Self { model, wardrobe, pose, bones, memories, sampler, .. } = self;
        let (forces, clock_seconds) = (self.forces, self.clock_seconds);
        let mut solve = Solve { model, wardrobe, pose, bones, edition, forces, clock_seconds };
        for &task in &wardrobe.schedule {
            let id = match task {
                Task::Place(bone) => {
                    solve.reach(bone);
                    continue;
                }
                Task::Solve(id) => id,
            };
            let (constraint, live) = (&model.constraints[id], solve.pose.live[id]);
            let bones = &*constraint.bones;
            match (&constraint.solver, &mut memories.0[id]) {
                (Some(Solver::ParentSpaceIk(ik)), _) => solve.ik(ik, bones, live),
                (Some(Solver::ChannelCopy(transfer)), _) => solve.copy_channels(transfer, bones, live),
                (Some(Solver::ChannelMap(transfer)), _) => solve.map_channels(transfer, bones, live),
                (Some(Solver::PathStations(follow)), Memory::Stations(memory)) => {
                    solve.follow_path(follow, bones, live, memory)
                }
                (Some(Solver::Springs(springs)), Memory::Springs(memory)) => {
                    solve.swing(springs, bones[0], live, memory)
                }
                (Some(Solver::Scrubber(scrubber)), _) => solve.scrub(scrubber, bones, live, sampler),
                _ => {}
            }
        }
    }
}

impl Solve<'_> {
    /// 4.3 places only what is out of date. 4.2 places again even a bone that nothing has moved.
    #[inline]
    fn reach(&mut self, bone: BoneId) {
        if self.edition == Edition::V42 || self.bones[bone].standing == Standing::Unplaced {
            self.bones[bone].standing = Standing::Placed;
            self.bones.place(bone);
        }
    }

    /// What counts as no length or no area.
    fn epsilon(&self) -> f64 {
        if self.edition == Edition::V42 { 1e-4 } else { 1e-5 }
    }

    /// One correction by a whole turn, so 600 gives 240.
    fn fold(&self, degrees: f64) -> f64 {
        if degrees > 180.0 {
            degrees - 360.0
        } else if degrees < -180.0 || (degrees == -180.0 && self.edition == Edition::V43) {
            degrees + 360.0
        } else {
            degrees
        }
    }

    fn length_of(&self, bone: BoneId) -> f64 {
        self.model.bones[bone].length
    }
}

/// One correction by a whole turn.
fn fold_radians(radians: f64) -> f64 {
    if radians > HALF_TURN {
        radians - 2.0 * HALF_TURN
    } else if radians < -HALF_TURN {
        radians + 2.0 * HALF_TURN
    } else {
        radians
    }
}

/// 1 for a transform with a positive area, and otherwise −1.
fn side(transform: &crate::Transform) -> f64 {
    if transform.determinant() > 0.0 { 1.0 } else { -1.0 }
}
