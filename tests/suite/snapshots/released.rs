//! The snapshots in `tests/snapshots`, which every later release must open. Its README says how they are written.

use std::fs;

use ossein::{DrawBuffer, Notice, Placement, Player};
use ossein_headless::Scenario;

use super::in_repository;

const VERSION_1: [&str; 5] = ["machine", "tracks", "robot-4.2", "robot-4.3", "asleep"];

/// A later release may round otherwise than the one that saved. Vertices have only seven digits.
const TOLERANCE: f64 = 1e-3;

fn numbers(player: &Player) -> Vec<f64> {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::IDENTITY);
    let positions = buffer.vertices().iter().flat_map(|vertex| vertex.position.map(f64::from));
    let colors = player.draw_order().flat_map(|slot| <[f32; 4]>::from(slot.color()).map(f64::from));
    positions.chain(colors).chain(player.bones().flat_map(|bone| bone.world().to_array())).collect()
}

fn words(player: &mut Player) -> (Vec<Notice>, Vec<Option<String>>) {
    let states = player.states().map(|layer| layer.state.map(String::from));
    let words = states.chain(player.draw_order().flat_map(|slot| [slot.attachment().map(String::from), slot.text()]));
    let words = words.collect();
    // Logs have numbers in them.
    (player.notices().filter(|notice| !matches!(notice, Notice::Log { .. })).collect(), words)
}

#[test]
fn a_snapshot_of_version_1_goes_on_like_the_scenario_that_it_was_saved_from() {
    for name in VERSION_1 {
        let path = |extension: &str| in_repository(&format!("tests/snapshots/v1/{name}.{extension}"));
        let mut rehearsal = Scenario::open(path("scenario")).unwrap().run().unwrap();
        let played = rehearsal.player_mut();
        if std::env::var_os("OSSEIN_WRITE_SNAPSHOTS").is_some() {
            fs::write(path("snapshot"), played.save()).unwrap();
        }
        let bytes = fs::read(path("snapshot")).unwrap();
        assert_eq!(bytes[..8], *b"OSSN\x01\0\0\0");

        let mut restored = Player::builder(played.document()).stopped().build().unwrap();
        restored.restore(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(restored.notices().all(|notice| matches!(notice, Notice::Audio(_))), "{name}");
        for frame in 0..90 {
            let (found, expected) = (numbers(&restored), numbers(played));
            let is_near = found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < TOLERANCE);
            assert!(found.len() == expected.len() && is_near, "{name}, frame {frame}");
            assert_eq!(words(&mut restored), words(played), "{name}, frame {frame}");
            [&mut restored, played].into_iter().for_each(|player| player.advance(1.0 / 60.0));
        }
    }
}
