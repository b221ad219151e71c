//! The geometry of each kind of attachment, and atlases.

use ossein::draw::{BatchContent, Filter, TextAlign, TextureSource, Wrap};
use ossein::{BoneProperty, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

/// One slot, `part`, whose attachment is `base` with these fields, and the images `art` and `spare`.
fn part(base: Json, fields: Json) -> Draft {
    Draft::default()
        .image("art")
        .image("spare")
        .slot("part", base)
        .merge("skeleton.skins.0.attachments.part.part", fields)
}

fn region(fields: Json) -> Draft {
    part(json!({"type": "region", "image": "art", "width": 40, "height": 20}), fields)
}

fn triangle(fields: Json) -> Draft {
    let (vertices, uvs) = ([0, 0, 10, 0, 0, 10], [0, 0, 1, 0, 0, 1]);
    part(json!({"type": "mesh", "image": "art", "vertices": vertices, "uvs": uvs, "triangles": [2, 0, 1]}), fields)
}

fn corners(player: &Player) -> Vec<f64> {
    positions(drawn(player).vertices())
}

/// The uvs times 100, which is the size of the atlas page.
fn page_pixels(player: &Player) -> Vec<f64> {
    drawn(player).vertices().iter().flat_map(|vertex| vertex.uv).map(|uv| f64::from(uv) * 100.0).collect()
}

#[test]
fn a_region_runs_clockwise_from_its_top_left() {
    let player = region(json!({})).play();
    assert_near(corners(&player), [-20, 10, 20, 10, 20, -10, -20, -10]);
    assert_near(page_pixels(&player), [0, 0, 100, 0, 100, 100, 0, 100]);
    assert_eq!(drawn(&player).indices(), [0, 1, 2, 0, 2, 3]);
}

#[test]
fn a_region_is_scaled_skewed_turned_and_moved_in_that_order() {
    let player = region(json!({"scaleX": 0.5, "skewX": 45, "rotation": 90, "x": 50})).play();
    assert_near(corners(&player), [40, 0, 40, 20, 60, 0, 60, -20]);
}

#[test]
fn colours_multiply_and_a_transparent_slot_draws_nothing() {
    let draft = region(json!({"color": "#ff3300"}));
    let tinted = draft.clone().merge("skeleton.slots.0", json!({"color": "#66ffff99", "dark": "#102030"})).play();
    let vertex = drawn(&tinted).vertices()[0];
    assert_eq!((vertex.color, &vertex.dark[..3]), ([0x66, 0x33, 0, 0x99], &[0x10, 0x20, 0x30][..]));
    assert_eq!(drawn(&draft.set("skeleton.slots.0.color", "#fff0").play()).items().count(), 0);
}

#[test]
fn a_weighted_vertex_is_the_weighted_sum_of_its_bones_views() {
    let weights = json!([
        [{"bone": "root", "x": 1, "y": 2, "weight": 1}],
        [{"bone": "root", "x": 8, "weight": 0.25}, {"bone": "turned", "x": 8, "weight": 0.75}],
        []
    ]);
    let player = triangle(json!({"weights": weights})).bone("turned", json!({"x": 20, "rotation": 90})).play();
    assert_near(corners(&player), [1, 2, 17, 6, 0, 0]);
    assert_eq!(drawn(&player).indices(), [2, 0, 1]);
}

fn deformed(draft: Draft, name: &str) -> Player {
    let keys = timeline("deform", "part", "offsets", json!([[0, []], [1, [4, 0, 0, 8]]]));
    let mut player = draft.animation("squash", [keys]).set("animations.0.timelines.0.attachment", name).play();
    player.advance(0.5);
    player
}

#[test]
fn deform_offsets_are_mixed_and_missing_ones_are_zero() {
    let mut player = deformed(triangle(json!({})), "part");
    assert_near(corners(&player), [2, 0, 10, 4, 0, 10]);
    player.stop();
    player.refresh();
    assert_near(corners(&player), [0, 0, 10, 0, 0, 10]);
}

#[test]
fn a_weighted_mesh_is_deformed_in_each_bones_own_space() {
    let weights = vec![json!([{"bone": "turned", "weight": 1}]); 3];
    let draft = triangle(json!({"weights": weights})).bone("turned", json!({"rotation": 90}));
    assert_near(corners(&deformed(draft, "part")), [0, 2, -4, 0, 0, 0]);
}

#[test]
fn a_linked_mesh_shares_its_sources_deform_only_if_asked() {
    let source = json!({"type": "boundingBox", "vertices": [0, 0, 1, 0, 0, 1]});
    for (shares, x) in [(true, 2.0), (false, 0.0)] {
        let linked = triangle(json!({"linked": {"mesh": "source", "deform": shares}}));
        assert_eq!(corners(&deformed(linked.attachment("part", "source", source.clone()), "source"))[0], x);
    }
}

fn packed(draft: Draft, fields: Json) -> Draft {
    draft
        .push("atlas.pages", json!({"name": "page", "src": "page.png", "width": 100, "height": 100}))
        .push("atlas.regions", json!({"image": "art", "page": "page", "x": 10, "y": 30, "width": 40, "height": 20}))
        .merge("atlas.regions.0", fields)
}

/// Leaves 30 × 12 pixels of the 40 × 20, without 4 columns on the left and 2 rows on top.
fn trimmed(rotated: bool) -> Json {
    json!({
        "width": 30, "height": 12, "offsetX": 4, "offsetY": 2, "originalWidth": 40, "originalHeight": 20,
        "rotated": rotated
    })
}

#[test]
fn a_trimmed_region_covers_only_what_was_kept_upright_or_turned() {
    for (rotated, pixels) in [(false, [10, 30, 40, 30, 40, 42, 10, 42]), (true, [22, 30, 22, 60, 10, 60, 10, 30])] {
        let player = packed(region(json!({})), trimmed(rotated)).play();
        assert_near(corners(&player), [-16, 8, 14, 8, 14, -4, -16, -4]);
        assert_near(page_pixels(&player), pixels);
    }
}

#[test]
fn a_packed_mesh_keeps_its_shape_and_maps_the_whole_image() {
    let player = packed(triangle(json!({})), trimmed(false)).play();
    assert_near(corners(&player), [0, 0, 10, 0, 0, 10]);
    assert_near(page_pixels(&player), [6, 28, 46, 28, 6, 48]);
}

#[test]
fn a_region_with_an_outline_is_that_polygon() {
    let player = packed(region(json!({})), json!({"polygon": [0, 20, 20, 0, 40, 20]})).play();
    assert_near(corners(&player), [-20, -10, 0, 10, 20, -10]);
    assert_near(page_pixels(&player), [10, 50, 30, 30, 50, 50]);
}

#[test]
fn a_shape_samples_the_white_block_and_so_shares_a_batch_with_images() {
    let white = json!({"page": "page", "x": 90, "y": 80, "width": 4, "height": 4});
    let player = packed(region(json!({})), json!({})).set("atlas.white", white).slot("shape", square()).play();
    assert_near(&page_pixels(&player)[8..], [92, 82].repeat(4));
    assert_eq!(drawn(&player).batches().count(), 1);
}

#[test]
fn the_textures_to_load_are_those_that_can_be_drawn() {
    let sampling = json!({"premultipliedAlpha": true, "filterMin": "mipmapNearestLinear", "wrapY": "repeat"});
    let player = packed(region(json!({})), json!({})).merge("atlas", sampling).play();
    let [page] = player.document().textures() else { panic!("only the page is drawn from") };
    assert_eq!(drawn(&player).items().next().unwrap().texture, Some(page.id));
    assert_eq!(
        (&page.source, page.size, page.premultiplied),
        (&TextureSource::File("page.png".into()), [100.0; 2], true)
    );
    let sampling = page.sampling;
    assert_eq!((sampling.min, sampling.mag, sampling.mipmap), (Filter::Nearest, Filter::Linear, Some(Filter::Linear)));
    assert_eq!((sampling.wrap_u, sampling.wrap_v), (Wrap::Clamp, Wrap::Repeat));
}

#[test]
fn each_shape_has_its_outline_and_triangles() {
    let shape = |fields| drawn(&part(square(), fields).play());
    let rect = shape(json!({}));
    assert_near(positions(rect.vertices()), [-10, -10, 10, -10, 10, 10, -10, 10]);
    assert_eq!(rect.indices(), [2, 3, 0, 2, 0, 1]);

    let rounded = positions(shape(json!({"radius": 4})).vertices());
    assert_eq!(rounded.len(), 2 * 36);
    assert_near([&rounded[..2], &rounded[16..20]].concat(), [6, -10, 10, -6, 10, 6]);

    let ellipse = shape(json!({"shape": "ellipse", "width": 40}));
    assert_near(positions(&[0, 8, 16, 24].map(|index| ellipse.vertices()[index])), [20, 0, 0, 10, -20, 0, 0, -10]);
    assert_eq!(ellipse.indices()[..6], [30, 31, 0, 30, 0, 1]);

    let concave = shape(json!({"shape": "polygon", "points": [0, 0, 10, 0, 10, 10, 5, 3, 0, 10]}));
    assert_eq!(concave.indices(), [3, 4, 0, 3, 0, 1, 3, 1, 2]);
}

/// Three cells of 10 × 20 pixels, at four frames a second.
fn film(fields: Json) -> Draft {
    let frames = [0, 10, 20].map(|x| json!({"image": "art", "rect": {"x": x, "width": 10, "height": 20}}));
    part(json!({"type": "sequence", "frames": frames, "fps": 4, "width": 40, "height": 40}), fields)
}

/// The number of the cell on show, or `-`.
fn cell(player: &Player) -> String {
    drawn(player).vertices().first().map_or("-".into(), |vertex| (vertex.uv[0] * 4.0).to_string())
}

#[test]
fn each_sequence_mode_has_its_order_of_frames() {
    for (fields, expected) in [
        (json!({"mode": "loop"}), "012012"),
        (json!({"mode": "loop", "offset": -1}), "201201"),
        (json!({"mode": "once"}), "012---"),
        (json!({"mode": "holdLast"}), "012222"),
        (json!({"mode": "pingPong"}), "012101"),
    ] {
        let mut player = film(fields).play();
        let frames = (0..6).map(|_| {
            let shown = cell(&player);
            player.advance(0.25);
            shown
        });
        assert_eq!(frames.collect::<String>(), expected);
    }
}

#[test]
fn a_sequence_follows_a_timeline_before_an_input_before_the_animations_time() {
    let timed = film(json!({})).animation("loop", []);
    let by_input = timed.clone().set("skeleton.skins.0.attachments.part.part.input", "frame").input("frame", 2);
    let keyed = by_input
        .clone()
        .push("animations.0.timelines", timeline("sequence", "part", "frame", json!([[0, 0], [1, 3]])))
        .set("animations.0.timelines.0.attachment", "part");
    let cells = [timed, by_input, keyed].map(|draft| {
        let mut player = Player::builder(&draft.load()).animation("loop").build().unwrap();
        player.advance(1.25);
        cell(&player)
    });
    assert_eq!(cells, ["1", "2", "0"]);
}

#[test]
fn a_trimmed_frame_covers_only_its_part_of_the_rectangle() {
    let trim = json!({"x": 5, "y": 10, "sourceWidth": 40, "sourceHeight": 40});
    let player = film(json!({})).set("skeleton.skins.0.attachments.part.part.frames.0.trim", trim).play();
    assert_near(corners(&player), [-15, 10, -5, 10, -5, -10, -15, -10]);
}

#[test]
fn a_text_shows_inputs_at_once_and_the_host_can_replace_its_template() {
    let label = json!({"type": "text", "text": "{{{who}}} {score:#,##0.0} {nobody}"});
    let mut player = part(label, json!({})).input("who", "Ada").input("score", 0).play();
    player.set("score", 1234.56).unwrap();
    for (template, expected) in [(Some("{score:0}!"), "1235!"), (None, "{Ada} 1,234.6 {nobody}")] {
        player.set_text("part", template).unwrap();
        assert_eq!(drawn(&player).items().next().unwrap().text, Some(expected));
    }
}

#[test]
fn a_text_batch_has_its_style_and_its_place() {
    let label = json!({"type": "text", "x": 5, "width": 40, "height": 20, "size": 8, "align": "left"});
    let buffer = drawn(&part(label, json!({"outline": "#000", "outlineWidth": 1})).play());
    let Some(BatchContent::Text(text)) = buffer.batches().next().map(|batch| batch.content) else { panic!("no text") };
    assert_eq!((text.style.size, text.style.align, text.transform.position()), (8.0, TextAlign::Left, [5.0, 0.0]));
}

#[test]
fn a_point_follows_its_bone_and_draws_nothing() {
    let mut player = part(json!({"type": "point", "x": 10, "rotation": 30}), json!({})).play();
    player.set_bone("root", BoneProperty::Rotation, 90.0).unwrap();
    player.refresh();
    let point = player.slot("part").unwrap().point().unwrap();
    assert_near([point.position()[0], point.position()[1], point.rotation()], [0, 10, 120]);
    assert_eq!(drawn(&player).items().count(), 0);
}
