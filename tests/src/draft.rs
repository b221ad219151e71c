//! Writing small documents.

use ossein::{Document, Player};
use serde_json::{Value as Json, json};

/// A document being written. It starts with a bone `root` and an empty default skin.
#[derive(Clone, Debug)]
#[must_use]
pub struct Draft(Json);

impl Default for Draft {
    fn default() -> Self {
        Self(json!({"format": "openbone", "skeleton": {"bones": [{"name": "root"}], "skins": [{"name": "default"}]}}))
    }
}

impl Draft {
    /// The value at a path such as `skeleton.bones.0.x`, which is made if it is missing.
    fn at(&mut self, path: &str) -> &mut Json {
        path.split('.').fold(&mut self.0, |json, step| match step.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[step],
        })
    }

    /// Replaces the value at a path.
    pub fn set(mut self, path: &str, value: impl Into<Json>) -> Self {
        *self.at(path) = value.into();
        self
    }

    /// Writes these fields over those of the object at a path.
    pub fn merge(mut self, path: &str, fields: Json) -> Self {
        let object = self.at(path);
        fields.as_object().unwrap().iter().for_each(|(key, value)| object[key] = value.clone());
        self
    }

    /// Appends to the list at a path.
    pub fn push(mut self, path: &str, entry: impl Into<Json>) -> Self {
        match self.at(path) {
            Json::Array(entries) => entries.push(entry.into()),
            missing => *missing = json!([entry.into()]),
        }
        self
    }

    /// Adds a bone, under `root` unless the fields give another parent.
    pub fn bone(mut self, name: &str, fields: Json) -> Self {
        let path = format!("skeleton.bones.{}", self.at("skeleton.bones").as_array().unwrap().len());
        self.push("skeleton.bones", json!({"name": name, "parent": "root"})).merge(&path, fields)
    }

    /// Adds a slot on `root` that shows an attachment, under the slot's own name as its key.
    pub fn slot(self, name: &str, attachment: Json) -> Self {
        self.push("skeleton.slots", json!({"name": name, "bone": "root", "attachment": name}))
            .attachment(name, name, attachment)
    }

    /// Adds an attachment to the default skin.
    pub fn attachment(self, slot: &str, key: &str, attachment: Json) -> Self {
        self.set(&format!("skeleton.skins.0.attachments.{slot}.{key}"), attachment)
    }

    /// Adds a loose image of 40 × 20 pixels.
    pub fn image(self, name: &str) -> Self {
        self.push("images", json!({"name": name, "src": format!("{name}.png"), "width": 40, "height": 20}))
    }

    /// Adds an animation of one second.
    pub fn animation(self, name: &str, timelines: impl IntoIterator<Item = Json>) -> Self {
        self.push("animations", json!({"name": name, "duration": 1, "timelines": Vec::from_iter(timelines)}))
    }

    /// Defines an event, and keys it at a time in the animation with this index.
    pub fn event_key(self, animation: usize, time: f64, name: &str) -> Self {
        self.push("events", json!({"name": name}))
            .push(&format!("animations.{animation}.events"), json!({"time": time, "event": name}))
    }

    /// Appends to a list of the one state machine, `machine`, which is made if it is missing.
    pub fn in_machine(mut self, list: &str, entry: impl Into<Json>) -> Self {
        if self.at("stateMachines").is_null() {
            self = self.push("stateMachines", json!({"name": "machine"}));
        }
        self.push(&format!("stateMachines.0.{list}"), entry)
    }

    /// Adds an input of its default's type.
    pub fn input(self, name: &str, default: impl Into<Json>) -> Self {
        let default = default.into();
        let kind = match default {
            Json::Bool(_) => "bool",
            Json::String(_) => "string",
            _ => "number",
        };
        self.in_machine("inputs", json!({"name": name, "type": kind, "default": default}))
    }

    /// Adds a trigger.
    pub fn trigger(self, name: &str) -> Self {
        self.in_machine("inputs", json!({"name": name, "type": "trigger"}))
    }

    /// Adds a layer that starts in the first of its states.
    pub fn layer(self, name: &str, states: Json, transitions: Json) -> Self {
        let entry = &states[0]["name"];
        self.in_machine("layers", json!({"name": name, "entry": entry, "states": states, "transitions": transitions}))
    }

    /// Adds a listener, named after its event.
    pub fn listener(self, slot: Option<&str>, event: &str, actions: Json) -> Self {
        self.in_machine("listeners", json!({"name": event, "slot": slot, "event": event, "actions": actions}))
    }

    /// Adds a listener that reports an event of the same name as its own.
    pub fn reporter(self, slot: &str, event: &str) -> Self {
        let actions = json!([{"type": "reportEvent", "event": event}]);
        self.push("events", json!({"name": event})).listener(Some(slot), event, actions)
    }

    /// Adds a script that lives as long as the machine.
    pub fn script(self, name: &str, code: &str) -> Self {
        self.push("scripts", json!({"name": name, "code": code})).in_machine("scripts", name)
    }

    /// The file.
    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// Loads it. It must give no warnings, so that a slip in a test cannot pass for a result.
    #[track_caller]
    pub fn load(&self) -> Document {
        let document = crate::load(self.text());
        assert_eq!(document.warnings(), []);
        document
    }

    /// Starts its machine, or else its first animation, and discards the notices of starting up.
    #[track_caller]
    pub fn play(&self) -> Player {
        let mut player = Player::new(&self.load()).unwrap();
        player.notices().for_each(drop);
        player
    }

    /// A player that plays nothing yet.
    #[track_caller]
    pub fn stopped(&self) -> Player {
        Player::builder(&self.load()).stopped().build().unwrap()
    }
}

/// A timeline whose keys are each `[time, value]` or `[time, value, curve]`.
pub fn timeline(target: &str, id: &str, property: &str, keys: Json) -> Json {
    let keys = keys.as_array().unwrap().iter().map(|key| json!({"time": key[0], "value": key[1], "curve": key[2]}));
    json!({"target": target, "id": id, "property": property, "keys": Vec::from_iter(keys)})
}

/// A timeline that keeps a property of `root` at one value.
pub fn hold(property: &str, value: f64) -> Json {
    timeline("bone", "root", property, json!([[0, value]]))
}

/// A timeline that takes a property of `root` from 0 to a value in one second.
pub fn ramp(property: &str, value: f64) -> Json {
    timeline("bone", "root", property, json!([[0, 0], [1, value]]))
}

/// A white shape from (−10, −10) to (10, 10).
pub fn square() -> Json {
    json!({"type": "shape", "width": 20, "height": 20})
}
