//! What a state machine adds to a frame.

use ossein_audio::MAX_MUTES;

use super::{Geometry, LAYINGS_PER_LAYER, Laid, STEPS_PER_SOUND};
use crate::built_with::BLENDING;
use crate::model::machine::{Action, Area, Input, InputKind, Layer, Machine, Plays, Transition};
use crate::model::{AnimationId, Id, Model};

/// Each of a frame's thousands of events is offered to each layer, and to each of the machine's own scripts.
const STEPS_PER_HEARER: usize = 2048;

/// A layer takes up to this many in a frame.
const TRANSITIONS_PER_LAYER: usize = 4;

/// A condition is tested before each of those, and may read a number from a string.
const STEPS_PER_CONDITION: usize = 32;

/// Each transition that freezes a pose may merge a state's samples into the rest.
const STEPS_PER_FROZEN_SAMPLE: usize = 4096;

/// This bounds what scripts can keep outside their heaps, at 16 KiB in each string input.
const STEPS_PER_STRING: usize = 2048;

impl Model {
    /// All its layers. `costs` is by animation.
    pub(super) fn running(&self, machine: &Machine, costs: &[Laid]) -> Laid {
        let mut laid = Laid::of_steps(machine.scripts.len() as f64 * STEPS_PER_HEARER as f64);
        for input in machine.inputs.iter() {
            laid.steps += (setting(input) + if input.kind == InputKind::Text { STEPS_PER_STRING } else { 0 }) as f64;
        }
        for layer in &machine.layers {
            let (mut state_cost, mut animation_cost) = (Laid::default(), Laid::default());
            for state in layer.states.iter() {
                let [whole, dearest] = playing(&state.plays, costs);
                (state_cost, animation_cost) = (state_cost.max(whole), animation_cost.max(dearest));
            }
            let mut layer_cost = state_cost.times(LAYINGS_PER_LAYER);
            if let Some(compositing) = layer.compositing.as_ref().filter(|each| BLENDING && each.can_freeze) {
                layer_cost = animation_cost.times(compositing.most_samples() as f64).max(layer_cost);
                layer_cost.steps += (compositing.widest_state * STEPS_PER_FROZEN_SAMPLE) as f64;
            }
            laid = laid.plus(layer_cost);
            laid.steps += self.travelling(machine, layer);
        }
        laid
    }

    /// One sample of a pointer that fires every listener.
    pub(super) fn listening(&self, machine: &Machine, geometry: &Geometry) -> f64 {
        let mut steps = 0.0;
        for listener in machine.listeners.iter() {
            steps += self.acting(machine, &listener.actions);
            if let Area::Slot(slot) = listener.area {
                steps += geometry.slots[slot.to_index()].hit_test;
            }
        }
        steps
    }

    /// As if it tested all its transitions, and went through all its states.
    fn travelling(&self, machine: &Machine, layer: &Layer) -> f64 {
        let testing = |transitions: &[Transition]| {
            let tests: usize = transitions.iter().map(|transition| 1 + transition.conditions.len()).sum();
            tests as f64 * STEPS_PER_CONDITION as f64
        };
        let mut steps = STEPS_PER_HEARER as f64 + testing(&layer.from_any);
        for state in layer.states.iter() {
            let acting = self.acting(machine, &state.on_enter) + self.acting(machine, &state.on_exit);
            steps += testing(&state.transitions) + TRANSITIONS_PER_LAYER as f64 * (acting + state.scripts.len() as f64);
        }
        steps
    }

    fn acting(&self, machine: &Machine, actions: &[Action]) -> f64 {
        let searched = |action: &Action| match *action {
            Action::SetMute(..) => machine.inputs.len() + MAX_MUTES,
            Action::Set(input, _) | Action::Toggle(input, _) => setting(&machine.inputs[input]),
            Action::Follow(_) | Action::ReleaseBone(_) => self.bones.len() + MAX_MUTES,
            _ => 0,
        };
        actions.iter().map(|action| (STEPS_PER_SOUND + searched(action)) as f64).sum()
    }
}

/// A mute is looked for among the mutes, and a smoothed input is put in its place among those that are on their way.
fn setting(input: &Input) -> usize {
    if input.mutes.is_some() || input.smoothing.is_some() { MAX_MUTES } else { 0 }
}

/// A state as a whole, and its dearest animation.
fn playing(plays: &Plays, costs: &[Laid]) -> [Laid; 2] {
    let [mut sum, mut dearest] = [Laid::default(); 2];
    let mut add = |id: AnimationId| {
        let cost = costs[id.to_index()];
        (sum, dearest) = (sum.plus(cost), dearest.max(cost));
    };
    match plays {
        Plays::Animation(animation) => add(*animation),
        Plays::Blend { entries, .. } => entries.iter().filter_map(|entry| entry.animation).for_each(add),
        Plays::Plane(blend) if BLENDING => blend.animations.iter().flatten().copied().for_each(add),
        Plays::Direct(entries) if BLENDING => entries.iter().map(|entry| entry.animation).for_each(add),
        Plays::Nothing | Plays::NothingFor(_) | Plays::Exit | Plays::Plane(_) | Plays::Direct(_) => {}
    }
    match plays {
        Plays::Plane(_) if BLENDING => [dearest.times(1.5), dearest],
        Plays::Direct(_) if BLENDING => [sum, dearest],
        _ => [dearest; 2],
    }
}
