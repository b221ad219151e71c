//! Lends a borrowed world to callbacks that outlive the borrow.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use ossein_state_machine::ScriptWorld;

type WorldPointer = NonNull<dyn ScriptWorld>;

/// Holds a world for the length of one call.
#[derive(Default)]
pub(crate) struct WorldLoan(Cell<Option<WorldPointer>>);

impl WorldLoan {
    /// Makes `world` available to [`WorldLoan::with`] while `run` runs.
    pub(crate) fn lend<R>(&self, world: &mut dyn ScriptWorld, run: impl FnOnce() -> R) -> R {
        // SAFETY: only the lifetime changes, and the pointer is taken back before the borrow ends, even on a panic.
        let world = unsafe { std::mem::transmute::<NonNull<dyn ScriptWorld + '_>, WorldPointer>(world.into()) };
        let _restore = Restore { loan: self, previous: self.0.replace(Some(world)) };
        run()
    }

    /// Calls `visit` with the world, unless none is lent or it is already in use.
    pub(crate) fn with<R>(&self, visit: impl FnOnce(&mut dyn ScriptWorld) -> R) -> Option<R> {
        let mut world = self.0.take()?;
        let _restore = Restore { loan: self, previous: Some(world) };
        // SAFETY: `lend` still holds the borrow, and the cell is empty meanwhile, so this is the only reference.
        Some(visit(unsafe { world.as_mut() }))
    }
}

struct Restore<'a> {
    loan: &'a WorldLoan,
    previous: Option<WorldPointer>,
}

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        self.loan.0.set(self.previous);
    }
}
