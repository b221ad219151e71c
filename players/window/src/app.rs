//! The event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ossein::{DrawBuffer, Placement, Transform};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{MouseButton, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::screen::{Frame, Screen};
use crate::show::Show;
use crate::stage::Stage;
use crate::{ViewError, panel};

/// In points.
const FIRST_STAGE_SIZE: [f32; 2] = [800.0, 640.0];

/// Holds the rate down where presenting does not wait for the display, as in a hidden window.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// After a stall, the document carries on from where it was.
const LONGEST_STEP: Duration = Duration::from_millis(100);

const WATCH_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) fn run(show: Show<'_>) -> Result<(), ViewError> {
    let event_loop = EventLoop::new().map_err(no_window)?;
    let mut app = App { show, desk: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(no_window)?;
    app.outcome
}

/// winit starts its messages with a place in its own source.
fn no_window(error: impl ToString) -> ViewError {
    let message = error.to_string();
    let reason = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map(|(_, reason)| reason);
    ViewError::Window(reason.unwrap_or(&message).trim_end_matches('.').into())
}

struct App<'a> {
    show: Show<'a>,
    desk: Option<Desk>,
    outcome: Result<(), ViewError>,
}

/// What exists only while there is a window.
struct Desk {
    screen: Screen,
    window: Arc<Window>,
    gui: egui_winit::State,
    stage: Stage,
    is_button_down: bool,
    buffer: DrawBuffer,
    last_frame: Instant,
    last_watch: Instant,
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.desk.is_some() {
            return;
        }
        match Desk::open(event_loop, &self.show) {
            Ok(desk) => {
                self.desk = Some(desk);
                self.show.open_sound_device();
            }
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(desk)) = (cause, &self.desk) {
            event_loop.set_control_flow(ControlFlow::Wait);
            desk.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(desk) = &mut self.desk else { return };
        match event {
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                desk.is_button_down = state.is_pressed()
            }
            WindowEvent::Focused(false) => desk.is_button_down = false,
            _ => {}
        }
        match event {
            // The system goes on reporting a pressed pointer, but egui drops the release of one that it knows has left.
            WindowEvent::CursorLeft { .. } if desk.is_button_down => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                desk.frame(&mut self.show);
                event_loop.set_control_flow(ControlFlow::WaitUntil(desk.last_frame + SHORTEST_FRAME));
            }
            _ => _ = desk.gui.on_window_event(&desk.window, &event),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.desk = None;
    }
}

impl Desk {
    fn open(event_loop: &ActiveEventLoop, show: &Show<'_>) -> Result<Self, ViewError> {
        let title = format!("{} – Ossein", show.options.path.file_name().unwrap_or_default().display());
        let size = LogicalSize::new(FIRST_STAGE_SIZE[0] + panel::WIDTH, FIRST_STAGE_SIZE[1]);
        let attributes = Window::default_attributes().with_title(title).with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let screen = Screen::new(window.clone(), event_loop.owned_display_handle())?;

        let context = egui::Context::default();
        panel::set_style(&context);
        let gui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, None);
        window.request_redraw();
        let now = Instant::now();
        Ok(Self {
            screen,
            window,
            gui,
            stage: Stage::FITTED,
            is_button_down: false,
            buffer: DrawBuffer::new(),
            last_frame: now,
            last_watch: now,
        })
    }

    fn frame(&mut self, show: &mut Show<'_>) {
        let now = Instant::now();
        if now - self.last_watch >= WATCH_INTERVAL {
            self.last_watch = now;
            show.reload_if_changed();
        }

        let (context, mut to_pixels) = (self.gui.egui_ctx().clone(), Transform::IDENTITY);
        let output = context.run_ui(self.gui.take_egui_input(&self.window), |ui| {
            panel::show(ui, show, &mut self.stage);
            to_pixels = self.stage.show(ui, &mut show.player);
        });
        self.gui.handle_platform_output(&self.window, output.platform_output);
        show.run_for((now - std::mem::replace(&mut self.last_frame, now)).min(LONGEST_STEP).as_secs_f64());

        self.buffer.clear();
        show.player.draw_into(&mut self.buffer, Placement::new(to_pixels));
        let frame = Frame {
            size: self.window.inner_size().into(),
            background: show.player.document().artboard().background,
            artwork: &show.artwork,
            buffer: &self.buffer,
            panel: &context.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
        };
        self.screen.present(&frame, output.textures_delta);
    }
}
