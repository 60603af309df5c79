use crate::Result;
use crate::error::check;
use serde::{Deserialize, Serialize};

/// A belief about a positive hyper-parameter before any data.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prior {
    /// None: the likelihood decides alone.
    Flat,
    /// Its logarithm is normal. The density is that of the logarithm, so the mode is the median.
    LogNormal {
        /// The median.
        median: f64,
        /// The standard deviation of the logarithm.
        spread: f64,
    },
    /// A density proportional to x^(shape − 1) exp(−rate x).
    Gamma {
        /// The shape.
        shape: f64,
        /// The rate.
        rate: f64,
    },
}

impl Prior {
    /// The log density, up to a constant, and its derivative by ln `value`.
    pub(super) fn log_density(self, value: f64) -> (f64, f64) {
        match self {
            Self::Flat => (0.0, 0.0),
            Self::LogNormal { median, spread } => {
                let z = (value / median).ln() / spread;
                (-0.5 * z * z, -z / spread)
            }
            Self::Gamma { shape, rate } => {
                ((shape - 1.0) * value.ln() - rate * value, shape - 1.0 - rate * value)
            }
        }
    }
}

/// How one positive hyper-parameter is estimated, in the fit's [`Units`](crate::Units).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// Where the search starts.
    pub start: f64,
    /// The least value.
    pub low: f64,
    /// The greatest value.
    pub high: f64,
    /// What is believed beforehand.
    pub prior: Prior,
}

impl Estimate {
    /// Held at `value`.
    pub const fn fixed(value: f64) -> Self {
        Self::free(value, value, value)
    }

    /// Searched from `start` between two bounds, with no prior.
    pub const fn free(start: f64, low: f64, high: f64) -> Self {
        Self { start, low, high, prior: Prior::Flat }
    }

    /// Adds a log-normal prior whose median is the starting value.
    #[must_use]
    pub const fn log_normal(self, spread: f64) -> Self {
        Self { prior: Prior::LogNormal { median: self.start, spread }, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let positive =
            |what, value: f64| check(value > 0.0 && value.is_finite(), what, "positive and finite", value);
        positive("an estimate's lower bound", self.low)?;
        positive("an estimate's upper bound", self.high)?;
        check(
            (self.low..=self.high).contains(&self.start),
            "an estimate's start",
            "within its bounds",
            self.start,
        )?;
        match self.prior {
            Prior::Flat => Ok(()),
            Prior::LogNormal { median: a, spread: b } | Prior::Gamma { shape: a, rate: b } => {
                [a, b].into_iter().try_for_each(|value| positive("a prior's parameter", value))
            }
        }
    }
}
