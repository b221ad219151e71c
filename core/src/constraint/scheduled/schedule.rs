//! The order of a solve. It depends on the skin, but on nothing that is animated.

use glam::DVec2;

use crate::model::{BoneId, Constraint, ConstraintId, Content, Edition, Model, SkinId, SlotId, Solver, Springs};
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

/// A physics constraint, with what solving it would otherwise look up.
#[derive(Debug)]
pub(crate) struct Swing {
    pub id: ConstraintId,
    pub springs: Springs,
    pub bone: BoneId,
    pub bone_length: f64,
    pub moves_origin: bool,
    pub moves_tip: bool,
    pub follows_up: bool,
}

/// Bounds the work of finding waves, and lets a word hold a bit for each member.
const MAX_WAVE: usize = 16;

/// Each constraint comes after the bones that it reads, and those that it moves come again after it.
pub(crate) fn schedule(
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
    match edition {
        Edition::V42 => follow_up_what_is_used_later(model, &mut planner.stages),
        Edition::V43 => follow_up_what_has_used_children(model, &mut planner.stages),
    }
    in_waves(model, planner.stages)
}

fn in_waves(model: &Model, stages: Vec<Stage>) -> Vec<Stage> {
    let mut merged = Vec::<Stage>::with_capacity(stages.len());
    for mut stage in stages {
        if let Some(id) = stage.solves
            && let (Some(Solver::Springs(springs)), &[bone]) = (&model.constraints[id].solver, stage.moves(model))
        {
            let (bone_length, follows_up) = (model.bones[bone].length, stage.follows_up);
            let (moves_origin, moves_tip) =
                (springs.translate != DVec2::ZERO, springs.swings() || springs.stretch > 0.0);
            let swing = Swing { id, springs: **springs, bone, bone_length, moves_origin, moves_tip, follows_up };
            let is_apart =
                |other: &Swing| stage.places.iter().chain([&bone]).all(|&each| !model.are_in_line(each, other.bone));
            match merged.last_mut() {
                Some(last) if (1..MAX_WAVE).contains(&last.wave.len()) && last.wave.iter().all(is_apart) => {
                    last.places.append(&mut stage.places);
                    last.wave.push(swing);
                }
                _ => merged.push(Stage { solves: None, wave: vec![swing], ..stage }),
            }
        } else {
            merged.push(stage);
        }
    }
    merged
}

impl Stage {
    fn moves<'m>(&self, model: &'m Model) -> &'m [BoneId] {
        self.solves.map_or(&[], |id| &model.constraints[id].bones)
    }
}

fn follow_up_what_is_used_later(model: &Model, stages: &mut [Stage]) {
    let mut is_used = vec![false; model.bones.len()];
    for stage in stages.iter_mut().rev() {
        if let Some(Solver::ChannelCopy(transfer)) = stage.solves.and_then(|id| model.constraints[id].solver.as_ref()) {
            is_used[transfer.source] = true;
        }
        stage.follows_up = stage.moves(model).iter().any(|&bone| is_used[bone]);
        stage.moves(model).iter().chain(&stage.places).for_each(|&bone| is_used[bone] = true);
    }
}

fn follow_up_what_has_used_children(model: &Model, stages: &mut [Stage]) {
    let mut has_used_child = vec![false; model.bones.len()];
    for stage in stages {
        let used = stage.moves(model).iter().chain(&stage.places);
        used.filter_map(|&bone| model.bones[bone].parent).for_each(|parent| has_used_child[parent] = true);
        stage.follows_up = stage.moves(model).iter().any(|&bone| has_used_child[bone]);
    }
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
