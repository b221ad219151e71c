//! Short files that ask for much: each is refused by a limit that it names, and loads once that is raised.

use ossein::{Document, DrawBuffer, Encoding, Limits, Loader, Placement, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

fn within(name: &str, value: f64) -> Limits {
    let mut limits = untimed();
    limits.set(name, value).unwrap();
    limits
}

#[track_caller]
fn assert_refused(loader: &Loader<'_>, bytes: &[u8], limit: &str) -> String {
    let error = loader.load(bytes).unwrap_err();
    assert!(error.findings().iter().any(|finding| finding.code == "too-large"), "{error}");
    assert!(error.to_string().contains(&format!("raise `Limits::{limit}` (`--limit {limit}=N`)")), "{error}");
    error.to_string()
}

#[track_caller]
fn assert_bounded_by(limit: &str, [low, high]: [f64; 2], loader: &Loader<'_>, bytes: &[u8]) {
    assert_refused(&loader.clone().limits(within(limit, low)), bytes, limit);
    loader.clone().limits(within(limit, high)).load(bytes).unwrap();
}

fn many(count: usize, make: impl Fn(usize) -> Json) -> Json {
    (0..count).map(make).collect()
}

fn circle(corners: usize) -> Json {
    let corner = |index| libm::sincos(index as f64 / corners as f64 * std::f64::consts::TAU);
    (0..corners).map(corner).flat_map(|(y, x)| [100.0 * x, 100.0 * y]).collect()
}

#[test]
fn counts_and_depth_are_bounded_in_both_encodings() {
    let nested = (0..20).fold(json!(0), |inner, _| json!([inner]));
    // Brackets, commas and quotes in a string count for nothing.
    let draft = Draft::default().set("name", "\\\"{[,".repeat(200)).set("deep", nested);
    let text = draft.set("objects", many(100, |_| json!({}))).set("numbers", many(1000, |_| json!(0))).text();
    for bytes in [Document::convert(text.as_bytes(), Encoding::Binary).unwrap(), text.into()] {
        let length = bytes.len() as f64;
        assert_bounded_by("file_bytes", [length - 1.0, length], &Document::loader(), &bytes);
        assert_bounded_by("nesting", [20.0, 21.0], &Document::loader(), &bytes);
        assert_bounded_by("objects", [103.0, 104.0], &Document::loader(), &bytes);
        assert_bounded_by("values", [1100.0, 1300.0], &Document::loader(), &bytes);
    }
}

#[cfg(feature = "spine")]
#[test]
fn exports_and_atlases_are_bounded_too() {
    for export in robot::EXPORTS {
        for limit in ["objects", "values", "expanded_bytes", "frame_work"] {
            assert_bounded_by(limit, [100.0, 1e5], &robot::loader(), export);
        }
    }
    let atlas = [robot::ATLAS, &"region\n".repeat(5000)].concat();
    let loader = Document::loader().file("robot.atlas", atlas.as_bytes());
    assert_bounded_by("objects", [5000.0, 6000.0], &loader, robot::JSON.as_bytes());
}

#[cfg(feature = "spine")]
#[test]
fn what_an_export_repeats_counts_each_time() {
    let export = |fields: Json| {
        let mut export = json!({"skeleton": {"spine": "4.2.43"}, "bones": [{"name": "root"}]});
        export.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        export.to_string()
    };
    let events = json!({"events": {"e": {"string": "x".repeat(1000)}}, "animations": {"a": {"events": many(1000, |_| json!({"name": "e"}))}}});
    assert_bounded_by("expanded_bytes", [0.9e6, 1.1e6], &robot::loader(), export(events).as_bytes());

    let mesh = json!({"type": "mesh", "path": "head", "uvs": vec![0; 6], "vertices": vec![0; 6], "triangles": vec![0; 60_000]});
    let link = |index| (format!("link{index}"), json!({"type": "linkedmesh", "path": "head", "parent": "mesh"}));
    let shown: Json = [("mesh".into(), mesh)].into_iter().chain((0..10_000).map(link)).collect();
    let links =
        json!({"slots": [{"name": "s", "bone": "root"}], "skins": [{"name": "default", "attachments": {"s": shown}}]});
    assert!(assert_refused(&robot::loader(), export(links).as_bytes(), "frame_work").contains("attachments"));
}

#[test]
fn a_polygon_counts_for_each_region_that_has_it() {
    let region = json!({"image": "i", "page": "p", "width": 1, "height": 1, "polygon": circle(1000)});
    let atlas = json!({"pages": [{"name": "p", "width": 1, "height": 1}], "regions": [region]});
    let shown = json!({"type": "region", "image": "i"});
    let draft = (0..100).fold(Draft::default().image("i").set("atlas", atlas), |draft, index| {
        draft.slot(&format!("s{index}"), shown.clone())
    });
    assert_bounded_by("expanded_bytes", [1e6, 1e7], &Document::loader(), draft.text().as_bytes());
}

#[test]
fn triangulation_is_bounded_for_the_whole_file() {
    let draft = Draft::default().slot("shape", json!({"type": "shape", "shape": "polygon", "points": circle(100)}));
    let draft = draft.slot("mask", json!({"type": "clipping", "vertices": circle(100)}));
    assert_bounded_by("triangulation_work", [19_999.0, 20_000.0], &Document::loader(), draft.text().as_bytes());
}

#[test]
fn a_frame_may_not_cost_the_product_of_two_large_counts() {
    let refusal = |draft: Draft| assert_refused(&Document::loader(), draft.text().as_bytes(), "frame_work");
    let long = Draft::default().animation("long", (0..4000).map(|_| hold("x", 1.0)));
    let layer = |_| json!({"entry": "s", "states": [{"name": "s", "animation": "long"}]});
    assert!(refusal(long.clone().set("stateMachines", json!([{"layers": many(4000, layer)}]))).contains("layers"));
    assert!(
        refusal(long.set("skeleton.sliders", many(10_000, |_| json!({"animation": "long", "bone": "root"}))))
            .contains("sliders")
    );

    // Curves and sounds count for more.
    let curved = |index| timeline("bone", "root", "x", json!([[0, 0, [0.1, 0.9, 0.2, index]], [1, 1]]));
    let sounding = Draft::default().push("audio.assets", json!({"name": "ding"})).animation("long", []);
    let sounding = sounding.set("animations.0.audio", many(300, |_| json!({"sound": "ding"})));
    for draft in [Draft::default().animation("long", (0..1000).map(curved)), sounding] {
        assert!(refusal(draft.set("stateMachines", json!([{"layers": many(300, layer)}]))).contains("layers"));
    }

    let chain = Draft::default().set("skeleton.bones", chain_of(6000));
    let physics = many(6000, |_| json!({"bone": "0", "mix": 1}));
    assert!(refusal(chain.set("skeleton.physics", physics)).contains("constraints"));

    let area = Draft::default().slot("area", json!({"type": "boundingBox", "vertices": circle(6000)}));
    let listeners = json!([{"listeners": many(6000, |_| json!({"slot": "area", "event": "move"}))}]);
    assert!(refusal(area.set("stateMachines", listeners)).contains("listeners"));
}

#[test]
fn all_that_a_machine_does_in_a_frame_counts() {
    let assert_too_much = |draft: Draft, machine: Json, part: &str| {
        let text = draft.set("stateMachines", json!([machine])).text();
        assert!(assert_refused(&Document::loader(), text.as_bytes(), "frame_work").contains(part), "{text:.300}");
    };
    let copies = |count, entry: Json| Json::from(vec![entry; count]);
    let draft = Draft::default().animation("blip", []).event_key(0, 0.0, "e").script("idle", "");

    assert_too_much(draft.clone(), json!({"layers": copies(20_000, json!({}))}), "layers");
    assert_too_much(draft.clone(), json!({"scripts": copies(20_000, "idle".into())}), "layers");
    let firing = json!({"entry": "s", "states": [{"name": "s", "animation": "blip", "loop": true}]});
    assert_too_much(draft.clone(), json!({"layers": copies(3000, firing)}), "layers");
    let wide = json!({"name": "s", "type": "direct", "blend": copies(256, json!({"animation": "still"}))});
    let freezing = json!({"states": [wide], "transitions": [{"from": "@any", "to": "s", "interrupt": "smooth"}]});
    assert_too_much(Draft::default().animation("still", []), json!({"layers": copies(40, freezing)}), "layers");

    // A frozen pose may hold dozens of moments of one animation.
    let long = Draft::default().animation("long", (0..4000).map(|_| hold("x", 1.0)));
    let freezing = json!({"states": [{"name": "s", "animation": "long"}], "transitions": [{"from": "@any", "to": "s", "interrupt": "smooth"}]});
    assert_too_much(long, json!({"layers": copies(300, freezing)}), "layers");
    let smoothed = many(20_000, |index| json!({"name": index.to_string(), "default": 0, "smoothing": 1}));
    assert_too_much(draft.clone(), json!({"inputs": smoothed}), "layers");
    assert_too_much(draft.clone().set("events.0.string", "x".repeat(600_000)), json!({}), "events");

    let strings = many(20_000, |index| json!({"name": index.to_string(), "type": "string", "default": ""}));
    assert_too_much(draft.clone(), json!({"inputs": strings}), "layers");

    let clicks = |action: Json| json!([{"event": "down", "actions": copies(20_000, action)}]);
    assert_too_much(draft, json!({"listeners": clicks(json!({"type": "setMute"}))}), "actions");
    let bones = Draft::default().set("skeleton.bones", chain_of(2000));
    assert_too_much(bones, json!({"listeners": clicks(json!({"type": "releaseBone", "bone": "0"}))}), "actions");
}

#[test]
fn each_reader_of_a_deformed_outline_counts_all_its_deforms() {
    let deformed = |kind: &str| {
        let keys = json!([{"value": [1, 1]}]);
        let timeline = json!({"target": "deform", "id": "s", "attachment": "s", "property": "offsets", "keys": keys});
        let draft = Draft::default().slot("s", json!({"type": kind, "vertices": circle(999)}));
        draft.animation("a", [timeline]).set("skeleton.sliders", vec![json!({"animation": "a", "bone": "root"}); 500])
    };
    let refusal = |draft: Draft| assert_refused(&Document::loader(), draft.text().as_bytes(), "frame_work");
    let followers = vec![json!({"bones": ["b"], "target": "s", "mixX": 1}); 100];
    assert!(refusal(deformed("path").bone("b", json!({})).set("skeleton.path", followers)).contains("constraints"));
    let listeners = json!([{"listeners": vec![json!({"slot": "s", "event": "move"}); 100]}]);
    assert!(refusal(deformed("boundingBox").set("stateMachines", listeners)).contains("listeners"));
}

#[cfg(feature = "spine")]
#[test]
fn what_an_exports_constraints_search_and_place_counts() {
    let assert_too_much = |version: &str, mut export: Json| {
        export["skeleton"] = json!({"spine": version});
        assert!(assert_refused(&robot::loader(), export.to_string().as_bytes(), "frame_work").contains("constraints"));
    };
    // Each moves a bone of a chain, and reads its tip.
    let slider = |index: usize| json!({"name": index.to_string(), "type": "slider", "animation": index.to_string(), "bone": "8999", "property": "rotate"});
    let keyed = |index: usize| (index.to_string(), json!({"bones": {index.to_string(): {"rotate": [{"value": 1}]}}}));
    let animations = Json::from_iter((0..9000).map(keyed));
    assert_too_much(
        "4.3.0",
        json!({"bones": chain_of(9000), "constraints": many(9000, slider), "animations": animations}),
    );

    let follower = |index: usize| json!({"name": index.to_string(), "order": index, "bones": ["1"], "target": "s"});
    let (skins, slots) = (many(6000, |index| json!({"name": index.to_string()})), json!([{"name": "s", "bone": "0"}]));
    assert_too_much(
        "4.2.0",
        json!({"bones": chain_of(2), "slots": slots, "skins": skins, "path": many(6000, follower)}),
    );
}

#[cfg(feature = "spine")]
#[test]
fn an_export_counts_all_its_keys_but_only_the_deforms_that_a_slot_can_show() {
    let export = |fields: Json| {
        let mut export = json!({"skeleton": {"spine": "4.3.0"}, "bones": [{"name": "root"}], "slots": [{"name": "s", "bone": "root"}]});
        export.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        export.to_string()
    };
    // Four layings look through 16,000 keys, sixteen in a step.
    let keys = export(
        json!({"animations": {"a": {"bones": {"root": {"rotate": many(16_000, |index| json!({"value": index}))}}}}}),
    );
    assert_bounded_by("frame_work", [4000.0, 9000.0], &robot::loader(), keys.as_bytes());

    let outline = json!({"type": "boundingbox", "vertexCount": 3, "vertices": vec![0; 6]});
    let skins = many(100, |index| json!({"name": index.to_string(), "attachments": {"s": {"box": outline}}}));
    let deform = |index: usize| (index.to_string(), json!({"s": {"box": {"deform": [{"vertices": [1]}]}}}));
    let outfits = json!({"skins": skins, "animations": {"a": {"attachments": Json::from_iter((0..100).map(deform))}}});
    // Were they all on one outline, four layings of them would take 160,000.
    assert_bounded_by("frame_work", [400.0, 20_000.0], &robot::loader(), export(outfits).as_bytes());
}

#[test]
fn blend_shapes_count_only_for_the_outline_that_they_deform() {
    let (slots, shapes) = (Vec::from_iter((0..20).map(|index| format!("s{index}"))), 0..60);
    let deform = |slot: &String| json!({"target": "deform", "id": slot, "attachment": slot, "property": "offsets", "keys": [{"value": [1, 1]}]});
    let outline = json!({"type": "boundingBox", "vertices": circle(1000)});
    let face = slots.iter().fold(Draft::default(), |draft, slot| {
        draft.slot(slot, outline.clone()).in_machine("listeners", json!({"name": slot, "slot": slot}))
    });
    let face = shapes.clone().fold(face, |draft, shape| draft.animation(&shape.to_string(), slots.iter().map(deform)));
    let blend = Json::from_iter(shapes.map(|shape| json!({"animation": shape.to_string(), "weight": 0.1})));
    face.layer("face", json!([{"name": "s", "type": "direct", "blend": blend}]), json!([])).load();
}

#[test]
fn a_large_interface_is_well_inside_the_limit() {
    let draft = Draft::default().push("audio.assets", json!({"name": "click"})).animation("press", [ramp("x", 1.0)]);
    let draft = draft.set("animations.0.audio", json!([{"sound": "click"}]));
    let button = json!({"states": [{"name": "s", "animation": "press"}], "transitions": [{"from": "@any", "to": "s", "interrupt": "smooth"}]});
    let draft = (0..300).fold(draft.set("stateMachines", json!([{"layers": vec![button; 300]}])), |draft, label| {
        let (slot, text) = (format!("label{label}"), json!({"type": "text", "text": "OK"}));
        (0..28).fold(draft.slot(&slot, text.clone()), |draft, language| {
            draft.attachment(&slot, &format!("l{language}"), text.clone())
        })
    });
    Document::loader().limits(within("frame_work", 1.1e7)).load(draft.text().as_bytes()).unwrap();
}

#[test]
fn a_constraint_that_reads_below_an_earlier_edit_starts_the_count_again() {
    let (mut bones, mut constraints) = (vec![json!({"name": "b0"})], Vec::new());
    for index in 1..6000 {
        let [upper, side, lower] = ["a", "t", "b"].map(|kind| format!("{kind}{index}"));
        bones.push(json!({"name": upper, "parent": format!("b{}", index - 1)}));
        bones.extend([&side, &lower].map(|name| json!({"name": name, "parent": upper})));
        let target = if index > 1 { format!("t{}", index - 1) } else { "b0".into() };
        constraints.push(json!({"name": upper, "bones": [upper], "target": target, "mixRotate": 0.5}));
        constraints.push(json!({"name": lower, "bones": [lower], "target": "b0", "mixRotate": 0}));
    }
    let text = Draft::default().set("skeleton.bones", bones).set("skeleton.transform", constraints).text();
    assert!(assert_refused(&Document::loader(), text.as_bytes(), "frame_work").contains("constraints"));
}

#[test]
fn a_seek_replays_only_the_particles_that_it_can_afford() {
    let emitter = json!({"type": "particles", "rate": 60, "maxParticles": 1000, "lifetime": [99, 99]});
    let text = Draft::default().slot("sparks", emitter).animation("idle", []).text();
    let quads = |work| {
        let document = Document::loader().limits(within("frame_work", work)).load(text.as_bytes()).unwrap();
        let (mut player, mut buffer) = (Player::new(&document).unwrap(), DrawBuffer::new());
        player.seek(10.0).unwrap();
        player.draw_into(&mut buffer, Placement::IDENTITY);
        buffer.vertices().len() / 4
    };
    // One is born in each step, which is priced at a little over 4,000. Four frames' work may be spent.
    assert!((599..=600).contains(&quads(1e7)) && (98..=99).contains(&quads(1e5)));
}

#[test]
fn deep_lists_are_converted_without_indentation() {
    let deep = (0..100).fold(many(1000, |_| json!([])), |inner, _| json!([inner]));
    let text = Draft::default().set("deep", deep).text();
    let converted = Document::convert(text.as_bytes(), Encoding::Text).unwrap();
    assert!(converted.len() < 2 * text.len());
    assert_eq!(serde_json::from_slice::<Json>(&converted).unwrap(), serde_json::from_str::<Json>(&text).unwrap());
}

#[test]
fn a_mask_counts_the_names_of_its_bones() {
    let draft = Draft::default().push("skeleton.bones", json!({"id": "b", "name": "x".repeat(1000)}));
    let text = draft.set("stateMachines", json!([{"layers": [{"mask": vec!["b"; 1000]}]}])).text();
    assert_bounded_by("expanded_bytes", [0.9e6, 1.1e6], &Document::loader(), text.as_bytes());
}

#[cfg(feature = "scripts")]
#[test]
fn a_check_says_where_it_stops_compiling() {
    let long = format!("/*{}*/", " ".repeat(200_000));
    let draft = (0..30).fold(Draft::default(), |draft, index| draft.script(&index.to_string(), &long));
    let report = Document::loader().check_bytes(draft.text().as_bytes());
    let stops = report.findings.iter().filter(|finding| finding.code == "too-large");
    assert_eq!(Vec::from_iter(stops.map(|finding| &finding.place)), [&ossein::Place::JsonPath("scripts[20]".into())]);
}

#[test]
fn a_template_counts_for_its_pieces() {
    let text = Draft::default().slot("label", json!({"type": "text", "text": "}a".repeat(5000)})).text();
    assert_bounded_by("expanded_bytes", [1e5, 1e6], &Document::loader(), text.as_bytes());
    assert_bounded_by("frame_work", [2e4, 1e5], &Document::loader(), text.as_bytes());
}

#[test]
fn names_and_buses_are_capped() {
    let named = |bytes| Draft::default().trigger(&"x".repeat(bytes));
    let buses = |count| Draft::default().set("audio.buses", many(count, |index| json!({"name": index.to_string()})));
    for make in [&named as &dyn Fn(usize) -> Draft, &buses] {
        make(1024).load();
        assert_eq!(Document::from_bytes(make(1025).text().as_bytes()).unwrap_err().findings()[0].code, "too-large");
    }
}

#[test]
fn a_player_restores_its_own_snapshot_however_many_buses_it_has_muted() {
    let muting =
        |index: usize| json!({"name": index.to_string(), "type": "bool", "default": true, "mutes": index.to_string()});
    let text = Draft::default().set("stateMachines", json!([{"inputs": many(2100, muting)}])).text();
    let mut player = Player::new(&Document::from_bytes(text.as_bytes()).unwrap()).unwrap();
    player.advance(0.1);
    let snapshot = player.save();
    player.restore(snapshot).unwrap();
}

fn chain_of(count: usize) -> Json {
    let parent = |index: usize| index.checked_sub(1).map(|parent| parent.to_string());
    many(count, |index| json!({"name": index.to_string(), "parent": parent(index), "x": 1}))
}

/// A debug build's frames are several times those of a release build.
#[test]
fn the_deepest_documents_load_and_play_on_a_small_stack() {
    let physics =
        many(20_000, |index| json!({"name": index.to_string(), "bone": index.to_string(), "mix": 1, "mass": 1}));
    let draft = Draft::default().set("skeleton.bones", chain_of(20_000)).set("skeleton.physics", physics);
    let text = draft.set("deep", (0..126).fold(json!(0), |inner, _| json!({"in": inner}))).set("width", "late").text();
    let on_a_small_stack = move || {
        let binary = Document::convert(text.as_bytes(), Encoding::Binary).unwrap();
        assert!(!Document::loader().check_bytes(&binary).has_errors());
        let mut player = Player::new(&load(Document::convert(&binary, Encoding::Text).unwrap())).unwrap();
        player.advance(0.1);
        assert_refused(&Document::loader(), "{\"\":".repeat(100_000).as_bytes(), "nesting");
        player.bones().last().unwrap().world().position()
    };
    let tip = std::thread::Builder::new().stack_size(512 << 10).spawn(on_a_small_stack).unwrap().join().unwrap();
    assert_eq!(tip, [20_000.0, 0.0]);
}

#[test]
fn a_text_is_cut_at_a_character() {
    let draft = Draft::default()
        .input("s", "é".repeat(1000))
        .slot("label", json!({"type": "text", "text": "{s}".repeat(1000)}));
    let shown = |limits| {
        let document = Document::loader().limits(limits).load(draft.text().as_bytes()).unwrap();
        Player::new(&document).unwrap().slot("label").unwrap().text().unwrap()
    };
    assert_eq!((shown(untimed()).len(), shown(within("text_bytes", 5.0))), (64 << 10, "éé".into()));
}

#[test]
fn cutting_to_a_mask_ends_with_the_frames_work() {
    let triangles = [0, 1, 2].repeat(1000);
    let mesh = json!({"type": "mesh", "image": "i", "vertices": [-999, -999, 999, -999, 0, 999], "uvs": vec![0; 6], "triangles": triangles});
    let draft = Draft::default()
        .image("i")
        .slot("mask", json!({"type": "clipping", "vertices": circle(100)}))
        .slot("mesh", mesh);
    let vertices = |work| {
        let document = Document::loader().limits(within("frame_work", work)).load(draft.text().as_bytes()).unwrap();
        let mut buffer = DrawBuffer::new();
        buffer.set_cut_to_masks(true);
        Player::new(&document).unwrap().draw_into(&mut buffer, Placement::IDENTITY);
        buffer.vertices().len()
    };
    assert!(vertices(1e8) >= 100 * 1000 && (1..2000).contains(&vertices(16_000.0)));
}

#[test]
fn cutting_counts_each_test_of_a_corner_and_each_masked_item() {
    let drawn = |draft: &Draft, work| {
        let document = Document::loader().limits(within("frame_work", work)).load(draft.text().as_bytes()).unwrap();
        let mut buffer = DrawBuffer::new();
        buffer.set_cut_to_masks(true);
        Player::new(&document).unwrap().draw_into(&mut buffer, Placement::IDENTITY);
        buffer.items().count()
    };
    let masked = |vertices: [i32; 6]| {
        let mesh =
            json!({"type": "mesh", "image": "i", "vertices": vertices, "uvs": vec![0; 6], "triangles": [0, 1, 2]});
        let draft = Draft::default().image("i").slot("mask", json!({"type": "clipping", "vertices": circle(1000)}));
        (0..100).fold(draft, |draft, index| draft.slot(&format!("s{index}"), mesh.clone()))
    };
    // A triangle around the mask gains a corner at each of its edges, so it takes some 500,000 tests.
    let around = masked([-999, -999, 999, -999, 0, 999]);
    assert_eq!([1e8, 1e6].map(|work| drawn(&around, work)), [100, 4]);
    // One inside it is compared with each edge once.
    let inside = masked([0, 0, 1, 0, 0, 1]);
    assert_eq!([1e5, 2e4].map(|work| drawn(&inside, work)), [100, 20]);
}

#[test]
fn an_unknown_limit_lists_the_known() {
    let refusal = |name, value| Limits::default().set(name, value).unwrap_err().to_string();
    assert!(refusal("bytes", 1.0).contains("the limits are file_bytes, nesting, "));
    assert_eq!(refusal("values", f64::NAN), "values cannot be NaN; give 0 or more");
}
