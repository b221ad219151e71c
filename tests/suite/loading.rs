//! Both encodings, and files that are not what they should be.

use ossein::{Document, Encoding, Place, Player};
use ossein_tests::*;
use serde_json::json;

fn binary(text: &[u8]) -> Vec<u8> {
    Document::convert(text, Encoding::Binary).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Document::from_bytes(bytes.as_ref()).unwrap_err().to_string()
}

fn sound_documents() -> impl Iterator<Item = Vec<u8>> {
    EXAMPLES.map(example).into_iter().chain([EVERYTHING.into()])
}

#[test]
fn our_own_documents_have_no_warnings() {
    sound_documents().for_each(|bytes| assert_eq!(load(bytes).warnings(), []));
}

#[test]
fn text_and_binary_forms_play_to_equal_bits() {
    for text in sound_documents() {
        let mut players = [load(binary(&text)), load(text)].map(|document| Player::new(&document).unwrap());
        for frame in 0..30 {
            let [from_binary, from_text] = players.each_mut().map(|player| {
                if frame == 5 {
                    player.pointer_down(0.0, 10.0);
                    player.pointer_up(0.0, 10.0);
                }
                player.advance(0.04);
                let bones = player.bones().flat_map(|bone| bone.world().to_array()).map(f64::to_bits).collect();
                (bones, drawn(player).vertices().to_vec(), heard(player, &[""])) as (Vec<_>, _, _)
            });
            assert_eq!(from_binary, from_text);
        }
    }
}

#[test]
fn every_prefix_of_a_binary_file_is_an_error_with_its_place() {
    let bytes = binary(&example("button"));
    for length in 0..bytes.len() {
        let error = Document::from_bytes(&bytes[..length]).unwrap_err();
        let place = &error.findings()[0].place;
        assert!(length < 5 || matches!(*place, Place::Byte(offset) if offset <= length), "{length}: {error}");
    }
}

#[test]
fn a_text_file_that_is_cut_short_says_so() {
    let message = refusal(&EVERYTHING[..EVERYTHING.len() / 2]);
    assert!(message.starts_with("line ") && message.contains("cut short"), "{message}");
}

#[test]
fn what_is_not_a_document_is_refused() {
    for bytes in [&b""[..], b"hello", b"[]", b"{}", b"{\"format\": \"other\"}", b"\x89PNG\r\n", b"<html>"] {
        assert!(refusal(bytes).contains("not an OpenBone document"), "{}", refusal(bytes));
    }
    assert!(refusal(Draft::default().set("version", 2).text()).contains("version 2"));
    assert!(refusal(format!("{{\"a\": {}", "[".repeat(100_000))).contains("line 1"));
}

#[test]
fn a_load_error_names_the_file_and_the_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hero.obone");
    let message = || Document::open(&path).unwrap_err().to_string();
    assert!(message().starts_with(&format!("{}: cannot be read", path.display())));
    std::fs::write(&path, "{\n  \"format\": openbone\n}").unwrap();
    assert!(message().starts_with(&format!("{}: line 2, column 13: ", path.display())), "{}", message());
}

#[test]
fn a_count_or_an_index_out_of_range_is_an_error_at_its_path() {
    const MESH: &str = "skeleton.skins.0.attachments.cape.cape";
    let points = [0, 0, 1, 0, 0, 1];
    let mesh = json!({"type": "mesh", "image": "art", "vertices": points, "uvs": points, "triangles": [0, 1, 2]});
    let sound = Draft::default().image("art").slot("cape", mesh);
    for (fields, place) in [
        (json!({"triangles": [0, 1, 3]}), "triangles[2]"),
        (json!({"triangles": [0, -1, 2]}), "triangles[1]"),
        (json!({"triangles": [0, 1]}), "triangles"),
        (json!({"uvs": [0, 0]}), "uvs"),
        (json!({"weights": [[]]}), "weights"),
    ] {
        let message = refusal(sound.clone().merge(MESH, fields).text());
        assert!(message.starts_with(&format!("skeleton.skins[0].attachments.cape.cape.{place}: ")), "{message}");
    }
}

#[test]
fn a_reference_to_nothing_is_a_warning_and_does_nothing() {
    let transition = json!({"from": "a", "to": "b", "conditions": [{"input": "ghost", "op": "!=", "value": 1}]});
    let draft = Draft::default()
        .bone("orphan", json!({"parent": "ghost", "x": 5}))
        .push("skeleton.slots", json!({"name": "lost", "bone": "ghost"}))
        .slot("blank", json!({"type": "region", "image": "ghost", "width": 1, "height": 1}))
        .push("skeleton.ik", json!({"bones": ["orphan"], "target": "ghost", "mix": 1}))
        .animation("move", [timeline("bone", "ghost", "x", json!([[0, 1]])), hold("x", 100.0)])
        .layer("main", json!([{"name": "a", "animation": "move"}, {"name": "b"}]), json!([transition]));
    let document = load(draft.text());
    let places = document.warnings().iter().map(|warning| {
        assert!(warning.code == "unknown-reference" && warning.message.contains("\"ghost\""), "{warning}");
        warning.place.clone()
    });
    let expected = [
        "skeleton.bones[1].parent",
        "skeleton.skins[0].attachments.blank.blank.image",
        "skeleton.slots[0].bone",
        "skeleton.ik[0].target",
        "animations[0].timelines[0].id",
        "stateMachines[0].layers[0].transitions[0].conditions[0].input",
    ];
    assert_eq!(Vec::from_iter(places), expected.map(|path| Place::JsonPath(path.into())));

    let player = Player::new(&document).unwrap();
    assert_eq!((states(&player), local_x(&player), player.slots().len()), (vec!["a"], 100.0, 1));
    assert_near(world(&player, "orphan"), [1, 0, 0, 1, 5, 0]);
    assert_eq!(drawn(&player).items().next().unwrap().texture, None);
}

#[test]
fn unknown_fields_are_ignored_and_those_of_the_wrong_type_are_absent() {
    let draft = Draft::default().merge("skeleton.bones.0", json!({"x": "7", "scaleX": null, "mood": "calm"}));
    let document = load(format!("\u{feff}{}", draft.text()));
    assert_near(world(&Player::new(&document).unwrap(), "root"), [1, 0, 0, 1, 0, 0]);
    assert!(document.warnings().iter().any(|warning| warning.to_string().starts_with("skeleton.bones[0].x: ")));
}

#[test]
fn a_document_with_nothing_in_it_plays() {
    let mut player = Player::new(&load(r#"{"format": "openbone"}"#)).unwrap();
    player.advance(0.25);
    assert_eq!((drawn(&player).batches().count(), player.bounds()), (0, None));
}

#[test]
fn half_a_surrogate_pair_reads_as_the_replacement_character() {
    assert_eq!(load(r#"{"format": "openbone", "name": "\ud83d\ude00 \ud83d"}"#).name(), "😀 \u{FFFD}");
}

#[test]
fn a_syntax_error_names_its_cause() {
    let with = |value: &str| format!("{{\"format\": \"openbone\", \"é\": {value}}}");
    let nested = |depth: usize| with(&("[".repeat(depth - 1) + &"]".repeat(depth - 1)));
    for (text, cause) in [
        (with("NaN"), "no NaN"),
        (with("nan"), "no nan"),
        (with("Infinity"), "no Infinity"),
        (with("[-Infinity]"), "no Infinity"),
        (with("1e999"), "too large"),
        (with("\u{A0}1"), "invisible character here, U+00A0"),
        (with("1\u{200B}"), "U+200B"),
        (with("True"), "no True"),
        (with("[1,\n]"), "trailing comma"),
        (with("1,"), "trailing comma"),
        (with("“a”"), "straight double quotes"),
        (with("{a: 1}"), "key needs double quotes"),
        (with(r#""art\hero.png""#), "backslash"),
        (with("1 // one"), "comments"),
        (format!("```json\n{}\n```\n", with("1")), "Markdown"),
        (format!("{}\n```\n", with("1")), "Markdown"),
        (format!("\u{A0}{}", with("1")), "U+00A0"),
        (format!("# A note\n{}", with("1")), "comments"),
        (nested(128), "more than 127 deep"),
    ] {
        let message = refusal(&text);
        assert!(message.starts_with("line ") && message.contains(cause), "{text}: {message}");
    }
    load(nested(127));
}

#[test]
fn what_a_missing_field_makes_useless_gets_a_warning() {
    let draft = Draft::default().image("art").bone("arm", json!({}));
    let constraint = json!({"name": "c", "bones": ["arm"], "target": "root"});
    let rail = draft.clone().slot("root", json!({"type": "boundingBox", "vertices": [0, 0, 1, 0, 0, 1]}));
    let region = json!({"type": "region", "image": "art", "width": 40});
    for (draft, path, field) in [
        (draft.clone().slot("skin", region), "skeleton.skins.0.attachments.skin.skin", "height"),
        (draft.push("skeleton.transform", constraint.clone()), "skeleton.transform.0", "mixRotate"),
        (rail.push("skeleton.path", constraint), "skeleton.path.0", "mixX"),
    ] {
        let document = load(draft.text());
        let [warning] = document.warnings() else { panic!("{path}: {:?}", document.warnings()) };
        assert!(warning.code == "missing-field" && warning.to_string().contains(field), "{warning}");
        draft.merge(path, json!({field: 0})).load();
    }
}

#[test]
fn an_index_in_quotes_is_refused_for_its_type() {
    let points = [0, 0, 1, 0, 0, 1];
    let mesh = json!({"type": "mesh", "image": "art", "vertices": points, "uvs": points, "triangles": [0, "1", 2]});
    let message = refusal(Draft::default().image("art").slot("cape", mesh).text());
    assert!(message.ends_with("triangles[1]: the string \"1\" is not a vertex: write a number here"), "{message}");
}
