//! Writing an animation's values into a pose.

use super::curve::Ease;
use super::timing::Span;
use crate::math::{mix, wrap_degrees};
use crate::model::{Animation, AnimationId, Keys, Model, NumberTarget};
use crate::skeleton::{Pose, Shown, Wardrobe};
use crate::{BoneProperty, Color};

/// How to lay an animation on a pose.
#[derive(Clone, Copy, Debug)]
pub struct Laying {
    /// The animation.
    pub animation: AnimationId,
    /// The moment of it, in seconds.
    pub time: f64,
    /// 1 replaces what is underneath, and 0 does nothing.
    pub weight: f64,
    /// Set if the animation is being faded out.
    pub mix_out: Option<MixOut>,
    /// Whether bones get the animation's difference from the setup pose added, in place of moving towards it.
    pub additive: bool,
}

impl Laying {
    /// An ordinary laying.
    pub fn new(animation: AnimationId, time: f64, weight: f64) -> Self {
        Self { animation, time, weight, mix_out: None, additive: false }
    }
}

/// Fades the values that only an outgoing animation keys, which would otherwise jump when the fade ends.
#[derive(Clone, Copy, Debug)]
pub struct MixOut {
    /// The animations that are coming in.
    pub successors: [Option<AnimationId>; 2],
    /// The weight of the values that none of them keys.
    pub weight: f64,
}

/// The memory that laying needs.
#[derive(Debug)]
pub(crate) struct Sampler {
    /// For each timing of each animation.
    cursors: Vec<u16>,
    /// For each timing of the animation being laid.
    spans: Vec<Span>,
    /// By channel: whether a successor keys it. All false between layings.
    is_covered: Vec<bool>,
}

impl Sampler {
    pub(crate) fn new(model: &Model) -> Self {
        let timing_counts = || model.animations.iter().map(|animation| animation.timings.len());
        Self {
            cursors: vec![0; timing_counts().sum()],
            spans: vec![Span::default(); timing_counts().max().unwrap_or(0)],
            is_covered: vec![false; model.channel_count],
        }
    }

    pub(crate) fn lay(&mut self, model: &Model, wardrobe: &Wardrobe, pose: &mut Pose, laying: Laying) {
        let Laying { time, weight, mix_out, additive, .. } = laying;
        if weight <= 0.0 || weight.is_nan() {
            return;
        }
        if weight >= 0.5 || pose.animation_time.is_none() {
            pose.animation_time = Some(time);
        }

        let animation = &model.animations[laying.animation];
        self.locate(animation, time);
        self.set_covered(model, mix_out, true);
        let mut writer = Writer { model, wardrobe, pose, time };
        let style = Style { additive, is_arriving: mix_out.is_none() };
        for timeline in &animation.timelines {
            let weight = match mix_out {
                Some(mix_out) if timeline.keys.blends() && !self.is_covered[timeline.channel] => mix_out.weight,
                _ => weight,
            };
            if weight > 0.0 {
                writer.write(&timeline.keys, self.spans[timeline.timing as usize], weight, style);
            }
        }
        self.set_covered(model, mix_out, false);
    }

    /// Where a time falls in each timing of an animation.
    #[inline]
    pub(super) fn locate(&mut self, animation: &Animation, time: f64) -> &[Span] {
        let cursors = &mut self.cursors[animation.first_cursor..];
        for ((timing, cursor), span) in animation.timings.iter().zip(cursors).zip(&mut self.spans) {
            *span = timing.locate(time, cursor);
        }
        &self.spans
    }

    #[inline]
    fn set_covered(&mut self, model: &Model, mix_out: Option<MixOut>, is_covered: bool) {
        let Some(MixOut { successors, .. }) = mix_out else { return };
        for successor in successors.into_iter().flatten() {
            for timeline in &model.animations[successor].timelines {
                self.is_covered[timeline.channel] = is_covered;
            }
        }
    }
}

/// Writes the values that keys have at one moment into a pose.
pub(super) struct Writer<'a> {
    pub model: &'a Model,
    pub wardrobe: &'a Wardrobe,
    pub pose: &'a mut Pose,
    pub time: f64,
}

#[derive(Clone, Copy)]
struct Style {
    additive: bool,
    /// False while the animation is being faded out.
    is_arriving: bool,
}

impl Writer<'_> {
    #[inline]
    fn write(&mut self, keys: &Keys, span: Span, weight: f64, style: Style) {
        // Most timelines are of bones, so those stay in the loop and the others are a call away.
        let &Keys::Bone { bone, property, adds, ref values } = keys else {
            return self.write_other(keys, span, weight, style);
        };
        let value = span.number(values);
        let current = &mut self.pose.bones[bone][property];
        let the_short_way = |change| if property == BoneProperty::Rotation { wrap_degrees(change) } else { change };
        if style.additive {
            if adds {
                *current += the_short_way(value - self.model.setup.bones[bone][property]) * weight;
            }
        } else if weight >= 1.0 {
            *current = value;
        } else {
            *current += the_short_way(value - *current) * weight;
        }
    }

    #[inline(never)]
    fn write_other(&mut self, keys: &Keys, span: Span, weight: f64, style: Style) {
        // A timeline that has not started leaves the pose alone, but while it fades in it stands for the setup value:
        // what it replaces would otherwise be held, and jump when the fade ends.
        let is_passed_over = span.is_early() && !(keys.blends() && style.is_arriving && weight < 1.0);
        if !is_passed_over && (weight >= 0.5 || keys.blends()) {
            self.write_weighted(keys, span, weight);
        }
    }

    /// A switch is written whatever the weight.
    #[inline]
    pub(super) fn write_weighted(&mut self, keys: &Keys, span: Span, weight: f64) {
        let pose = &mut *self.pose;
        let color_over = |current: Color, values| {
            let value = span.blend(values, Color::mix);
            if weight >= 1.0 { value } else { current.mix(value, weight) }
        };
        match keys {
            Keys::Bone { .. } => {}
            Keys::Component(component) => self.blend_component(component, span, weight),
            Keys::Morph(morph) => self.morph(morph, span, 1.0 - weight.min(1.0), weight.min(1.0)),
            Keys::FlipBook(book) => self.flip(book, Some(span.key)),
            Keys::Folder(folder) => self.sort_folder(folder, Some(span.key)),
            Keys::Number(target, values) => self.write_number(*target, span.number(values), weight),
            Keys::Color(slot, values) => pose.slots[*slot].color = color_over(pose.slots[*slot].color, values),
            Keys::Dark(slot, values) => {
                pose.slots[*slot].dark = Some(color_over(pose.slots[*slot].dark.unwrap_or(Color::BLACK), values));
            }
            Keys::Deform(deform, values) => mix_offsets(pose.deform_mut(self.model, *deform), values, span, weight),
            Keys::Inherit(bone, modes) => pose.inherit[*bone] = modes[span.key],
            Keys::Attachment(slot, keys) => pose.slots[*slot].shown = keys[span.key].map_or(Shown::Nothing, Shown::Key),
            Keys::Emitting(emitter, states) => pose.emitters[*emitter].emitting = states[span.key],
            Keys::DrawOrder(orders) => {
                pose.draw_order.reset_to(&self.model.setup.draw_order);
                for &(position, slot) in &orders[span.key] {
                    pose.draw_order[position] = slot;
                }
            }
        }
    }

    fn write_number(&mut self, target: NumberTarget, value: f64, weight: f64) {
        let pose = &mut *self.pose;
        match target {
            NumberTarget::Live(constraint, index) => {
                let current = &mut pose.live[constraint][usize::from(index)];
                *current = mix(*current, value, weight);
            }
            NumberTarget::LiveSwitch(constraint, index) => pose.live[constraint][usize::from(index)] = value,
            NumberTarget::SequenceCounter(counter) => pose.sequence_counters[counter] = Some(value),
            NumberTarget::EmitterRate(emitter) => {
                let shown = self.wardrobe.particles(self.model, pose, self.model.emitter_slots[emitter]);
                let own_rate = shown.map_or(0.0, |(_, particles)| particles.settings.rate);
                let rate = &mut pose.emitters[emitter].rate;
                *rate = Some(mix(rate.unwrap_or(own_rate), value, weight));
            }
        }
    }
}

/// A key may list fewer offsets than there are. The rest become 0 outright, whatever the weight.
fn mix_offsets(offsets: &mut [f64], keys: &[Box<[f64]>], span: Span, weight: f64) {
    let left = &keys[span.key];
    let (right, eased) = if let Ease::Share(share) = span.ease { (&keys[span.key + 1], share) } else { (left, 0.0) };
    let (keyed, rest) = offsets.split_at_mut(left.len().max(right.len()));
    let over = |current: f64, value: f64| if weight >= 1.0 { value } else { mix(current, value, weight) };
    for ((offset, &from), &to) in keyed.iter_mut().zip(left).zip(right) {
        *offset = over(*offset, mix(from, to, eased));
    }
    for (index, offset) in keyed.iter_mut().enumerate().skip(left.len().min(right.len())) {
        let at = |key: &[f64]| key.get(index).copied().unwrap_or(0.0);
        *offset = over(*offset, mix(at(left), at(right), eased));
    }
    rest.fill(0.0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_offsets_count_as_zero_and_a_longer_tail_is_dropped() {
        let keys = [vec![4.0].into(), vec![8.0, 16.0].into()];
        let mut offsets = [2.0; 3];
        mix_offsets(&mut offsets, &keys, Span { key: 0, ease: Ease::Share(0.5) }, 0.5);
        assert_eq!(offsets, [4.0, 5.0, 0.0]);
    }
}
