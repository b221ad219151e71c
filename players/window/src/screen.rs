//! The window's surface, and the two passes that fill it: the document, and then the panel.

use std::fmt::Display;
use std::sync::Arc;

use ossein::{Color, DrawBuffer};
use ossein_wgpu::{Artwork, Renderer, Target};
use wgpu::{CurrentSurfaceTexture, TextureFormat, TextureView};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::ViewError;

const SAMPLES: u32 = 4;
const STENCIL: TextureFormat = TextureFormat::Stencil8;

/// Behind a document that has no background.
const BACKDROP: Color = Color::new(0.31, 0.33, 0.36, 1.0);

pub(crate) struct Screen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The multisampled colour and stencil. `None` when the surface has to be configured.
    attachments: Option<[TextureView; 2]>,
    renderer: Renderer,
    artwork: Option<Artwork>,
    panel_renderer: egui_wgpu::Renderer,
}

/// All that one frame shows.
pub(crate) struct Frame<'a> {
    pub size: [u32; 2],
    pub background: Option<Color>,
    pub artwork: &'a Artwork,
    pub buffer: &'a DrawBuffer,
    pub panel: &'a [egui::ClippedPrimitive],
    pub pixels_per_point: f32,
}

impl Screen {
    pub(crate) fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self, ViewError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
        let surface = instance.create_surface(window).map_err(unusable)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(unusable)?;
        let description = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&description)).map_err(unusable)?;

        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| unusable("it has no format"))?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // Surfaces list sRGB first, but documents are made to blend in gamma space.
        let is_plain = |format: &TextureFormat| [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm].contains(format);
        let format =
            surface.get_capabilities(&adapter).formats.into_iter().find(is_plain).unwrap_or(configuration.format);
        configuration.format = format;

        let renderer = Renderer::new(&device, &queue, Target::new(format).samples(SAMPLES).depth_stencil(STENCIL));
        let panel_renderer = egui_wgpu::Renderer::new(&device, format, egui_wgpu::RendererOptions::default());
        Ok(Self { device, queue, surface, configuration, attachments: None, renderer, artwork: None, panel_renderer })
    }

    /// The panel's textures are brought up to date even if the window cannot be drawn just now.
    pub(crate) fn present(&mut self, frame: &Frame<'_>, mut textures: egui::TexturesDelta) {
        for (id, changes) in textures.set.drain() {
            changes.iter().for_each(|change| self.panel_renderer.update_texture(&self.device, &self.queue, id, change));
        }
        if self.artwork.as_ref() != Some(frame.artwork) {
            self.artwork.replace(frame.artwork.clone()).inspect(|old| self.renderer.remove(old));
            self.renderer.add(frame.artwork);
        }
        if let Some((output, attachments)) = self.acquire(frame.size) {
            self.draw(frame, &output.texture.create_view(&Default::default()), &attachments);
            self.queue.present(output);
        } else {
            // Uploads would otherwise pile up in the queue.
            self.queue.submit([]);
        }
        textures.free.drain().for_each(|id| self.panel_renderer.free_texture(&id));
    }

    fn acquire(&mut self, size: [u32; 2]) -> Option<(wgpu::SurfaceTexture, [TextureView; 2])> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if !size.iter().all(|side| (1..=limit).contains(side)) {
            return None;
        }
        if self.attachments.is_none() || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.device, &self.configuration);
            self.attachments = Some([self.configuration.format, STENCIL].map(|format| self.attachment(format, size)));
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(output) => Some(output).zip(self.attachments.clone()),
            CurrentSurfaceTexture::Suboptimal(output) => Some(output).zip(self.attachments.take()),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.attachments = None;
                None
            }
        }
    }

    fn attachment(&self, format: TextureFormat, [width, height]: [u32; 2]) -> TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: SAMPLES,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    fn draw(&mut self, frame: &Frame<'_>, output: &TextureView, [multisampled, stencil]: &[TextureView; 2]) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let background = frame.background.map_or(BACKDROP, |color| BACKDROP.mix(color, color.a.into()));
        let [r, g, b] = [background.r, background.g, background.b].map(f64::from);
        self.renderer.prepare(frame.buffer, frame.size);
        self.renderer.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled,
                depth_slice: None,
                resolve_target: Some(output),
                ops: cleared_and_discarded(wgpu::Color { r, g, b, a: 1.0 }),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: stencil,
                depth_ops: None,
                stencil_ops: Some(cleared_and_discarded(0)),
            }),
            ..Default::default()
        }));

        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: frame.size, pixels_per_point: frame.pixels_per_point };
        let uploads = self.panel_renderer.update_buffers(&self.device, &self.queue, &mut encoder, frame.panel, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let over_it = wgpu::RenderPassColorAttachment { view: output, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(over_it)], ..Default::default() };
        self.panel_renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), frame.panel, &screen);
        self.queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

fn cleared_and_discarded<V>(value: V) -> wgpu::Operations<V> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard }
}

fn unusable(reason: impl Display) -> ViewError {
    ViewError::Gpu(reason.to_string())
}
