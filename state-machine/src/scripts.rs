//! Loading and calling script instances, and reporting their failures.

mod snapshot;

pub use snapshot::SavedScripts;

use std::sync::Arc;

use ossein_core::model::{Model, ScriptId};
use ossein_core::{Notice, ScriptError};
use ossein_particles::{Mulberry32, hash_name};

use crate::context::Context;
use crate::world::World;
use crate::{Call, Overrun, SavedScript, ScriptFault, ScriptHost, ScriptInstance};

/// A lean build that has no engine leaves out all that scripts could call.
const CAN_RUN: bool = ossein_core::built_with::TOOLS || cfg!(feature = "scripts");

pub(crate) struct Scripts {
    /// Without one, everything that mentions a script is skipped.
    host: Option<Arc<dyn ScriptHost>>,
    /// By script: the instance that the machine and its listeners share.
    shared: Vec<Option<Instance>>,
    /// The machine's own scripts that loaded. Only these get hooks.
    listed: Vec<ScriptId>,
    /// Gives each instance its own random numbers.
    seeds: Mulberry32,
    /// Each live engine holds a clone, so this counts them.
    census: Arc<()>,
}

pub(crate) struct Instance {
    script: ScriptId,
    /// Dropped, with its heap, once the script is suspended.
    engine: Option<(Box<dyn ScriptInstance>, Arc<()>)>,
}

impl Instance {
    /// Whether the call could do anything. It is true until the first such call has looked for the function.
    #[inline]
    pub(crate) fn has(&self, call: Call<'_>) -> bool {
        CAN_RUN && self.engine.as_ref().is_some_and(|(engine, _)| engine.has(call))
    }

    #[inline]
    pub(crate) fn call(&mut self, call: Call<'_>, context: &mut Context<'_>) {
        if self.has(call) {
            self.enter(call.name(), false, context, |engine, world| engine.call(call, world));
        }
    }

    /// Asks the script what it wants kept, and lets it change nothing. `None` if it is suspended or fails.
    pub(crate) fn save(&mut self, context: &mut Context<'_>) -> Option<SavedScript> {
        self.enter("onSave", true, context, |engine, world| engine.save(world))
    }

    /// Whether [`Self::restore`] would take this instance back to that moment. If not, use [`Scripts::revive`].
    pub(crate) fn can_restore(&self, saved: &SavedScript) -> bool {
        self.engine.as_ref().is_some_and(|(engine, _)| engine.can_restore(saved))
    }

    /// Hands back what was saved, and lets the script change nothing outside itself.
    pub(crate) fn restore(&mut self, saved: &SavedScript, context: &mut Context<'_>) {
        self.enter("onRestore", true, context, |engine, world| engine.restore(saved, world));
    }

    fn enter<R>(
        &mut self,
        hook: &str,
        is_read_only: bool,
        context: &mut Context<'_>,
        run: impl FnOnce(&mut dyn ScriptInstance, &mut World<'_, '_>) -> Result<R, ScriptFault>,
    ) -> Option<R> {
        let (engine, _) = self.engine.as_mut()?;
        let result =
            World { context, script: self.script, is_read_only }.account(Some(hook), |world| run(&mut **engine, world));
        self.engine.take_if(|_| context.shared.accounts.is_suspended(self.script));
        result
    }
}

impl World<'_, '_> {
    /// Runs the script if it may run, books what it spent, and reports how it failed.
    fn account<R>(&mut self, hook: Option<&str>, run: impl FnOnce(&mut Self) -> Result<R, ScriptFault>) -> Option<R> {
        let accounts = &mut self.context.shared.accounts;
        if accounts.is_suspended(self.script) {
            return None;
        }
        if accounts.is_frame_spent(self.context.model) {
            self.context.outlet.notices.count_dropped();
            return None;
        }
        accounts.frame.has_overrun = accounts.overruns[self.script] > 0;
        let before = accounts.frame.spent_steps;
        let result = run(self);
        let accounts = &mut self.context.shared.accounts;
        accounts.spend(self.script, accounts.frame.spent_steps.saturating_sub(before));
        result.map_err(|fault| self.report(hook, fault)).ok()
    }

    #[cold]
    fn report(&mut self, hook: Option<&str>, ScriptFault { mut message, line, overrun }: ScriptFault) {
        let Context { model, shared, outlet, .. } = &mut *self.context;
        let Some(script) = overrun.map_or(Some(self.script), |overrun| shared.accounts.blame(self.script, overrun))
        else {
            return outlet.notices.count_dropped();
        };
        let is_suspended = shared.accounts.is_suspended(script);
        if is_suspended {
            message.push_str("; the script is suspended");
        }
        let name = model.scripts.label(script).display().clone();
        let mut error = ScriptError::new(name, hook.map(Into::into), line.filter(|_| script == self.script), message);
        error.is_suspended = is_suspended;
        outlet.notices.push(Notice::ScriptError(error));
    }
}

impl Scripts {
    pub(crate) fn new(model: &Model, host: Option<Arc<dyn ScriptHost>>, seed: u32) -> Self {
        let shared = model.scripts.iter().map(|_| None).collect();
        Self { host, shared, listed: Vec::new(), seeds: Mulberry32::new(seed), census: Arc::default() }
    }

    /// Makes a new instance. A failure is reported, and remembered only if it is an overrun.
    pub(crate) fn load(&mut self, script: ScriptId, context: &mut Context<'_>) -> Option<Instance> {
        let id = &context.model.scripts.label(script).id;
        let seed = (self.seeds.unit() * f64::from(u32::MAX)) as u32 ^ hash_name(id);
        self.load_in(seed, &mut World { context, script, is_read_only: false })
    }

    /// Makes a new instance, starts it if `is_started`, and hands it what was saved. It changes nothing outside itself.
    pub(crate) fn revive(
        &self,
        script: ScriptId,
        is_started: bool,
        saved: &SavedScript,
        context: &mut Context<'_>,
    ) -> Option<Instance> {
        let mut instance = self.load_in(saved.seed, &mut World { context, script, is_read_only: true })?;
        if is_started {
            instance.enter(Call::Start.name(), true, context, |engine, world| engine.call(Call::Start, world));
        }
        instance.restore(saved, context);
        Some(instance)
    }

    fn load_in(&self, seed: u32, world: &mut World<'_, '_>) -> Option<Instance> {
        let (host, model, script) = (self.host.as_ref().filter(|_| CAN_RUN)?, world.context.model, world.script);
        let most = model.limits.script_instances;
        let engine = world.account(None, |world| {
            if Arc::strong_count(&self.census) <= most {
                return host.load(&model.scripts[script], seed, world);
            }
            let message = format!("over the limit of {most} script instances; raise Limits::script_instances");
            Err(ScriptFault { message, line: None, overrun: Some(Overrun::Call) })
        })?;
        Some(Instance { script, engine: Some((engine, self.census.clone())) })
    }

    /// Loads and starts the machine's own scripts, one after the other.
    pub(crate) fn start(&mut self, context: &mut Context<'_>) {
        for &script in &context.definition.scripts {
            if let Some(instance) = self.shared_instance(script, context) {
                instance.call(Call::Start, context);
                self.listed.push(script);
            }
        }
    }

    /// Whether any of the machine's own scripts [has](Instance::has) this hook.
    pub(crate) fn any_listed_has(&self, call: Call<'_>) -> bool {
        self.listed.iter().any(|&script| self.shared[script].as_ref().is_some_and(|instance| instance.has(call)))
    }

    /// Calls a hook of the machine's own scripts.
    #[inline(always)]
    pub(crate) fn call_listed(&mut self, call: Call<'_>, context: &mut Context<'_>) {
        for &script in &self.listed {
            self.shared[script].iter_mut().for_each(|instance| instance.call(call, context));
        }
    }

    /// Calls a function of a script's shared instance, which is loaded if need be.
    pub(crate) fn run(&mut self, script: ScriptId, function: &str, context: &mut Context<'_>) {
        if let Some(instance) = self.shared_instance(script, context) {
            instance.call(Call::Named(function), context);
        }
    }

    fn shared_instance(&mut self, script: ScriptId, context: &mut Context<'_>) -> Option<&mut Instance> {
        if self.shared[script].is_none() {
            self.shared[script] = self.load(script, context);
        }
        self.shared[script].as_mut()
    }
}
