//! Spine 4.2 and 4.3 exports. A reader turns JSON or binary into an [`Export`], and that is built into a model.

mod atlas;
mod atlas_choice;
mod binary;
mod build;
mod checks;
mod enumerations;
mod export;
mod inspect;
mod json;
mod links;
mod version;

use super::files::{Files, check_size};
use super::json::Json;
use super::node::{Collector, Node};
use crate::built_with::{BINARY, SPINE, TOOLS};
use crate::model::Model;
use crate::{Finding, Limits, LoadError, Place};
use export::Export;

/// Where an export is, and the atlas that goes with it.
pub(super) struct Source<'a> {
    pub name: &'a str,
    /// Without one, it is looked for beside the export.
    pub atlas: Option<String>,
    pub files: &'a Files<'a>,
    pub limits: &'a Limits,
    /// Whether to look for the faults that loading does not meet.
    pub is_checking: bool,
}

/// Whether this looks like a JSON export of any age.
pub(super) fn is_export(root: Node<'_>) -> bool {
    let has_version = root.field("skeleton").is_some_and(|header| header.field("spine").is_some());
    root.field("format").is_none() && (has_version || root.field("bones").is_some())
}

impl Source<'_> {
    /// Loads an export. Any other JSON goes to `other`.
    pub(super) fn load_or(
        &self,
        bytes: &[u8],
        other: &dyn Fn(&Json<'_>) -> Result<Model, LoadError>,
    ) -> Result<Model, LoadError> {
        // Binary comes first, because its hash may start with a brace.
        if let Some(version) = version::binary_version(bytes) {
            if !(SPINE && BINARY) {
                return Err(feature_off());
            }
            check_size(bytes, self.limits)?;
            let arena = super::arena_for(bytes);
            let export = binary::read(bytes, version::edition(version, Place::File)?, self.limits, &arena)?;
            let model = self.build(&export, self.inspect_binary(&export))?;
            return Ok(Model { fingerprint: if TOOLS { ossein_snapshot::hash(bytes) } else { 0 }, ..model });
        }
        super::with_json(bytes, self.limits, |json| {
            let collector = Collector::default();
            let root = Node::new(json, &collector);
            if !is_export(root) {
                return other(json);
            }
            if !SPINE {
                return Err(feature_off());
            }
            let place = Place::JsonPath("skeleton.spine".into());
            let Some(version) = root.section("skeleton").text("spine") else {
                let message = "this is missing, so the version of Spine is not known; only 4.2 and 4.3 are supported";
                return Err(Finding::error("unsupported-version", place, message).into());
            };
            let arena = bumpalo::Bump::new();
            let export = json::read(root, version::edition(version, place)?, &arena);
            self.inspect_json(root);
            let (export, warnings) = collector.conclude(json, export)?;
            Ok(Model {
                fingerprint: if TOOLS { super::fingerprint::of_text(bytes) } else { 0 },
                ..self.build(&export, warnings)?
            })
        })
    }

    fn build(&self, export: &Export<'_>, warnings: Vec<Finding>) -> Result<Model, LoadError> {
        let name = match &self.atlas {
            Some(name) => name.clone(),
            // A web page cannot list a folder.
            None if export.has_images() && !TOOLS => format!("{}.atlas", atlas_choice::stem_of(self.name)),
            None if export.has_images() => atlas_choice::choose(self.name, &self.files.neighbours(self.name))?,
            None => return build::model(export, self, ("", &atlas::Atlas::default()), warnings),
        };
        let bytes = self.files.read(&name, self.limits)?;
        let in_atlas = |finding: Finding| LoadError::from(finding).in_file(self.files.path_of(&name));
        if let Some(what) = super::mistaken_for(&bytes) {
            return Err(in_atlas(Finding::error(
                "not-a-document",
                Place::File,
                format!("is not an atlas: it is {what}"),
            )));
        }
        let text = super::decode_text(&bytes).map_err(in_atlas)?;
        super::budget::count_lines(&text, self.limits).map_err(in_atlas)?;
        let atlas = atlas::read(&text).map_err(in_atlas)?;
        if atlas.regions.is_empty() && export.has_images() {
            let message = "has no regions, so it is empty or is not an atlas; export the atlas again";
            return Err(in_atlas(Finding::error("missing-region", Place::File, message)));
        }
        let model = build::model(export, self, (&name, &atlas), warnings)?;
        Ok(Model { atlas: Some(name), ..model })
    }
}

pub(super) fn feature_off() -> LoadError {
    let message = "is a Spine export; to load it, build Ossein with the `spine` feature (you need a Spine licence)";
    Finding::error("feature-off", Place::File, message).into()
}
