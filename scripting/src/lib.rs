//! The JavaScript sandbox, built on QuickJS. Part of Ossein. `ossein` is the crate to depend on.
//!
//! A script sees most of ECMAScript's globals, and reaches the animation through one object, `ob`. It cannot reach the
//! host's files, network, clock or time zone, so the same seed and the same calls give the same results.

mod argument;
mod engine;
mod fault;
mod functions;
mod globals;
mod guards;
mod instance;
mod json;
mod loan;
mod meter;
mod prices;
mod realm;
mod record;
mod saving;
mod scratch;
mod source;

use ossein_core::Limits;
use ossein_state_machine::{ScriptFault, ScriptHost, ScriptInstance, ScriptWorld};

use crate::instance::Instance;

/// Runs each script in an engine of its own, within [`Limits`].
///
/// - A call that throws or passes a limit ends in a [`ScriptFault`]. What it had done stands, and the instance can be
///   called again.
/// - `Math.random` follows the seed. `Date` starts at the epoch, follows [`ScriptWorld::time`], and is in UTC.
/// - Work is counted and paid for before it is done, that of operators and built-ins too, so a script stops at the same
///   place on every run. What cannot be counted, such as `eval`, promises and BigInt, is left out.
///
/// ```
/// use ossein_core::Limits;
/// use ossein_scripting::Sandbox;
/// use ossein_state_machine::{Call, ScriptHost};
/// # #[path = "../tests/support/world.rs"] mod world;
/// # fn main() -> Result<(), ossein_state_machine::ScriptFault> {
/// # let mut world = world::World::default();
///
/// let code = "let age = 0; function onUpdate(dt) { ob.log('age', age += dt); }";
/// let mut script = Sandbox::new(&Limits::default()).load(code, 7, &mut world)?;
/// script.call(Call::Update(0.25), &mut world)?;
/// script.call(Call::Update(0.25), &mut world)?;
/// assert_eq!(world.heard, ["age 0.25", "age 0.5"]);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Sandbox {
    limits: Limits,
    is_metered: bool,
}

impl Sandbox {
    /// A sandbox whose scripts each keep to the `script_` fields of `limits`.
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), is_metered: true }
    }

    /// No sandbox at all: scripts run as they were written, on the engine's own built-ins, and can hang the thread. It
    /// is what `benches/metering.rs` compares with.
    #[doc(hidden)]
    pub fn unmetered(limits: &Limits) -> Self {
        Self { limits: limits.clone(), is_metered: false }
    }

    /// Compiles a script to see whether it is valid. None of it runs.
    pub fn compile(&self, code: &str) -> Result<(), ScriptFault> {
        instance::compile(code, self)
    }
}

impl ScriptHost for Sandbox {
    fn load(&self, code: &str, seed: u32, world: &mut dyn ScriptWorld) -> Result<Box<dyn ScriptInstance>, ScriptFault> {
        Ok(Box::new(Instance::load(code, seed, self, world)?))
    }
}
