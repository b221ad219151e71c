//! Emitters, their random numbers and their quads.

use ossein::draw::{BlendMode, TextureSource};
use ossein::{Player, Transform};
use ossein_tests::*;
use serde_json::{Value as Json, json};

const TICK: f64 = 1.0 / 60.0;

/// An emitter on the slot `smoke` that gives one still, lasting particle of size 2, unless the fields say otherwise.
fn smoke(fields: Json) -> Draft {
    let emitter = json!({
        "type": "particles", "rate": 0, "bursts": [{"time": 0, "count": 1}], "rotation": 0, "angle": 0,
        "speed": [0, 0], "lifetime": [100, 100], "startSize": [2, 2], "endSize": [2, 2]
    });
    Draft::default().slot("smoke", emitter).merge("skeleton.skins.0.attachments.smoke.smoke", fields)
}

fn after(ticks: usize, draft: &Draft) -> Player {
    let mut player = draft.play();
    steps(&mut player, ticks, TICK);
    player
}

fn count(player: &Player) -> usize {
    drawn(player).vertices().len() / 4
}

fn first_centre(player: &Player) -> [f64; 2] {
    let corners = positions(drawn(player).vertices());
    [corners[0].midpoint(corners[4]), corners[1].midpoint(corners[5])]
}

#[test]
fn equal_seeds_agree_and_no_seed_gives_the_editors_particles() {
    let document = smoke(json!({"shape": "box", "angle": 180, "speed": [60, 60]})).load();
    let [one, same, other, unseeded] = [Some(1), Some(1), Some(2), None].map(|seed| {
        let mut player = seed.into_iter().fold(Player::builder(&document), |b, seed| b.seed(seed)).build().unwrap();
        steps(&mut player, 2, TICK);
        first_centre(&player)
    });
    assert!(one == same && one != other && one != unseeded && other != unseeded);

    // The format's check values for this slot's name. They choose the heading, then across the box, then along it.
    let [heading, across, along] = [0.6148327742703259, 0.4511442987713963, 0.25166934891603887];
    let birth = Transform::from_translation(40.0 * along - 20.0, 40.0 * across - 20.0);
    assert_near(unseeded, (birth * Transform::from_degrees(180.0 * heading - 90.0)).transform_point([1.0, 0.0]));
}

#[test]
fn the_count_follows_the_rate_the_bursts_and_the_limit() {
    for (fields, ticks, expected) in [
        (json!({"rate": 30, "bursts": []}), 20, 10),
        (json!({"rate": 600, "maxParticles": 25}), 20, 25),
        (json!({"duration": 0.25}), 40, 3),
        (json!({"duration": 0.25, "loop": false}), 40, 1),
        (json!({"rate": 60, "bursts": [], "prewarm": true}), 1, 61),
        (json!({"prewarm": true}), 0, 0),
        (json!({"lifetime": [0.1, 0.1]}), 10, 0),
        (json!({"emitting": false}), 10, 0),
    ] {
        assert_eq!(count(&after(ticks, &smoke(fields.clone()))), expected, "{fields}");
    }
}

#[test]
fn gravity_adds_to_the_velocity_before_each_move() {
    // The tick of birth makes no move. The four after it fall 1, 2, 3 and 4.
    assert_near(first_centre(&after(5, &smoke(json!({"speed": [60, 60], "gravity": 3600})))), [4, -10]);
}

#[test]
fn drag_slows_a_particle_exponentially() {
    let halving = 60.0 * std::f64::consts::LN_2;
    assert_near(first_centre(&after(4, &smoke(json!({"speed": [480, 480], "drag": halving})))), [4 + 2 + 1, 0]);
}

#[test]
fn world_particles_stay_behind_and_local_ones_ride_along() {
    for (space, x) in [("world", 0), ("local", 50)] {
        let mut player = after(1, &smoke(json!({"space": space})));
        player.set_position(50.0, 0.0).unwrap();
        player.advance(TICK);
        assert_near(first_centre(&player), [x, 0]);
    }
}

#[test]
fn size_colour_and_angle_follow_a_particles_life() {
    let colors = json!([{"t": 1, "color": "#00f"}, {"t": 0, "color": "#f00"}]);
    let fields = json!({"lifetime": [1, 1], "endSize": [12, 12], "endRotation": [450, 450], "colors": colors});
    let buffer = drawn(&after(13, &smoke(fields)));
    assert_near(positions(buffer.vertices()), [-2, -2, -2, 2, 2, 2, 2, -2]);
    assert_eq!(buffer.vertices()[0].color, [204, 0, 51, 255]);
}

#[test]
fn a_spark_is_drawn_out_along_its_velocity_with_the_emitters_blend() {
    let fields = json!({"look": "spark", "rotation": 90, "speed": [60, 60], "stretch": 0.1, "blend": "additive"});
    let buffer = drawn(&after(1, &smoke(fields)));
    assert_near(positions(buffer.vertices()), [-1, -4, -1, 4, 1, 4, 1, -4]);
    assert_eq!(buffer.batches().next().unwrap().blend, BlendMode::Additive);
}

#[test]
fn the_dot_has_the_formats_pixels() {
    let player = after(1, &smoke(json!({})));
    let dot = player.document().texture(drawn(&player).items().next().unwrap().texture.unwrap()).unwrap();
    let TextureSource::Pixels(bytes) = &dot.source else { panic!("the dot needs no file") };
    assert_eq!((dot.size, dot.premultiplied, bytes.len()), ([64.0; 2], true, 64 * 64 * 4));
    let middle_row = &bytes.as_chunks::<4>().0[32 * 64..];
    assert_eq!([32, 44, 52, 60, 63].map(|column| middle_row[column]), [255, 230, 99, 15, 1].map(|byte| [byte; 4]));
    let texel = |column: usize, row: usize| bytes[4 * (64 * row + column)];
    assert_eq!([texel(11, 31), texel(11, 32), texel(52, 31), texel(31, 11), texel(32, 52)], [99; 5]);
}

#[test]
fn timelines_set_the_rate_and_switch_the_emitter() {
    let rate = timeline("particles", "smoke", "rate", json!([[0, 120]]));
    let emitting = timeline("particles", "smoke", "emitting", json!([[0, true], [0.09, false]]));
    assert_eq!(count(&after(20, &smoke(json!({"bursts": []})).animation("puff", [rate, emitting]))), 2 * 5);
}

#[test]
fn listeners_and_states_release_and_switch_particles() {
    let state = json!([{"name": "off", "emitters": [{"slot": "smoke", "emitting": false}]}]);
    let draft = smoke(json!({}))
        .layer("main", state, json!([]))
        .listener(None, "down", json!([{"type": "emitParticles", "slot": "smoke", "count": 10}]))
        .listener(None, "up", json!([{"type": "setEmitter", "slot": "smoke", "emitting": true}]));
    let mut player = after(1, &draft);
    assert_eq!(count(&player), 0);
    let (down, up): (fn(&mut Player, f64, f64) -> bool, _) = (Player::pointer_down, Player::pointer_up);
    for (act, expected) in [(down, 10), (up, 11), (up, 12)] {
        act(&mut player, 0.0, 0.0);
        player.advance(TICK);
        assert_eq!(count(&player), expected);
    }
}

#[test]
fn the_host_releases_restarts_and_discards_particles() {
    let mut player = after(1, &smoke(json!({})));
    player.emit_particles("smoke", 5).unwrap();
    player.restart_emitter("smoke").unwrap();
    player.advance(TICK);
    assert_eq!(count(&player), 1 + 5 + 1);
    player.reset_particles();
    assert_eq!(count(&player), 0);
}

#[test]
fn the_host_switches_an_emitter_over_a_track_until_it_stops() {
    let on = timeline("particles", "smoke", "emitting", json!([[0, true]]));
    let mut player = smoke(json!({"rate": 60, "bursts": []})).animation("puff", [on]).play();
    for (emitting, expected) in [(false, 0), (true, 5), (false, 5)] {
        player.set_emitting("smoke", emitting).unwrap();
        steps(&mut player, 5, TICK);
        assert_eq!(count(&player), expected);
    }
    player.stop();
    steps(&mut player, 5, TICK);
    assert_eq!(count(&player), 10);
}

/// Emitters of these sizes that fill up at once, each on its own slot.
fn floods(sizes: &[usize]) -> Draft {
    sizes.iter().enumerate().fold(Draft::default(), |draft, (index, size)| {
        draft.slot(&format!("flood{index}"), json!({"type": "particles", "rate": 1e9, "maxParticles": size}))
    })
}

fn counts_under(limits: ossein::Limits, draft: &Draft) -> (Vec<usize>, Vec<String>) {
    let document = ossein::Document::loader().limits(limits).load(draft.text().as_bytes()).unwrap();
    let mut player = Player::new(&document).unwrap();
    player.advance(TICK);
    let counts = drawn(&player).items().map(|item| item.vertices.len() / 4).collect();
    (counts, document.warnings().iter().map(ToString::to_string).collect())
}

#[test]
fn emitters_that_ask_for_too_much_together_are_lowered_to_one_level() {
    let mut limits = untimed();
    limits.particles_per_player = 100;
    assert_eq!(counts_under(limits.clone(), &floods(&[70, 10, 20])), (vec![70, 10, 20], vec![]));
    let (counts, warnings) = counts_under(limits, &floods(&[900, 10, 60]));
    assert_eq!(counts, [45, 10, 45]);
    assert!(warnings[0].contains("more than 45"), "{warnings:?}");
    assert_eq!(counts_under(untimed(), &floods(&[16_383; 2000])).0, [131_072 / 2000; 2000]);
}

#[test]
fn the_warning_advises_raising_the_limit_only_if_more_would_be_drawn() {
    for (limit, advice) in [(100, "raise"), (16_383, "several emitters"), (50_000, "several emitters")] {
        let mut limits = untimed();
        limits.particles_per_emitter = limit;
        let (counts, warnings) = counts_under(limits, &floods(&[20_000]));
        assert!(counts == [limit.min(16_383)] && warnings[0].contains(advice), "{counts:?} {warnings:?}");
    }
}

#[test]
fn emitters_share_one_budget_for_prewarming() {
    // A cycle of 600 ticks, with a birth in each, costs about 600² / 2 moves. 2²³ / 100 of them last for about 400.
    let emitter = json!({
        "type": "particles", "rate": 60, "maxParticles": 1000, "lifetime": [99, 99], "duration": 10, "prewarm": true
    });
    let counts = |emitters| {
        let add = |draft: Draft, index| draft.slot(&format!("slot{index}"), emitter.clone());
        counts_under(untimed(), &(0..emitters).fold(Draft::default(), add)).0
    };
    assert_eq!(counts(10), [601; 10]);
    assert!(counts(100).iter().all(|count| (380..410).contains(count)));
}
