//! Puts what went wrong into words.

use std::ffi::CStr;

use ossein_state_machine::ScriptFault;
use rquickjs::{Ctx, Error, Result, Value};

use crate::budget::{Budget, Overrun};
use crate::{engine, json};

/// What stack traces call the script's code.
pub(crate) const SCRIPT_FILE: &CStr = c"<script>";

const INTERRUPTED: &str = "InternalError: interrupted";
const OUT_OF_MEMORY: &str = "InternalError: out of memory";
const STACK_OVERFLOW: &str = "RangeError: Maximum call stack size exceeded";

/// A failure of the engine itself.
pub(crate) fn from_engine(error: Error) -> ScriptFault {
    ScriptFault { message: format!("InternalError: {error}"), line: None, overrun: None }
}

/// Turns the end of a task into its outcome. This may run the script's getters, on what is left of the budget.
pub(crate) fn check(ctx: &Ctx<'_>, budget: &Budget, result: Result<()>) -> std::result::Result<(), ScriptFault> {
    match (result, budget.overrun()) {
        (Ok(()), None) => Ok(()),
        // A built-in swallowed the interrupt.
        (Ok(()), Some(overrun)) => Err(past_limit(budget, overrun, None)),
        (Err(Error::Exception), _) => Err(budget.with_spare_heap(ctx, || from_thrown(ctx, budget, &ctx.catch()))),
        (Err(error), _) => Err(from_engine(error)),
    }
}

fn from_thrown(ctx: &Ctx<'_>, budget: &Budget, thrown: &Value<'_>) -> ScriptFault {
    let line = property(thrown, "stack").and_then(|stack| line_in(&stack));
    let message = describe(thrown).unwrap_or_else(|| "an exception that cannot be written as text".into());
    let overrun = budget.overrun().or_else(|| match message.as_str() {
        STACK_OVERFLOW => Some(Overrun::Stack),
        OUT_OF_MEMORY => Some(Overrun::Heap),
        // What the engine throws when it has no memory for the error, or for its message.
        "null" | "InternalError: " | "InternalError: Invalid error message" if budget.was_heap_full(ctx) => {
            Some(Overrun::Heap)
        }
        _ => None,
    });
    if overrun == Some(Overrun::Heap) {
        // The next collection may be due at a size that the limit never lets the heap reach.
        engine::collect(ctx);
    }
    match overrun {
        Some(overrun) => past_limit(budget, overrun, line),
        None => ScriptFault { message, line, overrun: None },
    }
}

fn past_limit(budget: &Budget, overrun: Overrun, line: Option<u32>) -> ScriptFault {
    let exception = match overrun {
        Overrun::Polls | Overrun::Time => INTERRUPTED,
        Overrun::Heap => OUT_OF_MEMORY,
        Overrun::Stack => STACK_OVERFLOW,
    };
    ScriptFault { message: format!("{exception} ({})", budget.explain(overrun)), line, overrun: None }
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
