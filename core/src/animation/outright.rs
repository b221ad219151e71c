//! Laying an animation's plain numbers at full weight. Most frames do little else, so it is planned at load.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::polylines::Moment;
use crate::BoneProperty;
use crate::model::{Component, Family, Id, Keyed, Target};
use crate::skeleton::{Pose, SlotPose};

const NUMBERS_PER_BONE: usize = BoneProperty::ALL.len();
const CHANNELS_PER_TINT: usize = 8;

/// Some components, sorted by how they are best written. It holds from time 0 on.
#[derive(Debug, Default)]
pub(crate) struct Outright {
    bones: Vec<Block>,
    colors: Vec<Block>,
    /// Places as in a [`Block`], each with its value.
    fixed_bones: Vec<(u32, f64)>,
    fixed_colors: Vec<(u32, f32)>,
    /// The places of the components that are left to be laid one by one.
    pub others: Vec<u32>,
}

/// Four numbers, each of which becomes its base plus its gain times the value of its line.
#[derive(Debug)]
struct Block {
    lines: [u32; 4],
    /// Among all the numbers of the bones, or all the channels of the slots' tints.
    places: [u32; 4],
    bases: [f64; 4],
    gains: [f64; 4],
}

impl Outright {
    /// `is_alone` says whether a component is the only one with its target.
    pub(crate) fn new(components: &[Component], is_alone: impl Fn(&Component) -> bool) -> Self {
        let mut plan = Self { bones: Vec::with_capacity(components.len().div_ceil(4)), ..Self::default() };
        let (mut bone_lane, mut color_lane) = (0, 0);
        for (component @ &Component { target, family, keyed, setup, .. }, index) in components.iter().zip(0..) {
            match target {
                _ if !is_alone(component) => plan.others.push(index),
                Target::Bone(bone, property) => {
                    let place = (bone.to_index() * NUMBERS_PER_BONE + property as usize) as u32;
                    // Adding a negative zero changes no bit.
                    let rule = if family == Family::Factor { [-0.0, setup] } else { [setup, 1.0] };
                    match keyed {
                        Keyed::Line(line) => add_lane(&mut plan.bones, &mut bone_lane, line, place, rule),
                        Keyed::Fixed(value) => plan.fixed_bones.push((place, component.outright(value.into()))),
                    }
                }
                Target::Color(slot, channel) if component.is_limited() => {
                    let place = (slot.to_index() * CHANNELS_PER_TINT + usize::from(channel)) as u32;
                    match keyed {
                        Keyed::Line(line) => add_lane(&mut plan.colors, &mut color_lane, line, place, [setup, 1.0]),
                        Keyed::Fixed(value) => plan.fixed_colors.push((place, component.outright(value.into()) as f32)),
                    }
                }
                _ => plan.others.push(index),
            }
        }
        plan
    }

    /// Writes all but the [`others`](Self::others). Numbers whose first keys are still to come get their values in
    /// `setup`, or are left alone without it.
    #[inline(always)]
    pub(super) fn write<S: Simd>(&self, simd: S, moment: Moment<'_>, pose: &mut Pose, setup: Option<&Pose>) {
        let numbers: &mut [f64] = bytemuck::cast_slice_mut(&mut pose.bones);
        self.fixed_bones.iter().for_each(|&(place, value)| numbers[place as usize] = value);
        for Block { lines, places, bases, gains } in &self.bones {
            let keyed = moment.four_values(simd, lines);
            let mut values = keyed * f64x4::load_array_ref(simd, gains) + f64x4::load_array_ref(simd, bases);
            let has_started = keyed.simd_eq(keyed);
            if has_started.any_false() {
                let under: &[f64] = setup.map_or(numbers, |setup| bytemuck::cast_slice(&setup.bones));
                values = has_started.select(values, f64x4::from_fn(simd, |lane| under[places[lane] as usize]));
            }
            for lane in 0..4 {
                numbers[places[lane] as usize] = values[lane];
            }
        }
        if self.colors.is_empty() && self.fixed_colors.is_empty() {
            return;
        }
        let slots = pose.slots.items_mut();
        self.fixed_colors.iter().for_each(|&(place, value)| *channel_mut(slots, place) = value);
        for Block { lines, places, bases, .. } in &self.colors {
            let (keyed, mut under) = (moment.four_values(simd, lines), f64x4::load_array_ref(simd, bases));
            let mut values = limited(under + (keyed - under));
            let has_started = keyed.simd_eq(keyed);
            if has_started.any_false() {
                if setup.is_none() {
                    under = f64x4::from_fn(simd, |lane| (*channel_mut(slots, places[lane])).into());
                }
                values = has_started.select(values, under);
            }
            let values = values.narrow(values);
            for lane in 0..4 {
                *channel_mut(slots, places[lane]) = values[lane];
            }
        }
    }
}

#[inline(always)]
fn channel_mut(slots: &mut [SlotPose], place: u32) -> &mut f32 {
    &mut slots[place as usize / CHANNELS_PER_TINT].tint.channels_mut()[place as usize % CHANNELS_PER_TINT]
}

/// The lanes that are still free repeat the first, so that every block is full.
#[inline]
fn add_lane(blocks: &mut Vec<Block>, free_lane: &mut usize, line: u32, place: u32, [base, gain]: [f64; 2]) {
    match (blocks.last_mut(), *free_lane) {
        (Some(block), lane @ 1..4) => {
            (block.lines[lane], block.places[lane], block.bases[lane], block.gains[lane]) = (line, place, base, gain)
        }
        _ => blocks.push(Block { lines: [line; 4], places: [place; 4], bases: [base; 4], gains: [gain; 4] }),
    }
    *free_lane = (*free_lane + 1) % 4;
}

/// To [0, 1], with the bits of `f64::clamp`.
#[inline(always)]
fn limited<S: Simd>(values: f64x4<S>) -> f64x4<S> {
    let (zero, one) = (f64x4::splat(values.simd, 0.0), f64x4::splat(values.simd, 1.0));
    values.simd_gt(one).select(one, values.simd_lt(zero).select(zero, values))
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::animation::PolylineWriter;
    use crate::math::Tint;
    use crate::simd::with_simd;
    use crate::skeleton::Shown;
    use crate::{Color, LocalTransform};

    fn pose_of(number: f64) -> Pose {
        let bone: LocalTransform = bytemuck::cast([number; NUMBERS_PER_BONE]);
        let color = Color::from_f64([number; 4]);
        let mut pose = Pose { bones: vec![bone; 2], ..Pose::default() };
        (0..2).for_each(|_| pose.slots.push(SlotPose { tint: Tint::new(color, Some(color)), shown: Shown::Nothing }));
        pose
    }

    #[test]
    fn blocks_give_the_bits_of_laying_one_by_one_before_and_after_the_first_keys() {
        let (setup, mut lines) = (pose_of(0.375), PolylineWriter::default());
        let bones = BoneProperty::ALL.map(|property| {
            let is_scale = matches!(property, BoneProperty::ScaleX | BoneProperty::ScaleY);
            (Target::Bone(Id::from_index(1), property), if is_scale { Family::Factor } else { Family::Offset })
        });
        let colors = (0..7).map(|channel| (Target::Color(Id::from_index(1), channel), Family::Limited));
        let components = Vec::from_iter(bones.into_iter().chain(colors).zip(0u8..).map(|((target, family), index)| {
            let (start, line) = (f32::from(index % 3), lines.line_count() as u32);
            lines.add_line(|points| points.extend([[start, -0.7], [start + 2.0, 0.3 * f32::from(index)]]));
            let keyed = if index % 5 == 0 { Keyed::Fixed(1.7) } else { Keyed::Line(line) };
            Component { target, family, channel: Id::from_index(0), setup: setup.number(target), keyed }
        }));
        let (lines, plan) = (lines.finish(4.0), Outright::new(&components, |_| true));
        assert!(plan.others.is_empty());

        for time in [0.0, 0.3, 1.0, 1.9, 2.6, 9.0] {
            for (level, restores) in
                [Level::baseline(), Level::new()].into_iter().flat_map(|level| [(level, false), (level, true)])
            {
                let (moment, mut pose) = (lines.at(time), pose_of(0.625));
                with_simd!(level, simd => plan.write(simd, moment, &mut pose, restores.then_some(&setup)));
                for component in &components {
                    let mut plain = pose_of(if restores { 0.375 } else { 0.625 });
                    component
                        .value_at(&moment)
                        .into_iter()
                        .for_each(|value| plain.set_number(component.target, component.outright(value)));
                    assert_eq!(
                        pose.number(component.target),
                        plain.number(component.target),
                        "{component:?} at {time}"
                    );
                }
            }
        }
    }
}
