//! A transition's curve, its way of interrupting, and its odds.

use ossein_tests::{assert_near, assert_within, heard, states, steps};

use super::*;

fn three_states(to_b: Json, to_c: Json) -> Draft {
    triggers(&["b", "c"]).layer("main", looping(&["a", "b", "c"]), json!([to_b, to_c]))
}

fn legs() -> Rig {
    Rig::of_legs(&[("a", 10.0), ("b", 110.0), ("c", -70.0)])
}

#[test]
fn a_curve_shapes_a_fade() {
    // With handles at thirds in x, a cubic is a polynomial of time: here 3t² − 2t³, and then 6t(1 − t) + t³.
    let (third, two_thirds) = (1.0 / 3.0, 2.0 / 3.0);
    for (curve, shares) in [
        (json!("linear"), [0.25, 0.5, 0.75]),
        (json!("stepped"), [0.0; 3]),
        (json!([third, 0, two_thirds, 1]), [0.15625, 0.5, 0.84375]),
        (json!([third, 2, two_thirds, 2]), [1.140625, 1.625, 1.546875]),
        (json!("easeInOut"), [0.129162, 0.5, 0.870838]),
    ] {
        legs().play(three_states(to("b", 1.0, json!({"curve": curve})), to("c", 1.0, json!({}))), |player| {
            player.fire("b").unwrap();
            for share in shares.into_iter().chain([1.0]) {
                player.advance(0.25);
                assert_within(2e-4, [x_of(player, "leg")], [10.0 + 100.0 * share]);
            }
            // The next fade has a curve of its own.
            go(player, "c", 0.25);
            assert_leg(player, 65.0);
        });
    }
}

fn interrupted(how: &str) -> Draft {
    three_states(to("b", 10.0, json!({"interrupt": how})), to("c", 1.0, json!({"interrupt": how})))
}

#[test]
fn a_long_fade_that_is_interrupted_smoothly_goes_on_from_the_pose_on_screen() {
    for (how, start) in [("smooth", 30.0), ("jump", 110.0)] {
        legs().play(interrupted(how), |player| {
            go(player, "b", 2.0);
            assert_leg(player, 30.0);
            go(player, "c", 0.0);
            assert_leg(player, start);
            player.advance(0.25);
            assert_leg(player, 0.75 * start + 0.25 * -70.0);
            player.advance(0.75);
            assert_leg(player, -70.0);
        });
    }
}

#[test]
fn only_the_layer_is_frozen_and_only_in_a_fade() {
    let ramp = |bone, to| Keyed::Bone(bone, "x", [0.0, to]);
    let rig = Rig::default()
        .with("under", 8.0, [ramp("leg", 80.0), ramp("hand", 8.0)])
        .with("a", 8.0, [ramp("arm", 800.0)])
        .with("b", 8.0, [x("arm", 0.0), x("leg", 100.0), Keyed::Shows("shut"), Keyed::Dent(10.0)])
        .with("c", 8.0, []);
    let transitions =
        json!([to("b", 2.0, json!({"interrupt": "smooth"})), to("c", 2.0, json!({"interrupt": "smooth"}))]);
    let machine = triggers(&["b", "c"]).layer("lower", looping(&["under"]), json!([]));
    rig.play(machine.layer("upper", looping(&["a", "b", "c"]), transitions), |player| {
        let xs = |player: &Player| ["arm", "leg", "hand"].map(|bone| x_of(player, bone));
        // Nothing was interrupted, so `a` plays on as it fades.
        go(player, "b", 1.0);
        assert_near(xs(player), [50, 55, 1]);
        // Half of a frozen 50 and half of the setup's 10; a quarter of 100 and the rest of a moving 20.
        go(player, "c", 1.0);
        assert_near(xs(player), [30, 40, 2]);
        assert_eq!(shown(player), "shut");
        player.advance(1.0);
        assert_near(xs(player), [10, 30, 3]);
        assert_eq!(shown(player), "open");
    });
}

#[test]
fn the_frozen_pose_is_the_one_shown_whatever_the_frame_has_changed_since() {
    let blend = json!([{"animation": "a", "value": 0}, {"animation": "b", "value": 1}]);
    let mix = json!({"name": "mix", "type": "blend1d", "blendInput": "level", "blend": blend});
    let transitions = json!([
        to("mix", 2.0, json!({})),
        {"from": "mix", "to": "hub", "conditions": [{"input": "level", "op": "==", "value": 0}]},
        {"from": "hub", "to": "c", "duration": 1, "interrupt": "smooth"}
    ]);
    let states = json!([{"name": "empty"}, mix, {"name": "hub"}, {"name": "c", "animation": "c"}]);
    legs().play(triggers(&["mix"]).input("level", 0.5).layer("main", states, transitions), |player| {
        go(player, "mix", 1.0);
        assert_leg(player, 30.0);
        set(player, "level", 0.0, 0.0);
        assert_eq!(player.state("main").unwrap(), Some("c"));
        assert_leg(player, 30.0);
    });
}

#[test]
fn no_bone_jumps_however_often_a_fade_is_interrupted() {
    let rig = Rig::default().with("a", 1.0, [x("leg", 10.0)]).with("b", 1.0, [Keyed::Bone("leg", "x", [110.0, 120.0])]);
    rig.with("c", 1.0, [x("leg", -70.0)]).play(interrupted("smooth"), |player| {
        let mut expected = 10.0;
        for turn in 0..500 {
            let (state, value, seconds) = if turn % 2 == 0 { ("b", 110.2, 10.0) } else { ("c", -70.0, 1.0) };
            go(player, state, 0.0);
            assert_leg(player, expected);
            player.advance(0.02);
            expected += (value - expected) * 0.02 / seconds;
        }
    });
}

#[test]
fn a_transition_that_waits_is_not_taken_during_a_fade() {
    let waits = json!({"from": "b", "to": "c", "interrupt": "wait", "exitTime": 0});
    legs().play(three_states(to("b", 1.0, json!({})), waits), |player| {
        go(player, "b", 0.5);
        player.advance(0.5);
        assert_eq!((states(player), x_of(player, "leg")), (vec!["b"], 110.0));
        player.refresh();
        assert_eq!(states(player), ["c"]);
    });
    // A trigger does not wait with it.
    legs().play(interrupted("wait"), |player| {
        go(player, "b", 5.0);
        go(player, "c", 5.0);
        player.refresh();
        assert_eq!(states(player), ["b"]);
        go(player, "c", 0.0);
        assert_eq!(states(player), ["c"]);
    });
}

#[test]
fn a_failure_report_says_that_a_transition_waited() {
    let mut player = Player::builder(&legs().as_openbone(&interrupted("wait"))).probed().build().unwrap();
    go(&mut player, "b", 1.0);
    go(&mut player, "c", 1.0);
    assert_eq!(player.explain(0), ["@any -> c: needs the layer's fade to be over, and it was not"]);
    player.advance(1.0);
    let [line] = &player.explain(0)[..] else { panic!("{:?}", player.explain(0)) };
    assert!(line.contains("expired (then: needs the layer's fade to be over"), "{line}");
}

/// On `roll`, the hub goes to `a`, `b` or `c` at odds of 1, 3 and 4, but to `c` only if `allowed`.
fn lottery() -> Draft {
    let way = |to, odds, conditions| json!({"from": "hub", "to": to, "weight": odds, "conditions": conditions});
    let (roll, allowed) = (json!({"input": "roll"}), json!({"input": "allowed", "value": true}));
    let transitions = json!([
        way("urgent", Json::Null, json!([{"input": "urgent"}])),
        way("a", 1.into(), json!([roll])),
        way("c", 4.into(), json!([roll, allowed])),
        way("b", 3.into(), json!([roll])),
        {"from": "@any", "to": "hub"}
    ]);
    let states = Json::from_iter(["hub", "a", "b", "c", "urgent"].map(|name| json!({"name": name})));
    triggers(&["roll", "urgent"]).input("allowed", false).layer("main", states, transitions)
}

fn rolls(player: &mut Player, count: usize) -> Vec<String> {
    let roll = |_| {
        go(player, "roll", 0.0);
        heard(player, &["state hub"]).concat().replace("state hub > ", "")
    };
    (0..count).map(roll).collect()
}

#[test]
fn transitions_with_weights_draw_lots_among_those_that_pass() {
    legs().play(lottery(), |player| {
        for (is_allowed, expected) in [(false, [1000, 3000, 0]), (true, [500, 1500, 2000])] {
            player.set("allowed", is_allowed).unwrap();
            let rolls = rolls(player, 4000);
            // Four standard deviations of the widest of these binomials.
            let counts = ["a", "b", "c"].map(|state| rolls.iter().filter(|roll| *roll == state).count() as f64);
            assert_within(4.0 * 1000f64.sqrt(), counts, expected);
            assert_eq!((counts.iter().sum::<f64>(), counts[2] > 0.0), (4000.0, is_allowed));
        }
        // One without a weight keeps its place in the order.
        player.fire("urgent").unwrap();
        assert!(rolls(player, 1)[0].starts_with("urgent"));
    });
}

#[test]
fn overshoots_that_pile_up_leave_a_pose_that_is_finite_and_can_be_restored() {
    let wild = |state| to(state, 1.0, json!({"interrupt": "smooth", "curve": [0, 1e308, 1, -1e308]}));
    legs().play(three_states(wild("b"), wild("c")), |player| {
        for state in ["b", "c"].repeat(100) {
            go(player, state, 0.1);
        }
        assert!(x_of(player, "leg").is_finite());
        let snapshot = player.save();
        player.restore(snapshot).unwrap();
    });
}

#[test]
fn a_state_can_draw_lots_between_playing_again_and_leaving() {
    let transitions = json!([
        {"from": "a", "to": "a", "weight": 3}, {"from": "a", "to": "empty", "weight": 1}, {"from": "empty", "to": "a"}
    ]);
    let machine = Draft::default().layer("main", looping(&["a", "empty"]), transitions);
    Rig::of_legs(&[("a", 1.0)]).play(machine, |player| {
        let mut repeats = 0;
        for _ in 0..1000 {
            player.advance(1.0);
            repeats += heard(player, &["state a > a"]).len();
        }
        // Three quarters, give or take four standard deviations.
        assert!(repeats.abs_diff(750) < 55, "{repeats}");
    });
}

#[test]
fn the_seed_decides_the_lots() {
    let document = lottery().load();
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut player = Player::builder(&document).seed(seed).build().unwrap();
        steps(&mut player, seed as usize, 0.1);
        rolls(&mut player, 64)
    });
    assert!(first == again && first != other);
}
