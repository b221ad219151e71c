//! Text templates. An input is eight bytes of a number, and then a template.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ossein::{Document, Player};
use ossein_fuzz::{loaded_documents, sow};
use ossein_tests::Draft;

static DOCUMENT: LazyLock<Document> = LazyLock::new(|| {
    let inputs = Draft::default().input("n", 0).input("s", "é{n}").input("b", true).trigger("t");
    inputs.slot("label", serde_json::json!({"type": "text"})).load()
});

fn seeds() -> Vec<Vec<u8>> {
    let documents = loaded_documents();
    let templates = documents.iter().flat_map(Document::texts).map(|(_, template)| template);
    let templates = templates.chain(["{n:$#,##0.0#} {{s}} {s} {b} {t}", "{ n :+0%}"]);
    templates.map(|template| [&1234.5_f64.to_le_bytes(), template.as_bytes()].concat()).collect()
}

fuzz_target!(init: sow(seeds()), |bytes: &[u8]| {
    let Some((number, template)) = bytes.split_first_chunk() else { return };
    let template = String::from_utf8_lossy(template);
    let mut player = Player::new(&DOCUMENT).unwrap();
    _ = player.set("n", f64::from_le_bytes(*number));
    player.set_text("label", Some(&template)).unwrap();
    player.refresh();
    let text = player.slot("label").unwrap().text().unwrap();
    assert!(template.contains(['{', '}']) || text == template, "a text with no braces was changed");
});
