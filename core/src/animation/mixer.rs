//! Laying timelines by their roles, as chained tracks and scheduled sliders do.

use std::cmp::Ordering;

use super::Sampler;
use super::lay::Writer;
use super::polylines::Sweep;
use super::tabled::IfEarly;
use super::timing::Span;
use crate::math::{BITS_BEYOND_32, mix, saturate};
use crate::model::{Animation, Component, Content, Edition, Family, Group, Keys, Model, NumberTarget, SlotId, Target};
use crate::skeleton::{Bones, Pose, Shown, Wardrobe};

/// What has keyed a timeline's values earlier in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Nothing.
    Base,
    /// Something on the same track.
    Peer,
    /// A lower track.
    Layer,
}

/// How one group of timelines is laid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub role: Role,
    /// Not limited, and 0 does not skip anything.
    pub weight: f64,
    pub additive: bool,
    /// Whether its animation is being faded out.
    pub is_leaving: bool,
}

/// Lets a fade keep turning the way that it started, as its two angles move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turning {
    /// Rounded towards zero, which keeps its sign and its whole turns.
    pub arc: f32,
    /// The sign of the last gap, if that was at most a quarter turn.
    pub near_side: Option<Ordering>,
}

/// One animation at one moment, ready to be laid on a pose.
pub(crate) struct Mixer<'a> {
    writer: Writer<'a>,
    bones: &'a Bones,
    sweep: Sweep<'a>,
    spans: &'a [Span],
    edition: Edition,
}

impl<'a> Mixer<'a> {
    #[inline(always)]
    pub(crate) fn new(
        (model, wardrobe, bones): (&'a Model, &'a Wardrobe, &'a Bones),
        pose: &'a mut Pose,
        sampler: &'a mut Sampler,
        animation: &'a Animation,
        time: f64,
        edition: Edition,
    ) -> Self {
        Self {
            writer: Writer::new((model, wardrobe), pose, animation, time, sampler.simd_level),
            bones,
            sweep: Sweep::new(animation.lines.at(time), sampler.simd_level),
            spans: sampler.locate(animation, time),
            edition,
        }
    }

    /// Lays all of it over whatever the pose holds.
    pub(crate) fn lay_over(&mut self, weight: f64, additive: bool) {
        let animation = self.writer.animation;
        let is_whole = weight == 1.0 && !additive;
        if is_whole {
            self.writer.replace_plain_numbers(&self.sweep.moment, IfEarly::Leave);
        }
        for group in &animation.groups[if is_whole { animation.plain_groups } else { 0 }..] {
            if self.is_active(group) {
                self.lay(group, Part { role: Role::Layer, weight, additive, is_leaving: false });
            }
        }
    }

    #[inline]
    pub(super) fn is_active(&self, group: &Group) -> bool {
        group.bone.is_none_or(|bone| self.bones[bone].is_active)
    }

    /// Lays the animation's `plain_groups` at full weight as bases.
    #[inline]
    pub(super) fn lay_plain_whole(&mut self) {
        self.writer.replace_plain_numbers(&self.sweep.moment, IfEarly::Restore);
    }

    #[inline(always)]
    pub(super) fn lay(&mut self, group: &Group, part: Part) {
        let animation = self.writer.animation;
        for component in &animation.components[group.components()] {
            let keyed = component.value_in(&mut self.sweep);
            self.lay_number(component, keyed, part);
        }
        if !group.timelines.is_empty() {
            for timeline in group.timelines(animation) {
                self.lay_other(&timeline.keys, self.spans[timeline.timing as usize], part);
            }
        }
    }

    #[inline(always)]
    fn lay_number(&mut self, component: &Component, keyed: Option<f64>, part: Part) {
        let pose = &mut *self.writer.pose;
        match component.target {
            Target::Bone(bone, property) => {
                let number = &mut pose.bones[bone][property];
                *number = component.laid(*number, keyed, part, self.edition);
            }
            target => pose.set_number(target, component.laid(pose.number(target), keyed, part, self.edition)),
        }
    }

    /// Lays one component of a group. A rotation that is being faded needs its `turning`.
    #[inline(always)]
    pub(super) fn lay_component(&mut self, component: &Component, part: Part, turning: &mut Turning) {
        let keyed = component.value_in(&mut self.sweep);
        if component.family != Family::Rotation || part.weight == 1.0 || part.additive {
            return self.lay_number(component, keyed, part);
        }
        let Target::Bone(bone, _) = component.target else { return };
        let rotation = &mut self.writer.pose.bones[bone].rotation;
        let under = if part.role == Role::Base { component.setup } else { *rotation };
        *rotation = match keyed {
            None if part.role != Role::Peer => under,
            _ => under + turning.follow(component.setup + keyed.unwrap_or(0.0) - under) * part.weight,
        };
    }

    fn lay_other(&mut self, keys: &Keys, span: Span, part: Part) {
        let Part { role, weight, is_leaving, .. } = part;
        let is_early = span.is_early();
        let restores =
            if is_leaving && self.edition == Edition::V42 { role == Role::Base } else { role != Role::Layer };
        match *keys {
            Keys::Morph(_) if is_early && role == Role::Layer => {}
            Keys::Morph(ref morph) => {
                let kept = if part.additive && !is_early { 1.0 } else { 1.0 - weight };
                self.writer.morph(morph, span, if role == Role::Base { 0.0 } else { kept }, weight);
            }
            Keys::Number(NumberTarget::LiveSwitch(constraint, index), _) => {
                let restores = if is_early { role != Role::Layer } else { role == Role::Base };
                let (writer, target) = (&mut self.writer, Target::Live(constraint, index));
                if !is_early && !is_leaving {
                    writer.write_weighted(keys, span, weight);
                } else if restores {
                    writer.pose.set_number(target, writer.model.setup.number(target));
                }
            }
            Keys::Attachment(..) if is_early => {}
            Keys::Attachment(slot, ref keys) => self.show(slot, keys[span.key].map_or(Shown::Nothing, Shown::Key)),
            _ if !is_early && !is_leaving => self.writer.write_weighted(keys, span, weight),
            _ if restores => self.restore(keys),
            _ => {}
        }
    }

    fn restore(&mut self, keys: &Keys) {
        let Writer { model, pose, .. } = &mut self.writer;
        match keys {
            Keys::Inherit(bone, _) => pose.inherit[*bone] = model.setup.inherit[*bone],
            Keys::DrawOrder(_) => pose.draw_order.reset_to(&model.setup.draw_order),
            Keys::FlipBook(book) => self.writer.flip(book, None),
            Keys::Folder(folder) => self.writer.sort_folder(folder, None),
            _ => {}
        }
    }

    /// The slot of a group of attachment keys, and what its key shows unless the first is still to come.
    pub(super) fn keyed_attachment(&self, group: &Group) -> Option<(SlotId, Option<Shown>)> {
        let timeline = group.timelines(self.writer.animation).first()?;
        let span = self.spans[timeline.timing as usize];
        let Keys::Attachment(slot, keys) = &timeline.keys else { return None };
        Some((*slot, (!span.is_early()).then(|| keys[span.key].map_or(Shown::Nothing, Shown::Key))))
    }

    pub(super) fn show(&mut self, slot: SlotId, shown: Shown) {
        self.writer.pose.replace_attachment(self.writer.model, self.writer.wardrobe, slot, shown);
    }
}

impl Component {
    /// What its number becomes.
    #[inline(always)]
    fn laid(&self, current: f64, keyed: Option<f64>, part: Part, edition: Edition) -> f64 {
        let (Part { role, weight, additive, is_leaving }, setup) = (part, self.setup);
        let under = if role == Role::Base { setup } else { current };
        let Some(value) = keyed else {
            return match (role, self.family) {
                (Role::Layer, _) => current,
                (_, Family::AlwaysLimited) => saturate(mix(under, setup, weight)),
                _ => mix(under, setup, weight),
            };
        };
        match self.family {
            Family::Offset | Family::Rotation if additive || role == Role::Base => under + value * weight,
            Family::Rotation if edition == Edition::V42 => current + (value + (setup - current)) * weight,
            Family::Offset | Family::Rotation => current + (value + setup - current) * weight,
            Family::Factor if additive => under + (value * setup - setup) * weight,
            Family::Factor if weight == 1.0 => value * setup,
            // A fade never takes a scale through zero to change its sign.
            Family::Factor if is_leaving => mix(under, (value * setup).abs() * sign(under), weight),
            Family::Factor => mix(under.abs() * sign(value * setup), value * setup, weight),
            Family::Summable if additive => under + value * weight,
            Family::Summable | Family::Plain => mix(under, value, weight),
            Family::Limited | Family::AlwaysLimited => saturate(mix(under, value, weight)),
        }
    }
}

impl Pose {
    /// What was keyed for the old attachment is forgotten, but for a deform that the new one shares.
    pub(super) fn replace_attachment(&mut self, model: &Model, wardrobe: &Wardrobe, slot: SlotId, shown: Shown) {
        if self.slots[slot].shown == shown {
            return;
        }
        let old = wardrobe.shown(self, slot);
        self.slots[slot].shown = shown;
        let Some(old) = old.map(|id| &model.attachments[id]) else { return };
        if let Content::Sequence(sequence) = &old.content {
            self.sequence_counters[sequence.keyed_counter] = None;
        }
        let new_deform = || wardrobe.shown(self, slot).and_then(|id| model.attachments[id].outline.deforms[0]);
        if let Some(deform) = old.outline.deforms[0].filter(|&deform| Some(deform) != new_deform()) {
            self.deforms.forget(deform);
        }
    }
}

impl Turning {
    /// The arc to turn through, given the angle from where the bone is to where it is wanted.
    #[inline]
    fn follow(&mut self, difference: f64) -> f64 {
        // Nearly always, both are well under a half turn and to the same side.
        if difference.abs() < 89.0 && self.arc.abs() < 179.0 && difference * f64::from(self.arc) > 0.0 {
            self.arc = difference as f32;
            self.near_side = Some(if difference > 0.0 { Ordering::Greater } else { Ordering::Less });
            return difference;
        }
        self.follow_plainly(difference)
    }

    #[inline(never)]
    fn follow_plainly(&mut self, difference: f64) -> f64 {
        let gap =
            if difference.abs() < 179.0 { difference } else { difference - 360.0 * (difference / 360.0 - 0.5).ceil() };
        // One wild frame must not spoil all that follow.
        let (mut arc, side) = (if self.arc.is_finite() { f64::from(self.arc) } else { 0.0 }, gap.partial_cmp(&0.0));
        if gap != 0.0 {
            let whole_turns = arc - crate::math::remainder(arc, 360.0);
            let has_crossed_zero = self.near_side.is_some() && self.near_side != side;
            let opposes = f64::from((gap >= 0.0) != (arc >= 0.0));
            let extra_turns = match has_crossed_zero {
                false => opposes,
                true if (arc - whole_turns).abs() > 180.0 => 1.0,
                true if whole_turns != 0.0 => opposes - 1.0,
                true => 0.0,
            };
            arc = gap + whole_turns + 360.0 * sign(arc) * extra_turns;
        }
        *self = Self {
            arc: f64::from_bits(arc.to_bits() & !BITS_BEYOND_32) as f32,
            near_side: side.filter(|_| gap.abs() <= 90.0),
        };
        arc
    }
}

impl Default for Turning {
    fn default() -> Self {
        Self { arc: 0.0, near_side: Some(Ordering::Equal) }
    }
}

/// Unlike `signum`, 0 for 0.
fn sign(number: f64) -> f64 {
    if number == 0.0 { 0.0 } else { number.signum() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fade_keeps_its_direction_past_a_half_turn_and_through_zero() {
        let arcs = |differences: [f64; 4]| {
            let mut turning = Turning::default();
            differences.map(|difference| turning.follow(difference))
        };
        assert_eq!(arcs([170.0, 190.0, 280.0, 370.0]), [170.0, 190.0, 280.0, 370.0]);
        assert_eq!(arcs([350.0, 355.0, 365.0, 380.0]), [-10.0, -5.0, 5.0, 20.0]);
    }
}
