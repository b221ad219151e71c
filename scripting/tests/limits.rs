//! A script that goes too far is stopped, and can be called again.

mod support;

use std::cell::Cell;
use std::time::Duration;

use ossein_core::Limits;
use ossein_state_machine::{Call, ScriptFault};
use support::{Script, limits};

fn tight() -> Limits {
    let mut limits = limits();
    limits.script_call_polls = 20;
    limits.script_load_polls = 30;
    limits.script_heap_bytes = 512 << 10;
    limits
}

/// A clock that gains a millisecond each time that it is read.
fn ticking_clock() -> Duration {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    NOW.replace(NOW.get() + Duration::from_millis(1))
}

/// Runs `body` twice, and checks that it is stopped for good at the limit `field` and that the script lives on.
fn stopped(limits: &Limits, field: &str, body: &str) -> ScriptFault {
    let code = format!("var kept; function alive() {{ kept = null; ob.log([1]) }}\nfunction onStart() {{ {body} }}");
    let mut script = Script::within(limits, &code).unwrap();
    let [fault, again] = [(); 2].map(|()| script.fault(Call::Start));
    for fault in [&fault, &again] {
        assert!(fault.message.ends_with(&format!("raise Limits::{field})")), "{body}: {fault:?}");
    }
    assert!(script.world.heard.is_empty(), "{body}");
    assert_eq!(script.call(Call::Named("alive")), ["[1]"], "{body}");
    fault
}

#[test]
fn an_endless_call_is_stopped_at_its_line() {
    let fault = stopped(&tight(), "script_call_polls", "for (;;) Math.abs(1)");
    assert_eq!(
        fault.message,
        "InternalError: interrupted (over the budget of 20 polls; raise Limits::script_call_polls)"
    );
    assert_eq!(fault.line, Some(2));
}

#[test]
fn a_stop_cannot_be_caught() {
    for body in [
        "try { for (;;); } catch { ob.log('caught') } finally { ob.log('finally') }",
        "new Promise(() => { for (;;); }); ob.log('after')",
        "for (;;) new Promise(() => { for (;;); })",
        "for (;;) try { kept = { kept } } catch {}",
        "ob.log({ toJSON() { for (;;); } })",
    ] {
        stopped(&tight(), "script_call_polls", body);
    }
}

#[test]
fn describing_an_exception_is_within_the_budget() {
    for thrown in ["{ toString() { for (;;); } }", "new Proxy({}, { get() { for (;;); } })"] {
        stopped(&tight(), "script_call_polls", &format!("throw {thrown}"));
    }
}

#[test]
fn loading_has_a_budget_of_its_own() {
    let fault = Script::within(&tight(), "for (;;);").err().unwrap();
    assert!(fault.message.contains("30 polls; raise Limits::script_load_polls"), "{fault:?}");
}

#[test]
fn each_call_has_a_fresh_budget() {
    let mut script = Script::within(&tight(), "function onStart() { for (let i = 0; i < 50000; i++); }").unwrap();
    for _ in 0..20 {
        script.call(Call::Start);
    }
}

#[test]
fn the_clock_is_a_backstop() {
    let mut limits = limits();
    limits.script_clock = Some(ticking_clock);
    assert!(stopped(&limits, "script_call_time", "for (;;);").message.contains("16ms"));
    let fault = Script::within(&limits, "for (;;);").err().unwrap();
    assert!(fault.message.contains("50ms; raise Limits::script_load_time"), "{fault:?}");
}

#[test]
fn a_script_loads_however_long_the_clock_has_run() {
    let mut limits = limits();
    limits.script_clock = Some(|| Duration::from_secs(3600));
    assert_eq!(Script::within(&limits, "ob.log('here')").unwrap().world.heard, ["here"]);
}

#[test]
fn a_missing_hook_does_not_read_the_clock() {
    let mut limits = limits();
    limits.script_clock = Some(ticking_clock);
    let mut script = Script::within(&limits, "").unwrap();
    script.call(Call::Update(0.0));
    let before = ticking_clock();
    script.call(Call::Update(0.0));
    assert_eq!(ticking_clock() - before, Duration::from_millis(1));
}

#[test]
fn the_heap_is_limited() {
    for body in [
        "new ArrayBuffer(1e6)",
        "for (;;) kept = { kept }",
        "for (let list; ; ) list = { list }",
        "for (let list = {}; ; ) list = list.next = { list }",
        "ob.log(...Array(100).fill('x'.repeat(1e5)))",
    ] {
        stopped(&tight(), "script_heap_bytes", body);
    }
}

#[test]
fn the_stack_is_limited() {
    for body in [
        "onStart()",
        "ob.setBone('arm', { get x() { onStart() } })",
        "ob.log({ toJSON: onStart })",
        "Math.sin({ valueOf: onStart })",
        r"ob.input('\ud800'); onStart()",
    ] {
        stopped(&limits(), "script_stack_bytes", body);
    }
}

#[test]
fn a_limit_of_zero_allows_nothing() {
    let (mut no_heap, mut no_stack) = (limits(), limits());
    no_heap.script_heap_bytes = 0;
    no_stack.script_stack_bytes = 0;
    for limits in [no_heap, no_stack] {
        assert!(Script::within(&limits, "ob.log([])").is_err());
    }
}
