//! What a state plays at this moment, as a list of weighted animations.

use ossein_core::built_with::BLENDING;
use ossein_core::model::machine::{Plays, State};
use ossein_core::model::{AnimationId, Model};
use ossein_core::{Sample, Stride};

use crate::context::Shared;
use crate::run::{Pair, Run};

/// A state, with the inputs that weigh its animations.
#[derive(Clone, Copy)]
pub(crate) struct Blend<'a> {
    pub state: &'a State,
    pub model: &'a Model,
    pub shared: &'a Shared,
}

impl Blend<'_> {
    /// Visits the animations that have any weight. An entry without an animation keeps its place.
    fn weigh(self, mut visit: impl FnMut(Option<AnimationId>, f64)) {
        let mut visit = |animation, weight| {
            if weight > 0.0 {
                visit(animation, weight);
            }
        };
        match &self.state.plays {
            Plays::Plane(blend) if BLENDING => {
                let point = blend.inputs.map(|input| input.map_or(0.0, |input| self.shared.number(input)));
                blend
                    .plane
                    .weights(point)
                    .into_iter()
                    .for_each(|(entry, weight)| visit(blend.animations[entry], weight));
            }
            Plays::Direct(entries) if BLENDING => {
                entries.iter().for_each(|entry| visit(Some(entry.animation), self.shared.weight(&entry.factors)))
            }
            _ => {
                let Pair { lower, upper, share } = Pair::of(self.state, self.shared);
                visit(lower, 1.0 - share);
                visit(upper, share);
            }
        }
    }

    /// The later of two that are equally strong.
    pub(crate) fn strongest(self) -> Option<AnimationId> {
        let mut strongest = (None, 0.0);
        self.weigh(|animation, weight| strongest = if weight >= strongest.1 { (animation, weight) } else { strongest });
        strongest.0
    }

    /// The length that its progress is measured against.
    pub(crate) fn cycle_seconds(self) -> f64 {
        let length = |animation: Option<AnimationId>| animation.map_or(0.0, |id| self.model.animations[id].length);
        let (mut sum, mut total) = (0.0, 0.0);
        if BLENDING && self.state.is_synced {
            // A pose has no cycle. Counting its 0 would make the others race as the blend nears it.
            self.weigh(|animation, weight| {
                if length(animation) > 0.0 {
                    (sum, total) = (sum + length(animation) * weight, total + weight);
                }
            });
        }
        match &self.state.plays {
            _ if total > 0.0 => sum / total,
            Plays::Direct(entries) => entries.iter().map(|entry| length(Some(entry.animation))).fold(0.0, f64::max),
            &Plays::NothingFor(animation) => length(Some(animation)),
            _ => length(self.strongest()),
        }
    }

    #[inline(never)]
    pub(crate) fn progress(self, run: &Run) -> f64 {
        match self.cycle_seconds() {
            ..=0.0 => 1.0,
            _ if self.state.is_synced => run.playhead.time(),
            seconds => run.playhead.time() / seconds,
        }
    }

    /// How far its playhead goes in these seconds. That of a synced state counts cycles, and stands still without one.
    #[inline]
    pub(crate) fn played_in(self, seconds: f64) -> f64 {
        let played = seconds * self.state.speed;
        match self.state.is_synced.then(|| self.cycle_seconds()) {
            None => played,
            Some(..=0.0) => 0.0,
            Some(cycle_seconds) => played / cycle_seconds,
        }
    }

    /// The seconds of one of its animations to a unit of its playhead.
    pub(crate) fn stretch(self, animation: AnimationId) -> f64 {
        if self.state.is_synced { self.model.animations[animation].length } else { 1.0 }
    }

    /// Appends its animations, with their weights multiplied.
    pub(crate) fn sample(self, run: &Run, weight: f64, sets_switches: bool, samples: &mut Vec<Sample>) {
        let (played, looping) = (self.played_in(self.shared.frame_seconds), self.state.looping);
        let mut add = |animation: AnimationId, share: f64, leads: bool, yields| {
            let playhead = run.playhead.stretched(self.stretch(animation));
            samples.push(Sample {
                animation,
                time: playhead.local_time(&self.model.animations[animation], looping),
                weight: weight * share,
                sets_switches: sets_switches && leads,
                yields,
                stride: Stride::behind(playhead, played * self.stretch(animation), looping),
            });
        };
        match &self.state.plays {
            Plays::Plane(_) => {
                let strongest = self.strongest();
                self.weigh(|each, share| each.into_iter().for_each(|id| add(id, share, each == strongest, None)));
            }
            Plays::Direct(_) => {
                self.weigh(|each, share| each.into_iter().for_each(|id| add(id, share, share >= 0.5, None)))
            }
            // As in a plain layer, the upper one lies over the lower.
            _ => {
                let Pair { lower, upper, share } = Pair::of(self.state, self.shared);
                let upper = upper.filter(|_| upper != lower && share > 0.0);
                lower.into_iter().for_each(|id| add(id, 1.0, true, upper.map(|upper| (upper, share))));
                upper.into_iter().for_each(|id| add(id, share, share >= 0.5, None));
            }
        }
    }
}
