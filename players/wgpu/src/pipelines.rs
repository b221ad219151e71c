//! What is drawn into, and a pipeline for each way of drawing into it.

use ossein::draw::{BlendMode, Vertex};
use wgpu::{BlendFactor, CompareFunction, StencilOperation, TextureFormat};

/// The one bit of the stencil that masks use, so that the host keeps the rest.
pub(crate) const MASK_BIT: u32 = 0x80;

/// The attachments of the render passes that a [`Renderer`](crate::Renderer) draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Target {
    color: TextureFormat,
    samples: u32,
    depth_stencil: Option<TextureFormat>,
}

impl Target {
    /// One colour attachment, with one sample and no depth or stencil.
    ///
    /// Editors blend in gamma space, so choose a format that is not sRGB to match them. With an sRGB format, opaque
    /// colours are still right, but translucent ones blend in linear light.
    pub fn new(color: TextureFormat) -> Self {
        Self { color, samples: 1, depth_stencil: None }
    }

    /// Sets the sample count. The edges of shapes and masks are smooth only with more than one.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Adds a depth or stencil attachment. Depth is neither tested nor written.
    ///
    /// Masks use a stencil's highest bit. It must be clear when they start, and they leave it clear.
    pub fn depth_stencil(self, format: TextureFormat) -> Self {
        Self { depth_stencil: Some(format), ..self }
    }

    /// Whether masks can be drawn. If not, what they hide is cut away on the CPU, which
    /// [`DrawBuffer::set_cut_to_masks`](ossein::DrawBuffer::set_cut_to_masks) does fastest.
    pub fn has_stencil(self) -> bool {
        self.depth_stencil.is_some_and(|format| format.has_stencil_aspect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pipeline {
    Plain(BlendMode),
    /// Only where the mask's bit equals the stencil reference.
    Masked(BlendMode),
    /// Sets the mask's bit to the stencil reference, and writes no colour.
    Stencil,
}

const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4, 3 => Unorm8x4],
};

impl Pipeline {
    pub(crate) fn all_for(target: Target) -> impl Iterator<Item = Self> {
        let modes = [BlendMode::Normal, BlendMode::Additive, BlendMode::Multiply, BlendMode::Screen];
        let with_stencil = modes.map(Self::Masked).into_iter().chain([Self::Stencil]);
        modes.map(Self::Plain).into_iter().chain(with_stencil.filter(move |_| target.has_stencil()))
    }

    pub(crate) fn create(
        self,
        device: &wgpu::Device,
        target: Target,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::RenderPipeline {
        let (blend, write_mask) = match self {
            Self::Plain(mode) | Self::Masked(mode) => (Some(blend_state(mode)), wgpu::ColorWrites::ALL),
            Self::Stencil => (None, wgpu::ColorWrites::empty()),
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("ossein"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(VERTEX_LAYOUT)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if target.color.is_srgb() { "linear_light" } else { "gamma" }),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { format: target.color, blend, write_mask })],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: target.depth_stencil.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: format.has_depth_aspect().then_some(false),
                depth_compare: format.has_depth_aspect().then_some(CompareFunction::Always),
                stencil: self.stencil_state(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    fn stencil_state(self) -> wgpu::StencilState {
        let (compare, pass_op, write_mask) = match self {
            Self::Plain(_) => return wgpu::StencilState::default(),
            Self::Masked(_) => (CompareFunction::Equal, StencilOperation::Keep, 0),
            Self::Stencil => (CompareFunction::Always, StencilOperation::Replace, MASK_BIT),
        };
        let face = wgpu::StencilFaceState { compare, pass_op, ..wgpu::StencilFaceState::IGNORE };
        wgpu::StencilState { front: face, back: face, read_mask: MASK_BIT, write_mask }
    }
}

fn blend_state(mode: BlendMode) -> wgpu::BlendState {
    let (src_factor, dst_factor) = match mode {
        BlendMode::Normal => (BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        BlendMode::Additive => (BlendFactor::One, BlendFactor::One),
        BlendMode::Multiply => (BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        BlendMode::Screen => (BlendFactor::One, BlendFactor::OneMinusSrc),
    };
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::BlendState { color: component, alpha: component }
}
