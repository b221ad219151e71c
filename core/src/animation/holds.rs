//! When an animation does nothing, so that a player can sleep through it.

use super::{Playhead, Timing};
use crate::built_with::SPINE;
use crate::model::{Animation, Keys, Timeline};

/// A shorter pause is not worth sleeping through.
const MIN_SECONDS: f64 = 0.02;

/// Bounds the work of finding them. Leaving a hold out costs only sleep.
const MAX_HOLDS: usize = 64;

/// The stretches of an animation in which no value changes and no key fires.
#[derive(Debug, Default)]
pub(crate) struct Holds {
    /// In order, and open at both ends.
    spans: Vec<[f64; 2]>,
    /// The animation's end, or a key that fires later still.
    last_seconds: f64,
    has_keys_to_fire: bool,
}

impl Holds {
    /// Most animations have none, which their first few timelines show.
    pub(crate) fn of(animation: &Animation) -> Self {
        let Animation { audio_keys, event_keys, reset_keys, length, .. } = animation;
        let mut holds = Self { spans: vec![[f64::NEG_INFINITY, *length]], last_seconds: *length, ..Self::default() };
        let key_times = audio_keys.iter().map(|key| key.time).chain(reset_keys.iter().map(|key| key.time));
        for time in key_times.chain(event_keys.iter().map(|key| key.event.time())) {
            (holds.last_seconds, holds.has_keys_to_fire) = (holds.last_seconds.max(time), true);
            holds.exclude(time, time);
        }
        let mut exclude = |from, to| holds.exclude(from, to);
        let timelines = || animation.timelines.iter();
        let spine_lines = [&animation.lines, &animation.morph_progress];
        _ = (!SPINE || spine_lines.iter().all(|lines| lines.try_each_change(&mut exclude)))
            && timelines().all(|each| try_each_change(each, &animation.timings[each.timing as usize], &mut exclude));
        holds.spans.retain(|&[_, end]| end > 0.0);
        holds
    }

    /// Takes out a stretch in which something happens. Returns whether any hold is left.
    fn exclude(&mut self, from: f64, to: f64) -> bool {
        let first = self.spans.partition_point(|&[_, end]| end <= from);
        let after = first + self.spans[first..].iter().take_while(|&&[start, _]| start < to).count();
        if first < after {
            let remains = [[self.spans[first][0], from], [to, self.spans[after - 1][1]]];
            self.spans.splice(first..after, remains.into_iter().filter(|[start, end]| end - start >= MIN_SECONDS));
            self.spans.truncate(MAX_HOLDS);
        }
        self.spans.last().is_some_and(|&[_, end]| end > 0.0)
    }

    fn seconds_left_at(&self, time: f64) -> f64 {
        let span = self.spans.get(self.spans.partition_point(|&[_, end]| end <= time));
        span.filter(|&&[start, _]| start < time).map_or(0.0, |&[_, end]| end - time)
    }
}

fn try_each_change(timeline: &Timeline, timing: &Timing, visit: impl FnMut(f64, f64) -> bool) -> bool {
    fn differs<T: PartialEq>(values: &[T], key: usize) -> bool {
        values[key] != values[key + 1]
    }
    let changes_after = |key| match &timeline.keys {
        Keys::Bone { values, .. } | Keys::Number(_, values) => differs(values, key),
        Keys::Color(_, colors) | Keys::Dark(_, colors) => differs(colors, key),
        Keys::Attachment(_, keys) => differs(keys, key),
        _ => true,
    };
    let plays_on =
        matches!(&timeline.keys, Keys::FlipBook(book) if book.keys.iter().any(|key| key.frame_seconds != 0.0));
    timing.try_each_change(plays_on, changes_after, visit)
}

impl Playhead {
    /// For how many seconds at this speed the animation shows the same, fires nothing and does not complete.
    #[inline]
    pub fn still_seconds(self, animation: &Animation, looping: bool, speed: f64) -> f64 {
        let (holds, time) = (&animation.holds, self.time());
        let repeats = looping && animation.length > 0.0;
        if speed != 0.0 && holds.spans.is_empty() && (repeats || (0.0 < time && time < holds.last_seconds)) {
            return 0.0;
        }
        self.seconds_in_hold(animation, repeats, speed)
    }

    #[inline(never)]
    fn seconds_in_hold(self, animation: &Animation, repeats: bool, speed: f64) -> f64 {
        let (holds, time) = (&animation.holds, self.time());
        let has_run_out = if speed < 0.0 { time <= 0.0 } else { time >= holds.last_seconds };
        match () {
            // The keys at the start are still to fire.
            _ if time <= 0.0 && holds.has_keys_to_fire => 0.0,
            _ if speed == 0.0 || (has_run_out && !repeats) => f64::INFINITY,
            _ if speed < 0.0 || time < 0.0 || animation.length <= 0.0 => 0.0,
            _ => holds.seconds_left_at(self.local_time(animation, repeats)) / speed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_happens_cuts_holds_up_and_slivers_are_dropped() {
        let mut holds = Holds { spans: vec![[f64::NEG_INFINITY, 10.0]], ..Holds::default() };
        assert!(holds.exclude(2.0, 2.0) && holds.exclude(4.0, 5.0) && holds.exclude(1.0, 3.0));
        assert!(holds.exclude(5.01, 6.0));
        assert_eq!(holds.spans, [[f64::NEG_INFINITY, 1.0], [3.0, 4.0], [6.0, 10.0]]);
        assert_eq!([0.0, 1.0, 3.0, 3.5, 10.0].map(|time| holds.seconds_left_at(time)), [1.0, 0.0, 0.0, 0.5, 0.0]);
        assert!(!holds.exclude(0.0, 10.0));
    }
}
