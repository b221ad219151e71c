//! The `ob` object and `console`.
//!
//! Reading an argument can run script code that calls `ob` again, so each member reads them all before it takes the
//! world.

use ossein_core::Value as InputValue;
use ossein_state_machine::{Payload, Refusal, ScriptWorld, SoundOptions};
use rquickjs::function::Params;
use rquickjs::{Ctx, Exception, IntoJs, Object, Result, Value};

use super::{argument, native};
use crate::argument::Passed;
use crate::engine::{self, paid};
use crate::json;
use crate::meter::Stop;
use crate::realm::Realm;
use crate::record::Record;

type Answer<T = ()> = std::result::Result<T, Refusal>;
type Member = for<'js> fn(&Request<'_, 'js>) -> Result<Value<'js>>;

/// Each member's name, and how many arguments it reads.
const MEMBERS: [(&str, usize, Member); 18] = [
    ("time", 0, time),
    ("input", 1, input),
    ("setInput", 2, set_input),
    ("fire", 1, fire),
    ("emit", 2, emit),
    ("bone", 1, bone),
    ("setBone", 2, set_bone),
    ("slot", 2, slot),
    ("releaseBone", 1, release_bone),
    ("releaseSlot", 1, release_slot),
    ("playSound", 2, play_sound),
    ("stopSound", 2, stop_sound),
    ("setText", 2, set_text),
    ("setSkin", 1, set_skin),
    ("emitParticles", 2, emit_particles),
    ("state", 1, state),
    ("pointer", 0, pointer),
    ("log", usize::MAX, log),
];

/// Only code can declare a constant, which is what makes a second declaration a syntax error.
const DECLARATIONS: &str = "const ob = Object.freeze(__ob), console = { log: ob.log }; delete __ob;";

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let ob = Object::new(ctx.clone())?;
    for (name, arity, member) in MEMBERS {
        ob.set(name, native(ctx, name, move |params| dispatch(params, arity, member))?)?;
    }
    ctx.globals().set("__ob", ob)?;
    engine::eval(ctx, DECLARATIONS, c"<ob>").map(drop)
}

fn dispatch<'js>(params: &Params<'_, 'js>, arity: usize, member: Member) -> Result<Value<'js>> {
    let ctx = params.ctx();
    let request = Request { ctx, params, realm: &*Realm::of(ctx)? };
    paid(ctx, request.realm.meter.pay_for_ob(params.len()))?;
    for index in arity..params.len() {
        json::check(index as u32, &argument(params, index))?;
    }
    member(&request)
}

/// One call from a script to a member.
struct Request<'a, 'js> {
    ctx: &'a Ctx<'js>,
    params: &'a Params<'a, 'js>,
    realm: &'a Realm<'js>,
}

impl<'js> Request<'_, 'js> {
    /// The argument at `index`. Arguments travel as an array, where what would vanish becomes null.
    fn argument(&self, index: usize) -> Result<Passed<'js>> {
        let Some(value) = self.params.arg(index) else { return Ok(Passed::Absent) };
        Ok(match Passed::new(index as u32, &value)? {
            Passed::Absent => Passed::Null,
            passed => self.within_limit(passed)?,
        })
    }

    /// The properties of the second argument.
    fn options<T, const N: usize>(
        &self,
        record: &Record<'js, N>,
        convert: impl Fn(Passed<'js>) -> Option<T>,
    ) -> Result<[Option<T>; N]> {
        record.read(&self.realm.meter, 1, self.params.arg(1), convert)
    }

    #[inline(always)]
    fn within_limit(&self, passed: Passed<'js>) -> Result<Passed<'js>> {
        let most = self.realm.meter.limits.script_text_bytes;
        if !matches!(&passed, Passed::Text(text) | Passed::Composite(text) if text.len() > most) {
            return Ok(passed);
        }
        Err(self.too_long(most))
    }

    #[cold]
    fn too_long(&self, most: usize) -> rquickjs::Error {
        let message = format!("over the limit of {most} bytes of text; raise Limits::script_text_bytes");
        Exception::throw_range(self.ctx, &message)
    }

    /// A string for the script.
    fn text(&self, text: &str) -> Result<Value<'js>> {
        let text = text.into_js(self.ctx)?;
        self.realm.measure(&text).map(|()| text)
    }

    fn ask<R>(&self, visit: impl FnOnce(&mut dyn ScriptWorld) -> R) -> Result<R> {
        let answer = if self.realm.meter.is_stopped() { None } else { self.realm.world.with(visit) };
        paid(self.ctx, answer.ok_or(Stop))
    }

    /// Changes the world, for a member that returns nothing.
    fn tell(&self, visit: impl FnOnce(&mut dyn ScriptWorld)) -> Result<Value<'js>> {
        self.ask(|world| (!world.is_read_only()).then(|| visit(world))).map(|_| self.undefined())
    }

    /// Changes what the first argument names, and throws if the world refuses.
    fn tell_about(
        &self,
        kind: &'static str,
        name: &Passed<'js>,
        visit: impl FnOnce(&mut dyn ScriptWorld, &str) -> Answer,
    ) -> Result<Value<'js>> {
        let mut answer = Ok(());
        self.tell(|world| answer = name.as_name().map_or(Err(Refusal::NoSuch(kind)), |name| visit(world, name)))?;
        self.or_throw(name, answer).map(|()| self.undefined())
    }

    fn or_throw<T>(&self, name: &Passed<'js>, answer: Answer<T>) -> Result<T> {
        let kind = match answer {
            Ok(value) => return Ok(value),
            Err(Refusal::NoSuch(kind)) => kind,
            Err(Refusal::TooManySkins) => {
                return Err(Exception::throw_range(self.ctx, "the skin was changed too often in one frame"));
            }
            Err(Refusal::TooMuchText) => return Err(Exception::throw_range(self.ctx, "too much text is set")),
        };
        let mut message = self.realm.scratch.message();
        name.with_text(|name| [kind, " \"", name, "\" not found"].iter().for_each(|part| message.push(part)));
        Err(message.finish(|text| Exception::throw_message(self.ctx, text)))
    }

    /// The argument at `index`, unless it is null or absent.
    fn optional(&self, index: usize) -> Result<Option<Passed<'js>>> {
        Ok(self.argument(index)?.not_null().filter(|passed| !matches!(passed, Passed::Absent)))
    }

    fn optional_number(&self, index: usize) -> Result<Option<f64>> {
        Ok(self.optional(index)?.and_then(|passed| json::finite(passed.to_number())))
    }

    fn undefined(&self) -> Value<'js> {
        Value::new_undefined(self.ctx.clone())
    }
}

fn time<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    Ok(json::number(request.ctx, request.ask(|world| world.time())?))
}

fn input<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let (ctx, input) = (request.ctx, request.argument(0)?);
    match request.ask(|world| world.input(input.as_name()?).cloned())? {
        Some(InputValue::Bool(flag)) => Ok(Value::new_bool(ctx.clone(), flag)),
        Some(InputValue::Number(number)) => Ok(json::number(ctx, number)),
        Some(InputValue::Text(text)) => request.text(&text),
        Some(InputValue::Null) => Ok(Value::new_null(ctx.clone())),
        _ => Ok(request.undefined()),
    }
}

fn set_input<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let (input, value) = (request.argument(0)?, request.argument(1)?);
    request.tell_about("Input", &input, |world, name| world.set_input(name, value.as_argument()))
}

fn fire<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    request.tell_about("Input", &request.argument(0)?, |world, name| world.fire(name))
}

fn emit<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let event = request.argument(0)?;
    let [int, float, string] = request.options(&request.realm.records.payload, Passed::not_null)?;
    let string = string.map(|string| request.within_limit(string)).transpose()?;
    let [int, float] = [int, float].map(|number| number.as_ref().map(Passed::to_number));
    let emit = |string: Option<&str>| {
        event.with_text(|event| request.tell(|world| world.emit(event, Payload { int, float, string })))
    };
    string.map_or_else(|| emit(None), |string| string.with_text(|text| emit(Some(text))))
}

fn bone<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let bone = request.argument(0)?;
    match request.ask(|world| world.bone(bone.as_name()?))? {
        Some((local, world)) => request.realm.records.bone(local, world),
        None => Ok(Value::new_null(request.ctx.clone())),
    }
}

fn set_bone<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let bone = request.argument(0)?;
    // Text that is not a number is left out, since NaN would spoil the pose for good.
    let values = request.options(&request.realm.records.bone_override, |value| json::finite(value.to_number()))?;
    let Some(bone) = bone.as_name() else { return Ok(request.undefined()) };
    request.tell(|world| world.set_bone(bone, values))
}

fn slot<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let slot = request.argument(0)?;
    let [color, attachment] = request.options(&request.realm.records.slot_override, Some)?;
    let attachment = attachment.map(|key| request.within_limit(key)).transpose()?;
    let Some(slot) = slot.as_name() else { return Ok(request.undefined()) };
    request.tell(|world| {
        if let Some(color) = &color {
            world.set_slot_color(slot, color.as_name().filter(|hex| !hex.is_empty()));
        }
        if let Some(attachment) = &attachment {
            world.set_slot_attachment(slot, attachment.as_name());
        }
    })
}

fn release_bone<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let bone = request.argument(0)?;
    request.tell(|world| bone.as_name().into_iter().for_each(|bone| world.release_bone(bone)))
}

fn release_slot<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let slot = request.argument(0)?;
    request.tell(|world| slot.as_name().into_iter().for_each(|slot| world.release_slot(slot)))
}

fn play_sound<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let sound = request.argument(0)?;
    let number = |value: Passed<'js>| json::finite(value.not_null()?.to_number());
    let [volume, rate, pan] = request.options(&request.realm.records.sound_options, number)?;
    request.tell_about("Sound", &sound, |world, name| world.play_sound(name, SoundOptions { volume, rate, pan }))
}

fn stop_sound<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let (sound, fade_seconds) = (request.argument(0)?, request.optional_number(1)?);
    request.tell_about("Sound", &sound, |world, name| world.stop_sound(name, fade_seconds))
}

fn set_text<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let (slot, template) = (request.argument(0)?, request.optional(1)?);
    // Each brace of a template looks for its partner.
    let bytes = template.as_ref().map_or(0, |template| template.with_text(str::len)) as u64;
    paid(request.ctx, request.realm.meter.pay_flat(bytes + bytes * bytes / 128))?;
    request.tell_about("Slot", &slot, |world, name| match template {
        Some(template) => template.with_text(|template| world.set_text(name, Some(template))),
        None => world.set_text(name, None),
    })
}

fn set_skin<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let skin = request.optional(0)?;
    let (name, is_bare) = skin.map_or((Passed::Null, true), |name| (name, false));
    let mut answer = Ok(());
    request.tell(|world| answer = name.with_text(|name| world.set_skin((!is_bare).then_some(name))))?;
    request.or_throw(&name, answer).map(|()| request.undefined())
}

fn emit_particles<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let (slot, count) = (request.argument(0)?, request.optional_number(1)?);
    request.tell_about("Emitter", &slot, |world, name| world.emit_particles(name, count.unwrap_or(1.0)))
}

fn state<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let layer = request.optional(0)?;
    let answer = request.ask(|world| match &layer {
        Some(layer) => layer.with_text(|name| world.state(Some(name))),
        None => world.state(None),
    })?;
    match request.or_throw(&layer.unwrap_or(Passed::Null), answer)? {
        Some(state) => request.text(&state),
        None => Ok(Value::new_null(request.ctx.clone())),
    }
}

fn pointer<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    request.realm.records.pointer(request.ask(|world| world.pointer())?)
}

fn log<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let mut message = request.realm.scratch.message();
    for index in 0..request.params.len() {
        let mut value = argument(request.params, index);
        if value.is_object() {
            // It may arrive as a string, as a date does.
            value = json::round_trip(index as u32, &value)?;
        }
        let text = value.as_string().map_or_else(|| json::stringify(&value), json::text)?;
        message.push(if index == 0 { "" } else { " " });
        message.push(&text);
    }
    request.tell(|world| message.finish(|text| world.log(text)))
}
