//! Bones at stations along a path, whose gaps scale with the bones.

use glam::DVec2;

use super::{Solve, fold_radians, side};
use crate::constraint::cubic::Cubic;
use crate::geometry::Posed;
use crate::math::{mix, quick_angle, quick_direction, remainder};
use crate::model::{BoneId, Content, Edition, LiveValues, PathFollow, PathRotation, Spacing};
use crate::skeleton::rescaled::radians;

/// Both counts are part of the format: more accurate lengths would put bones elsewhere than the editor does.
const CHORDS_TO_MEASURE: usize = 4;
const CHORDS_TO_WALK: usize = 10;

#[derive(Debug, Default)]
pub(in crate::constraint) struct Memory {
    points: Vec<DVec2>,
    curves: Vec<Cubic>,
    /// The length up to the end of each curve.
    ends: Vec<f64>,
    /// For each bone: its world length, and the gap from its station to the next.
    spans: Vec<(f64, f64)>,
    /// One for each bone, and one for the last one's tip.
    stations: Vec<Station>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Station {
    point: DVec2,
    /// Only worked out where a bone points along it.
    tangent: DVec2,
}

impl Solve<'_> {
    #[inline(always)]
    pub(super) fn follow_path(
        &mut self,
        follow: &PathFollow,
        bones: &[BoneId],
        live: &LiveValues,
        memory: &mut Memory,
    ) {
        let [position, spacing, mix_rotate, mix_x, mix_y, ..] = *live;
        let Some(attachment) = self.wardrobe.shown(self.pose, follow.slot).map(|id| &self.model.attachments[id]) else {
            return;
        };
        let Content::Path { closed, fixed_lengths } = &attachment.content else { return };
        if [mix_rotate, mix_x, mix_y] == [0.0; 3] {
            return;
        }
        let points = Posed::outline(self.model, self.pose, &self.bones, attachment);
        let Some(length) = memory.measure(points, *closed, fixed_lengths.as_deref()) else { return };
        self.measure_spans(follow, bones, spacing, length, &mut memory.spans);

        // In a loop of their own, several stations are under way in the CPU at once.
        let Memory { curves, ends, spans, stations, .. } = memory;
        let mut walker = Walker::new(curves, ends, *closed, fixed_lengths.is_none(), self.edition);
        let mut distance = if follow.position_is_fraction { position * length } else { position };
        let mut gap = None;
        stations.resize(bones.len() + 1, Station::default());
        for (index, station) in stations.iter_mut().enumerate() {
            *station = walker.station(distance, follow.rotate == PathRotation::Tangent || gap == Some(0.0));
            gap = spans.get(index).map(|span| span.1);
            distance += gap.unwrap_or(0.0);
        }

        let offset = radians(follow.offset_degrees) * side(&self.bones[self.model.slots[follow.slot].bone].world);
        let offset_turn = quick_direction(offset);
        let mut anchor = stations[0].point;
        for ((&bone, &(bone_length, gap)), [station, next]) in bones.iter().zip(&*spans).zip(stations.array_windows()) {
            let mut world = self.bones[bone].world;
            world.origin += (anchor - world.origin) * DVec2::new(mix_x, mix_y);
            let chord = next.point - std::mem::replace(&mut anchor, next.point);
            if follow.rotate == PathRotation::ChainScale && bone_length != 0.0 {
                world.x_axis *= mix(1.0, chord.length() / bone_length, mix_rotate);
            }
            if mix_rotate > 0.0 {
                let pointing = match follow.rotate {
                    PathRotation::Tangent => station.tangent,
                    _ if gap == 0.0 => next.tangent,
                    _ => chord,
                };
                let turn = turn_between(world.x_axis, pointing);
                if follow.rotate == PathRotation::Chain && follow.offset_degrees == 0.0 {
                    // The next bone starts at this one's tip, not on the path.
                    anchor += (turn.rotate(world.x_axis) * self.length_of(bone) - chord) * mix_rotate;
                }
                // A whole turn needs no angles.
                world.turn_by(match mix_rotate {
                    1.0 => turn.rotate(offset_turn),
                    _ => quick_direction(
                        fold_radians(quick_angle(pointing) - quick_angle(world.x_axis) + offset) * mix_rotate,
                    ),
                });
            }
            self.edit_world(bone, world);
        }
    }

    #[inline(always)]
    fn measure_spans(
        &self,
        follow: &PathFollow,
        bones: &[BoneId],
        spacing: f64,
        length: f64,
        spans: &mut Vec<(f64, f64)>,
    ) {
        let is_short = |bone| self.length_of(bone) < 1e-5 && follow.spacing != Spacing::Percent;
        let scale_of = |bone: BoneId| self.bones[bone].world.x_axis.length();
        spans.resize(bones.len(), (0.0, 0.0));
        for (&bone, span) in bones.iter().zip(spans.iter_mut()) {
            span.0 = if is_short(bone) { 0.0 } else { self.length_of(bone).abs() * scale_of(bone) };
        }
        if follow.spacing == Spacing::Percent {
            return spans.iter_mut().for_each(|span| span.1 = spacing * length);
        }

        let gap_count = bones.len().saturating_sub(usize::from(follow.rotate == PathRotation::Tangent));
        let total: f64 = spans[..gap_count].iter().map(|span| span.0).sum();
        for (&bone, (bone_length, gap)) in bones.iter().zip(spans) {
            *gap = match (follow.spacing, is_short(bone)) {
                (Spacing::Percent, _) => *gap,
                (Spacing::Length | Spacing::Fixed, true) => spacing,
                (Spacing::Fixed, false) => spacing * scale_of(bone),
                (Spacing::Length, false) if self.edition == Edition::V42 => {
                    (self.length_of(bone) + spacing) * scale_of(bone)
                }
                (Spacing::Length, false) => (self.length_of(bone) + spacing).max(0.0) * scale_of(bone),
                (Spacing::Proportional, true) if total > 0.0 => spacing * spacing * length / total,
                (Spacing::Proportional, false) if total > 0.0 => *bone_length * spacing * length / total,
                (Spacing::Proportional, true) => spacing * length / (gap_count + 1) as f64,
                (Spacing::Proportional, false) => 0.0,
            };
        }
    }
}

/// The unit vector of the angle from one vector to another.
#[inline(always)]
fn turn_between(from: DVec2, to: DVec2) -> DVec2 {
    let turn = DVec2::new(from.dot(to), from.perp_dot(to));
    let length = turn.length();
    if length > 1e-100 { turn / length } else { quick_direction(quick_angle(to) - quick_angle(from)) }
}

impl Memory {
    /// The path's length, unless it has no curve.
    #[inline(always)]
    fn measure(&mut self, points: Posed<'_>, closed: bool, fixed_lengths: Option<&[f64]>) -> Option<f64> {
        self.points.clear();
        points.append_points(&mut self.points, |point| point);
        self.curves.clear();
        self.curves.extend(Cubic::chain(&self.points, closed));
        self.ends.clear();
        match fixed_lengths {
            Some(lengths) => self.ends.extend(lengths.get(..self.curves.len())?),
            None => {
                let mut end = 0.0;
                for curve in &self.curves {
                    [.., end] = curve.quick_chord_sums::<CHORDS_TO_MEASURE>(end);
                    self.ends.push(end);
                }
            }
        }
        self.ends.last().copied()
    }
}

/// Finds stations. Like the reference it searches onwards from the last one, even for one that lies behind it.
struct Walker<'a> {
    curves: &'a [Cubic],
    ends: &'a [f64],
    closed: bool,
    constant_speed: bool,
    keeps_chord: bool,
    curve: usize,
    /// The curve that was last walked, the sums of its chords, and the chord that was found there.
    walked: Option<(usize, [f64; CHORDS_TO_WALK], usize)>,
}

impl<'a> Walker<'a> {
    fn new(curves: &'a [Cubic], ends: &'a [f64], closed: bool, constant_speed: bool, edition: Edition) -> Self {
        let keeps_chord = !closed || edition == Edition::V42;
        Self { curves, ends, closed, constant_speed, keeps_chord, curve: 0, walked: None }
    }

    #[inline(always)]
    fn station(&mut self, mut distance: f64, with_tangent: bool) -> Station {
        let (length, [start, first, ..]) = (self.ends[self.ends.len() - 1], self.curves[0].0);
        let beyond =
            |point, tangent, by: f64| Station { point: point + quick_direction(quick_angle(tangent)) * by, tangent };
        if self.closed {
            distance = if length > 0.0 { remainder(distance, length) } else { distance % length };
            distance += if distance < 0.0 { length } else { 0.0 };
            // A search from the first curve would pass all that end before the distance.
            if !(self.constant_speed && self.curve > 0 && self.ends[self.curve - 1] < distance) {
                self.curve = 0;
            }
        } else if distance < 0.0 {
            return beyond(start, first - start, distance);
        } else if distance > length {
            let [.., second, end] = self.curves[self.curves.len() - 1].0;
            return beyond(end, end - second, distance - length);
        }

        let mut t;
        (self.curve, t) = search(self.ends, self.curve, distance);
        let curve = &self.curves[self.curve];
        if self.constant_speed {
            let (_, sums, chord) = match &mut self.walked {
                Some(walked) if walked.0 == self.curve => walked,
                other => other.insert((self.curve, curve.quick_chord_sums(0.0), 0)),
            };
            (*chord, t) = search(sums, if self.keeps_chord { *chord } else { 0 }, t * sums[CHORDS_TO_WALK - 1]);
            t = (*chord as f64 + t) / CHORDS_TO_WALK as f64;
        }
        let t = if t.is_nan() { 0.0 } else { t };
        Station {
            point: curve.point(t),
            tangent: match with_tangent {
                false => DVec2::ZERO,
                true if t < 0.001 => curve.0[1] - curve.0[0],
                true => curve.derivative(t),
            },
        }
    }
}

/// The first piece from `start` on that ends at or beyond a distance, and how far through that piece the distance is.
#[inline]
fn search(ends: &[f64], start: usize, distance: f64) -> (usize, f64) {
    let piece =
        (start..ends.len()).find(|&piece| distance <= ends[piece] || distance.is_nan()).unwrap_or(ends.len() - 1);
    let before = piece.checked_sub(1).map_or(0.0, |previous| ends[previous]);
    (piece, (distance - before) / (ends[piece] - before))
}
