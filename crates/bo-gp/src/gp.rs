use crate::covariance::Covariance;
use crate::data::check_size;
use crate::error::check_count;
use crate::inputs::Inputs;
use crate::likelihood::{JITTERS, Likelihood};
use crate::linalg::{Lower, map_blocks, solve_backward, solve_forward};
use crate::solution::Solution;
use crate::vector::{add_scaled, dot, padded};
use crate::{Data, Error, Fit, Hyperparameters, Points, Result, Seed};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

/// A normal belief about one value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// Its mean.
    pub mean: f64,
    /// Its variance.
    pub variance: f64,
}

/// An exact Gaussian process, conditioned on data.
///
/// With K the covariance of the observations and k that between them and a point x, the posterior of the
/// noise-free function has mean m + kᵀ K⁻¹ (y − m) and variance k(x, x) − kᵀ K⁻¹ k. Where rounding makes K
/// singular, the least jitter that mends it, at most 1e-6 of the diagonal, is added.
///
/// It is serialised as its hyper-parameters and data.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "(Hyperparameters, Data)", into = "(Hyperparameters, Data)")]
pub struct Gp {
    hyperparameters: Hyperparameters,
    data: Data,
    inputs: Inputs,
    covariance: Covariance,
    solution: Solution,
}

impl Gp {
    /// Fits the default model: Matérn 5/2 with one lengthscale per input, noise and a constant mean.
    pub fn fit(x: Points, y: Vec<f64>) -> Result<Self> {
        Fit::default().run(Data::new(x, y)?)
    }

    /// Conditions on `data` with the hyper-parameters fixed.
    pub fn new(hyperparameters: Hyperparameters, data: Data) -> Result<Self> {
        Self::conditioned(hyperparameters, data, false)
    }

    /// As [`Gp::new`], with the constant mean of highest likelihood in place of the given one.
    pub fn with_best_mean(hyperparameters: Hyperparameters, data: Data) -> Result<Self> {
        Self::conditioned(hyperparameters, data, true)
    }

    fn conditioned(hyperparameters: Hyperparameters, data: Data, best_mean: bool) -> Result<Self> {
        hyperparameters.check(data.x().dim())?;
        let mut likelihood = Likelihood::new(&data, hyperparameters.terms.len());
        likelihood.evaluate(&hyperparameters, best_mean)?;
        let solution = likelihood.solution;
        Ok(Self::solved(hyperparameters, data, solution))
    }

    pub(crate) fn solved(mut hyperparameters: Hyperparameters, data: Data, solution: Solution) -> Self {
        hyperparameters.mean = solution.mean;
        let covariance = Covariance::new(&hyperparameters, data.categorical());
        Self { inputs: data.inputs(), covariance, hyperparameters, data, solution }
    }

    /// The hyper-parameters, in the data's units.
    pub fn hyperparameters(&self) -> &Hyperparameters {
        &self.hyperparameters
    }

    /// The observations.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// ln p(y) = −½ (y − m)ᵀ K⁻¹ (y − m) − ½ ln det K − (n / 2) ln 2π.
    pub fn log_likelihood(&self) -> f64 {
        self.solution.log_likelihood
    }

    /// The log likelihood's gradient: by each term's ln outputscale and ln lengthscales, then by ln noise, and
    /// last by the mean.
    pub fn log_likelihood_gradient(&self) -> Result<Vec<f64>> {
        let mut likelihood = Likelihood::new(&self.data, self.hyperparameters.terms.len());
        likelihood.evaluate(&self.hyperparameters, false)?;
        Ok(likelihood.gradient(&self.hyperparameters))
    }

    /// Adds an observation in O(n²), with the same hyper-parameters. `noise` is its own known variance, or 0.
    pub fn push(&mut self, x: &[f64], y: f64, noise: f64) -> Result<()> {
        self.data.check_addition(x, y, noise)?;
        let mut row = self.covariance.between(&self.inputs, x);
        row[self.len()..].fill(0.0);
        solve_forward(&self.solution.factor, &mut row);
        let prior = self.covariance.variances(x)[0] + self.hyperparameters.noise + noise;
        let pivot = prior - dot(&row, &row);
        if !(pivot.is_finite() && prior > 0.0) {
            return Err(Error::Singular);
        }
        row.truncate(self.len());
        // A negative pivot shows how large the rounding errors are. Any pivot near that size would amplify them.
        row.push(pivot.max(JITTERS[1] * prior).max(-1e3 * pivot).sqrt());
        self.solution.factor.push_row(&row);
        self.data.push(x, y, noise);
        self.inputs = self.data.inputs();
        self.solution.solve(self.data.y(), Some(self.hyperparameters.mean));
        Ok(())
    }

    /// The posterior of the noise-free function at each point.
    pub fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
        self.data.check_points(points.dim(), points.as_flat())?;
        let predictions = map_blocks(self.len(), self.batches(points), |batch| {
            let (means, whitened) = self.project(batch);
            let mut variances = self.covariance.variances(batch);
            for column in whitened.chunks(whitened.len() / self.inputs.rows) {
                variances.iter_mut().zip(column).for_each(|(variance, v)| *variance -= v * v);
            }
            means
                .into_iter()
                .zip(variances)
                .map(|(mean, variance)| checked(mean, variance))
                .collect::<Vec<_>>()
        });
        predictions.into_iter().flatten().collect()
    }

    /// The means of [`Gp::predict`], in O(n) for each point rather than O(n²).
    pub fn means(&self, points: &Points) -> Result<Vec<f64>> {
        self.data.check_points(points.dim(), points.as_flat())?;
        let means = map_blocks(self.len(), self.batches(points), |batch| self.correlate(batch).0).concat();
        means.into_iter().map(|mean| Ok(checked(mean, 0.0)?.mean)).collect()
    }

    /// Enough points at once for fast matrix products, and no more, so that memory does not grow with them.
    fn batches<'a>(&self, points: &'a Points) -> std::slice::Chunks<'a, f64> {
        points.as_flat().chunks(self.len().clamp(48, 240).next_multiple_of(12) * points.dim())
    }

    /// The posterior means at `points`, and for each observation a padded column of its covariances with them.
    fn correlate(&self, points: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let inputs = Inputs::new(points, self.data.categorical());
        let columns = self.covariance.between(&inputs, self.data.x().as_flat());
        let mut means = vec![self.solution.mean; points.len() / self.data.x().dim()];
        for (column, &weight) in columns.chunks(inputs.rows).zip(&self.solution.weights) {
            add_scaled(&mut means, weight, column);
        }
        (means, columns)
    }

    /// The posterior means at `points`, and for each observation a padded column of the matrix (L⁻¹ k)ᵀ.
    fn project(&self, points: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (means, mut columns) = self.correlate(points);
        columns.resize(padded(means.len()) * self.inputs.rows, 0.0);
        self.solution.factor.solve_rows(&mut columns);
        (means, columns)
    }

    /// Evaluates a function of the prediction at `point`, and its gradient by the point.
    ///
    /// `outer` returns the function's value, and its derivatives by the mean and by the variance.
    pub fn differentiate(
        &self,
        point: &[f64],
        gradient: &mut [f64],
        outer: impl FnOnce(Prediction) -> [f64; 3],
    ) -> Result<f64> {
        self.data.check_points(point.len(), point)?;
        check_count("gradient entries", point.len(), gradient.len())?;
        let (mut k, slopes) = self.covariance.with_slopes(&self.inputs, point);
        k[self.len()..].fill(0.0);
        let mean = self.solution.mean + dot(&k, &self.solution.weights);
        solve_forward(&self.solution.factor, &mut k);
        let [value, by_mean, by_variance] =
            outer(checked(mean, self.covariance.variances(point)[0] - dot(&k, &k))?);
        solve_backward(&self.solution.factor, &mut k);
        k.iter_mut()
            .zip(&self.solution.weights)
            .for_each(|(k, weight)| *k = by_mean * weight - 2.0 * by_variance * *k);
        self.covariance.pull_back(&self.inputs, point, slopes, (&k, by_variance), gradient);
        Ok(value)
    }

    /// For each observation, what the others predict for it, noise included.
    pub fn leave_one_out(&self) -> Vec<Prediction> {
        let mut inverse = Lower::zeros(self.len());
        self.solution.factor.invert_into(&mut inverse);
        let parts = self.data.y().iter().zip(&self.solution.weights).zip(inverse.diagonal());
        parts
            .map(|((y, weight), precision)| Prediction {
                mean: y - weight / precision,
                variance: 1.0 / precision,
            })
            .collect()
    }

    /// The joint posterior of the noise-free function at `points`: its mean and its covariance matrix.
    pub fn joint(&self, points: &Points) -> Result<(DVector<f64>, DMatrix<f64>)> {
        let (means, covariance) = self.joint_lower(points)?;
        let entry = |i: usize, j: usize| covariance.column(i.min(j))[i.abs_diff(j)];
        Ok((DVector::from_vec(means), DMatrix::from_fn(points.len(), points.len(), entry)))
    }

    /// `count` draws from the joint posterior at `points`, one in each column.
    pub fn sample(&self, points: &Points, count: usize, seed: Seed) -> Result<DMatrix<f64>> {
        let (means, covariance) = self.joint_lower(points)?;
        // Rounding errors are of the prior's size, however small the posterior variance is.
        let scale = self.covariance.variances(points.as_flat()).into_iter().fold(f64::MIN_POSITIVE, f64::max);
        let factor = JITTERS.into_iter().find_map(|jitter| {
            let mut factor = covariance.clone();
            factor.values.iter_mut().step_by(covariance.stride() + 1).for_each(|v| *v += jitter * scale);
            factor.factorize().then_some(factor)
        });
        let (factor, mut rng, mut draws) = (factor.ok_or(Error::Singular)?, seed.rng(), means.repeat(count));
        for draw in draws.chunks_mut(means.len().max(1)) {
            (0..factor.n)
                .for_each(|j| add_scaled(&mut draw[j..], rng.sample(StandardNormal), factor.column(j)));
        }
        Ok(DMatrix::from_vec(means.len(), count, draws))
    }

    fn joint_lower(&self, points: &Points) -> Result<(Vec<f64>, Lower)> {
        self.data.check_points(points.dim(), points.as_flat())?;
        check_size(points.len())?;
        if points.is_empty() {
            return Ok(Default::default());
        }
        let (means, whitened) = self.project(points.as_flat());
        let inputs = Inputs::new(points.as_flat(), self.data.categorical());
        let mut covariance =
            Lower { n: points.len(), values: self.covariance.between(&inputs, points.as_flat()) };
        covariance.values.resize(inputs.rows * inputs.rows, 0.0);
        covariance.subtract_gram(&whitened);
        means
            .iter()
            .zip(covariance.diagonal())
            .try_for_each(|(&mean, variance)| checked(mean, variance).map(drop))?;
        Ok((means, covariance))
    }

    fn len(&self) -> usize {
        self.data.y().len()
    }
}

fn checked(mean: f64, variance: f64) -> Result<Prediction> {
    let is_finite = mean.is_finite() && variance.is_finite();
    if is_finite { Ok(Prediction { mean, variance: variance.max(0.0) }) } else { Err(Error::Singular) }
}

impl TryFrom<(Hyperparameters, Data)> for Gp {
    type Error = Error;

    fn try_from((hyperparameters, data): (Hyperparameters, Data)) -> Result<Self> {
        Self::new(hyperparameters, data)
    }
}

impl From<Gp> for (Hyperparameters, Data) {
    fn from(gp: Gp) -> Self {
        (gp.hyperparameters, gp.data)
    }
}
