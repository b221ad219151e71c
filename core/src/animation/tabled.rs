//! Sampling and writing the keys of [`crate::model::Component`] and its kin, whichever rules give the weights.

use super::curve::Ease;
use super::lay::Writer;
use super::timing::Span;
use crate::math::{mix, saturate, wrap_degrees};
use crate::model::{
    Attachment, AttachmentId, Component, Content, CurveTable, Family, FlipBook, FlipKey, Folder, Id, Morph,
    SequenceMode, SlotId,
};

impl CurveTable {
    #[inline]
    pub(crate) fn at(&self, time: f64) -> f64 {
        let is_past = |point: usize| f64::from(self.times[point]) >= time;
        let end = if f64::from(self.times[1]) > time { 1 } else { (2..10).find(|&point| is_past(point)).unwrap_or(10) };
        let [from_time, to_time, from, to] =
            [self.times[end - 1], self.times[end], self.values[end - 1], self.values[end]].map(f64::from);
        if from_time == to_time { from } else { mix(from, to, (time - from_time) / (to_time - from_time)) }
    }
}

impl Component {
    /// Its value, unless its first key is still to come.
    #[inline]
    pub(super) fn sample(&self, span: Span, time: f64) -> Option<f64> {
        match span.ease {
            Ease::Early => None,
            Ease::Held => Some(self.values[span.key].into()),
            Ease::Share(share) => Some(mix(self.values[span.key].into(), self.values[span.key + 1].into(), share)),
            Ease::Table(table) => Some(self.tables[table as usize].at(time)),
        }
    }
}

impl FlipKey {
    fn frame(&self, time: f64, frame_count: f64) -> f64 {
        let played =
            if self.frame_seconds == 0.0 { 0.0 } else { ((time - self.time) / self.frame_seconds + 1e-5).floor() };
        let (step, last) = (self.first_frame + played, frame_count - 1.0);
        let bounce = |step: f64| {
            let phase = step % (2.0 * last).max(1.0);
            phase.min(2.0 * last - phase)
        };
        match (self.mode, self.is_reversed) {
            (SequenceMode::Loop, false) => step % frame_count,
            (SequenceMode::Loop, true) => last - step % frame_count,
            (SequenceMode::PingPong, false) => bounce(step),
            (SequenceMode::PingPong, true) => bounce(step + last),
            (_, false) => step.min(last),
            (_, true) => last - step,
        }
    }
}

impl<'a> Writer<'a> {
    /// Moves a number towards its key's, or towards its setup value if there is none yet.
    #[inline]
    pub(super) fn blend_component(&mut self, component: &Component, span: Span, weight: f64) {
        let (setup, current) = (self.model.setup.number(component.target), self.pose.number(component.target));
        let wanted = component.sample(span, self.time).map_or(setup, |value| match component.family {
            Family::Offset | Family::Rotation => setup + value,
            Family::Factor => setup * value,
            // Rounded as on a track, so that a state gives the very same bits.
            Family::Summable | Family::Plain | Family::Limited { .. } => mix(setup, value, 1.0),
        });
        let value = match component.family {
            _ if weight >= 1.0 => wanted,
            Family::Rotation => current + wrap_degrees(wanted - current) * weight,
            _ => mix(current, wanted, weight),
        };
        let is_limited = matches!(component.family, Family::Limited { .. });
        self.pose.set_number(component.target, if is_limited { saturate(value) } else { value });
    }

    /// Multiplies the offsets that are there by `kept`, and adds the keyed ones times `weight`.
    pub(super) fn morph(&mut self, morph: &Morph, span: Span, kept: f64, weight: f64) {
        let shares = match span.ease {
            Ease::Early => [0.0, 0.0],
            Ease::Held => [1.0, 0.0],
            Ease::Share(share) => [1.0 - share, share],
            Ease::Table(table) => {
                let share = morph.tables[table as usize].at(self.time);
                [1.0 - share, share]
            }
        };
        for &slot in &morph.audience.slots {
            let shown =
                self.shown(slot).filter(|&(id, shown)| shown.timeline_owner.unwrap_or(id) == morph.audience.owner);
            let Some(deform) = shown.and_then(|(_, shown)| shown.outline.deforms[0]) else { continue };
            self.pose.is_deformed[deform] &= kept != 0.0;
            if self.pose.is_deformed[deform] {
                self.pose.deform_mut(self.model, deform).iter_mut().for_each(|offset| *offset *= kept);
            }
            for ((start, run), share) in morph.runs[span.key..].iter().zip(shares) {
                if share != 0.0 && !run.is_empty() {
                    let offsets = self.pose.deform_mut(self.model, deform)[*start..].iter_mut();
                    offsets.zip(run).for_each(|(offset, &keyed)| *offset += f64::from(keyed) * (share * weight));
                }
            }
        }
    }

    /// Shows the frame that a key has got to, or goes back to the setup frame.
    pub(super) fn flip(&mut self, book: &FlipBook, key: Option<usize>) {
        for &slot in &book.audience.slots {
            let Some((id, shown @ Attachment { content: Content::Sequence(sequence), .. })) = self.shown(slot) else {
                continue;
            };
            let owner = book.audience.owner;
            if shown.timeline_owner.unwrap_or(id) == owner || (book.owner_frames.is_some() && id == owner) {
                let frame_count = book.owner_frames.unwrap_or(sequence.frames.len()) as f64;
                self.pose.sequence_counters[sequence.keyed_counter] =
                    key.map(|key| book.keys[key].frame(self.time, frame_count));
            }
        }
    }

    /// Refills the positions that a folder's members have now, in a key's order or in their own.
    pub(super) fn sort_folder(&mut self, folder: &Folder, key: Option<usize>) {
        let order = key.map(|key| &folder.orders[key]).filter(|order| !order.is_empty()).unwrap_or(&folder.members);
        let mut order = order.iter();
        for position in (0..self.pose.draw_order.len()).map(SlotId::from_index) {
            if folder.sorted_members.binary_search(&self.pose.draw_order[position]).is_ok()
                && let Some(&member) = order.next()
            {
                self.pose.draw_order[position] = member;
            }
        }
    }

    pub(super) fn shown(&self, slot: SlotId) -> Option<(AttachmentId, &'a Attachment)> {
        self.wardrobe.shown(self.pose, slot).map(|id| (id, &self.model.attachments[id]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_counts_through_three_frames_in_its_own_way() {
        let frames = |mode, is_reversed| {
            let key = FlipKey { time: 1.0, first_frame: 0.0, frame_seconds: 0.1, mode, is_reversed };
            [1.0, 1.1, 1.2, 1.3, 1.4, 1.5].map(|time| key.frame(time, 3.0).clamp(0.0, 2.0) as u8)
        };
        assert_eq!(frames(SequenceMode::HoldLast, false), [0, 1, 2, 2, 2, 2]);
        assert_eq!(frames(SequenceMode::HoldLast, true), [2, 1, 0, 0, 0, 0]);
        assert_eq!(frames(SequenceMode::Loop, false), [0, 1, 2, 0, 1, 2]);
        assert_eq!(frames(SequenceMode::Loop, true), [2, 1, 0, 2, 1, 0]);
        assert_eq!(frames(SequenceMode::PingPong, false), [0, 1, 2, 1, 0, 1]);
        assert_eq!(frames(SequenceMode::PingPong, true), [2, 1, 0, 1, 2, 1]);
    }
}
