//! Random changes to a document that leave it JSON, so that they reach the loaders and the player.

use std::sync::LazyLock;

use ossein::Document;
use serde_json::{Value as Json, json};

use crate::{Dice, EXTREMES};

static SCHEMA: LazyLock<Json> = LazyLock::new(|| serde_json::from_str(Document::SCHEMA).unwrap());

const ORDINARY_NUMBERS: [f64; 10] = [0.0, 0.0, 1.0, 1.0, 0.1, 0.5, -1.0, 2.0, 3.0, 90.0];

/// In each change a value is replaced, moved or removed, or one that the schema allows is added.
pub fn damage(document: &mut Json, changes: usize, dice: &mut Dice) {
    let original = document.clone();
    let mut maker = Maker::new(&original, dice, true);
    for _ in 0..changes {
        if maker.dice.below(3) > 0 || maker.grow(document).is_none() {
            maker.spoil(document);
        }
    }
}

/// Adds fields and entries that the schema allows, with numbers of an ordinary size, all over one part of a document.
pub fn grow(document: &mut Json, part: &str, additions: usize, dice: &mut Dice) {
    let original = document.clone();
    let mut maker = Maker::new(&original, dice, false);
    for _ in 0..additions {
        let (value, _, schema) =
            maker.somewhere_in(&mut document[part], part, &SCHEMA["properties"][part], is_container);
        maker.add_to(value, schema);
    }
}

struct Maker<'a> {
    /// Each value of the document, with the key that it, or its list, lies under.
    values: Vec<(&'a str, &'a Json)>,
    dice: &'a mut Dice,
    is_extreme: bool,
}

impl<'a> Maker<'a> {
    fn new(document: &'a Json, dice: &'a mut Dice, is_extreme: bool) -> Self {
        let mut values = vec![("", document)];
        for index in 0.. {
            match values.get(index) {
                Some(&(key, Json::Array(entries))) => values.extend(entries.iter().map(|entry| (key, entry))),
                Some((_, Json::Object(members))) => values.extend(members.iter().map(|(key, value)| (&**key, value))),
                Some(_) => {}
                None => break,
            }
        }
        Self { values, dice, is_extreme }
    }

    fn spoil(&mut self, document: &mut Json) {
        let (value, key, _) = self.somewhere_in(document, "", &SCHEMA, |_| true);
        match (&mut *value, self.dice.below(8)) {
            (Json::Number(_), 1..) => *value = self.number(),
            (Json::String(_), 1..) => *value = self.string(&key),
            (Json::Bool(flag), 1..) => *flag = !*flag,
            (Json::Array(entries), 1) if entries.len() < 64 => entries.extend(entries.clone()),
            (Json::Array(entries), 2) => entries.reverse(),
            (Json::Array(entries), 3..5) if !entries.is_empty() => drop(entries.remove(self.dice.below(entries.len()))),
            (Json::Array(entries), 5..) => entries.extend(self.namesake(&key, |other| !other.is_array())),
            (Json::Object(members), 1..4) => {
                let doomed = self.dice.pick(members.keys().cloned());
                members.shift_remove(&doomed);
            }
            (Json::Object(members), 4..) => {
                let other = self.namesake(&key, Json::is_object).unwrap_or_default();
                members.extend(self.dice.any_of(other.as_object().cloned().unwrap_or_default()));
            }
            _ => *value = json!([null, true, -1, "", "ghost", [], [[]], {}, [{}]])[self.dice.below(9)].take(),
        }
    }

    fn grow(&mut self, document: &mut Json) -> Option<()> {
        let (value, _, schema) = self.somewhere_in(document, "", &SCHEMA, is_container);
        self.add_to(value, schema)
    }

    /// One of the values that are `wanted`, each as likely as another, with its key and its schema.
    fn somewhere_in<'j>(
        &mut self,
        json: &'j mut Json,
        key: &str,
        schema: &'static Json,
        wanted: fn(&Json) -> bool,
    ) -> (&'j mut Json, String, &'static Json) {
        let (schema, mut steps) = (resolve(schema, json), self.dice.below(count(json, wanted)));
        let is_here = |child: &Json| steps.checked_sub(count(child, wanted)).map(|left| steps = left).is_none();
        let chosen = children(json).position(is_here);
        match (json, chosen) {
            (Json::Array(entries), Some(index)) => {
                self.somewhere_in(&mut entries[index], key, &schema["items"], wanted)
            }
            (Json::Object(members), Some(index)) => {
                let (key, member) = members.iter_mut().nth(index).unwrap();
                let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
                self.somewhere_in(member, key, schema, wanted)
            }
            (json, _) => (json, key.into(), schema),
        }
    }

    fn add_to(&mut self, value: &mut Json, schema: &'static Json) -> Option<()> {
        match value {
            Json::Array(entries) => entries.push(self.make("", schema.get("items")?, 0)),
            Json::Object(members) => {
                let (key, schema) = self.dice.any_of(schema["properties"].as_object()?)?;
                members.insert(key.clone(), self.make(key, schema, 0));
            }
            _ => return None,
        }
        Some(())
    }

    fn make(&mut self, key: &str, schema: &'static Json, depth: usize) -> Json {
        let schema = resolve(schema, &Json::Null);
        let any_in = |dice: &mut Dice, list: &'static Json| dice.any_of(list.as_array()?);
        if let Some(choice) = schema.get("const").or_else(|| any_in(self.dice, &schema["enum"])) {
            return choice.clone();
        }
        if let Some(schema) = any_in(self.dice, &schema["anyOf"]).or_else(|| any_in(self.dice, &schema["oneOf"])) {
            return self.make(key, schema, depth);
        }
        match any_in(self.dice, &schema["type"]).unwrap_or(&schema["type"]).as_str() {
            Some("number" | "integer") => self.number(),
            Some("boolean") => self.dice.flag().into(),
            Some("string") if ["id", "name"].contains(&key) && self.dice.flag() => {
                format!("new{}", self.dice.below(1000)).into()
            }
            Some("string") => self.string(key),
            Some("array") if depth < 5 => {
                let length = schema["minItems"].as_u64().unwrap_or(0).max(self.dice.below(5) as u64);
                let length = length.min(schema["maxItems"].as_u64().unwrap_or(length));
                (0..length).map(|_| self.make(key, &schema["items"], depth + 1)).collect()
            }
            Some("object") if depth < 5 => {
                let mut object = json!({});
                for (key, field) in schema["properties"].as_object().into_iter().flatten() {
                    let is_required = schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
                    if is_required || self.dice.below(3) > 0 {
                        object[key] = self.make(key, field, depth + 1);
                    }
                }
                object
            }
            _ => self.namesake(key, |_| true).unwrap_or_default(),
        }
    }

    fn number(&mut self) -> Json {
        let is_extreme = self.is_extreme && self.dice.flag();
        let number = if is_extreme { self.dice.pick(EXTREMES) } else { self.dice.pick(ORDINARY_NUMBERS) };
        number.into()
    }

    /// A string under the same key is mostly a reference of the right kind, and any other now and then.
    fn string(&mut self, key: &str) -> Json {
        let namesake = self.namesake(key, Json::is_string).filter(|_| self.dice.below(4) > 0);
        let other_key = self.dice.pick(["id", "name", "input", "animation", "bone", "slot"]);
        namesake.or_else(|| self.namesake(other_key, Json::is_string)).unwrap_or_else(|| "ghost".into())
    }

    fn namesake(&mut self, key: &str, wanted: fn(&Json) -> bool) -> Option<Json> {
        let namesakes = self.values.iter().filter(|(other, value)| *other == key && wanted(value));
        Some(self.dice.any_of(namesakes)?.1.clone())
    }
}

/// Follows references, and the choice of a definition by an object's `type`.
fn resolve(schema: &'static Json, value: &Json) -> &'static Json {
    let is_met = |rule: &&Json| {
        rule["then"].get("$ref").is_some() && rule["if"]["properties"]["type"].get("const") == value.get("type")
    };
    let chosen = schema["allOf"].as_array().and_then(|rules| rules.iter().find(is_met));
    match chosen.map_or(schema, |rule| &rule["then"])["$ref"].as_str() {
        Some(reference) => resolve(SCHEMA.pointer(&reference[1..]).unwrap(), value),
        None => schema,
    }
}

fn is_container(json: &Json) -> bool {
    json.is_array() || json.is_object()
}

fn children(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten().chain(json.as_object().into_iter().flat_map(|members| members.values()))
}

fn count(json: &Json, wanted: fn(&Json) -> bool) -> usize {
    let below = match json {
        Json::Array(entries) => entries.iter().map(|entry| count(entry, wanted)).sum(),
        Json::Object(members) => members.values().map(|member| count(member, wanted)).sum(),
        _ => 0,
    };
    below + usize::from(wanted(json))
}
