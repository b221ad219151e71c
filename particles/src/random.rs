use rand_core::{Infallible, SeedableRng, TryRng, utils};

/// The Mulberry32 generator, which OpenBone's particles are defined with.
#[derive(Clone, Debug, Default)]
pub struct Mulberry32 {
    state: u32,
}

impl Mulberry32 {
    /// Starts from exactly this state.
    pub fn new(state: u32) -> Self {
        Self { state }
    }

    /// What [`Self::new`] takes to go on from here.
    pub fn state(&self) -> u32 {
        self.state
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f64 {
        f64::from(rand_core::Rng::next_u32(self)) / 4_294_967_296.0
    }

    /// A number between the two. It takes a draw even when they are equal.
    pub(crate) fn span(&mut self, low: f64, high: f64) -> f64 {
        crate::mix(low, high, self.unit())
    }

    /// A number in the range. It takes no draw when the ends are equal.
    pub(crate) fn pick(&mut self, [low, high]: [f64; 2]) -> f64 {
        if low == high { low } else { self.span(low, high) }
    }
}

ossein_snapshot::fields!(Mulberry32 { state });

impl TryRng for Mulberry32 {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.state = self.state.wrapping_add(0x6D2B_79F5);
        let first = (self.state ^ (self.state >> 15)).wrapping_mul(self.state | 1);
        let second = first ^ first.wrapping_add((first ^ (first >> 7)).wrapping_mul(first | 61));
        Ok(second ^ (second >> 14))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl SeedableRng for Mulberry32 {
    type Seed = [u8; 4];

    fn from_seed(seed: [u8; 4]) -> Self {
        Self::new(u32::from_le_bytes(seed))
    }
}

/// FNV-1a over UTF-16 code units. Mixed into a seed, it makes equal emitters on different slots differ.
pub fn hash_name(name: &str) -> u32 {
    name.encode_utf16().fold(0x811C_9DC5, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_hash_as_utf16() {
        assert_eq!(hash_name("smoke"), 0x6006_3106);
        assert_eq!(hash_name("é🔥"), 0x27D0_D8FA);
    }

    #[test]
    fn draws_are_the_formats() {
        let draws = |state| {
            let mut random = Mulberry32::new(state);
            [random.unit(), random.unit(), random.unit()]
        };
        assert_eq!(draws(1), [0.6270739405881613, 0.002735721180215478, 0.5274470399599522]);
        assert_eq!(draws(1 ^ hash_name("smoke")), [0.6148327742703259, 0.4511442987713963, 0.25166934891603887]);
    }

    #[test]
    fn a_range_of_one_value_takes_no_draw() {
        let mut random = Mulberry32::new(1);
        assert_eq!(random.pick([3.0, 3.0]), 3.0);
        assert_eq!(random.unit(), 0.6270739405881613);
    }
}
