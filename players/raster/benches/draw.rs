//! The CPU renderer on the examples, at 512 × 512. Real time at 60 frames a second is 16.7 ms a frame.

use divan::Bencher;
use ossein::{Document, DrawBuffer, Fit, Placement, Player};
use ossein_raster::{Artwork, Canvas, Files, Gif, Renderer};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const EXAMPLES: [&str; 4] = ["knight", "robot", "button", "portal"];

fn main() {
    divan::main();
}

struct Stage {
    player: Player,
    buffer: DrawBuffer,
    renderer: Renderer,
    canvas: Canvas,
}

impl Stage {
    fn warm(example: &str) -> Self {
        let path = format!("{}/../../examples/{example}.obone", env!("CARGO_MANIFEST_DIR"));
        let document = Document::open(&path).unwrap();
        let mut renderer = Renderer::new();
        renderer.add(&Artwork::load(&document, &Files::beside(&path)));
        let mut player = Player::new(&document).unwrap();
        if example == "knight" {
            player.set("speed", 0.8).unwrap();
        }
        let mut stage = Self { player, buffer: DrawBuffer::new(), renderer, canvas: Canvas::new(512, 512).unwrap() };
        (0..120).for_each(|_| stage.next_frame());
        stage
    }

    fn next_frame(&mut self) {
        self.player.advance(1.0 / 60.0);
        self.player.notices().for_each(drop);
        let artboard = self.player.document().artboard();
        self.buffer.clear();
        self.player.draw_into(&mut self.buffer, Placement::new(artboard.fit([512.0; 2], Fit::Contain).transform()));
        self.canvas.clear(artboard.background);
        self.renderer.draw(&self.buffer, &mut self.canvas);
    }
}

/// From advancing the player to finished pixels.
#[divan::bench(args = EXAMPLES, sample_count = 300)]
fn frame(bencher: Bencher, example: &str) {
    let mut stage = Stage::warm(example);
    bencher.bench_local(|| stage.next_frame());
}

/// A whole GIF of the knight. The most that is allocated at once should not grow with the number of frames.
#[divan::bench(args = [30, 300], sample_count = 3)]
fn gif(bencher: Bencher, frames: u32) {
    let mut stage = Stage::warm("knight");
    bencher.bench_local(|| {
        let mut gif = Gif::new(std::io::sink(), &stage.canvas).unwrap();
        for _ in 0..frames {
            stage.next_frame();
            gif.add(&stage.canvas, 0.02).unwrap();
        }
        gif.finish().unwrap();
    });
}
