//! Transform constraints with a mix for each channel: 4.3's maps, and 4.2's like-for-like copies.

use glam::DVec2;

use super::{Solve, fold_radians, side};
use crate::math::{mix, quick_angle, quick_direction};
use crate::model::{BoneId, Channel, ChannelTransfer, LiveValues};
use crate::skeleton::rescaled::{HALF_TURN, degrees, heading, radians};
use crate::{LocalTransform, Transform};

impl Solve<'_> {
    #[inline(always)]
    pub(super) fn map_channels(&mut self, transfer: &ChannelTransfer, bones: &[BoneId], mixes: &LiveValues) {
        if transfer.reads_local {
            self.settle(transfer.source);
        }
        let scale = self.bones.root_scale();
        for &bone in bones {
            if transfer.writes_local {
                self.begin_local_edit(bone);
                let mut local = *self.bones.working(bone);
                self.route(transfer, mixes, |channel, value, mix| {
                    write_local(&mut local, channel, value, mix, transfer.additive)
                });
                self.set_working(bone, local);
                self.end_local_edit(bone);
            } else {
                let mut world = self.unscaled(bone);
                self.route(transfer, mixes, |channel, value, mix| {
                    write_world(&mut world, channel, value, mix, transfer.additive)
                });
                self.edit_world(bone, world.map(|vector| vector * scale));
            }
        }
    }

    #[inline]
    fn unscaled(&self, bone: BoneId) -> Transform {
        let (world, scale) = (self.bones[bone].world, self.bones.root_scale());
        if scale == DVec2::ONE { world } else { world.map(|vector| vector / scale) }
    }

    /// Calls `write` with each channel that is driven, its value and its mix.
    #[inline(always)]
    fn route(&self, transfer: &ChannelTransfer, mixes: &LiveValues, mut write: impl FnMut(Channel, f64, f64)) {
        for route in &transfer.routes {
            let mut outputs = route.outputs.iter().filter(|output| mixes[output.to as usize] != 0.0).peekable();
            if outputs.peek().is_some() {
                let reading =
                    self.read(transfer.source, route.from, transfer.reads_local, &transfer.offsets) - route.zero;
                for output in outputs {
                    let value = (output.offset + reading * output.scale).max(output.min).min(output.max);
                    write(output.to, value, mixes[output.to as usize]);
                }
            }
        }
    }

    /// A world reading leaves out the skeleton's scale, but not its position.
    #[inline]
    pub(super) fn read(&self, source: BoneId, channel: Channel, is_local: bool, offsets: &[f64; 6]) -> f64 {
        let offset = offsets[channel as usize];
        if is_local {
            return self.bones.working(source)[channel.property()] + offset;
        }
        let world = self.unscaled(source);
        match channel {
            Channel::Rotation => {
                let rotation = heading(world.x_axis) + offset * side(&world);
                if rotation < 0.0 { rotation + 360.0 } else { rotation }
            }
            Channel::X => offset_point(&world, offsets).x,
            Channel::Y => offset_point(&world, offsets).y,
            Channel::ScaleX => world.x_axis.length() + offset,
            Channel::ScaleY => world.y_axis.length() + offset,
            Channel::ShearY => degrees(opening(&world)) - 90.0 + offset,
        }
    }

    #[inline(never)]
    pub(super) fn copy_channels(&mut self, transfer: &ChannelTransfer, bones: &[BoneId], mixes: &LiveValues) {
        let channels = Channel::ALL.into_iter().zip(*mixes).filter(|&(_, mix)| mix != 0.0);
        let source = self.bones[transfer.source].world;
        for &bone in bones {
            if transfer.writes_local {
                self.begin_local_edit(bone);
                let mut local = *self.bones.working(bone);
                for (channel, mix) in channels.clone() {
                    let (value, before) =
                        (self.read(transfer.source, channel, true, &transfer.offsets), local[channel.property()]);
                    write_local(&mut local, channel, value, mix, transfer.additive);
                    // 4.2 divides by the old scale, where it surely meant not to.
                    if !transfer.additive && matches!(channel, Channel::ScaleX | Channel::ScaleY) && before != 0.0 {
                        local[channel.property()] /= before;
                    }
                }
                self.set_working(bone, local);
                self.end_local_edit(bone);
            } else {
                let mut world = self.bones[bone].world;
                channels.clone().for_each(|(channel, mix)| copy_world(&mut world, &source, transfer, channel, mix));
                self.edit_world(bone, world);
            }
        }
    }
}

fn offset_point(world: &Transform, offsets: &[f64; 6]) -> DVec2 {
    world.point(DVec2::new(offsets[Channel::X as usize], offsets[Channel::Y as usize]))
}

/// The angle from the x axis to the y axis, in radians.
fn opening(world: &Transform) -> f64 {
    quick_angle(world.y_axis) - quick_angle(world.x_axis)
}

fn turn_y_axis(world: &mut Transform, radians: f64) {
    world.y_axis = quick_direction(radians).rotate(world.y_axis);
}

fn write_local(local: &mut LocalTransform, channel: Channel, value: f64, share: f64, additive: bool) {
    let current = &mut local[channel.property()];
    *current = match (matches!(channel, Channel::ScaleX | Channel::ScaleY), additive) {
        (true, true) => *current * mix(1.0, value, share),
        (true, false) if *current == 0.0 => *current,
        (false, true) => *current + value * share,
        (_, false) => mix(*current, value, share),
    };
}

#[inline]
fn write_world(world: &mut Transform, channel: Channel, value: f64, share: f64, additive: bool) {
    let moved = |coordinate: f64| if additive { coordinate + value * share } else { mix(coordinate, value, share) };
    let scaled = |axis: DVec2| match axis.length() {
        _ if additive => axis * mix(1.0, value, share),
        0.0 => axis,
        length => axis * (mix(length, value, share) / length),
    };
    match channel {
        Channel::Rotation if additive => world.turn_by(quick_direction(fold_radians(radians(value)) * share)),
        Channel::Rotation => {
            world.turn_by(quick_direction(fold_radians(radians(value) - quick_angle(world.x_axis)) * share))
        }
        Channel::X => world.origin.x = moved(world.origin.x),
        Channel::Y => world.origin.y = moved(world.origin.y),
        Channel::ScaleX => world.x_axis = scaled(world.x_axis),
        Channel::ScaleY => world.y_axis = scaled(world.y_axis),
        Channel::ShearY if additive => turn_y_axis(world, radians(value) * share),
        Channel::ShearY => turn_y_axis(world, fold_radians(radians(value + 90.0) - opening(world)) * share),
    }
}

fn copy_world(world: &mut Transform, source: &Transform, transfer: &ChannelTransfer, channel: Channel, share: f64) {
    let (offset, additive) = (transfer.offsets[channel as usize], transfer.additive);
    let turn_offset = radians(offset) * side(source);
    let value = match channel {
        Channel::Rotation => {
            let own = if additive { 0.0 } else { quick_angle(world.x_axis) };
            return world
                .turn_by(quick_direction(fold_radians(quick_angle(source.x_axis) - own + turn_offset) * share));
        }
        Channel::ShearY if share < 0.0 => return,
        Channel::ShearY => {
            let gap = match additive {
                true => fold_radians(opening(source)) - HALF_TURN / 2.0,
                false => fold_radians(opening(source) - opening(world)),
            };
            return turn_y_axis(world, (gap + turn_offset) * share);
        }
        Channel::X => offset_point(source, &transfer.offsets).x,
        Channel::Y => offset_point(source, &transfer.offsets).y,
        Channel::ScaleX => source.x_axis.length() + offset,
        Channel::ScaleY => source.y_axis.length() + offset,
    };
    write_world(world, channel, value, share, additive);
}
