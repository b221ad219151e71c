//! The calls on a player.

use ossein::{
    BoneProperty, CatchUp, Color, Document, MachineInfo, PlayOptions, Player, PlayerBuilder, PointerEvent, Role,
};

use crate::arguments::{flag, number, optional_number, optional_text, text, texts, value};
use crate::reply::{Reply, list, object};
use crate::{HAS_MACHINES, Refusal};

/// What holds a player.
#[cfg_attr(feature = "tools", expect(clippy::large_enum_variant, reason = "a shelf boxes it"))]
pub(crate) enum Seat {
    Plain(Player),
    #[cfg(feature = "tools")]
    Rehearsing(ossein_headless::Rehearsal),
}

impl Seat {
    pub(crate) fn start(document: &Document) -> Result<Self, Refusal> {
        Ok(Self::Plain(builder(document).build()?))
    }

    pub(crate) fn player(&self) -> &Player {
        match self {
            Self::Plain(player) => player,
            #[cfg(feature = "tools")]
            Self::Rehearsing(rehearsal) => rehearsal.player(),
        }
    }

    pub(crate) fn player_mut(&mut self) -> &mut Player {
        match self {
            Self::Plain(player) => player,
            #[cfg(feature = "tools")]
            Self::Rehearsing(rehearsal) => rehearsal.player_mut(),
        }
    }

    /// Questions come first, because a rehearsal counts any change as a step.
    pub(crate) fn call(&mut self, name: &str) -> Result<(), Refusal> {
        let player = self.player();
        match name {
            "input" | "set" | "fire" | "useMachine" | "activate" | "listenerBounds" | "setText" if !HAS_MACHINES => {
                return Err(Refusal("a Spine export has no state machine or texts; give it a document".into()));
            }
            "input" if HAS_MACHINES => player.input(&text())?.send(),
            "machine" => player.machine().send(),
            "states" => list(player.states().filter(|_| HAS_MACHINES), |each| [Some(each.layer), each.state].send()),
            "tracks" => list(player.tracks(), |track| {
                object! { track: track.number, animation: track.animation, time: track.time, loop: track.looping }
            }),
            "skins" => list(player.skins(), Reply::send),
            "text" => Some(player.slot(&text())?).filter(|_| HAS_MACHINES).and_then(|slot| slot.text()).send(),
            "bone" => player.bone(&text())?.world().to_array().send(),
            "isMuted" => player.is_muted(&text())?.send(),
            "controls" => controls(player),
            "hoverAt" => (if HAS_MACHINES { player.hover_at(number(), number()) as usize } else { 0 }).send(),
            "isDragging" => (HAS_MACHINES && player.is_dragging(number() as u64)).send(),
            "listenerBounds" if HAS_MACHINES => player.listener_bounds(&text())?.send(),
            "boundingBoxes" => list(player.bounding_boxes().iter(), |each| {
                object! {
                    slot: player.document().slot(each.slot).ok().map(|slot| slot.name()),
                    attachment: player.document().attachment(each.attachment).ok().map(|info| info.name),
                    polygon: each.polygon,
                }
            }),
            _ => change(self.player_mut(), name)?,
        }
        Ok(())
    }
}

fn change(player: &mut Player, name: &str) -> Result<(), Refusal> {
    match name {
        "notices" => player.notices().for_each(|notice| notice.send()),
        "set" if HAS_MACHINES => player.set(&text(), value())?,
        "fire" if HAS_MACHINES => player.fire(&text())?,
        "useMachine" if HAS_MACHINES => player.use_machine(&text())?,
        "pointer" => {
            let event = pointer_event();
            player.pointer(number() as u64, event).send();
        }
        "activate" if HAS_MACHINES => player.activate(&text())?,
        "finishFades" => player.finish_fades(),
        "catchUp" => player.catch_up(number(), CatchUp::new().max_steps(number() as _).silent(true)).send(),
        "play" => player.play_with(&text(), play_options())?,
        "queue" => player.queue(&text(), play_options())?,
        "fadeOut" => player.fade_out(number() as usize, number())?,
        "seek" => player.seek(number())?,
        "stop" => player.stop(),
        "setText" if HAS_MACHINES => player.set_text(&text(), optional_text().as_deref())?,
        "setSkins" => player.set_skins(texts().iter().map(String::as_str))?,
        "setMuted" => player.set_muted(&text(), flag())?,
        "setBone" => player.set_bone(&text(), bone_property()?, number())?,
        "releaseBone" => player.release_bone(&text())?,
        "setColor" => player.set_slot_color(&text(), color())?,
        "setAttachment" => player.set_attachment(&text(), optional_text().as_deref())?,
        "releaseSlot" => player.release_slot(&text())?,
        _ => return Err(Refusal(format!("this build has no call {name}"))),
    }
    Ok(())
}

pub(crate) fn builder(document: &Document) -> PlayerBuilder {
    let mut builder = Player::builder(document).scripts(flag());
    if let Some(machine) = optional_text() {
        builder = builder.machine(machine);
    }
    if let Some(animation) = optional_text() {
        builder = builder.animation(animation);
    }
    if flag() {
        builder = builder.stopped();
    }
    if let Some(seed) = optional_number() {
        builder = builder.seed(seed as u64);
    }
    while let Some(skin) = optional_text() {
        builder = builder.skin(skin);
    }
    while HAS_MACHINES && let Some(input) = optional_text() {
        builder = builder.input(input, value());
    }
    builder
}

fn controls(player: &Player) {
    let machine = player.machine().filter(|_| HAS_MACHINES);
    list(machine.map_or_else(Vec::new, MachineInfo::controls), |control| {
        let (input, range, step) = match control.role {
            Role::Switch { input } => (Some(input), [0.0; 2], None),
            Role::Slider { input, min, max, step } => (Some(input), [min, max], step),
            _ => (None, [0.0; 2], None),
        };
        object! {
            listener: control.listener,
            label: control.label,
            role: control.role.name(),
            input: input.and_then(|input| Some(machine?.input(input)?.name)),
            min: range[0],
            max: range[1],
            step: step,
        }
    });
}

fn pointer_event() -> PointerEvent {
    match text().as_str() {
        "down" => PointerEvent::Down([number(), number()]),
        "move" => PointerEvent::Move([number(), number()]),
        "up" => PointerEvent::Up([number(), number()]),
        "leave" => PointerEvent::Leave,
        _ => PointerEvent::Cancel,
    }
}

fn play_options() -> PlayOptions {
    let options = PlayOptions::new().track(number() as usize).looping(flag()).additive(flag()).reverse(flag());
    let options = options.delay(number()).speed(number()).alpha(number());
    optional_number().map_or(options, |seconds| options.fade(seconds))
}

fn color() -> Color {
    Color::new(number() as f32, number() as f32, number() as f32, number() as f32)
}

fn bone_property() -> Result<BoneProperty, Refusal> {
    let name = text();
    BoneProperty::ALL.into_iter().find(|each| each.name() == name).ok_or_else(|| {
        Refusal(format!("a bone has no \"{name}\"; give x, y, rotation, scaleX, scaleY, shearX or shearY"))
    })
}
