//! What a state machine adds to a frame.

use ossein_audio::MAX_MUTES;

use super::{Geometry, LAYINGS_PER_LAYER, Laid, STEPS_PER_SOUND};
use crate::built_with::BLENDING;
use crate::model::machine::{Action, Area, Layer, Machine, Plays, Transition};
use crate::model::{AnimationId, Id, Model};

/// Each of a frame's thousands of events is offered to each layer, and to each of the machine's own scripts.
const STEPS_PER_HEARER: usize = 2048;

/// A short loop fires some 256 keys in one step. This is for each of a layer's layings.
const STEPS_FOR_REPEATS: f64 = 3072.0;

/// A layer takes up to this many in a frame.
const TRANSITIONS_PER_LAYER: usize = 4;

/// A condition is tested before each of those, and may read a number from a string.
const STEPS_PER_CONDITION: usize = 32;

/// Each transition that freezes a pose may merge a state's samples into the rest.
const STEPS_PER_FROZEN_SAMPLE: usize = 4096;

impl Model {
    /// All its layers. `costs` is by animation.
    pub(super) fn running(&self, machine: &Machine, costs: &[Laid]) -> Laid {
        let mutes = machine.inputs.iter().filter(|input| input.mutes.is_some()).count();
        let mut steps = (machine.scripts.len() as f64 * STEPS_PER_HEARER as f64) + mutes as f64 * MAX_MUTES as f64;
        let mut laid = Laid::default();
        for layer in &machine.layers {
            steps += self.travelling(machine, layer);
            let each = layer.states.iter().map(|state| self.playing(&state.plays, costs));
            laid = laid.plus(each.fold(Laid::default(), Laid::max));
        }
        laid.times(LAYINGS_PER_LAYER).plus(Laid { steps, deforms: 0.0 })
    }

    /// One sample of a pointer that fires every listener.
    pub(super) fn listening(&self, machine: &Machine, geometry: &Geometry) -> f64 {
        let mut steps = 0.0;
        for listener in machine.listeners.iter() {
            steps += self.acting(machine, &listener.actions);
            if let Area::Slot(slot) = listener.area {
                steps += geometry.hit_areas[slot.to_index()];
            }
        }
        steps
    }

    fn playing(&self, plays: &Plays, costs: &[Laid]) -> Laid {
        let cost = |id: AnimationId| {
            let animation = &self.animations[id];
            let is_silent = animation.event_keys.is_empty() && animation.audio_keys.is_empty();
            costs[id.to_index()].plus(Laid { steps: if is_silent { 0.0 } else { STEPS_FOR_REPEATS }, deforms: 0.0 })
        };
        match plays {
            Plays::Nothing | Plays::NothingFor(_) | Plays::Exit => Laid::default(),
            Plays::Animation(animation) => cost(*animation),
            Plays::Plane(blend) if BLENDING => {
                blend.animations.iter().flatten().map(|&id| cost(id)).fold(Laid::default(), Laid::max).times(1.5)
            }
            Plays::Direct(entries) if BLENDING => {
                entries.iter().map(|entry| cost(entry.animation)).fold(Laid::default(), Laid::plus)
            }
            Plays::Blend { entries, .. } => {
                entries.iter().filter_map(|entry| entry.animation.map(cost)).fold(Laid::default(), Laid::max)
            }
            Plays::Plane(_) | Plays::Direct(_) => Laid::default(),
        }
    }

    /// As if it tested all its transitions, and went through all its states.
    fn travelling(&self, machine: &Machine, layer: &Layer) -> f64 {
        let testing = |transitions: &[Transition]| {
            let tests: usize = transitions.iter().map(|transition| 1 + transition.conditions.len()).sum();
            tests as f64 * STEPS_PER_CONDITION as f64
        };
        let frozen = layer.compositing.as_ref().filter(|each| each.can_freeze).map_or(0, |each| each.widest_state);
        let mut steps = (STEPS_PER_HEARER + frozen * STEPS_PER_FROZEN_SAMPLE) as f64 + testing(&layer.from_any);
        for state in layer.states.iter() {
            let acting = self.acting(machine, &state.on_enter) + self.acting(machine, &state.on_exit);
            steps += testing(&state.transitions) + TRANSITIONS_PER_LAYER as f64 * (acting + state.scripts.len() as f64);
        }
        steps
    }

    fn acting(&self, machine: &Machine, actions: &[Action]) -> f64 {
        let searched = |action: &Action| match *action {
            Action::SetMute(..) => machine.inputs.len() + MAX_MUTES,
            Action::Set(input, _) | Action::Toggle(input, _) if machine.inputs[input].mutes.is_some() => MAX_MUTES,
            Action::Follow(_) | Action::ReleaseBone(_) => self.bones.len(),
            _ => 0,
        };
        actions.iter().map(|action| (STEPS_PER_SOUND + searched(action)) as f64).sum()
    }
}
