//! Why a layer is where it is.

use ossein_core::model::Id;
use ossein_core::model::machine::{Condition, Interrupt, Layer, Machine, Test, Transition};

use super::parts::{ANY_STATE, literal, written};
use super::{Attempt, Probe};
use crate::inputs::holds;

/// For a transition that nothing stands in the way of.
const NEXT_FRAME: &str = "it can be taken, but the layer had moved as far as it may in one frame";

impl Probe {
    /// A line for each way out of a layer's state, with why the last frame did not take it.
    pub fn explain(&self, machine: &Machine, layer: usize) -> Vec<String> {
        let (definition, attempt) = (&machine.layers[layer], &self.attempts[layer]);
        if !self.has_seen_a_frame || attempt.has_exited {
            return Vec::new();
        }
        let asked = Question { probe: self, machine, layer };
        let name = |state| definition.states.name(state).as_str();
        let mut lines = Vec::new();
        if let Some(from) = attempt.state {
            for transition in &definition.states[from].transitions {
                lines.push(format!("{} -> {}: {}", name(from), name(transition.to), asked.why_not(transition)));
            }
        }
        for transition in definition.from_any.iter().filter(|transition| Some(transition.to) != attempt.state) {
            lines.push(format!("{ANY_STATE} -> {}: {}", name(transition.to), asked.why_not(transition)));
        }
        if let Some(from) = attempt.state
            && let Some(to) = definition.states[from].on_complete
        {
            let reason = too_early(1.0, attempt).unwrap_or_else(|| NEXT_FRAME.into());
            lines.push(format!("{} -> {} (onComplete): {reason}", name(from), name(to)));
        }
        lines
    }
}

struct Question<'a> {
    probe: &'a Probe,
    machine: &'a Machine,
    layer: usize,
}

impl Question<'_> {
    fn definition(&self) -> &Layer {
        &self.machine.layers[self.layer]
    }

    fn why_not(&self, transition: &Transition) -> String {
        let attempt = &self.probe.attempts[self.layer];
        let reasons = self.reasons(transition, attempt, |trigger| self.fate_of(trigger, transition));
        if reasons.is_empty() { NEXT_FRAME.into() } else { reasons.join("; ") }
    }

    fn reasons(
        &self,
        transition: &Transition,
        attempt: &Attempt,
        unfired: impl Fn(&Condition) -> String,
    ) -> Vec<String> {
        let failing = transition.conditions.iter().filter(|each| !holds(each, &attempt.values, &attempt.armed));
        let reason = |condition: &Condition| match condition.test {
            Test::Fired => unfired(condition),
            _ => {
                let value = literal(&attempt.values[condition.input]);
                format!("needs {}, and it was {value}", written(self.machine, condition))
            }
        };
        let waits = attempt.is_fading && transition.interrupt == Interrupt::Wait;
        let waiting = waits.then(|| "needs the layer's fade to be over, and it was not".into());
        failing.map(reason).chain(too_early(transition.least_progress, attempt)).chain(waiting).collect()
    }

    /// A trigger lasts for one frame, so the answer lies in the frame that last had it.
    fn fate_of(&self, trigger: &Condition, transition: &Transition) -> String {
        let needs = format!("needs the trigger {}", written(self.machine, trigger));
        let Some(firing) = &self.probe.firings[trigger.input.to_index()] else {
            return format!("{needs}, which has not been fired");
        };
        if firing.is_waiting() {
            return format!("{needs}, which has just been fired and waits for the next frame");
        }
        let fired = format!("{needs}, which was last fired at {:.3} s", firing.seconds);
        let took_it_away =
            |user: usize| if self.machine.shares_triggers { user == self.layer } else { user <= self.layer };
        if let Some(&(user, to)) = firing.used_by.iter().find(|&&(user, _)| took_it_away(user)) {
            let user = &self.machine.layers[user];
            return format!("{fired} and used up when {} went to {}", user.name, user.states.name(to));
        }
        let then = &firing.attempts[self.layer];
        let is_from_any = self.definition().from_any.element_offset(transition).is_some();
        let applied = match is_from_any {
            true => then.state != Some(transition.to),
            false => then.state == self.probe.attempts[self.layer].state,
        };
        if !applied {
            let state = then.state.map_or("no state", |state| self.definition().states.name(state));
            return format!("{fired}, while the layer was in {state}");
        }
        if !then.armed[trigger.input.to_index()] {
            return format!("{fired} by a later layer, when this one had had its turn");
        }
        let also_unfired = |other: &Condition| format!("needs {} in the same frame", written(self.machine, other));
        match self.reasons(transition, then, also_unfired).join("; ") {
            reasons if reasons.is_empty() => format!("{fired}, when the layer had moved as far as it may in one frame"),
            reasons => format!("{fired} and expired (then: {reasons})"),
        }
    }
}

fn too_early(least_progress: f64, attempt: &Attempt) -> Option<String> {
    // Rounded down, so that a near miss does not read as a hit.
    let played = (attempt.progress * 1000.0).floor() / 1000.0;
    (attempt.progress < least_progress)
        .then(|| format!("needs {least_progress} of the animation played, and it was at {played}"))
}
