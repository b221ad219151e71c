//! The CPU renderer. An input is an image, a font, or a document with its calls.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ossein::{Document, DrawBuffer, Fit, Placement, Player};
use ossein_assets::{Artwork, DEFAULT_FONT, Files};
use ossein_fuzz::{document_and_calls, documents, files_in, load, loader, mutate_tree, sow, with_calls};
use ossein_raster::{Canvas, Renderer};
use ossein_tests::Draft;
use ossein_tests::trial::{small_limits, torment};
use serde_json::json;

/// Uses one file both as an image and as a font.
static SHOWCASE: LazyLock<Document> = LazyLock::new(|| {
    let assets = Draft::default().image("file").push("fonts", json!({"name": "file", "family": "file", "src": "file"}));
    let text = json!({"type": "text", "text": "Affix é", "font": "file", "outline": "#000", "outlineWidth": 1});
    load(&assets.slot("image", json!({"type": "region", "image": "file"})).slot("text", text))
});

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let images = files_in("players/assets/tests/images", &["png", "jpg", "webp"]);
    images.into_iter().chain([DEFAULT_FONT[0].into()]).chain(documents().into_iter().map(with_calls))
}

fn draw(document: &Document, file: Vec<u8>, calls: impl Iterator<Item = u64>) {
    let mut renderer = Renderer::new();
    renderer.add(&Artwork::load(document, &Files::from_loader(move |_| Ok(file.clone()))));
    let (mut player, mut buffer) = (Player::builder(document).scripts(false).build().unwrap(), DrawBuffer::new());
    torment(&mut player, calls);
    player.draw_into(&mut buffer, Placement::new(document.artboard().fit([32.0; 2], Fit::Contain).transform()));
    renderer.draw(&buffer, &mut Canvas::new(32, 32).unwrap());
}

fuzz_target!(init: sow(seeds()), |input: &[u8]| {
    let (text, calls) = document_and_calls(input);
    match loader().limits(small_limits()).load(text) {
        Ok(document) => draw(&document, include_bytes!("../../../examples/assets/star.png").into(), calls.take(4)),
        Err(_) => draw(&SHOWCASE, input.into(), [].into_iter()),
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max: usize, seed: u32| {
    if buffer.starts_with(b"{") {
        mutate_tree(buffer, size, max, seed)
    } else {
        libfuzzer_sys::fuzzer_mutate(buffer, size, max)
    }
});
