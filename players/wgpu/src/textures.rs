//! Images, as bind groups.

use std::collections::HashMap;

use ossein::draw::{Filter, Sampling, Wrap};
use ossein_assets::Image;

#[derive(Debug)]
pub(crate) struct Uploader {
    device: wgpu::Device,
    queue: wgpu::Queue,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    pub layout: wgpu::BindGroupLayout,
    pub textures_created: u64,
}

impl Uploader {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = [entry(0, texture), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))];
        let layout = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("ossein"), entries: &entries });
        Self { device: device.clone(), queue: queue.clone(), samplers: HashMap::new(), layout, textures_created: 0 }
    }

    pub(crate) fn white(&mut self) -> wgpu::BindGroup {
        self.create([1, 1], &[&[[255; 4]]], Sampling::default())
    }

    /// Uploads an image with its mip levels. One that is too large for the device is halved until it fits.
    pub(crate) fn upload(&mut self, levels: &[Image], sampling: Sampling) -> wgpu::BindGroup {
        let limit = self.device.limits().max_texture_dimension_2d;
        let levels = Image::levels_within(levels, limit);
        match levels.first() {
            Some(first) => self.create(first.size(), &levels.iter().map(Image::pixels).collect::<Vec<_>>(), sampling),
            None => self.white(),
        }
    }

    fn create(&mut self, [width, height]: [u32; 2], levels: &[&[[u8; 4]]], sampling: Sampling) -> wgpu::BindGroup {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("ossein"),
            size,
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        self.textures_created += 1;
        for (pixels, mip_level) in levels.iter().zip(0..) {
            let size = size.mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let place = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
            self.queue.write_texture(place, pixels.as_flattened(), rows, size);
        }

        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let sampler = self.samplers.entry(sampling).or_insert_with(|| self.device.create_sampler(&describe(sampling)));
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
        ];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("ossein"),
            layout: &self.layout,
            entries: &entries,
        })
    }
}

fn describe(sampling: Sampling) -> wgpu::SamplerDescriptor<'static> {
    let [address_mode_u, address_mode_v] = [sampling.wrap_u, sampling.wrap_v].map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
    });
    let [min_filter, mag_filter] = [sampling.min, sampling.mag].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
    let mipmap_filter = match sampling.mipmap {
        Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
        Some(Filter::Nearest) | None => wgpu::MipmapFilterMode::Nearest,
    };
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        min_filter,
        mag_filter,
        mipmap_filter,
        ..Default::default()
    }
}
