//! Animations that a host plays once over a running state machine.

mod snapshot;

use super::{PlayOptions, TrackEntry, Tracks, fade_progress};
use crate::animation::{Blender, Overlay, Sample};
use crate::built_with::TOOLS;
use crate::model::{AnimationId, Model};
use crate::{Event, Outlet, Skeleton};

/// A host that plays one on every frame, with long fades, loses the oldest beyond these.
const MAX_PER_TRACK: usize = 8;

/// Each fades in, plays through, and fades out from its last pose.
#[derive(Debug, Default)]
pub struct OneShots {
    /// By ascending track, and on each the oldest first.
    shots: Vec<OneShot>,
}

#[derive(Clone, Copy, Debug)]
struct OneShot {
    /// Its `fade_seconds` are those of the fade that it is in.
    entry: TrackEntry,
    fade_clock: f64,
    /// Once it is fading out, how far it had faded in.
    leaves_from: Option<f64>,
}

impl OneShot {
    fn presence(&self) -> f64 {
        let seconds = self.entry.fade_seconds;
        let progress = if self.fade_clock >= seconds { 1.0 } else { fade_progress(self.fade_clock, seconds) };
        self.leaves_from.map_or(progress, |from| from * (1.0 - progress))
    }

    fn leave(&mut self, fade_seconds: f64, outlet: &mut Outlet) {
        outlet.release(self.entry.owner, fade_seconds);
        self.leaves_from = Some(self.presence());
        (self.fade_clock, self.entry.fade_seconds) = (0.0, fade_seconds);
    }

    fn sample(&self, model: &Model, seconds: f64) -> Option<Sample> {
        let (entry, animation) = (&self.entry, self.entry.animation?);
        let time = entry.playhead.local_time(&model.animations[animation], false);
        let time = if entry.reverse { entry.length(model) - time } else { time };
        let weight = self.presence() * entry.alpha.clamp(0.0, 1.0);
        Some(Sample {
            animation,
            time,
            weight,
            sets_switches: weight >= 0.5,
            yields: None,
            stride: entry.stride(seconds),
        })
    }
}

impl OneShots {
    /// Whether none is playing or fading.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !TOOLS || self.shots.is_empty()
    }

    /// Starts one, which replaces what its track has. `tracks` supplies the default fade.
    pub fn play(
        &mut self,
        model: &Model,
        tracks: &Tracks,
        animation: AnimationId,
        options: PlayOptions,
        outlet: &mut Outlet,
    ) {
        let mut entry = tracks.new_entry(Some(animation), options.looping(false), outlet);
        entry.fade_seconds = entry.fade_seconds.max(0.0);
        let start = self.shots.partition_point(|shot| shot.entry.track < entry.track);
        let end = self.shots.partition_point(|shot| shot.entry.track <= entry.track);
        self.shots[start..end].iter_mut().for_each(|shot| shot.leave(entry.fade_seconds, outlet));
        // Room for a full track now, so that a run of them does not allocate later.
        self.shots.reserve((MAX_PER_TRACK + 1).saturating_sub(end - start));
        self.shots.insert(end, OneShot { entry, fade_clock: 0.0, leaves_from: None });
        if end - start >= MAX_PER_TRACK {
            self.shots.remove(start);
        }
        entry.report_start(model, outlet);
    }

    /// Ends those of a track at once.
    pub fn clear(&mut self, track: usize, outlet: &mut Outlet) {
        let cleared = self.shots.extract_if(.., |shot| shot.entry.track == track);
        cleared.for_each(|shot| outlet.release(shot.entry.owner, 0.0));
    }

    /// Those that are fading in get there, and those that are fading out end.
    pub fn finish_fades(&mut self) {
        self.shots.retain(|shot| shot.leaves_from.is_none());
        self.shots.iter_mut().for_each(|shot| shot.fade_clock = shot.entry.fade_seconds);
    }

    /// Moves time on, and fires the keys that are crossed.
    pub fn step(
        &mut self,
        model: &Model,
        seconds: f64,
        skeleton: &mut Skeleton,
        outlet: &mut Outlet,
        mut report: impl FnMut(&mut Outlet, Event),
    ) {
        self.shots.retain_mut(|shot| {
            // As with a state, its last pose gets a frame before it leaves.
            let has_played = shot.entry.playhead.time() > 0.0 && shot.entry.playhead.time() >= shot.entry.length(model);
            if shot.leaves_from.is_none() && has_played && shot.fade_clock >= shot.entry.fade_seconds {
                shot.leave(shot.entry.fade_seconds, outlet);
            }
            let OneShot { entry, fade_clock, leaves_from } = shot;
            *fade_clock += seconds;
            entry.playhead.step(seconds * entry.speed);
            if let Some(animation) = entry.animation(model).filter(|_| leaves_from.is_none() && seconds > 0.0) {
                if !entry.reverse {
                    entry.playhead.fire_keys((animation, false), entry.owner, skeleton, outlet, &mut report);
                }
                if !has_played && entry.playhead.time() >= animation.length {
                    entry.report_completion(model, outlet);
                }
            }
            leaves_from.is_none() || *fade_clock < entry.fade_seconds
        });
    }

    /// Lays them on the pose, lowest track first, after a step of these seconds.
    pub fn pose(&self, model: &Model, seconds: f64, blender: &mut Blender, skeleton: &mut Skeleton) {
        for track in self.shots.chunk_by(|one, next| one.entry.track == next.entry.track) {
            for is_additive in [false, true] {
                let shots = track.iter().filter(|shot| shot.entry.additive == is_additive).take(MAX_PER_TRACK);
                let samples: arrayvec::ArrayVec<_, MAX_PER_TRACK> =
                    shots.filter_map(|shot| shot.sample(model, seconds)).collect();
                blender.lay(skeleton, &samples, Overlay { weight: 1.0, is_additive, mask: None });
            }
        }
    }
}
