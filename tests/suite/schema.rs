//! The JSON Schema that `ossein new` writes.

use std::fs;
use std::path::{Path, PathBuf};

use boon::{Compiler, Schemas};
use ossein_tests::EVERYTHING;
use serde_json::Value as Json;

const SCHEMA: &str = include_str!("../../core/obone.schema.json");

/// What is wrong with a document, if anything.
fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:obone", serde_json::from_str(SCHEMA).unwrap()).unwrap();
    let schema = compiler.compile("urn:obone", &mut schemas).unwrap();
    move |text| schemas.validate(&serde_json::from_str(text).unwrap(), schema).map_err(|error| format!("{error:#}"))
}

fn documents_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { documents_under(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "obone")).collect()
}

fn assert_all_are_valid(folders: &[&str]) {
    let validate = validator();
    for folder in folders {
        let documents = documents_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder));
        assert!(!documents.is_empty(), "{folder} has no documents");
        for path in documents {
            validate(&fs::read_to_string(&path).unwrap()).unwrap_or_else(|fault| panic!("{}: {fault}", path.display()));
        }
    }
}

#[test]
fn our_documents_are_valid() {
    assert_all_are_valid(&["examples", "players/cli", "tests/spine"]);
    validator()(EVERYTHING).unwrap();
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_reference_documents_are_valid() {
    assert_all_are_valid(&["../shared/corpus/openbone"]);
}

#[test]
fn a_typo_is_not_valid() {
    let validate = validator();
    for (right, wrong) in [
        ("\"stateMachines\"", "\"statemachines\""),
        ("\"parent\"", "\"parnet\""),
        ("\"triangles\"", "\"triangels\""),
        ("\"blend1d\"", "\"blend\""),
        ("\"property\": \"rotation\"", "\"property\": \"rotate\""),
        ("\"loop\": true", "\"loop\": \"true\""),
        ("\"#", "\"#x"),
    ] {
        assert!(EVERYTHING.contains(right), "{right}");
        assert!(validate(&EVERYTHING.replacen(right, wrong, 1)).is_err(), "{wrong}");
    }
}

#[test]
fn every_field_has_a_description() {
    let schema: Json = serde_json::from_str(SCHEMA).unwrap();
    let mut pending = Vec::from_iter(schema["definitions"].as_object().unwrap().values().chain([&schema]));
    while let Some(object) = pending.pop() {
        for (name, field) in object["properties"].as_object().into_iter().flatten() {
            assert!(field["description"].is_string() || field["$ref"].is_string(), "{name}");
            pending.extend([field, &field["items"]]);
        }
    }
}
