//! Fields that nothing reads, or that only Ossein does. The schema is the one list of those that exist.

use std::cell::Cell;

use crate::format::SCHEMA;
use crate::format::json::{Json, quoted};
use crate::format::node::{Collector, Node};

/// JSON has no comments, so a key that starts like this is taken for one.
const COMMENT_STARTS: [&str; 3] = ["_", "$", "//"];

/// In the schema, `true` on a field that other players ignore, or a list of the field's words that they do not know.
const OSSEIN_ONLY: &str = "x-ossein";

pub(super) fn check(root: Node<'_>, wants_portable: bool) {
    let arena = bumpalo::Bump::new();
    let Ok(json) = Json::parse(SCHEMA, &arena) else { return };
    let collector = Collector::default();
    let schema = Node::new(&json, &collector);
    let walk = Walk { definitions: schema.section("definitions"), wants_portable, without_id: Cell::new(None) };
    walk.value(root, schema);
    if let Some((first, count)) = walk.without_id.get() {
        let which = if count == 1 { "this object".into() } else { format!("this object and {} more", count - 1) };
        let message = format!("other OpenBone players do not take a `name` for a missing `id`; give {which} an `id`");
        first.warn("not-portable", message);
    }
}

struct Walk<'s, 'a> {
    definitions: Node<'s>,
    wants_portable: bool,
    /// The first object that goes by its name alone, and how many do. Hand-written documents have hundreds.
    without_id: Cell<Option<(Node<'a>, usize)>>,
}

impl<'s, 'a> Walk<'s, 'a> {
    /// Follows as much of JSON Schema as ours uses to say which fields there are.
    fn value(&self, node: Node<'a>, schema: Node<'s>) {
        if let Some(name) = schema.text("$ref").and_then(|target| target.strip_prefix("#/definitions/")) {
            return self.value(node, self.definitions.section(name));
        }
        match (node.json, schema.field("items")) {
            (Json::Object(_), _) => self.object(node, schema),
            (Json::Array(_), Some(items)) => node.entries().for_each(|entry| self.value(entry, items)),
            _ => {}
        }
    }

    fn object(&self, node: Node<'a>, schema: Node<'s>) {
        for case in schema.objects("allOf") {
            let mut tests = case.section("if").section("properties").members();
            if tests.all(|(key, test)| node.field(key).is_some_and(|field| field.json == test.at("const").json)) {
                self.value(node, case.section("then"));
            }
        }
        let known = schema.section("properties");
        if self.wants_portable
            && known.field("id").and(known.field("name")).is_some()
            && node.lacks("id")
            && !node.lacks("name")
        {
            self.without_id.update(|so_far| Some(so_far.map_or((node, 1), |(first, count)| (first, count + 1))));
        }
        for (key, value) in node.members() {
            match known.field(key).or_else(|| schema.field("additionalProperties")) {
                Some(Node { json: Json::Bool(false), .. }) => report(value, key, known),
                Some(schema) => {
                    if self.wants_portable {
                        report_if_unportable(value, key, schema);
                    }
                    self.value(value, schema);
                }
                None => {}
            }
        }
    }
}

fn report_if_unportable(value: Node<'_>, key: &str, schema: Node<'_>) {
    let message = match (schema.field(OSSEIN_ONLY).map(|marker| marker.json), value.json) {
        (_, Json::Null) => return,
        (Some(Json::Bool(true)), _) => format!("other OpenBone players ignore `{key}`"),
        (Some(Json::Array(words)), Json::String(word)) if words.contains(value.json) => {
            format!("other OpenBone players do not know {} as a value of `{key}`", quoted(word))
        }
        _ => return,
    };
    value.warn("not-portable", format!("{message}; do without it, or play this only in Ossein"));
}

fn report(value: Node<'_>, key: &str, known: Node<'_>) {
    if COMMENT_STARTS.iter().any(|start| key.starts_with(start)) {
        return;
    }
    let names = || known.members().map(|(name, _)| name);
    let advice = match value.likely(key, names()) {
        Some(likely) => format!("did you mean {}?", quoted(likely)),
        None => format!("remove it, or write one of {}", names().collect::<Vec<_>>().join(", ")),
    };
    value.warn("unknown-field", format!("{} is not a field here, and is ignored; {advice}", quoted(key)));
}
