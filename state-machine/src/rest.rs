//! For how long a machine does nothing, and letting that time pass.

use ossein_core::built_with::BLENDING;
use ossein_core::model::Model;
use ossein_core::model::machine::{self, Transition};

use crate::blend::Blend;
use crate::context::{Context, Shared};
use crate::inputs::holds;
use crate::layer::Layer;
use crate::run::Pair;

impl Layer {
    /// For how many seconds it lays the same pose and fires no key.
    #[inline(always)]
    pub(crate) fn seconds_of_same_pose(&self, layer: &machine::Layer, context: &Context<'_>) -> f64 {
        if self.outgoing.is_some() {
            return 0.0;
        }
        let Some(run) = &self.current else { return f64::INFINITY };
        let state = &layer.states[run.state];
        if BLENDING && let Some(mixing) = &self.mixing {
            return mixing.still_seconds(run, Blend { state, model: context.model, shared: context.shared });
        }
        let still = |id| run.playhead.still_seconds(&context.model.animations[id], state.looping, state.speed);
        let Pair { lower, upper, .. } = Pair::of(state, context.shared);
        lower.map_or(f64::INFINITY, still).min(upper.map_or(f64::INFINITY, still))
    }

    /// The seconds until time alone takes it to another state.
    pub(crate) fn seconds_in_same_state(&self, layer: &machine::Layer, context: &Context<'_>) -> f64 {
        if self.has_exited {
            return f64::INFINITY;
        }
        let (from, progress) = self.position(layer, context.model, context.shared);
        let state = from.map(|from| &layer.states[from]);
        let from_any = layer.from_any.iter().filter(|transition| Some(transition.to) != from);
        let only_waits = |transition: &&Transition| {
            transition.conditions.iter().all(|each| holds(each, &context.shared.values, &context.shared.armed))
        };
        let waiting = state.into_iter().flat_map(|state| &state.transitions).chain(from_any).filter(only_waits);
        let completion = state.and_then(|state| state.on_complete).map_or(f64::INFINITY, |_| 1.0);
        let least_progress = waiting.map(|transition| transition.least_progress).fold(completion, f64::min);
        match state {
            _ if least_progress == f64::INFINITY => f64::INFINITY,
            _ if progress >= least_progress => 0.0,
            Some(state) => {
                let length = Blend { state, model: context.model, shared: context.shared }.cycle_seconds();
                let moves_on = length > 0.0 && state.speed > 0.0;
                if moves_on { (least_progress - progress) * length / state.speed } else { f64::INFINITY }
            }
            None => 0.0,
        }
    }

    /// Moves only its clock.
    #[inline(always)]
    pub(crate) fn doze(&mut self, layer: &machine::Layer, seconds: f64, model: &Model, shared: &Shared) {
        if let Some(run) = &mut self.current {
            let state = &layer.states[run.state];
            run.playhead.step(if BLENDING && state.is_synced {
                Blend { state, model, shared }.played_in(seconds)
            } else {
                seconds * state.speed
            });
        }
    }
}
