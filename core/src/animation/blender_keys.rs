//! What a [`Blender`](super::Blender) does with one timeline: moves a value towards its key's, or adds to it.

use super::curve::Ease;
use super::lay::Writer;
use super::timing::Span;
use crate::math::{mix, saturate, wrap_degrees};
use crate::model::{Component, DeformId, Keys, NumberTarget, Run, Target};
use crate::{BoneProperty, Color};

impl Writer<'_> {
    /// Moves a value this share of the way to its key's.
    #[inline]
    pub(super) fn blend_keys(&mut self, keys: &Keys, span: Span, share: f64) {
        match *keys {
            Keys::Bone { adds: false, .. } => {}
            Keys::Bone { bone, property, ref values, .. } => {
                let (current, value) = (&mut self.pose.bones[bone][property], span.number(values));
                *current = match property {
                    _ if share >= 1.0 => value,
                    BoneProperty::Rotation => *current + wrap_degrees(value - *current) * share,
                    _ => mix(*current, value, share),
                };
            }
            // Unlike a plain laying, this fades the offsets that the key leaves out, since the share may be tiny.
            Keys::Deform(deform, ref runs) => {
                self.pose.deforms.keep(deform, 1.0 - share, u32::MAX);
                self.add_offsets(deform, runs, span, share);
            }
            _ => self.write_weighted(keys, span, share),
        }
    }

    /// Adds a key's difference from the setup pose, times a weight.
    pub(super) fn add_keys(&mut self, keys: &Keys, span: Span, weight: f64) {
        let (setup, pose) = (&self.model.setup, &mut *self.pose);
        let shifted = |current: Color, values: &[Color], setup: Color| {
            let [current, keyed, setup] = [current, span.blend(values, Color::mix), setup].map(Color::to_f64);
            Color::from_f64(std::array::from_fn(|each| saturate(current[each] + (keyed[each] - setup[each]) * weight)))
        };
        match *keys {
            Keys::Bone { bone, property, adds: true, ref values } => {
                let change = span.number(values) - setup.bones[bone][property];
                let change = if property == BoneProperty::Rotation { wrap_degrees(change) } else { change };
                pose.bones[bone][property] += change * weight;
            }
            Keys::Color(slot, ref values) => {
                let color = &mut pose.slots[slot].tint.color;
                *color = shifted(*color, values, setup.slots[slot].tint.color);
            }
            Keys::Dark(slot, ref values) => {
                let [current, setup] = [pose.slots[slot], setup.slots[slot]].map(|slot| slot.tint.dark());
                let dark = shifted(current.unwrap_or(Color::BLACK), values, setup.unwrap_or(Color::BLACK));
                pose.slots[slot].tint.set_dark(dark);
            }
            Keys::Number(NumberTarget::Live(constraint, index), ref values) => {
                let change = span.number(values) - setup.live[constraint][usize::from(index)];
                pose.live[constraint][usize::from(index)] += change * weight;
            }
            Keys::Number(NumberTarget::EmitterRate(emitter), ref values) => {
                let own_rate = self.own_rate(emitter);
                *self.pose.emitters[emitter].rate.get_or_insert(own_rate) += (span.number(values) - own_rate) * weight;
            }
            Keys::Deform(deform, ref runs) => self.add_offsets(deform, runs, span, weight),
            Keys::Morph(ref morph) => self.morph(morph, span, 1.0, weight),
            _ => {}
        }
    }

    /// The same for a component.
    #[inline]
    pub(super) fn add_component(&mut self, component: &Component, keyed: f64, weight: f64) {
        let sum = self.pose.number(component.target) + (component.absolute(keyed) - component.setup) * weight;
        let is_color = matches!(component.target, Target::Color(..));
        self.pose.set_number(component.target, if is_color { saturate(sum) } else { sum });
    }

    fn add_offsets(&mut self, deform: DeformId, runs: &[Run], span: Span, weight: f64) {
        let eased = if let Ease::Share(share) = span.ease { share } else { 0.0 };
        self.pose.deforms.add(deform, runs[span.key], weight * (1.0 - eased));
        if eased != 0.0 {
            self.pose.deforms.add(deform, runs[span.key + 1], weight * eased);
        }
    }
}
