//! The globals, and those among them that are made reproducible.

mod support;

use ossein_state_machine::Call;
use support::{Script, heard, logged};

#[test]
fn a_script_has_the_globals_that_can_be_metered() {
    for name in ["Date", "RegExp", "Map", "Set", "JSON", "Symbol", "Function", "Uint8Array", "ArrayBuffer"] {
        assert_ne!(logged(&format!("typeof {name}")), "undefined", "{name}");
    }
    for name in ["performance", "setTimeout", "queueMicrotask", "Intl", "Promise", "eval", "BigInt", "Proxy"] {
        assert_eq!(logged(&format!("typeof {name}")), "undefined", "{name}");
    }
}

#[test]
fn random_numbers_follow_the_seed() {
    let mut script = Script::new("const draw = () => ob.log(Math.random())");
    assert_eq!(script.call(Call::Named("draw")), ["0.6270739405881613"]);
    assert_eq!(script.call(Call::Named("draw")), ["0.002735721180215478"]);
}

#[test]
fn math_keeps_its_edge_cases() {
    for (call, expected) in [
        ("sin()", "NaN"),
        ("sin(-0)", "-0"),
        ("cos('0')", "1"),
        ("log(0)", "-Infinity"),
        ("log2(8)", "3"),
        ("acosh(-1e5)", "NaN"),
        ("atan2(0, -0)", "Math.PI"),
        ("pow(2, 10)", "1024"),
        ("pow(1, NaN)", "NaN"),
        ("pow(-1, Infinity)", "NaN"),
        ("pow(NaN, 0)", "1"),
        ("hypot()", "0"),
        ("hypot(-3, 4, 12)", "13"),
        ("hypot(NaN, -Infinity)", "Infinity"),
        ("pow.length", "2"),
    ] {
        assert_eq!(logged(&format!("Object.is(Math.{call}, {expected})")), "true", "{call}");
    }
    assert_eq!(logged("Object.keys(Math)"), "[]");
}

#[test]
fn math_has_the_bits_of_libm() {
    for x in (1..50).map(|step| f64::from(step) * 0.37) {
        let expected = format!("{} {} {2} {2}", libm::sin(x), libm::exp(x), libm::pow(x, 1.7));
        assert_eq!(logged(&format!("Math.sin({x}), Math.exp({x}), Math.pow({x}, 1.7), {x} ** 1.7")), expected);
    }
}

#[test]
fn the_date_follows_the_worlds_time() {
    let mut script = Script::new("function onStart() { ob.log(Date.now(), new Date(), Date()) }");
    script.world.time = 61.5;
    assert_eq!(script.call(Call::Start), ["61500 1970-01-01T00:01:01.500Z Thu Jan 01 1970 00:01:01 GMT+0000"]);
    assert_eq!(logged("+new (new Date(5).constructor), new (class extends Date { a = 1 })().a"), "0 1");
}

#[test]
fn local_time_is_utc() {
    for arguments in [
        "2020, 1, 3, 16, 5",
        "'2020-02-03T16:05'",
        "'2020-02-03T17:05+01:00'",
        "'Feb 3 2020 16:05'",
        "'Feb 3 2020 17:05 GMT+0100'",
        "new String('2/3/2020 4:05 PM')",
        "new Date(new Date('2020-02-03').setHours(16, 5))",
    ] {
        assert_eq!(logged(&format!("new Date({arguments})")), "2020-02-03T16:05:00.000Z", "{arguments}");
    }
    let code = "const d = new Date(Date.UTC(2020, 1, 3, 16, 5));
                ob.log(d.getHours(), d.getDay(), d.getTimezoneOffset(), d.toLocaleString(), `${new Date(NaN)}`)";
    assert_eq!(heard(code), ["16 1 0 02/03/2020, 04:05:00 PM Invalid Date"]);
}

#[test]
fn date_can_be_replaced_like_any_global() {
    for code in ["Date = 1", "Date.now(); Date = 1", "var Date = 1", "let Date = 1"] {
        assert_eq!(heard(&format!("{code}; ob.log(Date)")), ["1"], "{code}");
    }
    assert_eq!(heard("function Date() { return 1 } ob.log(Date())"), ["1"]);
}
