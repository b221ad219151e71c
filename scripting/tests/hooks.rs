//! How functions are found and called, and how their failures are told.

mod support;

use ossein_core::{Event, EventRecord};
use ossein_state_machine::{Call, PointerKind, PointerSample};
use support::{Script, heard, load_fault};

#[test]
fn every_kind_of_declaration_serves() {
    let mut script = Script::new(
        "function onStart() { ob.log('start', arguments.length) }
         const onUpdate = (dt) => ob.log(dt);
         let onPointer = ob.log;
         var $press_1 = (...all) => ob.log(all);",
    );
    let sample = PointerSample { kind: PointerKind::Down, position: [1.0, 2.5] };
    assert_eq!(script.call(Call::Start), ["start 0"]);
    assert_eq!(script.call(Call::Update(0.25)), ["0.25"]);
    assert_eq!(script.call(Call::Pointer(sample)), [r#"{"type":"down","x":1,"y":2.5}"#]);
    assert_eq!(script.call(Call::Named("$press_1")), ["[]"]);
}

#[test]
fn an_event_arrives_without_its_absent_fields() {
    let mut script = Script::new("function onEvent(event) { ob.log(Object.keys(event).length, event) }");
    let record = EventRecord { name: "step".into(), id: "e1".into(), time: 0.5, int: 2.0, ..Default::default() };
    let mut event = Event { record };
    let common = r#""name":"step","id":"e1","time":0.5,"int":2,"float":0,"string":"""#;
    assert_eq!(script.call(Call::Event(&event)), [format!(r#"7 {{{common},"animation":""}}"#)]);

    event.record.audio = Some("tap".into());
    event.record.volume = Some(0.5);
    event.record.animation = Some("walk".into());
    let rest = r#""audio":"tap","volume":0.5,"animation":"walk""#;
    assert_eq!(script.call(Call::Event(&event)), [format!("9 {{{common},{rest}}}")]);
}

#[test]
fn what_is_not_a_function_or_not_a_name_is_skipped() {
    let mut script = Script::new("const onUpdate = 5; function é() { ob.log('called') }");
    for name in
        ["onStart", "onUpdate", "", "1st", "é", "ob.log", "ob.log('run')", "if", "this", "function", "let", "async"]
    {
        assert!(script.call(Call::Named(name)).is_empty(), "{name}");
    }
}

#[test]
fn a_hook_defined_after_it_was_needed_is_never_called() {
    let mut script = Script::new("function onStart() { onUpdate = late = () => ob.log('called') }");
    script.call(Call::Update(0.0));
    script.call(Call::Start);
    assert!(script.call(Call::Update(0.0)).is_empty());
    assert_eq!(script.call(Call::Named("late")), ["called"]);
}

#[test]
fn a_hook_can_be_replaced() {
    let mut script = Script::new("let onStart = () => { onStart = () => { ob.log('second'); onStart = 3 } }");
    script.call(Call::Start);
    assert_eq!(script.call(Call::Start), ["second"]);
    assert_eq!(script.fault(Call::Start).message, "TypeError: onStart is not a function");
}

#[test]
fn a_script_is_sloppy_unless_it_asks_and_is_no_module() {
    assert_eq!(heard("undeclared = 1; ob.log(this.undeclared)"), ["1"]);
    assert!(load_fault("'use strict'; undeclared = 1").message.starts_with("ReferenceError"));
    assert!(load_fault("export function onStart() {}").message.starts_with("SyntaxError"));
}

#[test]
fn a_failed_call_keeps_its_effects_and_the_variables() {
    let mut script = Script::new("let n = 0;\nfunction onStart() {\n  ob.log(++n);\n  throw new RangeError('far');\n}");
    script.fault(Call::Start);
    let fault = script.fault(Call::Start);
    assert_eq!((fault.message.as_str(), fault.line), ("RangeError: far", Some(4)));
    assert_eq!(script.world.heard, ["1", "2"]);
}

#[test]
fn faults_point_at_the_scripts_own_line() {
    for code in ["\n\nfunction (", "\n\nnull.x", "\n\nob.fire('nope')", "\n\nJSON.parse('{')", "\n\nnew Date(Symbol())"]
    {
        assert_eq!(load_fault(code).line, Some(3), "{code}");
    }
}

#[test]
fn any_thrown_value_is_described() {
    for (thrown, message) in [
        ("'a string'", "a string"),
        ("null", "null"),
        ("12", "12"),
        ("{ name: 'Custom', message: 'text' }", "Custom: text"),
        ("{ toString() { return 'mine' } }", "mine"),
        ("{ get message() { throw 1 }, toString: null }", "an exception that cannot be written as text"),
    ] {
        assert_eq!(load_fault(&format!("throw {thrown}")).message, message);
    }
}

#[test]
fn an_instance_can_move_between_threads() {
    let mut script = Script::new("let n = 0; function onStart() { ob.log(++n) }");
    for expected in ["1", "2"] {
        assert_eq!(std::thread::scope(|scope| scope.spawn(|| script.call(Call::Start)).join().unwrap()), [expected]);
    }
    std::thread::spawn(|| drop(script)).join().unwrap();
}
