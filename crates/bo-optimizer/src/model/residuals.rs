//! How far each result is from what the others predict for it.

use super::density::Mode;
use crate::Prediction;

/// A warped result, less its prediction.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Residual {
    pub error: f64,
    /// Its size in standard deviations.
    pub z: f64,
}

impl Mode {
    /// One for each observation, with only that observation left out.
    pub(super) fn residuals(&self) -> Vec<Residual> {
        let settings = &self.density.settings;
        let warped: Vec<f64> =
            settings.observations.losses.iter().map(|&loss| self.gp.warped(loss)).collect();
        let noise = self.gp.noise_variance;
        let mut residuals = vec![Residual::default(); warped.len()];
        for (group, Prediction { mean, variance }) in
            settings.groups.iter().zip(self.gp.leave_one_out(settings))
        {
            // The setting's other results move the prediction too.
            let others = group.len() as f64 - 1.0;
            let gain = variance / (noise + others * variance);
            let total: f64 = group.iter().map(|&i| warped[i] - mean).sum();
            for &i in group {
                let own = warped[i] - mean;
                let error = own - gain * (total - own);
                residuals[i] = Residual { error, z: error.abs() / (noise + gain * noise).sqrt() };
            }
        }
        residuals
    }

    /// Whether the results predict each other so well that they can have no noise to speak of.
    pub(super) fn is_exact(&self) -> bool {
        self.explained() > 0.9995
    }

    /// The share of the warped results' variance that the others predict.
    pub fn explained(&self) -> f64 {
        let residuals = self.residuals();
        1.0 - residuals.iter().map(|residual| residual.error.powi(2)).sum::<f64>() / residuals.len() as f64
    }
}
