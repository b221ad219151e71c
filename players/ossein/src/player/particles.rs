//! Driving the emitters.

use ossein_core::model::EmitterId;

use super::recording::name;
use crate::handle::the_document;
use crate::{Error, Find, Player, SlotId};

/// # Particles
impl Player {
    /// Releases particles from a slot's emitter in the next frame, even if it is off.
    pub fn emit_particles(&mut self, slot: impl Find<SlotId>, count: u32) -> Result<(), Error> {
        let slot = self.document.find(slot)?;
        self.skeleton.request_particles(self.emitter(slot)?, count.into());
        self.record(|model| format!("emit {} {count}", name(&model.slots, slot)));
        Ok(())
    }

    /// Switches a slot's emitter on or off, over any timeline, until the player [stops](Self::stop) or a state machine
    /// starts or ends. A running machine's states and listeners can switch it again.
    ///
    /// Switching on also [restarts](Self::restart_emitter) it.
    pub fn set_emitting(&mut self, slot: impl Find<SlotId>, emitting: bool) -> Result<(), Error> {
        let slot = self.document.find(slot)?;
        let emitter = self.emitter(slot)?;
        self.record(|model| format!("emitter {} {}", name(&model.slots, slot), if emitting { "on" } else { "off" }));
        if let Ok((machine, stage)) = self.staged_machine() {
            machine.switch_emitter(emitter, emitting, stage);
            return Ok(());
        }
        self.skeleton.overrides.set_emitting(emitter, emitting);
        if emitting {
            self.skeleton.restart_emitter(emitter);
        }
        Ok(())
    }

    /// Starts the cycle of a slot's emitter again, so that its bursts replay. Living particles stay.
    pub fn restart_emitter(&mut self, slot: impl Find<SlotId>) -> Result<(), Error> {
        let slot = self.document.find(slot)?;
        self.skeleton.restart_emitter(self.emitter(slot)?);
        self.record(|model| format!("emitter {} restart", name(&model.slots, slot)));
        Ok(())
    }

    /// Discards every particle, and starts every emitter afresh.
    pub fn reset_particles(&mut self) {
        self.skeleton.reset_particles();
        self.record(|_| "reset-particles".into());
    }

    fn emitter(&self, slot: SlotId) -> Result<EmitterId, Error> {
        let slots = &self.document.model.slots;
        slots[slot].emitter.ok_or_else(|| {
            let known = slots.entries().filter(|(_, slot)| slot.emitter.is_some()).map(|(id, _)| slots.name(id));
            Error::unknown("emitter", slots.name(slot), the_document(), known)
        })
    }
}
