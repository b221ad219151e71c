//! Tracks in a snapshot.

use ossein_snapshot::{Reader, Restored, Writer};

use super::{Chain, Pair, TrackEntry, TrackList, Tracks};
use crate::model::Model;
use crate::{ReadId, WriteId};

impl Tracks {
    /// Writes what each track plays, fades from and has queued.
    pub fn save(&self, model: &Model, out: &mut Writer) {
        let Self { default_fade, numbers, tracks } = self;
        out.put(default_fade);
        out.list(numbers, Writer::put);
        match tracks {
            TrackList::Pairs(pairs) => pairs.iter().for_each(|pair| pair.save(out)),
            TrackList::Chains(chains, _) => chains.iter().for_each(|chain| chain.save(model, out)),
        }
    }

    /// Becomes the tracks that were saved, in its own memory. After an error it is fit only for another restore.
    pub fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        let Self { default_fade, numbers, tracks } = self;
        *default_fade = from.finite()?;
        from.list(numbers, usize::MAX, Reader::get)?;
        from.require(numbers.is_sorted_by(|lower, higher| lower < higher))?;
        match tracks {
            TrackList::Pairs(pairs) => {
                restore_each(pairs, numbers, Pair::default, |pair, number| pair.restore(model, number, from))
            }
            TrackList::Chains(chains, mixer) => {
                let new = || Chain::new(mixer.edition);
                restore_each(chains, numbers, new, |chain, number| chain.restore(model, number, from))
            }
        }
    }
}

fn restore_each<T>(
    tracks: &mut Vec<T>,
    numbers: &[usize],
    new: impl Fn() -> T,
    mut restore: impl FnMut(&mut T, usize) -> Restored,
) -> Restored {
    tracks.truncate(numbers.len());
    numbers.iter().enumerate().try_for_each(|(position, &number)| {
        tracks.resize_with(tracks.len().max(position + 1), &new);
        restore(&mut tracks[position], number)
    })
}

impl Pair {
    fn save(&self, out: &mut Writer) {
        let Self { current, outgoing, fade_clock, cycles_completed, queue } = self;
        [current, outgoing].into_iter().for_each(|entry| out.optional(*entry, |out, entry| entry.save(out)));
        out.put(&[*fade_clock, *cycles_completed]);
        out.list(queue, |out, entry| entry.save(out));
    }

    fn restore(&mut self, model: &Model, track: usize, from: &mut Reader<'_>) -> Restored {
        let Self { current, outgoing, fade_clock, cycles_completed, queue } = self;
        let entry = |from: &mut Reader<'_>| TrackEntry::restore(model, track, from);
        (*current, *outgoing) = (from.optional(entry)?, from.optional(entry)?);
        (*fade_clock, *cycles_completed) = (from.seconds()?, from.get()?);
        queue.clear();
        (0..from.count(usize::MAX)?).try_for_each(|_| entry(from).map(|entry| queue.push_back(entry)))
    }
}

impl TrackEntry {
    pub(super) fn save(&self, out: &mut Writer) {
        let Self {
            animation,
            track: _,
            looping,
            speed,
            alpha,
            playhead,
            additive,
            reverse,
            delay_seconds,
            fade_seconds,
            owner,
        } = self;
        out.optional(*animation, Writer::id);
        [looping, additive, reverse].into_iter().for_each(|flag| out.put(flag));
        out.put(&[*speed, *alpha, *fade_seconds, *delay_seconds]);
        out.put(playhead);
        out.put(owner);
    }

    pub(super) fn restore(model: &Model, track: usize, from: &mut Reader<'_>) -> Restored<Self> {
        Ok(Self {
            track,
            animation: from.optional(|from| from.id(&model.animations))?,
            looping: from.get()?,
            additive: from.get()?,
            reverse: from.get()?,
            speed: from.finite()?,
            alpha: from.finite()?,
            fade_seconds: from.finite()?,
            // A huge speed can count it down or up without end.
            delay_seconds: from.get_if(|delay: &f64| !delay.is_nan())?,
            playhead: from.get()?,
            owner: from.get()?,
        })
    }
}
