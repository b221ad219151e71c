//! Timing the stages of a frame. It takes clock reads, so it is a pass of its own, of a fixed length.

use std::time::Instant;

use ossein::{FrameStage, Player};

use super::frames::{FRAME_SECONDS, Host};

pub(super) const FRAMES: u32 = 120;

pub(super) const NAMES: [&str; 4] = ["animating", "scripts", "solving", "drawing"];

/// Seconds a frame, in the order of [`NAMES`].
pub(super) type Stages = [f64; 4];

/// The laps of one stage.
#[derive(Default)]
struct Laps {
    seconds: f64,
    count: f64,
}

impl Laps {
    /// Ends a lap, and starts the next.
    fn add_since(&mut self, start: &mut Instant) {
        let now = Instant::now();
        self.seconds += (now - std::mem::replace(start, now)).as_secs_f64();
        self.count += 1.0;
    }
}

/// Plays [`FRAMES`] frames. What reading the clock costs is taken out.
pub(super) fn time(player: &mut Player, host: &mut Host) -> Stages {
    let [mut animating, mut scripts, mut solving, mut drawing, mut empty] = <[Laps; 5]>::default();
    let start = &mut Instant::now();
    for _ in 0..FRAMES {
        player.advance_in_stages(FRAME_SECONDS, |ended| match ended {
            FrameStage::Scripts => scripts.add_since(start),
            FrameStage::Solving => solving.add_since(start),
            _ => animating.add_since(start),
        });
        host.read_notices(player);
        animating.add_since(start);
        host.draw(player);
        drawing.add_since(start);
        empty.add_since(start);
    }
    let clock_seconds = empty.seconds / empty.count;
    [animating, scripts, solving, drawing]
        .map(|laps| (laps.seconds - laps.count * clock_seconds).max(0.0) / f64::from(FRAMES))
}
