use std::fmt;
use std::path::Path;
use std::sync::Arc;

use ossein_core::format;
use ossein_core::model::{Id, Model};

use crate::audio::SoundBank;
use crate::draw::{Font, Texture, TextureId};
use crate::{
    AnimationInfo, Artboard, AttachmentId, AttachmentInfo, BoneId, Encoding, Error, Event, Find, Finding, Limits,
    LoadError, Loader, MachineInfo, Report, SlotId, SlotInfo,
};

/// A loaded file. It is immutable, cheap to clone, and shared by any number of [`Player`](crate::Player)s.
///
/// An object that has an id but no name goes by its id, here and in a player.
///
/// ```
/// let json = r#"{
///     "format": "openbone",
///     "skeleton": {"bones": [{"name": "root"}, {"name": "arm", "parent": "rot"}]}
/// }"#;
/// let document = ossein::Document::from_bytes(json.as_bytes())?;
/// assert!(document.bones().eq(["root", "arm"]));
/// assert!(document.warnings()[0].to_string().starts_with("skeleton.bones[1].parent: there is no bone"));
/// # Ok::<(), ossein::LoadError>(())
/// ```
#[derive(Clone)]
pub struct Document {
    pub(crate) model: Arc<Model>,
}

impl Document {
    /// A JSON Schema of every field of an OpenBone document, for editors.
    pub const SCHEMA: &str = format::SCHEMA;

    /// Loads a file, with any rig or atlas that it needs. Its format is told from its content.
    ///
    /// Images and sounds are not read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::loader().open(path)
    }

    /// Loads the bytes of a file that needs no other.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::loader().load(bytes)
    }

    /// Loads under other limits, with a chosen atlas, or from several files in memory.
    pub fn loader<'a>() -> Loader<'a> {
        Loader::default()
    }

    /// Looks for every fault in a file: those that loading meets, and those that take analysis, such as a misspelt field
    /// or a state that nothing leads to. Scripts are compiled, if the build has them, but not run.
    ///
    /// ```
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    /// assert_eq!(ossein::Document::check("examples/knight.obone").findings, []);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[must_use]
    pub fn check(path: impl AsRef<Path>) -> Report {
        Self::loader().check(path)
    }

    /// Rewrites the bytes of a document in an encoding. Every field, known or not, and every number is kept exactly.
    pub fn convert(bytes: &[u8], encoding: Encoding) -> Result<Vec<u8>, LoadError> {
        Self::loader().convert(bytes, encoding)
    }

    /// The faults that did not stop it from loading, such as references to nothing, in the order of the file.
    pub fn warnings(&self) -> &[Finding] {
        &self.model.warnings
    }

    /// The limits that it was loaded under. They hold for its players and its assets too.
    pub fn limits(&self) -> &Limits {
        &self.model.limits
    }

    /// Its title.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// The rectangle that it is framed in.
    pub fn artboard(&self) -> Artboard {
        self.model.artboard
    }

    /// The Spine atlas that it was loaded with, as a path from the document's folder.
    pub fn atlas(&self) -> Option<&str> {
        self.model.atlas.as_deref()
    }

    /// Its state machines.
    pub fn machines(&self) -> impl ExactSizeIterator<Item = MachineInfo<'_>> {
        self.model.machines.ids().map(|id| MachineInfo { model: &self.model, id })
    }

    /// One of its state machines.
    pub fn machine(&self, name: &str) -> Result<MachineInfo<'_>, Error> {
        let id = crate::error::find(&self.model.machines, "state machine", name, crate::handle::the_document)?;
        Ok(MachineInfo { model: &self.model, id })
    }

    /// Its animations.
    pub fn animations(&self) -> impl ExactSizeIterator<Item = AnimationInfo<'_>> {
        let animations = &self.model.animations;
        animations
            .entries()
            .map(|(id, animation)| AnimationInfo { name: animations.name(id), duration: animation.length })
    }

    /// The events that it defines, each with its default payload.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> {
        self.model.events.iter().map(|definition| Event { record: definition.record.clone() })
    }

    /// The names of its skins. The default skin lies under those that are worn: the first, or in Spine `default`.
    pub fn skins(&self) -> impl ExactSizeIterator<Item = &str> {
        self.model.skins.labels().iter().map(|label| label.display().as_str())
    }

    /// The names of its scripts.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.model.scripts.labels().iter().map(|label| label.display().as_str())
    }

    /// The names of its bones, parents first.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = &str> {
        self.model.bones.labels().iter().map(|label| label.display().as_str())
    }

    /// Its slots, in setup draw order.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = SlotInfo<'_>> {
        self.model.slots.ids().map(|id| SlotInfo { model: &self.model, id })
    }

    /// Each text attachment, as the name of its slot and its template.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.model.text_templates().map(|(slot, template)| (self.model.slots.name(slot).as_str(), template))
    }

    /// Looks a bone up once, for all the players of this document.
    pub fn bone_id(&self, name: &str) -> Result<BoneId, Error> {
        self.find(name)
    }

    /// Looks a slot up once, for all the players of this document.
    pub fn slot_id(&self, name: &str) -> Result<SlotId, Error> {
        self.find(name)
    }

    /// A slot, such as that of a draw item or a bounding box.
    pub fn slot(&self, slot: impl Find<SlotId>) -> Result<SlotInfo<'_>, Error> {
        Ok(SlotInfo { model: &self.model, id: self.find(slot)? })
    }

    /// An attachment, such as that of a draw item or a bounding box.
    pub fn attachment(&self, id: AttachmentId) -> Result<AttachmentInfo<'_>, Error> {
        let attachment = self.model.attachments.get(id.to_index()).ok_or(Error::ForeignHandle("attachment"))?;
        Ok(AttachmentInfo { name: &attachment.name, kind: attachment.kind })
    }

    /// The textures to load: all that its attachments can ask for, and no others.
    pub fn textures(&self) -> &[Texture] {
        &self.model.textures
    }

    /// The texture of a batch, unless that is of another document.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.model.textures.get(id.index()).filter(|texture| texture.id == id)
    }

    /// The fonts that it brings.
    pub fn fonts(&self) -> &[Font] {
        &self.model.fonts
    }

    /// Its audio files, buses and sounds.
    pub fn audio(&self) -> &SoundBank {
        &self.model.audio
    }

    #[inline]
    pub(crate) fn find<Handle>(&self, what: impl Find<Handle>) -> Result<Handle, Error> {
        what.find_in(&self.model, None)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("name", &self.name()).finish_non_exhaustive()
    }
}
