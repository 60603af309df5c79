//! The additive part of the model: one kernel for each parameter, which ignores all the others.
//!
//! Real responses are mostly main effects. A kernel over all parameters learns nothing from a result that shares one
//! setting but differs in the rest; these do.

use super::metric::Layout;
use bo_gp::{Kernel, Term};

/// A label's lengthscale here, as a share of its own in the interaction. So a label that matters, matters in both.
const LABEL_SHARE: f64 = 0.6;

/// Terms that share a `variance`. Ordered inputs have one `length`, and the others follow their `lengths`.
pub(super) fn terms(layout: &Layout, variance: f64, length: f64, lengths: &[f64]) -> Vec<Term> {
    let term = |j: usize| {
        let mut lengthscales = vec![f64::INFINITY; lengths.len()];
        lengthscales[j] = if layout.labels.contains(&j) { LABEL_SHARE * lengths[j] } else { length };
        for (_, descriptors) in layout.described.iter().filter(|(label, _)| *label == j) {
            descriptors.clone().for_each(|k| lengthscales[k] = LABEL_SHARE * lengths[k]);
        }
        Term { kernel: Kernel::default(), outputscale: variance / layout.effects.len() as f64, lengthscales }
    };
    layout.effects.clone().map(term).collect()
}

/// The derivatives by the logarithm of the variance, and of each input's lengthscale, given those of each term.
pub(super) fn pull_back(by_terms: &[f64], dim: usize) -> (f64, Vec<f64>) {
    let total = |i: usize| by_terms.iter().skip(i).step_by(1 + dim).sum();
    (total(0), (1..=dim).map(total).collect())
}
