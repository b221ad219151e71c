//! The pointers, and the calls that wait for the next frame, in a snapshot.

use ossein_core::model::Model;
use ossein_core::model::machine::{Area, Listeners};
use ossein_core::{ReadId, WriteId};
use ossein_snapshot::{Field, Reader, Restored, Writer, fields};

use super::{MAX_QUEUED, PointerEvent, Queue, Queued, Sample, Seat, Seats};

fields!(Sample { seat, event, has_moved, may_click, misses });

impl Queue {
    pub(in crate::pointer) fn save(&self, out: &mut Writer) {
        let Self { queued, seats, lost_releases } = self;
        out.list(queued, |out, queued| match queued {
            Queued::Sample(sample) => {
                out.put(&0_u8);
                out.put(sample);
            }
            Queued::Activation(listener) => {
                out.put(&1_u8);
                out.id(*listener);
            }
        });
        out.list(seats, |out, seat| seat.save(out));
        out.put(lost_releases);
    }

    pub(in crate::pointer) fn restore(
        &mut self,
        model: &Model,
        listeners: &Listeners,
        from: &mut Reader<'_>,
    ) -> Restored {
        let Self { queued, seats, lost_releases } = self;
        let is_possible = |sample: &Sample| sample.seat.is_power_of_two() && sample.misses as usize <= listeners.len();
        queued.clear();
        for _ in 0..from.count(MAX_QUEUED)? {
            queued.push_back(match from.get::<u8>()? {
                0 => Queued::Sample(from.get_if(is_possible)?),
                1 => Queued::Activation(from.id(listeners)?),
                _ => return Err(from.impossible()),
            });
        }
        from.list(seats, Seats::BITS as usize, |from| Seat::restore(model, from))?;
        *lost_releases = from.get()?;
        Ok(())
    }
}

impl Seat {
    fn save(&self, out: &mut Writer) {
        let Self { id, is_inside, is_down, position, drag, has_strayed } = self;
        out.whole(*id);
        [is_inside, is_down, has_strayed].into_iter().for_each(|flag| out.put(flag));
        out.put(position);
        out.optional(*drag, |out, (area, press)| {
            // What is dragged is a slot, or else everywhere.
            out.optional(if let Area::Slot(slot) = area { Some(slot) } else { None }, Writer::id);
            out.put(&press);
        });
    }

    fn restore(model: &Model, from: &mut Reader<'_>) -> Restored<Self> {
        Ok(Self {
            id: from.whole()?,
            is_inside: from.get()?,
            is_down: from.get()?,
            has_strayed: from.get()?,
            position: from.finites()?,
            drag: from.optional(|from| {
                let slot = from.optional(|from| from.id(&model.slots))?;
                Ok((slot.map_or(Area::Everywhere, Area::Slot), from.finites()?))
            })?,
        })
    }
}

impl Field for PointerEvent {
    fn write(&self, out: &mut Writer) {
        let (kind, position) = match self {
            Self::Down(position) => (0_u8, Some(position)),
            Self::Move(position) => (1, Some(position)),
            Self::Up(position) => (2, Some(position)),
            Self::Leave => (3, None),
            Self::Cancel => (4, None),
        };
        out.put(&kind);
        position.into_iter().for_each(|position| out.put(position));
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        match from.get::<u8>()? {
            0 => from.finites().map(Self::Down),
            1 => from.finites().map(Self::Move),
            2 => from.finites().map(Self::Up),
            3 => Ok(Self::Leave),
            4 => Ok(Self::Cancel),
            _ => Err(from.impossible()),
        }
    }
}
