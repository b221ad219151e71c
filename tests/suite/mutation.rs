//! Damaged documents under hostile calls: each is refused or plays, and none panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ossein::draw::BatchContent;
use ossein::{Document, DrawBuffer, Encoding, Loader, Placement, PlayOptions, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

const NUMBERS: [f64; 10] = [0.0, -1.0, 0.5, 3.0, 1e-9, 5e-324, 65_536.0, 1e9, 1e308, -1e308];
const STEPS: [f64; 8] = [1.0 / 60.0, 0.1, 0.0, -1.0, 5e-324, 1e9, f64::NAN, f64::INFINITY];

/// Marsaglia's xorshift.
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self((seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as usize % count
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// The JSON pointer of every value below this one.
fn pointers(json: &Json, here: &str) -> Vec<String> {
    let children: Vec<_> = match json {
        Json::Array(entries) => entries.iter().enumerate().map(|(at, entry)| (format!("{here}/{at}"), entry)).collect(),
        Json::Object(members) => members.iter().map(|(key, member)| (format!("{here}/{key}"), member)).collect(),
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(pointer, child)| pointers(child, &pointer).into_iter().chain([pointer])).collect()
}

/// Damages one value, unless an earlier change has removed it.
fn damage(json: &mut Json, pointers: &[String], random: &mut Random) -> Option<String> {
    // Another string of the document is often the id of a real object, of the right kind or not.
    let others = std::iter::repeat_with(|| json.pointer(&random.pick(pointers)));
    let other_string = others.take(20).flatten().find(|other| other.is_string()).cloned();
    let pointer = random.pick(pointers);
    let value = json.pointer_mut(&pointer)?;
    match (&mut *value, random.below(4)) {
        (Json::Number(_), 1..) => *value = json!(random.pick(&NUMBERS)),
        (Json::String(_), 1..) => *value = other_string?,
        (Json::Bool(flag), 1..) => *flag = !*flag,
        (Json::Array(entries), 1) => entries.extend(entries.clone()),
        (Json::Array(entries), 2) => entries.reverse(),
        (Json::Array(entries), 3) => drop(entries.pop()),
        _ => *value = random.pick(json!([null, true, -1, "", "ghost", [], [[]], {}, [{}]]).as_array()?),
    }
    Some(format!("{pointer} = {value}"))
}

/// Makes one call that a host could. Errors are as good as successes.
fn meddle(player: &mut Player, random: &mut Random) -> Option<()> {
    let document = player.document().clone();
    let number = random.pick(&NUMBERS);
    let mut any_of = |names: Vec<&str>| names.get(random.below(names.len().max(1))).map(|&name| name.to_owned());
    let input = any_of(document.machines().flat_map(|machine| machine.inputs()).map(|input| input.name).collect());
    let animation = any_of(document.animations().map(|animation| animation.name).collect());
    let skin = any_of(document.skins().collect());
    match random.below(14) {
        0..4 => player.set(&input?, number).ok(),
        4..7 => {
            player.pointer_down(number, 0.0);
            player.pointer_up(0.0, 0.0);
            Some(())
        }
        7 => player.set_skins(skin.as_deref()).ok(),
        8 => player.set_scale(number, 1.0).ok(),
        9 => player.play_with(&animation?, PlayOptions::new().speed(number).fade(random.pick(&NUMBERS))).ok(),
        10 => player.queue(&animation?, PlayOptions::new().alpha(number).track(random.pick(&[0, usize::MAX]))).ok(),
        11 => player.fade_out(0, number).ok(),
        12 => player.play_with(&animation?, PlayOptions::new().track(1).additive(true).reverse(true)).ok(),
        _ => player.seek(0.1).ok(),
    }
}

/// Plays a file if it loads, and says whether it did. Whatever is drawn must be safe to hand to a GPU.
pub(crate) fn loads_and_survives(loader: &Loader<'_>, bytes: &[u8], random: &mut Random) -> bool {
    // Small limits keep the worst cases quick.
    let mut limits = untimed();
    (limits.particles_per_emitter, limits.step_seconds, limits.script_call_polls) = (32, 5.0, 5);
    let loader = loader.clone().limits(limits);
    let report = loader.check_bytes(bytes);
    let Ok(document) = loader.load(bytes) else {
        assert!(report.has_errors(), "a check passes a file that does not load");
        return false;
    };
    let mut player = Player::new(&document).unwrap();
    for _ in 0..8 {
        player.advance(random.pick(&STEPS));
        player.notices().for_each(drop);
        player.slots().for_each(|slot| _ = slot.is_hit([1.0, 1.0]));
        let boxes = player.bounding_boxes();
        boxes.first_overlap(&boxes);
        let mut buffer = DrawBuffer::new();
        buffer.set_cut_to_masks(random.pick(&[false, true]));
        player.draw_into(&mut buffer, Placement::IDENTITY);
        assert!(buffer.items().all(|item| item.indices().all(|index| usize::from(index) < item.vertices.len())));
        for batch in buffer.batches() {
            let are_within = |indices: &[u16], count| indices.iter().all(|&index| usize::from(index) < count);
            assert!(batch.mask.is_none_or(|mask| are_within(mask.indices, mask.polygon.len())));
            if let BatchContent::Triangles(triangles) = batch.content {
                assert!(triangles.indices.len() % 3 == 0 && are_within(triangles.indices, triangles.vertices.len()));
                assert_eq!(triangles.tint_runs().map(|run| run.indices.len()).sum::<usize>(), triangles.indices.len());
            }
        }
        meddle(&mut player, random);
    }
    true
}

/// Plays a damaged copy of a document for each seed, and returns how many of them loaded.
pub(crate) fn play_damaged(
    loader: &Loader<'_>,
    original: &Json,
    seeds: std::ops::Range<u64>,
    most_changes: u64,
) -> usize {
    let pointers = pointers(original, "");
    let loads = |&seed: &u64| {
        let (mut json, mut random) = (original.clone(), Random::new(seed));
        let changes =
            Vec::from_iter((0..=seed % most_changes).filter_map(|_| damage(&mut json, &pointers, &mut random)));
        catch_unwind(AssertUnwindSafe(|| loads_and_survives(loader, json.to_string().as_bytes(), &mut random)))
            .unwrap_or_else(|_| panic!("seed {seed}: {changes:#?}"))
    };
    seeds.filter(loads).count()
}

#[test]
fn damaged_values_never_panic() {
    let loaded = play_damaged(&Document::loader(), &serde_json::from_str(EVERYTHING).unwrap(), 0..300, 16);
    assert!(loaded > 150, "only {loaded} loaded, so little was played");
}

#[test]
fn damaged_bytes_never_panic() {
    let original = Document::convert(EVERYTHING.as_bytes(), Encoding::Binary).unwrap();
    for seed in 0..200 {
        let (mut bytes, mut random) = (original.clone(), Random::new(seed));
        let at = random.below(bytes.len());
        bytes[at] ^= 1 << random.below(8);
        loads_and_survives(&Document::loader(), &bytes, &mut random);
    }
}
