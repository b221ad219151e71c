//! Copying or mapping one bone's transform onto others.

use glam::DVec2;

use super::Run;
use crate::math::{mix, or_one, wrap_degrees};
use crate::model::{Channel, TransformCopy};
use crate::{LocalTransform, Transform};

/// By channel: the value to write, if any.
type Values = [Option<f64>; 6];

impl Run<'_> {
    pub(super) fn solve_transform(&mut self, copy: &TransformCopy) {
        let [overall, rotate, translate, scale, shear, ..] = self.live;
        let strengths = [rotate, translate, translate, scale, scale, shear].map(|strength| strength * overall);
        if strengths.iter().all(|&strength| strength <= 0.0) {
            return;
        }
        self.catch_up_for(copy.target);
        // Mappings read the target once. A plain copy reads it for each bone, which may have moved it.
        let mapped = (!copy.mappings.is_empty()).then(|| self.mapped_values(copy, &strengths));
        for &bone in self.constraint.bones.iter().filter(|&&bone| bone != copy.target) {
            self.catch_up_for(copy.target);
            self.reach(bone);
            let values = mapped.unwrap_or_else(|| self.copied_values(copy, &strengths));
            for ((channel, value), strength) in Channel::ALL.into_iter().zip(values).zip(strengths) {
                let Some(value) = value else { continue };
                match (copy.writes_local, copy.relative) {
                    (true, false) => {
                        move_local(self.bones.working_mut(bone), channel, value, strength, mapped.is_some())
                    }
                    (true, true) => add_local(self.bones.working_mut(bone), channel, value * strength),
                    (false, false) => move_world(&mut self.bones[bone].world, channel, value, strength),
                    (false, true) => add_world(&mut self.bones[bone].world, channel, value * strength),
                }
            }
            if copy.writes_local {
                self.bones.place(bone);
                self.outdate_below(bone);
            } else {
                self.finish_world_edit(bone);
            }
        }
    }

    fn copied_values(&self, copy: &TransformCopy, strengths: &[f64; 6]) -> Values {
        let [_, offset_x, offset_y, ..] = copy.offsets;
        let offset_point = self.bones[copy.target].world.point(DVec2::new(offset_x, offset_y));
        let offsets_in_target_space = !copy.reads_local && !copy.relative;
        Channel::ALL.map(|channel| {
            (copy.writes_local || strengths[channel as usize] > 0.0).then(|| match channel {
                Channel::X if offsets_in_target_space => offset_point.x,
                Channel::Y if offsets_in_target_space => offset_point.y,
                _ => self.read(copy, channel) + copy.offsets[channel as usize],
            })
        })
    }

    fn mapped_values(&self, copy: &TransformCopy, strengths: &[f64; 6]) -> Values {
        let mut values = [None; 6];
        for mapping in copy.mappings.iter().filter(|mapping| strengths[mapping.to as usize] > 0.0) {
            let value = mapping.offset + self.read(copy, mapping.from) * mapping.scale;
            *values[mapping.to as usize].get_or_insert(0.0) += value.max(mapping.min).min(mapping.max);
        }
        values
    }

    fn read(&self, copy: &TransformCopy, channel: Channel) -> f64 {
        let target = &self.bones[copy.target];
        let property = channel.property();
        let value = if copy.reads_local {
            self.bones.working(copy.target)[property]
        } else {
            read_world(&target.world, channel)
        };
        if !copy.relative {
            return value;
        }
        let setup = if copy.reads_local {
            self.scene.model.setup.bones[copy.target][property]
        } else {
            read_world(&(self.bones.root * copy.target_setup), channel)
        };
        match channel {
            Channel::ShearY if copy.reads_local => value - setup,
            Channel::Rotation | Channel::ShearY => wrap_degrees(value - setup),
            Channel::X | Channel::Y => value - setup,
            Channel::ScaleX | Channel::ScaleY if copy.reads_local && setup == 0.0 => 0.0,
            Channel::ScaleX | Channel::ScaleY => value / or_one(setup) - 1.0,
        }
    }
}

fn read_world(world: &Transform, channel: Channel) -> f64 {
    match channel {
        Channel::Rotation => world.rotation(),
        Channel::X => world.origin.x,
        Channel::Y => world.origin.y,
        Channel::ScaleX => world.x_axis.length(),
        Channel::ScaleY => world.y_axis.length(),
        Channel::ShearY => world.skew(),
    }
}

/// In the reference, only mappings take the short way round with a shear.
fn move_local(local: &mut LocalTransform, channel: Channel, value: f64, strength: f64, wraps_shear: bool) {
    let current = &mut local[channel.property()];
    let wraps = channel == Channel::Rotation || (channel == Channel::ShearY && wraps_shear);
    *current += if wraps { wrap_degrees(value - *current) } else { value - *current } * strength;
}

fn add_local(local: &mut LocalTransform, channel: Channel, change: f64) {
    match channel {
        Channel::ScaleX | Channel::ScaleY => local[channel.property()] *= 1.0 + change,
        _ => local[channel.property()] += change,
    }
}

fn move_world(world: &mut Transform, channel: Channel, value: f64, strength: f64) {
    let current = read_world(world, channel);
    let scale_factor = || mix(or_one(current), value, strength) / or_one(current);
    match channel {
        Channel::Rotation => world.turn(wrap_degrees(value - current) * strength),
        Channel::X => world.origin.x = mix(current, value, strength),
        Channel::Y => world.origin.y = mix(current, value, strength),
        Channel::ScaleX => world.x_axis *= scale_factor(),
        Channel::ScaleY => world.y_axis *= scale_factor(),
        Channel::ShearY => world.set_skew(current + wrap_degrees(value - current) * strength),
    }
}

fn add_world(world: &mut Transform, channel: Channel, change: f64) {
    match channel {
        Channel::Rotation => world.turn(change),
        Channel::X => world.origin.x += change,
        Channel::Y => world.origin.y += change,
        Channel::ScaleX => world.x_axis *= 1.0 + change,
        Channel::ScaleY => world.y_axis *= 1.0 + change,
        Channel::ShearY => world.set_skew(world.skew() + change),
    }
}
