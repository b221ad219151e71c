//! A skeleton in a snapshot.
//!
//! Solving again would move physics on, so the last frame's result is saved along with what the next starts from.

use ossein_particles::Emitter;
use ossein_snapshot::{Reader, Restored, Writer};

use super::bones::BoneState;
use super::emitters::{EmitterSlot, Emitters};
use super::{Bones, Overrides, Shows, Skeleton, SlotOverride};
use crate::animation::RootMotion;
use crate::constraint::Forces;
use crate::model::{AttachmentId, BoneId, Content, Model, SkinId, SlotId};
use crate::text::Template;
use crate::{BoneProperty, Color, ReadId, Transform, WriteId};

/// A host may name a skin twice, and each costs work to put on.
const MAX_REPEATED_SKINS: usize = 1024;

impl Skeleton {
    /// Writes all that it shows and all that it remembers.
    pub fn save(&self, out: &mut Writer) {
        let Self {
            overrides,
            model,
            pose,
            bones,
            spare_working: _,
            wardrobe,
            simd_level: _,
            emitters,
            sampler: _,
            memories,
            forces: Forces { wind, gravity },
            clock_seconds,
            dozing_since,
            root_motion,
            input_numbers,
            input_texts,
            text_overrides,
        } = self;
        out.put(clock_seconds);
        out.put(dozing_since);
        out.optional(root_motion.as_deref(), |out, motion| motion.save(out));
        out.put(&[wind.x, wind.y, gravity.x, gravity.y]);
        out.list(&wardrobe.skins, |out, &skin| out.id(skin));
        bones.save(out);
        pose.save(model, out);
        overrides.save(model, out);
        memories.save(out);
        emitters.save(out);
        input_numbers.iter().for_each(|number| out.put(number));
        input_texts.iter().for_each(|value| value.save(out));
        out.list(text_overrides, |out, (slot, template)| {
            out.id(*slot);
            out.text(template.source());
        });
    }

    /// Becomes the skeleton that was saved, in its own memory. After an error it is fit only for another restore.
    pub fn restore(&mut self, from: &mut Reader<'_>) -> Restored {
        self.clock_seconds = from.seconds()?;
        self.dozing_since = from.optional(|from| from.get_if(|since| (0.0..=self.clock_seconds).contains(since)))?;
        match from.optional(|from| RootMotion::restore(&self.model, from))? {
            Some(motion) => **self.root_motion.get_or_insert_with(|| Box::new(motion)) = motion,
            None => self.root_motion = None,
        }
        self.set_forces(from.finites()?, from.finites()?);
        self.restore_skins(from)?;
        let model = &*self.model;
        self.bones.restore(from)?;
        self.pose.restore(model, from)?;
        self.overrides.restore(model, from)?;
        self.memories.restore(self.clock_seconds, from)?;
        self.emitters.restore(model, from)?;
        for number in &mut self.input_numbers {
            *number = from.optional(Reader::finite)?;
        }
        self.input_texts.iter_mut().try_for_each(|value| value.restore(from))?;
        self.restore_texts(from)
    }

    /// Putting skins on is slow, so it is done only if they differ.
    fn restore_skins(&mut self, from: &mut Reader<'_>) -> Restored {
        let (skins, mut ahead) = (&self.model.skins, from.clone());
        if ahead.get() == Ok(self.skins().len()) && self.skins().iter().all(|&worn| ahead.id(skins) == Ok(worn)) {
            *from = ahead;
            return Ok(());
        }
        let mut worn = Vec::<SkinId>::new();
        from.list(&mut worn, skins.len() + MAX_REPEATED_SKINS, |from| from.id(skins))?;
        self.set_skins(&worn);
        Ok(())
    }

    /// So is parsing a template.
    fn restore_texts(&mut self, from: &mut Reader<'_>) -> Restored {
        let count = from.count(self.model.slots.len())?;
        let mut bytes = 0;
        for place in 0..count {
            let (slot, source) = (from.id(&self.model.slots)?, from.text()?);
            bytes += source.len();
            from.require(bytes <= self.model.limits.expanded_bytes / Template::BYTES_PER_SOURCE_BYTE)?;
            if self.text_overrides.get(place).is_none_or(|old| (old.0, old.1.source()) != (slot, source)) {
                self.text_overrides.truncate(place);
                self.text_overrides.push((slot, Template::parse(source, &self.model.input_names)));
            }
        }
        self.text_overrides.truncate(count);
        Ok(())
    }
}

impl Bones {
    fn save(&self, out: &mut Writer) {
        let Self { states, root } = self;
        out.put(root);
        // The skins say which are active, and each solve starts the rest afresh.
        for BoneState { world, parent: _, inherit: _, has_stale_axes: _, standing: _, is_active: _ } in states {
            out.put(world);
        }
    }

    fn restore(&mut self, from: &mut Reader<'_>) -> Restored {
        self.root = from.get_if(Transform::is_finite)?;
        self.states.iter_mut().try_for_each(|state| from.get().map(|world| state.world = world))
    }
}

impl Overrides {
    /// Writes them all.
    pub fn save(&self, model: &Model, out: &mut Writer) {
        let Self { bones, slots, emitters } = self;
        out.list(bones, |out, ((bone, property), value)| {
            out.id(*bone);
            out.put(property);
            out.put(value);
        });
        out.list(slots, |out, (slot, SlotOverride { color, dark, shows })| {
            out.id(*slot);
            out.put(color);
            out.put(dark);
            out.optional(shows.as_ref(), |out, shows| {
                let key = match shows {
                    Shows::Nothing => None,
                    Shows::Key(key) => Some(model.key_name(*key)),
                    Shows::Unlisted(key) => Some(key),
                };
                out.optional(key, Writer::put);
            });
        });
        out.list(emitters, |out, (emitter, emitting)| {
            out.id(*emitter);
            out.put(emitting);
        });
    }

    /// Becomes those that were saved.
    pub fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        let Self { bones, slots, emitters } = self;
        from.list(bones, usize::MAX, |from| {
            let bone: BoneId = from.id(&model.bones)?;
            Ok(((bone, from.get_if(|&property| usize::from(property) < BoneProperty::ALL.len())?), from.finite()?))
        })?;
        from.list(slots, model.slots.len(), |from| {
            let slot: SlotId = from.id(&model.slots)?;
            let is_finite = |color: &Color| <[f32; 4]>::from(*color).iter().all(|channel| channel.is_finite());
            let mut color = || from.optional(|from| from.get_if(is_finite));
            let (color, dark) = (color()?, color()?);
            let shows = from.optional(|from| {
                Ok(from.optional(Reader::text)?.map_or(Shows::Nothing, |key| match model.slots[slot].keys.get(key) {
                    Some(&key) => Shows::Key(key),
                    None => Shows::Unlisted(key.into()),
                }))
            })?;
            Ok((slot, SlotOverride { color, dark, shows }))
        })?;
        from.list(emitters, model.emitter_slots.len(), |from| Ok((from.id(&model.emitter_slots)?, from.get()?)))?;
        from.require(ascends(bones) && ascends(slots) && ascends(emitters))
    }
}

fn ascends<K: Ord, V>(entries: &[(K, V)]) -> bool {
    entries.is_sorted_by(|earlier, later| earlier.0 < later.0)
}

impl Emitters {
    fn save(&self, out: &mut Writer) {
        let Self { slots, clock, seed } = self;
        out.put(clock);
        out.put(seed);
        for EmitterSlot { emitter, made_for, requested } in slots {
            out.put(requested);
            out.optional(made_for.zip(emitter.as_ref()), |out, (attachment, emitter)| {
                out.id(attachment);
                emitter.save(out);
            });
        }
    }

    fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        (self.clock, self.seed) = (from.get()?, from.get()?);
        for EmitterSlot { emitter, made_for, requested } in &mut self.slots {
            *requested = from.get_if(|&requested| requested >= 0.0)?;
            *made_for = from.optional(|from| {
                let attachment: AttachmentId = from.id(&model.attachments)?;
                let Content::Particles(particles) = &model.attachments[attachment].content else {
                    return Err(from.impossible());
                };
                let settings = &particles.settings;
                emitter.get_or_insert_with(|| Emitter::new(settings, 0)).restore(settings, from)?;
                Ok(attachment)
            })?;
        }
        Ok(())
    }
}
