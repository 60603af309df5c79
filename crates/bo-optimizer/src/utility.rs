//! What a search maximises.

use crate::acquisition::Acquisition;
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
