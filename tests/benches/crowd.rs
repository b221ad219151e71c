//! One frame of many walking robots. Compare the players a second of each size, and of one thread and two.

use divan::Bencher;
use ossein::{DrawBuffer, Placement, Player};
use ossein_tests::robot;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::{advance, counted, submit};

const SIZES: [usize; 3] = [1, 100, 10_000];

/// Out of step with each other, as in a game, so that one's branches do not foretell the next one's.
fn robots(count: usize) -> Vec<Player> {
    let builder = Player::builder(&robot::load(robot::JSON)).animation("walk");
    let start = |index| {
        let mut player = builder.clone().build().unwrap();
        player.advance((index as f64 * 0.618).fract());
        player
    };
    (0..count).map(start).collect()
}

/// Submits the buffer whenever this many players have drawn into it.
fn play(players: &mut [Player], buffer: &mut DrawBuffer, players_per_submit: usize) {
    for group in players.chunks_mut(players_per_submit) {
        for player in group {
            advance(player);
            player.draw_into(buffer, Placement::IDENTITY);
        }
        submit(buffer);
    }
}

fn on_one_thread(bencher: Bencher, count: usize, mut frame: impl FnMut(&mut [Player], &mut DrawBuffer)) {
    let (mut players, mut buffer) = (robots(count), DrawBuffer::new());
    frame(&mut players, &mut buffer);
    bencher.counter(count).bench_local(|| counted(|| frame(&mut players, &mut buffer)));
}

#[divan::bench(args = SIZES)]
fn one_thread(bencher: Bencher, count: usize) {
    on_one_thread(bencher, count, |players, buffer| play(players, buffer, 1));
}

/// The buffer holds the whole crowd, and so outgrows the caches.
#[divan::bench(args = SIZES)]
fn one_thread_one_submit(bencher: Bencher, count: usize) {
    on_one_thread(bencher, count, |players, buffer| play(players, buffer, count));
}

#[divan::bench(args = SIZES)]
fn one_thread_undrawn(bencher: Bencher, count: usize) {
    on_one_thread(bencher, count, |players, _| players.iter_mut().for_each(advance));
}

#[divan::bench(args = &SIZES[1..])]
fn two_threads(bencher: Bencher, count: usize) {
    const GROUPS: usize = 20;
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let (mut players, mut buffers) = (robots(count), [(); GROUPS].map(|()| DrawBuffer::new()));
    let mut frame = || {
        let groups = players.par_chunks_mut(count.div_ceil(GROUPS)).zip(&mut buffers);
        pool.install(|| groups.for_each(|(group, buffer)| play(group, buffer, 1)));
    };
    frame();
    bencher.counter(count).bench_local(|| counted(&mut frame));
}
