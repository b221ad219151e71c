//! Choosing a layer's transitions, and taking them.

use ossein_core::Curve;
use ossein_core::built_with::BLENDING;
use ossein_core::model::StateId;
use ossein_core::model::machine::{self, Interrupt, Test, Transition};

use crate::context::{Context, Shared};
use crate::inputs::holds;
use crate::layer::Layer;
use crate::scripts::Scripts;

/// Bounds the work of states that lead to each other with nothing to wait for.
const MAX_TRANSITIONS_PER_FRAME: usize = 4;

const ON_COMPLETE_FADE_SECONDS: f64 = 0.1;

/// A way out of a layer's state that is open now.
enum Way<'a> {
    /// The first transition that passes, and those that are listed after it.
    Transition(&'a Transition, &'a [Transition]),
    OnComplete(StateId),
}

/// What a layer's transitions are tested against, besides the inputs.
#[derive(Clone, Copy)]
struct Situation {
    progress: f64,
    is_fading: bool,
    /// Where a transition may not lead.
    barred: Option<StateId>,
}

impl Situation {
    #[inline(always)]
    fn passes(self, transition: &Transition, shared: &Shared) -> bool {
        self.progress >= transition.least_progress
            && transition.conditions.iter().all(|each| holds(each, &shared.values, &shared.armed))
            && Some(transition.to) != self.barred
            && !(self.is_fading && transition.interrupt == Interrupt::Wait)
    }

    #[inline(always)]
    fn first<'a>(self, mut transitions: &'a [Transition], shared: &Shared) -> Option<(Way<'a>, Self)> {
        // An iterator's search would not be inlined, and this runs for every layer on every frame.
        while let [transition, later @ ..] = transitions {
            if self.passes(transition, shared) {
                return Some((Way::Transition(transition, later), self));
            }
            transitions = later;
        }
        None
    }

    /// The first that passes, unless it has odds: then it draws lots with the later ones that pass and have odds too.
    fn choose<'a>(self, first: &'a Transition, later: &'a [Transition], shared: &mut Shared) -> &'a Transition {
        let Some(mut total) = first.odds else { return first };
        let mut chosen = first;
        for rival in later {
            if let Some(odds) = rival.odds.filter(|_| self.passes(rival, shared)) {
                // Taking over with its share of the odds so far leaves each with its share of them all.
                total += odds;
                chosen = if shared.random.unit() < odds / total { rival } else { chosen };
            }
        }
        chosen
    }
}

impl Layer {
    /// Takes transitions until none passes.
    #[inline(always)]
    pub(crate) fn settle(&mut self, layer: &machine::Layer, context: &mut Context<'_>, scripts: &mut Scripts) {
        match self.way_out(layer, context) {
            Some(_) => self.travel(layer, context, scripts),
            None => context.note_settled(layer, self),
        }
    }

    pub(crate) fn can_leave(&self, layer: &machine::Layer, context: &Context<'_>) -> bool {
        self.way_out(layer, context).is_some()
    }

    #[inline(always)]
    fn way_out<'a>(&self, layer: &'a machine::Layer, context: &Context<'_>) -> Option<(Way<'a>, Situation)> {
        if self.has_exited {
            return None;
        }
        let (from, progress) = self.position(layer, context.model, context.shared);
        let state = from.map(|from| &layer.states[from]);
        let situation = Situation { progress, is_fading: self.outgoing.is_some(), barred: None };
        state
            .and_then(|state| situation.first(&state.transitions, context.shared))
            .or_else(|| Situation { barred: from, ..situation }.first(&layer.from_any, context.shared))
            .or_else(|| Some((Way::OnComplete(state?.on_complete.filter(|_| progress >= 1.0)?), situation)))
    }

    #[inline(never)]
    fn travel(&mut self, layer: &machine::Layer, context: &mut Context<'_>, scripts: &mut Scripts) {
        let mut taken = [None; MAX_TRANSITIONS_PER_FRAME];
        for taken in &mut taken {
            let from = self.current.map(|run| run.state);
            let transition = match self.way_out(layer, context) {
                None => break,
                Some((Way::Transition(first, later), situation)) => situation.choose(first, later, context.shared),
                Some((Way::OnComplete(next), _)) => {
                    context.note_completed(layer, from);
                    self.shape_fade(layer, Curve::Linear, Interrupt::Jump);
                    self.enter(layer, next, ON_COMPLETE_FADE_SECONDS, context, scripts);
                    break;
                }
            };
            context.note_taken(layer, from, transition);
            self.shape_fade(layer, transition.curve, transition.interrupt);
            self.enter(layer, transition.to, transition.fade_seconds, context, scripts);
            // A trigger is used up by the first transition that is taken on it.
            transition.conditions.iter().for_each(|condition| context.shared.armed[condition.input] = false);
            *taken = Some(transition);
        }
        context.note_settled(layer, self);
        if context.definition.shares_triggers {
            let conditions = taken.into_iter().flatten().flat_map(|transition| &transition.conditions);
            conditions
                .filter(|each| matches!(each.test, Test::Fired))
                .for_each(|each| context.shared.armed[each.input] = true);
        }
    }

    fn shape_fade(&mut self, layer: &machine::Layer, curve: Curve, interrupt: Interrupt) {
        if BLENDING && let (Some(mixing), Some(compositing)) = (&mut self.mixing, &layer.compositing) {
            mixing.begin_fade(compositing, curve, interrupt, self.outgoing.is_some());
        }
    }
}
