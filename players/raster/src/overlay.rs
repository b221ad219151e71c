//! Bones and hit areas, drawn over a picture.

use glam::DVec2;
use ossein::draw::BlendMode;
use ossein::{Player, Transform};

use crate::Canvas;
use crate::blend::{Pixel, premultiplied};

const BONE: Pixel = [255, 170, 30, 255];
const AREA: Pixel = [40, 230, 130, 255];
/// Behind every line, so that it shows on any colour.
const BORDER: Pixel = [0, 0, 0, 150];

impl Canvas {
    /// Draws a player's active bones in orange. Its bounding boxes, and the hit areas that its machine listens to, are
    /// green. `to_pixels` takes skeleton space to the canvas.
    pub fn draw_overlay(&mut self, player: &Player, to_pixels: Transform) {
        let place = |point: [f64; 2]| DVec2::from(to_pixels.transform_point(point));
        let watched = player.machine().into_iter().flat_map(|machine| machine.listeners());
        let slots = watched.filter_map(|listener| player.slot(listener.slot?).ok());
        let mut areas: Vec<_> = slots.map(|slot| slot.hit_area()).collect();
        areas.extend(player.bounding_boxes().iter().map(|shown| shown.polygon.to_vec()));
        areas.dedup();
        for area in areas {
            let corners = area.iter().copied().map(place);
            self.draw_lines(corners.clone().zip(corners.cycle().skip(1)), 0.75, AREA);
        }
        for bone in player.bones().filter(|bone| bone.is_active()) {
            let [root, tip] = [0.0, bone.length()].map(|along| place(bone.world().transform_point([along, 0.0])));
            self.draw_lines([(root, tip)].into_iter(), 0.75, BONE);
            self.draw_lines([(root, root)].into_iter(), 2.0, BONE);
        }
        self.resolve();
    }

    /// With square ends, so that a line of no length is a square.
    fn draw_lines(&mut self, lines: impl Iterator<Item = (DVec2, DVec2)> + Clone, half_width: f64, color: Pixel) {
        for (reach, color) in [(half_width + 0.75, premultiplied(BORDER)), (half_width, color)] {
            for (from, to) in lines.clone() {
                let along = (to - from).normalize_or(DVec2::X) * reach;
                let (from, to, across) = (from - along, to + along, along.perp());
                let [a, b, c, d] =
                    [from + across, to + across, to - across, from - across].map(|at| at.as_vec2().into());
                for triangle in [[a, b, c], [a, c, d]] {
                    self.fill(triangle, BlendMode::Normal, None, |_, _| color);
                }
            }
        }
    }
}
