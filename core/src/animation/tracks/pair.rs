//! A track that plays one animation, and fades from at most one other.

use std::collections::VecDeque;

use super::{Track, TrackEntry, fade_progress};
use crate::animation::{Laying, MixOut, Playhead};
use crate::model::Model;
use crate::{Notice, Outlet, Skeleton};

#[derive(Debug, Default)]
pub(super) struct Pair {
    pub current: Option<TrackEntry>,
    /// Only one is kept, so interrupting a fade makes the pose jump, as it does in the reference.
    pub outgoing: Option<TrackEntry>,
    pub fade_clock: f64,
    /// Counted, so that a loop that is played back and forth completes each cycle only once.
    pub cycles_completed: f64,
    pub queue: VecDeque<TrackEntry>,
}

impl Track for Pair {
    fn current(&self) -> Option<&TrackEntry> {
        self.current.as_ref()
    }

    fn current_mut(&mut self) -> Option<&mut TrackEntry> {
        self.current.as_mut()
    }

    fn set(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet) {
        self.queue.clear();
        self.start(model, entry, outlet);
        self.outgoing.take_if(|_| entry.fade_seconds <= 0.0);
    }

    fn add(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet) {
        match self.current {
            Some(_) => self.queue.push_back(entry),
            None => self.start(model, entry, outlet),
        }
    }

    /// As in the reference, the queue stays, and resumes behind the next entry that is added.
    fn clear(&mut self, outlet: &mut Outlet) {
        self.outgoing = None;
        self.current.take().into_iter().for_each(|entry| outlet.release(entry.owner, 0.0));
    }

    fn finish_fades(&mut self) {
        self.outgoing = None;
    }

    fn seek(&mut self, model: &Model, seconds: f64) {
        self.outgoing = None;
        if let Some(entry) = &mut self.current {
            entry.playhead = Playhead::at(seconds);
            self.cycles_completed = (entry.playhead.time() / entry.length(model)).floor();
        }
    }
}

impl Pair {
    fn start(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet) {
        self.outgoing = self.current.replace(entry);
        (self.fade_clock, self.cycles_completed) = (0.0, 0.0);
        self.outgoing.iter().for_each(|outgoing| outlet.release(outgoing.owner, entry.fade_seconds));
        entry.report_start(model, outlet);
    }

    pub(super) fn step(&mut self, model: &Model, seconds: f64, skeleton: &mut Skeleton, outlet: &mut Outlet) {
        let Some(entry) = &mut self.current else { return };
        entry.playhead.step(seconds * entry.speed);
        if let Some(outgoing) = &mut self.outgoing {
            outgoing.playhead.step(seconds * outgoing.speed);
            self.fade_clock += seconds;
            self.outgoing.take_if(|_| self.fade_clock >= entry.fade_seconds);
        }
        if let Some(animation) = entry.animation(model).filter(|_| seconds > 0.0 && !entry.reverse) {
            let report = |outlet: &mut Outlet, event| outlet.notices.push(Notice::Event(event));
            entry.playhead.fire_keys((animation, entry.looping), entry.owner, skeleton, outlet, report);
        }

        let (time, length) = (entry.playhead.time(), entry.length(model));
        let completes_a_cycle = length > 0.0 && (time / length).floor() > self.cycles_completed;
        if if entry.looping { completes_a_cycle } else { entry.playhead.reached_end(length, false) } {
            self.cycles_completed = (time / length).floor();
            entry.report_completion(model, outlet);
        }

        let has_played_through = time >= length && (length > 0.0 || !entry.looping);
        let is_due = |next: &mut TrackEntry| {
            if next.delay_seconds > 0.0 { time >= next.delay_seconds } else { has_played_through }
        };
        if let Some(next) = self.queue.pop_front_if(is_due) {
            self.start(model, next, outlet);
        } else if entry.animation.is_none() && self.outgoing.is_none() && self.queue.is_empty() {
            self.current = None;
        }
    }

    #[inline]
    pub(super) fn still_seconds(&self, model: &Model) -> f64 {
        let Some(entry) = &self.current else { return f64::INFINITY };
        let due = |next: &TrackEntry| if next.delay_seconds > 0.0 { next.delay_seconds } else { entry.length(model) };
        if self.outgoing.is_some() { 0.0 } else { entry.still_seconds(model, self.queue.front().map(due)) }
    }

    pub(super) fn waits_for_time(&self, model: &Model) -> bool {
        let Some(entry) = &self.current else { return true };
        let is_due = |next: &TrackEntry| {
            entry.playhead.time() >= if next.delay_seconds > 0.0 { next.delay_seconds } else { entry.length(model) }
        };
        let has_an_end_to_make = match self.outgoing {
            Some(_) => self.fade_clock >= entry.fade_seconds,
            None => entry.animation.is_none() && self.queue.is_empty(),
        };
        !has_an_end_to_make && !self.queue.front().is_some_and(is_due)
    }

    #[inline]
    pub(super) fn each_laying(&self, model: &Model, mut visit: impl FnMut(&TrackEntry, Laying)) {
        let Some(entry) = &self.current else { return };
        let mut lay = |entry: &TrackEntry, weight, mix_out| {
            let Some(id) = entry.animation else { return };
            let time = entry.playhead.local_time(&model.animations[id], entry.looping);
            let time = if entry.reverse { entry.length(model) - time } else { time };
            visit(entry, Laying { animation: id, time, weight, mix_out, additive: entry.additive });
        };
        let mut weight = entry.alpha;
        if let Some(outgoing) = &self.outgoing {
            let progress = fade_progress(self.fade_clock, entry.fade_seconds);
            // What is added covers nothing, and nothing covers it.
            let successor = entry.animation.filter(|_| !entry.additive && !outgoing.additive);
            lay(outgoing, weight, Some(MixOut { successors: [successor, None], weight: weight * (1.0 - progress) }));
            weight *= progress;
        }
        lay(entry, weight, None);
    }
}
