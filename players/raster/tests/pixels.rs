//! The CPU renderer, and the files that it writes.

mod scenes;

use ossein::{Color, Document, DrawBuffer, Fit, Placement, Player, Transform};
use ossein_raster::{Antialiasing, Artwork, Canvas, Files, Gif, Renderer};
use scenes::{SIDE, Scene};

fn render(scene: &Scene) -> Vec<[u8; 4]> {
    let mut renderer = Renderer::new();
    renderer.add(&scene.artwork);
    let mut canvas = Canvas::new(SIDE, SIDE).unwrap();
    canvas.clear(scene.background);
    renderer.draw(&scene.buffer, &mut canvas);
    canvas.pixels().into()
}

fn example(name: &str) -> (Player, Renderer) {
    let path = format!("{}/../../examples/{name}.obone", env!("CARGO_MANIFEST_DIR"));
    let document = Document::open(&path).unwrap();
    let artwork = Artwork::load(&document, &Files::beside(&path));
    assert!(artwork.warnings().is_empty(), "{:?}", artwork.warnings());
    let mut renderer = Renderer::new();
    renderer.add(&artwork);
    (Player::new(&document).unwrap(), renderer)
}

fn draw(player: &Player, renderer: &mut Renderer, transform: Transform, canvas: &mut Canvas) {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::new(transform));
    canvas.clear(player.document().artboard().background);
    renderer.draw(&buffer, canvas);
}

#[test]
fn a_canvas_has_from_1_to_8192_pixels_a_side() {
    assert!(Canvas::new(8192, 1).is_ok());
    assert!(Canvas::new(0, 1).is_err());
    assert!(Canvas::new(1, 8193).unwrap_err().to_string().contains("1 × 8193"));
}

#[test]
fn no_placement_makes_a_panic_and_one_that_is_not_finite_draws_nothing() {
    for name in ["button", "portal", "robot"] {
        let (mut player, mut renderer) = example(name);
        player.advance(0.5);
        for scale in [0.0, 1e-30, -1e4, 1e12, 1e36, f64::INFINITY, f64::NAN] {
            for shape in [[scale, 0.0, 0.0, scale, 4.0, 4.0], [scale, 1.0, -1.0, 0.0, 0.0, scale]] {
                let mut canvas = Canvas::new(8, 8).unwrap().with_antialiasing(Antialiasing::Four);
                draw(&player, &mut renderer, Transform::from_array(shape), &mut canvas);
                assert!(scale.is_finite() || canvas.pixels().iter().all(|pixel| *pixel == canvas.pixels()[0]));
            }
        }
    }
}

#[test]
fn a_png_has_straight_alpha() {
    let mut canvas = Canvas::new(2, 1).unwrap();
    canvas.clear(Color::from_hex("#ff550099"));
    let mut file = Vec::new();
    canvas.write_png(&mut file).unwrap();
    let mut pixels = [0; 8];
    png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!(pixels, [255, 85, 0, 153, 255, 85, 0, 153]);
}

#[test]
fn a_gif_plays_back_as_the_frames_that_were_drawn_and_keeps_time() {
    let (mut player, mut renderer) = example("knight");
    player.set("speed", 1.0).unwrap();
    let view = player.document().artboard().fit([120.0, 100.0], Fit::Contain);
    let mut canvas = Canvas::new(120, 100).unwrap();
    let mut gif = Gif::new(Vec::new(), &canvas).unwrap();
    // One step is of no time, so that a frame has nothing new.
    let drawn = [0.2, 0.2, 0.0, 0.2, 0.2, 0.2].map(|step| {
        player.advance(step);
        draw(&player, &mut renderer, view.transform(), &mut canvas);
        gif.add(&canvas, 1.0 / 30.0).unwrap();
        canvas.pixels().to_vec()
    });
    assert!(gif.add(&Canvas::new(1, 1).unwrap(), 0.1).is_err());

    let file = gif.finish().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut screen, mut delays) = (vec![[0; 4]; 120 * 100], Vec::new());
    for (frame, wanted) in options.read_info(&*file).unwrap().into_iter().zip(drawn) {
        let frame = frame.unwrap();
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in frame.buffer.as_chunks().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen[(top + at / width) * 120 + left + at % width] = *pixel;
        }
        // 255 colours stand for a thousand or so. The flat background must be exact.
        for (shown, wanted) in screen.iter().zip(&wanted) {
            let allowed = if *wanted == [0x34, 0x35, 0x6b, 0xff] { 0 } else { 16 };
            let is_near = shown.iter().zip(wanted).all(|(one, other)| one.abs_diff(*other) <= allowed);
            assert!(is_near, "{shown:?}, not {wanted:?}");
        }
        delays.push(frame.delay);
    }
    assert_eq!(delays, [3, 4, 3, 3, 4, 3]);
}

#[test]
fn the_overlay_shows_bones_and_hit_areas() {
    let json = r#"{"format": "openbone", "skeleton": {
        "bones": [{"name": "arm", "x": 10.5, "y": 10.5, "length": 20}],
        "slots": [{"name": "box", "bone": "arm", "attachment": "box"}],
        "skins": [{"name": "default", "attachments": {"box": {"box":
            {"type": "boundingBox", "vertices": [0, 10, 20, 10, 20, 20, 0, 20]}
        }}}]
    }}"#;
    let mut canvas = Canvas::new(40, 40).unwrap();
    canvas.draw_overlay(&Player::new(&Document::from_bytes(json.as_bytes()).unwrap()).unwrap(), Transform::IDENTITY);
    let column = [10, 20, 25].map(|y| canvas.pixels()[y * 40 + 20]);
    assert_eq!(column, [[255, 170, 30, 255], [40, 230, 130, 255], [0; 4]]);
}
