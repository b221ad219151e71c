//! One visit to a state.

use ossein_audio::Owner;
use ossein_core::model::machine::{self, BlendEntry, Plays, State};
use ossein_core::model::{AnimationId, Model, StateId};
use ossein_core::{Lane, Laying, MixOut, Playhead, Stride, or_one};

use crate::blend::Blend;
use crate::context::{Context, Shared};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub state: StateId,
    /// In seconds, or in cycles if the state is synced.
    pub playhead: Playhead,
    pub owner: Owner,
}

/// What a state plays at this moment: one animation, or two neighbours of a blend. The wider blends are a [`Blend`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pair {
    pub lower: Option<AnimationId>,
    pub upper: Option<AnimationId>,
    /// The upper one's.
    pub share: f64,
}

impl Pair {
    #[inline]
    pub(crate) fn of(state: &State, shared: &Shared) -> Self {
        match &state.plays {
            Plays::Nothing | Plays::NothingFor(_) | Plays::Plane(_) | Plays::Direct(_) | Plays::Exit => Self::default(),
            Plays::Animation(animation) => Self { lower: Some(*animation), ..Self::default() },
            Plays::Blend { input, entries } => Self::blend(entries, input.map_or(0.0, |input| shared.number(input))),
        }
    }

    /// Exactly on an inner entry's value, that entry is the upper one, and the one below still lies underneath.
    fn blend(entries: &[BlendEntry], value: f64) -> Self {
        let alone = |entry: &BlendEntry| Self { lower: entry.animation, ..Self::default() };
        if let Some(last) = entries.last().filter(|last| value >= last.value) {
            return alone(last);
        }
        match entries.array_windows().find(|[lower, upper]| lower.value <= value && value <= upper.value) {
            Some([lower, upper]) => {
                let share = (value - lower.value) / or_one(upper.value - lower.value);
                Self { lower: lower.animation, upper: upper.animation, share }
            }
            None => entries.first().map(alone).unwrap_or_default(),
        }
    }

    /// The one that fires keys and measures progress.
    pub(crate) fn stronger(self) -> Option<AnimationId> {
        if self.share >= 0.5 { self.upper } else { self.lower }
    }
}

impl Run {
    /// How many lengths of its animation it has played, with no limit. Without a length, 1.
    #[inline]
    pub(crate) fn progress(&self, state: &State, model: &Model, shared: &Shared) -> f64 {
        let leading = match state.plays {
            Plays::Nothing => None,
            Plays::Animation(animation) => Some(animation),
            Plays::Blend { .. } if !state.is_synced => Pair::of(state, shared).stronger(),
            _ => return Blend { state, model, shared }.progress(self),
        };
        let length = leading.map_or(0.0, |id| model.animations[id].length);
        if length > 0.0 { self.playhead.time() / length } else { 1.0 }
    }

    /// Fires the keys of an animation that a step has crossed. Returns whether the playhead must now leave them behind.
    #[inline(always)]
    pub(crate) fn fire_keys(
        &self,
        layer: &machine::Layer,
        id: AnimationId,
        seconds: f64,
        context: &mut Context<'_>,
    ) -> bool {
        let Context { model, shared, skeleton, outlet, .. } = context;
        let (animation, looping) = (&model.animations[id], layer.states[self.state].looping);
        if seconds > 0.0 || animation.fires_in_order {
            let post = |outlet: &mut _, event| shared.post(outlet, event);
            self.playhead.fire_keys((animation, looping), self.owner, skeleton, outlet, post);
            if self.playhead.reached_end(animation.length, looping) {
                outlet.notices.animation_completed(model.animations.name(id), Lane::Layer(layer.name.clone()));
            }
        }
        animation.fires_in_order
    }

    /// The two animations of a blend share the run's time, and are not stretched to stay in phase.
    #[inline]
    pub(crate) fn lay(&self, state: &State, weight: f64, mix_out: Option<MixOut>, context: &mut Context<'_>) {
        let Pair { lower, upper, share } = Pair::of(state, context.shared);
        for (animation, share) in [(lower, 1.0), (upper.filter(|_| upper != lower), share)] {
            let Some(animation) = animation else { continue };
            let time = self.playhead.local_time(&context.model.animations[animation], state.looping);
            let mix_out = mix_out.map(|mix_out| MixOut { weight: mix_out.weight * share, ..mix_out });
            let laying = Laying { mix_out, ..Laying::new(animation, time, weight * share) };
            context.skeleton.lay(laying);
            if context.skeleton.root_motion_bone().is_some() {
                let played = context.shared.frame_seconds * state.speed;
                context.skeleton.stride(&laying, Stride::behind(self.playhead, played, state.looping));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ossein_core::model::Id;

    use super::*;

    #[test]
    fn a_blend_picks_the_neighbours_around_its_value() {
        let animation = |index| Some(AnimationId::from_index(index));
        let entries = [0, 1, 2].map(|index| BlendEntry { value: 2.0 * index as f64, animation: animation(index) });
        let pair = |lower, upper, share| Pair { lower: animation(lower), upper, share };
        assert_eq!(Pair::blend(&entries, -1.0), pair(0, None, 0.0));
        assert_eq!(Pair::blend(&entries, f64::NAN), pair(0, None, 0.0));
        assert_eq!(Pair::blend(&entries, 2.0), pair(0, animation(1), 1.0));
        assert_eq!(Pair::blend(&entries, 2.5), pair(1, animation(2), 0.25));
        assert_eq!(Pair::blend(&entries, 4.0), pair(2, None, 0.0));
    }
}
