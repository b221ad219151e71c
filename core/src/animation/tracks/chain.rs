//! A track on which an interrupted fade goes on underneath the next: its requests and its clocks.

mod snapshot;

use std::collections::VecDeque;

use super::{Track, TrackEntry};
use crate::Outlet;
use crate::animation::mixer::{Role, Turning};
use crate::animation::{Laying, MixOut, Playhead};
use crate::model::{Edition, Model};

/// A host that changes animation on every frame, with long fades, loses the oldest beyond these.
const MAX_LINKS: usize = 256;

#[derive(Debug)]
pub(super) struct Chain {
    /// Oldest first. Each fades into the next, and the last is current.
    pub links: Vec<Link>,
    pub queue: VecDeque<Link>,
    /// Whether an entry has started or ended since the roles were worked out.
    pub has_changed: bool,
    edition: Edition,
    spare: Spare,
}

/// The lists of links that have ended, kept so that a request on a warm track allocates nothing.
#[derive(Debug, Default)]
struct Spare(Vec<Vec<GroupState>>);

impl Spare {
    fn keep(&mut self, links: impl IntoIterator<Item = Link>) {
        self.0.extend(links.into_iter().map(|link| link.groups));
    }
}

/// An entry, with what a chain keeps about it.
#[derive(Debug)]
pub(super) struct Link {
    pub entry: TrackEntry,
    /// Of the fade into it.
    fade_clock: f64,
    /// In 4.2, how far it had faded in when it was replaced.
    pub share: f64,
    /// When it was last posed, and when it had been as this frame began.
    pub posed_at: Option<Moment>,
    pub mark: Moment,
    /// Whether none of its timelines had any weight when it was last faded out.
    pub is_spent: bool,
    /// Whether its timelines stay held, or not, as they are.
    pub is_locked: bool,
    /// For each group of its animation.
    pub groups: Vec<GroupState>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub track_time: f64,
    pub animation_time: f64,
}

impl Moment {
    /// Before every key.
    const NEVER: Self = Self { track_time: -1.0, animation_time: -1.0 };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GroupState {
    pub role: Role,
    /// Whether it keeps its weight while it fades out, because the next entry covers it.
    pub is_held: bool,
    /// The later link whose fade lets it go.
    pub releaser: Option<u8>,
    pub turning: Turning,
}

impl Link {
    fn new(model: &Model, entry: TrackEntry, mut groups: Vec<GroupState>) -> Self {
        let role = if entry.track == 0 { Role::Peer } else { Role::Layer };
        let group = GroupState { role, is_held: false, releaser: None, turning: Turning::default() };
        groups.clear();
        groups.resize(entry.animation(model).map_or(0, |animation| animation.groups.len()), group);
        Self {
            entry,
            fade_clock: 0.0,
            share: 1.0,
            posed_at: None,
            mark: Moment::NEVER,
            is_spent: false,
            is_locked: false,
            groups,
        }
    }

    pub(super) fn now(&self, model: &Model) -> Moment {
        let (track_time, length) = (self.entry.playhead.time(), self.entry.length(model));
        let animation_time = match self.entry.looping {
            true if length == 0.0 => 0.0,
            true => crate::math::remainder(track_time, length),
            false => track_time.min(length),
        };
        Moment { track_time, animation_time }
    }

    /// Of the fade into it.
    pub(super) fn progress(&self) -> f64 {
        if self.fade_clock >= self.entry.fade_seconds { 1.0 } else { self.fade_clock / self.entry.fade_seconds }
    }

    fn refresh_mark(&mut self) {
        self.mark = self.posed_at.unwrap_or(Moment::NEVER);
    }

    fn next_completion(&self, model: &Model) -> f64 {
        let (time, length) = (self.entry.playhead.time(), self.entry.length(model));
        match self.entry.looping {
            true if length != 0.0 => length * (1.0 + (time / length).floor()),
            true => time,
            false => time.max(length),
        }
    }
}

impl Track for Chain {
    fn current(&self) -> Option<&TrackEntry> {
        self.links.last().map(|link| &link.entry)
    }

    fn current_mut(&mut self) -> Option<&mut TrackEntry> {
        self.links.last_mut().map(|link| &mut link.entry)
    }

    fn set(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet) {
        // What was never on screen is not faded from.
        let is_replaced = |current: &mut Link| {
            current.posed_at.is_none() && (self.edition == Edition::V42 || current.entry.animation == entry.animation)
        };
        self.spare.keep(self.links.pop_if(is_replaced).into_iter().chain(self.queue.drain(..)));
        let link = self.link(model, TrackEntry { delay_seconds: 0.0, ..entry });
        self.start(model, link, outlet);
    }

    fn add(&mut self, model: &Model, mut entry: TrackEntry, outlet: &mut Outlet) {
        let Some(before) = self.queue.back().or(self.links.last()) else {
            entry.delay_seconds = entry.delay_seconds.max(0.0);
            let link = self.link(model, entry);
            return self.start(model, link, outlet);
        };
        if entry.delay_seconds <= 0.0 {
            entry.delay_seconds = (entry.delay_seconds + before.next_completion(model) - entry.fade_seconds).max(0.0);
        }
        let link = self.link(model, entry);
        self.queue.push_back(link);
        // So that the frame in which it starts does not allocate.
        self.links.reserve(self.queue.len());
    }

    fn clear(&mut self, outlet: &mut Outlet) {
        self.links.iter().for_each(|link| outlet.release(link.entry.owner, 0.0));
        self.spare.keep(self.links.drain(..).chain(self.queue.drain(..)));
        self.has_changed = true;
    }

    fn finish_fades(&mut self) {
        self.links.iter_mut().for_each(|link| link.fade_clock = link.fade_clock.max(link.entry.fade_seconds));
    }

    fn seek(&mut self, model: &Model, seconds: f64) {
        self.spare.keep(self.links.drain(..self.links.len().saturating_sub(1)));
        self.has_changed = true;
        if let Some(link) = self.links.last_mut() {
            (link.entry.playhead, link.entry.delay_seconds) = (Playhead::at(seconds), 0.0);
            link.mark = link.now(model);
        }
    }
}

impl Chain {
    pub(super) fn new(edition: Edition) -> Self {
        Self { links: Vec::new(), queue: VecDeque::new(), has_changed: false, edition, spare: Spare::default() }
    }

    fn link(&mut self, model: &Model, entry: TrackEntry) -> Link {
        let groups = self.spare.0.pop().unwrap_or_else(|| {
            // With room for any animation, and room to be kept in, it never allocates again.
            self.spare.0.reserve(self.links.len() + self.queue.len() + 1);
            Vec::with_capacity(model.animations.iter().map(|animation| animation.groups.len()).max().unwrap_or(0))
        });
        Link::new(model, entry, groups)
    }

    fn start(&mut self, model: &Model, mut link: Link, outlet: &mut Outlet) {
        let is_alone = self.links.len() == 1;
        match self.links.last_mut() {
            Some(replaced) => {
                replaced.share = if is_alone { 1.0 } else { replaced.progress() };
                replaced.groups.iter_mut().for_each(|group| group.turning = Turning::default());
                outlet.release(replaced.entry.owner, link.entry.fade_seconds);
            }
            // An empty entry's fade is also how long it stays.
            None if link.entry.animation.is_some() => link.entry.fade_seconds = 0.0,
            None => {}
        }
        if self.links.len() == MAX_LINKS {
            self.spare.keep([self.links.remove(0)]);
        }
        link.entry.report_start(model, outlet);
        self.links.push(link);
        self.has_changed = true;
    }

    /// Every test uses the times of the last posing, so a fade ends with one at full weight.
    pub(super) fn step(&mut self, model: &Model, seconds: f64, outlet: &mut Outlet) {
        let is_alone = self.links.len() == 1;
        let Some(current) = self.links.last_mut() else { return };
        current.refresh_mark();
        let (entry, posed_time) = (&mut current.entry, current.mark.track_time);
        let mut played = seconds * entry.speed;
        if entry.delay_seconds > 0.0 {
            entry.delay_seconds -= played;
            if entry.delay_seconds > 0.0 {
                return;
            }
            played = -std::mem::take(&mut entry.delay_seconds);
        }
        entry.playhead.step(played);

        if let Some(mut next) = self.queue.pop_front_if(|next| posed_time >= next.entry.delay_seconds) {
            let late = posed_time - std::mem::take(&mut next.entry.delay_seconds);
            if entry.speed != 0.0 {
                next.entry.playhead.step((late / entry.speed + seconds) * next.entry.speed);
            }
            self.start(model, next, outlet);
            self.links[1..].iter_mut().for_each(|link| link.fade_clock += seconds);
        } else if is_alone && self.queue.is_empty() && entry.animation.is_none() && posed_time >= entry.fade_seconds {
            self.clear(outlet);
        } else if !is_alone {
            self.step_fades(seconds);
        }
    }

    #[inline]
    pub(super) fn still_seconds(&self, model: &Model) -> f64 {
        match &self.links[..] {
            [] => f64::INFINITY,
            // A loop of no length completes on every frame.
            [Link { entry, .. }] if entry.delay_seconds <= 0.0 && !(entry.looping && entry.length(model) == 0.0) => {
                entry.still_seconds(model, self.queue.front().map(|next| next.entry.delay_seconds))
            }
            _ => 0.0,
        }
    }

    pub(super) fn waits_for_time(&self, model: &Model) -> bool {
        let Some(Link { entry, .. }) = self.links.last() else { return true };
        let time = entry.playhead.time();
        let has_an_end_to_make = match &self.links[1..] {
            [] => entry.animation.is_none() && self.queue.is_empty() && time >= entry.fade_seconds,
            successors => successors.iter().any(|link| link.progress() >= 1.0),
        };
        let is_due = self.queue.front().is_some_and(|next| time >= next.entry.delay_seconds);
        let always_completes = entry.looping && entry.length(model) == 0.0;
        entry.delay_seconds > 0.0 || !(has_an_end_to_make || is_due || always_completes)
    }

    #[inline]
    pub(super) fn doze(&mut self, model: &Model, seconds: f64) {
        if let Some(link) = self.links.last_mut() {
            link.refresh_mark();
            link.entry.playhead.step(seconds * link.entry.speed);
            link.posed_at = Some(link.now(model));
        }
    }

    /// The weights of its links as plain cross-fades, which is all that root motion needs. They have no time.
    pub(super) fn each_laying(&self, mut visit: impl FnMut(&TrackEntry, Laying)) {
        for (index, link @ Link { entry, .. }) in self.links.iter().enumerate() {
            let Some(animation) = entry.animation.filter(|_| entry.delay_seconds <= 0.0) else { continue };
            let weight = entry.alpha * if index > 0 { link.progress() } else { 1.0 };
            let mix_out = self.links.get(index + 1).map(|next| MixOut {
                successors: [next.entry.animation.filter(|_| !entry.additive && !next.entry.additive), None],
                weight: weight * (1.0 - next.progress()),
            });
            visit(entry, Laying { mix_out, additive: entry.additive, ..Laying::new(animation, 0.0, weight) });
        }
    }

    fn step_fades(&mut self, seconds: f64) {
        let (count_before, mut all_are_over) = (self.links.len(), true);
        let mut index = 0;
        while let [outgoing, successor, ..] = &mut self.links[index..] {
            outgoing.refresh_mark();
            if successor.posed_at.is_none() || successor.fade_clock < successor.entry.fade_seconds {
                outgoing.entry.playhead.step(seconds * outgoing.entry.speed);
                successor.fade_clock += seconds;
                all_are_over = false;
            } else if outgoing.is_spent || successor.entry.fade_seconds == 0.0 {
                let locks = outgoing.is_spent && self.edition == Edition::V43;
                self.spare.keep([self.links.remove(index)]);
                let current = self.links.len() - 1;
                self.links[index..current].iter_mut().for_each(|newer| newer.is_locked |= locks);
                continue;
            }
            index += 1;
        }
        if all_are_over {
            self.spare.keep(self.links.drain(..self.links.len() - 1));
        }
        self.has_changed |= self.links.len() != count_before;
    }
}
