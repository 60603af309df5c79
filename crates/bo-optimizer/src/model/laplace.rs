//! Laplace's approximation: the posterior of the hyper-parameters as a normal distribution, by its curvature.

use super::density::{Density, Mode};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

pub(super) struct Laplace {
    /// Columns along which the posterior is about 1 wide. None is wider than the prior.
    pub axes: DMatrix<f64>,
    /// The logarithm of its volume, as a share of the prior's.
    log_volume: f64,
}

impl Laplace {
    pub fn of(mode: &Mode) -> Self {
        Self::at(&mode.density, &mode.values)
    }

    pub fn at(density: &Density, values: &[f64]) -> Self {
        const STEP: f64 = 1e-3;
        let unknowns = &density.unknowns;
        let count = unknowns.len();
        let spreads = DVector::from_iterator(count, unknowns.iter().map(|unknown| unknown.spread));
        let scaled_gradient = |values: &[f64]| {
            let mut gradient = DVector::zeros(count);
            density.cost(values, gradient.as_mut_slice());
            gradient.component_mul(&spreads)
        };
        let gradient = scaled_gradient(values);
        let column = |i: usize| {
            // A step toward the prior's mean stays within the bounds.
            let step = STEP.copysign(unknowns[i].mean - values[i]);
            let mut moved = values.to_vec();
            moved[i] += step * spreads[i];
            ((scaled_gradient(&moved) - &gradient) / step)
                .map(|entry| if entry.is_finite() { entry } else { 0.0 })
        };
        let hessian = DMatrix::from_columns(&(0..count).into_par_iter().map(column).collect::<Vec<_>>());
        let eigen = hessian.symmetric_part().symmetric_eigen();
        let widths = eigen.eigenvalues.map(|curvature| curvature.abs().max(1.0).sqrt().recip());
        Self {
            axes: eigen.eigenvectors.map_with_location(|i, j, entry| spreads[i] * entry * widths[j]),
            log_volume: widths.map(f64::ln).sum(),
        }
    }

    /// The logarithm of the results' probability under the mode's prior, over all hyper-parameters.
    pub fn log_evidence(&self, mode: &Mode) -> f64 {
        self.log_volume - mode.cost
    }
}
