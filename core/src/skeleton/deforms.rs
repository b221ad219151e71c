//! How a pose deforms vertices.
//!
//! However they are faded and layered, offsets are a weighted sum of keys. So a pose keeps only the terms of that sum,
//! and they are added up by whatever needs the vertices. That keeps a player small, and costs nothing off screen.

mod snapshot;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::model::{DeformId, Id, Model, Run};

#[derive(Clone, Debug, Default)]
pub(crate) struct Deforms {
    /// By deform: the place in `terms` of its latest term, or [`NONE`].
    latest: Vec<u32>,
    terms: Vec<Term>,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Term {
    deform: DeformId,
    run: Run,
    weight: f32,
    /// The term of the same deform that came before it.
    earlier: u32,
}

/// The offsets of one deform, x and y in turn.
#[derive(Clone, Copy)]
pub(crate) struct Offsets<'a> {
    terms: &'a [Term],
    latest: u32,
    numbers: &'a [f32],
}

impl Deforms {
    pub(crate) fn new(model: &Model) -> Self {
        // Two keys of each of two animations, so that a first fade does not allocate.
        let most_terms = 4 * model.animations.iter().map(|animation| animation.deform_count()).max().unwrap_or(0);
        Self { latest: vec![NONE; model.deform_count], terms: Vec::with_capacity(most_terms) }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.terms.drain(..).for_each(|term| self.latest[term.deform] = NONE);
    }

    #[inline]
    pub(crate) fn add(&mut self, deform: DeformId, run: Run, weight: f64) {
        let earlier = std::mem::replace(&mut self.latest[deform], self.terms.len() as u32);
        self.terms.push(Term { deform, run, weight: weight as f32, earlier });
    }

    #[inline]
    pub(crate) fn forget(&mut self, deform: DeformId) {
        self.latest[deform] = NONE;
    }

    /// Multiplies the first `count` offsets so far by a share, and makes the rest 0.
    #[inline]
    pub(crate) fn keep(&mut self, deform: DeformId, share: f64, count: u32) {
        if share == 0.0 {
            return self.forget(deform);
        }
        let mut place = self.latest[deform];
        while let Some(term) = self.terms.get_mut(place as usize) {
            term.weight *= share as f32;
            term.run.count = term.run.count.min(count.saturating_sub(term.run.first_offset));
            place = term.earlier;
        }
    }

    /// Those of the first of these deforms that has been keyed.
    #[inline]
    pub(crate) fn offsets<'a>(&'a self, model: &'a Model, deforms: [Option<DeformId>; 2]) -> Option<Offsets<'a>> {
        let keyed =
            |deform: Option<DeformId>| self.latest.get(deform?.to_index()).copied().filter(|&term| term != NONE);
        let latest = keyed(deforms[0]).or_else(|| keyed(deforms[1]))?;
        Some(Offsets { terms: &self.terms, latest, numbers: &model.deform_numbers })
    }
}

impl<'a> Offsets<'a> {
    /// Each term's first offset, its numbers and its weight.
    #[inline(always)]
    fn terms(self) -> impl Iterator<Item = (usize, &'a [f32], f32)> {
        let terms =
            std::iter::successors(self.terms.get(self.latest as usize), |term| self.terms.get(term.earlier as usize));
        terms.map(move |Term { run, weight, .. }| {
            (run.first_offset as usize, &self.numbers[run.first_number as usize..][..run.count as usize], *weight)
        })
    }

    pub(crate) fn get(self, index: usize) -> f64 {
        let part = |(first, numbers, weight): (usize, &[f32], f32)| {
            numbers.get(index.wrapping_sub(first)).map_or(0.0, |&number| f64::from(number) * f64::from(weight))
        };
        self.terms().map(part).sum()
    }

    /// None of them is further from 0 than this.
    pub(crate) fn largest(self) -> f64 {
        // Without their signs, numbers are in the order of their bits, and integers are compared many at a time.
        let largest =
            |numbers: &[f32]| numbers.iter().map(|number| number.abs().to_bits()).max().map_or(0.0, f32::from_bits);
        self.terms().map(|(_, numbers, weight)| f64::from(largest(numbers)) * f64::from(weight.abs())).sum()
    }

    /// Writes as many of them as there is room for.
    #[inline(always)]
    pub(crate) fn write_to<S: Simd>(self, simd: S, offsets: &mut [f32]) {
        offsets.fill(0.0);
        for (first, numbers, weight) in self.terms() {
            let offsets = offsets.get_mut(first..).unwrap_or_default();
            let count = offsets.len().min(numbers.len());
            let (blocks, rest) = offsets[..count].as_chunks_mut::<8>();
            let (number_blocks, last_numbers) = numbers[..count].as_chunks();
            for (block, numbers) in blocks.iter_mut().zip(number_blocks) {
                *block = *(f32x8::load_array_ref(simd, block) + f32x8::load_array_ref(simd, numbers) * weight);
            }
            rest.iter_mut().zip(last_numbers).for_each(|(offset, number)| *offset += number * weight);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::simd::with_simd;

    #[test]
    fn runs_add_up_in_blocks_as_they_do_one_offset_at_a_time() {
        let mut model = Model::new();
        let (deform, numbers) = (model.add_deform(), Vec::from_iter((1..20u8).map(f32::from)));
        let runs = [5, 14].map(|first| model.add_run(first, numbers.iter().copied()));
        let mut deforms = Deforms::new(&model);
        runs.into_iter().for_each(|run| deforms.add(deform, run, 0.5));
        let number = |index: usize, first: usize| numbers.get(index.wrapping_sub(first)).unwrap_or(&0.0);
        let plain: [f32; 30] = std::array::from_fn(|index| (number(index, 5) + number(index, 14)) / 2.0);
        for level in [Level::baseline(), Level::new()] {
            let (offsets, mut written) = (deforms.offsets(&model, [Some(deform), None]).unwrap(), [9.0; 30]);
            with_simd!(level, simd => offsets.write_to(simd, &mut written));
            assert_eq!(written, plain);
        }
    }

    #[test]
    fn offsets_are_the_weighted_sum_of_what_is_kept() {
        let mut model = Model::new();
        let deform = model.add_deform();
        let [early, late] = [(0, [2.0, 4.0]), (1, [8.0, 16.0])].map(|(first, numbers)| model.add_run(first, numbers));
        let mut deforms = Deforms::new(&model);
        assert!(deforms.offsets(&model, [Some(deform), None]).is_none());

        deforms.add(deform, late, 1.0);
        deforms.keep(deform, 0.25, 2);
        deforms.add(deform, early, 0.5);
        let (offsets, mut written) = (deforms.offsets(&model, [None, Some(deform)]).unwrap(), [9.0; 3]);
        with_simd!(Level::new(), simd => offsets.write_to(simd, &mut written));
        assert_eq!((written, [0, 1, 2].map(|index| offsets.get(index))), ([1.0, 4.0, 0.0], [1.0, 4.0, 0.0]));
    }
}
