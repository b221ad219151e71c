//! A GPU buffer that is refilled every frame.

const ALIGNMENT: usize = wgpu::COPY_BUFFER_ALIGNMENT as usize;

/// So large that most scenes never grow it.
const FIRST_BYTES: u64 = 256 << 10;

#[derive(Debug)]
pub(crate) struct Stream {
    pub buffer: wgpu::Buffer,
    pub buffers_created: u64,
}

impl Stream {
    pub(crate) fn new(device: &wgpu::Device, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: create(device, usage | wgpu::BufferUsages::COPY_DST, FIRST_BYTES), buffers_created: 1 }
    }

    /// Writes the parts one after another, each from a multiple of four bytes. False if the device cannot hold them.
    #[must_use]
    pub(crate) fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, parts: &[&[u8]]) -> bool {
        let padded = |part: &[u8]| part.len().next_multiple_of(ALIGNMENT);
        let bytes = parts.iter().map(|part| padded(part) as u64).sum::<u64>();
        if bytes > self.buffer.size() {
            let limit = device.limits().max_buffer_size;
            if bytes > limit {
                return false;
            }
            self.buffer = create(device, self.buffer.usage(), bytes.next_power_of_two().min(limit));
            self.buffers_created += 1;
        }
        let view = wgpu::BufferSize::new(bytes).and_then(|bytes| queue.write_buffer_with(&self.buffer, 0, bytes));
        if let Some(mut view) = view {
            let mut start = 0;
            for part in parts {
                view.slice(start..start + part.len()).copy_from_slice(part);
                start += padded(part);
            }
        }
        true
    }
}

fn create(device: &wgpu::Device, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some("ossein"), size, usage, mapped_at_creation: false })
}
