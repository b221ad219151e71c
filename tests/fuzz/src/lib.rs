//! What the fuzz targets share. `docs/security.md` says how to run them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ossein::{Document, Loader, Player};
use ossein_tests::trial::{load_and_check, small_limits, torment};
use ossein_tests::{Dice, Draft, EVERYTHING, EXAMPLES, damage, example, robot};
use serde_json::Value as Json;

/// Writes the inputs that fuzzing starts from into the corpus, which is the first folder on the command line.
pub fn sow(seeds: impl IntoIterator<Item: AsRef<[u8]>>) {
    let Some(corpus) = env::args_os().skip(1).map(PathBuf::from).find(|argument| argument.is_dir()) else { return };
    for (index, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

/// The files with one of these extensions in a folder of the repository.
pub fn files_in(folder: &str, extensions: &[&str]) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Our own OpenBone documents. The long ones lose most of their artwork and timelines, which only repeat a few kinds.
pub fn documents() -> Vec<Vec<u8>> {
    let written = EXAMPLES.iter().chain(&["robot"]).map(|name| example(name)).chain([EVERYTHING.into()]);
    let thinned = written.map(|text| {
        let mut json: Json = serde_json::from_slice(&text).unwrap();
        if text.len() > 20_000.max(EVERYTHING.len()) {
            for animation in json["animations"].as_array_mut().unwrap() {
                animation["timelines"].as_array_mut().unwrap().truncate(3);
            }
            let mut count = 0..;
            json["skeleton"]["skins"][0]["attachments"]
                .as_object_mut()
                .unwrap()
                .retain(|_, _| count.next().unwrap() % 4 == 0);
        }
        json.to_string().into()
    });
    thinned.collect()
}

/// The same, loaded under small limits.
pub fn loaded_documents() -> Vec<Document> {
    documents().iter().map(|text| loader().limits(small_limits()).load(text).unwrap()).collect()
}

/// JSON without its white space, which a fuzzer would waste its time on.
pub fn compact(json: &[u8]) -> Vec<u8> {
    serde_json::from_slice::<Json>(json).unwrap().to_string().into()
}

/// A loader that has the files which the seeds ask for.
pub fn loader() -> Loader<'static> {
    robot::rig_loader(robot::BINARIES[1])
}

/// Loads a document that holds a target's input, under small limits.
pub fn load(draft: &Draft) -> Document {
    load_and_check(&Document::loader(), draft.text().as_bytes()).unwrap()
}

/// Checks and loads a file, and plays two frames of it with no scripts.
pub fn open(loader: &Loader<'_>, bytes: &[u8]) -> Option<Document> {
    let document = load_and_check(loader, bytes)?;
    document.machines().for_each(|machine| drop((machine.to_mermaid(), machine.to_graphviz())));
    torment(&mut Player::builder(&document).scripts(false).build().unwrap(), [0, 1]);
    Some(document)
}

/// An input that is a document, and then after a zero byte the seeds of the calls to make, two bytes each.
pub fn document_and_calls(input: &[u8]) -> (&[u8], impl Iterator<Item = u64>) {
    let (document, calls) = input.split_at(input.iter().position(|&byte| byte == 0).unwrap_or(input.len()));
    (document, calls.as_chunks().0.iter().take(MAX_CALLS).map(|&pair| u16::from_le_bytes(pair).into()))
}

const MAX_CALLS: usize = 32;

/// A seed for [`document_and_calls`].
pub fn with_calls(document: Vec<u8>) -> Vec<u8> {
    document.into_iter().chain(0..MAX_CALLS as u8).collect()
}

/// Changes the JSON at the start of an input as a tree, or the calls after it. If it is not JSON, changes its bytes.
pub fn mutate_tree(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let dice = &mut Dice::new(seed.into());
    let end = document_and_calls(&buffer[..size]).0.len();
    if end + 1 < size.min(max_size) && dice.below(4) == 0 {
        let calls = &mut buffer[end + 1..];
        return end + 1 + libfuzzer_sys::fuzzer_mutate(calls, size - end - 1, (max_size - end - 1).min(2 * MAX_CALLS));
    }
    let Ok(mut tree) = serde_json::from_slice(&buffer[..end]) else {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, max_size);
    };
    damage(&mut tree, 1 + dice.below(6), dice);
    let changed = [tree.to_string().as_bytes(), &buffer[end..size]].concat();
    let length = changed.len().min(max_size);
    buffer[..length].copy_from_slice(&changed[..length]);
    length
}

/// Half of the time as [`mutate_tree`], and otherwise as libFuzzer would, which tests the parser.
pub fn mutate_tree_or_bytes(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    match seed % 2 {
        0 => mutate_tree(buffer, size, max_size, seed),
        _ => libfuzzer_sys::fuzzer_mutate(buffer, size, max_size),
    }
}

/// A document that loads must come through both encodings unchanged.
pub fn assert_round_trip(bytes: &[u8]) {
    use ossein::Encoding::{Binary, Text};
    let Ok(text) = Document::convert(bytes, Text) else { return };
    let again = Document::convert(&Document::convert(bytes, Binary).unwrap(), Text).unwrap();
    assert!(text == again, "the binary encoding changes the document");
}
