//! Documents with many particles.

use ossein_tests::{Draft, ramp};
use serde_json::{Value as Json, json};

/// It keeps this many alive.
fn emitter(count: usize) -> Json {
    json!({"type": "particles", "rate": 2 * count, "lifetime": [0.5, 0.5], "maxParticles": count, "prewarm": true})
}

pub(crate) fn in_one_emitter(count: usize) -> String {
    Draft::default().slot("fire", emitter(count)).animation("drift", [ramp("x", 10.0)]).text()
}

/// A state that is entered on every frame switches them all on.
pub(crate) fn emitters(count: usize) -> String {
    let slots = Vec::from_iter((0..count).map(|index| format!("fire{index}")));
    let switches = Json::from_iter(slots.iter().map(|slot| json!({"slot": slot, "emitting": true})));
    let draft = slots.iter().fold(Draft::default(), |draft, slot| draft.slot(slot, emitter(10)));
    let states = json!([{"name": "lit", "emitters": switches, "onComplete": "lit"}]);
    draft.layer("fires", states, json!([])).text()
}
