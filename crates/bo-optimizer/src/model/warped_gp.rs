//! The model at given hyper-parameters: warp(loss) = bowl(z) + GP(z) + noise, where z are the features under a
//! learnt metric.

use super::settings::Settings;
use super::warp::Warp;
use crate::acquisition::Within;
use crate::scale::Scale;
use crate::surrogate::GpPosterior;
use crate::{Points, Posterior, Prediction, Result};
use bo_gp::{Data, Gp};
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

    /// What it leaves for the GP to explain, at each setting's `z`. A mean of m results has 1 / m of the noise.
    pub fn residuals(&self, settings: &Settings, z: Points, warped: &[f64], noise: f64) -> Result<Data> {
        let residuals = z.iter().zip(settings.means(warped)).map(|(z, mean)| mean - self.height(z)).collect();
        let noises = settings.groups.iter().map(|group| noise / group.len() as f64).collect();
        Ok(Data::new(z, residuals)?.with_noise(noises)?)
    }
}

/// A fitted model. As a [`Posterior`], it predicts warped losses, whose standard deviation is 1.
#[derive(Debug, Clone)]
pub(crate) struct WarpedGp {
    pub(super) residual: GpPosterior,
    pub(super) bowl: Bowl,
    pub(super) scale: Scale,
    pub(super) warp: Warp,
    pub(super) noise_variance: f64,
}

impl WarpedGp {
    /// The standard deviation of the noise in a warped loss.
    pub fn noise(&self) -> f64 {
        self.noise_variance.sqrt()
    }

    pub fn warped(&self, loss: f64) -> f64 {
        self.warp.apply(self.scale.apply(loss))
    }

    /// As [`warped`](Self::warped), for a limit or a target. Those may lie far below every result, where the warp ends.
    pub fn level(&self, loss: f64) -> f64 {
        let scaled = self.scale.apply(loss);
        match scaled {
            _ if loss.is_infinite() => loss,
            ..0.0 => self.warp.apply(0.0) + scaled / self.warp.slope(0.0),
            _ => self.warp.apply(scaled),
        }
    }

    /// The term for the chance of a loss within `limits`.
    pub fn within(&self, limits: [f64; 2]) -> Within {
        Within { low: self.level(limits[0]), high: self.level(limits[1]) }
    }

    pub fn unwarped(&self, warped: f64) -> f64 {
        self.scale.undo(self.warp.undo(warped))
    }

    /// How much the loss changes with the warped loss, near `loss`.
    pub fn slope(&self, loss: f64) -> f64 {
        self.scale.unit() * self.warp.slope(self.scale.apply(loss))
    }

    /// The means of [`Posterior::predict`], which cost less alone.
    pub fn means(&self, points: &Points) -> Result<Vec<f64>> {
        let z = self.residual.inputs(points);
        let means = self.residual.gp.means(&z)?;
        Ok(means.into_iter().zip(&z).map(|(mean, z)| mean + self.bowl.height(z)).collect())
    }

    /// The means at `points`, and their covariance matrix.
    pub fn joint(&self, points: &Points) -> Result<(DVector<f64>, DMatrix<f64>)> {
        let z = self.residual.inputs(points);
        let (mut means, covariance) = self.residual.gp.joint(&z)?;
        means.iter_mut().zip(&z).for_each(|(mean, z)| *mean += self.bowl.height(z));
        Ok((means, covariance))
    }

    /// For each of its settings, what the others predict there, without noise.
    pub(super) fn leave_one_out(&self, settings: &Settings) -> Vec<Prediction> {
        let gp = &self.residual.gp;
        let without_noise = |((prediction, z), group): ((Prediction, &[f64]), &Vec<usize>)| Prediction {
            mean: prediction.mean + self.bowl.height(z),
            variance: (prediction.variance - self.noise_variance / group.len() as f64).max(0.0),
        };
        gp.leave_one_out().into_iter().zip(gp.data().x()).zip(&settings.groups).map(without_noise).collect()
    }

    /// The same hyper-parameters and warp, on other observations.
    pub(super) fn conditioned_on(&self, settings: &Settings) -> Result<Self> {
        let GpPosterior { gp, features, frame } = &self.residual;
        let warped: Vec<f64> = settings.observations.losses.iter().map(|&loss| self.warped(loss)).collect();
        let z = frame.enter_all(&settings.features());
        let data = self.bowl.residuals(settings, z, &warped, self.noise_variance)?;
        let gp = Gp::new(gp.hyperparameters().clone(), data.with_categorical(features.labels().to_vec())?)?;
        let residual = GpPosterior { gp, features: features.clone(), frame: frame.clone() };
        Ok(Self { residual, bowl: self.bowl.clone(), ..*self })
    }
}

impl Posterior for WarpedGp {
    fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
        let z = self.residual.inputs(points);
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
        let z = self.residual.input(point);
        let mut by_mean = 0.0;
        let raised = |prediction: Prediction| {
            let score = outer(Prediction { mean: prediction.mean + self.bowl.height(&z), ..prediction });
            by_mean = score[1];
            score
        };
        let mut by_input = vec![0.0; z.len()];
        let value = self.residual.gp.differentiate(&z, &mut by_input, raised).ok()?;
        self.bowl.add_gradient(&z, by_mean, &mut by_input);
        self.residual.pull_back(point, by_input, gradient);
        Some(value)
    }

    fn expect(&mut self, point: &[f64]) -> Result<f64> {
        let residual = self.residual.believe(point, self.noise_variance)?;
        Ok(residual + self.bowl.height(&self.residual.input(point)))
    }
}
