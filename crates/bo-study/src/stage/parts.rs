//! The parts of a model-based stage, by name.

use bo_gp::Hyperparameters;
use bo_optimizer::acquisition::{
    self, ConfidenceBound, Improvement, LogNormalImprovement, MaxValueEntropy, Variance,
};
use bo_optimizer::{Candidates, Evolution, Exhaustive, Forest, MultiStart};
use serde::de::{DeserializeOwned, Deserializer, Error};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The most trees, candidates or the like that a part may be asked for.
const MOST: usize = 100_000;

fn check_counts<const N: usize>(least: usize, settings: [(&str, usize); N]) -> Result<(), String> {
    match settings.into_iter().find(|(_, count)| !(least..=MOST).contains(count)) {
        Some((name, count)) => Err(format!("`{name}` must be from {least} to {MOST}, not {count}")),
        None => Ok(()),
    }
}

/// An acquisition function.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Acquisition {
    /// Expected improvement.
    Ei,
    /// The expected square of the improvement, which explores more.
    Ei2,
    /// The probability of improvement.
    Pi,
    /// The expectation of any whole power of the improvement.
    Improvement {
        /// The power.
        power: u8,
    },
    /// Expected improvement under a model of the logarithm of the values.
    LogNormalEi,
    /// The mean, moved toward the better side by some standard deviations.
    #[serde(alias = "ucb", alias = "lcb")]
    ConfidenceBound {
        /// How many standard deviations.
        #[serde(default = "default_width")]
        width: f64,
    },
    /// The posterior variance: pure exploration.
    Variance,
    /// Max-value entropy search.
    Entropy,
}

fn default_width() -> f64 {
    ConfidenceBound::default().width
}

impl Acquisition {
    pub(super) fn check(self) -> Result<(), String> {
        match self {
            Self::ConfidenceBound { width } if !(width.is_finite() && width >= 0.0) => {
                Err(format!("`width` must be a finite number that is not negative, not {width}"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn build(self) -> Box<dyn acquisition::Acquisition> {
        match self {
            Self::Ei => Box::new(Improvement::EXPECTED),
            Self::Ei2 => Box::new(Improvement { power: 2 }),
            Self::Pi => Box::new(Improvement::PROBABILITY),
            Self::Improvement { power } => Box::new(Improvement { power }),
            Self::LogNormalEi => Box::new(LogNormalImprovement),
            Self::ConfidenceBound { width } => Box::new(ConfidenceBound { width }),
            Self::Variance => Box::new(Variance),
            Self::Entropy => Box::new(MaxValueEntropy::default()),
        }
    }
}

/// A model of the objective.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Surrogate {
    /// A Gaussian process.
    Gp,
    /// A random forest.
    Forest(Forest),
}

impl Surrogate {
    pub(super) fn check(self) -> Result<(), String> {
        match self {
            Self::Gp => Ok(()),
            Self::Forest(Forest { trees, feature_share, max_sample })
                if feature_share > 0.0 && feature_share <= 1.0 =>
            {
                check_counts(1, [("trees", trees), ("max_sample", max_sample)])
            }
            Self::Forest(_) => Err("`feature_share` must be above 0 and at most 1".into()),
        }
    }
}

/// A search for the acquisition's peak.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Maximizer {
    /// Many candidates, then gradient runs from the best.
    MultiStart {
        /// How many points are scored first, a quarter of them near the best trial.
        candidates: Option<usize>,
        /// How many gradient runs follow.
        runs: Option<usize>,
    },
    /// An evolutionary search.
    Evolution(Evolution),
    /// Every point of a finite space.
    Exhaustive,
}

impl Maximizer {
    pub(super) fn check(self) -> Result<(), String> {
        match self {
            Self::MultiStart { candidates, runs } => {
                check_counts(1, [("candidates", candidates.unwrap_or(1))])
                    .and(check_counts(0, [("runs", runs.unwrap_or(0))]))
            }
            Self::Evolution(Evolution { parents, offspring, generations }) => check_counts(
                1,
                [("parents", parents), ("offspring", offspring), ("generations", generations)],
            ),
            Self::Exhaustive => Ok(()),
        }
    }

    pub(super) fn build(self) -> Box<dyn bo_optimizer::Maximizer> {
        match self {
            Self::MultiStart { candidates, runs } => {
                let default = MultiStart::default();
                let random =
                    |count: usize| Candidates::Random { uniform: count - count / 4, nearby: count / 4 };
                Box::new(MultiStart {
                    candidates: candidates.map_or(default.candidates, random),
                    runs: runs.unwrap_or(default.runs),
                })
            }
            Self::Evolution(search) => Box::new(search),
            Self::Exhaustive => Box::new(Exhaustive),
        }
    }
}

/// A GP's kernel.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Kernel {
    /// Matérn.
    Matern {
        /// Its smoothness ν, by default 2.5.
        #[serde(default = "default_nu")]
        nu: f64,
    },
    /// The squared exponential.
    Rbf,
    /// A polynomial.
    Polynomial {
        /// Its degree.
        degree: u8,
    },
}

fn default_nu() -> f64 {
    bo_gp::Matern::default().into()
}

impl Kernel {
    pub(super) fn build(self) -> bo_gp::Result<bo_gp::Kernel> {
        match self {
            Self::Matern { nu } => bo_gp::Kernel::matern(nu),
            Self::Rbf => Ok(bo_gp::Kernel::Rbf),
            Self::Polynomial { degree } => Ok(bo_gp::Kernel::Polynomial { degree }),
        }
    }
}

/// A GP's hyper-parameters, in the problem's own units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fixed {
    /// The lengthscale.
    pub lengthscale: f64,
    /// The signal's variance.
    pub outputscale: f64,
    /// The noise's variance.
    pub noise: f64,
    /// The constant mean.
    pub mean: f64,
}

impl Fixed {
    /// As `bo-gp` takes them.
    pub fn hyperparameters(self, kernel: bo_gp::Kernel) -> Hyperparameters {
        let centred = Hyperparameters::new(kernel, self.outputscale, vec![self.lengthscale], self.noise);
        Hyperparameters { mean: self.mean, ..centred }
    }
}

/// Reads a part with its settings, or from its name alone, in any letter case, with default settings.
pub(super) fn named<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Option<T>, D::Error> {
    let plain = |name: &str| name.trim().to_lowercase().replace(['_', ' '], "-");
    let part = match Value::deserialize(from)? {
        Value::Null => return Ok(None),
        Value::String(name) => {
            T::deserialize(json!(plain(&name))).or_else(|_| T::deserialize(json!({ plain(&name): {} })))
        }
        Value::Object(table) if table.len() == 1 => T::deserialize(
            table.into_iter().map(|(name, settings)| (plain(&name), settings)).collect::<Value>(),
        ),
        _ => return Err(D::Error::custom("expected \"NAME\", or { NAME = { SETTING = VALUE } }")),
    };
    part.map(Some).map_err(D::Error::custom)
}
