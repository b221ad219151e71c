//! Many scenarios, on all cores.

use std::collections::HashSet;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::rehearsal::{Settings, USUAL_FPS};
use super::{Coverage, Failure, Scenario};

const MAX_FPS: f64 = 10_000.0;

/// Scenario files to run together, as `ossein test` does.
///
/// ```
/// # #[cfg(all(feature = "scripts", feature = "spine", feature = "pictures"))] {
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let coverage = ossein_headless::Suite::find(["examples"])?.run().check()?;
/// assert!(coverage.is_complete(), "{coverage}");
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Suite {
    files: Vec<PathBuf>,
    rates: Vec<f64>,
    updates_pictures: bool,
}

/// What came of a [`Suite`].
#[derive(Debug)]
#[must_use = "a failure is only reported here"]
#[non_exhaustive]
pub struct Results {
    /// One for each file at each rate, in that order.
    pub runs: Vec<Run>,
    /// What all of them reached together.
    pub coverage: Coverage,
}

/// One scenario, played at one rate.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its file.
    pub path: PathBuf,
    /// The frames a second.
    pub fps: f64,
    /// Why it did not pass.
    pub failure: Option<Failure>,
    /// How long it took on the clock.
    pub elapsed: Duration,
    /// The stored pictures that it wrote anew.
    pub written_pictures: Vec<PathBuf>,
    /// How many pictures were not compared, because they belong to 60 frames a second.
    pub skipped_pictures: usize,
}

impl Suite {
    /// Takes files as they are, and searches folders for `*.scenario` at any depth. A path with none is an error.
    ///
    /// The search leaves out hidden folders, and does not follow links to folders.
    pub fn find(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Failure> {
        let mut files = Vec::new();
        for path in paths {
            let (path, found_before) = (path.as_ref(), files.len());
            match fs::metadata(path).map_err(|error| unreadable(path, &error))?.is_dir() {
                true => search(path, &mut files)?,
                false => files.push(path.into()),
            }
            if files.len() == found_before {
                return Err(Failure::unusable("there is no `*.scenario` file in this folder").in_file(Some(path)));
            }
        }
        if files.is_empty() {
            return Err(Failure::unusable("no path was given; name a scenario or a folder"));
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        Ok(Self { files, rates: vec![USUAL_FPS], updates_pictures: false })
    }

    /// Plays each scenario at each of these rates, from 1 to 10,000, in place of 60. Pictures are compared only at 60.
    pub fn fps(self, wanted: impl IntoIterator<Item = f64>) -> Result<Self, Failure> {
        let mut rates = Vec::new();
        for fps in wanted {
            if !(1.0..=MAX_FPS).contains(&fps) {
                return Err(Failure::unusable(format!("cannot play at {fps} frames a second; give 1 to {MAX_FPS}")));
            }
            rates.extend(Some(fps).filter(|fps| !rates.contains(fps)));
        }
        Ok(if rates.is_empty() { self } else { Self { rates, ..self } })
    }

    /// Whether a stored picture that is missing or differs is written anew, in place of failing.
    pub fn update_pictures(self, updates_pictures: bool) -> Self {
        Self { updates_pictures, ..self }
    }

    /// Plays them all, with a thread for each core.
    pub fn run(&self) -> Results {
        let done: Vec<OnceLock<Vec<(Run, Coverage)>>> = self.files.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indices.take_while(|index| *index < done.len()) {
                done[index].get_or_init(|| self.run_file(&self.files[index]));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..std::thread::available_parallelism().map_or(1, NonZero::get).min(done.len()) {
                // This thread does the share of any that cannot be started.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        let mut results = Results { runs: Vec::new(), coverage: Coverage::default() };
        for (run, coverage) in done.into_iter().filter_map(OnceLock::into_inner).flatten() {
            results.runs.push(run);
            results.coverage.merge(coverage);
        }
        results
    }

    fn run_file(&self, path: &Path) -> Vec<(Run, Coverage)> {
        let scenario = Scenario::open(path);
        let mut runs = Vec::new();
        for &fps in &self.rates {
            let (began, settings) = (Instant::now(), Settings { fps, updates_pictures: self.updates_pictures });
            let mut run = Run {
                path: path.into(),
                fps,
                failure: None,
                elapsed: Duration::ZERO,
                written_pictures: Vec::new(),
                skipped_pictures: 0,
            };
            let mut coverage = Coverage::default();
            match scenario.as_ref().map_err(Failure::clone).and_then(|scenario| scenario.start(settings)) {
                Ok((mut rehearsal, lines)) => {
                    run.failure = rehearsal.play(lines).err();
                    coverage = rehearsal.coverage();
                    (run.written_pictures, run.skipped_pictures) =
                        (rehearsal.written_pictures, rehearsal.skipped_pictures);
                }
                Err(failure) => run.failure = Some(failure),
            }
            run.elapsed = began.elapsed();
            let is_unusable = run.failure.as_ref().is_some_and(Failure::is_unusable);
            runs.push((run, coverage));
            // A typo is the same at any rate.
            if is_unusable {
                break;
            }
        }
        runs
    }
}

impl Results {
    /// The coverage if every run passed. Otherwise the first failure, which also lists the others.
    pub fn check(self) -> Result<Coverage, Failure> {
        let mut failed = self.runs.into_iter().filter_map(|run| Some((run.failure?, run.path, run.fps)));
        let Some((first, _, fps)) = failed.next() else { return Ok(self.coverage) };
        let others =
            failed.map(|(failure, path, fps)| format!("{} at {fps} fps: {}", path.display(), failure.message()));
        Err(first.with("rate", (fps != USUAL_FPS).then(|| format!("{fps} fps"))).with("also failed", others))
    }
}

fn search(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Failure> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| unreadable(folder, &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scenario")) {
            files.push(path);
        }
    }
    Ok(())
}

fn unreadable(path: &Path, error: &std::io::Error) -> Failure {
    Failure::unusable(format!("cannot be read: {error}")).in_file(Some(path))
}
