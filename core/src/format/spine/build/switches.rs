//! Keys that start sequences and change the draw order.

use super::curves::narrowed;
use super::{Builder, ids};
use crate::Finding;
use crate::format::spine::export::{AttachmentIndex, SequenceKey, SequenceMode as Mode};
use crate::model::{Audience, Edition, FlipBook, FlipKey, Folder, Id, Keys, SequenceMode, SlotId};

/// The setup position and the new place of each item that a key moves.
type Moves = Vec<(usize, usize)>;

impl Builder<'_> {
    pub(super) fn audience(&mut self, owner: AttachmentIndex) -> Result<Audience, Finding> {
        let own_slot = [self.export.attachment(owner).slot];
        let slots: Box<[_]> = ids(self.audiences.get(&owner).map_or(&own_slot[..], Vec::as_slice));
        self.spend::<SlotId>(slots.len())?;
        Ok(Audience { slots, owner: self.attachment_id(owner) })
    }

    pub(super) fn flip_book(
        &mut self,
        owner: AttachmentIndex,
        times: &[f64],
        keys: &[SequenceKey],
    ) -> Result<Keys, Finding> {
        let keys = times.iter().zip(keys).map(|(&time, key)| FlipKey {
            time: narrowed(time),
            first_frame: key.index as f64,
            frame_seconds: if key.mode == Mode::Hold { 0.0 } else { narrowed(key.delay) },
            mode: match key.mode {
                Mode::Hold | Mode::Once | Mode::OnceReverse => SequenceMode::HoldLast,
                Mode::Loop | Mode::LoopReverse => SequenceMode::Loop,
                Mode::PingPong | Mode::PingPongReverse => SequenceMode::PingPong,
            },
            is_reversed: matches!(key.mode, Mode::OnceReverse | Mode::LoopReverse | Mode::PingPongReverse),
        });
        let sequence = self.export.attachment(owner).kind.image().and_then(|image| image.sequence);
        let owner_frames = (self.export.edition == Edition::V42).then(|| sequence.map_or(1, |sequence| sequence.count));
        let book = FlipBook { audience: self.audience(owner)?, owner_frames, keys: keys.collect() };
        Ok(Keys::FlipBook(Box::new(book)))
    }

    pub(super) fn draw_orders(&mut self, keys: &[Moves]) -> Result<Keys, Finding> {
        let count = self.export.slots.len();
        self.spend::<(SlotId, SlotId)>(count.saturating_mul(keys.len()))?;
        let changes = |moves: &Moves| {
            let changed = reorder(count, moves).into_iter().enumerate().filter(|(place, slot)| place != slot);
            changed.map(|(place, slot)| (SlotId::from_index(place), SlotId::from_index(slot))).collect()
        };
        Ok(Keys::DrawOrder(keys.iter().map(changes).collect()))
    }

    pub(super) fn folder(&mut self, members: &[usize], keys: &[Moves]) -> Result<Keys, Finding> {
        self.spend::<SlotId>(members.len().saturating_mul(keys.len()))?;
        let slots: Box<[SlotId]> = ids(members);
        let order = |moves: &Moves| reorder(slots.len(), moves).into_iter().map(|position| slots[position]).collect();
        let mut folder =
            Folder { orders: keys.iter().map(order).collect(), sorted_members: slots.clone(), members: slots };
        folder.sorted_members.sort();
        Ok(Keys::Folder(Box::new(folder)))
    }
}

/// The setup position of the item at each place. Those that are not moved fill the free places in order.
fn reorder(count: usize, moves: &[(usize, usize)]) -> Vec<usize> {
    let (mut places, mut is_moved) = (vec![None; count], vec![false; count]);
    for &(position, place) in moves {
        (places[place], is_moved[position]) = (Some(position), true);
    }
    let mut rest = (0..count).filter(|&position| !is_moved[position]);
    places.into_iter().filter_map(|moved| moved.or_else(|| rest.next())).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rest_keep_their_order() {
        assert_eq!(super::reorder(5, &[(1, 3), (4, 0)]), [4, 0, 2, 1, 3]);
    }
}
