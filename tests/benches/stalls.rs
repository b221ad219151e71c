//! How long the scripts of `runaways.js` stall a frame, with the backstop clock and with the counted budgets alone.
//!
//! `cargo bench -p ossein-tests --bench stalls` prints the longest frame of each in ms, worst last, and how many of its
//! frames took over 100 ms. The times are this thread's CPU time, as is the clock, so that a busy machine changes little.

#![allow(clippy::print_stdout, reason = "it is the result")]

use std::time::Duration;

use cpu_time::ThreadTime;
use ossein::{Document, Limits, Player};
use ossein_tests::{Draft, Runaway, runaways};

/// Enough for any one script to be suspended.
const FRAMES: usize = 4;

const STALL_MS: f64 = 100.0;

/// The dearest steps that are known, which the prices do not cover: a typed array converts a key three times.
const DEVISED: [&str; 3] = [
    "const x = 1.2345678901234567e-300, a = new Uint8Array(1) § for (;;) a[x], a[x], a[x], a[x], a[x], a[x], a[x]",
    "const x = 1.2345678901234567e-300, a = new Uint8Array(1) § for (;;) x in a, x in a, x in a, x in a, x in a",
    "const x = 1.2345678901234567e-300, a = new Uint8Array(1); \
    onEvent = () => { for (let i = 0; i < 99; i++) a[x], a[x], a[x] } § for (let i = 0; i < 256; i++) ob.emit('e')",
];

/// The longest frame in ms, and the number of frames that were stalls.
type Stalls = (f64, usize);

fn cpu_time() -> Duration {
    ThreadTime::now().as_duration()
}

/// With the clock and without. Making the player counts as a frame.
fn stalls(draft: &Draft, frames: usize) -> [Stalls; 2] {
    [Some(cpu_time as fn() -> Duration), None].map(|clock| {
        let mut limits = Limits::default();
        limits.script_clock = clock;
        let document = Document::loader().limits(limits).load(draft.text().as_bytes()).unwrap();
        let mut player: Option<Player> = None;
        let frames = (0..=frames).map(|_| {
            let started = cpu_time();
            match &mut player {
                Some(player) => player.advance(0.25),
                None => player = Player::new(&document).ok(),
            }
            (cpu_time() - started).as_secs_f64() * 1e3
        });
        frames.fold((0.0_f64, 0), |(longest, count), ms| (longest.max(ms), count + usize::from(ms > STALL_MS)))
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
        ("refusal", format!("{} {})", each(47, |index| format!("let v{index}=0;")), "v;".repeat(128_000))),
        ("look-backs", format!("{}{}{}", "{".repeat(90), ";".repeat(200_000), "let a=0,b=0,c=0}".repeat(90))),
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

type Row = ([Stalls; 2], String);

/// Prints the rows worst last, and returns them so.
fn print(title: &str, rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by(|a, b| a.0[1].0.total_cmp(&b.0[1].0));
    let worst = [0, 1].map(|column| {
        let all = rows.iter().map(|row| row.0[column]);
        all.fold((0.0_f64, 0), |worst, each| (worst.0.max(each.0), worst.1.max(each.1)))
    });
    println!("\n  clock stalls  counts stalls  {title}");
    for ([timed, counted], code) in rows.iter().chain([&(worst, format!("the worst of these {}", rows.len()))]) {
        println!("{:7.1} {:6} {:7.1} {:6}  {code:.120}", timed.0, timed.1, counted.0, counted.1);
    }
    rows
}

fn main() {
    let alone = |runaway: Runaway| (stalls(&runaway.draft(), FRAMES), runaway.code.to_owned());
    let table = print("Runaways", runaways().map(alone));
    print("Slow to compile", compilers().into_iter().map(|(name, draft)| (stalls(&draft, FRAMES), name)));
    let devised = print("The worst devised", DEVISED.map(|code| Runaway { code, error: None }).into_iter().map(alone));
    let worst = table.iter().rev().take(2).chain(devised.last());
    print("64 such scripts at once", worst.map(|(_, code)| (stalls(&crowd(code), 16 * FRAMES), code.clone())));
}
