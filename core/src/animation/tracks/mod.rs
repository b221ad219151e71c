//! Animations on numbered tracks, for when there is no state machine.

mod chain;
mod chain_pose;
mod chain_reports;
mod chain_roles;
mod one_shots;
mod options;
mod pair;
mod snapshot;

pub use one_shots::OneShots;
pub use options::PlayOptions;

use ossein_audio::Owner;

use super::{Playhead, Stride};
use crate::built_with::{OPENBONE, SPINE};
use crate::model::{Animation, AnimationId, Mixing, Model};
use crate::{Lane, Notice, Outlet, Skeleton, or_one};
use chain::Chain;
use chain_pose::ChainMixer;
use pair::Pair;

/// One playing of an animation on a track.
#[derive(Clone, Copy, Debug)]
pub struct TrackEntry {
    /// What it plays. Playing nothing fades the track out, and then empties it.
    pub animation: Option<AnimationId>,
    /// The number of its track.
    pub track: usize,
    /// Whether it repeats.
    pub looping: bool,
    /// How fast its time passes.
    pub speed: f64,
    /// Its weight.
    pub alpha: f64,
    /// How far it has got.
    pub playhead: Playhead,
    additive: bool,
    reverse: bool,
    delay_seconds: f64,
    /// Of the fade into it.
    fade_seconds: f64,
    owner: Owner,
}

impl TrackEntry {
    fn animation<'m>(&self, model: &'m Model) -> Option<&'m Animation> {
        self.animation.map(|id| &model.animations[id])
    }

    fn length(&self, model: &Model) -> f64 {
        self.animation(model).map_or(0.0, |animation| animation.length)
    }

    /// For how long it does nothing, and its time stays short of the one at which the next entry is `due`.
    #[inline]
    fn still_seconds(&self, model: &Model, due: Option<f64>) -> f64 {
        let Some(animation) = self.animation(model) else { return 0.0 };
        let still = self.playhead.still_seconds(animation, self.looping, self.speed);
        let is_known = !self.reverse || (still == f64::INFINITY && animation.reset_keys.is_empty());
        match due.map(|due| due - self.playhead.time()) {
            _ if !is_known => 0.0,
            None => still,
            Some(left) if left > 0.0 && self.speed > 0.0 => still.min(left / self.speed),
            Some(_) => 0.0,
        }
    }

    fn stride(&self, seconds: f64) -> Stride {
        Stride::behind(self.playhead, seconds * self.speed, self.looping).reversed_if(self.reverse)
    }

    fn report_start(&self, model: &Model, outlet: &mut Outlet) {
        if let Some(id) = self.animation {
            outlet
                .notices
                .push(Notice::AnimationStarted { animation: model.animations.name(id).clone(), track: self.track });
        }
    }

    fn report_completion(&self, model: &Model, outlet: &mut Outlet) {
        if let Some(id) = self.animation {
            outlet.notices.animation_completed(model.animations.name(id), Lane::Track(self.track));
        }
        if !self.looping {
            outlet.release(self.owner, 0.0);
        }
    }
}

/// How far a cross-fade has got, up to 1. On the frame in which it starts that is 0, even if it has no length.
pub fn fade_progress(elapsed_seconds: f64, fade_seconds: f64) -> f64 {
    (elapsed_seconds / or_one(fade_seconds)).min(1.0)
}

/// One track, under either kind of [`Mixing`].
trait Track {
    fn current(&self) -> Option<&TrackEntry>;
    fn current_mut(&mut self) -> Option<&mut TrackEntry>;
    /// Plays an entry now, and drops the queue.
    fn set(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet);
    /// Queues an entry. On an empty track it starts now.
    fn add(&mut self, model: &Model, entry: TrackEntry, outlet: &mut Outlet);
    fn clear(&mut self, outlet: &mut Outlet);
    fn finish_fades(&mut self);
    /// Moves to a time, and ends the fade.
    fn seek(&mut self, model: &Model, seconds: f64);
}

/// All the tracks of a player.
#[derive(Debug)]
pub struct Tracks {
    /// The fade in seconds of an animation whose options give none.
    pub default_fade: f64,
    /// Of the tracks that have been used, ascending.
    numbers: Vec<usize>,
    tracks: TrackList,
}

#[derive(Debug)]
enum TrackList {
    Pairs(Vec<Pair>),
    Chains(Vec<Chain>, Box<ChainMixer>),
}

impl Tracks {
    /// Tracks that are all empty.
    pub fn new(model: &Model) -> Self {
        let tracks = match model.rules.mixing {
            Mixing::Chained(edition) if SPINE => {
                TrackList::Chains(Vec::new(), Box::new(ChainMixer::new(model, edition)))
            }
            _ => TrackList::Pairs(Vec::new()),
        };
        Self { default_fade: 0.2, numbers: Vec::new(), tracks }
    }

    /// Plays an animation, or nothing, now, and drops what was queued for its track.
    pub fn set(&mut self, model: &Model, animation: Option<AnimationId>, options: PlayOptions, outlet: &mut Outlet) {
        let entry = self.new_entry(animation, options, outlet);
        self.track_or_new(options.track).set(model, entry, outlet);
    }

    /// Queues an animation, or nothing. On an empty track it starts now.
    pub fn add(&mut self, model: &Model, animation: Option<AnimationId>, options: PlayOptions, outlet: &mut Outlet) {
        let entry = self.new_entry(animation, options, outlet);
        self.track_or_new(options.track).add(model, entry, outlet);
    }

    /// Empties a track at once.
    pub fn clear(&mut self, number: usize, outlet: &mut Outlet) {
        if let Ok(position) = self.numbers.binary_search(&number) {
            self.track_mut(position).clear(outlet);
        }
    }

    /// Empties every track and queue. Their sounds are the caller's to stop.
    pub fn clear_all(&mut self) {
        self.numbers.clear();
        match &mut self.tracks {
            TrackList::Pairs(pairs) => pairs.clear(),
            TrackList::Chains(chains, _) => chains.clear(),
        }
    }

    /// Brings every fade that has begun to its end.
    pub fn finish_fades(&mut self) {
        (0..self.numbers.len()).for_each(|position| self.track_mut(position).finish_fades());
    }

    /// Resets the skeleton's pose and lays every track on it as it is at a time, with no fade, and firing no key.
    pub fn seek(&mut self, model: &Model, seconds: f64, skeleton: &mut Skeleton) {
        (0..self.numbers.len()).for_each(|position| self.track_mut(position).seek(model, seconds));
        self.pose(model, skeleton, None);
    }

    /// What each occupied track plays, by ascending number.
    pub fn entries(&self) -> impl Iterator<Item = &TrackEntry> {
        (0..self.numbers.len()).filter_map(|position| match &self.tracks {
            TrackList::Pairs(pairs) => pairs[position].current(),
            TrackList::Chains(chains, _) => chains[position].current(),
        })
    }

    /// What a track plays.
    pub fn entry_mut(&mut self, number: usize) -> Option<&mut TrackEntry> {
        self.track_mut(self.numbers.binary_search(&number).ok()?).current_mut()
    }

    /// Moves the sounds and every track on, fires the keys that are crossed, resets the pose and lays the tracks on it.
    pub fn advance(&mut self, model: &Model, seconds: f64, skeleton: &mut Skeleton, outlet: &mut Outlet) {
        outlet.ledger.advance(seconds);
        match &mut self.tracks {
            TrackList::Pairs(_) if !OPENBONE => {}
            TrackList::Pairs(pairs) => pairs.iter_mut().for_each(|pair| pair.step(model, seconds, skeleton, outlet)),
            TrackList::Chains(..) if !SPINE => {}
            TrackList::Chains(chains, _) => chains.iter_mut().for_each(|chain| chain.step(model, seconds, outlet)),
        }
        self.pose(model, skeleton, Some(outlet));
        if skeleton.root_motion_bone().is_some() {
            self.stride(model, seconds, skeleton);
        }
    }

    #[cold]
    fn stride(&self, model: &Model, seconds: f64, skeleton: &mut Skeleton) {
        let mut stride = |entry: &TrackEntry, laying| skeleton.stride(&laying, entry.stride(seconds));
        match &self.tracks {
            TrackList::Pairs(pairs) => pairs.iter().for_each(|pair| pair.each_laying(model, &mut stride)),
            TrackList::Chains(chains, _) => chains.iter().for_each(|chain| chain.each_laying(&mut stride)),
        }
    }

    /// For how many seconds no track changes the pose, fires a key, completes or starts what is queued.
    #[inline]
    pub fn still_seconds(&self, model: &Model) -> f64 {
        match &self.tracks {
            TrackList::Pairs(pairs) => pairs.iter().map(|pair| pair.still_seconds(model)).fold(f64::INFINITY, f64::min),
            TrackList::Chains(chains, _) => {
                chains.iter().map(|chain| chain.still_seconds(model)).fold(f64::INFINITY, f64::min)
            }
        }
    }

    /// Straight after a frame: whether a step of 0 would change nothing.
    pub fn waits_for_time(&self, model: &Model) -> bool {
        match &self.tracks {
            TrackList::Pairs(pairs) => OPENBONE && pairs.iter().all(|pair| pair.waits_for_time(model)),
            TrackList::Chains(chains, _) => SPINE && chains.iter().all(|chain| chain.waits_for_time(model)),
        }
    }

    /// Moves only the clocks, by less than the [`still_seconds`](Self::still_seconds).
    #[inline]
    pub fn doze(&mut self, model: &Model, seconds: f64) {
        match &mut self.tracks {
            TrackList::Pairs(pairs) => {
                let entries = pairs.iter_mut().filter_map(Pair::current_mut);
                entries.for_each(|entry| entry.playhead.step(seconds * entry.speed));
            }
            TrackList::Chains(chains, _) => chains.iter_mut().for_each(|chain| chain.doze(model, seconds)),
        }
    }

    fn pose(&mut self, model: &Model, skeleton: &mut Skeleton, outlet: Option<&mut Outlet>) {
        skeleton.reset_pose();
        match &mut self.tracks {
            TrackList::Pairs(_) if !OPENBONE => {}
            TrackList::Pairs(pairs) => {
                pairs.iter().for_each(|pair| pair.each_laying(model, |_, laying| skeleton.lay(laying)))
            }
            TrackList::Chains(..) if !SPINE => {}
            TrackList::Chains(chains, mixer) => mixer.pose(model, chains, skeleton, outlet),
        }
        skeleton.pin_root_motion_bone();
    }

    fn new_entry(&self, animation: Option<AnimationId>, options: PlayOptions, outlet: &mut Outlet) -> TrackEntry {
        let PlayOptions { track, looping, fade, delay, speed, alpha, additive, reverse } = options;
        TrackEntry {
            animation,
            track,
            looping: looping && animation.is_some(),
            speed,
            alpha,
            playhead: Playhead::START,
            additive,
            reverse,
            delay_seconds: delay,
            fade_seconds: fade.unwrap_or(self.default_fade),
            owner: outlet.ledger.new_owner(),
        }
    }

    fn track_mut(&mut self, position: usize) -> &mut dyn Track {
        match &mut self.tracks {
            TrackList::Pairs(_) if !OPENBONE => unreachable!(),
            TrackList::Pairs(pairs) => &mut pairs[position],
            TrackList::Chains(..) if !SPINE => unreachable!(),
            TrackList::Chains(chains, _) => &mut chains[position],
        }
    }

    fn track_or_new(&mut self, number: usize) -> &mut dyn Track {
        let position = self.numbers.binary_search(&number).unwrap_or_else(|position| {
            self.numbers.insert(position, number);
            match &mut self.tracks {
                TrackList::Pairs(pairs) => pairs.insert(position, Pair::default()),
                TrackList::Chains(chains, mixer) => chains.insert(position, Chain::new(mixer.edition)),
            }
            position
        });
        self.track_mut(position)
    }
}
