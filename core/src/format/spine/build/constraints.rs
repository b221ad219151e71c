//! Constraints, each with the solver of its edition.

use glam::DVec2;

use super::{Builder, ids, label};
use crate::Finding;
use crate::format::spine::export::{self, ConstraintKind, Keys};
use crate::model::{
    BoneId, ChannelTransfer, Constraint, Edition, Id, Ik, LiveValues, Mapping, PathFollow, Physics, Route, Scrubber,
    ScrubberDriver, Solver, Springs,
};

impl Builder<'_> {
    pub(super) fn add_constraints(&mut self) -> Result<(), Finding> {
        self.model.constraints.reserve(self.export.constraints.len());
        let mut by_order = vec![None; self.export.constraints.len()];
        for source in &self.export.constraints {
            let (bones, needs) = self.bones_of(&source.kind)?;
            let (solver, live_names, setup) = self.solver(&source.kind);
            let constraint = Constraint {
                solver: Some(solver),
                bones,
                needs: ids(needs.as_slice()),
                live_names,
                needs_skin: source.needs_skin,
                absorbs: false,
            };
            let id = self.model.constraints.push(label(source.name), constraint);
            let mut live = LiveValues::default();
            live[..setup.len()].copy_from_slice(setup);
            self.model.setup.live.push(live);
            // In 4.2, one whose order is taken or too large is never solved.
            by_order.get_mut(source.order).map(|taker| taker.get_or_insert(id));
        }
        self.model.solve_order = by_order.into_iter().flatten().collect();
        Ok(())
    }

    /// The bones that a constraint moves, and the one that must be active for it to be.
    fn bones_of(&mut self, kind: &ConstraintKind) -> Result<(Box<[BoneId]>, Option<usize>), Finding> {
        Ok(match *kind {
            ConstraintKind::Ik { ref bones, target: needed, .. }
            | ConstraintKind::Transform { ref bones, source: needed, .. } => (ids(bones), Some(needed)),
            ConstraintKind::Path { ref bones, slot, .. } => (ids(bones), Some(self.export.slots[slot].bone)),
            ConstraintKind::Physics { bone, .. } => (ids(&[bone]), Some(bone)),
            ConstraintKind::Slider { animation, .. } => {
                let timelines = &self.export.animations[animation].timelines;
                self.spend::<usize>(timelines.len())?;
                let keyed = timelines.iter().filter_map(|timeline| match timeline.keys {
                    Keys::Bone { bone, .. } | Keys::Inherit { bone, .. } => Some(bone),
                    _ => None,
                });
                let mut seen = hashbrown::HashSet::new();
                (keyed.filter(|&bone| seen.insert(bone)).map(BoneId::from_index).collect(), None)
            }
        })
    }

    /// With the names and the setup values of what timelines can change.
    fn solver<'k>(&self, kind: &'k ConstraintKind) -> (Solver, &'static [&'static str], &'k [f64]) {
        match *kind {
            ConstraintKind::Ik { target, ref live, thickness, .. } => {
                (Solver::ParentSpaceIk(Ik { target: Id::from_index(target), thickness }), Ik::LIVE, live)
            }
            ConstraintKind::Transform {
                source,
                local_source,
                local_target,
                additive,
                clamp,
                ref mappings,
                offsets,
                ref mixes,
                ..
            } => {
                let transfer = Box::new(ChannelTransfer {
                    source: Id::from_index(source),
                    reads_local: local_source,
                    writes_local: local_target,
                    additive,
                    offsets,
                    routes: mappings.iter().map(|mapping| route(mapping, clamp)).collect(),
                });
                let solver = if self.export.edition == Edition::V42 { Solver::ChannelCopy } else { Solver::ChannelMap };
                (solver(transfer), ChannelTransfer::LIVE, mixes)
            }
            ConstraintKind::Path { slot, position_is_fraction, spacing, rotate, offset_degrees, ref live, .. } => {
                // It is each path that says whether its speed is constant.
                let (slot, constant_speed) = (Id::from_index(slot), true);
                let follow = PathFollow { slot, position_is_fraction, spacing, rotate, constant_speed, offset_degrees };
                (Solver::PathStations(follow), PathFollow::LIVE, live)
            }
            ConstraintKind::Physics { influences, thickness, limit, fps, ref live, .. } => {
                let [x, y, rotate, stretch, shear] = influences;
                let (translate, speed_limit, step_seconds) = (DVec2::new(x, y).max(DVec2::ZERO), limit, 1.0 / fps);
                let springs = Springs { translate, rotate, stretch, shear, thickness, speed_limit, step_seconds };
                (Solver::Springs(Box::new(springs)), Physics::LIVE, live)
            }
            ConstraintKind::Slider { animation, looping, additive, ref live, ref driver } => {
                let driver = driver.as_ref().map(|&export::SliderDriver { bone, channel, local, from, to, scale }| {
                    ScrubberDriver { bone: Id::from_index(bone), channel, reads_local: local, from, to, scale }
                });
                let scrubber = Scrubber { animation: Id::from_index(animation), looping, additive, driver };
                (Solver::Scrubber(Box::new(scrubber)), Scrubber::LIVE, live)
            }
        }
    }
}

fn route(mapping: &export::Mapping, clamp: bool) -> Route {
    let outputs = mapping.to.iter().map(|&export::MappingOutput { channel, offset, max, scale }| {
        let (min, max) = if clamp { (offset.min(max), offset.max(max)) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        Mapping { from: mapping.from, to: channel, scale, offset, min, max }
    });
    Route { from: mapping.from, zero: mapping.offset, outputs: outputs.collect() }
}
