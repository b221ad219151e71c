//! A render pass like a game's, and its pixels read back.

use std::sync::LazyLock;

use ossein::{Color, DrawBuffer};
use ossein_wgpu::{Artwork, Renderer, Target};
use wgpu::TextureFormat;

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("these tests need a GPU, or Mesa's software Vulkan (mesa-vulkan-drivers and libvulkan1 on Debian)");
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

pub(crate) struct Offscreen {
    pub renderer: Renderer,
    side: u32,
    multisampled: Option<wgpu::TextureView>,
    depth_stencil: Option<wgpu::TextureView>,
    result: wgpu::TextureView,
}

impl Offscreen {
    /// The side must be a multiple of 64.
    pub(crate) fn new(side: u32, color: TextureFormat, samples: u32, depth_stencil: Option<TextureFormat>) -> Self {
        let (device, queue) = &*GPU;
        let attachment = |format, sample_count, usage| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let target = depth_stencil.into_iter().fold(Target::new(color).samples(samples), Target::depth_stencil);
        Self {
            renderer: Renderer::new(device, queue, target),
            side,
            multisampled: (samples > 1).then(|| attachment(color, samples, wgpu::TextureUsages::empty())),
            depth_stencil: depth_stencil.map(|format| attachment(format, samples, wgpu::TextureUsages::empty())),
            result: attachment(color, 1, wgpu::TextureUsages::COPY_SRC),
        }
    }

    pub(crate) fn with(mut self, artwork: &Artwork) -> Self {
        self.renderer.add(artwork);
        self
    }

    /// The background must be opaque.
    pub(crate) fn draw(&mut self, buffer: &DrawBuffer, background: Option<Color>) -> Vec<[u8; 4]> {
        let (device, queue) = &*GPU;
        self.renderer.prepare(buffer, [self.side; 2]);

        fn cleared<V>(value: V) -> wgpu::Operations<V> {
            wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
        }
        let [r, g, b, a] = background.map_or([0.0; 4], |Color { r, g, b, a }| [r, g, b, a].map(f64::from));
        let clear = wgpu::Color { r, g, b, a };
        let mut encoder = device.create_command_encoder(&Default::default());
        self.renderer.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.result),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| &self.result),
                ops: cleared(clear),
            })],
            // Neither a depth that hides everything nor the game's own bits of the stencil may matter.
            depth_stencil_attachment: self.depth_stencil.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: view.texture().format().has_depth_aspect().then(|| cleared(0.0)),
                stencil_ops: view.texture().format().has_stencil_aspect().then(|| cleared(0x55)),
            }),
            ..Default::default()
        }));

        let copy = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * self.side * self.side),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * self.side), ..Default::default() };
        let texture = self.result.texture();
        let destination = wgpu::TexelCopyBufferInfo { buffer: &copy, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);

        // Another test's poll may be the one that maps it.
        let (sender, mapped) = std::sync::mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();
        copy.get_mapped_range(..).unwrap().as_chunks().0.into()
    }
}
