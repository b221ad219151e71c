//! Holds a script to its limits.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Duration;

use ossein_core::Limits;
use rquickjs::Ctx;

use crate::engine;

/// Room beyond the heap limit for the sandbox's own work, which must succeed when the script has used all the rest.
const SPARE_HEAP_BYTES: usize = 64 << 10;

/// What a budget is for.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    Load,
    Call,
}

/// A limit that a script has passed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overrun {
    Polls,
    Time,
    Heap,
    Stack,
}

pub(crate) struct Budget {
    pub(crate) limits: Limits,
    task: Cell<Task>,
    polls: Cell<u32>,
    started: Cell<Duration>,
    overrun: Cell<Option<Overrun>>,
    is_halted: Cell<bool>,
}

impl Budget {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            task: Cell::new(Task::Load),
            polls: Cell::default(),
            started: Cell::default(),
            overrun: Cell::default(),
            is_halted: Cell::default(),
        }
    }

    pub(crate) fn start(&self, ctx: &Ctx<'_>, task: Task) {
        self.task.set(task);
        self.polls.set(0);
        self.started.set(self.now());
        self.overrun.set(None);
        self.resume(ctx);
    }

    /// Charges one poll, and halts the script if that was one too many or too late.
    pub(crate) fn poll(&self, ctx: &Ctx<'_>) -> ControlFlow<()> {
        let (polls, time) = self.allowance();
        self.polls.set(self.polls.get().saturating_add(1));
        let overrun = match self.overrun.get() {
            Some(earlier) => earlier,
            None if self.polls.get() > polls => Overrun::Polls,
            None if self.now().saturating_sub(self.started.get()) > time => Overrun::Time,
            None => return ControlFlow::Continue(()),
        };
        self.overrun.set(Some(overrun));
        self.halt(ctx);
        ControlFlow::Break(())
    }

    /// Why a poll stopped the task, if one did.
    pub(crate) fn overrun(&self) -> Option<Overrun> {
        self.overrun.get()
    }

    /// Whether the script must have no more effects.
    pub(crate) fn is_halted(&self) -> bool {
        self.is_halted.get()
    }

    pub(crate) fn with_spare_heap<R>(&self, ctx: &Ctx<'_>, run: impl FnOnce() -> R) -> R {
        self.resume(ctx);
        engine::set_heap_limit(ctx, self.limits.script_heap_bytes.saturating_add(SPARE_HEAP_BYTES));
        let result = run();
        self.resume(ctx);
        result
    }

    /// Whether the heap has lately been close to its limit.
    pub(crate) fn was_heap_full(&self, ctx: &Ctx<'_>) -> bool {
        engine::next_collection_bytes(ctx) >= self.limits.script_heap_bytes.saturating_sub(SPARE_HEAP_BYTES)
    }

    /// Empties the queue of promise jobs. The engine can only run them, so it runs them where they fail at once.
    pub(crate) fn discard_jobs(&self, ctx: &Ctx<'_>) {
        if engine::has_jobs(ctx) {
            self.halt(ctx);
            engine::run_jobs(ctx);
        }
    }

    /// Says which limit was passed, and which field raises it.
    pub(crate) fn explain(&self, overrun: Overrun) -> String {
        let (polls, time) = self.allowance();
        let task = match self.task.get() {
            Task::Load => "load",
            Task::Call => "call",
        };
        let Limits { script_heap_bytes: heap, script_stack_bytes: stack, .. } = self.limits;
        match overrun {
            Overrun::Polls => format!("over the budget of {polls} polls; raise Limits::script_{task}_polls"),
            Overrun::Time => format!("over the time limit of {time:?}; raise Limits::script_{task}_time"),
            Overrun::Heap => format!("over the heap limit of {heap} bytes; raise Limits::script_heap_bytes"),
            Overrun::Stack => format!("over the stack limit of {stack} bytes; raise Limits::script_stack_bytes"),
        }
    }

    /// Takes the stack away, so that no function can start even if a built-in swallows the interrupt.
    fn halt(&self, ctx: &Ctx<'_>) {
        self.is_halted.set(true);
        engine::set_stack_limit(ctx, 0);
        // Without memory for its uncatchable error, the engine would throw a `null` that can be caught.
        engine::set_heap_limit(ctx, self.limits.script_heap_bytes.saturating_add(2 * SPARE_HEAP_BYTES));
    }

    fn resume(&self, ctx: &Ctx<'_>) {
        self.is_halted.set(false);
        engine::set_stack_limit(ctx, self.limits.script_stack_bytes);
        engine::set_heap_limit(ctx, self.limits.script_heap_bytes);
    }

    fn allowance(&self) -> (u32, Duration) {
        match self.task.get() {
            Task::Load => (self.limits.script_load_polls, self.limits.script_load_time),
            Task::Call => (self.limits.script_call_polls, self.limits.script_call_time),
        }
    }

    /// Without a clock, time stands still.
    fn now(&self) -> Duration {
        self.limits.script_clock.map_or(Duration::ZERO, |clock| clock())
    }
}
