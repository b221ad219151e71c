//! The part of the window that shows the document, and takes the pointer for it.

use egui::{CursorIcon, Event, PointerButton, Pos2, Sense, Ui, Vec2};
use ossein::{Fit, Hover, Player, Transform};

pub(crate) struct Stage {
    /// 1 fits the artboard.
    zoom: f32,
    pan: Vec2,
    has_pointer: bool,
    is_pressed: bool,
}

impl Stage {
    pub(crate) const FITTED: Self = Self { zoom: 1.0, pan: Vec2::ZERO, has_pointer: false, is_pressed: false };

    pub(crate) fn fit(&mut self) {
        (self.zoom, self.pan) = (1.0, Vec2::ZERO);
    }

    /// Takes all the room that is left. Returns the transform from skeleton space to the window's pixels.
    pub(crate) fn show(&mut self, ui: &mut Ui, player: &mut Player) -> Transform {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            self.pan += response.drag_delta();
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            let factor = (self.zoom * factor).clamp(0.02, 50.0) / self.zoom;
            // What is under the pointer stays there.
            self.pan += (self.pan - (pointer - area.center())) * (factor - 1.0);
            self.zoom *= factor;
        }

        let frame = egui::Rect::from_center_size(area.center() + self.pan, area.size() * self.zoom);
        let view = player.document().artboard().fit([frame.width(), frame.height()].map(f64::from), Fit::Contain);
        let to_skeleton =
            |point: Pos2| view.to_skeleton([point.x - frame.left(), point.y - frame.top()].map(f64::from));
        ui.input(|input| input.events.iter().for_each(|event| self.pass_on(event, area, to_skeleton, player)));
        let hover = response.hover_pos().map(to_skeleton).map(|[x, y]| player.hover_at(x, y));
        match hover {
            _ if player.is_dragging(0) => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
            Some(Hover::Draggable) => ui.ctx().set_cursor_icon(CursorIcon::Grab),
            Some(Hover::Clickable) => ui.ctx().set_cursor_icon(CursorIcon::PointingHand),
            _ => {}
        }

        let [a, b, c, d, x, y] = view.transform().to_array();
        let in_points = [a, b, c, d, x + f64::from(frame.left()), y + f64::from(frame.top())];
        Transform::from_array(in_points.map(|term| term * f64::from(ui.pixels_per_point())))
    }

    /// A press that began on the stage is followed until its release, wherever that is.
    fn pass_on(
        &mut self,
        event: &Event,
        area: egui::Rect,
        to_skeleton: impl Fn(Pos2) -> [f64; 2],
        player: &mut Player,
    ) {
        match *event {
            Event::PointerMoved(point) if self.is_pressed || area.contains(point) => {
                let [x, y] = to_skeleton(point);
                self.has_pointer = true;
                player.pointer_move(x, y);
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                let [x, y] = to_skeleton(pos);
                let was_pressed = std::mem::replace(&mut self.is_pressed, pressed && area.contains(pos));
                if self.is_pressed {
                    self.has_pointer = true;
                    player.pointer_down(x, y);
                } else if was_pressed {
                    player.pointer_up(x, y);
                    if !area.contains(pos) {
                        self.has_pointer = false;
                        player.pointer_leave();
                    }
                }
            }
            // No release will come after either of these.
            Event::WindowFocused(false) | Event::PointerGone if self.is_pressed => {
                (self.is_pressed, self.has_pointer) = (false, false);
                player.pointer_cancel();
            }
            Event::PointerMoved(_) | Event::PointerGone if self.has_pointer => {
                self.has_pointer = false;
                player.pointer_leave();
            }
            _ => {}
        }
    }
}
