//! Saving and restoring.

mod random_runs;
mod refusals;
mod released;
mod scripts;
mod sound;

use std::path::{Path, PathBuf};

use ossein::{Document, Player, Rect};
use ossein_tests::{robot, untimed};

use ossein_tests::{CALLS, Dice, call};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn open(path: impl AsRef<Path>) -> Document {
    Document::loader().limits(untimed()).open(path).unwrap()
}

/// Every example, the document with everything, and the robot's export in both editions.
fn documents() -> Vec<(String, Document)> {
    let examples = std::fs::read_dir(in_repository("examples")).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = examples.filter(|path| path.extension().is_some_and(|it| it == "obone")).collect();
    paths.sort();
    paths.extend(["tests/everything.obone", "tests/snapshots/v1/everything.obone"].map(in_repository));
    let files = paths.iter().map(|path| (path.file_name().unwrap().to_string_lossy().into(), open(path)));
    files.chain(["4.2", "4.3"].into_iter().map(String::from).zip(robot::BINARIES.map(robot::load))).collect()
}

/// Random calls and frames. A copy makes the same ones.
#[derive(Clone)]
struct Host {
    dice: Dice,
    /// Whether it leaves the machine running, in place of playing on tracks.
    keeps_machine: bool,
}

impl Host {
    /// Starts the machine or the tracks, whichever it is to play.
    fn take(player: &mut Player, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let keeps_machine = player.document().machines().len() > 0 && dice.below(3) > 0;
        if keeps_machine != player.machine().is_some() {
            call(if keeps_machine { "use_machine" } else { "play" }, player, &mut dice);
        }
        Self { dice, keeps_machine }
    }

    /// Makes one call, which is a frame half of the time. The calls that most state comes from are the likeliest.
    fn act(&mut self, player: &mut Player) {
        let (for_machine, for_tracks) = CALLS.split_at(CALLS.iter().position(|&it| it == "use_machine").unwrap());
        let driving =
            |method: &&str| ["set", "fire", "activate", "play_over"].contains(method) || method.starts_with("pointer");
        let method = match self.dice.below(8) {
            0 | 1 => self.dice.pick(for_machine.iter().copied()),
            2 if self.keeps_machine && self.dice.below(3) == 0 => return self.press_a_listener(player),
            2 | 3 if self.keeps_machine => self.dice.pick(for_machine.iter().copied().filter(driving)),
            2 => self.dice.pick(for_tracks.iter().copied().filter(|&it| it.contains("play") || it.contains("queue"))),
            3 if self.dice.below(4) == 0 => self.dice.pick(for_tracks.iter().copied()),
            _ => return player.advance(self.dice.pick([1.0 / 60.0, 1.0 / 60.0, 1.0 / 144.0, 0.05])),
        };
        call(method, player, &mut self.dice);
    }

    /// Random presses seldom hit one.
    fn press_a_listener(&mut self, player: &mut Player) {
        let listeners = player.machine().into_iter().flat_map(|machine| machine.listeners());
        let bounds = self.dice.pick(listeners.map(|listener| player.listener_bounds(listener.name).ok().flatten()));
        if let Some(Rect { min, max }) = bounds {
            player.pointer_down(min[0].midpoint(max[0]), min[1].midpoint(max[1]));
        }
    }
}
