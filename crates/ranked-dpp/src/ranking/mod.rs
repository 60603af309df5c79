//! Sets in order of diversity.

mod band;
mod ranker;

pub use band::Band;
pub use ranker::Ranker;
pub(crate) use ranker::check_work;

use crate::{Error, Result};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// M uniformly random sets, sorted by log determinant. A [`Ranker`] makes one.
///
/// The set of rank r, counted from 0 at the least diverse, is at percentile 100 r / M.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored<S>")]
pub struct Ranking<S> {
    gamma: Option<f64>,
    entries: Vec<Entry<S>>,
    #[serde(skip)]
    mean: f64,
    #[serde(skip)]
    deviation: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Entry<S> {
    set: S,
    log_det: f64,
    fingerprint: u64,
}

#[derive(Deserialize)]
struct Stored<S> {
    gamma: Option<f64>,
    entries: Vec<Entry<S>>,
}

impl<S> TryFrom<Stored<S>> for Ranking<S> {
    type Error = Error;

    fn try_from(stored: Stored<S>) -> Result<Self> {
        Self::new(stored.gamma, stored.entries)
    }
}

/// One set of a [`Ranking`].
#[derive(Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankedSet<'a, S> {
    /// The set, in the form that its [`Ground`](crate::Ground) gives.
    pub set: &'a S,
    /// The share of the ranked sets that come before it, from 0 to 100.
    pub percentile: f64,
    /// ln det L_Y.
    pub log_det: f64,
    /// The log determinant, less the mean and over the standard deviation. It is 0 if all sets tie.
    pub score: f64,
}

impl<S> Ranking<S> {
    fn new(gamma: Option<f64>, entries: Vec<Entry<S>>) -> Result<Self> {
        let values = || entries.iter().map(|entry| entry.log_det);
        if entries.is_empty() || !values().all(f64::is_finite) || !values().is_sorted() {
            return Err(Error::Shape("a ranking needs at least one set, and finite scores in rising order"));
        }
        // Working in shares of the range keeps the squares of very small scores from underflowing.
        let (least, count) = (entries[0].log_det, entries.len() as f64);
        let range = (entries[entries.len() - 1].log_det - least).max(f64::MIN_POSITIVE);
        let mean = least + values().map(|value| value - least).sum::<f64>() / count;
        let variance = values().map(|value| ((value - mean) / range).powi(2)).sum::<f64>() / count;
        Ok(Self { gamma, mean, deviation: range * variance.sqrt(), entries })
    }

    /// The γ that was used, unless the ground set was a [`Similarity`](crate::Similarity).
    pub fn gamma(&self) -> Option<f64> {
        self.gamma
    }

    /// The mean log determinant.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard deviation of the log determinants.
    pub fn standard_deviation(&self) -> f64 {
        self.deviation
    }

    /// The greatest log determinant less the least. Sets that were not drawn may lie outside it.
    pub fn observed_range(&self) -> f64 {
        self.entries[self.entries.len() - 1].log_det - self.entries[0].log_det
    }

    /// All the sets, from the least diverse to the most.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = RankedSet<'_, S>> + DoubleEndedIterator {
        (0..self.entries.len()).map(|rank| self.at_rank(rank))
    }

    /// The set at a percentile from 0 to 100, in constant time.
    pub fn at(&self, percentile: f64) -> Result<RankedSet<'_, S>> {
        band::check_percentile(percentile)?;
        let sets = self.entries.len();
        Ok(self.at_rank((band::position(percentile, sets) as usize).min(sets - 1)))
    }

    /// A random set from a band, in constant time. Calls are independent, and so may repeat a set.
    pub fn draw(&self, band: Band, rng: &mut impl Rng) -> Result<RankedSet<'_, S>> {
        let ranks = band.ranks(self.entries.len());
        if ranks.is_empty() {
            return Err(band.exhausted(0));
        }
        Ok(self.at_rank(rng.random_range(ranks)))
    }

    /// The different sets of a band, to draw without replacement.
    pub fn urn(&self, band: Band) -> Urn<'_, S> {
        // A small ground set yields the same set many times over.
        let mut seen = HashSet::new();
        let ranks =
            band.ranks(self.entries.len()).filter(|&rank| seen.insert(self.entries[rank].fingerprint));
        Urn { ranking: self, band, ranks: ranks.collect(), drawn: 0 }
    }

    fn at_rank(&self, rank: usize) -> RankedSet<'_, S> {
        let Entry { ref set, log_det, .. } = self.entries[rank];
        let score = if self.deviation > 0.0 { (log_det - self.mean) / self.deviation } else { 0.0 };
        RankedSet { set, percentile: 100.0 * rank as f64 / self.entries.len() as f64, log_det, score }
    }
}

/// The sets of a band that have not been drawn yet.
#[derive(Debug, Clone)]
pub struct Urn<'a, S> {
    ranking: &'a Ranking<S>,
    band: Band,
    ranks: Vec<usize>,
    drawn: usize,
}

impl<'a, S> Urn<'a, S> {
    /// How many sets are left.
    pub fn remaining(&self) -> usize {
        self.ranks.len()
    }

    /// Takes out a random set, in constant time, or fails with [`Error::BandExhausted`].
    pub fn draw(&mut self, rng: &mut impl Rng) -> Result<RankedSet<'a, S>> {
        if self.ranks.is_empty() {
            return Err(self.band.exhausted(self.drawn));
        }
        self.drawn += 1;
        Ok(self.ranking.at_rank(self.ranks.swap_remove(rng.random_range(0..self.ranks.len()))))
    }
}
