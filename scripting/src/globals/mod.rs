//! What the sandbox adds to JavaScript's globals, and what it changes in them.

mod date;
mod math;
mod ob;

use rquickjs::function::{IntoJsFunc, ParamRequirement, Params};
use rquickjs::{Ctx, Function, Result, Value};

pub(crate) fn install(ctx: &Ctx<'_>) -> Result<()> {
    // It is not ECMAScript's, and its callbacks would never run.
    ctx.globals().remove("queueMicrotask")?;
    math::install(ctx)?;
    date::install(ctx)?;
    ob::install(ctx)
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
