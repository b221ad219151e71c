//! `ossein trace`

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use ossein_headless::Trace;

use crate::{Status, tell};

const EXAMPLES: &str = r#"Examples:
  echo '{"document": "knight.obone", "cases": [
    {"name": "walk", "kind": "animation", "animation": "walk", "duration": 1}]}' > cases.json
  ossein trace cases.json > knight.trace.json
  ossein trace --check knight.trace.json"#;

/// Play the cases of a trace file, and print it with our samples or compare with its own
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Compare with the samples in each file
    #[arg(long)]
    check: bool,
    /// Trace files, plain or gzipped; without --check, just one
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        match &self.files[..] {
            files if self.check => check(files, out),
            [file] => {
                writeln!(out, "{}", Trace::open(file)?.record()?)?;
                Ok(Status::Success)
            }
            _ => bail!("only one trace can be printed at a time; to compare several, add --check"),
        }
    }
}

fn check(files: &[PathBuf], out: &mut impl Write) -> anyhow::Result<Status> {
    let mut statuses = Vec::new();
    for file in files {
        statuses.push(match Trace::open(file).and_then(|trace| trace.check()) {
            Ok(report) if report.differences.is_empty() => {
                writeln!(out, "ok    {} (cases: {}, samples: {})", file.display(), report.cases, report.samples)?;
                Status::Success
            }
            Ok(report) => {
                writeln!(out, "FAIL  {}", file.display())?;
                report.differences.iter().try_for_each(|difference| writeln!(out, "      {difference}"))?;
                Status::Failed
            }
            Err(error) => {
                tell("error", error);
                Status::Unusable
            }
        });
        out.flush()?;
    }
    let passed = statuses.iter().filter(|&&status| status == Status::Success).count();
    writeln!(out, "{passed} passed, {} failed", files.len() - passed)?;
    Ok(statuses.into_iter().max().unwrap_or(Status::Success))
}
