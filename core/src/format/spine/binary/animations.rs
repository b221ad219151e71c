//! Animations: which timelines they have, and what each is for.

use super::primitives::at;
use super::{Read, Reader};
use crate::format::spine::checks;
use crate::format::spine::enumerations::{
    ATTACHMENT_TIMELINES, AttachmentTimeline, BONE_TIMELINES, BoneTimeline, ConstraintType, INHERIT_MODES, PATH_MIXES,
    PATH_TIMELINES, PHYSICS_MASS, PHYSICS_TIMELINES, PhysicsTimeline, SLIDER_TIMELINES, SLOT_TIMELINES, SlotTimeline,
};
use crate::format::spine::export::{Animation, Keys, Timeline};
use crate::format::spine::links::{Address, geometry_of};

impl<'a> Reader<'a> {
    pub(super) fn animation(&mut self) -> Read<Animation<'a>> {
        let (name, expected_timelines) = (self.name()?, self.unsigned()?);
        let mut timelines = self.room_for(expected_timelines);
        let all = &mut timelines;
        let constraint = |of_type| move |reader: &mut Self| reader.constraint_index(of_type);

        self.read_groups(all, Self::slot_index, Self::slot_timeline)?;
        self.read_groups(all, Self::bone_index, Self::bone_timeline)?;
        self.read_timelines(all, Self::ik_timeline)?;
        self.read_timelines(all, Self::transform_timeline)?;
        self.read_groups(all, constraint(ConstraintType::Path), Self::path_timeline)?;
        self.read_groups(all, Self::physics_index, Self::physics_timeline)?;
        if self.is_43() {
            self.read_groups(all, constraint(ConstraintType::Slider), Self::slider_timeline)?;
        }
        self.each(|reader| {
            let skin = reader.index("skin", reader.export.skins.len())?;
            reader.read_groups(all, Self::slot_index, |reader, slot| reader.attachment_timeline(skin, slot))
        })?;
        self.read_timeline(all, |reader| reader.draw_order_timeline(None))?;
        if self.is_43() {
            self.read_timelines(all, Self::folder_timeline)?;
        }
        self.read_timeline(all, Self::event_timeline)?;
        if self.is_43() && self.has_nonessential {
            let _editor_color = self.color()?;
        }
        // The expected number may be a lie, and room kept by every animation would add up.
        timelines.shrink_to_fit();
        Ok(Animation { name, timelines })
    }

    /// A list of targets, each with a list of timelines.
    fn read_groups<T: Copy>(
        &mut self,
        timelines: &mut Vec<Timeline<'a>>,
        read_target: impl Fn(&mut Self) -> Read<T>,
        read_one: impl Fn(&mut Self, T) -> Read<Timeline<'a>>,
    ) -> Read<()> {
        self.each(|reader| {
            let target = read_target(reader)?;
            reader.read_timelines(timelines, |reader| read_one(reader, target))
        })
    }

    fn read_timelines(
        &mut self,
        timelines: &mut Vec<Timeline<'a>>,
        read_one: impl Fn(&mut Self) -> Read<Timeline<'a>>,
    ) -> Read<()> {
        self.each(|reader| reader.read_timeline(timelines, &read_one))
    }

    /// Adds it, unless it has no keys.
    fn read_timeline(
        &mut self,
        timelines: &mut Vec<Timeline<'a>>,
        read_one: impl FnOnce(&mut Self) -> Read<Timeline<'a>>,
    ) -> Read<()> {
        let (start, timeline) = (self.offset(), read_one(self)?);
        at(start, checks::key_times(timeline.times))?;
        if !timeline.times.is_empty() {
            timelines.push(timeline);
        }
        Ok(())
    }

    fn slot_timeline(&mut self, slot: usize) -> Read<Timeline<'a>> {
        match self.choice(&SLOT_TIMELINES)? {
            SlotTimeline::Attachment => {
                let (times, keys) = self.plain_keys(Self::optional_shared_name)?;
                Ok(Timeline { times, keys: Keys::Attachment { slot, keys } })
            }
            SlotTimeline::Color(parts) => {
                let (times, curves) = self.curved_keys(parts.channels(), Self::color_channel)?;
                Ok(Timeline { times, keys: parts.keys(slot, curves) })
            }
        }
    }

    fn bone_timeline(&mut self, bone: usize) -> Read<Timeline<'a>> {
        match self.choice(&BONE_TIMELINES)? {
            BoneTimeline::Properties(properties) => {
                let (times, curves) = self.curved_keys(properties.len(), Self::float)?;
                Ok(Timeline { times, keys: Keys::Bone { bone, properties, curves } })
            }
            BoneTimeline::Inherit => {
                let (times, modes) = self.plain_keys(|reader| reader.choice(&INHERIT_MODES))?;
                Ok(Timeline { times, keys: Keys::Inherit { bone, modes } })
            }
        }
    }

    fn ik_timeline(&mut self) -> Read<Timeline<'a>> {
        let constraint = self.constraint_index(ConstraintType::Ik)?;
        let (times, curves, switches) = self.ik_keys()?;
        Ok(Timeline { times, keys: Keys::Ik { constraint, curves, switches } })
    }

    fn transform_timeline(&mut self) -> Read<Timeline<'a>> {
        let constraint = self.constraint_index(ConstraintType::Transform)?;
        self.live_timeline(constraint, 0, 6)
    }

    fn path_timeline(&mut self, constraint: usize) -> Read<Timeline<'a>> {
        let first = self.choice(&PATH_TIMELINES)?;
        self.live_timeline(constraint, first, if first == PATH_MIXES { 3 } else { 1 })
    }

    fn slider_timeline(&mut self, constraint: usize) -> Read<Timeline<'a>> {
        let first = self.choice(&SLIDER_TIMELINES)?;
        self.live_timeline(constraint, first, 1)
    }

    fn live_timeline(&mut self, constraint: usize, first: usize, channels: usize) -> Read<Timeline<'a>> {
        let (times, curves) = self.curved_keys(channels, Self::float)?;
        Ok(Timeline { times, keys: Keys::Live { constraint: Some(constraint), first, curves } })
    }

    fn physics_timeline(&mut self, constraint: Option<usize>) -> Read<Timeline<'a>> {
        match self.choice(&PHYSICS_TIMELINES)? {
            PhysicsTimeline::Live(first) => {
                let (times, curves) = self.curved_keys(1, |reader| match first {
                    PHYSICS_MASS => at(reader.offset(), checks::positive("mass", reader.float()?)),
                    _ => reader.float(),
                })?;
                Ok(Timeline { times, keys: Keys::Live { constraint, first, curves } })
            }
            PhysicsTimeline::Reset => {
                let (times, _) = self.plain_keys(|_| Ok(()))?;
                Ok(Timeline { times, keys: Keys::PhysicsReset { constraint } })
            }
        }
    }

    fn attachment_timeline(&mut self, skin: usize, slot: usize) -> Read<Timeline<'a>> {
        let (start, key) = (self.offset(), self.shared_name()?);
        let attachment = at(start, self.directory.find(Address { skin, slot, key }))?;
        let of_type = self.choice(&ATTACHMENT_TIMELINES)?;
        let (_, geometry) = geometry_of(attachment, &self.export.skins);
        match of_type {
            AttachmentTimeline::Deform => {
                let (times, curves, runs) = self.deform_keys(at(start, checks::deform_length(geometry))?)?;
                Ok(Timeline { times, keys: Keys::Deform { attachment, runs, curves } })
            }
            AttachmentTimeline::Sequence => {
                at(start, checks::sequence_target(geometry))?;
                let (times, keys) = self.plain_keys(Self::sequence_key)?;
                Ok(Timeline { times, keys: Keys::Sequence { attachment, keys } })
            }
        }
    }

    fn folder_timeline(&mut self) -> Read<Timeline<'a>> {
        let (start, slots) = (self.offset(), self.list(Self::slot_index)?);
        at(start, checks::folder(&slots))?;
        self.draw_order_timeline(Some(slots))
    }

    fn draw_order_timeline(&mut self, folder: Option<Vec<usize>>) -> Read<Timeline<'a>> {
        let count = folder.as_ref().map_or(self.export.slots.len(), Vec::len);
        let (times, keys) = self.plain_keys(|reader| reader.draw_order_key(count))?;
        Ok(Timeline { times, keys: Keys::DrawOrder { folder, keys } })
    }

    fn event_timeline(&mut self) -> Read<Timeline<'a>> {
        let (times, events) = self.plain_keys(Self::event_key)?;
        Ok(Timeline { times, keys: Keys::Events(events) })
    }
}
