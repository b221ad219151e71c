//! Writing an animation's values into a pose.

use fearless_simd::Level;

use super::curve::Ease;
use super::polylines::Sweep;
use super::tabled::IfEarly;
use super::timing::Span;
use crate::built_with::SPINE;
use crate::math::{mix, wrap_degrees};
use crate::model::{Animation, AnimationId, DeformId, EmitterId, Keys, Model, NumberTarget, Run, Solving};
use crate::skeleton::{Deforms, Pose, Shown, Wardrobe};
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

impl MixOut {
    pub(super) fn successors(&self) -> impl Iterator<Item = AnimationId> {
        self.successors.into_iter().flatten()
    }
}

/// The memory that laying needs.
#[derive(Debug)]
pub(crate) struct Sampler {
    /// For each timing of each animation.
    cursors: Vec<u16>,
    /// For each timing of the animation being laid.
    spans: Vec<Span>,
    /// By channel: whether a successor keys it. All false between layings. Spine's tracks do without it.
    is_covered: Vec<bool>,
    pub(super) simd_level: Level,
}

impl Sampler {
    pub(crate) fn new(model: &Model, simd_level: Level) -> Self {
        let mixes_out = model.rules.solving == Solving::Refreshing || !model.machines.is_empty();
        let timing_counts = model.animations.iter().map(|animation| animation.timings.len());
        let cursor_ends = model.animations.iter().map(|animation| animation.first_cursor + animation.timings.len());
        Self {
            cursors: vec![0; cursor_ends.max().unwrap_or(0)],
            spans: vec![Span::default(); timing_counts.max().unwrap_or(0)],
            is_covered: vec![false; if mixes_out { model.channel_count } else { 0 }],
            simd_level,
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
        let mut writer = Writer::new((model, wardrobe), pose, animation, time, self.simd_level);
        let style = Style { additive, is_arriving: mix_out.is_none() };
        if SPINE && !animation.components.is_empty() {
            self.lay_components(&mut writer, weight, mix_out);
        }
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

    fn lay_components(&self, writer: &mut Writer<'_>, weight: f64, mix_out: Option<MixOut>) {
        let animation = writer.animation;
        let (moment, is_whole) = (animation.lines.at(writer.time), weight >= 1.0 && mix_out.is_none());
        if is_whole {
            writer.replace_plain_numbers(&moment, IfEarly::Leave);
        }
        let first = if is_whole { animation.plain_components().len() } else { 0 };
        let mut sweep = Sweep::new(moment, self.simd_level);
        for component in &animation.components[first..] {
            let weight = mix_out.filter(|_| !self.is_covered[component.channel]).map_or(weight, |out| out.weight);
            let keyed = component.value_in(&mut sweep);
            // As for a timeline that has not started.
            if weight > 0.0 && (keyed.is_some() || (mix_out.is_none() && weight < 1.0)) {
                writer.blend_component(component, keyed, weight);
            }
        }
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
        self.is_covered.resize(model.channel_count, false);
        for successor in successors.into_iter().flatten() {
            let Animation { timelines, components, .. } = &model.animations[successor];
            timelines.iter().for_each(|timeline| self.is_covered[timeline.channel] = is_covered);
            components.iter().for_each(|component| self.is_covered[component.channel] = is_covered);
        }
    }
}

/// Writes the values that keys have at one moment into a pose.
pub(super) struct Writer<'a> {
    pub model: &'a Model,
    pub wardrobe: &'a Wardrobe,
    pub pose: &'a mut Pose,
    pub animation: &'a Animation,
    pub time: f64,
    pub simd_level: Level,
    /// Made when a first deform needs it.
    pub morph_progress: Option<Sweep<'a>>,
}

#[derive(Clone, Copy)]
struct Style {
    additive: bool,
    /// False while the animation is being faded out.
    is_arriving: bool,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub(super) fn new(
        (model, wardrobe): (&'a Model, &'a Wardrobe),
        pose: &'a mut Pose,
        animation: &'a Animation,
        time: f64,
        simd_level: Level,
    ) -> Self {
        Self { model, wardrobe, pose, animation, time, simd_level, morph_progress: None }
    }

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
            Keys::Morph(_) | Keys::FlipBook(_) | Keys::Folder(_) if !SPINE => {}
            Keys::Morph(morph) => self.morph(morph, span, 1.0 - weight.min(1.0), weight.min(1.0)),
            Keys::FlipBook(book) => self.flip(book, Some(span.key)),
            Keys::Folder(folder) => self.sort_folder(folder, Some(span.key)),
            Keys::Number(target, values) => self.write_number(*target, span.number(values), weight),
            Keys::Color(slot, values) => {
                pose.slots[*slot].tint.color = color_over(pose.slots[*slot].tint.color, values)
            }
            Keys::Dark(slot, values) => {
                let tint = &mut pose.slots[*slot].tint;
                tint.set_dark(color_over(tint.dark().unwrap_or(Color::BLACK), values));
            }
            Keys::Deform(deform, values) => mix_offsets(&mut pose.deforms, *deform, values, span, weight.min(1.0)),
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
                let own_rate = self.own_rate(emitter);
                let rate = &mut self.pose.emitters[emitter].rate;
                *rate = Some(mix(rate.unwrap_or(own_rate), value, weight));
            }
        }
    }

    /// The rate in the settings of the particles that an emitter's slot shows.
    pub(super) fn own_rate(&self, emitter: EmitterId) -> f64 {
        let shown = self.wardrobe.particles(self.model, self.pose, self.model.emitter_slots[emitter]);
        shown.map_or(0.0, |(_, particles)| particles.settings.rate)
    }
}

/// A key may list fewer offsets than there are. The rest become 0 outright, whatever the weight.
fn mix_offsets(deforms: &mut Deforms, deform: DeformId, keys: &[Run], span: Span, weight: f64) {
    let left = keys[span.key];
    let (right, eased) = if let Ease::Share(share) = span.ease { (keys[span.key + 1], share) } else { (left, 0.0) };
    deforms.keep(deform, 1.0 - weight, left.count.max(right.count));
    deforms.add(deform, left, weight * (1.0 - eased));
    if eased != 0.0 {
        deforms.add(deform, right, weight * eased);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_offsets_count_as_zero_and_a_longer_tail_is_dropped() {
        let mut model = Model::new();
        let deform = model.add_deform();
        let [under, keys @ ..] = [vec![2.0; 3], vec![4.0], vec![8.0, 16.0]].map(|numbers| model.add_run(0, numbers));
        let mut deforms = Deforms::new(&model);
        deforms.add(deform, under, 1.0);
        mix_offsets(&mut deforms, deform, &keys, Span { key: 0, ease: Ease::Share(0.5) }, 0.5);
        let offsets = deforms.offsets(&model, [Some(deform), None]).unwrap();
        assert_eq!([0, 1, 2].map(|index| offsets.get(index)), [4.0, 5.0, 0.0]);
    }
}
