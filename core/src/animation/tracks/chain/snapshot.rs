//! A chain in a snapshot.

use std::cmp::Ordering;

use ossein_snapshot::{Field, Reader, Restored, Writer};

use super::{Chain, GroupState, Link, MAX_LINKS, Moment};
use crate::animation::TrackEntry;
use crate::animation::mixer::{Role, Turning};
use crate::model::{Group, Model};

/// For each timeline: a byte of flags, and the arc of its turning.
const TIMELINE_BYTES: usize = 5;

impl Chain {
    pub(in crate::animation::tracks) fn save(&self, model: &Model, out: &mut Writer) {
        let Self { links, queue, has_changed: _, edition: _, spare: _ } = self;
        out.list(links, |out, link| link.save(model, out));
        // Nothing happens to a link while it waits.
        out.list(queue, |out, link| link.entry.save(out));
    }

    pub(in crate::animation::tracks) fn restore(
        &mut self,
        model: &Model,
        track: usize,
        from: &mut Reader<'_>,
    ) -> Restored {
        self.spare.keep(self.links.drain(..).chain(self.queue.drain(..)));
        // Working the roles out again changes none that were right, and finds the releasers.
        self.has_changed = true;
        for _ in 0..from.count(MAX_LINKS)? {
            let mut link = self.link(model, TrackEntry::restore(model, track, from)?);
            link.restore(model, from)?;
            self.links.push(link);
        }
        for _ in 0..from.count(usize::MAX)? {
            let link = self.link(model, TrackEntry::restore(model, track, from)?);
            self.queue.push_back(link);
        }
        self.links.reserve(self.queue.len());
        from.require(!self.links.is_empty() || self.queue.is_empty())
    }
}

impl Link {
    fn save(&self, model: &Model, out: &mut Writer) {
        let Self { entry, fade_clock, share, posed_at, mark, is_spent, is_locked, groups } = self;
        entry.save(out);
        out.put(&[*fade_clock, *share]);
        out.put(posed_at);
        out.put(mark);
        out.put(is_spent);
        out.put(is_locked);
        let (timelines, _) = out.room(groups.len() * TIMELINE_BYTES).as_chunks_mut();
        for (state, group) in groups.iter().zip(groups_of(entry, model)) {
            timelines[group.place_in_file as usize] = state.to_bytes();
        }
    }

    fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        let Self { entry, fade_clock, share, posed_at, mark, is_spent, is_locked, groups } = self;
        (*fade_clock, *share) = (from.seconds()?, from.finite()?);
        (*posed_at, *mark, *is_spent, *is_locked) = (from.get()?, from.get()?, from.get()?, from.get()?);
        let (timelines, _) = from.raw(groups.len() * TIMELINE_BYTES)?.as_chunks();
        for (state, group) in groups.iter_mut().zip(groups_of(entry, model)) {
            *state = from.found(GroupState::from_bytes(timelines[group.place_in_file as usize]))?;
        }
        Ok(())
    }
}

fn groups_of<'m>(entry: &TrackEntry, model: &'m Model) -> &'m [Group] {
    entry.animation(model).map_or(&[], |animation| &animation.groups)
}

impl GroupState {
    #[inline]
    fn to_bytes(self) -> [u8; TIMELINE_BYTES] {
        let Self { role, is_held, releaser: _, turning: Turning { arc, near_side } } = self;
        let role = match role {
            Role::Base => 0,
            Role::Peer => 1,
            Role::Layer => 2,
        };
        let side = near_side.map_or(3, |side| (side as i8 + 1) as u8);
        let [a, b, c, d] = arc.to_le_bytes();
        [role | side << 2 | u8::from(is_held) << 4, a, b, c, d]
    }

    #[inline]
    fn from_bytes([flags, arc @ ..]: [u8; TIMELINE_BYTES]) -> Option<Self> {
        let role = *[Role::Base, Role::Peer, Role::Layer].get(usize::from(flags & 3))?;
        let near_side = [Ordering::Less, Ordering::Equal, Ordering::Greater].get(usize::from(flags >> 2 & 3)).copied();
        let turning = Turning { arc: f32::from_le_bytes(arc), near_side };
        (flags < 1 << 5).then_some(Self { role, is_held: flags >= 1 << 4, releaser: None, turning })
    }
}

impl Field for Moment {
    fn write(&self, out: &mut Writer) {
        let Self { track_time, animation_time } = *self;
        out.put(&[track_time, animation_time]);
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        Ok(Self { track_time: from.finite()?, animation_time: from.get()? })
    }
}
