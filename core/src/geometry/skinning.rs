//! Weighted vertices for drawing, in 32 bits and four vertices at a time.
//!
//! Neighbouring vertices mostly hang on the same bones. So each block of four has one pull for each bone that any of
//! them uses, with a weight of 0 for the others, and a bone's transform is read once for all four.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x2, f64x4, u8x32, u64x2};

use crate::Transform;
use crate::model::{BoneId, Id, Weights};

/// A bone's world axes and origin, each as its x four times and then its y four times.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct BoneMatrix([[f32; 8]; 3]);

impl BoneMatrix {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(simd: S, world: &Transform) -> Self {
        let Transform { x_axis, y_axis, origin } = *world;
        let axes = f64x4::simd_from(simd, [x_axis.x, x_axis.y, y_axis.x, y_axis.y]);
        let (axes, origin) = axes.narrow(f64x4::block_splat(f64x2::simd_from(simd, origin.to_array()))).split();
        Self([spread::<_, 0>(axes), spread::<_, 2>(axes), spread::<_, 0>(origin)])
    }
}

/// One lane four times, and then the next lane four times.
#[inline(always)]
fn spread<S: Simd, const LANE: u8>(lanes: f32x4<S>) -> [f32; 8] {
    let bytes = u8x32::from_fn(lanes.simd, |byte| 4 * (LANE + byte as u8 / 16) + byte as u8 % 4);
    *f32x8::block_splat(lanes).swizzle_dyn_within_blocks(bytes)
}

/// One bone's share in four vertices.
#[derive(Clone, Copy, Debug, Default)]
struct Pull {
    /// The points in the bone's space, already times the weights.
    xs: [f32; 4],
    ys: [f32; 4],
    weights: [f32; 4],
    bone: u32,
    ends_block: bool,
}

/// The weights of a mesh.
#[derive(Debug)]
pub(crate) struct Skinning {
    /// Every block has at least one.
    pulls: Box<[Pull]>,
    /// By pull: which pair of a deform's offsets moves each point.
    deform_pairs: Box<[[u32; 4]]>,
    pub deform_pair_count: usize,
}

/// How many bones' latest pulls are remembered while loading. A bone that is forgotten only costs one more pull.
const REMEMBERED_BONES: usize = 256;

impl Skinning {
    pub(crate) fn new(weights: &Weights) -> Self {
        let vertex_count = weights.vertex_count();
        let (mut pulls, mut deform_pairs) =
            (Vec::<Pull>::with_capacity(vertex_count), Vec::with_capacity(vertex_count));
        let mut latest_pulls = [0; REMEMBERED_BONES];
        for block in (0..vertex_count).step_by(4) {
            let first_pull = pulls.len();
            for vertex in block..vertex_count.min(block + 4) {
                let (lane, indices) = (vertex % 4, weights.of_vertex(vertex));
                for (influence, index) in weights.influences[indices.clone()].iter().zip(indices) {
                    let (bone, weight) = (influence.bone.to_index() as u32, influence.weight as f32);
                    let latest: &mut u32 = &mut latest_pulls[bone as usize % REMEMBERED_BONES];
                    let has_room = |pull: &Pull| pull.bone == bone && pull.weights[lane] == 0.0;
                    if (*latest as usize) < first_pull || !pulls.get(*latest as usize).is_some_and(has_room) {
                        *latest = pulls.len() as u32;
                        pulls.push(Pull { bone, ..Pull::default() });
                        deform_pairs.push([0; 4]);
                    }
                    let pull = &mut pulls[*latest as usize];
                    [pull.xs[lane], pull.ys[lane]] = (influence.point.as_vec2() * weight).into();
                    pull.weights[lane] = weight;
                    deform_pairs[*latest as usize][lane] =
                        if weights.deforms_each_influence { index } else { vertex } as u32;
                }
            }
            if pulls.len() == first_pull {
                pulls.push(Pull::default());
                deform_pairs.push([0; 4]);
            }
            pulls.last_mut().into_iter().for_each(|pull| pull.ends_block = true);
        }

        let pair_count = if weights.deforms_each_influence { weights.influences.len() } else { vertex_count };
        Self { pulls: pulls.into(), deform_pairs: deform_pairs.into(), deform_pair_count: pair_count.max(1) }
    }

    /// The bones that it uses, most of them many times over.
    pub(crate) fn bones(&self) -> impl Iterator<Item = BoneId> {
        self.pulls.iter().map(|pull| BoneId::from_index(pull.bone as usize))
    }

    /// Hands over the world positions of each block: four xs, then four ys. `matrices` is by bone.
    ///
    /// Each lane sums its own terms in the order of the pulls, so the bits are the same at every SIMD width.
    #[inline(always)]
    pub(crate) fn skin<S: Simd, Block>(
        &self,
        simd: S,
        matrices: &[BoneMatrix],
        offsets: Option<&[[f32; 2]]>,
        blocks: impl Iterator<Item = Block>,
        mut write: impl FnMut(f32x8<S>, Block),
    ) {
        let (mut pulls, mut deform_pairs) = (self.pulls.iter(), self.deform_pairs.iter());
        for block in blocks {
            let mut sum = f32x8::splat(simd, 0.0);
            for pull in &mut pulls {
                let weights = f32x4::load_array_ref(simd, &pull.weights);
                let (mut xs, mut ys) = (f32x4::load_array_ref(simd, &pull.xs), f32x4::load_array_ref(simd, &pull.ys));
                if let Some(offsets) = offsets
                    && let Some(pairs) = deform_pairs.next()
                {
                    let pair = |lane: usize| bytemuck::cast::<_, u64>(offsets[pairs[lane] as usize]);
                    let first: f32x4<S> = u64x2::simd_from(simd, [pair(0), pair(1)]).bitcast();
                    let (x_moves, y_moves) =
                        first.deinterleave(u64x2::simd_from(simd, [pair(2), pair(3)]).bitcast::<f32x4<S>>());
                    (xs, ys) = (xs + x_moves * weights, ys + y_moves * weights);
                }
                let BoneMatrix([x_axis, y_axis, origin]) = &matrices[pull.bone as usize];
                sum += times(xs, x_axis) + times(ys, y_axis) + times(weights, origin);
                if pull.ends_block {
                    break;
                }
            }
            write(sum, block);
        }
    }
}

#[inline(always)]
fn times<S: Simd>(lanes: f32x4<S>, column: &[f32; 8]) -> f32x8<S> {
    f32x8::block_splat(lanes) * f32x8::load_array_ref(lanes.simd, column)
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use crate::simd::with_simd;
    use glam::{DVec2, Vec2};
    use ossein_particles::Mulberry32;

    use super::*;
    use crate::model::Influence;

    #[test]
    fn agrees_with_the_plain_weighted_sum_and_has_the_same_bits_at_every_width() {
        let mut random = Mulberry32::new(5);
        let mut within = |size: f64| (random.unit() * 2.0 - 1.0) * size;
        let worlds = [(); 7].map(|()| Transform::from_array([2.0, 2.0, 2.0, 2.0, 300.0, 300.0].map(&mut within)));
        let mut influence = |bone, count| {
            let point = DVec2::new(within(100.0), within(100.0));
            Influence { bone: BoneId::from_index(bone % 7), point, weight: 1.0 / f64::from(count) }
        };
        // Some vertices have no bone, a whole block of them among those, and some have one bone twice.
        let counts: Vec<u32> = (0..61).map(|vertex| if vertex < 4 { 0 } else { vertex % 10 }).collect();
        let pulls = counts
            .iter()
            .enumerate()
            .flat_map(|(vertex, &count)| (0..count as usize).map(move |pull| (vertex + 3 * pull, count)));
        let influences: Box<[_]> = pulls.map(|(bone, count)| influence(bone, count)).collect();
        let offsets: Vec<_> = influences.iter().map(|_| [within(20.0) as f32, within(20.0) as f32]).collect();

        for (deforms_each_influence, is_deformed) in [(false, false), (false, true), (true, true)] {
            let weights = Weights::new(&counts, influences.clone(), deforms_each_influence);
            let skinning = Skinning::new(&weights);
            let matrices = worlds.map(|world| with_simd!(Level::new(), simd => BoneMatrix::new(simd, &world)));
            let [narrow, wide] = [Level::baseline(), Level::new()].map(|level| -> Vec<f32> {
                let (mut positions, offsets) = (Vec::new(), is_deformed.then_some(&offsets[..]));
                with_simd!(level, simd => skinning.skin(simd, &matrices, offsets, 0..16, |block, _| positions.extend((0..4).flat_map(|lane| [block[lane], block[4 + lane]]))));
                positions
            });
            assert_eq!((narrow.len(), &narrow), (2 * 64, &wide));
            for (vertex, &position) in wide.as_chunks().0[..counts.len()].iter().enumerate() {
                let pulled = |index: usize| {
                    let Influence { bone, point, weight } = weights.influences[index];
                    let offset = Vec2::from(offsets[if deforms_each_influence { index } else { vertex }]).as_dvec2();
                    worlds[bone.to_index()].point(point + offset * f64::from(is_deformed)) * weight
                };
                let plain: DVec2 = weights.of_vertex(vertex).map(pulled).sum();
                // A few units in the last place of a 32-bit number near 500.
                assert!(Vec2::from(position).as_dvec2().distance(plain) < 1.5e-4, "{position:?} against {plain}");
            }
        }
    }
}
