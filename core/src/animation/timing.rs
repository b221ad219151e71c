use super::Curve;
use crate::math::{mix, or_one};

/// When the keys of a timeline are, and how it gets from each to the next.
#[derive(Debug)]
pub(crate) struct Timing {
    /// Never empty.
    keys: Box<[(f64, Curve)]>,
    is_sorted: bool,
}

/// Where a time falls among the keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub key: usize,
    /// How far the value is on its way to the next key, unless it is this key's.
    pub eased: Option<f64>,
}

impl Span {
    #[inline]
    pub(crate) fn number(self, values: &[f64]) -> f64 {
        self.blend(values, mix)
    }

    #[inline]
    pub(crate) fn blend<T: Copy>(self, values: &[T], mix: impl Fn(T, T, f64) -> T) -> T {
        match self.eased {
            Some(eased) => mix(values[self.key], values[self.key + 1], eased),
            None => values[self.key],
        }
    }
}

impl Timing {
    /// `None` if there are no keys.
    pub(crate) fn new(keys: Box<[(f64, Curve)]>) -> Option<Self> {
        (!keys.is_empty()).then(|| Self { is_sorted: keys.is_sorted_by_key(|key| key.0), keys })
    }

    /// `cursor` is the key found last time. Any value gives the same result; the right one saves the search.
    #[inline]
    pub(crate) fn locate(&self, time: f64, cursor: &mut u16) -> Span {
        let last = self.keys.len() - 1;
        if time <= self.keys[0].0 || last == 0 {
            return Span { key: 0, eased: None };
        }
        if time >= self.keys[last].0 {
            return Span { key: last, eased: None };
        }
        let mut key = usize::from(*cursor);
        if !(self.is_sorted && key < last && self.keys[key].0 <= time && time < self.keys[key + 1].0) {
            key = self.search(time);
            *cursor = key as u16;
        }
        let ((start, curve), (end, _)) = (&self.keys[key], &self.keys[key + 1]);
        Span { key, eased: curve.ease((time - start) / or_one(end - start)) }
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
        Timing::new(times.iter().map(|&time| (time, Curve::Linear)).collect()).unwrap()
    }

    #[test]
    fn of_keys_at_one_time_the_last_counts_except_at_the_start() {
        let timing = linear(&[1.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
        assert_eq!([0.0, 1.0, 2.0, 3.0, 4.0].map(|time| timing.locate(time, &mut 0).key), [0, 0, 3, 5, 5]);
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
