//! Weighted vertices for drawing, in 32 bits and four lanes at a time.

use glam::{Vec2, Vec4, Vec4Swizzles};
use hashbrown::HashMap;

use crate::Transform;
use crate::model::{BoneId, Weights};

/// A bone's world transform, laid out for skinning.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoneMatrix {
    /// The x axis, then the y axis.
    axes: Vec4,
    /// The origin, then zeros.
    origin: Vec4,
}

impl From<Transform> for BoneMatrix {
    #[inline]
    fn from(Transform { x_axis, y_axis, origin }: Transform) -> Self {
        let axes = Vec4::from((x_axis.as_vec2(), y_axis.as_vec2()));
        Self { axes, origin: Vec4::from((origin.as_vec2(), Vec2::ZERO)) }
    }
}

/// One bone's share in one vertex.
#[derive(Clone, Copy, Debug)]
struct Pull {
    /// (x, x, y, y), already times the weight.
    point: Vec4,
    weight: f32,
    /// Its bone's place in [`Skinning::bones`].
    matrix: u32,
}

/// The weights of a mesh.
#[derive(Debug)]
pub(crate) struct Skinning {
    /// The bones that it uses, each once.
    pub bones: Box<[BoneId]>,
    pull_counts: Box<[u32]>,
    pulls: Box<[Pull]>,
    deforms_each_pull: bool,
}

impl Skinning {
    pub(crate) fn new(weights: &Weights) -> Self {
        let (mut bones, mut places) = (Vec::new(), HashMap::new());
        let pulls = weights.influences.iter().map(|influence| {
            let point = (influence.point * influence.weight).as_vec2();
            let matrix = *places.entry(influence.bone).or_insert_with(|| {
                bones.push(influence.bone);
                bones.len() as u32 - 1
            });
            Pull { point: Vec4::new(point.x, point.x, point.y, point.y), weight: influence.weight as f32, matrix }
        });
        let pulls = pulls.collect();
        let deforms_each_pull = weights.deforms_each_influence;
        Self { bones: bones.into(), pull_counts: weights.counts().collect(), pulls, deforms_each_pull }
    }

    /// The world position of each vertex. `matrices` has the transform of each of [`Self::bones`].
    #[inline]
    pub(crate) fn positions<'a>(&'a self, matrices: &'a [BoneMatrix]) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.pulls_by_vertex().map(|pulls| blend(pulls, matrices, |pull| pull.point))
    }

    /// The same, with a deform's offsets.
    #[inline]
    pub(crate) fn deformed_positions<'a>(
        &'a self,
        matrices: &'a [BoneMatrix],
        offsets: &'a [[f64; 2]],
    ) -> impl ExactSizeIterator<Item = [f32; 2]> {
        let mut next_pull = 0;
        self.pulls_by_vertex().enumerate().map(move |(vertex, pulls)| {
            blend(pulls, matrices, |pull| {
                let [x, y] = offsets[if self.deforms_each_pull { next_pull } else { vertex }];
                next_pull += 1;
                pull.point + Vec4::new(x as f32, x as f32, y as f32, y as f32) * pull.weight
            })
        })
    }

    #[inline]
    fn pulls_by_vertex(&self) -> impl ExactSizeIterator<Item = &[Pull]> {
        let mut rest = &*self.pulls;
        self.pull_counts.iter().map(move |&count| {
            let pulls;
            (pulls, rest) = rest.split_at(count as usize);
            pulls
        })
    }
}

/// Each lane sums its own terms in file order, so the bits are the same with SIMD and without.
#[inline]
fn blend(pulls: &[Pull], matrices: &[BoneMatrix], mut point_of: impl FnMut(&Pull) -> Vec4) -> [f32; 2] {
    let sum = pulls.iter().fold(Vec4::ZERO, |sum, pull| {
        let matrix = &matrices[pull.matrix as usize];
        sum + (matrix.axes * point_of(pull) + matrix.origin * pull.weight)
    });
    (sum + sum.zwzw()).xy().to_array()
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use ossein_particles::Mulberry32;

    use super::*;
    use crate::model::{Id, Influence};

    #[test]
    fn agrees_with_the_plain_weighted_sum() {
        let mut random = Mulberry32::new(5);
        let mut within = |size: f64| (random.unit() * 2.0 - 1.0) * size;
        let worlds = [(); 7].map(|()| Transform::from_array([2.0, 2.0, 2.0, 2.0, 300.0, 300.0].map(&mut within)));
        let mut influence = |bone, count| {
            let point = DVec2::new(within(100.0), within(100.0));
            Influence { bone: BoneId::from_index(bone % 7), point, weight: 1.0 / count as f64 }
        };
        let weights: Vec<Box<[_]>> = (0..60usize)
            .map(|vertex| (0..vertex % 6).map(|pull| influence(vertex + 3 * pull, vertex % 6)).collect())
            .collect();
        let offsets: Vec<_> = (0..150).map(|_| [within(20.0), within(20.0)]).collect();
        let counts: Vec<_> = weights.iter().map(|pulls| pulls.len() as u32).collect();

        for deforms_each_influence in [false, true] {
            let weights = Weights::new(&counts, weights.concat().into(), deforms_each_influence);
            let skinning = Skinning::new(&weights);
            let matrices: Vec<BoneMatrix> = skinning.bones.iter().map(|bone| worlds[bone.to_index()].into()).collect();
            let check = |positions: Vec<[f32; 2]>, offsets: &[[f64; 2]]| {
                assert_eq!(positions.len(), counts.len());
                for (vertex, position) in positions.into_iter().enumerate() {
                    let pulled = |index: usize| {
                        let Influence { bone, point, weight } = weights.influences[index];
                        let offset = offsets[if deforms_each_influence { index } else { vertex }];
                        worlds[bone.to_index()].point(point + DVec2::from(offset)) * weight
                    };
                    let plain: DVec2 = weights.of_vertex(vertex).map(pulled).sum();
                    // A few units in the last place of a 32-bit number near 500.
                    assert!(Vec2::from(position).as_dvec2().distance(plain) < 1.5e-4, "{position:?} against {plain}");
                }
            };
            check(skinning.positions(&matrices).collect(), &[[0.0; 2]; 150]);
            check(skinning.deformed_positions(&matrices, &offsets).collect(), &offsets);
        }
    }
}
