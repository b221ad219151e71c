//! Sampling and writing the keys of [`crate::model::Component`] and its kin, whichever rules give the weights.

use super::lay::Writer;
use super::polylines::{Moment, Sweep};
use super::timing::Span;
use crate::math::{floor, mix, remainder, saturate, wrap_degrees};
use crate::model::{
    Attachment, AttachmentId, Component, Content, Family, FlipBook, FlipKey, Folder, Id, Keyed, Morph, SequenceMode,
    SlotId,
};
use crate::simd::with_simd;

/// What becomes of a number whose first key is still to come.
#[derive(Clone, Copy)]
pub(super) enum IfEarly {
    Leave,
    /// It gets its setup value.
    Restore,
}

impl Component {
    /// Its keyed value, unless its first key is still to come.
    #[inline(always)]
    pub(super) fn value_at(&self, moment: &Moment<'_>) -> Option<f64> {
        match self.keyed {
            Keyed::Line(line) => moment.value(line as usize),
            Keyed::Fixed(value) => (moment.time >= 0.0).then_some(value.into()),
        }
    }

    /// The same, for a caller that goes through the components in their order.
    #[inline(always)]
    pub(super) fn value_in(&self, sweep: &mut Sweep<'_>) -> Option<f64> {
        match self.keyed {
            Keyed::Line(line) => sweep.value(line),
            Keyed::Fixed(value) => (sweep.moment.time >= 0.0).then_some(value.into()),
        }
    }

    /// Whether it has one, without working it out.
    #[inline(always)]
    pub(crate) fn has_started(&self, moment: &Moment<'_>) -> bool {
        match self.keyed {
            Keyed::Line(line) => moment.has_started(line as usize),
            Keyed::Fixed(_) => moment.time >= 0.0,
        }
    }

    /// What a keyed value of a bone stands for.
    #[inline(always)]
    fn of_bone(&self, value: f64) -> f64 {
        if self.family == Family::Factor { self.setup * value } else { self.setup + value }
    }

    /// Rounded as on a track, so that a state gives the very same bits.
    #[inline(always)]
    fn replaced_by(&self, value: f64) -> f64 {
        mix(self.setup, value, 1.0)
    }

    #[inline(always)]
    pub(super) fn is_limited(&self) -> bool {
        matches!(self.family, Family::Limited | Family::AlwaysLimited)
    }

    #[inline(always)]
    fn limited(&self, value: f64) -> f64 {
        if self.is_limited() { saturate(value) } else { value }
    }

    /// What a keyed value makes of its number at full weight.
    #[inline(always)]
    pub(super) fn outright(&self, value: f64) -> f64 {
        self.limited(self.absolute(value))
    }

    /// What a keyed value stands for.
    #[inline(always)]
    pub(super) fn absolute(&self, value: f64) -> f64 {
        match self.family {
            Family::Offset | Family::Rotation | Family::Factor => self.of_bone(value),
            Family::Summable | Family::Plain | Family::Limited | Family::AlwaysLimited => self.replaced_by(value),
        }
    }
}

impl FlipKey {
    fn frame(&self, time: f64, frame_count: f64) -> f64 {
        let played =
            if self.frame_seconds == 0.0 { 0.0 } else { floor((time - self.time) / self.frame_seconds + 1e-5) };
        let (step, last) = (self.first_frame + played, frame_count - 1.0);
        let bounce = |step: f64| {
            let phase = remainder(step, (2.0 * last).max(1.0));
            phase.min(2.0 * last - phase)
        };
        match (self.mode, self.is_reversed) {
            (SequenceMode::Loop, false) => remainder(step, frame_count),
            (SequenceMode::Loop, true) => last - remainder(step, frame_count),
            (SequenceMode::PingPong, false) => bounce(step),
            (SequenceMode::PingPong, true) => bounce(step + last),
            (_, false) => step.min(last),
            (_, true) => last - step,
        }
    }
}

impl<'a> Writer<'a> {
    /// Gives the plain components their keyed values outright.
    #[inline(always)]
    pub(super) fn replace_plain_numbers(&mut self, moment: &Moment<'_>, if_early: IfEarly) {
        let animation = self.animation;
        if moment.time < 0.0 {
            return animation.plain_components().iter().for_each(|each| self.replace_number(each, moment, if_early));
        }
        let (pose, setup) = (&mut *self.pose, matches!(if_early, IfEarly::Restore).then_some(&self.model.setup));
        with_simd!(self.simd_level, simd => animation.outright.write(simd, *moment, pose, setup));
        for &other in &animation.outright.others {
            self.replace_number(&animation.components[other as usize], moment, if_early);
        }
    }

    #[inline(never)]
    fn replace_number(&mut self, component: &Component, moment: &Moment<'_>, if_early: IfEarly) {
        match (component.value_at(moment), if_early) {
            (Some(value), _) => self.pose.set_number(component.target, component.outright(value)),
            (None, IfEarly::Restore) => self.pose.set_number(component.target, component.setup),
            (None, IfEarly::Leave) => {}
        }
    }

    /// Moves a number towards its key's, or towards its setup value if there is none yet.
    #[inline(always)]
    pub(super) fn blend_component(&mut self, component: &Component, keyed: Option<f64>, weight: f64) {
        let current = self.pose.number(component.target);
        let wanted = keyed.map_or(component.setup, |value| component.absolute(value));
        let value = match component.family {
            _ if weight >= 1.0 => wanted,
            Family::Rotation => current + wrap_degrees(wanted - current) * weight,
            _ => mix(current, wanted, weight),
        };
        self.pose.set_number(component.target, component.limited(value));
    }

    /// Multiplies the offsets that are there by `kept`, and adds the keyed ones times `weight`.
    pub(super) fn morph(&mut self, morph: &Morph, span: Span, kept: f64, weight: f64) {
        for &slot in &morph.audience.slots {
            let shown =
                self.shown(slot).filter(|&(id, shown)| shown.timeline_owner.unwrap_or(id) == morph.audience.owner);
            let Some(deform) = shown.and_then(|(_, shown)| shown.outline.deforms[0]) else { continue };
            self.pose.deforms.keep(deform, kept, u32::MAX);
            let new_sweep = || Sweep::new(self.animation.morph_progress.at(self.time), self.simd_level);
            let Some(progress) = self.morph_progress.get_or_insert_with(new_sweep).value(morph.progress as u32) else {
                continue;
            };
            for (&run, share) in morph.runs[span.key..].iter().zip([1.0 - progress, progress]) {
                if share != 0.0 && run.count > 0 {
                    self.pose.deforms.add(deform, run, share * weight);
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
