//! Reading and overriding bones, slots, skins and texts.

use ossein_core::model::Model;
use ossein_core::{Quoted, Shows};

use super::recording::{Word, channels, name};
use crate::error::{find, finite};
use crate::handle::the_document;
use crate::info::debug_as_name;
use crate::{AttachmentId, BoneId, BoneProperty, Color, Error, Find, LocalTransform, Player, SlotId, Transform};

/// A bone of a player, as the last frame left it.
#[derive(Clone, Copy)]
pub struct Bone<'a> {
    player: &'a Player,
    id: BoneId,
}

impl<'a> Bone<'a> {
    /// What finds it without a look-up.
    pub fn id(self) -> BoneId {
        self.id
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.player.model().bones.name(self.id)
    }

    /// Its parent.
    pub fn parent(self) -> Option<Self> {
        self.player.model().bones[self.id].parent.map(|id| Self { id, ..self })
    }

    /// The distance from its origin to its tip, along its own x axis.
    pub fn length(self) -> f64 {
        self.player.model().bones[self.id].length
    }

    /// Its values in its parent's space: after animations and overrides, but without what constraints did.
    pub fn local(self) -> LocalTransform {
        self.player.skeleton.bone_local(self.id)
    }

    /// From its space to skeleton space, with constraints.
    pub fn world(self) -> Transform {
        self.player.skeleton.bone_world(self.id)
    }

    /// Whether the skin lets it exist. If not, it keeps the world transform that it last had.
    pub fn is_active(self) -> bool {
        self.player.skeleton.is_bone_active(self.id)
    }
}

/// A slot of a player, as the last frame left it.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    player: &'a Player,
    id: SlotId,
}

impl<'a> Slot<'a> {
    /// What finds it without a look-up.
    pub fn id(self) -> SlotId {
        self.id
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.player.model().slots.name(self.id)
    }

    /// The bone that it is on.
    pub fn bone(self) -> Bone<'a> {
        Bone { player: self.player, id: self.player.model().slots[self.id].bone }
    }

    /// Its tint and opacity.
    pub fn color(self) -> Color {
        self.player.skeleton.slot_colors(self.id).0
    }

    /// What black in its image turns into, if it has a two-colour tint.
    pub fn dark_color(self) -> Option<Color> {
        self.player.skeleton.slot_colors(self.id).1
    }

    /// The key of the attachment that it is set to show, whether or not the skin has one.
    pub fn attachment(self) -> Option<&'a str> {
        self.player.skeleton.slot_key(self.id).map(|key| key.as_str())
    }

    /// The attachment that the skin has under that key.
    pub fn attachment_id(self) -> Option<AttachmentId> {
        self.player.skeleton.slot_attachment(self.id)
    }

    /// What it says, if it shows a text.
    pub fn text(self) -> Option<String> {
        self.player.skeleton.text(self.id)
    }

    /// The position and direction of its point attachment in skeleton space, if it shows one.
    pub fn point(self) -> Option<Transform> {
        self.player.skeleton.marker(self.id)
    }

    /// Whether a listener on it would be hit at a point of skeleton space.
    pub fn is_hit(self, point: [f64; 2]) -> bool {
        self.player.skeleton.hit_test(self.id, point)
    }

    /// The polygon that listeners on it use, which is empty if it has none.
    ///
    /// That is its bounding box, even one that it is not showing, and otherwise the outline of what it shows.
    pub fn hit_area(self) -> Vec<[f64; 2]> {
        self.player.skeleton.hit_area(self.id)
    }
}

debug_as_name!(Bone, Slot);

/// # Bones and slots
///
/// What the host sets is written over animations, scripts and bindings on every frame, until it is released.
/// Constraints come after it, so moving an IK target bends the chain.
///
/// ```
/// use ossein::{BoneProperty, Document, Player};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let mut knight = Player::new(&Document::open("examples/knight.obone")?)?;
/// knight.set_bone("head", BoneProperty::Rotation, 20.0)?;
/// knight.advance(1.0 / 60.0);
/// assert_eq!(knight.bone("head")?.local().rotation, 20.0);
/// let [x, y] = knight.bone("hand")?.world().position(); // Where to put a torch.
/// knight.release_bone("head")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Player {
    fn model(&self) -> &Model {
        &self.document.model
    }

    /// A bone.
    #[inline]
    pub fn bone(&self, bone: impl Find<BoneId>) -> Result<Bone<'_>, Error> {
        Ok(Bone { player: self, id: self.document.find(bone)? })
    }

    /// All the bones, parents first.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = Bone<'_>> {
        self.model().bones.ids().map(|id| Bone { player: self, id })
    }

    /// A slot.
    #[inline]
    pub fn slot(&self, slot: impl Find<SlotId>) -> Result<Slot<'_>, Error> {
        Ok(Slot { player: self, id: self.document.find(slot)? })
    }

    /// All the slots, in the document's order.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot<'_>> {
        self.model().slots.ids().map(|id| Slot { player: self, id })
    }

    /// The slots as they are drawn now, back to front.
    pub fn draw_order(&self) -> impl ExactSizeIterator<Item = Slot<'_>> {
        self.skeleton.draw_order().iter().map(|&id| Slot { player: self, id })
    }

    /// Fixes one local value of a bone. Its other values stay animated.
    pub fn set_bone(&mut self, bone: impl Find<BoneId>, property: BoneProperty, value: f64) -> Result<(), Error> {
        let bone = self.document.find(bone)?;
        self.skeleton.overrides.set_bone(bone, property, finite(property.name(), value)?);
        self.record(|model| format!("bone {} {} {value}", name(&model.bones, bone), property.name()));
        Ok(())
    }

    /// Fixes a slot's tint and opacity.
    pub fn set_slot_color(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<(), Error> {
        let (slot, color) = (self.document.find(slot)?, finite_color(color)?);
        self.skeleton.overrides.slot_mut(slot).color = Some(color);
        self.record(|model| format!("color {} {}", name(&model.slots, slot), channels(color)));
        Ok(())
    }

    /// Fixes what black in a slot's image turns into.
    pub fn set_slot_dark_color(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<(), Error> {
        let (slot, color) = (self.document.find(slot)?, finite_color(color)?);
        self.skeleton.overrides.slot_mut(slot).dark = Some(color);
        self.record(|model| format!("dark-color {} {}", name(&model.slots, slot), channels(color)));
        Ok(())
    }

    /// Fixes what a slot shows: the attachment with this key, or nothing.
    pub fn set_attachment(&mut self, slot: impl Find<SlotId>, key: Option<&str>) -> Result<(), Error> {
        let slot = self.document.slot(slot)?;
        let shows = match key.map(|key| (key, self.model().slots[slot.id].keys.get(key))) {
            None => Shows::Nothing,
            Some((_, Some(&key))) => Shows::Key(key),
            Some((key, None)) => {
                return Err(Error::unknown(
                    "attachment",
                    key,
                    format!("slot {}", Quoted(slot.name())),
                    slot.attachments().iter(),
                ));
            }
        };
        let slot = slot.id;
        self.skeleton.overrides.slot_mut(slot).shows = Some(shows);
        self.record(|model| match key {
            Some(key) => format!("attachment {} {}", name(&model.slots, slot), Word(key)),
            None => format!("hide {}", name(&model.slots, slot)),
        });
        Ok(())
    }

    /// Takes back all that the host has set on a bone.
    pub fn release_bone(&mut self, bone: impl Find<BoneId>) -> Result<(), Error> {
        let bone = self.document.find(bone)?;
        self.skeleton.overrides.release_bone(bone);
        self.record(|model| format!("release-bone {}", name(&model.bones, bone)));
        Ok(())
    }

    /// Takes back the colours and the attachment that the host has set on a slot.
    pub fn release_slot(&mut self, slot: impl Find<SlotId>) -> Result<(), Error> {
        let slot = self.document.find(slot)?;
        self.skeleton.overrides.release_slot(slot);
        self.record(|model| format!("release-slot {}", name(&model.slots, slot)));
        Ok(())
    }

    /// Gives every bone and slot back to the animations, from the host, scripts and the pointer alike.
    pub fn release_all(&mut self) {
        self.record(|_| "release-all".into());
        self.skeleton.overrides.release_all();
        self.machine.iter_mut().for_each(|machine| machine.release_script_overrides());
    }

    /// Replaces the template of whatever text a slot shows, at once. `None` brings the attachment's own back.
    ///
    /// `{name}` in it stands for an input, so double the braces of text that is not yours.
    pub fn set_text(&mut self, slot: impl Find<SlotId>, template: Option<&str>) -> Result<(), Error> {
        let slot = self.document.find(slot)?;
        self.skeleton.set_text(slot, template);
        self.record(|model| match template {
            Some(template) => format!("text {} {}", name(&model.slots, slot), Word(template)),
            None => format!("release-text {}", name(&model.slots, slot)),
        });
        Ok(())
    }

    /// The names of the skins that it wears. With none, the default skin shows alone.
    pub fn skins(&self) -> impl ExactSizeIterator<Item = &str> {
        self.skeleton.skins().iter().map(|&skin| self.model().skins.name(skin).as_str())
    }

    /// Wears these skins, or none. Where two have the same key, the later wins.
    ///
    /// The bones that they bring in are placed by the next frame, so advance or [refresh](Self::refresh) before drawing.
    pub fn set_skins<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
        let skins = names.into_iter().map(|name| find(&self.document.model.skins, "skin", name, the_document));
        let skins = skins.collect::<Result<Vec<_>, _>>()?;
        self.skeleton.set_skins(&skins);
        self.machine.iter_mut().for_each(|machine| machine.retest_pointer());
        self.record(|model| {
            skins.iter().fold("skins".into(), |line, &skin| format!("{line} {}", name(&model.skins, skin)))
        });
        Ok(())
    }
}

fn finite_color(color: Color) -> Result<Color, Error> {
    <[f32; 4]>::from(color)
        .into_iter()
        .try_for_each(|channel| finite("a colour's channel", channel.into()).map(drop))?;
    Ok(color)
}
