//! Puts what went wrong into words.

use std::ffi::CStr;

use ossein_core::Limits;
use ossein_state_machine::{Overrun, ScriptFault};
use rquickjs::{Ctx, Error, Result, Value};

use crate::realm::Realm;
use crate::source::Refused;
use crate::{engine, guards, json};

/// What stack traces call the script's code.
pub(crate) const SCRIPT_FILE: &CStr = c"<script>";

const STACK_OVERFLOW: &str = "RangeError: Maximum call stack size exceeded";

/// A failure of the engine itself.
pub(crate) fn from_engine(error: Error) -> ScriptFault {
    ScriptFault { message: format!("InternalError: {error}"), line: None, overrun: None }
}

pub(crate) fn from_source(Refused { message, line }: Refused) -> ScriptFault {
    ScriptFault { message: format!("SyntaxError: {message}"), line: Some(line), overrun: None }
}

pub(crate) fn too_long(limits: &Limits) -> ScriptFault {
    let message =
        format!("over the limit of {} bytes of code; raise Limits::script_source_bytes", limits.script_source_bytes);
    ScriptFault { message, line: None, overrun: Some(Overrun::Grave) }
}

/// Turns the end of a task into its outcome. This may run the script's getters, on what is left of the budget.
pub(crate) fn check<'js>(
    ctx: &Ctx<'js>,
    realm: &Realm<'js>,
    result: Result<()>,
) -> std::result::Result<(), ScriptFault> {
    match result {
        Ok(()) if realm.meter.settle().is_ok() => Ok(()),
        Ok(()) | Err(Error::Exception) => Err(from_thrown(realm, &ctx.catch())),
        Err(error) => Err(realm.meter.fault().unwrap_or_else(|| from_engine(error))),
    }
}

#[cold]
fn from_thrown<'js>(realm: &Realm<'js>, thrown: &Value<'js>) -> ScriptFault {
    let stack = thrown.is_error().then(|| engine::call(&realm.originals.stack, Some(thrown), []));
    let line = stack.and_then(|stack| line_in(&to_text(&or_discard(thrown.ctx(), stack)?)?));
    let message = if realm.meter.is_stopped() { None } else { describe(thrown) };
    if let Some(fault) = realm.meter.fault() {
        return ScriptFault { line, ..fault };
    }
    let limits = &realm.meter.limits;
    let mut message = message.unwrap_or_else(|| "an exception that cannot be written as text".into());
    let missing = message.strip_prefix("ReferenceError: ").and_then(|rest| rest.strip_suffix(" is not defined"));
    if let Some(name) = missing.filter(|name| guards::is_withheld(name)) {
        message = format!("ReferenceError: {name} is not available in a script");
    } else if message == STACK_OVERFLOW {
        let bytes = limits.script_stack_bytes;
        message +=
            &format!(" (over the thread's stack, or the limit of {bytes} bytes; raise Limits::script_stack_bytes)");
    }
    message.truncate(message.floor_char_boundary(limits.script_text_bytes));
    ScriptFault { message, line, overrun: None }
}

/// `KIND: TEXT` for what has a message, and otherwise the value as text.
fn describe(thrown: &Value<'_>) -> Option<String> {
    match property(thrown, "message") {
        Some(message) => Some(format!("{}: {message}", property(thrown, "name").as_deref().unwrap_or("Error"))),
        None => to_text(thrown),
    }
}

fn property(thrown: &Value<'_>, name: &str) -> Option<String> {
    let value: Value = or_discard(thrown.ctx(), thrown.as_object()?.get(name))?;
    if value.is_undefined() { None } else { to_text(&value) }
}

fn to_text(value: &Value<'_>) -> Option<String> {
    or_discard(value.ctx(), json::to_text(value)).map(|text| text.to_owned())
}

/// Drops an exception that arose while another was being described.
fn or_discard<T>(ctx: &Ctx<'_>, result: Result<T>) -> Option<T> {
    result.inspect_err(|_| drop(ctx.catch())).ok()
}

/// The innermost line of the script in a trace, whose frames read like `at onUpdate (<script>:3:7)`.
fn line_in(stack: &str) -> Option<u32> {
    let (_, position) = stack.split_once(SCRIPT_FILE.to_str().ok()?)?;
    position.split(':').nth(1)?.parse().ok().filter(|&line| line > 0)
}
