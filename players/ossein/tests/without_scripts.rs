//! What a build without the `scripts` feature makes of a scripted document.
#![cfg(not(feature = "scripts"))]

use ossein::{Document, Notice, Player};

#[test]
fn a_scripted_document_plays_and_says_so_once() {
    let json = r#"{
        "format": "openbone",
        "scripts": [{"name": "counter", "code": "ob.log('loaded')"}],
        "stateMachines": [{
            "name": "main",
            "scripts": ["counter"],
            "layers": [{"name": "base", "entry": "idle", "states": [{"name": "idle", "scripts": ["counter"]}]}]
        }]
    }"#;
    let mut player = Player::new(&Document::from_bytes(json.as_bytes()).unwrap()).unwrap();
    player.use_machine("main").unwrap();
    player.advance(1.0);

    assert_eq!(player.state("base"), Ok(Some("idle")));
    let others: Vec<_> = player.notices().filter(|notice| !matches!(notice, Notice::StateChanged { .. })).collect();
    assert_eq!(others, [Notice::ScriptsUnavailable]);
}
