//! Scripts in snapshots, and snapshots in scenarios.

use ossein::{Notice, Player, Snapshot};
use ossein_headless::Rehearsal;
use ossein_tests::Draft;

use super::in_repository;

/// It adds `step` to its own count in every frame, and shows that in an input.
const COUNTER: &str = "let count = 0, step;
    function onStart() { step = 10; ob.emit('started'); ob.setInput('shown', -1); }
    function onUpdate(dt) { if (dt > 0) ob.setInput('shown', count += step); }";

const HOOKS: &str = "function onSave() { return {count}; } function onRestore(saved) { count = saved.count; }";

/// After two frames, so at 20.
fn counter(hooks: &str) -> Player {
    let mut player = Draft::default().input("shown", 0).script("counter", &format!("{COUNTER}\n{hooks}")).play();
    (0..2).for_each(|_| player.advance(0.25));
    player.notices().for_each(drop);
    player
}

fn shown(player: &Player) -> f64 {
    player.input("shown").unwrap().to_number()
}

/// What the saved player and a new one show a frame after the restore, which must itself show 20 and raise nothing.
fn counts_after_restoring(mut player: Player, snapshot: &Snapshot) -> [f64; 2] {
    player.advance(0.25);
    [Player::builder(player.document()).stopped().build().unwrap(), player].map(|mut player| {
        player.notices().for_each(drop);
        player.restore(snapshot).unwrap();
        assert_eq!((shown(&player), player.next_notice()), (20.0, None));
        player.advance(0.25);
        assert!(!player.notices().any(|notice| matches!(notice, Notice::Event(_))));
        shown(&player)
    })
}

#[test]
fn a_script_with_the_hooks_goes_on_from_its_variables() {
    let mut player = counter(HOOKS);
    let snapshot = player.save();
    assert_eq!(snapshot.unsaved_scripts().count(), 0);
    assert_eq!(counts_after_restoring(player, &snapshot), [30.0; 2]);
}

#[test]
fn a_script_without_them_is_named_in_the_bytes_and_starts_afresh() {
    let mut player = counter("");
    let snapshot = Snapshot::from_bytes(player.save().into_bytes()).unwrap();
    assert!(snapshot.unsaved_scripts().eq(["counter"]));
    assert_eq!(counts_after_restoring(player, &snapshot), [10.0; 2]);
}

#[test]
fn a_script_whose_on_save_fails_is_reported_and_counts_as_having_none() {
    let mut player = counter("function onSave() { throw 'no'; } function onRestore() {}");
    let snapshot = player.save();
    assert!(
        matches!(player.next_notice(), Some(Notice::ScriptError(error)) if error.hook.as_deref() == Some("onSave"))
    );
    assert!(snapshot.unsaved_scripts().eq(["counter"]));
    assert_eq!(counts_after_restoring(player, &snapshot), [10.0; 2]);
}

#[test]
fn a_snapshot_does_not_switch_scripts_on() {
    let mut player = counter(HOOKS);
    let mut without = Player::builder(player.document()).scripts(false).build().unwrap();
    without.restore(player.save()).unwrap();
    without.advance(0.25);
    assert_eq!(shown(&without), 20.0);
}

#[test]
fn a_scenario_goes_back_to_its_last_save() {
    let mut button = Rehearsal::open(in_repository("examples/button.obone")).unwrap();
    assert!(
        button.run("restore").unwrap_err().to_string().contains("nothing has been saved; write `save` before this")
    );
    button.run("click button\n wait 1\n save\n click button\n expect text label \"2 clicks\"").unwrap();
    button.run("restore\n expect text label \"1 click\"").unwrap();
}

#[test]
fn a_suspended_script_stays_so_and_one_suspended_since_runs_again() {
    let mut player = counter(&format!("{HOOKS} function onPointer() {{ for (;;); }}"));
    let running = player.save();
    (0..3).for_each(|_| {
        player.pointer_move(0.0, 0.0);
        player.refresh();
    });
    let suspended = player.save();
    let after = [&running, &suspended].map(|snapshot| {
        player.restore(snapshot).unwrap();
        player.advance(0.25);
        shown(&player)
    });
    assert_eq!(after, [30.0, 20.0]);
}
