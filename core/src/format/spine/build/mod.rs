//! From an export and its atlas to a model. Every object's id is its name.

mod animations;
mod attachments;
mod channels;
mod constraints;
mod curves;
mod events;
mod images;
mod rig;
mod switches;

use fearless_simd::Level;
use hashbrown::{HashMap, HashSet};

use super::Source;
use super::atlas::Atlas;
use super::atlas_choice::stem_of;
use super::export::{AttachmentIndex, Export};
use crate::format::budget::Allowance;
use crate::format::files::folder_of;
use crate::model::{Activation, AttachmentId, Id, Label, Mixing, Model, Rules, Solving, TextureId};
use crate::{Artboard, Finding, LoadError, SharedStr};
use channels::Channels;

/// Beyond this many, more would help nobody.
const MAX_FINDINGS: usize = 100;

struct Builder<'a> {
    export: &'a Export<'a>,
    source: &'a Source<'a>,
    atlas: &'a Atlas<'a>,
    atlas_name: &'a str,
    model: Model,
    findings: Vec<Finding>,
    /// A page that has to be measured, and was not to be had.
    missing_page: Option<String>,
    /// By page, once an attachment has used it.
    textures: Vec<Option<TextureId>>,
    /// By skin.
    first_attachments: Vec<usize>,
    /// For each attachment that timelines name: its own slot, and then those of the meshes that follow it.
    audiences: HashMap<AttachmentIndex, Vec<usize>>,
    channels: Channels,
    level: Level,
    /// The IK constraints whose bend, stretch or compress is keyed.
    switched_iks: HashSet<usize>,
    /// Links, sequences and orders multiply, so a small file could otherwise ask for any amount of memory.
    expansion: Allowance,
    triangulation: Allowance,
}

pub(super) fn model(
    export: &Export<'_>,
    source: &Source<'_>,
    (atlas_name, atlas): (&str, &Atlas<'_>),
    warnings: Vec<Finding>,
) -> Result<Model, LoadError> {
    let [x, y, width, height] = export.bounds;
    let model = Model {
        name: stem_of(source.name)[folder_of(source.name).len()..].into(),
        artboard: Artboard { size: [width, height], origin: [-x, y + height], background: None },
        limits: source.limits.clone(),
        reference_scale: export.reference_scale,
        rules: Rules {
            solving: Solving::Scheduled(export.edition),
            mixing: Mixing::Chained(export.edition),
            activation: Activation::WithDescendants,
        },
        ..Model::new()
    };
    let mut builder = Builder {
        export,
        source,
        atlas,
        atlas_name,
        model,
        findings: warnings,
        missing_page: None,
        textures: vec![None; atlas.pages.len()],
        first_attachments: Vec::new(),
        audiences: HashMap::new(),
        channels: Channels::new(export.bones.len(), export.slots.len()),
        level: Level::new(),
        switched_iks: HashSet::new(),
        expansion: Allowance::of_expansion(source.limits),
        triangulation: Allowance::of_triangulation(source.limits),
    };
    let built = builder.build();
    builder.findings.extend(built.err());
    let concluded = LoadError::conclude(Some(builder.model), builder.findings);
    let (model, warnings) =
        concluded.map_err(|error| builder.missing_page.as_deref().into_iter().fold(error, LoadError::for_lack_of))?;
    Ok(Model { warnings, ..model })
}

impl Builder<'_> {
    fn build(&mut self) -> Result<(), Finding> {
        self.add_bones();
        self.add_slots()?;
        self.add_constraints()?;
        self.add_skins()?;
        self.show_setup_attachments();
        self.add_events();
        self.add_animations()?;
        self.model.derive_bone_tree();
        self.model.derive_work()
    }

    fn report(&mut self, finding: Finding) {
        let is_worst_yet = self.findings.iter().all(|earlier| earlier.severity < finding.severity);
        if is_worst_yet || (self.findings.len() < MAX_FINDINGS && !self.findings.contains(&finding)) {
            self.findings.push(finding);
        }
    }

    /// Charges for a list that the file does not spell out.
    fn spend<T>(&mut self, count: usize) -> Result<(), Finding> {
        self.expansion.spend(count.saturating_mul(size_of::<T>()))
    }

    fn attachment_id(&self, index: AttachmentIndex) -> AttachmentId {
        AttachmentId::from_index(self.first_attachments[index.skin] + index.attachment)
    }
}

fn label(name: &str) -> Label {
    let name = SharedStr::from(name);
    Label { id: name.clone(), name }
}

fn ids<I: Id, List: FromIterator<I>>(indices: &[usize]) -> List {
    indices.iter().copied().map(I::from_index).collect()
}
