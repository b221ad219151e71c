//! A running machine, as a script sees it.

use ossein_core::model::ScriptId;
use ossein_core::model::machine::InputKind;
use ossein_core::{BoneProperty, Color, Event, EventRecord, LocalTransform, Shows, Transform, Value};

use crate::context::Context;
use crate::{Argument, NoSuchInput, Payload, PointerState, ScriptWorld};

pub(crate) struct World<'c, 'a> {
    pub context: &'c mut Context<'a>,
    pub script: ScriptId,
}

impl ScriptWorld for World<'_, '_> {
    fn time(&self) -> f64 {
        self.context.shared.elapsed_seconds
    }

    fn input(&self, input: &str) -> Option<&Value> {
        Some(&self.context.shared.values[self.context.definition.inputs.find(input)?])
    }

    fn set_input(&mut self, input: &str, value: Argument<'_>) -> Result<(), NoSuchInput> {
        let inputs = &self.context.definition.inputs;
        let id = inputs.find(input).ok_or(NoSuchInput)?;
        let value = match value {
            Argument::Absent => Value::Undefined,
            Argument::Null => Value::Null,
            Argument::Bool(flag) => Value::Bool(flag),
            Argument::Number(number) => Value::Number(number),
            // Every object is truthy. To any other type it converts as its text does.
            Argument::Composite(_) if inputs[id].kind == InputKind::Bool => Value::Bool(true),
            Argument::Text(text) | Argument::Composite(text) => Value::Text(self.context.shared.strings.share(text)),
        };
        self.context.set_input(id, &value);
        Ok(())
    }

    fn fire(&mut self, input: &str) -> Result<(), NoSuchInput> {
        self.context.fire(self.context.definition.inputs.find(input).ok_or(NoSuchInput)?);
        Ok(())
    }

    fn emit(&mut self, event: &str, payload: Payload<'_>) {
        if !self.context.shared.admit_script_event(self.context.outlet) {
            return;
        }
        let context = &mut *self.context;
        let defined = context.model.events.find(event).map(|id| context.begin_event(id));
        let strings = &mut context.shared.strings;
        let mut record = defined.unwrap_or_else(|| {
            let (name, string, time) = (strings.share(event), strings.share(""), context.shared.elapsed_seconds);
            EventRecord {
                id: name.clone(),
                name,
                time,
                int: 0.0,
                float: 0.0,
                string,
                animation: None,
                audio: None,
                volume: None,
            }
        });
        if record.name != event {
            record.name = record.id.clone(); // The name is the argument as given, even if that was an id.
        }
        record.int = payload.int.unwrap_or(record.int);
        record.float = payload.float.unwrap_or(record.float);
        record.string = payload.string.map_or(record.string, |text| strings.share(text));
        context.shared.post(context.outlet, Event { record });
    }

    fn bone(&self, bone: &str) -> Option<(LocalTransform, Transform)> {
        let Context { model, skeleton, .. } = &*self.context;
        model.bones.find(bone).map(|bone| (skeleton.bone_local(bone), skeleton.bone_world(bone)))
    }

    fn set_bone(&mut self, bone: &str, values: [Option<f64>; 7]) {
        let Some(bone) = self.context.model.bones.find(bone) else { return };
        for (property, value) in BoneProperty::ALL.into_iter().zip(values) {
            if let Some(value) = value {
                self.context.shared.overrides.set_bone(bone, property, value);
            }
        }
    }

    fn set_slot_color(&mut self, slot: &str, color: Option<&str>) {
        if let Some(slot) = self.context.model.slots.find(slot) {
            self.context.shared.overrides.slot_mut(slot).color = color.and_then(Color::from_hex);
        }
    }

    fn set_slot_attachment(&mut self, slot: &str, attachment: Option<&str>) {
        let Context { model, shared, .. } = &mut *self.context;
        let Some(slot) = model.slots.find(slot) else { return };
        let shows = attachment.map_or(Shows::Nothing, |key| match model.slots[slot].keys.get(key) {
            Some(&key) => Shows::Key(key),
            None => Shows::Unlisted(shared.strings.share(key)),
        });
        shared.overrides.slot_mut(slot).shows = Some(shows);
    }

    fn pointer(&self) -> PointerState {
        self.context.shared.pointer
    }

    fn log(&mut self, message: &str) {
        let Context { model, shared, outlet, .. } = &mut *self.context;
        outlet.notices.log(model.scripts.label(self.script).display(), shared.strings.share(message));
    }
}
