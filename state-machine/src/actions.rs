//! What listeners and states do.

use ossein_audio::Owner;
use ossein_core::model::machine::Action;
use ossein_core::model::{EmitterId, EventId, Id};
use ossein_core::{Event, EventRecord, Value};

use crate::context::Context;
use crate::scripts::Scripts;

impl Context<'_> {
    /// Carries out actions in order. The looping sounds that they start stop when `owner` is released.
    pub(crate) fn act(&mut self, actions: &[Action], owner: Option<Owner>, scripts: &mut Scripts) {
        for action in actions {
            match action {
                Action::Set(input, value) => _ = self.set_input(*input, value),
                Action::Toggle(input, old) => {
                    _ = self.set_input(*input, &Value::Bool(!self.shared.values[*old].is_truthy()))
                }
                Action::Fire(input) => self.fire(*input),
                Action::Report(event) => {
                    let record = self.begin_event(*event);
                    self.shared.post(self.outlet, Event { record });
                }
                Action::RunScript(script, function) => scripts.run(*script, function, self),
                Action::PlaySound(cue) => self.outlet.play(cue, owner),
                Action::StopSound(sound, fade) => {
                    self.outlet.ledger.stop_sound(sound, *fade, self.outlet.notices.audio())
                }
                Action::SetMute(mute, muted) => self.request_mute(mute, *muted),
                Action::SetEmitter(emitter, emitting) => self.switch_emitter(*emitter, *emitting),
                Action::EmitParticles(emitter, count) => self.skeleton.request_particles(*emitter, *count),
                Action::ReleaseBone(bone) => self.shared.overrides.release_bone(*bone),
                // Only a listener that a pointer has fired knows where to.
                Action::Follow(_) => {}
            }
        }
    }

    /// Starts the sound of an event that no animation raised, and returns its record.
    pub(crate) fn begin_event(&mut self, event: EventId) -> EventRecord {
        let definition = &self.model.events[event];
        if let Some(cue) = &definition.cue {
            self.outlet.play(cue, None);
        }
        EventRecord { time: self.shared.elapsed_seconds, audio: None, volume: None, ..definition.record.clone() }
    }

    /// Switching on also restarts the emitter, even if it was on, so that its bursts replay.
    pub(crate) fn switch_emitter(&mut self, emitter: EmitterId, emitting: bool) {
        let switches = &mut self.shared.emitter_switches;
        switches.resize(switches.len().max(emitter.to_index() + 1), None);
        switches[emitter] = Some(emitting);
        if emitting {
            self.skeleton.restart_emitter(emitter);
        }
    }
}
