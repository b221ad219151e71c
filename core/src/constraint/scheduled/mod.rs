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
mod stations;
mod streamline;
mod transform;

pub(super) use path::Memory as PathMemory;
pub(crate) use schedule::{Stage, schedule};
pub(super) use springs::Memory as SpringsMemory;

use fearless_simd::Simd;
use glam::DVec2;

use super::{Forces, Memory};
use crate::Skeleton;
use crate::animation::Sampler;
use crate::math::{quick_angle, quick_direction};
use crate::model::{BoneId, ConstraintId, Edition, Model, Solver};
use crate::simd::apart;
use crate::skeleton::rescaled::HALF_TURN;
use crate::skeleton::{Placer, Pose, Standing, Wardrobe, Working};

/// One solve.
struct Solve<'a> {
    model: &'a Model,
    wardrobe: &'a Wardrobe,
    pose: &'a mut Pose,
    bones: Placer<'a>,
    edition: Edition,
    forces: &'a Forces,
    clock_seconds: f64,
    /// That of the present [`Stage`].
    follows_up: bool,
}

impl Skeleton {
    #[inline(always)]
    pub(crate) fn solve_scheduled<S: Simd>(&mut self, simd: S, working: Working<'_>, edition: Edition) {
        let Self { model, wardrobe, pose, bones, memories, sampler, forces, .. } = self;
        let (bones, clock_seconds) = (Placer::quick(simd, model, pose, bones, working), self.clock_seconds);
        let mut solve = Solve { model, wardrobe, pose, bones, edition, forces, clock_seconds, follows_up: true };
        for stage in &wardrobe.schedule {
            // 4.3 places only what is out of date. 4.2 places again even a bone that nothing has moved.
            solve.bones.place_each(simd, &stage.places, |state| {
                let is_due = state.standing == Standing::Unplaced || edition == Edition::V42;
                state.standing = if is_due { Standing::Placed } else { state.standing };
                is_due
            });
            if let Some(id) = stage.solves {
                solve.follows_up = stage.follows_up;
                solve.run(simd, id, &mut memories.0[id], sampler);
            } else if !stage.wave.is_empty() {
                apart(
                    simd,
                    #[inline(always)]
                    || solve.swing(&stage.wave, &mut memories.0),
                );
            }
        }
    }
}

impl Solve<'_> {
    /// Many constraints are switched off most of the time, and those are passed over without a call.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, id: ConstraintId, memory: &mut Memory, sampler: &mut Sampler) {
        let (constraint, live) = (&self.model.constraints[id], &{ self.pose.live[id] });
        let bones = &*constraint.bones;
        match (&constraint.solver, memory) {
            (Some(Solver::ParentSpaceIk(ik)), _) if live[0] != 0.0 => apart(
                simd,
                #[inline(always)]
                || self.ik(ik, bones, live),
            ),
            (Some(Solver::ChannelCopy(_) | Solver::ChannelMap(_)), _) if live[..6] == [0.0; 6] => {}
            (Some(Solver::ChannelCopy(transfer)), _) => self.copy_channels(transfer, bones, live),
            (Some(Solver::ChannelMap(transfer)), _) => apart(
                simd,
                #[inline(always)]
                || self.map_channels(transfer, bones, live),
            ),
            (Some(Solver::PathStations(follow)), Memory::Stations(memory)) => apart(
                simd,
                #[inline(always)]
                || self.follow_path(follow, bones, live, memory),
            ),
            (Some(Solver::Scrubber(scrubber)), _) => self.scrub(scrubber, bones, live, sampler),
            _ => {}
        }
    }

    /// What counts as no length or no area.
    #[inline]
    fn epsilon(&self) -> f64 {
        if self.edition == Edition::V42 { 1e-4 } else { 1e-5 }
    }

    /// One correction by a whole turn, so 600 gives 240.
    #[inline]
    fn fold(&self, degrees: f64) -> f64 {
        if degrees > 180.0 {
            degrees - 360.0
        } else if degrees < -180.0 || (degrees == -180.0 && self.edition == Edition::V43) {
            degrees + 360.0
        } else {
            degrees
        }
    }

    #[inline]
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

/// The unit vector along one of this length. A vector with none has the direction that the signs of its zeros give it.
#[inline]
fn unit_along(vector: DVec2, length: f64) -> DVec2 {
    if length > 1e-100 { vector / length } else { quick_direction(quick_angle(vector)) }
}

/// The angle of `to` less that of `from`, give or take a whole turn.
#[inline(always)]
fn angle_from(from: DVec2, to: DVec2) -> f64 {
    let turn = DVec2::new(from.dot(to), from.perp_dot(to));
    // When a skeleton is mirrored, only the two angles say which way round its half turn goes.
    if turn.x > 0.0 { quick_angle(turn) } else { difference_of_angles(from, to) }
}

#[cold]
fn difference_of_angles(from: DVec2, to: DVec2) -> f64 {
    quick_angle(to) - quick_angle(from)
}
