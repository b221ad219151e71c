//! `onSave` and `onRestore`, and what the engine saves for itself.

mod support;

use ossein_state_machine::{Call, SavedScript};
use support::Script;

const COUNTER: &str = "let n = 0;
    function onUpdate() { ob.log(++n, Math.random()) }
    function onSave() { Math.random(); return { n } }
    function onRestore(saved) { Math.random(); n = saved.n }";

fn save(script: &mut Script) -> SavedScript {
    script.instance.save(&mut script.world).unwrap()
}

#[test]
fn a_restored_script_goes_on_like_one_that_was_never_saved() {
    let [mut untouched, mut original, mut new] = [(); 3].map(|()| Script::new(COUNTER));
    assert_eq!(untouched.call(Call::Update(0.0)), original.call(Call::Update(0.0)));
    let (saved, next) = (save(&mut original), untouched.call(Call::Update(0.0)));
    assert_eq!(saved.json.as_deref(), Some(r#"{"n":1}"#));
    assert_eq!(original.call(Call::Update(0.0)), next);
    assert!(original.instance.can_restore(&saved));
    for script in [&mut original, &mut new] {
        script.instance.restore(&saved, &mut script.world).unwrap();
        assert_eq!(script.call(Call::Update(0.0)), next);
    }
}

#[test]
fn it_takes_both_hooks_to_be_saved() {
    for code in ["", "const onSave = () => 1", "function onRestore() {}"] {
        let mut script = Script::new(code);
        let saved = save(&mut script);
        assert!(saved.json.is_none() && !script.instance.can_restore(&saved), "{code}");
    }
}

#[test]
fn what_is_saved_has_a_limit_on_the_way_out_and_on_the_way_in() {
    let mut script = Script::new("const onSave = () => Array(2e4).fill(1234), onRestore = () => {}");
    let saved = SavedScript { json: Some(" ".repeat(1 << 16) + "1"), ..SavedScript::default() };
    let faults =
        [script.instance.save(&mut script.world).err(), script.instance.restore(&saved, &mut script.world).err()];
    for fault in faults {
        assert!(fault.unwrap().message.ends_with("raise Limits::script_saved_bytes"));
    }
}

#[test]
fn a_call_finds_out_whether_the_script_has_the_hook() {
    let mut script = Script::new("function onStart() {}");
    let calls = [Call::Start, Call::Update(0.0)];
    calls.into_iter().for_each(|call| drop(script.call(call)));
    assert_eq!(calls.map(|call| script.instance.has(call)), [true, false]);
}
