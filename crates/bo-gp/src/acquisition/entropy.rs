use super::normal::{log_density, moment};
use super::{Acquisition, Score};
use crate::Prediction;
use bo_core::Seed;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

/// Max-value entropy search (Wang and Jegelka): ln of the information that a trial gives about the least value.
///
/// It averages γ φ(γ) / 2Φ(γ) − ln Φ(γ), with γ = (μ − y*) / σ, over draws y* of the least value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MaxValueEntropy {
    /// The draws, which [`Acquisition::prepare`] replaces. With none, the best result stands in.
    pub minima: Vec<f64>,
}

impl Acquisition for MaxValueEntropy {
    fn score(&self, mean: f64, std: f64, best: f64) -> Score {
        let minima = if self.minima.is_empty() { &[best][..] } else { &self.minima };
        // A running log-sum-exp, with the slopes weighted alike.
        let (mut top, mut sums) = (f64::MIN, [0.0; 3]);
        for minimum in minima {
            let gamma = (mean - minimum) / std;
            let (log, slope) = log_information(gamma);
            let highest = top.max(log);
            let (old, new) = ((top - highest).exp(), (log - highest).exp());
            sums = [old * sums[0] + new, old * sums[1] + new * slope, old * sums[2] + new * slope * gamma];
            top = highest;
        }
        let scale = std * sums[0];
        Score {
            value: top + (sums[0] / minima.len() as f64).ln(),
            by_mean: sums[1] / scale,
            by_std: -sums[2] / scale,
        }
    }

    /// Each draw is the least of independent draws at the surveyed points.
    fn prepare(&mut self, survey: &dyn Fn() -> Vec<Prediction>, best: f64, seed: Seed) {
        const DRAWS: usize = 8;
        let (predictions, mut rng) = (survey(), seed.rng());
        // A least value equal to the best result would make a repeat of that trial look informative.
        let spread =
            predictions.iter().map(|p| p.variance.sqrt()).sum::<f64>() / predictions.len().max(1) as f64;
        let mut draw = |p: &Prediction| p.mean + p.variance.sqrt() * rng.sample::<f64, _>(StandardNormal);
        self.minima = (0..DRAWS)
            .map(|_| predictions.iter().map(&mut draw).fold(best - 0.05 * spread, f64::min))
            .collect();
    }
}

/// ln of one draw's information, and its derivative by γ. The information's own is −(φ / 2Φ) M₂ / M₀.
fn log_information(gamma: f64) -> (f64, f64) {
    let probability = moment(gamma, 0);
    let (hazard, first_ratio) = (probability.slope, 1.0 / moment(gamma, 1).slope);
    if gamma > 8.0 {
        // Φ rounds to 1, and the density, which may underflow, factors out.
        let factor = 0.5 * gamma + 1.0 / moment(-gamma, 0).slope;
        return (log_density(gamma) + factor.ln(), -0.5 * (1.0 + gamma * first_ratio) / factor);
    }
    let (information, second_ratio) = if gamma > -3.0 {
        (0.5 * gamma * hazard - probability.log, 1.0 + gamma * first_ratio)
    } else {
        (
            0.5 * gamma * first_ratio + hazard.ln() - log_density(0.0),
            2.0 * first_ratio / moment(gamma, 2).slope,
        )
    };
    (information.ln(), -0.5 * hazard * second_ratio / information)
}
