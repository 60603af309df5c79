//! A GP classifier: a trial fails where a hidden GP is above zero, and anywhere else at some rate, by accident.
//!
//! Expectation propagation (Minka) replaces each trial's outcome by a noisy observation of that GP.

use super::priors::Unknown;
use crate::acquisition::{Acquisition, Improvement};
use crate::{Points, Prediction, Result};
use bo_gp::descent::{Descent, Position};
use bo_gp::{Data, Gp, Hyperparameters, Kernel, Sensitivity, Term};
use std::f64::consts::TAU;

/// The variance of the hidden GP's own noise, which blurs an edge. Its signal's is about 1.
pub(super) const BLUR: f64 = 1e-6;
/// Sweeps over the trials alternate with steps of the hyper-parameters.
const ROUNDS: usize = 8;
const SWEEPS: usize = 5;
const DAMPING: f64 = 0.6;
const DESCENT: Descent = Descent { tolerance: 1e-2, max_evaluations: 5, first_step: 0.5, max_step: 1.0 };

pub(super) struct Classifier {
    pub hidden: Gp,
    pub accident_rate: f64,
    /// The logarithm of the outcomes' probability.
    pub log_evidence: f64,
}

impl Classifier {
    /// The points `z` lie about 1 from the origin.
    pub fn fit(z: Points, is_label: &[bool], has_failed: &[bool]) -> Result<Self> {
        let mut propagation = Propagation::new(z, is_label, has_failed);
        for _ in 0..ROUNDS {
            propagation.sweep()?;
            propagation.fit_hyperparameters()?;
        }
        propagation.sweep()?;
        let hidden = propagation.gp()?;
        Ok(Self {
            log_evidence: propagation.log_evidence(&hidden),
            accident_rate: propagation.accident_rate,
            hidden,
        })
    }
}

/// A normal likelihood that stands in for one trial's outcome.
#[derive(Debug, Clone, Copy)]
struct Site {
    precision: f64,
    /// Its mean times its precision.
    shift: f64,
}

impl Site {
    /// The hidden value by the other sites alone, given what they predict for this one.
    fn cavity(&self, left_out: Prediction) -> Prediction {
        Prediction { variance: (left_out.variance - self.precision.recip()).max(0.0), ..left_out }
    }
}

struct Propagation<'a> {
    z: Points,
    is_label: &'a [bool],
    has_failed: &'a [bool],
    sites: Vec<Site>,
    accident_rate: f64,
    /// The logarithms of the Matérn kernel's variance, of all lengthscales' common factor, and of each one's own.
    values: Vec<f64>,
}

impl<'a> Propagation<'a> {
    fn new(z: Points, is_label: &'a [bool], has_failed: &'a [bool]) -> Self {
        let site = |&failed: &bool| Site { precision: 1.0, shift: if failed { 1.0 } else { -1.0 } };
        Self {
            sites: has_failed.iter().map(site).collect(),
            values: unknowns(z.dim()).iter().map(|unknown| unknown.start).collect(),
            // From too low a start, the edge would bend around every accident.
            accident_rate: 0.2,
            z,
            is_label,
            has_failed,
        }
    }

    fn data(&self) -> Result<Data> {
        let means = self.sites.iter().map(|site| site.shift / site.precision).collect();
        let variances = self.sites.iter().map(|site| site.precision.recip()).collect();
        Ok(Data::new(self.z.clone(), means)?
            .with_noise(variances)?
            .with_categorical(self.is_label.to_vec())?)
    }

    fn gp(&self) -> Result<Gp> {
        Ok(Gp::new(hyperparameters(&self.values), self.data()?)?)
    }

    /// Matches each site to its trial's outcome, given the others, and updates the rate of accidents.
    fn sweep(&mut self) -> Result<()> {
        for _ in 0..SWEEPS {
            let cavities = self.gp()?.leave_one_out();
            // Before any trial, one in twenty-five is expected to be an accident.
            let (mut accidents, mut exposed) = (0.2, 5.0);
            for ((site, cavity), &has_failed) in self.sites.iter_mut().zip(cavities).zip(self.has_failed) {
                let tilted = Tilted::new(site.cavity(cavity), has_failed, self.accident_rate);
                site.precision += DAMPING * (tilted.site.precision - site.precision);
                site.shift += DAMPING * (tilted.site.shift - site.shift);
                exposed += tilted.safe;
                accidents += if has_failed { tilted.safe } else { 0.0 };
            }
            self.accident_rate = accidents / exposed;
        }
        Ok(())
    }

    /// The sites' likelihood, with each site's part in it exchanged for its outcome's.
    fn log_evidence(&self, gp: &Gp) -> f64 {
        let exchange = |((site, left_out), &has_failed): ((&Site, Prediction), &bool)| {
            let error = site.shift / site.precision - left_out.mean;
            let of_site = -0.5 * (error * error / left_out.variance + (TAU * left_out.variance).ln());
            Tilted::new(site.cavity(left_out), has_failed, self.accident_rate).likelihood.ln() - of_site
        };
        let exchanges = self.sites.iter().zip(gp.leave_one_out()).zip(self.has_failed).map(exchange);
        let priors =
            unknowns(self.z.dim()).into_iter().zip(&self.values).map(|(unknown, &x)| unknown.penalty(x).0);
        gp.log_likelihood() + exchanges.sum::<f64>() - priors.sum::<f64>()
    }

    /// Where the sites have settled, their likelihood has the same gradient as that of the outcomes.
    fn fit_hyperparameters(&mut self) -> Result<()> {
        let data = self.data()?;
        let dim = self.z.dim();
        let unknowns = unknowns(dim);
        let bounds: Vec<_> = unknowns.iter().map(|unknown| unknown.bounds).collect();
        let cost = |values: &[f64], gradient: &mut [f64]| {
            let Ok(found) = Sensitivity::new(&hyperparameters(values), &data) else { return f64::INFINITY };
            let (by_stationary, by_trend) = found.by_hyperparameters.split_at(1 + dim);
            gradient[0] = -by_stationary[0];
            gradient[1] = -by_stationary[1..].iter().sum::<f64>();
            (0..dim).for_each(|j| gradient[2 + j] = -by_stationary[1 + j] - by_trend[1 + j]);
            let mut cost = -found.log_likelihood;
            for ((unknown, &value), slope) in unknowns.iter().zip(values).zip(gradient) {
                let (penalty, by_value) = unknown.penalty(value);
                cost += penalty;
                *slope += by_value;
            }
            cost
        };
        self.values = DESCENT.minimize(Position::at(self.values.clone()), &bounds, cost).point;
        Ok(())
    }
}

fn unknowns(dim: usize) -> Vec<Unknown> {
    let mut unknowns = vec![Unknown::log(1.0, 1.5, 1e-3, 1e2), Unknown::log(1.2, 0.7, 0.1, 10.0)];
    unknowns.resize(2 + dim, Unknown::log(1.0, 0.8, 0.05, 50.0));
    unknowns
}

/// A Matérn kernel for any shape of edge, a quadratic one for planes and ellipses, and a constant.
fn hyperparameters(values: &[f64]) -> Hyperparameters {
    let lengths = |factor: f64| values[2..].iter().map(|log| factor * log.exp()).collect();
    let terms = vec![
        Term {
            kernel: Kernel::default(),
            outputscale: values[0].exp(),
            lengthscales: lengths(values[1].exp()),
        },
        Term { kernel: Kernel::Quadratic, outputscale: 4.0, lengthscales: lengths(2.0) },
        Term { kernel: Kernel::Polynomial { degree: 0 }, outputscale: 1.0, lengthscales: vec![1.0] },
    ];
    Hyperparameters { terms, noise: 0.0, mean: 0.0 }
}

/// The hidden value at a trial, given its outcome and what the other trials predict.
struct Tilted {
    /// The normal likelihood that gives the same mean and variance.
    site: Site,
    /// The chance that the value is below zero.
    safe: f64,
    /// The chance of the outcome.
    likelihood: f64,
}

impl Tilted {
    fn new(cavity: Prediction, has_failed: bool, accident_rate: f64) -> Self {
        let total = cavity.variance + BLUR;
        let std = total.sqrt();
        let sign = if has_failed { 1.0 } else { -1.0 };
        // The chance that the value lies on the side of the outcome.
        let on_side = Improvement::PROBABILITY.score(-sign * cavity.mean, std, 0.0);
        let by_settings = (1.0 - accident_rate) * on_side.value.exp();
        let likelihood = if has_failed { by_settings + accident_rate } else { by_settings.max(1e-300) };
        let share = if has_failed { by_settings / likelihood } else { 1.0 };
        // The first derivative of the outcome's log likelihood by the mean, and minus the second.
        let slope = -sign * share * on_side.by_mean;
        let curvature = slope * (slope + cavity.mean / total);
        // An accident would widen the belief, which a normal likelihood cannot do.
        let curvature = curvature.max(0.1 * slope * slope).clamp(1e-8 / total, 0.999 / total);
        let precision = curvature / (1.0 - curvature * cavity.variance);
        let site = Site { precision, shift: precision * (cavity.mean + slope / curvature) };
        let safe = if has_failed { (1.0 - share) * (1.0 - on_side.value.exp()) } else { 1.0 };
        Self { site, safe, likelihood }
    }
}
