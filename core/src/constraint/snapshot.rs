//! What constraints remember, in a snapshot.

use ossein_snapshot::{Reader, Restored, Writer};

use super::{Memories, Memory};

impl Memories {
    pub(crate) fn save(&self, out: &mut Writer) {
        for memory in &self.0 {
            match memory {
                Memory::Physics(points) => out.put(&**points),
                Memory::Springs(springs) => springs.save(out),
                // Paths keep only what they would work out again to the same bits.
                Memory::Nothing | Memory::Path(_) | Memory::Stations(_) => {}
            }
        }
    }

    pub(crate) fn restore(&mut self, clock_seconds: f64, from: &mut Reader<'_>) -> Restored {
        self.0.iter_mut().try_for_each(|memory| match memory {
            Memory::Physics(points) => from.get().map(|saved| **points = saved),
            Memory::Springs(springs) => springs.restore(clock_seconds, from),
            Memory::Nothing | Memory::Path(_) | Memory::Stations(_) => Ok(()),
        })
    }
}
