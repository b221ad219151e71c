//! What `advance` alone costs, asleep and awake, in the same pose.

use divan::Bencher;
use ossein::{Document, PlayOptions, Player};
use ossein_tests::{example, robot};

use crate::{FRAME_SECONDS, FRAMES, counted};

const PLAYERS: [&str; 3] = ["slider", "knight", "robot"];

/// The slider under its machine, and the characters at the end of an animation.
fn at_rest(name: &str) -> Player {
    let document: Document = robot::rig_loader(robot::JSON.as_bytes()).load(&example(name)).unwrap();
    let builder = Player::builder(&document);
    let builder =
        if name == "slider" { builder } else { builder.animation_with("walk", PlayOptions::new().looping(false)) };
    let mut player = builder.build().unwrap();
    (0..3600).for_each(|_| player.advance(FRAME_SECONDS));
    assert_eq!(player.asleep_for(), Some(f64::INFINITY));
    player
}

fn advance(bencher: Bencher, name: &str, before_each: impl Fn(&mut Player)) {
    let mut player = at_rest(name);
    let mut frames = || {
        for _ in 0..FRAMES {
            before_each(&mut player);
            player.advance(FRAME_SECONDS);
        }
    };
    bencher.counter(FRAMES).bench_local(|| counted(&mut frames));
}

#[divan::bench(args = PLAYERS)]
fn asleep(bencher: Bencher, name: &str) {
    advance(bencher, name, |_| {});
}

#[divan::bench(args = PLAYERS)]
fn awake(bencher: Bencher, name: &str) {
    advance(bencher, name, Player::release_root_motion);
}
