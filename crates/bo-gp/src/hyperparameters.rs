use crate::error::{check, check_count, check_moderate, check_variance};
use crate::{Kernel, Result};
use serde::{Deserialize, Serialize};

/// One summand of a covariance function: `outputscale` × `kernel`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Term {
    /// Its shape.
    pub kernel: Kernel,
    /// Its variance.
    pub outputscale: f64,
    /// One for all inputs, or one for each. An input with an infinite one is ignored, and costs no time.
    pub lengthscales: Vec<f64>,
}

impl Term {
    /// 1 / ℓ² for each of `dim` inputs.
    pub(crate) fn weights(&self, dim: usize) -> Vec<f64> {
        self.lengthscales.iter().cycle().take(dim).map(|length| 1.0 / (length * length)).collect()
    }
}

/// A GP's prior, in the data's units: y = `mean` + f(x) + ε, where f's covariance is the sum of `terms`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hyperparameters {
    /// The summands of the covariance function.
    pub terms: Vec<Term>,
    /// The variance of ε.
    pub noise: f64,
    /// The constant mean.
    pub mean: f64,
}

impl Hyperparameters {
    /// A single term, with zero mean.
    pub fn new(kernel: Kernel, outputscale: f64, lengthscales: Vec<f64>, noise: f64) -> Self {
        Self { terms: vec![Term { kernel, outputscale, lengthscales }], noise, mean: 0.0 }
    }

    pub(crate) fn check(&self, dim: usize) -> Result<()> {
        check(!self.terms.is_empty(), "the number of kernel terms", "at least 1", 0.0)?;
        for term in &self.terms {
            check_variance("an outputscale", term.outputscale)?;
            if term.lengthscales.len() != 1 {
                check_count("lengthscales", dim, term.lengthscales.len())?;
            }
            for &length in &term.lengthscales {
                let is_valid = (1e-150..=1e150).contains(&length) || length == f64::INFINITY;
                check(is_valid, "a lengthscale", "from 1e-150 to 1e150, or infinite", length)?;
            }
        }
        check_variance("the noise variance", self.noise)?;
        check_moderate("the mean", &[self.mean])
    }
}
