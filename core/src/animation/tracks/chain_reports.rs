//! The events, completions and physics resets of a chained track, which come as it is posed.

use super::chain::{Link, Moment};
use crate::model::{Edition, EventKey, Model, ResetKey};
use crate::{Notice, Outlet, Skeleton};

impl Link {
    /// The moment of its animation that it shows.
    pub(super) fn laid_time(&self, model: &Model, now: Moment) -> f64 {
        let time = now.animation_time;
        if self.entry.reverse { self.entry.length(model) - time } else { time }
    }

    /// Whole loops that a long step has skipped fire nothing, and no key fires twice in one posing.
    pub(super) fn fire_keys(
        &self,
        model: &Model,
        now: Moment,
        successor: Option<&Self>,
        edition: Edition,
        skeleton: &mut Skeleton,
        outlet: &mut Outlet,
    ) {
        let Some(animation) = self.entry.animation(model) else { return };
        let (before, length) = (self.mark.animation_time, animation.length);
        // The reference mirrors only one end of this window when it plays in reverse.
        let (to, resets) = (self.laid_time(model, now), &*animation.reset_keys);
        let passed = if before > to { 0 } else { resets.partition_point(|key| key.time <= before) };
        if resets.get(passed).is_some_and(|next| next.time <= to || before > to) {
            let reset = |key: &ResetKey| skeleton.reset_physics_of(key.constraint);
            each_in_window(&resets[passed..], |key| key.time, [before, to], reset);
        }

        let mut completes = match self.entry.looping {
            _ if successor.is_some_and(|successor| successor.entry.fade_seconds == 0.0) => false,
            false => now.animation_time >= length && before < length,
            true => length == 0.0 || (now.track_time / length) as u64 > (self.mark.track_time / length) as u64,
        };
        let keys = if successor.is_none() { &*animation.event_keys } else { &[] };
        let mut fire = |key: &EventKey, is_in_next_cycle: bool| {
            if is_in_next_cycle && std::mem::take(&mut completes) {
                self.entry.report_completion(model, outlet);
            }
            key.cue.iter().for_each(|cue| outlet.play(cue, Some(self.entry.owner)));
            outlet.notices.push(Notice::Event(key.event.clone()));
        };
        if !self.entry.reverse {
            let window = [before, now.animation_time];
            each_in_window(keys, |key| key.event.time(), window, |key| fire(key, key.event.time() < before));
        } else if edition == Edition::V43 {
            // Negated, the mirrored window is an ordinary one.
            let window = [before - length, now.animation_time - length];
            each_in_window(keys, |key| -key.event.time(), window, |key| fire(key, key.event.time() >= length - before));
        }
        if completes {
            self.entry.report_completion(model, outlet);
        }
    }
}

/// Visits the keys after `from` and up to `to`. If the animation has wrapped, those after `from` and then those up to `to`.
#[inline]
fn each_in_window<K>(keys: &[K], time_of: impl Fn(&K) -> f64, [from, to]: [f64; 2], mut visit: impl FnMut(&K)) {
    let has_wrapped = from > to;
    keys.iter().filter(|key| from < time_of(key) && (has_wrapped || time_of(key) <= to)).for_each(&mut visit);
    if has_wrapped {
        keys.iter().filter(|key| time_of(key) <= to).for_each(visit);
    }
}
