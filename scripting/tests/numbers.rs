//! What is taken for a number is one, so no string is joined without being measured.

mod support;

use ossein_state_machine::Call;
use support::{Script, load_fault};

/// At the top level and in a function, whose sums are tested in another way.
#[track_caller]
fn assert_meets_the_cap(code: &str) {
    for code in [code.into(), format!("(function () {{ {code} }})()")] {
        let fault = load_fault(&format!("const half = 'x'.repeat(20000); let kept; {code}"));
        assert!(fault.message.ends_with("raise Limits::script_string_characters)"), "{code}: {fault:?}");
    }
}

#[test]
fn a_variable_that_may_be_anything_else_is_not_taken_for_a_number() {
    for body in [
        "i = half; kept = i + i",
        "kept = () => i + i; (i) = half; kept()",
        "i += half; kept = i + i",
        "i ||= half; kept = i + i",
        "[i] = [half]; kept = i + i",
        "({ i } = { i: half }); kept = i + i",
        "({ a: [i = half] } = { a: [] }); kept = i + i",
        "for (i of [half]) kept = i + i",
        "for (const i of [half]) kept = i + i",
        "const { i } = { i: half }; kept = i + i",
        "(i => kept = i + i)(half)",
        "((a, ...[i]) => kept = i + i)(0, half)",
        "({ set a(i) { kept = i + i } }).a = half",
        "(function () { for (let n = 0; n < 2; n++) { kept = i + i; var i = half } })()",
        "try { throw half } catch (i) { kept = i + i }",
        "i.valueOf = () => half; kept = i + i; function i() {}",
        "class i { static valueOf() { return half } }; kept = i + i",
        "i = 0; i &&= 1; i ??= 1; i = (0, half); kept = i + i",
        "[i = 1] = [half]; kept = i + i",
        "((i = 1) => kept = i + i)(half)",
        "let j = 0; j = half; i = j; kept = i + i",
    ] {
        assert_meets_the_cap(&format!("for (let i = 0; i < 1; i++) {{ {body}; break }}"));
        assert_meets_the_cap(&format!("let i = 0 * 2; {{ {body} }}"));
    }
}

#[test]
fn a_variable_is_trusted_only_where_all_of_its_scope_has_been_seen() {
    for code in [
        "for (let i = 0; i < 1; i++); var i = half; kept = i + i",
        "for (let i = 0; i < 1; i = half, kept = i + i);",
        "for (let arguments = 0; ; ) (function () { arguments.valueOf = () => half; throw arguments + arguments })()",
        "{ const n = 1 } var n = half; kept = n + n",
        "const n = 1; { function join() { kept = n + n } const n = half; join() }",
        "function change() { n = half } let n = 1; change(); kept = n + n",
        "let n = !(kept = () => n = half); kept(); kept = n + n",
        "'' + (kept = () => n = half); let n = 1; kept(); kept = n + n",
        "switch (0) { case 0: let n = 1; kept = () => n + n; case 1: n = half; kept() }",
        "switch (0) { case 0: kept = () => n = half; case 1: let n = 1; kept(); kept = n + n }",
    ] {
        assert_meets_the_cap(code);
    }
    let fault = load_fault("var n = 1; globalThis.n = 'x'.repeat(20000); n + n");
    assert!(fault.message.ends_with("raise Limits::script_string_characters)"), "{fault:?}");
}

#[test]
fn a_name_that_the_engine_may_take_for_another_is_not_trusted() {
    // It first looks up a name's UTF-8 bytes as Latin-1.
    for code in ["let Ãª = 1; ê = half; kept = Ãª + Ãª", "let é = 1; globalThis['Ã©'] = half; kept = é + é"]
    {
        assert_meets_the_cap(code);
    }
}

#[test]
fn distrust_spreads_along_a_chain_of_any_length() {
    for length in 1..8 {
        let declarations = String::from_iter((0..=length).map(|index| format!("let v{index} = 0;")));
        // Backwards, so that each reading finds one more link.
        let links = String::from_iter((0..length).rev().map(|index| format!("v{} = v{index};", index + 1)));
        let turns = format!("for (let i = 0; i <= {length}; i++) {{ {links} v0 = half }}");
        assert_meets_the_cap(&format!("{declarations} {turns} kept = v{length} + v{length}"));
    }
}

#[test]
fn any_number_of_variables_may_be_in_scope() {
    let declarations = String::from_iter((0..100).map(|index| format!("let v{index} = 0;")));
    assert_meets_the_cap(&format!("{declarations} v99 = half; kept = v99 + v99"));
    assert_meets_the_cap(&format!("const n = 1; {declarations} {{ const n = half; kept = n + n }}"));
}

#[test]
fn a_sum_in_a_function_is_measured_even_if_it_reads_as_a_number() {
    for text in ["'0'.repeat(20000)", "' '.repeat(20000)", "half"] {
        assert_meets_the_cap(&format!("const text = {text}; kept = text + text"));
        assert_meets_the_cap(&format!("kept = {text}; kept += kept"));
    }
}

#[test]
fn arithmetic_on_numbers_is_not_charged_for_conversions() {
    // Four conversions in each turn would take twice the budget.
    let code = "function onStart() {
        const gain = 0.5 * 4; let sum = 0
        for (let i = 0; i < 20000; i++) { const twice = i * gain; sum += twice - gain / gain }
        ob.log(sum)
    }";
    assert_eq!(Script::new(code).call(Call::Start), [(19_999 * 20_000 - 20_000).to_string()]);
}
