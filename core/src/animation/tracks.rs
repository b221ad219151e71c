//! Animations on numbered tracks, for when there is no state machine.

use std::collections::VecDeque;

use ossein_audio::Owner;

use super::{Laying, MixOut, Playhead};
use crate::model::{AnimationId, Model};
use crate::{Lane, Notice, Outlet, Skeleton, or_one};

/// How to play an animation. By default it loops on track 0, at full speed and weight, after the default fade.
///
/// ```
/// # use ossein_core::PlayOptions;
/// let wave = PlayOptions::new().track(1).looping(false).fade(0.1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct PlayOptions {
    track: usize,
    looping: bool,
    fade: Option<f64>,
    delay: f64,
    speed: f64,
    alpha: f64,
}

impl PlayOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { track: 0, looping: true, fade: None, delay: 0.0, speed: 1.0, alpha: 1.0 }
    }

    /// Plays on this track. Higher tracks are laid over lower ones.
    pub const fn track(self, track: usize) -> Self {
        Self { track, ..self }
    }

    /// Whether to repeat. If not, the animation holds its last pose.
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Fades from what the track was playing over these seconds. On an empty track nothing fades.
    pub const fn fade(self, seconds: f64) -> Self {
        Self { fade: Some(seconds), ..self }
    }

    /// When queued, starts once the animation before it has played these seconds, in place of one full length.
    pub const fn delay(self, seconds: f64) -> Self {
        Self { delay: seconds, ..self }
    }

    /// Multiplies the passing of time. A negative speed plays backwards, and fires no keys.
    pub const fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The weight with which it is laid over the lower tracks.
    pub const fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    #[doc(hidden)]
    pub fn numbers(&self) -> [(&'static str, f64); 4] {
        [("fade", self.fade.unwrap_or(0.0)), ("delay", self.delay), ("speed", self.speed), ("alpha", self.alpha)]
    }
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// One playing of an animation on a track.
#[derive(Clone, Copy, Debug)]
pub struct TrackEntry {
    /// What it plays.
    pub animation: AnimationId,
    /// Whether it repeats.
    pub looping: bool,
    /// How fast its time passes.
    pub speed: f64,
    /// Its weight.
    pub alpha: f64,
    /// How far it has got.
    pub playhead: Playhead,
    delay_seconds: f64,
    fade_seconds: f64,
    cycles_completed: f64,
    owner: Owner,
}

impl TrackEntry {
    fn laying(&self, model: &Model, weight: f64) -> Laying {
        let time = self.playhead.local_time(model.animations[self.animation].length, self.looping);
        Laying::new(self.animation, time, weight)
    }

    fn completes(&mut self, length: f64) -> bool {
        if !self.looping {
            return self.playhead.reached_end(length, false);
        }
        // Counted, so that a loop that is played back and forth completes each cycle only once.
        let cycles = (self.playhead.time() / length).floor();
        let completes = length > 0.0 && cycles > self.cycles_completed;
        if completes {
            self.cycles_completed = cycles;
        }
        completes
    }

    fn gives_way_to(&self, next: &Self, length: f64) -> bool {
        if next.delay_seconds > 0.0 {
            self.playhead.time() >= next.delay_seconds
        } else {
            self.playhead.time() >= length && (length > 0.0 || !self.looping)
        }
    }
}

/// How far a cross-fade has got, up to 1. On the frame in which it starts that is 0, even if it has no length.
pub fn fade_progress(elapsed_seconds: f64, fade_seconds: f64) -> f64 {
    (elapsed_seconds / or_one(fade_seconds)).min(1.0)
}

#[derive(Debug, Default)]
struct Track {
    number: usize,
    current: Option<TrackEntry>,
    /// Only one is kept, so interrupting a fade makes the pose jump, as it does in the reference.
    outgoing: Option<TrackEntry>,
    fade_clock: f64,
    queue: VecDeque<TrackEntry>,
}

impl Track {
    fn start(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet) {
        self.outgoing = self.current.replace(entry);
        self.fade_clock = 0.0;
        if let Some(outgoing) = &self.outgoing {
            outlet.release(outgoing.owner, entry.fade_seconds);
        }
        let animation = model.animations.name(entry.animation).clone();
        outlet.notices.push(Notice::AnimationStarted { animation, track: self.number });
    }

    fn step(&mut self, model: &Model, seconds: f64, outlet: &mut Outlet) {
        let Some(entry) = &mut self.current else { return };
        entry.playhead.step(seconds * entry.speed);
        if let Some(outgoing) = &mut self.outgoing {
            outgoing.playhead.step(seconds * outgoing.speed);
            self.fade_clock += seconds;
            self.outgoing.take_if(|_| self.fade_clock >= entry.fade_seconds);
        }
        if seconds > 0.0 {
            let report = |outlet: &mut Outlet, event| outlet.notices.push(Notice::Event(event));
            entry.playhead.fire_keys(model, (entry.animation, entry.looping), entry.owner, outlet, report);
        }
        let length = model.animations[entry.animation].length;
        if entry.completes(length) {
            outlet.notices.animation_completed(model.animations.name(entry.animation), Lane::Track(self.number));
            if !entry.looping {
                outlet.release(entry.owner, 0.0);
            }
        }
        if let Some(next) = self.queue.pop_front_if(|next| entry.gives_way_to(next, length)) {
            self.start(model, next, outlet);
        }
    }

    fn pose(&self, model: &Model, skeleton: &mut Skeleton) {
        let Some(entry) = &self.current else { return };
        let mut weight = entry.alpha;
        if let Some(outgoing) = &self.outgoing {
            let progress = fade_progress(self.fade_clock, entry.fade_seconds);
            let mix_out = MixOut { successors: [Some(entry.animation), None], weight: weight * (1.0 - progress) };
            skeleton.lay(Laying { mix_out: Some(mix_out), ..outgoing.laying(model, weight) });
            weight *= progress;
        }
        skeleton.lay(entry.laying(model, weight));
    }
}

/// All the tracks of a player.
#[derive(Debug)]
pub struct Tracks {
    /// The fade in seconds of an animation whose options give none.
    pub default_fade: f64,
    /// Those that have been used, by ascending number.
    tracks: Vec<Track>,
}

impl Default for Tracks {
    fn default() -> Self {
        Self { default_fade: 0.2, tracks: Vec::new() }
    }
}

impl Tracks {
    /// Plays an animation now, and drops what was queued for its track.
    pub fn set(&mut self, model: &Model, animation: AnimationId, options: PlayOptions, outlet: &mut Outlet) {
        let entry = self.new_entry(animation, options, outlet);
        let track = self.track_or_new(options.track);
        track.queue.clear();
        track.start(model, entry, outlet);
        track.outgoing.take_if(|_| entry.fade_seconds <= 0.0);
    }

    /// Queues an animation. On an empty track it starts now.
    pub fn add(&mut self, model: &Model, animation: AnimationId, options: PlayOptions, outlet: &mut Outlet) {
        let entry = self.new_entry(animation, options, outlet);
        let track = self.track_or_new(options.track);
        match track.current {
            Some(_) => track.queue.push_back(entry),
            None => track.start(model, entry, outlet),
        }
    }

    /// Empties a track at once. As in the reference, its queue stays, and resumes behind the next entry added.
    pub fn clear(&mut self, number: usize, outlet: &mut Outlet) {
        if let Some(track) = self.tracks.iter_mut().find(|track| track.number == number)
            && let Some(entry) = track.current.take()
        {
            track.outgoing = None;
            outlet.release(entry.owner, 0.0);
        }
    }

    /// Empties every track and queue. Their sounds are the caller's to stop.
    pub fn clear_all(&mut self) {
        self.tracks.clear();
    }

    /// Moves every track to a time, and ends its fade.
    pub fn seek(&mut self, model: &Model, seconds: f64) {
        for track in &mut self.tracks {
            track.outgoing = None;
            if let Some(entry) = &mut track.current {
                entry.playhead = Playhead::at(seconds);
                entry.cycles_completed = (seconds / model.animations[entry.animation].length).floor();
            }
        }
    }

    /// What each occupied track plays, by ascending number.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &TrackEntry)> {
        self.tracks.iter().filter_map(|track| Some((track.number, track.current.as_ref()?)))
    }

    /// What a track plays.
    pub fn entry_mut(&mut self, number: usize) -> Option<&mut TrackEntry> {
        self.tracks.iter_mut().find(|track| track.number == number)?.current.as_mut()
    }

    /// Moves the sounds and every track on, firing the keys that are crossed.
    pub fn step(&mut self, model: &Model, seconds: f64, outlet: &mut Outlet) {
        outlet.ledger.advance(seconds);
        self.tracks.iter_mut().for_each(|track| track.step(model, seconds, outlet));
    }

    /// Resets the skeleton's pose, and lays every track on it.
    pub fn pose(&self, model: &Model, skeleton: &mut Skeleton) {
        skeleton.reset_pose();
        self.tracks.iter().for_each(|track| track.pose(model, skeleton));
    }

    fn new_entry(&self, animation: AnimationId, options: PlayOptions, outlet: &mut Outlet) -> TrackEntry {
        TrackEntry {
            animation,
            looping: options.looping,
            speed: options.speed,
            alpha: options.alpha,
            playhead: Playhead::START,
            delay_seconds: options.delay,
            fade_seconds: options.fade.unwrap_or(self.default_fade),
            cycles_completed: 0.0,
            owner: outlet.ledger.new_owner(),
        }
    }

    fn track_or_new(&mut self, number: usize) -> &mut Track {
        let position = self.tracks.binary_search_by_key(&number, |track| track.number).unwrap_or_else(|position| {
            self.tracks.insert(position, Track { number, ..Track::default() });
            position
        });
        &mut self.tracks[position]
    }
}
