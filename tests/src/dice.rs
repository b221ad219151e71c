//! Seeded choices.

use ossein::{Color, PlayOptions, PointerEvent};

/// Finite numbers that overflow, underflow or lose all precision in a sum.
pub const EXTREMES: [f64; 12] = [0.0, -1.0, 1e-9, 5e-324, 65_536.0, 1e9, 1e18, 3e38, 1e155, -1e155, 1e308, -1e308];

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Dice {
    state: u64,
    is_wild: bool,
}

impl Dice {
    /// Its finite numbers are of a size that a game would use.
    pub fn new(seed: u64) -> Self {
        Self { state: seed, is_wild: false }
    }

    /// It also throws [`EXTREMES`].
    pub fn wild(seed: u64) -> Self {
        Self { state: seed, is_wild: true }
    }

    /// 0 if the limit is.
    pub fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % limit.max(1) as u64) as usize
    }

    /// Heads or tails.
    pub fn flag(&mut self) -> bool {
        self.below(2) == 0
    }

    /// From 0 to 1, with all its digits.
    pub fn share(&mut self) -> f64 {
        if self.is_wild && self.below(6) == 0 { self.pick(EXTREMES) } else { self.below(999_983) as f64 / 999_983.0 }
    }

    /// Up to this far from 0, but now and then one that a player refuses, or treats specially.
    pub fn around(&mut self, reach: f64) -> f64 {
        if self.below(12) == 0 {
            self.pick([f64::NAN, f64::INFINITY, -0.0, 1e-300])
        } else {
            (self.share() - 0.5) * (2.0 * reach)
        }
    }

    /// The default if there is nothing to pick, which as a name is an error.
    pub fn pick<T: Default>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        self.any_of(choices).unwrap_or_default()
    }

    /// `None` if there is nothing to pick.
    pub fn any_of<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices: Vec<_> = choices.into_iter().collect();
        let index = self.below(choices.len());
        choices.into_iter().nth(index)
    }

    /// Any colour.
    pub fn color(&mut self) -> Color {
        if self.is_wild && self.below(4) == 0 {
            let [red, green, blue, alpha] = [(); 4].map(|()| self.around(1.0) as f32);
            return Color::new(red, green, blue, alpha);
        }
        Color::from_hex(&format!("#{:08x}", self.below(u32::MAX as usize))).unwrap()
    }

    /// Anything that a pointer does, near the origin.
    pub fn pointer_event(&mut self) -> PointerEvent {
        use PointerEvent::{Cancel, Down, Leave, Move, Up};
        let position = [self.around(60.0), self.around(100.0)];
        [Down(position), Down(position), Move(position), Move(position), Up(position), Leave, Cancel][self.below(7)]
    }

    /// Any way to play an animation.
    pub fn options(&mut self) -> PlayOptions {
        let options = PlayOptions::new().track(self.below(2)).looping(self.flag()).delay(self.around(0.5));
        let options = options.speed(self.share() * 2.0).alpha(self.share()).additive(self.flag()).reverse(self.flag());
        if self.is_wild && self.below(4) == 0 {
            return options.fade(self.share()).track(self.pick([0, 0, 1, usize::MAX]));
        }
        self.pick([options, options.fade(0.0), options.fade(0.3), PlayOptions::new()])
    }
}
