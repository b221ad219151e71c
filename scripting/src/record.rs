//! The objects that cross between a script and its world.

use std::cell::OnceCell;

use ossein_core::{BoneProperty, Event, LocalTransform, Transform};
use ossein_state_machine::{PointerKind, PointerSample, PointerState};
use rquickjs::{Ctx, Result, Value};

use crate::argument::Passed;
use crate::engine::{self, Field, Keys, paid};
use crate::meter::Meter;
use crate::{json, prices};

/// Every kind of object, with its keys interned once.
pub(crate) struct Records<'js> {
    pub(crate) bone_override: Record<'js, 7>,
    pub(crate) slot_override: Record<'js, 2>,
    pub(crate) payload: Record<'js, 3>,
    pub(crate) sound_options: Record<'js, 3>,
    bone: Record<'js, 8>,
    pointer: Record<'js, 3>,
    pointer_sample: Record<'js, 3>,
    event: Record<'js, 9>,
}

impl<'js> Records<'js> {
    pub(crate) fn new(ctx: &Ctx<'js>) -> Result<Self> {
        Ok(Self {
            bone_override: Record::new(ctx, BoneProperty::ALL.map(BoneProperty::name))?,
            slot_override: Record::new(ctx, ["color", "attachment"])?,
            payload: Record::new(ctx, ["int", "float", "string"])?,
            sound_options: Record::new(ctx, ["volume", "rate", "pan"])?,
            bone: Record::new(ctx, ["x", "y", "rotation", "scaleX", "scaleY", "worldX", "worldY", "worldRotation"])?,
            pointer: Record::new(ctx, ["x", "y", "down"])?,
            pointer_sample: Record::new(ctx, ["type", "x", "y"])?,
            event: Record::new(ctx, ["name", "id", "time", "int", "float", "string", "audio", "volume", "animation"])?,
        })
    }

    pub(crate) fn bone(&self, local: LocalTransform, world: Transform) -> Result<Value<'js>> {
        let LocalTransform { x, y, rotation, scale_x, scale_y, .. } = local;
        let [world_x, world_y] = world.position();
        self.bone.write([x, y, rotation, scale_x, scale_y, world_x, world_y, world.rotation()].map(number))
    }

    pub(crate) fn pointer(&self, PointerState { position: [x, y], down }: PointerState) -> Result<Value<'js>> {
        self.pointer.write([number(x), number(y), Field::Bool(down)])
    }

    pub(crate) fn pointer_sample(&self, PointerSample { kind, position: [x, y] }: PointerSample) -> Result<Value<'js>> {
        let kind = match kind {
            PointerKind::Down => "down",
            PointerKind::Up => "up",
            PointerKind::Move => "move",
        };
        self.pointer_sample.write([Field::Text(kind), number(x), number(y)])
    }

    pub(crate) fn event(&self, event: &Event) -> Result<Value<'js>> {
        self.event.write([
            Field::Text(event.name()),
            Field::Text(event.id()),
            number(event.time()),
            number(event.int()),
            number(event.float()),
            Field::Text(event.string()),
            event.record.audio.as_deref().map_or(Field::Absent, Field::Text),
            event.record.volume.map_or(Field::Absent, number),
            Field::Text(event.animation().unwrap_or_default()),
        ])
    }
}

fn number(number: f64) -> Field<'static> {
    json::finite(number).map_or(Field::Null, Field::Number)
}

/// One kind of object, with `N` properties.
pub(crate) struct Record<'js, const N: usize> {
    keys: Keys<'js, N>,
    /// An object at each stage of being filled. While these live, the engine reuses their shapes instead of building
    /// them for every object.
    stages: OnceCell<Vec<Value<'js>>>,
}

impl<'js, const N: usize> Record<'js, N> {
    fn new(ctx: &Ctx<'js>, names: [&str; N]) -> Result<Self> {
        Ok(Self { keys: Keys::new(ctx, names)?, stages: OnceCell::new() })
    }

    fn write(&self, fields: [Field<'_>; N]) -> Result<Value<'js>> {
        if self.stages.get().is_none() {
            let stages = (0..=N).map(|count| self.keys.new_object(&fields[..count])).collect::<Result<_>>()?;
            self.stages.get_or_init(|| stages);
        }
        self.keys.new_object(&fields)
    }

    /// Converts the properties that arrive with the argument at `index`. None does unless it is an object.
    pub(crate) fn read<T>(
        &self,
        meter: &Meter,
        index: usize,
        argument: Option<Value<'js>>,
        convert: impl Fn(Passed<'js>) -> Option<T>,
    ) -> Result<[Option<T>; N]> {
        let mut fields = [const { None }; N];
        let Some(mut argument) = argument else { return Ok(fields) };
        if !argument.as_object().map_or(Ok(false), engine::is_plain)? {
            argument = json::round_trip(index as u32, &argument)?;
        }
        let Some(object) = argument.as_object() else { return Ok(fields) };
        paid(object.ctx(), meter.pay_scans(1))?;
        self.keys.visit_properties(object, |field, key, value| {
            match field {
                Some(field) => match Passed::new(key, value)? {
                    Passed::Absent => {}
                    passed => fields[field] = convert(passed),
                },
                None => paid(object.ctx(), meter.pay(prices::KEY)).and_then(|()| json::check(key, value))?,
            }
            Ok(())
        })?;
        Ok(fields)
    }
}
