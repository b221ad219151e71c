//! What the sandbox adds to JavaScript's globals, and what it changes in them.

mod date;
mod helpers;
mod math;
mod ob;

use std::rc::Rc;

use rquickjs::function::{IntoJsFunc, ParamRequirement, Params};
use rquickjs::{Ctx, Function, Result, Value};

use crate::engine::{self, Intrinsic};
use crate::meter::Meter;
use crate::source::Survey;

/// Adds the parts of the standard library that the code mentions. Each takes time and memory in every instance.
pub(crate) fn add_intrinsics(ctx: &Ctx<'_>, code: &str, survey: &Survey) -> Result<()> {
    let mentions = |words: &[&str]| words.iter().any(|word| code.contains(word));
    let wanted = [
        (Intrinsic::Date, mentions(&["Date"])),
        (Intrinsic::Json, mentions(&["JSON"])),
        (Intrinsic::MapSet, mentions(&["Map", "Set"])),
        (Intrinsic::RegExp, survey.has_patterns || mentions(&["RegExp", "match", "search", "Date"])),
        (Intrinsic::TypedArrays, mentions(&["8Array", "6Array", "2Array", "4Array", "ClampedArray", "ArrayBuffer"])),
    ];
    wanted.into_iter().filter(|&(_, is_wanted)| is_wanted).try_for_each(|(each, _)| engine::add_intrinsic(ctx, each))
}

pub(crate) fn install(ctx: &Ctx<'_>, meter: &Rc<Meter>, stack_bytes: usize) -> Result<()> {
    helpers::install(ctx, meter)?;
    math::install(ctx)?;
    ob::install(ctx)?;
    date::install(ctx, stack_bytes)
}

fn argument<'js>(params: &Params<'_, 'js>, index: usize) -> Value<'js> {
    params.arg(index).unwrap_or_else(|| Value::new_undefined(params.ctx().clone()))
}

/// A function that reads its arguments where they lie. `body` must hold no JavaScript values.
fn native<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    body: impl Fn(&Params<'_, 'js>) -> Result<Value<'js>> + 'static,
) -> Result<Function<'js>> {
    Function::new(ctx.clone(), Native(body))?.with_name(name)
}

struct Native<F>(F);

impl<'js, F: Fn(&Params<'_, 'js>) -> Result<Value<'js>>> IntoJsFunc<'js, ()> for Native<F> {
    fn param_requirements() -> ParamRequirement {
        ParamRequirement::any()
    }

    fn call(&self, params: Params<'_, 'js>) -> Result<Value<'js>> {
        self.0(&params)
    }
}
