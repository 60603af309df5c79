use super::{Acquisition, Improvement, Score};
use serde::{Deserialize, Serialize};

/// ln P(low ≤ y ≤ high): the chance of meeting a limit. One end may be infinite. It ignores the best result.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Within {
    /// The least acceptable value.
    pub low: f64,
    /// The greatest acceptable value.
    pub high: f64,
}

impl Acquisition for Within {
    fn score(&self, mean: f64, std: f64, _: f64) -> Score {
        // Of the two tails, the one on the mean's far side is small, and so loses no digits.
        if mean - self.low < self.high - mean {
            let mirrored = below(-mean, std, -self.high, -self.low);
            Score { by_mean: -mirrored.by_mean, ..mirrored }
        } else {
            below(mean, std, self.low, self.high)
        }
    }
}

/// ln(P(y ≤ high) − P(y ≤ low)).
fn below(mean: f64, std: f64, low: f64, high: f64) -> Score {
    /// Ends so close that their chances are the same number still leave this share of it.
    const LEAST_SHARE: f64 = 1e-12;
    let upper = Improvement::PROBABILITY.score(mean, std, high);
    if low == f64::NEG_INFINITY {
        return upper;
    }
    let lower = Improvement::PROBABILITY.score(mean, std, low);
    let share = (-(lower.value - upper.value).exp_m1()).max(LEAST_SHARE);
    let odds = (1.0 - share) / share;
    Score {
        value: upper.value + share.ln(),
        by_mean: upper.by_mean + odds * (upper.by_mean - lower.by_mean),
        by_std: upper.by_std + odds * (upper.by_std - lower.by_std),
    }
}
