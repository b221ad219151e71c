//! The rewriting reads code as the engine does. `tests/fuzz` puts far more programs to the same judge.

mod grammar;
mod judge;
#[allow(dead_code, reason = "each test program uses a part")]
#[path = "../support/world.rs"]
mod world;

use judge::{Outcome, judge};
use ossein_particles::Mulberry32;

#[test]
fn random_programs_are_metered_and_keep_their_meaning() {
    let mut dice = Mulberry32::new(1);
    let programs = (0..1000).map(|_| grammar::program(&mut |count| (dice.unit() * count as f64) as usize));
    let mut verdicts = Vec::from_iter(programs.map(|code| (judge(&code), code)));
    verdicts.sort_by_key(|(_, code)| code.len());
    let faults = verdicts.iter().filter_map(|(verdict, code)| Some(format!("{code:?}: {}", verdict.as_ref().err()?)));
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let count = |outcome| verdicts.iter().filter(|(verdict, _)| *verdict == Ok(outcome)).count();
    let counts = [Outcome::Refused, Outcome::Metered, Outcome::Equal].map(count);
    assert!(counts[0] > 100 && counts[1] > 10 && counts[2] > 100, "{counts:?}");
}

#[test]
fn both_engines_list_the_same_globals() {
    assert_eq!(judge("f({ ...this })"), Ok(Outcome::Equal));
}

#[test]
fn what_only_the_engine_accepts_may_be_refused() {
    for code in ["[a] = b++ ?.x", "[a] = b => {}.x", "class a { static constructor(b) => {} }"] {
        assert_eq!(judge(code), Ok(Outcome::Refused), "{code}");
    }
}
