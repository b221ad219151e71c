//! What listeners remember of the pointers, in a snapshot.

use ossein_core::model::Model;
use ossein_core::model::machine::Listeners;
use ossein_snapshot::{Reader, Restored, Writer, fields};

use super::{Flags, Pointer};

fields!(Flags { hovered, pressed });

impl Pointer {
    pub(crate) fn save(&self, out: &mut Writer) {
        let Self { queue, flags, grabs, scripts_seat, cover: _ } = self;
        queue.save(out);
        flags.iter().for_each(|flags| out.put(flags));
        grabs.iter().for_each(|gap| out.put(gap));
        out.put(scripts_seat);
    }

    pub(crate) fn restore(&mut self, model: &Model, listeners: &Listeners, from: &mut Reader<'_>) -> Restored {
        let Self { queue, flags, grabs, scripts_seat, cover: _ } = self;
        queue.restore(model, listeners, from)?;
        for (flags, listener) in flags.iter_mut().zip(listeners.iter()) {
            *flags = from.get_if(|flags: &Flags| !listener.event.is_drag() || flags.pressed.count_ones() <= 1)?;
        }
        grabs.iter_mut().try_for_each(|gap| from.finites().map(|saved| *gap = saved))?;
        *scripts_seat = from.get()?;
        Ok(())
    }
}
