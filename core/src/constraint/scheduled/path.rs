//! Bones at stations along a path, whose gaps scale with the bones.
//!
//! Each step is a short loop over all the bones, so that the CPU has several roots and divisions under way at once.

use glam::DVec2;
use hashbrown::HashSet;

use super::stations::{Route, Station, Walker};
use super::{Solve, fold_radians, side};
use crate::Transform;
use crate::geometry::Posed;
use crate::math::{mix, quick_angle, quick_direction};
use crate::model::{BoneId, Content, Edition, Id, LiveValues, PathFollow, PathRotation, Spacing};
use crate::skeleton::rescaled::radians;

#[derive(Debug, Default)]
pub(in crate::constraint) struct Memory {
    route: Route,
    /// One for each bone, and one more for where the last one ends.
    riders: Vec<Rider>,
    /// The editor never lists a bone twice. If a file does, the bones are moved one at a time.
    has_repeats: bool,
}

/// A bone on its way to the path.
#[derive(Clone, Copy, Debug)]
struct Rider {
    world: Transform,
    setup_length: f64,
    /// The length of its x axis, as it came.
    scale: f64,
    /// From its station to the next.
    gap: f64,
    station: Station,
    point: DVec2,
}

impl Solve<'_> {
    #[inline(always)]
    pub(super) fn follow_path(
        &mut self,
        follow: &PathFollow,
        bones: &[BoneId],
        &[position, spacing, mix_rotate, mix_x, mix_y, ..]: &LiveValues,
        Memory { route, riders, has_repeats }: &mut Memory,
    ) {
        let Some(attachment) = self.wardrobe.shown(self.pose, follow.slot).map(|id| &self.model.attachments[id]) else {
            return;
        };
        let Content::Path { closed, fixed_lengths } = &attachment.content else { return };
        if [mix_rotate, mix_x, mix_y] == [0.0; 3] {
            return;
        }
        let points = Posed::outline(self.model, self.pose, &self.bones, attachment);
        let Some(length) = route.measure(points, *closed, fixed_lengths.as_deref()) else { return };

        if riders.is_empty() {
            let lengths = bones.iter().map(|&bone| self.length_of(bone));
            riders.extend(lengths.chain([0.0]).map(Rider::new));
            *has_repeats = bones.iter().collect::<HashSet<_>>().len() < bones.len();
        }
        let states = self.bones.states();
        for (rider, bone) in riders.iter_mut().zip(bones) {
            rider.scale = states[bone.to_index()].world.x_axis.length();
        }
        set_gaps(&mut riders[..bones.len()], follow, spacing, length, self.edition);

        let mut walker = Walker::new(route, *closed, fixed_lengths.is_none(), self.edition);
        let mut distance = if follow.position_is_fraction { position * length } else { position };
        for rider in riders.iter_mut() {
            rider.station = walker.station(distance);
            distance += rider.gap;
        }
        for rider in riders.iter_mut() {
            rider.point = route.point(rider.station);
        }

        let offset = radians(follow.offset_degrees) * side(&self.bones[self.model.slots[follow.slot].bone].world);
        let (mut first, at_once) = (0, if *has_repeats { 1 } else { bones.len() });
        while first < bones.len() {
            let (bones, riders) = (&bones[first..first + at_once], &mut riders[first..=first + at_once]);
            let states = self.bones.states();
            riders.iter_mut().zip(bones).for_each(|(rider, bone)| rider.world = states[bone.to_index()].world);
            if follow.rotate == PathRotation::ChainScale {
                stretch(riders, follow, mix_rotate);
            }
            if mix_rotate > 0.0 {
                turn(riders, route, follow, offset, mix_rotate);
            }
            for (&bone, Rider { world, point, .. }) in bones.iter().zip(riders) {
                let origin = world.origin + (*point - world.origin) * DVec2::new(mix_x, mix_y);
                self.edit_world(bone, Transform { origin, ..*world });
            }
            first += at_once;
        }
    }
}

impl Rider {
    fn new(setup_length: f64) -> Self {
        let station = Station::On(0, 0.0);
        Self { world: Transform::ZERO, setup_length, scale: 0.0, gap: 0.0, station, point: DVec2::ZERO }
    }

    #[inline(always)]
    fn is_short(&self, follow: &PathFollow) -> bool {
        self.setup_length < 1e-5 && follow.spacing != Spacing::Percent
    }

    #[inline(always)]
    fn world_length(&self, follow: &PathFollow) -> f64 {
        if self.is_short(follow) { 0.0 } else { self.setup_length.abs() * self.scale }
    }
}

#[inline(always)]
fn set_gaps(riders: &mut [Rider], follow: &PathFollow, spacing: f64, path_length: f64, edition: Edition) {
    match follow.spacing {
        Spacing::Percent => riders.iter_mut().for_each(|rider| rider.gap = spacing * path_length),
        Spacing::Length | Spacing::Fixed => {
            let own_share = f64::from(follow.spacing == Spacing::Length);
            let is_limited = follow.spacing == Spacing::Length && edition == Edition::V43;
            for rider in riders {
                let gap = rider.setup_length * own_share + spacing;
                let gap = if is_limited { gap.max(0.0) } else { gap } * rider.scale;
                rider.gap = if rider.is_short(follow) { spacing } else { gap };
            }
        }
        Spacing::Proportional => {
            let gap_count = riders.len().saturating_sub(usize::from(follow.rotate == PathRotation::Tangent));
            let total: f64 = riders[..gap_count].iter().map(|rider| rider.world_length(follow)).sum();
            for rider in riders {
                rider.gap = match (rider.is_short(follow), total > 0.0) {
                    (true, true) => spacing * spacing * path_length / total,
                    (false, true) => rider.world_length(follow) * spacing * path_length / total,
                    (true, false) => spacing * path_length / (gap_count + 1) as f64,
                    (false, false) => 0.0,
                };
            }
        }
    }
}

/// Makes each bone reach the next one's station.
#[inline(always)]
fn stretch(riders: &mut [Rider], follow: &PathFollow, share: f64) {
    for next in 1..riders.len() {
        let (chord, length) = (riders[next].point - riders[next - 1].point, riders[next - 1].world_length(follow));
        if length != 0.0 {
            riders[next - 1].world.x_axis *= mix(1.0, chord.length() / length, share);
        }
    }
}

/// Points each bone along the path, and then on by `offset` radians.
#[inline(always)]
fn turn(riders: &mut [Rider], route: &Route, follow: &PathFollow, offset: f64, share: f64) {
    let offset_turn = quick_direction(offset);
    // Each bone then starts at the tip of the one before, not on the path.
    let is_linked = follow.rotate == PathRotation::Chain && follow.offset_degrees == 0.0;
    let Some((mut rider, later)) = riders.split_first_mut() else { return };
    for next in later {
        let (chord, x_axis) = (next.point - rider.point, rider.world.x_axis);
        let pointing = match follow.rotate {
            PathRotation::Tangent => route.tangent(rider.station),
            _ if rider.gap == 0.0 => route.tangent(next.station),
            _ => chord,
        };
        let turn = turn_between(x_axis, pointing);
        if is_linked {
            next.point += (turn.rotate(x_axis) * rider.setup_length - chord) * share;
        }
        rider.world.turn_by(match share {
            1.0 if offset == 0.0 => turn,
            1.0 => turn.rotate(offset_turn),
            _ => share_of_turn(x_axis, pointing, offset, share),
        });
        rider = next;
    }
}

/// The unit vector of the angle from one vector to another.
#[inline(always)]
fn turn_between(from: DVec2, to: DVec2) -> DVec2 {
    let turn = DVec2::new(from.dot(to), from.perp_dot(to));
    let length = turn.length();
    if length > 1e-100 { turn / length } else { share_of_turn(from, to, 0.0, 1.0) }
}

#[inline(never)]
fn share_of_turn(from: DVec2, to: DVec2, offset: f64, share: f64) -> DVec2 {
    quick_direction(fold_radians(quick_angle(to) - quick_angle(from) + offset) * share)
}
