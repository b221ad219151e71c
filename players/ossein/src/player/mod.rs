mod audio;
mod blending;
mod builder;
mod catch_up;
mod machine;
mod particles;
mod physics;
mod pointer;
mod probe;
mod recording;
mod rig;
mod root_motion;
mod sleep;
mod snapshot;
mod tracks;

pub use builder::PlayerBuilder;
pub use catch_up::CatchUp;
pub use machine::LayerState;
pub use rig::{Bone, Slot};
pub use tracks::Track;

use std::fmt;

use ossein_core::built_with::{OPENBONE, TOOLS};
use ossein_core::{Outlet, Skeleton, Tracks};
use ossein_state_machine::{Machine, Stage};

use crate::error::finite;
use crate::{BoundingBoxes, Document, DrawBuffer, Error, FrameStage, Notice, Placement, Rect};

/// One playing instance of a [`Document`]. It is `Send` and `Sync`, and shares nothing that changes with any other.
///
/// Either a state machine drives it, or animations on numbered tracks do; only [one-shots](Self::play_over) combine
/// with a machine. What the host sets
/// shows after the next [`advance`](Self::advance), or at once after [`refresh`](Self::refresh).
///
/// ```
/// use ossein::{Document, Player};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let mut button = Player::new(&Document::open("examples/button.obone")?)?;
/// button.pointer_down(0.0, 0.0);
/// button.pointer_up(0.0, 0.0);
/// button.advance(1.0 / 60.0);
/// assert_eq!(button.slot("label")?.text().as_deref(), Some("1 click"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Player {
    document: Document,
    skeleton: Skeleton,
    tracks: Tracks,
    machine: Option<Box<Machine>>,
    outlet: Outlet,
    speed: f64,
    sleep: sleep::Sleep,
    seed: u32,
    scripts: builder::Scripts,
    recording: Option<Box<recording::Recording>>,
    reached: Option<Box<probe::Reached>>,
    understudy: Option<Box<snapshot::Understudy>>,
    has_been_restored: bool,
}

impl Player {
    /// Starts the document's first state machine, or else loops its first animation.
    ///
    /// The first pose is ready to draw, and the notices of starting up are waiting.
    pub fn new(document: &Document) -> Result<Self, Error> {
        Self::builder(document).build()
    }

    /// Starts a player with a chosen machine or animation, skin, seed or inputs.
    pub fn builder(document: &Document) -> PlayerBuilder {
        PlayerBuilder::new(document)
    }

    /// The document that it plays.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Plays one frame: the pointer, scripts, transitions, keys, the pose, physics and particles.
    ///
    /// The step is `seconds` times the [speed](Self::set_speed).
    ///
    /// - A step of 0 does everything but move time and fire keys.
    /// - A negative, NaN or infinite step counts as 0.
    /// - A step over [`Limits::step_seconds`](crate::Limits::step_seconds) counts as that long.
    /// - A key fires in the step that ends on it or passes it; one at time 0, in the first step that takes any time.
    /// - A long step fires a loop's keys once for each cycle, up to about 256 keys: a quarter of
    ///   [`Limits::queued_notices`](crate::Limits::queued_notices). It still takes at most four transitions in a layer,
    ///   eight steps of physics and thirty of particles.
    pub fn advance(&mut self, seconds: f64) {
        let step = self.begin_frame(seconds);
        if !self.dozes_through(step) {
            self.play_frame(step);
        }
    }

    #[inline(never)]
    fn play_frame(&mut self, step: f64) {
        let model = &*self.document.model;
        match &mut self.machine {
            Some(_) if !OPENBONE => {}
            Some(machine) => {
                machine.advance(step, Stage { model, skeleton: &mut self.skeleton, outlet: &mut self.outlet })
            }
            None => {
                self.tracks.advance(model, step, &mut self.skeleton, &mut self.outlet);
                self.skeleton.solve(step);
            }
        }
        self.consider_sleep(step);
    }

    /// Does what [`advance`](Self::advance) does, and calls `ended` after each stretch of work, for a profiler.
    ///
    /// A stage may have several stretches in a frame, or none.
    #[doc(hidden)]
    pub fn advance_in_stages(&mut self, seconds: f64, mut ended: impl FnMut(FrameStage)) {
        let step = self.begin_frame(seconds);
        if self.dozes_through(step) {
            return;
        }
        if let Ok((machine, stage)) = self.staged_machine() {
            machine.advance_in_stages(step, stage, ended);
        } else {
            self.tracks.advance(&self.document.model, step, &mut self.skeleton, &mut self.outlet);
            ended(FrameStage::Animating);
            self.skeleton.solve(step);
            ended(FrameStage::Solving);
        }
        self.consider_sleep(step);
    }

    /// Returns the frame's step.
    #[inline]
    fn begin_frame(&mut self, seconds: f64) -> f64 {
        if TOOLS && let Some(recording) = &mut self.recording {
            recording.add_frame(seconds);
        }
        let (step, longest) = (seconds * self.speed, self.document.model.limits.step_seconds);
        match step > 0.0 {
            true if step < longest => step,
            true if seconds.is_finite() => step.min(longest).max(0.0),
            _ => 0.0,
        }
    }

    /// Advances by 0, so that the pose shows what has been set since the last frame.
    pub fn refresh(&mut self) {
        self.advance(0.0);
        self.ask_for_a_frame();
    }

    /// Takes the oldest notice. The queue is capped, so a host that never reads it leaks nothing.
    #[inline]
    pub fn next_notice(&mut self) -> Option<Notice> {
        self.outlet.notices.pop()
    }

    /// Takes all the notices, oldest first. To act on the player in between, use [`next_notice`](Self::next_notice).
    pub fn notices(&mut self) -> impl Iterator<Item = Notice> {
        std::iter::from_fn(|| self.next_notice())
    }

    /// Appends what the player shows to `buffer`. It changes nothing, so it can be called any number of times.
    pub fn draw_into(&self, buffer: &mut DrawBuffer, placement: Placement) {
        self.skeleton.draw_into(buffer, placement);
    }

    /// What every step is multiplied by. It is 1 at first.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Multiplies every later step. 0 pauses. To play backwards, use [`PlayOptions::reverse`](crate::PlayOptions::reverse).
    pub fn set_speed(&mut self, speed: f64) -> Result<(), Error> {
        if finite("the speed", speed)? < 0.0 {
            return Err(Error::BadValue { what: "the speed".into(), value: speed.to_string(), wanted: "0 or more" });
        }
        if std::mem::replace(&mut self.speed, speed) != speed {
            self.wake();
        }
        self.record_only(|_| format!("speed {speed}"));
        Ok(())
    }

    /// Stops the state machine, every track and every sound. The next frame shows the setup pose.
    ///
    /// Call it and read the notices before dropping a player, if a mixer of your own outlives it.
    pub fn stop(&mut self) {
        self.record(|_| "stop".into());
        self.halt();
    }

    /// A stop that is part of another call, and so is not recorded.
    fn halt(&mut self) {
        self.tracks.clear_all();
        self.skeleton.overrides.release_emitters();
        self.outlet.ledger.stop_all(self.outlet.notices.audio());
        if let Some(machine) = self.machine.take() {
            if TOOLS && let Some(reached) = &mut self.reached {
                reached.extend(probe::reached_by(&machine));
            }
            self.outlet.ledger.rewind();
        }
    }

    /// A copy of the bounding boxes that the pose shows.
    pub fn bounding_boxes(&self) -> BoundingBoxes {
        let mut boxes = BoundingBoxes::default();
        self.bounding_boxes_into(&mut boxes);
        boxes
    }

    /// The same, in the memory of an earlier copy.
    pub fn bounding_boxes_into(&self, boxes: &mut BoundingBoxes) {
        self.skeleton.bounding_boxes_into(boxes);
    }

    /// An upright rectangle in skeleton space that holds all that it draws, for culling. `None` if that is nothing.
    ///
    /// It makes no vertices, so it costs little, and may be larger than it need be. Masks make it no smaller, and a
    /// text counts one em for each letter. For the smallest, give [`Rect::around`] the vertices of a [`DrawBuffer`].
    pub fn bounds(&self) -> Option<Rect> {
        self.skeleton.bounds()
    }

    /// The running machine, with what it acts on.
    fn staged_machine(&mut self) -> Result<(&mut Machine, Stage<'_>), Error> {
        let stage = Stage { model: &self.document.model, skeleton: &mut self.skeleton, outlet: &mut self.outlet };
        Ok((self.machine.as_mut().filter(|_| OPENBONE).ok_or(Error::NoMachine)?, stage))
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player")
            .field("document", &self.document)
            .field("states", &self.states().collect::<Vec<_>>())
            .field("tracks", &self.tracks().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
