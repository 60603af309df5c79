//! Models of the losses.

mod forest;
mod gp;

pub use forest::Forest;
pub(crate) use gp::GpPosterior;
pub use gp::GpSurrogate;

use crate::{Points, Prediction, Result, Seed, Space};

/// A kind of model, which can be fitted.
pub trait Surrogate: Send {
    /// Fits to at least one point of the unit cube, each with a finite loss.
    fn fit(
        &mut self,
        space: &Space,
        points: &Points,
        losses: &[f64],
        seed: Seed,
    ) -> Result<Box<dyn Posterior>>;
}

impl Surrogate for Box<dyn Surrogate> {
    fn fit(
        &mut self,
        space: &Space,
        points: &Points,
        losses: &[f64],
        seed: Seed,
    ) -> Result<Box<dyn Posterior>> {
        (**self).fit(space, points, losses, seed)
    }
}

/// A fitted model, over the unit cube.
pub trait Posterior {
    /// The belief about the loss at each point.
    fn predict(&self, points: &Points) -> Result<Vec<Prediction>>;

    /// As [`bo_gp::Gp::differentiate`], or `None` if the model has no gradients.
    fn differentiate(
        &self,
        point: &[f64],
        gradient: &mut [f64],
        outer: &dyn Fn(Prediction) -> [f64; 3],
    ) -> Option<f64> {
        let _ = (point, gradient, outer);
        None
    }

    /// The loss expected at `point`, which is under way. A model that also lowers its variance there spreads
    /// a batch out; with any other, batches are still free of repeats.
    fn expect(&mut self, point: &[f64]) -> Result<f64> {
        let predictions = self.predict(&Points::from_rows(point.len(), [point])?)?;
        Ok(predictions.first().map_or(f64::INFINITY, |prediction| prediction.mean))
    }
}

/// Tells `posterior` of the `pending` trials, and returns the loss to beat in place of `best`.
///
/// Asking for more than those trials promise keeps a batch from gathering at one point.
pub(crate) fn allow_for(pending: &Points, posterior: &mut dyn Posterior, best: f64) -> Result<f64> {
    /// Each costs O(n²). A search keeps its distance from the others all the same.
    const LIMIT: usize = 32;
    let mut hope = best;
    for point in pending.iter().take(LIMIT) {
        hope = hope.min(posterior.expect(point)?);
    }
    Ok(hope - 0.5 * (best - hope))
}
