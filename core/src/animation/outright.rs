//! Laying an animation's plain numbers at full weight. Most frames do little else, so it is planned at load.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::polylines::Moment;
use crate::BoneProperty;
use crate::model::{Component, Family, Id, Keyed, Target};
use crate::skeleton::Pose;

const NUMBERS_PER_BONE: usize = BoneProperty::ALL.len();
const CHANNELS_PER_TINT: usize = 8;

/// Some components, sorted by how they are best written. It holds from time 0 on.
#[derive(Debug, Default)]
pub(crate) struct Outright {
    bones: Vec<Block>,
    colors: Vec<Block>,
    fixed: Vec<(Target, f64)>,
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
    /// `is_regular` says whether a component is keyed from time 0 on, and is the only one with its target.
    pub(crate) fn new(components: &[Component], is_regular: impl Fn(&Component) -> bool) -> Self {
        let mut plan = Self { bones: Vec::with_capacity(components.len().div_ceil(4)), ..Self::default() };
        let (mut bone_lane, mut color_lane) = (0, 0);
        for (component @ &Component { target, family, keyed, setup, .. }, index) in components.iter().zip(0..) {
            match (keyed, target) {
                _ if !is_regular(component) => plan.others.push(index),
                (Keyed::Fixed(value), _) => plan.fixed.push((target, component.outright(value.into()))),
                (Keyed::Line(line), Target::Bone(bone, property)) => {
                    // Adding a negative zero changes no bit.
                    let rule = if family == Family::Factor { [-0.0, setup] } else { [setup, 1.0] };
                    let place = bone.to_index() * NUMBERS_PER_BONE + property as usize;
                    add_lane(&mut plan.bones, &mut bone_lane, line, place, rule);
                }
                (Keyed::Line(line), Target::Color(slot, channel)) if component.is_limited() => {
                    let place = slot.to_index() * CHANNELS_PER_TINT + usize::from(channel);
                    add_lane(&mut plan.colors, &mut color_lane, line, place, [setup, 1.0]);
                }
                _ => plan.others.push(index),
            }
        }
        plan
    }

    /// Writes all but the [`others`](Self::others).
    #[inline(always)]
    pub(super) fn write<S: Simd>(&self, simd: S, moment: Moment<'_>, pose: &mut Pose) {
        let numbers: &mut [f64] = bytemuck::cast_slice_mut(&mut pose.bones);
        for Block { lines, places, bases, gains } in &self.bones {
            let keyed = moment.four_values(simd, lines);
            let values = keyed * f64x4::load_array_ref(simd, gains) + f64x4::load_array_ref(simd, bases);
            for lane in 0..4 {
                numbers[places[lane] as usize] = values[lane];
            }
        }
        if !self.colors.is_empty() {
            let slots = pose.slots.items_mut();
            for Block { lines, places, bases, .. } in &self.colors {
                let (keyed, setup) = (moment.four_values(simd, lines), f64x4::load_array_ref(simd, bases));
                let values = limited(setup + (keyed - setup));
                let values = values.narrow(values);
                for lane in 0..4 {
                    let place = places[lane] as usize;
                    slots[place / CHANNELS_PER_TINT].tint.channels_mut()[place % CHANNELS_PER_TINT] = values[lane];
                }
            }
        }
        for &(target, value) in &self.fixed {
            pose.set_number(target, value);
        }
    }
}

/// The lanes that are still free repeat the first, so that every block is full.
#[inline]
fn add_lane(blocks: &mut Vec<Block>, free_lane: &mut usize, line: u32, place: usize, [base, gain]: [f64; 2]) {
    let place = place as u32;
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
