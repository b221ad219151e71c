//! Finding the places on a path that lie at given distances along it.

use glam::DVec2;

use crate::constraint::cubic::Cubic;
use crate::geometry::Posed;
use crate::math::{quick_angle, quick_direction, remainder};
use crate::model::Edition;

/// Both counts are part of the format: more accurate lengths would put bones elsewhere than the editor does.
const CHORDS_TO_MEASURE: usize = 4;
const CHORDS_TO_WALK: usize = 10;

/// A path in its present pose.
#[derive(Debug, Default)]
pub(super) struct Route {
    points: Vec<DVec2>,
    curves: Vec<Cubic>,
    /// The length up to the end of each curve.
    ends: Vec<f64>,
}

/// A place on a [`Route`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Station {
    /// A curve, and its parameter.
    On(usize, f64),
    /// This far on from the start, which is a negative way, or from the end.
    Beyond(f64),
}

impl Route {
    /// Poses the path. Returns its length, unless it has no curve.
    #[inline(always)]
    pub(super) fn measure(&mut self, points: Posed<'_>, closed: bool, fixed_lengths: Option<&[f64]>) -> Option<f64> {
        self.points.resize(points.vertices.points.len(), DVec2::ZERO);
        points.write_points(&mut self.points, |point| point);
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

    #[inline(always)]
    pub(super) fn point(&self, station: Station) -> DVec2 {
        match station {
            Station::On(curve, t) => self.curves[curve].point(t),
            Station::Beyond(by) => self.point_beyond(by),
        }
    }

    #[inline(never)]
    fn point_beyond(&self, by: f64) -> DVec2 {
        let end = if by < 0.0 { self.curves[0].0[0] } else { self.curves[self.curves.len() - 1].0[3] };
        end + quick_direction(quick_angle(self.tangent(Station::Beyond(by)))) * by
    }

    #[inline]
    pub(super) fn tangent(&self, station: Station) -> DVec2 {
        let leg = |curve: usize, from: usize| self.curves[curve].0[from + 1] - self.curves[curve].0[from];
        match station {
            Station::On(curve, ..0.001) => leg(curve, 0),
            Station::On(curve, t) => self.curves[curve].derivative(t),
            Station::Beyond(..0.0) => leg(0, 0),
            Station::Beyond(_) => leg(self.curves.len() - 1, 2),
        }
    }
}

/// Finds stations. Like the reference it searches onwards from the last one, even for one that lies behind it.
pub(super) struct Walker<'a> {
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
    #[inline(always)]
    pub(super) fn new(
        Route { curves, ends, .. }: &'a Route,
        closed: bool,
        constant_speed: bool,
        edition: Edition,
    ) -> Self {
        let keeps_chord = !closed || edition == Edition::V42;
        Self { curves, ends, closed, constant_speed, keeps_chord, curve: 0, walked: None }
    }

    #[inline(always)]
    pub(super) fn station(&mut self, mut distance: f64) -> Station {
        let length = self.ends[self.ends.len() - 1];
        if self.closed {
            distance = if length > 0.0 { remainder(distance, length) } else { distance % length };
            distance += if distance < 0.0 { length } else { 0.0 };
            // A search from the first curve would pass all that end before the distance.
            if !(self.constant_speed && self.curve > 0 && self.ends[self.curve - 1] < distance) {
                self.curve = 0;
            }
        } else if distance < 0.0 {
            return Station::Beyond(distance);
        } else if distance > length {
            return Station::Beyond(distance - length);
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
            t = (*chord as f64 + t) * (1.0 / CHORDS_TO_WALK as f64);
        }
        Station::On(self.curve, if t.is_nan() { 0.0 } else { t })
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
