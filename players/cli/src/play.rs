//! `ossein play`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use ossein::{Document, Notice, Player, PlayerBuilder, Snapshot};
use ossein_headless::{Step, StepError};

use crate::pictures::{self, Pictures, Reach};
use crate::progress::{Printout, Progress};
use crate::timeline::{Json, Readable, Timeline};
use crate::wav::Wav;
use crate::whole_file::WholeFile;
use crate::{Status, saved, tell};

const EXAMPLES: &str = "\
Steps:
  set INPUT VALUE    fire INPUT    skin NAME    text SLOT TEXT
  down X Y    up X Y    move X Y    (in skeleton space, with y up)
  hover SLOT    click SLOT    leave

Examples:
  ossein play examples/knight.obone --for 2 --at '0.2 set speed 0.8' --at '1 click body'
  ossein play examples/button.obone --at '0 hover button' --at '0.5 click button' --json
  ossein play examples/knight.obone --animation run --for 1 --gif run.gif
  ossein play examples/knight.obone --for 0.5 --png knight.png --size 960 --overlay
  ossein play examples/portal.obone --at '0.5 click portal' --wav portal.wav
  ossein play examples/knight.obone --at '0 fire attack' --for 0.2 --save knight.snapshot
  ossein play examples/knight.obone --resume knight.snapshot --for 1";

const MAX_FRAMES: f64 = 1e9;

/// Play a document, and print what happens
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    document: crate::Input,
    #[command(flatten)]
    start: crate::start::StartOptions,
    /// Start a layer in this state, or without a layer each one that has it; may be repeated
    #[arg(long, value_name = "[LAYER=]STATE", conflicts_with = "animation")]
    state: Vec<String>,
    /// How long to play [default: 2 seconds beyond the last step]
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    duration: Option<f64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = rate, allow_negative_numbers = true)]
    fps: f64,
    /// Vary the particles and the scripts' random numbers
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Do a step before the first frame that starts at or after a time; may be repeated
    #[arg(long = "at", value_name = "SECONDS STEP", value_parser = TimedStep::parse, allow_hyphen_values = true)]
    steps: Vec<TimedStep>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Write the sound to a WAV file: 48 kHz, stereo, 16 bits
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write a snapshot of the player after the last frame
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Play on from a snapshot; times count from there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["machine", "animation", "skin", "state", "seed"])]
    resume: Option<PathBuf>,
    #[arg(skip)]
    resumed: Option<Snapshot>,
    #[command(flatten)]
    pictures: pictures::Options,
}

struct Outputs {
    wav: Option<Wav>,
    pictures: Option<Pictures>,
    save: Option<WholeFile>,
}

#[derive(Clone)]
struct TimedStep {
    seconds: f64,
    step: Step,
    /// As it was given, for messages.
    source: String,
}

impl TimedStep {
    fn parse(source: &str) -> anyhow::Result<Self> {
        let split = source.trim().split_once(char::is_whitespace);
        let (time, step) = split.context("write a time and a step, as in '0.5 fire jump'")?;
        Ok(Self { seconds: seconds(time)?, step: step.parse()?, source: source.into() })
    }

    fn frame(&self, fps: f64) -> u64 {
        // The margin keeps a time such as 0.07 at 100 fps on its own frame.
        (self.seconds * fps - 1e-6).ceil() as u64
    }

    fn context(&self) -> String {
        format!("--at '{}'", self.source)
    }
}

fn seconds(text: &str) -> anyhow::Result<f64> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.with_context(|| format!("{text:?} is not a time; give seconds, 0 or more"))
}

fn rate(text: &str) -> anyhow::Result<f64> {
    text.parse().ok().filter(|rate: &f64| rate.is_finite() && *rate > 0.0).context("give a number above 0")
}

impl Arguments {
    pub(crate) fn run(mut self, out: &mut impl Write) -> anyhow::Result<Status> {
        self.steps.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let duration = self.duration.unwrap_or_else(|| self.steps.last().map_or(0.0, |last| last.seconds) + 2.0);
        let frames = (duration * self.fps).round();
        if frames > MAX_FRAMES {
            bail!("that would be {frames} frames; lower --for or --fps to play at most {MAX_FRAMES}");
        }

        let document = self.document.open()?;
        self.resumed = self.resume.as_deref().map(saved::read).transpose()?;
        let player = self.start(self.builder(&document)?)?;
        self.resumed.iter().for_each(saved::warn_of_unsaved_scripts);
        self.rehearse(&document, frames as u64)?;
        let outputs = self.outputs(&document, frames as u64)?;
        let writes_a_file = self.wav.is_some() || self.save.is_some() || self.pictures.writes_a_file();
        let progress = writes_a_file.then(|| Progress::new(frames as u64));
        let out = &mut Printout::new(out, progress.as_ref());
        match self.json {
            true => self.play(player, frames as u64, outputs, progress.as_ref(), Json(out)),
            false => self.play(player, frames as u64, outputs, progress.as_ref(), Readable(out)),
        }
    }

    fn outputs(&self, document: &Document, frames: u64) -> anyhow::Result<Outputs> {
        let files = self.document.files();

        let mut artboard = document.artboard();
        if self.pictures.frames_the_motion(artboard) {
            let mut reach = Reach::default();
            self.run_frames(&mut self.start(self.builder(document)?)?, frames, |player, _, _| {
                reach.include(player);
                Ok(())
            })?;
            artboard = reach.frame(artboard);
        }
        let wav = self.wav.as_ref().map(|path| Wav::create(path, frames as f64 / self.fps, document, &files));
        let pictures = || Pictures::create(&self.pictures, (frames, self.fps), artboard, document, &files);
        Ok(Outputs {
            wav: wav.transpose()?,
            pictures: self.pictures.writes_a_file().then(pictures).transpose()?,
            save: self.save.as_deref().map(WholeFile::create).transpose()?,
        })
    }

    fn builder(&self, document: &Document) -> anyhow::Result<PlayerBuilder> {
        let builder = self.start.builder_in(document, &self.state)?;
        Ok(self.seed.into_iter().fold(builder, PlayerBuilder::seed))
    }

    fn start(&self, builder: PlayerBuilder) -> anyhow::Result<Player> {
        let Some((path, snapshot)) = self.resume.as_ref().zip(self.resumed.as_ref()) else {
            return builder.build().with_context(|| self.document.path.display().to_string());
        };
        let mut player = builder.stopped().build()?;
        player.restore(snapshot).with_context(|| path.display().to_string())?;
        Ok(player)
    }

    /// Tries the steps on a spare player, so that a mistyped name is found before anything is printed.
    fn rehearse(&self, document: &Document, frames: u64) -> anyhow::Result<()> {
        if self.steps.is_empty() {
            return Ok(());
        }
        let mut spare = self.start(self.builder(document)?.scripts(false))?;
        for timed in &self.steps {
            match timed.step.apply(&mut spare) {
                // The slot may have one when the time comes.
                Ok(()) | Err(StepError::NoHitArea(_)) => {}
                Err(StepError::Player(ossein::Error::NoMachine)) => {
                    bail!("{}: there are no inputs, because no state machine is running", timed.context())
                }
                Err(error) => return Err(error).context(timed.context()),
            }
            if timed.frame(self.fps) >= frames {
                tell(
                    "warning",
                    format_args!("{} comes after the last frame has started; raise --for", timed.context()),
                );
            }
        }
        Ok(())
    }

    fn play(
        &self,
        mut player: Player,
        frames: u64,
        Outputs { mut wav, mut pictures, save }: Outputs,
        progress: Option<&Progress>,
        mut timeline: impl Timeline,
    ) -> anyhow::Result<Status> {
        let mut status = Status::Success;
        self.run_frames(&mut player, frames, |player, frame, is_new_frame| {
            if is_new_frame {
                pictures.iter_mut().try_for_each(|pictures| pictures.see(frame, player))?;
                progress.inspect(|progress| progress.reach(frame));
            }
            wav.iter_mut().try_for_each(|wav| wav.write_until(frame as f64 / self.fps))?;
            wav.iter_mut().for_each(|wav| wav.set_speed(player.speed()));
            player.notices().try_for_each(|notice| {
                wav.iter_mut().for_each(|wav| wav.hear(&notice));
                match notice {
                    Notice::ScriptError(_) => status = Status::Failed,
                    Notice::ScriptsUnavailable => {
                        tell("warning", "scripts are skipped: this build lacks the `scripts` feature")
                    }
                    Notice::Dropped(count) => {
                        tell("warning", format_args!("{count} things in one frame are not shown"))
                    }
                    _ => {}
                }
                timeline.notice(frame as f64 / self.fps, &notice)
            })
        })?;
        timeline.end(frames as f64 / self.fps, &player)?;
        progress.inspect(|progress| progress.clear());
        wav.map(Wav::finish).transpose()?;
        pictures.map(|pictures| pictures.finish(&player)).transpose()?;
        save.map(|file| saved::write(&mut player, file)).transpose()?;
        for notice in player.notices() {
            if let Notice::ScriptError(error) = notice {
                tell("error", error);
                status = Status::Failed;
            }
        }
        Ok(status)
    }

    /// Calls `visit` at the start and after each frame (with true), and after each step, with the frames played so far.
    fn run_frames(
        &self,
        player: &mut Player,
        frames: u64,
        mut visit: impl FnMut(&mut Player, u64, bool) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        visit(player, 0, true)?;
        let mut steps = self.steps.iter().peekable();
        for frame in 0..frames {
            while let Some(timed) = steps.next_if(|timed| timed.frame(self.fps) <= frame) {
                timed.step.apply(player).with_context(|| timed.context())?;
                visit(player, frame, false)?;
            }
            player.advance(1.0 / self.fps);
            visit(player, frame + 1, true)?;
        }
        Ok(())
    }
}
