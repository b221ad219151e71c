//! Where the game's threads and the audio thread meet.
//!
//! The desk holds what each voice should be doing, and no queue of commands. So it cannot overflow and lose a stop,
//! however many commands come between two blocks and however long the device stalls.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use super::Clip;
use crate::VoiceId;

const DEFAULT_MAX_VOICES: usize = 128;
const HIGHEST_MAX_VOICES: usize = 256;

/// A stream has room for every voice, and as many again that have been cut and are dying away.
pub(super) const STREAM_CAPACITY: usize = 2 * HIGHEST_MAX_VOICES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ChannelId(u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct StreamId(usize);

impl StreamId {
    pub(super) const NO_BUS: Self = Self(0);

    pub(super) fn of_bus(track_index: usize) -> Self {
        Self(track_index + 1)
    }
}

/// One voice, as its channel wants it.
pub(super) struct Order {
    /// Rises with each order on the desk.
    pub(super) serial: u64,
    pub(super) channel: ChannelId,
    pub(super) voice: VoiceId,
    pub(super) stream: StreamId,
    /// It outlives the voice's own clone, so that the audio thread never frees samples.
    pub(super) clip: Clip,
    pub(super) looping: bool,
    pub(super) routing: Routing,
    pub(super) output: Output,
    /// What the stream has yet to hear of.
    pub(super) fade: Option<Fade>,
    pub(super) fate: Fate,
    pub(super) progress: Progress,
}

/// What a voice's [`Output`] is worked out from, besides the state of its channel.
#[derive(Clone, Copy)]
pub(super) struct Routing {
    pub(super) bus: Option<usize>,
    pub(super) rate: f64,
    pub(super) pan: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Output {
    /// For the left and the right: all the gains but the voice's own.
    pub(super) levels: [f64; 2],
    /// With the player's speed. It is 0 during a pause.
    pub(super) rate: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Fade {
    /// `None` for the present gain.
    pub(super) from: Option<f64>,
    pub(super) to: f64,
    pub(super) seconds: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Play,
    /// It ends when its fade does.
    Stop,
    /// It has lost its place or its channel, and ends as fast as it can without a click.
    Cut,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Started,
    Ended,
}

impl Order {
    /// No time passes for the voice until its stream looks again, so of an earlier fade only a jump has any effect.
    pub(super) fn fade_to(&mut self, to: f64, seconds: f64) {
        let from = self.fade.and_then(|earlier| if earlier.seconds == 0.0 { Some(earlier.to) } else { earlier.from });
        self.fade = Some(Fade { from, to, seconds });
    }

    pub(super) fn stop(&mut self, seconds: f64) {
        self.fade_to(0.0, seconds);
        self.fate = Fate::Stop;
        if seconds == 0.0 {
            self.cut();
        }
    }

    pub(super) fn cut(&mut self) {
        self.fate = Fate::Cut;
        if self.progress == Progress::Waiting {
            self.progress = Progress::Ended;
        }
    }

    fn is_playing(&self) -> bool {
        self.fate != Fate::Cut && self.progress != Progress::Ended
    }
}

pub(super) struct Desk {
    /// Oldest first.
    pub(super) orders: Vec<Order>,
    max_voices: usize,
    serials_given: u64,
}

impl Default for Desk {
    fn default() -> Self {
        let orders = Vec::with_capacity(STREAM_CAPACITY + HIGHEST_MAX_VOICES);
        Self { orders, max_voices: DEFAULT_MAX_VOICES, serials_given: 0 }
    }
}

impl Desk {
    pub(super) fn new_serial(&mut self) -> u64 {
        self.serials_given += 1;
        self.serials_given
    }

    pub(super) fn new_channel(&mut self) -> ChannelId {
        ChannelId(self.new_serial())
    }

    pub(super) fn add(&mut self, order: Order) {
        self.cut_down_to(self.max_voices - 1);
        self.orders.push(order);
    }

    pub(super) fn set_max_voices(&mut self, count: usize) {
        self.max_voices = count.clamp(1, HIGHEST_MAX_VOICES);
        self.cut_down_to(self.max_voices);
    }

    fn cut_down_to(&mut self, count: usize) {
        for _ in count..self.voices(|_| true) {
            let playing = self.orders.iter_mut().filter(|order| order.is_playing());
            if let Some(least_missed) = playing.min_by_key(|order| (order.fate == Fate::Play, order.looping)) {
                least_missed.cut();
            }
        }
        self.forget_ended();
    }

    pub(super) fn forget_ended(&mut self) {
        self.orders.retain(|order| order.progress != Progress::Ended);
    }

    pub(super) fn voices(&self, counts: impl Fn(&Order) -> bool) -> usize {
        self.orders.iter().filter(|order| order.is_playing() && counts(order)).count()
    }

    pub(super) fn orders_of(&mut self, channel: ChannelId) -> impl Iterator<Item = &mut Order> {
        self.orders.iter_mut().filter(move |order| order.channel == channel)
    }
}

/// A desk is sound at every step, so a panic on another thread is no reason to give it up.
#[derive(Clone, Default)]
pub(super) struct SharedDesk(Arc<Mutex<Desk>>);

impl SharedDesk {
    pub(super) fn lock(&self) -> MutexGuard<'_, Desk> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the audio thread, which must never wait.
    pub(super) fn try_lock(&self) -> Option<MutexGuard<'_, Desk>> {
        match self.0.try_lock() {
            Ok(desk) => Some(desk),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }
}
