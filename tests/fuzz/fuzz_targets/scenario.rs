//! Scenarios. All of an input is parsed, and those of its lines that name no file and end soon are played.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ossein::{Document, Player};
use ossein_fuzz::{files_in, loaded_documents, sow};
use ossein_headless::{Rehearsal, Scenario, Step};
use ossein_tests::EXAMPLES;

static DOCUMENTS: LazyLock<Vec<Document>> = LazyLock::new(loaded_documents);

fn may_play(line: &str) -> bool {
    let is_long = |word: &str| word.trim_end_matches(['m', 's']).parse().is_ok_and(|number: f64| number > 3.0);
    let repeats = ["wait", "until", "step"].iter().any(|verb| line.contains(verb));
    let words = || line.split(|letter: char| letter.is_whitespace() || letter == '"' || letter == '\'');
    !(line.contains("load") || line.contains("picture") || repeats && (line.contains('\\') || words().any(is_long)))
}

fuzz_target!(init: sow(files_in("examples", &["scenario"])), |text: &str| {
    drop(Scenario::parse(text).map_err(|failure| failure.to_string()));
    let named = EXAMPLES.iter().chain(&["robot"]).position(|name| text.contains(&format!("{name}.obone")));
    let builder = Player::builder(&DOCUMENTS[named.unwrap_or(DOCUMENTS.len() - 1)]).scripts(false);
    let mut rehearsal = Rehearsal::new(builder).unwrap();
    for line in text.split(['\n', '\r']).filter(|line| may_play(line)).take(40) {
        drop(line.parse::<Step>());
        drop(rehearsal.run(line).map_err(|failure| failure.to_string()));
    }
});
