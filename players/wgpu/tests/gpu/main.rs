//! The GPU renderer: against the formulas, against the CPU renderer, and what it asks of the GPU.

mod offscreen;
#[path = "../../../raster/tests/scenes/mod.rs"]
mod scenes;

use std::path::{Path, PathBuf};

use offscreen::Offscreen;
use ossein::{Color, Document, DrawBuffer, Fit, Placement, Player};
use ossein_raster::{Antialiasing, Canvas};
use ossein_wgpu::{Artwork, Files};
use scenes::{SIDE, Scene};
use wgpu::TextureFormat::{Depth24PlusStencil8, Depth32Float, Rgba8Unorm, Rgba8UnormSrgb, Stencil8};

/// Each scene is drawn with a stencil and without, and must come out the same.
fn render(scene: &Scene) -> Vec<[u8; 4]> {
    let [with_stencil, without] = [Some(Stencil8), None].map(|stencil| {
        Offscreen::new(SIDE, Rgba8Unorm, 4, stencil).with(&scene.artwork).draw(&scene.buffer, scene.background)
    });
    assert!(differences(&with_stencil, &without).all(|levels| levels <= 1));
    with_stencil
}

/// For each pixel, by how many levels its channels differ at most.
fn differences(one: &[[u8; 4]], other: &[[u8; 4]]) -> impl Iterator<Item = u8> {
    assert_eq!(one.len(), other.len());
    one.iter()
        .zip(other)
        .map(|(one, other)| (0..4).map(|channel| one[channel].abs_diff(other[channel])).fold(0, u8::max))
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn open(path: &Path) -> (Document, Artwork) {
    let document = Document::open(path).unwrap();
    let artwork = Artwork::load(&document, &Files::beside(path));
    assert!(artwork.warnings().is_empty(), "{:?}", artwork.warnings());
    (document, artwork)
}

fn fitted(player: &Player, side: u32) -> Placement {
    Placement::new(player.document().artboard().fit([side.into(); 2], Fit::Contain).transform())
}

/// Both renderers test the same four points of each pixel. A GPU's filter weights have few bits, and each layer is
/// rounded, which gives a few levels. Now and then a point that lies on an edge goes to the other side.
const LEVELS_OF_ROUNDING: u8 = 4;
const PIXELS_IN_TEN_THOUSAND_BEYOND_THAT: usize = 1;

/// Compares two moments of each animation, with masks in a stencil and with masks cut.
fn assert_agreement(path: &Path) {
    const SIDE: u32 = 256;
    let (document, artwork) = open(path);
    let background = Color::from_hex("#506070");
    let mut cpu = ossein_raster::Renderer::new();
    cpu.add(&artwork);
    let mut canvas = Canvas::new(SIDE, SIDE).unwrap().with_antialiasing(Antialiasing::Four);
    let mut gpus = [Depth24PlusStencil8, Depth32Float]
        .map(|depth| Offscreen::new(SIDE, Rgba8Unorm, 4, Some(depth)).with(&artwork));

    let mut most_drawn = 0;
    for (animation, share) in document.animations().flat_map(|animation| [(animation, 0.3), (animation, 0.7)]) {
        let mut player = Player::builder(&document).animation(animation.name).build().unwrap();
        player.advance(animation.duration * share);
        let buffers = [false, true].map(|is_cut| {
            let mut buffer = DrawBuffer::new();
            buffer.set_cut_to_masks(is_cut);
            player.draw_into(&mut buffer, fitted(&player, SIDE));
            buffer
        });
        canvas.clear(background);
        cpu.draw(&buffers[0], &mut canvas);
        let pixels = canvas.pixels();
        let drawn = pixels.iter().filter(|pixel| **pixel != background.unwrap().to_bytes()).count();
        most_drawn = most_drawn.max(drawn);
        for (gpu, buffer) in gpus.iter_mut().zip(&buffers) {
            let beyond = differences(pixels, &gpu.draw(buffer, background))
                .filter(|levels| *levels > LEVELS_OF_ROUNDING)
                .count();
            let allowed = pixels.len() * PIXELS_IN_TEN_THOUSAND_BEYOND_THAT / 10_000;
            assert!(beyond <= allowed, "{}, {} at {share}: {beyond} pixels differ", path.display(), animation.name);
        }
    }
    assert!(most_drawn > 5000, "{} shows next to nothing", path.display());
}

#[test]
fn the_renderers_agree_on_the_examples() {
    for name in ["button", "knight", "portal", "robot"] {
        assert_agreement(&repository(&format!("examples/{name}.obone")));
    }
}

#[test]
#[ignore = "needs Spine's example exports, which are not in the repository"]
fn the_renderers_agree_on_spines_examples() {
    for name in ["spineboy", "tank", "coin"] {
        assert_agreement(&repository(&format!("../shared/corpus/spine/4.3/{name}-pro/{name}-pro.skel")));
    }
}

#[test]
fn a_batch_is_one_draw_call_and_a_warm_frame_creates_nothing() {
    let mut gpu = Offscreen::new(SIDE, Rgba8Unorm, 1, Some(Stencil8));
    let mut players = Vec::new();
    for (name, copies) in [("button", 1), ("portal", 1), ("knight", 20), ("robot", 100)] {
        let (document, artwork) = open(&repository(&format!("examples/{name}.obone")));
        gpu.renderer.add(&artwork);
        players.extend((0..copies).map(|_| Player::new(&document).unwrap()));
    }
    let (mut buffer, fresh, mut warm) = (DrawBuffer::new(), gpu.renderer.stats(), None);
    for frame in 0..12 {
        buffer.clear();
        for player in &mut players {
            player.advance(0.25);
            player.draw_into(&mut buffer, fitted(player, SIDE));
        }
        gpu.draw(&buffer, None);

        let (stats, batches) = (gpu.renderer.stats(), buffer.batches().count());
        let masks: std::collections::HashSet<_> = buffer.batches().filter_map(|batch| Some(batch.mask?.id)).collect();
        assert!(!masks.is_empty() && stats.buffers_created > fresh.buffers_created);
        assert_eq!(stats.draw_calls, batches + 2 * masks.len());
        let created = (stats.buffers_created, stats.textures_created);
        assert!(frame < 6 || *warm.get_or_insert(created) == created, "frame {frame}: {created:?}, after {warm:?}");
    }
}

#[test]
fn an_srgb_target_shows_the_same_opaque_colours() {
    let (document, artwork) = open(&repository("examples/button.obone"));
    let (player, mut buffer) = (Player::new(&document).unwrap(), DrawBuffer::new());
    player.draw_into(&mut buffer, fitted(&player, 128));
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let pixels = Offscreen::new(128, format, 1, None).with(&artwork).draw(&buffer, None);
        // The button's cap, right of its label.
        let cap = pixels[70 * 128 + 100];
        assert!(differences(&[cap], &[[0xf2, 0x54, 0x5b, 0xff]]).all(|levels| levels <= 1), "{format:?}: {cap:?}");
    }
}

#[test]
fn an_empty_frame_and_removed_artwork_are_drawn_without_a_fault() {
    let (document, artwork) = open(&repository("examples/robot.obone"));
    let (player, mut buffer) = (Player::new(&document).unwrap(), DrawBuffer::new());
    let mut gpu = Offscreen::new(SIDE, Rgba8Unorm, 1, None).with(&artwork);
    assert!(gpu.draw(&buffer, None).iter().all(|pixel| *pixel == [0; 4]));
    player.draw_into(&mut buffer, fitted(&player, SIDE));
    let white = |gpu: &mut Offscreen| gpu.draw(&buffer, None).iter().filter(|pixel| **pixel == [255; 4]).count();
    let before = white(&mut gpu);
    gpu.renderer.remove(&artwork);
    assert!(white(&mut gpu) > before + 300);
}
