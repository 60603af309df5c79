use crate::linalg::{Lower, solve_backward, solve_forward};
use crate::vector::{add_scaled, dot, padded};
use std::f64::consts::TAU;

/// The linear system K α = y − mean, solved.
#[derive(Debug, Clone, Default)]
pub(crate) struct Solution {
    pub factor: Lower,
    /// α, padded with zeros.
    pub weights: Vec<f64>,
    pub mean: f64,
    pub log_likelihood: f64,
}

impl Solution {
    /// Solves with the factor at hand. With no `mean`, it takes the one of highest likelihood.
    pub fn solve(&mut self, y: &[f64], mean: Option<f64>) {
        let n = y.len();
        self.mean = mean.unwrap_or(y[0]);
        self.weights.clear();
        self.weights.extend(y.iter().map(|y| y - self.mean));
        self.weights.resize(padded(n), 0.0);
        solve_forward(&self.factor, &mut self.weights);
        if mean.is_none() {
            let mut ones: Vec<f64> = (0..padded(n)).map(|i| f64::from(i < n)).collect();
            solve_forward(&self.factor, &mut ones);
            let shift = dot(&ones, &self.weights) / dot(&ones, &ones);
            add_scaled(&mut self.weights, -shift, &ones);
            self.mean += shift;
        }
        let half_log_det: f64 = self.factor.diagonal().map(f64::ln).sum();
        self.log_likelihood = -0.5 * (dot(&self.weights, &self.weights) + n as f64 * TAU.ln()) - half_log_det;
        solve_backward(&self.factor, &mut self.weights);
    }
}
