use rand::SeedableRng;
use serde::{Deserialize, Serialize};

/// The generator behind every random choice. Its stream is the same on all platforms.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A node in a tree of seeds.
///
/// Each consumer derives its own seed from its purpose and its index, so that results do not depend on the
/// order of work or on the number of threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(u64);

impl Seed {
    /// The root of a tree.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// The seed for one purpose.
    #[must_use]
    pub fn derive(self, purpose: &str) -> Self {
        purpose.bytes().fold(self.index(u64::MAX), |seed, byte| seed.index(byte.into()))
    }

    /// The seed for one of many runs, steps or instances.
    #[must_use]
    pub fn index(self, index: u64) -> Self {
        Self(mix(mix(self.0) ^ index))
    }

    /// A fresh generator.
    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }

    /// The seed as a number, for libraries that take one.
    pub const fn value(self) -> u64 {
        self.0
    }
}

impl From<u64> for Seed {
    fn from(value: u64) -> Self {
        Self(value)
    }
}

/// One SplitMix64 step. Stored results depend on it, so it must not change, as `std`'s hashers may.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn the_mixer_is_splitmix64() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn different_paths_give_different_seeds() {
        let paths = (0..40).flat_map(|root| (0..40).map(move |i| Seed::new(root).index(i)));
        let seeds: HashSet<_> =
            paths.flat_map(|s| [s, s.derive(""), s.derive("ab"), s.derive("ba")]).collect();
        assert_eq!(seeds.len(), 40 * 40 * 4);
    }
}
