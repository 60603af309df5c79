//! Acquisition functions: how much a trial is worth, given a normal belief about its result.
//!
//! All of them are for minimisation, and a higher score is better. Those that vanish in the tails return
//! logarithms, so that their gradients lead somewhere even where the plain value would underflow.

mod entropy;
mod improvement;
mod normal;
mod within;

pub use entropy::MaxValueEntropy;
pub use improvement::{Improvement, LogNormalImprovement};
pub use within::Within;

use crate::Prediction;
use bo_core::Seed;
use serde::{Deserialize, Serialize};

/// An acquisition's value and its derivatives.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Higher is better.
    pub value: f64,
    /// The derivative by the mean.
    pub by_mean: f64,
    /// The derivative by the standard deviation.
    pub by_std: f64,
}

/// The worth of a trial.
pub trait Acquisition: Send + Sync {
    /// Scores a result with this `mean` and a positive `std`, when the least result so far is `best`.
    fn score(&self, mean: f64, std: f64, best: f64) -> Score;

    /// Looks at the model before each search. `survey` gives its predictions at points spread over the space.
    fn prepare(&mut self, survey: &dyn Fn() -> Vec<Prediction>, best: f64, seed: Seed) {
        let _ = (survey, best, seed);
    }

    /// Whether it expects the model to be of the objective's logarithm.
    fn expects_logarithms(&self) -> bool {
        false
    }

    /// The score of a prediction and its derivatives by the mean and by the variance, as
    /// [`Gp::differentiate`](crate::Gp::differentiate) takes them. The variance may be zero.
    fn of(&self, prediction: Prediction, best: f64) -> [f64; 3] {
        // This keeps the standardised improvement, and its square, finite.
        let least = (1e-15 * (prediction.mean - best).abs()).max(1e-150);
        let std = prediction.variance.sqrt();
        let score = self.score(prediction.mean, std.max(least), best);
        [score.value, score.by_mean, if std > least { score.by_std / (2.0 * std) } else { 0.0 }]
    }
}

impl Acquisition for Box<dyn Acquisition> {
    fn score(&self, mean: f64, std: f64, best: f64) -> Score {
        (**self).score(mean, std, best)
    }

    fn prepare(&mut self, survey: &dyn Fn() -> Vec<Prediction>, best: f64, seed: Seed) {
        (**self).prepare(survey, best, seed);
    }

    fn expects_logarithms(&self) -> bool {
        (**self).expects_logarithms()
    }
}

/// The lower confidence bound, negated: `width` σ − μ.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ConfidenceBound {
    /// How many standard deviations of optimism to allow. The default is 2.
    pub width: f64,
}

impl Default for ConfidenceBound {
    fn default() -> Self {
        Self { width: 2.0 }
    }
}

impl Acquisition for ConfidenceBound {
    fn score(&self, mean: f64, std: f64, _: f64) -> Score {
        Score { value: self.width * std - mean, by_mean: -1.0, by_std: self.width }
    }
}

/// ln σ²: pure exploration.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Variance;

impl Acquisition for Variance {
    fn score(&self, _: f64, std: f64, _: f64) -> Score {
        Score { value: 2.0 * std.ln(), by_mean: 0.0, by_std: 2.0 / std }
    }
}
