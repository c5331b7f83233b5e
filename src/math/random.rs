//! Random streams. Each is named by a seed, a purpose and indices, never by a thread or a clock.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Keeps the streams of one seed apart. The numbers are part of every stored run: never change one.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Showcase = 1,
    Training = 2,
    Validation = 3,
    Evaluation = 4,
    Breeding = 5,
    Ground = 6,
    Decoration = 7,
    /// A family's numbers, and which member of a mix.
    Variety = 8,
    /// The seeds of grounds that many flights share.
    SharedGround = 9,
    /// The seeds of an environment's later flights.
    Environment = 10,
    /// Laying out an evolved world, and mutating those.
    Worlds = 11,
    WorldBreeding = 12,
}

/// A stream whose every draw is pinned. `rand`'s own distributions may change between its versions, so they
/// serve only what need not repeat.
#[derive(Debug, Clone, PartialEq)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn stream(seed: u64, purpose: Purpose, major: u64, minor: u64) -> Self {
        let key = [purpose as u64, major, minor]
            .into_iter()
            .fold(splitmix64(seed), |key, part| splitmix64(key ^ part));
        Self(Xoshiro256PlusPlus::seed_from_u64(key))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..1`.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// Standard normal, by Marsaglia's polar method with a portable logarithm.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (u, v) = (self.range(-1.0, 1.0), self.range(-1.0, 1.0));
            let square = u * u + v * v;
            if square > 0.0 && square < 1.0 {
                return u * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }
}

/// The index of the weight that lies a share of the way through their sum, so a uniform share draws each in proportion.
/// Rounding can leave none.
pub fn weighted_index(mut weights: impl Iterator<Item = f64> + Clone, share: f64) -> Option<usize> {
    let mut left = share * weights.clone().sum::<f64>();
    weights.position(|weight| {
        left -= weight;
        left < 0.0
    })
}

/// A number in ±1 for each place of a lattice, found without drawing those before it.
pub fn lattice_noise(seed: u64, place: u64) -> f64 {
    (splitmix64(seed.wrapping_add(place.wrapping_mul(0x9e37_79b9_7f4a_7c15))) as i64 >> 11) as f64
        / (1u64 << 52) as f64
}

/// The SplitMix64 output function.
fn splitmix64(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streams_are_pinned() {
        assert_eq!(splitmix64(0), 0xe220_a839_7b1d_cdaf, "the first output of SplitMix64 from seed 0");
        let mut stream = Random::stream(1, Purpose::Training, 2, 3);
        assert_eq!([stream.bits(), stream.bits()], [13_530_454_370_888_170_149, 15_079_332_674_004_392_055]);
    }

    #[test]
    fn each_weight_takes_its_part_of_the_shares() {
        let chosen =
            [0.0, 0.24, 0.25, 0.99, 1.0].map(|share| weighted_index([1.0, 0.0, 3.0].into_iter(), share));
        assert_eq!(chosen, [Some(0), Some(0), Some(2), Some(2), None]);
    }

    #[test]
    fn normal_draws_have_unit_variance() {
        let mut stream = Random::stream(0, Purpose::Breeding, 0, 0);
        let draws: Vec<f64> = (0..40_000).map(|_| stream.normal()).collect();
        let mean = draws.iter().sum::<f64>() / 40_000.0;
        let variance = draws.iter().map(|draw| draw * draw).sum::<f64>() / 40_000.0;
        assert!(mean.abs() < 0.02 && (variance - 1.0).abs() < 0.03, "{mean} {variance}");
    }
}
