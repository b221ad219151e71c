//! Constraints, which is where 4.2 and 4.3 differ most.

use super::primitives::{Flags, at, corrupt};
use super::{Read, Reader};
use crate::format::spine::checks;
use crate::format::spine::enumerations::{
    CONSTRAINT_TYPES, ConstraintType, POSITION_MODES, PROPERTIES, ROTATE_MODES, SCALE_Y_MODES, SPACING_MODES,
    ik_switches,
};
use crate::format::spine::export::{Constraint, ConstraintKind, Mapping, MappingOutput, SliderDriver};
use crate::model::Thickness;

/// Whether the constraint needs a skin, and the rest of it.
type Body = (bool, ConstraintKind);

impl<'a> Reader<'a> {
    pub(super) fn read_constraints(&mut self) -> Read<()> {
        if self.is_43() {
            return self.each(|reader| {
                let (name, of_type) = (reader.name()?, reader.choice(&CONSTRAINT_TYPES)?);
                reader.read_constraint(name, reader.export.constraints.len(), of_type)
            });
        }
        for of_type in ConstraintType::OF_42 {
            self.constraint_bases[of_type as usize] = self.export.constraints.len();
            self.each(|reader| {
                let (name, order) = (reader.name()?, reader.unsigned()?);
                reader.read_constraint(name, order, of_type)
            })?;
        }
        Ok(())
    }

    /// These end the file, after the animations that they refer to.
    pub(super) fn read_slider_animations(&mut self) -> Read<()> {
        let mut constraints = std::mem::take(&mut self.export.constraints);
        for constraint in &mut constraints {
            if let ConstraintKind::Slider { animation, .. } = &mut constraint.kind {
                *animation = self.index("animation", self.export.animations.len())?;
            }
        }
        self.export.constraints = constraints;
        Ok(())
    }

    pub(super) fn constraint_index(&mut self, of_type: ConstraintType) -> Read<usize> {
        let (start, number) = (self.offset(), self.unsigned()?);
        self.find_constraint(start, number, of_type)
    }

    /// `None` stands for all of them.
    pub(super) fn physics_index(&mut self) -> Read<Option<usize>> {
        let (start, number) = (self.offset(), self.unsigned()?.checked_sub(1));
        number.map(|number| self.find_constraint(start, number, ConstraintType::Physics)).transpose()
    }

    fn find_constraint(&self, offset: usize, number: usize, of_type: ConstraintType) -> Read<usize> {
        let index = self.constraint_bases[of_type as usize] + number;
        match self.export.constraints.get(index) {
            Some(constraint) if ConstraintType::of(&constraint.kind) == of_type => Ok(index),
            _ => Err(corrupt(offset, format_args!("there is no {} {number}", of_type.noun()))),
        }
    }

    fn read_constraint(&mut self, name: &'a str, order: usize, of_type: ConstraintType) -> Read<()> {
        let (needs_skin, kind) = match of_type {
            ConstraintType::Ik => self.ik(),
            ConstraintType::Transform if self.is_43() => self.transform_43(),
            ConstraintType::Transform => self.transform_42(),
            ConstraintType::Path => self.path(),
            ConstraintType::Physics => self.physics(),
            ConstraintType::Slider => self.slider(),
        }?;
        self.export.constraints.push(Constraint { name, order, needs_skin, kind });
        Ok(())
    }

    fn ik(&mut self) -> Read<Body> {
        let bones = at(self.offset(), checks::ik_bones(self.list(Self::bone_index)?))?;
        let (target, flags) = (self.bone_index()?, self.flags()?);
        let (thickness, [bend, stretch, compress]) = if self.is_43() {
            let thickness = if flags.has(1) { self.choice(&SCALE_Y_MODES)? } else { Thickness::Kept };
            (thickness, ik_switches(!flags.has(2), flags.has(3), flags.has(4)))
        } else {
            let thickness = if flags.has(4) { Thickness::Uniform } else { Thickness::Kept };
            (thickness, ik_switches(flags.has(1), flags.has(2), flags.has(3)))
        };
        let live = [self.mix(flags, 5)?, self.float_if(flags.has(7), 0.0)?, bend, stretch, compress];
        Ok((flags.has(0), ConstraintKind::Ik { bones, target, live, thickness }))
    }

    fn transform_43(&mut self) -> Read<Body> {
        let (bones, source, flags) = (self.list(Self::bone_index)?, self.bone_index()?, self.flags()?);
        let mut mappings = self.repeat(flags.number(5, 3), Self::mapping)?;
        mappings.retain(|mapping| !mapping.to.is_empty());
        let [offsets, mixes] =
            self.several(|reader| reader.flags().and_then(|flags| reader.flagged_floats(flags, 0)))?;
        let [needs_skin, local_source, local_target, additive, clamp] = [0, 1, 2, 3, 4].map(|bit| flags.has(bit));
        let kind = ConstraintKind::Transform {
            bones,
            source,
            local_source,
            local_target,
            additive,
            clamp,
            mappings,
            offsets,
            mixes,
        };
        Ok((needs_skin, kind))
    }

    fn mapping(&mut self) -> Read<Mapping> {
        let (from, offset, count) = (self.choice(&PROPERTIES)?, self.float()?, self.byte()?);
        let to = self.repeat(count.into(), |reader| {
            let (channel, [offset, max, scale]) = (reader.choice(&PROPERTIES)?, reader.floats()?);
            Ok(MappingOutput { channel, offset, max, scale })
        })?;
        Ok(Mapping { from, offset, to })
    }

    fn transform_42(&mut self) -> Read<Body> {
        let (bones, source, flags) = (self.list(Self::bone_index)?, self.bone_index()?, self.flags()?);
        let [rotation, x, y, scale_x, scale_y] = self.flagged_floats(flags, 3)?;
        let more_flags = self.flags()?;
        let [shear_y, mixes @ ..] = self.flagged_floats::<7>(more_flags, 0)?;
        let kind = ConstraintKind::Transform {
            bones,
            source,
            local_source: flags.has(1),
            local_target: flags.has(1),
            additive: flags.has(2),
            clamp: false,
            mappings: Vec::new(),
            offsets: [rotation, x, y, scale_x, scale_y, shear_y],
            mixes,
        };
        Ok((flags.has(0), kind))
    }

    fn path(&mut self) -> Read<Body> {
        let needs_skin_in_42 = if self.is_43() { None } else { Some(self.bool()?) };
        let (bones, slot, flags) = (self.list(Self::bone_index)?, self.slot_index()?, self.flags()?);
        // 4.3 moved that bool into the flags, ahead of the modes.
        let first_bit = u8::from(self.is_43());
        let kind = ConstraintKind::Path {
            bones,
            slot,
            position_is_fraction: flags.choice(first_bit, 1, &POSITION_MODES)?,
            spacing: flags.choice(first_bit + 1, 2, &SPACING_MODES)?,
            rotate: flags.choice(first_bit + 3, 2, &ROTATE_MODES)?,
            offset_degrees: self.float_if(flags.has(7), 0.0)?,
            live: self.floats()?,
        };
        Ok((needs_skin_in_42.unwrap_or(flags.has(0)), kind))
    }

    fn physics(&mut self) -> Read<Body> {
        let (bone, flags) = (self.bone_index()?, self.flags()?);
        let [x, y, rotate, scale, shear_x] = self.flagged_floats(flags, 1)?;
        // 4.3 packs the `scaleY` mode into the range of `scaleX`.
        let (thickness, scale_x) = match scale {
            ..-2.0 if self.is_43() => (Thickness::Volume, -2.0 - scale),
            ..0.0 if self.is_43() => (Thickness::Uniform, -1.0 - scale),
            _ => (Thickness::Kept, scale),
        };
        let limit = self.float_if(flags.has(6), 5000.0)?;
        let fps = at(self.offset(), checks::positive("fps", self.byte()?.into()))?;
        let [inertia, strength, damping] = self.floats()?;
        let mass = at(self.offset(), checks::positive("mass", self.float_if(flags.has(7), 1.0)?.recip()))?;
        let [wind, gravity] = self.floats()?;
        let globals = self.flags()?;
        let kind = ConstraintKind::Physics {
            bone,
            influences: [x, y, rotate, scale_x, shear_x],
            thickness,
            limit,
            fps,
            live: [self.float_if(globals.has(7), 1.0)?, inertia, strength, damping, mass, gravity, wind],
            is_global: [6, 0, 1, 2, 3, 5, 4].map(|bit| globals.has(bit)),
        };
        Ok((flags.has(0), kind))
    }

    fn slider(&mut self) -> Read<Body> {
        let flags = self.flags()?;
        let (time_or_max, mix) = (self.float_if(flags.has(3), 0.0)?, self.mix(flags, 4)?);
        let driver = if flags.has(6) { Some(self.slider_driver(flags)?) } else { None };
        let time = if driver.is_some() && self.has_nonessential { 0.0 } else { time_or_max };
        let (looping, additive) = (flags.has(1), flags.has(2));
        Ok((flags.has(0), ConstraintKind::Slider { animation: 0, looping, additive, live: [time, mix], driver }))
    }

    fn slider_driver(&mut self, flags: Flags) -> Read<SliderDriver> {
        Ok(SliderDriver {
            local: flags.has(7),
            bone: self.bone_index()?,
            from: self.float()?,
            channel: self.choice(&PROPERTIES)?,
            to: self.float()?,
            scale: self.float()?,
        })
    }
}
