//! A layer's weight, its mask, and adding it.

use ossein_tests::assert_near;

use super::*;

fn rig() -> Rig {
    let arm = |property, value| Keyed::Bone("arm", property, [value; 2]);
    let under = [x("leg", 100.0), x("arm", 20.0), arm("rotation", 50.0), Keyed::Color("999999ff"), Keyed::Dent(4.0)];
    let over = [x("leg", 20.0), x("arm", 40.0), arm("rotation", -10.0), Keyed::Color("ccccccff"), Keyed::Dent(2.0)];
    let other = [x("leg", 60.0), x("hand", 8.0), Keyed::Shows("shut")];
    Rig::default().with("under", 1.0, under).with("over", 1.0, over).with("other", 1.0, other)
}

/// `over` lies on `under`, and fades to `other` in a second.
fn two_layers(fields: Json) -> Draft {
    triggers(&["other"])
        .input("weight", 0.25)
        .layer("lower", looping(&["under"]), json!([]))
        .layer("upper", looping(&["over", "other"]), json!([to("other", 1.0, json!({}))]))
        .merge("stateMachines.0.layers.1", fields)
}

fn values(player: &Player) -> [f64; 5] {
    [x_of(player, "leg"), x_of(player, "arm"), player.bone("arm").unwrap().local().rotation, red(player), dent(player)]
}

#[test]
fn a_weight_mixes_the_layer_with_those_under_it() {
    rig()
        .play(two_layers(json!({"weight": 0.25})), |player| assert_near(values(player), [80.0, 25.0, 35.0, 0.65, 3.5]));
    rig().play(two_layers(json!({"weight": "weight"})), |player| {
        assert_leg(player, 80.0);
        for (weight, expected) in [(0.0, 100.0), (1.0, 20.0), (-3.0, 100.0), (3.0, 20.0), (0.5, 60.0)] {
            set(player, "weight", weight, 0.0);
            assert_leg(player, expected);
        }
    });
}

#[test]
fn a_weighted_layer_keeps_its_weight_through_a_fade() {
    rig().play(two_layers(json!({"weight": "weight"})), |player| {
        // The layer alone would have the leg at 50, the arm at 25 and the hand at 6.
        go(player, "other", 0.75);
        assert_near(["leg", "arm", "hand"].map(|bone| x_of(player, bone)), [87.5, 21.25, 1.5]);
        assert_eq!(shown(player), "open");
        set(player, "weight", 0.5, 0.0);
        assert_eq!(shown(player), "shut");
    });
}

#[test]
fn an_additive_layer_adds_its_difference_from_the_setup_pose() {
    rig().play(two_layers(json!({"additive": true})), |player| {
        assert_near(values(player), [120.0, 50.0, 10.0, 1.0, 6.0])
    });
    rig().play(two_layers(json!({"additive": true, "weight": 0.5})), |player| {
        assert_near(values(player), [110.0, 35.0, 30.0, 0.8, 5.0]);
        go(player, "other", 0.25);
        assert_near(["leg", "arm", "hand"].map(|bone| x_of(player, bone)), [115.0, 31.25, 1.0]);
    });
}

#[test]
fn a_mask_lets_through_its_bones_their_descendants_and_their_slots() {
    rig().play(two_layers(json!({"mask": ["arm"]})), |player| {
        assert_near(values(player), [100.0, 40.0, -10.0, 0.8, 2.0]);
        go(player, "other", 1.0);
        assert_eq!((x_of(player, "leg"), x_of(player, "hand"), shown(player)), (100.0, 8.0, "shut"));
    });
    rig().play(two_layers(json!({"mask": ["leg"]})), |player| {
        assert_near(values(player), [20.0, 20.0, 50.0, 0.6, 4.0]);
        go(player, "other", 1.0);
        assert_eq!((x_of(player, "leg"), x_of(player, "hand"), shown(player)), (60.0, 0.0, "open"));
    });
    rig().play(two_layers(json!({"mask": ["hand", "leg", "hand"], "additive": true, "weight": 0.5})), |player| {
        assert_near(values(player), [110.0, 20.0, 50.0, 0.8, 5.0]);
    });
}

/// The robot has every kind of timeline that Spine has.
#[test]
fn a_mask_of_the_root_changes_nothing_even_in_a_fade() {
    for export in robot::EXPORTS {
        let plain: Json = serde_json::from_slice(&ossein_tests::example("robot")).unwrap();
        let mut masked = plain.clone();
        let layers = masked["stateMachines"][0]["layers"].as_array_mut().unwrap();
        layers.iter_mut().for_each(|layer| layer["mask"] = json!(["root"]));
        let mut players = [plain, masked]
            .map(|json| Player::new(&robot::rig_loader(export).load(json.to_string().as_bytes()).unwrap()).unwrap());
        for frame in 0..150 {
            let [plain, masked] = players.each_mut().map(|player| {
                player.set("walking", (10..120).contains(&frame)).unwrap();
                [(30, "wave"), (50, "jump")]
                    .iter()
                    .filter(|at| at.0 == frame)
                    .for_each(|at| player.fire(at.1).unwrap());
                player.advance(1.0 / 50.0);
                ossein_tests::positions(ossein_tests::drawn(player).vertices())
            });
            ossein_tests::assert_within(1e-3, masked, plain);
        }
    }
}
