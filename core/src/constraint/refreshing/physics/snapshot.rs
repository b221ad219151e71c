//! The two points in a snapshot. Only their clock is checked, because the solver puts wild points back at rest.

use glam::DVec2;
use ossein_snapshot::{Field, Reader, Restored, Writer};

use super::{Memory, Point};

impl Field for Memory {
    fn write(&self, out: &mut Writer) {
        let Self { root, tip, elapsed_seconds, steps_made } = self;
        out.put(root);
        out.put(tip);
        out.put(&[*elapsed_seconds, *steps_made]);
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        Ok(Self { root: from.get()?, tip: from.get()?, elapsed_seconds: from.seconds()?, steps_made: from.get()? })
    }
}

impl Field for Point {
    fn write(&self, out: &mut Writer) {
        let Self { position, previous, velocity, goal } = self;
        [position, previous, velocity, goal].iter().for_each(|vector| out.put(&vector.to_array()));
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        let mut vector = || from.get().map(DVec2::from_array);
        Ok(Self { position: vector()?, previous: vector()?, velocity: vector()?, goal: vector()? })
    }
}
