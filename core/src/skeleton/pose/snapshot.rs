//! A pose in a snapshot: its differences from the setup pose.
//!
//! Its numbers are not checked. A frame can give any, and the next one starts again from the setup pose.

use ossein_snapshot::{Field, Reader, Restored, Writer, choices, fields};

use super::{EmitterValues, Pose, Shown, SlotPose, Watched};
use crate::math::Tint;
use crate::model::{Id, Inherit, Model, Rescaled, SlotId};
use crate::{ReadId, WriteId};

impl Pose {
    pub(crate) fn save(&self, model: &Model, out: &mut Writer) {
        let Self {
            bones,
            inherit,
            slots,
            draw_order,
            live,
            emitters,
            sequence_counters,
            deforms,
            unlisted_keys,
            animation_time,
        } = self;
        let setup = &model.setup;
        save_numbers(bytemuck::cast_slice(bones), bytemuck::cast_slice(&setup.bones), out);
        save_numbers(live.as_flattened(), setup.live.as_flattened(), out);
        out.sparse(changes(inherit, &setup.inherit, |&inherit| inherit), Writer::put);
        let tint_bits = |slot: &SlotPose| bytemuck::cast::<_, [u64; 4]>(slot.tint);
        out.sparse(changes(slots, &setup.slots, tint_bits), |out, SlotPose { tint, shown: _ }| {
            out.put(&tint.color);
            out.put(&tint.dark());
        });
        out.sparse(changes(slots, &setup.slots, |slot| slot.shown), |out, slot| slot.shown.save(model, out));
        out.sparse(changes(draw_order, &setup.draw_order, |&slot| slot), |out, &slot| out.id(slot));
        out.sparse(changes(emitters, &setup.emitters, |values| (values.emitting, values.rate)), Writer::put);
        out.sparse(changes(sequence_counters, &setup.sequence_counters, |&counter| counter), Writer::put);
        deforms.save(out);
        out.list(unlisted_keys, |out, (slot, key)| {
            out.id(*slot);
            out.put(key);
        });
        out.put(animation_time);
    }

    pub(crate) fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        self.reset_to(&model.setup);
        restore_numbers(bytemuck::cast_slice_mut(&mut self.bones), from)?;
        self.live.is_changed = true;
        restore_numbers(self.live.items.as_flattened_mut(), from)?;
        self.inherit.restore(from, |from, _, inherit| from.get().map(|saved| *inherit = saved))?;
        self.slots.restore(from, |from, _, slot| {
            slot.tint = Tint::new(from.get()?, from.get()?);
            Ok(())
        })?;
        self.slots.restore(from, |from, index, slot| {
            Shown::restore(model, SlotId::from_index(index), from).map(|shown| slot.shown = shown)
        })?;
        self.draw_order.restore(from, |from, _, slot| from.id(&model.slots).map(|saved| *slot = saved))?;
        self.emitters.restore(from, |from, _, values| from.get().map(|saved| *values = saved))?;
        self.sequence_counters.restore(from, |from, _, counter| from.get().map(|saved| *counter = saved))?;
        self.deforms.restore(model, from)?;
        from.list(&mut self.unlisted_keys, usize::MAX, |from| Ok((from.id(&model.slots)?, from.get()?)))?;
        self.animation_time = from.get()?;
        Ok(())
    }
}

/// The items that differ from the setup pose's in some respect, with their indices.
#[inline]
fn changes<'a, T, Respect: PartialEq>(
    items: &'a Watched<T>,
    setup: &'a [T],
    respect: impl Fn(&T) -> Respect,
) -> impl Iterator<Item = (usize, &'a T)> {
    let pairs = items.iter().zip(if items.is_changed { setup } else { &[] }).enumerate();
    pairs.filter(move |(_, (item, setup))| respect(item) != respect(setup)).map(|(index, (item, _))| (index, item))
}

fn save_numbers(numbers: &[f64], setup: &[f64], out: &mut Writer) {
    let changed = numbers.iter().zip(setup).enumerate().filter(|(_, (now, setup))| now.to_bits() != setup.to_bits());
    out.sparse(changed.map(|(index, (number, _))| (index, number)), Writer::put);
}

fn restore_numbers(numbers: &mut [f64], from: &mut Reader<'_>) -> Restored {
    from.sparse(numbers.len(), |from, index| from.get().map(|number| numbers[index] = number))
}

impl<T> Watched<T> {
    #[inline]
    fn restore<'a>(
        &mut self,
        from: &mut Reader<'a>,
        read: impl Fn(&mut Reader<'a>, usize, &mut T) -> Restored,
    ) -> Restored {
        from.sparse(self.items.len(), |from, index| {
            self.is_changed = true;
            read(from, index, &mut self.items[index])
        })
    }
}

impl Shown {
    /// A key goes by its name, as its id depends on the order in which the loader meets it.
    fn save(self, model: &Model, out: &mut Writer) {
        match self {
            Self::Nothing => out.put(&0_u8),
            Self::Unlisted => out.put(&1_u8),
            Self::Key(key) => {
                out.put(&2_u8);
                model.key_name(key).write(out);
            }
        }
    }

    fn restore(model: &Model, slot: SlotId, from: &mut Reader<'_>) -> Restored<Self> {
        match from.get::<u8>()? {
            0 => Ok(Self::Nothing),
            1 => Ok(Self::Unlisted),
            2 => {
                let key = model.slots[slot].keys.get(from.text()?);
                from.found(key.copied().map(Self::Key))
            }
            _ => Err(from.impossible()),
        }
    }
}

fields!(EmitterValues { emitting, rate });

choices!(Inherit {
    0 => [Self::Normal],
    1 => [Self::OnlyTranslation],
    2 => [Self::NoRotation],
    3 => [Self::NoScale],
    4 => [Self::Rescaled(Rescaled::OnlyTranslation)],
    5 => [Self::Rescaled(Rescaled::NoRotationOrReflection)],
    6 => [Self::Rescaled(Rescaled::NoScale)],
    7 => [Self::Rescaled(Rescaled::NoScaleOrReflection)],
});
