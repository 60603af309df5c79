//! The posterior density of a [`WarpedGp`]'s hyper-parameters, its gradient, and the search for its mode.

use super::lengths::{Length, Lengths};
use super::main_effects;
use super::metric::{Layout, Metric};
use super::priors::{Prior, Scales, Trend, Unknown};
use super::settings::Settings;
use super::warp::Warped;
use super::warped_gp::{Bowl, WarpedGp};
use crate::frame::Frame;
use crate::scale::Scale;
use crate::surrogate::GpPosterior;
use crate::{Points, Result};
use bo_core::Features;
use bo_gp::descent::{Descent, Position};
use bo_gp::{Data, Gp, Hyperparameters, Kernel, Sensitivity, Term};
use nalgebra::DMatrix;
use std::f64::consts::TAU;

const DESCENT: Descent = Descent { tolerance: 0.01, max_evaluations: 80, first_step: 1.0, max_step: 3.0 };

/// This share of the stationary kernel's variance is added to the noise, which keeps the covariance definite.
const ROUNDING: f64 = 1e-14;

/// Observations under a prior. The unknowns are the [`Scales`], the [`Lengths`], and the metric's.
#[derive(Debug, Clone)]
pub(crate) struct Density {
    pub settings: Settings,
    pub(super) unknowns: Vec<Unknown>,
    prior: Prior,
    features: Features,
    frame: Frame,
    layout: Layout,
    /// One column per setting, in the frame's coordinates.
    x: DMatrix<f64>,
    scale: Scale,
    scaled: Vec<f64>,
}

/// The most probable hyper-parameters, and the model that they give.
#[derive(Debug, Clone)]
pub(crate) struct Mode {
    pub density: Density,
    pub(super) values: Vec<f64>,
    /// Minus the log density of the losses, in their own units, and of the hyper-parameters.
    pub cost: f64,
    pub gp: WarpedGp,
}

impl Mode {
    /// The mode under the same prior for other `settings`, from here.
    pub(super) fn refitted(&self, settings: Settings) -> Result<Self> {
        const REFIT: Descent = Descent { tolerance: 0.05, max_evaluations: 40, ..DESCENT };
        let Density { features, frame, prior, scale, .. } = &self.density;
        // The hyper-parameters are relative to the scale, so it stays unless it would make a loss negative.
        let losses = &settings.observations.losses;
        let scale =
            if losses.iter().all(|&loss| scale.apply(loss) >= 0.0) { *scale } else { Scale::of(losses) };
        Density::scaled(settings, features, frame, prior, scale).descend(self.values.clone(), REFIT)
    }
}

/// The model at given values of the unknowns.
struct Parts<'a> {
    metric: Metric<'a>,
    warped: Warped,
    bowl: Bowl,
    noise: f64,
    hyperparameters: Hyperparameters,
    residuals: Data,
}

impl Density {
    pub fn new(settings: Settings, features: &Features, frame: &Frame, prior: &Prior) -> Self {
        let scale = Scale::of(&settings.observations.losses);
        Self::scaled(settings, features, frame, prior, scale)
    }

    fn scaled(settings: Settings, features: &Features, frame: &Frame, prior: &Prior, scale: Scale) -> Self {
        let layout = Layout::new(features, prior.shape.parts);
        let x = frame.enter_all(&settings.features());
        let losses = &settings.observations.losses;
        Self {
            x: DMatrix::from_column_slice(x.dim(), x.len(), x.as_flat()),
            scaled: losses.iter().map(|&loss| scale.apply(loss)).collect(),
            prior: prior.clone(),
            features: features.clone(),
            frame: frame.clone(),
            settings,
            unknowns: prior.unknowns(&layout),
            layout,
            scale,
        }
    }

    /// The same observations under another prior.
    pub fn under(&self, prior: &Prior) -> Self {
        let prior = prior.clone().with_shape(self.prior.shape);
        Self { unknowns: prior.unknowns(&self.layout), prior, ..self.clone() }
    }

    /// A measure of the arithmetic in one evaluation.
    pub(super) fn work(&self) -> f64 {
        let (dim, count) = self.x.shape();
        (count * count) as f64 * (count + 12 * dim + 24 * self.layout.effects.len()) as f64
    }

    pub fn mode(self) -> Result<Mode> {
        let start = self.unknowns.iter().map(|unknown| unknown.start).collect();
        // Several outputs share the time of a step.
        let descent = if self.prior.shape.trend == Trend::Free {
            Descent { tolerance: 0.02, ..DESCENT }
        } else {
            DESCENT
        };
        self.descend(start, descent)
    }

    fn descend(self, start: Vec<f64>, descent: Descent) -> Result<Mode> {
        let bounds: Vec<_> = self.unknowns.iter().map(|unknown| unknown.bounds).collect();
        let end =
            descent.minimize(Position::at(start), &bounds, |values, gradient| self.cost(values, gradient));
        Ok(Mode {
            gp: self.model(&end.point)?,
            cost: end.value + self.scaled.len() as f64 * self.scale.unit().ln(),
            values: end.point,
            density: self,
        })
    }

    /// Minus the log density, up to a constant, and its gradient. Beyond its bounds, an unknown acts as if on them.
    pub(super) fn cost(&self, values: &[f64], gradient: &mut [f64]) -> f64 {
        let bounded = self.bounded(values);
        let Ok((likelihood, slopes)) = self.log_likelihood(&bounded) else { return f64::INFINITY };
        let mut cost = -likelihood;
        for (i, unknown) in self.unknowns.iter().enumerate() {
            let (penalty, slope) = unknown.penalty(values[i]);
            cost += penalty;
            gradient[i] = if values[i] == bounded[i] { slope - slopes[i] } else { slope };
        }
        cost
    }

    pub(super) fn model(&self, values: &[f64]) -> Result<WarpedGp> {
        let Parts { metric, warped, bowl, noise, hyperparameters, residuals } =
            self.parts(&self.bounded(values))?;
        let residual = GpPosterior {
            gp: Gp::with_best_mean(hyperparameters, residuals)?,
            features: self.features.clone(),
            frame: metric.after(&self.frame),
        };
        Ok(WarpedGp { residual, bowl, scale: self.scale, warp: warped.warp, noise_variance: noise })
    }

    fn bounded(&self, values: &[f64]) -> Vec<f64> {
        values.iter().zip(&self.unknowns).map(|(value, u)| value.clamp(u.bounds.0, u.bounds.1)).collect()
    }

    fn parts(&self, values: &[f64]) -> Result<Parts<'_>> {
        let dim = self.features.dim();
        let (scales, rest) = Scales::split(values);
        let (own_lengths, shape) = rest.split_at(Lengths(&self.layout).len());
        let metric = Metric::new(&self.layout, shape);
        let warped = Warped::new(&self.scaled, scales.shift.exp(), scales.power);
        let mut bowl = Bowl(vec![scales.bowl.exp(); dim]);
        let mut lengths = vec![scales.length.exp(); dim];
        // With these, the quadratic kernel's two parts have the variances `linear` and `quadratic`.
        let trend_scale = (2.0 * scales.linear - scales.quadratic).exp();
        let mut widths = vec![((scales.linear - scales.quadratic) / 2.0).exp(); dim];
        for Length { input, length, width } in Lengths(&self.layout).at(own_lengths) {
            bowl.0[input] = 0.0;
            lengths[input] = length;
            widths[input] *= width;
        }
        let effects =
            main_effects::terms(&self.layout, scales.main.exp(), scales.main_length.exp(), &lengths);
        let mut terms = vec![
            Term {
                kernel: self.prior.kernel.clone(),
                outputscale: scales.signal.exp(),
                lengthscales: lengths,
            },
            Term { kernel: Kernel::Quadratic, outputscale: trend_scale, lengthscales: widths },
        ];
        terms.extend(effects);
        let hyperparameters = Hyperparameters { terms, noise: ROUNDING * scales.signal.exp(), mean: 0.0 };
        let noise = scales.noise.exp();
        let z = Points::from_flat(dim, metric.apply(&self.x).data.into())?;
        let residuals = bowl.residuals(&self.settings, z, &warped.values, noise)?;
        let residuals = residuals.with_categorical(self.features.labels().to_vec())?;
        Ok(Parts { metric, warped, bowl, noise, hyperparameters, residuals })
    }

    /// The log likelihood of the scaled losses, and its gradient by the unknowns.
    fn log_likelihood(&self, values: &[f64]) -> Result<(f64, Vec<f64>)> {
        let Parts { metric, warped, bowl, noise, hyperparameters, residuals } = self.parts(values)?;
        let mut found = Sensitivity::new(&hyperparameters, &residuals)?;
        let mut by_bowl = 0.0;
        for ((z, by_z), by_output) in
            residuals.x().iter().zip(found.by_inputs.iter_mut()).zip(&found.by_outputs)
        {
            by_bowl -= by_output * bowl.height(z);
            bowl.add_gradient(z, -by_output, by_z);
        }
        let replicates = Replicates::new(&self.settings, &warped.values, noise, &found);

        let dim = self.features.dim();
        let (by_stationary, rest) = found.by_hyperparameters.split_at(1 + dim);
        let (by_trend, rest) = rest.split_at(1 + dim);
        let (by_effects, rest) = rest.split_at(self.layout.effects.len() * (1 + dim));
        let (by_main, by_main_lengths) = main_effects::pull_back(by_effects, dim);
        let by_lengths: Vec<f64> =
            by_stationary[1..].iter().zip(&by_main_lengths).map(|(a, b)| a + b).collect();
        let by_rounding = rest[0];
        let by_width = by_trend[1..].iter().sum::<f64>() / 2.0;
        let [shift, power] = warped.pull_back(&replicates.by_values);
        let by_scales = Scales {
            signal: by_stationary[0] + by_rounding,
            length: self.layout.ordered.iter().map(|j| by_stationary[1 + j]).sum(),
            main: by_main,
            main_length: self.layout.ordered.iter().map(|&j| by_main_lengths[j]).sum(),
            linear: 2.0 * by_trend[0] + by_width,
            quadratic: -by_trend[0] - by_width,
            bowl: by_bowl,
            noise: replicates.by_noise,
            shift,
            power,
        };
        let mut gradient = by_scales.to_array().to_vec();
        gradient.extend(Lengths(&self.layout).pull_back(&by_lengths, &by_trend[1..]));
        let by_z = DMatrix::from_column_slice(dim, self.x.ncols(), found.by_inputs.as_flat());
        gradient.extend(metric.pull_back(&self.x, &by_z));
        Ok((replicates.log_likelihood + warped.log_jacobian(), gradient))
    }
}

/// The likelihood of all the warped losses: that of each setting's mean, times that of the scatter around it.
struct Replicates {
    log_likelihood: f64,
    /// By the logarithm of the noise variance.
    by_noise: f64,
    by_values: Vec<f64>,
}

impl Replicates {
    fn new(settings: &Settings, values: &[f64], noise: f64, of_means: &Sensitivity) -> Self {
        let mut log_likelihood = of_means.log_likelihood;
        let mut by_noise = 0.0;
        let mut by_values = vec![0.0; values.len()];
        for (g, (group, mean)) in settings.groups.iter().zip(settings.means(values)).enumerate() {
            let count = group.len() as f64;
            by_noise += of_means.by_noises[g] * noise / count;
            for &i in group {
                by_values[i] = of_means.by_outputs[g] / count - (values[i] - mean) / noise;
            }
            if count > 1.0 {
                let scatter = group.iter().map(|&i| (values[i] - mean).powi(2)).sum::<f64>() / noise;
                log_likelihood -= 0.5 * (scatter + (count - 1.0) * (TAU * noise).ln() + count.ln());
                by_noise += 0.5 * (scatter - (count - 1.0));
            }
        }
        Self { log_likelihood, by_noise, by_values }
    }
}

#[cfg(test)]
mod tests {
    use super::super::observations::Observations;
    use super::*;
    use crate::{History, Parameter, Posterior, Seed, Space};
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

    /// Reals, a list of numbers, a choice and a described one. Every third point is measured three times.
    fn example(reals: usize) -> (Space, Observations) {
        let descriptors = Points::from_rows(2, [[0.0, 3.0], [1.0, 1.0], [5.0, 2.0], [2.0, 7.0]]).unwrap();
        let others = [
            Parameter::levels("l", [1.0, 2.0, 3.0, 9.0]),
            Parameter::choice("c", ["a", "b"]),
            Parameter::choice("d", ["p", "q", "r", "s"]).described(&descriptors),
        ];
        let parameters = (0..reals).map(|j| Parameter::real(format!("x{j}"), 0.0, 1.0)).chain(others);
        let space = Space::new(parameters.collect()).unwrap();
        let mut rng = Seed::new(0).rng();
        let mut history = History::default();
        for i in 0..15 {
            let x = space.sample(&mut rng);
            for _ in 0..if i % 3 == 0 { 3 } else { 1 } {
                history.push(x.clone(), (3.0 * x[0] + x[1]).exp() + x[reals] + rng.random::<f64>());
            }
        }
        let observations = Observations::new(&space, &history, 0..history.len());
        (space, observations)
    }

    fn density(space: &Space, settings: Settings) -> Density {
        Density::new(settings, space.features(), &Frame::centred(space.features().dim()), &Prior::noisy())
    }

    #[test]
    fn gradients_match_finite_differences() {
        // The metric turns with 3 ordered inputs, and only stretches with 14.
        for reals in [2, 13] {
            let (space, observations) = example(reals);
            let density = density(&space, Settings::merged(observations));
            let mut rng = Seed::new(1).rng();
            let at: Vec<f64> =
                density.unknowns.iter().map(|u| u.start + rng.random_range(-0.5..0.5)).collect();
            let mut gradient = at.clone();
            density.cost(&at, &mut gradient);
            assert_gradient(&gradient, &at, |values| density.cost(values, &mut at.clone()));

            let model = density.mode().unwrap().gp;
            let at = vec![0.69; space.dim()];
            let mut gradient = at.clone();
            model.differentiate(&at, &mut gradient, &|p| [p.mean + p.variance, 1.0, 1.0]).unwrap();
            assert_gradient(&gradient, &at, |x| {
                let prediction = model.predict(&Points::from_rows(x.len(), [x]).unwrap()).unwrap()[0];
                prediction.mean + prediction.variance
            });
        }
    }

    #[test]
    fn merging_replicates_leaves_the_density_as_it_is() {
        let (space, observations) = example(2);
        let [merged, separate] = [Settings::merged, Settings::separate].map(|group| {
            let density = density(&space, group(observations.clone()));
            let start: Vec<f64> = density.unknowns.iter().map(|unknown| unknown.start).collect();
            (density.x.ncols(), density.cost(&start, &mut start.clone()))
        });
        assert_eq!((merged.0, separate.0), (15, 25));
        assert!((merged.1 - separate.1).abs() < 1e-8, "{merged:?} {separate:?}");
    }
}
