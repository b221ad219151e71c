//! The controls beside the stage.

use std::sync::Arc;

use egui::{Button, CollapsingHeader, Context, DragValue, FontFamily, Grid, Key, RichText, ScrollArea, TextEdit, Ui};
use ossein::{InputInfo, InputKind, Player, Value};

use crate::Start;
use crate::log::Log;
use crate::show::{STEP_SECONDS, Show};
use crate::stage::Stage;

/// In points.
pub(crate) const WIDTH: f32 = 280.0;

/// The panel uses the font that is already embedded.
pub(crate) fn set_style(context: &Context) {
    let mut fonts = egui::FontDefinitions::empty();
    fonts.font_data.insert("default".into(), Arc::new(egui::FontData::from_static(ossein_assets::DEFAULT_FONT[0])));
    fonts
        .families
        .extend([FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["default".into()])));
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
}

pub(crate) fn show(ui: &mut Ui, show: &mut Show<'_>, stage: &mut Stage) {
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(10);
    egui::Panel::right("panel").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| {
        transport(ui, show, stage);
        if let Some(error) = &show.reload_error {
            ui.colored_label(ui.visuals().error_fg_color, format!("Not reloaded: {error}"));
        }
        ui.separator();
        let controls = ScrollArea::vertical().id_salt("controls").max_height(ui.available_height() * 0.7);
        controls.auto_shrink([false, true]).show(ui, |ui| {
            inputs(ui, show);
            states(ui, &show.player);
            choices(ui, show);
        });
        ui.separator();
        log(ui, &show.log);
    });
}

fn transport(ui: &mut Ui, show: &mut Show<'_>, stage: &mut Stage) {
    let button = |ui: &mut Ui, label: &str, key: Key| {
        let is_typed = !ui.egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(key));
        ui.add(Button::new(label).min_size([46.0, 0.0].into())).on_hover_text(key.name()).clicked() || is_typed
    };
    ui.horizontal(|ui| {
        show.is_paused ^= button(ui, if show.is_paused { "Play" } else { "Pause" }, Key::Space);
        if button(ui, "Step", Key::ArrowRight) {
            show.is_paused = true;
            show.step(STEP_SECONDS);
        }
        if button(ui, "Restart", Key::R) {
            show.restart(show.options.start.clone());
        }
        if button(ui, "Fit", Key::F) {
            stage.fit();
        }
    });
    ui.horizontal(|ui| {
        if button(ui, "Save as scenario", Key::S) {
            show.save_recording();
        }
        ui.weak(format!("{:.2} s", show.seconds));
    });
}

/// Nothing, if it would be empty.
fn section(ui: &mut Ui, title: &str, entries: usize, contents: impl FnOnce(&mut Ui)) {
    if entries > 0 {
        CollapsingHeader::new(RichText::new(title).strong()).default_open(true).show(ui, contents);
    }
}

fn inputs(ui: &mut Ui, show: &mut Show<'_>) {
    let Some(machine) = show.player.machine() else { return };
    let mut edit = None;
    section(ui, "Inputs", machine.inputs().len(), |ui| {
        Grid::new("inputs").num_columns(2).show(ui, |ui| {
            for input in machine.inputs() {
                ui.label(input.name);
                let value = editor(ui, input, show.player.input(input.handle).unwrap_or(input.default));
                edit = value.map(|value| (input.handle, input.kind, value)).or(edit.take());
                ui.end_row();
            }
        });
    });
    let result = match edit {
        Some((trigger, InputKind::Trigger, _)) => show.player.fire(trigger),
        Some((input, _, value)) => show.player.set(input, value),
        None => Ok(()),
    };
    result.unwrap_or_else(|error| show.log.warn(error));
}

/// The new value, if the user gave one.
fn editor(ui: &mut Ui, input: InputInfo<'_>, value: &Value) -> Option<Value> {
    match input.kind {
        InputKind::Trigger => ui.button("Fire").clicked().then_some(Value::Bool(true)),
        InputKind::Bool => {
            let mut is_on = *value == Value::Bool(true);
            ui.checkbox(&mut is_on, "").changed().then_some(Value::Bool(is_on))
        }
        InputKind::Number => {
            let mut number = if let Value::Number(number) = value { *number } else { 0.0 };
            let speed = number.abs().max(1.0) / 100.0;
            ui.add(DragValue::new(&mut number).speed(speed)).changed().then_some(Value::Number(number))
        }
        InputKind::Text => {
            let mut text = if let Value::Text(text) = value { text.to_string() } else { String::new() };
            ui.add(TextEdit::singleline(&mut text)).changed().then(|| text.as_str().into())
        }
        _ => None,
    }
}

fn states(ui: &mut Ui, player: &Player) {
    section(ui, "States", player.states().count(), |ui| {
        Grid::new("states").num_columns(2).show(ui, |ui| {
            for layer in player.states() {
                ui.label(layer.layer);
                ui.strong(layer.state.unwrap_or("(none)"));
                ui.end_row();
            }
        });
    });
}

fn choices(ui: &mut Ui, show: &mut Show<'_>) {
    let document = show.player.document().clone();
    let running = show.player.machine().map(|machine| machine.name());
    let machine =
        choose(ui, "State machines", document.machines().map(|machine| machine.name()), |name| running == Some(name));
    let is_playing = |name: &str| show.player.tracks().any(|track| track.animation == Some(name));
    let animation = choose(ui, "Animations", document.animations().map(|animation| animation.name), is_playing);
    let skin = choose(ui, "Skins", document.skins(), |name| show.options.skins.iter().any(|worn| worn == name));

    if let Some(start) = machine.map(Start::Machine).or(animation.map(Start::Animation)) {
        show.restart(start);
    }
    if let Some(skin) = skin {
        show.toggle_skin(&skin);
    }
}

/// The name that was clicked.
fn choose<'a>(
    ui: &mut Ui,
    title: &str,
    names: impl ExactSizeIterator<Item = &'a str>,
    is_chosen: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut clicked = None;
    section(ui, title, names.len(), |ui| {
        ui.horizontal_wrapped(|ui| {
            for name in names {
                if ui.add(Button::new(name).selected(is_chosen(name))).clicked() {
                    clicked = Some(name.into());
                }
            }
        });
    });
    clicked
}

fn log(ui: &mut Ui, log: &Log<'_>) {
    ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        for line in &log.lines {
            let color = if line.is_fault { ui.visuals().warn_fg_color } else { ui.visuals().text_color() };
            ui.label(RichText::new(&line.text).size(11.0).color(color));
        }
    });
}
