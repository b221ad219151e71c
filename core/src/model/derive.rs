//! What follows from a loaded document, whatever its format.

use super::{BoneId, Content, EmitterId, Id, Model, Solver, Solving};
use crate::skeleton::{Bones, HeapRoom, Placer, StackRoom, Working, local_axes};

impl Model {
    /// Lists the bones depth first, and their setup axes. Parents come before their children, so two sweeps do it without recursion.
    pub(crate) fn derive_bone_tree(&mut self) {
        self.setup_axes = self.setup.bones.iter().map(|bone| local_axes(bone, self.rules.solving)).collect();
        let mut subtree_sizes = vec![1; self.bones.len()];
        for bone in self.bones.ids().rev() {
            if let Some(parent) = self.bones[bone].parent {
                subtree_sizes[parent] += subtree_sizes[bone];
            }
        }
        self.bones_depth_first = self.bones.ids().collect();
        let mut next_root_position = 0;
        for bone in self.bones.ids() {
            let next_position = match self.bones[bone].parent {
                Some(parent) => &mut self.bones[parent].descendants.end,
                None => &mut next_root_position,
            };
            let position = *next_position;
            *next_position += subtree_sizes[bone];
            self.bones_depth_first[position] = bone;
            self.bones[bone].descendants = position + 1..position + 1;
        }
    }

    pub(crate) fn is_below(&self, bone: BoneId, ancestor: BoneId) -> bool {
        // Depth first, a bone comes just before its descendants.
        self.bones[ancestor].descendants.contains(&(self.bones[bone].descendants.start - 1))
    }

    /// Gives an emitter to each slot that can show particles.
    pub(crate) fn derive_emitters(&mut self) {
        let emitting = self.attachments.iter().filter(|attachment| matches!(attachment.content, Content::Particles(_)));
        self.emitter_slots = emitting.map(|attachment| attachment.slot).collect();
        self.emitter_slots.sort();
        self.emitter_slots.dedup();
        for (index, &slot) in self.emitter_slots.iter().enumerate() {
            self.slots[slot].emitter = Some(EmitterId::from_index(index));
            self.setup.emitters.push(Default::default());
        }
    }

    /// Notes where the target of each transform constraint is in the bare setup pose.
    pub(crate) fn derive_constraint_setups(&mut self) {
        if self.rules.solving != Solving::Refreshing {
            return;
        }
        let (mut bones, mut stack, mut spare) = (Bones::new(self), StackRoom::new(), HeapRoom::default());
        let working = Working::copy_of(self, &self.setup, &mut stack, &mut spare);
        Placer::exact(self, &self.setup, &mut bones, working).place_active(&self.bones_depth_first);
        for id in self.constraints.ids() {
            if let Some(Solver::Transform(copy)) = &mut self.constraints[id].solver {
                copy.target_setup = bones[copy.target].world;
            }
        }
    }

    /// Finds the constraints whose world edits nothing later can place again or read as local values.
    pub(crate) fn derive_absorption(&mut self) {
        let mut is_seen_later = vec![false; self.bones.len()];
        let mut is_placed_later = vec![false; self.bones.len()];
        for position in (0..self.solve_order.len()).rev() {
            let id = self.solve_order[position];
            let constraint = &self.constraints[id];
            let mut absorbs = false;
            for &bone in constraint.bones.iter().rev() {
                absorbs |= is_seen_later[bone] || is_placed_later[bone];
                // The descendants of a marked bone are marked already.
                is_placed_later[bone] = true;
                self.walk_below(bone, |below| !std::mem::replace(&mut is_placed_later[below], true));
            }
            if let Some(Solver::Transform(copy)) = &constraint.solver {
                is_seen_later[copy.target] |= copy.reads_local;
            }
            self.constraints[id].absorbs = absorbs;
        }
    }
}
