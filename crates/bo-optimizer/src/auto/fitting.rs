//! The posterior density of a [`Landscape`]'s unknowns, its gradient, and the search for its peak.

use super::landscape::{Bowl, Landscape};
use super::metric::{Layout, Metric};
use super::priors::{Hypothesis, Scales, Unknown};
use super::warp::{Warp, relative};
use crate::frame::Frame;
use crate::surrogate::{GpPosterior, gp_data};
use crate::{Points, Result, Space};
use bo_gp::descent::{Descent, Position};
use bo_gp::{Data, Gp, Hyperparameters, Kernel, Sensitivity, Term};
use nalgebra::DMatrix;

const DESCENT: Descent = Descent { tolerance: 2e-3, max_evaluations: 80, first_step: 1.0, max_step: 3.0 };

/// The noise is at least this share of the stationary kernel's variance, which keeps the covariance definite.
const ROUNDING: f64 = 1e-14;

/// Observations to fit. The unknowns are the [`Scales`], each label's lengthscale, and the metric's.
pub(super) struct Fitting<'a> {
    space: &'a Space,
    frame: &'a Frame,
    layout: Layout,
    /// One column per observation, in the frame's coordinates.
    x: DMatrix<f64>,
    losses: Vec<f64>,
    unit: f64,
}

/// The model at given values of the unknowns.
struct Parts<'a> {
    metric: Metric<'a>,
    warp: Warp,
    bowl: Bowl,
    hyperparameters: Hyperparameters,
    residuals: Data,
}

impl<'a> Fitting<'a> {
    pub fn new(space: &'a Space, frame: &'a Frame, points: &Points, losses: &[f64]) -> Self {
        let x = DMatrix::from_column_slice(space.dim(), points.len(), frame.enter_all(points).as_flat());
        let (losses, unit) = relative(losses);
        Self { space, frame, layout: Layout::new(space), x, losses, unit }
    }

    /// The most probable model under any of the `hypotheses`, of which there is at least one.
    pub fn run(&self, hypotheses: &[Hypothesis]) -> Result<Landscape> {
        let ends = hypotheses.iter().map(|hypothesis| (&hypothesis.kernel, self.descend(hypothesis)));
        let (kernel, end) =
            ends.min_by(|a, b| a.1.value.total_cmp(&b.1.value)).ok_or(bo_gp::Error::Singular)?;
        let Parts { metric, warp, bowl, mut hyperparameters, residuals } = self.parts(kernel, &end.point)?;
        hyperparameters.mean = Sensitivity::new(&hyperparameters, &residuals)?.mean;
        let frame = self.frame.followed_by(&metric.matrix(1.0), &metric.matrix(-1.0));
        Ok(Landscape {
            residual: GpPosterior { gp: Gp::new(hyperparameters, residuals)?, frame },
            bowl,
            warp,
            unit: self.unit,
        })
    }

    fn unknowns(&self, hypothesis: &Hypothesis) -> Vec<Unknown> {
        let entry = |spread| Unknown::plain(0.0, spread, -6.0, 6.0);
        let mut unknowns = hypothesis.scales.to_array().to_vec();
        unknowns.extend(self.layout.labels.iter().map(|_| Unknown::log(1.5, 1.0, 0.1, 100.0)));
        unknowns.extend(self.layout.ordered.iter().map(|_| entry(hypothesis.stretch)));
        unknowns.extend(self.layout.pairs.iter().map(|_| entry(hypothesis.turn)));
        unknowns
    }

    fn descend(&self, hypothesis: &Hypothesis) -> Position {
        let unknowns = self.unknowns(hypothesis);
        let bounds: Vec<_> = unknowns.iter().map(|unknown| unknown.bounds).collect();
        let start = Position::at(unknowns.iter().map(|unknown| unknown.start).collect());
        DESCENT.minimize(start, &bounds, |values, gradient| {
            let Ok((likelihood, slopes)) = self.log_likelihood(&hypothesis.kernel, values) else {
                return f64::INFINITY;
            };
            let mut cost = -likelihood;
            for (i, unknown) in unknowns.iter().enumerate() {
                let z = (values[i] - unknown.mean) / unknown.spread;
                cost += 0.5 * z * z;
                gradient[i] = z / unknown.spread - slopes[i];
            }
            cost
        })
    }

    fn parts(&self, kernel: &Kernel, values: &[f64]) -> Result<Parts<'_>> {
        let (dim, (scales, rest)) = (self.space.dim(), Scales::split(values));
        let (label_lengths, shape) = rest.split_at(self.layout.labels.len());
        let (metric, warp) =
            (Metric::new(&self.layout, shape), Warp::new(&self.losses, scales.shift.exp(), scales.power));
        let mut bowl = Bowl(vec![scales.bowl.exp(); dim]);
        let mut lengths = vec![scales.length.exp(); dim];
        // With these, the quadratic kernel's two parts have the variances `linear` and `quadratic`.
        let trend_scale = (2.0 * scales.linear - scales.quadratic).exp();
        let mut widths = vec![((scales.linear - scales.quadratic) / 2.0).exp(); dim];
        for (&j, length) in self.layout.labels.iter().zip(label_lengths) {
            // A label weighs in the trend about as much as one ordered input does.
            (bowl.0[j], lengths[j], widths[j]) = (0.0, length.exp(), 2.0 * widths[j]);
        }
        let terms = vec![
            Term { kernel: kernel.clone(), outputscale: scales.wiggle.exp(), lengthscales: lengths },
            Term { kernel: Kernel::Quadratic, outputscale: trend_scale, lengthscales: widths },
        ];
        let noise = scales.noise.exp() + ROUNDING * scales.wiggle.exp();
        let z = Points::from_flat(dim, metric.apply(&self.x).data.into())?;
        let residuals = z.iter().zip(&warp.values).map(|(z, value)| value - bowl.height(z)).collect();
        let residuals = gp_data(self.space, z, residuals)?;
        Ok(Parts {
            metric,
            warp,
            bowl,
            hyperparameters: Hyperparameters { terms, noise, mean: 0.0 },
            residuals,
        })
    }

    /// The log likelihood of the unwarped losses, and its gradient by the unknowns.
    fn log_likelihood(&self, kernel: &Kernel, values: &[f64]) -> Result<(f64, Vec<f64>)> {
        let Parts { metric, warp, bowl, hyperparameters, residuals } = self.parts(kernel, values)?;
        let mut found = Sensitivity::new(&hyperparameters, &residuals)?;
        let mut by_bowl = 0.0;
        for ((z, by_z), by_output) in
            residuals.x().iter().zip(found.by_inputs.iter_mut()).zip(&found.by_outputs)
        {
            by_bowl -= by_output * bowl.height(z);
            bowl.add_gradient(z, -by_output, by_z);
        }

        let dim = self.space.dim();
        let (by_wiggle, rest) = found.by_hyperparameters.split_at(1 + dim);
        let (by_trend, by_width, by_noise) =
            (rest[0], rest[1..=dim].iter().sum::<f64>() / 2.0, rest[1 + dim]);
        let free_share = Scales::split(values).0.noise.exp() / hyperparameters.noise;
        let [shift, power] = warp.pull_back(&found.by_outputs);
        let by_scales = Scales {
            wiggle: by_wiggle[0] + (1.0 - free_share) * by_noise,
            length: self.layout.ordered.iter().map(|j| by_wiggle[1 + j]).sum(),
            linear: 2.0 * by_trend + by_width,
            quadratic: -by_trend - by_width,
            bowl: by_bowl,
            noise: free_share * by_noise,
            shift,
            power,
        };
        let mut gradient = by_scales.to_array().to_vec();
        gradient.extend(self.layout.labels.iter().map(|j| by_wiggle[1 + j]));
        let by_z = DMatrix::from_column_slice(dim, self.losses.len(), found.by_inputs.as_flat());
        gradient.extend(metric.pull_back(&self.x, &by_z));
        Ok((found.log_likelihood + warp.log_jacobian(), gradient))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Parameter, Posterior, Seed};
    use rand::RngExt;

    fn assert_gradient(gradient: &[f64], at: &[f64], function: impl Fn(&[f64]) -> f64) {
        for (i, found) in gradient.iter().enumerate() {
            let moved = |step: f64| function(&[&at[..i], &[at[i] + step], &at[i + 1..]].concat());
            let expected = (moved(1e-5) - moved(-1e-5)) / 2e-5;
            assert!(
                (found - expected).abs() < 1e-4 * expected.abs().max(1.0),
                "{i}: {found} is not {expected}"
            );
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        // The metric turns with 3 ordered inputs, and only stretches with 14.
        for ordered in [3, 14] {
            let reals = (0..ordered).map(|j| Parameter::real(format!("x{j}"), 0.0, 1.0));
            let space = Space::new(reals.chain([Parameter::choice("c", ["a", "b"])]).collect()).unwrap();
            let (frame, mut rng) = (Frame::centred(space.dim()), Seed::new(0).rng());
            let points = Points::from_rows(space.dim(), (0..15).map(|_| space.sample(&mut rng))).unwrap();
            let losses: Vec<f64> = points.iter().map(|x| (3.0 * x[0] + x[1]).exp() + x[ordered]).collect();
            let (fitting, hypothesis) =
                (Fitting::new(&space, &frame, &points, &losses), Hypothesis::rugged());

            let at: Vec<f64> =
                fitting.unknowns(&hypothesis).iter().map(|u| u.start + rng.random_range(-0.5..0.5)).collect();
            let likelihood = |values: &[f64]| fitting.log_likelihood(&hypothesis.kernel, values).unwrap();
            assert_gradient(&likelihood(&at).1, &at, |values| likelihood(values).0);

            let (model, at, mut gradient) =
                (fitting.run(&[hypothesis]).unwrap(), space.sample(&mut rng), vec![0.0; space.dim()]);
            model.differentiate(&at, &mut gradient, &|p| [p.mean + p.variance, 1.0, 1.0]).unwrap();
            assert_gradient(&gradient[..ordered], &at, |x| {
                let prediction = model.predict(&Points::from_rows(x.len(), [x]).unwrap()).unwrap()[0];
                prediction.mean + prediction.variance
            });
        }
    }
}
