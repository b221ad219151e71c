//! A document's images and texts, as bind groups.

use bevy::ecs::system::{SystemParam, SystemParamItem};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_asset::{PrepareAssetError, RenderAsset};
use bevy::render::render_resource::{
    AddressMode, BindGroup, BindGroupEntries, Extent3d, FilterMode, MipmapFilterMode, PipelineCache, SamplerDescriptor,
    TextureDataOrder, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use ossein::draw::{Filter, Sampling, TextBatch, TextureId, Vertex, Wrap};
use ossein_assets::{Image, TextId, TextQuad, Typesetter};

use super::pipeline::OsseinPipeline;
use crate::OsseinAsset;

pub(super) struct GpuArtwork {
    white: BindGroup,
    textures: HashMap<TextureId, BindGroup>,
    typesetter: Typesetter,
    texts: HashMap<TextId, BindGroup>,
}

impl RenderAsset for GpuArtwork {
    type SourceAsset = OsseinAsset;
    type Param = Uploader<'static>;

    fn prepare_asset(
        asset: OsseinAsset,
        _: AssetId<OsseinAsset>,
        uploader: &mut SystemParamItem<Self::Param>,
        _: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<OsseinAsset>> {
        // Textures that name one file share their pixels.
        let mut uploaded = HashMap::new();
        let textures = asset.artwork.textures().iter().map(|texture| {
            let (levels, sampling) = (texture.levels(), texture.sampling());
            let group =
                uploaded.entry((levels.as_ptr(), sampling)).or_insert_with(|| uploader.upload(levels, sampling));
            (texture.id(), group.clone())
        });
        let mut typesetter = Typesetter::new();
        typesetter.add(&asset.artwork);
        Ok(Self { textures: textures.collect(), white: uploader.upload(&[], default()), typesetter, texts: default() })
    }
}

impl GpuArtwork {
    pub(super) fn texture(&self, id: Option<TextureId>) -> &BindGroup {
        id.and_then(|id| self.textures.get(&id)).unwrap_or(&self.white)
    }

    pub(super) fn text(
        &mut self,
        text: &TextBatch<'_>,
        pixels_per_unit: f64,
        uploader: &Uploader<'_>,
    ) -> Option<(&BindGroup, [Vertex; 4])> {
        let TextQuad { id, image, vertices, .. } = self.typesetter.set(text, pixels_per_unit)?;
        Some((
            self.texts.entry(id).or_insert_with(|| uploader.upload(std::slice::from_ref(image), default())),
            vertices,
        ))
    }

    pub(super) fn forget_old_texts(&mut self) {
        self.typesetter.end_frame();
        self.texts.retain(|id, _| self.typesetter.keeps(*id));
    }
}

#[derive(SystemParam)]
pub(super) struct Uploader<'w> {
    pub device: Res<'w, RenderDevice>,
    pub queue: Res<'w, RenderQueue>,
    cache: Res<'w, PipelineCache>,
    pipeline: Res<'w, OsseinPipeline>,
}

impl Uploader<'_> {
    /// With no levels, it is opaque white.
    fn upload(&self, levels: &[Image], sampling: Sampling) -> BindGroup {
        let levels = Image::levels_within(levels, self.device.limits().max_texture_dimension_2d);
        let ([width, height], pixels) = match levels.first() {
            Some(first) => (first.size(), levels.iter().map(Image::pixels).collect::<Vec<_>>().concat()),
            None => ([1, 1], vec![[255; 4]]),
        };
        let description = TextureDescriptor {
            label: Some("ossein"),
            size: Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels.len().max(1) as u32,
            sample_count: 1,
            dimension: TextureDimension::D2,
            // Not sRGB: the editors filter and tint in gamma space.
            format: TextureFormat::Rgba8Unorm,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let (device, order) = (&self.device, TextureDataOrder::LayerMajor);
        let texture = device.create_texture_with_data(&self.queue, &description, order, pixels.as_flattened());
        let (view, sampler) = (texture.create_view(&default()), device.create_sampler(&sampler_for(sampling)));
        let layout = self.cache.get_bind_group_layout(&self.pipeline.texture_layout);
        device.create_bind_group("ossein", &layout, &BindGroupEntries::sequential((&view, &sampler)))
    }
}

fn sampler_for(Sampling { min, mag, mipmap, wrap_u, wrap_v, .. }: Sampling) -> SamplerDescriptor<'static> {
    let filter = |filter| if filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
    let address = |wrap| match wrap {
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::MirroredRepeat => AddressMode::MirrorRepeat,
    };
    SamplerDescriptor {
        address_mode_u: address(wrap_u),
        address_mode_v: address(wrap_v),
        min_filter: filter(min),
        mag_filter: filter(mag),
        mipmap_filter: if mipmap == Some(Filter::Linear) {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        ..default()
    }
}
