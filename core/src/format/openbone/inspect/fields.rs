//! Fields that nothing reads. The schema is the one list of those that exist.

use crate::format::SCHEMA;
use crate::format::json::{Json, quoted};
use crate::format::node::{Collector, Node};

/// JSON has no comments, so a key that starts like this is taken for one.
const COMMENT_STARTS: [&str; 3] = ["_", "$", "//"];

pub(super) fn check(root: Node<'_>) {
    let arena = bumpalo::Bump::new();
    let Ok(json) = Json::parse(SCHEMA, &arena) else { return };
    let collector = Collector::default();
    let schema = Node::new(&json, &collector);
    Walk { definitions: schema.section("definitions") }.value(root, schema);
}

struct Walk<'s> {
    definitions: Node<'s>,
}

impl<'s> Walk<'s> {
    /// Follows as much of JSON Schema as ours uses to say which fields there are.
    fn value(&self, node: Node<'_>, schema: Node<'s>) {
        if let Some(name) = schema.text("$ref").and_then(|target| target.strip_prefix("#/definitions/")) {
            return self.value(node, self.definitions.section(name));
        }
        match (node.json, schema.field("items")) {
            (Json::Object(_), _) => self.object(node, schema),
            (Json::Array(_), Some(items)) => node.entries().for_each(|entry| self.value(entry, items)),
            _ => {}
        }
    }

    fn object(&self, node: Node<'_>, schema: Node<'s>) {
        for case in schema.objects("allOf") {
            let mut tests = case.section("if").section("properties").members();
            if tests.all(|(key, test)| node.field(key).is_some_and(|field| field.json == test.at("const").json)) {
                self.value(node, case.section("then"));
            }
        }
        let known = schema.section("properties");
        for (key, value) in node.members() {
            match known.field(key).or_else(|| schema.field("additionalProperties")) {
                Some(Node { json: Json::Bool(false), .. }) => report(value, key, known),
                Some(schema) => self.value(value, schema),
                None => {}
            }
        }
    }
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
