//! Counts a script's work, and says when it must stop.
//!
//! Work is paid for before it is done, in [steps](crate::prices): by the script's own [rewritten](crate::source) code,
//! by the [guards](crate::guards) on built-ins, and by `ob`. Those counts depend on nothing but the script's
//! arguments and its prices. The [heap](self::heap) and the engine's polls catch the loops that the engine runs by
//! itself, and add nothing to the bill of ordinary code.

mod heap;
mod verdict;

use std::cell::Cell;
use std::time::Duration;

use ossein_core::Limits;
use ossein_state_machine::FrameBudget;

pub(crate) use self::heap::MeteredHeap;
pub(crate) use self::verdict::Limit;
use crate::engine::Collector;
use crate::prices;
use crate::source::{Cost, Survey};

/// The clock is read this often, so a call of an ordinary size is never at the mercy of a busy machine.
const STEPS_BETWEEN_READINGS: u64 = 1 << 15;

/// The same goes for a frame of fewer steps than this.
const UNTIMED_FRAME_STEPS: u64 = 1 << 19;

/// The branches and calls between two of the engine's polls.
const POLL_EVENTS: u64 = 10_000;

/// The exceptions that still get a trace once a task is stopped. The one that ends it needs its line.
const LATE_TRACES: u8 = 4;

/// What a budget is for.
#[derive(Clone, Copy, Default)]
pub(crate) enum Task {
    /// Rewriting the source. It is not timed, since it is Rust and so far slower in a host's debug build.
    Read,
    #[default]
    Load,
    Call,
}

/// The script has passed a limit, and must do no more.
pub(crate) struct Stop;

pub(crate) type Payment = Result<(), Stop>;

#[derive(Default)]
pub(crate) struct Meter {
    pub(crate) limits: Limits,
    pub(crate) survey: Survey,

    /// The characters in the longest string that the script has had, which no step can read more of.
    longest_text: Cell<u32>,
    /// A power of two that no object's table of properties is larger than.
    widest_block: Cell<u32>,

    /// `None` between tasks.
    task: Cell<Option<Task>>,
    allowance: Cell<u64>,
    extra_ob_steps: Cell<u64>,
    is_on_probation: Cell<bool>,
    /// Each counts as many times as [`Self::weight`] says, even if it was paid while that was less.
    steps: Cell<u64>,
    /// For work whose size is known.
    flat_steps: Cell<u64>,
    /// What may be spent before the next look at the limits.
    checkpoint: Cell<u64>,
    started: Cell<Option<Duration>>,
    passed: Cell<Option<Limit>>,
    late_exceptions: Cell<u8>,

    /// The steps that have been paid and not yet set against a poll, less those of this task.
    poll_credit: Cell<i64>,
    was_paid_late: Cell<bool>,
    /// While a regular expression runs: the price of a poll, and whether the next is paid for already.
    matching: Cell<Option<(u64, bool)>>,

    heap_bytes: Cell<usize>,
    /// The size that the heap's growth in this task is measured from.
    heap_base: Cell<usize>,
    pub(crate) collector: Collector,
}

impl Meter {
    pub(crate) fn new(limits: &Limits, survey: Survey) -> Self {
        let meter = Self { limits: limits.clone(), survey, ..Self::default() };
        meter.raise_prices([0, heap::LEAST_WIDEST_BLOCK]);
        meter.poll_credit.set(POLL_EVENTS as i64);
        meter.idle();
        meter
    }

    /// For Ossein's own code. Outside a task, every payment succeeds.
    pub(crate) fn unlimited() -> Self {
        Self::new(&Limits::default(), Survey::default())
    }

    /// Gives a task its budget, or half of what is left of the frame's if that is less.
    pub(crate) fn start(&self, task: Task, frame: &mut FrameBudget) {
        let left = self.limits.script_frame_steps.saturating_sub(frame.spent_steps);
        self.task.set(Some(task));
        // With no clock to cut them short, each of a script's overruns could otherwise be a stall.
        self.is_on_probation.set(frame.has_overrun && self.limits.script_clock.is_none());
        self.allowance.set(self.task_limits().0.min(left / 2));
        self.checkpoint.set(self.allowance.get().min(STEPS_BETWEEN_READINGS));
        self.heap_base.set(self.heap_bytes.get());
        self.extra_ob_steps.set(frame.extra_ob_steps);
        let is_timed = frame.spent_steps > UNTIMED_FRAME_STEPS || frame.started.is_some();
        if let Some(now) = self.limits.script_clock.filter(|_| is_timed).map(|now| now())
            && now.saturating_sub(*frame.started.get_or_insert(now)) > self.limits.script_frame_time
        {
            self.stop(Limit::FrameTime);
        }
    }

    /// Takes a last look at the clock, if the task was long enough for a first.
    pub(crate) fn settle(&self) -> Payment {
        if self.started.get().is_some() || self.is_stopped() { self.check_limits() } else { Ok(()) }
    }

    /// Books the task to the frame. What was refused was not done, unless it was a poll that asked for it; even then, a
    /// little is left for the other scripts.
    pub(crate) fn finish(&self, frame: &mut FrameBudget) {
        let left = self.limits.script_frame_steps.saturating_sub(frame.spent_steps);
        if matches!(self.passed.get(), Some(Limit::Time | Limit::TimeByFar)) {
            frame.started = frame.started.or(self.started.get());
        }
        let most = if self.was_paid_late.take() { left - left / 1024 } else { self.allowance.get() };
        frame.spent_steps = match self.passed.get() {
            Some(Limit::FrameTime) => self.limits.script_frame_steps,
            _ => frame.spent_steps.saturating_add(self.spent().min(most)),
        };
        self.poll_credit.set(self.credit().min(2 * POLL_EVENTS as i64));
        self.collector.resume();
        self.idle();
    }

    fn idle(&self) {
        self.task.set(None);
        self.steps.set(0);
        self.flat_steps.set(0);
        self.allowance.set(u64::MAX);
        self.checkpoint.set(u64::MAX);
        self.started.set(None);
        self.passed.set(None);
        self.late_exceptions.set(0);
    }

    /// Pays for steps that may each read a string.
    #[inline]
    pub(crate) fn pay(&self, steps: u64) -> Payment {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.check()
    }

    #[inline]
    pub(crate) fn pay_flat(&self, steps: u64) -> Payment {
        self.flat_steps.set(self.flat_steps.get().saturating_add(steps));
        self.check()
    }

    /// Pays for going through all the properties of an object, this many times.
    #[inline]
    pub(crate) fn pay_scans(&self, scans: u64) -> Payment {
        self.pay_flat(scans.saturating_mul(u64::from(self.widest_block.get()) / prices::BYTES_SCANNED_IN_A_STEP))
    }

    #[inline]
    pub(crate) fn pay_for_ob(&self, arguments: usize) -> Payment {
        self.pay(prices::OB_CALL + self.extra_ob_steps.get() + arguments as u64 * prices::NUMBER_TO_TEXT)
    }

    pub(crate) fn pay_cost(&self, cost: Cost) -> Payment {
        self.pay_scans(cost.scans).and_then(|()| self.pay(cost.steps))
    }

    /// Returns whether the exception may have a trace. It cannot be refused, and a built-in that loops can make
    /// thousands more before the next poll stops it.
    pub(crate) fn pay_for_exception(&self) -> bool {
        if self.pay_cost(prices::exception(self.survey.tokens)).is_err() {
            self.late_exceptions.update(|count| count.saturating_add(1));
        }
        self.late_exceptions.get() <= LATE_TRACES
    }

    /// Must be told of each string that may be longer than all before it, before the script can keep it.
    #[inline]
    pub(crate) fn note_text(&self, characters: usize) -> Payment {
        if characters <= self.longest_text.get() as usize {
            return Ok(());
        }
        if characters > self.limits.script_string_characters {
            return Err(self.stop(Limit::Text));
        }
        self.longest_text.set(characters.try_into().unwrap_or(u32::MAX));
        self.check()
    }

    /// The engine has made [`POLL_EVENTS`] branches and calls. The script's own were paid for at a step or more each,
    /// so only those of a built-in that loops are left to pay.
    pub(crate) fn poll(&self) -> Payment {
        if let Some((price, is_paid)) = self.matching.get() {
            self.matching.set(Some((price, false)));
            return self.pay_flat(if is_paid { 0 } else { price });
        }
        let unpaid = (POLL_EVENTS as i64 - self.credit()).max(0) as u64;
        let credit = (self.credit() - POLL_EVENTS as i64).max(0);
        // One payment may cover a long loop, which the clock should still be able to end.
        if self.started.get().is_some() {
            self.checkpoint.set(0);
        }
        let payment = self.pay(unpaid * prices::NUMBER_TO_TEXT);
        self.poll_credit.set(credit - self.counted_steps());
        self.was_paid_late.set(self.was_paid_late.get() || unpaid > 0);
        payment
    }

    /// Runs a regular expression, whose polls have a price of their own. It may finish before its first.
    pub(crate) fn while_matching<R>(&self, poll_price: u64, run: impl FnOnce() -> R) -> Result<R, Stop> {
        self.pay_flat(poll_price)?;
        let outer = self.matching.replace(Some((poll_price, true)));
        let result = run();
        self.matching.set(outer);
        Ok(result)
    }

    pub(crate) fn prices(&self) -> [u32; 2] {
        [self.weight() as u32, self.widest_block.get()]
    }

    /// Takes what [`Self::prices`] gave. A price never falls, since the script may still have what raised it.
    pub(crate) fn raise_prices(&self, [weight, widest_block]: [u32; 2]) {
        let characters = weight.saturating_sub(1).saturating_mul(prices::CHARACTERS_IN_A_STEP as u32);
        self.longest_text.update(|longest| longest.max(characters));
        self.widest_block.update(|widest| widest.max(widest_block));
    }

    #[inline]
    fn weight(&self) -> u64 {
        1 + u64::from(self.longest_text.get()) / prices::CHARACTERS_IN_A_STEP
    }

    #[inline]
    fn spent(&self) -> u64 {
        self.steps.get().saturating_mul(self.weight()).saturating_add(self.flat_steps.get())
    }

    fn counted_steps(&self) -> i64 {
        self.steps.get().min(1 << 60) as i64
    }

    fn credit(&self) -> i64 {
        self.poll_credit.get() + self.counted_steps()
    }

    #[inline]
    fn check(&self) -> Payment {
        if self.spent() < self.checkpoint.get() { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    fn check_limits(&self) -> Payment {
        if self.passed.get().is_some() || self.spent() > self.allowance.get() {
            return Err(self.stop(Limit::Steps));
        }
        if let Some(now) = self.limits.script_clock.map(|now| now()) {
            let started = self.started.get().unwrap_or(now);
            self.started.set(Some(started));
            let (taken, limit) = (now.saturating_sub(started), self.task_limits().1);
            if taken > limit {
                let is_far = (taken - limit) / verdict::FAR_PAST_TIME > self.limits.script_call_time;
                return Err(self.stop(if is_far { Limit::TimeByFar } else { Limit::Time }));
            }
        }
        self.checkpoint.set(self.allowance.get().min(self.spent().saturating_add(STEPS_BETWEEN_READINGS)));
        Ok(())
    }

    /// From here on, every payment fails.
    fn stop(&self, limit: Limit) -> Stop {
        self.passed.update(|first| first.or_else(|| Some(self.refine(limit))));
        self.checkpoint.set(0);
        Stop
    }

    fn task_limits(&self) -> (u64, Duration) {
        let (steps, time) = match self.task.get().unwrap_or_default() {
            Task::Read => (self.limits.script_load_steps, Duration::MAX),
            Task::Load => (self.limits.script_load_steps, self.limits.script_load_time),
            Task::Call => (self.limits.script_call_steps, self.limits.script_call_time),
        };
        (if self.is_on_probation.get() { steps / verdict::PROBATION_DIVISOR } else { steps }, time)
    }
}
