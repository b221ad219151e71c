use ossein_audio::Owner;
use ossein_snapshot::{Field, Reader, Restored, Writer};

use crate::math::{modulo, remainder};
use crate::model::{Animation, EventKey};
use crate::{Event, Outlet, Skeleton};

/// Some 300 years, at which a time still counts in microseconds.
const LATEST_SECONDS: f64 = 1e10;

const HUGE_STEP_SECONDS: f64 = 1e4;

/// How long something has been playing, and how much of that its last step covered.
#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    time: f64,
    /// Keys after this and up to `time` have just been crossed.
    mark: f64,
}

impl Playhead {
    /// The mark starts just under zero, so that a key at 0 fires on the first step that takes any time.
    pub const START: Self = Self { time: 0.0, mark: -1e-6 };

    /// A playhead that has been put at a time, and has crossed nothing.
    pub(crate) fn at(time: f64) -> Self {
        if time > 0.0 { Self { time: time.min(LATEST_SECONDS), mark: time.min(LATEST_SECONDS) } } else { Self::START }
    }

    /// The seconds played, neither wrapped nor limited.
    pub fn time(self) -> f64 {
        self.time
    }

    /// Moves on, or back. A huge step is not taken if ordinary ones could no longer change the time after it.
    #[inline]
    pub fn step(&mut self, seconds: f64) {
        self.mark = if self.time > 0.0 { self.time } else { self.mark.min(self.time) };
        if seconds.abs() <= HUGE_STEP_SECONDS || (self.time + seconds).abs() <= LATEST_SECONDS {
            self.time += seconds;
        }
    }

    /// The same with its times multiplied, as from cycles to the seconds of an animation.
    pub fn stretched(self, factor: f64) -> Self {
        let [time, mark] = [self.time, self.mark].map(|time| (time * factor).clamp(f64::MIN, f64::MAX));
        Self { time, mark }
    }

    /// Counts the keys up to now as fired, so that those at 0 do not fire again while the time stays there.
    pub fn leave_keys_behind(&mut self) {
        self.mark = self.time;
    }

    /// The moment at which an animation is sampled.
    #[inline]
    pub fn local_time(self, animation: &Animation, looping: bool) -> f64 {
        let length = animation.length;
        match looping {
            _ if length <= 0.0 => 0.0,
            true if animation.wraps_exactly && self.time >= 0.0 => remainder(self.time, length),
            true => modulo(self.time, length),
            false => self.time.clamp(0.0, length),
        }
    }

    /// Whether the last step reached the end of an animation of this length, or the end of one of its cycles.
    #[inline]
    pub fn reached_end(self, length: f64, looping: bool) -> bool {
        let passed_a_cycle = || (self.time / length).floor() > (self.mark / length).floor();
        length > 0.0 && self.time >= length && if looping { passed_a_cycle() } else { self.mark < length }
    }

    /// Starts the sounds of the keys that the last step crossed, and reports their events.
    #[inline]
    pub fn fire_keys(
        self,
        (animation, looping): (&Animation, bool),
        owner: Owner,
        skeleton: &mut Skeleton,
        outlet: &mut Outlet,
        mut report: impl FnMut(&mut Outlet, Event),
    ) {
        let key_count = animation.audio_keys.len() + animation.event_keys.len() + animation.reset_keys.len();
        if key_count == 0 || self.time <= self.mark {
            return;
        }
        let most_cycles = outlet.notices.keys_per_step() / key_count;
        let cycle_starts = self.cycle_starts(if looping { animation.length } else { 0.0 }, most_cycles);
        let cycle_starts = cycle_starts.filter(|&start| start >= 0.0 || !animation.fires_in_order);
        let is_crossed = |time: f64| self.mark < time && time <= self.time;
        let crossings = |key_time: f64| cycle_starts.clone().filter(move |start| is_crossed(start + key_time));
        for key in &animation.audio_keys {
            crossings(key.time).for_each(|_| outlet.play(&key.cue, Some(owner)));
        }
        let mut fire = |key: &EventKey| {
            key.cue.iter().for_each(|cue| outlet.play(cue, Some(owner)));
            report(outlet, key.event.clone());
        };
        if animation.fires_in_order {
            for start in cycle_starts.clone() {
                animation.event_keys.iter().filter(|key| is_crossed(start + key.event.time())).for_each(&mut fire);
            }
        } else {
            animation.event_keys.iter().for_each(|key| crossings(key.event.time()).for_each(|_| fire(key)));
        }
        for key in animation.reset_keys.iter().filter(|key| crossings(key.time).next().is_some()) {
            skeleton.reset_physics_of(key.constraint);
        }
    }

    /// The times at which the cycles that the last step touched began. Without a period there is one, at 0.
    fn cycle_starts(self, period: f64, most_cycles: usize) -> impl Iterator<Item = f64> + Clone {
        let (last, earlier) = if period > 0.0 {
            let (first, last) = ((self.mark / period).floor(), (self.time / period).floor());
            (last, ((last - first) as usize).min(most_cycles.max(2)))
        } else {
            (0.0, 0)
        };
        (0..=earlier).rev().map(move |back| (last - back as f64) * period)
    }
}

impl Field for Playhead {
    fn write(&self, out: &mut Writer) {
        let Self { time, mark } = *self;
        out.put(&[time, mark]);
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        from.finites().map(|[time, mark]| Self { time, mark })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(steps: &[f64]) -> Playhead {
        let mut playhead = Playhead::START;
        steps.iter().for_each(|&seconds| playhead.step(seconds));
        playhead
    }

    #[test]
    fn at_its_length_a_loop_shows_its_start_and_anything_else_its_end() {
        let second = Animation { length: 1.0, ..Animation::default() };
        assert_eq!([true, false].map(|looping| after(&[1.0]).local_time(&second, looping)), [0.0, 1.0]);
        assert_eq!([true, false].map(|looping| after(&[-0.25]).local_time(&second, looping)), [0.75, 0.0]);
    }

    #[test]
    fn the_end_is_reached_once_or_once_a_cycle() {
        let reached = |looping| [1, 2, 3, 4].map(|steps| after(&[0.5; 4][..steps]).reached_end(1.0, looping));
        assert_eq!((reached(true), reached(false)), ([false, true, false, true], [false, true, false, false]));
    }

    #[test]
    fn a_huge_step_visits_only_its_latest_cycles() {
        let starts: Vec<f64> = after(&[1e9]).cycle_starts(1.0, 4).collect();
        assert_eq!(starts, [1e9 - 4.0, 1e9 - 3.0, 1e9 - 2.0, 1e9 - 1.0, 1e9]);
    }
}
