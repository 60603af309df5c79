//! A learnt linear map of the inputs, which makes a tilted, narrow valley round.

use super::warp::relative_exp;
use crate::frame::Frame;
use crate::part::{Part, Parts};
use bo_core::Features;
use nalgebra::{DMatrix, DVector};
use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

/// What each of a model's inputs takes part in.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub labels: Vec<usize>,
    pub ordered: Vec<usize>,
    /// Each described label, with the inputs that describe it.
    pub described: Vec<(usize, Range<usize>)>,
    /// The pairs of ordered inputs that it may mix.
    pub pairs: Vec<(usize, usize)>,
    /// The parameters that have a main effect.
    pub effects: Range<usize>,
}

impl Layout {
    pub fn new(features: &Features, parts: Parts) -> Self {
        /// More inputs have more pairs than a run has results, and their main effects would take most of a fit's time.
        const FEW: usize = 12;
        let (labels, ordered): (Vec<_>, Vec<_>) =
            (0..features.parameters()).partition(|&j| features.labels()[j]);
        let turning = if ordered.len() <= FEW && parts.has(Part::Rotation) { &ordered[..] } else { &[] };
        let pairs = turning
            .iter()
            .flat_map(|&i| turning.iter().map(move |&j| (i, j)))
            .filter(|(i, j)| i < j)
            .collect();
        let count = features.parameters();
        let has_effects = (2..=FEW).contains(&count) && parts.has(Part::MainEffects);
        let effects = 0..if has_effects { count } else { 0 };
        Self { labels, ordered, effects, described: features.described().collect(), pairs }
    }

    pub fn descriptors(&self) -> impl Iterator<Item = usize> {
        self.described.iter().flat_map(|(_, descriptors)| descriptors.clone())
    }

    /// The inputs that it leaves alone, and that have a lengthscale each.
    pub fn fixed(&self) -> Vec<usize> {
        self.labels.iter().copied().chain(self.descriptors()).collect()
    }
}

/// The map z = exp(S) x, for a symmetric S with no trace, so that it keeps volume.
pub(super) struct Metric<'a> {
    layout: &'a Layout,
    /// S's eigenvectors, unless it is diagonal, and its eigenvalues.
    axes: Option<DMatrix<f64>>,
    logs: DVector<f64>,
}

impl<'a> Metric<'a> {
    /// `parameters` holds S's diagonal at the ordered inputs, and then √2 times its entries at the pairs.
    pub fn new(layout: &'a Layout, parameters: &[f64]) -> Self {
        let (stretches, turns) = parameters.split_at(layout.ordered.len());
        let mut logs = DVector::zeros(layout.fixed().len() + layout.ordered.len());
        layout.ordered.iter().zip(centred(stretches)).for_each(|(&j, log)| logs[j] = log);
        if turns.is_empty() {
            return Self { layout, axes: None, logs };
        }
        let mut matrix = DMatrix::from_diagonal(&logs);
        for (&(i, j), turn) in layout.pairs.iter().zip(turns) {
            (matrix[(i, j)], matrix[(j, i)]) = (turn * FRAC_1_SQRT_2, turn * FRAC_1_SQRT_2);
        }
        let eigen = matrix.symmetric_eigen();
        Self { layout, axes: Some(eigen.eigenvectors), logs: eigen.eigenvalues }
    }

    /// The frame whose coordinates are `frame`'s under this map.
    pub fn after(&self, frame: &Frame) -> Frame {
        match &self.axes {
            Some(axes) => frame.followed_by(&self.matrix(axes, 1.0), &self.matrix(axes, -1.0)),
            None => frame.stretched(self.logs.map(f64::exp).as_slice()),
        }
    }

    /// exp(`power` S).
    fn matrix(&self, axes: &DMatrix<f64>, power: f64) -> DMatrix<f64> {
        compose(axes, &self.logs.map(|log| (power * log).exp()), &self.layout.fixed())
    }

    /// Maps the columns of `x`.
    pub fn apply(&self, x: &DMatrix<f64>) -> DMatrix<f64> {
        if let Some(axes) = &self.axes {
            return self.matrix(axes, 1.0) * x;
        }
        let stretches = self.logs.map(f64::exp);
        x.map_with_location(|j, _, x| stretches[j] * x)
    }

    /// The gradient by the parameters, given the one by the mapped columns of `x`.
    pub fn pull_back(&self, x: &DMatrix<f64>, by_z: &DMatrix<f64>) -> Vec<f64> {
        let Layout { ordered, pairs, .. } = self.layout;
        let Some(axes) = &self.axes else {
            let by_logs: Vec<f64> =
                ordered.iter().map(|&j| self.logs[j].exp() * by_z.row(j).dot(&x.row(j))).collect();
            return centred(&by_logs).collect();
        };
        // In S's eigenbasis, the derivative of exp multiplies each entry by a divided difference.
        let divided = |i: usize, j: usize| self.logs[j].exp() * relative_exp(self.logs[i] - self.logs[j]);
        let turned =
            (axes.tr_mul(&(by_z * x.transpose())) * axes).map_with_location(|i, j, g| g * divided(i, j));
        let by_s = axes * turned * axes.transpose();
        let by_logs: Vec<f64> = ordered.iter().map(|&j| by_s[(j, j)]).collect();
        centred(&by_logs)
            .chain(pairs.iter().map(|&(i, j)| (by_s[(i, j)] + by_s[(j, i)]) * FRAC_1_SQRT_2))
            .collect()
    }
}

fn centred(values: &[f64]) -> impl Iterator<Item = f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(move |value| value - mean)
}

/// The symmetric matrix with these eigenvectors and eigenvalues, but exactly the identity on the `labels`: they
/// are compared for equality, so rounding must not touch them.
pub(crate) fn compose(axes: &DMatrix<f64>, values: &DVector<f64>, labels: &[usize]) -> DMatrix<f64> {
    let mut matrix = axes.map_with_location(|_, j, entry| entry * values[j]) * axes.transpose();
    for &j in labels {
        matrix.fill_row(j, 0.0);
        matrix.fill_column(j, 0.0);
        matrix[(j, j)] = 1.0;
    }
    matrix
}
