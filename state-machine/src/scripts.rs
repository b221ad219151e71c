//! Loading and calling script instances, and reporting their failures.

use std::sync::Arc;

use ossein_core::model::{Model, ScriptId};
use ossein_core::{Notice, ScriptError, SharedStr};
use ossein_particles::{Mulberry32, hash_name};

use crate::context::Context;
use crate::world::World;
use crate::{Call, ScriptFault, ScriptHost, ScriptInstance};

pub(crate) struct Scripts {
    /// Without one, everything that mentions a script is skipped.
    host: Option<Arc<dyn ScriptHost>>,
    /// By script: the instance that the machine and its listeners share.
    shared: Vec<Option<Instance>>,
    /// The machine's own scripts that loaded. Only these get hooks.
    listed: Vec<ScriptId>,
    /// Gives each instance its own random numbers.
    seeds: Mulberry32,
}

pub(crate) struct Instance {
    script: ScriptId,
    instance: Box<dyn ScriptInstance>,
}

impl Instance {
    #[inline]
    pub(crate) fn call(&mut self, call: Call<'_>, context: &mut Context<'_>) {
        if let Err(fault) = self.instance.call(call, &mut World { context, script: self.script }) {
            report(self.script, Some(call.name().into()), fault, context);
        }
    }
}

fn report(script: ScriptId, hook: Option<SharedStr>, fault: ScriptFault, context: &mut Context<'_>) {
    let error =
        ScriptError::new(context.model.scripts.label(script).display().clone(), hook, fault.line, fault.message);
    context.outlet.notices.push(Notice::ScriptError(error));
}

impl Scripts {
    pub(crate) fn new(model: &Model, host: Option<Arc<dyn ScriptHost>>, seed: u32) -> Self {
        let shared = model.scripts.iter().map(|_| None).collect();
        Self { host, shared, listed: Vec::new(), seeds: Mulberry32::new(seed) }
    }

    /// Makes a new instance. A failure is reported, and not remembered.
    pub(crate) fn load(&mut self, script: ScriptId, context: &mut Context<'_>) -> Option<Instance> {
        let scripts = &context.model.scripts;
        let seed = (self.seeds.unit() * f64::from(u32::MAX)) as u32 ^ hash_name(&scripts.label(script).id);
        match self.host.as_ref()?.load(&scripts[script], seed, &mut World { context, script }) {
            Ok(instance) => Some(Instance { script, instance }),
            Err(fault) => {
                report(script, None, fault, context);
                None
            }
        }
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
