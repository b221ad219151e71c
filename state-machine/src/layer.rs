//! One layer: its current state and its cross-fade.

mod snapshot;

use ossein_core::built_with::BLENDING;
use ossein_core::model::machine::{self, Plays};
use ossein_core::model::{Model, StateId};
use ossein_core::{MixOut, Playhead, fade_progress};

use crate::Call;
use crate::context::{Context, Shared};
use crate::mixing::Mixing;
use crate::run::{Pair, Run};
use crate::scripts::{Instance, Scripts};

/// Where a layer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActiveState {
    /// It has no entry state, and no transition has started it.
    NotStarted,
    /// It is in this state.
    In(StateId),
    /// It has reached an exit state, for good.
    Exited,
}

/// Where a layer is, and how far it has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerStatus {
    /// Where it is.
    pub active: ActiveState,
    /// How many lengths of its animation the state has played.
    pub progress: f64,
    /// The state that it is fading from.
    pub fading_from: Option<StateId>,
    /// How much of the fade's time has passed, or 1 without a fade.
    pub fade: f64,
}

#[derive(Default)]
pub(crate) struct Layer {
    pub current: Option<Run>,
    /// Only one is kept, so a transition in the middle of a fade makes the pose jump, as it does in the reference, unless
    /// `mixing` has frozen the pose. There is one for exactly as long as the layer fades.
    pub outgoing: Option<Run>,
    pub fade_clock: f64,
    pub fade_seconds: f64,
    pub has_exited: bool,
    /// Only if its definition has a `compositing`.
    pub mixing: Option<Box<Mixing>>,
    /// Of the current state.
    pub scripts: Vec<Instance>,
}

impl Layer {
    pub(crate) fn new(layer: &machine::Layer) -> Self {
        Self {
            mixing: layer
                .compositing
                .as_ref()
                .filter(|_| BLENDING)
                .map(|compositing| Box::new(Mixing::new(compositing))),
            ..Self::default()
        }
    }

    pub(crate) fn status(&self, layer: &machine::Layer, model: &Model, shared: &Shared) -> LayerStatus {
        let (state, progress) = self.position(layer, model, shared);
        LayerStatus {
            active: self.active_state(),
            progress: if state.is_some() { progress } else { self.has_exited.into() },
            fading_from: self.outgoing.map(|run| run.state),
            fade: self.outgoing.map_or(1.0, |_| fade_progress(self.fade_clock, self.fade_seconds)),
        }
    }

    pub(crate) fn active_state(&self) -> ActiveState {
        match self.current {
            Some(run) => ActiveState::In(run.state),
            None if self.has_exited => ActiveState::Exited,
            None => ActiveState::NotStarted,
        }
    }

    #[inline(always)]
    pub(crate) fn call_scripts(&mut self, call: Call<'_>, context: &mut Context<'_>) {
        self.scripts.iter_mut().for_each(|instance| instance.call(call, context));
    }

    /// Its state, and how many lengths of that state's animation it has played.
    #[inline]
    pub(crate) fn position(&self, layer: &machine::Layer, model: &Model, shared: &Shared) -> (Option<StateId>, f64) {
        self.current.map_or((None, f64::INFINITY), |run| {
            (Some(run.state), run.progress(&layer.states[run.state], model, shared))
        })
    }

    pub(crate) fn enter(
        &mut self,
        layer: &machine::Layer,
        target: StateId,
        fade_seconds: f64,
        context: &mut Context<'_>,
        scripts: &mut Scripts,
    ) {
        let left = self.current.take();
        if let Some(run) = left {
            self.scripts.clear();
            context.outlet.release(run.owner, fade_seconds);
            context.act(&layer.states[run.state].on_exit, None, scripts);
        }
        (self.fade_clock, self.fade_seconds) = (0.0, fade_seconds);
        self.outgoing = left.filter(|_| fade_seconds > 0.0);

        context.note_entered(layer, target);
        let state = &layer.states[target];
        self.has_exited = matches!(state.plays, Plays::Exit);
        context.tell_scripts(layer, if self.has_exited { ActiveState::Exited } else { ActiveState::In(target) });
        if !self.has_exited {
            let owner = context.outlet.ledger.new_owner();
            self.current = Some(Run { state: target, playhead: Playhead::START, owner });
            context.act(&state.on_enter, Some(owner), scripts);
            for &script in &state.scripts {
                if let Some(mut instance) = scripts.load(script, context) {
                    instance.call(Call::Start, context);
                    self.scripts.push(instance);
                }
            }
        }
        let from = left.map(|run| layer.states.name(run.state));
        context.outlet.notices.state_changed(&layer.name, from, layer.states.name(target));
    }

    /// Moves time on, and fires the keys that the current state crosses.
    #[inline(always)]
    pub(crate) fn step(&mut self, layer: &machine::Layer, seconds: f64, context: &mut Context<'_>) {
        if BLENDING && self.mixing.is_some() {
            return self.step_mixed(layer, seconds, context);
        }
        if let Some(run) = &mut self.outgoing {
            run.playhead.step(seconds * layer.states[run.state].speed);
            self.fade_clock += seconds;
            self.outgoing.take_if(|_| self.fade_clock >= self.fade_seconds);
        }
        let Some(run) = &mut self.current else { return };
        let state = &layer.states[run.state];
        run.playhead.step(seconds * state.speed);
        let Some(animation) = Pair::of(state, context.shared).stronger() else { return };
        if run.fire_keys(layer, animation, seconds, context) {
            run.playhead.leave_keys_behind();
        }
    }

    #[inline(always)]
    pub(crate) fn pose(&mut self, layer: &machine::Layer, context: &mut Context<'_>) {
        if BLENDING && self.mixing.is_some() {
            return self.pose_mixed(layer, context);
        }
        let state_of = |run: &Run| &layer.states[run.state];
        let progress = || fade_progress(self.fade_clock, self.fade_seconds);
        match (&self.outgoing, &self.current) {
            (None, None) => {}
            (None, Some(current)) => current.lay(state_of(current), 1.0, None, context),
            (Some(outgoing), None) => outgoing.lay(state_of(outgoing), 1.0 - progress(), None, context),
            (Some(outgoing), Some(current)) => {
                let Pair { lower, upper, .. } = Pair::of(state_of(current), context.shared);
                let mix_out = MixOut { successors: [lower, upper], weight: 1.0 - progress() };
                outgoing.lay(state_of(outgoing), 1.0, Some(mix_out), context);
                current.lay(state_of(current), progress(), None, context);
            }
        }
    }
}
