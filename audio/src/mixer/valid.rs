//! Brings any number, from a document or a host, into the range where mixing stays finite.

/// 60 dB up. A product of four such gains and a sample is still far from overflow.
const MAX_GAIN: f64 = 1000.0;
const MAX_RATE: f64 = 100.0;
const MAX_FADE_SECONDS: f64 = 3600.0;

/// These two are what OpenBone's mixers use.
const RATE_IF_NOT_POSITIVE: f64 = 0.01;
const MIN_SPEED: f64 = 0.05;

pub(super) fn gain(gain: f64) -> f64 {
    within(gain, -MAX_GAIN, MAX_GAIN)
}

pub(super) fn pan(pan: f64) -> f64 {
    within(pan, -1.0, 1.0)
}

pub(super) fn fade(seconds: f64) -> f64 {
    within(seconds, 0.0, MAX_FADE_SECONDS)
}

pub(super) fn sample(sample: f32) -> f32 {
    gain(sample.into()) as f32
}

pub(super) fn rate(rate: f64) -> f64 {
    if rate > 0.0 { rate.min(MAX_RATE) } else { RATE_IF_NOT_POSITIVE }
}

/// Keeps 0, which is how a player pauses.
pub(super) fn speed(speed: f64) -> f64 {
    if speed > 0.0 { speed.clamp(MIN_SPEED, MAX_RATE) } else { 0.0 }
}

fn within(value: f64, least: f64, most: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(least, most) }
}
