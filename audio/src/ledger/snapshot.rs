//! A ledger in a snapshot, and what a mixer must do to follow a restore.

use std::sync::Arc;

use ossein_snapshot::{Field, Reader, Restored, Writer};

use super::{Ledger, MAX_MUTES, MAX_VOICES, Owner, Voice};
use crate::{AudioCommand, Play, Sound, SoundBank, VoiceId};

impl Ledger {
    /// Writes its clock, voices and mutes.
    pub fn save(&self, bank: &SoundBank, out: &mut Writer) {
        let Self { clock_seconds, voices, voices_started, owners_made, mutes } = self;
        out.put(clock_seconds);
        out.whole(*voices_started);
        out.whole(*owners_made);
        out.list(voices, |out, voice| voice.save(bank, out));
        out.list(mutes, |out, (bus, muted)| {
            out.optional(bus.as_deref(), Writer::text);
            out.put(muted);
        });
    }

    /// Becomes the ledger that was saved, and gives no commands. It shares what strings it can with `heard`.
    pub fn restore(&mut self, bank: &SoundBank, heard: &Self, from: &mut Reader<'_>) -> Restored {
        let Self { clock_seconds, voices, voices_started, owners_made, mutes } = self;
        *clock_seconds = from.seconds()?;
        *voices_started = from.tally()?;
        *owners_made = from.tally()?;
        from.list(voices, MAX_VOICES, |from| Voice::restore(bank, heard, from))?;
        let numbers = voices.iter().map(|voice| voice.play.voice.0).chain([*voices_started + 1]);
        from.require(numbers.is_sorted_by(|earlier, later| earlier < later))?;
        from.list(mutes, MAX_MUTES, |from| {
            let bus = from.optional(Reader::text)?.map(|id| shared_or_new(bank.buses.iter().map(|bus| &bus.id), id));
            Ok((bus, from.get()?))
        })
    }

    /// Takes a mixer from what it has been told by `heard` to what this ledger says.
    ///
    /// A voice that both have plays on. Of the others, loops are started and one-shots are not, since a voice can only
    /// start at its beginning. With each stop, `send` gets the start that it undoes.
    pub fn take_over(&mut self, bank: &SoundBank, heard: &Self, mut send: impl FnMut(AudioCommand, Option<&Play>)) {
        for Voice { play, .. } in heard.voices.iter().filter(|voice| self.same_as(&voice.play).is_none()) {
            send(AudioCommand::Stop { voice: play.voice, fade: 0.0 }, Some(play));
        }
        let only_heard = heard.mutes.iter().filter(|(bus, _)| self.mutes.iter().all(|(own, _)| own != bus));
        for (bus, _) in self.mutes.iter().chain(only_heard) {
            let muted = self.is_muted(bank, bus.as_deref());
            if muted != heard.is_muted(bank, bus.as_deref()) {
                send(AudioCommand::Mix { bus: bus.clone(), muted }, None);
            }
        }
        for Voice { play, .. } in &mut self.voices {
            if let Some(playing) = heard.same_as(play) {
                if !play.looping {
                    play.source.clone_from(&playing.source);
                }
                if play.volume != playing.volume {
                    send(AudioCommand::Fade { voice: play.voice, volume: play.volume, duration: 0.0 }, None);
                }
            } else if play.looping {
                send(AudioCommand::Play(play.clone()), None);
            }
        }
    }

    /// Another course of events can give a voice's number to another sound.
    fn same_as(&self, other: &Play) -> Option<&Play> {
        let play = &self.voices[self.voices.binary_search_by_key(&other.voice, |voice| voice.play.voice).ok()?].play;
        let manner = |play: &Play| (Arc::as_ptr(&play.sound), play.looping, play.rate, play.pan);
        (manner(play) == manner(other)).then_some(play)
    }
}

impl Voice {
    fn save(&self, bank: &SoundBank, out: &mut Writer) {
        let Self { play: Play { voice, sound, volume, rate, looping, pan, source }, expires_at, owner, tag } = self;
        out.whole(voice.0);
        out.put(&all_sounds(bank).take_while(|other| !Arc::ptr_eq(other, sound)).count());
        out.put(&[*volume, *rate, *pan]);
        out.put(owner);
        out.put(tag);
        out.put(looping);
        // Only a loop is ever started again, and only a one-shot ends.
        if *looping { out.text(source) } else { out.put(expires_at) }
    }

    fn restore(bank: &SoundBank, heard: &Ledger, from: &mut Reader<'_>) -> Restored<Self> {
        let (voice, sound) = (VoiceId(from.whole()?), from.get()?);
        let sound = from.found(all_sounds(bank).nth(sound))?.clone();
        let [volume, rate, pan] = from.get_if(|levels: &[f64; 3]| !levels.iter().any(|level| level.is_nan()))?;
        let (owner, tag, looping) = (from.get()?, from.get()?, from.get()?);
        let (source, expires_at) = match looping {
            true => (shared_or_new(heard.voices.iter().map(|voice| &voice.play.source), from.text()?), f64::INFINITY),
            false => (Arc::default(), from.get()?),
        };
        Ok(Self { play: Play { voice, sound, volume, rate, looping, pan, source }, expires_at, owner, tag })
    }
}

fn all_sounds(bank: &SoundBank) -> impl Iterator<Item = &Arc<Sound>> {
    bank.sounds.iter().chain(&bank.bare_sounds)
}

fn shared_or_new<'a>(mut known: impl Iterator<Item = &'a Arc<str>>, text: &str) -> Arc<str> {
    known.find(|known| ***known == *text).cloned().unwrap_or_else(|| text.into())
}

impl Field for Owner {
    fn write(&self, out: &mut Writer) {
        out.whole(self.0);
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        from.whole().map(Self)
    }
}
