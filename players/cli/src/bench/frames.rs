//! The frames that `--frames` counts. Nothing is done in them that a game would not do.

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use ossein::{DrawBuffer, Notice, Placement, Player, ScriptError};

pub(super) const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// What a game has on each thread.
pub(super) struct Host {
    pub buffer: DrawBuffer,
    pub first_failure: Option<ScriptError>,
}

impl Host {
    pub(super) fn new(cuts_to_masks: bool) -> Self {
        let mut buffer = DrawBuffer::new();
        buffer.set_cut_to_masks(cuts_to_masks);
        Self { buffer, first_failure: None }
    }

    #[inline]
    pub(super) fn read_notices(&mut self, player: &mut Player) {
        while let Some(notice) = player.next_notice() {
            if let Notice::ScriptError(error) = notice {
                self.first_failure.get_or_insert(error);
            }
        }
    }

    #[inline]
    pub(super) fn draw(&mut self, player: &Player) {
        self.buffer.clear();
        player.draw_into(&mut self.buffer, Placement::IDENTITY);
        self.buffer.batches().for_each(|batch| _ = black_box(&batch));
    }

    fn play(mut self, players: &mut [Player], frames: u64) -> Option<ScriptError> {
        for _ in 0..frames {
            for player in &mut *players {
                player.advance(FRAME_SECONDS);
                self.read_notices(player);
                self.draw(player);
            }
        }
        self.first_failure
    }
}

/// Deals the players out to threads, of which this is one. Returns how long that took, and a script's failure if any.
pub(super) fn play(
    players: &mut [Player],
    frames: u64,
    threads: usize,
    cuts_to_masks: bool,
) -> anyhow::Result<(Duration, Option<ScriptError>)> {
    let play_share = |share| Host::new(cuts_to_masks).play(share, frames);
    let start = Instant::now();
    thread::scope(|scope| {
        let (mut players, mut others) = (players, Vec::new());
        for threads_left in (2..=threads).rev() {
            let share;
            (share, players) = players.split_at_mut(players.len() / threads_left);
            let spawned = thread::Builder::new().spawn_scoped(scope, move || play_share(share));
            others.push(spawned.context("cannot start a thread; lower --threads")?);
        }
        let mut failure = play_share(players);
        for other in others {
            failure = failure.or(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok((start.elapsed(), failure))
    })
}
