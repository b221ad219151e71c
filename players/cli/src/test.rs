//! `ossein test`

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use ossein_headless::describe::printable;
use ossein_headless::{Run, Suite};

use crate::whole_file::WholeFile;
use crate::{Status, junit};

const EXAMPLES: &str = "\
Examples:
  ossein test examples
  ossein test examples/button.scenario --fps 30,60,144 --coverage
  ossein test examples --junit report.xml

A scenario has one step a line:
  load button.obone
  click button
  expect event pressed
  until state idle for 1s";

/// Run scenario files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Scenario files, and folders to search for *.scenario
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Play each at these rates; pictures are compared only at 60
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "60")]
    fps: Vec<f64>,
    /// Store the pictures that are missing or differ
    #[arg(long)]
    update: bool,
    /// List the states, transitions and listeners that nothing reached
    #[arg(long)]
    coverage: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        if self.update && !self.fps.contains(&60.0) {
            bail!("pictures belong to 60 frames a second, so --update needs 60 among --fps");
        }
        // As in `--junit *.scenario`, where the first would be lost.
        if let Some(path) = self.junit.as_ref().filter(|path| path.extension().is_some_and(|end| end == "scenario")) {
            bail!("--junit would overwrite {}; give it a name such as report.xml", path.display());
        }
        let suite = Suite::find(&self.paths)?.fps(self.fps.iter().copied())?.update_pictures(self.update);
        let report = self.junit.as_deref().map(WholeFile::create).transpose()?;
        let results = suite.run();
        let named: Vec<_> = results.runs.iter().map(|run| (self.name(run), run)).collect();
        if let Some(mut report) = report {
            junit::write(&mut report, &named)?;
            report.finish()?;
        }

        let status = results.runs.iter().map(status_of).max().unwrap_or(Status::Success);
        let printed = print(out, &named, self.coverage.then_some(&results.coverage)).and_then(|()| out.flush());
        // A reader such as `head` must not turn a failure into a pass.
        if status == Status::Success {
            printed?;
        }
        Ok(status)
    }

    fn name(&self, run: &Run) -> String {
        let path = printable(&run.path.to_string_lossy());
        if self.fps == [60.0] { path } else { format!("{path} at {} fps", run.fps) }
    }
}

fn status_of(run: &Run) -> Status {
    match &run.failure {
        None => Status::Success,
        Some(failure) if failure.is_unusable() => Status::Unusable,
        Some(_) => Status::Failed,
    }
}

fn print(
    out: &mut impl Write,
    runs: &[(String, &Run)],
    coverage: Option<&ossein_headless::Coverage>,
) -> std::io::Result<()> {
    for (name, run) in runs {
        let label = ["ok", "FAIL", "ERROR"][status_of(run) as usize];
        let skipped = if run.skipped_pictures > 0 { " (without its pictures)" } else { "" };
        writeln!(out, "{label:<5} {name}{skipped}")?;
        for path in &run.written_pictures {
            writeln!(out, "      wrote {}", printable(&path.to_string_lossy()))?;
        }
        run.failure.iter().try_for_each(|failure| writeln!(out, "{failure}\n"))?;
    }
    coverage.iter().try_for_each(|coverage| writeln!(out, "\n{coverage}"))?;
    let failed = runs.iter().filter(|(_, run)| run.failure.is_some()).count();
    writeln!(out, "{} passed, {failed} failed", runs.len() - failed)
}
