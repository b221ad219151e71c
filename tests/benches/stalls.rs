//! How long the scripts of `runaways.js` stall a frame, with the backstop clock and with the counted budgets alone.
//!
//! `cargo bench -p ossein-tests --bench stalls` prints the longest frame of each in ms, worst last. The times are this
//! thread's CPU time, as is the clock, so that a busy machine changes nothing.

#![allow(clippy::print_stdout, reason = "it is the result")]

use std::time::Duration;

use cpu_time::ThreadTime;
use ossein::{Document, Limits, Player};
use ossein_tests::{Draft, runaways};

/// Enough for any script to be suspended.
const FRAMES: usize = 4;

fn cpu_time() -> Duration {
    ThreadTime::now().as_duration()
}

/// The longest frame in ms, the first included, with the clock and without.
fn stalls(draft: &Draft) -> [f64; 2] {
    [Some(cpu_time as fn() -> Duration), None].map(|clock| {
        let mut limits = Limits::default();
        limits.script_clock = clock;
        let document = Document::loader().limits(limits).load(draft.text().as_bytes()).unwrap();
        let mut player: Option<Player> = None;
        let frames = (0..=FRAMES).map(|_| {
            let started = cpu_time();
            match &mut player {
                Some(player) => player.advance(0.25),
                None => player = Player::new(&document).ok(),
            }
            (cpu_time() - started).as_secs_f64() * 1e3
        });
        frames.fold(0.0, f64::max)
    })
}

/// Code that is slow to compile, as much of it as is let through.
fn compilers() -> Vec<(String, Draft)> {
    let each = |count: usize, part: fn(usize) -> String| (0..count).map(part).collect::<String>();
    let names = each(5000, |index| format!("let v{index};"));
    let uses = each(5000, |index| format!("v{index};"));
    let sources = [
        ("names", format!("function f() {{ {names} {uses} {uses} {uses} }}")),
        ("captures", format!("function f() {{ {names} {} {uses} {} }}", "()=>{".repeat(8), "}".repeat(8))),
        ("branches", format!("function f(a) {{ {} }}", "a&&a;".repeat(12_000))),
        ("functions", format!("function f() {{ {} }}", "a=>a;".repeat(9_000))),
        ("brackets", format!("{}{}{}", "([".repeat(24), "1,".repeat(15_000), "])".repeat(24))),
    ];
    sources.map(|(name, code)| (format!("compiling {name}"), Draft::default().script("big", &code))).into()
}

/// The script, run by as many instances as there may be, so that it takes the whole of a frame's budget.
fn crowd(code: &str) -> Draft {
    let (setup, body) = code.split_once('§').unwrap_or(("", code));
    let code = format!("const spaces = ' '.repeat(32000); {setup}\nfunction onUpdate(dt) {{ if (dt) {{ {body} }} }}");
    let code =
        if body.contains("spaces") || setup.contains("spaces") { &code } else { code.split_once(';').unwrap().1 };
    (0..64).fold(Draft::default(), |draft, index| draft.script(&format!("wild {index}"), code))
}

fn main() {
    let worst_last = |rows: &mut Vec<([f64; 2], String)>| rows.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
    let mut rows = Vec::from_iter(runaways().map(|runaway| (stalls(&runaway.draft()), runaway.code.to_owned())));
    worst_last(&mut rows);
    let crowds = rows.iter().rev().take(6).map(|(_, code)| (stalls(&crowd(code)), format!("64 of: {code}")));
    rows.extend(Vec::from_iter(crowds));
    rows.extend(compilers().into_iter().map(|(name, draft)| (stalls(&draft), name)));
    worst_last(&mut rows);

    println!("  clock  counts  script");
    rows.iter().for_each(|([timed, counted], code)| println!("{timed:7.1} {counted:7.1}  {code:.120}"));
    let [timed, counted] = [0, 1].map(|column| rows.iter().map(|row| row.0[column]).fold(0.0, f64::max));
    println!("{timed:7.1} {counted:7.1}  the worst of {}", rows.len());
}
