//! One loaded script, and the way into it.

use ossein_core::Limits;
use ossein_particles::Mulberry32;
use ossein_state_machine::{Call, SavedScript, ScriptFault, ScriptInstance, ScriptWorld};
use rquickjs::context::intrinsic::{Date, Eval, Json, MapSet, Promise, Proxy, RegExp, TypedArrays, WeakRef};
use rquickjs::{Context, Ctx, Exception, Function, Result, Runtime, Value};

use crate::budget::Task;
use crate::functions::Functions;
use crate::realm::Realm;
use crate::{engine, fault, globals, json};

type Intrinsics = (Date, Eval, Json, MapSet, Promise, Proxy, RegExp, TypedArrays, WeakRef);

pub(crate) struct Instance {
    context: Context,
    functions: Functions,
    seed: u32,
}

impl Instance {
    pub(crate) fn load(
        code: &str,
        seed: u32,
        limits: &Limits,
        world: &mut dyn ScriptWorld,
    ) -> std::result::Result<Self, ScriptFault> {
        let context = new_context(seed, limits).map_err(fault::from_engine)?;
        enter(&context, Task::Load, world, |ctx, _| engine::eval(ctx, code, fault::SCRIPT_FILE).map(drop))?;
        Ok(Self { context, functions: Functions::default(), seed })
    }
}

impl ScriptInstance for Instance {
    fn call(&mut self, call: Call<'_>, world: &mut dyn ScriptWorld) -> std::result::Result<(), ScriptFault> {
        if self.functions.is_known_to_lack(call.name()) {
            return Ok(());
        }
        enter(&self.context, Task::Call, world, |ctx, realm| match self.functions.find(ctx, realm, call.name())? {
            Some(function) => invoke(ctx, realm, &function, call).map(drop),
            None => Ok(()),
        })
    }

    fn has(&self, call: Call<'_>) -> bool {
        !self.functions.is_known_to_lack(call.name())
    }

    fn save(&mut self, world: &mut dyn ScriptWorld) -> std::result::Result<SavedScript, ScriptFault> {
        let mut saved = SavedScript { seed: self.seed, ..SavedScript::default() };
        enter(&self.context, Task::Call, world, |ctx, realm| {
            saved.random = realm.random.borrow().state();
            let json = save_hook(ctx, realm, &mut self.functions);
            // A run that is saved goes on like one that is not.
            realm.random.replace(Mulberry32::new(saved.random));
            json.map(|json| saved.json = json)
        })?;
        Ok(saved)
    }

    fn can_restore(&self, saved: &SavedScript) -> bool {
        saved.json.is_some() && saved.seed == self.seed && self.functions.is_known_to_have("onRestore")
    }

    fn restore(&mut self, saved: &SavedScript, world: &mut dyn ScriptWorld) -> std::result::Result<(), ScriptFault> {
        enter(&self.context, Task::Call, world, |ctx, realm| {
            let result = restore_hook(ctx, realm, &mut self.functions, saved.json.as_deref());
            realm.random.replace(Mulberry32::new(saved.random));
            result
        })
    }
}

fn save_hook<'js>(ctx: &Ctx<'js>, realm: &Realm<'js>, functions: &mut Functions) -> Result<Option<String>> {
    let hooks = (functions.find(ctx, realm, "onSave")?, functions.find(ctx, realm, "onRestore")?);
    let (Some(on_save), Some(_)) = hooks else { return Ok(None) };
    let json = json::stringify(&engine::call(&on_save, None, [])?)?;
    check_saved_size(ctx, realm, &json).map(|()| Some(json.to_owned()))
}

fn restore_hook<'js>(ctx: &Ctx<'js>, realm: &Realm<'js>, functions: &mut Functions, json: Option<&str>) -> Result<()> {
    let Some((json, on_restore)) = json.zip(functions.find(ctx, realm, "onRestore")?) else { return Ok(()) };
    check_saved_size(ctx, realm, json)?;
    let value = json::text(&rquickjs::String::from_str(ctx.clone(), json)?)?.parse_json(ctx)?;
    engine::call(&on_restore, None, [&value]).map(drop)
}

fn check_saved_size(ctx: &Ctx<'_>, realm: &Realm<'_>, json: &str) -> Result<()> {
    let most = realm.budget.limits.script_saved_bytes;
    if json.len() <= most {
        return Ok(());
    }
    Err(Exception::throw_range(ctx, &format!("over the limit of {most} saved bytes; raise Limits::script_saved_bytes")))
}

pub(crate) fn compile(code: &str, limits: &Limits) -> std::result::Result<(), ScriptFault> {
    new_context(0, limits).map_err(fault::from_engine)?.with(|ctx| {
        let realm = Realm::of(&ctx).map_err(fault::from_engine)?;
        realm.budget.start(&ctx, Task::Load);
        fault::check(&ctx, &realm.budget, engine::compile(&ctx, code, fault::SCRIPT_FILE))
    })
}

fn new_context(seed: u32, limits: &Limits) -> Result<Context> {
    // On WebAssembly the C allocator cannot tell the size of a block, so the heap limit would not hold.
    let runtime = if cfg!(target_family = "wasm") {
        Runtime::new_with_alloc(rquickjs::allocator::RustAllocator)?
    } else {
        Runtime::new()?
    };
    let context = Context::custom::<Intrinsics>(&runtime)?;
    context.with(|ctx| {
        Realm::install(&ctx, seed, limits)?;
        globals::install(&ctx)?;
        // Last, because installing polls too, and no budget has started that it could be measured against.
        engine::on_poll(&ctx, |ctx| Realm::of(ctx).is_ok_and(|realm| realm.budget.poll(ctx).is_break()));
        Result::Ok(())
    })?;
    Ok(context)
}

/// Runs script code under a fresh budget, with `world` behind `ob`.
fn enter(
    context: &Context,
    task: Task,
    world: &mut dyn ScriptWorld,
    run: impl for<'js> FnOnce(&Ctx<'js>, &Realm<'js>) -> Result<()>,
) -> std::result::Result<(), ScriptFault> {
    context.with(|ctx| {
        let realm = Realm::of(&ctx).map_err(fault::from_engine)?;
        realm.budget.start(&ctx, task);
        let outcome = realm.world.lend(world, || fault::check(&ctx, &realm.budget, run(&ctx, &realm)));
        realm.budget.discard_jobs(&ctx);
        outcome
    })
}

fn invoke<'js>(ctx: &Ctx<'js>, realm: &Realm<'js>, function: &Function<'js>, call: Call<'_>) -> Result<Value<'js>> {
    let argument = match call {
        Call::Start | Call::Named(_) => return engine::call(function, None, []),
        Call::Update(seconds) => json::number(ctx, seconds),
        Call::Pointer(sample) => realm.records.pointer_sample(sample)?,
        Call::Event(event) => realm.records.event(event)?,
    };
    engine::call(function, None, [&argument])
}
