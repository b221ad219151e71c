//! Reading and overriding bones and slots, skins, texts and emitters.

use ossein_core::Shows;
use ossein_core::model::{EmitterId, Model};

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
        self.skeleton.overrides.set_bone(self.document.find(bone)?, property, finite(property.name(), value)?);
        Ok(())
    }

    /// Fixes a slot's tint and opacity.
    pub fn set_slot_color(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<(), Error> {
        let (slot, color) = (self.document.find(slot)?, finite_color(color)?);
        self.skeleton.overrides.slot_mut(slot).color = Some(color);
        Ok(())
    }

    /// Fixes what black in a slot's image turns into.
    pub fn set_slot_dark_color(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<(), Error> {
        let (slot, color) = (self.document.find(slot)?, finite_color(color)?);
        self.skeleton.overrides.slot_mut(slot).dark = Some(color);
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
                    format!("slot {:?}", slot.name()),
                    slot.attachments().iter(),
                ));
            }
        };
        self.skeleton.overrides.slot_mut(slot.id).shows = Some(shows);
        Ok(())
    }

    /// Takes back all that the host has set on a bone.
    pub fn release_bone(&mut self, bone: impl Find<BoneId>) -> Result<(), Error> {
        self.skeleton.overrides.release_bone(self.document.find(bone)?);
        Ok(())
    }

    /// Takes back the colours and the attachment that the host has set on a slot.
    pub fn release_slot(&mut self, slot: impl Find<SlotId>) -> Result<(), Error> {
        self.skeleton.overrides.release_slot(self.document.find(slot)?);
        Ok(())
    }

    /// Gives every bone and slot back to the animations, from the host and from scripts alike.
    pub fn release_all(&mut self) {
        self.skeleton.overrides.release_all();
        self.machine.iter_mut().for_each(|machine| machine.release_script_overrides());
    }

    /// Replaces the template of whatever text a slot shows, at once. `None` brings the attachment's own back.
    ///
    /// `{name}` in it stands for an input, so double the braces of text that is not yours.
    pub fn set_text(&mut self, slot: impl Find<SlotId>, template: Option<&str>) -> Result<(), Error> {
        self.skeleton.set_text(self.document.find(slot)?, template);
        Ok(())
    }

    /// The name of the selected skin. With none, the default skin shows alone.
    pub fn skin(&self) -> Option<&str> {
        self.skeleton.skin().map(|skin| self.model().skins.name(skin).as_str())
    }

    /// Selects a skin, or none, and [refreshes](Self::refresh).
    pub fn set_skin(&mut self, name: Option<&str>) -> Result<(), Error> {
        self.set_skin_next_frame(name)?;
        self.refresh();
        Ok(())
    }

    /// Selects a skin without the extra frame. The bones that it brings in are placed by the next one.
    pub fn set_skin_next_frame(&mut self, name: Option<&str>) -> Result<(), Error> {
        let skin = name.map(|name| find(&self.model().skins, "skin", name, the_document)).transpose()?;
        self.skeleton.set_skin(skin);
        Ok(())
    }

    /// Moves the whole skeleton within skeleton space.
    ///
    /// Physics and particles feel that, and the pointer and bounding boxes follow. To move only the picture, use a
    /// [`Placement`](crate::Placement).
    pub fn set_position(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let [a, b, c, d, ..] = self.skeleton.root().to_array();
        self.skeleton.set_root(Transform::from_array([a, b, c, d, finite("x", x)?, finite("y", y)?]));
        Ok(())
    }

    /// Scales the whole skeleton within skeleton space, as a parent of its root would.
    ///
    /// That is no true mirror: IK bends keep their side, and bones that do not inherit are left as they are. For one,
    /// use a [`Placement`](crate::Placement).
    pub fn set_scale(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let [position_x, position_y] = self.skeleton.root().position();
        let scale = [finite("the x scale", x)?, 0.0, 0.0, finite("the y scale", y)?, position_x, position_y];
        self.skeleton.set_root(Transform::from_array(scale));
        Ok(())
    }

    /// Makes the next frame start physics at rest, as after a teleport.
    pub fn reset_physics(&mut self) {
        self.skeleton.reset_physics();
    }
}

/// # Particles
impl Player {
    /// Releases particles from a slot's emitter in the next frame, even if it is off.
    pub fn emit_particles(&mut self, slot: impl Find<SlotId>, count: u32) -> Result<(), Error> {
        self.skeleton.request_particles(self.emitter(slot)?, count.into());
        Ok(())
    }

    /// Switches a slot's emitter on or off, over any timeline, for the life of the state machine.
    ///
    /// Switching on also [restarts](Self::restart_emitter) it.
    pub fn set_emitting(&mut self, slot: impl Find<SlotId>, emitting: bool) -> Result<(), Error> {
        let emitter = self.emitter(slot)?;
        let (machine, stage) = self.staged_machine()?;
        machine.switch_emitter(emitter, emitting, stage);
        Ok(())
    }

    /// Starts the cycle of a slot's emitter again, so that its bursts replay. Living particles stay.
    pub fn restart_emitter(&mut self, slot: impl Find<SlotId>) -> Result<(), Error> {
        self.skeleton.restart_emitter(self.emitter(slot)?);
        Ok(())
    }

    /// Discards every particle, and starts every emitter afresh.
    pub fn reset_particles(&mut self) {
        self.skeleton.reset_particles();
    }

    fn emitter(&self, slot: impl Find<SlotId>) -> Result<EmitterId, Error> {
        let (slots, slot) = (&self.model().slots, self.document.find(slot)?);
        slots[slot].emitter.ok_or_else(|| {
            let known = slots.entries().filter(|(_, slot)| slot.emitter.is_some()).map(|(id, _)| slots.name(id));
            Error::unknown("emitter", slots.name(slot), the_document(), known)
        })
    }
}

fn finite_color(color: Color) -> Result<Color, Error> {
    <[f64; 4]>::from(color).into_iter().try_for_each(|channel| finite("a colour's channel", channel).map(drop))?;
    Ok(color)
}
