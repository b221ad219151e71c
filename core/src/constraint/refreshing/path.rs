//! Laying bones along a path.

use glam::DVec2;

use super::Run;
use super::path_table::{PathTable, Station};
use crate::geometry::Posed;
use crate::math::{angle_of, wrap_degrees};
use crate::model::{Content, PathFollow, PathRotation, Spacing};

#[derive(Debug, Default)]
pub(in crate::constraint) struct Memory {
    points: Vec<DVec2>,
    table: PathTable,
    /// The world length of each bone, before any is moved.
    bone_lengths: Vec<f64>,
}

impl Run<'_> {
    pub(super) fn solve_path(&mut self, follow: &PathFollow, memory: &mut Memory) {
        let [position, spacing, mix_rotate, mix_x, mix_y, ..] = self.live;
        self.catch_up();
        if (mix_rotate <= 0.0 && mix_x <= 0.0 && mix_y <= 0.0) || !self.measure(follow, memory) {
            return;
        }
        let Memory { table, bone_lengths, .. } = memory;
        let bones = &self.constraint.bones;
        bone_lengths.clear();
        bone_lengths.extend(bones.iter().map(|&bone| self.length_of(bone) * self.bones[bone].world.x_axis.length()));
        let chain_length: f64 = bone_lengths.iter().sum();

        let mut distance = if follow.position_is_fraction { position * table.length() } else { position };
        let mut station = table.station(distance, follow.constant_speed);
        for (&bone, &length) in bones.iter().zip(bone_lengths.iter()) {
            distance += match follow.spacing {
                Spacing::Length => length + spacing,
                Spacing::Fixed => spacing,
                Spacing::Percent => spacing * table.length(),
                Spacing::Proportional if chain_length > 0.0 => spacing * table.length() * (length / chain_length),
                Spacing::Proportional => spacing * table.length() * (1.0 / bones.len() as f64),
            };
            let next = table.station(distance, follow.constant_speed);
            let Station { point, tangent } = std::mem::replace(&mut station, next);

            self.reach(bone);
            let world = &mut self.bones[bone].world;
            world.origin += (point - world.origin) * DVec2::new(mix_x, mix_y);
            if mix_rotate <= 0.0 {
                // The reference absorbs nothing here, so a later constraint can drop the bone back off the path.
                self.outdate_below(bone);
                continue;
            }
            let chord = next.point - world.origin;
            let follows_chord = follow.rotate != PathRotation::Tangent && chord.length() > 1e-6;
            if follows_chord && follow.rotate == PathRotation::ChainScale && length > 1e-6 {
                world.x_axis *= 1.0 + (chord.length() / length - 1.0) * mix_rotate;
            }
            let heading = angle_of(if follows_chord { chord } else { tangent }) + follow.offset_degrees.to_radians();
            world.turn(wrap_degrees(heading.to_degrees() - world.rotation()) * mix_rotate);
            self.finish_world_edit(bone);
        }
    }

    /// Whether the slot shows a path of some length.
    fn measure(&self, follow: &PathFollow, memory: &mut Memory) -> bool {
        let super::Scene { model, wardrobe, pose, .. } = self.scene;
        let Some(attachment) = wardrobe.shown(pose, follow.slot).map(|id| &model.attachments[id]) else { return false };
        let Content::Path { closed, .. } = attachment.content else { return false };
        memory.points.clear();
        memory.points.extend(Posed::outline(model, pose, &self.bones, attachment).points());
        memory.table.measure(&memory.points, closed);
        memory.table.length() > 1e-9
    }
}
