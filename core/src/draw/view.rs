//! From skeleton space to the screen, and back.

use crate::{Color, Rect, Transform};

/// The rectangle that a document is framed in, in pixels with y down. Geometry is not cut to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Artboard {
    /// Its width and height.
    pub size: [f64; 2],
    /// Where on it the skeleton's (0, 0) lies, from its top left corner.
    pub origin: [f64; 2],
    /// The fill behind the picture. `None` is transparent.
    pub background: Option<Color>,
}

/// How an artboard is scaled to a screen. It is always centred.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// All of it shows.
    #[default]
    Contain,
    /// It fills the screen.
    Cover,
    /// It fills the screen if that crops at most 15% of it, and otherwise all of it shows.
    Auto,
    /// One unit is one pixel.
    None,
}

/// An artboard on a screen, whose pixels count from the top left with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    zoom: f64,
    /// Where on the screen the skeleton's (0, 0) lies.
    origin: [f64; 2],
    artboard: Rect,
}

impl Artboard {
    /// Fits the artboard to a screen of this width and height. If either has no area, the zoom is 1.
    pub fn fit(&self, screen: [f64; 2], fit: Fit) -> View {
        let [across, down] = [0, 1].map(|axis| screen[axis] / self.size[axis]);
        let (contain, cover) = (across.min(down), across.max(down));
        let zoom = match fit {
            _ if ![across, down].iter().all(|zoom| zoom.is_finite() && *zoom > 0.0) => 1.0,
            Fit::Auto if 1.0 - contain / cover <= 0.15 + 1e-9 => cover,
            Fit::Contain | Fit::Auto => contain,
            Fit::Cover => cover,
            Fit::None => 1.0,
        };
        let min = [0, 1].map(|axis| (screen[axis] - self.size[axis] * zoom) / 2.0);
        let on_screen = |point: [f64; 2]| [0, 1].map(|axis| min[axis] + point[axis] * zoom);
        View { zoom, origin: on_screen(self.origin), artboard: Rect { min, max: on_screen(self.size) } }
    }

    /// Where it lies in skeleton space.
    pub fn bounds(&self) -> Rect {
        let ([width, height], [x, y]) = (self.size, self.origin);
        Rect { min: [-x, y - height], max: [width - x, y] }
    }
}

impl View {
    /// Pixels for each skeleton unit.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// Where the artboard lies on the screen.
    pub fn artboard(&self) -> Rect {
        self.artboard
    }

    /// From skeleton space to the screen: a placement that gives vertices in pixels.
    pub fn transform(&self) -> Transform {
        Transform::from_array([self.zoom, 0.0, 0.0, -self.zoom, self.origin[0], self.origin[1]])
    }

    /// Where a skeleton point lies on the screen.
    pub fn to_screen(&self, skeleton: [f64; 2]) -> [f64; 2] {
        self.transform().transform_point(skeleton)
    }

    /// The skeleton point under a pixel of the screen, as the pointer calls need it.
    pub fn to_skeleton(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.origin[0]) / self.zoom, (self.origin[1] - y) / self.zoom]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARTBOARD: Artboard = Artboard { size: [200.0, 100.0], origin: [100.0, 80.0], background: None };

    #[test]
    fn each_fit_has_its_zoom() {
        let zooms =
            |screen| [Fit::Contain, Fit::Cover, Fit::Auto, Fit::None].map(|fit| ARTBOARD.fit(screen, fit).zoom());
        assert_eq!(zooms([400.0, 400.0]), [2.0, 4.0, 2.0, 1.0]);
        assert_eq!(zooms([400.0, 170.0]), [1.7, 2.0, 2.0, 1.0]);
        assert_eq!(zooms([0.0, f64::NAN]), [1.0; 4]);
    }

    #[test]
    fn the_artboard_is_centred_and_y_is_flipped() {
        let view = ARTBOARD.fit([400.0, 400.0], Fit::Contain);
        assert_eq!(view.artboard(), Rect { min: [0.0, 100.0], max: [400.0, 300.0] });
        assert_eq!(view.to_screen([10.0, 30.0]), [220.0, 200.0]);
        assert_eq!(view.to_skeleton([220.0, 200.0]), [10.0, 30.0]);
        assert_eq!(ARTBOARD.bounds(), Rect { min: [-100.0, -20.0], max: [100.0, 80.0] });
    }
}
