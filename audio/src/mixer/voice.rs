use kira::Frame;

use super::Clip;
use super::desk::{Fate, Order};
use super::ramp::Ramp;

/// How long a change of mute, gain or pan takes: too short to hear as a fade, and too long to hear as a click.
const SMOOTHING_SECONDS: f64 = 0.005;

/// A one-shot with no more than this left is not resumed, as in OpenBone.
const NOT_WORTH_RESUMING_SECONDS: f64 = 0.005;

/// A clip that is being played. All its state moves sample by sample, so the size of a block changes nothing.
pub(super) struct Voice {
    serial: u64,
    clip: Clip,
    looping: bool,
    /// In frames of the clip.
    position: f64,
    has_sounded: bool,
    /// 0 during a pause, when the sample at the position is held while the levels fall.
    rate: f64,
    gain: Ramp,
    levels: [Ramp; 2],
    fate: Fate,
}

impl Voice {
    pub(super) fn start(order: &mut Order) -> Self {
        let mut voice = Self {
            serial: order.serial,
            clip: order.clip.clone(),
            looping: order.looping,
            position: 0.0,
            has_sounded: false,
            rate: 0.0,
            gain: Ramp::at(0.0),
            levels: [Ramp::at(0.0); 2],
            fate: Fate::Play,
        };
        voice.follow(order);
        voice
    }

    pub(super) fn serial(&self) -> u64 {
        self.serial
    }

    pub(super) fn follow(&mut self, order: &mut Order) {
        if self.has_ended() {
            return;
        }
        if let Some(fade) = order.fade.take() {
            self.gain = fade.from.map_or(self.gain, Ramp::at);
            self.gain.go_to(fade.to, fade.seconds);
        }

        let is_paused = order.output.rate == 0.0;
        let levels = if is_paused || order.fate == Fate::Cut { [0.0; 2] } else { order.output.levels };
        for (level, target) in self.levels.iter_mut().zip(levels) {
            if level.target() != target {
                // Smoothing a voice that has yet to sound would blunt its attack.
                level.go_to(target, if self.has_sounded { SMOOTHING_SECONDS } else { 0.0 });
            }
        }

        let is_resuming = self.has_sounded && self.rate == 0.0 && !is_paused;
        (self.rate, self.fate) = (order.output.rate, order.fate);
        if is_resuming && !self.looping && self.seconds_left() <= NOT_WORTH_RESUMING_SECONDS {
            self.position = self.length();
        }
    }

    fn length(&self) -> f64 {
        self.clip.frames() as f64
    }

    fn seconds_left(&self) -> f64 {
        (self.length() - self.position) / (f64::from(self.clip.sample_rate()) * self.rate)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.position >= self.length()
            || (self.fate != Fate::Play && self.gain.is_silent())
            || (self.fate == Fate::Cut && self.is_inaudible())
    }

    fn is_inaudible(&self) -> bool {
        self.levels.iter().all(Ramp::is_silent)
    }

    pub(super) fn add_to(&mut self, out: &mut [Frame], sample_rate: f64) {
        let is_paused = self.rate == 0.0;
        let step = self.rate * f64::from(self.clip.sample_rate()) / sample_rate;
        let (seconds, length) = (sample_rate.recip(), self.length());
        self.has_sounded |= !is_paused;
        for sum in out {
            if self.has_ended() || (is_paused && self.is_inaudible()) {
                return;
            }
            let (frame, gain) = (self.sample(), self.gain.value());
            let [left, right] = &mut self.levels;
            *sum += Frame::new(frame.left * (gain * left.value()) as f32, frame.right * (gain * right.value()) as f32);
            left.advance(seconds);
            right.advance(seconds);
            if !is_paused {
                self.gain.advance(seconds);
            }
            self.position += step;
            if self.looping && self.position >= length {
                self.position %= length;
            }
        }
    }

    /// The cubic through the four nearest frames. Beyond its ends a loop goes round, and a one-shot is silent.
    fn sample(&self) -> Frame {
        let (index, frames) = (self.position as usize, self.clip.frames());
        let [previous, current, next, after_next] = if index >= 1 && index + 2 < frames {
            [self.clip.frame(index - 1), self.clip.frame(index), self.clip.frame(index + 1), self.clip.frame(index + 2)]
        } else {
            [-1, 0, 1, 2].map(|offset| match index.checked_add_signed(offset) {
                near if self.looping => self.clip.frame(near.map_or(frames - 1, |near| near % frames)),
                Some(near) if near < frames => self.clip.frame(near),
                _ => Frame::ZERO,
            })
        };
        kira::interpolate_frame(previous, current, next, after_next, (self.position - index as f64) as f32)
    }
}
