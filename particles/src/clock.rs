use ossein_snapshot::{Field, Reader, Restored, Writer};

/// The length of one simulation step.
pub const STEP_SECONDS: f64 = 1.0 / 60.0;

/// Time beyond this many steps in one frame is lost, so that a stall cannot cause a longer one.
const MAX_STEPS_PER_FRAME: u32 = 30;

/// Turns frame times into whole steps. One clock serves all the emitters of a skeleton.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    remainder_seconds: f64,
}

impl Clock {
    /// The clock as it stands `seconds` after the start, and the number of steps that lead there.
    pub fn at(seconds: f64) -> (Self, u32) {
        // The margin absorbs the drift of a running sum of frame times.
        let steps = (seconds / STEP_SECONDS + 1e-6).floor().max(0.0);
        (Self { remainder_seconds: (seconds - steps * STEP_SECONDS).clamp(0.0, STEP_SECONDS) }, steps as u32)
    }

    /// Takes in a frame's time and returns the number of steps to make, at most 30.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        let (clock, steps) = Self::at(self.remainder_seconds + seconds);
        *self = clock;
        steps.min(MAX_STEPS_PER_FRAME)
    }

    /// The time since the last step, by which quads are moved ahead.
    pub fn remainder_seconds(self) -> f64 {
        self.remainder_seconds
    }
}

impl Field for Clock {
    fn write(&self, out: &mut Writer) {
        let Self { remainder_seconds } = self;
        out.put(remainder_seconds);
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        Ok(Self { remainder_seconds: from.get_if(|seconds| (0.0..=STEP_SECONDS).contains(seconds))? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_second_is_sixty_steps_at_any_frame_rate() {
        for fps in [24, 30, 60, 144] {
            let mut clock = Clock::default();
            assert_eq!((0..fps).map(|_| clock.advance(1.0 / f64::from(fps))).sum::<u32>(), 60, "{fps} fps");
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(1e9), 30);
        assert_eq!(clock.advance(STEP_SECONDS), 1);
    }
}
