//! Which limit a script passed, and what that means for it.

use ossein_core::Limits;
use ossein_state_machine::{Overrun, ScriptFault};

use super::{Meter, Task};

/// A task that asks for this many times its budget at once gets no second chance.
const FAR_PAST: u64 = 4;

/// Nor does one that is late by this many times the time of a call, which by default is before it has taken 100 ms.
pub(super) const FAR_PAST_TIME: u32 = 3;

/// What the steps of a script that has overrun are divided by, if there is no clock.
pub(super) const PROBATION_DIVISOR: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    Steps,
    StepsByFar,
    FrameSteps,
    Time,
    TimeByFar,
    FrameTime,
    Text,
    Heap,
}

impl Meter {
    pub(super) fn refine(&self, limit: Limit) -> Limit {
        let (spent, budget) = (self.spent(), self.task_limits().0);
        match limit {
            Limit::Steps if spent / FAR_PAST > budget => Limit::StepsByFar,
            Limit::Steps if self.allowance.get() < budget => Limit::FrameSteps,
            _ => limit,
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.passed.get().is_some()
    }

    /// Says which limit stopped the task, if one did, and which field raises it.
    pub(crate) fn fault(&self) -> Option<ScriptFault> {
        let (limit, (steps, time)) = (self.passed.get()?, self.task_limits());
        let task = match self.task.get().unwrap_or_default() {
            Task::Read | Task::Load => "load",
            Task::Call => "call",
        };
        let Limits { script_frame_steps, script_frame_time, script_string_characters, script_heap_bytes, .. } =
            self.limits;
        let (what, field) = match limit {
            Limit::Steps | Limit::StepsByFar => {
                let cut = if self.is_on_probation.get() { ", a quarter since its first overrun" } else { "" };
                (format!("the budget of {steps} steps{cut}"), format!("{task}_steps"))
            }
            Limit::FrameSteps => (format!("its share of the frame's {script_frame_steps} steps"), "frame_steps".into()),
            Limit::Time | Limit::TimeByFar => (format!("the time limit of {time:?}"), format!("{task}_time")),
            Limit::FrameTime => (format!("the frame's time limit of {script_frame_time:?}"), "frame_time".into()),
            Limit::Text => (format!("{script_string_characters} characters in a string"), "string_characters".into()),
            Limit::Heap => (format!("the heap limit of {script_heap_bytes} bytes"), "heap_bytes".into()),
        };
        let surcharge = match (limit, self.weight()) {
            (Limit::Steps | Limit::StepsByFar | Limit::FrameSteps, weight @ 2..) => {
                format!(", where a string of {} characters made each count {weight} times", self.longest_text.get())
            }
            _ => String::new(),
        };
        let (exception, overrun) = match limit {
            Limit::Heap => ("out of memory", Overrun::Grave),
            Limit::StepsByFar | Limit::TimeByFar => ("interrupted", Overrun::Grave),
            Limit::FrameSteps => ("interrupted", Overrun::Frame),
            Limit::Steps | Limit::Time | Limit::FrameTime | Limit::Text => ("interrupted", Overrun::Call),
        };
        let message = format!("InternalError: {exception} (over {what}{surcharge}; raise Limits::script_{field})");
        Some(ScriptFault { message, line: None, overrun: Some(overrun) })
    }
}
