//! The default strategy's model: warp(loss) = bowl(z) + GP(z), where z are the inputs under a learnt metric.

use super::warp::Warp;
use crate::surrogate::GpPosterior;
use crate::{Points, Posterior, Prediction, Result};
use nalgebra::{DMatrix, DVector};

/// The prior mean Σ bⱼ zⱼ². It costs one unknown where a full quadratic costs d², and it rises away from the data,
/// which keeps the search out of the corners.
#[derive(Debug, Clone)]
pub(super) struct Bowl(pub Vec<f64>);

impl Bowl {
    pub fn height(&self, z: &[f64]) -> f64 {
        self.0.iter().zip(z).map(|(b, z)| b * z * z).sum()
    }

    /// Adds `factor` times the height's gradient to `sum`.
    pub fn add_gradient(&self, z: &[f64], factor: f64, sum: &mut [f64]) {
        sum.iter_mut().zip(&self.0).zip(z).for_each(|((sum, b), z)| *sum += factor * 2.0 * b * z);
    }
}

/// A fitted model. Its predictions are of warped losses.
#[derive(Debug, Clone)]
pub(super) struct Landscape {
    pub residual: GpPosterior,
    pub bowl: Bowl,
    pub warp: Warp,
    /// The difference of losses that the warp takes as 1.
    pub unit: f64,
}

impl Landscape {
    /// The noise's standard deviation, where that of the warped losses is 1.
    pub fn noise(&self) -> f64 {
        self.residual.gp.hyperparameters().noise.sqrt()
    }

    /// The means at `points`, and their covariance matrix.
    pub fn joint(&self, points: &Points) -> Result<(DVector<f64>, DMatrix<f64>)> {
        let z = self.residual.frame.enter_all(points);
        let (mut means, covariance) = self.residual.gp.joint(&z)?;
        means.iter_mut().zip(&z).for_each(|(mean, z)| *mean += self.bowl.height(z));
        Ok((means, covariance))
    }

    /// A small warped `gain` on the best result, as a difference of losses.
    pub fn worth(&self, gain: f64) -> f64 {
        self.unit * self.warp.slope_at_least() * gain
    }
}

impl Posterior for Landscape {
    fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
        let z = self.residual.frame.enter_all(points);
        let mut predictions = self.residual.gp.predict(&z)?;
        predictions.iter_mut().zip(&z).for_each(|(prediction, z)| prediction.mean += self.bowl.height(z));
        Ok(predictions)
    }

    fn differentiate(
        &self,
        point: &[f64],
        gradient: &mut [f64],
        outer: &dyn Fn(Prediction) -> [f64; 3],
    ) -> Option<f64> {
        let (z, mut by_mean) = (self.residual.frame.enter(point), 0.0);
        let raised = |prediction: Prediction| {
            let score = outer(Prediction { mean: prediction.mean + self.bowl.height(&z), ..prediction });
            by_mean = score[1];
            score
        };
        let value = self.residual.gp.differentiate(&z, gradient, raised).ok()?;
        self.bowl.add_gradient(&z, by_mean, gradient);
        self.residual.frame.leave_gradient(gradient);
        Some(value)
    }

    fn expect(&mut self, point: &[f64]) -> Result<f64> {
        Ok(self.residual.expect(point)? + self.bowl.height(&self.residual.frame.enter(point)))
    }
}
