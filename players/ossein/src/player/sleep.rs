//! Skipping the frames that would change nothing.

use ossein_core::built_with::OPENBONE;
use ossein_snapshot::{Reader, Restored, Writer};
use ossein_state_machine::Stage;

use crate::Player;

/// A player wakes this long before something happens, which is far more than its clocks can round by.
const MARGIN_SECONDS: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Sleep {
    #[default]
    Awake,
    /// Nothing has moved for this long, but physics has still to show that it is at rest.
    Settling { still_seconds: f64 },
    /// In the player's own seconds, which its speed multiplies.
    Asleep {
        seconds_left: f64,
        /// Whether a call has changed the picture since the host's last frame, so that it must draw once more.
        is_unseen: bool,
    },
}

/// It is saved because physics stops when a player falls asleep, a hair's breadth from where it would have gone on to.
impl Sleep {
    pub(super) fn save(self, out: &mut Writer) {
        let (kind, seconds) = match self {
            Self::Awake => (0_u8, None),
            Self::Settling { still_seconds } => (1, Some(still_seconds)),
            Self::Asleep { seconds_left, is_unseen: _ } => (2, Some(seconds_left)),
        };
        out.put(&kind);
        seconds.inspect(|seconds| out.put(seconds));
    }

    pub(super) fn restore(from: &mut Reader<'_>) -> Restored<Self> {
        Ok(match from.index(3)? {
            0 => Self::Awake,
            1 => Self::Settling { still_seconds: from.seconds()? },
            _ => Self::Asleep { seconds_left: from.get_if(|&seconds| seconds > 0.0)?, is_unseen: true },
        })
    }
}

/// # Sleep
impl Player {
    /// For how many seconds nothing can change unless the host makes a call, or `None` if the next frame may change
    /// something. If only a call can, it is infinite.
    ///
    /// Until then [`advance`](Self::advance) costs next to nothing, gives no notice, and leaves the picture as it is, so
    /// there is no need to draw. A host may also stop advancing, and pass all the time that it has waited in one step:
    /// when the time is up, or just before its next call. Any call that changes the player wakes it.
    ///
    /// ```
    /// use ossein::{Document, Player};
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    ///
    /// let mut button = Player::new(&Document::open("examples/button.obone")?)?;
    /// (0..60).for_each(|_| button.advance(1.0 / 60.0));
    /// assert!(button.asleep_for().is_some()); // Until its star next twinkles.
    /// button.pointer_move(0.0, 0.0);
    /// assert!(button.asleep_for().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn asleep_for(&self) -> Option<f64> {
        match self.sleep {
            Sleep::Asleep { seconds_left, is_unseen: false } => Some(seconds_left / self.speed),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn wake(&mut self) {
        self.sleep = Sleep::Awake;
    }

    /// Ends a call that poses at once. Hosts tell by [`asleep_for`](Self::asleep_for) whether to draw.
    pub(super) fn ask_for_a_frame(&mut self) {
        if let Sleep::Asleep { is_unseen, .. } = &mut self.sleep {
            *is_unseen = true;
        }
    }

    /// Moves only the clocks, if the player sleeps through all of the step. They get the very sums of a waking frame.
    #[inline]
    pub(super) fn dozes_through(&mut self, step: f64) -> bool {
        let Sleep::Asleep { seconds_left, is_unseen } = &mut self.sleep else { return false };
        if *seconds_left - step <= MARGIN_SECONDS {
            return false;
        }
        (*seconds_left, *is_unseen) = (*seconds_left - step, false);
        if self.speed == 0.0 {
            return true;
        }
        self.outlet.ledger.advance(step);
        self.skeleton.doze(step);
        let model = &*self.document.model;
        match &mut self.machine {
            Some(machine) if OPENBONE => {
                machine.doze(step, Stage { model, skeleton: &mut self.skeleton, outlet: &mut self.outlet })
            }
            _ => self.tracks.doze(model, step),
        }
        true
    }

    /// Ends a waking frame.
    #[inline]
    pub(super) fn consider_sleep(&mut self, step: f64) {
        if self.speed == 0.0 {
            return self.consider_sleep_in_a_pause();
        }
        let model = &*self.document.model;
        let seconds_left = match &mut self.machine {
            Some(machine) if OPENBONE => {
                machine.still_seconds(Stage { model, skeleton: &mut self.skeleton, outlet: &mut self.outlet })
            }
            _ => self.tracks.still_seconds(model),
        };
        self.sleep = if seconds_left > MARGIN_SECONDS { self.settled(step, seconds_left) } else { Sleep::Awake };
    }

    /// Fades, physics and particles all stand still, so only what takes no time can keep it awake.
    #[cold]
    fn consider_sleep_in_a_pause(&mut self) {
        let waits = match self.staged_machine() {
            Ok((machine, stage)) => machine.waits_for_time(stage),
            Err(_) => self.tracks.waits_for_time(&self.document.model),
        };
        self.sleep = if waits { Sleep::Asleep { seconds_left: f64::INFINITY, is_unseen: false } } else { Sleep::Awake };
    }

    #[cold]
    fn settled(&self, step: f64, seconds_left: f64) -> Sleep {
        let still_seconds = if let Sleep::Settling { still_seconds } = self.sleep { still_seconds + step } else { 0.0 };
        match self.skeleton.seconds_to_settle() {
            None => Sleep::Awake,
            Some(needed) if still_seconds < needed => Sleep::Settling { still_seconds },
            Some(_) => Sleep::Asleep { seconds_left, is_unseen: false },
        }
    }
}
