//! The log marginal likelihood and its gradient, with buffers that last through a fit.

use crate::buffer::Buffer;
use crate::covariance::Covariance;
use crate::inputs::{Inputs, by_point, by_rows, by_weights, pair};
use crate::linalg::{BLOCK, Lower, map_blocks};
use crate::solution::Solution;
use crate::vector::{LANES, add_scaled, dot, lanes, lanes_mut, vectorized};
use crate::{Data, Error, Hyperparameters, Points, Result, Term};
use std::mem::take;
use std::ops::Range;

/// Shares of the diagonal that are added in turn, until a covariance matrix can be factorised.
pub(crate) const JITTERS: [f64; 5] = [0.0, 1e-12, 1e-10, 1e-8, 1e-6];

/// The log likelihood at the best constant mean, and its gradient by everything else. With it, a model can learn
/// transformations of its inputs and outputs.
#[derive(Debug, Clone, PartialEq)]
pub struct Sensitivity {
    /// The log likelihood.
    pub log_likelihood: f64,
    /// The mean of highest likelihood.
    pub mean: f64,
    /// As [`Gp::log_likelihood_gradient`](crate::Gp::log_likelihood_gradient).
    pub by_hyperparameters: Vec<f64>,
    /// The derivatives by each observation's coordinates.
    pub by_inputs: Points,
    /// The derivative by each output.
    pub by_outputs: Vec<f64>,
    /// The derivative by each observation's own noise variance.
    pub by_noises: Vec<f64>,
}

impl Sensitivity {
    /// Evaluates it. The mean in `hyperparameters` is not used.
    pub fn new(hyperparameters: &Hyperparameters, data: &Data) -> Result<Self> {
        hyperparameters.check(data.x().dim())?;
        let (mut likelihood, mut by_inputs) =
            (Likelihood::new(data, hyperparameters.terms.len()), data.x().clone());
        let log_likelihood = likelihood.evaluate(hyperparameters, true)?;
        let by_noises = likelihood.invert();
        let by_hyperparameters = likelihood.gradient_after_inverting(hyperparameters, Some(&mut by_inputs));
        let by_outputs = likelihood.solution.weights[..data.y().len()].iter().map(|weight| -weight).collect();
        Ok(Self {
            log_likelihood,
            mean: likelihood.solution.mean,
            by_hyperparameters,
            by_inputs,
            by_outputs,
            by_noises,
        })
    }
}

/// Each term's values and slopes in some columns of the lower triangle, one column after another.
struct Block {
    columns: Range<usize>,
    terms: Vec<(Buffer, Buffer)>,
}

/// Each column with its place in a block's buffers. A column starts at the whole vector that holds its diagonal.
fn layout(columns: Range<usize>, rows: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    columns.scan(0, move |end, j| {
        let start = *end;
        *end += rows - j / LANES * LANES;
        Some((j, start..*end))
    })
}

pub(crate) struct Likelihood<'a> {
    data: &'a Data,
    inputs: Inputs,
    blocks: Vec<Block>,
    inverse: Lower,
    pub solution: Solution,
}

impl<'a> Likelihood<'a> {
    pub fn new(data: &'a Data, terms: usize) -> Self {
        let (n, inputs) = (data.y().len(), data.inputs());
        let block = |start: usize| {
            let columns = start..n.min(start + BLOCK);
            let len = layout(columns.clone(), inputs.rows).last().map_or(0, |(_, place)| place.end);
            Block { columns, terms: (0..terms).map(|_| (Buffer::new(len), Buffer::new(len))).collect() }
        };
        let solution = Solution { factor: Lower::zeros(n), ..Solution::default() };
        Self {
            data,
            blocks: (0..n).step_by(BLOCK).map(block).collect(),
            inputs,
            inverse: Lower::default(),
            solution,
        }
    }

    /// The log likelihood. With `best_mean`, the mean of highest likelihood replaces the given one.
    pub fn evaluate(&mut self, hyperparameters: &Hyperparameters, best_mean: bool) -> Result<f64> {
        let covariance = Covariance::new(hyperparameters, self.data.categorical());
        for jitter in JITTERS {
            self.fill(&covariance, hyperparameters.noise, jitter);
            if self.solution.factor.factorize() {
                self.solution.solve(self.data.y(), (!best_mean).then_some(hyperparameters.mean));
                return Some(self.solution.log_likelihood)
                    .filter(|value| value.is_finite())
                    .ok_or(Error::Singular);
            }
        }
        Err(Error::Singular)
    }

    fn fill(&mut self, covariance: &Covariance, noise: f64, jitter: f64) {
        let (data, inputs, rows) = (self.data, &self.inputs, self.inputs.rows);
        let parts = self.blocks.iter_mut().zip(self.solution.factor.values.chunks_mut(BLOCK * rows));
        map_blocks(rows, parts, |(block, matrix)| {
            matrix.fill(0.0);
            for (term, (values, slopes)) in covariance.terms.iter().zip(&mut block.terms) {
                for (j, place) in layout(block.columns.clone(), rows) {
                    pair(inputs, term.kernel.pairing(), &data.x()[j], &term.weights, &mut values[place]);
                }
                for (values, slopes) in values.chunks_mut(1024).zip(slopes.chunks_mut(1024)) {
                    term.kernel.apply(values, slopes);
                }
                for ((_, place), column) in layout(block.columns.clone(), rows).zip(matrix.chunks_mut(rows)) {
                    add_scaled(&mut column[rows - place.len()..], term.outputscale, &values[place]);
                }
            }
            for (j, column) in block.columns.clone().zip(matrix.chunks_mut(rows)) {
                column[j] += jitter * column[j] + noise + data.noise()[j];
            }
        });
    }

    /// The gradient at the point last evaluated: by each term's ln outputscale and ln lengthscales, then by
    /// ln noise, then by the mean. Each is ½ tr((α αᵀ − K⁻¹) ∂K).
    pub fn gradient(&mut self, hyperparameters: &Hyperparameters) -> Vec<f64> {
        self.invert();
        self.gradient_after_inverting(hyperparameters, None)
    }

    /// Computes K⁻¹, and returns the derivative by each entry of K's diagonal.
    fn invert(&mut self) -> Vec<f64> {
        let n = self.data.y().len();
        if self.inverse.n != n {
            self.inverse = Lower::zeros(n);
        }
        self.solution.factor.invert_into(&mut self.inverse);
        let parts = self.inverse.diagonal().zip(&self.solution.weights);
        parts.map(|(precision, alpha)| 0.5 * (alpha * alpha - precision)).collect()
    }

    /// `by_inputs`, if given, receives the gradient by the observations' coordinates.
    fn gradient_after_inverting(
        &mut self,
        hyperparameters: &Hyperparameters,
        by_inputs: Option<&mut Points>,
    ) -> Vec<f64> {
        let (data, inputs, alpha) = (self.data, &self.inputs, &self.solution.weights);
        let (dim, rows) = (data.x().dim(), inputs.rows);
        let by_noise = 0.5 * (dot(alpha, alpha) - self.inverse.diagonal().sum::<f64>());
        let scaled =
            |term: &Term| term.weights(dim).into_iter().map(|weight| term.outputscale * weight).collect();
        let weights: Vec<Vec<f64>> = hyperparameters.terms.iter().map(scaled).collect();

        let wants_inputs = by_inputs.is_some();
        let parts = self.blocks.iter().zip(self.inverse.values.chunks_mut(BLOCK * rows));
        let partial_sums = map_blocks(rows, parts, |(block, inverse)| {
            let (mut sums, mut factors) = (vec![0.0; block.terms.len() * (1 + dim)], vec![0.0; rows]);
            let (mut moves, mut own) = (vec![0.0; if wants_inputs { dim * rows } else { 0 }], vec![0.0; dim]);
            for ((j, place), column) in layout(block.columns.clone(), rows).zip(inverse.chunks_mut(rows)) {
                // Entries below the diagonal stand for their mirror images too, which cancels the ½.
                let (start, point) = (rows - place.len(), &data.x()[j]);
                (start..j).for_each(|i| column[i] = alpha[j] * alpha[i]);
                column[j] = 0.5 * (column[j] + alpha[j] * alpha[j]);
                for (t, ((values, slopes), sums)) in
                    block.terms.iter().zip(sums.chunks_mut(1 + dim)).enumerate()
                {
                    let (values, slopes) = (&values[place.clone()], &slopes[place.clone()]);
                    let (factors, pairing) =
                        (&mut factors[start..], hyperparameters.terms[t].kernel.pairing());
                    sums[0] += weigh(alpha[j], &alpha[start..], &column[start..], values, slopes, factors);
                    by_weights(inputs, pairing, point, &weights[t], factors, &mut sums[1..]);
                    if wants_inputs {
                        by_point(inputs, pairing, point, &weights[t], factors, &mut own);
                        by_rows(inputs, pairing, point, &weights[t], factors, &mut moves);
                    }
                }
                moves.iter_mut().skip(j).step_by(rows).zip(&mut own).for_each(|(sum, own)| *sum += take(own));
            }
            (sums, moves)
        });

        for (i, slopes) in by_inputs.into_iter().flat_map(Points::iter_mut).enumerate() {
            for (j, slope) in slopes.iter_mut().enumerate() {
                *slope = partial_sums.iter().map(|(_, moves)| moves[j * rows + i]).sum();
            }
        }
        let mut gradient = Vec::new();
        for (t, term) in hyperparameters.terms.iter().enumerate() {
            let sum = |i: usize| partial_sums.iter().map(|(sums, _)| sums[t * (1 + dim) + i]).sum::<f64>();
            gradient.push(term.outputscale * sum(0));
            let by_lengths = weights[t].iter().enumerate().map(|(j, weight)| -2.0 * weight * sum(1 + j));
            if term.lengthscales.len() == 1 {
                gradient.push(by_lengths.sum())
            } else {
                gradient.extend(by_lengths)
            }
        }
        gradient.extend([hyperparameters.noise * by_noise, alpha.iter().sum()]);
        gradient
    }
}

vectorized! {
    /// With w = `own` α − `inverse`, returns Σ w `values` and sets `factors` to w `slopes`.
    fn weigh<'a>(
        simd, own: f64, alpha: &'a [f64], inverse: &'a [f64], values: &'a [f64], slopes: &'a [f64],
        factors: &'a mut [f64],
    ) -> f64 {
        let mut sum = simd.splat_f64s(0.0);
        let weights = lanes::<S>(alpha).iter().zip(lanes::<S>(inverse));
        let kernel = lanes::<S>(values).iter().zip(lanes::<S>(slopes));
        for (((&alpha, &inverse), (&value, &slope)), factor) in weights.zip(kernel).zip(lanes_mut::<S>(factors)) {
            let weight = simd.sub_f64s(simd.mul_f64s(simd.splat_f64s(own), alpha), inverse);
            sum = simd.mul_add_e_f64s(weight, value, sum);
            *factor = simd.mul_f64s(weight, slope);
        }
        simd.reduce_sum_f64s(sum)
    }
}
