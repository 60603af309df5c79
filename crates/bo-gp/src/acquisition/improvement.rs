use super::normal::{log_density, moment};
use super::{Acquisition, Score};
use serde::{Deserialize, Serialize};

/// ln E\[Iᵍ\], where the improvement is I = max(0, best − y).
///
/// With z = (best − μ) / σ, the expected improvement (g = 1) is σ (z Φ(z) + φ(z)), and the probability of
/// improvement (g = 0) is Φ(z). Higher powers explore more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Improvement {
    /// The power g.
    pub power: u8,
}

impl Improvement {
    /// The probability of improvement.
    pub const PROBABILITY: Self = Self { power: 0 };
    /// The expected improvement.
    pub const EXPECTED: Self = Self { power: 1 };
}

impl Default for Improvement {
    fn default() -> Self {
        Self::EXPECTED
    }
}

impl Acquisition for Improvement {
    fn score(&self, mean: f64, std: f64, best: f64) -> Score {
        let (z, g) = ((best - mean) / std, f64::from(self.power));
        let moment = moment(z, self.power);
        Score {
            value: g * std.ln() + moment.log,
            by_mean: -moment.slope / std,
            by_std: (g - z * moment.slope) / std,
        }
    }
}

/// ln of the expected improvement of an objective whose logarithm is modelled.
///
/// μ, σ and best are logarithms. With z = (best − μ) / σ it is exp(best) Φ(z) − exp(μ + σ² / 2) Φ(z − σ).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogNormalImprovement;

impl Acquisition for LogNormalImprovement {
    fn score(&self, mean: f64, std: f64, best: f64) -> Score {
        let z = (best - mean) / std;
        let (at_z, below) = (moment(z, 0), moment(z - std, 0));
        // The logarithm of the second term over the first, in whichever form does not cancel.
        let log_ratio = if std < 0.01 * (-z).max(1.0) {
            // It is minus the integral of M₁ / M₀ from z − σ to z: two Gauss points.
            let node = |side: f64| 1.0 / moment(z - std * (0.5 + side / 12f64.sqrt()), 1).slope;
            -0.5 * std * (node(1.0) + node(-1.0))
        } else if z > std {
            std * (0.5 * std - z) + below.log - at_z.log
        } else if z > 0.0 {
            log_density(z) - at_z.log - below.slope.ln()
        } else {
            (at_z.slope / below.slope).ln()
        };
        let rest = -log_ratio.exp_m1();
        let odds = log_ratio.exp() / rest;
        Score { value: best + at_z.log + rest.ln(), by_mean: -odds, by_std: at_z.slope / rest - std * odds }
    }

    fn expects_logarithms(&self) -> bool {
        true
    }
}
