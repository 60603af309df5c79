//! Hyper-parameters in a problem's own units, and their optimal values (section 3.3).

use super::case::{Case, instance};
use super::density::mode;
use super::lab::Lab;
use super::method::matern;
use crate::{Error, Result};
use bo_core::{Objective, Points};
use bo_gp::{Data, Gp, Hyperparameters, Kernel};
use bo_optimizer::Protocol;
use bo_study::stage::Fixed;
use bo_testfns::Problem;
use serde::{Deserialize, Serialize};

/// The four hyper-parameters of the thesis's GP.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Scales {
    pub lengthscale: f64,
    pub outputscale: f64,
    pub mean: f64,
    pub noise: f64,
}

impl Scales {
    pub const NAMES: [&str; 4] = ["lengthscale", "outputscale", "mean", "noise"];

    pub fn of(fitted: bo_gp::Result<Gp>) -> Result<Self> {
        let gp = fitted.map_err(Error::experiment)?;
        let Hyperparameters { terms, noise, mean } = gp.hyperparameters();
        let (lengthscale, outputscale) = (terms[0].lengthscales[0], terms[0].outputscale);
        Ok(Self { lengthscale, outputscale, mean: *mean, noise: *noise })
    }

    /// Each parameter's mode over `fits`.
    pub fn mode(fits: &[Self]) -> Self {
        let [lengthscale, outputscale, mean, noise] = [0, 1, 2, 3].map(|i| mode(&Self::column(fits, i)));
        Self { lengthscale, outputscale, mean, noise }
    }

    /// In the order of [`Scales::NAMES`].
    pub fn values(self) -> [f64; 4] {
        [self.lengthscale, self.outputscale, self.mean, self.noise]
    }

    pub fn column(fits: &[Self], index: usize) -> Vec<f64> {
        fits.iter().map(|fit| fit.values()[index]).collect()
    }

    pub fn hyperparameters(self, kernel: Kernel) -> Hyperparameters {
        let Self { lengthscale, outputscale, mean, noise } = self;
        Fixed { lengthscale, outputscale, mean, noise }.hyperparameters(kernel)
    }
}

/// The problem's values at points of the unit cube, all in its own units.
pub(super) fn observe(problem: &Problem, unit: &Points) -> Result<Data> {
    let x = Points::from_rows(unit.dim(), unit.iter().map(|point| problem.space().decode(point)))?;
    let y: Result<_, _> = x.iter().map(|point| problem.noiseless(point)).collect();
    Data::new(x, y.map_err(Error::experiment)?).map_err(Error::experiment)
}

impl Lab<'_> {
    /// The sizes of the nested samples, from 1,000 to 1,200 points.
    pub(super) fn large_sizes(&self) -> Vec<usize> {
        let count = if self.options.full { 20 } else { 3 };
        (0..count).map(|i| 1000 + 200 * i / (count - 1)).collect()
    }

    /// Each case's optimal hyper-parameters, which come from its first instance.
    pub(super) fn optimal(&self, cases: &[Case], protocol: Protocol, nu: f64) -> Result<Vec<Scales>> {
        let instances: Vec<_> = cases.iter().map(|case| (case, 0)).collect();
        Ok(self.large_fits(&instances, protocol, nu)?.iter().map(|fits| Scales::mode(fits)).collect())
    }

    /// For each numbered instance, one fit for each of the [large sizes](Lab::large_sizes).
    pub(super) fn large_fits(
        &self,
        instances: &[(&Case, u64)],
        protocol: Protocol,
        nu: f64,
    ) -> Result<Vec<Vec<Scales>>> {
        let (sizes, kernel) = (self.large_sizes(), matern(nu)?);
        let job =
            |&(case, number): &(&Case, u64)| (case.problem.clone(), number, protocol, kernel.clone(), &sizes);
        let mut jobs: Vec<_> = instances.iter().map(job).collect();
        // Cases that differ only in the size of their design come in a row, and share one job.
        jobs.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
        let fits =
            self.map("optimal hyper-parameters", &jobs, |(problem, number, protocol, kernel, sizes)| {
                nested_fits(problem, *number, *protocol, kernel, sizes)
            })?;
        let found = |(case, number): &(&Case, u64)| {
            jobs.iter().position(|job| (&job.0, job.1) == (&case.problem, *number))
        };
        Ok(instances.iter().filter_map(found).map(|job| fits[job].clone()).collect())
    }
}

/// The optimal values are the maximum of the protocol's likelihood times its priors. They must not depend on where
/// its own search would stall, so every protocol gets the standard search, from a fit to a small sample.
fn nested_fits(
    problem: &str,
    number: u64,
    protocol: Protocol,
    kernel: &Kernel,
    sizes: &[usize],
) -> Result<Vec<Scales>> {
    const PILOT: usize = 300;
    let (problem, seed) = instance(problem, number)?;
    let sample = |size: usize| {
        let (space, mut rng) = (problem.space(), seed.derive("large sample").rng());
        observe(&problem, &Points::from_rows(space.dim(), (0..size).map(|_| space.sample(&mut rng)))?)
    };
    let standard = Protocol::Standard.fit(kernel.clone());
    let mut fit = protocol.fit(kernel.clone());
    if protocol != Protocol::Standard {
        let pilot = Scales::of(standard.run(sample(PILOT)?))?;
        (fit.terms[0].lengthscale.start, fit.terms[0].outputscale.start) =
            (pilot.lengthscale, pilot.outputscale);
        (fit.coordinates, fit.descent) = (standard.coordinates, standard.descent);
    }
    let mut fit = fit.warm(usize::MAX);
    sizes.iter().map(|&size| Scales::of(fit.run(sample(size)?))).collect()
}
