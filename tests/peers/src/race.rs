//! Timing that a busy machine disturbs little.

use std::hint::black_box;
use std::time::Instant;

const TURNS: usize = 40;

/// The runners take short turns, and each one's best turn counts. Returns the seconds of one call.
pub fn best_seconds<const N: usize, T>(
    mut runners: [Option<impl FnMut() -> T>; N],
    calls_per_turn: u32,
) -> [Option<f64>; N] {
    let mut best = [None::<f64>; N];
    for _ in 0..TURNS {
        for (runner, best) in runners.iter_mut().zip(&mut best) {
            let Some(run) = runner else { continue };
            let start = Instant::now();
            (0..calls_per_turn).for_each(|_| drop(black_box(run())));
            let seconds = start.elapsed().as_secs_f64() / f64::from(calls_per_turn);
            *best = Some(best.map_or(seconds, |best| best.min(seconds)));
        }
    }
    best
}
