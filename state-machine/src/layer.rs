//! One layer: its current state, its transitions and its cross-fade.

use ossein_core::model::StateId;
use ossein_core::model::machine::{self, Plays, Transition};
use ossein_core::{Lane, MixOut, Playhead, fade_progress};

use crate::Call;
use crate::context::Context;
use crate::inputs::holds;
use crate::run::{Pair, Run};
use crate::scripts::{Instance, Scripts};

/// Bounds the work of states that lead to each other with nothing to wait for.
const MAX_TRANSITIONS_PER_FRAME: usize = 4;

const ON_COMPLETE_FADE_SECONDS: f64 = 0.1;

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

#[derive(Default)]
pub(crate) struct Layer {
    current: Option<Run>,
    /// Only one is kept, so a transition in the middle of a fade makes the pose jump, as it does in the reference.
    outgoing: Option<Run>,
    fade_clock: f64,
    fade_seconds: f64,
    has_exited: bool,
    /// Of the current state.
    scripts: Vec<Instance>,
}

impl Layer {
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
    pub(crate) fn position(&self, layer: &machine::Layer, context: &Context<'_>) -> (Option<StateId>, f64) {
        self.current
            .map_or((None, f64::INFINITY), |run| (Some(run.state), run.progress(&layer.states[run.state], context)))
    }

    /// Takes transitions until none passes.
    #[inline(always)]
    pub(crate) fn settle(&mut self, layer: &machine::Layer, context: &mut Context<'_>, scripts: &mut Scripts) {
        for _ in 0..MAX_TRANSITIONS_PER_FRAME {
            if self.has_exited {
                return;
            }
            let (from, progress) = self.position(layer, context);
            let state = from.map(|from| &layer.states[from]);
            let passes = |transition: &&Transition| {
                progress >= transition.least_progress
                    && transition
                        .conditions
                        .iter()
                        .all(|each| holds(each, &context.shared.values, &context.shared.armed))
            };
            let leads_elsewhere = |transition: &&Transition| Some(transition.to) != from;
            let own = state.and_then(|state| state.transitions.iter().find(passes));
            let Some(transition) = own.or_else(|| layer.from_any.iter().filter(leads_elsewhere).find(passes)) else {
                if let Some(next) = state.and_then(|state| state.on_complete).filter(|_| progress >= 1.0) {
                    context.note_completed(layer, from);
                    self.enter(layer, next, ON_COMPLETE_FADE_SECONDS, context, scripts);
                }
                return;
            };
            context.note_taken(layer, from, transition);
            self.enter(layer, transition.to, transition.fade_seconds, context, scripts);
            // A trigger is used up by the first transition that is taken on it.
            transition.conditions.iter().for_each(|condition| context.shared.armed[condition.input] = false);
        }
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
        if let Some(run) = &mut self.outgoing {
            run.playhead.step(seconds * layer.states[run.state].speed);
            self.fade_clock += seconds;
            self.outgoing.take_if(|_| self.fade_clock >= self.fade_seconds);
        }
        let Some(run) = &mut self.current else { return };
        let state = &layer.states[run.state];
        run.playhead.step(seconds * state.speed);
        let Some(animation) = Pair::of(state, context).stronger() else { return };
        let fires_in_order = context.model.animations[animation].fires_in_order;
        if seconds <= 0.0 && !fires_in_order {
            return;
        }

        let Context { model, shared, skeleton, outlet, .. } = context;
        let post = |outlet: &mut _, event| shared.post(outlet, event);
        run.playhead.fire_keys((&model.animations[animation], state.looping), run.owner, skeleton, outlet, post);
        if run.playhead.reached_end(model.animations[animation].length, state.looping) {
            outlet.notices.animation_completed(model.animations.name(animation), Lane::Layer(layer.name.clone()));
        }
        if fires_in_order {
            run.playhead.leave_keys_behind();
        }
    }

    #[inline(always)]
    pub(crate) fn pose(&self, layer: &machine::Layer, context: &mut Context<'_>) {
        let state_of = |run: &Run| &layer.states[run.state];
        let progress = || fade_progress(self.fade_clock, self.fade_seconds);
        match (&self.outgoing, &self.current) {
            (None, None) => {}
            (None, Some(current)) => current.lay(state_of(current), 1.0, None, context),
            (Some(outgoing), None) => outgoing.lay(state_of(outgoing), 1.0 - progress(), None, context),
            (Some(outgoing), Some(current)) => {
                let Pair { lower, upper, .. } = Pair::of(state_of(current), context);
                let mix_out = MixOut { successors: [lower, upper], weight: 1.0 - progress() };
                outgoing.lay(state_of(outgoing), 1.0, Some(mix_out), context);
                current.lay(state_of(current), progress(), None, context);
            }
        }
    }
}
