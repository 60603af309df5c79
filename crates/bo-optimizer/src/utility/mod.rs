//! What a search maximises.

mod axis;
mod density;
mod hypervolume;

pub(crate) use axis::Axis;
pub(crate) use density::CandidateDensity;
pub(crate) use hypervolume::Hypervolume;

use crate::acquisition::{Acquisition, ConfidenceBound, Improvement};
use crate::{Points, Posterior, Result};

/// The worth of a trial at each point of the unit cube. Higher is better.
///
/// Scores are logarithms wherever worths multiply, so that a product is a sum of terms.
pub(crate) trait Utility {
    fn scores(&self, points: &Points) -> Result<Vec<f64>>;

    /// The score at `point`, with its gradient, or `None` if there are no gradients.
    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64>;
}

/// An acquisition of one model's predictions.
#[derive(Clone, Copy)]
pub(crate) struct Scored<'a> {
    pub posterior: &'a dyn Posterior,
    pub acquisition: &'a dyn Acquisition,
    /// The loss to beat.
    pub best: f64,
}

impl<'a> Scored<'a> {
    /// An acquisition that needs no loss to beat.
    pub fn new(posterior: &'a dyn Posterior, acquisition: &'a dyn Acquisition) -> Self {
        Self { posterior, acquisition, best: 0.0 }
    }

    /// The logarithm of the expected improvement on `best`.
    pub fn improvement(posterior: &'a dyn Posterior, best: f64) -> Self {
        Self { posterior, acquisition: &Improvement::EXPECTED, best }
    }

    /// Minus the predicted loss.
    pub fn least_mean(posterior: &'a dyn Posterior) -> Self {
        Self::new(posterior, &ConfidenceBound { width: 0.0 })
    }
}

impl Utility for Scored<'_> {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        let predictions = self.posterior.predict(points)?;
        Ok(predictions.into_iter().map(|prediction| self.acquisition.of(prediction, self.best)[0]).collect())
    }

    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64> {
        self.posterior
            .differentiate(point, gradient, &|prediction| self.acquisition.of(prediction, self.best))
    }
}

/// The sum of two terms.
pub(crate) struct Sum<A, B>(pub A, pub B);

impl<A: Utility, B: Utility> Utility for Sum<A, B> {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        Ok(self.0.scores(points)?.into_iter().zip(self.1.scores(points)?).map(|(a, b)| a + b).collect())
    }

    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64> {
        let mut other = vec![0.0; gradient.len()];
        let score = self.0.differentiate(point, gradient)? + self.1.differentiate(point, &mut other)?;
        gradient.iter_mut().zip(other).for_each(|(slope, other)| *slope += other);
        Some(score)
    }
}

/// A term that is absent scores zero.
impl<U: Utility> Utility for Option<&U> {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        self.map_or_else(|| Ok(vec![0.0; points.len()]), |term| term.scores(points))
    }

    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64> {
        gradient.fill(0.0);
        self.map_or(Some(0.0), |term| term.differentiate(point, gradient))
    }
}

/// The sum of any number of terms, times a weight.
pub(crate) struct Total<U>(pub Vec<U>, pub f64);

impl<U> Total<U> {
    pub fn sum(terms: Vec<U>) -> Self {
        Self(terms, 1.0)
    }

    pub fn mean(terms: Vec<U>) -> Self {
        let weight = (terms.len() as f64).recip();
        Self(terms, weight)
    }
}

impl<U: Utility> Utility for Total<U> {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        let Self(terms, weight) = self;
        let mut sums = vec![0.0; points.len()];
        for term in terms {
            sums.iter_mut().zip(term.scores(points)?).for_each(|(sum, score)| *sum += weight * score);
        }
        Ok(sums)
    }

    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64> {
        let Self(terms, weight) = self;
        let mut slopes = vec![0.0; gradient.len()];
        let mut sum = 0.0;
        gradient.fill(0.0);
        for term in terms {
            sum += weight * term.differentiate(point, &mut slopes)?;
            gradient.iter_mut().zip(&slopes).for_each(|(sum, slope)| *sum += weight * slope);
        }
        Some(sum)
    }
}
