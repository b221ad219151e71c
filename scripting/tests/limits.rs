//! Where a script is stopped, and what it is told. `tests/runaways.js` has the scripts that try not to be.

mod support;

use std::cell::Cell;
use std::time::Duration;

use ossein_core::Limits;
use ossein_scripting::Sandbox;
use ossein_state_machine::{Call, Overrun, ScriptHost};
use support::{Script, World, limits, load_fault};

fn tight() -> Limits {
    let mut limits = limits();
    (limits.script_call_steps, limits.script_load_steps) = (50_000, 60_000);
    limits.script_heap_bytes = 512 << 10;
    limits
}

/// A clock that gains a millisecond each time that it is read.
fn ticking_clock() -> Duration {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    NOW.replace(NOW.get() + Duration::from_millis(1))
}

fn timed() -> Limits {
    let mut limits = limits();
    limits.script_clock = Some(ticking_clock);
    limits
}

#[test]
fn an_endless_call_is_stopped_at_its_line_and_the_script_lives_on() {
    let code = "const alive = () => ob.log(1)\nfunction onStart() { try { for (;;) Math.abs(1) } finally { alive() } }";
    let mut script = Script::within(&tight(), code).unwrap();
    let fault = script.fault(Call::Start);
    let message = "InternalError: interrupted (over the budget of 50000 steps; raise Limits::script_call_steps)";
    assert_eq!((fault.message.as_str(), fault.line, fault.overrun), (message, Some(2), Some(Overrun::Call)));
    assert!(script.world.heard.is_empty());
    assert_eq!(script.call(Call::Named("alive")), ["1"]);
}

#[test]
fn where_a_call_stops_does_not_depend_on_the_calls_before_it() {
    let code = "let turns, junk = [];
        function onUpdate(count) { for (let i = 0; i < count; i++) junk[i % 50] = { i } }
        function onStart() { for (turns = 0; ; turns++) [turns, { turns }].map(Boolean).join() + 'x' }
        const tell = () => ob.log(turns)";
    let stops = [0.0, 1.0, 133.0, 277.0].map(|count| {
        let mut script = Script::within(&tight(), code).unwrap();
        (0..9).for_each(|_| drop(script.call(Call::Update(count))));
        script.fault(Call::Start);
        script.call(Call::Named("tell")).concat().parse::<u32>().unwrap()
    });
    assert!(stops[0] > 50 && stops == [stops[0]; 4], "{stops:?}");
}

#[test]
fn each_limit_is_named_and_some_leave_no_second_chance() {
    for (code, field, overrun) in [
        ("for (;;);", "load_steps", Overrun::Call),
        ("Array(1e6).fill(0)", "load_steps", Overrun::Grave),
        ("new ArrayBuffer(6e5)", "heap_bytes", Overrun::Grave),
        ("'x'.repeat(32769)", "string_characters", Overrun::Call),
        (&" ".repeat(1 << 20), "source_bytes", Overrun::Grave),
    ] {
        let fault = Script::within(&tight(), code).err().unwrap();
        assert!(fault.message.contains(&format!("raise Limits::script_{field}")), "{fault:?}");
        assert_eq!(fault.overrun, Some(overrun), "{fault:?}");
    }
}

#[test]
fn a_long_string_makes_steps_dearer_and_the_error_says_so() {
    let message = load_fault("const s = 'x'.repeat(1280); for (;;);").message;
    assert!(message.contains("a string of 1280 characters made each count 11 times"), "{message}");
}

#[test]
fn garbage_in_cycles_does_not_fill_the_heap() {
    let mut script = Script::new("function onStart() { for (let i = 0; i < 5000; i++) { const a = {}; a.a = a } }");
    (0..40).for_each(|_| drop(script.call(Call::Start)));
}

#[test]
fn the_clock_is_a_backstop() {
    let fault = Script::within(&timed(), "function onStart() { for (;;); }").unwrap().fault(Call::Start);
    assert!(fault.message.contains("16ms; raise Limits::script_call_time"), "{fault:?}");
    let fault = Script::within(&timed(), "for (;;);").err().unwrap();
    assert!(fault.message.contains("50ms; raise Limits::script_load_time"), "{fault:?}");
}

#[test]
fn the_clock_ends_a_frame_of_many_calls() {
    let Script { mut instance, mut world } =
        Script::within(&timed(), "function onStart() { for (let i = 0; i < 200; i++); }").unwrap();
    let fault = (0..200).find_map(|_| instance.call(Call::Start, &mut world).err()).unwrap();
    assert!(fault.message.contains("32ms; raise Limits::script_frame_time"), "{fault:?}");
}

#[test]
fn an_ordinary_call_does_not_read_the_clock() {
    let mut script =
        Script::within(&timed(), "function onUpdate() { for (let i = 0; i < 20; i++) ob.time() }").unwrap();
    let before = ticking_clock();
    (0..500).for_each(|_| drop(script.call(Call::Update(0.0))));
    assert_eq!(ticking_clock() - before, Duration::from_millis(1));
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
        let fault = Script::new(&format!("function onStart() {{ {body} }}")).fault(Call::Start);
        assert!(fault.message.ends_with("raise Limits::script_stack_bytes)"), "{body}: {fault:?}");
    }
}

#[test]
fn a_string_is_measured_however_its_parts_are_reached() {
    let fault = load_fault("const p = Number.prototype; p.s = 'ab'; for (let i = 0; i < 27; i++) p.s = 00.s + 00.s");
    assert!(fault.message.ends_with("raise Limits::script_string_characters)"), "{fault:?}");
}

#[test]
fn a_key_is_measured_once_it_is_a_string() {
    let grow = "Object.getOwnPropertyDescriptor({ get [key]() {} }, key).get.name";
    let code = format!(
        "let s = 'x'.repeat(32760); const key = {{ toString: () => s }}; s = {grow}; s = {grow}; s = {grow}; s = {grow}"
    );
    assert!(load_fault(&code).message.ends_with("raise Limits::script_string_characters)"));
}

#[test]
fn reading_is_paid_for_even_if_the_script_is_then_refused() {
    let (sandbox, mut world) = (Sandbox::new(&limits()), World::default());
    let fault = sandbox.load(&("_;".repeat(50_000) + ")"), 1, &mut world).err().unwrap();
    assert_eq!(fault.overrun, None);
    assert!(world.frame.spent_steps > 400_000, "{}", world.frame.spent_steps);

    // Each `let` looks back through its block.
    let variables = String::from_iter((0..47).map(|index| format!("let v{index} = 0;")));
    let code = format!("{}{}{})", "{".repeat(90), ";".repeat(50_000), format!("{variables} }}").repeat(90));
    assert!(load_fault(&code).message.ends_with("raise Limits::script_load_steps)"));
}

#[test]
fn a_call_has_room_for_a_long_loop_of_arithmetic() {
    let code =
        "function onStart() { let sum = 0; for (let i = 0; i < 30000; i++) sum += Math.abs(i * 3); ob.log(sum) }";
    assert_eq!(Script::new(code).call(Call::Start), ["1349955000"]);
}

#[test]
fn errors_that_a_built_in_makes_after_the_stop_have_no_trace() {
    let code = "const errors = Array(500).fill(0), kept = [...errors]
        errors.constructor = { [Symbol.species]: function () { return kept } }
        function onStart() { errors.map(Error) }
        const tell = () => ob.log(kept[0].stack.includes('onStart'), kept[499].stack.length)";
    let mut script = Script::within(&tight(), code).unwrap();
    assert_eq!(script.fault(Call::Start).overrun, Some(Overrun::Call));
    assert_eq!(script.call(Call::Named("tell")), ["true 0"]);
}

#[test]
fn storing_into_a_typed_array_pays_for_each_conversion() {
    let setup = "const texts = Array(5000).fill('1e-300'), typed = new Uint8Array(5000)
        Object.defineProperty(typed, 'length', { value: 5000, writable: true })
        function Typed() { return typed }
        const retype = () => { texts.constructor = { [Symbol.species]: Typed } }";
    let script = |body| Script::within(&tight(), &format!("{setup}\nfunction onStart() {{ {body} }}")).unwrap();
    for body in ["texts.slice()", "texts.fill('1e-300')"] {
        assert!(script(body).call(Call::Start).is_empty());
    }
    for body in [
        "[].fill.call(typed, '1e-300')",
        "retype(); texts.slice()",
        "texts.splice({ valueOf: retype }, 5000)",
        "Object.defineProperty(Array, Symbol.species, { value: Typed }); texts.slice()",
    ] {
        assert_eq!(script(body).fault(Call::Start).overrun, Some(Overrun::Grave), "{body}");
    }
}

#[test]
fn a_built_in_pays_when_syntax_calls_it() {
    let script = |setup: &str, usage: &str| {
        let code = format!(
            "const o = {{}}, x = 1e-300; let p = o; {setup}
            function onStart() {{ for (let i = 0; i < 100; i++) {{ {} }} }}",
            usage.repeat(20)
        );
        Script::within(&tight(), &code).unwrap()
    };
    assert!(script("", "p.a = x;").call(Call::Start).is_empty());
    for (setup, usage) in [
        ("Object.defineProperty(o, 'a', { set: parseFloat })", "p.a = x;"),
        ("Object.defineProperties(o, { a: { get set() { return parseFloat } } })", "p.a = x;"),
        ("p = Object.create(o, { a: { set: parseFloat } })", "p.a = x;"),
        ("o.__defineSetter__('a', parseFloat)", "p.a = x;"),
        ("Number.prototype.__defineGetter__('a', ''.trim)", "x.a;"),
        ("o[Symbol.hasInstance] = parseFloat", "x instanceof o;"),
    ] {
        assert_eq!(script(setup, usage).fault(Call::Start).overrun, Some(Overrun::Call), "{setup}");
    }
}

#[test]
fn a_sort_pays_for_each_order_that_is_not_a_number() {
    let steps = |order: &str| {
        let mut script = Script::new(&format!(
            "let calls = 0; const a = Array.from({{ length: 200 }}, (_, i) => i)
            function onStart() {{ a.sort(() => (calls++, {order})); ob.log(calls) }}"
        ));
        let calls: u64 = script.call(Call::Start).concat().parse().unwrap();
        (calls, script.world.frame.spent_steps)
    };
    let [(calls, for_numbers), (same_calls, for_texts)] = ["1", "'1'"].map(steps);
    assert!(calls == same_calls && for_texts >= for_numbers + 50 * calls, "{calls} {for_numbers} {for_texts}");
}

#[test]
fn a_limit_of_zero_allows_nothing() {
    let changes: [fn(&mut Limits); 4] = [
        |limits| limits.script_heap_bytes = 0,
        |limits| limits.script_stack_bytes = 0,
        |limits| limits.script_load_steps = 0,
        |limits| limits.script_frame_steps = 0,
    ];
    for change in changes {
        let mut limits = limits();
        change(&mut limits);
        assert!(Script::within(&limits, "ob.log(Array(900).fill(0))").is_err());
    }
}
