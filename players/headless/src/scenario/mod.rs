//! Scenarios: what happens to a player and what must come of it, one step a line.

mod coverage;
mod expectation;
mod failure;
mod heard;
mod line;
mod load;
mod picture;
mod rehearsal;
mod suite;
mod verdict;

pub use coverage::{Coverage, Part};
pub use failure::Failure;
pub use rehearsal::Rehearsal;
pub use suite::{Results, Run, Suite};

use std::path::{Path, PathBuf};

use ossein::reading::{decode_text, mistaken_for, read_file};
use ossein::{Finding, Limits};

use line::{Instruction, Line};
use rehearsal::Settings;

/// A scenario that has been read. `docs/testing.md` describes the language.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let scenario = ossein_headless::Scenario::parse(
///     "load examples/knight.obone
///      fire attack
///      until event hit for 1s",
/// )?;
/// let end = scenario.run()?;
/// assert_eq!(end.player().state("action")?, Some("attack"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Scenario {
    path: Option<PathBuf>,
    /// The first is a `load`.
    lines: Vec<Line>,
}

impl Scenario {
    /// Reads a file. The paths in it start at its folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Failure> {
        let path = path.as_ref();
        let unusable = |finding: &Finding| Failure::unusable(finding.to_string());
        let bytes = read_file(path, &Limits::default()).map_err(|error| unusable(&error.findings()[0]));
        let text = bytes.and_then(|bytes| match mistaken_for(&bytes) {
            Some(what) => Err(Failure::unusable(format!("is not a scenario: it is {what}"))),
            None => decode_text(&bytes).map(String::from).map_err(|finding| unusable(&finding)),
        });
        let scenario = text.and_then(|text| Self::parse(&text)).map_err(|failure| failure.in_file(Some(path)))?;
        Ok(Self { path: Some(path.into()), ..scenario })
    }

    /// Reads the text of a scenario. The paths in it start at the current folder.
    pub fn parse(text: &str) -> Result<Self, Failure> {
        let lines = line::read_all(text)?;
        match lines.first() {
            Some(Line { instruction: Instruction::Load(_), .. }) => Ok(Self { path: None, lines }),
            first => Err(no_load(first)),
        }
    }

    /// Plays it at 60 frames a second, up to the first failure. The result can be looked at, or played on.
    pub fn run(&self) -> Result<Rehearsal, Failure> {
        let (mut rehearsal, rest) = self.start(Settings::default())?;
        rehearsal.play(rest).map(|()| rehearsal)
    }

    /// Carries out the first line, and returns the others.
    fn start(&self, settings: Settings) -> Result<(Rehearsal, &[Line]), Failure> {
        match self.lines.split_first() {
            Some((line @ Line { instruction: Instruction::Load(load), .. }, rest)) => {
                let rehearsal = Rehearsal::load(load, line, self.path.as_deref(), settings);
                Ok((rehearsal.map_err(|failure| failure.at(line).in_file(self.path.as_deref()))?, rest))
            }
            _ => Err(no_load(self.lines.first())),
        }
    }
}

fn no_load(first: Option<&Line>) -> Failure {
    match first {
        Some(line) => Failure::unusable("there is nothing to play yet; begin with `load DOC`").at(line),
        None => Failure::unusable("has no steps; begin with `load DOC`"),
    }
}
