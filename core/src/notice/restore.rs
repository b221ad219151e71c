//! What a restore does to the notices that wait, and what it adds to them.

use ossein_audio::{AudioCommand, Ledger, SoundBank};

use super::{Notice, NoticeQueue, Outlet};

impl Outlet {
    /// Swaps the ledger for a restored one, and tells the mixer the difference.
    ///
    /// Unread news of what has now not happened is dropped. Audio commands stay, since the difference builds on them.
    pub fn go_back_to(&mut self, restored: &mut Ledger, bank: &SoundBank) {
        let Self { ledger, notices } = self;
        notices.lasting_at_front = 0;
        notices.waiting.retain(|(notice, _)| {
            matches!(
                notice,
                Notice::Audio(_) | Notice::Log { .. } | Notice::ScriptError(_) | Notice::ScriptsUnavailable
            )
        });
        restored.take_over(bank, ledger, |command, undone| {
            notices.push(Notice::Audio(command));
            notices.undone.extend(undone.filter(|_| notices.undone.len() < notices.capacity).cloned());
        });
        std::mem::swap(ledger, restored);
    }
}

impl NoticeQueue {
    /// Whether this starts again a voice that a restore has stopped, and the stop could be taken back in its place.
    ///
    /// That is what keeps a sound whole when a rollback goes back to before its start, and then plays up to now.
    #[cold]
    pub(super) fn cancels_out(&mut self, notice: &Notice) -> bool {
        let (voice, again) = match notice {
            Notice::Audio(AudioCommand::Play(play)) => (play.voice, Some(play)),
            Notice::Audio(AudioCommand::Stop { voice, .. }) => (*voice, None),
            _ => return false,
        };
        let Some(place) = self.undone.iter().position(|undone| undone.voice == voice) else { return false };
        if again != Some(&self.undone.swap_remove(place)) {
            return false;
        }
        let stops_it = |(waiting, _): &(Notice, bool)| matches!(waiting, Notice::Audio(AudioCommand::Stop { voice: stopped, .. }) if *stopped == voice);
        self.lasting_at_front = 0;
        self.waiting.iter().rposition(stops_it).and_then(|stop| self.waiting.remove(stop)).is_some()
    }
}
