mod snapshot;

use std::sync::Arc;

use crate::{AudioCommand, Cue, Play, Sound, SoundBank, VoiceId};

/// The most voices that a ledger tracks. To start one more, it stops the oldest one-shot. If all are loops,
/// a new loop stops the oldest, and a new one-shot is not played.
pub const MAX_VOICES: usize = 1024;

/// The most buses that a document may define.
pub const MAX_BUSES: usize = 1024;

/// The most mutes that a ledger remembers. Documents can also mute buses that they do not define.
pub const MAX_MUTES: usize = 2 * MAX_BUSES;

/// How long a one-shot is taken to last when its asset's length is not known.
const UNKNOWN_DURATION_SECONDS: f64 = 10.0;

/// Something whose looping sounds stop with it: a track entry, or one visit to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(u64);

#[derive(Clone, Debug)]
struct Voice {
    /// What started it, with the volume that it was last faded to.
    play: Play,
    expires_at: f64,
    owner: Option<Owner>,
    tag: Option<u32>,
}

/// The voices that are believed to be playing, oldest first, and the mutes that have been set.
///
/// Each method that changes what is heard hands its commands to `send`.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    clock_seconds: f64,
    voices: Vec<Voice>,
    voices_started: u64,
    owners_made: u64,
    /// By bus id, with `None` for the master.
    mutes: Vec<(Option<Arc<str>>, bool)>,
}

impl Ledger {
    /// An owner that differs from all before it.
    pub fn new_owner(&mut self) -> Owner {
        self.owners_made += 1;
        Owner(self.owners_made)
    }

    /// Lets time pass, and forgets the one-shots that have ended.
    #[inline]
    pub fn advance(&mut self, seconds: f64) {
        self.clock_seconds += seconds;
        if !self.voices.is_empty() {
            self.forget_ended();
        }
    }

    #[inline(never)]
    fn forget_ended(&mut self) {
        self.voices.retain(|voice| voice.expires_at > self.clock_seconds);
    }

    /// Starts a voice, unless the cue is a tagged loop that this owner is already playing.
    pub fn start(&mut self, cue: &Cue, owner: Option<Owner>, mut send: impl FnMut(AudioCommand)) {
        let Cue { volume, rate, looping, pan, tag, .. } = *cue;
        let is_this_loop = |voice: &Voice| voice.play.looping && voice.owner == owner && voice.tag == tag;
        if looping && tag.is_some() && self.voices.iter().any(is_this_loop) {
            return;
        }
        if self.voices.len() == MAX_VOICES {
            let oldest_one_shot = self.voices.iter().position(|voice| !voice.play.looping);
            let Some(index) = oldest_one_shot.or(looping.then_some(0)) else { return };
            send(AudioCommand::Stop { voice: self.voices.remove(index).play.voice, fade: 0.0 });
        }
        let seconds = cue.sound.asset_duration.map_or(UNKNOWN_DURATION_SECONDS, |duration| duration / rate);
        let expires_at = if looping { f64::INFINITY } else { self.clock_seconds + seconds };
        self.voices_started += 1;
        let voice = VoiceId(self.voices_started);
        let (sound, source) = (cue.sound.clone(), cue.source.clone());
        let play = Play { voice, sound, volume, rate, looping, pan, source };
        self.voices.push(Voice { play: play.clone(), expires_at, owner, tag });
        send(AudioCommand::Play(play));
    }

    /// Moves a voice to another volume, if it is still playing.
    pub fn fade_voice(&mut self, voice: VoiceId, volume: f64, duration: f64, mut send: impl FnMut(AudioCommand)) {
        if let Some(playing) = self.voices.iter_mut().find(|playing| playing.play.voice == voice) {
            playing.play.volume = volume;
            send(AudioCommand::Fade { voice, volume, duration });
        }
    }

    /// Stops one voice, over `fade` seconds or else its sound's own fade-out.
    pub fn stop_voice(&mut self, id: VoiceId, fade: Option<f64>, send: impl FnMut(AudioCommand)) {
        self.stop_where(|voice| voice.play.voice == id, |fade_out| fade.unwrap_or(fade_out), send);
    }

    /// Stops every voice of a sound, over `fade` seconds or else the sound's own fade-out.
    pub fn stop_sound(&mut self, sound: &Arc<Sound>, fade: Option<f64>, send: impl FnMut(AudioCommand)) {
        self.stop_where(|voice| Arc::ptr_eq(&voice.play.sound, sound), |fade_out| fade.unwrap_or(fade_out), send);
    }

    /// Stops an owner's loops, each over at least `fade` seconds. Its one-shots play on.
    pub fn release(&mut self, owner: Owner, fade: f64, send: impl FnMut(AudioCommand)) {
        self.stop_where(|voice| voice.play.looping && voice.owner == Some(owner), |fade_out| fade.max(fade_out), send);
    }

    /// Stops every voice at once.
    pub fn stop_all(&mut self, send: impl FnMut(AudioCommand)) {
        self.stop_where(|_| true, |_| 0.0, send);
    }

    /// Sets the clock of a silent ledger back to 0, so that its sums round as those of a new one do.
    ///
    /// Mutes stay, because the mixer remembers them too.
    pub fn rewind(&mut self) {
        self.clock_seconds = 0.0;
    }

    fn stop_where(
        &mut self,
        is_chosen: impl Fn(&Voice) -> bool,
        fade_given_fade_out: impl Fn(f64) -> f64,
        mut send: impl FnMut(AudioCommand),
    ) {
        for voice in self.voices.extract_if(.., |voice| is_chosen(voice)) {
            send(AudioCommand::Stop { voice: voice.play.voice, fade: fade_given_fade_out(voice.play.sound.fade_out) });
        }
    }

    /// Whether the bus with this id, or the master for `None`, is muted.
    pub fn is_muted(&self, bank: &SoundBank, bus: Option<&str>) -> bool {
        match (self.mutes.iter().find(|(id, _)| id.as_deref() == bus), bus) {
            (Some(&(_, muted)), _) => muted,
            (None, Some(id)) => bank.buses.iter().find(|bus| *bus.id == *id).is_some_and(|bus| bus.muted),
            (None, None) => bank.muted,
        }
    }

    /// Mutes or unmutes. The command is given even if nothing changes.
    pub fn set_muted(&mut self, bus: Option<&Arc<str>>, muted: bool, mut send: impl FnMut(AudioCommand)) {
        let has_room = self.mutes.len() < MAX_MUTES;
        match self.mutes.iter_mut().find(|(id, _)| id.as_ref() == bus) {
            Some((_, state)) => *state = muted,
            None if has_room => self.mutes.push((bus.cloned(), muted)),
            None => {}
        }
        send(AudioCommand::Mix { bus: bus.cloned(), muted });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cue(looping: bool) -> Cue {
        let sound = Sound { asset_duration: Some(1.0), rate: 2.0, fade_out: 0.25, looping, ..Sound::default() };
        Cue::new(Arc::new(sound), 1.0, "test".into())
    }

    fn commands(act: impl FnOnce(&mut dyn FnMut(AudioCommand))) -> Vec<AudioCommand> {
        let mut sent = Vec::new();
        act(&mut |command| sent.push(command));
        sent
    }

    #[test]
    fn a_one_shot_is_forgotten_when_it_ends_at_its_rate() {
        for (seconds, stops) in [(0.49, 1), (0.5, 0)] {
            let mut ledger = Ledger::default();
            ledger.start(&cue(false), None, drop);
            ledger.advance(seconds);
            assert_eq!(commands(|send| ledger.stop_all(send)).len(), stops);
        }
    }

    #[test]
    fn a_tagged_loop_starts_once_for_each_owner() {
        let mut ledger = Ledger::default();
        let tagged = Cue { tag: Some(1), ..cue(true) };
        let (first, second) = (ledger.new_owner(), ledger.new_owner());
        let started =
            [first, first, second].map(|owner| commands(|send| ledger.start(&tagged, Some(owner), send)).len());
        assert_eq!(started, [1, 0, 1]);
    }

    #[test]
    fn releasing_stops_only_loops_and_takes_the_longer_fade() {
        let mut ledger = Ledger::default();
        let owner = ledger.new_owner();
        ledger.start(&cue(false), Some(owner), drop);
        ledger.start(&cue(true), Some(owner), drop);
        let sent = commands(|send| ledger.release(owner, 0.1, send));
        assert_eq!(sent, [AudioCommand::Stop { voice: VoiceId(2), fade: 0.25 }]);
    }

    #[test]
    fn a_ledger_full_of_loops_stops_the_oldest_only_for_another_loop() {
        let mut ledger = Ledger::default();
        (0..MAX_VOICES).for_each(|_| ledger.start(&cue(true), None, drop));
        assert_eq!(commands(|send| ledger.start(&cue(false), None, send)), []);
        let sent = commands(|send| ledger.start(&cue(true), None, send));
        assert_eq!(sent[0], AudioCommand::Stop { voice: VoiceId(1), fade: 0.0 });
        assert_eq!(ledger.voices.len(), MAX_VOICES);
    }

    #[test]
    fn a_full_ledger_stops_a_one_shot_before_an_older_loop() {
        let mut ledger = Ledger::default();
        (0..MAX_VOICES).for_each(|index| ledger.start(&cue(index == 0), None, drop));
        let stops = [false, true].map(|looping| commands(|send| ledger.start(&cue(looping), None, send)).remove(0));
        assert_eq!(stops, [2, 3].map(|number| AudioCommand::Stop { voice: VoiceId(number), fade: 0.0 }));
    }
}
