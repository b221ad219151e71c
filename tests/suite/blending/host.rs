//! Starting in a state, reading a layer, one-shots, and finishing fades.

use ossein::{Error, PlayOptions};
use ossein_tests::{heard, states, steps};

use super::*;

fn rig() -> Rig {
    let wave = [Keyed::Bone("leg", "x", [100.0, 200.0]), Keyed::Event("hello", 0.5), Keyed::Shows("shut")];
    Rig::of_legs(&[("a", 20.0), ("b", 60.0), ("nod", -100.0)]).with("wave", 1.0, wave)
}

fn machine() -> Draft {
    triggers(&["b"]).layer("main", looping(&["a", "b"]), json!([to("b", 2.0, json!({}))]))
}

#[test]
fn a_player_can_start_in_a_state_and_never_enters_the_entry() {
    for document in rig().documents(&machine()) {
        let mut player = Player::builder(&document).start_in("main", "b").record(true).build().unwrap();
        assert_leg(&player, 60.0);
        assert_eq!(heard(&mut player, &["state"]), ["state - > b"]);
        assert_eq!(
            player.recording("it.obone").unwrap().lines().next().unwrap().split_once(" state "),
            Some(("load it.obone", "main b"))
        );

        let refusal = |layer, state| Player::builder(&document).start_in(layer, state).build().unwrap_err().to_string();
        assert_eq!(refusal("main", "c"), "no state \"c\" in layer \"main\"; its states are a, b");
        assert!(refusal("mian", "b").ends_with("its layers are main"));
        assert_eq!(Player::builder(&document).stopped().start_in("main", "b").build().unwrap_err(), Error::NoMachine);
    }
}

#[test]
fn a_layer_tells_its_progress_and_its_fade() {
    rig().play(machine(), |player| {
        let read = |player: &Player| {
            let layer = player.layer("main").unwrap();
            (layer.state.unwrap().to_owned(), layer.progress, layer.fading_from.map(String::from), layer.fade)
        };
        player.advance(1.25);
        assert_eq!(read(player), ("a".into(), 1.25, None, 1.0));
        go(player, "b", 0.5);
        assert_eq!(read(player), ("b".into(), 0.5, Some("a".into()), 0.25));
        player.advance(1.5);
        assert_eq!(read(player), ("b".into(), 2.0, None, 1.0));
    });
}

#[test]
fn a_one_shot_fades_in_plays_through_and_fades_out_over_the_machine() {
    rig().play(machine(), |player| {
        player.play_over("wave", PlayOptions::new().fade(0.5)).unwrap();
        for (expected, key) in
            [(72.5, "shut"), (150.0, "shut"), (175.0, "shut"), (200.0, "shut"), (110.0, "shut"), (20.0, "open")]
        {
            player.advance(0.25);
            assert_leg(player, expected);
            assert_eq!((shown(player), states(player)), (key, vec!["a"]));
        }
        let notices = heard(player, &["start", "event", "complete wave"]);
        assert_eq!(notices, ["start wave", "event hello", "complete wave"]);
    });
}

#[test]
fn a_one_shot_replaces_the_one_on_its_track_and_lies_over_lower_tracks() {
    let at_once = PlayOptions::new().fade(0.0);
    rig().play(machine(), |player| {
        player.play_over("wave", at_once).unwrap();
        player.advance(0.25);
        // Half of 150 and half of −100, and none of the machine's 20.
        player.play_over("nod", at_once.fade(0.5)).unwrap();
        player.advance(0.25);
        assert_leg(player, 25.0);
        player.advance(0.25);
        assert_eq!(heard(player, &["event"]), [""; 0]);

        player.play_over("b", at_once.track(1).additive(true).alpha(0.5)).unwrap();
        player.refresh();
        assert_leg(player, -70.0);
        player.clear_track(0);
        player.refresh();
        assert_leg(player, 50.0);
        steps(player, 2, 1.0);
        assert_leg(player, 20.0);
    });
}

#[test]
fn a_one_shot_needs_a_machine_and_an_end() {
    rig().play(machine(), |player| {
        for speed in [0.0, -1.0, f64::NAN] {
            assert!(matches!(player.play_over("wave", PlayOptions::new().speed(speed)), Err(Error::BadValue { .. })));
        }
        assert!(matches!(player.play_over("wvae", PlayOptions::new()), Err(Error::Unknown { .. })));
        player.stop();
        assert_eq!(player.play_over("wave", PlayOptions::new()), Err(Error::NoMachine));
    });
}

#[test]
fn finishing_fades_ends_those_of_layers_inputs_one_shots_and_tracks() {
    let finish = |player: &mut Player| {
        player.finish_fades();
        player.refresh();
    };
    let machine = machine().input("weight", 1).set("stateMachines.0.inputs.1.smoothing", 9);
    rig().play(machine.set("stateMachines.0.layers.0.weight", "weight"), |player| {
        player.set("weight", 0.5).unwrap();
        go(player, "b", 0.25);
        finish(player);
        assert_leg(player, 30.0);

        player.play_over("nod", PlayOptions::new().fade(9.0)).unwrap();
        finish(player);
        assert_leg(player, -100.0);
        steps(player, 2, 1.0);
        finish(player);
        assert_leg(player, 30.0);

        for animation in ["a", "b", "nod"] {
            player.play_with(animation, PlayOptions::new().fade(9.0)).unwrap();
            player.advance(0.25);
        }
        finish(player);
        assert_leg(player, -100.0);
    });
}
