//! Mutes, and the voices that a player has started.

use ossein_core::model::machine::Mute;

use super::recording::Word;
use crate::audio::VoiceId;
use crate::error::finite;
use crate::handle::the_document;
use crate::{Error, Player};

/// # Sound
///
/// Each call that changes the sound gives its commands as [`Notice::Audio`](crate::Notice::Audio). A bus goes by its name or id, and `master`
/// is all of them.
impl Player {
    /// Hands the waiting audio commands and the player's [speed](Self::set_speed) to its channel, whose own speed
    /// multiplies that.
    ///
    /// Call it once a frame, after [`advance`](Self::advance) and before reading the notices. The other notices stay.
    #[cfg(feature = "mixer")]
    pub fn sound_into(&mut self, channel: &mut crate::audio::Channel) {
        channel.set_player_speed(self.speed);
        self.outlet.notices.take_audio(|command| channel.apply(command));
    }

    /// Mutes or unmutes a bus. An input that is its mute switch follows.
    pub fn set_muted(&mut self, bus: &str, muted: bool) -> Result<(), Error> {
        let mute = self.mute_switch(bus)?;
        self.record(|_| format!("{} {}", if muted { "mute" } else { "unmute" }, Word(bus)));
        match self.staged_machine() {
            Ok((machine, stage)) => machine.set_muted(&mute, muted, stage),
            Err(_) => self.outlet.ledger.set_muted(mute.bus.as_ref(), muted, self.outlet.notices.audio()),
        }
        Ok(())
    }

    /// Whether a bus is muted. That is independent of whether the master is.
    pub fn is_muted(&self, bus: &str) -> Result<bool, Error> {
        Ok(self.outlet.ledger.is_muted(self.document.audio(), self.mute_switch(bus)?.bus.as_deref()))
    }

    fn mute_switch(&self, name: &str) -> Result<Mute, Error> {
        const MASTER: &str = "master";
        let buses = &self.document.audio().buses;
        match buses.iter().find(|bus| bus.name == name || *bus.id == *name) {
            _ if name == MASTER => Ok(Mute { bus: None }),
            Some(bus) => Ok(Mute { bus: Some(bus.id.clone()) }),
            None => {
                Err(Error::unknown("bus", name, the_document(), buses.iter().map(|bus| &*bus.name).chain([MASTER])))
            }
        }
    }

    /// Moves a voice to another volume over some seconds. One that has ended is left alone.
    pub fn fade_voice(&mut self, voice: VoiceId, volume: f64, seconds: f64) -> Result<(), Error> {
        let (volume, seconds) = (finite("the volume", volume)?, finite("the fade", seconds)?);
        self.record(|_| format!("fade-voice {voice} {volume} {seconds}"));
        self.outlet.ledger.fade_voice(voice, volume, seconds, self.outlet.notices.audio());
        Ok(())
    }

    /// Stops a voice, over some seconds or else its sound's own fade-out. One that has ended is left alone.
    pub fn stop_voice(&mut self, voice: VoiceId, fade_seconds: Option<f64>) -> Result<(), Error> {
        let fade_seconds = fade_seconds.map(|seconds| finite("the fade", seconds)).transpose()?;
        self.record(|_| match fade_seconds {
            Some(seconds) => format!("stop-voice {voice} {seconds}"),
            None => format!("stop-voice {voice}"),
        });
        self.outlet.ledger.stop_voice(voice, fade_seconds, self.outlet.notices.audio());
        Ok(())
    }
}
