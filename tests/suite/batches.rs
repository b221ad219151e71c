//! Batches, masks, tint runs, strokes and placement.

use ossein::draw::{BatchContent, BlendMode, Triangles};
use ossein::{Color, DrawBuffer, Placement, Player, Transform};
use ossein_tests::*;
use serde_json::{Value as Json, json};

fn picture(image: &str) -> Json {
    json!({"type": "region", "image": image, "width": 2, "height": 2})
}

fn mask(end: Option<&str>) -> Json {
    json!({"type": "clipping", "vertices": [0, 0, 10, 0, 10, 10, 5, 3, 0, 10], "end": end})
}

/// Slots named `s0`, `s1` and so on, with the images `a` and `b`.
fn row(attachments: impl IntoIterator<Item = Json>) -> Draft {
    let draft = Draft::default().image("a").image("b");
    (0..).zip(attachments).fold(draft, |draft, (index, attachment)| draft.slot(&format!("s{index}"), attachment))
}

fn triangles(buffer: &DrawBuffer) -> Vec<Triangles<'_>> {
    let contents = buffer.batches().map(|batch| batch.content);
    contents.filter_map(|content| if let BatchContent::Triangles(each) = content { Some(each) } else { None }).collect()
}

fn quads_by_batch(buffer: &DrawBuffer) -> Vec<usize> {
    triangles(buffer).iter().map(|batch| batch.vertices.len() / 4).collect()
}

#[test]
fn neighbours_share_a_batch_until_the_texture_changes() {
    let draft = row([picture("a"), picture("a"), picture("b"), picture("a"), square(), square()]);
    let buffer = drawn(&draft.merge("skeleton.slots.1", json!({"color": "#f00", "dark": "#00f"})).play());
    assert_eq!(quads_by_batch(&buffer), [2, 1, 1, 2]);
    let batches = triangles(&buffer);
    assert_eq!(batches[0].indices, [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
    assert_eq!((batches[1].first_vertex, batches[1].first_index, batches[1].indices[0]), (8, 12, 0));
    assert_eq!((batches[0].texture, batches[3].texture), (batches[2].texture, None));
}

#[test]
fn a_change_of_blend_mode_starts_a_batch() {
    let modes = ["normal", "additive", "additive", "multiply", "screen"].into_iter().enumerate();
    let draft =
        modes.fold(row(vec![square(); 5]), |draft, (at, mode)| draft.set(&format!("skeleton.slots.{at}.blend"), mode));
    let blends: Vec<_> = drawn(&draft.play()).batches().map(|batch| batch.blend).collect();
    assert_eq!(blends, [BlendMode::Normal, BlendMode::Additive, BlendMode::Multiply, BlendMode::Screen]);
}

#[test]
fn texts_have_their_own_styles_in_a_buffer_that_held_others() {
    let mut buffer = DrawBuffer::new();
    for sizes in [&[10.0, 20.0][..], &[30.0], &[40.0, 50.0, 60.0]] {
        let draft = sizes.iter().fold(Draft::default(), |draft, size| {
            draft.slot(&format!("size{size}"), json!({"type": "text", "text": "same", "size": size}))
        });
        buffer.clear();
        draft.play().draw_into(&mut buffer, Placement::IDENTITY);
        let drawn_sizes = buffer.batches().map(|batch| match batch.content {
            BatchContent::Text(text) => text.style.size,
            BatchContent::Triangles(_) => panic!("only texts were drawn"),
        });
        assert_eq!(Vec::from_iter(drawn_sizes), sizes);
    }
}

#[test]
fn a_text_is_always_alone() {
    let text = json!({"type": "text", "text": "same"});
    assert_eq!(drawn(&row([square(), text.clone(), text, square()]).play()).batches().count(), 4);
}

#[test]
fn a_batch_without_triangles_is_dropped() {
    let buffer = drawn(&row([json!({"type": "mesh", "image": "a"})]).play());
    assert_eq!((buffer.items().count(), buffer.batches().count()), (1, 0));
}

#[test]
fn a_hosts_limits_end_a_batch_but_never_split_an_item() {
    let player = row(vec![square(); 5]).play();
    for (vertices, indices, quads) in [(8, 99, vec![2, 2, 1]), (99, 18, vec![3, 2]), (1, 1, vec![1; 5])] {
        let mut buffer = DrawBuffer::with_batch_limits(vertices, indices);
        player.draw_into(&mut buffer, Placement::IDENTITY);
        assert_eq!(quads_by_batch(&buffer), quads);
    }
}

#[test]
fn a_transparent_oversized_mesh_does_not_raise_the_limits() {
    let triangles = [0, 1, 2].repeat(10);
    let mesh =
        json!({"type": "mesh", "image": "a", "uvs": vec![0; 24], "vertices": vec![0; 24], "triangles": triangles});
    let draft = row([mesh, picture("a"), picture("a"), picture("a")]);
    for (color, quads) in [("#ffffffff", &[3, 2, 1][..]), ("#ffffff00", &[2, 1])] {
        let mut buffer = DrawBuffer::with_batch_limits(8, 99);
        let player = draft.clone().set("skeleton.slots.0.color", color).play();
        player.draw_into(&mut buffer, Placement::IDENTITY);
        assert_eq!(quads_by_batch(&buffer), quads);
    }
}

#[test]
fn players_share_batches_up_to_the_default_limit_or_what_16_bits_can_index() {
    let player = row([square()]).play();
    let unlimited = DrawBuffer::with_batch_limits(usize::MAX, usize::MAX);
    for (mut buffer, full) in [(DrawBuffer::new(), 16_384 / 4), (unlimited, 65_536 / 4)] {
        (0..=full).for_each(|_| player.draw_into(&mut buffer, Placement::IDENTITY));
        assert_eq!(quads_by_batch(&buffer), [full, 1]);
        buffer.clear();
        assert_eq!(buffer.batches().count(), 0);
    }
}

fn masked(player: &Player) -> Vec<bool> {
    drawn(player).items().map(|item| item.mask.is_some()).collect()
}

#[test]
fn a_mask_covers_the_slots_up_to_and_including_its_end() {
    let player = row([square(), mask(Some("s3")), square(), square(), square()]).set("skeleton.bones.0.x", 50).play();
    assert_eq!(masked(&player), [false, true, true, false]);
    let buffer = drawn(&player);
    assert_eq!(quads_by_batch(&buffer), [1, 2, 1]);
    let mask = buffer.batches().find_map(|batch| batch.mask).unwrap();
    assert_eq!(mask.polygon, [[50.0, 0.0], [60.0, 0.0], [60.0, 10.0], [55.0, 3.0], [50.0, 10.0]]);
    assert_eq!(mask.indices, [3, 4, 0, 3, 0, 1, 3, 1, 2]);
}

#[test]
fn a_mask_inside_another_is_ignored_and_one_with_no_end_covers_the_rest() {
    assert_eq!(masked(&row([mask(Some("s2")), mask(None), square(), square()]).play()), [true, false]);
    assert_eq!(masked(&row([mask(None), mask(Some("s2")), square(), square()]).play()), [true, true]);
}

#[test]
fn a_mask_goes_where_its_player_is_placed() {
    let (player, mut buffer) = (row([mask(None), square()]).play(), DrawBuffer::new());
    let mirrored = Transform::from_translation(100.0, 0.0) * Transform::from_scale(-2.0, 1.0);
    [Placement::IDENTITY, Placement::new(mirrored)].into_iter().for_each(|each| player.draw_into(&mut buffer, each));
    let found = buffer.batches().flat_map(|batch| batch.mask.unwrap().polygon).flatten().copied().map(f64::from);
    let corners = [[0, 0], [10, 0], [10, 10], [5, 3], [0, 10]];
    assert_within(
        1e-9,
        Vec::from_iter(found),
        [corners, corners.map(|[x, y]| [100 - 2 * x, y])].into_iter().flatten().flatten(),
    );
}

#[test]
fn a_mask_does_not_reach_the_next_player() {
    let mut buffer = drawn(&row([mask(None), square()]).play());
    row([square()]).play().draw_into(&mut buffer, Placement::IDENTITY);
    assert!(buffer.batches().map(|batch| batch.mask.is_some()).eq([true, false]));
}

#[test]
fn triangles_that_are_cut_to_their_mask_need_no_stencil() {
    let cover = json!({"type": "region", "image": "a", "width": 40, "height": 40});
    let mut buffer = DrawBuffer::new();
    buffer.set_cut_to_masks(true);
    row([mask(None), cover]).play().draw_into(&mut buffer, Placement::IDENTITY);
    assert!(buffer.batches().map(|batch| batch.mask.is_some()).eq([false]));
    let areas = buffer.indices().as_chunks::<3>().0.iter().map(|triangle| {
        let [[ax, ay], [bx, by], [cx, cy]] = triangle.map(|index| buffer.vertices()[usize::from(index)].position);
        f64::from((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)).abs() / 2.0
    });
    // A square with a notch, whose corners are rounded to 32 bits.
    assert_within(1e-4, [areas.sum::<f64>()], [10 * 10 - 10 * 7 / 2]);
}

#[test]
fn each_section_of_a_buffer_has_the_batches_that_a_buffer_of_its_own_would() {
    let describe = |batch: ossein::draw::Batch<'_>| match batch.content {
        BatchContent::Triangles(each) => format!("{:?}", (each.texture, each.vertices, each.indices, batch.blend)),
        BatchContent::Text(text) => format!("{text:?}"),
    };
    let shape = || row([square()]).play();
    let plain = [shape(), shape(), Draft::default().play(), shape()];
    let examples = EXAMPLES.iter().flat_map(|name| [name; 2]).map(|name| Player::new(&load(example(name))).unwrap());
    let players: Vec<_> = plain.into_iter().chain(examples).collect();
    let (mut shared, mut sections) = (DrawBuffer::new(), Vec::new());
    for cuts in [false, true] {
        let draw = |player: &Player, buffer: &mut DrawBuffer| {
            buffer.set_cut_to_masks(cuts);
            player.draw_into(buffer, Placement::IDENTITY);
            buffer.end_section()
        };
        shared.clear();
        sections = players.iter().map(|player| draw(player, &mut shared)).collect();
        for (player, section) in players.iter().zip(&sections) {
            let mut own = DrawBuffer::new();
            draw(player, &mut own);
            assert_eq!(
                Vec::from_iter(shared.batches_in(section).map(describe)),
                Vec::from_iter(own.batches().map(describe))
            );
        }
        let in_turn = sections.iter().flat_map(|section| shared.batches_in(section));
        assert!(in_turn.map(describe).eq(shared.batches().map(describe)));
    }

    shared.clear();
    assert_eq!(sections.iter().flat_map(|section| shared.batches_in(section)).count(), 0);
}

#[test]
fn tint_runs_cut_a_batch_where_the_two_colour_tint_changes() {
    let darks = [json!(null), json!("#000"), json!("#f00"), json!("#f00"), json!("#00f")].into_iter().enumerate();
    let draft = row(vec![picture("a"); 5]);
    assert!(triangles(&drawn(&draft.play()))[0].tint_runs().map(|run| (run.indices, run.tint)).eq([(0..30, None)]));
    let buffer =
        drawn(&darks.fold(draft, |draft, (at, dark)| draft.set(&format!("skeleton.slots.{at}.dark"), dark)).play());
    let [batch] = &triangles(&buffer)[..] else { panic!("colours never break a batch") };
    let tint = |r, b| Some((Color::WHITE, Color::new(r, 0.0, b, 1.0)));
    let runs: Vec<_> = batch.tint_runs().map(|run| (run.indices, run.tint)).collect();
    assert_eq!(runs, [(0..12, None), (12..24, tint(1.0, 0.0)), (24..30, tint(0.0, 1.0))]);
}

#[test]
fn a_stroke_lies_over_the_fill_and_its_width_ignores_the_bones_scale() {
    let outlined =
        json!({"type": "shape", "width": 10, "height": 10, "fill": "#fff0", "stroke": "#f00", "strokeWidth": 2});
    let buffer = drawn(&row([outlined]).merge("skeleton.bones.0", json!({"scaleX": 2, "scaleY": 2})).play());
    let stroke = buffer.indices()[6..].as_chunks::<3>().0.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| buffer.vertices()[usize::from(index)]);
        assert_eq!([a.color, b.color, c.color], [[255, 0, 0, 255]; 3]);
        let [[ax, ay], [bx, by], [cx, cy]] = [a.position, b.position, c.position];
        f64::from((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)).abs() / 2.0
    });
    assert_near([stroke.sum::<f64>()], [22 * 22 - 18 * 18]);
}

#[test]
fn a_placement_moves_and_tints_all_that_is_drawn() {
    let mut player = Player::builder(&load(EVERYTHING)).skin("fancy").build().unwrap();
    steps(&mut player, 5, 0.05);
    let mirror = Transform::from_translation(30.0, 5.0) * Transform::from_scale(-2.0, 2.0);
    let (plain, mut placed) = (drawn(&player), DrawBuffer::new());
    player.draw_into(&mut placed, Placement::new(mirror).tint(Color::new(1.0, 0.0, 1.0, 1.0)));

    let moved = |[x, y]: [f32; 2]| [30.0 - 2.0 * x, 5.0 + 2.0 * y];
    // Either side is rounded to 32 bits, at up to a few hundred units.
    assert_within(1e-4, positions(placed.vertices()), plain.vertices().iter().flat_map(|each| moved(each.position)));
    for (plain, placed) in plain.vertices().iter().zip(placed.vertices()) {
        let without_green = |[r, _, b, a]: [u8; 4]| [r, 0, b, a];
        assert_eq!((placed.color, placed.dark), (without_green(plain.color), without_green(plain.dark)));
    }
    let corner = |buffer: &DrawBuffer| buffer.batches().find_map(|batch| batch.mask).unwrap().polygon[0];
    assert_within(1e-4, corner(&placed).map(f64::from), moved(corner(&plain)));
}
