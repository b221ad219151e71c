//! What files cost that come just under the default limits.
//!
//! `cargo bench -p ossein-tests --bench hostile` gives each to a process of its own, which prints its CPU time and, on
//! Linux, its peak memory. A frame includes drawing, and is the slower of an ordinary step and one of an hour.

#![allow(clippy::print_stdout, reason = "it is the result")]

use std::f64::consts::TAU;
use std::process::Command;
use std::{env, fs};

use cpu_time::ThreadTime;
use ossein::{Document, DrawBuffer, Limits, Placement, Player};
use ossein_tests::{Dice, Draft, timeline};
use serde_json::{Value as Json, json};

fn many(count: usize, make: impl FnMut(usize) -> Json) -> Json {
    (0..count).map(make).collect()
}

/// A document with this many copies of an entry in the list that `opening` starts.
fn repeated(opening: &str, entry: &str, count: usize, closing: &str) -> String {
    format!(r#"{{"format":"openbone",{opening}{}{entry}{closing}}}"#, format!("{entry},").repeat(count - 1))
}

fn circle(corners: usize) -> Json {
    let corner = |index| libm::sincos(index as f64 / corners as f64 * TAU);
    (0..corners).map(corner).flat_map(|(y, x)| [100.0 * x, 100.0 * y]).collect()
}

/// As many outlines through random points as may be triangulated.
fn scribbles(corners: usize) -> String {
    let (mut dice, count) = (Dice::new(1), Limits::default().triangulation_work / corners.pow(2));
    let mut scribble = |index: usize| {
        let points = many(2 * corners, |_| dice.below(1000).into());
        (index.to_string(), json!({"type": "shape", "shape": "polygon", "points": points}))
    };
    let draft = Draft::default().push("skeleton.slots", json!({"name": "s", "bone": "root", "attachment": "0"}));
    draft.set("skeleton.skins.0.attachments.s", Json::from_iter((0..count).map(&mut scribble))).text()
}

fn sliders(count: usize) -> String {
    let curved = |index| timeline("bone", "root", "x", json!([[0, 0, [0.1, 0.9, 0.2, index]], [1, 1]]));
    let slider = json!({"animation": "long", "bone": "root", "mix": 0.5, "from": -1, "to": 1});
    Draft::default().animation("long", (0..1000).map(curved)).set("skeleton.sliders", vec![slider; count]).text()
}

fn springs(count: usize) -> String {
    let parent = |index: usize| index.checked_sub(1).map(|parent| parent.to_string());
    let chain = many(count, |index| json!({"name": index.to_string(), "parent": parent(index), "x": 1}));
    let spring =
        |index: usize| json!({"bone": (index / 2).to_string(), "mix": 1, "mass": 1, "x": 1, "rotate": 1, "gravity": 9});
    Draft::default().set("skeleton.bones", chain).set("skeleton.physics", many(2 * count, spring)).text()
}

fn gradients() -> String {
    let stops = many(200_000, |index| json!({"t": index as f64 / 2e5}));
    let emitter =
        json!({"type": "particles", "rate": 1e6, "maxParticles": 16_383, "lifetime": [1, 1], "colors": stops});
    (0..8).fold(Draft::default(), |draft, index| draft.slot(&format!("s{index}"), emitter.clone())).text()
}

fn cut_triangles() -> String {
    let (vertices, triangles) = ([-999, -999, 999, -999, 0, 999], [0, 1, 2].repeat(100_000));
    let mesh = json!({"type": "mesh", "image": "i", "vertices": vertices, "uvs": vec![0; 6], "triangles": triangles});
    let mask = json!({"type": "clipping", "vertices": circle(8192)});
    Draft::default().image("i").slot("mask", mask).slot("mesh", mesh).text()
}

/// The largest count below 2¹⁴ whose document loads.
fn most(make: fn(usize) -> String) -> usize {
    let loads = |count| Document::from_bytes(make(count).as_bytes()).is_ok();
    (0..14).rev().fold(0, |count, bit| if loads(count | 1 << bit) { count | 1 << bit } else { count })
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = ThreadTime::now();
    (work(), started.elapsed().as_secs_f64())
}

fn peak_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1_000_000)
}

fn measure(path: &str) {
    let (document, loading) = timed(|| Document::open(path));
    let frame = document.ok().map(|document| {
        let (mut player, mut buffer) = (Player::new(&document).unwrap(), DrawBuffer::new());
        buffer.set_cut_to_masks(true);
        let mut frame = |seconds| {
            buffer.clear();
            // A call wakes it.
            player.set_position(seconds, 0.0).unwrap();
            player.advance(seconds);
            player.draw_into(&mut buffer, Placement::IDENTITY);
        };
        timed(|| frame(1.0 / 60.0)).1.max(timed(|| frame(3600.0)).1)
    });
    let frame = frame.map_or("refused".into(), |seconds| format!("{seconds:.2}"));
    println!("{loading:11.2}{frame:>12}{:>12}", peak_megabytes().map_or("?".into(), |peak| peak.to_string()));
}

fn main() {
    if let [_, flag, path] = &Vec::from_iter(env::args())[..]
        && flag == "--measure"
    {
        return measure(path);
    }
    let (Limits { objects, values, .. }, folder) = (Limits::default(), tempfile::tempdir().unwrap());
    let (objects, values, path) = (objects - 2, values - 16, folder.path().join("hostile.obone"));
    let numbers = |count| repeated(r#""skeleton":{},"numbers":["#, "0", count, "]");
    let report = |name: String, text: String| {
        fs::write(&path, &text).unwrap();
        let output = Command::new(env::current_exe().unwrap()).arg("--measure").arg(&path).output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        print!("{name:48}{:8}{}", text.len() / 1000, String::from_utf8_lossy(&output.stdout));
    };
    println!("{:48}{:>8}{:>11}{:>12}{:>12}", "", "KB", "loading, s", "a frame, s", "memory, MB");
    report(
        format!("{objects} empty state machines"),
        repeated(r#""skeleton":{},"stateMachines":["#, "{}", objects, "]"),
    );
    report(format!("{objects} empty bones"), repeated(r#""skeleton":{"bones":["#, "{}", objects, "]}"));
    report(format!("{values} numbers"), numbers(values));
    report("100 more".into(), numbers(values + 100));
    for corners in [128, 512, 8192] {
        report(format!("scribbles of {corners} corners"), scribbles(corners));
    }
    let [most_sliders, most_springs] = [sliders, springs].map(most);
    report(format!("{most_sliders} sliders, each on 1000 curves"), sliders(most_sliders));
    report(format!("a chain of {most_springs} bones, with two springs each"), springs(most_springs));
    report("100000 triangles, cut to 8192 corners".into(), cut_triangles());
    report("131064 particles, on gradients of 200000 stops".into(), gradients());
}
