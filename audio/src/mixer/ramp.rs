/// Far less than a sample, and far more than the rounding in a ramp's clock.
const INSTANT_SECONDS: f64 = 1e-7;

/// A gain on its way to a target, in a straight line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    target: f64,
    per_second: f64,
    seconds_left: f64,
}

impl Ramp {
    pub(super) fn at(value: f64) -> Self {
        Self { target: value, per_second: 0.0, seconds_left: 0.0 }
    }

    pub(super) fn value(&self) -> f64 {
        self.target - self.per_second * self.seconds_left
    }

    pub(super) fn target(&self) -> f64 {
        self.target
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.seconds_left == 0.0
    }

    pub(super) fn is_silent(&self) -> bool {
        self.has_arrived() && self.target == 0.0
    }

    /// Sets off from the present value.
    pub(super) fn go_to(&mut self, target: f64, seconds: f64) {
        *self = match seconds > INSTANT_SECONDS {
            true => Self { target, per_second: (target - self.value()) / seconds, seconds_left: seconds },
            false => Self::at(target),
        };
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        let left = self.seconds_left - seconds;
        self.seconds_left = if left > INSTANT_SECONDS { left } else { 0.0 };
    }
}
