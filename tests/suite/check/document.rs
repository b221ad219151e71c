//! Fields, the rig, and assets.

use ossein::{Document, Encoding, Severity};
use ossein_tests::{Draft, EVERYTHING, ramp, square, timeline};
use serde_json::{Value as Json, json};

use super::{assert_clean, assert_findings, check, draft, finds, sound};

const PART: &str = "skeleton.skins[0].attachments.part.part";

/// Finds one fault in the attachment of a slot `part`, once these fields are written over a sound one.
#[track_caller]
fn finds_in_part(attachment: &Json, changes: Json, heading: &str, part: &str) {
    let draft = sound(draft().image("skin").slot("part", attachment.clone()));
    finds(draft.merge("skeleton.skins.0.attachments.part.part", changes), &heading.replace('@', PART), part);
}

fn mesh() -> Json {
    let corners = [0, 0, 1, 0, 0, 1];
    json!({"type": "mesh", "image": "skin", "vertices": corners, "uvs": corners, "triangles": [0, 1, 2]})
}

fn path() -> Json {
    json!({"type": "path", "vertices": [0, 0, 0, 0, 1, 0, 8, 0, 9, 0, 9, 0]})
}

fn arm() -> Draft {
    draft().bone("upper", json!({})).bone("lower", json!({"parent": "upper"}))
}

#[test]
fn a_misspelt_field_gets_the_likely_name() {
    finds(draft().set("statemachines", json!([])), "warning unknown-field statemachines", "\"stateMachines\"?");
    finds(
        draft().bone("arm", json!({"rotaton": 3})),
        "warning unknown-field skeleton.bones[1].rotaton",
        "\"rotation\"?",
    );
    finds_in_part(&square(), json!({"fil": "#fff"}), "warning unknown-field @.fil", "\"fill\"?");
    let keyed = sound(draft().animation("go", [ramp("x", 1.0)]));
    let heading = "warning unknown-field animations[0].timelines[0].keys[1].cruve";
    finds(keyed.set("animations.0.timelines.0.keys.1.cruve", "stepped"), heading, "\"curve\"?");
}

#[test]
fn a_field_of_another_kind_of_object_gets_those_that_there_are() {
    finds_in_part(&square(), json!({"color": "#fff"}), "warning unknown-field @.color", "fill, stroke");
}

#[test]
fn comments_and_the_editors_own_fields_are_no_fault() {
    assert_clean(&draft().merge("skeleton", json!({"_note": "", "$comment": "", "// why": ""})).set("fps", 24));
    assert_clean(
        &draft().set("atlas", json!({"padding": 2, "scale": 1, "stripWhitespace": true, "pixelFormat": "RGB565"})),
    );
}

#[test]
fn an_unknown_field_is_found_in_every_kind_of_object() {
    /// Returns how many it added. The keys of a skin's two maps are names, not fields.
    fn add_strays(json: &mut Json, maps_ahead: usize) -> usize {
        match json {
            Json::Array(entries) => entries.iter_mut().map(|entry| add_strays(entry, 0)).sum(),
            Json::Object(members) => {
                let ahead = |key: &str| if key == "attachments" { 2 } else { maps_ahead.saturating_sub(1) };
                let below: usize = members.iter_mut().map(|(key, value)| add_strays(value, ahead(key))).sum();
                below + usize::from(maps_ahead == 0 && members.insert("stray".into(), json!(1)).is_none())
            }
            _ => 0,
        }
    }
    let mut json = serde_json::from_str(EVERYTHING).unwrap();
    let added = add_strays(&mut json, 0);
    let findings = Document::loader().check_bytes(json.to_string().as_bytes()).findings;
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| finding.code)), vec!["unknown-field"; added]);
}

#[test]
fn a_wrong_type_or_word_gets_the_right_ones() {
    finds(draft().bone("arm", json!({"x": "12"})), "warning wrong-type skeleton.bones[1].x", "write a number");
    finds(draft().bone("arm", json!({"inherit": "no"})), "warning unknown-choice skeleton.bones[1].inherit", "noScale");
}

#[test]
fn loading_does_not_analyse_and_plays_what_a_check_calls_broken() {
    let text = draft().bone("arm", json!({"parent": "rot", "rotaton": 3})).text();
    let warnings = Vec::from_iter(ossein_tests::load(&text).warnings().iter().map(|each| (each.code, each.severity)));
    assert_eq!(warnings, [("unknown-reference", Severity::Warning)]);
    let report = Document::loader().check_bytes(text.as_bytes());
    assert!(report.has_errors() && report.findings.len() == 2, "{report:?}");
}

#[test]
fn a_finding_has_its_line() {
    let text = r#"{"format": "openbone", "width": 1, "height": 1,
        "skeleton": {"bones": [
            {"name": "root"},
            {"name": "arm",
             "parent": "rot"}],
          "slots": [{"name": "a.b", "bone": "root"}, {"name": "a", "bone": "root"}],
          "skins": [{"bones": ["root",
                               "leg"], "attachments": {"a": {}, "a.b": {
            "x": {"type": "shape"},
            "x2": {"type": "shape"}}}}],
          "ik": [
            {"bones": ["arm"], "target": "root"}]}}"#;
    let lines =
        |bytes: &[u8]| Vec::from_iter(Document::loader().check_bytes(bytes).findings.iter().map(|each| each.line));
    let expected = [5, 8, 9, 10, 12].map(Some);
    assert_eq!(lines(text.as_bytes()), expected);
    assert_eq!(lines(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()), expected);
    assert_eq!(lines(&Document::convert(text.as_bytes(), Encoding::Binary).unwrap()), [None; 5]);
    assert_eq!(lines(text.replace("\"rot\"", "rot").as_bytes()), [Some(5)]);
}

#[test]
fn bones_exist_are_distinct_and_follow_their_parents() {
    finds(draft().set("skeleton.bones", json!([])), "error missing-field skeleton", "no bone");
    finds(draft().bone("root", json!({})), "error duplicate-id skeleton.bones[1]", "\"root\"");
    let reversed = draft().bone("hand", json!({"parent": "arm"})).bone("arm", json!({}));
    finds(reversed, "error unknown-reference skeleton.bones[1].parent", "listed before");
}

#[test]
fn every_reference_to_nothing_is_an_error() {
    const REFERRING: [&str; 17] = [
        "parent",
        "bone",
        "bones",
        "image",
        "page",
        "end",
        "input",
        "blendInput",
        "animation",
        "event",
        "entry",
        "onComplete",
        "slot",
        "object",
        "script",
        "sound",
        "asset",
    ];
    fn references(json: &Json, here: &str, key: &str) -> Vec<String> {
        let is_in = |list: &str| here.rsplit('/').nth(2) == Some(list);
        match json {
            Json::Array(all) => {
                all.iter().zip(0..).flat_map(|(each, at)| references(each, &format!("{here}/{at}"), key)).collect()
            }
            Json::Object(all) => {
                all.iter().flat_map(|(key, each)| references(each, &format!("{here}/{key}"), key)).collect()
            }
            Json::String(text) => {
                let refers = match key {
                    "event" => !is_in("listeners"),
                    "id" => is_in("timelines") && text != "skeleton",
                    "from" | "to" => is_in("transitions"),
                    "target" => !is_in("timelines") && !is_in("bindings"),
                    _ => REFERRING.contains(&key),
                };
                Vec::from_iter(refers.then(|| here.into()))
            }
            _ => Vec::new(),
        }
    }
    let original: Json = serde_json::from_str(EVERYTHING).unwrap();
    let pointers = references(&original, "", "");
    assert!(pointers.len() > 80, "{}", pointers.len());
    for pointer in pointers {
        let mut json = original.clone();
        *json.pointer_mut(&pointer).unwrap() = "ghost".into();
        let findings = Document::loader().check_bytes(json.to_string().as_bytes()).findings;
        let mut errors =
            findings.iter().filter(|each| (each.code, each.severity) == ("unknown-reference", Severity::Error));
        assert!(errors.any(|error| error.message.contains("\"ghost\"")), "{pointer}: {findings:#?}");
    }
}

#[test]
fn a_misspelt_reference_gets_the_likely_one() {
    finds(
        arm().bone("hand", json!({"parent": "lowr"})),
        "error unknown-reference skeleton.bones[3].parent",
        "\"lower\"?",
    );
    finds_in_part(&mesh(), json!({"image": "Skin"}), "error unknown-reference @.image", "\"skin\"?");
}

#[test]
fn a_timeline_has_keys_in_order_and_an_object_even_without_keys() {
    let keyed = |id, keys| draft().animation("go", [timeline("bone", id, "x", keys)]);
    finds(keyed("root", json!([[1, 0], [0, 0]])), "error unsorted-keys animations[0].timelines[0].keys", "sort");
    finds(keyed("leg", json!([])), "error unknown-reference animations[0].timelines[0].id", "\"leg\"");
    let keyless = sound(keyed("root", json!([]))).set("animations.0.timelines.0.keys", Json::Null);
    finds(keyless, "warning missing-field animations[0].timelines[0]", "`keys`");
}

#[test]
fn an_image_has_a_source_or_one_region_within_its_page() {
    let region = json!({"image": "skin", "page": "page", "x": 24, "y": 12, "width": 40, "height": 20});
    let bare = draft().push("images", json!({"name": "skin", "src": ""}));
    let paged = bare.clone().push("atlas.pages", json!({"name": "page", "src": "page.png", "width": 64, "height": 32}));
    let packed = sound(paged.push("atlas.regions", region.clone()));
    finds(bare, "error missing-field images[0]", "`src`");
    finds(packed.clone().push("atlas.regions", region), "error duplicate-id atlas.regions[1].image", "earlier region");
    for change in [json!({"x": 25}), json!({"y": -1}), json!({"rotated": true})] {
        finds(packed.clone().merge("atlas.regions.0", change), "error out-of-range atlas.regions[0]", "64 × 32");
    }
}

#[test]
fn a_font_has_a_source_and_a_family() {
    let font = sound(draft().push("fonts", json!({"id": "f", "family": "Serif", "src": "serif.ttf"})));
    finds(font.clone().set("fonts.0.src", ""), "error missing-field fonts[0]", "`src`");
    finds(font.set("fonts.0.family", ""), "error missing-field fonts[0]", "`family`");
}

#[test]
fn an_asset_that_is_not_on_disk_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let draft = draft().image("here").image("gone").push("fonts", json!({"name": "Serif", "src": "serif.ttf"}));
    let sounds = ["ding.wav", "data:audio/wav;base64,", "app://ding.wav"].map(|src| json!({"src": src}));
    std::fs::write(folder.path().join("here.png"), "").unwrap();
    std::fs::write(folder.path().join("a.obone"), sound(draft.set("audio.assets", json!(sounds))).text()).unwrap();
    let mut findings = Document::check(folder.path().join("a.obone")).findings;
    findings.sort_by_key(ToString::to_string);
    let expected = [
        ("warning missing-asset audio.assets[0].src", "ding.wav"),
        ("warning missing-asset fonts[0].src", "serif.ttf"),
        ("warning missing-asset images[1].src", "gone.png"),
    ];
    assert_findings(&findings, &expected);
}

#[test]
fn the_counts_of_a_mesh_agree() {
    finds_in_part(&mesh(), json!({"uvs": [0, 0]}), "error bad-count @.uvs", "1 uvs for 3");
    finds_in_part(&mesh(), json!({"triangles": [0, 1, 3]}), "error bad-index @.triangles[2]", "has 3");
    finds_in_part(&mesh(), json!({"weights": []}), "error bad-count @.weights", "each vertex");
    let short = check(
        &draft().image("skin").slot("part", mesh()).set("skeleton.skins.0.attachments.part.part.weights", json!([[]])),
    );
    assert!(short.iter().any(|each| each.code == "bad-count" && each.message.contains("1 entries for 3")), "{short:?}");
}

#[test]
fn masks_and_paths_have_enough_points() {
    let mask = json!({"type": "clipping", "vertices": [0, 0, 9, 0, 0, 9]});
    finds_in_part(&mask, json!({"vertices": [0, 0, 9, 0]}), "error bad-count @.vertices", "three or more");
    for numbers in [6, 14] {
        finds_in_part(
            &path(),
            json!({"vertices": vec![0; numbers]}),
            "error bad-count @.vertices",
            "two or more knots",
        );
    }
}

#[test]
fn rates_masses_and_scales_are_positive() {
    let sequence = json!({"type": "sequence", "width": 9, "height": 9, "frames": [{"image": "skin"}]});
    finds_in_part(&sequence, json!({"fps": 0}), "error out-of-range @.fps", "above 0");
    finds_in_part(&sequence, json!({"frames": null}), "warning missing-field @", "`frames`");
    finds(draft().set("skeleton.referenceScale", -1), "error out-of-range skeleton.referenceScale", "above 0");
    let physics = sound(draft().push("skeleton.physics", json!({"bone": "root", "mix": 1, "rotate": 1, "mass": 1})));
    let with = |fields| physics.clone().merge("skeleton.physics.0", fields);
    finds(with(json!({"fps": 0})), "error out-of-range skeleton.physics[0].fps", "above 0");
    finds(with(json!({"mass": 0})), "error out-of-range skeleton.physics[0].mass", "above 0");
    finds(with(json!({"mass": null})), "error missing-field skeleton.physics[0]", "`mass`");
    finds(with(json!({"rotate": null})), "warning missing-field skeleton.physics[0]", "`rotate`");
}

#[test]
fn an_emitter_has_a_colour_and_any_image_that_it_needs() {
    let emitter = json!({"type": "particles"});
    finds_in_part(&emitter, json!({"colors": []}), "error bad-count @.colors", "no colour stop");
    finds_in_part(&emitter, json!({"look": "image"}), "error missing-field @", "`image`");
}

#[test]
fn a_mapping_names_channels_and_a_slider_has_a_driver() {
    let constraint = json!({"bones": ["lower"], "target": "root", "mixRotate": 1, "map": [{"from": "x", "to": "y"}]});
    let mapped = sound(arm().push("skeleton.transform", constraint)).set("skeleton.transform.0.map.0.to", "shearX");
    finds(mapped, "error unknown-choice skeleton.transform[0].map[0].to", "shearY");

    let slider = json!({"animation": "go", "bone": "upper", "mix": 1, "to": 90});
    let slider = sound(arm().animation("go", []).push("skeleton.sliders", slider));
    finds(slider.clone().set("skeleton.sliders.0.bone", ""), "error missing-field skeleton.sliders[0]", "`input`");
    finds(slider.set("skeleton.sliders.0.to", Json::Null), "warning missing-field skeleton.sliders[0]", "`to`");
}

#[test]
fn the_bones_of_a_constraint_make_a_chain() {
    let follow = json!({"bones": ["upper", "lower"], "target": "rail", "mixX": 1});
    let rail = sound(arm().bone("tip", json!({"parent": "lower"})).slot("rail", path()).push("skeleton.path", follow));
    let reversed = rail.clone().set("skeleton.path.0.bones", json!(["lower", "upper"]));
    finds(reversed, "error bad-chain skeleton.path[0].bones", "ancestors first");
    finds(rail.set("skeleton.slots.0.bone", "tip"), "error bad-chain skeleton.path[0].target", "from \"lower\"");

    let ik = sound(arm().push("skeleton.ik", json!({"bones": ["upper", "lower"], "target": "root", "mix": 1})));
    finds(ik.clone().set("skeleton.ik.0.bones.0", "root"), "warning bad-chain skeleton.ik[0].bones", "its child");
    finds(ik.set("skeleton.ik.0.bones", json!([])), "warning missing-field skeleton.ik[0].bones", "moves nothing");
}

#[test]
fn a_default_that_does_nothing_is_pointed_out() {
    finds(Draft::default(), "warning missing-field", "`width` and `height`");
    for (list, mix) in [("ik", "`mix`"), ("transform", "`mixRotate`")] {
        let constraint = arm().push(&format!("skeleton.{list}"), json!({"bones": ["upper"], "target": "root"}));
        finds(constraint, &format!("warning missing-field skeleton.{list}[0]"), mix);
    }
    let heading = "warning missing-field @";
    finds_in_part(&square(), json!({"height": null}), heading, "`height`");
    finds_in_part(&square(), json!({"shape": "polygon"}), heading, "`points`");
    finds_in_part(&square(), json!({"stroke": "#000"}), heading, "`strokeWidth`");
    finds_in_part(&json!({"type": "text"}), json!({"outline": "#000"}), heading, "`outlineWidth`");
    finds_in_part(&mesh(), json!({"triangles": null}), heading, "`triangles`");
    let weights = json!({"weights": [[{"bone": "root", "weight": 1}], [{"bone": "root"}], []]});
    finds_in_part(&mesh(), weights, "warning missing-field @.weights[1][0]", "`weight`");
}

#[test]
fn a_placeholder_names_an_input() {
    let label =
        sound(draft().input("score", 0).slot("part", json!({"type": "text", "text": "{ score :000} {{lives}}"})));
    let misspelt = label.set("skeleton.skins.0.attachments.part.part.text", "{score} {scroe:0}");
    finds(misspelt, &format!("warning unknown-placeholder {PART}.text"), "\"score\"?");
}

#[test]
#[cfg(feature = "scripts")]
fn a_script_is_compiled_but_not_run() {
    assert_clean(&draft().script("loud", "throw new Error('ran'); for (;;);"));
    finds(draft().script("torn", "let a;\nfunction ( {"), "error script-syntax scripts[0].code", "line 2");
    finds(draft().script("deep", &"(".repeat(100_000)), "error script-syntax scripts[0].code", "\"deep\"");
}
