//! Plays a document with fixed inputs, and prints a hash of each frame's vertices and indices, to compare two machines.
//!
//! ```sh
//! cargo run -p ossein --example bits -- examples/knight.obone 300
//! ```

#![allow(clippy::print_stdout)]

use ossein::draw::Vertex;
use ossein::{Document, DrawBuffer, InputKind, Limits, Placement, Player, Transform};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (path, frames) = arguments.next().zip(arguments.next()).ok_or("give a document and a count of frames")?;
    let mut limits = Limits::default();
    limits.script_clock = None;
    let document = Document::loader().limits(limits).open(path)?;
    let (mut player, mut buffer) = (Player::new(&document)?, DrawBuffer::new());

    for frame in 0..frames.parse::<u32>()? {
        for input in document.machines().take(1).flat_map(|machine| machine.inputs()) {
            match (input.kind, frame) {
                (InputKind::Number, 30) => player.set(input.handle, 0.8)?,
                (InputKind::Trigger, 90) => player.fire(input.handle)?,
                _ => {}
            }
        }
        let (x, y) = (f64::from(frame * 7 % 200) - 100.0, f64::from(frame * 3 % 150));
        match frame % 50 {
            0 => player.pointer_down(x, y),
            5 => player.pointer_up(x, y),
            _ => player.pointer_move(x, y),
        };
        player.advance(1.0 / 60.0);
        buffer.clear();
        player.draw_into(&mut buffer, Placement::new(Transform::from_array([1.0, 0.0, 0.0, -1.0, 0.0, 0.0])));
        let indices = buffer.indices().iter().flat_map(|index| index.to_le_bytes());
        println!("{:x}", fnv1a(buffer.vertices().iter().flat_map(bytes_of).chain(indices)));
    }
    Ok(())
}

fn bytes_of(&Vertex { position, uv, color, dark }: &Vertex) -> impl Iterator<Item = u8> {
    position.into_iter().chain(uv).flat_map(f32::to_le_bytes).chain(color).chain(dark)
}

fn fnv1a(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811C_9DC5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
