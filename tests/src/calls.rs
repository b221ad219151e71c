//! Random calls of a player.

use ossein::audio::VoiceId;
use ossein::{BoneProperty, CatchUp, Document, InputKind, Player, RootAxes, Snapshot, Transform, Value};

use crate::Dice;

const AWKWARD_TEXTS: [&str; 8] =
    ["", " two  words ", "#1", "\"'\\", "a\r\nb\t\u{1b}\0", "{level} é\u{301}", "true", "times"];

/// Defines `CALLS`, the names of a player's methods, and `call`, which calls one with random arguments.
macro_rules! calls {
    (|$player:ident, $dice:ident, $document:ident| $($method:ident($($argument:expr),*);)*) => {
        /// Every method that changes a player.
        pub const CALLS: &[&str] = &[$(stringify!($method)),*];

        /// Calls one of the [`CALLS`] with random arguments. An error is as good as a success.
        pub fn call(method: &str, $player: &mut Player, $dice: &mut Dice) {
            let $document = &$player.document().clone();
            match method {
                $(stringify!($method) => _ = $player.$method($($argument),*),)*
                _ => panic!("{method}"),
            }
        }
    };
}

fn slot<'a>(dice: &mut Dice, document: &'a Document) -> &'a str {
    dice.pick(document.slots().map(|slot| slot.name()))
}

fn animation<'a>(dice: &mut Dice, document: &'a Document) -> &'a str {
    dice.pick(document.animations().map(|animation| animation.name))
}

fn input<'a>(dice: &mut Dice, document: &'a Document, kinds: &[InputKind]) -> &'a str {
    let inputs = document.machines().flat_map(|machine| machine.inputs());
    dice.pick(inputs.filter(|input| kinds.contains(&input.kind)).map(|input| input.name))
}

fn value(dice: &mut Dice) -> Value {
    let values = [dice.around(1.0).into(), dice.flag().into(), dice.pick(AWKWARD_TEXTS).into(), Value::Null];
    dice.pick(values)
}

/// Of a player that has just started.
fn snapshot(dice: &mut Dice, document: &Document) -> Snapshot {
    let mut player = Player::new(document).unwrap();
    player.advance(dice.share());
    player.save()
}

calls! { |player, dice, document|
    advance(dice.around(0.1));
    advance_in_stages(dice.around(0.1), |_| {});
    refresh();
    save();
    save_into(&mut Snapshot::default());
    set_speed(0.5 + dice.around(1.0).abs());
    set(input(dice, document, &[InputKind::Bool, InputKind::Number, InputKind::Text, InputKind::Trigger]), value(dice));
    fire(input(dice, document, &[InputKind::Trigger]));
    play_over(animation(dice, document), dice.options());
    finish_fades();
    pointer_down(dice.around(60.0), dice.around(100.0));
    pointer_up(dice.around(60.0), dice.around(100.0));
    pointer_move(dice.around(150.0), dice.around(150.0));
    pointer_leave();
    pointer_cancel();
    pointer(dice.pick([1, 2, u64::MAX]), dice.pointer_event());
    activate(dice.pick(document.machines().flat_map(|machine| machine.listeners()).map(|listener| listener.name)));
    set_muted(dice.pick(["master", "sfx"]), dice.flag());
    fade_voice(VoiceId::from_number(dice.below(12) as u64), dice.share(), dice.around(1.0));
    stop_voice(VoiceId::from_number(dice.below(12) as u64), dice.pick([None, Some(0.25)]));
    set_bone(dice.pick(document.bones()), BoneProperty::ALL[dice.below(7)], dice.around(2.0));
    set_slot_color(slot(dice, document), dice.color());
    set_slot_dark_color(slot(dice, document), dice.color());
    set_attachment(slot(dice, document), dice.flag().then(|| slot(dice, document)));
    release_bone(dice.pick(document.bones()));
    release_slot(slot(dice, document));
    release_all();
    set_text(dice.pick(document.texts()).0, dice.flag().then(|| dice.pick(AWKWARD_TEXTS)));
    set_skins(document.skins().filter(|_| dice.flag()));
    emit_particles(slot(dice, document), dice.below(9) as u32);
    set_emitting(slot(dice, document), dice.flag());
    restart_emitter(slot(dice, document));
    reset_particles();
    set_position(dice.around(9.0), dice.around(9.0));
    set_scale(1.0 + dice.around(0.5), 1.0 + dice.around(0.5));
    teleport(dice.around(9.0), dice.around(9.0));
    carry_physics(Transform::from_translation(dice.around(9.0), dice.around(9.0)));
    set_forces([dice.around(1.0), dice.around(1.0)], [dice.around(1.0), dice.around(1.0)]);
    reset_physics();
    set_track_speed(dice.below(2), dice.around(2.0));
    set_track_alpha(dice.below(2), dice.share());
    clear_track(dice.below(2));
    set_default_fade(dice.share());
    seek(dice.around(1.0));
    catch_up(dice.around(0.2), CatchUp::new().step(dice.around(0.1)).max_steps(dice.below(9) as u32).silent(dice.flag()));
    set_root_motion(dice.pick(document.bones()), [RootAxes::X, RootAxes::Y, RootAxes::Both][dice.below(3)]);
    release_root_motion();
    // From here on, they stop or restart the machine.
    use_machine(dice.pick(document.machines().map(|machine| machine.name())));
    stop();
    restore(snapshot(dice, document));
    play(animation(dice, document));
    play_with(animation(dice, document), dice.options());
    queue(animation(dice, document), dice.options());
    fade_out(dice.below(2), dice.share());
    queue_fade_out(dice.below(2), dice.share(), dice.around(1.0));
}
