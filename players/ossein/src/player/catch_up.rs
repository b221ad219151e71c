//! Covering a long gap in the steps that playing through it would have taken.

use super::sleep::Sleep;
use crate::Player;

/// A gap that is this share of a step short of a whole number of them is taken to be that number.
const ROUNDING_STEPS: f64 = 1e-6;

/// How [`Player::catch_up`] covers a gap: at first aloud, in at most 600 steps of 1/60 s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct CatchUp {
    step_seconds: f64,
    max_steps: u32,
    is_silent: bool,
}

impl CatchUp {
    /// The defaults.
    pub const fn new() -> Self {
        Self { step_seconds: 1.0 / 60.0, max_steps: 600, is_silent: false }
    }

    /// The length of a step in seconds. One that is not a positive number is ignored.
    pub fn step(self, seconds: f64) -> Self {
        if seconds > 0.0 && seconds.is_finite() { Self { step_seconds: seconds, ..self } } else { self }
    }

    /// The cap on work. It is at most a million.
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps: max_steps.min(1_000_000), ..self }
    }

    /// Whether to leave out what is over by the end of the gap: events, animations' starts and ends, one-shot sounds,
    /// and loops that have stopped again. Scripts still get their events, and the host hears of states and inputs.
    pub fn silent(self, is_silent: bool) -> Self {
        Self { is_silent, ..self }
    }
}

impl Default for CatchUp {
    fn default() -> Self {
        Self::new()
    }
}

/// # Catching up
impl Player {
    /// Plays a long gap in fixed steps, and what is left of it in a shorter one. One long [`advance`](Self::advance)
    /// would instead stay in the states that it began in, and cut physics and particles short.
    ///
    /// Returns the seconds that the cap on work left unplayed, to drop or to pass in again. If the player has fallen
    /// [asleep](Self::asleep_for) for all of those, it plays them in one step, of up to
    /// [`Limits::step_seconds`](crate::Limits::step_seconds). A gap that is not finite counts as 0.
    ///
    /// ```
    /// use ossein::{CatchUp, Document, Player};
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    ///
    /// let mut knight = Player::new(&Document::open("examples/knight.obone")?)?;
    /// knight.fire("attack")?;
    /// let unplayed = knight.catch_up(2.5, CatchUp::new().silent(true));
    /// assert_eq!((unplayed, knight.state("action")?), (0.0, Some("ready")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn catch_up(&mut self, seconds: f64, options: CatchUp) -> f64 {
        let CatchUp { step_seconds, max_steps, is_silent } = options;
        let seconds = if seconds > 0.0 && seconds.is_finite() { seconds } else { 0.0 };
        let silent = if is_silent { " silent" } else { "" };
        self.record_only(|_| format!("catch-up {seconds} step {step_seconds} max-steps {max_steps}{silent}"));
        let recording = self.recording.take();
        self.outlet.silence(is_silent);

        let steps = (seconds / step_seconds + ROUNDING_STEPS).floor().min(max_steps.into());
        (0..steps as u32).for_each(|_| self.advance(step_seconds));
        let mut left = seconds - steps * step_seconds;
        if left <= step_seconds * ROUNDING_STEPS {
            left = 0.0;
        } else if steps < max_steps.into()
            || matches!(self.sleep, Sleep::Asleep { seconds_left, .. } if seconds_left > left * self.speed)
        {
            self.advance(left);
            left = (left - self.document.model.limits.step_seconds / self.speed).max(0.0);
        }

        self.outlet.silence(false);
        self.recording = recording;
        self.ask_for_a_frame();
        left
    }
}
