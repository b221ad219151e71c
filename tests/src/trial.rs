//! What any file must stand, however damaged: it is refused, or it plays under any calls.

use ossein::draw::BatchContent;
use ossein::{Document, DrawBuffer, Limits, Loader, Placement, Player};

use crate::{CALLS, Dice, call};

/// Limits that keep the worst cases quick.
pub fn small_limits() -> Limits {
    let mut limits = crate::untimed();
    (limits.particles_per_emitter, limits.step_seconds, limits.script_call_steps) = (32, 5.0, 50_000);
    (limits.picture_bytes, limits.sound_bytes) = (1 << 20, 1 << 20);
    limits
}

/// Loads a file under [`small_limits`]. If it is refused, a check must find an error too.
pub fn load_and_check(loader: &Loader<'_>, bytes: &[u8]) -> Option<Document> {
    let loader = loader.clone().limits(small_limits());
    let (report, loaded) = (loader.check_bytes(bytes), loader.load(bytes));
    if let Err(error) = &loaded {
        assert!(report.has_errors(), "a check passes a file that does not load: {error}");
        assert!(!error.to_string().is_empty());
    }
    loaded.ok()
}

/// For each seed, makes a wild call, plays a frame, and reads all that a host can.
pub fn torment(player: &mut Player, seeds: impl IntoIterator<Item = u64>) {
    let mut buffer = DrawBuffer::new();
    for seed in seeds {
        let dice = &mut Dice::wild(seed);
        // The later calls stop the machine, which would leave it little tested.
        let choices = dice.pick([CALLS.len(), CALLS.len(), calls_that_keep_the_machine().len(), 10]);
        call(CALLS[dice.below(choices)], player, dice);
        player.advance(dice.pick([1.0 / 60.0, 1.0 / 60.0, 0.1, 0.25, 0.25, 1.0, 0.0, 5e-324, 1e9, f64::NAN]));
        player.notices().for_each(drop);
        player.slots().for_each(|slot| _ = slot.is_hit([1.0, 1.0]));
        let boxes = player.bounding_boxes();
        boxes.first_overlap(&boxes);
        player.bounds();
        buffer.clear();
        buffer.set_cut_to_masks(dice.flag());
        player.draw_into(&mut buffer, Placement::IDENTITY);
        assert_safe_for_a_gpu(&buffer);
    }
}

/// The first of the [`CALLS`].
pub fn calls_that_keep_the_machine() -> &'static [&'static str] {
    &CALLS[..CALLS.iter().position(|method| *method == "use_machine").unwrap()]
}

/// Plays a file if it loads, and says whether it did.
pub fn loads_and_survives(loader: &Loader<'_>, bytes: &[u8], seed: u64) -> bool {
    let Some(document) = load_and_check(loader, bytes) else { return false };
    torment(&mut Player::new(&document).unwrap(), (0..8).map(|frame| 8 * seed + frame));
    true
}

fn assert_safe_for_a_gpu(buffer: &DrawBuffer) {
    let are_within = |indices: &[u16], count| indices.iter().all(|&index| usize::from(index) < count);
    assert!(buffer.items().all(|item| item.indices().all(|index| usize::from(index) < item.vertices.len())));
    for batch in buffer.batches() {
        assert!(batch.mask.is_none_or(|mask| are_within(mask.indices, mask.polygon.len())));
        if let BatchContent::Triangles(triangles) = batch.content {
            assert!(triangles.indices.len() % 3 == 0 && are_within(triangles.indices, triangles.vertices.len()));
            assert_eq!(triangles.tint_runs().map(|run| run.indices.len()).sum::<usize>(), triangles.indices.len());
        }
    }
}
