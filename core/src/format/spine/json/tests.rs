use super::read;
use crate::format::json::Json;
use crate::format::node::{Collector, Node};
use crate::format::spine::export::{AttachmentIndex, AttachmentKind, ConstraintKind, Export, Keys, Span, Vertices};
use crate::model::Edition::{self, V42, V43};
use crate::model::Thickness;
use crate::{Finding, Place, Severity};

const TRIANGLE: &str =
    r#"{"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "vertices": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2]}"#;

/// Reads two bones, two slots and these members, which may replace them.
fn with_outcome<T>(edition: Edition, members: &str, look: impl FnOnce(Option<Export<'_>>, Vec<Finding>) -> T) -> T {
    let text = format!(
        r#"{{"bones": [{{"name": "root"}}, {{"name": "arm", "parent": "root"}}],
            "slots": [{{"name": "back", "bone": "root"}}, {{"name": "front", "bone": "arm"}}], {members}}}"#
    );
    let arena = bumpalo::Bump::new();
    let (json, collector) = (Json::parse(&text, &arena).unwrap(), Collector::default());
    let export = read(Node::new(&json, &collector), edition, &arena);
    look(export, collector.finish(&json))
}

fn with_export(edition: Edition, members: &str, check: impl FnOnce(Export<'_>)) {
    with_outcome(edition, members, |export, findings| {
        assert_eq!(findings, []);
        check(export.unwrap());
    });
}

#[track_caller]
fn assert_reports(severity: Severity, members: &str, path_end: &str) {
    let findings = with_outcome(V43, members, |_, findings| findings);
    let is_expected = matches!(
        &findings[..],
        [Finding { severity: its, place: Place::JsonPath(path), .. }] if *its == severity && path.ends_with(path_end)
    );
    assert!(is_expected, "{members} gives {findings:?}");
}

/// A default skin with these attachments in the back slot.
fn skin(attachments: &str) -> String {
    format!(r#""skins": [{{"name": "default", "attachments": {{"back": {{{attachments}}}}}}}]"#)
}

fn animation(members: &str) -> String {
    format!(r#""animations": {{"wave": {{{members}}}}}"#)
}

#[test]
fn a_skin_may_have_bones_but_no_attachments() {
    with_export(V43, r#""skins": [{"name": "tall", "bones": ["arm"]}]"#, |export| {
        assert_eq!((&export.skins[0].bones[..], export.skins[0].attachments.len()), (&[1][..], 0));
    });
}

#[test]
fn the_lists_of_4_2_are_joined_and_may_share_names() {
    let members = r#"
        "physics": [{"name": "same", "bone": "arm"}],
        "ik": [{"name": "same", "order": 1, "bones": ["arm"], "target": "root", "uniform": true, "stretch": true}],
        "skins": [{"name": "loose", "physics": ["same"]}]"#;
    with_export(V42, members, |export| {
        let [ik, physics] = &export.constraints[..] else { panic!() };
        assert_eq!((ik.order, physics.order, &export.skins[0].constraints[..]), (1, 0, &[1][..]));
        assert!(matches!(
            ik.kind,
            ConstraintKind::Ik { live: [1.0, 0.0, 1.0, 1.0, 0.0], thickness: Thickness::Uniform, .. }
        ));
        assert!(matches!(physics.kind, ConstraintKind::Physics { live: [1.0, 1.0, 100.0, 1.0, 1.0, 0.0, 0.0], .. }));
    });
}

#[test]
fn in_4_3_a_property_that_is_not_driven_has_no_mix() {
    let members = r#""constraints": [{
        "type": "transform", "name": "copy", "bones": ["arm"], "source": "root", "mixRotate": 0.5, "mixX": 0.5,
        "properties": {"x": {"to": {"rotate": {}, "y": {}}}, "y": {"to": {}}}
    }]"#;
    with_export(V43, members, |export| {
        let ConstraintKind::Transform { mixes, mappings, .. } = &export.constraints[0].kind else { panic!() };
        assert_eq!((*mixes, mappings.len()), ([0.5, 0.0, 0.0, 0.0, 0.0, 0.0], 1));
    });
}

#[test]
fn transform_keys_have_the_defaults_of_their_edition() {
    let keys = animation(r#""transform": {"copy": [{"mixX": 0.25, "mixScaleX": 0.5}]}"#);
    let copy = r#"[{"type": "transform", "name": "copy", "bones": ["arm"], "source": "root", "target": "root"}]"#;
    for (edition, list, mix_scale_y) in [(V42, "transform", 0.5), (V43, "constraints", 1.0)] {
        with_export(edition, &format!(r#""{list}": {copy}, {keys}"#), |export| {
            let Keys::Live { curves, .. } = &export.animations[0].timelines[0].keys else { panic!() };
            assert_eq!(curves.values, [1.0, 0.25, 0.25, 0.5, mix_scale_y, 1.0]);
        });
    }
}

#[test]
fn a_link_leads_through_an_earlier_link_to_a_later_mesh() {
    for (edition, source) in [(V42, "parent"), (V43, "source")] {
        let link = |key| format!(r#"{{"type": "linkedmesh", "{source}": "{key}"}}"#);
        with_export(edition, &skin(&format!(r#""a": {}, "b": {}, "c": {TRIANGLE}"#, link("c"), link("a"))), |export| {
            let AttachmentKind::LinkedMesh { source, geometry, .. } = export.skins[0].attachments[1].kind else {
                panic!()
            };
            assert_eq!([source, geometry], [0, 2].map(|attachment| AttachmentIndex { skin: 0, attachment }));
        });
    }
}

#[test]
fn vertices_are_weighted_unless_there_are_two_numbers_for_each() {
    let members =
        skin(r#""a": {"type": "boundingbox", "vertexCount": 1, "vertices": [2.0, 0, 1, 2, 0.5, 1, 3, 4, 0.5]}"#);
    with_export(V43, &members, |export| {
        let AttachmentKind::BoundingBox(Vertices::Weighted(counts, influences)) = &export.skins[0].attachments[0].kind
        else {
            panic!()
        };
        assert_eq!((&counts[..], influences[1].point.to_array()), (&[2][..], [3.0, 4.0]));
    });
}

#[test]
fn timelines_come_in_the_order_of_application_and_empty_ones_are_dropped() {
    let members = animation(
        r#""bones": {"arm": {"rotate": [], "scale": [
               {"x": 2, "curve": [1, 2, 3, 4, 5, 6, 7, 8]}, {"time": 1, "curve": "stepped"}, {"time": 2, "curve": [0]}
           ]}},
           "slots": {"back": {"rgb2": [{"light": "ff0000", "dark": "0000ff"}]}}"#,
    );
    with_export(V43, &members, |export| {
        let [color, scale] = &export.animations[0].timelines[..] else { panic!() };
        let (Keys::Color { curves: color, .. }, Keys::Bone { curves: scale, .. }) = (&color.keys, &scale.keys) else {
            panic!()
        };
        assert_eq!(color.values, [1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
        assert_eq!(scale.values, [2.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
        assert_eq!(scale.spans, [Span::Bezier, Span::Stepped]);
        assert_eq!(scale.handles, [[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]);
    });
}

#[test]
fn event_keys_default_to_their_definition_and_are_silent_without_audio() {
    let events = r#""events": {"step": {"int": 3, "audio": "step.ogg", "balance": -1}, "mute": {"volume": 1}}"#;
    let keys = animation(r#""events": [{"name": "step"}, {"name": "mute", "int": 4, "volume": 1}]"#);
    with_export(V43, &format!("{events}, {keys}"), |export| {
        let Keys::Events(keys) = &export.animations[0].timelines[0].keys else { panic!() };
        let payloads: Vec<_> = keys.iter().map(|(_, payload)| [payload.int, payload.volume, payload.balance]).collect();
        assert_eq!(payloads, [[3.0, 1.0, -1.0], [4.0, 0.0, 0.0]]);
    });
}

#[test]
fn what_the_reference_skips_gets_a_warning() {
    let warns = |members: &str, path_end| assert_reports(Severity::Warning, members, path_end);
    warns(r#""bones": [{"name": "root"}, {"name": "arm", "parent": "ghost"}]"#, "bones[1].parent");
    warns(r#""constraints": [{"type": "rope"}]"#, "constraints[0].type");
    warns(&skin(r#""a": {"type": "video"}"#), "a.type");
    warns(&skin(r#""a": {"type": "clipping", "end": "ghost", "vertexCount": 0, "vertices": []}"#), "a.end");
    warns(&animation(r#""bones": {"arm": {"wobble": [{}]}}"#), "arm.wobble");
}

#[test]
fn an_unsound_rig_is_refused() {
    let refuses = |members, path_end| assert_reports(Severity::Error, members, path_end);
    refuses(r#""bones": [{"name": "root", "parent": "arm"}, {"name": "arm"}]"#, "bones[0].parent");
    refuses(r#""bones": [{"name": "root", "x": 1e39}, {"name": "arm"}]"#, "bones[0].x");
    refuses(r#""slots": [{"name": "", "bone": "root"}]"#, "slots[0].name");
    refuses(r#""slots": [{"name": "back", "bone": "ghost"}]"#, "slots[0].bone");
    refuses(r#""slots": [{"name": "back", "bone": "root", "blend": "ADDITIVE"}]"#, "slots[0].blend");
    refuses(r#""constraints": [{"type": "ik", "name": "a", "bones": [], "target": "root"}]"#, "bones");
    refuses(r#""constraints": [{"type": "physics", "name": "a", "bone": "arm", "fps": 0}]"#, "fps");
    refuses(r#""constraints": [{"type": "physics", "name": "a", "bone": "arm", "mass": 0}]"#, "mass");
    refuses(r#""constraints": [{"type": "slider", "name": "a", "animation": "ghost"}]"#, "animation");
}

#[test]
fn an_unsound_attachment_is_refused() {
    let refuses = |json: &str, path_end| assert_reports(Severity::Error, &skin(&format!(r#""a": {json}"#)), path_end);
    refuses(r#"{"width": 1}"#, "back.a");
    refuses(r#"{"width": 1, "height": 1, "sequence": {}}"#, "a.sequence");
    refuses(&TRIANGLE.replace("[0, 1, 2]", "[0, 1, 3]"), "a.triangles[2]");
    refuses(r#"{"type": "linkedmesh", "source": "a"}"#, "a.source");
    refuses(r#"{"type": "path", "vertexCount": 4}"#, "a.vertexCount");
    refuses(r#"{"type": "clipping", "vertexCount": 8193}"#, "a.vertexCount");
    refuses(r#"{"type": "boundingbox", "vertexCount": 1, "vertices": [2, 0, 0, 0, 1]}"#, "a.vertices");
    refuses(r#"{"type": "boundingbox", "vertexCount": 2, "vertices": [1, 0, 0, 0, 1]}"#, "a.vertices");
    refuses(r#"{"type": "boundingbox", "vertexCount": 1, "vertices": [1, 2, 0, 0, 1]}"#, "a.vertices[1]");
}

#[test]
fn an_unsound_timeline_is_refused() {
    let skin = skin(&format!(r#""mesh": {TRIANGLE}, "point": {{"type": "point"}}"#));
    let refuses =
        |json: &str, path_end| assert_reports(Severity::Error, &format!("{skin}, {}", animation(json)), path_end);
    let on_attachment = |json| format!(r#""attachments": {{"default": {{"back": {{{json}}}}}}}"#);
    refuses(r#""bones": {"ghost": {}}"#, "bones.ghost");
    refuses(r#""bones": {"arm": {"rotate": [{"time": 1}, {}]}}"#, "arm.rotate");
    refuses(r#""bones": {"arm": {"scale": [{"curve": [0, 0, 1, 1]}, {}]}}"#, "scale[0].curve");
    refuses(r#""physics": {"": {"mass": [{}]}}"#, "mass[0]");
    refuses(r#""drawOrder": [{"offsets": [{"slot": "front", "offset": 1}]}]"#, "offsets");
    refuses(r#""drawOrderFolder": [{"slots": ["back"], "keys": [{"offsets": [{"slot": "front"}]}]}]"#, "slot");
    refuses(&on_attachment(r#""mesh": {"deform": [{"offset": 5, "vertices": [1, 1]}]}"#), "deform[0]");
    refuses(&on_attachment(r#""point": {"deform": [{}]}"#), "point.deform");
    refuses(&on_attachment(r#""point": {"sequence": [{}]}"#), "point.sequence");
}
