//! Deforms in a snapshot: the keys that each is a sum of, and their weights.

use ossein_snapshot::{Reader, Restored, Writer};

use super::{Deforms, NONE, Term};
use crate::model::{DeformId, Id, Model, Run};

impl Deforms {
    /// Terms come in the order in which they are summed, latest first.
    pub(crate) fn save(&self, out: &mut Writer) {
        let Self { latest, terms } = self;
        let keyed = latest.iter().enumerate().filter(|(_, term)| **term != NONE);
        out.sparse(keyed, |out, &latest| {
            let mut place = latest;
            while let Some(&Term { deform: _, run, weight, earlier }) = terms.get(place as usize) {
                let Run { first_offset, first_number, count } = run;
                [first_offset, first_number, count].into_iter().for_each(|number| out.whole(number.into()));
                out.put(&weight);
                out.put(&(earlier != NONE));
                place = earlier;
            }
        });
    }

    /// They must be clear.
    pub(crate) fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        let number_count = model.deform_numbers.len();
        from.sparse(self.latest.len(), |from, index| {
            let (deform, mut has_more) = (DeformId::from_index(index), true);
            let latest = self.terms.len() as u32;
            while has_more {
                let first_offset = from.index(NONE as usize)? as u32;
                let first_number = from.index(number_count + 1)?;
                let count = from.index(number_count - first_number + 1)? as u32;
                let (run, weight) = (Run { first_offset, first_number: first_number as u32, count }, from.get()?);
                has_more = from.get()?;
                let earlier = if has_more { self.terms.len() as u32 + 1 } else { NONE };
                self.terms.push(Term { deform, run, weight, earlier });
            }
            self.latest[deform] = latest;
            Ok(())
        })
    }
}
