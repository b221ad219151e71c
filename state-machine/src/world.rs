//! A running machine, as a script sees it.

use std::sync::{Arc, LazyLock};

use ossein_audio::{Cue, Sound};
use ossein_core::model::ScriptId;
use ossein_core::model::machine::{self, InputKind};
use ossein_core::{BoneProperty, Color, Event, EventRecord, LocalTransform, SharedStr, Shows, Transform, Value};

use crate::context::Context;
use crate::{ActiveState, Argument, FrameBudget, Payload, PointerState, Refusal, ScriptWorld, SoundOptions};

const NO_SUCH_INPUT: Refusal = Refusal::NoSuch("Input");

/// What audio commands say started a script's sound.
static SOUND_SOURCE: LazyLock<Arc<str>> = LazyLock::new(|| "script".into());

pub(crate) struct World<'c, 'a> {
    pub context: &'c mut Context<'a>,
    pub script: ScriptId,
    pub is_read_only: bool,
}

impl Context<'_> {
    /// Notes where a layer has gone, for [`ScriptWorld::state`].
    pub(crate) fn tell_scripts(&mut self, layer: &machine::Layer, state: ActiveState) {
        let index = self.definition.layers.element_offset(layer);
        if let Some(known) = index.and_then(|index| self.shared.accounts.states.get_mut(index)) {
            *known = state;
        }
    }
}

impl<'a> World<'_, 'a> {
    fn sound(&self, wanted: &str) -> Result<&'a Arc<Sound>, Refusal> {
        let sounds = || self.context.model.audio.sounds.iter();
        let by_name = || sounds().find(|sound| sound.name == wanted);
        sounds().find(|sound| sound.id == wanted).or_else(by_name).ok_or(Refusal::NoSuch("Sound"))
    }
}

impl ScriptWorld for World<'_, '_> {
    fn frame(&mut self) -> &mut FrameBudget {
        &mut self.context.shared.accounts.frame
    }

    fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    fn time(&self) -> f64 {
        self.context.shared.elapsed_seconds
    }

    fn input(&self, input: &str) -> Option<&Value> {
        Some(&self.context.shared.values[self.context.definition.inputs.find(input)?])
    }

    fn set_input(&mut self, input: &str, value: Argument<'_>) -> Result<(), Refusal> {
        let inputs = &self.context.definition.inputs;
        let id = inputs.find(input).ok_or(NO_SUCH_INPUT)?;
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

    fn fire(&mut self, input: &str) -> Result<(), Refusal> {
        self.context.fire(self.context.definition.inputs.find(input).ok_or(NO_SUCH_INPUT)?);
        Ok(())
    }

    fn emit(&mut self, event: &str, payload: Payload<'_>) {
        if !self.context.shared.admit_script_event(self.context.model, self.context.outlet) {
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
        const MAX_UNLISTED_KEY_BYTES: usize = 128;
        let Context { model, shared, .. } = &mut *self.context;
        let Some(slot) = model.slots.find(slot) else { return };
        let shows = attachment.map_or(Shows::Nothing, |key| match model.slots[slot].keys.get(key) {
            Some(&key) => Shows::Key(key),
            // It is kept outside the script's heap, on any number of slots, and only so that it can be read back.
            None if key.len() > MAX_UNLISTED_KEY_BYTES => Shows::Nothing,
            None => Shows::Unlisted(shared.strings.share(key)),
        });
        shared.overrides.slot_mut(slot).shows = Some(shows);
    }

    fn release_bone(&mut self, bone: &str) {
        if let Some(bone) = self.context.model.bones.find(bone) {
            self.context.shared.overrides.release_bone(bone);
        }
    }

    fn release_slot(&mut self, slot: &str) {
        if let Some(slot) = self.context.model.slots.find(slot) {
            self.context.shared.overrides.release_slot(slot);
        }
    }

    fn play_sound(&mut self, sound: &str, SoundOptions { volume, rate, pan }: SoundOptions) -> Result<(), Refusal> {
        let gain = volume.map_or(1.0, |volume| volume.clamp(0.0, 4.0));
        let mut cue = Cue::new(self.sound(sound)?.clone(), gain, SOUND_SOURCE.clone());
        cue.rate *= rate.map_or(1.0, |rate| rate.clamp(1.0 / 16.0, 16.0));
        cue.pan = pan.map_or(0.0, |pan| pan.clamp(-1.0, 1.0));
        self.context.outlet.play(&cue, None);
        Ok(())
    }

    fn stop_sound(&mut self, sound: &str, fade_seconds: Option<f64>) -> Result<(), Refusal> {
        let (sound, outlet) = (self.sound(sound)?, &mut *self.context.outlet);
        outlet.ledger.stop_sound(sound, fade_seconds.map(|seconds| seconds.max(0.0)), outlet.notices.audio());
        Ok(())
    }

    fn set_text(&mut self, slot: &str, template: Option<&str>) -> Result<(), Refusal> {
        /// They are kept outside the script's heap, at many times their size, and are searched for each text.
        const MAX_TEXTS_BYTES: usize = 1 << 20;
        const OVERHEAD_BYTES: usize = 256;
        let Context { model, skeleton, .. } = self.context;
        let slot = model.slots.find(slot).ok_or(Refusal::NoSuch("Slot"))?;
        if template.is_some() && skeleton.other_texts_bytes(slot, OVERHEAD_BYTES) > MAX_TEXTS_BYTES {
            return Err(Refusal::TooMuchText);
        }
        skeleton.set_text(slot, template);
        Ok(())
    }

    fn set_skin(&mut self, skin: Option<&str>) -> Result<(), Refusal> {
        let Context { model, shared, skeleton, .. } = &mut *self.context;
        let skin = skin.map(|skin| model.skins.find(skin).ok_or(Refusal::NoSuch("Skin"))).transpose()?;
        if skeleton.skins() != skin.as_slice() {
            if !shared.accounts.admit_skin_change() {
                return Err(Refusal::TooManySkins);
            }
            skeleton.set_skins(skin.as_slice());
        }
        Ok(())
    }

    fn emit_particles(&mut self, slot: &str, count: f64) -> Result<(), Refusal> {
        let slots = &self.context.model.slots;
        let emitter = slots.find(slot).and_then(|slot| slots[slot].emitter).ok_or(Refusal::NoSuch("Emitter"))?;
        self.context.skeleton.request_particles(emitter, count.min(u32::MAX.into()));
        Ok(())
    }

    fn state(&self, layer: Option<&str>) -> Result<Option<SharedStr>, Refusal> {
        let mut layers = self.context.definition.layers.iter().zip(&self.context.shared.accounts.states);
        match layers.find(|(each, _)| layer.is_none_or(|name| each.name == name)) {
            Some((layer, ActiveState::In(state))) => Ok(Some(layer.states.name(*state).clone())),
            None if layer.is_some() => Err(Refusal::NoSuch("Layer")),
            _ => Ok(None),
        }
    }

    fn pointer(&self) -> PointerState {
        self.context.shared.pointer
    }

    fn log(&mut self, message: &str) {
        let Context { model, shared, outlet, .. } = &mut *self.context;
        if shared.accounts.admit_log_line(model) {
            outlet.notices.log(model.scripts.label(self.script).display(), shared.strings.share(message));
        } else {
            outlet.notices.count_dropped();
        }
    }
}
