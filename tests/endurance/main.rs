//! Ten simulated hours of the knight, with his script and his sounds, hold memory flat.
//!
//! It asks glibc, whose figure has QuickJS's heap in it too.

#![cfg(all(target_os = "linux", target_env = "gnu"))]
#![allow(unsafe_code, reason = "only the C library knows the whole heap")]

use std::sync::Mutex;

use ossein::audio::Mixer;
use ossein::{Document, DrawBuffer, Notice, Placement, Player};
use ossein_assets::{Files, load_sounds};
use ossein_tests::{Dice, untimed};

const KNIGHT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/knight.obone");

/// The allocator's caches and a script's garbage come and go. A leak of a byte a second would be over this.
const SLACK_BYTES: usize = 32 << 10;

// SAFETY: it takes no argument, and `struct mallinfo2` is ten `size_t`s.
unsafe extern "C" {
    safe fn mallinfo2() -> HeapInfo;
}

#[repr(C)]
struct HeapInfo([usize; 10]);

fn heap_bytes() -> usize {
    let HeapInfo([_, _, _, _, mapped, _, _, in_use, ..]) = mallinfo2();
    mapped + in_use
}

/// A round has one call by the host, and is drawn once.
#[expect(clippy::print_stdout, reason = "the figures are wanted with --nocapture")]
fn hold_memory_flat(round_seconds: usize, frames_per_round: usize, samples_per_frame: usize) {
    static ALONE: Mutex<()> = Mutex::new(());
    let _alone = ALONE.lock();
    let document = Document::loader().limits(untimed()).open(KNIGHT).unwrap();
    let (sounds, warnings) = load_sounds(&document, &Files::beside(KNIGHT));
    assert!(warnings.is_empty() && document.scripts().len() > 0);
    let (mut mixer, mut speaker) = Mixer::offline(8040).unwrap();
    let (mut knight, mut channel) = (Player::new(&document).unwrap(), mixer.channel(&sounds));
    let (mut buffer, mut samples, mut dice) = (DrawBuffer::new(), vec![[0.0; 2]; samples_per_frame], Dice::new(1));

    let play_a_round = || {
        match dice.below(8) {
            0 | 1 => knight.set("speed", dice.pick([0.0, 0.4, 1.0])).unwrap(),
            2 => knight.fire("attack").unwrap(),
            3 => knight.fire("flinch").unwrap(),
            _ => {
                knight.pointer_move(dice.around(200.0), dice.around(200.0));
            }
        }
        let mut is_heard = false;
        for _ in 0..frames_per_round {
            knight.advance(round_seconds as f64 / frames_per_round as f64);
            while let Some(notice) = knight.next_notice() {
                match notice {
                    Notice::Audio(command) => channel.apply(command),
                    Notice::ScriptError(error) => panic!("{error}"),
                    _ => {}
                }
            }
            speaker.render(&mut samples);
            is_heard |= samples.iter().any(|[left, _]| left.abs() > 0.001);
        }
        buffer.clear();
        knight.draw_into(&mut buffer, Placement::IDENTITY);
        (heap_bytes(), is_heard)
    };
    let mut rounds = std::iter::repeat_with(play_a_round);
    let peaks = [(); 10].map(|()| {
        let hour = rounds.by_ref().take(3600 / round_seconds);
        let (peak, heard) = hour.fold((0, 0), |(peak, heard), round| (round.0.max(peak), heard + usize::from(round.1)));
        assert!(heard * round_seconds > 360, "there was sound in only {heard} rounds of an hour");
        peak
    });
    println!("the most bytes on the heap in each hour: {peaks:?}");
    assert!(peaks.iter().all(|&peak| peak <= peaks[0] + SLACK_BYTES), "{peaks:?}");
}

/// The mixer gets every command, but renders only a little of each frame.
#[test]
fn ten_hours_in_long_steps() {
    hold_memory_flat(10, 1, 16);
}

#[test]
#[ignore = "it needs --release"]
fn ten_hours_at_sixty_frames_a_second() {
    hold_memory_flat(1, 60, 8040 / 60);
}
