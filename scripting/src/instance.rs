//! One loaded script, and the way into it.

use std::rc::Rc;

use ossein_core::Limits;
use ossein_particles::Mulberry32;
use ossein_state_machine::{Call, FrameBudget, SavedScript, ScriptFault, ScriptInstance, ScriptWorld};
use rquickjs::context::intrinsic::Eval;
use rquickjs::{Context, Ctx, Result, Runtime, Value};

use crate::engine::{self, KeptPages, paid};
use crate::functions::Functions;
use crate::meter::{Meter, MeteredHeap, Task};
use crate::realm::Realm;
use crate::source::Survey;
use crate::{Sandbox, fault, globals, guards, json, prices, saving, source};

type Outcome<T = ()> = std::result::Result<T, ScriptFault>;

pub(crate) struct Instance {
    context: Context,
    functions: Functions,
    seed: u32,
}

impl Instance {
    pub(crate) fn load(code: &str, seed: u32, sandbox: &Sandbox, world: &mut dyn ScriptWorld) -> Outcome<Self> {
        let (context, code) = prepare(code, seed, sandbox, world.frame())?;
        enter(&context, Task::Load, world, |ctx, realm| {
            pay_to_compile(ctx, &realm.meter)?;
            paid(ctx, realm.meter.pay_cost(realm.meter.survey.top_level))?;
            engine::eval(ctx, &code, fault::SCRIPT_FILE)?;
            realm.pages.get_or_init(|| KeptPages::new(ctx));
            Ok(())
        })?;
        Ok(Self { context, functions: Functions::default(), seed })
    }
}

impl ScriptInstance for Instance {
    fn call(&mut self, call: Call<'_>, world: &mut dyn ScriptWorld) -> Outcome {
        enter(&self.context, Task::Call, world, |ctx, realm| match self.functions.find(ctx, realm, call.name())? {
            Some(function) => invoke(ctx, realm, &function, call).map(drop),
            None => Ok(()),
        })
    }

    fn has(&self, call: Call<'_>) -> bool {
        !self.functions.is_known_to_lack(call.name())
    }

    fn save(&mut self, world: &mut dyn ScriptWorld) -> Outcome<SavedScript> {
        let mut saved = SavedScript { seed: self.seed, ..SavedScript::default() };
        enter(&self.context, Task::Call, world, |ctx, realm| {
            saved.random = realm.random.borrow().state();
            let json = saving::save(ctx, realm, &mut self.functions);
            // A run that is saved goes on like one that is not.
            realm.random.replace(Mulberry32::new(saved.random));
            saved.prices = realm.meter.prices();
            json.map(|json| saved.json = json)
        })?;
        Ok(saved)
    }

    fn can_restore(&self, saved: &SavedScript) -> bool {
        let is_no_dearer = |ctx: Ctx<'_>| {
            Realm::of(&ctx)
                .is_ok_and(|realm| realm.meter.prices().iter().zip(&saved.prices).all(|(now, then)| now <= then))
        };
        saved.json.is_some()
            && saved.seed == self.seed
            && self.functions.is_known_to_have("onRestore")
            && self.context.with(is_no_dearer)
    }

    fn restore(&mut self, saved: &SavedScript, world: &mut dyn ScriptWorld) -> Outcome {
        enter(&self.context, Task::Call, world, |ctx, realm| {
            let result = saving::restore(ctx, realm, &mut self.functions, saved.json.as_deref());
            realm.random.replace(Mulberry32::new(saved.random));
            realm.meter.raise_prices(saved.prices);
            result
        })
    }
}

pub(crate) fn compile(code: &str, sandbox: &Sandbox) -> Outcome {
    let frame = &mut FrameBudget::default();
    let (context, code) = prepare(code, 0, sandbox, frame)?;
    context.with(|ctx| {
        let realm = Realm::of(&ctx).map_err(fault::from_engine)?;
        realm.meter.start(Task::Load, frame);
        let result = pay_to_compile(&ctx, &realm.meter).and_then(|()| engine::compile(&ctx, &code, fault::SCRIPT_FILE));
        fault::check(&ctx, &realm, result)
    })
}

/// Makes an engine for a script, and the code to run in it.
pub(crate) fn prepare(code: &str, seed: u32, sandbox: &Sandbox, frame: &mut FrameBudget) -> Outcome<(Context, String)> {
    let Sandbox { limits, is_metered } = sandbox;
    if code.len() > limits.script_source_bytes {
        return Err(fault::too_long(limits));
    }
    // Whether or not it then loads.
    frame.spent_steps = frame.spent_steps.saturating_add(prices::ENGINE + code.len() as u64);
    let stack_bytes = stack_bytes(limits);
    let (code, survey) = match is_metered {
        true => rewrite(code, stack_bytes, limits, frame)?,
        false => (code.into(), Survey::default()),
    };

    let meter = Rc::new(Meter::new(limits, survey));
    let new_context = || {
        let context = Context::custom::<Eval>(&Runtime::new_with_alloc(MeteredHeap(meter.clone()))?)?;
        context.with(|ctx| {
            engine::set_stack_limit(&ctx, stack_bytes);
            globals::add_intrinsics(&ctx, &code, &survey)?;
            Realm::install(&ctx, seed, &meter)?;
            globals::install(&ctx, &meter, stack_bytes)?;
            if *is_metered {
                guards::install(&ctx, &meter)?;
                engine::meter_polls(&ctx, &meter);
            }
            Ok::<_, rquickjs::Error>(())
        })?;
        Ok(context)
    };
    Ok((new_context().map_err(fault::from_engine)?, code))
}

/// Under a budget of its own, since a script that is then refused can be loaded again and again.
fn rewrite(code: &str, stack_bytes: usize, limits: &Limits, frame: &mut FrameBudget) -> Outcome<(String, Survey)> {
    let meter = Meter::new(limits, Survey::default());
    meter.start(Task::Read, frame);
    let rewritten = source::rewrite(code, stack_bytes, &meter).map_err(fault::from_source);
    let outcome = meter.fault().map_or(rewritten, Err);
    meter.finish(frame);
    outcome
}

fn pay_to_compile(ctx: &Ctx<'_>, meter: &Meter) -> Result<()> {
    paid(ctx, meter.pay_flat(meter.survey.compiling_steps).and_then(|()| meter.note_text(meter.survey.longest_token)))
}

/// The stack that a script may use from here: its limit, or less if the thread is short of it.
fn stack_bytes(limits: &Limits) -> usize {
    /// For what runs below the engine's last check, such as the world's side of a call to `ob`.
    const MARGIN_BYTES: usize = 48 << 10;
    #[cfg(not(target_family = "wasm"))]
    // On a stack that is not the thread's own, the answer is 0 or is huge.
    let left = stacker::remaining_stack().filter(|&left| left > 0);
    #[cfg(target_family = "wasm")]
    let left = None::<usize>;
    left.map_or(usize::MAX, |left| left.saturating_sub(MARGIN_BYTES)).min(limits.script_stack_bytes)
}

/// Runs script code under a fresh budget, with `world` behind `ob`.
fn enter(
    context: &Context,
    task: Task,
    world: &mut dyn ScriptWorld,
    run: impl for<'js> FnOnce(&Ctx<'js>, &Realm<'js>) -> Result<()>,
) -> Outcome {
    context.with(|ctx| {
        let realm = Realm::of(&ctx).map_err(fault::from_engine)?;
        engine::set_stack_limit(&ctx, stack_bytes(&realm.meter.limits));
        realm.meter.start(task, world.frame());
        let outcome = realm.world.lend(world, || {
            let result = paid(&ctx, realm.meter.pay_flat(prices::ENTRY)).and_then(|()| run(&ctx, &realm));
            fault::check(&ctx, &realm, result)
        });
        realm.meter.finish(world.frame());
        outcome
    })
}

fn invoke<'js>(ctx: &Ctx<'js>, realm: &Realm<'js>, function: &Value<'js>, call: Call<'_>) -> Result<Value<'js>> {
    let argument = match call {
        Call::Start | Call::Named(_) => return engine::call(function, None, []),
        Call::Update(seconds) => json::number(ctx, seconds),
        Call::Pointer(sample) => realm.records.pointer_sample(sample)?,
        Call::Event(event) => {
            let texts = [event.name(), event.id(), event.string(), event.animation().unwrap_or_default()];
            let texts = texts.into_iter().chain(event.record.audio.as_deref());
            paid(ctx, texts.map(str::len).try_for_each(|bytes| realm.meter.note_text(bytes)))?;
            realm.records.event(event)?
        }
    };
    engine::call(function, None, [&argument])
}
