use crate::error::check;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The percentiles from `low` up to, but not including, `high`. It is serialised as that pair.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(f64, f64)")]
pub struct Band(pub(super) f64, pub(super) f64);

impl Band {
    /// Needs 0 ≤ `low` < `high` ≤ 100.
    pub fn new(low: f64, high: f64) -> Result<Self> {
        check_percentile(low)?;
        check_percentile(high)?;
        check(low < high, "a band's upper percentile", "above its lower one", high)?;
        Ok(Self(low, high))
    }

    /// The ranks r, among so many sets, whose percentile 100 r / `sets` lies in the band.
    pub(super) fn ranks(self, sets: usize) -> Range<usize> {
        let first_from = |percentile| (position(percentile, sets).ceil() as usize).min(sets);
        first_from(self.0)..first_from(self.1)
    }

    pub(super) fn exhausted(self, drawn: usize) -> Error {
        Error::BandExhausted { low: self.0, high: self.1, drawn }
    }
}

impl TryFrom<(f64, f64)> for Band {
    type Error = Error;

    fn try_from((low, high): (f64, f64)) -> Result<Self> {
        Self::new(low, high)
    }
}

pub(super) fn check_percentile(percentile: f64) -> Result<()> {
    check((0.0..=100.0).contains(&percentile), "a percentile", "from 0 to 100", percentile)
}

/// The percentile as a rank, rid of the rounding that would put 0.07% of 10,000 just past 7.
pub(super) fn position(percentile: f64, sets: usize) -> f64 {
    (percentile * sets as f64 * 1e4).round() / 1e6
}
