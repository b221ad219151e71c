//! The uniform that takes pixels to clip space.

#[derive(Debug)]
pub(crate) struct Projection {
    pub layout: wgpu::BindGroupLayout,
    buffer: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
    viewport: [u32; 2],
}

impl Projection {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let label = Some("ossein");
        let (has_dynamic_offset, min_binding_size) = (false, None);
        let ty =
            wgpu::BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset, min_binding_size };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let (size, usage) = (size_of::<[f32; 4]>() as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &layout, entries });
        Self { layout, buffer, bind_group, viewport: [0; 2] }
    }

    pub(crate) fn set(&mut self, queue: &wgpu::Queue, viewport: [u32; 2]) {
        if std::mem::replace(&mut self.viewport, viewport) != viewport {
            let [width, height] = viewport.map(|side| side as f32);
            queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&[2.0 / width, -2.0 / height, -1.0, 1.0]));
        }
    }
}
