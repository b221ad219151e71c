//! Rewriting and guarding leave the meaning of a script alone.

mod support;

use support::{heard, load_fault};

#[test]
fn each_script_gives_its_value() {
    for line in include_str!("language.js").lines().skip(1) {
        let (code, expected) = line.rsplit_once(" // ").unwrap();
        let (statements, value) = code.rsplit_once("; ").unwrap_or(("", code));
        assert_eq!(heard(&format!("{statements}; ob.log(JSON.stringify({value}))")), [expected], "{code}");
    }
}

#[test]
fn semicolons_may_be_left_out() {
    let code = "let a = 1, b = 2 // + 1
        a
        ++b
        const f = () => { return
            1 }, g = () => {}
        class C { x
            y = a + b
            z() {} }
        let c
        /1/.test(a) && ob.log(a, b, f(), new C, 'one \\
line', a
            + b)";
    assert_eq!(heard(code), [r#"1 3 null {"y":4} one line 4"#]);
}

#[test]
fn lines_keep_their_numbers() {
    for line_break in ["\n", "\r\n"] {
        let code = ["/* 1", "2 */ let a = `", "3 ${1}`; for (;;) {", "a += a.b.c }"].join(line_break);
        assert_eq!(load_fault(&code).line, Some(4));
        for lines in [["if (1)", "missing()"], ["[0]", ".map(missing)"], ["1", "+ missing"], ["{}", "missing"]] {
            assert_eq!(load_fault(&lines.join(line_break)).line, Some(2), "{lines:?}");
        }
    }
}

#[test]
fn code_cannot_hide_from_the_rewriting() {
    // To an engine, `<!--` starts a comment, and so the backtick does not start a template.
    for code in ["let a = 1; a <!--a, `\nob.log('hidden') //`", "let a\n--> `\nob.log('hidden') //`", "--> a"] {
        assert_eq!(load_fault(code).message, "SyntaxError: an HTML comment is not available in a script");
    }
    assert!(heard("// \u{2029}`\nob.log('hidden') //`").is_empty());
}

#[test]
fn let_is_never_a_name() {
    const MISPLACED_LET: &str = "SyntaxError: `let` can only declare names, in a block or in the head of a loop";
    // To the rewriting, each of these blocks would be a pattern with a method called `with`.
    for start in ["if (0)", "if (1); else", "label:", "while (0)", "for (a in 0)"] {
        let fault = load_fault(&format!("{start} let\n{{ with (Math) {{ ob.log(PI) }} }}"));
        assert_eq!(fault.message, MISPLACED_LET, "{start}");
    }
    assert_eq!(load_fault("var of = [{}]; for (let in of[0]);").message, MISPLACED_LET);
    // To the rewriting, this declares `do`. With its line break, it would be a loop whose turns are not paid for.
    assert!(load_fault("var let; let\ndo\nwhile (ob.log('turn'));").message.starts_with("SyntaxError"));
    assert_eq!(heard("if (1) { let\n{ a } = { a: 1 }; ob.log(a) }"), ["1"]);
}

#[test]
fn an_assignment_to_a_pattern_is_never_an_operand() {
    // The engine accepts all of these, though JavaScript does not.
    for code in ["a + [b] = c", "a || { b } = c", "-[b] = c", "new [b] = c", "(class extends [b] = c {})"] {
        let message = "SyntaxError: only a name, a property or a pattern can be assigned to";
        assert_eq!(load_fault(code).message, message, "{code}");
    }
    assert_eq!(load_fault("[a] = b++ ?.c").message, "SyntaxError: unexpected '?.'");
    assert_eq!(heard("let a, b; ob.log(1 + ([a] = [2]), (b) = 3, 0 ? 0 : [a] = [4], a, b)"), ["12 3 [4] 4 3"]);
}

#[test]
fn only_an_arrow_function_has_an_arrow() {
    // The engine is lax about this, and such a body would not be paid for.
    for code in ["class A { static constructor(a) => {} }", "({ f() => 1 })", "function f() => f()"] {
        assert_eq!(load_fault(code).message, "SyntaxError: expecting '{'", "{code}");
    }
}

#[test]
fn using_is_named_unless_it_is_a_name() {
    for code in ["{ using a = null }", "for (using a of []);"] {
        assert_eq!(load_fault(code).message, "SyntaxError: `using` is not available in a script", "{code}");
    }
    assert_eq!(heard("let using\nfor (using of [0]) ob.log(using in [1])"), ["true"]);
}

#[test]
fn no_part_of_a_script_upsets_the_reader() {
    for line in include_str!("language.js").lines() {
        for (end, _) in line.char_indices().step_by(7) {
            _ = ossein_scripting::Sandbox::new(&support::limits()).compile(&line[..end]);
        }
    }
    for opening in ["(", "{", "a=", "!", "new ", "a=>", "if(a)", "2**", "`${", "class extends ", "a:", "class{a="] {
        assert!(load_fault(&opening.repeat(5000)).message.starts_with("SyntaxError"), "{opening}");
    }
}
