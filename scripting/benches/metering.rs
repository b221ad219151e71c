//! What counting its work costs a script.
//!
//! `cargo bench -p ossein-scripting --bench metering [-- DOCUMENT...]` plays the scripts beside it, the example knight
//! and those documents, in the sandbox and in the same engine with nothing counted. Only the scripts' part of a frame is
//! timed. The two take turns, and the best turn of each counts.

#![allow(clippy::print_stdout, reason = "it is the result")]

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs};

use ossein_core::format::{self, Files};
use ossein_core::model::{Id, MachineId, Model};
use ossein_core::{Limits, Notice, Outlet, Skeleton};
use ossein_scripting::Sandbox;
use ossein_state_machine::{FrameStage, Machine, Stage};
use serde_json::json;

const TURNS: usize = 200;
const FRAMES: u32 = 60;

const SCRIPTS: [(&str, &str); 4] = [
    ("scoreboard.js", include_str!("scripts/scoreboard.js")),
    ("tail.js", include_str!("scripts/tail.js")),
    ("flock.js", include_str!("scripts/flock.js")),
    ("sum.js", include_str!("scripts/sum.js")),
];

/// A document with what those scripts ask for.
fn document(code: &str) -> Vec<u8> {
    let bones = Vec::from_iter((0..8).map(|index| json!({"name": format!("bone-{index}")})));
    let machine = json!({"name": "main", "inputs": [{"name": "text", "type": "string"}], "scripts": ["script"]});
    let scripts = json!([{"name": "script", "code": code}]);
    let document =
        json!({"format": "openbone", "skeleton": {"bones": bones}, "scripts": scripts, "stateMachines": [machine]});
    document.to_string().into()
}

/// Starts the first machine, and times the scripts of its first frame and of the next [`FRAMES`].
fn turn(model: &Arc<Model>, sandbox: Sandbox) -> [Duration; 2] {
    let (skeleton, outlet) = (&mut Skeleton::new(model.clone(), 0), &mut Outlet::new(&model.limits));
    let stage = Stage { model, skeleton, outlet };
    let mut machine = Machine::new(MachineId::from_index(0), Some(Arc::new(sandbox)), 0, stage);
    let mut frame = || {
        let (started, mut taken) = (Instant::now(), None);
        machine.advance_in_stages(1.0 / 60.0, Stage { model, skeleton, outlet }, |ended| {
            taken = taken.or_else(|| (ended == FrameStage::Scripts).then(|| started.elapsed()));
        });
        while let Some(notice) = outlet.notices.pop() {
            assert!(!matches!(notice, Notice::ScriptError(_)), "{notice:?}");
        }
        taken.unwrap()
    };
    [frame(), (0..FRAMES).map(|_| frame()).sum::<Duration>() / FRAMES]
}

fn race(name: &str, bytes: &[u8]) {
    let limits = Limits::default();
    let model = Arc::new(format::load(bytes, &Files::default(), &limits).unwrap());
    let mut best = [[Duration::MAX; 2]; 2];
    for _ in 0..TURNS {
        for (best, sandbox) in best.iter_mut().zip([Sandbox::unmetered(&limits), Sandbox::new(&limits)]) {
            best.iter_mut().zip(turn(&model, sandbox)).for_each(|(best, taken)| *best = taken.min(*best));
        }
    }
    print!("{name:24}");
    for part in [1, 0] {
        let [plain, metered] = best.map(|times| times[part].as_secs_f64() * 1e6);
        print!("{plain:11.2}{metered:9.2}{:+7.0}%", (metered / plain - 1.0) * 100.0);
    }
    println!();
}

fn main() {
    println!("{:24}{:>28}{:>28}", "µs", "a frame", "starting");
    println!("{:24}{1}{1}", "", "  unmetered  metered    cost");
    let knight = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/knight.obone").to_owned();
    for path in [knight].into_iter().chain(env::args().skip(1).filter(|argument| !argument.starts_with("--"))) {
        race(&Path::new(&path).file_name().unwrap().to_string_lossy(), &fs::read(&path).unwrap());
    }
    SCRIPTS.iter().for_each(|(name, code)| race(name, &document(code)));
}
