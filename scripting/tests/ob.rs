//! The `ob` object, and how values cross it.

mod support;

use support::{heard, load_fault, logged};

#[test]
fn ob_is_frozen_and_cannot_be_declared_again() {
    assert_eq!(logged("Object.isFrozen(ob), console.log === ob.log, Object.keys(console)"), r#"true true ["log"]"#);
    for code in ["let ob", "var ob", "function ob() {}", "const console = 1", "var console"] {
        assert!(load_fault(code).message.starts_with("SyntaxError"), "{code}");
    }
}

#[test]
fn the_world_can_be_read() {
    assert_eq!(
        logged("ob.input('speed'), ob.input('title'), ob.input('jump'), typeof ob.input('nope')"),
        "1.5 héllo false undefined"
    );
    assert_eq!(logged("ob.time(), ob.pointer(), ob.bone('nope')"), r#"0 {"x":3,"y":4.5,"down":true} null"#);
    let arm = r#"{"x":1,"y":0,"rotation":30,"scaleX":2,"scaleY":0.5,"worldX":10,"worldY":20,"worldRotation":90}"#;
    assert_eq!(logged("ob.bone('arm')"), arm);
}

#[test]
fn results_are_fresh_copies_as_json_would_make_them() {
    assert_eq!(logged("ob.bone('arm') === ob.bone('arm'), Object.is(ob.bone('arm').y, 0)"), "false true");
    let code = "Object.defineProperty(Object.prototype, 'x', { set() { throw 1 } });
                const arm = ob.bone('arm'); ob.log(++arm.x, delete arm.x)";
    assert_eq!(heard(code), ["2 true"]);
}

#[test]
fn arguments_arrive_as_after_json() {
    for (argument, arrives) in [
        ("", "Absent"),
        ("undefined", "Null"),
        ("NaN", "Null"),
        ("-Infinity", "Null"),
        ("() => 1", "Null"),
        ("Symbol()", "Null"),
        ("-0", "Number(0.0)"),
        ("new Number(2)", "Number(2.0)"),
        ("true", "Bool(true)"),
        (r"'a\0b'", r#"Text("a\0b")"#),
        (r"'a\ud83d😀'", "Text(\"a\u{fffd}😀\")"),
        ("{ toJSON: (key) => key }", r#"Text("1")"#),
        ("[1, [NaN, 'b']]", r#"Composite("1,,b")"#),
        ("{ toString: () => 'lost' }", r#"Composite("[object Object]")"#),
    ] {
        assert_eq!(heard(&format!("ob.setInput('speed', {argument})")), [format!("speed = {arrives}")]);
    }
}

#[test]
fn a_long_joined_string_is_still_a_string() {
    let text = "a".repeat(9000) + &"b".repeat(900);
    assert_eq!(heard("ob.setInput('title', 'a'.repeat(9000) + 'b'.repeat(900))"), [format!("title = Text({text:?})")]);
}

#[test]
fn a_cycle_throws_wherever_it_is() {
    for call in ["log(loop)", "time(loop)", "setBone('arm', loop)", "setBone(5, { other: loop })", "emit('e', loop)"] {
        let fault = load_fault(&format!("const loop = {{}}; loop.self = loop; ob.{call}"));
        assert!(fault.message.starts_with("TypeError"), "{call}: {fault:?}");
    }
}

#[test]
fn an_unknown_input_throws() {
    assert_eq!(heard("ob.fire('jump')"), ["fire jump"]);
    assert_eq!(load_fault("ob.fire('nope')").message, r#"Error: Input "nope" not found"#);
    assert_eq!(heard("try { ob.setInput(5, 1) } catch (e) { ob.log(e.message) }"), [r#"Input "5" not found"#]);
}

#[test]
fn a_name_that_is_no_string_matches_nothing() {
    assert_eq!(logged("ob.bone(['arm']), typeof ob.input(['speed'])"), "null undefined");
    assert!(heard("ob.setBone(['arm'], { x: 1 }); ob.slot(['arm'], { color: '#fff' })").is_empty());
    assert_eq!(load_fault("ob.fire(['jump'])").message, r#"Error: Input "jump" not found"#);
}

#[test]
fn set_bone_takes_what_json_would_write() {
    for (values, arrives) in [
        ("{ shearY: 7, shearX: 6, scaleY: 5, scaleX: 4, rotation: 3, y: 2, x: 1, other: 8 }", "1 2 3 4 5 6 7"),
        ("{ x: null, y: NaN, rotation: undefined, scaleX() {}, scaleY: -0 }", "0 0 _ _ 0 _ _"),
        ("{ x: '2.5', y: 'far', rotation: true }", "2.5 _ 1 _ _ _ _"),
        ("Object.create({ x: 1 }, { y: { value: 2 } })", "_ _ _ _ _ _ _"),
        ("{ get x() { return 1 }, y: { toJSON: () => 2 } }", "1 2 _ _ _ _ _"),
        ("new (class { x = 1; toJSON() { return { y: 2 } } })", "_ 2 _ _ _ _ _"),
        ("Object.assign([], { x: 1 })", "_ _ _ _ _ _ _"),
        ("null", "_ _ _ _ _ _ _"),
    ] {
        assert_eq!(heard(&format!("ob.setBone('arm', {values})")), [format!("arm {arrives}")], "{values}");
    }
}

#[test]
fn a_slot_changes_only_in_what_is_given() {
    let code = "ob.slot('s', { color: '#f00', attachment: 'hat' }); ob.slot('s', { color: '' });
                ob.slot('s', { color: null, attachment: undefined }); ob.slot('s', { attachment: null })";
    let expected =
        [r##"s color Some("#f00")"##, r#"s shows Some("hat")"#, "s color None", "s color None", "s shows None"];
    assert_eq!(heard(code), expected);
}

#[test]
fn a_payload_is_optional_and_is_converted() {
    for payload in ["", "null", "undefined", "{ int: null, float: NaN, string: undefined }"] {
        assert_eq!(heard(&format!("ob.emit('e', {payload})")), ["emit e None None None"]);
    }
    assert_eq!(
        heard("ob.emit('e', { int: '1.5', float: true, string: 12 })"),
        [r#"emit e Some(1.5) Some(1.0) Some("12")"#]
    );
}

#[test]
fn log_writes_strings_as_they_are_and_the_rest_as_json() {
    assert_eq!(logged("'a b', '', 1e21, undefined, ['c', NaN], { d: undefined }"), r#"a b  1e+21 null ["c",null] {}"#);
    assert_eq!(heard("console.log()"), [""]);
}

#[test]
fn an_argument_may_call_ob_while_it_is_read() {
    let code = "ob.log('outer', { toJSON() { ob.log('inner'); return 1 } }, 'end');
                ob.setBone('arm', { get x() { ob.setBone('arm', { y: 2 }); return ob.bone('arm').x } })";
    assert_eq!(heard(code), ["inner", "outer 1 end", "arm _ 2 _ _ _ _ _", "arm 1 _ _ _ _ _ _"]);
}
