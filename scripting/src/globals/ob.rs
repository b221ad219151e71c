//! The `ob` object and `console`.
//!
//! Reading an argument can run script code that calls `ob` again, so each member reads them all before it takes the
//! world.

use ossein_core::Value as InputValue;
use ossein_state_machine::{NoSuchInput, Payload, ScriptWorld};
use rquickjs::function::Params;
use rquickjs::{Ctx, Exception, IntoJs, Object, Result, Value};

use super::native;
use crate::argument::Passed;
use crate::realm::Realm;
use crate::{engine, json};

type Member = for<'js> fn(&Request<'_, 'js>) -> Result<Value<'js>>;

/// Each member's name, and how many arguments it reads.
const MEMBERS: [(&str, usize, Member); 10] = [
    ("time", 0, time),
    ("input", 1, input),
    ("setInput", 2, set_input),
    ("fire", 1, fire),
    ("emit", 2, emit),
    ("bone", 1, bone),
    ("setBone", 2, set_bone),
    ("slot", 2, slot),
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
    for index in arity..params.len() {
        json::check(index as u32, &params.arg(index).unwrap_or_else(|| request.undefined()))?;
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
            passed => passed,
        })
    }

    fn ask<R>(&self, visit: impl FnOnce(&mut dyn ScriptWorld) -> R) -> Result<R> {
        let answer = if self.realm.budget.is_halted() { None } else { self.realm.world.with(visit) };
        answer.ok_or_else(|| Exception::throw_internal(self.ctx, "interrupted"))
    }

    /// Changes the world, for a member that returns nothing.
    fn tell(&self, visit: impl FnOnce(&mut dyn ScriptWorld)) -> Result<Value<'js>> {
        self.ask(visit).map(|()| self.undefined())
    }

    /// Changes an input, and throws if there is none of that name.
    fn tell_input(
        &self,
        input: &Passed<'js>,
        visit: impl FnOnce(&mut dyn ScriptWorld, &str) -> std::result::Result<(), NoSuchInput>,
    ) -> Result<Value<'js>> {
        if self.ask(|world| input.as_name().is_some_and(|name| visit(world, name).is_ok()))? {
            return Ok(self.undefined());
        }
        let mut message = self.realm.scratch.message();
        input.with_text(|name| {
            ["Input \"", name, "\" not found"].iter().try_for_each(|part| message.push(self.ctx, part))
        })?;
        Err(message.finish(|text| Exception::throw_message(self.ctx, text)))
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
        Some(InputValue::Text(text)) => text.as_str().into_js(ctx),
        Some(InputValue::Null) => Ok(Value::new_null(ctx.clone())),
        _ => Ok(request.undefined()),
    }
}

fn set_input<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let (input, value) = (request.argument(0)?, request.argument(1)?);
    request.tell_input(&input, |world, name| world.set_input(name, value.as_argument()))
}

fn fire<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    request.tell_input(&request.argument(0)?, |world, name| world.fire(name))
}

fn emit<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let event = request.argument(0)?;
    let [int, float, string] = request.realm.records.payload.read(1, request.params.arg(1), Passed::not_null)?;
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
    let values =
        request.realm.records.bone_override.read(1, request.params.arg(1), |value| json::finite(value.to_number()))?;
    let Some(bone) = bone.as_name() else { return Ok(request.undefined()) };
    request.tell(|world| world.set_bone(bone, values))
}

fn slot<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let slot = request.argument(0)?;
    let [color, attachment] = request.realm.records.slot_override.read(1, request.params.arg(1), Some)?;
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

fn pointer<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    request.realm.records.pointer(request.ask(|world| world.pointer())?)
}

fn log<'js>(request: &Request<'_, 'js>) -> Result<Value<'js>> {
    let ctx = request.ctx;
    let mut message = request.realm.scratch.message();
    for index in 0..request.params.len() {
        let mut value = request.params.arg(index).unwrap_or_else(|| request.undefined());
        if value.is_object() {
            // It may arrive as a string, as a date does.
            value = json::round_trip(index as u32, &value)?;
        }
        let text = value.as_string().map_or_else(|| json::stringify(&value), json::text)?;
        message.push(ctx, if index == 0 { "" } else { " " })?;
        message.push(ctx, &text)?;
    }
    request.tell(|world| message.finish(|text| world.log(text)))
}
