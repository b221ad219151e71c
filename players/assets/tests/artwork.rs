//! Decoding, its limits, and the choice of fonts.

use std::fs;
use std::path::Path;

use ossein::draw::BatchContent;
use ossein::{Document, DrawBuffer, Limits, Placement, Player};
use ossein_assets::{Artwork, AssetError, DEFAULT_FONT, Files, TextId, Typesetter};
use serde_json::{Value, json};

fn document(fields: Value, attachments: impl IntoIterator<Item = Value>) -> Document {
    document_within(Limits::default(), fields, attachments)
}

fn document_within(limits: Limits, mut fields: Value, attachments: impl IntoIterator<Item = Value>) -> Document {
    let named = attachments.into_iter().enumerate().map(|(index, attachment)| (index.to_string(), attachment));
    fields["format"] = "openbone".into();
    fields["skeleton"] = json!({
        "bones": [{"name": "root"}],
        "slots": [{"name": "slot", "bone": "root", "attachment": "0"}],
        "skins": [{"name": "default", "attachments": {"slot": Value::Object(named.collect())}}],
    });
    Document::loader().limits(limits).load(fields.to_string().as_bytes()).unwrap()
}

/// A document that shows each of these images, given as a name and a source.
fn showing(images: &[(&str, &str)]) -> Document {
    showing_within(&[], images)
}

fn showing_within(changes: &[(&str, f64)], images: &[(&str, &str)]) -> Document {
    let mut limits = Limits::default();
    changes.iter().for_each(|&(name, value)| limits.set(name, value).unwrap());
    let list: Vec<_> = images.iter().map(|(name, src)| json!({"name": name, "src": src})).collect();
    document_within(
        limits,
        json!({"images": list}),
        images.iter().map(|(name, _)| json!({"type": "region", "image": name})),
    )
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images").join(name)).unwrap()
}

fn load(file: Vec<u8>) -> Artwork {
    Artwork::load(&showing(&[("image", "file")]), &Files::from_loader(move |_| Ok(file.clone())))
}

#[test]
fn each_format_gives_premultiplied_rgba() {
    // The files hold (255, 128, 0, 255) and (200, 100, 50, 128).
    for name in ["rgba.png", "palette.png", "rgba.webp"] {
        let artwork = load(sample(name));
        assert_eq!(artwork.textures()[0].image().pixels(), [[255, 128, 0, 255], [100, 50, 25, 128]], "{name}");
    }
    for (name, color) in
        [("rgb.jpg", [200, 100, 50, 255]), ("grey.jpg", [90, 90, 90, 255]), ("grey.png", [90, 90, 90, 255])]
    {
        let artwork = load(sample(name));
        let pixels = artwork.textures()[0].image().pixels();
        // JPEG rounds on the way to YCbCr and back.
        let is_near = |pixel: &[u8; 4]| pixel.iter().zip(color).all(|(got, wanted)| got.abs_diff(wanted) <= 1);
        assert!(pixels.len() == 64 && pixels.iter().all(is_near), "{name}: {pixels:?}");
    }
}

#[test]
fn an_enormous_size_is_refused_from_the_header_alone() {
    let mut png = Vec::new();
    png::Encoder::new(&mut png, 16_000, 16_000).write_header().unwrap();
    let mut jpeg = sample("rgb.jpg");
    let frame_header = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame_header + 5..][..4].fill(0xf0);
    let mut webp = sample("rgba.webp");
    // Two sizes of 14 bits each.
    webp[21..24].copy_from_slice(&[0xfe, 0xbf, 0xff]);
    webp[24] |= 0x0f;
    for (file, size) in [(png, "16000 × 16000"), (jpeg, "61680 × 61680"), (webp, "16383 × 16383")] {
        let artwork = load(file);
        let error = &artwork.warnings()[0].error;
        assert!(matches!(error, AssetError::TooLarge(text) if text.contains(size)), "{error}");
    }
}

#[test]
fn the_limit_is_on_all_the_images_together() {
    let files = Files::from_loader(|_| Ok(sample("grey.png")));
    let document =
        showing_within(&[("picture_bytes", 2.0 * 8.0 * 8.0 * 4.0 - 1.0)], &[("a", "a"), ("b", "b"), ("c", "a")]);
    let artwork = Artwork::load(&document, &files);
    assert!(artwork.warnings()[0].to_string().contains("Limits::picture_bytes"));
    assert_eq!(artwork.textures().len(), 2);
    assert!(artwork.warnings().iter().map(|warning| &warning.name).eq(["b"]));
}

#[test]
fn looking_for_a_file_counts_against_the_limit() {
    let names = Vec::from_iter((10..30).map(|index| index.to_string()));
    let images = Vec::from_iter(names.iter().map(|name| (&**name, &**name)));
    let document = showing_within(&[("file_bytes", 10_000.0), ("picture_bytes", 10_000.0)], &images);
    let artwork = Artwork::load(&document, &Files::beside("document.obone"));
    // There are 30,000 bytes to read, and each of these paths counts as 8,704.
    let refused = artwork.warnings().iter().filter(|warning| warning.to_string().contains("picture_bytes"));
    assert_eq!((refused.count(), artwork.warnings().len()), (16, 20));
}

#[test]
fn files_that_fail_count_against_the_limit_too() {
    let names = Vec::from_iter((0..20).map(|index| index.to_string()));
    let images = Vec::from_iter(names.iter().map(|name| (&**name, &**name)));
    let document = showing_within(&[("file_bytes", 4000.0), ("picture_bytes", 4000.0)], &images);
    let artwork = Artwork::load(&document, &Files::from_loader(|_| Ok(vec![0; 4000])));
    let tried = artwork.warnings().iter().filter(|warning| matches!(warning.error, AssetError::Undecodable(_)));
    assert_eq!((tried.count(), artwork.warnings().len()), (3, 20));
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let files = Files::from_loader(|_| Ok(b"version https://git-lfs.github.com/spec/v1\n".into()));
    assert!(Artwork::load(&showing(&[("a", "a")]), &files).warnings()[0].to_string().contains("git lfs pull"));
}

#[test]
fn a_bad_file_is_named_once_and_the_rest_load() {
    let images = [("a", "absent.png"), ("b", "absent.png"), ("c", "rgba.png"), ("d", "data:,text")];
    let artwork = Artwork::load(&showing(&images), &Files::beside("tests/images/document.obone"));
    assert_eq!(artwork.textures().len(), 1);
    let [missing, damaged] = artwork.warnings() else { panic!("{:?}", artwork.warnings()) };
    assert!(missing.to_string().starts_with(r#"image "a" ("absent.png"): it cannot be read"#), "{missing}");
    assert!(damaged.to_string().ends_with("it is not a PNG, JPEG or WebP image"), "{damaged}");
}

#[test]
fn no_damage_to_an_image_makes_a_panic() {
    for name in ["rgba.png", "palette.png", "rgba.webp", "rgb.jpg"] {
        let whole = sample(name);
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0x15;
            for artwork in [load(whole[..at].into()), load(changed)] {
                assert_eq!(artwork.textures().len() + artwork.warnings().len(), 1);
            }
        }
    }
}

#[test]
fn a_rigs_pages_load_from_outside_the_folder_but_other_images_there_do_not() {
    let root = tempfile::tempdir().unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    ["art", "game"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    for name in ["robot.json", "robot.atlas", "robot.png"] {
        fs::copy(examples.join("robot").join(name), root.path().join("art").join(name)).unwrap();
    }
    fs::write(root.path().join("art/private.png"), sample("rgba.png")).unwrap();
    let path = root.path().join("game/robot.obone");
    fs::write(&path, r#"{"format": "openbone", "rig": {"spine": "../art/robot.json"}}"#).unwrap();

    let rig =
        Artwork::load(&Document::loader().allow(root.path().join("art")).open(&path).unwrap(), &Files::beside(&path));
    assert_eq!((rig.textures().len(), rig.warnings().len()), (1, 0));
    let other = Artwork::load(&showing(&[("private.png", "../art/private.png")]), &Files::beside(&path));
    assert!(matches!(other.warnings()[0].error, AssetError::Outside(_)));
}

/// The id and the width in texels of a text's picture.
fn set(typesetter: &mut Typesetter, mut text: Value) -> Option<(TextId, u32)> {
    text["type"] = "text".into();
    text.as_object_mut().unwrap().entry("size").or_insert(512.into());
    let mut buffer = DrawBuffer::new();
    Player::new(&document(json!({}), [text])).unwrap().draw_into(&mut buffer, Placement::default());
    let BatchContent::Text(text) = buffer.batches().next()?.content else { panic!("no text") };
    typesetter.set(&text, 1.0).map(|quad| (quad.id, quad.image.size()[0]))
}

#[test]
fn the_first_family_that_exists_gives_its_nearest_upright_weight() {
    let fonts = json!({"fonts": [
        {"family": "Title", "src": "regular", "weight": 300, "style": "italic"},
        {"family": "Title", "src": "bold", "weight": 100},
        {"family": "Title", "src": "regular", "weight": 900},
        {"family": "Broken", "src": "data:,wOF2"},
    ]});
    let files = Files::from_loader(|source| Ok(DEFAULT_FONT[usize::from(source == "bold")].into()));
    let artwork = Artwork::load(&document(fonts, []), &files);
    assert!(artwork.warnings()[0].to_string().contains("WOFF"));

    let mut typesetter = Typesetter::new();
    let stem = |typesetter: &mut _, font: &str, weight: u32| {
        set(typesetter, json!({"text": "I", "font": font, "weight": weight})).unwrap().1
    };
    let (regular, bold) = (stem(&mut typesetter, "Title", 400), stem(&mut typesetter, "Title", 700));
    assert!(regular < bold);
    typesetter.add(&artwork);
    assert_eq!(stem(&mut typesetter, "Absent, Broken, 'title'", 300), bold);
    assert_eq!(stem(&mut typesetter, "Title", 800), regular);
    assert_eq!(stem(&mut typesetter, "serif", 300), regular);
    typesetter.remove(&artwork);
    assert_eq!(stem(&mut typesetter, "Title", 800), bold);
}

#[test]
fn a_picture_is_kept_until_it_has_been_unused_for_sixty_frames() {
    let mut typesetter = Typesetter::new();
    let text = json!({"text": "kept", "size": 10});
    let (id, _) = set(&mut typesetter, text.clone()).unwrap();
    assert_eq!(set(&mut typesetter, text).unwrap().0, id);
    (0..=60).for_each(|_| typesetter.end_frame());
    assert!(typesetter.keeps(id));
    typesetter.end_frame();
    assert!(!typesetter.keeps(id));
}

#[test]
fn no_size_makes_a_picture_too_large_for_a_gpu() {
    let numbers = [-1.0, 0.0, 1e-30, 24.0, 1e9, 1e38, 1e300];
    for (size, outline_width) in numbers.map(|number| [(number, 1.0), (24.0, number)]).concat() {
        let text =
            json!({"text": "Ag\n\n\u{202e}é", "size": size, "outline": "#000000", "outlineWidth": outline_width});
        assert!(set(&mut Typesetter::new(), text).is_none_or(|(_, width)| width <= 2048));
    }
}

#[test]
fn no_damage_to_a_font_makes_a_panic() {
    let document = document(json!({"fonts": [{"family": "Worn", "src": "font"}]}), []);
    let text = json!({"text": "fiÅ&e\u{301}", "font": "Worn", "size": 8, "outline": "#000000", "outlineWidth": 1});
    let places = (0..DEFAULT_FONT[0].len()).step_by(149);
    let still_set = places.clone().filter(|&at| {
        let mut file = DEFAULT_FONT[0].to_vec();
        file[at] ^= 0xa5;
        let mut typesetter = Typesetter::new();
        typesetter.add(&Artwork::load(&document, &Files::from_loader(move |_| Ok(file.clone()))));
        set(&mut typesetter, text.clone()).is_some()
    });
    assert!(still_set.count() > places.len() / 2);
}
