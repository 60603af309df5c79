//! The collections that sets are drawn from.

mod cloud;
mod grid;
mod members;
mod similarity;

pub use cloud::Cloud;
pub use grid::{Cuboid, Grid};
pub(crate) use members::Kind;
pub use members::Members;
pub use similarity::Similarity;

use crate::Result;
use crate::error::check_available;
use rand::SeedableRng;
use std::collections::HashSet;

/// The generator that draws the sets of a ranking. Its stream is the same on all platforms.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A collection that sets can be drawn from.
///
/// [`Cloud`], [`Grid`], [`Cuboid`] and [`Similarity`] are the usual ones. Implement it for any other region
/// that you can sample.
pub trait Ground: Sync {
    /// What a ranking keeps of each set.
    type Set: Send;

    /// A uniformly random set of `k` distinct items, and what it is scored by.
    ///
    /// The members may include fixed points besides the `k`, but must have the same shape in every draw.
    fn draw(&self, k: usize, rng: &mut Rng) -> Result<(Self::Set, Members)>;
}

/// Each set has a stream of its own, so that it does not matter which thread draws it.
pub(crate) fn stream(seed: u64, set: usize) -> Rng {
    let mut rng = Rng::seed_from_u64(seed);
    rng.set_stream(set as u64);
    rng
}

/// The positions of the rows that equal no earlier row.
fn distinct<'a>(rows: impl Iterator<Item = &'a [f64]>) -> Vec<usize> {
    let mut seen = HashSet::new();
    // Adding zero turns -0.0 into 0.0.
    let key = |row: &[f64]| row.iter().map(|x| (x + 0.0).to_bits()).collect::<Vec<_>>();
    rows.enumerate().filter_map(|(i, row)| seen.insert(key(row)).then_some(i)).collect()
}

fn choose(items: &[usize], k: usize, rng: &mut Rng) -> Result<Vec<usize>> {
    check_available(k, items.len())?;
    Ok(rand::seq::index::sample(rng, items.len(), k).into_iter().map(|i| items[i]).collect())
}
