//! One-shots in a snapshot.

use ossein_snapshot::{Reader, Restored, Writer};

use super::{OneShot, OneShots, TrackEntry};
use crate::model::Model;

impl OneShots {
    /// Writes them all.
    pub fn save(&self, out: &mut Writer) {
        let Self { shots } = self;
        out.list(shots, |out, OneShot { entry, fade_clock, leaves_from }| {
            out.put(&entry.track);
            entry.save(out);
            out.put(fade_clock);
            out.put(leaves_from);
        });
    }

    /// Becomes those that were saved.
    pub fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        from.list(&mut self.shots, usize::MAX, |from| {
            let entry = TrackEntry::restore(model, from.get()?, from)?;
            from.require(entry.speed > 0.0 && entry.fade_seconds >= 0.0)?;
            let presence = |from: &mut Reader<'_>| from.get_if(|presence| (0.0..=1.0).contains(presence));
            Ok(OneShot { entry, fade_clock: from.seconds()?, leaves_from: from.optional(presence)? })
        })?;
        from.require(self.shots.is_sorted_by_key(|shot| shot.entry.track))
    }
}
