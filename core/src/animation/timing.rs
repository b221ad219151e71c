use hashbrown::HashMap;

use super::curve::{Curve, Ease};
use crate::math::{mix, or_one};

/// When the keys of a timeline are, and how it gets from each to the next.
#[derive(Debug)]
pub(crate) struct Timing {
    /// Never empty.
    keys: Box<[(f64, Curve)]>,
    is_sorted: bool,
    lead_in: LeadIn,
}

/// What a timeline gives before its first key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LeadIn {
    FirstKey,
    Nothing,
}

/// Where a time falls among the keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub key: usize,
    pub ease: Ease,
}

impl Span {
    #[inline]
    pub(crate) fn number(self, values: &[f64]) -> f64 {
        self.blend(values, mix)
    }

    #[inline]
    pub(crate) fn blend<T: Copy>(self, values: &[T], mix: impl Fn(T, T, f64) -> T) -> T {
        match self.ease {
            Ease::Share(share) => mix(values[self.key], values[self.key + 1], share),
            _ => values[self.key],
        }
    }

    #[inline]
    pub(crate) fn is_early(self) -> bool {
        matches!(self.ease, Ease::Early)
    }
}

/// The timings of one animation, each kept once.
#[derive(Default)]
pub(crate) struct Timings {
    pub list: Vec<Timing>,
    places: HashMap<Vec<u64>, u32>,
}

impl Timings {
    /// The place of the timing with these keys, of which there must be some.
    pub(crate) fn add(&mut self, keys: Box<[(f64, Curve)]>) -> u32 {
        let mut fingerprint = Vec::with_capacity(keys.len() * 2);
        for (time, curve) in &keys {
            fingerprint.push(time.to_bits());
            match *curve {
                Curve::Linear => fingerprint.push(0),
                Curve::Stepped => fingerprint.push(1),
                Curve::Bezier(handles) => fingerprint.extend([2].into_iter().chain(handles.map(f64::to_bits))),
            }
        }
        *self.places.entry(fingerprint).or_insert_with(|| {
            self.list.push(Timing { is_sorted: keys.is_sorted_by_key(|key| key.0), keys, lead_in: LeadIn::FirstKey });
            self.list.len() as u32 - 1
        })
    }
}

impl Timing {
    /// Keys that are each held until the next, with nothing before the first.
    pub(crate) fn held(times: impl Iterator<Item = f64>) -> Self {
        let keys: Box<[_]> = times.map(|time| (time, Curve::Stepped)).collect();
        Self { is_sorted: keys.is_sorted_by_key(|key| key.0), keys, lead_in: LeadIn::Nothing }
    }

    /// Whether it gives a value at this time.
    #[inline]
    pub(crate) fn has_started(&self, time: f64) -> bool {
        self.lead_in == LeadIn::FirstKey || time >= self.keys[0].0
    }

    /// `cursor` is the key found last time. Any value gives the same result; the right one saves the search.
    #[inline]
    pub(crate) fn locate(&self, time: f64, cursor: &mut u16) -> Span {
        let (start, last) = (self.keys[0].0, self.keys.len() - 1);
        if time <= start {
            match self.lead_in {
                LeadIn::FirstKey => return Span { key: 0, ease: Ease::Held },
                LeadIn::Nothing if time < start => return Span { key: 0, ease: Ease::Early },
                LeadIn::Nothing => {}
            }
        }
        if time >= self.keys[last].0 || last == 0 {
            return Span { key: last, ease: Ease::Held };
        }
        let mut key = usize::from(*cursor);
        if !(self.is_sorted && key < last && self.keys[key].0 <= time && time < self.keys[key + 1].0) {
            key = self.search(time);
            *cursor = key as u16;
        }
        let ((start, curve), (end, _)) = (&self.keys[key], &self.keys[key + 1]);
        Span { key, ease: curve.ease(|| (time - start) / or_one(end - start)) }
    }

    /// Visits the stretches in which a timeline changes, a jump being one of no length, until `visit` returns false.
    ///
    /// One that `plays_on` never stops changing once it has begun.
    pub(super) fn try_each_change(
        &self,
        plays_on: bool,
        changes_after: impl Fn(usize) -> bool,
        mut visit: impl FnMut(f64, f64) -> bool,
    ) -> bool {
        let start = self.keys[0].0;
        if plays_on || !self.is_sorted {
            return visit(if self.is_sorted { start } else { f64::NEG_INFINITY }, f64::INFINITY);
        }
        let mut changes = self.keys.array_windows().enumerate().filter(|&(key, _)| changes_after(key));
        (self.lead_in == LeadIn::FirstKey || visit(start, start))
            && changes.all(|(_, &[(from, curve), (to, _)])| {
                visit(if matches!(curve, Curve::Stepped) { to } else { from }, to)
            })
    }

    /// The last key at or before `time`. Keys out of order give what this very bisection finds, as in the reference.
    fn search(&self, time: f64) -> usize {
        let (mut low, mut high) = (0, self.keys.len() - 1);
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.keys[middle].0 <= time {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linear(times: &[f64]) -> Timing {
        let mut timings = Timings::default();
        timings.add(times.iter().map(|&time| (time, Curve::Linear)).collect());
        timings.list.remove(0)
    }

    #[test]
    fn of_keys_at_one_time_the_last_counts_except_at_the_start() {
        let timing = linear(&[1.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
        assert_eq!([0.0, 1.0, 2.0, 3.0, 4.0].map(|time| timing.locate(time, &mut 0).key), [0, 0, 3, 5, 5]);
    }

    #[test]
    fn a_timeline_without_a_lead_in_starts_at_its_first_key() {
        let timing = Timing { lead_in: LeadIn::Nothing, ..linear(&[1.0, 1.0, 2.0]) };
        assert!(timing.locate(0.5, &mut 0).is_early());
        assert_eq!(timing.locate(1.0, &mut 0), Span { key: 1, ease: Ease::Share(0.0) });
    }

    #[test]
    fn the_cursor_never_changes_the_result() {
        for timing in [linear(&[0.0, 1.0, 1.0, 2.0, 4.0]), linear(&[0.0, 3.0, 1.0, 2.0, 4.0])] {
            for time in (1..16).map(|quarter| f64::from(quarter) / 4.0) {
                for mut cursor in [0, 1, 2, 3, 4, u16::MAX] {
                    assert_eq!(timing.locate(time, &mut cursor).key, timing.search(time));
                }
            }
        }
    }
}
