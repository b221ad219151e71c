//! Small scenes whose pixels follow from the formulas. Both renderers run them: `super::render` is the one on trial.
//!
//! One unit is one pixel, and the skeleton's origin is the picture's bottom left corner.

use ossein::{Color, Document, DrawBuffer, Placement, Player, Transform};
use ossein_assets::{Artwork, Files};
use serde_json::{Value, json};

pub(crate) const SIDE: u32 = 64;

pub(crate) struct Scene {
    pub artwork: Artwork,
    pub buffer: DrawBuffer,
    pub background: Option<Color>,
}

struct Picture(Vec<[u8; 4]>);

/// Two texels: (255, 128, 0, 255) and (200, 100, 50, 128).
const TWO_TEXELS: &[u8] = include_bytes!("../../../assets/tests/images/rgba.png");

const CLEAR: [u8; 4] = [0; 4];
const WHITE: [u8; 4] = [255; 4];

impl Picture {
    fn of(document: &Document, background: Option<&str>) -> Self {
        let mut buffer = DrawBuffer::new();
        let upright = Transform::from_array([1.0, 0.0, 0.0, -1.0, 0.0, SIDE.into()]);
        Player::new(document).unwrap().draw_into(&mut buffer, Placement::new(upright));
        let artwork = Artwork::load(document, &Files::from_loader(|_| Ok(TWO_TEXELS.into())));
        Self(super::render(&Scene { artwork, buffer, background: background.and_then(Color::from_hex) }))
    }

    /// The pixel whose bottom left corner is at this point.
    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.0[((SIDE - 1 - y) * SIDE + x) as usize]
    }

    /// Bytes are rounded after the tint and again after the blend, which can add up to one level.
    #[track_caller]
    fn expect(&self, x: u32, y: u32, wanted: [u8; 4]) {
        let got = self.at(x, y);
        let is_near = got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1);
        assert!(is_near, "({x}, {y}): {got:?}, not {wanted:?}");
    }

    /// The area that is covered, in pixels, and its centre.
    fn ink(&self) -> (f64, [f64; 2]) {
        let points = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y]));
        let sum = |term: &dyn Fn([u32; 2]) -> f64| {
            points.clone().map(|[x, y]| term([x, y]) * f64::from(self.at(x, y)[3]) / 255.0).sum::<f64>()
        };
        let area = sum(&|_| 1.0);
        (area, [0, 1].map(|axis| sum(&|point| f64::from(point[axis]) + 0.5) / area))
    }
}

/// Each slot is given as its own fields and its attachment.
fn slots_and_skin(slots: &[(Value, Value)]) -> Value {
    let (mut list, mut skin) = (Vec::new(), json!({}));
    for (index, (slot, attachment)) in slots.iter().enumerate() {
        let (name, mut slot) = (index.to_string(), slot.clone());
        (slot["name"], slot["bone"], slot["attachment"]) = (name.clone().into(), "root".into(), "it".into());
        list.push(slot);
        skin[name] = json!({"it": attachment});
    }
    json!({"slots": list, "skins": [{"name": "default", "attachments": skin}]})
}

fn draw_with(mut fields: Value, background: Option<&str>, slots: &[(Value, Value)]) -> Picture {
    fields["format"] = "openbone".into();
    fields["images"] = json!([{"name": "image", "src": "image.png", "width": 2, "height": 1}]);
    fields["skeleton"] = slots_and_skin(slots);
    fields["skeleton"]["bones"] = json!([{"name": "root"}]);
    Picture::of(&Document::from_bytes(fields.to_string().as_bytes()).unwrap(), background)
}

fn draw(background: Option<&str>, slots: &[(Value, Value)]) -> Picture {
    draw_with(json!({}), background, slots)
}

fn rect([left, bottom, right, top]: [f64; 4], fill: &str) -> Value {
    let (x, y, width, height) = (left.midpoint(right), bottom.midpoint(top), right - left, top - bottom);
    json!({"type": "shape", "shape": "rect", "x": x, "y": y, "width": width, "height": height, "fill": fill})
}

fn everywhere(fill: &str) -> Value {
    rect([0.0, 0.0, 64.0, 64.0], fill)
}

fn stretched_image() -> Value {
    json!({"type": "region", "image": "image", "x": 32, "y": 32, "width": 64, "height": 64})
}

#[test]
fn each_blend_mode_follows_its_formula() {
    // The source is S = 0.6 × (255, 85, 0) = (153, 51, 0), over D = (200, 100, 50).
    for (blend, wanted) in [
        ("normal", [233, 91, 20, 255]),    // S + 0.4 D
        ("additive", [255, 151, 50, 255]), // S + D
        ("multiply", [200, 60, 20, 255]),  // S D + 0.4 D
        ("screen", [233, 131, 50, 255]),   // S + D (1 − S)
    ] {
        draw(Some("#c86432"), &[(json!({"blend": blend}), everywhere("#ff550099"))]).expect(20, 40, wanted);
    }
}

#[test]
fn over_nothing_multiply_is_invisible_and_the_others_keep_their_alpha() {
    for blend in ["normal", "additive", "screen", "multiply"] {
        let wanted = if blend == "multiply" { CLEAR } else { [153, 51, 0, 153] };
        draw(None, &[(json!({"blend": blend}), everywhere("#ff550099"))]).expect(20, 40, wanted);
    }
}

#[test]
fn texels_are_premultiplied_before_they_are_filtered() {
    let picture = draw(None, &[(json!({}), stretched_image())]);
    picture.expect(3, 9, [255, 128, 0, 255]);
    picture.expect(60, 9, [100, 50, 25, 128]);
    // The texels' centres are at 16 and 48, so at 31.5 the second has a share of 31/64.
    picture.expect(31, 9, [180, 90, 12, 193]);
}

#[test]
fn white_turns_into_the_colour_and_black_into_the_dark_colour() {
    let picture = draw(None, &[(json!({"color": "#cc6633cc", "dark": "#3399ff"}), stretched_image())]);
    // 0.8 × (L T + K (a − T)), with L = (0.8, 0.4, 0.2) and K = (0.2, 0.6, 1).
    picture.expect(3, 9, [163, 102, 204, 204]);
    picture.expect(60, 9, [68, 53, 86, 102]);
}

#[test]
fn an_atlas_chooses_its_filter_wrapping_and_alpha() {
    let draw_mesh = |setting: (&str, Value), last_u: f64| {
        let mut atlas = json!({
            "pages": [{"name": "page", "src": "page.png", "width": 2, "height": 1}],
            "regions": [{"image": "image", "page": "page", "x": 0, "y": 0, "width": 2, "height": 1}],
            "filterMag": "nearest",
        });
        atlas[setting.0] = setting.1;
        let mesh = json!({
            "type": "mesh", "image": "image", "vertices": [0, 0, 64, 0, 64, 64, 0, 64], "triangles": [0, 1, 2, 0, 2, 3],
            "uvs": [0, 1, last_u, 1, last_u, 0, 0, 0],
        });
        draw_with(json!({"atlas": atlas}), None, &[(json!({}), mesh)])
    };
    let row = |setting, last_u| {
        let picture = draw_mesh(setting, last_u);
        [15, 16, 47, 48].map(|x| picture.at(x, 9))
    };
    let (first, second) = ([255, 128, 0, 255], [100, 50, 25, 128]);
    assert_eq!(row(("wrapX", "clamp".into()), 2.0), [first, second, second, second]);
    assert_eq!(row(("wrapX", "repeat".into()), 2.0), [first, second, first, second]);
    assert_eq!(row(("wrapX", "mirroredRepeat".into()), 2.0), [first, second, second, first]);
    assert_eq!(row(("premultipliedAlpha", true.into()), 1.0)[3], [200, 100, 50, 128]);
    // Four texels to a pixel reach the last mip level, which is their average.
    draw_mesh(("filterMin", "mipmap".into()), 128.0).expect(20, 9, [178, 89, 13, 192]);
}

#[test]
fn an_edge_through_a_pixel_covers_its_share() {
    let picture = draw(None, &[(json!({}), rect([8.5, 8.25, 20.0, 20.0], "#ffffff"))]);
    picture.expect(7, 12, CLEAR);
    picture.expect(8, 12, [128; 4]);
    picture.expect(12, 8, [191; 4]);
    picture.expect(19, 19, WHITE);
    picture.expect(20, 19, CLEAR);
}

#[test]
fn a_translucent_mesh_has_no_seams() {
    // A fan around a point, with edges at every angle, and some through samples and through corners of pixels.
    let along_edge = [-8.0, 0.0, 7.3, 20.375, 32.0, 41.7, 55.125, 64.0];
    let rim =
        [0, 1, 2, 3].map(|side| along_edge.map(|t| [[t, -8.0], [72.0, t], [64.0 - t, 72.0], [-8.0, 64.0 - t]][side]));
    for hub in [[32.0, 32.0], [20.375, 30.125], [20.40625, 30.40625], [11.37, 50.91]] {
        let vertices = [rim.as_flattened().as_flattened(), &hub].concat();
        let triangles: Vec<_> = (0..32).flat_map(|corner| [32, corner, (corner + 1) % 32]).collect();
        let uvs = vec![0; vertices.len()];
        let mesh = json!({"type": "mesh", "image": "image", "vertices": vertices, "uvs": uvs, "triangles": triangles});
        let picture = draw(None, &[(json!({"color": "#ffffff80"}), mesh)]);
        picture.expect(0, 0, [128, 64, 0, 128]);
        assert!(picture.0.iter().all(|pixel| *pixel == picture.0[0]), "around {hub:?}");
    }
}

#[test]
fn a_stroke_is_centred_on_the_outline_and_lies_over_the_fill() {
    let mut shape = rect([10.0, 10.0, 30.0, 30.0], "#ff0000");
    (shape["stroke"], shape["strokeWidth"]) = ("#0000ff99".into(), 4.into());
    let picture = draw(None, &[(json!({}), shape)]);
    let (outside, inside) = ([0, 0, 153, 153], [102, 0, 153, 255]);
    for (x, wanted) in [(7, CLEAR), (8, outside), (9, outside), (10, inside), (11, inside), (12, [255, 0, 0, 255])] {
        picture.expect(x, 20, wanted);
        picture.expect(x, x, wanted);
    }
}

#[test]
fn a_concave_mask_holds_until_its_end_and_the_next_starts_afresh() {
    let l_shape = json!({"type": "clipping", "end": "1", "vertices": [0, 0, 40, 0, 40, 10.5, 10, 10.5, 10, 40, 0, 40]});
    let square = json!({"type": "clipping", "end": "3", "vertices": [50, 0, 60, 0, 60, 10, 50, 10]});
    let parts =
        [l_shape, everywhere("#ffffff"), square, everywhere("#ff0000"), rect([30.0, 50.0, 40.0, 60.0], "#00ff00")];
    let picture = draw(None, &parts.map(|attachment| (json!({}), attachment)));
    picture.expect(5, 35, WHITE);
    picture.expect(35, 5, WHITE);
    picture.expect(20, 10, [128; 4]);
    picture.expect(15, 15, CLEAR);
    picture.expect(55, 5, [255, 0, 0, 255]);
    picture.expect(35, 55, [0, 255, 0, 255]);
}

#[test]
fn an_inverse_mask_hides_its_inside_from_shapes_and_texts() {
    let corners = [20, 20, 40, 20, 40, 40, 20, 40];
    let hole = json!({"type": "clipping", "inverse": true, "vertexCount": 4, "vertices": corners});
    let mut export = slots_and_skin(&[(json!({}), hole)]);
    (export["skeleton"], export["bones"]) = (json!({"spine": "4.3.00"}), json!([{"name": "root"}]));
    let export = export.to_string();
    for attachment in [rect([24.0, 0.0, 36.0, 64.0], "#ffffff"), text("I", json!({"size": 128}))] {
        let skeleton = json!({
            "slots": [{"name": "masked", "bone": "root", "attachment": "it"}],
            "skins": [{"name": "default", "attachments": {"masked": {"it": attachment}}}],
        });
        let document = json!({"format": "openbone", "rig": {"spine": "rig.json"}, "skeleton": skeleton}).to_string();
        let document = Document::loader().file("rig.json", export.as_bytes()).load(document.as_bytes()).unwrap();
        let picture = Picture::of(&document, None);
        assert_eq!([19, 20, 39, 40].map(|y| picture.at(32, y)), [WHITE, CLEAR, CLEAR, WHITE]);
    }
}

fn text(content: &str, mut fields: Value) -> Value {
    (fields["type"], fields["text"], fields["x"], fields["y"]) = ("text".into(), content.into(), 32.into(), 32.into());
    fields
}

// The default font has 2,048 units to the em, an ascent of 2,189 and a descent of 600. Its I is a rectangle from
// (201, 0) to (371, 1462), and advances by 571.
const STEM_MIDDLE: [f64; 2] = [286.0 / 2048.0, 731.0 / 2048.0];
const STEM_AREA: f64 = 170.0 * 1462.0 / (2048.0 * 2048.0);
const ADVANCE: f64 = 571.0 / 2048.0;
const BASELINE_BELOW_MIDDLE: f64 = (2189.0 - 600.0) / (2189.0 + 600.0) / 2.0;

/// Glyphs are painted with four samples each way to a texel, so an edge can be off by an eighth of a pixel.
#[track_caller]
fn expect_stems(picture: &Picture, size: f64, origins: &[[f64; 2]]) {
    let (area, centre) = picture.ink();
    let count = origins.len() as f64;
    let stem_height = 2.0 * STEM_MIDDLE[1] * size;
    assert!((area - count * STEM_AREA * size * size).abs() < count * stem_height / 8.0, "area {area}");
    for axis in [0, 1] {
        let wanted = origins.iter().map(|origin| origin[axis] + STEM_MIDDLE[axis] * size).sum::<f64>() / count;
        assert!((centre[axis] - wanted).abs() < 0.125, "centre {centre:?}, not {wanted} on axis {axis}");
    }
}

#[test]
fn a_line_is_aligned_by_its_advance_and_centred_on_its_em_square() {
    for (align, left) in [("left", 7.0), ("center", 32.0 - 20.0 * ADVANCE), ("right", 57.0 - 40.0 * ADVANCE)] {
        let picture = draw(None, &[(json!({}), text("I", json!({"size": 40, "width": 50, "align": align})))]);
        expect_stems(&picture, 40.0, &[[left, 32.0 - 40.0 * BASELINE_BELOW_MIDDLE]]);
    }
}

#[test]
fn lines_are_one_and_a_fifth_ems_apart_and_overflow_their_box() {
    let picture = draw(None, &[(json!({}), text("II\n\nI", json!({"size": 18, "align": "left"})))]);
    let [top, bottom] = [1.2, -1.2].map(|ems| 32.0 + 18.0 * (ems - BASELINE_BELOW_MIDDLE));
    expect_stems(&picture, 18.0, &[[32.0, top], [32.0 + 18.0 * ADVANCE, top], [32.0, bottom]]);
}

#[test]
fn an_outline_reaches_its_width_outside_the_fill_with_round_corners_and_both_are_tinted() {
    // The stem runs from (29.36, 13.77) to (34.67, 59.46).
    let style = json!({"size": 64, "color": "#ff0000", "outline": "#0000ff", "outlineWidth": 8});
    let picture = draw(None, &[(json!({"color": "#cccc66"}), text("I", style))]);
    let (fill, outline) = ([204, 0, 0, 255], [0, 0, 102, 255]);
    for (x, wanted) in [(20, CLEAR), (22, outline), (28, outline), (30, fill), (33, fill), (41, outline), (43, CLEAR)] {
        picture.expect(x, 30, wanted);
    }
    picture.expect(25, 9, outline);
    picture.expect(22, 6, CLEAR);
}

#[test]
fn an_outline_far_wider_than_its_glyph_has_no_holes() {
    // The dot lies within a pixel or so of (32, 27).
    let picture = draw(None, &[(json!({}), text(".", json!({"size": 22, "outline": "#ffffff", "outlineWidth": 20})))]);
    for along in 0..24 {
        picture.expect(20 + along, 27, WHITE);
        picture.expect(20 + along, 15 + along, WHITE);
    }
}

#[test]
fn a_text_is_masked_and_blended_like_anything_else() {
    let lower_half = json!({"type": "clipping", "vertices": [0, 0, 64, 0, 64, 32, 0, 32]});
    let stem = text("I", json!({"size": 64, "color": "#204060"}));
    let picture = draw(Some("#102030"), &[(json!({}), lower_half), (json!({"blend": "additive"}), stem)]);
    picture.expect(32, 31, [0x30, 0x60, 0x90, 255]);
    picture.expect(32, 32, [0x10, 0x20, 0x30, 255]);
}
