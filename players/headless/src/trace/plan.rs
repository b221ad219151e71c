//! What a trace asks to be played: all of it but the samples.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object with `document` and `cases`")]
pub(super) struct Plan {
    pub document: String,
    pub atlas: Option<String>,
    pub dt: Option<f64>,
    pub sample_every: Option<Whole>,
    pub queries: Option<Queries>,
    pub cases: Vec<Case>,
    // Remarks, by a person or by the program that recorded it.
    #[serde(rename = "comment")]
    _comment: Option<IgnoredAny>,
    #[serde(rename = "format")]
    _format: Option<IgnoredAny>,
    #[serde(rename = "fixture")]
    _fixture: Option<IgnoredAny>,
    #[serde(rename = "runtime")]
    _runtime: Option<IgnoredAny>,
    #[serde(rename = "spine")]
    _spine: Option<IgnoredAny>,
}

impl Plan {
    pub(super) fn dialect(&self) -> Dialect {
        if self.atlas.is_some() { Dialect::Spine } else { Dialect::OpenBone }
    }
}

/// Which runtime's traces this one is like: in what a sample has, how closely it is compared, and a few defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    OpenBone,
    Spine,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Queries {
    pub points: Vec<[f64; 2]>,
    pub segments: Vec<[f64; 4]>,
    pub aabbs: Vec<[f64; 4]>,
    pub others: Vec<[f64; 2]>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Case {
    #[serde(default)]
    pub name: String,
    pub kind: Kind,
    pub skin: Option<String>,
    pub animation: Option<String>,
    pub state_machine: Option<String>,
    pub dt: Option<f64>,
    pub sample_every: Option<Whole>,
    #[serde(default)]
    pub duration: f64,
    #[serde(default)]
    pub actions: Vec<Action>,
    pub samples: Option<IgnoredAny>,
    #[serde(rename = "scriptErrors")]
    _script_errors: Option<IgnoredAny>,
    #[serde(rename = "comment")]
    _comment: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Kind {
    Setup,
    Animation,
    StateMachine,
    Tracks,
}

/// Which fields are present says what it does.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Action {
    pub t: f64,
    pub input: Option<String>,
    #[serde(default, deserialize_with = "even_if_null")]
    pub value: Option<Json>,
    pub fire: Option<String>,
    pub pointer: Option<Pointer>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub scale_x: Option<f64>,
    pub scale_y: Option<f64>,
    pub set_text: Option<String>,
    pub text: Option<String>,
    #[serde(default, deserialize_with = "even_if_null")]
    pub skin: Option<Option<Skins>>,
    pub op: Option<Operation>,
    #[serde(default)]
    pub track: Whole,
    #[serde(default)]
    pub animation: String,
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    pub delay: Option<f64>,
    pub mix: Option<f64>,
    pub speed: Option<f64>,
    pub alpha: Option<f64>,
    #[serde(default)]
    pub additive: bool,
    #[serde(default)]
    pub reverse: bool,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "the name of a skin, a list of names, or null")]
pub(super) enum Skins {
    One(String),
    Several(Vec<String>),
}

impl Skins {
    pub(super) fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Pointer {
    Down,
    Up,
    Move,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Operation {
    Set,
    Add,
    Update,
    Clear,
    ClearAll,
    SetEmpty,
    AddEmpty,
    Place,
}

/// A count or an index. Many programs write 20 as `20.0`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
        whole.map(Self).ok_or_else(|| format!("{number} is not a whole number from 0 to {}", u32::MAX))
    }
}

fn even_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
