//! Playing the lines of a scenario.

use std::path::{Path, PathBuf};

use ossein::{Notice, Player, PlayerBuilder, Snapshot};

use super::expectation::{Expectation, Subject};
use super::heard::Heard;
use super::line::{self, Instruction, Line};
use super::load::{Load, Origin};
use super::picture::Picture;
use super::verdict::Judge;
use super::{Coverage, Failure};

/// The rate of `wait` and `until`, unless another is asked for. Stored pictures belong to it.
pub(super) const USUAL_FPS: f64 = 60.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub fps: f64,
    pub updates_pictures: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { fps: USUAL_FPS, updates_pictures: false }
    }
}

/// A player under test, which takes the lines of a scenario and calls from Rust in any mix.
///
/// ```
/// use ossein_headless::Rehearsal;
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let mut button = Rehearsal::open("examples/button.obone")?;
/// for count in 1..=3 {
///     button.run("click button\n expect sound click")?;
///     assert_eq!(button.player().input("clicks")?.as_number(), Some(count.into()));
/// }
/// let failure = button.run("leave\n wait 1\n expect state hover").unwrap_err();
/// assert!(failure.to_string().contains("needs hover == true, and it was false"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Rehearsal {
    player: Player,
    origin: Option<Origin>,
    scenario: Option<PathBuf>,
    settings: Settings,
    heard: Heard,
    seconds: f64,
    /// Whether something was done that no frame has acted on yet.
    owes_a_frame: bool,
    /// Whether the last line was an expectation, so that the next of another kind starts listening afresh.
    has_just_checked: bool,
    /// What the last `save` took, with this player or one before it.
    saved: Option<Snapshot>,
    /// Of the players before this one.
    earlier_coverage: Coverage,
    pub(super) written_pictures: Vec<PathBuf>,
    pub(super) skipped_pictures: usize,
}

impl Rehearsal {
    /// Starts a document as `load` does with no options.
    pub fn open(document: impl AsRef<Path>) -> Result<Self, Failure> {
        let (builder, origin) = Load::of(document.as_ref()).open(Path::new(""))?;
        Self::start(builder, Some(origin), None)
    }

    /// Starts a player of your own making. Its pictures have only the images that its document embeds.
    ///
    /// Load the document with no [`script_clock`](ossein::Limits::script_clock), or a busy machine can stop a script.
    pub fn new(builder: PlayerBuilder) -> Result<Self, Failure> {
        Self::start(builder, None, None)
    }

    pub(super) fn load(load: &Load, line: &Line, scenario: Option<&Path>, settings: Settings) -> Result<Self, Failure> {
        let (builder, origin) = load.open(folder_of(scenario))?;
        Ok(Self { scenario: scenario.map(PathBuf::from), settings, ..Self::start(builder, Some(origin), Some(line))? })
    }

    fn start(builder: PlayerBuilder, origin: Option<Origin>, line: Option<&Line>) -> Result<Self, Failure> {
        let mut rehearsal = Self {
            player: builder.probed().build()?,
            origin,
            scenario: None,
            settings: Settings::default(),
            heard: Heard::default(),
            seconds: 0.0,
            owes_a_frame: false,
            has_just_checked: false,
            saved: None,
            earlier_coverage: Coverage::default(),
            written_pictures: Vec::new(),
            skipped_pictures: 0,
        };
        rehearsal.listen(line).map(|()| rehearsal)
    }

    /// Plays lines of a scenario, up to the first failure. A script's error that they do not expect is one.
    pub fn run(&mut self, lines: &str) -> Result<(), Failure> {
        self.scenario = None;
        self.play(&line::read_all(lines)?)
    }

    /// The player.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The player, to act on. As after a step, an expectation that follows plays a frame first.
    pub fn player_mut(&mut self) -> &mut Player {
        self.listen_afresh();
        self.owes_a_frame = true;
        &mut self.player
    }

    /// What an expectation would look through now: all that the player has reported since the ones before.
    pub fn notices(&self) -> &[Notice] {
        &self.heard.notices
    }

    /// The seconds that its lines have played since the document was loaded.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// What it has reached so far.
    pub fn coverage(&self) -> Coverage {
        let mut coverage = self.earlier_coverage.clone();
        coverage.merge(Coverage::of(&self.player, self.origin.as_ref().map(|origin| &*origin.document)));
        coverage
    }

    pub(super) fn play(&mut self, lines: &[Line]) -> Result<(), Failure> {
        let played = lines.iter().try_for_each(|line| self.play_line(line).map_err(|failure| failure.at(line)));
        played.and_then(|()| self.heard.check_scripts()).map_err(|failure| {
            let failure = failure.in_file(self.scenario.as_deref());
            if failure.is_unusable() {
                return failure;
            }
            let errors = self.heard.unexpected.drain(..).take(3).map(|(error, _)| error.to_string());
            // A transition with a misspelt name is left out at loading, and only a warning tells of it.
            let warnings = self.player.document().warnings().iter().take(3).map(ToString::to_string);
            failure
                .with("scripts that failed before", errors)
                .with("the document's first warnings", warnings)
                .with("last", self.heard.history())
        })
    }

    fn play_line(&mut self, line: &Line) -> Result<(), Failure> {
        let only_looks = matches!(line.instruction, Instruction::Expect(_) | Instruction::ExpectPicture(_));
        if !only_looks && self.has_just_checked {
            self.heard.check_scripts()?;
            self.listen_afresh();
        }
        // Rust may have acted on the player.
        self.listen(Some(line))?;
        match &line.instruction {
            Instruction::Load(load) => self.reload(load, line),
            Instruction::Do(step) => {
                self.heard.add_step(self.seconds, line);
                step.apply(&mut self.player)?;
                self.owes_a_frame = step.needs_a_frame();
                self.listen(Some(line))
            }
            Instruction::Wait { seconds } => (0..self.frames_in(*seconds)).try_for_each(|_| self.usual_frame(line)),
            Instruction::Frames { seconds, count } => (0..*count).try_for_each(|_| self.frame(*seconds, line)),
            Instruction::Expect(expectation) => self.expect(expectation, None, line),
            Instruction::Until { expectation, limit_seconds } => self.expect(expectation, Some(*limit_seconds), line),
            Instruction::ExpectPicture(picture) => self.expect_picture(picture, line),
            Instruction::Save => {
                self.player.save_into(self.saved.get_or_insert_default());
                self.listen(Some(line))
            }
            Instruction::Restore(bytes) => self.restore(bytes.as_deref(), line),
        }
    }

    fn restore(&mut self, bytes: Option<&[u8]>, line: &Line) -> Result<(), Failure> {
        let bytes = bytes.or(self.saved.as_ref().map(Snapshot::as_bytes));
        self.player
            .restore(bytes.ok_or_else(|| Failure::unusable("nothing has been saved; write `save` before this"))?)?;
        self.heard.add_step(self.seconds, line);
        self.owes_a_frame = false;
        self.listen(Some(line))
    }

    fn reload(&mut self, load: &Load, line: &Line) -> Result<(), Failure> {
        self.heard.check_scripts()?;
        *self = Self {
            earlier_coverage: self.coverage(),
            saved: self.saved.take(),
            written_pictures: self.written_pictures.clone(),
            skipped_pictures: self.skipped_pictures,
            ..Self::load(load, line, self.scenario.as_deref(), self.settings)?
        };
        Ok(())
    }

    fn expect(&mut self, expectation: &Expectation, limit_seconds: Option<f64>, line: &Line) -> Result<(), Failure> {
        let mut frames_left = self.frames_in(limit_seconds.unwrap_or(0.0)).saturating_sub(self.owes_a_frame.into());
        self.begin_checking(line)?;
        while frames_left > 0 && !self.judge().holds(expectation)? {
            self.usual_frame(line)?;
            frames_left -= 1;
        }
        // Only now, because a script can make up the name of an event.
        self.judge().check_names(expectation)?;
        if !self.judge().holds(expectation)? {
            let when = limit_seconds.map_or_else(String::new, |seconds| format!(" within {seconds} s"));
            return Err(self.judge().report(expectation, &when)?);
        }
        if let Subject::Error { containing } = &expectation.subject {
            self.heard.unexpected.retain(|(error, _)| !error.to_string().contains(containing));
        }
        Ok(())
    }

    fn expect_picture(&mut self, picture: &Picture, line: &Line) -> Result<(), Failure> {
        self.begin_checking(line)?;
        if self.settings.fps != USUAL_FPS {
            self.skipped_pictures += 1;
            return Ok(());
        }
        let folder = folder_of(self.scenario.as_deref());
        let written = picture.check(&self.player, self.origin.as_ref(), folder, self.settings.updates_pictures)?;
        self.written_pictures.extend(written);
        Ok(())
    }

    fn begin_checking(&mut self, line: &Line) -> Result<(), Failure> {
        self.has_just_checked = true;
        if self.owes_a_frame { self.usual_frame(line) } else { Ok(()) }
    }

    fn listen_afresh(&mut self) {
        if std::mem::take(&mut self.has_just_checked) {
            self.heard.notices.clear();
        }
    }

    fn judge(&self) -> Judge<'_> {
        Judge { player: &self.player, heard: &self.heard }
    }

    /// The nearest number, but any time at all takes a frame.
    fn frames_in(&self, seconds: f64) -> u64 {
        ((seconds * self.settings.fps).round() as u64).max((seconds > 0.0).into())
    }

    fn usual_frame(&mut self, line: &Line) -> Result<(), Failure> {
        self.frame(1.0 / self.settings.fps, line)
    }

    fn frame(&mut self, seconds: f64, line: &Line) -> Result<(), Failure> {
        self.player.advance(seconds);
        self.seconds += seconds;
        self.owes_a_frame = false;
        self.listen(Some(line))
    }

    fn listen(&mut self, line: Option<&Line>) -> Result<(), Failure> {
        while let Some(notice) = self.player.next_notice() {
            if matches!(notice, Notice::ScriptsUnavailable) {
                let message = "this build cannot run scripts; add the `scripts` feature, or `no-scripts` to `load`";
                return Err(Failure::unusable(message));
            }
            self.heard.add(self.seconds, notice, line);
        }
        Ok(())
    }
}

fn folder_of(scenario: Option<&Path>) -> &Path {
    scenario.and_then(Path::parent).unwrap_or(Path::new(""))
}
