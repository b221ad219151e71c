//! Runs a program in the sandbox and in a plain QuickJS, which reads it as it was written.

use ossein_core::Limits;
use ossein_scripting::Sandbox;
use ossein_state_machine::{Call, FrameBudget, ScriptHost};
use rquickjs::{Context, Runtime, qjs};

use crate::grammar::has_only_its_words;
use crate::world::World;

/// What the errors say for the syntax that `docs/scripting.md` lists as left out.
const DOCUMENTED: [&str; 11] = [
    "is not available in a script",
    "are reserved",
    "cannot have an escape",
    "`let` can only",
    "`yield` is outside",
    "can be assigned to",
    "'super' is only valid",
    "nested too deeply",
    "parameters is too long",
    "Maximum call stack",
    "raise Limits::",
];

/// What each `@` in a program stands for.
const PROBE: &str = "(probesRun ++)";

/// Its operand may be a string, which costs at least this.
const PROBE_STEPS: u64 = 50;

const MAX_CHARACTERS: usize = 250;

/// `f` and the accessors of `o` write down what they get. A function's text and an error's are not compared.
const PRELUDE: &str = "
    Function.prototype.toString = () => 'f'; Error.prototype.toString = function () { return this.name }
    var probesRun = 0, longestSeen = 0
    const seenSoFar = [], describeValue = (value, depth) => {
        if (typeof value == 'string' && value.length > longestSeen) longestSeen = value.length
        if (value instanceof Error) return value.name
        if (typeof value != 'object' || !value) return typeof value == 'number' ? +value.toPrecision(9) : typeof value == 'string' ? value : typeof value + !value
        return depth || value == globalThis ? 'object' : Object.keys(value).slice(0, 4).map((key) => [key, describeValue(Object.getOwnPropertyDescriptor(value, key).value, 1)])
    }
    var f = function (...values) { if (seenSoFar.length < 20) seenSoFar.push(values.slice(0, 3).map((value) => describeValue(value))); return values[0] }
    const writeDown = f
    var a = 1, b = '2', c = [3, 'c'], i = 4, m = 'm', n = 7, s = 's'.repeat(126), o = { x: 5, get y() { return writeDown(6) }, set y(v) { writeDown(v) } }
    function tellCounts() { ob.log(probesRun, longestSeen) }
    function tellValues() { writeDown(a, b, c); writeDown(i, s, o); writeDown(m, n); for (const line of seenSoFar) ob.log(line) }
";

/// How far the comparison of a program got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Refused,
    Metered,
    Equal,
}

/// An error is a fault of the sandbox.
pub(crate) fn judge(program: &str) -> Result<Outcome, String> {
    let code = program.replace('@', PROBE);
    let mut limits = Limits::default();
    (limits.script_clock, limits.script_call_steps, limits.script_string_characters) = (None, 200_000, MAX_CHARACTERS);
    let sandbox = Sandbox::new(&limits);

    // In a function too, so that there is a script left to ask when it has been stopped.
    let function = format!("function runProgram() {{ {code}\n}}");
    for code in [&code, &function] {
        if let Err(fault) = sandbox.compile(code) {
            let is_documented = DOCUMENTED.iter().any(|part| fault.message.contains(part));
            if !is_documented && !is_excused(code, &fault.message) && !chains_on_a_pattern(code) && is_valid(code) {
                return Err(format!("valid code is refused with {}", fault.message));
            } else if *code == function {
                return Ok(Outcome::Refused);
            }
        }
    }
    let whole = format!("{PRELUDE} {function}");
    let world = &mut World::default();
    let Ok(mut script) = sandbox.load(&whole, 0, world) else { return Ok(Outcome::Refused) };
    let mut call = |name| {
        (world.frame, world.heard) = (FrameBudget::default(), Vec::new());
        (script.call(Call::Named(name), world).err(), world.frame.spent_steps, world.heard.clone())
    };
    let (fault, steps, _) = call("runProgram");
    let (late_fault, _, values) = call("tellValues");
    if !has_only_its_words(program) {
        return Ok(Outcome::Metered);
    }
    if let Some((probes, longest)) = call("tellCounts").2.concat().split_once(' ') {
        if probes.parse::<u64>().unwrap() * PROBE_STEPS > steps {
            return Err(format!("{probes} probes ran for {steps} steps"));
        }
        if longest.parse::<usize>().unwrap() > MAX_CHARACTERS {
            return Err(format!("a string of {longest} characters was kept"));
        }
    }

    let is_cut_short = fault.iter().chain(&late_fault).any(|fault| fault.overrun.is_some());
    let is_too_deep = |line: &String| line.contains("RangeError");
    let ending = fault.as_ref().map(|fault| fault.message.clone());
    if is_cut_short || late_fault.is_some() || values.iter().chain(&ending).any(is_too_deep) || !is_valid(&function) {
        return Ok(Outcome::Metered);
    }
    let metered = (fault.is_some(), values.join("\n"));
    match run_plainly(&whole) {
        Some(plain) if plain == metered => Ok(Outcome::Equal),
        _ if ending.as_ref().is_some_and(|message| message.contains("in a script")) => Ok(Outcome::Metered),
        plain => Err(format!("it gives {metered:?} ({ending:?}), and without the rewriting {plain:?}")),
    }
}

/// The engine wrongly lets an array do without its commas after a hole, and any function have a `=>` before its body.
/// It overlooks an undeclared `#name` in code that cannot be reached. And `let` before a gap may be a name.
fn is_excused(code: &str, message: &str) -> bool {
    const JUMPS: [&str; 7] = ["break", "continue", "return", "throw", "for", "while", "if"];
    let is_after_gap = |rest: &str| rest.trim_start_matches(' ').starts_with(['\n', '\r', '\u{2028}', '\u{2029}', '/']);
    message.ends_with("expecting ','") && code.contains('[')
        || message.ends_with("expecting '{'") && code.contains("=>")
        || message.contains("undefined private field") && JUMPS.iter().any(|jump| code.contains(jump))
        || code.split("let").skip(1).any(is_after_gap)
}

/// The engine takes `[a] = b++` and `[a] = () => {}` for operands, and so wrongly lets a property or a call follow.
fn chains_on_a_pattern(code: &str) -> bool {
    let code = String::from_iter(code.replace("/**/", "").split_whitespace()).replace("--", "++");
    let has_any = |parts: &[&str]| parts.iter().any(|part| code.contains(part));
    let chains_on = |end| [".", "?.", "[", "(", "`"].iter().any(|link| code.contains(&format!("{end}{link}")));
    has_any(&["]=", "}="]) && (chains_on("++") || code.contains("=>{") && chains_on("}"))
}

fn plain_engine() -> Context {
    let (runtime, mut polls) = (Runtime::new().unwrap(), 0..);
    runtime.set_memory_limit(32 << 20);
    runtime.set_max_stack_size(512 << 10);
    runtime.set_interrupt_handler(Some(Box::new(move || polls.next() > Some(50))));
    Context::full(&runtime).unwrap()
}

fn sloppy() -> rquickjs::context::EvalOptions {
    let mut options = rquickjs::context::EvalOptions::default();
    options.strict = false;
    options
}

/// Whether the engine compiles it. None of it runs.
#[allow(unsafe_code)]
fn is_valid(code: &str) -> bool {
    let (terminated, flags) = ([code, "\0"].concat(), qjs::JS_EVAL_FLAG_COMPILE_ONLY as _);
    // SAFETY: both strings end in NUL and outlive the call, and the result is freed once.
    plain_engine().with(|ctx| unsafe {
        let ctx = ctx.as_raw().as_ptr();
        let compiled = qjs::JS_Eval(ctx, terminated.as_ptr().cast(), code.len() as _, c"".as_ptr(), flags);
        qjs::JS_FreeValue(ctx, compiled);
        !qjs::JS_IsException(compiled)
    })
}

/// Whether the program threw, and what it wrote down.
fn run_plainly(whole: &str) -> Option<(bool, String)> {
    let logger = "const linesLogged = [], ob = { log: (line) => linesLogged.push(JSON.stringify(line)) };";
    plain_engine().with(|ctx| {
        // Spreading `this` would show it, and the sandbox has no clock.
        ctx.globals().remove("performance").ok()?;
        ctx.eval_with_options::<(), _>(format!("{logger} {whole}"), sloppy()).ok()?;
        let threw = ctx.eval("try { runProgram(); false } catch { true }").ok()?;
        Some((threw, ctx.eval("tellValues(); linesLogged.join('\\n')").ok()?))
    })
}
