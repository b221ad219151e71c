//! A layer that is laid as one weighted list of animations, which weights, masks, curves and the wider blends need.

use ossein_core::model::machine::{self, Compositing, Interrupt, Plays};
use ossein_core::{Curve, Overlay, Sample, Stride, fade_progress};

use crate::blend::Blend;
use crate::context::Context;
use crate::layer::Layer;
use crate::run::Run;

/// Looking for two samples of one animation takes the square of their number, so among more it is not done.
const MAX_SAMPLES_PAIRED: usize = 128;

/// A curve may overshoot, and each smooth interruption multiplies that. This keeps the pose and its snapshot finite.
const MAX_WEIGHT: f64 = 1e3;

/// What such a layer keeps besides its runs.
#[derive(Debug, Default)]
pub(crate) struct Mixing {
    /// Of the fade.
    pub curve: Curve,
    /// Whether the fade starts from `frozen`, and not from the outgoing state.
    pub is_frozen: bool,
    /// A pose that was on screen. It is kept as what made it, which is small, and lets the lower layers move on.
    pub frozen: Vec<Sample>,
    /// What the last frame laid.
    pub shown: Vec<Sample>,
    pub screen: Screen,
}

/// What `shown` is a picture of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Screen {
    /// Nothing: there has been no frame.
    #[default]
    Blank,
    /// The current state.
    Current,
    /// One that has been left in this frame.
    Stale,
}

impl Mixing {
    /// With all the room that it can need, since a run of interruptions may first come long after the player is warm.
    pub(crate) fn new(compositing: &Compositing) -> Self {
        let [frozen, shown] = match compositing.can_freeze {
            true => [compositing.most_samples(); 2],
            false => [0, 2 * compositing.widest_state],
        };
        Self { frozen: Vec::with_capacity(frozen), shown: Vec::with_capacity(shown), ..Self::default() }
    }

    /// Called before the layer enters a state, while `is_fading` still tells of the fade before.
    pub(crate) fn begin_fade(
        &mut self,
        compositing: &Compositing,
        curve: Curve,
        interrupt: Interrupt,
        is_fading: bool,
    ) {
        let shows_more_than_the_state = match self.screen {
            Screen::Blank => false,
            Screen::Current => is_fading,
            Screen::Stale => true,
        };
        (self.curve, self.is_frozen) = (curve, interrupt == Interrupt::Smooth && shows_more_than_the_state);
        if self.screen == Screen::Current {
            self.screen = Screen::Stale;
        }
        self.frozen.clear();
        if self.is_frozen {
            self.frozen.extend(self.shown.iter().filter(|sample| sample.weight != 0.0 || sample.sets_switches));
            while self.frozen.len() > compositing.most_samples() - compositing.widest_state {
                merge_one(&mut self.frozen);
            }
        }
    }

    /// For how many seconds all that the last frame laid, for this run, stays the same and fires no key.
    #[inline(never)]
    pub(crate) fn still_seconds(&self, run: &Run, blend: Blend<'_>) -> f64 {
        let (pace, looping) = (blend.played_in(1.0), blend.state.looping);
        let still = |sample: &Sample| {
            let (stretch, animation) = (blend.stretch(sample.animation), &blend.model.animations[sample.animation]);
            run.playhead.stretched(stretch).still_seconds(animation, looping, pace * stretch)
        };
        self.shown.iter().map(still).fold(f64::INFINITY, f64::min)
    }
}

/// Gives a faint sample's weight to the one that is most like it.
///
/// That is the faintest of all, or the faintest with another of its animation, whichever should change the pose less.
fn merge_one(samples: &mut Vec<Sample>) {
    // A second apart, two moments of an animation count as no more alike than two animations.
    let unlikeness = |one: usize, other: usize| match samples[one].animation == samples[other].animation {
        true => (samples[one].time - samples[other].time).abs().min(1.0).next_down(),
        false => 1.0,
    };
    let others = |place: usize| (0..samples.len()).filter(move |&other| other != place);
    let strength = |place: usize| samples[place].weight.abs();
    let mut candidates = [None::<usize>; 2];
    for place in 0..samples.len() {
        let is_fainter = |candidate: Option<usize>| candidate.is_none_or(|other| strength(place) < strength(other));
        if is_fainter(candidates[0]) {
            candidates[0] = Some(place);
        }
        let may_pair = samples.len() <= MAX_SAMPLES_PAIRED && is_fainter(candidates[1]);
        if may_pair && others(place).any(|other| unlikeness(place, other) < 1.0) {
            candidates[1] = Some(place);
        }
    }
    let pairs = candidates.into_iter().flatten().flat_map(|from| others(from).map(move |into| (from, into)));
    let costs = pairs.map(|(from, into)| (strength(from) * unlikeness(from, into), from, into));
    let Some((_, from, into)) = costs.min_by(|one, other| one.0.total_cmp(&other.0)) else { return };
    let (merged, into) = (samples[from], &mut samples[into]);
    into.weight += merged.weight;
    into.sets_switches |= merged.sets_switches && into.animation == merged.animation;
    samples.remove(from);
}

impl Layer {
    /// Does what [`step`](Self::step) does, for any kind of state.
    #[inline(never)]
    pub(crate) fn step_mixed(&mut self, layer: &machine::Layer, seconds: f64, context: &mut Context<'_>) {
        let blend = |run: &Run| Blend { state: &layer.states[run.state], model: context.model, shared: context.shared };
        if let Some(run) = &mut self.outgoing {
            run.playhead.step(blend(run).played_in(seconds));
            self.fade_clock += seconds;
            self.outgoing.take_if(|_| self.fade_clock >= self.fade_seconds);
        }
        let Some(run) = &mut self.current else { return };
        let blend = blend(run);
        run.playhead.step(blend.played_in(seconds));

        let (state, mut leaves_keys) = (&layer.states[run.state], false);
        let mut fire = |animation, context: &mut Context<'_>| {
            let stretch = Blend { state, model: context.model, shared: context.shared }.stretch(animation);
            // A synced pose has no cycle to stretch to, and fires as the state starts.
            let is_pose = stretch <= 0.0;
            let playhead = run.playhead.stretched(if is_pose { 1.0 } else { stretch });
            leaves_keys |= Run { playhead, ..*run }.fire_keys(layer, animation, seconds, context);
            leaves_keys |= is_pose && seconds > 0.0;
        };
        if let Plays::Direct(entries) = &state.plays {
            for entry in entries {
                if context.shared.weight(&entry.factors) >= 0.5 {
                    fire(entry.animation, context);
                }
            }
        } else if let Some(animation) = blend.strongest() {
            fire(animation, context);
        }
        if leaves_keys {
            run.playhead.leave_keys_behind();
        }
    }

    #[inline(never)]
    pub(crate) fn pose_mixed(&mut self, layer: &machine::Layer, context: &mut Context<'_>) {
        let (Some(mixing), Some(compositing)) = (&mut self.mixing, &layer.compositing) else { return };
        let blend = |run: &Run| Blend { state: &layer.states[run.state], model: context.model, shared: context.shared };
        let mut arrived = 1.0;
        mixing.shown.clear();
        mixing.screen = Screen::Current;
        if let Some(outgoing) = &self.outgoing {
            let limited = |weight: f64| weight.clamp(-MAX_WEIGHT, MAX_WEIGHT);
            arrived = limited(mixing.curve.share(fade_progress(self.fade_clock, self.fade_seconds)));
            // As in a plain layer, its attachments stay until those of a successor replace them.
            let (left, keeps_switches) = (1.0 - arrived, self.current.is_some() || arrived <= 0.5);
            let faded = |sample: &Sample| Sample {
                weight: limited(sample.weight * left),
                sets_switches: sample.sets_switches && keeps_switches,
                stride: Stride::default(),
                ..*sample
            };
            match mixing.is_frozen {
                true => mixing.shown.extend(mixing.frozen.iter().map(faded)),
                false => blend(outgoing).sample(outgoing, left, keeps_switches, &mut mixing.shown),
            }
        }
        if let Some(current) = &self.current {
            blend(current).sample(current, arrived, arrived >= 0.5, &mut mixing.shown);
        }
        let Compositing { weight, is_additive, ref mask, .. } = *compositing;
        let overlay = Overlay { weight: context.shared.weight(&[weight]), is_additive, mask: mask.as_ref() };
        context.shared.blender.lay(context.skeleton, &mixing.shown, overlay);
    }
}
