//! The one way in which losses are brought to a size that arithmetic can bear.

use crate::order::quantile;

/// A linear map of losses that takes the least to 0 and the median to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    // Halves, so that the difference of two finite losses is finite.
    half_least: f64,
    half_unit: f64,
}

impl Scale {
    /// There is at least one loss. If most are the least, the next greater one goes to 1.
    pub fn of(losses: &[f64]) -> Self {
        let half_least = losses.iter().copied().fold(f64::INFINITY, f64::min) / 2.0;
        let mut excesses: Vec<f64> = losses.iter().map(|loss| loss / 2.0 - half_least).collect();
        let median = quantile(&mut excesses, 0.5);
        let candidates = excesses.into_iter().filter(|&excess| excess > 0.0 && excess >= median);
        Self { half_least, half_unit: candidates.reduce(f64::min).unwrap_or(1.0) }
    }

    pub fn apply(self, loss: f64) -> f64 {
        let scaled = ((loss / 2.0 - self.half_least) / self.half_unit).clamp(-1e30, 1e30);
        // Single precision hides the rounding errors that come with a change of units, which a fit would amplify.
        f64::from(scaled as f32)
    }

    /// The loss that a scaled one stands for.
    pub fn undo(self, scaled: f64) -> f64 {
        (2.0 * (self.half_least + self.half_unit * scaled)).clamp(f64::MIN, f64::MAX)
    }

    /// The difference of losses that it takes to 1.
    pub fn unit(self) -> f64 {
        (2.0 * self.half_unit).min(f64::MAX)
    }
}
