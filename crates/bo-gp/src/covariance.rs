//! A sum of kernel terms, evaluated between points.

use crate::inputs::{Inputs, Pairing, by_point, pair};
use crate::vector::{LANES, add_scaled, padded};
use crate::{Hyperparameters, Kernel};

/// A [`Term`](crate::Term) in the form that the loops use.
#[derive(Debug, Clone)]
pub(crate) struct Summand {
    pub kernel: Kernel,
    pub outputscale: f64,
    pub weights: Vec<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Covariance {
    pub terms: Vec<Summand>,
    categorical: Vec<bool>,
}

impl Covariance {
    pub fn new(hyperparameters: &Hyperparameters, categorical: &[bool]) -> Self {
        let terms = hyperparameters.terms.iter().map(|term| Summand {
            kernel: term.kernel.clone(),
            outputscale: term.outputscale,
            weights: term.weights(categorical.len()),
        });
        Self { terms: terms.collect(), categorical: categorical.to_vec() }
    }

    /// A column of `inputs.rows` covariances for each of `points`.
    pub fn between(&self, inputs: &Inputs, points: &[f64]) -> Vec<f64> {
        // Enough at once to hide the cost of the calls, and few enough to stay in the nearest cache.
        let (dim, batch) = (self.categorical.len(), (1024 / inputs.rows).max(1));
        // The spare capacity lets callers pad the matrix without moving it.
        let mut out = Vec::with_capacity(padded(points.len() / dim) * inputs.rows);
        out.resize(points.len() / dim * inputs.rows, 0.0);
        let mut scratch = vec![0.0; 2 * out.len().min(batch * inputs.rows)];
        for (points, out) in points.chunks(batch * dim).zip(out.chunks_mut(batch * inputs.rows)) {
            let (values, slopes) = scratch[..2 * out.len()].split_at_mut(out.len());
            for term in &self.terms {
                for (point, column) in points.chunks(dim).zip(values.chunks_mut(inputs.rows)) {
                    pair(inputs, term.kernel.pairing(), point, &term.weights, column);
                }
                term.kernel.apply(values, slopes);
                add_scaled(out, term.outputscale, values);
            }
        }
        out
    }

    /// The covariances of one point with `inputs`, and each term's slopes for [`Self::pull_back`].
    pub fn with_slopes(&self, inputs: &Inputs, point: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (mut out, mut values) = (vec![0.0; inputs.rows], vec![0.0; inputs.rows]);
        let mut slopes = vec![0.0; self.terms.len() * inputs.rows];
        for (term, slopes) in self.terms.iter().zip(slopes.chunks_mut(inputs.rows)) {
            pair(inputs, term.kernel.pairing(), point, &term.weights, &mut values);
            term.kernel.apply(&mut values, slopes);
            add_scaled(&mut out, term.outputscale, &values);
        }
        (out, slopes)
    }

    /// Sets `gradient` to that of Σᵢ `factors`ᵢ k(xᵢ, point) + `own` k(point, point).
    pub fn pull_back(
        &self,
        inputs: &Inputs,
        point: &[f64],
        mut slopes: Vec<f64>,
        (factors, own): (&[f64], f64),
        gradient: &mut [f64],
    ) {
        gradient.fill(0.0);
        for (term, slopes) in self.terms.iter().zip(slopes.chunks_mut(inputs.rows)) {
            slopes.iter_mut().zip(factors).for_each(|(slope, factor)| *slope *= term.outputscale * factor);
            by_point(inputs, term.kernel.pairing(), point, &term.weights, slopes, gradient);
            if term.kernel.pairing() == Pairing::Product {
                let (mut value, mut slope) = ([self.own_pairing(term, point); LANES], [0.0; LANES]);
                term.kernel.apply(&mut value, &mut slope);
                for j in (0..point.len()).filter(|&j| !self.categorical[j]) {
                    gradient[j] += own * term.outputscale * slope[0] * 2.0 * term.weights[j] * point[j];
                }
            }
        }
    }

    /// The prior variance at each of `points`.
    pub fn variances(&self, points: &[f64]) -> Vec<f64> {
        let points = points.chunks(self.categorical.len());
        let mut out = vec![0.0; points.len()];
        let mut scratch = vec![0.0; 2 * padded(out.len())];
        for term in &self.terms {
            let (values, slopes) = scratch.split_at_mut(padded(out.len()));
            values
                .iter_mut()
                .zip(points.clone())
                .for_each(|(value, point)| *value = self.own_pairing(term, point));
            term.kernel.apply(values, slopes);
            add_scaled(&mut out, term.outputscale, values);
        }
        out
    }

    fn own_pairing(&self, term: &Summand, point: &[f64]) -> f64 {
        let parts = point.iter().zip(&self.categorical).zip(&term.weights);
        parts
            .map(|((&x, &categorical), weight)| weight * term.kernel.pairing().diagonal(x, categorical))
            .sum()
    }
}
