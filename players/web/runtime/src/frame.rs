//! A draw list, laid out for `../src/core/frame.ts` to read in place.

use ossein::draw::{BatchContent, TextBatch};
use ossein::{DrawBuffer, Placement, Player};

use crate::reply::{Reply, object};

/// The table starts with the address and the count of the vertices, the same of the indices, and the count of batches.
/// Each batch then has eleven words:
///
/// | Words | Meaning |
/// | --- | --- |
/// | 0 | Its blend mode |
/// | 1 | Its texture's index, or [`WHITE`], or [`TEXT`] |
/// | 2 to 4 | Its first vertex, its first index, and its count of indices |
/// | 5, 6 | Its mask's id plus one, or 0; whether that is inverse |
/// | 7 to 10 | The address and the count of the mask's corners, and the same of its indices |
#[derive(Default)]
pub(crate) struct Frame {
    buffer: DrawBuffer,
    table: Vec<usize>,
}

const WHITE: usize = usize::MAX;
const TEXT: usize = usize::MAX - 1;

impl Frame {
    pub(crate) fn draw(&mut self, player: Option<&Player>, placement: Placement) -> *const usize {
        let Self { buffer, table } = self;
        buffer.clear();
        if let Some(player) = player {
            player.draw_into(buffer, placement);
        }
        table.clear();
        table.extend_from_slice([span(buffer.vertices()), span(buffer.indices())].as_flattened());
        table.push(0);
        for batch in buffer.batches() {
            let mut words = [0; 11];
            words[0] = batch.blend as usize;
            words[1..5].copy_from_slice(&match batch.content {
                BatchContent::Triangles(triangles) => {
                    let texture = triangles.texture.map_or(WHITE, |texture| texture.index());
                    [texture, triangles.first_vertex, triangles.first_index, triangles.indices.len()]
                }
                BatchContent::Text(text) => {
                    text.send();
                    [TEXT, 0, 0, 0]
                }
            });
            if let Some(mask) = batch.mask {
                words[5..7].copy_from_slice(&[mask.id + 1, mask.inverse.into()]);
                words[7..].copy_from_slice([span(mask.polygon), span(mask.indices)].as_flattened());
            }
            table.extend_from_slice(&words);
            table[4] += 1;
        }
        table.as_ptr()
    }
}

fn span<T>(items: &[T]) -> [usize; 2] {
    [items.as_ptr().expose_provenance(), items.len()]
}

impl Reply for TextBatch<'_> {
    fn send(&self) {
        let style = self.style;
        object! {
            look: object! {
                content: self.content,
                font: style.font,
                size: style.size,
                weight: style.weight,
                align: style.align as usize,
                width: style.width,
                fill: style.fill,
                outline: style.outline,
                outlineWidth: style.outline_width,
            },
            transform: self.transform.to_array(),
            tint: self.tint,
        }
    }
}
