//! The `ossein` command.

mod bench;
mod check;
mod convert;
mod graph;
mod info;
mod input;
mod junit;
mod new;
mod pictures;
mod play;
mod progress;
mod saved;
mod start;
mod terminal;
mod test;
mod timeline;
mod trace;
mod view;
mod wav;
mod whole_file;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use input::{Input, Loading};
use ossein::Document;

/// Plays interactive 2D characters and UI.
#[derive(Parser)]
#[command(name = "ossein", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  ossein info examples/knight.obone
  ossein play examples/knight.obone --for 2 --at '0.2 set speed 0.8' --at '1 click body'
  ossein play examples/knight.obone --animation run --gif run.gif
  ossein check examples
  ossein test examples --coverage
  ossein trace --check golden.trace.json
  ossein convert knight.obone knight.obonb
  ossein new ball.obone

Exit status: 0 for success, 1 if a check or a script failed, 2 if the input or the arguments cannot be used.";

#[derive(Subcommand)]
enum Command {
    Play(Box<play::Arguments>),
    View(view::Arguments),
    Info(info::Arguments),
    Check(check::Arguments),
    Graph(graph::Arguments),
    Test(test::Arguments),
    Trace(trace::Arguments),
    Bench(bench::Arguments),
    Convert(convert::Arguments),
    New(new::Arguments),
}

/// How a command ended, from best to worst. Each is its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    Failed,
    Unusable,
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = terminal::Inert(BufWriter::new(io::stdout().lock()));
    let result = match command {
        Command::Play(arguments) => arguments.run(&mut out),
        Command::View(arguments) => arguments.run(&mut out),
        Command::Info(arguments) => arguments.run(&mut out),
        Command::Check(arguments) => arguments.run(&mut out),
        Command::Graph(arguments) => arguments.run(&mut out),
        Command::Test(arguments) => arguments.run(&mut out),
        Command::Trace(arguments) => arguments.run(&mut out),
        Command::Bench(arguments) => arguments.run(&mut out),
        Command::Convert(arguments) => arguments.run(),
        Command::New(arguments) => arguments.run(&mut out),
    };
    // A reader that has gone must not turn a failure into a success.
    let flushed =
        out.flush().or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) });
    let status = result.and_then(|status| Ok(flushed.map(|()| status)?)).unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is no fault.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Status::Success;
        }
        tell("error", format_args!("{error:#}"));
        Status::Unusable
    });
    ExitCode::from(status as u8)
}

/// Writes to standard error, where all but results goes. If that is closed, there is nowhere left to complain.
fn tell(label: &str, message: impl Display) {
    let _ = writeln!(terminal::Inert(io::stderr().lock()), "{label}: {message}");
}

fn tell_warnings(path: &Path, document: &Document) {
    const MAX_SHOWN: usize = 20;
    let warnings = document.warnings();
    warnings.iter().take(MAX_SHOWN).for_each(|warning| tell("warning", format_args!("{}: {warning}", path.display())));
    if warnings.len() > MAX_SHOWN {
        tell("warning", format_args!("{} more; `ossein check` lists them all", warnings.len() - MAX_SHOWN));
    }
}
