//! `ossein bench`

mod frames;
mod heap;
mod report;
mod stages;

use std::io::Write;
use std::time::Instant;

use anyhow::{Context, bail};
use clap::builder::RangedU64ValueParser;
use ossein::{Document, LoadError, Player};
use ossein_headless::Step;

use crate::{Status, tell};
use frames::{FRAME_SECONDS, Host};
use report::Report;
use stages::Stages;

const EXAMPLES: &str = "\
Examples:
  ossein bench examples/knight.obone --step 'set speed 0.8'
  ossein bench examples/robot/robot.json --animation walk --instances 10000 --threads 2
  ossein bench examples/portal.obone --cut-to-masks --frames 5000 --json";

/// Loading and the stages are timed this often, and the best counts. It is fixed, so that only `--frames` changes how
/// much work the command does.
const ROUNDS: usize = 5;

/// Measure a document: a frame and its stages, loading, and memory
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    document: crate::Input,
    #[command(flatten)]
    start: crate::start::StartOptions,
    /// Do one of `play`'s steps before the first frame; may be repeated
    #[arg(long = "step", value_name = "STEP")]
    steps: Vec<Step>,
    /// Frames of 1/60 s to advance and draw [default: 10,000 shared among the instances, and at least 60]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Players of the document
    #[arg(long, value_name = "N", default_value = "1", value_parser = from_one_to(1_000_000))]
    instances: usize,
    /// Threads to deal the instances out to
    #[arg(long, value_name = "N", default_value = "1", value_parser = from_one_to(1024))]
    threads: usize,
    /// Cut triangles to their masks, as for an engine with no stencil
    #[arg(long)]
    cut_to_masks: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn from_one_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        let Self { instances, threads, .. } = self;
        if threads > instances {
            bail!("a thread plays whole instances, so --threads {threads} needs --instances {threads} or more");
        }
        let frames = self.frames.unwrap_or((10_000 / instances as u64).max(60));
        if cfg!(debug_assertions) {
            tell("warning", "this is a debug build, whose times mean little; build with --release");
        }

        let (document, document_bytes) = heap::weigh(|| self.load())?;
        crate::tell_warnings(&self.document.path, &document);
        let first = self.start(&document)?;
        let mut host = Host::new(self.cut_to_masks);
        let (load_seconds, stages) = (self.time_loading()?, self.time_stages(&document, &mut host)?);
        let mut players = self.crowd(&document)?;
        let (run_time, failure) = frames::play(&mut players, frames, threads, self.cut_to_masks)?;

        let report = Report {
            machine: first.machine().map(|machine| machine.name().into()),
            animation: first.tracks().find_map(|track| track.animation).map(String::from),
            frames,
            instances,
            threads,
            run_seconds: run_time.as_secs_f64(),
            stages,
            load_seconds,
            document_bytes,
            instance_bytes: heap::weigh(|| self.warm_player(&document))?.1,
            vertices: host.buffer.vertices().len(),
            triangles: host.buffer.indices().len() / 3,
            batches: host.buffer.batches().count(),
        };
        match self.json {
            true => writeln!(out, "{:#}", report.to_json())?,
            false => report.describe(out)?,
        }
        let Some(failure) = host.first_failure.or(failure) else { return Ok(Status::Success) };
        tell("error", failure);
        Ok(Status::Failed)
    }

    fn load(&self) -> Result<Document, LoadError> {
        // A profiler or a busy machine must not stop a script. The counted budget still does.
        let mut limits = self.document.loading.limits();
        limits.script_clock = None;
        self.document.loading.loader().limits(limits).open(&self.document.path)
    }

    fn start(&self, document: &Document) -> anyhow::Result<Player> {
        let builder = self.start.builder(document);
        let mut player = builder.build().with_context(|| self.document.path.display().to_string())?;
        self.steps.iter().try_for_each(|step| step.apply(&mut player)).context("--step")?;
        Ok(player)
    }

    /// The others are up to a second ahead of the first. In step, one's branches would foretell the next one's.
    fn crowd(&self, document: &Document) -> anyhow::Result<Vec<Player>> {
        let mut players = (0..self.instances).map(|_| self.start(document)).collect::<Result<Vec<_>, _>>()?;
        for (index, player) in players.iter_mut().enumerate().skip(1) {
            player.advance((index as f64 * 0.618).fract());
        }
        Ok(players)
    }

    /// One whose lists have grown to what playing needs.
    fn warm_player(&self, document: &Document) -> anyhow::Result<Player> {
        let mut player = self.start(document)?;
        for _ in 0..stages::FRAMES {
            player.advance(FRAME_SECONDS);
            player.notices().for_each(drop);
        }
        Ok(player)
    }

    fn time_loading(&self) -> Result<f64, LoadError> {
        (0..ROUNDS).try_fold(f64::INFINITY, |best, _| {
            let start = Instant::now();
            let _document = self.load()?;
            Ok(best.min(start.elapsed().as_secs_f64()))
        })
    }

    fn time_stages(&self, document: &Document, host: &mut Host) -> anyhow::Result<Stages> {
        let mut best = [f64::INFINITY; 4];
        for _ in 0..ROUNDS {
            let round = stages::time(&mut self.start(document)?, host);
            best = std::array::from_fn(|stage| best[stage].min(round[stage]));
        }
        Ok(best)
    }
}
