//! The order of a solve. It depends on the skin, but on nothing that is animated.

use super::streamline::{Swing, streamlined};
use crate::model::{BoneId, Constraint, ConstraintId, Content, Edition, Model, SkinId, SlotId, Solver};
use crate::skeleton::Bones;

/// Some bones to place, and then a constraint to solve or a wave of springs to swing.
#[derive(Debug)]
pub(crate) struct Stage {
    pub places: Vec<BoneId>,
    pub solves: Option<ConstraintId>,
    /// Whether anything depends on following up the constraint's edits: in 4.3 by putting the bones below out of date,
    /// and in 4.2 by recovering working values.
    pub follows_up: bool,
    /// Their bones do not move each other, so the CPU can have several under way at once.
    pub wave: Vec<Swing>,
}

pub(crate) fn schedule(
    model: &Model,
    edition: Edition,
    skins: &[SkinId],
    active_constraints: &[ConstraintId],
    bones: &Bones,
) -> Vec<Stage> {
    streamlined(model, edition, plain_schedule(model, edition, skins, active_constraints, bones))
}

/// Each constraint comes after the bones that it reads, and those that it moves come again after it.
pub(super) fn plain_schedule(
    model: &Model,
    edition: Edition,
    skins: &[SkinId],
    active_constraints: &[ConstraintId],
    bones: &Bones,
) -> Vec<Stage> {
    let mut planner = Planner {
        model,
        edition,
        skins,
        bones,
        is_ready: vec![false; model.bones.len()],
        places: Vec::new(),
        stages: Vec::new(),
    };
    for &id in active_constraints {
        planner.add(id, &model.constraints[id]);
    }
    model.bones.ids().for_each(|bone| planner.require(bone));
    planner.end_stage(None);
    planner.stages
}

struct Planner<'a> {
    model: &'a Model,
    edition: Edition,
    skins: &'a [SkinId],
    bones: &'a Bones,
    /// By bone: whether the stages so far leave it in its place.
    is_ready: Vec<bool>,
    /// Of the stage being planned.
    places: Vec<BoneId>,
    stages: Vec<Stage>,
}

impl Planner<'_> {
    fn add(&mut self, id: ConstraintId, constraint: &Constraint) {
        let moved = &*constraint.bones;
        let first = &moved[..moved.len().min(1)];
        // The bones to have ready; those to release below; those whose readiness is then set, and to what.
        let (required, released, marked, is_ready) = match (&constraint.solver, self.edition) {
            (Some(Solver::ParentSpaceIk(ik)), Edition::V43) => {
                self.require(ik.target);
                (first, first, first, false)
            }
            (Some(Solver::ParentSpaceIk(ik)), Edition::V42) => {
                self.require(ik.target);
                (moved, first, &moved[first.len()..], true)
            }
            (Some(Solver::ChannelMap(transfer)), _) => {
                if !transfer.reads_local {
                    self.require(transfer.source);
                }
                (if transfer.writes_local { &[][..] } else { moved }, moved, moved, !transfer.writes_local)
            }
            (Some(Solver::ChannelCopy(transfer)), _) => {
                self.require(transfer.source);
                let parents = moved.iter().filter_map(|&bone| self.model.bones[bone].parent);
                parents.filter(|_| transfer.writes_local).for_each(|parent| self.require(parent));
                (moved, moved, moved, true)
            }
            (Some(Solver::PathStations(follow)), _) => {
                self.require_supports(follow.slot);
                (moved, moved, moved, true)
            }
            (Some(Solver::Scrubber(scrubber)), _) => {
                scrubber
                    .driver
                    .iter()
                    .filter(|driver| !driver.reads_local)
                    .for_each(|driver| self.require(driver.bone));
                (&[][..], moved, moved, false)
            }
            _ => (moved, moved, &[][..], true),
        };
        required.iter().for_each(|&bone| self.require(bone));
        self.end_stage(Some(id));
        for &bone in released {
            self.model
                .walk_below(bone, |below| self.bones[below].is_active && std::mem::take(&mut self.is_ready[below]));
        }
        marked.iter().for_each(|&bone| self.is_ready[bone] = is_ready);
    }

    fn end_stage(&mut self, solves: Option<ConstraintId>) {
        self.stages.push(Stage { places: self.places.drain(..).collect(), solves, follows_up: true, wave: Vec::new() });
    }

    /// Appends a bone, after those of its ancestors that are not ready.
    fn require(&mut self, bone: BoneId) {
        let start = self.places.len();
        for bone in std::iter::successors(Some(bone), |&bone| self.model.bones[bone].parent) {
            if !self.bones[bone].is_active || std::mem::replace(&mut self.is_ready[bone], true) {
                break;
            }
            self.places.push(bone);
        }
        self.places[start..].reverse();
    }

    /// Requires the bones that move any path that the slot may show.
    fn require_supports(&mut self, slot: SlotId) {
        let model = self.model;
        let (edition, skins) = (self.edition, self.skins);
        let counts =
            |skin: &SkinId| edition == Edition::V42 || skins.contains(skin) || model.default_skin == Some(*skin);
        for &(_, attachment) in model.skins.ids().filter(counts).flat_map(|skin| &model.skins[skin].entries) {
            let attachment = &model.attachments[attachment];
            if attachment.slot == slot && matches!(attachment.content, Content::Path { .. }) {
                match &attachment.outline.weights {
                    Some(weights) => weights.influences.iter().for_each(|influence| self.require(influence.bone)),
                    None => self.require(model.slots[slot].bone),
                }
            }
        }
    }
}
