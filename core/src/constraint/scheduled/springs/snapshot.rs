//! Springs in a snapshot. Only their clocks are checked, because the solver puts wild springs back at rest.

use glam::DVec2;
use ossein_snapshot::{Reader, Restored, Writer, fields};

use super::{Memory, Spring};

fields!(Spring<f64> { offset, velocity, change });

impl Memory {
    pub(in crate::constraint) fn save(&self, out: &mut Writer) {
        let Self {
            position: Spring { offset, velocity, change },
            swing,
            stretch,
            received_origin,
            shown_origin,
            shown_span,
            unsimulated_seconds,
            lag,
            last_clock_seconds,
            decay: _,
            has_run,
        } = self;
        for vector in [offset, velocity, change, received_origin, shown_origin, shown_span] {
            out.put(&vector.to_array());
        }
        out.put(swing);
        out.put(stretch);
        out.put(&[*unsimulated_seconds, *lag, *last_clock_seconds]);
        out.put(has_run);
    }

    pub(in crate::constraint) fn restore(&mut self, clock_seconds: f64, from: &mut Reader<'_>) -> Restored {
        let mut vector = || from.get().map(DVec2::from_array);
        *self = Self {
            position: Spring { offset: vector()?, velocity: vector()?, change: vector()? },
            received_origin: vector()?,
            shown_origin: vector()?,
            shown_span: vector()?,
            swing: from.get()?,
            stretch: from.get()?,
            unsimulated_seconds: from.seconds()?,
            lag: from.get()?,
            last_clock_seconds: from.get_if(|last| (0.0..=clock_seconds).contains(last))?,
            has_run: from.get()?,
            decay: self.decay,
        };
        Ok(())
    }
}
