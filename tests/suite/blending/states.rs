//! Synced, two-dimensional and direct blends.

use ossein_tests::{assert_near, heard, states, steps};

use super::*;

fn one_state(draft: Draft, state: Json) -> Draft {
    draft
        .layer("main", json!([{"name": "mix", "loop": true}]), json!([]))
        .merge("stateMachines.0.layers.0.states.0", state)
}

/// A walk of 1 s takes the leg from 0 to 10, and a run of 0.5 s from 0 to 30.
fn gaits() -> Rig {
    let walk = [Keyed::Bone("leg", "x", [0.0, 10.0]), Keyed::Event("step", 0.5)];
    let run = [Keyed::Bone("leg", "x", [0.0, 30.0]), Keyed::Event("stride", 0.25)];
    Rig::default().with("walk", 1.0, walk).with("run", 0.5, run)
}

fn synced(speed: f64) -> Draft {
    let blend = json!([{"animation": "walk", "value": 0}, {"animation": "run", "value": 1}]);
    let state = json!({"type": "blend1d", "sync": true, "blendInput": "speed", "blend": blend});
    one_state(Draft::default().input("speed", speed), state)
}

#[test]
fn a_synced_blend_has_one_phase_and_the_mean_length() {
    gaits().play(synced(0.5), |player| {
        // The cycle lasts 0.75 s, so this is 0.4 of it: 4 and 12.
        player.advance(0.3);
        assert_leg(player, 8.0);
        // A new mix keeps the phase, and then goes at its own pace.
        set(player, "speed", 1.0, 0.0);
        assert_leg(player, 12.0);
        player.advance(0.4);
        assert_leg(player, 6.0);
        assert_near([player.layer("main").unwrap().progress], [1.2]);
    });
}

#[test]
fn a_synced_blend_fires_one_key_a_cycle_however_the_lead_changes() {
    gaits().play(synced(0.0), |player| {
        // At 0.25 a cycle lasts 0.875 s, and at 0.75, 0.625 s. Each step is an eighth of one.
        for step in 0..24 {
            let (speed, cycle) = if (step / 4 + step) % 2 == 0 { (0.25, 0.875) } else { (0.75, 0.625) };
            set(player, "speed", speed, cycle / 8.0);
        }
        assert_eq!(heard(player, &["event"]), ["event stride"; 3]);
        set(player, "speed", 0.25, 0.875);
        assert_eq!(heard(player, &["event", "complete"]), ["complete walk", "event step"]);
    });
}

#[test]
fn a_synced_state_ends_with_its_cycle() {
    let machine = synced(0.5)
        .set("stateMachines.0.layers.0.states.0.loop", false)
        .push("stateMachines.0.layers.0.states", json!({"name": "done"}))
        .push("stateMachines.0.layers.0.transitions", json!({"from": "mix", "to": "done"}));
    gaits().play(machine, |player| {
        steps(player, 2, 0.375);
        assert_eq!((states(player), x_of(player, "leg")), (vec!["mix"], 20.0));
        player.refresh();
        assert_eq!(states(player), ["done"]);
    });
}

#[test]
fn a_pose_of_no_length_does_not_hurry_a_synced_blend() {
    let rig =
        Rig::default().with("walk", 1.0, [Keyed::Bone("leg", "x", [0.0, 10.0])]).with("run", 0.0, [x("leg", 50.0)]);
    rig.play(synced(0.5), |player| {
        player.advance(0.25);
        assert_leg(player, 26.25);
        set(player, "speed", 1.0, 0.25);
        assert_leg(player, 50.0);
    });
}

#[test]
fn a_pose_of_no_length_fires_its_keys_once_in_a_synced_blend() {
    let rig = Rig::default().with("walk", 1.0, [x("leg", 10.0)]).with("run", 0.0, [Keyed::Event("pose", 0.0)]);
    // Alone, and then with a cycle under it.
    for speed in [1.0, 0.75] {
        for document in rig.documents(&synced(speed)) {
            let mut player = Player::new(&document).unwrap();
            steps(&mut player, 10, 0.25);
            assert_eq!(heard(&mut player, &["event"]), ["event pose"]);
        }
    }
}

#[test]
fn syncing_changes_nothing_but_time() {
    let rig = Rig::default().with("walk", 1.0, [x("leg", 8.0), x("hand", 4.0)]).with(
        "run",
        1.0,
        [x("leg", 16.0), x("arm", 50.0)],
    );
    for is_synced in [false, true] {
        rig.play(synced(0.25).set("stateMachines.0.layers.0.states.0.sync", is_synced), |player| {
            assert_near(["leg", "hand", "arm"].map(|bone| x_of(player, bone)), [10, 4, 20]);
        });
    }
}

fn plane(points: &[(&str, f64, f64)]) -> Draft {
    let blend = Json::from_iter(points.iter().map(|(name, x, y)| json!({"animation": name, "value": x, "valueY": y})));
    let state = json!({"type": "blend2d", "blendInput": "x", "blendInputY": "y", "blend": blend});
    one_state(Draft::default().input("x", 0).input("y", 0), state)
}

fn move_to(player: &mut Player, [x, y]: [f64; 2]) {
    player.set("x", x).unwrap();
    set(player, "y", y, 0.0);
}

#[test]
fn a_plane_has_barycentric_weights_inside_and_the_nearest_edge_outside() {
    let rig = Rig::of_legs(&[("still", 1.0), ("east", 10.0), ("north", 100.0), ("west", -20.0), ("south", -60.0)]);
    let points =
        [("still", 0.0, 0.0), ("east", 2.0, 0.0), ("north", 0.0, 2.0), ("west", -2.0, 0.0), ("south", 0.0, -2.0)];
    rig.play(plane(&points), |player| {
        for (point, expected) in [
            ([0.0, 0.0], 1.0),
            ([0.0, 2.0], 100.0),
            ([1.0, 0.5], 0.25 * 1.0 + 0.5 * 10.0 + 0.25 * 100.0),
            ([-0.5, -1.0], 0.25 * 1.0 + 0.25 * -20.0 + 0.5 * -60.0),
            ([-1.0, 0.0], -9.5),
            // The nearest point of the edge from east to north is (1.5, 0.5).
            ([3.0, 2.0], 0.75 * 10.0 + 0.25 * 100.0),
            ([-9.0, 1.0], -20.0),
            ([0.0, -1e300], -60.0),
        ] {
            move_to(player, point);
            assert_leg(player, expected);
        }
    });
}

#[test]
fn in_a_plane_what_only_some_key_is_mixed_with_what_lies_underneath() {
    let turn = |degrees| Keyed::Bone("leg", "rotation", [degrees; 2]);
    let rig = Rig::default()
        .with("a", 1.0, [x("arm", 30.0), turn(170.0), Keyed::Shows("shut"), Keyed::Dent(8.0)])
        .with("b", 1.0, [turn(-170.0), Keyed::Color("ffffffff"), Keyed::Event("b", 0.5)])
        .with("c", 1.0, [turn(180.0), Keyed::Dent(2.0), Keyed::Event("c", 0.5)]);
    rig.play(plane(&[("a", 0.0, 0.0), ("b", 1.0, 0.0), ("c", 0.0, 1.0)]), |player| {
        move_to(player, [0.25, 0.5]);
        let turned = player.bone("leg").unwrap().local().rotation;
        assert_near([x_of(player, "arm"), turned, red(player), dent(player)], [15.0, 180.0, 0.55, 3.0]);
        // The strongest alone fires keys and sets attachments.
        player.advance(0.75);
        assert_eq!((heard(player, &["event"]), shown(player)), (vec!["event c".into()], "open"));
        move_to(player, [0.3, 0.3]);
        assert_eq!(shown(player), "shut");
    });
}

#[test]
fn a_plane_can_be_synced() {
    let machine = plane(&[("walk", 0.0, 0.0), ("run", 0.0, 1.0)]).set("stateMachines.0.layers.0.states.0.sync", true);
    gaits().play(machine, |player| {
        move_to(player, [5.0, 0.5]);
        player.advance(0.3);
        assert_leg(player, 8.0);
    });
}

fn faces() -> Rig {
    let scale = |factor| Keyed::Bone("arm", "scaleX", [factor; 2]);
    Rig::default()
        .with("under", 1.0, [x("arm", 50.0)])
        .with("smile", 1.0, [x("arm", 14.0), x("leg", 6.0), scale(3.0), Keyed::Event("giggle", 0.5)])
        .with("shout", 2.0, [x("arm", 30.0), scale(4.0), Keyed::Shows("shut"), Keyed::Event("roar", 0.5)])
}

fn direct(draft: Draft) -> Draft {
    let blend =
        json!([{"animation": "smile", "input": "joy"}, {"animation": "shout", "input": "rage", "weight": 0.01}]);
    let state = json!([{"name": "face", "type": "direct", "blend": blend}]);
    draft.input("joy", 0).input("rage", 0).layer("face", state, json!([]))
}

fn feel(player: &mut Player, joy: f64, rage_percent: f64) -> [f64; 3] {
    player.set("joy", joy).unwrap();
    set(player, "rage", rage_percent, 0.0);
    [x_of(player, "arm"), x_of(player, "leg"), player.bone("arm").unwrap().local().scale_x]
}

#[test]
fn a_direct_blend_adds_up_its_entries_differences() {
    faces().play(direct(Draft::default()), |player| {
        assert_near(feel(player, 0.0, 0.0), [10, 0, 2]);
        assert_near(feel(player, 0.5, 25.0), [17, 3, 3]);
        assert_eq!(shown(player), "open");
        assert_near(feel(player, 1.0, 100.0), [34, 6, 5]);
        assert_eq!(shown(player), "shut");
        assert_near(feel(player, 7.0, -100.0), [14, 6, 3]);

        player.advance(0.75);
        assert_eq!(heard(player, &["event"]), ["event giggle"]);
        assert_eq!(player.layer("face").unwrap().progress, 0.375);
    });
}

#[test]
fn a_direct_blend_hides_the_lower_layers_as_its_weights_come_to_one() {
    faces().play(direct(Draft::default().layer("under", looping(&["under"]), json!([]))), |player| {
        assert_near([feel(player, 0.0, 0.0)[0]], [50]);
        assert_near([feel(player, 0.5, 25.0)[0]], [0.25 * 50.0 + 0.5 * 14.0 + 0.25 * 30.0]);
        assert_near([feel(player, 1.0, 50.0)[0]], [10 + 4 + 10]);
    });
}

#[test]
fn a_spine_timeline_that_has_not_started_leaves_its_weight_to_what_lies_underneath() {
    let mut export = Rig::of_legs(&[("under", 100.0), ("a", 10.0), ("b", 0.0)]).export("4.3.00");
    export["animations"]["b"]["bones"]["leg"]["translatex"] = json!([{"time": 0.5, "value": 20}]);
    let blend = json!([{"animation": "a", "weight": 0.5}, {"animation": "b", "weight": 0.5}]);
    let state = json!([{"name": "both", "type": "direct", "blend": blend}]);
    let machine = Draft::default().layer("under", looping(&["under"]), json!([])).layer("over", state, json!([]));
    let mut player = Player::new(&on_export(&export, &machine)).unwrap();
    player.advance(0.25);
    assert_leg(&player, 55.0);
    player.advance(0.25);
    assert_leg(&player, 15.0);
}
