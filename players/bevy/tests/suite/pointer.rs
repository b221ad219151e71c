//! From a window's events, through Bevy's picking, to listeners and to what lies behind them.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};
use ossein_tests::{Draft, square};
use serde_json::json;

use crate::game::{Extra, Game};

#[derive(Deref, DerefMut)]
struct Desk {
    #[deref]
    game: Game,
    window: Entity,
}

#[derive(Component)]
struct Clicked;

impl Desk {
    fn new() -> Self {
        let mut game = Game::new(Extra::Nothing);
        game.world_mut().spawn(Camera2d);
        game.add_observer(|click: On<Pointer<Click>>, mut commands: Commands| {
            commands.entity(click.entity).insert(Clicked);
        });
        let window = game.world_mut().query_filtered::<Entity, With<PrimaryWindow>>().single(game.world()).unwrap();
        Self { game, window }
    }

    /// A square of 20 units that reports what the pointer does.
    fn pad(&mut self, x: f32, z: f32) -> Entity {
        let pad = Draft::default().slot("pad", square());
        let pad =
            self.load_draft(&["enter", "exit", "click"].iter().fold(pad, |pad, event| pad.reporter("pad", event)));
        self.start((pad, Transform::from_xyz(x, 0.0, z)))
    }

    fn sprite(&mut self, side: f32, x: f32, z: f32) -> Entity {
        let sprite = Sprite::from_color(Color::WHITE, Vec2::splat(side));
        let entity = self.world_mut().spawn((sprite, Pickable::default(), Transform::from_xyz(x, 0.0, z))).id();
        self.update();
        entity
    }

    fn send(&mut self, event: impl Into<WindowEvent>) {
        self.world_mut().write_message(event.into());
        self.update();
    }

    /// To a point of the world, whose origin is in the middle of the window.
    fn move_to(&mut self, x: f32, y: f32) {
        self.send(CursorMoved { window: self.window, position: Vec2::new(640.0 + x, 360.0 - y), delta: None });
    }

    fn button(&mut self, button: MouseButton, state: ButtonState) {
        self.send(MouseButtonInput { button, state, window: self.window });
    }

    fn click(&mut self, x: f32, y: f32) {
        self.move_to(x, y);
        self.button(MouseButton::Left, ButtonState::Pressed);
        self.button(MouseButton::Left, ButtonState::Released);
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, x: f32) {
        let touch = TouchInput { phase, position: Vec2::new(640.0 + x, 360.0), window: self.window, force: None, id };
        self.world_mut().write_message(touch);
        self.send(touch);
    }
}

#[test]
fn a_click_reaches_a_listener_through_the_transform_and_a_miss_falls_through() {
    let mut desk = Desk::new();
    let backdrop = desk.sprite(2000.0, 0.0, -1.0);
    // The button is 256 by 100. Halved and turned, it is 50 by 128.
    let turned = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let button = (
        desk.load("button.obone"),
        Transform::from_xyz(200.0, 0.0, 0.0).with_rotation(turned).with_scale(Vec3::splat(0.5)),
    );
    let button = desk.start(button);

    desk.click(200.0, 55.0);
    assert!(desk.heard(button).contains(&"pressed".into()));
    assert_eq!([button, backdrop].map(|entity| desk.has::<Clicked>(entity)), [true, false]);

    desk.click(255.0, 0.0);
    assert!(!desk.heard(button).contains(&"pressed".into()));
    assert!(desk.has::<Clicked>(backdrop));
    assert_eq!(desk.player(button).slot("label").unwrap().text().as_deref(), Some("1 click"));
}

#[test]
fn only_the_front_one_gets_the_pointer() {
    let mut desk = Desk::new();
    let [front, back, ignored, hidden, earlier, later] =
        [(0.0, 1.0), (5.0, 0.0), (0.0, 2.0), (0.0, 3.0), (100.0, 0.0), (100.0, 0.0)].map(|(x, z)| desk.pad(x, z));
    desk.insert(ignored, Pickable::IGNORE);
    desk.insert(hidden, Visibility::Hidden);
    let cover = desk.sprite(4.0, -7.0, 9.0);

    desk.click(0.0, 0.0);
    assert_eq!(desk.heard(front), ["enter", "click"]);
    desk.click(-7.0, 0.0);
    assert_eq!((desk.heard(front), desk.has::<Clicked>(cover)), (vec!["exit".into()], true));
    desk.click(100.0, 0.0);
    assert_eq!(desk.heard(later), ["enter", "click"]);
    assert_eq!([back, ignored, hidden, earlier].map(|entity| desk.heard(entity).len()), [0; 4]);
}

#[test]
fn hovering_ends_when_the_entity_moves_away_or_the_mouse_leaves_the_window() {
    let mut desk = Desk::new();
    let pad = desk.pad(0.0, 0.0);
    desk.move_to(0.0, 0.0);
    for x in [50.0, 0.0] {
        desk.insert(pad, Transform::from_xyz(x, 0.0, 0.0));
        desk.frames(2);
    }
    desk.button(MouseButton::Right, ButtonState::Pressed);
    desk.button(MouseButton::Right, ButtonState::Released);
    let window = desk.window;
    desk.send(CursorLeft { window });
    assert_eq!(desk.heard(pad), ["enter", "exit", "enter", "exit"]);
}

#[test]
fn with_no_slot_a_release_is_heard_wherever_nothing_is_in_front_and_a_press_only_on_the_artboard() {
    let mut desk = Desk::new();
    let watch = |draft: Draft, event| {
        draft.push("events", json!({"name": event})).listener(
            None,
            event,
            json!([{"type": "reportEvent", "event": event}]),
        )
    };
    let panel = Draft::default().set("width", 100).set("height", 100).set("originX", 50).set("originY", 50);
    let panel = desk.load_draft(&["down", "up"].into_iter().fold(panel, watch));
    let panel = desk.start(panel);
    let behind = desk.sprite(300.0, 0.0, -1.0);
    desk.sprite(20.0, 200.0, 1.0);
    for (x, heard, falls_through) in [(40.0, &["down", "up"][..], false), (200.0, &[], false), (60.0, &["up"], true)] {
        desk.click(x, 0.0);
        assert_eq!(desk.heard(panel), heard, "at {x}");
        assert_eq!(desk.has::<Clicked>(behind), falls_through, "at {x}");
    }
}

#[test]
fn turning_picking_off_takes_the_pointer_away() {
    let mut desk = Desk::new();
    let pad = desk.pad(0.0, 0.0);
    desk.move_to(0.0, 0.0);
    desk.world_mut().resource_mut::<bevy::picking::PickingSettings>().is_enabled = false;
    desk.click(1.0, 0.0);
    assert_eq!(desk.heard(pad), ["enter", "exit"]);
}

#[test]
fn pickable_makes_the_picture_count_where_there_is_no_listener() {
    let mut desk = Desk::new();
    let disc = desk.load_draft(
        &Draft::default().slot("disc", json!({"type": "shape", "shape": "ellipse", "width": 40, "height": 40})),
    );
    let disc = desk.start(disc);
    desk.click(0.0, 5.0);
    desk.insert(disc, Pickable::default());
    desk.click(18.0, 18.0);
    assert!(!desk.has::<Clicked>(disc));
    desk.click(0.0, 5.0);
    assert!(desk.has::<Clicked>(disc));
}

#[test]
fn each_finger_is_a_pointer_and_a_cancelled_one_does_not_click() {
    let mut desk = Desk::new();
    let [one, other] = [0.0, 100.0].map(|x| desk.pad(x, 0.0));
    desk.touch(0, TouchPhase::Started, 0.0);
    desk.touch(1, TouchPhase::Started, 100.0);
    desk.touch(0, TouchPhase::Ended, 0.0);
    desk.touch(1, TouchPhase::Canceled, 100.0);
    assert_eq!(desk.heard(one), ["enter", "click", "exit"]);
    assert_eq!(desk.heard(other), ["enter", "exit"]);
}

#[test]
fn a_drag_goes_on_under_a_sprite_and_outside_the_window() {
    let mut desk = Desk::new();
    let slider = desk.load("slider.obone");
    let slider = desk.start(slider);
    desk.sprite(200.0, -400.0, 1.0);
    let [x, y] = desk.player(slider).bone("knob").unwrap().world().position().map(|number| number as f32);
    desk.move_to(x, y);
    desk.button(MouseButton::Left, ButtonState::Pressed);
    for (x, volume) in [(-400.0, 0.0), (900.0, 100.0)] {
        desk.move_to(x, y);
        assert_eq!(desk.player(slider).input("volume").unwrap(), &volume.into());
    }
    desk.button(MouseButton::Left, ButtonState::Released);
    desk.move_to(-200.0, y);
    assert_eq!(desk.player(slider).input("volume").unwrap(), &100.0.into());
}
