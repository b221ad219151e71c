//! A pipeline for each blend mode and each kind of camera.

use std::sync::Arc;

use bevy::asset::load_embedded_asset;
use bevy::mesh::{MeshVertexBufferLayout, MeshVertexBufferLayoutRef, VertexBufferLayout};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, BlendComponent, BlendFactor, BlendOperation, BlendState,
    RenderPipelineDescriptor, SamplerBindingType, ShaderStages, SpecializedMeshPipeline, SpecializedRenderPipeline,
    TextureSampleType, VertexFormat, VertexStepMode,
};
use bevy::sprite_render::{Mesh2dPipeline, Mesh2dPipelineKey};
use bytemuck::{Pod, Zeroable};
use ossein::draw::BlendMode;

/// In the order of their discriminants.
pub(super) const BLEND_MODES: [BlendMode; 4] =
    [BlendMode::Normal, BlendMode::Additive, BlendMode::Multiply, BlendMode::Screen];

/// Ossein's vertex, placed in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WorldVertex {
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub color: [u8; 4],
    pub dark: [u8; 4],
}

#[derive(Resource)]
pub(super) struct OsseinPipeline {
    meshes: Mesh2dPipeline,
    shader: Handle<Shader>,
    pub texture_layout: BindGroupLayoutDescriptor,
}

pub(super) fn create(mut commands: Commands, meshes: Res<Mesh2dPipeline>, server: Res<AssetServer>) {
    let entries = (texture_2d(TextureSampleType::Float { filterable: true }), sampler(SamplerBindingType::Filtering));
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
    commands.insert_resource(OsseinPipeline {
        meshes: meshes.clone(),
        shader: load_embedded_asset!(server.as_ref(), "ossein.wgsl"),
        texture_layout: BindGroupLayoutDescriptor::new("ossein", &entries),
    });
}

impl SpecializedRenderPipeline for OsseinPipeline {
    type Key = (Mesh2dPipelineKey, BlendMode);

    /// Starts from Bevy's pipeline for a translucent 2D mesh, which knows the camera's target, depth and tone mapping.
    fn specialize(&self, (view, blend): Self::Key) -> RenderPipelineDescriptor {
        let triangles = Mesh2dPipelineKey::from_primitive_topology_and_strip_index(default(), None);
        let no_attributes = MeshVertexBufferLayoutRef(Arc::new(MeshVertexBufferLayout::new(Vec::new(), default())));
        let pipeline = self.meshes.specialize(view | triangles | Mesh2dPipelineKey::BLEND_ALPHA, &no_attributes);
        let mut pipeline = pipeline.expect("a mesh with no attributes lacks none that it has");

        let (name, src_factor, dst_factor) = match blend {
            BlendMode::Normal => ("NORMAL", BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
            BlendMode::Additive => ("ADDITIVE", BlendFactor::One, BlendFactor::One),
            BlendMode::Multiply => ("MULTIPLY", BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
            BlendMode::Screen => ("SCREEN", BlendFactor::One, BlendFactor::OneMinusSrc),
        };
        let equation = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        let formats =
            [VertexFormat::Float32x3, VertexFormat::Float32x2, VertexFormat::Unorm8x4, VertexFormat::Unorm8x4];

        pipeline.label = Some("ossein".into());
        pipeline.layout = vec![self.meshes.view_layout.clone(), self.texture_layout.clone()];
        pipeline.vertex.shader = self.shader.clone();
        pipeline.vertex.buffers = vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, formats)];
        if let Some(fragment) = &mut pipeline.fragment {
            fragment.shader = self.shader.clone();
            fragment.shader_defs.push(name.into());
            for target in fragment.targets.iter_mut().flatten() {
                target.blend = Some(BlendState { color: equation, alpha: equation });
            }
        }
        pipeline
    }
}
