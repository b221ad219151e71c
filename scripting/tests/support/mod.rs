//! Scripts to test with.

#![allow(dead_code, reason = "each test program uses a part")]

mod world;

use ossein_core::Limits;
use ossein_scripting::Sandbox;
use ossein_state_machine::{Call, FrameBudget, ScriptFault, ScriptHost, ScriptInstance};
pub(crate) use world::World;

/// The default limits without the clock, so that a busy machine fails no test.
pub(crate) fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.script_clock = None;
    limits
}

pub(crate) struct Script {
    pub(crate) instance: Box<dyn ScriptInstance>,
    pub(crate) world: World,
}

impl Script {
    pub(crate) fn new(code: &str) -> Self {
        Self::within(&limits(), code).unwrap()
    }

    pub(crate) fn within(limits: &Limits, code: &str) -> Result<Self, ScriptFault> {
        let mut world = World::default();
        Ok(Self { instance: Sandbox::new(limits).load(code, 1, &mut world)?, world })
    }

    /// What the world hears during a call that succeeds.
    pub(crate) fn call(&mut self, call: Call<'_>) -> Vec<String> {
        self.world.heard.clear();
        self.world.frame = FrameBudget::default();
        self.instance.call(call, &mut self.world).unwrap();
        self.world.heard.clone()
    }

    pub(crate) fn fault(&mut self, call: Call<'_>) -> ScriptFault {
        self.world.frame = FrameBudget::default();
        self.instance.call(call, &mut self.world).unwrap_err()
    }
}

/// What the world hears while `code` loads.
pub(crate) fn heard(code: &str) -> Vec<String> {
    Script::new(code).world.heard
}

/// The line that `ob.log` writes for these arguments.
pub(crate) fn logged(arguments: &str) -> String {
    heard(&format!("ob.log({arguments})")).concat()
}

pub(crate) fn load_fault(code: &str) -> ScriptFault {
    Script::within(&limits(), code).err().unwrap_or_else(|| panic!("{code} loaded"))
}
