//! OpenBone documents, version 1. `docs/format.md` describes the fields.

mod animations;
mod attachments;
mod audio;
mod blends;
mod borrowed_rig;
mod constraints;
mod follows;
mod images;
mod inputs;
mod inspect;
mod listeners;
mod machines;
mod particles;
mod rectangles;
mod rig;
mod shapes;
mod timelines;

pub(super) use inspect::inspect;

use hashbrown::HashMap;

use super::Files;
use super::budget::Allowance;
use super::check::Inspect;
use super::json::{Json, quoted};
use super::node::{Collector, Node};
use crate::built_with::{BLENDING, SPINE, WARNINGS};
use crate::model::{ChannelId, CounterId, DeformId, Id, Label, Model, SlotId, Table};
use crate::{Artboard, Limits, LoadError, Value};

const VERSION: u8 = 1;

pub(super) fn load(
    json: &Json<'_>,
    files: &Files<'_>,
    limits: &Limits,
    inspect: Option<Inspect<'_>>,
) -> Result<Model, LoadError> {
    let collector = Collector::new(inspect.is_some());
    let root = Node::new(json, &collector);
    let rig = match root.field("rig") {
        _ if !is_supported(root) => None,
        Some(rig) => borrowed_rig::load(rig, files, limits)?,
        None => Some(Model { limits: limits.clone(), ..Model::new() }),
    };
    let model = rig.map(|model| Loader::load(root, model));
    if let (Some(model), Some(inspect)) = (&model, inspect) {
        inspect(root, model);
    }
    let (model, warnings) = collector.conclude(json, model)?;
    Ok(Model { warnings, fingerprint: json.fingerprint(model.fingerprint), ..model })
}

/// Finds the errors that can be found without reading any other file.
pub(super) fn check(json: &Json<'_>, limits: &Limits) -> Result<(), LoadError> {
    let collector = Collector::default();
    let root = Node::new(json, &collector);
    let model = is_supported(root).then(|| Loader::load(root, Model { limits: limits.clone(), ..Model::new() }));
    collector.conclude(json, model).map(drop)
}

fn is_supported(root: Node<'_>) -> bool {
    if root.text("format") != Some("openbone") {
        let advice = match super::spine::is_export(root) {
            true => "it is a Spine export",
            false => "a document has `\"format\": \"openbone\"` at its top level",
        };
        root.error("not-a-document", format_args!("is not an OpenBone document: {advice}"));
        return false;
    }
    let version = root.number("version").filter(|&version| version > VERSION.into());
    if let Some(version) = version {
        let message = format_args!(
            "version {} is newer than {VERSION}, the latest supported; update Ossein",
            Value::from(version)
        );
        root.at("version").error("unsupported-version", message);
    }
    version.is_none()
}

/// The model so far, and what only loading needs.
#[derive(Default)]
struct Loader<'a> {
    model: Model,
    /// Whether the model began as that of an export.
    has_rig: bool,
    images: images::Images<'a>,
    sounds: audio::Sounds<'a>,
    /// By slot and attachment name, with the most numbers that an attachment reads from it.
    deforms: HashMap<(SlotId, &'a str), (DeformId, usize)>,
    /// By slot and attachment name.
    counters: HashMap<(SlotId, &'a str), CounterId>,
    /// By a timeline's `target`, `id`, `property` and `attachment`.
    channels: HashMap<[&'a str; 4], ChannelId>,
    inputs: inputs::Inputs<'a>,
    expansion: Allowance,
    triangulation: Allowance,
}

impl<'a> Loader<'a> {
    /// Each part comes after those that it refers to.
    fn load(root: Node<'a>, rig: Model) -> Model {
        let pair = |keys: [&str; 2], absent: [f64; 2]| [0, 1].map(|axis| root.number_or(keys[axis], absent[axis]));
        let artboard = Artboard {
            size: pair(["width", "height"], rig.artboard.size),
            origin: pair(["originX", "originY"], rig.artboard.origin),
            background: root.color("background"),
        };
        let name = root.text("name").unwrap_or(&rig.name).into();
        let has_rig = SPINE && root.field("rig").is_some();
        let (expansion, triangulation) =
            (Allowance::of_expansion(&rig.limits), Allowance::of_triangulation(&rig.limits));
        let model = Model { name, artboard, ..rig };
        let mut loader = Self { model, has_rig, expansion, triangulation, ..Self::default() };
        let skeleton = root.section("skeleton");

        loader.read_images(root);
        loader.read_fonts(root);
        loader.read_audio(root.section("audio"));
        loader.read_input_names(root);
        loader.read_bones(skeleton);
        loader.read_slots(skeleton);
        if has_rig {
            borrowed_rig::warn_of_ignored(root);
        } else {
            loader.read_constraints(skeleton);
        }
        if WARNINGS && !has_rig {
            constraints::warn_of_missing_mixes(root);
        }
        loader.read_skins(skeleton);
        loader.model.derive_emitters();
        loader.share_particle_limits(skeleton);
        loader.read_events(root);
        if !has_rig {
            loader.read_animations(root);
        }
        loader.read_sliders(skeleton);
        for script in root.objects("scripts") {
            add(&mut loader.model.scripts, script, script.text("code").unwrap_or_default().into());
        }
        loader.model.derive_bone_tree();
        loader.read_machines(root);

        if BLENDING {
            loader.model.derive_channel_places();
        }
        loader.model.derive_constraint_setups();
        loader.model.derive_absorption();
        root.is_granted(loader.model.derive_work());
        loader.model
    }
}

/// An object's id. Documents are also written by hand, so one without an id goes by its name.
fn id_of<'a>(node: Node<'a>) -> &'a str {
    node.label("id").unwrap_or_else(|| name_of(node))
}

fn name_of<'a>(node: Node<'a>) -> &'a str {
    node.label("name").unwrap_or_default()
}

fn label_of(node: Node<'_>) -> Label {
    Label { id: id_of(node).into(), name: name_of(node).into() }
}

/// Adds an object to a table, under the id and the name that `node` gives it.
fn add<I: Id, T>(table: &mut Table<I, T>, node: Node<'_>, item: T) -> I {
    let id = id_of(node);
    if WARNINGS && !id.is_empty() && table.by_id(id).is_some() {
        node.at("id")
            .breach("duplicate-id", format_args!("an earlier one has the id {} too; give each its own", quoted(id)));
    }
    table.push(label_of(node), item)
}
