//! Races Ossein against other runtimes on Spine's example rigs. `docs/performance.md` has the method.
//!
//!     ossein-peers FOLDER [RIG]...                   times frames and loads
//!     ossein-peers FOLDER RIG RUNTIME FRAMES         only plays, for a profiler
//!
//! FOLDER has `4.2/RIG/` and `4.3/RIG/`, each with an export and its atlas.

mod race;
mod rigs;
mod runtimes;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;

use rigs::{Export, RIGS, Rig};
use runtimes::{RUNTIMES, Runtime};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Six seconds of play, so that a turn covers whole cycles of most animations.
const FRAMES_PER_TURN: u32 = 360;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, names @ ..] = &arguments[..] else { return Err("name the folder of the rigs".into()) };
    let folder = Path::new(folder);
    if let [rig, runtime, frames] = names
        && let Ok(frames) = frames.parse()
    {
        let rig = RIGS.iter().find(|each| each.title() == *rig).ok_or("no such rig")?;
        let runtime = RUNTIMES.iter().find(|each| each.name == runtime).ok_or("no such runtime")?;
        let mut frame = (runtime.start)(&rig.any_export(folder, runtime.version)?, rig)?;
        (0..frames).for_each(|_: u64| _ = black_box(frame()));
        return Ok(());
    }

    let is_chosen = |rig: &&Rig| names.is_empty() || names.iter().any(|name| rig.title().starts_with(name));
    println!("A frame, in µs, and its triangles");
    print_heading();
    RIGS.iter().filter(is_chosen).for_each(|rig| race_frames(folder, rig));
    for extension in ["json", "skel"] {
        println!("\nLoading .{extension} with its atlas, in µs");
        print_heading();
        RIGS.iter()
            .filter(is_chosen)
            .filter(|rig| rig.fades_to.is_none())
            .for_each(|rig| race_loads(folder, rig, extension));
    }
    Ok(())
}

fn race_frames(folder: &Path, rig: &Rig) {
    let start = |runtime: &Runtime| (runtime.start)(&rig.any_export(folder, runtime.version).ok()?, rig).ok();
    let mut frames = RUNTIMES.each_ref().map(start);
    // Printed so that it can be seen that all do the same work.
    let triangles = frames.each_mut().map(|frame| {
        let frame = frame.as_mut()?;
        Some((0..FRAMES_PER_TURN).map(|_| frame()).sum::<usize>() / 3 / FRAMES_PER_TURN as usize)
    });
    print_row(rig, race::best_seconds(frames, FRAMES_PER_TURN), triangles);
}

fn race_loads(folder: &Path, rig: &Rig, extension: &str) {
    let loader = |runtime: &'static Runtime| {
        let export: Export = rig.export(folder, runtime.version, extension).ok()?;
        (runtime.load)(&export).ok()?;
        Some(move || (runtime.load)(&export).is_ok())
    };
    print_row(rig, race::best_seconds(RUNTIMES.each_ref().map(loader), 1), [None; _]);
}

fn print_heading() {
    println!("{:28}{}   best peer / Ossein", "", RUNTIMES.each_ref().map(|each| format!("{:>17}", each.name)).concat());
}

/// A peer is compared with Ossein on the same export.
fn print_row(rig: &Rig, seconds: [Option<f64>; RUNTIMES.len()], triangles: [Option<usize>; RUNTIMES.len()]) {
    let cells = seconds.iter().zip(triangles).map(|(seconds, triangles)| {
        let time = seconds.map_or("-".into(), |seconds| format!("{:.2}", seconds * 1e6));
        format!("{:>17}", triangles.map_or(time.clone(), |count| format!("{time} ({count})")))
    });
    let (ours, peers): (Vec<_>, Vec<_>) = RUNTIMES.iter().zip(seconds).partition(|(each, _)| each.is_ossein());
    let ratios = peers.iter().filter_map(|(peer, seconds)| {
        Some((*seconds)? / ours.iter().find(|(ossein, _)| ossein.name == peer.rival(rig))?.1?)
    });
    let ratio = ratios.reduce(f64::min).map_or("-".into(), |ratio| format!("{ratio:.2}"));
    println!("{:28}{}   {ratio}", rig.title(), cells.collect::<String>());
}
